//! Watch's chart: messages so far, against what theory expects.

use super::lane::Lane;
use super::own_curves::own_curves;
use crate::drivers::cost::Goal;
use crate::drivers::playback::{Baseline, Sample};
use crate::drivers::wording::extreme_title;
use crate::engine::{Curve, Quantity, Rigour, Setup};
use crate::scenario::Position;
use crate::text::{capitalised, grouped, rounded};
use crate::theory::curves;
use crate::view::charts::{Axis, Chart, Naming, Series, Style};
use crate::view::draw::palette::{Colour, Palette};

/// A level over this many times the run's count is only named, since drawing it would flatten the run.
const HEADROOM: f64 = 3.0;
/// The least that the axes of a race reach, before it is over.
const LEAST_TICKS: u64 = 8;
const LEAST_MESSAGES: u64 = 32;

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

/// A band for each phase. Rounds take two colours in turn, and share an entry of the legend.
fn bands(lane: &Lane, position: Position, palette: &Palette) -> Vec<Series> {
    let spec = lane.scenario.setup().spec();
    if !spec.has_phases() {
        return Vec::new();
    }
    let named = spec.phases.len();
    let colour = |phase: usize| palette.rival(phase.min(named + phase.saturating_sub(named) % 2));
    let rounds = spec.rounds.map(|rounds| format!("one band for each {}", rounds.name));
    let names = Vec::from_iter(spec.phases.iter().copied().chain(rounds.as_deref()));
    // The tallest area is drawn first.
    let band = |phase: usize| {
        let below = |sample: &Sample| sample.by_phase.iter().take(phase + 1).sum();
        let name = capitalised(names.get(phase).unwrap_or(&""));
        Series::new(name, Style::Area, colour(phase), staircase(lane, position, &below))
    };
    (0..lane.sample(position).by_phase.len()).rev().map(band).collect()
}

/// The expected count at each tick, carried on to `ticks`.
fn expected(baseline: &Baseline, ticks: f64) -> Vec<(f64, f64)> {
    let points = baseline.points.iter().map(|&(tick, sent)| (tick as f64, sent));
    points.chain(baseline.points.last().map(|&(_, total)| (ticks, total))).collect()
}

fn level(name: String, rigour: Rigour, colour: Colour, height: f64, ticks: f64) -> Series {
    Series::new(name, Style::Theory(rigour), colour, vec![(0.0, height), (ticks.max(1.0), height)])
}

/// A formula's value as a level line.
fn formula_level(curve: &Curve, setup: &Setup, colour: Colour, ticks: f64) -> Option<Series> {
    let height = curves::evaluate(curve, setup)?;
    let unproved =
        if curve.rigour == Rigour::Claim && !curve.is_leading_term { ", unproved" } else { "" };
    let formula = curves::text(curve, setup);
    let name = format!("{}{unproved}: ${formula} = {}$", curve.name, rounded(height));
    Some(level(name, curve.rigour, colour, height, ticks))
}

/// What the search has found for a program, as a level line.
fn found_level(lane: &Lane, goal: Goal, colour: Colour, ticks: f64) -> Option<Series> {
    let searched = lane.baseline.extremes.as_ref()?;
    let messages = searched.found(goal)?.messages;
    let name = format!("{}: {}", extreme_title(goal, searched.is_exact), grouped(messages));
    Some(level(name, Rigour::Exact, colour, messages as f64, ticks))
}

/// What one run is set against: its expected count, and every formula for its messages.
fn theory(lane: &Lane, ticks: f64, palette: &Palette) -> Vec<Series> {
    let setup = lane.scenario.setup();
    let baseline = &lane.baseline;
    let mut lines = Vec::new();
    if let Some(&(_, total)) = baseline.points.last() {
        let name = match baseline.runs {
            0 => match curves::first(setup, Rigour::Exact, Quantity::Mean) {
                Some(mean) => format!("Mean: ${} = {}$", curves::text(mean, setup), rounded(total)),
                None => format!("Mean: {}", rounded(total)),
            },
            runs => format!("Mean of {runs} runs: {}", rounded(total)),
        };
        let style = Style::Theory(Rigour::Exact);
        lines.push(Series::new(name, style, palette.mean(), expected(baseline, ticks)));
    }
    let exact_mean_is_drawn = !lines.is_empty() && baseline.runs == 0;
    for curve in setup.spec().notes.curves {
        let colour = match (curve.of, curve.rigour) {
            (Quantity::Mean, Rigour::Exact) if exact_mean_is_drawn => continue,
            (Quantity::Mean, _) => palette.mean(),
            (Quantity::Fewest, _) => palette.best(),
            (Quantity::Most, _) => palette.worst(),
            _ => continue,
        };
        lines.extend(formula_level(curve, setup, colour, ticks));
    }
    lines.extend(found_level(lane, Goal::Best, palette.best(), ticks));
    lines.extend(found_level(lane, Goal::Worst, palette.worst(), ticks));
    lines
}

