//! The event loop. Within a tick: faults, wake-ups, deliveries in the order sent, then timers in
//! the order set.

use super::agenda::Agenda;
use super::calendar::Calendar;
use super::net::{Inlet, Net};
use super::post::Post;
use super::verdict::{Leadership, Standing};
use super::wire::{Envelope, Mode, Seat, Usher, Watched, Wire};
use super::*;
use std::sync::Arc;

#[derive(Clone)]
pub(super) struct Simulator<P: Protocol, M: Mode> {
    nodes: Vec<P>,
    wire: Wire<P, M>,
    /// Untimed runs: this tick's deliveries, and how many of them are done.
    inbox: Vec<Envelope<P, M>>,
    delivered: usize,
    agenda: Agenda,
    usher: Usher,
    leadership: Leadership,
}

impl<P: Protocol, M: Mode> Simulator<P, M> {
    pub fn new(setup: Arc<Setup>, cast: Arc<Cast>) -> Self {
        let (net, nodes) = (P::Net::of(&setup.topology), setup.nodes());
        let post = Post::new(setup, cast, net.channel(nodes, 0));
        let mut simulator = Self {
            nodes: Vec::new(),
            wire: Wire {
                net,
                post,
                outbox: Vec::new(),
                mail: Calendar::new(),
                alarms: Calendar::new(),
                live_timers: vec![0; if P::TIMERS == Timers::Latest { nodes as usize } else { 0 }],
                log: Vec::new(),
            },
            inbox: Vec::new(),
            delivered: 0,
            agenda: Agenda::default(),
            usher: Usher::for_nodes(if P::ORDERS_DELIVERIES { nodes } else { 0 }),
            leadership: Leadership::default(),
        };
        if !M::TIMED {
            // Most runs open with a message from each node; growing to that would waste memory.
            simulator.wire.outbox.reserve_exact(nodes as usize);
        }
        simulator.populate();
        simulator
    }

    #[inline(never)]
    fn populate(&mut self) {
        let Wire { net, post, .. } = &self.wire;
        let deposed = post.cast.deposed;
        self.nodes.clear();
        self.nodes.extend(post.cast.labels.iter().enumerate().map(|(node, &label)| {
            let node = node as NodeId;
            P::new(Birth::of::<P>(node, label, net.degree(node), deposed), &post.knows)
        }));
        self.agenda.reset(&post.setup, &post.cast);
        self.leadership.reset(&post.setup);
    }

    /// Hands a node one input, and notes any change of leadership for the verdict.
    #[inline(always)]
    fn act(
        (nodes, wire, leadership): (&mut [P], &mut Wire<P, M>, &mut Leadership),
        node: NodeId,
        cause: Cause,
        input: impl FnOnce(&mut P, &mut Seat<P, M>),
    ) {
        if M::WATCHED {
            Event::note(&mut wire.log, wire.post.now, node, cause, wire.post.sent());
        }
        let state = &mut nodes[node as usize];
        let led = state.role() == Role::Leader;
        input(state, &mut Seat { wire, node });
        if (state.role() == Role::Leader) != led {
            leadership.change(node, !led, wire.post.now);
        }
        if M::WATCHED
            && let Some(event) = wire.log.last_mut()
        {
            event.sent.end = wire.post.sent() + 1;
        }
    }

    #[inline(never)]
    fn follow_agenda(&mut self, budget: u64) -> u64 {
        let Self { nodes, wire, leadership, agenda, .. } = self;
        let (cause, befalls) = agenda.pop(budget);
        let (now, node) = (wire.post.now, befalls.start);
        if cause == Cause::Wake {
            let (deposed, record) = (wire.post.cast.deposed, !wire.post.setup.everyone_starts());
            for node in befalls.clone() {
                if nodes[node as usize].can_start()
                    && !(P::SPEC.deposes && deposed == Some(node))
                    && !(M::TIMED && wire.post.cast.faults.down(node, now))
                {
                    if record {
                        leadership.started.push(node);
                    }
                    Self::act((nodes, wire, leadership), node, cause, |node, cx| node.start(cx));
                }
            }
        } else if M::TIMED {
            let leads = nodes[node as usize].role() == Role::Leader;
            if leads && matches!(cause, Cause::Crash | Cause::Recovery) {
                leadership.count(node, cause == Cause::Recovery);
            }
            Self::act((nodes, wire, leadership), node, cause, |node, cx| {
                if cause == Cause::Recovery {
                    node.recover(cx);
                }
            });
            leadership.check(now);
        }
        befalls.len() as u64
    }

