//! Long work, in slices. A worker and the page's own thread run it in the same way.

use super::program::Check;
use super::values::{Given, Js, Texts, as_json, from_json, from_typed, json, typed, with_options};
use crate::drivers::digest::Digester;
use crate::drivers::exercise::{Mark, marked};
use crate::drivers::experiment::Runner;
use crate::drivers::explorer::{self, Explorer, Options, TRANSITION_WORK, hunt};
use crate::drivers::playback::TimelineRecorder;
use crate::drivers::task::Task;
use crate::drivers::wording::{Problem, checked};
use crate::engine::{Halt, NEVER, Run};
use crate::homework::vet::{Vetting, vetted};
use crate::homework::{Assignment, HandIn, Marks, marking};
use crate::scenario::Pairs;
use crate::{Error, Report, Scenario};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[derive(Serialize, Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Request {
    Run {
        scenario: Given,
    },
    Digest {
        scenario: Given,
    },
    /// Counts a run's messages against time, for one that is too large to animate.
    Count {
        scenario: Given,
    },
    /// Some trials of an experiment. `Experiment.nextBatch` makes these.
    Batch {
        scenario: Given,
        batch: String,
    },
    Explore {
        scenario: Given,
        options: Texts,
    },
    /// One batch of an exploration's random runs. `Job.batchesToShare` says which.
    Hunt {
        scenario: Given,
        options: Texts,
        batch: u32,
    },
    Check {
        scenario: Given,
    },
    Mark {
        scenario: Given,
        answer: String,
    },
    /// Tries one question of a sheet before it is set. `solution` is its author's own answer.
    Vet {
        scenario: Given,
        #[tsify(optional)]
        solution: Option<String>,
    },
    /// Marks a hand-in. Each is the text of a file, or a link or a line.
    #[serde(rename_all = "camelCase")]
    HandIn {
        assignment: String,
        hand_in: String,
    },
}

/// The result of the `Request` of the same kind.
#[derive(Serialize, Tsify)]
#[serde(tag = "kind", content = "value", rename_all = "camelCase")]
pub enum Outcome {
    Run(Report),
    Digest(String),
    /// The timeline is for `Watch.adopt`.
    Count {
        report: Report,
        timeline: String,
    },
    /// A tally, for `Experiment.absorb`.
    Batch(String),
    Explore(Box<Exploration>),
    /// A tally, for `Job.absorb`.
    Hunt(String),
    Check(Box<Check>),
    Mark(Mark),
    Vet(Vetting),
    HandIn(Marks),
}

/// How far a job has come. A count gives `messages`, and a search gives the rest.
#[derive(Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    messages: u64,
    states: u64,
    runs: u64,
    bytes: usize,
    /// Arrangements of the labels.
    instances_done: u64,
    instances: u64,
    /// The share of a check or a mark that is done.
    fraction: f64,
}

/// The result of `explore`.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Exploration {
    #[tsify(type = r#""holds" | "violated" | "incomplete""#)]
    verdict: &'static str,
    states: u64,
    /// The random runs that the hunt tried.
    runs: u64,
    /// Over all schedules; null if that is unbounded or unknown.
    #[tsify(type = "number | null")]
    min_messages: Option<u64>,
    #[tsify(type = "number | null")]
    max_messages: Option<u64>,
    problems: Vec<Problem>,
    /// The outcome, in plain words.
    summary: String,
    /// Exactly what was tried.
    coverage: String,
    /// The scenario breaks an assumption about restarts, but no node restarts, so it holds in vain.
    needs_restart: bool,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_json")]
    counterexample: Option<Scenario>,
    /// A run with `minMessages`.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_json")]
    fewest: Option<Scenario>,
    /// A run with `maxMessages`.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_json")]
    most: Option<Scenario>,
}

impl From<crate::Exploration> for Exploration {
    fn from(found: crate::Exploration) -> Self {
        Self {
            verdict: found.verdict.as_str(),
            states: found.states,
            runs: found.runs,
            min_messages: found.min_messages,
            max_messages: found.max_messages,
            problems: found.problems,
            summary: found.summary,
            coverage: found.coverage,
            needs_restart: found.needs_restart,
            counterexample: found.counterexample,
            fewest: found.fewest,
            most: found.most,
        }
    }
}

enum Work {
    Run(Box<dyn Run>),
    Digest(Digester),
    Count(TimelineRecorder),
    Batch(Box<Runner>),
    Explore(Box<Explorer>),
    Hunt(Box<hunt::Batch>),
    Check(Task<crate::Result<crate::Check>>),
    Mark(Task<crate::Result<Mark>>),
    Vet(Task<Vetting>),
    HandIn(Task<Marks>),
}

#[wasm_bindgen]
pub struct Job(Work);

fn new_explorer(scenario: Scenario, options: Texts) -> crate::Result<Explorer> {
    let (limits, keys): (Pairs, Pairs) = options
        .pairs()
        .into_iter()
        .partition(|option| option.0.starts_with("max") || option.0 == "runs");
    let scenario = with_options(scenario, &keys)?;
    let mut options = Options::of(&scenario);
    for (key, value) in limits {
        let least = u64::from(key != "runs");
        let limit = crate::scenario::read_count(&value).ok().filter(|&limit| limit >= least);
        let cure = format!("use a whole number from {least}.");
        let limit = limit.ok_or_else(|| Error::value(&key, &value, &cure))?;
        match &key[..] {
            "runs" => options.runs = Some(limit),
            "maxStates" => options.max_states = limit,
            _ => options.max_bytes = limit.try_into().unwrap_or(usize::MAX),
        }
    }
    Explorer::new(&scenario, options)
}

