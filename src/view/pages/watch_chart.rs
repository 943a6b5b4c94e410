//! Watch's chart: messages so far, against what theory expects.

use super::lane::Lane;
use crate::drivers::playback::{Baseline, Sample};
use crate::engine::{Curve, Quantity, Rigour, Setup};
use crate::scenario::Position;
use crate::text::{capitalised, rounded};
use crate::theory::curves;
use crate::view::charts::{Axis, Chart, Series, Style};
use crate::view::draw::palette::{Colour, Palette};

/// A formula's value over this many times the run's count is only named, since drawing it would
/// flatten the run.
const HEADROOM: f64 = 3.0;

/// How far the chart reaches.
#[derive(Clone, Copy)]
struct Extent {
    ticks: f64,
    /// A formula's value above this is only named.
    ceiling: f64,
}

/// The count up to `position`, as a staircase.
fn staircase(lane: &Lane, position: Position, count: &dyn Fn(&Sample) -> u64) -> Vec<(f64, f64)> {
    if position == Position::START {
        return Vec::new();
    }
    let mut now = lane.sample(position);
    now.tick = now.tick.min(lane.timeline().horizon().ticks.max(1) - 1);
    let past = lane.timeline().samples.iter().take_while(|sample| sample.tick < now.tick);
    let mut points = Vec::new();
    let mut level = 0.0;
    let steps = lane.timeline().samples.len() <= 200;
    for sample in past.chain([&now]) {
        if steps {
            points.push((sample.tick as f64, level));
        }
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

/// The expected count at each tick, carried on to `ticks`.
fn expected(baseline: &Baseline, ticks: f64) -> Vec<(f64, f64)> {
    let points = baseline.points.iter().map(|&(tick, sent)| (tick as f64, sent));
    points.chain(baseline.points.last().map(|&(_, total)| (ticks, total))).collect()
}

/// A formula's value as a level line.
fn level(curve: &Curve, setup: &Setup, colour: Colour, extent: Extent) -> Option<Series> {
    let level = curves::evaluate(curve, setup)?;
    let Extent { ticks, ceiling } = extent;
    let unproved =
        if curve.rigour == Rigour::Claim && !curve.is_leading_term { ", unproved" } else { "" };
    let off = if level <= ceiling { "" } else { " (off the chart)" };
    let name = curve.name;
    let formula = curves::text(curve, setup);
    let name = format!("{name}{unproved}: ${formula} = {}${off}", rounded(level));
    let points = vec![(0.0, level), (ticks.max(1.0), level)];
    Some(Series::new(name, Style::Theory(curve.rigour), colour, points))
}

/// What one run is set against: its expected count, and every formula for its messages.
fn theory(lane: &Lane, extent: Extent, palette: &Palette) -> Vec<Series> {
    let setup = lane.scenario.setup();
    let baseline = &lane.baseline;
    let mean = baseline.points.last().map(|&(_, total)| {
        let name = match baseline.runs {
            0 => match curves::first(setup, Rigour::Exact, Quantity::Mean) {
                Some(mean) => format!("Mean: ${} = {}$", curves::text(mean, setup), rounded(total)),
                None => format!("Mean: {}", rounded(total)),
            },
            runs => format!("Sampled mean of {runs} random runs: {}", rounded(total)),
        };
        Series::new(
            name,
            Style::Theory(Rigour::Exact),
            palette.ink,
            expected(baseline, extent.ticks),
        )
    });
    let exact_mean_is_drawn = mean.is_some() && baseline.runs == 0;
    let levels = setup.spec().notes.curves.iter().filter_map(|curve| {
        let colour = match (curve.of, curve.rigour) {
            (Quantity::Variance | Quantity::Time | Quantity::SplitVotes, _) => return None,
            (Quantity::Benchmark, _) => return None,
            (Quantity::Mean, Rigour::Exact) if exact_mean_is_drawn => return None,
            (Quantity::Mean, _) => palette.purple,
            (Quantity::Fewest, _) => palette.green,
            (Quantity::Most, _) => palette.red,
        };
        level(curve, setup, colour, extent)
    });
    mean.into_iter().chain(levels).collect()
}

/// In a race, each run has its mean and its worst case, in its own colour.
fn theory_in_race(lane: &Lane, extent: Extent, colour: Colour) -> Vec<Series> {
    let setup = lane.scenario.setup();
    let mut worst = setup.spec().notes.curves.iter().filter(|curve| curve.of == Quantity::Most);
    let mean = Series::new("", Style::Mean, colour, expected(&lane.baseline, extent.ticks));
    let worst = worst.find_map(|curve| level(curve, setup, colour, extent));
    worst.into_iter().chain([mean]).collect()
}

pub fn chart(lanes: &[Lane], position: Position, palette: &Palette) -> Chart {
    if let [Lane { playback: Some(playback), .. }] = lanes
        && let Some(terms) = super::terms_chart::chart(playback, position, palette)
    {
        return terms;
    }
    let last = |lane: &Lane| lane.timeline().samples.last().cloned().unwrap_or_default();
    let ends = lanes.iter().flat_map(|lane| {
        let own = (last(lane).tick, last(lane).messages as f64);
        lane.baseline.points.last().copied().into_iter().chain([own])
    });
    let ticks = ends.clone().map(|(tick, _)| tick).max().unwrap_or(0) as f64;
    let most = ends.map(|(_, messages)| messages).fold(0.0, f64::max);
    let ceiling = HEADROOM * most;
    let own = |lane| staircase(lane, position, &|sample| sample.messages);
    let mut series = Vec::new();
    if let [lane] = lanes {
        let colour =
            if lane.scenario.setup().spec().has_phases() { palette.ink } else { palette.blue };
        let tip = own(lane).pop().into_iter().collect();
        series.extend(bands(lane, position, palette));
        series.extend(theory(lane, Extent { ticks, ceiling }, palette));
        series.push(Series::new("This run", Style::Trace, colour, own(lane)));
        series.push(Series::new("", Style::Dots(0), colour, tip));
    } else {
        for (at, lane) in lanes.iter().enumerate() {
            let name = lane.scenario.setup().spec().name;
            let colour = palette.series(at);
            let tip = own(lane).pop().into_iter().collect();
            let lines = theory_in_race(lane, Extent { ticks, ceiling }, colour);
            series.push(Series::new("", Style::Trace, colour, own(lane)));
            series.push(Series::new(name, Style::Dots(at), colour, tip).heading_of(name));
            series.extend(lines.into_iter().map(|line| line.of(name)));
        }
        if lanes.iter().any(|lane| !lane.baseline.points.is_empty()) {
            let name = "Each one's mean over random labels";
            series.push(Series::new(name, Style::Mean, palette.muted, Vec::new()));
        }
    }
    let lines = series.iter().filter(|series| matches!(series.style, Style::Theory(_)));
    let heights = lines.filter_map(|line| line.points.last()).map(|&(_, y)| y);
    let most = heights.filter(|&height| height <= ceiling).fold(most, f64::max);
    Chart {
        title: "Messages sent so far, by tick".into(),
        x: Axis::new("tick", 0.0..ticks),
        y: Axis::new("messages so far", 0.0..most * 1.06),
        series,
        ..Chart::default()
    }
}
