//! The Measure view's chart, table and exports.

pub use super::results::Measure;

use crate::drivers::experiment::{Extra, Notable, Point, cases, to_csv};
use crate::text::{counted, grouped, joined, rounded};
use crate::theory::curves;
use crate::view::charts::{Chart, Table};
use crate::view::draw::export::Page;
use crate::view::draw::picture::point;

impl Measure<'_> {
    pub fn chart(&self) -> Chart {
        match self.scenario.get("chart").unwrap_or("messages") {
            "distribution" => self.distribution(),
            "tail" => self.tail(),
            "ranks" => self.ranks(),
            "splits" => self.split_votes(),
            _ => self.against_sweep(),
        }
    }

    /// Each point's best, worst and failed trial, by the quantity that the chart shows.
    pub fn notable(&self) -> Vec<Notable> {
        self.experiment.points.iter().map(|point| point.notable(self.metric())).collect()
    }

    /// The numbers behind the chart, for every point.
    pub fn csv(&self) -> String {
        type Rows = fn(&Point) -> Vec<String>;
        let (head, rows): (_, Rows) = match self.scenario.get("chart") {
            Some("distribution" | "tail") => ("messages,trials,share", |point| {
                let all = point.tally.successes() as f64;
                let row =
                    |(messages, trials)| format!("{messages},{trials},{}", trials as f64 / all);
                point.tally.distribution().into_iter().map(row).collect()
            }),
            Some("ranks") => ("rank,mean_hops", |point| {
                let all = point.tally.successes() as f64;
                let row = |(rank, &hops)| format!("{rank},{}", hops as f64 / all);
                (1..)
                    .zip(&point.tally.extra)
                    .filter(|_| point.extra == Extra::Ranks)
                    .map(row)
                    .collect()
            }),
            _ => return to_csv(&self.experiment.summaries(), &self.sweep.of),
        };
        let swept = |text: &dyn std::fmt::Display| match &self.sweep.of[..] {
            "n" => String::new(),
            _ => format!("{text},"),
        };
        let case = |text| if self.sweep.has_cases { format!(",{text}") } else { String::new() };
        let mut lines =
            vec![format!("algorithm,n,{}{head}{}", swept(&self.sweep.of), case("labels"))];
        for point in self.experiment.points.iter().filter(|point| point.has_statistics()) {
            let setup = point.scenario.setup();
            let start = format!("{},{},{}", setup.spec().id, setup.nodes(), swept(&point.x));
            lines.extend(
                rows(point).iter().map(|row| format!("{start}{row}{}", case(cases::order(setup)))),
            );
        }
        joined(lines, "\n") + "\n"
    }

    /// The chart as a figure that can stand alone.
    pub fn svg(&self) -> String {
        let (chart, size) = (self.chart(), point(900.0, 560.0));
        let trials = self.experiment.points.iter().map(|point| point.tally.trials);
        let (least, most) = (trials.clone().min().unwrap_or(0), trials.max().unwrap_or(0));
        let from = if least < most { format!("{} to ", grouped(least)) } else { String::new() };
        let conventions = super::conventions::of_sweep(self.sweep);
        let caption = format!("{from}{} at each point. {conventions}", counted(most, "trial"));
        let mut page = Page::new(self.palette);
        page.add(&chart.title, &chart.draw(size, self.palette).svg, size, &caption);
        page.svg()
    }

    /// The numbers behind the charts, a row for each point.
    pub fn table(&self) -> Table {
        let head = [
            "algorithm",
            &self.sweep.of,
            "trials",
            "failed",
            "mean",
            "95% ±",
            "theory",
            "deviation",
            "ticks",
        ];
        let has_terms = self.sweep.bases.iter().any(|base| base.setup().spec().has_terms);
        let text = |value: Option<f64>| value.map_or_else(|| "–".into(), rounded);
        let row = |point: &Point, curve: Option<_>| {
            let (messages, setup) = (point.messages(), point.scenario.setup());
            let exact = point.fractions().filter(|exact| exact.0.contains('/'));
            let mut row = vec![
                self.series_name(&point.scenario),
                grouped(point.x.into()),
                grouped(point.tally.trials),
                grouped(point.tally.failures),
                exact.map_or_else(String::new, |exact| format!("{} = ", exact.0))
                    + &text(messages.mean),
                text(messages.interval.map(|(low, high)| (high - low) / 2.0)),
                text(curve.and_then(|curve| curves::evaluate(curve, setup))),
                text(messages.variance.map(f64::sqrt)),
                text(point.time().mean),
            ];
            row.extend(point.bits().map(|bits| text(bits.mean)));
            let splits = point.split_votes().map(|rate| 100.0 * rate.share);
            row.extend(has_terms.then(|| text(splits)));
            row
        };
        let mut table = Table::new(&head);
        table
            .head
            .extend(self.experiment.points.first().and_then(Point::bits).map(|_| "bits".into()));
        table.head.extend(has_terms.then(|| "split votes, %".into()));
        for series in
            self.experiment.points.chunk_by(|a, b| cases::same_series(&a.scenario, &b.scenario))
        {
            let curve = self.own_curve(&series[0].scenario);
            table.rows.extend(series.iter().map(|point| row(point, curve)));
        }
        table
    }
}
