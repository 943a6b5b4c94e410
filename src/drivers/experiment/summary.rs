//! A point's tally as plain data.

use super::cases;
use super::point::{Metric, Moments, Notable, Point, Rate};
use crate::engine::{Quantity, Rigour};
use crate::text::joined;
use crate::theory::curves;
use serde::Serialize;

/// One point of an experiment. The statistics at its top level are of messages.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// The algorithm's id.
    pub algorithm: &'static str,
    /// Their order, such as `random` or `descending`, or else `listed`.
    pub labels: &'static str,
    /// The number of nodes.
    pub n: u32,
    /// The swept value, which is `n` unless something else is swept.
    pub x: u32,
    /// The runs that were made.
    pub trials: u64,
    /// Elections that failed. They are left out of all the statistics.
    pub failures: u64,
    /// Those of the failures that reached `limit`.
    pub cut_off: u64,
    /// Those of the failures that `until` stopped before they could be judged.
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
    /// The exact mean over random labels, where a formula gives it.
    pub theory: Option<f64>,
    /// Links to the run with the fewest messages, the one with the most, and the first that failed.
    pub best_run: Option<String>,
    /// A link to the run with the most messages.
    pub worst_run: Option<String>,
    /// A link to a run that failed.
    pub failed_run: Option<String>,
}

fn as_object<S: serde::Serializer>(counts: &[(u64, u64)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(counts.iter().map(|(messages, trials)| (messages.to_string(), trials)))
}

impl Summary {
    pub(crate) fn of(point: &Point) -> Self {
        let (setup, tally) = (point.scenario.setup(), &point.tally);
        let Moments { mean, variance, min, max, interval } = point.messages();
        let link = |trial| point.trial(trial).and_then(|scenario| scenario.to_link()).ok();
        let Notable { best, worst, failed } = point.notable(Metric::Messages);
        let (exact_mean, exact_variance) = point.fractions().unzip();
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
            histogram: tally.distribution(),
            time: point.time(),
            time_theory: curves::value(setup, Rigour::Estimate, Quantity::Time),
            split_votes: point.split_votes(),
            bits: point.bits(),
            exact_mean,
            exact_variance,
            theory: curves::value(setup, Rigour::Exact, Quantity::Mean),
            best_run: best.and_then(link),
            worst_run: worst.and_then(link),
            failed_run: failed.and_then(link),
        }
    }
}

/// A row for each point. It holds only numbers and the catalogue's own ids.
pub fn to_csv(summaries: &[Summary], swept: &str) -> String {
    let has_bits = summaries.iter().any(|s| s.bits.is_some());
    let has_terms = summaries.iter().any(|s| s.split_votes.is_some());
    let has_cases = summaries.iter().any(|s| s.labels != summaries[0].labels);
    let row = |s: &Summary| {
        let count = |count: Option<u64>| count.map(|count| count as f64);
        let numbers = [s.mean, s.variance, s.interval.map(|i| i.0), s.interval.map(|i| i.1)];
        let messages = [count(s.min), count(s.max), s.theory];
        let time = [s.time.mean, count(s.time.min), count(s.time.max)];
        let cell = |number: Option<f64>| number.map_or_else(String::new, |n| n.to_string());
        let bits =
            s.bits.into_iter().flat_map(|bits| [bits.mean, count(bits.min), count(bits.max)]);
        let (share, theory) = s.split_votes.map(|rate| (rate.share, rate.theory)).unzip();
        let terms = [s.time_theory, share, theory.flatten()].into_iter().filter(|_| has_terms);
        let cells =
            numbers.into_iter().chain(messages).chain(time).chain(bits).chain(terms).map(cell);
        let cells = joined(cells.chain(has_cases.then(|| s.labels.into())), ",");
        let x = if swept == "n" { String::new() } else { format!("{},", s.x) };
        format!("{},{},{x}{},{},{cells}\n", s.algorithm, s.n, s.trials, s.failures)
    };
    let swept = if swept == "n" { String::new() } else { format!("{swept},") };
    format!(
        "algorithm,n,{swept}trials,failures,mean,variance,ci95_low,ci95_high,min,max,theory_mean,\
         time_mean,time_min,time_max{}{}{}\n{}",
        if has_bits { ",bits_mean,bits_min,bits_max" } else { "" },
        if has_terms { ",time_theory,split_votes,split_votes_theory" } else { "" },
        if has_cases { ",labels" } else { "" },
        summaries.iter().map(row).collect::<String>()
    )
}
