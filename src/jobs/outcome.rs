//! What a job reports, on its way and at its end.

use crate::drivers::exercise::Mark;
use crate::homework::Marks;
use crate::homework::vet::Vetting;
use crate::{Cost, Problem, Report, Scenario, Size, TestReport};
use serde::{Serialize, Serializer};
use tsify::Tsify;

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
    /// A tally too.
    Extremes(String),
    Explore(Box<Exploration>),
    /// A tally, for `Job.absorb`.
    Hunt(String),
    Check(Box<Check>),
    Test(TestReport),
    Cost(Box<Cost>),
    Mark(Mark),
    Vet(Vetting),
    HandIn(Marks),
}

/// How far a job has come. A count gives `messages`, and a search gives the rest.
#[derive(Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    pub messages: u64,
    pub states: u64,
    pub runs: u64,
    pub bytes: usize,
    /// Arrangements of the labels.
    pub instances_done: u64,
    pub instances: u64,
    /// The share of a check or a mark that is done.
    pub fraction: f64,
    /// All that a cost search knows, whenever that has grown.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub cost: Option<Cost>,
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

/// The result of `check`.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Check {
    #[tsify(type = r#""holds" | "violated" | "incomplete""#)]
    verdict: &'static str,
    /// What went wrong, or that nothing did.
    summary: String,
    /// What went well, in one or two sentences.
    held: Vec<String>,
    problems: Vec<Problem>,
    /// The runs that went well, by size, from the smallest.
    sizes: Vec<Size>,
    /// Only some nodes name the leader, which `announce=true` would count as a failure.
    offers_announce: bool,
    /// The line of the program at the moment of the failure, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    line: Option<u32>,
    /// A small run that fails. Its `step` is the moment of the failure.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_json")]
    counterexample: Option<Scenario>,
}

impl From<crate::Check> for Check {
    fn from(found: crate::Check) -> Self {
        let crate::Check {
            verdict,
            summary,
            held,
            counterexample,
            line,
            problems,
            sizes,
            offers_announce,
        } = found;
        Self {
            verdict: verdict.as_str(),
            summary,
            held,
            problems,
            sizes,
            offers_announce,
            line,
            counterexample,
        }
    }
}

/// Writes a run that was found as the API gives scenarios.
fn as_json<S: Serializer>(run: &Option<Scenario>, serializer: S) -> Result<S::Ok, S::Error> {
    run.as_ref().map(Scenario::to_json).serialize(serializer)
}
