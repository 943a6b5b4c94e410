//! One protocol's nodes and messages, as a [`Simulation`].

use super::calendar::Calendar;
use super::event_loop::advance;
use super::net::{Inlet, Net};
use super::tray::Tray;
use super::verdict::{Leadership, Standing};
use super::wire::{Envelope, Mode, Watched, Wire};
use super::world::World;
use super::*;
use std::sync::Arc;

pub(super) struct Simulator<P: Protocol, M: Mode> {
    nodes: Vec<P>,
    wire: Wire<P, M>,
    tray: Tray<Envelope<P, M>>,
}

impl<P: Protocol, M: Mode> Simulator<P, M> {
    pub fn new(setup: Arc<Setup>, cast: Arc<Cast>) -> Self {
        let net = P::Net::of(&setup.topology);
        let channels = net.channel(setup.nodes(), 0);
        let world = World::new(setup, cast, channels, P::TIMERS, P::ORDERS_DELIVERIES);
        let wire = Wire { world, net, mail: Calendar::new() };
        let mut simulator = Self::of(Vec::new(), wire);
        simulator.populate();
        simulator
    }

    #[inline(always)]
    fn of(nodes: Vec<P>, wire: Wire<P, M>) -> Self {
        Self { nodes, wire, tray: Tray::EMPTY }
    }

    #[inline(always)]
    fn populate(&mut self) {
        let Wire { net, world: World { post, .. }, .. } = &self.wire;
        populate(&mut self.nodes, net, &post.cast, &post.knows);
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
    fn advance(&mut self, until: Tick, budget: u64) -> Halt {
        advance(&mut self.nodes, &mut self.wire, &mut self.tray, until, budget)
    }

    fn restart(&mut self, recast: &mut dyn FnMut(&Setup, &mut Cast)) {
        self.wire.world.restart(recast);
        if M::TIMED {
            self.wire.mail.clear();
        }
        (self.tray.head, self.tray.due, self.tray.filled) = (0, 0, 0);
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

    fn messages(&self) -> u64 {
        self.wire.world.post.sent()
    }

    fn counts(&self) -> Counts {
        let (post, tray) = (&self.wire.world.post, &self.tray);
        let mut counts = post.counts.clone();
        for at in (tray.head..tray.filled).filter(|_| !M::TIMED) {
            let arrival = post.now + Tick::from(at >= tray.due);
            counts.add::<P>(&tray.slots[at].message, arrival - 1, arrival);
        }
        post.complete(&mut counts);
        counts
    }

    fn backlog(&self) -> usize {
        self.tray.filled - self.tray.head + self.wire.mail.slots.len()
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
            let Envelope { to, inlet, message, stamp } = mail.slots[place].item;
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
        if let Some(slot) = self.wire.mail.slots.iter().find(|s| s.item.stamp.number == number) {
            slot.item.message.describe(sheet);
        }
    }

    fn fork(&self) -> Box<dyn Observation> {
        let Wire { world, net, mail, .. } = &self.wire;
        let (world, net, mail) = (world.fork(), net.clone(), mail.clone());
        Box::new(Self::of(self.nodes.clone(), Wire { world, net, mail }))
    }

    fn bytes(&self) -> usize {
        // Twice the nodes' size allows for the short lists that they do not declare.
        let (nodes, mail) = (size_of_val(&self.nodes[..]), size_of_val(&self.wire.mail.slots[..]));
        2 * nodes
            + self.nodes.iter().map(P::heap_bytes).sum::<usize>()
            + mail
            + self.wire.world.bytes()
    }
}
