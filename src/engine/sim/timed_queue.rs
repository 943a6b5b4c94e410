//! The messages of a run in which they may take any time, or be lost.

use super::context::{Nodes, Outbox, Sender};
use super::delivery_order::DeliveryOrder;
use super::event::Stamp;
use super::event_loop::Queue;
use super::links::Channel;
use super::mode::{Envelope, Mode};
use super::state::RunState;
use super::timed_loop::{ROOM, deliver_batch, wake_batch};
use super::timing_wheel::TimingWheel;
use crate::engine::check::verdict::{Mistake, Stop};
use crate::engine::ids::{NodeId, Port, Tick};
use crate::engine::network::ports::Ports;
use crate::engine::network::topology::Family;
use crate::engine::node::message::Message;
use crate::engine::node::protocol::Protocol;
use std::ops::Range;

/// The most inputs in a batch.
const BATCH: u64 = 1024;
/// Duplicates can multiply without end, and in wasm a list of 1,024 MB cannot double.
const MAX_QUEUE_BYTES: u64 = 1000 << 20;

pub struct TimedQueue<P: Protocol, M: Mode> {
    pub wheel: TimingWheel<Envelope<P, M>>,
    order: DeliveryOrder,
    batching: Batching,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Batching {
    On,
    /// An input sent more than it had room for, so the run must begin again without batches.
    Overflowed,
    Off,
}

impl<P: Protocol, M: Mode> Clone for TimedQueue<P, M> {
    fn clone(&self) -> Self {
        Self { wheel: self.wheel.clone(), order: self.order.clone(), batching: self.batching }
    }
}

impl<P: Protocol, M: Mode> TimedQueue<P, M> {
    /// Whether only messages happen, and a delivery sends few of them.
    const CAN_BATCH: bool = !M::WATCHED
        && matches!(P::SPEC.family, Family::Ring)
        && !P::SPEC.has_timers()
        && P::HINTS.goes_before.is_none();

    /// Makes the deliveries of a batch, or else these wake-ups, if what they send is routine. Says how
    /// many it made.
    fn try_batch(
        &mut self,
        nodes: &mut Nodes<P>,
        wakes: Option<Range<NodeId>>,
        budget: &mut u64,
    ) -> usize {
        let run = &mut *nodes.run;
        if self.batching != Batching::On || !run.counts.has_room_for_all::<P>() {
            return 0;
        }
        let routine = run.links.prepare(ROOM + 1, &run.setup);
        if routine <= ROOM || !self.wheel.reserve(routine) {
            return 0;
        }
        let mut loan = run.links.lend();
        let most = (*budget).min(BATCH) as usize;
        let parts = (nodes.protocol, nodes.wiring);
        let (batch, left) = match wakes.clone() {
            Some(Range { start, end }) => {
                let next = start..end.min(start + most as NodeId);
                wake_batch(parts, nodes.states, run, &mut self.wheel, loan.links(), next)
            }
            None => deliver_batch(parts, nodes.states, run, &mut self.wheel, loan.links(), most),
        };
        let sent = routine - left;
        run.links.take_back(loan, sent);
        self.wheel.account(sent, if wakes.is_some() { 0 } else { batch.inputs });
        if left == 0 {
            self.batching = Batching::Overflowed;
            run.end(Stop::Limit);
        }
        nodes.settle_batch(batch, sent, budget);
        batch.inputs
    }

    #[inline(never)]
    fn send_any(
        &mut self,
        run: &mut RunState,
        wiring: &P::Wiring,
        (from, port): (NodeId, Port),
        message: P::Message,
    ) {
        if run.links.allowance == 0 {
            return run.end(Stop::Limit);
        }
        let (to, arrival_port) = wiring.follow(from, port);
        let now = run.now;
        let channel = Channel { from, to, number: wiring.channel(from, port) };
        let (arrival, lost) = if run.links.is_routine() {
            (run.links.send_routine(now, channel.number), false)
        } else {
            run.links.send(now, channel, &run.setup, &run.instance.faults)
        };
        run.counts.add::<P>(&message, now, if lost { 0 } else { arrival });
        if lost {
            run.counts.lost += 1;
        } else if message.held_bytes() > 0 {
            run.hold(from, message.held_bytes() as i64);
        }
        let stamp = Stamp { number: run.links.sent(), sent: now, from, lost, is_copy: false };
        let envelope = Envelope::new((to, arrival_port), message, stamp);
        if M::WATCHED || !run.links.copies.is_empty() {
            self.push_with_copies(run, envelope, arrival, stamp);
        } else if !lost {
            self.wheel.push::<false>(now, arrival, envelope);
        }
    }

