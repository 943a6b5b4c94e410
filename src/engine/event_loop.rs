//! The event loop. Within a tick: faults, wake-ups, deliveries in the order sent, then timers in
//! the order set. A budget is spent on inputs or on sends, whichever are more. The message limit
//! ends a run with the delivery or timer that meets it, or else with that tick's wake-ups.

use super::net::{Inlet, Net};
use super::tray::Tray;
use super::wire::{Envelope, Mode, Seat, Wire};
use super::world::World;
use super::*;
use std::hint::black_box;

/// Inputs handled in one go, which bounds the room that the tray needs for them.
const AT_ONCE: u64 = 1024;

/// Nodes that take more than this are fetched ahead of their deliveries.
const CACHE_BYTES: usize = 1 << 20;

/// [`Simulation::advance`]. The parts come separately, so that they are known not to overlap.
#[inline(never)]
pub(super) fn advance<P: Protocol, M: Mode>(
    nodes: &mut [P],
    wire: &mut Wire<P, M>,
    tray: &mut Tray<Envelope<P, M>>,
    until: Tick,
    mut budget: u64,
) -> Halt {
    let mut run = Run { nodes, wire, tray };
    run.wire.world.look_ahead(until);
    loop {
        while run.wire.world.agenda.next_tick == run.wire.world.post.now {
            if budget == 0 {
                return Halt::OutOfBudget;
            }
            let spent = Run::follow_agenda(run.nodes, run.wire, run.tray, budget);
            budget = budget.saturating_sub(spent);
            run.wire.world.look_ahead(until);
        }
        if run.wire.world.post.cut_short {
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
        let World { post, agenda, .. } = &run.wire.world;
        if next > post.horizon {
            next = next.min(agenda.next_tick);
            if next == NEVER || post.cut_short {
                return Halt::Finished;
            } else if next > until {
                return Halt::Waiting(next);
            }
        }
        run.open(next);
    }
}

struct Run<'a, P: Protocol, M: Mode> {
    nodes: &'a mut [P],
    wire: &'a mut Wire<P, M>,
    tray: &'a mut Tray<Envelope<P, M>>,
}