fn runnable(given: Given) -> crate::Result<Scenario> {
    let scenario = given.read()?;
    crate::drivers::estimate::check_run(&scenario)?;
    Ok(scenario)
}

#[wasm_bindgen]
impl Job {
    #[wasm_bindgen(constructor)]
    pub fn new(request: Ts<Request>) -> Js<Job> {
        Ok(Self(match from_typed(request)? {
            Request::Run { scenario } => {
                let scenario = runnable(scenario)?;
                Work::Run(scenario.simulate())
            }
            Request::Digest { scenario } => Work::Digest(Digester::new(&runnable(scenario)?)),
            Request::Count { scenario } => Work::Count(TimelineRecorder::new(&runnable(scenario)?)),
            Request::Batch { scenario, batch } => {
                // Its experiment has made the estimate.
                let scenario = scenario.read()?;
                scenario.check_links()?;
                Work::Batch(Runner::new(&scenario, from_json(&batch)?)?.into())
            }
            // The explorer refuses a large graph without building it.
            Request::Explore { scenario, options } => {
                Work::Explore(new_explorer(scenario.read()?, options)?.into())
            }
            Request::Hunt { scenario, options, batch } => {
                Work::Hunt(new_explorer(scenario.read()?, options)?.hunt.batch(batch).into())
            }
            Request::Check { scenario } => {
                let scenario = scenario.read()?;
                Work::Check(Task::new(|fuel| checked(scenario, fuel)))
            }
            Request::Mark { scenario, answer } => {
                let question = runnable(scenario)?;
                Work::Mark(Task::new(async move |fuel| marked(&question, &answer, &fuel).await))
            }
            Request::Vet { scenario, solution } => {
                let question = scenario.read()?;
                Work::Vet(Task::new(|fuel| vetted(question, solution, fuel)))
            }
            Request::HandIn { assignment, hand_in } => {
                let assignment = Assignment::from_file(&assignment)?;
                Work::HandIn(marking(&assignment, &HandIn::from_text(&hand_in)?)?)
            }
        }))
    }

    /// Does about `messages` worth of work, and says whether the outcome is ready.
    pub fn advance(&mut self, messages: u32) -> bool {
        let budget = messages.into();
        match &mut self.0 {
            Work::Run(run) => run.advance(NEVER, budget) == Halt::Finished,
            Work::Digest(digester) => digester.advance(budget),
            Work::Count(recorder) => recorder.advance(budget),
            Work::Batch(runner) => runner.advance(budget),
            Work::Explore(explorer) => explorer.advance(budget / TRANSITION_WORK),
            Work::Hunt(batch) => batch.advance(budget / TRANSITION_WORK),
            Work::Check(checker) => checker.advance(budget),
            Work::Mark(marker) => marker.advance(budget),
            Work::Vet(vetter) => vetter.advance(budget),
            Work::HandIn(marker) => marker.advance(budget),
        }
    }

    /// Up to `most` batches of the hunt that other workers could run now.
    #[wasm_bindgen(js_name = batchesToShare)]
    pub fn batches_to_share(&self, most: u32) -> Vec<u32> {
        match &self.0 {
            Work::Explore(explorer) => explorer.hunt.to_share(most).collect(),
            _ => Vec::new(),
        }
    }

    pub fn absorb(&mut self, batch: u32, tally: &str) -> Js<()> {
        if let Work::Explore(explorer) = &mut self.0 {
            explorer.hunt.absorb(batch, from_json(tally)?);
        }
        Ok(())
    }

    pub fn progress(&self) -> Js<Ts<Progress>> {
        typed(&match &self.0 {
            Work::Count(recorder) => {
                Progress { messages: recorder.messages(), ..Progress::default() }
            }
            Work::Explore(explorer) => {
                let explorer::Progress { states, runs, bytes, instances_done, instances } =
                    explorer.progress();
                Progress {
                    messages: 0,
                    states,
                    runs,
                    bytes,
                    instances_done,
                    instances,
                    fraction: 0.0,
                }
            }
            Work::Run(run) => Progress { messages: run.messages(), ..Progress::default() },
            Work::Check(checker) => {
                Progress { fraction: checker.progress(), ..Progress::default() }
            }
            Work::Mark(marker) => Progress { fraction: marker.progress(), ..Progress::default() },
            Work::HandIn(marker) => Progress { fraction: marker.progress(), ..Progress::default() },
            _ => Progress::default(),
        })
    }

    pub fn outcome(self) -> Js<Ts<Outcome>> {
        typed(&match self.0 {
            Work::Run(run) => Outcome::Run(Report::of(&*run)),
            Work::Digest(digester) => Outcome::Digest(digester.result()),
            Work::Count(recorder) => {
                Outcome::Count { report: recorder.report(), timeline: json(&recorder.timeline)? }
            }
            Work::Batch(runner) => Outcome::Batch(json(&runner.tally)?),
            Work::Explore(explorer) => Outcome::Explore(Box::new(explorer.result().into())),
            Work::Hunt(batch) => Outcome::Hunt(json(&batch.tally)?),
            Work::Check(checker) => Outcome::Check(Box::new(checker.finish()?.into())),
            Work::Mark(marker) => Outcome::Mark(marker.finish()?),
            Work::Vet(vetter) => Outcome::Vet(vetter.finish()),
            Work::HandIn(marker) => Outcome::HandIn(marker.finish()),
        })
    }
}
