//! Watch's chart: messages so far, against what theory expects.

use super::lane::Lane;
use crate::drivers::playback::{Baseline, Sample};
use crate::engine::{Quantity, Rigour};
use crate::scenario::Position;
use crate::text::{capitalised, rounded};
use crate::theory::curves;
use crate::view::charts::{Axis, Chart, Series, Style};
use crate::view::draw::palette::Palette;

/// A formula's value over this many times the run's count is only named, since drawing it would
/// flatten the run.
const HEADROOM: f64 = 3.0;

/// The count up to `position`, as a staircase.
fn staircase(lane: &Lane, position: Position, count: &dyn Fn(&Sample) -> u64) -> Vec<(f64, f64)> {
    if position == Position::START {
        return Vec::new();
    }
    let mut now = lane.sample(position);
    now.tick = now.tick.min(lane.timeline().horizon().ticks.max(1) - 1);
    let past = lane.timeline().samples.iter().take_while(|sample| sample.tick < now.tick);
    let (mut points, mut level) = (Vec::new(), 0.0);
    let steps = lane.timeline().samples.len() <= 200;
    for sample in past.chain([&now]) {
        points.extend(steps.then_some((sample.tick as f64, level)));
        level = count(sample) as f64;
        points.push((sample.tick as f64, level));
    }
    points
}

/// A band for each phase. Rounds take two colours in turn, and share a line of the legend.
fn bands(lane: &Lane, position: Position, palette: &Palette) -> Vec<Series> {
    let spec = lane.scenario.setup().spec();
    let named = spec.phases.len();
    let colour = |phase: usize| palette.series(phase.min(named + phase.saturating_sub(named) % 2));
    let rounds = spec.rounds.map(|rounds| format!("one band for each {}", rounds.name));
    let names = spec.phases.iter().copied().chain(rounds.as_deref()).enumerate();
    // The tallest area is drawn first, but the legend names the phases in order.
    let legend = names.map(|(phase, name)| (capitalised(name), phase, Vec::new()));
    let areas = (0..lane.sample(position).by_phase.len()).rev().map(|phase| {
        let below = |sample: &Sample| sample.by_phase.iter().take(phase + 1).sum();
        (String::new(), phase, staircase(lane, position, &below))
    });
    let series = |(name, phase, points)| Series::new(name, Style::Area, colour(phase), points);
    legend.chain(areas).map(series).collect()
}

pub fn chart(lanes: &[Lane], position: Position, baseline: &Baseline, palette: &Palette) -> Chart {
    if let [Lane { playback: Some(playback), .. }] = lanes
        && let Some(terms) = super::terms_chart::chart(playback, position, palette)
    {
        return terms;
    }
    let last = |lane: &Lane| lane.timeline().samples.last().cloned().unwrap_or_default();
    let mut ticks = lanes.iter().map(|lane| last(lane).tick).max().unwrap_or(0) as f64;
    let mut most = lanes.iter().map(|lane| last(lane).messages).max().unwrap_or(0) as f64;
    let mut series = Vec::new();
    if let [lane] = lanes {
        let setup = lane.scenario.setup();
        series.extend(bands(lane, position, palette));
        if let Some(&(end, total)) = baseline.points.last() {
            (ticks, most) = (ticks.max(end as f64), most.max(total));
            let mut points: Vec<_> =
                baseline.points.iter().map(|&(tick, sent)| (tick as f64, sent)).collect();
            points.push((ticks, total));
            let name = match baseline.runs {
                0 => {
                    let mean = curves::first(setup, Rigour::Exact, Quantity::Mean);
                    let formula = mean.map(|mean| format!("{} = ", curves::text(mean, setup)));
                    format!("Mean: {}{}", formula.unwrap_or_default(), rounded(total))
                }
                runs => format!("Sampled mean of {runs} random runs: {}", rounded(total)),
            };
            series.push(Series::new(name, Style::Theory(Rigour::Exact), palette.ink, points));
        }
        let exact_mean_is_drawn = !baseline.points.is_empty() && baseline.runs == 0;
        let run_size = most;
        for curve in setup.spec().notes.curves {
            let colour = match (curve.of, curve.rigour) {
                (Quantity::Variance | Quantity::Time | Quantity::SplitVotes, _) => continue,
                (Quantity::Mean, Rigour::Exact) if exact_mean_is_drawn => continue,
                (Quantity::Mean, _) => palette.purple,
                (Quantity::Fewest, _) => palette.green,
                (Quantity::Most, _) => palette.red,
            };
            let Some(level) = curves::evaluate(curve, setup) else { continue };
            let in_view = level <= HEADROOM * run_size;
            most = most.max(if in_view { level } else { 0.0 });
            let unproved = if curve.rigour == Rigour::Claim && !curve.is_leading_term() {
                ", unproved"
            } else {
                ""
            };
            let off = if in_view { "" } else { " (off the chart)" };
            let name = format!(
                "{}{unproved}: {} = {}{off}",
                curve.name,
                curves::text(curve, setup),
                rounded(level)
            );
            let name =
                if curve.formula.contains("O(") { name.replace(" = ", ", here ") } else { name };
            series.push(Series::new(
                name,
                Style::Theory(curve.rigour),
                colour,
                vec![(0.0, level), (ticks.max(1.0), level)],
            ));
        }
    }
    for (at, lane) in lanes.iter().enumerate() {
        let phased = lanes.len() == 1 && lane.scenario.setup().spec().has_phases();
        let name = if lanes.len() == 1 { "This run" } else { lane.scenario.setup().spec().name };
        let points = staircase(lane, position, &|sample| sample.messages);
        let colour = if phased { palette.ink } else { palette.series(at) };
        let tip = points.last().copied().into_iter().collect();
        let alone = lanes.len() == 1;
        series.push(Series::new(if alone { name } else { "" }, Style::Trace, colour, points));
        series.push(Series::new(if alone { "" } else { name }, Style::Dots(at), colour, tip));
    }
    Chart {
        title: "Messages sent so far, by tick".into(),
        x: Axis::new("tick", 0.0..ticks),
        y: Axis::new("messages so far", 0.0..most * 1.06),
        series,
        ..Chart::default()
    }
}
