//! An experiment's results, as all of Measure's charts read them.

use crate::Scenario;
use crate::drivers::experiment::{Experiment, Metric, Point, Sweep, cases};
use crate::scenario::choices::{Axes, ChartKind, Swept};
use crate::text::grouped;
use crate::view::charts::Spot;
use crate::view::draw::palette::Palette;

pub struct Measure<'a> {
    pub sweep: &'a Sweep,
    pub experiment: &'a Experiment,
    /// Its `chart`, `at`, `axes` and `per` keys say what to draw.
    pub scenario: &'a Scenario,
    pub palette: &'a Palette,
}

pub fn spot(x: f64, y: f64, text: String) -> Spot {
    Spot { x, y, text, trial: None, link: None }
}

impl Measure<'_> {
    pub fn log(&self) -> bool {
        self.scenario.given().display.axes == Some(Axes::Log)
    }

    pub fn chart_kind(&self) -> ChartKind {
        self.scenario.given().display.chart.unwrap_or(ChartKind::Messages)
    }

    /// One series' points, with their places in the experiment.
    pub fn points_of(&self, base: &Scenario) -> impl Iterator<Item = (u32, &Point)> + Clone {
        let points = (0..).zip(&self.experiment.points);
        points.filter(move |(_, point)| cases::same_series(&point.scenario, base))
    }

    pub fn metric(&self) -> Metric {
        match self.chart_kind() {
            ChartKind::Time => Metric::Time,
            ChartKind::Bits => Metric::Bits,
            _ => Metric::Messages,
        }
    }

    /// What is swept, with its unit.
    pub fn swept_title(&self) -> &'static str {
        match self.sweep.of {
            Swept::Timeout if self.sweep.widens_timeouts() => "the width of the time-out range",
            Swept::Timeout => "the time-out",
            Swept::Loss => "loss, %",
            Swept::Crashed => "crashed nodes",
            Swept::K => "$k$",
            of => of.word(),
        }
    }

    pub fn series_name(&self, scenario: &Scenario) -> String {
        self.experiment.series_name(scenario)
    }

    /// Whose a line is, for the legend. With only one series, that goes without saying.
    pub fn owner(&self, scenario: &Scenario) -> String {
        if self.sweep.bases.len() > 1 { self.series_name(scenario) } else { String::new() }
    }

    pub fn named(&self, point: &Point) -> String {
        let name = self.series_name(&point.scenario);
        format!("{name}, {} = {}", self.sweep.of.word(), grouped(point.x.into()))
    }

    /// Why the first of these points that has no statistics has none. Empty if all have them.
    pub fn bias<'a>(&self, points: impl IntoIterator<Item = &'a Point>) -> String {
        let said = |point: &Point| Some(format!("{}: {}", self.named(point), point.bias()?));
        points.into_iter().find_map(said).unwrap_or_default()
    }
}
