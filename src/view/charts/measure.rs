//! Measure's charts: an experiment's points over the theory.

use super::{Axis, Chart, Series, Spot, Style, Table};
use crate::Scenario;
use crate::drivers::experiment::{Experiment, Extra, Moments, Point, Sweep};
use crate::engine::{Curve, Quantity, Rigour, Setup, Topology};
use crate::theory::{curves, rings, statistics};
use crate::view::palette::Palette;
use crate::words::{counted, grouped, rounded};

const MOST_BARS: u64 = 70;

pub struct Measure<'a> {
    pub sweep: &'a Sweep,
    pub experiment: &'a Experiment,
    /// Its `chart`, `at`, `axes` and `per` keys say what to draw.
    pub scenario: &'a Scenario,
    pub palette: &'a Palette,
}

fn spot(x: f64, y: f64, text: String) -> Spot {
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

    fn log(&self) -> bool {
        self.scenario.get("axes") == Some("log")
    }

    /// One algorithm's points, with their places in the experiment.
    fn points_of(&self, base: &Scenario) -> impl Iterator<Item = (u32, &Point)> + Clone {
        let id = base.setup().spec().id;
        (0..).zip(&self.experiment.points).filter(move |(_, p)| p.scenario.setup().spec().id == id)
    }

    /// Each algorithm's point nearest to the value chosen, once it has results.
    fn chosen(&self) -> Vec<(u32, &Point)> {
        let at = self.scenario.number("at").unwrap_or(100) as u32;
        let nearest = |base| self.points_of(base).min_by_key(|(_, point)| point.x.abs_diff(at));
        self.sweep
            .bases
            .iter()
            .filter_map(nearest)
            .filter(|(_, p)| p.tally.successes() > 0)
            .collect()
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
                let place =
                    format!("{}, {} = {}", spec.name, self.sweep.of, grouped(point.x.into()));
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
        chart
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

    fn named(&self, point: &Point) -> String {
        format!(
            "{}, {} = {}",
            point.scenario.setup().spec().name,
            self.sweep.of,
            grouped(point.x.into())
        )
    }

    /// The mean and variance in theory or, failing that, as measured; and which it is.
    fn moments(point: &Point) -> [(f64, &'static str); 2] {
        let measured = point.messages();
        [(Quantity::Mean, measured.mean), (Quantity::Variance, measured.variance)].map(
            |(of, measured)| {
                let random = point.scenario.setup().labels == crate::engine::Labels::Random;
                match curves::value(point.scenario.setup(), Rigour::Exact, of).filter(|_| random) {
                    Some(exact) => (exact, "exact"),
                    None => (measured.unwrap_or(0.0), "measured"),
                }
            },
        )
    }

    fn distribution(&self) -> Chart {
        let mut chart =
            Chart { title: "The distribution of the message count".into(), ..Chart::default() };
        let chosen = self.chosen();
        let low = chosen.iter().map(|(_, p)| p.tally.messages.least.0).min().unwrap_or(0);
        let high = chosen.iter().map(|(_, p)| p.tally.messages.most.0).max().unwrap_or(0);
        let trials = chosen.first().map_or(1, |(_, point)| point.tally.trials);
        let width = (high - low) / MOST_BARS.min(8 + 2 * trials.isqrt()) + 1;
        let share = width as f64 / chosen.len().max(1) as f64;
        let mut tallest = 0.0f64;
        for (order, &(at, point)) in chosen.iter().enumerate() {
            let mut bins = vec![0; ((high - low) / width + 1) as usize];
            point
                .tally
                .histogram
                .iter()
                .for_each(|(count, of)| bins[((count - low) / width) as usize] += of);
            let mut bars = Series::new(
                self.named(point),
                Style::Bars(share),
                self.palette.series(order),
                Vec::new(),
            );
            for (first, &trials) in
                (low..).step_by(width as usize).zip(&bins).filter(|bin| *bin.1 > 0)
            {
                let (x, y) = (
                    first as f64 - 0.5 + share * (order as f64 + 0.5),
                    100.0 * trials as f64 / point.tally.successes() as f64,
                );
                let last = if width == 1 {
                    String::new()
                } else {
                    format!(" to {}", grouped(first + width - 1))
                };
                let ends =
                    [("best", point.tally.messages.least), ("worst", point.tally.messages.most)];
                let end = ends.into_iter().rfind(|end| (first..first + width).contains(&end.1.0));
                let hint =
                    end.map_or(String::new(), |end| format!(" Click to watch the {}.", end.0));
                let text = format!(
                    "{}{last} messages: {} ({}%).{hint}",
                    grouped(first),
                    counted(trials, "trial"),
                    rounded(y)
                );
                chart.spots.push(Spot { x, y, text, trial: end.map(|end| (at, end.1.1 as f64)) });
                bars.points.push((x, y));
                tallest = tallest.max(y);
            }
            chart.series.push(bars);
        }
        chart.y = Axis::around("% of trials", [tallest].into_iter(), false);
        let (mut left, mut right) = (low as f64 - 0.5, (high + width) as f64 - 0.5);
        for (order, (_, point)) in chosen.iter().enumerate() {
            let [(mean, mean_from), (variance, variance_from)] = Self::moments(point);
            let colour =
                if chosen.len() == 1 { self.palette.ink } else { self.palette.series(order) };
            let mut upright = |name: String, x: f64, rigour| {
                (left, right) = (left.min(x), right.max(x));
                chart.series.push(Series::new(
                    name,
                    Style::Theory(rigour),
                    colour,
                    vec![(x, 0.0), (x, chart.y.range.end)],
                ));
            };
            upright(format!("Mean ({mean_from}): {}", rounded(mean)), mean, Rigour::Exact);
            let deviation = variance.sqrt();
            upright(
                format!("± deviation ({variance_from}): {}", rounded(deviation)),
                mean + deviation,
                Rigour::Bound,
            );
            upright(String::new(), mean - deviation, Rigour::Bound);
        }
        let pad = (right - left) * 0.03;
        chart.x = Axis::new("messages", left - pad..right + pad);
        chart
    }

    fn tail(&self) -> Chart {
        let mut chart =
            Chart { title: "The upper tail, beside Chebyshev's bound".into(), ..Chart::default() };
        let (mut from, mut to, mut rarest) = (f64::MAX, 0.0f64, 0.1f64);
        for (order, (_, point)) in self.chosen().into_iter().enumerate() {
            let [(mean, _), (variance, source)] = Self::moments(point);
            let (total, colour) = (point.tally.successes() as f64, self.palette.series(order));
            let (mut seen, mut at_least) = (Vec::new(), 0);
            for (count, trials) in point
                .tally
                .distribution()
                .into_iter()
                .rev()
                .take_while(|entry| entry.0 as f64 >= mean)
            {
                at_least += trials;
                if seen
                    .last()
                    .is_none_or(|last: &(f64, f64)| at_least as f64 / total > 1.15 * last.1)
                {
                    seen.push((count as f64, at_least as f64 / total));
                }
            }
            seen.reverse();
            let end = (point.tally.messages.most.0 as f64).max(mean + 3.0 * variance.sqrt()) + 1.0;
            let bound = |x: f64| statistics::chebyshev(variance, x - mean);
            let curve = (0..=80)
                .map(|step| mean + (end - mean) * (f64::from(step) + 0.01) / 80.1)
                .map(|x| (x, bound(x)));
            for &(x, share) in &seen {
                let text = format!(
                    "{} messages or more: {}% of trials; Chebyshev allows {}%",
                    rounded(x),
                    rounded(100.0 * share),
                    rounded(100.0 * bound(x))
                );
                chart.spots.push(spot(x, share, text));
            }
            (from, to, rarest) = (from.min(mean), to.max(end), rarest.min(1.0 / total));
            let name = format!("Chebyshev (bound, {source} variance): V/(x − mean)²");
            chart.series.push(Series::new(
                name,
                Style::Theory(Rigour::Bound),
                colour,
                curve.collect(),
            ));
            chart.series.push(Series::new(self.named(point), Style::Dots(order), colour, seen));
        }
        chart.x = Axis::new("messages, x", from.min(to)..to);
        chart.y = Axis::around("share of trials with x or more", [rarest, 1.0].into_iter(), true);
        chart
    }

    fn ranks(&self) -> Chart {
        let mut chart =
            Chart { title: "The distance that each rank travels".into(), ..Chart::default() };
        let ranked = self.chosen().into_iter().filter(|(_, point)| point.extra == Extra::Ranks);
        let (mut nodes, mut heights) = (1, Vec::new());
        for (order, (_, point)) in ranked.enumerate() {
            let setup = point.scenario.setup();
            let (n, k) = (setup.nodes(), setup.guarantee().leaders);
            let mut dots = Series::new(
                self.named(point),
                Style::Dots(order),
                self.palette.series(order),
                Vec::new(),
            );
            // The best few ranks travel furthest, so none of them is thinned out.
            for rank in (1..=n).filter(|rank| n - rank < 12 || rank.is_multiple_of(n / 60 + 1)) {
                let hops =
                    point.tally.extra[rank as usize - 1] as f64 / point.tally.successes() as f64;
                let text = format!(
                    "Rank {rank}: {} hops; kn/(n − i + 1) = {}",
                    rounded(hops),
                    rounded(rings::c_distance(n, k, rank))
                );
                chart.spots.push(spot(rank.into(), hops, text));
                dots.points.push((rank.into(), hops));
                heights.push(hops);
            }
            if order == 0 {
                let theory =
                    (1..=n).map(|rank| (rank.into(), rings::c_distance(n, k, rank))).collect();
                let name = "Chang-Roberts (exact): kn/(n − i + 1)";
                chart.series.push(Series::new(
                    name,
                    Style::Theory(Rigour::Exact),
                    self.palette.ink,
                    theory,
                ));
                heights.push(n.into());
            }
            nodes = nodes.max(n);
            chart.series.push(dots);
        }
        let title = if heights.is_empty() {
            "ranks are followed on labelled rings of up to 4,096"
        } else {
            "rank i, worst label first"
        };
        chart.x = Axis::new(title, 0.0..f64::from(nodes) * 1.02);
        chart.y = Axis::around("mean hops", heights.into_iter(), self.log());
        chart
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
