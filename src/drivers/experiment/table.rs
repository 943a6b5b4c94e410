//! The table of an experiment's results, as Measure and the command line show it and as CSV. Every
//! figure comes from the point's [`Summary`].

use super::{Experiment, Extra, Point, Summary, cases};
use crate::scenario::choices::Swept;
use crate::text::{grouped, joined, rounded};

/// Each cell, after the heading of its column.
type Row = Vec<(String, String)>;

const MISSING: &str = "–";

fn has_terms(experiment: &Experiment) -> bool {
    experiment.points.iter().any(|point| point.scenario.setup().spec().has_terms)
}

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
    if has_terms(experiment) {
        row.push(("median ticks", count(summary.time_median)));
        row.push(("split votes, %", figure(summary.split_votes.map(|rate| 100.0 * rate.share))));
    }
    row.into_iter().map(|(heading, cell)| (heading.into(), cell)).collect()
}

fn cell(value: Option<impl ToString>) -> String {
    value.map_or_else(String::new, |value| value.to_string())
}

impl Experiment {
    /// A row for each point. It holds only numbers and the catalogue's own words.
    pub fn csv(&self) -> String {
        let summaries = self.rows();
        let rows = self.points.iter().zip(&summaries);
        csv(rows.map(|(point, summary)| self.csv_row(point, self.statistics(summary))).collect())
    }

    /// A row for each number of messages at each point.
    pub fn distribution_csv(&self) -> String {
        let mut rows = Vec::new();
        for point in self.points.iter().filter(|point| point.has_statistics()) {
            for (messages, trials) in point.tally.distribution() {
                let share = trials as f64 / point.tally.successes() as f64;
                let cells = vec![
                    ("messages", messages.to_string()),
                    ("trials", trials.to_string()),
                    ("share", share.to_string()),
                ];
                rows.push(self.csv_row(point, cells));
            }
        }
        csv(rows)
    }

    /// A row for each rank at each point.
    pub fn ranks_csv(&self) -> String {
        let mut rows = Vec::new();
        for point in self.points.iter().filter(|it| it.has_statistics() && it.extra == Extra::Ranks)
        {
            for (rank, &hops) in (1..).zip(&point.tally.extra) {
                let mean = hops as f64 / point.tally.successes() as f64;
                let cells = vec![("rank", u32::to_string(&rank)), ("mean_hops", mean.to_string())];
                rows.push(self.csv_row(point, cells));
            }
        }
        csv(rows)
    }

    /// `cells`, between the columns that say which point they are of.
    fn csv_row(&self, point: &Point, cells: Cells) -> Cells {
        let setup = point.scenario.setup();
        let mut row = vec![("algorithm", setup.spec().id.into()), ("n", setup.nodes().to_string())];
        if self.swept != Swept::Nodes {
            row.push((self.swept.word(), point.x.to_string()));
        }
        row.extend(cells);
        row.push(("labels", cases::name(&point.scenario)));
        row
    }

    fn statistics(&self, summary: &Summary) -> Cells {
        let mut cells = vec![
            ("trials", summary.trials.to_string()),
            ("failures", summary.failures.to_string()),
            ("mean", cell(summary.mean)),
            ("variance", cell(summary.variance)),
            ("ci95_low", cell(summary.interval.map(|(low, _)| low))),
            ("ci95_high", cell(summary.interval.map(|(_, high)| high))),
            ("min", cell(summary.min)),
            ("max", cell(summary.max)),
            ("theory_mean", cell(summary.theory)),
            ("time_mean", cell(summary.time.mean)),
            ("time_min", cell(summary.time.min)),
            ("time_max", cell(summary.time.max)),
        ];
        if let Some(bits) = summary.bits {
            cells.push(("bits_mean", cell(bits.mean)));
            cells.push(("bits_min", cell(bits.min)));
            cells.push(("bits_max", cell(bits.max)));
        }
        if has_terms(self) {
            cells.extend([
                ("time_theory", cell(summary.time_theory)),
                ("split_votes", cell(summary.split_votes.map(|rate| rate.share))),
                ("split_votes_theory", cell(summary.split_votes.and_then(|rate| rate.theory))),
                ("time_median", cell(summary.time_median)),
                ("mean_at_least", cell(summary.at_least.map(|bound| bound.messages))),
                ("time_mean_at_least", cell(summary.at_least.map(|bound| bound.time))),
            ]);
        }
        cells
    }
}

/// The cells of a row of CSV, each after the name of its column.
type Cells = Vec<(&'static str, String)>;

fn csv(rows: Vec<Cells>) -> String {
    let Some(first) = rows.first() else { return String::new() };
    let mut text = joined(first.iter().map(|(name, _)| name), ",") + "\n";
    for row in &rows {
        text += &joined(row.iter().map(|(_, cell)| cell), ",");
        text.push('\n');
    }
    text
}
