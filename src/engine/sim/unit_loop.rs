//! The messages of a run in which each takes one tick and none is lost, and the loop that delivers
//! them. Most experiments spend their time here, so the loop is shaped for V8, where:
//!
//! - a call inside a loop, however rare, costs that loop its registers;
//! - a value that is passed by pointer to a rare call is built in memory every time, and reading it
//!   back stalls the processor;
//! - `memory.copy` is a call into the runtime, and so is slow for a few words.

use super::context::{Batch, Handled, Nodes, Outbox, Sender};
use super::counts::Counts;
use super::delivery_order::DeliveryOrder;
use super::event::Stamp;
use super::event_loop::Queue;
use super::mode::{Envelope, Unwatched};
use super::state::RunState;
use crate::engine::check::verdict::Stop;
use crate::engine::ids::{NEVER, NodeId, Port, Tick};
use crate::engine::network::ports::Ports;
use crate::engine::network::topology::Family;
use crate::engine::node::protocol::Protocol;
use std::hint::black_box;
use std::ops::Range;

type Slot<P> = Envelope<P, Unwatched>;

/// Deliveries made in one go, between two looks at the room and the limit.
const BATCH: usize = 1024;
/// Nodes that take more than this are fetched ahead of their deliveries.
const CACHE_BYTES: usize = 1 << 20;

/// This tick's deliveries are `head..due`, and the next tick's are `due..filled`. The other slots
/// hold stale copies, so that sending is one comparison and one store.
pub struct UnitQueue<P: Protocol> {
    slots: Vec<Slot<P>>,
    head: usize,
    due: usize,
    filled: usize,
    /// The free slots that each delivery is sure of. With no call to make more, a handler that
    /// outruns them loses messages, so the run begins again with more. No built-in algorithm does.
    room: usize,
    overflowed: bool,
    order: DeliveryOrder,
}

/// Timers and single wake-ups send through the queue itself, which grows as needed.
impl<P: Protocol> Outbox<P> for UnitQueue<P> {
    type Mode = Unwatched;

    fn send(&mut self, sender: &mut Sender<P>, port: Port, message: P::Message) {
        let Some(left) = sender.run.links.allowance.checked_sub(1) else {
            return sender.end(Stop::Limit);
        };
        (sender.run.links.allowance, sender.work) = (left, sender.work + 1);
        sender.hold(&message);
        let end = sender.wiring.follow(sender.node, port);
        let envelope = Envelope::new(end, message, Stamp::default());
        match self.slots.get_mut(self.filled) {
            Some(slot) => *slot = envelope,
            None => self.slots.push(envelope),
        }
        self.filled += 1;
    }
}

/// Deliveries send into slots that already exist, and are charged to the limit afterwards.
/// The last slot is a spare: if it is filled, there were too few.
struct FreeSlots<'a, P: Protocol>(std::slice::IterMut<'a, Slot<P>>);

impl<P: Protocol> Outbox<P> for FreeSlots<'_, P> {
    type Mode = Unwatched;

    #[inline(always)]
    fn send(&mut self, sender: &mut Sender<P>, port: Port, message: P::Message) {
        let Some(slot) = self.0.next() else { return };
        sender.hold(&message);
        *slot = Envelope::new(sender.wiring.follow(sender.node, port), message, Stamp::default());
    }
}

impl<P: Protocol> UnitQueue<P> {
    /// Where only messages happen, the loop need not stop at the end of a tick.
    const SPANS_TICKS: bool = !P::SPEC.has_timers() && P::HINTS.goes_before.is_none();

    /// On a ring a node sends so little that a whole batch can be given its room at once.
    const ROOM_FOR_BATCH: bool = matches!(P::SPEC.family, Family::Ring);

    /// Frees `wanted` slots. There must be a message, to copy into new ones.
    #[inline(never)]
    fn make_room(&mut self, wanted: usize) {
        let waiting = self.filled - self.head;
        let crowded = self.filled + wanted > self.slots.len();
        // Moving a short queue to the front keeps it in the cache, and a long one out of new memory.
        if self.head > if crowded { waiting / 3 } else { 8 * waiting + BATCH } {
            for done in (0..waiting).step_by(self.head) {
                let (front, rest) = self.slots[done..].split_at_mut(self.head);
                for (to, from) in front.iter_mut().zip(&mut rest[..self.head.min(waiting - done)]) {
                    *to = from.take();
                }
            }
            (self.head, self.due, self.filled) = (0, self.due - self.head, waiting);
        }
        if self.filled + wanted > self.slots.len() {
            self.slots.resize(self.filled + wanted, self.slots[self.head].clone());
        }
    }

