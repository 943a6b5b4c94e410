//! What to ask of the explorer, and what it answers.

use crate::Scenario;
use crate::scenario::choices::Varied;
use crate::scenario::lists;

/// How far the adversary may go, and how much the search may cost. Start from [`Options::of`] to
/// override a scenario's keys. From [`Options::default`], a field that is left alone takes its key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Options {
    /// Skips orders that are sure to end as another does.
    pub reduce: bool,
    /// Over all instances together.
    pub max_states: u64,
    /// The most memory to use.
    pub max_bytes: usize,
    /// Any set of one or more nodes may start.
    pub every_starter_set: bool,
    /// Tries every arrangement of the labels.
    pub every_labelling: bool,
    /// Links that may lose messages, beyond the scenario's own faults.
    pub failures: u32,
    /// Nodes that may crash permanently, beyond the scenario's own faults.
    pub crashes: u32,
    /// Nodes that may crash and come back, beyond the scenario's own faults.
    pub restarts: u32,
    /// How many terms are tried, in an election that goes on, from the first.
    pub terms: u32,
    /// The fewest random runs that the hunt tries if the search cannot finish. 0 turns the hunt
    /// off. By default it gets a share of the search's work.
    pub runs: Option<u64>,
    /// Whether a field that has its default value takes the scenario's key.
    pub follows_keys: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            reduce: true,
            max_states: 5_000_000,
            max_bytes: 256 << 20,
            every_starter_set: false,
            every_labelling: false,
            failures: 0,
            crashes: 0,
            restarts: 0,
            terms: 2,
            runs: None,
            follows_keys: true,
        }
    }
}

impl Options {
    /// What the scenario's keys `reduce`, `vary`, `failures`, `crashes`, `restarts` and `terms` ask for.
    pub fn of(scenario: &Scenario) -> Self {
        Self::default().completed_from(scenario)
    }

    /// The rest of `max_bytes` is left for the gaps between what is allocated.
    pub(super) fn usable_bytes(&self) -> usize {
        self.max_bytes - self.max_bytes / 8
    }

    pub(super) fn completed_from(self, scenario: &Scenario) -> Self {
        if !self.follows_keys {
            return self;
        }
        let keys = &scenario.given().search;
        let usual = Self::default();
        let number =
            |own: u32, usual: u32, key: Option<u32>| key.filter(|_| own == usual).unwrap_or(own);
        Self {
            reduce: self.reduce && keys.reduce != Some(false),
            every_starter_set: self.every_starter_set || lists(&keys.vary, Varied::Starters),
            every_labelling: self.every_labelling || lists(&keys.vary, Varied::Labels),
            failures: number(self.failures, usual.failures, keys.failures),
            crashes: number(self.crashes, usual.crashes, keys.crashes),
            restarts: number(self.restarts, usual.restarts, keys.restarts),
            terms: number(self.terms, usual.terms, keys.terms),
            follows_keys: false,
            ..self
        }
    }
}

/// What a search has settled.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// No run breaks the guarantee.
    Holds,
    /// Some run breaks it.
    Violated,
    /// The search ended before it could tell.
    Incomplete,
}

impl Outcome {
    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Holds => "holds",
            Self::Violated => "violated",
            Self::Incomplete => "incomplete",
        }
    }
}

/// An instance is one labelling. One search covers all its sets of starters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    /// The states visited.
    pub states: u64,
    /// The random runs that the hunt has tried.
    pub runs: u64,
    /// The memory in use.
    pub bytes: usize,
    /// The labellings that are finished.
    pub instances_done: u64,
    /// The labellings in all.
    pub instances: u64,
}
