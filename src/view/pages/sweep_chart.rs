//! Measure's chart of the mean against the swept value, beside the formulas.

use super::results::{Measure, spot};
use crate::Scenario;
use crate::drivers::experiment::{Metric, Moments, Point};
use crate::engine::{Curve, Labels, Quantity, Rigour, Setup, Topology};
use crate::text::{counted, grouped, rounded};
use crate::theory::curves;
use crate::view::charts::{Axis, Chart, Failures, Series, Spot, Style};
use crate::view::draw::palette::Colour;

impl Measure<'_> {
    pub(super) fn against_sweep(&self) -> Chart {
        let (per, divisor): (_, fn(f64) -> f64) = match self.scenario.get("per") {
            Some("node") => (" per node", |n| n),
            Some("n-ln-n") => (" per n ln n", |n| n * libm::log(n)),
            _ => ("", |_| 1.0),
        };
        let noun = match self.metric() {
            Metric::Messages => "messages",
            Metric::Time => "ticks",
            Metric::Bits => "bits",
        };
        let mut chart = Chart {
            title: format!("Mean {noun}{per} against {}", self.sweep.axis_title()),
            note: self.bias(&self.experiment.points),
            ..Chart::default()
        };
        let mut heights = Vec::new();
        for (order, base) in self.sweep.bases.iter().enumerate() {
            let colour = self.palette.series(order);
            let mut dots = Series::new(
                format!("{}, measured", self.series_name(base)),
                Style::Dots(order),
                colour,
                Vec::new(),
            );
            for (at, point) in self.points_of(base) {
                let (moments, sums) = point.measured(self.metric());
                let Moments { mean: Some(mean), interval, .. } = moments else { continue };
                let (x, scale) = (f64::from(point.x), 1.0 / divisor(point.scenario.setup().n()));
                let (least, most) = (sums.least.0 as f64 * scale, sums.most.0 as f64 * scale);
                dots.points.push((x, mean * scale));
                dots.whiskers.push((x, (least, most), false));
                dots.whiskers
                    .extend(interval.map(|(low, high)| (x, (low * scale, high * scale), true)));
                heights.extend([least, most]);
                let place = self.named(point);
                let margin = interval.map_or(String::new(), |(_, high)| {
                    format!(" ± {}", rounded((high - mean) * scale))
                });
                let of = counted(point.tally.successes(), "election");
                chart.spots.push(spot(
                    x,
                    mean * scale,
                    format!("{place}: mean {}{margin} {noun}{per}, of {of}", rounded(mean * scale)),
                ));
                for (name, y, (value, trial)) in
                    [("Best", least, sums.least), ("Worst", most, sums.most)]
                {
                    let text = format!(
                        "{name} trial of {place}: {} {noun}. Click to watch it.",
                        grouped(value)
                    );
                    chart.spots.push(Spot { x, y, text, trial: Some((at, trial as f64)) });
                }
            }
            let owner = self.owner(base);
            chart.series.push(dots.of(&owner));
            for (series, in_view) in self.theory(base, colour, divisor) {
                heights.extend(series.points.iter().filter(|_| in_view).map(|point| point.1));
                chart.series.push(series.of(&owner));
            }
            chart.failures.extend(self.failures(base, colour));
        }
        chart.x = self.swept_axis();
        chart.y = Axis::around(&format!("{noun}{per}"), heights.into_iter(), self.log());
        chart
    }

    pub(super) fn swept_axis(&self) -> Axis {
        let xs = self.experiment.points.iter().map(|point| f64::from(point.x));
        let title = if self.sweep.of == "n" { "nodes, n" } else { self.sweep.axis_title() };
        let from_zero = ["faults", "loss", "crashed"].contains(&&self.sweep.of[..]);
        Axis { whole: true, ..Axis::around(title, xs, self.log() && !from_zero) }
    }

    /// A series' formulas, each with whether the axis must reach it. One series alone shows all
    /// that apply, and each of several only its main one.
    fn theory(
        &self,
        base: &Scenario,
        colour: Colour,
        divisor: fn(f64) -> f64,
    ) -> Vec<(Series, bool)> {
        let (metric, alone) = (self.metric(), self.sweep.bases.len() == 1);
        let (sampled, is_random) =
            (self.theory_setups(base), base.setup().labels == Labels::Random);
        let own = self.own_curve(base).filter(|_| metric == Metric::Messages && !is_random);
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
                Some((*x, curves::evaluate(curve, setup)? / divisor(setup.n())))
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
            let name = match curve.rigour.name() {
                _ if curve.of == Quantity::Mean && !is_random && !is_own(curve) => {
                    format!("{} over random labels: {formula}", curve.name)
                }
                rigour if curve.name.contains(rigour) || curve.is_leading_term() => {
                    format!("{}: {formula}", curve.name)
                }
                rigour => format!("{} ({rigour}): {formula}", curve.name),
            };
            let typical = matches!(curve.of, Quantity::Mean | Quantity::Time)
                || curve.rigour == Rigour::Claim;
            let series = Series::new(name, Style::Theory(curve.rigour), colour, points);
            (series, typical || is_own(curve) || self.log())
        };
        let all = base.setup().spec().notes.curves.iter().filter(relevant).map(series);
        all.filter(|(series, _)| !series.points.is_empty())
            .take(if alone { usize::MAX } else { 1 })
            .collect()
    }

    /// A mark for each of a series' points at which elections failed, if there is one.
    fn failures(&self, base: &Scenario, colour: Colour) -> Option<Failures> {
        let mark = |(at, point): (u32, &Point)| {
            let trial = Some((at, point.tally.first_failure? as f64));
            let (failed, of) = (point.tally.failures, point.tally.trials);
            let (place, counts) = (self.named(point), [failed, of].map(grouped).join(" of "));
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
            let cheap = matches!(point.scenario.setup().topology, Topology::Ring(..=20_000));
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