    #[inline(never)]
    fn push_with_copies(
        &mut self,
        run: &mut RunState,
        sent: Envelope<P, M>,
        arrival: Tick,
        stamp: Stamp,
    ) {
        let copy = Stamp { lost: false, is_copy: true, ..stamp };
        let copies = std::mem::take(&mut run.links.copies);
        // A watcher sees a lost message on its way.
        for at in usize::from(stamp.lost && !M::WATCHED)..=copies.len() {
            let (arrival, stamp) = if at == 0 { (arrival, stamp) } else { (copies[at - 1], copy) };
            if stamp.is_copy {
                run.counts.duplicated += 1;
                run.hold(stamp.from, sent.message.held_bytes() as i64);
            }
            let envelope = Envelope::new((sent.to, sent.port()), sent.message.clone(), stamp);
            self.wheel.push_rarely(run.now, arrival, envelope);
        }
        if self.wheel.bytes_in_use() > MAX_QUEUE_BYTES {
            run.end(Stop::Mistake(stamp.from, Mistake::Memory(MAX_QUEUE_BYTES)));
        }
    }
}

impl<P: Protocol, M: Mode> Outbox<P> for TimedQueue<P, M> {
    type Mode = M;

    fn send(&mut self, sender: &mut Sender<P>, port: Port, message: P::Message) {
        // Where a node has one port, handlers are short enough for a call to matter.
        let inline = !M::WATCHED && size_of::<<P::Wiring as Ports>::ArrivalPort>() == 0;
        let from = sender.node;
        let wiring = sender.wiring;
        if inline
            && sender.run.links.is_routine()
            && self.wheel.has_free_slot()
            && sender.run.counts.has_room::<P>(&message)
        {
            sender.hold(&message);
            let run = &mut *sender.run;
            let arrival = run.links.send_routine(run.now, wiring.channel(from, port));
            run.counts.add_with_room::<P>(&message, run.now, arrival);
            let envelope = Envelope::new(wiring.follow(from, port), message, Stamp::default());
            self.wheel.push::<true>(run.now, arrival, envelope);
        } else {
            self.send_any(sender.run, wiring, (from, port), message);
            sender.work += 1;
        }
    }
}

impl<P: Protocol, M: Mode> Queue<P> for TimedQueue<P, M> {
    const HAS_FAULTS: bool = true;
    const BATCHES_WAKES: bool = Self::CAN_BATCH;

    fn new(run: &RunState, _: &P::Wiring) -> Self {
        let order = DeliveryOrder::new::<P>(run.setup.nodes());
        Self { wheel: TimingWheel::new(), order, batching: Batching::On }
    }

    fn clear(&mut self) {
        self.wheel.clear();
    }

    fn deliver(&mut self, nodes: &mut Nodes<P>, budget: &mut u64) -> bool {
        while self.wheel.has_due() {
            let Some(left) = budget.checked_sub(1) else { return false };
            if Self::CAN_BATCH && self.try_batch(nodes, None, budget) > 0 {
                if nodes.run.stop.is_some() {
                    return false;
                }
                continue;
            }
            *budget = left;
            let envelope = self.wheel.pop().take();
            if !envelope.stamp().lost {
                nodes.run.counts.time = nodes.run.now;
            }
            let to = envelope.to;
            let handled = nodes.deliver(self, envelope);
            if handled.work > 0 || handled.changed_leadership {
                *budget = budget.saturating_sub(nodes.settle(to, handled) - 1);
                if nodes.run.stop.is_some() {
                    return false;
                }
            }
        }
        true
    }

    fn wake_batch(&mut self, nodes: &mut Nodes<P>, next: Range<NodeId>, budget: &mut u64) -> usize {
        self.try_batch(nodes, Some(next), budget)
    }

    fn next_tick(&self, _: Tick) -> Tick {
        self.wheel.next_tick()
    }

    // The compiler would not inline this, and the benchmarks show that the call matters.
    #[inline(always)]
    fn open(&mut self, tick: Tick, fifo: bool) {
        self.wheel.open(tick);
        if P::HINTS.goes_before.is_some() {
            self.order.begin(self.wheel.due_places());
            self.order.sort(&mut self.wheel.slots, |slot| &mut slot.item, fifo);
        }
    }

    fn must_restart(&mut self) -> bool {
        let overflowed = self.batching == Batching::Overflowed;
        if overflowed {
            self.batching = Batching::Off;
        }
        overflowed
    }

    fn backlog(&self) -> usize {
        // Batches have slots in reserve.
        if Self::CAN_BATCH { self.wheel.in_use() } else { self.wheel.slots.len() }
    }
}
