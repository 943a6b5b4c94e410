//! A point's tally as plain data.

use super::tally::Sums;
use super::{Point, Trials};
use crate::engine::{Quantity, Rigour};
use crate::text::joined;
use crate::theory::{curves, statistics};
use serde::Serialize;

/// The statistics of one quantity, over the elections that succeeded; null if none did.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Moments {
    pub mean: Option<f64>,
    /// Of the whole population for "all", and otherwise the unbiased estimate.
    pub variance: Option<f64>,
    pub min: Option<u64>,
    pub max: Option<u64>,
    /// The 95% confidence interval of the mean.
    pub interval: Option<(f64, f64)>,
}

impl Moments {
    fn of(sums: &Sums, point: &Point) -> Self {
        let (count, exhaustive) = (point.tally.successes(), point.is_exhausted());
        if count == 0 {
            return Self::default();
        }
        let mean = sums.sum as f64 / count as f64;
        let freedom = if exhaustive { count } else { (count - 1).max(1) };
        let variance = spread(sums, count) as f64 / count as f64 / freedom as f64;
        let margin = match count {
            _ if exhaustive => Some(0.0),
            // The first part of an enumeration is no random sample.
            _ if point.trials == Trials::All => None,
            1 => None,
            _ => Some(statistics::student_95(freedom) * (variance / count as f64).sqrt()),
        };
        Self {
            mean: Some(mean),
            variance: Some(variance),
            min: Some(sums.least.0),
            max: Some(sums.most.0),
            interval: margin.map(|margin| (mean - margin, mean + margin)),
        }
    }
}

/// The count squared times the population's variance, exactly.
fn spread(sums: &Sums, count: u64) -> u128 {
    // About the least value, the products stay small; they may wrap on the way there.
    let (count, least) = (u128::from(count), u128::from(sums.least.0));
    let above = sums.sum - count * least;
    let squares = sums.squares.wrapping_sub(least.wrapping_mul(sums.sum + above));
    count.saturating_mul(squares).saturating_sub(above.saturating_mul(above))
}

/// One point of an experiment. The statistics at its top level are of messages.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub algorithm: &'static str,
    pub n: u32,
    /// The swept value, which is `n` unless something else is swept.
    pub x: u32,
    pub trials: u64,
    /// Elections that failed. They are left out of all the statistics.
    pub failures: u64,
    pub mean: Option<f64>,
    /// Of the whole population for "all", and otherwise the unbiased estimate.
    pub variance: Option<f64>,
    pub min: Option<u64>,
    pub max: Option<u64>,
    /// The 95% confidence interval of the mean.
    pub interval: Option<(f64, f64)>,
    /// How many elections needed each number of messages.
    #[serde(serialize_with = "as_object")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<string, number>"))]
    pub histogram: Vec<(u64, u64)>,
    pub time: Moments,
    /// For "all", as fractions in lowest terms.
    pub exact_mean: Option<String>,
    pub exact_variance: Option<String>,
    /// The exact mean over random labels, where a formula gives it.
    pub theory: Option<f64>,
    /// Links to the cheapest run, the dearest, and the first that failed.
    pub best_run: Option<String>,
    pub worst_run: Option<String>,
    pub failed_run: Option<String>,
}

fn as_object<S: serde::Serializer>(counts: &[(u64, u64)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(counts.iter().map(|(messages, trials)| (messages.to_string(), trials)))
}

impl Point {
    fn is_exhausted(&self) -> bool {
        self.trials == Trials::All && self.is_complete()
    }

    pub fn messages(&self) -> Moments {
        Moments::of(&self.tally.messages, self)
    }

    pub fn time(&self) -> Moments {
        Moments::of(&self.tally.time, self)
    }

    /// The mean and the variance of the messages as fractions, once every case has been run.
    pub fn fractions(&self) -> Option<(String, String)> {
        let (sums, count) = (&self.tally.messages, self.tally.successes());
        (self.is_exhausted() && count > 0).then(|| {
            let variance = statistics::fraction(spread(sums, count), u128::from(count).pow(2));
            (statistics::fraction(sums.sum, count.into()), variance)
        })
    }
}

impl Summary {
    pub fn of(point: &Point) -> Self {
        let (setup, tally) = (point.scenario.setup(), &point.tally);
        let Moments { mean, variance, min, max, interval } = point.messages();
        let link = |trial| point.trial(trial).and_then(|scenario| scenario.to_link()).ok();
        let (exact_mean, exact_variance) = point.fractions().unzip();
        Self {
            algorithm: setup.spec().id,
            n: setup.nodes(),
            x: point.x,
            trials: tally.trials,
            failures: tally.failures,
            mean,
            variance,
            min,
            max,
            interval,
            histogram: tally.distribution(),
            time: point.time(),
            exact_mean,
            exact_variance,
            theory: curves::value(setup, Rigour::Exact, Quantity::Mean),
            best_run: min.and_then(|_| link(tally.messages.least.1)),
            worst_run: max.and_then(|_| link(tally.messages.most.1)),
            failed_run: tally.first_failure.and_then(link),
        }
    }
}

/// A row for each point. It holds only numbers and the registry's own ids.
pub fn to_csv(summaries: &[Summary], swept: &str) -> String {
    let row = |s: &Summary| {
        let count = |count: Option<u64>| count.map(|count| count as f64);
        let numbers = [s.mean, s.variance, s.interval.map(|i| i.0), s.interval.map(|i| i.1)];
        let messages = [count(s.min), count(s.max), s.theory];
        let time = [s.time.mean, count(s.time.min), count(s.time.max)];
        let cell = |number: Option<f64>| number.map_or_else(String::new, |n| n.to_string());
        let cells = joined(numbers.into_iter().chain(messages).chain(time).map(cell), ",");
        let x = if swept == "n" { String::new() } else { format!("{},", s.x) };
        format!("{},{},{x}{},{},{cells}\n", s.algorithm, s.n, s.trials, s.failures)
    };
    let swept = if swept == "n" { String::new() } else { format!("{swept},") };
    format!(
        "algorithm,n,{swept}trials,failures,mean,variance,ci95_low,ci95_high,min,max,theory_mean,\
         time_mean,time_min,time_max\n{}",
        summaries.iter().map(row).collect::<String>()
    )
}
