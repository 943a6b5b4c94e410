//! One run. Most are so short that making a `Job`, or parsing the keys of a report, would take longer.

use super::job::Job;
use super::values::{Given, Js, Texts, from_typed, plain};
use crate::jobs::{self, Outcome, Request};
use crate::{Leader, Named, Phase, Problem, Property, Report};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

/// The fields of a `Report`, in order.
#[derive(Serialize, Tsify)]
pub struct ReportFields(
    bool,
    Property,
    Property,
    Vec<Problem>,
    Vec<String>,
    String,
    String,
    String,
    u64,
    u64,
    u64,
    u64,
    u64,
    Vec<Leader>,
    Vec<String>,
    #[tsify(type = "Record<string, number>")] Named<u64>,
    #[tsify(type = "Record<string, Phase>")] Named<Phase>,
    Vec<String>,
);

impl From<Report> for ReportFields {
    fn from(report: Report) -> Self {
        Self(
            report.ok,
            report.safety,
            report.liveness,
            report.problems,
            report.assumptions,
            report.guarantee,
            report.verdict,
            report.headline,
            report.messages,
            report.bits,
            report.lost,
            report.duplicated,
            report.time,
            report.leaders,
            report.leader_names,
            report.by_kind,
            report.by_phase,
            report.output,
        )
    }
}

/// Does about `messages` of a run. Gives its report, or else the job that will finish it.
#[wasm_bindgen(js_name = runLink, unchecked_return_type = "ReportFields | Job")]
pub fn run_link(link: String, messages: u32) -> Js<JsValue> {
    begin(Given::Link(link), messages)
}

/// The same, for keys.
#[wasm_bindgen(js_name = runKeys, unchecked_return_type = "ReportFields | Job")]
pub fn run_keys(keys: Ts<Texts>, messages: u32) -> Js<JsValue> {
    begin(Given::Keys(from_typed(keys)?), messages)
}

fn begin(scenario: Given, messages: u32) -> Js<JsValue> {
    let mut job = jobs::Job::new(Request::Run { scenario })?;
    if !job.advance(messages.into()) {
        return Ok(Job(job).into());
    }
    let Outcome::Run(report) = job.outcome()? else { unreachable!("a run gives a report") };
    plain(&ReportFields::from(report))
}
