//! The one judge of a program. Check, the command line, exercises, vetting and marking all call it.
//!
//! `demands` reads what a question asks, and `plan` lists the trials, from the smallest network up.
//! `cases` makes each trial's scenario, or leaves it out if the question does not allow that run.
//! `trials` carries them out. All limits count work and never time, so the verdict is the same
//! everywhere. docs/judge.md is its manual.

mod advice;
mod bound;
mod cases;
mod demands;
mod findings;
mod labels;
mod moment;
mod nemesis;
mod networks;
mod plan;
#[cfg(test)]
mod tests;
mod timeouts;
mod trials;

pub use demands::Demands;
pub use findings::{Judgement, Objection, PartlyInformed, Refutation, Size, Tried, WinningEnd};
pub use moment::LARGEST_PLAIN_LABEL;
pub use networks::Shape;

use super::task::Fuel;
use crate::{Error, Result, Scenario};
use cases::Cases;
use plan::{Method, Stage};
use timeouts::Timeouts;
use trials::{Finding, Trials};

/// The most nodes that are tried.
pub const MAX_NODES: u32 = 256;
/// One run that the verdict needs may take so much work, and all of them together so much.
pub const WORK_PER_RUN: u64 = 100_000_000;
const NEEDED_WORK: u64 = 400_000_000;

/// Judges the scenario's own algorithm or, for a question, the text that it starts from.
pub async fn judge_scenario(scenario: &Scenario, fuel: &Fuel) -> Result<Judgement> {
    let demands = Demands::of(scenario)?;
    judge(&demands.own_entry(scenario)?, &demands, fuel).await
}

/// Judges a scenario that [`Demands`] has made. It refuses one of which no run can be made.
pub async fn judge(entry: &Scenario, demands: &Demands, fuel: &Fuel) -> Result<Judgement> {
    if entry.setup().guarantee().is_none() {
        let cure = "Check has no guarantee to test. Run the tests, or remove this key.";
        return Err(Error::value("elect", "none", cure));
    }
    let mut judgement =
        Judgement { is_winner_demanded: demands.elect.is_some(), ..Judgement::default() };
    if let Some(feature) = demands.banned_in(entry.setup().spec()) {
        judgement.failure = Some(Refutation::without_a_run(Objection::Uses(feature)));
        return Ok(judgement);
    }
    let mut cases = Cases::new(entry, demands);
    let timeouts = Timeouts::measure(&cases, fuel).await;
    cases.keeps_labels_small = timeouts.follow_labels;
    let stages = plan::stages(&cases, timeouts.longest, demands.bound.is_some());
    let mut trials = Trials::new(&cases, demands, timeouts.longest);
    let mut needed_work = 0;
    for (index, stage) in stages.iter().enumerate() {
        let fuel = fuel.part(index, stages.len());
        let before = fuel.spent();
        let allowed = stage.budget.unwrap_or(NEEDED_WORK.saturating_sub(needed_work));
        match carry_out(stage, allowed, &mut trials, &fuel).await {
            Finding::Fails(refutation) => {
                judgement.winning_end = advice::winning_end(&refutation, &cases, &fuel).await;
                judgement.failure = Some(moment::locate(*refutation, &fuel).await);
                break;
            }
            Finding::GivenUp if stage.budget.is_none() => {
                judgement.was_too_slow = true;
                break;
            }
            Finding::GivenUp | Finding::Nothing => {}
        }
        if stage.budget.is_none() {
            needed_work += fuel.spent() - before;
        }
    }
    judgement.tried = trials.tried;
    if judgement.is_empty() {
        let cure = format!("Check needs a network of up to {MAX_NODES} nodes.");
        return Err(Error::value("topology", &entry.network(), &cure));
    }
    Ok(judgement)
}

/// Takes a stage's trials in turn, until one fails or `allowed` work is done.
async fn carry_out(stage: &Stage, allowed: u64, trials: &mut Trials<'_>, fuel: &Fuel) -> Finding {
    let start = fuel.spent();
    for trial in &stage.trials {
        let Some(left) = allowed.checked_sub(fuel.spent() - start) else {
            trials.has_given_up_searching |= matches!(trial.method, Method::Search { .. });
            return Finding::GivenUp;
        };
        match trials.carry_out(trial, left.min(WORK_PER_RUN), fuel).await {
            Finding::Nothing => {}
            finding => return finding,
        }
    }
    Finding::Nothing
}