    /// Accounts for a batch that was given these free slots.
    fn settle(&mut self, nodes: &mut Nodes<P>, batch: Batch, free: Range<usize>, budget: &mut u64) {
        nodes.settle_batch(batch, self.filled - free.start, budget);
        let run = &mut *nodes.run;
        if self.filled == free.end {
            self.overflowed |= free.len() as u64 <= run.links.allowance;
            self.filled -= 1;
            run.end(Stop::Limit);
        }
        run.links.allowance -= (self.filled - free.start) as u64;
    }

    /// Wakes these nodes, up to one that needs a closer look. Sends find no slot past `capacity`.
    #[inline(never)]
    fn wake_into(
        &mut self,
        (protocol, wiring): (&P, &P::Wiring),
        states: &mut [P::Node],
        run: &mut RunState,
        next: Range<NodeId>,
        capacity: usize,
    ) -> Batch {
        let mut free = FreeSlots::<P>(self.slots[self.filled..capacity].iter_mut());
        let batch = Nodes { protocol, wiring, states, run }.wake_batch(&mut free, next, |_| true);
        self.filled = capacity - free.0.len();
        batch
    }

    /// Delivers up to `most` messages, with no look at the horizon. Sends find no slot
    /// past `capacity`. It stops after a delivery that needs a closer look, and returns that.
    #[inline(never)]
    fn deliver_batch(
        &mut self,
        (protocol, wiring): (&P, &P::Wiring),
        states: &mut [P::Node],
        run: &mut RunState,
        (most, capacity): (usize, usize),
    ) -> Option<(NodeId, Handled)> {
        let mut nodes = Nodes { protocol, wiring, states, run };
        let (slots, room) = (&mut self.slots[..capacity], self.room);
        let (mut head, mut filled) = (self.head, self.filled);
        let (mut stop, ceiling) = (self.due.min(head + most), black_box(head + most));
        loop {
            let (queued, free) = slots.split_at_mut(filled);
            let (mut inputs, mut free) =
                (queued[head..stop].iter_mut(), FreeSlots::<P>(free.iter_mut()));
            // The test is at the end of the loop, where it takes one jump fewer.
            let mut envelope = inputs.next().expect("a delivery is due");
            loop {
                let now = nodes.run.now;
                if !nodes.run.counts.has_room::<P>(&envelope.message) {
                    (self.head, self.filled) = (stop - inputs.len() - 1, capacity - free.0.len());
                    return None;
                }
                nodes.run.counts.add_with_room::<P>(&envelope.message, now - 1, now);
                let (to, handled) = (envelope.to, nodes.deliver(&mut free, envelope.take()));
                let cramped = !Self::ROOM_FOR_BATCH && free.0.len() < room;
                if handled.work > 0 || handled.changed_leadership || cramped {
                    // Hidden from the optimiser, which would carry a second counter round the loop.
                    (self.head, self.filled) =
                        (stop - black_box(inputs).len(), capacity - free.0.len());
                    return Some((to, handled));
                }
                let Some(next) = inputs.next() else { break };
                envelope = next;
            }
            (head, filled) = (stop, capacity - free.0.len());
            if !(Self::SPANS_TICKS && head < filled && filled < ceiling) {
                (self.head, self.filled) = (head, filled);
                return None;
            }
            (nodes.run.now, self.due, stop) = (nodes.run.now + 1, filled, filled);
        }
    }
}

impl<P: Protocol> Queue<P> for UnitQueue<P> {
    const HAS_FAULTS: bool = false;
    const BATCHES_WAKES: bool = Self::ROOM_FOR_BATCH && !P::SPEC.has_timers();

