//! Many runs of a scenario, and their statistics. An [`Experiment`] hands out batches of trials, which
//! may be run anywhere and in any order; the sums are integers, so the result is the same.

mod batch;
pub mod cases;
#[cfg(feature = "web")]
mod control;
#[cfg(feature = "web")]
mod csv;
mod extremes;
mod point;
mod summary;
mod sweep;
mod table;
mod tally;
mod work;

pub use batch::{Extra, Runner, TrialBatch, Trials};
#[cfg(feature = "web")]
pub use extremes::{can_search, searched};
pub use point::{AtLeast, Moments, Point, Rate};
#[cfg(feature = "web")]
pub use point::{Metric, Notable};
pub use summary::Summary;
pub use sweep::Sweep;
#[cfg(feature = "web")]
pub use tally::Extreme;
#[cfg(test)]
pub use tally::Tally;

use crate::drivers::task::Task;
use crate::engine::{Curve, Labels, Quantity, Rigour};
use crate::scenario::choices::Swept;
use crate::theory::curves;
use crate::{Result, Scenario};

/// Messages and nodes in a batch: some tens of milliseconds. The first batch is smaller, to show soon.
const BATCH_WORK: f64 = 6e6;
const FIRST_BATCH_WORK: f64 = 2e5;
/// How far a formula's value may be from a count that it equals.
const ROUNDING: f64 = 1e-6;

pub struct Experiment {
    /// Series by series.
    pub points: Vec<Point>,
    swept: Swept,
    has_cases: bool,
    has_terms: bool,
}

impl Experiment {
    /// Refuses an experiment that would take many hours.
    pub fn new(points: Vec<Point>) -> Result<Self> {
        let has_terms = points.iter().any(|point| point.scenario.setup().spec().has_terms);
        let experiment = Self { points, swept: Swept::Nodes, has_cases: false, has_terms };
        work::refuse_endless(experiment.planned_work())?;
        Ok(experiment)
    }

    /// The scenario at each of `sizes`, or at its own size if there are none.
    #[cfg(test)]
    pub fn over_sizes(scenario: &Scenario, trials: Trials, sizes: &[u32]) -> Result<Self> {
        Sweep::as_given(scenario, trials, sizes)?.experiment()
    }

    /// The next batch to run, for the point that is furthest behind. An enumeration has no mean
    /// until it is complete, so enumerations are run one after another, smallest first.
    pub fn next_batch(&mut self) -> Option<(usize, TrialBatch)> {
        let share = |point: &Point| match point.trials {
            Trials::All => 0,
            Trials::Sampled(_) => (point.issued as f64 / point.planned as f64).to_bits(),
        };
        let open = self.points.iter_mut().enumerate().filter(|(_, p)| p.issued < p.stop_at);
        let (at, point) = open.min_by_key(|(_, point)| (share(point), point.x))?;
        let work = if point.tally.trials == 0 { FIRST_BATCH_WORK } else { BATCH_WORK };
        let count = ((work / point.work_per_trial()) as u64).clamp(1, point.stop_at - point.issued);
        let batch =
            TrialBatch { trials: point.trials, extra: point.extra, first: point.issued, count };
        point.issued += count;
        Some((at, batch))
    }

    /// The next point whose best and worst labels should be searched for. Each waits until its
    /// first trials are under way, since those are quicker to show.
    pub fn next_search(&mut self) -> Option<usize> {
        let is_due = |point: &Point| {
            point.wants_search
                && !point.is_search_issued
                && (point.issued > 0 || point.stop_at == 0)
        };
        let at = self.points.iter().position(is_due)?;
        self.points[at].is_search_issued = true;
        Some(at)
    }

    /// Runs whatever is left on this thread.
    pub fn finish(&mut self) -> Result<()> {
        self.points.iter().try_for_each(|point| point.scenario.check_links())?;
        while let Some((at, batch)) = self.next_batch() {
            let mut runner = Runner::new(&self.points[at].scenario, batch)?;
            while !runner.advance(u64::MAX) {}
            self.points[at].tally.absorb(&runner.tally);
        }
        while let Some(at) = self.next_search() {
            let point = &mut self.points[at];
            let search = Task::new(|fuel| extremes::searched(point.scenario.clone(), fuel));
            point.tally.absorb(&search.finish());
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

    /// The algorithm's name and, unless it goes without saying, the order of the labels.
    pub fn series_name(&self, scenario: &Scenario) -> String {
        let setup = scenario.setup();
        let is_ordered = !matches!(setup.labels, Labels::Random | Labels::Listed { .. });
        if (self.has_cases || is_ordered) && !setup.spec().anonymous {
            format!("{}, {}", setup.spec().name, cases::name(scenario))
        } else {
            setup.spec().name.into()
        }
    }

    /// For labels that are not random: the exact formula that all the points of their series lie
    /// on, such as the worst case.
    pub fn attained_curve(&self, scenario: &Scenario) -> Option<&'static Curve> {
        let setup = scenario.setup();
        if setup.labels == Labels::Random {
            return None;
        }
        let series = self.points.iter().filter(|it| cases::same_series(&it.scenario, scenario));
        let is_attained = |curve: &&Curve| {
            let gap = |point: &Point| {
                Some(curves::evaluate(curve, point.scenario.setup())? - point.messages().mean?)
            };
            let mut gaps = series.clone().filter_map(gap).peekable();
            curve.rigour == Rigour::Exact
                && matches!(curve.of, Quantity::Mean | Quantity::Fewest | Quantity::Most)
                && gaps.peek().is_some()
                && gaps.all(|gap| gap.abs() < ROUNDING)
        };
        setup.spec().notes.curves.iter().find(is_attained)
    }

    pub fn summaries(&self) -> Vec<Summary> {
        self.summaries_with(Summary::of)
    }

    fn summaries_with(&self, summarise: fn(&Point) -> Summary) -> Vec<Summary> {
        let mut summaries = Vec::new();
        for series in self.points.chunk_by(|a, b| cases::same_series(&a.scenario, &b.scenario)) {
            let attained = self.attained_curve(&series[0].scenario);
            for point in series {
                let mut summary = summarise(point);
                if let Some(curve) = attained {
                    summary.theory = curves::evaluate(curve, point.scenario.setup());
                }
                summary.row = table::row(self, point, &summary);
                summaries.push(summary);
            }
        }
        summaries
    }
}

/// Runs `trials` of a scenario at each of `sizes`, on this thread. With no `sizes`, the scenario's
/// own apply. It honours `compare`, `sweep` and `values`.
pub fn experiment(scenario: &Scenario, trials: Trials, sizes: &[u32]) -> Result<Vec<Summary>> {
    let mut experiment = Sweep::as_given(scenario, trials, sizes)?.experiment()?;
    experiment.finish()?;
    Ok(experiment.summaries())
}
