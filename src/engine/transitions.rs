//! A protocol as a function from a numbered state and an input to their consequences, with no
//! clock. The explorer is written against this, and so is compiled once.

use super::config::instance::Instance;
use super::ids::{NodeId, Port, Tick};
use super::network::ports::Ports;
use super::network::wiring::Wiring;
use super::node::input;
use super::node::message::Message;
use super::node::protocol::{Context, Knowledge, Note, Pending, Protocol};
use super::node::status::Status;
use super::node::timers::{Timer, TimerChange};
use super::spec::declaration::Timing;
use super::spec::setup::Setup;
use rustc_hash::FxHashMap;
use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// One state of one node, with its running timers. Equal states have equal numbers, dense from 0.
pub type StateId = u32;
/// A message's contents, numbered likewise.
pub type MessageId = u32;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Input {
    Wake,
    Election,
    Message { arrival_port: Port, message: MessageId },
    Timeout(Timer),
    Recovery,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sent {
    pub to: NodeId,
    pub arrival_port: Port,
    pub message: MessageId,
}

/// What one input does, in the order that the simulator would number it.
#[derive(Debug, Clone, Default)]
pub struct Step {
    pub state: StateId,
    pub sent: Vec<Sent>,
    /// Every timer that was set, even if it was then cancelled, with the ticks that it may run.
    pub timers: Vec<(Timer, RangeInclusive<Tick>)>,
    /// Every change to a timer, in order.
    pub timer_changes: Vec<TimerChange>,
    /// How many options each toss had.
    pub tosses: Vec<u32>,
    /// What the handler reported as [`Note::Work`].
    pub work: u64,
}

pub trait Transitions {
    fn initial(&mut self, node: NodeId) -> StateId;
    /// Tosses take their outcomes from `coins`, and 0 once those run out.
    fn step(&mut self, state: StateId, input: Input, coins: &[u32]) -> Step;
    /// From now on a state leaves out its running timers, and the caller keeps track of them.
    fn forget_timers(&mut self);
    fn status(&self, state: StateId) -> Status;
    /// Whether the node has ended the run with an error.
    fn has_failed(&self, state: StateId) -> bool;
    fn running(&self, state: StateId) -> &[Timer];
    fn is_running(&self, state: StateId, timer: Timer) -> bool {
        self.running(state).contains(&timer)
    }
    fn commutes(&self, message: MessageId) -> bool;
    fn is_finite_state(&self) -> bool;
    #[cfg(test)]
    fn goes_before(&self, first: MessageId, second: MessageId) -> bool;
    fn outlasts(&self, timer: Timer, owner: NodeId, pending: Pending<MessageId>) -> bool;
    fn degree(&self, node: NodeId) -> u32;
    /// The far node and its port.
    fn follow(&self, node: NodeId, port: Port) -> (NodeId, Port);
    /// Roughly the memory held.
    fn bytes(&self) -> usize;
}

/// Numbers values by the bytes that they would hash, which tells unequal values apart.
#[derive(Default)]
struct Interner {
    known: FxHashMap<Box<[u8]>, u32>,
    scratch: Vec<u8>,
    bytes: usize,
}

impl Hasher for Interner {
    fn write(&mut self, bytes: &[u8]) {
        self.scratch.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("the bytes themselves are the key")
    }
}

impl Interner {
    fn intern<T: Hash>(&mut self, value: T, values: &mut Vec<T>) -> u32 {
        value.hash(self);
        let number = self.number_of_scratch();
        if number as usize == values.len() {
            self.bytes += 2 * size_of::<T>();
            values.push(value);
        }
        number
    }

    fn number_of_scratch(&mut self) -> u32 {
        let fresh = self.known.len() as u32;
        let number = self.known.get(&self.scratch[..]).copied().unwrap_or(fresh);
        if number == fresh {
            self.bytes += 2 * self.scratch.len() + 64;
            self.known.insert(self.scratch[..].into(), fresh);
        }
        self.scratch.clear();
        number
    }
}

/// What the simulator would keep about a node, besides the node's own memory.
#[derive(Clone, Hash)]
struct Outside {
    node: NodeId,
    /// In order of slot.
    timers: Vec<Timer>,
    failed: bool,
}

/// All of a [`Typed`] that a handler's context needs.
struct Network<P: Protocol> {
    setup: Arc<Setup>,
    instance: Instance,
    wiring: P::Wiring,
    keeps_timers: bool,
    messages: Vec<P::Message>,
    message_numbers: Interner,
}

impl<P: Protocol> Network<P> {
    fn knowledge(&self, node: NodeId) -> Knowledge<'_, P> {
        Knowledge { config: &self.setup, instance: &self.instance, wiring: &self.wiring, node }
    }
}

pub(super) struct Typed<P: Protocol> {
    protocol: P,
    network: Network<P>,
    states: Vec<(Outside, P::Node)>,
    state_numbers: Interner,
}

impl<P: Protocol> Typed<P> {
    pub fn new(protocol: P, setup: Arc<Setup>, instance: Instance) -> Self {
        let wiring = P::Wiring::of(&setup.topology);
        let message_numbers = Interner::default();
        let keeps_timers = true;
        let messages = Vec::new();
        let network = Network { setup, instance, wiring, keeps_timers, messages, message_numbers };
        Self { protocol, network, states: Vec::new(), state_numbers: Interner::default() }
    }
}

