//! What to ask of the explorer, and what it answers.

use crate::Scenario;
use crate::drivers::run::Problem;

/// How far the adversary may go, and how much the search may cost. Where a field has its default
/// value, the scenario's key of the same meaning decides.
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
    /// The highest term that is tried, in an election that goes on.
    pub terms: u32,
    /// The fewest random runs that the hunt tries if the search cannot finish. 0 turns the hunt
    /// off. By default it gets a share of the search's work.
    pub runs: Option<u64>,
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
        let varies = |what| scenario.list("vary").any(|item| item == what);
        let number = |key, field: fn(&Self) -> u32| match scenario.number(key) {
            Some(given) if field(&self) == field(&Self::default()) => given as u32,
            _ => field(&self),
        };
        Self {
            reduce: self.reduce && scenario.get("reduce") != Some("false"),
            every_starter_set: self.every_starter_set || varies("starters"),
            every_labelling: self.every_labelling || varies("labels"),
            failures: number("failures", |options| options.failures),
            crashes: number("crashes", |options| options.crashes),
            restarts: number("restarts", |options| options.restarts),
            terms: number("terms", |options| options.terms),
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

/// The result of [`crate::explore`].
#[derive(Debug, Clone)]
pub struct Exploration {
    /// What the search has settled.
    pub verdict: Outcome,
    /// The states visited.
    pub states: u64,
    /// The random runs that the hunt has tried.
    pub runs: u64,
    /// `None` unless the guarantee holds.
    pub min_messages: Option<u64>,
    /// `None` also where retries make it unbounded.
    pub max_messages: Option<u64>,
    /// A run that fails, if the verdict is that one does.
    pub counterexample: Option<Scenario>,
    /// A run with `min_messages`.
    pub fewest: Option<Scenario>,
    /// A run with `max_messages`.
    pub most: Option<Scenario>,
    /// What `run` reports for the counterexample.
    pub problems: Vec<Problem>,
    /// What went wrong, or that nothing can, or which limit was reached.
    pub summary: String,
    /// Exactly which runs the search is about.
    pub coverage: String,
}
