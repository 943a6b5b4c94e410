//! The hunt: random runs, for the failures that lie too deep for the search to reach.
//!
//! It takes turns with the search, by the work that each has done and never by the clock. Its runs
//! come in numbered batches, which may be run anywhere but count in the order of their numbers. So
//! the answer does not depend on who helps.

mod adversary;
mod batch;
mod nemesis;
mod strategy;

pub use batch::{Batch, Tally};

use super::Options;
use super::counterexample::shrink::Shrink;
use super::model::moves::Conditions;
use crate::Scenario;
use batch::BATCH_WORK;
use rustc_hash::FxHashMap;
#[cfg(feature = "web")]
use std::ops::Range;

/// The search does this much first. So a small one is not slowed, and finds its shortest failure.
const HEAD_START: u64 = 150_000;
/// The batches in the first turn. By each further turn the search has done eight times as much, and
/// the hunt gets three times as much.
const FIRST_TURN: u64 = 2;
/// If the search gives up, the hunt's last turn is this share of the search's work.
const LAST_TURN_SHARE: u64 = 4;
/// The batches, where there is no search.
const ONLY_TURN: u64 = 40;
/// Fewer batches than this are over before another worker could start.
#[cfg(feature = "web")]
const WORTH_SHARING: u64 = 8;
/// The hunt's share of the work that goes into one step of the explorer.
const STEP_WORK: u64 = 500;

pub struct Hunt {
    /// The runs that have been tried.
    pub runs: u64,
    pub unsettled: u64,
    base: Scenario,
    options: Options,
    conditions: Conditions,
    /// The search's work, and how much it will have done at the next turn.
    searched: u64,
    next_turn: u64,
    turns: u32,
    /// The hunt's work, and where this turn ends.
    work: u64,
    allowed: u64,
    /// The runs that the last turn must reach.
    wanted: u64,
    /// The number of the batch that counts next, which may be under way.
    next: u32,
    batch: Option<Batch>,
    /// What others have found in later batches.
    known: FxHashMap<u32, Tally>,
}

impl Hunt {
    pub fn new(base: &Scenario, options: Options, conditions: Conditions) -> Self {
        Self {
            runs: 0,
            unsettled: 0,
            base: base.clone(),
            options,
            conditions,
            searched: 0,
            next_turn: if options.runs == Some(0) { u64::MAX } else { HEAD_START },
            turns: 0,
            work: 0,
            allowed: 0,
            wanted: 0,
            next: 0,
            batch: None,
            known: FxHashMap::default(),
        }
    }

    /// Counts work that the search has done without reaching an answer.
    pub fn note_search(&mut self, work: u64) {
        self.searched += work;
        if self.searched >= self.next_turn {
            self.allowed += FIRST_TURN * BATCH_WORK * 3u64.pow(self.turns);
            self.next_turn = self.next_turn.saturating_mul(8);
            self.turns += 1;
        }
    }

    pub fn begin_last_turn(&mut self) {
        match self.options.runs {
            Some(runs) => self.wanted = runs,
            None => self.allowed += (self.searched / LAST_TURN_SHARE).max(FIRST_TURN * BATCH_WORK),
        }
    }

    /// Gives the hunt so much work in all.
    pub fn allow_only(&mut self, work: u64) {
        self.allowed = work;
        self.wanted = 0;
    }

    /// For when there is nothing to search.
    pub fn begin_only_turn(&mut self) {
        match self.options.runs {
            Some(runs) => self.wanted = runs,
            None => self.allowed = ONLY_TURN * BATCH_WORK,
        }
    }

    /// Where no run comes to an end, more batches would never reach the runs that are wanted.
    fn lacks_runs(&self) -> bool {
        self.runs < self.wanted && u64::from(self.next) < 4 + 16 * self.runs
    }

    pub fn has_turn(&self) -> bool {
        self.work < self.allowed || self.lacks_runs()
    }

    /// Does one piece of work, and gives the failure if it has found one.
    pub fn step(&mut self, work: &mut u64) -> Option<Box<Shrink>> {
        // A batch that failed elsewhere is run again here, which gives the same failure.
        if let Some(tally) = self.known.remove(&self.next).filter(|tally| !tally.failed) {
            self.count(tally);
            return None;
        }
        let mut batch = self.batch.take().unwrap_or_else(|| self.batch(self.next));
        let before = batch.tally.work;
        let is_done = batch.advance(STEP_WORK);
        *work += batch.tally.work - before;
        if !is_done {
            self.batch = Some(batch);
            return None;
        }
        self.count(batch.tally);
        batch.failure
    }

    fn count(&mut self, tally: Tally) {
        self.runs += tally.runs;
        self.work += tally.work;
        self.unsettled += tally.unsettled;
        self.next += 1;
        self.batch = None;
        if tally.failed {
            self.allow_only(0);
        }
    }

    pub fn batch(&self, number: u32) -> Batch {
        Batch::new(&self.base, self.options, self.conditions, number)
    }

    /// Up to `most` batches that others could run now, if that is worth their while.
    #[cfg(feature = "web")]
    pub fn to_share(&self, most: u32) -> Range<u32> {
        let done = u64::from(self.next);
        let by_work =
            self.allowed.saturating_sub(self.work) / (self.work / done.max(1)).max(BATCH_WORK);
        let by_runs = self.wanted.saturating_sub(self.runs).saturating_mul(done) / self.runs.max(1);
        let left = by_work.max(if self.lacks_runs() { by_runs } else { 0 });
        let is_worth_it = left >= WORTH_SHARING && self.known.is_empty();
        self.next..self.next + if is_worth_it { left.min(most.into()) as u32 } else { 0 }
    }

    #[cfg(feature = "web")]
    pub fn absorb(&mut self, number: u32, tally: Tally) {
        self.known.insert(number, tally);
    }

    pub fn bytes(&self) -> usize {
        self.batch.as_ref().map_or(0, Batch::bytes)
    }
}
