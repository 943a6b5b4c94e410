//! Builds one instance's graph of states.
//!
//! It goes breadth first, which suits the memory caches, finds a short counterexample first and
//! cannot follow one endless run for ever.

pub mod analysis;
pub mod batch;
mod commutation;
mod lookahead;
mod reduction;
pub mod store;

use super::model::moves::{Model, Moves};
use super::model::state::State;
use super::model::successors::{Successor, Successors};
use crate::Scenario;
use batch::Batch;
use lookahead::Lookahead;
use reduction::Reduction;
use store::{Graph, ROOT, Status, VertexId, hash};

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

/// Room to work in, kept from state to state.
#[derive(Default)]
struct Scratch {
    state: State,
    moves: Moves,
    successors: Successors,
    batch: Batch,
}

pub struct Search {
    pub model: Model,
    pub reduction: Reduction,
    pub graph: Graph,
    /// Without those in which some node has yet to take its turn to start.
    pub states: u64,
    pub max_states: u64,
    oldest: VertexId,
    /// Nothing has been expanded since the last audit began.
    audited: bool,
    next_audit: u32,
    scratch: Scratch,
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
            audited: true,
            next_audit: FIRST_AUDIT,
            scratch: Scratch::default(),
        };
        search.start_over();
        search
    }

    /// Another search of the same instance, with the states that this one has left. Each of its
    /// states takes longer, but it may need far fewer. `None` for what it does not cover.
    pub fn looking_ahead(&self, scenario: &Scenario) -> Option<Self> {
        if !Lookahead::covers(&self.model) {
            return None;
        }
        let max_states = self.max_states.saturating_sub(self.states);
        let mut search = Self::new(self.model.numbered(scenario), max_states);
        search.reduction.lookahead = Some(Lookahead::default());
        Some(search)
    }

    fn start_over(&mut self) {
        self.model.behaviour = self.model.cache.behaviour;
        self.reduction.audit = Default::default();
        self.oldest = ROOT;
        self.next_audit = FIRST_AUDIT;
        self.scratch.state = self.model.first_state();
        let packed = self.scratch.state.packed();
        self.graph = Graph::default();
        self.graph.add(&packed, hash(&packed));
        self.states = u64::from(!self.model.is_starting(&self.scratch.state));
    }

    pub fn bytes(&self) -> usize {
        self.graph.bytes() + self.model.cache.bytes() + self.reduction.bytes()
    }

    /// Does one piece of work, and adds its cost to `work`.
    pub fn step(&mut self, work: &mut u64) -> Option<Finding> {
        self.scratch.batch.clear();
        let finding = self.next_piece(work).err();
        *work += 1 + self.scratch.batch.work() + std::mem::take(&mut self.model.cache.work);
        let repeats = finding == Some(Finding::Exhausted) && self.reduction.needs_another_pass();
        if !repeats && self.model.behaviour == self.model.cache.behaviour {
            return finding;
        }
        self.start_over();
        None
    }

    fn next_piece(&mut self, work: &mut u64) -> Result<(), Finding> {
        let room = self.model.options.usable_bytes().checked_sub(self.bytes());
        let room = room.ok_or(Limit::Memory)? / 2;
        if self.audited && !self.reduction.audit.is_done(&self.model.cache) {
            *work += self.reduction.audit.step(&mut self.model.cache);
            return Ok(());
        }
        if self.graph.len() < self.next_audit && self.fill_batch(room)? {
            self.audited = false;
            return Ok(self.scratch.batch.store(
                &mut self.graph,
                &mut self.states,
                self.max_states,
            )?);
        }
        if self.audited {
            let overflowed = self.model.cache.overflowed;
            return Err(if overflowed { Limit::Choices.into() } else { Finding::Exhausted });
        }
        self.audited = true;
        self.next_audit = FIRST_AUDIT.max(2 * self.graph.len());
        self.reduction.audit.begin();
        Ok(())
    }

    /// Says whether any state was left to expand.
    fn fill_batch(&mut self, room: usize) -> Result<bool, Finding> {
        let Self { model, reduction, graph, oldest, scratch, .. } = self;
        let mut any = false;
        while !scratch.batch.is_full()
            && let Some(vertex) = reduction.audit.reopened.pop().or_else(|| next(graph, oldest))
        {
            scratch.expand(model, reduction, graph, vertex, room)?;
            any = true;
        }
        Ok(any)
    }
}

/// The first unexpanded state from `oldest` on, which then moves past it.
fn next(graph: &Graph, oldest: &mut VertexId) -> Option<VertexId> {
    let vertex = (*oldest..graph.len()).find(|&vertex| graph.status(vertex) == Status::Unexpanded);
    *oldest = vertex.map_or(graph.len(), |vertex| vertex + 1);
    vertex
}

impl Scratch {
    /// Judges a state and adds its successors to the batch.
    fn expand(
        &mut self,
        model: &mut Model,
        reduction: &mut Reduction,
        graph: &mut Graph,
        vertex: VertexId,
        room: usize,
    ) -> Result<(), Finding> {
        let Self { state, moves, successors, batch } = self;
        state.unpack(graph.packed(vertex));
        model.list_moves(state, moves);
        if model.is_unsafe(state) || (moves.may_end && !model.ends_well(state)) {
            graph.open(vertex, Status::Bad, 0);
            return Err(Finding::Failure);
        }
        batch.open(vertex, if moves.may_end { Status::End } else { Status::Inner });
        let mut outcome = Ok(());
        let mut push = |model: &Model, successor: Successor| {
            outcome = batch.push(&successor, !model.is_starting(successor.state), room);
            outcome.is_ok()
        };
        let chosen = reduction.choose(model, state, moves, Some(vertex));
        successors.each(model, state, &moves.items[chosen], &mut push);
        Ok(outcome?)
    }
}

impl From<Limit> for Finding {
    fn from(limit: Limit) -> Self {
        Self::Stopped(limit)
    }
}
