//! A protocol as a function from a numbered state and an input to their consequences, with no
//! clock. The explorer is written against this, and so is compiled once.

use super::check::verdict::Status;
use super::network::ports::Wiring;
use super::*;
use rustc_hash::FxHashMap;
use std::hash::{Hash, Hasher};

/// One state of one node. Equal states of a node have equal numbers, dense from 0.
pub type StateId = u32;
/// A message's content, numbered likewise.
pub type MessageId = u32;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Input {
    Wake,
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
    /// With the ticks that each is set for.
    pub timers: Vec<(Timer, Tick)>,
    /// How many options each toss had.
    pub tosses: Vec<u32>,
}

pub trait Transitions {
    fn initial(&mut self, node: NodeId) -> StateId;
    /// Tosses take their outcomes from `coins`, and 0 once those run out.
    fn step(&mut self, node: NodeId, state: StateId, input: Input, coins: &[u32]) -> Step;
    fn status(&self, state: StateId) -> Status;
    fn can_start(&self, state: StateId) -> bool;
    fn awaits(&self, state: StateId, timer: Timer) -> bool;
    fn commutes(&self, state: StateId, message: MessageId) -> bool;
    fn outlasts(&self, timer: Timer, owner: NodeId, pending: Pending<MessageId>) -> bool;
    fn timers(&self) -> Timers;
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
    #[inline(never)]
    fn write(&mut self, bytes: &[u8]) {
        self.scratch.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("the bytes themselves are the key")
    }
}

impl Interner {
    fn number<T: Hash>(&mut self, value: T, values: &mut Vec<T>) -> u32 {
        value.hash(self);
        let number = self.close();
        if number as usize == values.len() {
            values.push(value);
        }
        number
    }

    #[inline(never)]
    fn close(&mut self) -> u32 {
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

pub(super) struct Typed<P: Protocol> {
    wiring: P::Wiring,
    knows: Knowledge,
    labels: Vec<Label>,
    deposed: Option<NodeId>,
    states: Vec<(NodeId, P)>,
    state_numbers: Interner,
    messages: Vec<P::Message>,
    message_numbers: Interner,
}

impl<P: Protocol> Typed<P> {
    pub fn new(setup: &Setup, instance: &Instance) -> Self {
        Self {
            wiring: P::Wiring::of(&setup.topology),
            knows: Knowledge::new(setup, instance),
            labels: instance.labels.clone(),
            deposed: instance.deposed,
            states: Vec::new(),
            state_numbers: Interner::default(),
            messages: Vec::new(),
            message_numbers: Interner::default(),
        }
    }

    #[inline(never)]
    fn number(&mut self, node: NodeId, state: P) -> StateId {
        self.state_numbers.number((node, state), &mut self.states)
    }

    fn state(&self, state: StateId) -> &P {
        &self.states[state as usize].1
    }
}

struct Recorder<'a, P: Protocol> {
    machine: &'a mut Typed<P>,
    node: NodeId,
    coins: &'a [u32],
    step: Step,
}

impl<P: Protocol> Context<P::Message> for Recorder<'_, P> {
    #[inline(never)]
    fn send(&mut self, port: Port, message: P::Message) {
        let (to, arrival_port) = self.machine.wiring.follow(self.node, port);
        let message = self.machine.message_numbers.number(message, &mut self.machine.messages);
        self.step.sent.push(Sent { to, arrival_port, message });
    }

    fn rule(&mut self, _: &'static Rule) {}

    fn choose(&mut self, options: u32) -> u32 {
        self.step.tosses.push(options);
        self.coins.get(self.step.tosses.len() - 1).copied().unwrap_or(0)
    }

    fn set_timer(&mut self, after: Tick, timer: Timer) {
        self.step.timers.push((timer, after));
    }

    fn knows(&self) -> &Knowledge {
        &self.machine.knows
    }
}

impl<P: Protocol> Transitions for Typed<P> {
    fn initial(&mut self, node: NodeId) -> StateId {
        let label = self.labels[node as usize];
        let init = Init::of::<P>(node, label, self.wiring.degree(node), self.deposed);
        self.number(node, P::new(init, &self.knows))
    }

    fn step(&mut self, node: NodeId, state: StateId, input: Input, coins: &[u32]) -> Step {
        let mut state = self.state(state).clone();
        let mut cx = Recorder { machine: self, node, coins, step: Step::default() };
        match input {
            Input::Wake => state.start(&mut cx),
            Input::Message { arrival_port, message } => {
                state.receive(arrival_port, cx.machine.messages[message as usize], &mut cx);
            }
            Input::Timeout(timer) => state.timeout(timer, &mut cx),
            Input::Recovery => state.recover(&mut cx),
        }
        let mut step = cx.step;
        step.state = self.number(node, state);
        step
    }

    fn status(&self, state: StateId) -> Status {
        Status::of(self.state(state))
    }

    fn can_start(&self, state: StateId) -> bool {
        self.state(state).can_start()
    }

    fn awaits(&self, state: StateId, timer: Timer) -> bool {
        self.state(state).awaits(timer)
    }

    fn commutes(&self, state: StateId, message: MessageId) -> bool {
        self.state(state).commutes(&self.messages[message as usize])
    }

    fn outlasts(&self, timer: Timer, owner: NodeId, pending: Pending<MessageId>) -> bool {
        let pending = match pending {
            Pending::Message { from, to, message } => {
                Pending::Message { from, to, message: &self.messages[*message as usize] }
            }
            Pending::Timer(other) => Pending::Timer(other),
        };
        P::outlasts(timer, owner, pending, &self.knows)
    }

    fn timers(&self) -> Timers {
        P::TIMERS
    }

    fn degree(&self, node: NodeId) -> u32 {
        self.wiring.degree(node)
    }

    fn follow(&self, node: NodeId, port: Port) -> (NodeId, Port) {
        self.wiring.follow(node, port)
    }

    fn bytes(&self) -> usize {
        self.state_numbers.bytes + self.message_numbers.bytes
    }
}
