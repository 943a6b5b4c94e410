//! Builds one instance's graph of states.
//!
//! It goes breadth first, which suits the memory caches, finds a short counterexample first and
//! cannot follow one endless run for ever. But most failures show only at the end of a run, which
//! a large search may never reach. So a random walk, with a graph of its own, gets a share of the
//! work: it goes from its oldest state until it meets one that it has seen.

pub mod analysis;
pub mod batch;
mod commutation;
mod reduction;
pub mod safety_proof;
pub mod store;

use super::model::moves::{Model, Moves};
use super::model::state::State;
use super::model::successors::{Successor, Successors};
use crate::engine::rng::{Random, Stream};
use batch::Batch;
use reduction::Reduction;
use store::{Graph, ROOT, Status, VertexId, hash};

/// Between these amounts of work the walk gets as much as the search; after that, a small share.
const WALKING: (u64, u64) = (20_000, 120_000);
const WALK_SHARE: u64 = 64;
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

struct RandomWalk {
    graph: Graph,
    oldest: VertexId,
    current: Option<VertexId>,
    random: Random,
    work: u64,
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
    /// Without the walk's, and those in which some node has yet to take its turn to start.
    pub states: u64,
    max_states: u64,
    oldest: VertexId,
    work: u64,
    walk: Option<RandomWalk>,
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
            work: 0,
            walk: None,
            audited: true,
            next_audit: FIRST_AUDIT,
            scratch: Scratch::default(),
        };
        search.start_over();
        search
    }

    fn start_over(&mut self) {
        self.model.behaviour = self.model.cache.behaviour;
        self.reduction.audit = Default::default();
        (self.oldest, self.work, self.walk, self.next_audit) = (ROOT, 0, None, FIRST_AUDIT);
        self.graph = self.first_graph();
        self.states = u64::from(!self.model.is_starting(&self.scratch.state));
    }

    /// A graph of the first state alone.
    fn first_graph(&mut self) -> Graph {
        let (mut graph, mut packed) = (Graph::default(), Vec::new());
        self.scratch.state = self.model.first_state();
        self.scratch.state.pack(&mut packed);
        graph.add(&packed, hash(&packed));
        graph
    }

    pub fn bytes(&self) -> usize {
        let walked = self.walk.as_ref().map_or(0, |walk| walk.graph.bytes());
        self.graph.bytes() + walked + self.model.cache.bytes() + self.reduction.audit.bytes()
    }

    /// Does one piece of work, and adds its cost to `work`.
    pub fn step(&mut self, work: &mut u64) -> Option<Finding> {
        self.scratch.batch.clear();
        let finding = self.next_piece(work).err();
        *work += 1 + self.scratch.batch.work() + std::mem::take(&mut self.model.cache.work);
        if self.model.behaviour == self.model.cache.behaviour {
            return finding;
        }
        self.start_over();
        None
    }

    fn next_piece(&mut self, work: &mut u64) -> Result<(), Finding> {
        let room = self.model.options.max_bytes.checked_sub(self.bytes());
        let room = room.ok_or(Limit::Memory)? / 2;
        if self.audited && !self.reduction.audit.is_done() {
            *work += self.reduction.audit.step(&mut self.model.cache);
            return Ok(());
        }
        if self.work > WALKING.0 {
            let due = self.work.min(WALKING.1) - WALKING.0 + self.work / WALK_SHARE;
            if self.walk.as_ref().is_none_or(|walk| walk.work < due) {
                return self.walk(room);
            }
        }
        if self.graph.len() < self.next_audit && self.fill_batch(room)? {
            self.audited = false;
            self.work += self.scratch.batch.work();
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
        (self.audited, self.next_audit) = (true, FIRST_AUDIT.max(2 * self.graph.len()));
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
            scratch.expand(model, reduction, graph, (vertex, true), room)?;
            any = true;
        }
        Ok(any)
    }

    fn walk(&mut self, room: usize) -> Result<(), Finding> {
        let Self { model, reduction, scratch, walk: Some(walk), .. } = self else {
            let (graph, random) = (self.first_graph(), Random::new(0, Stream::Trials));
            self.walk = Some(RandomWalk { graph, oldest: ROOT, current: None, random, work: 0 });
            return Ok(());
        };
        let RandomWalk { graph, oldest, current, random, work } = walk;
        let Some(vertex) = current.take().or_else(|| next(graph, oldest)) else {
            *work = u64::MAX;
            return Ok(());
        };
        let outcome = scratch.expand(model, reduction, graph, (vertex, false), room);
        if outcome == Err(Finding::Failure) {
            std::mem::swap(&mut self.graph, graph);
        }
        outcome?;
        let first_new = graph.len();
        scratch.batch.store(graph, &mut 0, u64::MAX)?;
        let new = graph.len() - first_new;
        *current = (new > 0).then(|| first_new + random.below(new));
        *work += scratch.batch.work();
        Ok(())
    }
}

/// The first unexpanded state from `oldest` on, which then moves past it.
fn next(graph: &Graph, oldest: &mut VertexId) -> Option<VertexId> {
    let vertex = (*oldest..graph.len()).find(|&vertex| graph.status(vertex) == Status::Unexpanded);
    *oldest = vertex.map_or(graph.len(), |vertex| vertex + 1);
    vertex
}

impl Scratch {
    /// Judges a state and adds its successors to the batch. Only a state of the search proper is
    /// `reopenable`, should a guess about it fail.
    fn expand(
        &mut self,
        model: &mut Model,
        reduction: &mut Reduction,
        graph: &mut Graph,
        (vertex, reopenable): (VertexId, bool),
        room: usize,
    ) -> Result<(), Finding> {
        let Self { state, moves, successors, batch } = self;
        state.unpack(graph.packed(vertex));
        model.list_moves(state, moves);
        if model.is_unsafe(state) || (moves.may_end && !model.ends_well(state)) {
            graph.connect(vertex, Status::Bad, &[]);
            return Err(Finding::Failure);
        }
        batch.open(vertex, if moves.may_end { Status::End } else { Status::Inner });
        let mut outcome = Ok(());
        let mut push = |model: &Model, successor: Successor| {
            outcome = batch.push(&successor, !model.is_starting(successor.state), room);
            outcome.is_ok()
        };
        let chosen = reduction.choose(model, state, moves, reopenable.then_some(vertex));
        moves.items[chosen].iter().all(|&item| successors.each(model, state, item, &mut push));
        Ok(outcome?)
    }
}

impl From<Limit> for Finding {
    fn from(limit: Limit) -> Self {
        Self::Stopped(limit)
    }
}
