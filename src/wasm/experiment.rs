//! Experiments: for the API, for Measure, and for the claims in Papers.

use super::values::{
    Given, Js, Keys, Texts, from_json, from_typed, json, keys_of, plain, scenario_of, typed,
    with_options,
};
use crate::drivers::estimate;
use crate::drivers::experiment::{self, Sweep, Trials};
use crate::drivers::task::Task;
use crate::jobs::Request;
use crate::papers::{self, Canvas, Finding};
use crate::scenario::read_count;
use crate::view::charts::{Figure, Table};
use crate::view::draw::palette::Palette;
use crate::view::draw::picture::point;
use crate::view::pages::measure::Measure;
use crate::{Error, Outcome, Scenario};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

const DEFAULT_TRIALS: Trials = Trials::Sampled(1000);

#[derive(Serialize, Tsify)]
pub struct ClaimInfo {
    id: String,
    paper: String,
    title: String,
    says: String,
    links: Vec<papers::Link>,
    sized: bool,
    /// Links for Break, whose outcomes go to `searchFinding`.
    searches: Vec<String>,
}

#[wasm_bindgen(unchecked_return_type = "ClaimInfo[]")]
pub fn claims() -> Js<JsValue> {
    let info = |claim: &papers::Claim| ClaimInfo {
        id: claim.id.into(),
        paper: claim.paper.into(),
        title: claim.title.into(),
        says: claim.says.into(),
        links: (claim.links)(),
        sized: claim.sized,
        searches: claim.searches(),
    };
    plain(&papers::all().map(info).collect::<Vec<_>>())
}

/// The finding from the verdicts and states of a claim's first searches.
#[wasm_bindgen(js_name = searchFinding)]
pub fn search_finding(
    verdicts: Vec<String>,
    states: &[f64],
    width: f64,
    dark: bool,
) -> Js<Ts<Finding>> {
    let read = |(verdict, &states): (&String, &f64)| {
        let settled =
            [Outcome::Holds, Outcome::Violated].into_iter().find(|it| it.as_str() == verdict);
        (settled.unwrap_or(Outcome::Incomplete), states as u64)
    };
    let searched = Vec::from_iter(verdicts.iter().zip(states).map(read));
    typed(&papers::resilience::judge(&searched, &Canvas { width, palette: Palette::of(dark) }))
}

/// Each ruling and when it is given. A claim gets the first that fits.
#[wasm_bindgen(js_name = rulings, unchecked_return_type = "[Ruling, string][]")]
pub fn rulings() -> Js<JsValue> {
    plain(&papers::RULE)
}

#[derive(Serialize, Tsify)]
pub struct NextBatch {
    /// The point that the batch's tally belongs to.
    point: usize,
    #[tsify(type = r#"Extract<Request, { kind: "batch" | "extremes" }>"#)]
    request: Request,
}

#[derive(Serialize, Tsify)]
pub struct ExperimentProgress {
    /// The share of the work that is done.
    fraction: f64,
    /// `done`, `total` and `failures` count trials.
    done: u64,
    total: u64,
    failures: u64,
    /// About how many messages the whole experiment sends.
    work: f64,
}

/// Measure's experiment while it is being planned, in slices.
#[wasm_bindgen]
pub struct Plan {
    /// `None` once it has given its experiment.
    task: Option<Task<crate::Result<Experiment>>>,
}

#[wasm_bindgen]
impl Plan {
    /// Only a chart needs the search for the best and the worst labels.
    #[wasm_bindgen(constructor)]
    pub fn new(scenario: Ts<Given>, for_chart: bool) -> Js<Plan> {
        let scenario = scenario_of(scenario)?;
        let mut sweep = Sweep::new(&scenario)?;
        sweep.searches &= for_chart;
        let task = Task::new(async move |fuel| {
            let mut inner = sweep.clone().plan(fuel).await?;
            inner.stop_as_in(&scenario)?;
            Ok(Experiment { inner, sweep: Some(sweep) })
        });
        Ok(Self { task: Some(task) })
    }

    /// Plans one more point, and gives the experiment after the last.
    pub fn advance(&mut self) -> Js<Option<Experiment>> {
        let finished = self.task.take_if(|task| task.advance(1));
        Ok(finished.map(Task::finish).transpose()?)
    }
}

#[wasm_bindgen]
pub struct Experiment {
    inner: experiment::Experiment,
    sweep: Option<Sweep>,
}

#[wasm_bindgen]
impl Experiment {
    #[wasm_bindgen(js_name = withOptions)]
    pub fn with_options(scenario: Ts<Given>, options: Ts<Texts>) -> Js<Experiment> {
        let scenario = scenario_of(scenario)?;
        let options = from_typed(options)?.pairs();
        let scenario = with_options(scenario, &options)?;
        let is_option = options.iter().any(|(key, _)| key == "sizes");
        let sizes = scenario.given().sweep.sizes.clone().filter(|_| is_option).unwrap_or_default();
        let trials = Trials::of(&scenario).unwrap_or(DEFAULT_TRIALS);
        Ok(Self { inner: Sweep::as_given(&scenario, trials, &sizes)?.experiment()?, sweep: None })
    }

