//! Guesses what an experiment will cost, to size its batches and to refuse a hopeless one. No
//! guess ever reaches a result.

use crate::engine::{Labels, Quantity, Rigour};
use crate::scenario::DEFAULT_LIMIT;
use crate::theory::curves;
use crate::words::{grouped, joined};
use crate::{Error, Result, Scenario};

/// Some hours of one core.
const MAX_WORK: f64 = 2e12;
/// Below this, a run is quick even if it is quadratic.
const SMALL: u32 = 4096;
const PILOT_SIZES: [u32; 2] = [64, 256];
/// How far an extrapolation may be off.
const DOUBT: f64 = 10.0;

pub fn messages_per_run(scenario: &Scenario) -> Result<f64> {
    let setup = scenario.setup();
    let formula = |of| curves::value(setup, Rigour::Exact, of);
    let mean = formula(Quantity::Mean).filter(|_| setup.labels == Labels::Random);
    let (guess, at_least) = mean
        .map(|mean| (mean, mean))
        .or_else(|| extrapolated(scenario).map(|guess| (guess, guess / DOUBT)))
        .unwrap_or((setup.n() * (1.0 + libm::log2(setup.n())), 0.0));
    // A low limit is a wish to see runs cut short.
    if at_least > setup.limit as f64 && setup.limit >= DEFAULT_LIMIT {
        let (n, limit) = (grouped(setup.nodes().into()), grouped(setup.limit));
        let message = format!(
            "sizes: one run on {n} nodes would need about {guess:.0e} messages, over the limit of \
             {limit}. Use fewer nodes or other labels."
        );
        return Err(Error::new("sizes", message));
    }
    Ok(guess.min(setup.limit as f64))
}

/// Fits a power law to two small runs of the same kind.
fn extrapolated(scenario: &Scenario) -> Option<f64> {
    let setup = scenario.setup();
    if setup.nodes() <= SMALL {
        return None;
    }
    let pilot = |nodes: u32| {
        let labels = match &setup.labels {
            Labels::Listed { values, .. } => joined(
                values.iter().step_by(values.len() / nodes as usize).take(nodes as usize),
                ",",
            ),
            _ => scenario.get("labels").unwrap_or("").into(),
        };
        let plain = scenario.with(&[("labels", ""), ("topology", &scenario.network())]).ok()?;
        let small = plain.resized(nodes).ok()?.with(&[("labels", &labels), ("limit", "1000000")]);
        Some(crate::run(&small.ok()?).messages.max(1) as f64)
    };
    let [small, large] = PILOT_SIZES.map(f64::from);
    let (few, many) = (pilot(PILOT_SIZES[0])?, pilot(PILOT_SIZES[1])?);
    let power = libm::log(many / few) / libm::log(large / small);
    Some(many * libm::pow(setup.n() / large, power))
}

pub fn refuse_endless(work: f64) -> Result<()> {
    if work <= MAX_WORK {
        return Ok(());
    }
    let message = format!(
        "trials: this experiment would send about {work:.0e} messages, over the limit of \
         {MAX_WORK:.0e}, and take many hours. Use fewer trials or smaller sizes."
    );
    Err(Error::new("trials", message))
}
