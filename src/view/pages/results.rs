//! An experiment's results, as all of Measure's charts read them.

use crate::Scenario;
use crate::drivers::experiment::{Experiment, Metric, Point, Sweep, cases};
use crate::engine::{Curve, Labels, Quantity, Rigour};
use crate::text::grouped;
use crate::theory::curves;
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
        let points = (0..).zip(&self.experiment.points);
        points.filter(move |(_, point)| cases::same_series(&point.scenario, base))
    }

    pub fn metric(&self) -> Metric {
        match self.scenario.get("chart") {
            Some("time") => Metric::Time,
            Some("bits") => Metric::Bits,
            _ => Metric::Messages,
        }
    }

    /// The algorithm's name and, where cases are side by side, the case's.
    pub fn series_name(&self, scenario: &Scenario) -> String {
        let setup = scenario.setup();
        if !self.sweep.has_cases || setup.spec().anonymous {
            return setup.spec().name.into();
        }
        let order = cases::order(setup);
        let one_way = scenario.get("directions").is_some_and(|way| way.len() == 1);
        format!("{}, {order}{}", setup.spec().name, if one_way { " and one way" } else { "" })
    }

    /// Whose a line is, for the legend. With only one series, that goes without saying.
    pub fn owner(&self, scenario: &Scenario) -> String {
        if self.sweep.bases.len() > 1 { self.series_name(scenario) } else { String::new() }
    }

    /// The exact formula for a series' messages: the mean for random labels, and for any other
    /// order the one that all its points lie on, such as the worst case.
    pub fn own_curve(&self, scenario: &Scenario) -> Option<&'static Curve> {
        let (setup, points) = (scenario.setup(), self.points_of(scenario));
        let fits = |curve: &&Curve| {
            let value = |point: &Point| curves::evaluate(curve, point.scenario.setup());
            let both = |(_, point): (_, &Point)| value(point).zip(point.messages().mean);
            let mut pairs = points.clone().filter_map(both).peekable();
            match curve.of {
                Quantity::Mean if setup.labels == Labels::Random => {
                    points.clone().any(|(_, point)| value(point).is_some())
                }
                Quantity::Mean | Quantity::Fewest | Quantity::Most => {
                    setup.labels != Labels::Random
                        && pairs.peek().is_some()
                        && pairs.all(|(theory, mean)| (theory - mean).abs() < 1e-6)
                }
                _ => false,
            }
        };
        setup.spec().notes.curves.iter().filter(|curve| curve.rigour == Rigour::Exact).find(fits)
    }

    pub fn named(&self, point: &Point) -> String {
        let name = self.series_name(&point.scenario);
        format!("{name}, {} = {}", self.sweep.of, grouped(point.x.into()))
    }

    /// Why the first of these points that has no statistics has none. Empty if all have them.
    pub fn bias<'a>(&self, points: impl IntoIterator<Item = &'a Point>) -> String {
        let said = |point: &Point| Some(format!("{}: {}", self.named(point), point.bias()?));
        points.into_iter().find_map(said).unwrap_or_default()
    }
}
