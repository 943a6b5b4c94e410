//! Experiments: for the API, for Measure, and for the claims in Papers.

use super::{Js, from_json, json, keys_of, options_of, plain, scenario_of, typed, with};
use crate::drivers::experiment::{self, Sweep, Trials};
use crate::papers::{self, Canvas, Finding};
use crate::scenario::read_count;
use crate::view::charts::{Figure, Table};
use crate::view::draw::palette::Palette;
use crate::view::draw::picture::point;
use crate::view::pages::measure::Measure;
use crate::{Error, Scenario};
use js_sys::Array;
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
    link: String,
    sized: bool,
}

#[wasm_bindgen(unchecked_return_type = "ClaimInfo[]")]
pub fn claims() -> Js<JsValue> {
    let info = |claim: &papers::Claim| ClaimInfo {
        id: claim.id.into(),
        paper: claim.paper.into(),
        title: claim.title.into(),
        says: claim.says.into(),
        link: claim.link.into(),
        sized: claim.sized,
    };
    plain(&papers::all().map(info).collect::<Vec<_>>())
}

#[wasm_bindgen]
pub struct Experiment {
    inner: experiment::Experiment,
    sweep: Option<Sweep>,
}

#[wasm_bindgen]
impl Experiment {
    #[wasm_bindgen(js_name = withOptions)]
    pub fn with_options(scenario: &JsValue, options: &JsValue) -> Js<Experiment> {
        let known = ["trials", "sizes", "workers", "signal", "onProgress"];
        let scenario = with(&scenario_of(scenario)?, &options_of(options, &known)?)?;
        let sizes: Vec<u32> = scenario.list("sizes").filter_map(|n| n.parse().ok()).collect();
        let trials = Trials::of(&scenario).unwrap_or(DEFAULT_TRIALS);
        Ok(Self {
            inner: experiment::Experiment::over_sizes(&scenario, trials, &sizes)?,
            sweep: None,
        })
    }

    #[wasm_bindgen(js_name = ofSweep)]
    pub fn of_sweep(scenario: &JsValue) -> Js<Experiment> {
        let sweep = Sweep::new(&scenario_of(scenario)?)?;
        Ok(Self { inner: sweep.experiment()?, sweep: Some(sweep) })
    }

    #[wasm_bindgen(js_name = ofClaim)]
    pub fn of_claim(id: &str, size: &str) -> Js<Experiment> {
        let size = read_count(size).map_err(|cure| Error::value("N", size, &format!("{cure}.")))?;
        Ok(Self {
            inner: papers::find(id)?.experiment(size.try_into().unwrap_or(u32::MAX))?,
            sweep: None,
        })
    }

    /// A point, its scenario, and the detail of a `batch` job for it.
    #[wasm_bindgen(js_name = nextBatch, unchecked_return_type = "[number, Keys, string] | undefined")]
    pub fn next_batch(&mut self) -> Js<JsValue> {
        let Some((at, batch)) = self.inner.next_batch() else { return Ok(JsValue::UNDEFINED) };
        let detail = json(&batch)?;
        Ok(Array::of3(&at.into(), &keys_of(&self.inner.points[at].scenario)?, &detail).into())
    }

    pub fn absorb(&mut self, point: usize, tally: &str) -> Js<()> {
        self.inner.points[point].tally.absorb(&from_json(tally)?);
        Ok(())
    }

    /// The share of the work done, trials done, trials planned, failures, and the work in messages.
    #[wasm_bindgen(unchecked_return_type = "[number, number, number, number, number]")]
    pub fn progress(&self) -> Js<JsValue> {
        let (done, planned) = self.inner.trials();
        let failures: u64 = self.inner.points.iter().map(|point| point.tally.failures).sum();
        let numbers = [
            self.inner.progress(),
            done as f64,
            planned as f64,
            failures as f64,
            self.inner.planned_work(),
        ];
        plain(&numbers)
    }

    #[wasm_bindgen(unchecked_return_type = "Summary[]")]
    pub fn summaries(&self) -> Js<JsValue> {
        plain(&self.inner.summaries())
    }

    pub fn csv(&self) -> String {
        experiment::to_csv(
            &self.inner.summaries(),
            self.sweep.as_ref().map_or("n", |sweep| &sweep.of),
        )
    }

    /// The first algorithm's swept values.
    pub fn values(&self) -> Vec<u32> {
        self.sweep.as_ref().map_or_else(Vec::new, |sweep| sweep.values(&sweep.bases[0]))
    }

    /// For each point: its best trial, its worst, and its first failure; -1 where there is none.
    #[wasm_bindgen(js_name = notableTrials, unchecked_return_type = "[number, number, number][]")]
    pub fn notable_trials(&self) -> Js<JsValue> {
        let notable = |point: &experiment::Point| {
            let (sums, failure) =
                (point.tally.messages, point.tally.first_failure.unwrap_or(u64::MAX));
            [sums.least.1, sums.most.1, failure].map(|trial| trial as i64 as f64)
        };
        plain(&self.inner.points.iter().map(notable).collect::<Vec<_>>())
    }

    #[wasm_bindgen(unchecked_return_type = "Keys")]
    pub fn trial(&self, point: usize, trial: f64) -> Js<JsValue> {
        keys_of(&self.inner.points[point].trial(trial as u64)?)
    }

    fn measure<'a>(&'a self, scenario: &'a Scenario, dark: bool) -> Js<Measure<'a>> {
        let sweep = self.sweep.as_ref().ok_or("not a sweep")?;
        Ok(Measure { sweep, experiment: &self.inner, scenario, palette: Palette::of(dark) })
    }

    /// `display` holds the keys that choose the chart.
    pub fn figure(&self, display: &JsValue, width: f64, height: f64, dark: bool) -> Js<Ts<Figure>> {
        let chart = self.measure(&scenario_of(display)?, dark)?.chart();
        typed(&chart.draw(point(width, height), Palette::of(dark)))
    }

    pub fn svg(&self, display: &JsValue, dark: bool) -> Js<String> {
        Ok(self.measure(&scenario_of(display)?, dark)?.svg())
    }

    #[wasm_bindgen(js_name = chartData)]
    pub fn chart_data(&self, display: &JsValue) -> Js<Ts<Table>> {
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