    #[wasm_bindgen(js_name = ofClaim)]
    pub fn of_claim(id: &str, size: &str) -> Js<Experiment> {
        let size = read_count(size).map_err(|cure| Error::value("N", size, &format!("{cure}.")))?;
        Ok(Self {
            inner: papers::find(id)?.experiment(size.try_into().unwrap_or(u32::MAX))?,
            sweep: None,
        })
    }

    #[wasm_bindgen(js_name = nextBatch)]
    pub fn next_batch(&mut self) -> Js<Option<Ts<NextBatch>>> {
        if let Some(point) = self.inner.next_search() {
            let scenario = Given::from(&self.inner.points[point].scenario);
            return typed(&NextBatch { point, request: Request::Extremes { scenario } }).map(Some);
        }
        let Some((point, batch)) = self.inner.next_batch() else { return Ok(None) };
        let scenario = Given::from(&self.inner.points[point].scenario);
        typed(&NextBatch { point, request: Request::Batch { scenario, batch: json(&batch)? } })
            .map(Some)
    }

    /// Makes ready to carry on after batches were abandoned. `to_end` ignores the `done` key.
    pub fn resume(&mut self, to_end: bool) {
        self.inner.resume(to_end);
    }

    /// The trials finished at each point, for the `done` key.
    pub fn done(&self) -> Vec<f64> {
        self.inner.points.iter().map(|point| point.tally.trials as f64).collect()
    }

    pub fn absorb(&mut self, point: usize, tally: &str) -> Js<()> {
        self.inner.points[point].tally.absorb(&from_json(tally)?);
        Ok(())
    }

    pub fn progress(&self) -> Js<Ts<ExperimentProgress>> {
        let (done, total) = self.inner.trials();
        typed(&ExperimentProgress {
            fraction: self.inner.progress(),
            done,
            total,
            failures: self.inner.points.iter().map(|point| point.tally.failures).sum(),
            work: self.inner.planned_work(),
        })
    }

    #[wasm_bindgen(unchecked_return_type = "Summary[]")]
    pub fn summaries(&self) -> Js<JsValue> {
        plain(&self.inner.summaries())
    }

    pub fn csv(&self, display: Ts<Given>) -> Js<String> {
        Ok(self.measure(&scenario_of(display)?, false)?.csv())
    }

    /// What to ask before any work is done, if it needs much memory.
    pub fn question(&self) -> Option<String> {
        estimate::question(self.inner.bytes())
    }

    /// How many of the `wanted` workers fit in memory. Measure keeps to what it need not ask for.
    pub fn workers(&self, wanted: u32) -> u32 {
        let room = match self.sweep {
            Some(_) => estimate::ASK_ABOVE_BYTES,
            None => estimate::MAX_BYTES,
        };
        self.inner.workers(wanted, room)
    }

    /// The first algorithm's swept values.
    pub fn values(&self) -> Vec<u32> {
        self.sweep.as_ref().map_or_else(Vec::new, |sweep| sweep.values(&sweep.bases[0]))
    }

    /// For each point. On the Time chart, best and worst go by time.
    #[wasm_bindgen(js_name = notableTrials, unchecked_return_type = "Notable[]")]
    pub fn notable_trials(&self, display: Ts<Given>) -> Js<JsValue> {
        plain(&self.measure(&scenario_of(display)?, false)?.notable())
    }

    pub fn trial(&self, point: usize, trial: f64) -> Js<Ts<Keys>> {
        keys_of(self.inner.points[point].trial(trial as u64)?)
    }

    fn measure<'a>(&'a self, scenario: &'a Scenario, dark: bool) -> Js<Measure<'a>> {
        let sweep = self.sweep.as_ref().ok_or("not a sweep")?;
        Ok(Measure { sweep, experiment: &self.inner, scenario, palette: Palette::of(dark) })
    }

    /// `display` holds the keys that choose the chart.
    pub fn figure(
        &self,
        display: Ts<Given>,
        width: f64,
        height: f64,
        dark: bool,
    ) -> Js<Ts<Figure>> {
        let chart = self.measure(&scenario_of(display)?, dark)?.chart();
        typed(&chart.draw(point(width, height), Palette::of(dark)))
    }

    pub fn svg(&self, display: Ts<Given>, dark: bool) -> Js<String> {
        Ok(self.measure(&scenario_of(display)?, dark)?.svg())
    }

    #[wasm_bindgen(js_name = chartData)]
    pub fn chart_data(&self, display: Ts<Given>) -> Js<Ts<Table>> {
        typed(&self.measure(&scenario_of(display)?, false)?.chart().table())
    }

    pub fn table(&self) -> Js<Ts<Table>> {
        typed(&self.measure(&Scenario::from_link("")?, false)?.table())
    }

    pub fn finding(&self, claim: &str, width: f64, dark: bool) -> Js<Ts<Finding>> {
        typed(
            &papers::find(claim)?
                .judge(&self.inner, &Canvas { width, palette: Palette::of(dark) })?,
        )
    }
}
