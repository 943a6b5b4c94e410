//! The memory of one node of a program.

use super::ports::PortTable;
use super::timers::TIMERS;
use crate::engine::{Belief, Label, LinkMark, Role, Round, Status};
use hustings_python::{ClassId, Heap, Symbol, Value};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

/// The first slot of every node. The second is [`TIMERS`].
pub const LABEL: usize = 0;

/// What the node has said about itself, and how far it has come.
#[derive(Clone, Copy, Hash)]
pub struct Claims {
    pub role: Role,
    /// The winner that it has named. [`Label::NONE`] is a label that no node has.
    pub leader: Option<Label>,
    pub term: Option<u64>,
    /// Whether `on_start` has run.
    pub started: bool,
    /// Whether it woke by itself.
    pub starter: bool,
    /// The phase that `enter_phase` enters next.
    pub next_phase: Round,
}

#[derive(Clone)]
pub struct Node {
    /// Its root is the Python object. It is empty until the node's first input.
    pub heap: Heap,
    pub class: ClassId,
    pub claims: Claims,
    /// Where `self.term` is, if the program has that field.
    term_slot: Option<u16>,
    /// By port, in a watched run. A program cannot read them, so they are not hashed.
    pub marks: Vec<LinkMark>,
    pub ports: Option<Rc<PortTable>>,
}

impl Node {
    pub fn new(
        heap: Heap,
        class: ClassId,
        term_slot: Option<u16>,
        ports: Option<PortTable>,
    ) -> Self {
        let claims = Claims {
            role: Role::Asleep,
            leader: None,
            term: None,
            started: false,
            starter: false,
            next_phase: Round::default(),
        };
        Self { heap, class, claims, term_slot, marks: Vec::new(), ports: ports.map(Rc::new) }
    }

    /// Whether `__init__` has run.
    pub fn exists(&self) -> bool {
        self.heap.units() > 0
    }

    #[inline(always)]
    fn term_field(&self) -> Option<u64> {
        self.heap.root_int(self.term_slot?.into())?.try_into().ok()
    }

    /// The fields that the program has set.
    pub fn own_fields(&self) -> Vec<(Symbol, Value)> {
        if !self.exists() {
            return Vec::new();
        }
        let given = [LABEL, TIMERS].map(|slot| self.heap.class(self.class).slots[slot]);
        let mut fields = self.heap.fields(self.heap.root(self.class));
        fields.retain(|(name, _)| !given.contains(name));
        fields
    }

    #[inline(always)]
    pub fn status(&self) -> Status {
        let Claims { role, leader, term, started, .. } = self.claims;
        Status {
            belief: leader.map_or(Belief::Nobody, Belief::label),
            term: term.or_else(|| self.term_field()),
            can_start: !started,
            ..Status::of(role)
        }
    }
}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.claims, self.exists()).hash(state);
        if self.exists() {
            self.heap.fingerprint(self.heap.root(self.class), state);
        }
    }
}
