//! What a run is compared with in the live chart: the exact expected count at each tick or, where
//! no formula gives it, the mean of sampled runs.

use super::timeline::{Timeline, TimelineRecorder};
use crate::Scenario;
use crate::drivers::estimate::Estimate;
use crate::engine::{Coins, Tick};
use crate::scenario::Keys;
use crate::theory::curves;

/// Enough runs for a smooth curve. With fewer than the least, none is drawn.
const RUNS: usize = 50;
const FEWEST_RUNS: usize = 5;
/// Messages and nodes to spend on sampling.
const WORK: u64 = 6_000_000;
/// The runs are sampled on the page's thread, so they must be small.
const MAX_BYTES: f64 = (32 << 20) as f64;
const MAX_SAMPLED_NODES: u32 = 1 << 15;
const MAX_SAMPLED_LINKS: u64 = 1 << 17;
/// With more nodes, even summing the formula would block the page.
const MAX_SUMMED_NODES: u32 = 1 << 20;
/// More points than these would not show in a chart.
const POINTS: u64 = 400;

pub struct Baseline {
    /// Ticks, with the messages expected up to and including each.
    pub points: Vec<(Tick, f64)>,
    /// How many runs were averaged; 0 if the curve is exact.
    pub runs: usize,
    sampling: Option<Sampling>,
}

struct Sampling {
    scenario: Scenario,
    current: TimelineRecorder,
    timelines: Vec<Timeline>,
    spent: u64,
    /// The budgets that ran out. A slow program uses them up with few messages.
    exhausted: u64,
}

impl Baseline {
    pub fn new(scenario: &Scenario) -> Self {
        let mut baseline = Self { points: Vec::new(), runs: 0, sampling: None };
        let setup = scenario.setup();
        if setup.nodes() > MAX_SUMMED_NODES {
            return baseline;
        }
        if let Some(pace) = curves::pace(setup) {
            let mut total = 0.0;
            let mut next = 0;
            let mut last = None;
            for (tick, sent) in (0..).zip(pace) {
                total += sent;
                last = Some((tick, total));
                if tick == next {
                    baseline.points.extend(last.take());
                    next += 1 + tick / 40;
                }
            }
            baseline.points.extend(last);
        } else if setup.nodes() <= MAX_SAMPLED_NODES && setup.topology.links() <= MAX_SAMPLED_LINKS
        {
            let random = scenario.changed(|Keys { run, .. }| {
                run.topology = Some(scenario.own_network().clone());
                run.labels = None;
                run.schedule = None;
                run.set_coins(&Coins::InOrder(Vec::new()));
            });
            let random = random.and_then(Scenario::with_able_starter);
            baseline.sampling = random
                .ok()
                .filter(|random| Estimate::of(random).bytes <= MAX_BYTES)
                .map(|scenario| Sampling {
                    current: TimelineRecorder::new(&scenario.reseeded(0)),
                    scenario,
                    timelines: Vec::new(),
                    spent: 0,
                    exhausted: 0,
                });
        }
        baseline
    }

    /// Samples about `budget` more messages, and says whether the curve is final.
    pub fn advance(&mut self, budget: u64) -> bool {
        let Some(sampling) = &mut self.sampling else { return true };
        if !sampling.current.advance(budget) {
            sampling.exhausted += budget;
        } else if sampling.current.has_error() {
            // A run that an error cuts short says nothing of the mean.
            self.sampling = None;
            return true;
        } else {
            sampling.spent +=
                sampling.current.messages() + u64::from(sampling.scenario.setup().nodes());
            sampling.timelines.push(std::mem::take(&mut sampling.current.timeline));
            let next = sampling.scenario.reseeded(sampling.timelines.len() as u32);
            sampling.current = TimelineRecorder::new(&next);
        }
        let timelines = &sampling.timelines;
        let spent = (sampling.spent + sampling.current.messages()).max(sampling.exhausted / 2);
        if timelines.len() < RUNS && spent < WORK {
            return false;
        }
        if timelines.len() >= FEWEST_RUNS {
            let end =
                timelines.iter().map(|timeline| timeline.horizon().ticks).max().unwrap_or(1) - 1;
            let mean = |tick| {
                let total: u64 = timelines.iter().map(|timeline| timeline.at(tick).messages).sum();
                (tick, total as f64 / timelines.len() as f64)
            };
            let steps = end.clamp(1, POINTS);
            self.points = (0..=steps).map(|step| mean(end * step / steps)).collect();
            self.runs = timelines.len();
        }
        self.sampling = None;
        true
    }
}
