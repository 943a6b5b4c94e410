//! Measure's charts of a single point: its distribution, its tail, and its ranks.

use super::own_curves::own_curves;
use super::results::{Measure, spot};
use crate::drivers::cost::Goal;
use crate::drivers::experiment::{Extra, Point};
use crate::drivers::wording::extreme_title;
use crate::engine::{Labels, Quantity, Rigour};
use crate::text::{counted, grouped, rounded};
use crate::theory::{curves, rings, statistics};
use crate::view::charts::{Axis, Chart, Naming, Series, Spot, Style, Table};
use crate::view::draw::palette::Colour;

/// What [`rings::c_distance`] computes.
const RANK_FORMULA: &str = "min(n, kn/(n − i + 1))";
/// More bars than these would be too thin to point at.
const MOST_BARS: u64 = 70;
/// The swept value to show, if `at` does not say.
const USUAL_POINT: u32 = 100;

/// A mean or a variance.
#[derive(Clone, Copy)]
struct Moment {
    value: f64,
    /// "exact" or "measured".
    source: &'static str,
}

/// A formula that the tail chart adds to the exact ones.
struct TailFormula {
    name: &'static str,
    text: String,
    value: f64,
}

fn upright(chart: &Chart, name: String, x: f64, rigour: Rigour, colour: Colour) -> Series {
    let ends = vec![(x, chart.y.range.start), (x, chart.y.range.end)];
    Series::new(name, Style::Theory(rigour), colour, ends).named(Naming::Top)
}

