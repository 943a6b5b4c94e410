//! Builds one instance's graph of states.
//!
//! It dives from the oldest unexpanded state until it meets known ground. Diving reaches the ends
//! of runs early, where most failures show; starting from the oldest keeps it from getting lost
//! in one corner of a space that has no end.

use super::graph::{Edge, Graph, ROOT, Status, VertexId, hash};
use super::model::{Model, Moves};
use super::reactions::Habits;
use super::reduction::Reduction;
use super::state::State;
use super::successors::{Fork, Successor, Successors};
use crate::engine::random::{Random, Stream};

/// The most successors that one state may have.
pub const MAX_SUCCESSORS: usize = u16::MAX as usize;
/// The work spent after a first failure, in the hope of a shorter one.
const PATIENCE: u64 = 100_000;
/// The size of graph at which guesses are first audited. Each audit doubles it.
const FIRST_AUDIT: u32 = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    States,
    Memory,
    Choices,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finding {
    /// Every state is expanded, and none is bad.
    Exhausted,
    Failure,
    Stopped(Limit),
}

/// A successor that is packed and not yet looked up.
struct Candidate {
    end: usize,
    hash: u32,
    messages: u16,
    fork: Fork,
    counts: bool,
}

pub struct Search {
    pub model: Model,
    pub reduction: Reduction,
    pub graph: Graph,
    /// Those in which some node has yet to take its turn to start are left out.
    pub states: u64,
    max_states: u64,
    habits: Habits,
    oldest: VertexId,
    dive: Option<VertexId>,
    random: Random,
    /// Nothing has been expanded since the last audit began.
    audited: bool,
    next_audit: u32,
    /// The work left, once a failure is found.
    patience: Option<u64>,
    state: State,
    moves: Moves,
    successors: Successors,
    packed: Vec<u8>,
    candidates: Vec<Candidate>,
    edges: Vec<Edge>,
}

impl Search {
    pub fn new(model: Model, max_states: u64) -> Self {
        let mut search = Self {
            reduction: Reduction::new(&model),
            model,
            graph: Graph::default(),
            states: 0,
            max_states,
            habits: Habits::default(),
            oldest: ROOT,
            dive: None,
            random: Random::new(0, Stream::Trials),
            audited: true,
            next_audit: FIRST_AUDIT,
            patience: None,
            state: State::default(),
            moves: Moves::default(),
            successors: Successors::default(),
            packed: Vec::new(),
            candidates: Vec::new(),
            edges: Vec::new(),
        };
        search.start_over();
        search
    }

    fn start_over(&mut self) {
        (self.graph, self.habits) = (Graph::default(), self.model.reactions.habits);
        self.reduction.audit = Default::default();
        (self.oldest, self.dive, self.patience, self.next_audit) = (ROOT, None, None, FIRST_AUDIT);
        self.state = self.model.first_state();
        self.states = u64::from(!self.model.is_starting(&self.state));
        self.packed.clear();
        self.state.pack(&mut self.packed);
        self.graph.add(&self.packed, hash(&self.packed));
    }

    pub fn bytes(&self) -> usize {
        self.graph.bytes() + self.model.reactions.bytes() + self.reduction.audit.bytes()
    }

    /// Does one piece of work, and adds its cost to `work`.
    pub fn step(&mut self, work: &mut u64) -> Option<Finding> {
        let before = *work;
        let finding = self.next_piece(work);
        if self.habits != self.model.reactions.habits {
            self.start_over();
            return None;
        }
        let Some(patience) = &mut self.patience else { return finding };
        *patience = patience.saturating_sub(*work - before);
        (finding.is_some() || *patience == 0).then_some(Finding::Failure)
    }

