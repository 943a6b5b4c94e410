//! One run, and its verdict.

use super::task::Fuel;
use crate::Scenario;
use crate::engine::verdict::Verdict;
use crate::engine::{Halt, NEVER, Run, Tick};
use crate::program::steps_taken;
use std::rc::Rc;

/// A run goes on by this much work at a time.
const SLICE: u64 = 5000;
/// What it costs to set a run up and judge it: once, and for each node.
const RUN_WORK: u64 = 3000;
const NODE_WORK: u64 = 20;

/// A run that has ended.
#[derive(Clone)]
pub struct Played {
    pub scenario: Scenario,
    pub run: Rc<dyn Run>,
    pub verdict: Verdict,
}

impl Played {
    pub fn new(scenario: Scenario, run: Box<dyn Run>) -> Self {
        Self { scenario, verdict: run.verdict(), run: run.into() }
    }
}

/// Runs a scenario to its end, unless that takes more than `most` work.
pub async fn play(scenario: &Scenario, most: u64, fuel: &Fuel) -> Option<Played> {
    let mut run = start(scenario, fuel).await;
    let halt = advance(&mut *run, NEVER, most, fuel).await;
    (halt == Halt::Finished).then(|| Played::new(scenario.clone(), run))
}

pub async fn start(scenario: &Scenario, fuel: &Fuel) -> Box<dyn Run> {
    fuel.spend(RUN_WORK + NODE_WORK * u64::from(scenario.setup().nodes())).await;
    scenario.simulate()
}

/// Runs through tick `until`. It is out of budget once that has taken more than `most` work.
pub async fn advance(run: &mut dyn Run, until: Tick, most: u64, fuel: &Fuel) -> Halt {
    let before = fuel.spent();
    loop {
        let steps = steps_taken();
        let messages = run.messages();
        let halt = run.advance(until, SLICE);
        // A run that needs a longer queue begins again, so its messages may have become fewer.
        let work = steps_taken() - steps + run.messages().saturating_sub(messages);
        fuel.spend(if halt == Halt::OutOfBudget { work.max(SLICE) } else { work }).await;
        if halt != Halt::OutOfBudget || fuel.spent() - before > most {
            return halt;
        }
    }
}
