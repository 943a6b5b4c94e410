//! The Measure view's chart, table and exports.

pub use super::results::Measure;

use crate::drivers::experiment::Notable;
use crate::scenario::choices::ChartKind;
use crate::text::{counted, grouped};
use crate::view::charts::{Chart, Table};
use crate::view::draw::export::Page;
use crate::view::draw::picture::point;

impl Measure<'_> {
    pub fn chart(&self) -> Chart {
        match self.chart_kind() {
            ChartKind::Distribution => self.distribution(),
            ChartKind::Tail => self.tail(),
            ChartKind::Ranks => self.ranks(),
            ChartKind::Splits => self.split_votes(),
            ChartKind::Messages | ChartKind::Time | ChartKind::Bits => self.against_sweep(),
        }
    }

    /// Each point's best, worst and failed trial, by the quantity that the chart shows.
    pub fn notable(&self) -> Vec<Notable> {
        self.experiment.points.iter().map(|point| point.notable(self.metric())).collect()
    }

    /// The numbers behind the chart, for every point.
    pub fn csv(&self) -> String {
        match self.chart_kind() {
            ChartKind::Distribution | ChartKind::Tail => self.experiment.distribution_csv(),
            ChartKind::Ranks => self.experiment.ranks_csv(),
            _ => self.experiment.csv(),
        }
    }

    /// The chart as a figure that can stand alone.
    pub fn svg(&self) -> String {
        let chart = self.chart();
        let size = point(900.0, 560.0);
        let trials = self.experiment.points.iter().map(|point| point.tally.trials);
        let least = trials.clone().min().unwrap_or(0);
        let most = trials.max().unwrap_or(0);
        let from = if least < most { format!("{} to ", grouped(least)) } else { String::new() };
        let conventions = super::conventions::of_sweep(self.sweep);
        let caption = format!("{from}{} at each point. {conventions}", counted(most, "trial"));
        let mut page = Page::new(self.palette);
        page.add(&chart.title, &chart.draw(size, self.palette).svg, size, &caption);
        page.svg()
    }

    /// The numbers behind the charts, a row for each point.
    pub fn table(&self) -> Table {
        let mut table = Table::default();
        for summary in self.experiment.rows() {
            let (head, cells) = summary.row.into_iter().unzip();
            table.head = head;
            table.rows.push(cells);
        }
        table
    }
}
