//! One run, as the changes to a scenario that bring it about.

use crate::engine::{Coins, Fault, Halt, Label, NEVER, NodeId, Schedule, Target, Tick};
use crate::{Report, Result, Scenario};

/// `None` leaves the scenario's own value.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Overrides {
    pub labels: Option<Vec<Label>>,
    pub starters: Option<Vec<(NodeId, Tick)>>,
    pub faults: Option<Vec<Fault>>,
    pub coins: Option<Coins>,
    pub schedule: Schedule,
    pub limit: Option<u64>,
    pub until: Option<Tick>,
    pub elections: Option<Vec<(NodeId, Tick)>>,
    /// The links on which the schedule drops messages.
    pub lossy: Vec<Target>,
    /// About how many things happen in the run.
    pub events: u64,
}

impl Overrides {
    pub fn scenario(&self, base: &Scenario) -> Result<Scenario> {
        let mut scenario = base.clone();
        if let Some(labels) = &self.labels {
            scenario = scenario.with_labels(labels)?;
        }
        if let Some(starters) = self.starters.as_ref().filter(|starters| !starters.is_empty()) {
            scenario = scenario.with_starters(starters)?;
        }
        if let Some(faults) = &self.faults {
            scenario = scenario.with_faults(faults)?;
        }
        if let Some(coins) = &self.coins {
            scenario = scenario.with_coins(coins)?;
        }
        if let Some(limit) = self.limit {
            scenario = scenario.with(&[("limit", &limit.to_string())])?;
        }
        if let Some(until) = self.until {
            scenario = scenario.with(&[("until", &until.to_string())])?;
        }
        if let Some(elections) = &self.elections {
            scenario = scenario.with_elections(elections)?;
        }
        scenario.with_schedule(self.schedule.clone())
    }

    /// Runs it in the simulator. `None` if it goes on far longer than it was meant to.
    pub fn play(&self, base: &Scenario, work: &mut u64) -> Option<(Scenario, Report)> {
        let scenario = self.scenario(base).ok()?;
        let mut run = scenario.simulate();
        let halt = run.advance(NEVER, 20 * self.events + 10_000);
        let entries = self.schedule.messages.len() + self.schedule.timers.len();
        *work += 300 + 8 * entries as u64 + run.messages();
        (halt == Halt::Finished).then(|| (scenario, Report::of(&*run)))
    }
}
