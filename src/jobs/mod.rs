//! Long work, in slices. A worker and the page's own thread run it in the same way.

mod given;
mod outcome;
mod request;

pub use given::{Given, Texts, remember, with_options};
pub use outcome::{Outcome, Progress};
pub use request::Request;

use crate::drivers::digest::Digester;
use crate::drivers::estimate::check_run;
use crate::drivers::exercise::marked;
use crate::drivers::experiment::{Runner, searched};
use crate::drivers::explorer::{self, Explorer, Options, TRANSITION_WORK, hunt};
use crate::drivers::playback::TimelineRecorder;
use crate::drivers::task::{Fuel, Task};
use crate::drivers::testing::tested;
use crate::drivers::wording::{Costing, checked};
use crate::engine::{Halt, NEVER, Run};
use crate::homework::vet::vetted;
use crate::homework::{Assignment, HandIn, Marks, marking};
use crate::scenario::{Pairs, read_count, read_source};
use crate::{Error, Report, Result, Scenario};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub enum Job {
    Run(Box<dyn Run>),
    Digest(Digester),
    Count(TimelineRecorder),
    Batch(Box<Runner>),
    Explore(Box<Explorer>),
    Hunt(Box<hunt::Batch>),
    Cost(Costing),
    HandIn(Task<Marks>),
    /// A check, a mark, the vetting of a question, or another task with one answer.
    Judge(Box<Task<Result<Outcome>>>),
}

impl Job {
    pub fn new(request: Request) -> Result<Self> {
        Ok(match request {
            Request::Run { scenario } => Self::Run(runnable(scenario)?.simulate()),
            Request::Digest { scenario } => Self::Digest(Digester::new(&runnable(scenario)?)),
            Request::Count { scenario } => Self::Count(TimelineRecorder::new(&runnable(scenario)?)),
            Request::Batch { scenario, batch } => {
                // Its experiment has made the estimate.
                let scenario = scenario.read()?;
                scenario.check_links()?;
                Self::Batch(Runner::new(&scenario, from_json(&batch)?)?.into())
            }
            Request::Extremes { scenario } => {
                let scenario = scenario.read()?;
                Self::judge(async move |fuel| {
                    Ok(Outcome::Extremes(json(&searched(scenario, fuel).await)?))
                })
            }
            // The explorer refuses a large graph without building it.
            Request::Explore { scenario, options } => {
                Self::Explore(new_explorer(scenario.read()?, options)?.into())
            }
            Request::Hunt { scenario, options, batch } => {
                Self::Hunt(new_explorer(scenario.read()?, options)?.hunt.batch(batch).into())
            }
            Request::Check { scenario } => {
                let scenario = scenario.read()?;
                Self::judge(async move |fuel| {
                    Ok(Outcome::Check(Box::new(checked(scenario, fuel).await?.into())))
                })
            }
            Request::Test { scenario, answer } => {
                let scenario = scenario.read()?;
                Self::judge(async move |fuel| {
                    let answer = answer.as_deref().map(read_source);
                    Ok(Outcome::Test(tested(&scenario, answer.as_deref(), &fuel).await?))
                })
            }
            Request::Cost { scenario } => Self::Cost(Costing::new(&scenario.read()?)?),
            Request::Mark { scenario, answer } => {
                let question = runnable(scenario)?;
                Self::judge(async move |fuel| {
                    Ok(Outcome::Mark(marked(&question, &answer, &fuel).await?))
                })
            }
            Request::Vet { scenario, solution } => {
                let question = scenario.read()?;
                Self::judge(async move |fuel| {
                    Ok(Outcome::Vet(vetted(question, solution, fuel).await))
                })
            }
            Request::HandIn { assignment, hand_in } => {
                let assignment = Assignment::from_file(&assignment)?;
                Self::HandIn(marking(&assignment, &HandIn::from_text(&hand_in)?)?)
            }
        })
    }

    fn judge(work: impl AsyncFnOnce(Fuel) -> Result<Outcome> + 'static) -> Self {
        Self::Judge(Box::new(Task::new(|fuel| async move { work(fuel).await })))
    }

