//! What to ask of the explorer, and what it answers.

use crate::Scenario;
use crate::drivers::run::Problem;

/// How far the adversary may go, and how much the search may cost.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Options {
    /// Skips orders that are sure to end as another does.
    pub reduce: bool,
    /// Over all instances together.
    pub max_states: u64,
    pub max_bytes: usize,
    pub every_starter_set: bool,
    pub every_labelling: bool,
    /// Links that may lose messages, beyond the scenario's own faults.
    pub failures: u32,
    /// Nodes that may crash for good, beyond the scenario's own faults.
    pub crashes: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            reduce: true,
            max_states: 5_000_000,
            max_bytes: 512 << 20,
            every_starter_set: false,
            every_labelling: false,
            failures: 0,
            crashes: 0,
        }
    }
}

impl Options {
    /// What the scenario's keys `reduce`, `vary`, `failures` and `crashes` ask for.
    pub fn of(scenario: &Scenario) -> Self {
        let varies = |kind| scenario.list("vary").any(|item| item == kind);
        Self {
            reduce: scenario.get("reduce") != Some("false"),
            every_starter_set: varies("starters"),
            every_labelling: varies("labels"),
            failures: scenario.number("failures").unwrap_or(0) as u32,
            crashes: scenario.number("crashes").unwrap_or(0) as u32,
            ..Self::default()
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Holds,
    Violated,
    Incomplete,
}

impl Outcome {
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
    pub states: u64,
    pub bytes: usize,
    pub instances_done: u64,
    pub instances: u64,
}

#[derive(Debug, Clone)]
pub struct Exploration {
    pub verdict: Outcome,
    pub states: u64,
    /// `None` unless the guarantee holds.
    pub min_messages: Option<u64>,
    /// `None` also where retries make it unbounded.
    pub max_messages: Option<u64>,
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
