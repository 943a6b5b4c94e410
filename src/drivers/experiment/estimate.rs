//! Guesses what an experiment will cost, to size its batches and to refuse a hopeless one. No
//! guess ever reaches a result.

use crate::engine::{Labels, Quantity, Rigour, Tosses};
use crate::scenario::DEFAULT_LIMIT;
use crate::text::{grouped, joined};
use crate::theory::curves;
use crate::{Error, Result, Scenario};

/// Some hours of one core.
const MAX_WORK: f64 = 2e12;
/// Below this, a run is quick even if it is quadratic.
const SMALL: u32 = 1024;
const PILOT_SIZES: [u32; 2] = [64, 256];
/// A pilot averages runs until it has this many, or has sent this many messages.
const PILOT_RUNS: u32 = 16;
const PILOT_WORK: u64 = 100_000;
const PILOT_LIMIT: &str = "1000000";
/// How far an extrapolation may be off.
const DOUBT: f64 = 10.0;

pub fn messages_per_run(scenario: &Scenario) -> Result<f64> {
    let setup = scenario.setup();
    if setup.spec().tosses == Tosses::Unbounded && never_settles(scenario) {
        return Ok(setup.limit as f64);
    }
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

/// Whether even three nodes toss for ever, as they do with one id to choose from.
fn never_settles(scenario: &Scenario) -> bool {
    let small = shrunk(scenario, scenario.setup().nodes().min(3));
    let report = small.and_then(|small| small.with(&[("limit", "10000")]).ok());
    report.is_some_and(|small| crate::run(&small).messages == 10_000)
}

/// The same kind of scenario on a few nodes, without the settings that no longer fit.
fn shrunk(scenario: &Scenario, nodes: u32) -> Option<Scenario> {
    let labels = match &scenario.setup().labels {
        Labels::Listed { values, .. } => {
            joined(values.iter().step_by(values.len() / nodes as usize).take(nodes as usize), ",")
        }
        _ => scenario.get("labels").unwrap_or("").into(),
    };
    let network = scenario.network_of(nodes).ok()?;
    let (small, _) = scenario.edited("topology", &network).ok()?;
    small.with(&[("labels", &labels), ("limit", PILOT_LIMIT)]).ok()
}

/// Fits a power law to small runs of the same kind.
fn extrapolated(scenario: &Scenario) -> Option<f64> {
    let setup = scenario.setup();
    if setup.nodes() <= SMALL {
        return None;
    }
    let pilot = |nodes: u32| {
        let (small, mut runs, mut messages) = (shrunk(scenario, nodes)?, 0, 0);
        while runs < PILOT_RUNS && messages < PILOT_WORK {
            messages += crate::run(&small.reseeded(runs)).messages.max(1);
            runs += 1;
        }
        Some(messages as f64 / f64::from(runs))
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