    /// Does about `budget` messages' worth of work, and says whether the outcome is ready.
    pub fn advance(&mut self, budget: u64) -> bool {
        match self {
            Self::Run(run) => run.advance(NEVER, budget) == Halt::Finished,
            Self::Digest(digester) => digester.advance(budget),
            Self::Count(recorder) => recorder.advance(budget),
            Self::Batch(runner) => runner.advance(budget),
            Self::Explore(explorer) => explorer.advance(budget / TRANSITION_WORK),
            Self::Hunt(batch) => batch.advance(budget / TRANSITION_WORK),
            Self::Cost(costing) => costing.task.advance(budget),
            Self::HandIn(task) => task.advance(budget),
            Self::Judge(task) => task.advance(budget),
        }
    }

    /// Up to `most` batches of the hunt that other workers could run now.
    pub fn batches_to_share(&self, most: u32) -> Vec<u32> {
        match self {
            Self::Explore(explorer) => explorer.hunt.to_share(most).collect(),
            _ => Vec::new(),
        }
    }

    /// Takes the tally of a batch that another worker has run.
    pub fn absorb(&mut self, batch: u32, tally: &str) -> Result<()> {
        if let Self::Explore(explorer) = self {
            explorer.hunt.absorb(batch, from_json(tally)?);
        }
        Ok(())
    }

    pub fn progress(&self) -> Progress {
        let none = Progress::default();
        match self {
            Self::Run(run) => Progress { messages: run.messages(), ..none },
            Self::Count(recorder) => Progress { messages: recorder.messages(), ..none },
            Self::Explore(explorer) => {
                let explorer::Progress { states, runs, bytes, instances_done, instances } =
                    explorer.progress();
                Progress { states, runs, bytes, instances_done, instances, ..none }
            }
            Self::Cost(costing) => {
                Progress { fraction: costing.task.progress(), cost: costing.news(), ..none }
            }
            Self::HandIn(task) => Progress { fraction: task.progress(), ..none },
            Self::Judge(task) => Progress { fraction: task.progress(), ..none },
            Self::Digest(_) | Self::Batch(_) | Self::Hunt(_) => none,
        }
    }

    pub fn outcome(self) -> Result<Outcome> {
        Ok(match self {
            Self::Run(run) => Outcome::Run(Report::of(&*run)),
            Self::Digest(digester) => Outcome::Digest(digester.result()),
            Self::Count(recorder) => {
                Outcome::Count { report: recorder.report(), timeline: json(&recorder.timeline)? }
            }
            Self::Batch(runner) => Outcome::Batch(json(&runner.tally)?),
            Self::Explore(explorer) => Outcome::Explore(Box::new(explorer.result().into())),
            Self::Hunt(batch) => Outcome::Hunt(json(&batch.tally)?),
            Self::Cost(costing) => Outcome::Cost(Box::new(costing.finish()?)),
            Self::HandIn(task) => Outcome::HandIn(task.finish()),
            Self::Judge(task) => task.finish()?,
        })
    }
}

fn runnable(given: Given) -> Result<Scenario> {
    let scenario = given.read()?;
    check_run(&scenario)?;
    Ok(scenario)
}

/// An option is one of the explorer's limits, or else a key of the scenario.
fn new_explorer(scenario: Scenario, options: Texts) -> Result<Explorer> {
    let is_limit =
        |(key, _): &(String, String)| ["runs", "maxStates", "maxBytes"].contains(&&key[..]);
    let (limits, keys): (Pairs, Pairs) = options.pairs().into_iter().partition(is_limit);
    let scenario = with_options(scenario, &keys)?;
    let mut options = Options::of(&scenario);
    for (key, value) in limits {
        let least = u64::from(key != "runs");
        let Some(limit) = read_count(&value).ok().filter(|&limit| limit >= least) else {
            return Err(Error::value(&key, &value, &format!("use a whole number from {least}.")));
        };
        match &key[..] {
            "runs" => options.runs = Some(limit),
            "maxStates" => options.max_states = limit,
            _ => options.max_bytes = limit.try_into().unwrap_or(usize::MAX),
        }
    }
    Explorer::new(&scenario, options)
}

/// Data that only the engine reads, on its way between threads. JSON text keeps large integers.
pub fn json(data: &impl Serialize) -> Result<String> {
    serde_json::to_string(data).map_err(|error| Error::new("", error.to_string()))
}

pub fn from_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| Error::new("", error.to_string()))
}

#[cfg(test)]
mod tests;