impl<P: Protocol, M: Mode> Run<'_, P, M> {
    /// Hands a node one input, and says whether it gained or lost the leadership.
    #[inline(always)]
    fn hand(
        nodes: &mut [P],
        seat: &mut Seat<P, M>,
        (node, cause): (NodeId, Cause),
        input: impl FnOnce(&mut P, &mut Seat<P, M>),
    ) -> bool {
        if M::WATCHED {
            seat.wire.world.open_event(node, cause);
        }
        let state = &mut nodes[node as usize];
        let before = state.role();
        seat.node = node;
        input(state, seat);
        if M::WATCHED {
            seat.wire.world.close_event(P::BURST);
        }
        (state.role() as u8 ^ before as u8) & Role::Leader as u8 != 0
    }

    /// Tells the verdict of a change that [`Self::hand`] has just reported.
    #[inline(always)]
    fn note_change(nodes: &[P], seat: &mut Seat<P, M>) {
        seat.wire.world.change_leadership(seat.node, nodes[seat.node as usize].role());
    }

    #[inline(always)]
    fn act(
        nodes: &mut [P],
        seat: &mut Seat<P, M>,
        event: (NodeId, Cause),
        input: impl FnOnce(&mut P, &mut Seat<P, M>),
    ) {
        if Self::hand(nodes, seat, event, input) {
            Self::note_change(nodes, seat);
        }
    }

    #[inline(never)]
    fn follow_agenda(
        nodes: &mut [P],
        wire: &mut Wire<P, M>,
        tray: &mut Tray<Envelope<P, M>>,
        budget: u64,
    ) -> u64 {
        let world = &mut wire.world;
        // A node that wakes may send by every port.
        let degree = (wire.net.channel(nodes.len() as NodeId, 0) / nodes.len()).max(1) as u64;
        let (cause, befalls) = world.agenda.pop(budget.div_ceil(degree).min(AT_ONCE));
        let (spent, node) = (befalls.len() as u64 * degree, befalls.start);
        if cause == Cause::Wake {
            let (ordinary, woken) = (world.everyone_wakes(), befalls.len() as u64);
            Seat::take(
                wire,
                tray,
                #[inline(always)]
                |seat| {
                    for node in befalls {
                        if nodes[node as usize].can_start()
                            && (ordinary || seat.wire.world.admit(node))
                        {
                            Self::act(
                                nodes,
                                seat,
                                (node, cause),
                                #[inline(always)]
                                |node, cx| node.start(cx),
                            );
                        }
                    }
                },
            );
            let post = &wire.world.post;
            if !M::TIMED && node == 0 && post.setup.everyone_starts() {
                // The other nodes are likely to open as these did.
                let each = (tray.filled as u64).div_ceil(woken).min(degree);
                tray.expect(post.allowance.min(each * nodes.len() as u64));
            }
        } else if M::TIMED {
            world.suffer(node, cause, nodes[node as usize].role());
            Seat::take(
                wire,
                tray,
                #[inline(always)]
                |seat| {
                    Self::act(nodes, seat, (node, cause), |node, cx| {
                        if cause == Cause::Recovery {
                            node.recover(cx);
                        }
                    });
                },
            );
            wire.world.count_leaders();
        }
        spent
    }

    #[inline(always)]
    fn deliver(nodes: &mut [P], seat: &mut Seat<P, M>, envelope: Envelope<P, M>) -> bool {
        let Envelope { to, inlet, message, stamp } = envelope;
        let (stamp, post) = (M::unpack(stamp), &mut seat.wire.world.post);
        let cause = Cause::Message(Flight::of(&message, stamp, (to, inlet.port()), post.now));
        if !M::TIMED {
            post.counts.add::<P>(&message, post.now - 1, post.now);
        } else if !stamp.lost {
            post.counts.time = post.now;
        }
        Self::hand(
            nodes,
            seat,
            (to, cause),
            #[inline(always)]
            |node, cx| {
                if !stamp.lost {
                    node.receive(inlet.port(), message, cx);
                }
            },
        )
    }

    /// Makes this tick's deliveries, and says whether the budget covered them.
    #[inline(always)]
    fn deliver_timed(&mut self, budget: &mut u64) -> bool {
        let nodes = &mut *self.nodes;
        Seat::take(
            self.wire,
            self.tray,
            #[inline(always)]
            |seat| {
                while seat.wire.mail.has_due() {
                    let Some(left) = budget.checked_sub(1) else { return false };
                    *budget = left;
                    let envelope = seat.wire.mail.pop();
                    if Self::deliver(nodes, seat, envelope) {
                        Self::note_change(nodes, seat);
                    }
                    if seat.slow_sends > 0 {
                        *budget = budget.saturating_sub(std::mem::take(&mut seat.slow_sends) - 1);
                        if seat.wire.world.post.cut_short {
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
        let Self { nodes, wire, tray } = self;
        if tray.head == tray.due {
            return true;
        }
        let undisturbed = P::TIMERS == Timers::None && !P::ORDERS_DELIVERIES;
        let mut batch = AT_ONCE.min(*budget) as usize;
        let room = P::BURST.unwrap_or(2) * batch;
        if tray.filled + room > tray.slots.len() || (undisturbed && tray.head > batch) {
            tray.make_room(room);
        }
        let allowance = wire.world.post.allowance;
        // Sends that find a slot are not checked against the limit one by one.
        if allowance < (tray.slots.len() - tray.filled) as u64 {
            batch = batch.min(1);
        }
        // While less is filled, the batch covers every message. Unless this is hidden, V8 works it
        // out again at every tick.
        let (first, post) = (tray.head, &wire.world.post);
        let ceiling = black_box(first + batch);
        let (mut head, mut stop, began) = (first, tray.due.min(first + batch), post.now);
        if size_of::<P>() > 8 && size_of_val(*nodes) > CACHE_BYTES {
            // Wasm cannot prefetch, but these loads overlap where long handlers' would not.
            let role = |envelope: &Envelope<P, M>| nodes[envelope.to as usize].role() as u8;
            black_box(tray.slots[head..stop].iter().map(role).fold(0, u8::wrapping_add));
        }
        Seat::take(
            wire,
            tray,
            #[inline(always)]
            |seat| {
                // A call within this loop, however rare, would cost it its registers in wasm.
                seat.roomy = P::BURST.is_some();
                loop {
                    let mut due = seat.slots[head..stop].iter();
                    while let Some(slot) = due.next() {
                        let changed = Self::deliver(nodes, seat, slot.get());
                        if changed || (P::BURST.is_none() && seat.slow_sends > 0) {
                            head = stop - due.len();
                            if changed {
                                Self::note_change(nodes, seat);
                            }
                            return;
                        }
                    }
                    head = stop;
                    let (filled, post) = (seat.filled(), &mut seat.wire.world.post);
                    if !(undisturbed
                        && head < filled
                        && filled < ceiling
                        && post.now < post.horizon)
                    {
                        return;
                    }
                    (post.now, stop) = (post.now + 1, filled);
                }
            },
        );
        // Taking in an overflow may have moved the queue.
        let post = &mut wire.world.post;
        if post.now > began {
            tray.due = tray.head + (stop - first);
        }
        tray.head += head - first;
        post.counts.time = post.now;
        *budget = budget.saturating_sub(((head - first) as u64).max(allowance - post.allowance));
        tray.head == tray.due
    }

    /// Handles this tick's timers, and says whether the budget covered them.
    #[inline(always)]
    fn ring_alarms(&mut self, budget: &mut u64) -> bool {
        while self.wire.world.alarms.has_due() && !self.wire.world.post.cut_short {
            let Some(left) = budget.checked_sub(1) else { return false };
            *budget = left;
            let alarm = self.wire.world.alarms.pop();
            if self.nodes[alarm.node as usize].awaits(alarm.timer) && self.wire.world.is_live(alarm)
            {
                let allowance = self.wire.world.post.allowance;
                Seat::take(self.wire, self.tray, |seat| {
                    Self::act(self.nodes, seat, (alarm.node, Cause::Timeout), |node, cx| {
                        node.timeout(alarm.timer, cx);
                    });
                });
                let sent = allowance - self.wire.world.post.allowance;
                *budget = budget.saturating_sub(sent.saturating_sub(1));
            }
        }
        true
    }

    /// The next tick with a delivery or a timer.
    #[inline(always)]
    fn next_input(&self) -> Tick {
        let Wire { world, mail, .. } = &*self.wire;
        let mail = match M::TIMED {
            true => mail.next_tick(),
            false if self.tray.filled == self.tray.due => NEVER,
            false => world.post.now + 1,
        };
        let alarm = if P::TIMERS == Timers::None { NEVER } else { world.alarms.next_tick() };
        mail.min(alarm)
    }

    #[inline(always)]
    fn open(&mut self, tick: Tick) {
        let Wire { world, mail, .. } = &mut *self.wire;
        world.post.now = tick;
        if P::TIMERS != Timers::None {
            world.open_alarms();
        }
        if M::TIMED {
            mail.open(tick);
        } else {
            self.tray.due = self.tray.filled;
        }
        let (usher, fifo) = (&mut world.usher, world.post.setup.fifo);
        if P::ORDERS_DELIVERIES && M::TIMED {
            usher.enrol(mail.due_places());
            usher.order(&mut mail.slots, |slot| &mut slot.item, fifo);
        } else if P::ORDERS_DELIVERIES {
            usher.enrol(self.tray.head as u32..self.tray.due as u32);
            usher.order(&mut self.tray.slots, |slot| slot, fifo);
        }
    }
}
