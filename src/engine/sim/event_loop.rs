//! The event loop. Within a tick: faults, wake-ups, deliveries in the order sent, then timers in
//! the order set. A budget is spent on inputs or on sends, whichever are more. The message limit
//! ends a run with the delivery or timer that meets it, or else with that tick's wake-ups.

use super::context::{Envelope, Mode, SimContext, Transport};
use super::state::RunState;
use super::unit_queue::UnitQueue;
use crate::engine::network::ports::{ArrivalPort, Wiring};
use crate::engine::*;
use std::hint::black_box;

/// Inputs handled in one go, which bounds the room that the tray needs for them.
const AT_ONCE: u64 = 1024;

/// Nodes that take more than this are fetched ahead of their deliveries.
const CACHE_BYTES: usize = 1 << 20;

/// [`Run::advance`]. The parts come separately, so that they are known not to overlap.
#[inline(never)]
pub(in crate::engine) fn advance<P: Protocol, M: Mode>(
    nodes: &mut [P],
    transport: &mut Transport<P, M>,
    queue: &mut UnitQueue<Envelope<P, M>>,
    until: Tick,
    mut budget: u64,
) -> Halt {
    let mut run = EventLoop { nodes, transport, queue };
    run.transport.state.look_ahead(until);
    loop {
        while run.transport.state.planned.next_tick == run.transport.state.links.now {
            if budget == 0 {
                return Halt::OutOfBudget;
            }
            let spent = EventLoop::follow_plan(run.nodes, run.transport, run.queue, budget);
            budget = budget.saturating_sub(spent);
            run.transport.state.look_ahead(until);
        }
        if run.transport.state.links.cut_short {
            return Halt::Finished;
        }
        let delivered = match M::TIMED {
            true => run.deliver_timed(&mut budget),
            false => run.deliver_untimed(&mut budget),
        };
        let done = delivered && (P::TIMERS == Timers::None || run.ring_alarms(&mut budget));
        if !done && budget == 0 {
            return Halt::OutOfBudget;
        } else if !done {
            continue;
        }
        let mut next = run.next_input();
        let RunState { links, planned, .. } = &run.transport.state;
        if next > links.horizon {
            next = next.min(planned.next_tick);
            if next == NEVER || links.cut_short {
                return Halt::Finished;
            } else if next > until {
                return Halt::Waiting(next);
            }
        }
        run.open(next);
    }
}

struct EventLoop<'a, P: Protocol, M: Mode> {
    nodes: &'a mut [P],
    transport: &'a mut Transport<P, M>,
    queue: &'a mut UnitQueue<Envelope<P, M>>,
}

