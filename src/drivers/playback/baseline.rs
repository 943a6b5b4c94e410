//! What a run is compared with in the live chart: the exact expected count at each tick or, where
//! no formula gives it, the mean of sampled runs. A program has no formulas, so its best and
//! its worst labels are searched for.

use super::timeline::{Timeline, TimelineRecorder};
use crate::Scenario;
use crate::drivers::cost::{Effort, GLANCE, Scope, Search, Searched};
use crate::drivers::estimate::Estimate;
use crate::drivers::experiment::can_search;
use crate::drivers::task::{Fuel, Task};
use crate::engine::{Coins, Tick};
use crate::scenario::Keys;
use crate::theory::curves;

/// Enough runs for a smooth curve. With fewer than the least, none is drawn.
const RUNS: u32 = 50;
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
/// A sampled run is advanced by so many messages at a time.
const SLICE: u64 = 10_000;
/// The exact curve keeps each of so many first ticks, and then ever fewer.
const DENSE_TICKS: Tick = 40;
/// The search runs on the page's thread too, after every edit of a program.
const MAX_SEARCHED_NODES: u32 = 256;
const SEARCH: Effort = Effort { work_per_run: 2_000_000, most_work: 12_000_000, ..GLANCE };

/// Ticks, with the messages expected up to and including each.
type Points = Vec<(Tick, f64)>;

#[derive(Default)]
pub struct Baseline {
    pub points: Points,
    /// How many runs were averaged; 0 if the curve is exact.
    pub runs: usize,
    pub extremes: Option<Searched>,
    sampling: Option<Task<Vec<Timeline>>>,
    search: Option<Task<Searched>>,
}

impl Baseline {
    pub fn new(scenario: &Scenario) -> Self {
        if scenario.setup().nodes() > MAX_SUMMED_NODES {
            return Self::default();
        }
        if let Some(pace) = curves::pace(scenario.setup()) {
            return Self { points: summed(pace), ..Self::default() };
        }
        let Some(random) = randomised(scenario) else { return Self::default() };
        let setup = random.setup();
        let mut search = None;
        if setup.spec().is_program() && setup.nodes() <= MAX_SEARCHED_NODES && can_search(&random) {
            let random = random.bare();
            search = Some(Task::new(async move |fuel| {
                Search::new(Scope::Chance).up_to(&random, SEARCH, &fuel).await
            }));
        }
        Self { sampling: Some(Task::new(|fuel| sample(random, fuel))), search, ..Self::default() }
    }

    /// Samples about `budget` more messages, and says whether the lines are final.
    pub fn advance(&mut self, budget: u64) -> bool {
        if let Some(finished) = self.sampling.take_if(|task| task.advance(budget)) {
            let timelines = finished.finish();
            if timelines.len() >= FEWEST_RUNS {
                self.points = mean(&timelines);
                self.runs = timelines.len();
            }
        } else if self.sampling.is_none()
            && let Some(finished) = self.search.take_if(|task| task.advance(budget))
        {
            self.extremes = Some(finished.finish()).filter(|found| !found.is_cut_off);
        }
        self.sampling.is_none() && self.search.is_none()
    }
}

/// The running total of the messages that are expected in each tick.
fn summed(pace: impl Iterator<Item = f64>) -> Points {
    let mut points = Vec::new();
    let mut total = 0.0;
    let mut next_kept = 0;
    let mut last = None;
    for (tick, sent) in (0..).zip(pace) {
        total += sent;
        last = Some((tick, total));
        if tick == next_kept {
            points.extend(last.take());
            next_kept += 1 + tick / DENSE_TICKS;
        }
    }
    points.extend(last);
    points
}

/// The scenario with its labels and coins left to the seed, if it is small enough to sample.
fn randomised(scenario: &Scenario) -> Option<Scenario> {
    let setup = scenario.setup();
    if setup.nodes() > MAX_SAMPLED_NODES || setup.topology.links() > MAX_SAMPLED_LINKS {
        return None;
    }
    let random = scenario.changed(|Keys { run, .. }| {
        run.topology = Some(scenario.own_network().clone());
        run.labels = None;
        run.schedule = None;
        run.set_coins(&Coins::InOrder(Vec::new()));
    });
    let random = random.and_then(Scenario::with_able_starter).ok()?;
    (Estimate::of(&random).bytes <= MAX_BYTES).then_some(random)
}

/// The timelines of as many runs as the work allows.
async fn sample(scenario: Scenario, fuel: Fuel) -> Vec<Timeline> {
    let mut timelines = Vec::new();
    let mut spent = 0;
    // A slow program uses up slices with few messages, so those count too.
    let mut full_slices = 0;
    for seed in 0..RUNS {
        let mut recorder = TimelineRecorder::new(&scenario.reseeded(seed));
        while !recorder.advance(SLICE) {
            full_slices += 1;
            if (spent + recorder.messages()).max(full_slices * SLICE / 2) >= WORK {
                return timelines;
            }
            fuel.spend(SLICE).await;
        }
        if recorder.has_error() {
            // A run that an error cuts short says nothing of the mean.
            return Vec::new();
        }
        spent += recorder.messages() + u64::from(scenario.setup().nodes());
        timelines.push(recorder.timeline);
        if spent >= WORK {
            break;
        }
        fuel.spend(SLICE).await;
    }
    timelines
}

fn mean(timelines: &[Timeline]) -> Points {
    let end = timelines.iter().map(|timeline| timeline.horizon().ticks).max().unwrap_or(1) - 1;
    let mean_at = |tick| {
        let total: u64 = timelines.iter().map(|timeline| timeline.at(tick).messages).sum();
        (tick, total as f64 / timelines.len() as f64)
    };
    let steps = end.clamp(1, POINTS);
    (0..=steps).map(|step| mean_at(end * step / steps)).collect()
}
