//! Runs arrangements of one scenario, and keeps the cheapest and the dearest.

use super::space::Arrangement;
use crate::Scenario;
use crate::drivers::run::{advance, start};
use crate::drivers::task::Fuel;
use crate::engine::{Halt, NEVER, NodeId, Run};

/// What it costs to restart a run and judge it: once, and for each node.
const RESTART_WORK: u64 = 40;
const NODE_WORK: u64 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Best,
    Worst,
}

impl Goal {
    /// Whether so many messages are at least as extreme as `target`.
    pub fn meets(self, messages: u64, target: u64) -> bool {
        match self {
            Self::Best => messages <= target,
            Self::Worst => messages >= target,
        }
    }
}

/// An election that succeeded.
#[derive(Debug, Clone)]
pub struct Record {
    pub messages: u64,
    pub arrangement: Arrangement,
}

pub struct Runner {
    base: Scenario,
    run: Box<dyn Run>,
    /// The starters that `run` was made for.
    starters: Vec<NodeId>,
    work_per_run: u64,
    best: Option<Record>,
    worst: Option<Record>,
    pub runs: u64,
    /// The first election that failed.
    pub failed: Option<Arrangement>,
    /// A run was stopped by a limit, so it may have been the worst.
    pub was_cut_off: bool,
}

impl Runner {
    pub async fn new(base: &Scenario, work_per_run: u64, fuel: &Fuel) -> Self {
        Self {
            base: base.clone(),
            run: brief_run(base, fuel).await,
            starters: Vec::new(),
            work_per_run,
            best: None,
            worst: None,
            runs: 0,
            failed: None,
            was_cut_off: false,
        }
    }

    pub fn record(&self, goal: Goal) -> Option<&Record> {
        match goal {
            Goal::Best => self.best.as_ref(),
            Goal::Worst => self.worst.as_ref(),
        }
    }

    /// The messages of the election, or `None` if it fails.
    pub async fn run(&mut self, arrangement: &Arrangement, fuel: &Fuel) -> Option<u64> {
        self.runs += 1;
        fuel.spend(RESTART_WORK + NODE_WORK * u64::from(self.base.setup().nodes())).await;
        if arrangement.starters != self.starters {
            self.run = brief_run(&arrangement.started(&self.base).ok()?, fuel).await;
            self.starters.clone_from(&arrangement.starters);
        }
        self.run.restart(&mut |setup, instance| {
            if instance.seed != arrangement.seed {
                instance.draw(setup, arrangement.seed);
            }
            for (own, label) in instance.labels.iter_mut().zip(arrangement.labels()) {
                *own = label;
            }
            instance.coins.clone_from(&arrangement.coins);
            instance.settle(setup);
        });
        if !somebody_starts(&*self.run) {
            return None;
        }
        if advance(&mut *self.run, NEVER, self.work_per_run, fuel).await != Halt::Finished {
            self.was_cut_off = true;
            return None;
        }
        if !self.run.verdict().ok() {
            self.was_cut_off |= self.run.cut_short();
            self.failed.get_or_insert_with(|| arrangement.clone());
            return None;
        }
        let messages = self.run.messages();
        for (goal, record) in [(Goal::Best, &mut self.best), (Goal::Worst, &mut self.worst)] {
            if record.as_ref().is_none_or(|record| !goal.meets(record.messages, messages)) {
                *record = Some(Record { messages, arrangement: arrangement.clone() });
            }
        }
        Some(messages)
    }
}

async fn brief_run(scenario: &Scenario, fuel: &Fuel) -> Box<dyn Run> {
    let mut run = start(scenario, fuel).await;
    run.count_briefly();
    run
}

/// The only starter may have become the leader that has failed. Then there is no election to count.
fn somebody_starts(run: &dyn Run) -> bool {
    let instance = run.instance();
    let mut wakes = instance.wakes(run.setup()).chain(instance.elections().iter().copied());
    wakes.any(|(node, tick)| instance.deposed != Some(node) && !instance.faults.down(node, tick))
}