    fn next_piece(&mut self, work: &mut u64) -> Option<Finding> {
        *work += 1;
        if self.bytes() > self.model.options.max_bytes {
            return Some(Finding::Stopped(Limit::Memory));
        }
        if self.audited && !self.reduction.audit.is_done() {
            *work += self.reduction.audit.step(&mut self.model.reactions);
            return None;
        }
        if self.graph.len() < self.next_audit
            && let Some(vertex) = self.next_vertex()
        {
            self.audited = false;
            return self.expand(vertex, work).err().map(Finding::Stopped);
        }
        if self.audited {
            let overflowed = self.model.reactions.overflowed;
            return Some(if overflowed {
                Finding::Stopped(Limit::Choices)
            } else {
                Finding::Exhausted
            });
        }
        (self.audited, self.next_audit) = (true, FIRST_AUDIT.max(2 * self.graph.len()));
        self.reduction.audit.begin();
        None
    }

    fn next_vertex(&mut self) -> Option<VertexId> {
        if let Some(vertex) = self.dive.take().or_else(|| self.reduction.audit.reopened.pop()) {
            return Some(vertex);
        }
        let unexpanded = |&vertex: &VertexId| self.graph.status(vertex) == Status::Unexpanded;
        let oldest = (self.oldest..self.graph.len()).find(unexpanded);
        self.oldest = oldest.unwrap_or(self.graph.len());
        oldest
    }

    fn expand(&mut self, vertex: VertexId, work: &mut u64) -> Result<(), Limit> {
        let Self { model, graph, state, moves, .. } = self;
        state.unpack(graph.packed(vertex));
        model.list_moves(state, moves);
        if model.is_crowded(state) || (moves.may_end && !model.ends_well(state)) {
            graph.connect(vertex, Status::Bad, &[]);
            self.patience.get_or_insert(PATIENCE);
            return Ok(());
        }
        let status = if moves.may_end { Status::End } else { Status::Inner };
        // A reopened state keeps its old edges, so that all that was found stays within reach.
        self.edges.clear();
        self.edges.extend(graph.edges(vertex).map(|edge| graph.edge(edge)));
        let first_new = graph.len();
        let outcome = self.pack_successors(vertex).and_then(|()| self.store_successors());
        *work += (self.candidates.len() + self.packed.len() / 32) as u64;
        self.graph.connect(vertex, status, &self.edges);
        let new = self.graph.len() - first_new;
        self.dive = (new > 0).then(|| first_new + self.random.below(new));
        outcome
    }

    /// Packing them all before any is looked up lets the waits for memory overlap.
    fn pack_successors(&mut self, vertex: VertexId) -> Result<(), Limit> {
        let room = self.model.options.max_bytes.saturating_sub(self.bytes()) / 2;
        let allowed = MAX_SUCCESSORS - self.edges.len();
        let Self { model, state, moves, successors, packed, candidates, .. } = self;
        packed.clear();
        candidates.clear();
        let mut limit = Ok(());
        let mut pack = |model: &Model, Successor { state, effect, fork, .. }: Successor| {
            let start = packed.len();
            state.pack(packed);
            let messages = u16::try_from(effect.sent.len());
            match messages {
                _ if packed.len() > room => limit = Err(Limit::Memory),
                Ok(messages) if candidates.len() < allowed => {
                    let (hash, counts) = (hash(&packed[start..]), !model.is_starting(state));
                    candidates.push(Candidate { end: packed.len(), hash, messages, fork, counts });
                }
                _ => limit = Err(Limit::Choices),
            }
            limit.is_ok()
        };
        let chosen = self.reduction.choose(model, state, moves, Some(vertex));
        moves.items[chosen].iter().all(|&item| successors.each(model, state, item, &mut pack));
        limit
    }

    fn store_successors(&mut self) -> Result<(), Limit> {
        let mut start = 0;
        for &Candidate { end, hash, messages, fork, counts } in &self.candidates {
            let packed = &self.packed[std::mem::replace(&mut start, end)..end];
            let to = match self.graph.find(packed, hash) {
                Some(known) => known,
                None if counts && self.states >= self.max_states => return Err(Limit::States),
                None => {
                    self.states += u64::from(counts);
                    self.graph.add(packed, hash)
                }
            };
            self.edges.push(Edge { to, messages, fork });
        }
        Ok(())
    }
}
