//! The Watch view's model: some runs on one clock, and everything said about them.

use super::lane::Lane;
use super::watch_chart;
use crate::drivers::estimate::MAX_BYTES;
use crate::drivers::playback::{Playback, Race, animation_bytes};
use crate::scenario::Position;
use crate::view::charts::Chart;
use crate::view::draw::export::Page;
use crate::view::draw::palette::Palette;
use crate::view::draw::picture::Point;
use crate::view::layout::{self, Camera};
use crate::view::narration::{self, StoryLine};
use crate::view::scene::network::Stage;
use crate::view::scene::space_time::Diagram;
use crate::view::scene::viewpoint::Viewpoint;
use crate::{Report, Scenario};
use serde::Serialize;
use std::collections::BTreeSet;
use std::ops::Range;

const STORY_LINES: usize = 40;

pub struct Watch {
    pub lanes: Vec<Lane>,
    /// Why some of `compare` is not shown; empty if all of it is.
    pub note: String,
    pub position: Position,
    /// Where the viewer wants to be, which may not be known yet.
    wanted: Position,
    pub diagram: Option<Diagram>,
    /// If set, only what this node can see is told.
    viewpoint: Option<u32>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct WatchStatus {
    /// As in a link.
    pub step: String,
    /// The clock at rest here: half a tick after the last whole one.
    pub clock: f64,
    /// The last tick known so far.
    pub last_tick: f64,
    /// Whether the end of every run is known.
    pub end_known: bool,
    pub at_end: bool,
    /// A pace, in ticks a second, at which the run can be followed.
    pub pace: f64,
    /// That pace may not take the clock past this, as it only suits a wait.
    pub pace_until: f64,
    /// Whether some link of the first run is cut.
    pub has_cuts: bool,
    pub lanes: Vec<LaneStatus>,
    /// The first run's latest events, oldest first.
    pub story: Vec<StoryLine>,
    /// How many events it has had, and how many of its messages are in flight.
    pub events: f64,
    pub in_flight: u32,
    /// How its nodes stand, in words.
    pub census: String,
    /// A summary of its last tick, if that is over and held several events.
    pub tally: String,
    /// The names of the rules that fired in its last event.
    pub fired: Vec<String>,
    /// The rules that fired earlier in the same tick.
    pub also_fired: Vec<String>,
    /// The same two lists for a program: the lines that ran, from 1.
    pub lines: BTreeSet<u32>,
    pub also_lines: BTreeSet<u32>,
    /// The node at which the last event happened.
    pub node: Option<u32>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct LaneStatus {
    pub name: String,
    pub messages: f64,
    pub phase: String,
    /// If not, a worker must count the run.
    pub animated: bool,
    /// A ring has its count in the middle.
    pub is_ring: bool,
    pub at_end: bool,
}

impl Watch {
    /// It does no long work. That is left to [`Self::work`], and to workers.
    pub fn new(scenario: &Scenario) -> Self {
        let race = Race::of(scenario);
        let (viewpoint, note) = match scenario.viewpoint() {
            Ok(viewpoint) => (viewpoint, narration::left_out(&race)),
            Err(error) => (None, error.to_string()),
        };
        Self {
            viewpoint,
            lanes: race.scenarios.into_iter().map(Lane::new).collect(),
            note,
            position: Position::START,
            wanted: scenario.step(),
            diagram: None,
        }
    }

    /// The memory that all the work will need. Workers count one run at a time.
    pub fn bytes(&self) -> f64 {
        let lanes = |animated| self.lanes.iter().filter(move |l| l.playback.is_some() == animated);
        let animated: f64 = lanes(true).map(|lane| animation_bytes(&lane.estimate)).sum();
        // A run that cannot fit is refused, and so needs nothing.
        let counted = lanes(false).map(|lane| lane.estimate.bytes).filter(|&b| b <= MAX_BYTES);
        animated + counted.fold(0.0, f64::max)
    }

    pub fn is_complete(&self) -> bool {
        self.lanes.iter().all(|lane| lane.timeline().finished)
    }

    /// Does about `budget` events of background work, and says whether there is none left.
    pub fn work(&mut self, budget: u64) -> bool {
        let mut done = true;
        for lane in &mut self.lanes {
            done &= lane.run_ahead(budget);
        }
        let counted = self.lanes[0].playback.as_ref().is_none_or(|own| own.reaches(self.wanted));
        let reached = self.is_complete() || (self.wanted <= self.horizon() && counted);
        if self.position < self.wanted && reached {
            let playbacks = self.lanes.iter_mut().filter_map(|lane| lane.playback.as_mut());
            if !playbacks.into_iter().all(|playback| playback.prepare(self.wanted, budget)) {
                return false;
            }
            self.seek(self.wanted);
        }
        done && self.lanes.iter_mut().all(|lane| lane.baseline.advance(budget))
    }

    /// As far as every run is known.
    fn horizon(&self) -> Position {
        let horizon = |lane: &Lane| lane.timeline().horizon();
        let unfinished =
            self.lanes.iter().filter(|lane| !lane.timeline().finished).map(horizon).min();
        unfinished.or_else(|| self.lanes.iter().map(horizon).max()).unwrap_or_default()
    }

    pub fn seek(&mut self, target: Position) {
        self.wanted = target;
        let target = target.min(self.horizon());
        self.position = Position { events: 0, ..target };
        for (at, lane) in self.lanes.iter_mut().enumerate() {
            let Some(playback) = &mut lane.playback else { continue };
            // Events are counted in the first run; the others keep to whole ticks.
            playback.seek(if at == 0 { target } else { Position { events: 0, ..self.position } });
            if at == 0 {
                self.position = self.position.max(playback.cursor.position);
            }
            playback.clock = self.position;
            lane.flights = playback.cursor.run.in_flight();
        }
        if self.is_complete() || target == self.wanted {
            self.wanted = self.position;
        }
    }

    /// Where one event forward or back leads.
    pub fn by_event(&mut self, forward: bool) -> Position {
        match &mut self.lanes[0].playback {
            Some(playback) if forward && !playback.is_at_end() => {
                playback.step_forward();
                playback.cursor.position
            }
            Some(playback) if !forward && self.position <= playback.horizon() => {
                playback.step_back();
                playback.cursor.position
            }
            _ => self.by_tick(forward),
        }
    }

    /// Where one tick forward or back leads, skipping ticks in which nothing happens.
    pub fn by_tick(&self, forward: bool) -> Position {
        let Position { ticks, events } = self.position;
        let playbacks = self.lanes.iter().filter_map(|lane| lane.playback.as_ref());
        if forward {
            let next = playbacks.filter_map(Playback::next_tick).min();
            return Position::after(next.unwrap_or(ticks).max(ticks));
        }
        let ticks = if events > 0 { ticks } else { ticks.saturating_sub(1) };
        let rest = playbacks.map(|playback| playback.rest_before(ticks)).max();
        Position { ticks: rest.unwrap_or(ticks), events: 0 }
    }

    /// Where the next or the previous of the first run's phases ends.
    pub fn by_phase(&self, forward: bool) -> Position {
        let Some(report) = self.report(0) else { return self.by_tick(forward) };
        let begun = report.by_phase.0.iter().filter(|(_, phase)| phase.messages > 0);
        let ends = begun.map(|(_, phase)| Position::after(phase.end));
        if forward {
            ends.filter(|&end| end > self.position).min().unwrap_or(self.horizon())
        } else {
            ends.filter(|&end| end < self.position).max().unwrap_or(Position::START)
        }
    }

    pub fn is_at_end(&self) -> bool {
        self.is_complete() && self.position >= self.horizon()
    }

    pub fn report(&self, lane: usize) -> Option<&Report> {
        self.lanes.get(lane)?.playback.as_ref()?.report.as_ref()
    }

    /// The position for a link, even if it has not been reached yet.
    pub fn step(&self) -> Position {
        if self.is_at_end() { Position::END } else { self.wanted }
    }

    pub fn status(&self) -> WatchStatus {
        let lane = |lane: &Lane| LaneStatus {
            name: lane.scenario.setup().spec().name.into(),
            messages: lane.sample(self.position).messages as f64,
            phase: narration::phases(&lane.flights, lane.scenario.setup()),
            animated: lane.playback.is_some(),
            is_ring: layout::is_ring(&lane.scenario),
            at_end: lane.timeline().finished && self.position >= lane.timeline().horizon(),
        };
        let last_tick = (self.horizon().ticks.max(1) - 1) as f64;
        let (pace, wait_ends) = super::pace::at(&self.lanes, self.clock());
        let mut status = WatchStatus {
            step: self.step().to_string(),
            clock: self.clock(),
            last_tick,
            end_known: self.is_complete(),
            at_end: self.is_at_end(),
            pace,
            pace_until: wait_ends.map_or(last_tick + 1.0, |tick| tick as f64),
            has_cuts: self.lanes[0].playback.as_ref().is_some_and(|own| !own.cuts().is_empty()),
            lanes: self.lanes.iter().map(lane).collect(),
            story: Vec::new(),
            events: 0.0,
            in_flight: self.lanes[0].flights.len() as u32,
            census: String::new(),
            tally: String::new(),
            fired: Vec::new(),
            also_fired: Vec::new(),
            lines: BTreeSet::new(),
            also_lines: BTreeSet::new(),
            node: None,
        };
        if let (Some(node), Some(playback)) = (self.viewpoint, &self.lanes[0].playback) {
            return seen_by(&Viewpoint::new(playback, &self.lanes[0].flights, node), status);
        }
        let Some(playback) = &self.lanes[0].playback else { return status };
        let cursor = &playback.cursor;
        let told = &cursor.recent()[cursor.recent().len().saturating_sub(STORY_LINES)..];
        status.story = told.iter().map(|event| StoryLine::of(event, &*cursor.run)).collect();
        status.events = cursor.events as f64;
        status.census = narration::census(playback);
        status.node = told.last().map(|event| event.node);
        let whole = cursor.recent().len() as u64 == cursor.events;
        let mut ticks = cursor.recent().chunk_by(|a, b| a.tick == b.tick);
        if let (Some(events @ [_, _, ..]), 0) = (ticks.next_back(), self.position.events)
            && (whole || ticks.next().is_some())
        {
            status.tally = narration::tick_summary(events);
        }
        let this_tick =
            told.iter().rev().take_while(|event| Some(event.tick) == cursor.last_tick());
        for (age, event) in this_tick.enumerate() {
            let list = if age == 0 { &mut status.fired } else { &mut status.also_fired };
            list.extend(event.rules.iter().map(|rule| rule.name.into()));
            let lines = if age == 0 { &mut status.lines } else { &mut status.also_lines };
            lines.extend(event.lines());
        }
        status
    }

    /// The first run's events with these numbers, from 0.
    pub fn story(&self, events: Range<u64>) -> Vec<StoryLine> {
        let Some(playback) = &self.lanes[0].playback else { return Vec::new() };
        if let Some(node) = self.viewpoint {
            let own = Viewpoint::new(playback, &self.lanes[0].flights, node);
            return own.story(events.start as usize..events.end as usize);
        }
        playback
            .events(events)
            .iter()
            .map(|event| StoryLine::of(event, &*playback.cursor.run))
            .collect()
    }

    pub fn chart(&self, dark: bool) -> Chart {
        watch_chart::chart(&self.lanes, self.position, Palette::of(dark))
    }

    /// A picture of the panels that `shows` accepts, unless none of them can be drawn.
    pub fn svg(
        &self,
        size: Point,
        camera: Camera,
        palette: &'static Palette,
        shows: impl Fn(&str) -> bool,
    ) -> Option<String> {
        let animated = self.lanes[0].playback.is_some();
        if !(shows("chart") || animated && (shows("network") || shows("diagram"))) {
            return None;
        }
        let mut page = Page::new(palette);
        let when = match self.position {
            _ if self.is_at_end() => "at the end".into(),
            Position::START => "at the start".into(),
            Position { ticks, events: 0 } => format!("after tick {}", ticks - 1),
            Position { ticks, .. } => format!("during tick {ticks}"),
        };
        for (at, lane) in self.lanes.iter().enumerate().filter(|_| shows("network")) {
            let Some(playback) = &lane.playback else { continue };
            let mut stage = Stage::new(playback, size, camera, palette);
            let mut picture = stage.backdrop(playback);
            picture
                .marks
                .extend(stage.foreground(playback, &lane.flights, self.clock(), None).marks);
            let heading = format!("{}, {when}", lane.scenario.setup().spec().name);
            let verdict = self.report(at).filter(|_| playback.is_at_end() && shows("verdict"));
            page.add(&heading, &picture.to_elements(), size, verdict.map_or("", |r| &r.verdict));
        }
        if shows("chart") {
            let chart = watch_chart::chart(&self.lanes, self.position, palette);
            let conventions =
                super::conventions::of_runs(self.lanes.iter().map(|lane| &lane.scenario));
            page.add(&chart.title, &chart.draw(size, palette).svg, size, &conventions);
        }
        if let Some(playback) = self.lanes[0].playback.as_ref().filter(|_| shows("diagram")) {
            let picture =
                Diagram::around(playback, self.clock()).draw(playback, self.clock(), size, palette);
            page.add("Space-time diagram", &picture.to_elements(), size, "");
        }
        Some(page.svg())
    }

    /// The clock at rest: half a tick after the last whole one.
    fn clock(&self) -> f64 {
        self.position.ticks as f64 - if self.position.events > 0 { 0.0 } else { 0.5 }
    }
}

/// Tells only of one node's own events.
fn seen_by(viewpoint: &Viewpoint, mut status: WatchStatus) -> WatchStatus {
    let events = viewpoint.events();
    status.story = viewpoint.story(events.len().saturating_sub(1)..events.len());
    status.events = events.len() as f64;
    if let Some(last) = events.last() {
        status.node = Some(last.node);
        status.fired = last.rules.iter().map(|rule| rule.name.into()).collect();
        status.lines.extend(last.lines());
    }
    for lane in status.lanes.iter_mut() {
        lane.phase.clear();
    }
    WatchStatus { has_cuts: false, ..status }
}
