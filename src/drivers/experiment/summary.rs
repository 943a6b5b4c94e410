//! A point's tally as plain data.

use super::cases;
use super::point::{AtLeast, Metric, Moments, Notable, Point, Rate};
use crate::engine::{Labels, Quantity, Rigour};
use crate::theory::curves;
use serde::Serialize;

/// One point of an experiment. The statistics at its top level are of messages.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// The algorithm's id.
    pub algorithm: &'static str,
    /// The order of the labels, such as `random` or `descending`, or else `listed`.
    pub labels: &'static str,
    /// The number of nodes.
    pub n: u32,
    /// The swept value, which is `n` unless something else is swept.
    pub x: u32,
    /// The runs that were made.
    pub trials: u64,
    /// Elections that failed. They are left out of all the statistics.
    pub failures: u64,
    /// The failures that reached `limit`.
    pub cut_off: u64,
    /// The failures that `until` stopped before they could be judged.
    pub undecided: u64,
    /// Why the statistics are null, if the trials are not a fair sample.
    pub bias: Option<String>,
    /// The average number of messages.
    pub mean: Option<f64>,
    /// Of the whole population for "all", and otherwise the unbiased estimate.
    pub variance: Option<f64>,
    /// The fewest messages in any run.
    pub min: Option<u64>,
    /// The most messages in any run.
    pub max: Option<u64>,
    /// The 95% confidence interval of the mean.
    pub interval: Option<(f64, f64)>,
    /// How many elections needed each number of messages.
    #[serde(serialize_with = "as_object")]
    #[cfg_attr(feature = "web", tsify(type = "Record<string, number>"))]
    pub histogram: Vec<(u64, u64)>,
    /// The same statistics, of ticks.
    pub time: Moments,
    /// The median time to elect, if the runs stop at their first leader and half of them had one.
    pub time_median: Option<u64>,
    /// Lower bounds on the means, where there are none because some runs still had no leader.
    pub at_least: Option<AtLeast>,
    /// The estimate of the mean time, where a formula gives one.
    pub time_theory: Option<f64>,
    /// The trials, failed ones too, in which nobody won term 1. Null for an algorithm without terms.
    pub split_votes: Option<Rate>,
    /// Null unless the scenario has `chart=bits`.
    pub bits: Option<Moments>,
    /// For "all", as fractions in lowest terms.
    pub exact_mean: Option<String>,
    /// The variance as a fraction, where every case was run.
    pub exact_variance: Option<String>,
    /// The messages by an exact formula: for random labels the mean, and for any other order the
    /// formula that all the points of that order lie on.
    pub theory: Option<f64>,
    /// A link to the run with the fewest messages.
    pub best_run: Option<String>,
    /// A link to the run with the most messages.
    pub worst_run: Option<String>,
    /// A link to a run that failed.
    pub failed_run: Option<String>,
    /// The point's row in Measure's table: each column's heading, and its text.
    pub row: Vec<(String, String)>,
}

fn as_object<S: serde::Serializer>(counts: &[(u64, u64)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(counts.iter().map(|(messages, trials)| (messages.to_string(), trials)))
}

impl Summary {
    pub(crate) fn of(point: &Point) -> Self {
        let link = |trial| point.trial(trial).and_then(|scenario| scenario.to_link()).ok();
        let Notable { best, worst, failed } = point.notable(Metric::Messages);
        Self {
            histogram: point.tally.distribution(),
            best_run: best.and_then(link),
            worst_run: worst.and_then(link),
            failed_run: failed.and_then(link),
            ..Self::figures_of(point)
        }
    }

    /// Without the histogram and the links.
    pub(super) fn figures_of(point: &Point) -> Self {
        let setup = point.scenario.setup();
        let tally = &point.tally;
        let Moments { mean, variance, min, max, interval } = point.messages();
        let (exact_mean, exact_variance) =
            point.fractions().map(|exact| (exact.mean, exact.variance)).unzip();
        let random_mean = curves::value(setup, Rigour::Exact, Quantity::Mean);
        Self {
            algorithm: setup.spec().id,
            labels: cases::order(setup),
            n: setup.nodes(),
            x: point.x,
            trials: tally.trials,
            failures: tally.failures,
            cut_off: tally.cut_off,
            undecided: tally.undecided,
            bias: point.bias(),
            mean,
            variance,
            min,
            max,
            interval,
            histogram: Vec::new(),
            time: point.time(),
            time_median: point.time_median(),
            at_least: point.at_least(),
            time_theory: curves::value(setup, Rigour::Estimate, Quantity::Time),
            split_votes: point.split_votes(),
            bits: point.bits(),
            exact_mean,
            exact_variance,
            theory: random_mean.filter(|_| setup.labels == Labels::Random),
            best_run: None,
            worst_run: None,
            failed_run: None,
            row: Vec::new(),
        }
    }
}
