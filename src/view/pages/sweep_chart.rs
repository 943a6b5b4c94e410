//! Measure's chart of the mean against the swept value, beside the formulas.

use super::cost_chart::MOST_LINEAR_RATIO;
use super::own_curves::own_curves;
use super::results::{Measure, spot};
use crate::Scenario;
use crate::drivers::cost::Goal;
use crate::drivers::experiment::{Extreme, Metric, Moments, Point};
use crate::engine::{Curve, Labels, Quantity, Rigour, Setup, Topology};
use crate::scenario::choices::{Per, Swept};
use crate::text::{counted, grouped, rounded};
use crate::theory::curves;
use crate::view::charts::{Axis, Chart, Failures, Naming, Series, Spot, Style, Whisker};
use crate::view::draw::palette::Colour;
use std::sync::Arc;

/// On larger rings, a formula takes too long to evaluate between the points as well.
const MOST_NODES_INTERPOLATED: u32 = 20_000;
/// A formula is evaluated in so many steps from one point to the next, so that its jumps show.
const STEPS_BETWEEN: u32 = 16;
/// The dearest trials widen the scale by no more than this. Beyond it they would flatten the means.
const WHISKER_ROOM: f64 = 1.4;

/// Where a formula is evaluated.
pub(super) struct Place {
    x: f64,
    setup: Arc<Setup>,
}

/// The heights of a chart's marks and lines, from which its axis is made.
#[derive(Default)]
struct Heights {
    /// The means, and the formulas for them.
    answers: Vec<f64>,
    /// The cheapest and the dearest trials.
    trials: Vec<f64>,
    /// Some formula is a limit on every trial.
    has_limit: bool,
}

fn highest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(0.0, f64::max)
}

fn heights(series: &Series) -> impl Iterator<Item = f64> {
    series.points.iter().map(|&(_, y)| y)
}