impl<P: Protocol, M: Mode> EventLoop<'_, P, M> {
    /// Hands a node one input, and says whether it gained or lost the leadership.
    #[inline(always)]
    fn hand(
        nodes: &mut [P],
        cx: &mut SimContext<P, M>,
        (node, cause): (NodeId, Cause),
        input: impl FnOnce(&mut P, &mut SimContext<P, M>),
    ) -> bool {
        if M::WATCHED {
            cx.transport.state.open_event(node, cause);
        }
        let state = &mut nodes[node as usize];
        let before = state.role();
        cx.node = node;
        input(state, cx);
        if M::WATCHED {
            cx.transport.state.close_event(P::BURST);
        }
        (state.role() as u8 ^ before as u8) & Role::Leader as u8 != 0
    }

    /// Tells the verdict of a change that [`Self::hand`] has just reported.
    #[inline(always)]
    fn note_change(nodes: &[P], cx: &mut SimContext<P, M>) {
        cx.transport.state.change_leadership(cx.node, nodes[cx.node as usize].role());
    }

    #[inline(always)]
    fn act(
        nodes: &mut [P],
        cx: &mut SimContext<P, M>,
        event: (NodeId, Cause),
        input: impl FnOnce(&mut P, &mut SimContext<P, M>),
    ) {
        if Self::hand(nodes, cx, event, input) {
            Self::note_change(nodes, cx);
        }
    }

    #[inline(never)]
    fn follow_plan(
        nodes: &mut [P],
        transport: &mut Transport<P, M>,
        queue: &mut UnitQueue<Envelope<P, M>>,
        budget: u64,
    ) -> u64 {
        let state = &mut transport.state;
        // A node that wakes may send by every port.
        let degree =
            (transport.wiring.channel(nodes.len() as NodeId, 0) / nodes.len()).max(1) as u64;
        let (cause, befalls) = state.planned.pop(budget.div_ceil(degree).min(AT_ONCE));
        let (spent, node) = (befalls.len() as u64 * degree, befalls.start);
        if cause == Cause::Wake {
            let (ordinary, woken) = (state.everyone_wakes(), befalls.len() as u64);
            SimContext::take(
                transport,
                queue,
                #[inline(always)]
                |cx| {
                    for node in befalls {
                        if nodes[node as usize].can_start()
                            && (ordinary || cx.transport.state.admit(node))
                        {
                            Self::act(
                                nodes,
                                cx,
                                (node, cause),
                                #[inline(always)]
                                |node, cx| node.start(cx),
                            );
                        }
                    }
                },
            );
            let links = &transport.state.links;
            if !M::TIMED && node == 0 && links.setup.everyone_starts() {
                // The other nodes are likely to open as these did.
                let each = (queue.filled as u64).div_ceil(woken).min(degree);
                queue.expect(links.allowance.min(each * nodes.len() as u64));
            }
        } else if M::TIMED {
            state.apply_fault(node, cause, nodes[node as usize].role());
            SimContext::take(
                transport,
                queue,
                #[inline(always)]
                |cx| {
                    Self::act(nodes, cx, (node, cause), |node, cx| {
                        if cause == Cause::Recovery {
                            node.recover(cx);
                        }
                    });
                },
            );
            transport.state.count_leaders();
        }
        spent
    }

    #[inline(always)]
    fn deliver(nodes: &mut [P], cx: &mut SimContext<P, M>, envelope: Envelope<P, M>) -> bool {
        let Envelope { to, arrival_port, message, stamp } = envelope;
        let (stamp, links) = (M::unpack(stamp), &mut cx.transport.state.links);
        let cause =
            Cause::Message(Flight::of(&message, stamp, (to, arrival_port.port()), links.now));
        if !M::TIMED {
            links.counts.add::<P>(&message, links.now - 1, links.now);
        } else if !stamp.lost {
            links.counts.time = links.now;
        }
        Self::hand(
            nodes,
            cx,
            (to, cause),
            #[inline(always)]
            |node, cx| {
                if !stamp.lost {
                    node.receive(arrival_port.port(), message, cx);
                }
            },
        )
    }

    /// Makes this tick's deliveries, and says whether the budget covered them.
    #[inline(always)]
    fn deliver_timed(&mut self, budget: &mut u64) -> bool {
        let nodes = &mut *self.nodes;
        SimContext::take(
            self.transport,
            self.queue,
            #[inline(always)]
            |cx| {
                while cx.transport.in_flight.has_due() {
                    let Some(left) = budget.checked_sub(1) else { return false };
                    *budget = left;
                    let envelope = cx.transport.in_flight.pop();
                    if Self::deliver(nodes, cx, envelope) {
                        Self::note_change(nodes, cx);
                    }
                    if cx.slow_sends > 0 {
                        *budget = budget.saturating_sub(std::mem::take(&mut cx.slow_sends) - 1);
                        if cx.transport.state.links.cut_short {
                            return false;
                        }
                    }
                }
                true
            },
        )
    }

    /// Makes some deliveries, going on into later ticks where nothing else can happen in
    /// between. Says whether that completed a tick's deliveries.
    #[inline(always)]
    fn deliver_untimed(&mut self, budget: &mut u64) -> bool {
        let Self { nodes, transport, queue } = self;
        if queue.head == queue.due {
            return true;
        }
        let undisturbed = P::TIMERS == Timers::None && !P::ORDERS_DELIVERIES;
        let mut batch = AT_ONCE.min(*budget) as usize;
        let room = P::BURST.unwrap_or(2) * batch;
        if queue.filled + room > queue.slots.len() || (undisturbed && queue.head > batch) {
            queue.make_room(room);
        }
        let allowance = transport.state.links.allowance;
        // Sends that find a slot are not checked against the limit one by one.
        if allowance < (queue.slots.len() - queue.filled) as u64 {
            batch = batch.min(1);
        }
        // While less is filled, the batch covers every message. Unless this is hidden, V8 works it
        // out again at every tick.
        let (first, links) = (queue.head, &transport.state.links);
        let ceiling = black_box(first + batch);
        let (mut head, mut stop, began) = (first, queue.due.min(first + batch), links.now);
        if size_of::<P>() > 8 && size_of_val(*nodes) > CACHE_BYTES {
            // Wasm cannot prefetch, but these loads overlap where long handlers' would not.
            let role = |envelope: &Envelope<P, M>| nodes[envelope.to as usize].role() as u8;
            black_box(queue.slots[head..stop].iter().map(role).fold(0, u8::wrapping_add));
        }
        SimContext::take(
            transport,
            queue,
            #[inline(always)]
            |cx| {
                // A call within this loop, however rare, would cost it its registers in wasm.
                cx.roomy = P::BURST.is_some();
                loop {
                    let mut due = cx.slots[head..stop].iter();
                    while let Some(slot) = due.next() {
                        let changed = Self::deliver(nodes, cx, slot.get());
                        if changed || (P::BURST.is_none() && cx.slow_sends > 0) {
                            head = stop - due.len();
                            if changed {
                                Self::note_change(nodes, cx);
                            }
                            return;
                        }
                    }
                    head = stop;
                    let (filled, links) = (cx.filled(), &mut cx.transport.state.links);
                    if !(undisturbed
                        && head < filled
                        && filled < ceiling
                        && links.now < links.horizon)
                    {
                        return;
                    }
                    (links.now, stop) = (links.now + 1, filled);
                }
            },
        );
        // Taking in an overflow may have moved the queue.
        let links = &mut transport.state.links;
        if links.now > began {
            queue.due = queue.head + (stop - first);
        }
        queue.head += head - first;
        links.counts.time = links.now;
        *budget = budget.saturating_sub(((head - first) as u64).max(allowance - links.allowance));
        queue.head == queue.due
    }

    /// Handles this tick's timers, and says whether the budget covered them.
    #[inline(always)]
    fn ring_alarms(&mut self, budget: &mut u64) -> bool {
        while self.transport.state.alarms.has_due() && !self.transport.state.links.cut_short {
            let Some(left) = budget.checked_sub(1) else { return false };
            *budget = left;
            let alarm = self.transport.state.alarms.pop();
            if self.nodes[alarm.node as usize].awaits(alarm.timer)
                && self.transport.state.is_live(alarm)
            {
                let allowance = self.transport.state.links.allowance;
                SimContext::take(self.transport, self.queue, |cx| {
                    Self::act(self.nodes, cx, (alarm.node, Cause::Timeout), |node, cx| {
                        node.timeout(alarm.timer, cx);
                    });
                });
                let sent = allowance - self.transport.state.links.allowance;
                *budget = budget.saturating_sub(sent.saturating_sub(1));
            }
        }
        true
    }

    /// The next tick with a delivery or a timer.
    #[inline(always)]
    fn next_input(&self) -> Tick {
        let Transport { state, in_flight, .. } = &*self.transport;
        let in_flight = match M::TIMED {
            true => in_flight.next_tick(),
            false if self.queue.filled == self.queue.due => NEVER,
            false => state.links.now + 1,
        };
        let alarm = if P::TIMERS == Timers::None { NEVER } else { state.alarms.next_tick() };
        in_flight.min(alarm)
    }

    #[inline(always)]
    fn open(&mut self, tick: Tick) {
        let Transport { state, in_flight, .. } = &mut *self.transport;
        state.links.now = tick;
        if P::TIMERS != Timers::None {
            state.open_alarms();
        }
        if M::TIMED {
            in_flight.open(tick);
        } else {
            self.queue.due = self.queue.filled;
        }
        let (delivery_order, fifo) = (&mut state.delivery_order, state.links.setup.fifo);
        if P::ORDERS_DELIVERIES && M::TIMED {
            delivery_order.enrol(in_flight.due_places());
            delivery_order.order(&mut in_flight.slots, |slot| &mut slot.item, fifo);
        } else if P::ORDERS_DELIVERIES {
            delivery_order.enrol(self.queue.head as u32..self.queue.due as u32);
            delivery_order.order(&mut self.queue.slots, |slot| slot, fifo);
        }
    }
}
