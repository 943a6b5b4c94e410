//! The order of simultaneous deliveries, for algorithms that declare one.

use super::mode::{Envelope, Mode};
use crate::engine::node::protocol::Protocol;

const NONE: u32 = u32::MAX;

/// Puts one tick's deliveries to each node in the order that the algorithm declares.
#[derive(Clone)]
pub struct DeliveryOrder {
    /// For each node, where its latest delivery lies; an entry may be left from an earlier tick.
    latest: Vec<u32>,
    deliveries: Vec<Delivery>,
}

/// One delivery of this tick.
#[derive(Clone, Copy)]
struct Delivery {
    /// Where it lies in the queue.
    place: u32,
    /// The delivery before it to the same node.
    earlier: u32,
}

impl DeliveryOrder {
    pub fn new<P: Protocol>(nodes: u32) -> Self {
        let nodes = if P::HINTS.goes_before.is_some() { nodes as usize } else { 0 };
        Self { latest: vec![NONE; nodes], deliveries: Vec::new() }
    }

    /// Notes where a tick's deliveries lie, in the order sent.
    pub fn begin(&mut self, places: impl Iterator<Item = u32>) {
        self.deliveries.clear();
        self.deliveries.extend(places.map(|place| Delivery { place, earlier: NONE }));
    }

    /// An insertion sort within each node's chain, which never reorders a FIFO link.
    pub fn sort<P: Protocol, M: Mode, Slot>(
        &mut self,
        slots: &mut [Slot],
        envelope: impl Fn(&mut Slot) -> &mut Envelope<P, M>,
        fifo: bool,
    ) {
        let Some(goes_before) = P::HINTS.goes_before.filter(|_| self.deliveries.len() > 1) else {
            return;
        };
        for at in 0..self.deliveries.len() {
            let mut place = self.deliveries[at].place as usize;
            let arriving = envelope(&mut slots[place]);
            // Only a watched run keeps lost messages, and it must order the rest the same.
            if arriving.stamp().lost {
                continue;
            }
            let to = arriving.to;
            let mut before = std::mem::replace(&mut self.latest[to as usize], at as u32);
            let stale = before as usize >= at || {
                let other = envelope(&mut slots[self.deliveries[before as usize].place as usize]);
                other.to != to || other.stamp().lost
            };
            if stale {
                continue;
            }
            self.deliveries[at].earlier = before;
            while let Some(&Delivery { place: ahead, earlier: further }) =
                self.deliveries.get(before as usize)
            {
                let Ok(pair) = slots.get_disjoint_mut([place, ahead as usize]) else { break };
                let [arriving, other] = pair.map(&envelope);
                if !goes_before(&arriving.message, &other.message)
                    || (fifo && other.port() == arriving.port())
                {
                    break;
                }
                std::mem::swap(arriving, other);
                place = ahead as usize;
                before = further;
            }
        }
    }
}
