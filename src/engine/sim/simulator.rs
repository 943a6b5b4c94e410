//! One protocol's nodes and messages, as a [`Run`].

use super::counts::Counts;
use super::event::{Event, Flight};
use super::event_loop::{Queue, advance};
use super::mode::{Envelope, Mode, Watched};
use super::run::{Footprint, Halt, RecordedRun, Run};
use super::state::RunState;
use super::timed_queue::TimedQueue;
use super::timers::Timers;
use crate::engine::config::instance::Instance;
use crate::engine::ids::{NodeId, Tick};
use crate::engine::network::ports::Ports;
use crate::engine::network::wiring::Wiring;
use crate::engine::node::fields::Fields;
use crate::engine::node::message::Message;
use crate::engine::node::protocol::{Knowledge, Protocol};
use crate::engine::node::status::Status;
use crate::engine::spec::rules::LinkMark;
use crate::engine::spec::setup::Setup;
use std::any::Any;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

pub struct Simulator<P: Protocol, Q> {
    protocol: Rc<P>,
    wiring: P::Wiring,
    nodes: Vec<P::Node>,
    run: RunState,
    queue: Q,
}

impl<P: Protocol, Q: Queue<P>> Simulator<P, Q> {
    pub fn new(protocol: P, setup: Arc<Setup>, instance: Instance) -> Self {
        let wiring = P::Wiring::of(&setup.topology);
        let channels = wiring.channel(setup.nodes(), 0);
        let timers =
            Timers::new(if P::SPEC.has_timers() { setup.nodes() } else { 0 }, Q::Mode::WATCHED);
        let run = RunState::new(setup, instance, channels, timers);
        let protocol = Rc::new(protocol);
        let mut nodes = Vec::new();
        populate(&*protocol, &wiring, &run, &mut nodes);
        Self { queue: Q::new(&run, &wiring), protocol, wiring, nodes, run }
    }
}

/// Apart from the simulator, so that all of a protocol's queues share it.
#[inline(never)]
fn populate<P: Protocol>(protocol: &P, wiring: &P::Wiring, run: &RunState, all: &mut Vec<P::Node>) {
    let config = &**run.setup;
    let instance = &*run.instance;
    let init = |node| protocol.init(Knowledge { config, instance, wiring, node });
    all.clear();
    all.extend((0..instance.labels.len() as NodeId).map(init));
}

impl<P: Protocol, Q: Queue<P>> Run for Simulator<P, Q> {
    fn advance(&mut self, until: Tick, budget: u64) -> Halt {
        loop {
            let Self { protocol, wiring, nodes, run, queue } = self;
            let halt = advance((&**protocol, wiring), nodes, run, queue, until, budget);
            if !queue.must_restart() {
                return halt;
            }
            self.restart(&mut |_, _| {});
        }
    }

    fn restart(&mut self, redraw: &mut dyn FnMut(&Setup, &mut Instance)) {
        redraw(&self.run.setup, Arc::make_mut(&mut self.run.instance));
        self.run.reset();
        self.queue.clear();
        populate(&*self.protocol, &self.wiring, &self.run, &mut self.nodes);
    }

    fn counts(&self) -> Counts {
        let mut counts = self.run.counts.clone();
        self.queue.add_uncounted(&mut counts, self.run.now);
        counts.complete(self.run.links.sent());
        counts
    }

    fn count_briefly(&mut self) {
        self.run.counts.brief = true;
    }

    fn backlog(&self) -> usize {
        self.queue.backlog()
    }

    fn footprint(&self) -> Footprint {
        let on_heap = |node: &P::Node| {
            let mut contents = Size(0);
            node.hash(&mut contents);
            // A list takes up to twice the room of what it holds.
            2 * contents.0.saturating_sub(size_of::<P::Node>())
        };
        let may_have_lists = self.nodes.iter().filter(|_| std::mem::needs_drop::<P::Node>());
        Footprint {
            node: size_of::<P::Node>(),
            lists: may_have_lists.map(on_heap).sum::<usize>().max(self.run.held as usize),
            message: size_of::<Envelope<P, Q::Mode>>() + if Q::HAS_FAULTS { 4 } else { 0 },
            timers: self.run.timers.bytes(),
        }
    }

    fn status(&self, node: NodeId) -> Status {
        self.protocol.status(&self.nodes[node as usize])
    }

    fn describe_node(&self, node: NodeId, fields: &mut Fields) {
        self.protocol.describe(&self.nodes[node as usize], fields);
    }

    fn node(&self, node: NodeId) -> &dyn Any {
        &self.nodes[node as usize]
    }

    fn state(&self) -> &RunState {
        &self.run
    }
}

/// Counts the bytes that a value hashes, which include whatever it keeps on the heap.
struct Size(usize);

impl Hasher for Size {
    fn write(&mut self, bytes: &[u8]) {
        self.0 += bytes.len();
    }

    fn finish(&self) -> u64 {
        self.0 as u64
    }
}

impl<P: Protocol> RecordedRun for Simulator<P, TimedQueue<P, Watched>> {
    fn log(&mut self) -> &mut Vec<Event> {
        &mut self.run.log
    }

    fn in_flight(&self) -> Vec<Flight> {
        let flight = |(arrival, _, envelope): (Tick, usize, &Envelope<P, Watched>)| {
            Flight::of(&envelope.message, envelope.stamp(), (envelope.to, envelope.port()), arrival)
        };
        self.queue.wheel.pending(self.run.now).map(flight).collect()
    }

    fn describe_message(&self, number: u64, fields: &mut Fields) {
        let slots = &self.queue.wheel.slots;
        if let Some(slot) = slots.iter().find(|slot| slot.item.stamp().number == number) {
            slot.item.message.describe(fields);
        }
    }

    fn marks(&self, node: NodeId) -> Vec<(NodeId, LinkMark)> {
        let mark = |port| (port, self.protocol.mark(&self.nodes[node as usize], port));
        let marked =
            (0..self.wiring.degree(node)).map(mark).filter(|&(_, mark)| mark != LinkMark::Plain);
        marked.map(|(port, mark)| (self.wiring.follow(node, port).0, mark)).collect()
    }

    fn fork(&self) -> Box<dyn RecordedRun> {
        Box::new(Self {
            protocol: self.protocol.clone(),
            wiring: self.wiring.clone(),
            nodes: self.nodes.clone(),
            run: self.run.clone(),
            queue: self.queue.clone(),
        })
    }

    fn bytes(&self) -> usize {
        let Footprint { node, lists, .. } = self.footprint();
        node * self.nodes.len() + lists + self.queue.wheel.bytes() + self.run.bytes()
    }
}