    #[inline(always)]
    fn deliver(parts: (&mut [P], &mut Wire<P, M>, &mut Leadership), envelope: Envelope<P, M>) {
        let Envelope { to, inlet, message, stamp } = envelope;
        let (stamp, post) = (M::unpack(stamp), &mut parts.1.post);
        let cause = Cause::Message(Flight::of(&message, stamp, (to, inlet.port()), post.now));
        if M::TIMED && !stamp.lost {
            post.counts.time = post.now;
        }
        Self::act(
            parts,
            to,
            cause,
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
        let Self { nodes, wire, leadership, inbox, delivered, .. } = self;
        let nodes = &mut nodes[..];
        if M::TIMED {
            while wire.mail.has_due() {
                if *budget == 0 {
                    return false;
                }
                *budget -= 1;
                let envelope = wire.mail.pop();
                Self::deliver((nodes, wire, leadership), envelope);
            }
            return true;
        }
        let due = &inbox[*delivered..];
        let batch = (due.len() as u64).min(*budget) as usize;
        for &envelope in &due[..batch] {
            Self::deliver((nodes, wire, leadership), envelope);
        }
        *delivered += batch;
        *budget -= batch as u64;
        batch == due.len()
    }

    fn ring_alarm(&mut self) {
        let Self { nodes, wire, leadership, .. } = self;
        let alarm = wire.alarms.pop();
        let at = alarm.node as usize;
        if nodes[at].awaits(alarm.timer)
            && (P::TIMERS != Timers::Latest || wire.live_timers[at] == alarm.number)
            && !wire.post.cast.faults.down(alarm.node, wire.post.now)
        {
            Self::act((nodes, wire, leadership), alarm.node, Cause::Timeout, |node, cx| {
                node.timeout(alarm.timer, cx);
            });
        }
    }

    #[inline(always)]
    fn next_tick(&self) -> Tick {
        let Wire { post, mail, alarms, outbox, .. } = &self.wire;
        let mail = match M::TIMED {
            true => mail.next_tick(post.now),
            false if outbox.is_empty() => NEVER,
            false => post.now + 1,
        };
        let alarm = if P::TIMERS == Timers::None { NEVER } else { alarms.next_tick(post.now) };
        mail.min(alarm).min(self.agenda.next_tick)
    }

    #[inline(always)]
    fn open(&mut self, tick: Tick) {
        let wire = &mut self.wire;
        wire.post.now = tick;
        if P::TIMERS != Timers::None {
            wire.alarms.open(tick);
        }
        if M::TIMED {
            wire.mail.open(tick);
        } else {
            std::mem::swap(&mut self.inbox, &mut wire.outbox);
            wire.outbox.clear();
            self.delivered = 0;
            if !self.inbox.is_empty() {
                wire.post.counts.time = tick;
            }
        }
        if P::ORDERS_DELIVERIES {
            let envelopes = if M::TIMED {
                self.usher.enrol(wire.mail.due_places());
                &mut wire.mail.items
            } else {
                self.usher.enrol(0..self.inbox.len() as u32);
                &mut self.inbox
            };
            self.usher.order(envelopes, wire.post.setup.fifo);
        }
    }
}

impl<P: Protocol, M: Mode> Simulation for Simulator<P, M> {
    fn advance(&mut self, until: Tick, mut budget: u64) -> Halt {
        loop {
            while self.agenda.next_tick == self.wire.post.now {
                if budget == 0 {
                    return Halt::OutOfBudget;
                }
                budget -= self.follow_agenda(budget);
            }
            if !self.deliver_due(&mut budget) {
                return Halt::OutOfBudget;
            }
            while P::TIMERS != Timers::None && self.wire.alarms.has_due() {
                if budget == 0 {
                    return Halt::OutOfBudget;
                }
                budget -= 1;
                self.ring_alarm();
            }
            let next = self.next_tick();
            if next == NEVER || self.wire.post.cut_short {
                return Halt::Finished;
            }
            if next > until {
                return Halt::Waiting(next);
            }
            self.open(next);
        }
    }

    fn restart(&mut self, recast: &mut dyn FnMut(&Setup, &mut Cast)) {
        let wire = &mut self.wire;
        recast(&wire.post.setup, Arc::make_mut(&mut wire.post.cast));
        wire.post.reset();
        wire.outbox.clear();
        wire.mail.clear();
        wire.alarms.clear();
        wire.log.truncate(0);
        self.inbox.clear();
        self.delivered = 0;
        self.populate();
    }

    fn setup(&self) -> &Setup {
        &self.wire.post.setup
    }

    fn cast(&self) -> &Cast {
        &self.wire.post.cast
    }

    fn now(&self) -> Tick {
        self.wire.post.now
    }

    fn counts(&self) -> Counts {
        self.wire.post.totals()
    }

    fn cut_short(&self) -> bool {
        self.wire.post.cut_short
    }

    fn leadership(&self) -> &Leadership {
        &self.leadership
    }

    fn standing(&self, node: NodeId) -> Standing {
        Standing::of(&self.nodes[node as usize])
    }
}

impl<P: Protocol> Observation for Simulator<P, Watched> {
    fn log(&mut self) -> &mut Vec<Event> {
        &mut self.wire.log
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
        self.wire.post.timers_set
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
        Box::new(self.clone())
    }

    fn bytes(&self) -> usize {
        const CALENDARS: usize = 20_000;
        let wire = &self.wire;
        // Twice the nodes' size allows for what they keep on the heap.
        2 * size_of_val(&self.nodes[..])
            + size_of_val(&wire.mail.items[..])
            + size_of_val(&wire.alarms.items[..])
            + wire.post.bytes()
            + self.agenda.bytes()
            + CALENDARS
    }
}
