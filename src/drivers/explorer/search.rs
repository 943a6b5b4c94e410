//! Builds one instance's graph of states.
//!
//! It goes breadth first, which suits the memory caches and cannot get lost in one corner of a
//! space that has no end. But most failures show only at the end of a run, so a share of the work
//! goes on dives: from the oldest unexpanded state, at random, until known ground is met.

use super::batch::Batch;
use super::graph::{Graph, ROOT, Status, VertexId, hash};
use super::model::{Model, Moves};
use super::reduction::Reduction;
use super::state::State;
use super::successors::{Successor, Successors};
use crate::engine::random::{Random, Stream};

/// The work spent after a first failure, in the hope of a shorter one.
const PATIENCE: u64 = 100_000;
/// Dives get this many expansions at first, and then one in `DIVE_SHARE`.
const FREE_DIVES: u32 = 1024;
const DIVE_SHARE: u32 = 256;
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

pub struct Search {
    pub model: Model,
    pub reduction: Reduction,
    pub graph: Graph,
    /// Those in which some node has yet to take its turn to start are left out.
    pub states: u64,
    max_states: u64,
    oldest: VertexId,
    dive: Option<VertexId>,
    /// The expansions spent on dives.
    dived: u32,
    random: Random,
    /// Nothing has been expanded since the last audit began.
    audited: bool,
    next_audit: u32,
    /// The work left, once a failure is found.
    patience: Option<u64>,
    state: State,
    moves: Moves,
    successors: Successors,
    batch: Batch,
}

impl Search {
    pub fn new(model: Model, max_states: u64) -> Self {
        let mut search = Self {
            reduction: Reduction::new(&model),
            model,
            graph: Graph::default(),
            states: 0,
            max_states,
            oldest: ROOT,
            dive: None,
            dived: 0,
            random: Random::new(0, Stream::Trials),
            audited: true,
            next_audit: FIRST_AUDIT,
            patience: None,
            state: State::default(),
            moves: Moves::default(),
            successors: Successors::default(),
            batch: Batch::default(),
        };
        search.start_over();
        search
    }

    fn start_over(&mut self) {
        (self.graph, self.model.habits) = (Graph::default(), self.model.reactions.habits);
        self.reduction.audit = Default::default();
        (self.oldest, self.dive, self.patience, self.next_audit) = (ROOT, None, None, FIRST_AUDIT);
        self.dived = 0;
        self.state = self.model.first_state();
        self.states = u64::from(!self.model.is_starting(&self.state));
        let mut packed = Vec::new();
        self.state.pack(&mut packed);
        self.graph.add(&packed, hash(&packed));
    }

    pub fn bytes(&self) -> usize {
        self.graph.bytes() + self.model.reactions.bytes() + self.reduction.audit.bytes()
    }

    /// Does one piece of work, and adds its cost to `work`.
    pub fn step(&mut self, work: &mut u64) -> Option<Finding> {
        let before = *work;
        let finding = self.next_piece(work);
        if self.model.habits != self.model.reactions.habits {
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
        let diving = self.dive.is_some() || self.dived < FREE_DIVES + self.oldest / DIVE_SHARE;
        if self.graph.len() < self.next_audit
            && let Some(vertex) = self.dive.take().or_else(|| self.next_vertex())
        {
            self.audited = false;
            let limit = self.expand_from(vertex, diving).err();
            *work += self.batch.work();
            return limit.map(Finding::Stopped);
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
        if let Some(vertex) = self.reduction.audit.reopened.pop() {
            return Some(vertex);
        }
        let unexpanded = |&vertex: &VertexId| self.graph.status(vertex) == Status::Unexpanded;
        let oldest = (self.oldest..self.graph.len()).find(unexpanded);
        self.oldest = oldest.map_or(self.graph.len(), |vertex| vertex + 1);
        oldest
    }

    /// Expands `vertex` and then, unless on a dive, enough others to fill a batch.
    fn expand_from(&mut self, vertex: VertexId, diving: bool) -> Result<(), Limit> {
        let room = self.model.options.max_bytes.saturating_sub(self.bytes()) / 2;
        self.batch.clear();
        self.expand(vertex, room)?;
        while !diving
            && !self.batch.is_full()
            && let Some(vertex) = self.next_vertex()
        {
            self.expand(vertex, room)?;
        }
        let first_new = self.graph.len();
        self.batch.store(&mut self.graph, &mut self.states, self.max_states)?;
        let new = self.graph.len() - first_new;
        self.dive = (diving && new > 0).then(|| first_new + self.random.below(new));
        self.dived += u32::from(diving);
        Ok(())
    }

    fn expand(&mut self, vertex: VertexId, room: usize) -> Result<(), Limit> {
        let Self { model, graph, state, moves, successors, batch, .. } = self;
        state.unpack(graph.packed(vertex));
        model.list_moves(state, moves);
        if model.is_crowded(state) || (moves.may_end && !model.ends_well(state)) {
            graph.connect(vertex, Status::Bad, &[]);
            self.patience.get_or_insert(PATIENCE);
            return Ok(());
        }
        batch.open(vertex, if moves.may_end { Status::End } else { Status::Inner });
        let mut outcome = Ok(());
        let mut push = |model: &Model, successor: Successor| {
            outcome = batch.push(&successor, !model.is_starting(successor.state), room);
            outcome.is_ok()
        };
        let chosen = self.reduction.choose(model, state, moves, Some(vertex));
        moves.items[chosen].iter().all(|&item| successors.each(model, state, item, &mut push));
        outcome
    }
}