/// After a race, each run has its mean and its worst case.
fn theory_in_race(lane: &Lane, ticks: f64, colour: Colour, palette: &Palette) -> Vec<Series> {
    let setup = lane.scenario.setup();
    let mut worst = setup.spec().notes.curves.iter().filter(|curve| curve.of == Quantity::Most);
    let mean = Series::new("", Style::Mean, colour, expected(&lane.baseline, ticks));
    let worst = worst.find_map(|curve| formula_level(curve, setup, palette.worst(), ticks));
    let worst = worst.or_else(|| found_level(lane, Goal::Worst, palette.worst(), ticks));
    worst.map(|line| line.of(setup.spec().name)).into_iter().chain([mean]).collect()
}

/// The ticks and the messages that the axes must reach.
fn extent(lanes: &[Lane], position: Position, hides_result: bool) -> (f64, f64) {
    let mut ticks = 0;
    let mut messages: f64 = 0.0;
    for lane in lanes {
        if hides_result {
            let now = lane.sample(position);
            ticks = ticks.max((now.tick + 1).next_power_of_two().max(LEAST_TICKS));
            messages = messages.max(now.messages.next_power_of_two().max(LEAST_MESSAGES) as f64);
            continue;
        }
        let own = lane.timeline().samples.last().map(|last| (last.tick, last.messages as f64));
        for (tick, sent) in own.into_iter().chain(lane.baseline.points.last().copied()) {
            ticks = ticks.max(tick);
            messages = messages.max(sent);
        }
    }
    (ticks as f64, messages)
}

pub fn chart(lanes: &[Lane], position: Position, palette: &Palette) -> Chart {
    if let [Lane { playback: Some(playback), .. }] = lanes
        && let Some(terms) = super::terms_chart::chart(playback, position, palette)
    {
        return terms;
    }
    let is_over = lanes.iter().all(|lane| position.ticks >= lane.timeline().horizon().ticks.max(1));
    let is_race = lanes.len() > 1;
    let hides_result = is_race && !is_over;
    let (ticks, most) = extent(lanes, position, hides_result);
    let mut chart = Chart { title: "Messages sent so far, by tick".into(), ..Chart::default() };
    let mut lines = Vec::new();
    let mut runs = Vec::new();
    for (at, lane) in lanes.iter().enumerate() {
        let name = if is_race { lane.scenario.setup().spec().name } else { "This run" };
        let colour = if is_race { palette.rival(at) } else { palette.ink };
        if !is_race {
            chart.series.extend(bands(lane, position, palette));
            lines.extend(theory(lane, ticks, palette));
        } else if is_over {
            lines.extend(theory_in_race(lane, ticks, colour, palette));
        }
        let mut points = staircase(lane, position, &|sample| sample.messages);
        if is_race && points.is_empty() {
            points.push((0.0, 0.0));
        }
        let tip = points.last().copied().into_iter().collect();
        runs.push(Series::new(name, Style::Trace, colour, points));
        runs.push(Series::new("", Style::Dots(at), colour, tip));
    }
    if let Some(mean) = lines.iter_mut().find(|it| it.style == Style::Mean && !it.points.is_empty())
    {
        mean.name = "Each one's mean over random labels".into();
        mean.naming = Naming::Legend;
    }
    if let Some(lane) = lanes.first() {
        let setup = lane.scenario.setup();
        for curve in own_curves(&lane.scenario) {
            let height = curve.formula.at(setup.nodes(), setup.topology.links());
            let name = format!("{} = {}", curve.name, rounded(height));
            lines.push(level(name, Rigour::Estimate, palette.ink, height, ticks));
        }
    }

    let mut top = most;
    for line in lines {
        let Some(&(_, height)) = line.points.last() else { continue };
        if (0.0..=HEADROOM * most.max(1.0)).contains(&height) {
            top = top.max(height);
            chart.series.push(line);
        } else {
            chart.remarks.push(format!("{}, off the chart.", line.marked_name()));
        }
    }
    chart.series.extend(runs);
    chart.x = Axis::new("tick", 0.0..ticks);
    chart.y = Axis::new("messages so far", 0.0..top * 1.06);
    chart
}
