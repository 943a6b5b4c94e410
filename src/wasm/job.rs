//! Long work, in slices. A worker and the page's own thread drive it the same way.

use super::{Js, from_json, json, options_of, plain, scenario_of, with};
use crate::drivers::digest::Digester;
use crate::drivers::exercise;
use crate::drivers::experiment::Runner;
use crate::drivers::explorer::{Exploration, Explorer, Options};
use crate::drivers::playback::TimelineRecorder;
use crate::drivers::run::Problem;
use crate::engine::{Halt, NEVER, Run};
use crate::scenario::Pairs;
use crate::{Error, Report, Scenario};
use js_sys::Array;
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

/// A transition of the explorer takes about as long as this many messages.
const MESSAGES_PER_TRANSITION: u64 = 16;

enum Work {
    Run(Box<dyn Run>),
    Digest(Digester),
    Survey(TimelineRecorder),
    Batch(Box<Runner>),
    Explore(Box<Explorer>),
    Mark(Scenario, String),
}

#[wasm_bindgen]
pub struct Job(Work);

/// The result of `explore`.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct Explored {
    #[tsify(type = r#""holds" | "violated" | "incomplete""#)]
    verdict: &'static str,
    states: u64,
    /// Over all schedules; null if that is unbounded or unknown.
    min_messages: Option<u64>,
    max_messages: Option<u64>,
    problems: Vec<Problem>,
    /// The outcome, in plain words.
    summary: String,
    /// Exactly what was tried.
    coverage: String,
}

fn explorer(scenario: &Scenario, options: &JsValue) -> Js<Explorer> {
    let known = ["reduce", "maxStates", "maxBytes", "vary", "failures", "crashes"];
    let (limits, keys): (Pairs, Pairs) =
        options_of(options, &known)?.into_iter().partition(|o| o.0.starts_with("max"));
    let scenario = with(scenario, &keys)?;
    let mut options = Options::of(&scenario);
    for (key, value) in limits {
        let limit = crate::scenario::read_count(&value).ok().filter(|&limit| limit > 0);
        let limit =
            limit.ok_or_else(|| Error::value(&key, &value, "use a whole number from 1."))?;
        match &key[..] {
            "maxStates" => options.max_states = limit,
            _ => options.max_bytes = limit.try_into().unwrap_or(usize::MAX),
        }
    }
    Ok(Explorer::new(&scenario, options)?)
}

fn explored(found: Exploration) -> Js<JsValue> {
    let result = plain(&Explored {
        verdict: found.verdict.as_str(),
        states: found.states,
        min_messages: found.min_messages,
        max_messages: found.max_messages,
        problems: found.problems,
        summary: found.summary,
        coverage: found.coverage,
    })?;
    let runs =
        [("counterexample", found.counterexample), ("fewest", found.fewest), ("most", found.most)];
    for (name, scenario) in runs.iter().filter_map(|run| Some((run.0, run.1.as_ref()?))) {
        js_sys::Reflect::set(&result, &name.into(), &plain(&scenario.to_json())?)?;
    }
    Ok(result)
}

#[wasm_bindgen]
impl Job {
    #[wasm_bindgen(constructor)]
    pub fn new(kind: &str, scenario: &JsValue, detail: &JsValue) -> Js<Job> {
        let scenario = scenario_of(scenario)?;
        // The explorer refuses a large graph without building it.
        if kind != "explore" {
            scenario.check_links()?;
        }
        Ok(Self(match kind {
            "run" => Work::Run(scenario.setup().simulate(scenario.instance())),
            "digest" => Work::Digest(Digester::new(&scenario)),
            "survey" => Work::Survey(TimelineRecorder::new(&scenario)),
            "batch" => {
                let batch = from_json(&detail.as_string().unwrap_or_default())?;
                Work::Batch(Runner::new(&scenario, batch)?.into())
            }
            "explore" => Work::Explore(explorer(&scenario, detail)?.into()),
            _ => Work::Mark(scenario, detail.as_string().unwrap_or_default()),
        }))
    }

    /// Does about `messages` worth of work, and says whether the result is ready.
    pub fn advance(&mut self, messages: u32) -> bool {
        let budget = messages.into();
        match &mut self.0 {
            Work::Run(run) => run.advance(NEVER, budget) == Halt::Finished,
            Work::Digest(digester) => digester.advance(budget),
            Work::Survey(surveyor) => surveyor.advance(budget),
            Work::Batch(runner) => runner.advance(budget),
            Work::Explore(explorer) => explorer.advance(budget / MESSAGES_PER_TRANSITION),
            Work::Mark(..) => true,
        }
    }

    /// Messages sent or, for the explorer: states, bytes, instances done, and instances.
    pub fn progress(&self) -> Vec<f64> {
        match &self.0 {
            Work::Survey(surveyor) => vec![surveyor.messages() as f64],
            Work::Explore(explorer) => {
                let now = explorer.progress();
                vec![
                    now.states as f64,
                    now.bytes as f64,
                    now.instances_done as f64,
                    now.instances as f64,
                ]
            }
            _ => Vec::new(),
        }
    }

    #[wasm_bindgen(unchecked_return_type = "unknown")]
    pub fn result(&self) -> Js<JsValue> {
        match &self.0 {
            Work::Run(run) => plain(&Report::of(&**run)),
            Work::Digest(digester) => Ok(digester.result().into()),
            Work::Survey(surveyor) => {
                Ok(Array::of2(&plain(&surveyor.report())?, &json(&surveyor.timeline)?).into())
            }
            Work::Batch(runner) => json(&runner.tally),
            Work::Explore(explorer) => explored(explorer.result()),
            Work::Mark(scenario, answer) => plain(&exercise::mark(scenario, answer)?),
        }
    }
}
