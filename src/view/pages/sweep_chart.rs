//! Measure's chart of the mean against the swept value, beside the formulas.

use super::results::{Measure, spot};
use crate::Scenario;
use crate::drivers::experiment::Moments;
use crate::engine::{Curve, Quantity, Rigour, Setup, Topology};
use crate::text::{counted, grouped, rounded};
use crate::theory::curves;
use crate::view::charts::{Axis, Chart, Series, Spot, Style};

impl Measure<'_> {
    pub(super) fn against_sweep(&self, time: bool) -> Chart {
        let (per, divisor): (_, fn(f64) -> f64) = match self.scenario.get("per") {
            Some("node") => (" per node", |n| n),
            Some("n-ln-n") => (" per n ln n", |n| n * libm::log(n)),
            _ => ("", |_| 1.0),
        };
        let noun = if time { "ticks" } else { "messages" };
        let mut chart = Chart {
            title: format!("Mean {noun}{per} against {}", self.sweep.of),
            note: self.bias(&self.experiment.points),
            ..Chart::default()
        };
        let (mut heights, mut lines) = (Vec::new(), Vec::new());
        for (order, base) in self.sweep.bases.iter().enumerate() {
            let (spec, colour) = (base.setup().spec(), self.palette.series(order));
            let mut dots = Series::new(
                format!("{}, measured", spec.name),
                Style::Dots(order),
                colour,
                Vec::new(),
            );
            for (at, point) in self.points_of(base) {
                let (moments, sums) = if time {
                    (point.time(), point.tally.time)
                } else {
                    (point.messages(), point.tally.messages)
                };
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
            let sampled = self.theory_setups(base);
            let relevant = |curve: &&Curve| {
                (curve.of == Quantity::Time) == time
                    && !matches!(curve.of, Quantity::Variance | Quantity::SplitVotes)
            };
            for curve in spec.notes.curves.iter().filter(relevant) {
                let alone = self.sweep.bases.len() == 1;
                let point = |(x, setup): &(f64, std::sync::Arc<Setup>)| {
                    Some((*x, curves::evaluate(curve, setup)? / divisor(setup.n())))
                };
                let points: Vec<_> = sampled.iter().filter_map(point).collect();
                // Where several algorithms are compared, each shows only its main curve.
                if points.is_empty()
                    || (!alone && (curve.of == Quantity::Fewest || lines.contains(&order)))
                {
                    continue;
                }
                lines.push(order);
                let typical = curve.of == Quantity::Mean || curve.rigour == Rigour::Claim || time;
                heights
                    .extend(points.iter().filter(|_| typical || self.log()).map(|point| point.1));
                let colour = match curve.of {
                    Quantity::Fewest => self.palette.green,
                    Quantity::Most if alone => self.palette.red,
                    _ => colour,
                };
                // The formula for the largest k holds for the smaller ones too.
                let widest = sampled.iter().max_by_key(|(_, setup)| setup.guarantee().leaders);
                let formula = curves::text(curve, widest.map_or(base.setup(), |(_, setup)| setup));
                let name = match curve.rigour.name() {
                    _ if curve.of == Quantity::Mean && !self.labels_are_random() => {
                        format!("{} over random labels: {}", curve.name, formula)
                    }
                    rigour if curve.name.contains(rigour) => {
                        format!("{}: {}", curve.name, formula)
                    }
                    rigour => format!("{} ({rigour}): {}", curve.name, formula),
                };
                chart.series.push(Series::new(name, Style::Theory(curve.rigour), colour, points));
            }
            chart.series.push(dots);
        }
        let xs = self.experiment.points.iter().map(|point| f64::from(point.x));
        let x_title = if self.sweep.of == "n" { "nodes, n" } else { &self.sweep.of };
        chart.x = Axis {
            whole: true,
            ..Axis::around(x_title, xs, self.log() && self.sweep.of != "faults")
        };
        chart.y = Axis::around(&format!("{noun}{per}"), heights.into_iter(), self.log());
        self.mark_failures(&mut chart);
        chart
    }

    /// On the axis, under each point that has any.
    fn mark_failures(&self, chart: &mut Chart) {
        let mut marks = Series::new("Elections failed", Style::Crosses, self.palette.red, vec![]);
        for (at, point) in (0..).zip(&self.experiment.points) {
            let Some(trial) = point.tally.first_failure else { continue };
            let (x, y) = (f64::from(point.x), chart.y.range.start);
            let (failed, of) = (grouped(point.tally.failures), grouped(point.tally.trials));
            let text =
                format!("{}: {failed} of {of} failed. Click to watch one.", self.named(point));
            chart.spots.push(Spot { x, y, text, trial: Some((at, trial as f64)) });
            marks.points.push((x, y));
        }
        chart.series.extend((!marks.points.is_empty()).then_some(marks));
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