    fn new(run: &RunState, wiring: &P::Wiring) -> Self {
        let nodes = run.setup.nodes();
        let degree = (0..nodes).map(|node| wiring.degree(node)).max().unwrap_or(0) as usize;
        let mut slots = Vec::new();
        if run.setup.everyone_starts() {
            // Most algorithms open with a message on every port. Doubling up to that would copy
            // them all, and leave holes in wasm memory.
            let opening = wiring.channel(nodes, 0).min(run.setup.limit.min(1 << 24) as usize);
            _ = slots.try_reserve_exact(opening + opening / 2 + 4 * BATCH.min(opening));
        }
        let (room, order) =
            (2 * degree + if Self::ROOM_FOR_BATCH { 0 } else { 8 }, DeliveryOrder::new::<P>(nodes));
        Self { slots, head: 0, due: 0, filled: 0, room, overflowed: false, order }
    }

    fn clear(&mut self) {
        (self.head, self.due, self.filled) = (0, 0, 0);
    }

    fn deliver(&mut self, nodes: &mut Nodes<P>, budget: &mut u64) -> bool {
        if self.head == self.due || *budget == 0 {
            return self.head == self.due;
        }
        // Each delivery moves the clock on by one tick at most.
        let later =
            if Self::SPANS_TICKS { nodes.run.horizon.saturating_sub(nodes.run.now) } else { 0 };
        let within_horizon = later.saturating_add((self.due - self.head) as u64);
        let mut most =
            within_horizon.min(*budget).min(BATCH.min(8 * nodes.states.len()) as u64) as usize;
        self.make_room(
            1 + if Self::ROOM_FOR_BATCH { self.room * most } else { self.room + 2 * most },
        );
        let (allowance, mut capacity) = (nodes.run.links.allowance, self.slots.len());
        if allowance < (capacity - self.filled) as u64 {
            // The limit is near, and must end the run with the very delivery that meets it.
            (most, capacity) = (1, self.filled + allowance as usize + 1);
        }
        if size_of::<P::Node>() > 8 && size_of_val(nodes.states) > CACHE_BYTES {
            // Wasm cannot prefetch, but these loads overlap where long handlers' would not.
            let role = |slot: &Slot<P>| nodes.protocol.status(&nodes.states[slot.to as usize]).role;
            let ahead = self.slots[self.head..self.due].iter().take(most);
            black_box(ahead.map(|slot| role(slot) as u8).fold(0, u8::wrapping_add));
        }
        nodes.run.counts.make_room::<P>(&self.slots[self.head].message);
        let (parts, head, filled) = ((nodes.protocol, nodes.wiring), self.head, self.filled);
        let last = self.deliver_batch(parts, nodes.states, nodes.run, (most, capacity));
        let batch = Batch { inputs: self.head - head, last };
        self.settle(nodes, batch, filled..capacity, budget);
        nodes.run.counts.time = nodes.run.now;
        self.head == self.due && nodes.run.stop.is_none()
    }

    fn wake_batch(&mut self, nodes: &mut Nodes<P>, next: Range<NodeId>, budget: &mut u64) -> usize {
        let most = (*budget).min(next.len().min(BATCH) as u64) as usize;
        let wanted = 1 + self.room * most;
        if self.head == self.filled || nodes.run.links.allowance < wanted as u64 {
            return 0;
        }
        self.make_room(wanted);
        let free = self.filled..self.filled + wanted;
        let parts = (nodes.protocol, nodes.wiring);
        let next = next.start..next.start + most as NodeId;
        let batch = self.wake_into(parts, nodes.states, nodes.run, next, free.end);
        self.settle(nodes, batch, free, budget);
        batch.inputs
    }

    #[inline]
    fn next_tick(&self, now: Tick) -> Tick {
        if self.filled == self.due { NEVER } else { now + 1 }
    }

    #[inline]
    fn open(&mut self, _: Tick, fifo: bool) {
        self.due = self.filled;
        if P::HINTS.goes_before.is_some() {
            self.order.begin(self.head as u32..self.due as u32);
            self.order.sort(&mut self.slots, |slot| slot, fifo);
        }
    }

    fn must_restart(&mut self) -> bool {
        if self.overflowed {
            self.room *= 8;
        }
        std::mem::take(&mut self.overflowed)
    }

    /// Messages are counted as they are delivered, which is in one place.
    fn add_uncounted(&self, counts: &mut Counts, now: Tick) {
        for at in self.head..self.filled {
            let arrival = now + Tick::from(at >= self.due);
            counts.add::<P>(&self.slots[at].message, arrival - 1, arrival);
        }
    }

    fn backlog(&self) -> usize {
        self.filled - self.head
    }
}