impl Measure<'_> {
    pub(super) fn against_sweep(&self) -> Chart {
        let mut chart = Chart {
            title: format!("Mean {} against {}", self.unit(), self.swept_title()),
            note: self.bias(&self.experiment.points),
            ..Chart::default()
        };
        let mut scale = Heights::default();
        let mut extremes = Vec::new();
        for (order, base) in self.sweep.bases.iter().enumerate() {
            let places = self.places(base);
            self.add_series(&mut chart, &mut scale, order, &places);
            for goal in [Goal::Worst, Goal::Best] {
                extremes.extend(self.extreme_marks(order, goal, &places));
            }
        }

        let room = MOST_LINEAR_RATIO * highest(scale.answers.iter().copied());
        let is_far = |series: &Series| highest(heights(series)) > room;
        let has_choice = self.scenario.given().display.axes.is_none() && self.per() == Per::Run;
        let log = self.log() || has_choice && extremes.iter().any(|it| is_far(&it.marks));
        for extreme in extremes {
            if !log && is_far(&extreme.marks) {
                let far = &extreme.description;
                chart.remarks.push(format!("{far} is far above. Logarithmic axes show it."));
                continue;
            }
            scale.answers.extend(extreme.lines.iter().chain([&extreme.marks]).flat_map(heights));
            chart.series.extend(extreme.lines);
            chart.series.push(extreme.marks);
            chart.spots.extend(extreme.spots);
        }

        let most = WHISKER_ROOM * highest(scale.answers.iter().copied());
        let fits = |height: &f64| scale.has_limit || log || *height <= most;
        let shown = scale.trials.iter().copied().filter(fits).chain(scale.answers.iter().copied());
        chart.x = self.swept_axis(log);
        chart.y = Axis::around(&self.unit(), shown, log);
        if self.metric() == Metric::Messages {
            self.add_own_curves(&mut chart);
        }
        chart
    }

    /// Adds one series' means, its formulas for them, and its failures.
    fn add_series(&self, chart: &mut Chart, scale: &mut Heights, order: usize, places: &[Place]) {
        let base = &self.sweep.bases[order];
        let colour = self.colour(order);
        let owner = self.owner(base);
        let name = format!("{}, measured", self.series_name(base));
        let mut means = Series::new(name, Style::Dots(order), colour, Vec::new());
        let mut bounds =
            Series::new("Lower bound on the mean", Style::LowerBounds, colour, Vec::new());
        for (at, point) in self.points_of(base) {
            self.add_mean(&mut means, &mut chart.spots, at, point);
            self.add_lower_bound(&mut bounds, &mut chart.spots, point);
        }
        let thin = means.whiskers.iter().filter(|whisker| !whisker.is_thick);
        scale.trials.extend(thin.flat_map(|whisker| [whisker.low, whisker.high]));
        scale.answers.extend(heights(&means).chain(heights(&bounds)));

        let formulas = self.formulas(base);
        let is_on_marks = |curve: &&Curve| {
            curve.rigour == Rigour::Exact && (self.is_attained(curve, base) || self.is_random(base))
        };
        let own = formulas.iter().copied().find(is_on_marks);
        if own.is_none() {
            chart.series.push(Series::new("", Style::Mean, colour, means.points.clone()));
        }
        // One series alone has its formula's name at its end. One of several has its own.
        let label = match (own, &owner[..]) {
            (Some(_), "") => None,
            (None, "") => Some(format!("Mean{}", self.growth_of(&means))),
            (Some(curve), _) => Some(format!("{owner}: ${}$", formula_text(curve, places))),
            (None, _) => Some(owner.clone()),
        };
        for curve in formulas {
            let mut line = self.line(curve, base, places, colour).of(&owner);
            scale.has_limit |= curve.of == Quantity::Time && curve.rigour != Rigour::Estimate;
            scale.answers.extend(heights(&line));
            if label.is_some() && own.is_some_and(|own| std::ptr::eq(own, curve)) {
                line.naming = Naming::Nowhere;
            }
            chart.series.push(line);
        }
        chart.series.push(means.named(label.map_or(Naming::Legend, Naming::End)));
        if !bounds.points.is_empty() {
            chart.series.push(bounds.of(&owner));
        }
        chart.failures.extend(self.failures(base, colour));
    }

    /// An order of the labels that is the best or the worst case has the colour of that case.
    fn colour(&self, order: usize) -> Colour {
        let attained = self.experiment.attained_curve(&self.sweep.bases[order]);
        match attained.filter(|_| self.metric() == Metric::Messages).map(|curve| curve.of) {
            Some(Quantity::Fewest) => self.palette.best(),
            Some(Quantity::Most) => self.palette.worst(),
            _ => self.palette.rival(order),
        }
    }

    fn add_own_curves(&self, chart: &mut Chart) {
        let curves = own_curves(self.scenario);
        let places = if curves.is_empty() { Vec::new() } else { self.places(&self.sweep.bases[0]) };
        for curve in curves {
            let point = |Place { x, setup }: &Place| {
                (*x, curve.formula.at(setup.nodes(), setup.topology.links()) / self.divisor(setup))
            };
            curve.add_to(chart, curve.line(places.iter().map(point).collect(), self.palette));
        }
    }

    fn noun(&self) -> &'static str {
        match self.metric() {
            Metric::Messages => "messages",
            Metric::Time => "ticks",
            Metric::Bits => "bits",
        }
    }

    pub(super) fn per(&self) -> Per {
        self.scenario.given().display.per.unwrap_or(Per::Run)
    }

    fn unit(&self) -> String {
        let per = match self.per() {
            Per::Run => "",
            Per::Node => " per node",
            Per::NLnN => " per $n ln n$",
        };
        format!("{}{per}", self.noun())
    }

    /// What a count is divided by.
    pub(super) fn divisor(&self, setup: &Setup) -> f64 {
        match self.per() {
            Per::Run => 1.0,
            Per::Node => setup.n(),
            Per::NLnN => setup.n() * libm::log(setup.n()),
        }
    }

    /// Adds the point's mean, if it has one, with its interval and its extremes.
    fn add_mean(&self, means: &mut Series, spots: &mut Vec<Spot>, at: u32, point: &Point) {
        let (moments, sums) = point.measured(self.metric());
        let Moments { mean: Some(mean), interval, .. } = moments else { return };
        let x = f64::from(point.x);
        let scale = 1.0 / self.divisor(point.scenario.setup());
        let height = |extreme: Extreme| extreme.value as f64 * scale;
        means.points.push((x, mean * scale));
        let extremes =
            Whisker { x, low: height(sums.least), high: height(sums.most), is_thick: false };
        means.whiskers.push(extremes);
        let mut margin = String::new();
        if let Some((low, high)) = interval {
            means.whiskers.push(Whisker {
                x,
                low: low * scale,
                high: high * scale,
                is_thick: true,
            });
            margin = format!(" ± {}", rounded((high - mean) * scale));
        }
        let place = self.named(point);
        let of = counted(point.tally.successes(), "election");
        let text =
            format!("{place}: mean {}{margin} {}, of {of}", rounded(mean * scale), self.unit());
        spots.push(spot(x, mean * scale, text));
        for (name, extreme) in [("Best", sums.least), ("Worst", sums.most)] {
            let cost = format!("{} {}", grouped(extreme.value), self.noun());
            let text = format!("{name} trial of {place}: {cost}. Click to watch it.");
            spots.push(Spot {
                x,
                y: height(extreme),
                text,
                trial: Some((at, extreme.trial as f64)),
                link: None,
            });
        }
    }

    /// Adds what the mean is at least, if some runs were stopped before they had a leader.
    fn add_lower_bound(&self, bounds: &mut Series, spots: &mut Vec<Spot>, point: &Point) {
        let bound = match (point.at_least(), self.metric()) {
            (Some(at_least), Metric::Messages) => at_least.messages,
            (Some(at_least), Metric::Time) => at_least.time,
            _ => return,
        };
        let x = f64::from(point.x);
        let y = bound / self.divisor(point.scenario.setup());
        bounds.points.push((x, y));
        let mean = format!("the mean is at least {} {}", rounded(y), self.unit());
        let why = point.bias().unwrap_or_default();
        spots.push(spot(x, y, format!("{}: {mean}. {why}", self.named(point))));
    }

    pub(super) fn swept_axis(&self, log: bool) -> Axis {
        let xs = self.experiment.points.iter().map(|point| f64::from(point.x));
        let title = if self.sweep.of == Swept::Nodes { "nodes, $n$" } else { self.swept_title() };
        let from_zero = matches!(self.sweep.of, Swept::Faults | Swept::Loss | Swept::Crashed)
            || self.experiment.points.iter().any(|point| point.x == 0);
        Axis { whole: true, ..Axis::around(title, xs, log && !from_zero) }
    }

    fn is_random(&self, base: &Scenario) -> bool {
        base.setup().labels == Labels::Random || self.metric() == Metric::Time
    }

    fn is_attained(&self, curve: &Curve, base: &Scenario) -> bool {
        self.experiment.attained_curve(base).is_some_and(|own| std::ptr::eq(own, curve))
    }

    /// The formulas that go with a series' means. One series alone shows all that apply, and each
    /// of several only its main one.
    fn formulas(&self, base: &Scenario) -> Vec<&'static Curve> {
        let attained = self.experiment.attained_curve(base);
        let is_relevant = |curve: &&Curve| match self.metric() {
            Metric::Time => curve.of == Quantity::Time,
            Metric::Bits => false,
            Metric::Messages if attained.is_some() => self.is_attained(curve, base),
            Metric::Messages => {
                curve.of == Quantity::Mean && (self.is_random(base) || !self.sweep.has_cases)
            }
        };
        let applies = |curve: &&Curve| {
            self.points_of(base).any(|(_, point)| (curve.applies)(point.scenario.setup()))
        };
        let all = base.setup().spec().notes.curves.iter().filter(is_relevant).filter(applies);
        all.take(if self.sweep.bases.len() == 1 { usize::MAX } else { 1 }).collect()
    }

    pub(super) fn line(
        &self,
        curve: &Curve,
        base: &Scenario,
        places: &[Place],
        colour: Colour,
    ) -> Series {
        let point = |Place { x, setup }: &Place| {
            Some((*x, curves::evaluate(curve, setup)? / self.divisor(setup)))
        };
        let formula = formula_text(curve, places);
        // The name of a bound on the worst case says that it is one.
        let names_rigour =
            curve.is_leading_term || (curve.rigour == Rigour::Bound && curve.of == Quantity::Most);
        let is_of_other_labels = !self.is_random(base) && !self.is_attained(curve, base);
        let name = if curve.of == Quantity::Mean && is_of_other_labels {
            format!("{} over random labels: ${formula}$", curve.name)
        } else if names_rigour {
            format!("{}: ${formula}$", curve.name)
        } else {
            format!("{} ({}): ${formula}$", curve.name, curve.rigour.name())
        };
        let points = places.iter().filter_map(point).collect();
        Series::new(name, Style::Theory(curve.rigour), colour, points)
    }

    /// A mark for each of a series' points at which elections failed, if there is one.
    fn failures(&self, base: &Scenario, colour: Colour) -> Option<Failures> {
        let mark = |(at, point): (u32, &Point)| {
            let trial = Some((at, point.tally.first_failure? as f64));
            let failed = point.tally.failures;
            let of = point.tally.trials;
            let place = self.named(point);
            let counts = [failed, of].map(grouped).join(" of ");
            let text = format!("{place}: {counts} failed. Click to watch one.");
            Some(Spot { x: point.x.into(), y: failed as f64 / of as f64, text, trial, link: None })
        };
        let marks: Vec<_> = self.points_of(base).filter_map(mark).collect();
        let colour = if self.sweep.bases.len() == 1 { self.palette.red } else { colour };
        (!marks.is_empty()).then(|| Failures { name: self.series_name(base), colour, marks })
    }

    /// Where to evaluate a series' formulas: at its points and, on rings, in between.
    fn places(&self, base: &Scenario) -> Vec<Place> {
        let mut places = Vec::new();
        let mut previous = None;
        for (_, point) in self.points_of(base) {
            let setup = point.scenario.setup();
            let is_cheap = matches!(setup.topology, Topology::Ring(..=MOST_NODES_INTERPOLATED));
            if let Some(from) = previous.replace(point.x).filter(|_| is_cheap) {
                let step = ((point.x - from) / STEPS_BETWEEN).max(1);
                for x in (from + step..point.x).step_by(step as usize) {
                    if let Ok(between) = self.sweep.scenario_at(base, x) {
                        places.push(Place { x: x.into(), setup: between.setup().clone() });
                    }
                }
            }
            places.push(Place { x: point.x.into(), setup: setup.clone() });
        }
        places
    }
}

/// The formula for the largest k holds for the smaller ones too.
fn formula_text(curve: &Curve, places: &[Place]) -> String {
    let widest = places.iter().max_by_key(|place| place.setup.guarantee().leaders);
    widest.map_or(curve.formula.into(), |place| curves::text(curve, &place.setup))
}