impl Measure<'_> {
    /// Each algorithm's point nearest to the value chosen.
    fn nearest(&self) -> impl Iterator<Item = (u32, &Point)> {
        let at = self.scenario.given().display.at.unwrap_or(USUAL_POINT);
        let nearest =
            move |base| self.points_of(base).min_by_key(|(_, point)| point.x.abs_diff(at));
        self.sweep.bases.iter().filter_map(nearest)
    }

    /// The nearest points whose trials are a fair sample.
    fn chosen(&self) -> Vec<(u32, &Point)> {
        self.nearest().filter(|(_, point)| point.has_statistics()).collect()
    }

    fn empty_chart(&self, title: &str) -> Chart {
        let note = self.bias(self.nearest().map(|(_, point)| point));
        Chart { title: title.into(), note, ..Chart::default() }
    }

    /// The mean and variance in theory or else as measured. One trial has no
    /// measured variance.
    fn moments(point: &Point) -> Option<[Moment; 2]> {
        let setup = point.scenario.setup();
        let measured = point.messages();
        let known = |of, measured: Option<f64>| {
            let exact =
                curves::value(setup, Rigour::Exact, of).filter(|_| setup.labels == Labels::Random);
            match exact {
                Some(value) => Some(Moment { value, source: "exact" }),
                None => measured.map(|value| Moment { value, source: "measured" }),
            }
        };
        Some([known(Quantity::Mean, measured.mean)?, known(Quantity::Variance, measured.variance)?])
    }

    pub fn distribution(&self) -> Chart {
        let mut chart = self.empty_chart("The distribution of the message count");
        let chosen = self.chosen();
        let low = chosen.iter().map(|(_, p)| p.tally.messages.least.value).min().unwrap_or(0);
        let high = chosen.iter().map(|(_, p)| p.tally.messages.most.value).max().unwrap_or(0);
        let trials = chosen.first().map_or(1, |(_, point)| point.tally.trials);
        let width = (high - low) / MOST_BARS.min(8 + 2 * trials.isqrt()) + 1;
        let share = width as f64 / chosen.len().max(1) as f64;
        let mut tallest = 0.0f64;
        let mut data = Table::new(&["series", "messages", "trials", "% of trials"]);
        for (order, &(at, point)) in chosen.iter().enumerate() {
            let mut bins = vec![0; ((high - low) / width + 1) as usize];
            for (messages, trials) in &point.tally.histogram {
                bins[((messages - low) / width) as usize] += trials;
            }
            let mut bars = Series::new(
                self.named(point),
                Style::Bars(share),
                self.palette.rival(order),
                Vec::new(),
            );
            for (first, &trials) in
                (low..).step_by(width as usize).zip(&bins).filter(|&(_, &trials)| trials > 0)
            {
                let x = first as f64 - 0.5 + share * (order as f64 + 0.5);
                let y = 100.0 * trials as f64 / point.tally.successes() as f64;
                let last = if width == 1 {
                    String::new()
                } else {
                    format!(" to {}", grouped(first + width - 1))
                };
                let ends =
                    [("best", point.tally.messages.least), ("worst", point.tally.messages.most)];
                let end =
                    ends.into_iter().rfind(|(_, end)| (first..first + width).contains(&end.value));
                let hint =
                    end.map_or(String::new(), |(name, _)| format!(" Click to watch the {name}."));
                let text = format!(
                    "{}{last} messages: {} ({}%).{hint}",
                    grouped(first),
                    counted(trials, "trial"),
                    rounded(y)
                );
                chart.spots.push(Spot {
                    x,
                    y,
                    text,
                    trial: end.map(|(_, end)| (at, end.trial as f64)),
                    link: None,
                });
                bars.points.push((x, y));
                data.rows.push(vec![
                    self.named(point),
                    grouped(first) + &last,
                    grouped(trials),
                    rounded(y),
                ]);
                tallest = tallest.max(y);
            }
            chart.series.push(bars);
        }
        chart.data = Some(data);
        chart.y = Axis::around("% of trials", [tallest].into_iter(), false);
        let mut left = low as f64 - 0.5;
        let mut right = (high + width) as f64 - 0.5;
        for (order, (_, point)) in chosen.iter().enumerate() {
            let Some([Moment { value: mean, source }, variance]) = Self::moments(point) else {
                continue;
            };
            let colour = self.palette.rival(order);
            let owner = self.owner(&point.scenario);
            let deviation = variance.value.sqrt();
            let name = format!("Mean ({source}): {}", rounded(mean));
            chart.series.push(upright(&chart, name, mean, Rigour::Exact, colour).of(&owner));
            let name = format!("± deviation ({}): {}", variance.source, rounded(deviation));
            let above = upright(&chart, name, mean + deviation, Rigour::Bound, colour);
            let below = upright(&chart, String::new(), mean - deviation, Rigour::Bound, colour);
            chart
                .series
                .extend([above.of(&owner).named(Naming::Legend), below.named(Naming::Nowhere)]);
            left = left.min(mean - deviation);
            right = right.max(mean + deviation);
        }
        let pad = (right - left) * 0.03;
        chart.x = Axis::new("messages", left - pad..right + pad);
        if let [(_, point)] = chosen[..] {
            self.mark_ends(&mut chart, point);
        }
        self.add_own_uprights(&mut chart);
        chart
    }

    /// Points out the cheapest and the dearest trial, whose bars may be too low to notice.
    fn mark_ends(&self, chart: &mut Chart, point: &Point) {
        let sums = &point.tally.messages;
        if sums.least.value == sums.most.value {
            return;
        }
        for (goal, seen, messages, colour) in [
            (Goal::Worst, "Most seen", sums.most.value, self.palette.worst()),
            (Goal::Best, "Fewest seen", sums.least.value, self.palette.best()),
        ] {
            let extreme = point.extreme(goal);
            let title = extreme.as_ref().map(|it| extreme_title(goal, it.is_exact));
            let is_reached = extreme.as_ref().is_some_and(|it| it.messages == messages);
            let name = format!(
                "{}: {} ({} of {})",
                title.filter(|_| is_reached).unwrap_or(seen),
                grouped(messages),
                grouped(point.tally.histogram[&messages]),
                grouped(point.tally.successes())
            );
            chart.series.push(upright(chart, name, messages as f64, Rigour::Estimate, colour));
            if let (Some(title), Some(extreme), false) = (title, extreme, is_reached) {
                let messages = grouped(extreme.messages);
                chart.remarks.push(format!("{title}: {messages} messages, which no trial met."));
            }
        }
    }

    /// On a chart of one size, a formula is one number of messages.
    fn add_own_uprights(&self, chart: &mut Chart) {
        let Some(&(_, point)) = self.chosen().first() else { return };
        let setup = point.scenario.setup();
        for curve in own_curves(self.scenario) {
            let x = curve.formula.at(setup.nodes(), setup.topology.links());
            let name = format!("{} = {}", curve.name, rounded(x));
            let line = upright(chart, name, x, Rigour::Estimate, self.palette.ink);
            curve.add_to(chart, line);
        }
    }

    pub fn tail(&self) -> Chart {
        let mut chart = self.empty_chart("The upper tail, beside Chebyshev's bound");
        let mut from = f64::MAX;
        let mut to = 0.0f64;
        let mut rarest = 0.1f64;
        for (order, (_, point)) in self.chosen().into_iter().enumerate() {
            let Some([Moment { value: mean, .. }, Moment { value: variance, source }]) =
                Self::moments(point)
            else {
                continue;
            };
            let total = point.tally.successes() as f64;
            let colour = self.palette.rival(order);
            let mut seen = Vec::new();
            let mut at_least = 0;
            for (count, trials) in point
                .tally
                .distribution()
                .into_iter()
                .rev()
                .take_while(|&(messages, _)| messages as f64 >= mean)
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
            let owner = self.owner(&point.scenario);
            let benchmarks = self.tail_formulas(point, Quantity::Benchmark);
            let end = (point.tally.messages.most.value as f64).max(mean + 3.0 * variance.sqrt());
            let end = benchmarks.iter().fold(end, |end, it| end.max(1.02 * it.value)) + 1.0;
            let bound = |x: f64| statistics::chebyshev(variance, x - mean);
            let curve = |variance: f64| {
                let xs = (0..=80).map(|step| mean + (end - mean) * (f64::from(step) + 0.01) / 80.1);
                xs.map(|x| (x, statistics::chebyshev(variance, x - mean))).collect()
            };
            for &(x, share) in &seen {
                let text = format!(
                    "{} messages or more: {}% of trials; Chebyshev allows {}%",
                    rounded(x),
                    rounded(100.0 * share),
                    rounded(100.0 * bound(x))
                );
                chart.spots.push(spot(x, share, text));
            }
            from = from.min(mean);
            to = to.max(end);
            rarest = rarest.min(1.0 / total);
            let name = format!("Chebyshev (bound, {source} variance): V/(x − mean)², at most 1");
            let dashed = Style::Theory(Rigour::Bound);
            chart.series.push(Series::new(name, dashed, colour, curve(variance)).of(&owner));
            for TailFormula { name, text, value } in self.tail_formulas(point, Quantity::Variance) {
                let name = format!("{name} (bound): the same with $V = {text}$");
                chart
                    .series
                    .push(Series::new(name, dashed, self.palette.muted, curve(value)).of(&owner));
            }
            for TailFormula { name, text, value: x } in benchmarks {
                let fewer = 100.0 * point.tally.share(|messages| messages < x);
                let value = rounded(x);
                let fewer = rounded(fewer);
                let name = format!("{name}: ${text} = {value}$; {fewer}% need fewer");
                let style = Style::Theory(Rigour::Exact);
                let upright = vec![(x, 1e-300), (x, 1.0)];
                chart.series.push(
                    Series::new(name, style, self.palette.worst(), upright).named(Naming::Top),
                );
                from = from.min(x);
            }
            chart.series.push(Series::new(self.named(point), Style::Dots(order), colour, seen));
        }
        chart.x = Axis::new("messages, x", from.min(to)..to);
        chart.y = Axis::around("share of trials with x or more", [rarest, 1.0].into_iter(), true);
        self.add_own_uprights(&mut chart);
        chart
    }

    fn tail_formulas(&self, point: &Point, of: Quantity) -> Vec<TailFormula> {
        let setup = point.scenario.setup();
        let is_shown = self.sweep.bases.len() == 1 && setup.labels == Labels::Random;
        let all = setup.spec().notes.curves.iter();
        all.filter(|curve| is_shown && curve.of == of && curve.rigour != Rigour::Exact)
            .filter_map(|it| {
                let value = curves::evaluate(it, setup)?;
                Some(TailFormula { name: it.name, text: curves::text(it, setup), value })
            })
            .collect()
    }

    pub fn ranks(&self) -> Chart {
        let mut chart = self.empty_chart("The distance that each rank travels");
        let ranked = self.chosen().into_iter().filter(|(_, point)| point.extra == Extra::Ranks);
        let mut nodes = 1;
        let mut heights = Vec::new();
        for (order, (_, point)) in ranked.enumerate() {
            let setup = point.scenario.setup();
            let n = setup.nodes();
            let k = setup.guarantee().leaders;
            let mut dots = Series::new(
                self.named(point),
                Style::Dots(order),
                self.palette.rival(order),
                Vec::new(),
            );
            // The best few ranks travel furthest, so all of them are drawn.
            for rank in (1..=n).filter(|rank| n - rank < 12 || rank.is_multiple_of(n / 60 + 1)) {
                let hops =
                    point.tally.extra[rank as usize - 1] as f64 / point.tally.successes() as f64;
                let text = format!(
                    "Rank {rank}: {} hops; {RANK_FORMULA} = {}",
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
                let name = format!("Chang-Roberts over random labels (exact): {RANK_FORMULA}");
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
}
