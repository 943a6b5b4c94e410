//! Times the crate natively. `npm run bench` calls it with the cases that it runs in wasm.
//!
//!     cargo bench --bench native -- 'algorithm=franklin&topology=ring:1000&trials=500'
//!
//! For each link it prints million messages a second through `run` and through `experiment`.

use hustings::{Scenario, Trials, experiment, run};
use std::time::Instant;

const ROUNDS: usize = 3;

fn best_rate(mut work: impl FnMut() -> hustings::Result<f64>) -> hustings::Result<f64> {
    (0..ROUNDS).try_fold(0.0, |best: f64, _| {
        let began = Instant::now();
        Ok(best.max(work()? / began.elapsed().as_secs_f64() / 1e6))
    })
}

fn main() -> hustings::Result<()> {
    for link in std::env::args().skip(1).filter(|argument| argument.contains('=')) {
        let scenario = Scenario::from_link(&link)?;
        let trials = match Trials::of(&scenario) {
            Some(Trials::Sampled(trials)) => trials,
            _ => 1,
        };
        let singly = best_rate(|| {
            let seeds = 0..trials.div_ceil(4) as u32;
            Ok(seeds.map(|seed| run(&scenario.reseeded(seed)).messages as f64).sum())
        })?;
        let together = best_rate(|| {
            let point = &experiment(&scenario, Trials::Sampled(trials), &[])?[0];
            Ok(point.mean.unwrap_or(0.0) * trials as f64)
        })?;
        println!("{singly} {together}");
    }
    Ok(())
}
