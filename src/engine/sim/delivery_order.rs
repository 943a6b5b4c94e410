//! The order of simultaneous deliveries, for protocols that declare one.

use super::context::{Envelope, Mode};
use crate::engine::network::ports::ArrivalPort;
use crate::engine::{Label, Protocol};

/// Puts one tick's deliveries to each node in the order that the protocol declares.
#[derive(Clone, Default)]
pub(in crate::engine) struct DeliveryOrder {
    /// For each node, where its latest delivery lies; stale entries are found out by `earlier`.
    latest: Vec<u32>,
    /// For each delivery of this tick: its place, and the one before it to the same node.
    earlier: Vec<(u32, u32)>,
}

impl DeliveryOrder {
    const NONE: u32 = u32::MAX;

    pub fn for_nodes(nodes: u32) -> Self {
        Self { latest: vec![Self::NONE; nodes as usize], earlier: Vec::new() }
    }

    pub fn enrol(&mut self, places: impl Iterator<Item = u32>) {
        self.earlier.clear();
        self.earlier.extend(places.map(|place| (place, Self::NONE)));
    }

    /// An insertion sort within each node's chain, which never reorders a FIFO link.
    pub fn order<P: Protocol, M: Mode, Slot>(
        &mut self,
        slots: &mut [Slot],
        envelope: impl Fn(&mut Slot) -> &mut Envelope<P, M>,
        fifo: bool,
    ) {
        let rank = |envelope: &Envelope<P, M>| -> Label { P::precedence(&envelope.message) };
        for at in 0..self.earlier.len() {
            let mut place = self.earlier[at].0 as usize;
            let arriving = *envelope(&mut slots[place]);
            // Only a watched run keeps lost messages, and it must order the rest the same.
            if M::unpack(arriving.stamp).lost {
                continue;
            }
            let mut before = std::mem::replace(&mut self.latest[arriving.to as usize], at as u32);
            let stale = before as usize >= at || {
                let other = envelope(&mut slots[self.earlier[before as usize].0 as usize]);
                other.to != arriving.to || M::unpack(other.stamp).lost
            };
            if stale {
                continue;
            }
            self.earlier[at].1 = before;
            while let Some(&(ahead, further)) = self.earlier.get(before as usize) {
                let other = envelope(&mut slots[ahead as usize]);
                if rank(other) >= rank(&arriving)
                    || (fifo && other.arrival_port.port() == arriving.arrival_port.port())
                {
                    break;
                }
                *envelope(&mut slots[place]) = std::mem::replace(other, arriving);
                (place, before) = (ahead as usize, further);
            }
        }
    }
}
