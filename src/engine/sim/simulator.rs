//! One protocol's nodes and messages, as a [`Run`].

use super::context::{Envelope, Mode, Transport, Watched};
use super::event_loop::advance;
use super::state::RunState;
use super::timing_wheel::TimingWheel;
use super::unit_queue::UnitQueue;
use crate::engine::check::verdict::{Leadership, Status};
use crate::engine::network::ports::{ArrivalPort, Wiring};
use crate::engine::*;
use std::sync::Arc;

pub(in crate::engine) struct Simulator<P: Protocol, M: Mode> {
    nodes: Vec<P>,
    transport: Transport<P, M>,
    queue: UnitQueue<Envelope<P, M>>,
}

impl<P: Protocol, M: Mode> Simulator<P, M> {
    pub fn new(setup: Arc<Setup>, instance: Arc<Instance>) -> Self {
        let wiring = P::Wiring::of(&setup.topology);
        let channels = wiring.channel(setup.nodes(), 0);
        let state = RunState::new(setup, instance, channels, P::TIMERS, P::ORDERS_DELIVERIES);
        let transport = Transport { state, wiring, in_flight: TimingWheel::new() };
        let mut simulator = Self::of(Vec::new(), transport);
        simulator.populate();
        simulator
    }

    #[inline(always)]
    fn of(nodes: Vec<P>, transport: Transport<P, M>) -> Self {
        Self { nodes, transport, queue: UnitQueue::EMPTY }
    }

    #[inline(always)]
    fn populate(&mut self) {
        let Transport { wiring, state: RunState { links, .. }, .. } = &self.transport;
        populate(&mut self.nodes, wiring, &links.instance, &links.knows);
    }
}

/// Apart from the simulator, so that all of a protocol's modes share it.
#[inline(never)]
fn populate<P: Protocol>(
    nodes: &mut Vec<P>,
    wiring: &P::Wiring,
    instance: &Instance,
    knows: &Knowledge,
) {
    let born = |(node, &label): (usize, &Label)| {
        let node = node as NodeId;
        P::new(Init::of::<P>(node, label, wiring.degree(node), instance.deposed), knows)
    };
    nodes.clear();
    nodes.extend(instance.labels.iter().enumerate().map(born));
}

impl<P: Protocol, M: Mode> Run for Simulator<P, M> {
    fn advance(&mut self, until: Tick, budget: u64) -> Halt {
        advance(&mut self.nodes, &mut self.transport, &mut self.queue, until, budget)
    }

    fn restart(&mut self, redraw: &mut dyn FnMut(&Setup, &mut Instance)) {
        self.transport.state.restart(redraw);
        if M::TIMED {
            self.transport.in_flight.clear();
        }
        (self.queue.head, self.queue.due, self.queue.filled) = (0, 0, 0);
        self.populate();
    }

    fn setup(&self) -> &Setup {
        &self.transport.state.links.setup
    }

    fn instance(&self) -> &Instance {
        &self.transport.state.links.instance
    }

    fn now(&self) -> Tick {
        self.transport.state.links.now
    }

    fn messages(&self) -> u64 {
        self.transport.state.links.sent()
    }

    fn counts(&self) -> Counts {
        let (links, queue) = (&self.transport.state.links, &self.queue);
        let mut counts = links.counts.clone();
        for at in (queue.head..queue.filled).filter(|_| !M::TIMED) {
            let arrival = links.now + Tick::from(at >= queue.due);
            counts.add::<P>(&queue.slots[at].message, arrival - 1, arrival);
        }
        links.complete(&mut counts);
        counts
    }

    fn backlog(&self) -> usize {
        self.queue.filled - self.queue.head + self.transport.in_flight.slots.len()
    }

    fn footprint(&self) -> Footprint {
        Footprint {
            node: size_of::<P>(),
            lists: self.nodes.iter().map(P::heap_bytes).sum(),
            message: size_of::<Envelope<P, M>>() + if M::TIMED { size_of::<u32>() } else { 0 },
            timers: size_of_val(&self.transport.state.alarms.slots[..]),
        }
    }

    fn cut_short(&self) -> bool {
        self.transport.state.links.cut_short
    }

    fn leadership(&self) -> &Leadership {
        &self.transport.state.leadership
    }

    fn status(&self, node: NodeId) -> Status {
        Status::of(&self.nodes[node as usize])
    }
}

impl<P: Protocol> RecordedRun for Simulator<P, Watched> {
    fn log(&mut self) -> &mut Vec<Event> {
        &mut self.transport.state.log
    }

    fn in_flight(&self) -> Vec<Flight> {
        let in_flight = &self.transport.in_flight;
        let flight = |(arrival, place): (Tick, usize)| {
            let Envelope { to, arrival_port, message, stamp } = in_flight.slots[place].item;
            Flight::of(&message, stamp, (to, arrival_port.port()), arrival)
        };
        in_flight.pending(self.now()).into_iter().map(flight).collect()
    }

    fn timers_set(&self) -> u64 {
        self.transport.state.links.timers_set
    }

    fn describe_node(&self, node: NodeId, fields: &mut Fields) {
        self.nodes[node as usize].describe(fields);
    }

    fn describe_message(&self, number: u64, fields: &mut Fields) {
        if let Some(slot) =
            self.transport.in_flight.slots.iter().find(|s| s.item.stamp.number == number)
        {
            slot.item.message.describe(fields);
        }
    }

    fn fork(&self) -> Box<dyn RecordedRun> {
        let Transport { state, wiring, in_flight, .. } = &self.transport;
        let (state, wiring, in_flight) = (state.fork(), wiring.clone(), in_flight.clone());
        Box::new(Self::of(self.nodes.clone(), Transport { state, wiring, in_flight }))
    }

    fn bytes(&self) -> usize {
        // Twice the nodes' size allows for the short lists that they do not declare.
        let (nodes, in_flight) =
            (size_of_val(&self.nodes[..]), size_of_val(&self.transport.in_flight.slots[..]));
        2 * nodes
            + self.nodes.iter().map(P::heap_bytes).sum::<usize>()
            + in_flight
            + self.transport.state.bytes()
    }
}
