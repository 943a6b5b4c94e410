//! Measure's chart of the mean against the swept value, beside the formulas.

use super::results::{Measure, spot};
use crate::Scenario;
use crate::drivers::experiment::{Extreme, Metric, Moments, Point};
use crate::engine::{Curve, Labels, Quantity, Rigour, Setup, Topology};
use crate::scenario::choices::{Per, Swept};
use crate::text::{counted, grouped, rounded};
use crate::theory::curves;
use crate::view::charts::{Axis, Chart, Failures, Series, Spot, Style, Whisker};
use crate::view::draw::palette::Colour;

/// On larger rings, a formula takes too long to evaluate between the points as well.
const MOST_NODES_INTERPOLATED: u32 = 20_000;

/// One of a series' formulas, as a line.
struct TheoryLine {
    series: Series,
    /// The axis must reach it. Otherwise it may leave the chart by the top.
    is_in_view: bool,
}

impl Measure<'_> {
    pub(super) fn against_sweep(&self) -> Chart {
        let mut chart = Chart {
            title: format!("Mean {} against {}", self.unit(), self.swept_title()),
            note: self.bias(&self.experiment.points),
            ..Chart::default()
        };
        let mut heights = Vec::new();
        for (order, base) in self.sweep.bases.iter().enumerate() {
            let colour = self.palette.series(order);
            let owner = self.owner(base);
            let name = format!("{}, measured", self.series_name(base));
            let mut means = Series::new(name, Style::Dots(order), colour, Vec::new());
            let name = "Lower bound on the mean";
            let mut bounds = Series::new(name, Style::LowerBounds, colour, Vec::new());
            for (at, point) in self.points_of(base) {
                self.add_mean(&mut means, &mut chart.spots, at, point);
                self.add_lower_bound(&mut bounds, &mut chart.spots, point);
            }
            let extremes = means.whiskers.iter().filter(|whisker| !whisker.is_thick);
            heights.extend(extremes.flat_map(|whisker| [whisker.low, whisker.high]));
            heights.extend(bounds.points.iter().map(|&(_, y)| y));
            chart.series.push(means.heading_of(&owner));
            if !bounds.points.is_empty() {
                chart.series.push(bounds.of(&owner));
            }
            for TheoryLine { series, is_in_view } in self.theory(base, colour) {
                if is_in_view {
                    heights.extend(series.points.iter().map(|&(_, y)| y));
                }
                chart.series.push(series.of(&owner));
            }
            chart.failures.extend(self.failures(base, colour));
        }
        chart.x = self.swept_axis();
        chart.y = Axis::around(&self.unit(), heights.into_iter(), self.log());
        chart
    }

    fn noun(&self) -> &'static str {
        match self.metric() {
            Metric::Messages => "messages",
            Metric::Time => "ticks",
            Metric::Bits => "bits",
        }
    }

    fn per(&self) -> Per {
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
    fn divisor(&self, setup: &Setup) -> f64 {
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

    pub(super) fn swept_axis(&self) -> Axis {
        let xs = self.experiment.points.iter().map(|point| f64::from(point.x));
        let title = if self.sweep.of == Swept::Nodes { "nodes, $n$" } else { self.swept_title() };
        let from_zero = matches!(self.sweep.of, Swept::Faults | Swept::Loss | Swept::Crashed);
        Axis { whole: true, ..Axis::around(title, xs, self.log() && !from_zero) }
    }

    /// A series' formulas. One series alone shows all that apply, and each of several only its
    /// main one.
    fn theory(&self, base: &Scenario, colour: Colour) -> Vec<TheoryLine> {
        let metric = self.metric();
        let alone = self.sweep.bases.len() == 1;
        let sampled = self.theory_setups(base);
        let is_random = base.setup().labels == Labels::Random;
        let own = self.experiment.attained_curve(base).filter(|_| metric == Metric::Messages);
        let is_own = |curve: &Curve| own.is_some_and(|own| std::ptr::eq(own, curve));
        let relevant = |curve: &&Curve| match (metric, curve.of) {
            (Metric::Time, of) => of == Quantity::Time,
            (Metric::Bits, _) => false,
            _ if own.is_some() => is_own(curve),
            (_, Quantity::Mean) => is_random || !self.sweep.has_cases,
            (_, Quantity::Fewest) => alone,
            // Beside other cases, an exact worst case belongs to the one that attains it.
            (_, Quantity::Most) => !self.sweep.has_cases || curve.rigour != Rigour::Exact,
            _ => false,
        };
        let series = |curve: &Curve| {
            let point = |(x, setup): &(f64, std::sync::Arc<Setup>)| {
                Some((*x, curves::evaluate(curve, setup)? / self.divisor(setup)))
            };
            let points: Vec<_> = sampled.iter().filter_map(point).collect();
            let colour = match curve.of {
                _ if is_own(curve) => colour,
                Quantity::Fewest => self.palette.green,
                Quantity::Most if alone => self.palette.red,
                _ => colour,
            };
            // The formula for the largest k holds for the smaller ones too.
            let widest = sampled.iter().max_by_key(|(_, setup)| setup.guarantee().leaders);
            let formula = curves::text(curve, widest.map_or(base.setup(), |(_, setup)| setup));
            // The name of a bound on the worst case says that it is one.
            let names_rigour = curve.is_leading_term
                || (curve.rigour == Rigour::Bound && curve.of == Quantity::Most);
            let name = if curve.of == Quantity::Mean && !is_random && !is_own(curve) {
                format!("{} over random labels: ${formula}$", curve.name)
            } else if names_rigour {
                format!("{}: ${formula}$", curve.name)
            } else {
                format!("{} ({}): ${formula}$", curve.name, curve.rigour.name())
            };
            let typical = matches!(curve.of, Quantity::Mean | Quantity::Time)
                || curve.rigour == Rigour::Claim;
            let series = Series::new(name, Style::Theory(curve.rigour), colour, points);
            TheoryLine { series, is_in_view: typical || is_own(curve) || self.log() }
        };
        let all = base.setup().spec().notes.curves.iter().filter(relevant).map(series);
        all.filter(|line| !line.series.points.is_empty())
            .take(if alone { usize::MAX } else { 1 })
            .collect()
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
            Some(Spot { x: point.x.into(), y: failed as f64 / of as f64, text, trial })
        };
        let marks: Vec<_> = self.points_of(base).filter_map(mark).collect();
        let colour = if self.sweep.bases.len() == 1 { self.palette.red } else { colour };
        (!marks.is_empty()).then(|| Failures { name: self.series_name(base), colour, marks })
    }

    /// Where to evaluate an algorithm's formulas: at its points and, on rings, in between.
    fn theory_setups(&self, base: &Scenario) -> Vec<(f64, std::sync::Arc<Setup>)> {
        let mut setups = Vec::new();
        let mut previous = None;
        for (_, point) in self.points_of(base) {
            let cheap = matches!(
                point.scenario.setup().topology,
                Topology::Ring(..=MOST_NODES_INTERPOLATED)
            );
            if let Some(from) = previous.replace(point.x).filter(|_| cheap) {
                let mut between: Vec<u32> =
                    (1..4).map(|part| from + (point.x - from) * part / 4).collect();
                between.dedup();
                let scenario = |&x: &u32| {
                    Some((f64::from(x), self.sweep.scenario_at(base, x).ok()?.setup().clone()))
                };
                setups.extend(between.iter().filter(|&&x| x > from).filter_map(scenario));
            }
            setups.push((f64::from(point.x), point.scenario.setup().clone()));
        }
        setups
    }
}
