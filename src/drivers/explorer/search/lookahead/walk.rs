//! What could happen next, overestimated: a node may take any step whose message can be sent.

use crate::drivers::explorer::model::state::ItemId;
use crate::drivers::explorer::model::transition_cache::ReactionId;
use crate::engine::transitions::StateId;
use std::collections::VecDeque;

#[derive(Clone, Default)]
struct Message {
    /// Once it can be sent: the move, of those possible now, that led to it.
    cause: Option<ItemId>,
    /// Until then: the steps that wait for it.
    waiting: Vec<ReactionId>,
}

#[derive(Default)]
pub struct Walk {
    /// By item, and by state. Only the entries that are listed below are in use.
    messages: Vec<Message>,
    is_visited: Vec<bool>,
    used_messages: Vec<ItemId>,
    visited: Vec<StateId>,
    steps: VecDeque<ReactionId>,
}

impl Walk {
    pub fn clear(&mut self) {
        for id in self.used_messages.drain(..) {
            self.messages[id as usize].cause = None;
            self.messages[id as usize].waiting.clear();
        }
        for state in self.visited.drain(..) {
            self.is_visited[state as usize] = false;
        }
        self.steps.clear();
    }

    /// Says whether the state is new.
    pub fn visit(&mut self, state: StateId) -> bool {
        if self.is_visited.len() <= state as usize {
            self.is_visited.resize(state as usize + 1, false);
        }
        let is_new = !std::mem::replace(&mut self.is_visited[state as usize], true);
        if is_new {
            self.visited.push(state);
        }
        is_new
    }

    pub fn send(&mut self, id: ItemId, cause: ItemId) {
        self.prepare(id);
        let message = &mut self.messages[id as usize];
        message.cause.get_or_insert(cause);
        self.steps.extend(message.waiting.drain(..));
    }

    /// The step is taken if its message is ever sent.
    pub fn expect(&mut self, id: ItemId, step: ReactionId) {
        self.prepare(id);
        let message = &mut self.messages[id as usize];
        match message.cause {
            Some(_) => self.steps.push_back(step),
            None => message.waiting.push(step),
        }
    }

    pub fn next_step(&mut self) -> Option<ReactionId> {
        self.steps.pop_front()
    }

    pub fn cause(&self, id: ItemId) -> ItemId {
        self.messages[id as usize].cause.expect("the message has been sent")
    }

    fn prepare(&mut self, id: ItemId) {
        if self.messages.len() <= id as usize {
            self.messages.resize(id as usize + 1, Message::default());
        }
        self.used_messages.push(id);
    }
}
