//! The table of an experiment's results, as Measure and the command line show it. Every figure
//! comes from the point's [`Summary`].

use super::{Experiment, Extra, Point, Summary};
use crate::text::{grouped, rounded};

/// Each cell, after the heading of its column.
type Row = Vec<(String, String)>;

const MISSING: &str = "–";

/// A row for people to read.
pub(super) fn row(experiment: &Experiment, point: &Point, summary: &Summary) -> Row {
    let figure = |value: Option<f64>| value.map_or(MISSING.into(), rounded);
    let count = |value: Option<u64>| value.map_or(MISSING.into(), grouped);
    let mean = |value: Option<f64>, at_least: Option<f64>| match at_least {
        Some(bound) => format!("≥ {}", rounded(bound)),
        None => figure(value),
    };
    let messages = match summary.exact_mean.as_ref().filter(|exact| exact.contains('/')) {
        Some(fraction) => format!("{fraction} = {}", figure(summary.mean)),
        None => mean(summary.mean, summary.at_least.map(|bound| bound.messages)),
    };
    let mut row = vec![
        ("algorithm", experiment.series_name(&point.scenario)),
        (experiment.swept.word(), grouped(summary.x.into())),
        ("trials", grouped(summary.trials)),
        ("failed", grouped(summary.failures)),
        ("mean", messages),
        ("95% ±", figure(summary.interval.map(|(low, high)| (high - low) / 2.0))),
        ("theory", figure(summary.theory)),
        ("deviation", figure(summary.variance.map(f64::sqrt))),
        ("fewest", count(summary.min)),
        ("most", count(summary.max)),
        ("ticks", mean(summary.time.mean, summary.at_least.map(|bound| bound.time))),
    ];
    if point.extra == Extra::Bits {
        row.push(("bits", figure(summary.bits.and_then(|bits| bits.mean))));
    }
    if experiment.has_terms {
        row.push(("median ticks", count(summary.time_median)));
        row.push(("split votes, %", figure(summary.split_votes.map(|rate| 100.0 * rate.share))));
    }
    row.into_iter().map(|(heading, cell)| (heading.into(), cell)).collect()
}
