//! The adversary: tries every schedule of a scenario, and hands back the ones worth watching.

mod options;

pub use options::{Exploration, Options, Outcome, Progress};

use crate::{Result, Scenario};

pub struct Explorer;

impl Explorer {
    pub fn new(_: &Scenario, _: Options) -> Result<Self> {
        Ok(Self)
    }

    pub fn advance(&mut self, _budget: u64) -> bool {
        true
    }

    pub fn progress(&self) -> Progress {
        Progress { states: 0, bytes: 0, instances_done: 0, instances: 1 }
    }

    pub fn result(&self) -> Exploration {
        Exploration {
            verdict: Outcome::Incomplete,
            states: 0,
            min_messages: None,
            max_messages: None,
            counterexample: None,
            fewest: None,
            most: None,
            problems: Vec::new(),
            summary: "Nothing was searched.".into(),
            coverage: String::new(),
        }
    }
}

pub fn explore(scenario: &Scenario, options: Options) -> Result<Exploration> {
    Ok(Explorer::new(scenario, options)?.result())
}
