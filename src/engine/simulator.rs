//! The event loop. Within a tick: faults, wake-ups, deliveries in the order sent, then timers in
//! the order set.

use super::calendar::Calendar;
use super::net::{Inlet, Net};
use super::verdict::{Leadership, Standing};
use super::wire::{Envelope, Mode, Seat, Tray, Watched, Wire};
use super::world::World;
use super::*;
use std::sync::Arc;

/// Wake-ups handled in one go, which bounds what can overflow the tray.
const WAKES_AT_ONCE: u64 = 1 << 14;

pub(super) struct Simulator<P: Protocol, M: Mode> {
    nodes: Vec<P>,
    wire: Wire<P, M>,
    /// Untimed runs: this tick's messages, how many of them are delivered, and the next tick's.
    inbox: Tray<Envelope<P, M>>,
    delivered: usize,
    outbox: Tray<Envelope<P, M>>,
}

impl<P: Protocol, M: Mode> Simulator<P, M> {
    pub fn new(setup: Arc<Setup>, cast: Arc<Cast>) -> Self {
        let net = P::Net::of(&setup.topology);
        let channels = net.channel(setup.nodes(), 0);
        let world = World::new(setup, cast, channels, P::TIMERS, P::ORDERS_DELIVERIES);
        let wire = Wire { world, net, mail: Calendar::new(), overflow: Vec::new() };
        let mut simulator = Self::of(Vec::new(), wire);
        simulator.populate();
        simulator
    }

    #[inline(always)]
    fn of(nodes: Vec<P>, wire: Wire<P, M>) -> Self {
        Self { nodes, wire, inbox: Tray::EMPTY, delivered: 0, outbox: Tray::EMPTY }
    }

    #[inline(always)]
    fn populate(&mut self) {
        let Wire { net, world: World { post, .. }, .. } = &self.wire;
        populate(&mut self.nodes, net, &post.cast, &post.knows);
    }

    /// Hands a node one input, and notes any change of leadership for the verdict.
    #[inline(always)]
    fn act(
        nodes: &mut [P],
        seat: &mut Seat<P, M>,
        (node, cause): (NodeId, Cause),
        input: impl FnOnce(&mut P, &mut Seat<P, M>),
    ) {
        if M::WATCHED {
            seat.wire.world.open_event(node, cause);
        }
        let state = &mut nodes[node as usize];
        let before = state.role();
        seat.node = node;
        input(state, seat);
        if (state.role() as u8 ^ before as u8) & Role::Leader as u8 != 0 {
            seat.wire.world.change_leadership(node, state.role());
        }
        if M::WATCHED {
            seat.wire.world.close_event();
        }
    }

