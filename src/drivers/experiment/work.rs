//! Estimates the messages of an experiment, to size its batches and to refuse one that cannot
//! finish.

use crate::drivers::estimate::{Estimate, shrunk};
use crate::engine::{Labels, NEVER, Quantity, Rigour, Tosses};
use crate::scenario::DEFAULT_LIMIT;
use crate::text::grouped;
use crate::theory::curves;
use crate::{Error, Result, Scenario};

/// Messages that take one core some hours.
const MAX_WORK: f64 = 2e12;
/// The factor by which an estimate may be too high.
const MARGIN: f64 = 10.0;

pub fn messages_per_run(scenario: &Scenario, estimate: &Estimate) -> Result<f64> {
    let setup = scenario.setup();
    if setup.spec().tosses == Tosses::Unbounded && never_ends(scenario) {
        return Ok(setup.limit as f64);
    }
    let mean = curves::value(setup, Rigour::Exact, Quantity::Mean);
    let (guess, at_least) =
        match (mean.filter(|_| setup.labels == Labels::Random), estimate.messages) {
            (Some(mean), _) => (mean, mean),
            (None, Some(guess)) => (guess, guess / MARGIN),
            (None, None) => (setup.n() * (1.0 + libm::log2(setup.n())), 0.0),
        };
    // Someone who lowers the limit wants to see it stop the runs.
    if at_least > setup.limit as f64 && setup.limit >= DEFAULT_LIMIT {
        let n = grouped(setup.nodes().into());
        let limit = grouped(setup.limit);
        let message = format!(
            "sizes: one run on {n} nodes would need about {guess:.0e} messages, over the limit of \
             {limit}. Use fewer nodes or other labels."
        );
        return Err(Error::new("sizes", message));
    }
    Ok(guess.min(setup.limit as f64))
}

/// Whether even three nodes toss coins for ever, as they do with only one id to choose from.
fn never_ends(scenario: &Scenario) -> bool {
    const ENOUGH: u64 = 10_000;
    let nodes = scenario.setup().nodes().min(3);
    let small = scenario.network_sized(nodes).ok().and_then(|network| shrunk(scenario, network));
    small.is_some_and(|small| {
        let mut run = small.simulate();
        run.advance(NEVER, 2 * ENOUGH);
        run.messages() >= ENOUGH
    })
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
