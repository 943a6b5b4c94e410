//! Measure's charts: an experiment's points over the theory.

use crate::Scenario;
use crate::drivers::experiment::{Experiment, Moments, Point, Sweep};
use crate::engine::{Curve, Labels, Quantity, Rigour, Setup, Topology};
use crate::text::{counted, grouped, rounded};
use crate::theory::curves;
use crate::view::charts::{Axis, Chart, Series, Spot, Style, Table};
use crate::view::draw::export::Page;
use crate::view::draw::palette::Palette;
use crate::view::draw::picture::point;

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
    pub fn chart(&self) -> Chart {
        match self.scenario.get("chart").unwrap_or("messages") {
            "distribution" => self.distribution(),
            "tail" => self.tail(),
            "ranks" => self.ranks(),
            quantity => self.against_sweep(quantity == "time"),
        }
    }

    pub fn log(&self) -> bool {
        self.scenario.get("axes") == Some("log")
    }

    /// One algorithm's points, with their places in the experiment.
    pub fn points_of(&self, base: &Scenario) -> impl Iterator<Item = (u32, &Point)> + Clone {
        let id = base.setup().spec().id;
        (0..).zip(&self.experiment.points).filter(move |(_, p)| p.scenario.setup().spec().id == id)
    }

    fn against_sweep(&self, time: bool) -> Chart {
        let (per, divisor): (_, fn(f64) -> f64) = match self.scenario.get("per") {
            Some("node") => (" per node", |n| n),
            Some("n-ln-n") => (" per n ln n", |n| n * libm::log(n)),
            _ => ("", |_| 1.0),
        };
        let noun = if time { "ticks" } else { "messages" };
        let mut chart = Chart {
            title: format!("Mean {noun}{per} against {}", self.sweep.of),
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
                (curve.of == Quantity::Time) == time && curve.of != Quantity::Variance
            };
            for curve in spec.curves.iter().filter(relevant) {
                let alone = self.sweep.bases.len() == 1;
                let point = |(x, setup): &(f64, std::sync::Arc<Setup>)| {
                    Some((*x, curves::evaluate(curve, setup)? / divisor(setup.n())))
                };
                let points: Vec<_> = sampled.iter().filter_map(point).collect();
                // Among several algorithms, each keeps to its main curve.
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
                let name = match curve.rigour.name() {
                    _ if curve.of == Quantity::Mean && !self.labels_are_random() => {
                        format!("{} over random labels: {}", curve.name, curve.formula)
                    }
                    rigour if curve.name.contains(rigour) => {
                        format!("{}: {}", curve.name, curve.formula)
                    }
                    rigour => format!("{} ({rigour}): {}", curve.name, curve.formula),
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

    fn labels_are_random(&self) -> bool {
        self.sweep.bases[0].setup().labels == Labels::Random
    }

    /// The chart as a figure that can stand alone.
    pub fn svg(&self) -> String {
        let (chart, size) = (self.chart(), point(900.0, 560.0));
        let trials = self.experiment.points.iter().map(|point| point.tally.trials);
        let (least, most) = (trials.clone().min().unwrap_or(0), trials.max().unwrap_or(0));
        let from = if least < most { format!("{} to ", grouped(least)) } else { String::new() };
        let conventions = super::form::conventions(&self.sweep.bases[0]);
        let caption = format!("{from}{} at each point. {conventions}", counted(most, "trial"));
        let mut page = Page::new(self.palette);
        page.add(&chart.title, &chart.draw(size, self.palette).svg, size, &caption);
        page.svg()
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

    /// The numbers behind the charts, a row for each point.
    pub fn table(&self) -> Table {
        let head = [
            "algorithm",
            &self.sweep.of,
            "trials",
            "failed",
            "mean",
            "95% ±",
            if self.labels_are_random() { "theory" } else { "theory for random labels" },
            "deviation",
            "ticks",
        ];
        let text = |value: Option<f64>| value.map_or_else(|| "–".into(), rounded);
        let row = |point: &Point| {
            let (messages, setup) = (point.messages(), point.scenario.setup());
            let exact = point.fractions().filter(|exact| exact.0.contains('/'));
            vec![
                setup.spec().name.into(),
                grouped(point.x.into()),
                grouped(point.tally.trials),
                grouped(point.tally.failures),
                exact.map_or_else(String::new, |exact| format!("{} = ", exact.0))
                    + &text(messages.mean),
                text(messages.interval.map(|(low, high)| (high - low) / 2.0)),
                text(curves::value(setup, Rigour::Exact, Quantity::Mean)),
                text(messages.variance.map(f64::sqrt)),
                text(point.time().mean),
            ]
        };
        Table { rows: self.experiment.points.iter().map(row).collect(), ..Table::new(&head) }
    }
}