    #[inline(never)]
    fn follow_agenda(&mut self, budget: u64) -> u64 {
        let (nodes, world) = (&mut self.nodes[..], &mut self.wire.world);
        let (cause, befalls) = world.agenda.pop(budget.min(WAKES_AT_ONCE));
        let (count, node) = (befalls.len() as u64, befalls.start);
        if cause == Cause::Wake {
            let ordinary = world.everyone_wakes();
            Seat::take(
                &mut self.wire,
                &mut self.outbox,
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
        } else if M::TIMED {
            world.suffer(node, cause, nodes[node as usize].role());
            Seat::take(
                &mut self.wire,
                &mut self.outbox,
                #[inline(always)]
                |seat| {
                    Self::act(nodes, seat, (node, cause), |node, cx| {
                        if cause == Cause::Recovery {
                            node.recover(cx);
                        }
                    });
                },
            );
            self.wire.world.count_leaders();
        }
        count
    }

    #[inline(always)]
    fn deliver(nodes: &mut [P], seat: &mut Seat<P, M>, envelope: Envelope<P, M>) {
        let Envelope { to, inlet, message, stamp } = envelope;
        let (stamp, post) = (M::unpack(stamp), &mut seat.wire.world.post);
        let cause = Cause::Message(Flight::of(&message, stamp, (to, inlet.port()), post.now));
        if M::TIMED && !stamp.lost {
            post.counts.time = post.now;
        }
        Self::act(
            nodes,
            seat,
            (to, cause),
            #[inline(always)]
            |node, cx| {
                if !stamp.lost {
                    node.receive(inlet.port(), message, cx);
                }
            },
        );
    }

    /// Makes this tick's deliveries, and says whether the budget covered them.
    #[inline(always)]
    fn deliver_due(&mut self, budget: &mut u64) -> bool {
        let Self { nodes, wire, inbox, delivered, outbox } = self;
        let nodes = &mut nodes[..];
        Seat::take(
            wire,
            outbox,
            #[inline(always)]
            |seat| {
                if M::TIMED {
                    while seat.wire.mail.has_due() {
                        let Some(left) = budget.checked_sub(1) else { return false };
                        *budget = left;
                        let envelope = seat.wire.mail.pop();
                        Self::deliver(nodes, seat, envelope);
                    }
                    return true;
                }
                let due = &inbox.slots[*delivered..inbox.filled];
                let batch = (due.len() as u64).min(*budget) as usize;
                for &envelope in &due[..batch] {
                    Self::deliver(nodes, seat, envelope);
                }
                *delivered += batch;
                *budget -= batch as u64;
                batch == due.len()
            },
        )
    }

    /// Handles this tick's timers, and says whether the budget covered them.
    #[inline(always)]
    fn ring_alarms(&mut self, budget: &mut u64) -> bool {
        while self.wire.world.alarms.has_due() {
            let Some(left) = budget.checked_sub(1) else { return false };
            *budget = left;
            let alarm = self.wire.world.alarms.pop();
            if self.nodes[alarm.node as usize].awaits(alarm.timer) && self.wire.world.is_live(alarm)
            {
                Seat::take(&mut self.wire, &mut self.outbox, |seat| {
                    Self::act(&mut self.nodes, seat, (alarm.node, Cause::Timeout), |node, cx| {
                        node.timeout(alarm.timer, cx);
                    });
                });
            }
        }
        true
    }

    #[inline(always)]
    fn next_tick(&self) -> Tick {
        let Wire { world, mail, .. } = &self.wire;
        let mail = match M::TIMED {
            true => mail.next_tick(),
            false if self.outbox.filled == 0 => NEVER,
            false => world.post.now + 1,
        };
        let alarm = if P::TIMERS == Timers::None { NEVER } else { world.alarms.next_tick() };
        mail.min(alarm).min(world.agenda.next_tick)
    }

    #[inline(always)]
    fn open(&mut self, tick: Tick) {
        let Wire { world, mail, .. } = &mut self.wire;
        world.post.now = tick;
        if P::TIMERS != Timers::None {
            world.open_alarms();
        }
        if M::TIMED {
            mail.open(tick);
        } else {
            std::mem::swap(&mut self.inbox, &mut self.outbox);
            (self.outbox.filled, self.delivered) = (0, 0);
            world.post.allowance -= self.inbox.filled as u64;
            self.outbox.limit_to(world.post.allowance);
            if self.inbox.filled > 0 {
                world.post.counts.time = tick;
            }
        }
        if P::ORDERS_DELIVERIES {
            let envelopes = if M::TIMED {
                world.usher.enrol(mail.due_places());
                &mut mail.items
            } else {
                world.usher.enrol(0..self.inbox.filled as u32);
                &mut self.inbox.slots
            };
            world.usher.order(envelopes, world.post.setup.fifo);
        }
    }
}

/// Apart from the simulator, so that all of a protocol's modes share it.
#[inline(never)]
fn populate<P: Protocol>(nodes: &mut Vec<P>, net: &P::Net, cast: &Cast, knows: &Knowledge) {
    let born = |(node, &label): (usize, &Label)| {
        let node = node as NodeId;
        P::new(Birth::of::<P>(node, label, net.degree(node), cast.deposed), knows)
    };
    nodes.clear();
    nodes.extend(cast.labels.iter().enumerate().map(born));
}

impl<P: Protocol, M: Mode> Simulation for Simulator<P, M> {
    fn advance(&mut self, until: Tick, mut budget: u64) -> Halt {
        loop {
            while self.wire.world.agenda.next_tick == self.wire.world.post.now {
                if budget == 0 {
                    return Halt::OutOfBudget;
                }
                budget -= self.follow_agenda(budget);
            }
            let done = self.deliver_due(&mut budget)
                && (P::TIMERS == Timers::None || self.ring_alarms(&mut budget));
            if !done {
                return Halt::OutOfBudget;
            }
            let next = self.next_tick();
            if next == NEVER || self.wire.world.post.cut_short {
                return Halt::Finished;
            }
            if next > until {
                return Halt::Waiting(next);
            }
            self.open(next);
        }
    }

    fn restart(&mut self, recast: &mut dyn FnMut(&Setup, &mut Cast)) {
        self.wire.world.restart(recast);
        if M::TIMED {
            self.wire.mail.clear();
        }
        (self.inbox.filled, self.outbox.filled, self.delivered) = (0, 0, 0);
        self.populate();
    }

    fn setup(&self) -> &Setup {
        &self.wire.world.post.setup
    }

    fn cast(&self) -> &Cast {
        &self.wire.world.post.cast
    }

    fn now(&self) -> Tick {
        self.wire.world.post.now
    }

    fn counts(&self) -> Counts {
        self.wire.world.post.totals(self.outbox.filled)
    }

    fn cut_short(&self) -> bool {
        self.wire.world.post.cut_short
    }

    fn leadership(&self) -> &Leadership {
        &self.wire.world.leadership
    }

    fn standing(&self, node: NodeId) -> Standing {
        Standing::of(&self.nodes[node as usize])
    }
}

impl<P: Protocol> Observation for Simulator<P, Watched> {
    fn log(&mut self) -> &mut Vec<Event> {
        &mut self.wire.world.log
    }

    fn in_flight(&self) -> Vec<Flight> {
        let mail = &self.wire.mail;
        let flight = |(arrival, place): (Tick, usize)| {
            let Envelope { to, inlet, message, stamp } = mail.items[place];
            Flight::of(&message, stamp, (to, inlet.port()), arrival)
        };
        mail.pending(self.now()).into_iter().map(flight).collect()
    }

    fn timers_set(&self) -> u64 {
        self.wire.world.post.timers_set
    }

    fn describe_node(&self, node: NodeId, sheet: &mut Sheet) {
        self.nodes[node as usize].describe(sheet);
    }

    fn describe_message(&self, number: u64, sheet: &mut Sheet) {
        if let Some(envelope) = self.wire.mail.items.iter().find(|e| e.stamp.number == number) {
            envelope.message.describe(sheet);
        }
    }

    fn fork(&self) -> Box<dyn Observation> {
        let Wire { world, net, mail, .. } = &self.wire;
        let (world, net, mail) = (world.fork(), net.clone(), mail.clone());
        Box::new(Self::of(self.nodes.clone(), Wire { world, net, mail, overflow: Vec::new() }))
    }

    fn bytes(&self) -> usize {
        // Twice the nodes' size allows for what they keep on the heap.
        let (nodes, mail) = (size_of_val(&self.nodes[..]), size_of_val(&self.wire.mail.items[..]));
        2 * nodes + mail + self.wire.world.bytes()
    }
}
