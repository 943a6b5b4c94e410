//! One run, as the changes to a scenario that bring it about.

use crate::drivers::run::Played;
use crate::engine::{Coins, Fault, Halt, Label, NEVER, NodeId, Schedule, Target, Tick};
use crate::scenario::Until;
use crate::{Result, Scenario};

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
        base.changed(|keys| {
            let run = &mut keys.run;
            if let Some(labels) = &self.labels {
                run.topology = Some(base.own_network().clone());
                run.labels = Some(base.listed_labels(labels));
            }
            if let Some(starters) = self.starters.as_ref().filter(|starters| !starters.is_empty()) {
                run.set_starters(starters);
            }
            if let Some(faults) = &self.faults {
                run.set_faults(faults);
            }
            if let Some(coins) = &self.coins {
                run.set_coins(coins);
            }
            if let Some(elections) = &self.elections {
                run.set_elections(elections);
            }
            run.limit = self.limit.or(run.limit);
            run.until = self.until.map(Until::Tick).or(run.until);
            run.set_schedule(self.schedule.clone());
        })
    }

    /// Runs it in the simulator. `None` if it goes on far longer than it was meant to.
    pub fn play(&self, base: &Scenario, work: &mut u64) -> Option<Played> {
        let scenario = self.scenario(base).ok()?;
        let mut run = scenario.simulate();
        let halt = run.advance(NEVER, 20 * self.events + 10_000);
        let entries = self.schedule.messages.len() + self.schedule.timers.len();
        *work += 300 + 8 * entries as u64 + run.messages();
        (halt == Halt::Finished).then(|| Played::new(scenario, run))
    }
}
