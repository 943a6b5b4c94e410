//! Many runs of a scenario, and their statistics. An [`Experiment`] hands out batches of trials, which
//! may be run anywhere and in any order; the sums are integers, so the result is the same.

mod batch;
pub mod cases;
mod point;
mod summary;
mod sweep;
mod tally;
mod work;

pub use batch::{Batch, Extra, Runner, Trials};
pub use point::{Metric, Moments, Notable, Point, Rate};
pub use summary::{Summary, to_csv};
pub use sweep::{Planner, Sweep};
#[cfg(test)]
pub use tally::Tally;

use crate::text::joined;
use crate::{Error, Result, Scenario};

/// Messages and nodes in a batch: some tens of milliseconds. The first is smaller, to show soon.
const BATCH_WORK: f64 = 6e6;
const FIRST_BATCH_WORK: f64 = 2e5;

pub struct Experiment {
    pub points: Vec<Point>,
}

impl Experiment {
    /// Refuses an experiment that would take many hours.
    pub fn new(points: Vec<Point>) -> Result<Self> {
        let experiment = Self { points };
        work::refuse_endless(experiment.planned_work())?;
        Ok(experiment)
    }

    /// The scenario at each of `sizes`, or at its own size if there are none.
    pub fn over_sizes(scenario: &Scenario, trials: Trials, sizes: &[u32]) -> Result<Self> {
        let own = [scenario.setup().nodes()];
        let extra = Extra::bits_if_asked(scenario);
        let point = |&n: &u32| Point::new(scenario.bare().resized(n)?, n, trials, extra);
        Self::new(
            if sizes.is_empty() { &own } else { sizes }.iter().map(point).collect::<Result<_>>()?,
        )
    }

    /// The next batch to run, for the point that is furthest behind. An enumeration has no mean
    /// until it is complete, so those are run one after another, smallest first.
    pub fn next_batch(&mut self) -> Option<(usize, Batch)> {
        let share = |point: &Point| match point.trials {
            Trials::All => 0,
            Trials::Sampled(_) => (point.issued as f64 / point.planned as f64).to_bits(),
        };
        let open = self.points.iter_mut().enumerate().filter(|(_, p)| p.issued < p.stop_at);
        let (at, point) = open.min_by_key(|(_, point)| (share(point), point.x))?;
        let work = if point.tally.trials == 0 { FIRST_BATCH_WORK } else { BATCH_WORK };
        let count = ((work / point.work_per_trial()) as u64).clamp(1, point.stop_at - point.issued);
        let batch = Batch { trials: point.trials, extra: point.extra, first: point.issued, count };
        point.issued += count;
        Some((at, batch))
    }

    /// Stops each point where the scenario's `done` key says, if it has one.
    pub fn stop_as_in(&mut self, scenario: &Scenario) -> Result<()> {
        let Some(done) = scenario.get("done") else { return Ok(()) };
        if scenario.list("done").count() != self.points.len() {
            let cure = format!(
                "give one number for each of the {} points, or leave it out.",
                self.points.len()
            );
            return Err(Error::value("done", done, &cure));
        }
        for (point, done) in self.points.iter_mut().zip(scenario.list("done")) {
            point.stop_at = done.parse().unwrap_or(0).min(point.planned);
        }
        Ok(())
    }

    /// Issues again the batches that were never added. The others must have been added in order.
    pub fn resume(&mut self, to_end: bool) {
        for point in &mut self.points {
            point.issued = point.tally.trials;
            point.stop_at = if to_end { point.planned } else { point.stop_at };
        }
    }

    /// Runs whatever is left on this thread.
    pub fn finish(&mut self) -> Result<()> {
        self.points.iter().try_for_each(|point| point.scenario.check_links())?;
        while let Some((at, batch)) = self.next_batch() {
            let mut runner = Runner::new(&self.points[at].scenario, batch)?;
            while !runner.advance(u64::MAX) {}
            self.points[at].tally.absorb(&runner.tally);
        }
        Ok(())
    }

    fn work(&self, trials: impl Fn(&Point) -> u64) -> f64 {
        self.points.iter().map(|point| trials(point) as f64 * point.work_per_trial()).sum()
    }

    /// About how many messages it takes in all.
    pub fn planned_work(&self) -> f64 {
        self.work(|point| point.planned)
    }

    /// The memory that one worker needs.
    pub fn bytes(&self) -> f64 {
        self.points.iter().map(|point| point.bytes).fold(0.0, f64::max)
    }

    /// How many of the `wanted` workers can run at once in `room` bytes. One always can.
    pub fn workers(&self, wanted: u32, room: f64) -> u32 {
        wanted.min(((room / self.bytes()) as u32).max(1))
    }

    /// The share of the work that is done.
    pub fn progress(&self) -> f64 {
        self.work(|point| point.tally.trials) / self.planned_work().max(1.0)
    }

    /// Trials done, and planned.
    pub fn trials(&self) -> (u64, u64) {
        let add = |(done, all), point: &Point| (done + point.tally.trials, all + point.planned);
        self.points.iter().fold((0, 0), add)
    }

    pub fn summaries(&self) -> Vec<Summary> {
        self.points.iter().map(Summary::of).collect()
    }
}

/// The experiment of the API and the crate. Unlike Measure's, it keeps listed labels and, unless
/// there are `sizes` here or in the scenario, the scenario's size.
pub fn as_given(scenario: &Scenario, trials: Trials, sizes: &[u32]) -> Result<Experiment> {
    let own = scenario.setup().spec().id;
    let mut bases = vec![scenario.bare()];
    for id in scenario.list("compare").filter(|&id| id != "none" && id != own) {
        bases
            .push(bases[0].rival(id).map_err(|error| Error::value("compare", id, &error.message))?);
    }
    let bases = cases::if_asked(scenario, bases)?;
    if let Some(of) = scenario.get("sweep").filter(|&of| of != "n") {
        if !sizes.is_empty() {
            let cure =
                format!("this scenario sweeps {of}, at one size. Set the size with topology.");
            return Err(Error::value("sizes", &joined(sizes, ","), &cure));
        }
        let mut sweep = Sweep::new(scenario)?;
        (sweep.bases, sweep.trials) = (bases, trials);
        return sweep.experiment();
    }
    if let Some(values) = scenario.get("values") {
        let cure = "say what to sweep with sweep, or use sizes for node counts.";
        return Err(Error::value("values", values, cure));
    }
    let own: Vec<u32> = scenario.list("sizes").filter_map(|n| n.parse().ok()).collect();
    let (sizes, mut points) = (if sizes.is_empty() { &own } else { sizes }, Vec::new());
    for base in &bases {
        let base = base.with(&[("chart", scenario.get("chart").unwrap_or(""))])?;
        points.extend(Experiment::over_sizes(&base, trials, sizes)?.points);
    }
    Experiment::new(points)
}

/// Runs `trials` of a scenario at each of `sizes`, on this thread. With no `sizes`, the scenario's
/// own apply. It honours `compare`, `sweep` and `values`.
pub fn experiment(scenario: &Scenario, trials: Trials, sizes: &[u32]) -> Result<Vec<Summary>> {
    let mut experiment = as_given(scenario, trials, sizes)?;
    experiment.finish()?;
    Ok(experiment.summaries())
}