/// A context that only writes down what the handler does.
struct Recorder<'a, P: Protocol> {
    network: &'a mut Network<P>,
    outside: Outside,
    coins: &'a [u32],
    step: Step,
}

impl Outside {
    fn change_timer(&mut self, change: TimerChange) {
        match change {
            TimerChange::Set(timer, ..) => {
                self.timers.retain(|other| other.slot != timer.slot);
                self.timers.insert(self.timers.partition_point(|&other| other < timer), timer);
            }
            TimerChange::Cancel(slot) => self.timers.retain(|timer| timer.slot != slot),
            TimerChange::CancelAll => self.timers.clear(),
        }
    }
}

impl<P: Protocol> Context<P> for Recorder<'_, P> {
    fn is_watched(&self) -> bool {
        false
    }

    fn send(&mut self, port: Port, message: P::Message) {
        let network = &mut *self.network;
        let node = self.outside.node;
        if port >= network.wiring.degree(node) || message.kind() >= network.setup.kinds().len() {
            self.outside.failed = true;
            return;
        }
        let (to, arrival_port) = network.wiring.follow(node, port);
        let message = network.message_numbers.intern(message, &mut network.messages);
        self.step.sent.push(Sent { to, arrival_port, message });
    }

    fn choose(&mut self, options: u32) -> u32 {
        self.step.tosses.push(options);
        self.coins.get(self.step.tosses.len() - 1).copied().unwrap_or(0)
    }

    fn knows(&self) -> Knowledge<'_, P> {
        self.network.knowledge(self.outside.node)
    }

    fn change_timer(&mut self, change: TimerChange) {
        self.outside.failed |= !P::SPEC.has_timers();
        if self.network.keeps_timers {
            self.outside.change_timer(change);
        }
        self.step.timer_changes.push(change);
        if let TimerChange::Set(timer, shortest, longest) = change {
            self.step.timers.push((timer, shortest..=longest));
        }
    }

    fn note(&mut self, note: Note) {
        match note {
            Note::Work(work) => self.step.work += work,
            Note::Fail(..) => self.outside.failed = true,
            Note::Compete(..)
            | Note::Rule(_)
            | Note::Lines(_)
            | Note::Print(_)
            | Note::Preamble(_)
            | Note::Hold(_) => {}
        }
    }
}

impl<P: Protocol> Transitions for Typed<P> {
    fn initial(&mut self, node: NodeId) -> StateId {
        let outside = Outside { node, timers: Vec::new(), failed: false };
        let state = self.protocol.init(self.network.knowledge(node));
        self.state_numbers.intern((outside, state), &mut self.states)
    }

    fn step(&mut self, state: StateId, input: Input, coins: &[u32]) -> Step {
        let (outside, mut node) = self.states[state as usize].clone();
        let mut cx = Recorder { network: &mut self.network, outside, coins, step: Step::default() };
        let input = match input {
            Input::Wake => input::Input::Wake,
            Input::Election => input::Input::Election,
            Input::Message { arrival_port, message } => {
                input::Input::Message(arrival_port, cx.network.messages[message as usize].clone())
            }
            Input::Timeout(timer) => {
                cx.outside.change_timer(TimerChange::Cancel(timer.slot));
                input::Input::Timeout(timer)
            }
            Input::Recovery => input::Input::Recovery,
        };
        input.hand_to_shared(&self.protocol, &mut node, &mut cx);
        let state = self.state_numbers.intern((cx.outside, node), &mut self.states);
        Step { state, ..cx.step }
    }

    fn forget_timers(&mut self) {
        self.network.keeps_timers = false;
    }

    fn status(&self, state: StateId) -> Status {
        self.protocol.status(&self.states[state as usize].1)
    }

    fn has_failed(&self, state: StateId) -> bool {
        self.states[state as usize].0.failed
    }

    fn running(&self, state: StateId) -> &[Timer] {
        &self.states[state as usize].0.timers
    }

    fn commutes(&self, message: MessageId) -> bool {
        (P::HINTS.commutes)(&self.network.messages[message as usize])
    }

    fn is_finite_state(&self) -> bool {
        P::HINTS.finite_state
    }

    #[cfg(test)]
    fn goes_before(&self, first: MessageId, second: MessageId) -> bool {
        let message = |id: MessageId| &self.network.messages[id as usize];
        P::HINTS.goes_before.is_some_and(|before| before(message(first), message(second)))
    }

    fn outlasts(&self, timer: Timer, owner: NodeId, pending: Pending<MessageId>) -> bool {
        let pending = match pending {
            Pending::Message { .. }
                if matches!(self.network.setup.spec().timing, Timing::Timely | Timing::Rounds) =>
            {
                return true;
            }
            Pending::Message { from, to, message } => {
                Pending::Message { from, to, message: &self.network.messages[*message as usize] }
            }
            Pending::Timer(other) => Pending::Timer(other),
        };
        (P::HINTS.outlasts)(&self.network.setup, timer, owner, pending)
    }

    fn degree(&self, node: NodeId) -> u32 {
        self.network.wiring.degree(node)
    }

    fn follow(&self, node: NodeId, port: Port) -> (NodeId, Port) {
        self.network.wiring.follow(node, port)
    }

    fn bytes(&self) -> usize {
        self.state_numbers.bytes + self.network.message_numbers.bytes
    }
}
