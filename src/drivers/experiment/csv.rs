//! An experiment's results as CSV. Like the table's, its statistics come from each [`Summary`].

use super::{Experiment, Extra, Point, Summary, cases};
use crate::scenario::choices::Swept;

fn cell(value: Option<impl ToString>) -> String {
    value.map_or_else(String::new, |value| value.to_string())
}

impl Experiment {
    /// A row for each point. It holds only numbers and the catalogue's own words.
    pub fn csv(&self) -> String {
        let mut names = Vec::new();
        let mut rows = String::new();
        for (point, summary) in self.points.iter().zip(self.rows()) {
            let cells: Vec<String>;
            (names, cells) = self.statistics(&summary).into_iter().unzip();
            rows += &self.csv_row(point, &cells);
        }
        self.csv_head(&names) + &rows
    }

    /// A row for each number of messages at each point.
    pub fn distribution_csv(&self) -> String {
        let mut csv = self.csv_head(&["messages", "trials", "share"]);
        for point in self.points.iter().filter(|point| point.has_statistics()) {
            for (messages, trials) in point.tally.distribution() {
                let share = trials as f64 / point.tally.successes() as f64;
                csv += &self
                    .csv_row(point, &[messages.to_string(), trials.to_string(), share.to_string()]);
            }
        }
        csv
    }

    /// A row for each rank at each point.
    pub fn ranks_csv(&self) -> String {
        let mut csv = self.csv_head(&["rank", "mean_hops"]);
        let ranked = self.points.iter().filter(|point| point.extra == Extra::Ranks);
        for point in ranked.filter(|point| point.has_statistics()) {
            for (rank, &hops) in (1u32..).zip(&point.tally.extra) {
                let mean = hops as f64 / point.tally.successes() as f64;
                csv += &self.csv_row(point, &[rank.to_string(), mean.to_string()]);
            }
        }
        csv
    }

    fn csv_head(&self, names: &[&str]) -> String {
        let swept = self.swept_cell(self.swept.word());
        format!("algorithm,n,{swept}{},labels\n", names.join(","))
    }

    /// `cells`, between the columns that say which point they are of.
    fn csv_row(&self, point: &Point, cells: &[String]) -> String {
        let setup = point.scenario.setup();
        let swept = self.swept_cell(&point.x.to_string());
        let labels = cases::name(&point.scenario);
        format!("{},{},{swept}{},{labels}\n", setup.spec().id, setup.nodes(), cells.join(","))
    }

    /// A sweep of n needs no second column for it.
    fn swept_cell(&self, text: &str) -> String {
        if self.swept == Swept::Nodes { String::new() } else { format!("{text},") }
    }

    /// Each cell, after the name of its column.
    fn statistics(&self, summary: &Summary) -> Vec<(&'static str, String)> {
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
        if self.has_terms {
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
