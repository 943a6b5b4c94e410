//! An experiment's results, as all of Measure's charts read them.

use crate::Scenario;
use crate::drivers::experiment::{Experiment, Point, Sweep};
use crate::engine::Labels;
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
    Spot { x, y, text, trial: None }
}

impl Measure<'_> {
    pub fn log(&self) -> bool {
        self.scenario.get("axes") == Some("log")
    }

    /// One algorithm's points, with their places in the experiment.
    pub fn points_of(&self, base: &Scenario) -> impl Iterator<Item = (u32, &Point)> + Clone {
        let id = base.setup().spec().id;
        (0..).zip(&self.experiment.points).filter(move |(_, p)| p.scenario.setup().spec().id == id)
    }

    pub fn named(&self, point: &Point) -> String {
        let name = &point.scenario.setup().spec().name;
        format!("{name}, {} = {}", self.sweep.of, grouped(point.x.into()))
    }

    pub fn labels_are_random(&self) -> bool {
        self.sweep.bases[0].setup().labels == Labels::Random
    }

    /// Why the first of these points that has no statistics has none. Empty if all have them.
    pub fn bias<'a>(&self, points: impl IntoIterator<Item = &'a Point>) -> String {
        let said = |point: &Point| Some(format!("{}: {}", self.named(point), point.bias()?));
        points.into_iter().find_map(said).unwrap_or_default()
    }
}
