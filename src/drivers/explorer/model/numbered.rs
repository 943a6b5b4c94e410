//! A protocol whose messages are numbered along each FIFO link, and whose nodes count what they
//! have sent and received. It has the same runs, but a state then says which messages are behind it.

use crate::engine::transitions::{Input, MessageId, StateId, Step, Transitions};
use crate::engine::{NodeId, Pending, Port, Status, Timer};
use rustc_hash::FxHashMap;
use std::hash::Hash;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Counting {
    state: StateId,
    /// By arrival port.
    received: Vec<u32>,
    /// By receiver and its port, in order.
    sent: Vec<((NodeId, Port), u32)>,
}

/// Gives equal values equal numbers, dense from 0.
struct Table<T> {
    values: Vec<T>,
    ids: FxHashMap<T, u32>,
}

impl<T: Clone + Eq + Hash> Table<T> {
    fn new() -> Self {
        Self { values: Vec::new(), ids: FxHashMap::default() }
    }

    fn id(&mut self, value: T) -> u32 {
        *self.ids.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() as u32 - 1
        })
    }
}

pub struct Numbered {
    plain: Box<dyn Transitions>,
    states: Table<Counting>,
    state_bytes: usize,
    /// Each with its place on its link.
    messages: Table<(MessageId, u32)>,
}

impl Numbered {
    pub fn new(plain: Box<dyn Transitions>) -> Self {
        Self { plain, states: Table::new(), state_bytes: 0, messages: Table::new() }
    }

    fn state(&self, state: StateId) -> StateId {
        self.states.values[state as usize].state
    }

    fn message(&self, message: MessageId) -> MessageId {
        self.messages.values[message as usize].0
    }
}

impl Transitions for Numbered {
    fn initial(&mut self, node: NodeId) -> StateId {
        let state = self.plain.initial(node);
        self.states.id(Counting { state, received: Vec::new(), sent: Vec::new() })
    }

    fn step(&mut self, state: StateId, mut input: Input, coins: &[u32]) -> Step {
        let mut node = self.states.values[state as usize].clone();
        if let Input::Message { arrival_port, message } = &mut input {
            let port = *arrival_port as usize;
            node.received.resize(node.received.len().max(port + 1), 0);
            node.received[port] += 1;
            *message = self.message(*message);
        }
        let mut step = self.plain.step(node.state, input, coins);
        for sent in &mut step.sent {
            let link = (sent.to, sent.arrival_port);
            let at = node.sent.binary_search_by_key(&link, |count| count.0).unwrap_or_else(|at| {
                node.sent.insert(at, (link, 0));
                at
            });
            node.sent[at].1 += 1;
            sent.message = self.messages.id((sent.message, node.sent[at].1));
        }
        node.state = step.state;
        let bytes =
            size_of::<Counting>() + size_of_val(&node.received[..]) + size_of_val(&node.sent[..]);
        let fresh = self.states.values.len() as StateId;
        let state = self.states.id(node);
        if state == fresh {
            // It is kept twice, with room to grow.
            self.state_bytes += 3 * bytes;
        }
        Step { state, ..step }
    }

    fn forget_timers(&mut self) {
        self.plain.forget_timers();
    }

    fn status(&self, state: StateId) -> Status {
        self.plain.status(self.state(state))
    }

    fn has_failed(&self, state: StateId) -> bool {
        self.plain.has_failed(self.state(state))
    }

    fn running(&self, state: StateId) -> &[Timer] {
        self.plain.running(self.state(state))
    }

    fn commutes(&self, _: MessageId) -> bool {
        false
    }

    fn is_finite_state(&self) -> bool {
        false
    }

    #[cfg(test)]
    fn goes_before(&self, first: MessageId, second: MessageId) -> bool {
        self.plain.goes_before(self.message(first), self.message(second))
    }

    fn outlasts(&self, timer: Timer, owner: NodeId, pending: Pending<MessageId>) -> bool {
        let pending = match pending {
            Pending::Message { from, to, message } => {
                Pending::Message { from, to, message: &self.messages.values[*message as usize].0 }
            }
            timer => timer,
        };
        self.plain.outlasts(timer, owner, pending)
    }

    fn degree(&self, node: NodeId) -> u32 {
        self.plain.degree(node)
    }

    fn follow(&self, node: NodeId, port: Port) -> (NodeId, Port) {
        self.plain.follow(node, port)
    }

    fn bytes(&self) -> usize {
        self.plain.bytes() + self.state_bytes + 32 * self.messages.values.len()
    }
}
