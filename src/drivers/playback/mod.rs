//! One run, to be looked at from any moment. A survey runs ahead once, in slices, and leaves
//! checkpoints; seeking restores the nearest and replays from there. Frames never drive the model.

mod baseline;
mod cursor;
mod interventions;
mod timeline;

pub use baseline::Baseline;
pub use cursor::Cursor;
pub use interventions::Intervention;
pub use timeline::{Sample, Timeline, TimelineRecorder};

use crate::engine::{Cause, Flight, Halt, Instance, NEVER, Setup, Tick};
use crate::scenario::Position;
use crate::{Report, Scenario};
use std::ops::RangeInclusive;
use std::sync::Arc;

pub const MAX_ANIMATED_NODES: u32 = 4096;
pub const MAX_ANIMATED_LINKS: u64 = 25_000;
/// Every checkpoint and every frame holds all the messages in flight.
pub const MAX_ANIMATED_FLIGHTS: usize = 1 << 19;
/// How far a run is tried out to see whether it keeps to that.
const PILOT_MESSAGES: u64 = 2_000_000;
/// A node with this many links can multiply what it receives into a flood.
const HUB_DEGREE: u32 = 32;
/// When checkpoints would outgrow this, every other one goes. Large ones get room for a few, or
/// every seek would replay the whole run.
const CHECKPOINT_BYTES: RangeInclusive<usize> = 32 << 20..=160 << 20;
const FEW_CHECKPOINTS: usize = 5;
/// As many events as are replayed in some tens of milliseconds.
const SHORT_REPLAY: u64 = 1 << 16;

pub fn is_animated(setup: &Arc<Setup>) -> bool {
    setup.nodes() <= MAX_ANIMATED_NODES
        && setup.topology.links() <= MAX_ANIMATED_LINKS
        && !floods(setup)
}

/// Whether too many messages are soon in flight at once. That depends on the labels and the delays
/// as much as on the network, so only a run can tell.
fn floods(setup: &Arc<Setup>) -> bool {
    if (0..setup.nodes()).all(|node| setup.topology.degree(node) < HUB_DEGREE) {
        return false;
    }
    let mut pilot = setup.simulate(Instance::new(setup, 1));
    while pilot.backlog() <= MAX_ANIMATED_FLIGHTS {
        if pilot.messages() > PILOT_MESSAGES || pilot.advance(NEVER, 256) == Halt::Finished {
            return false;
        }
    }
    true
}

pub struct Playback {
    pub scenario: Scenario,
    /// Where the viewer stands.
    pub cursor: Cursor,
    /// Where a race stands, which is past the cursor once this run has ended.
    pub clock: Position,
    pub timeline: Timeline,
    /// Set once the survey has reached the end.
    pub report: Option<Report>,
    ahead: Cursor,
    /// In order, each between two ticks; the first is the start.
    checkpoints: Vec<Cursor>,
    /// Events between checkpoints.
    spacing: u64,
}

impl Playback {
    pub fn new(scenario: &Scenario) -> Self {
        let start = Cursor::new(scenario.setup().observe(scenario.instance()));
        Self {
            scenario: scenario.clone(),
            cursor: start.fork(),
            clock: Position::START,
            timeline: Timeline::default(),
            report: None,
            ahead: start.fork(),
            checkpoints: vec![start],
            spacing: 1 << 14,
        }
    }

    /// Surveys about `budget` more events, and says whether the end is known.
    pub fn run_ahead(&mut self, budget: u64) -> bool {
        let mut spent = 0;
        while self.report.is_none() && spent < budget {
            let before = self.ahead.events;
            let halt = self.ahead.advance(self.timeline.next_stop(), budget - spent);
            spent += self.ahead.events - before + 1;
            self.timeline.note(&*self.ahead.run, halt, self.ahead.last_tick());
            match halt {
                Halt::Finished => self.report = Some(Report::of(&*self.ahead.run)),
                Halt::Waiting(_) => self.checkpoint(),
                Halt::OutOfBudget => break,
            }
        }
        self.report.is_some()
    }

    fn checkpoint(&mut self) {
        let latest = self.checkpoints.last().map_or(0, |last| last.events);
        if self.ahead.events - latest < self.spacing {
            return;
        }
        let bytes = self.ahead.bytes();
        let room =
            (FEW_CHECKPOINTS * bytes).clamp(*CHECKPOINT_BYTES.start(), *CHECKPOINT_BYTES.end());
        if self.checkpoint_bytes() + bytes > room {
            let mut keep = false;
            self.checkpoints.retain(|_| {
                keep = !keep;
                keep
            });
            self.spacing = self.spacing.saturating_mul(2);
        }
        if self.checkpoint_bytes() + bytes <= room {
            self.checkpoints.push(self.ahead.fork());
        }
    }

    pub fn checkpoint_bytes(&self) -> usize {
        self.checkpoints.iter().map(Cursor::bytes).sum()
    }

    /// The furthest that can be sought so far.
    pub fn horizon(&self) -> Position {
        self.timeline.horizon()
    }

    pub fn is_at_end(&self) -> bool {
        self.report.is_some() && self.cursor.position >= self.horizon()
    }

    /// The last checkpoint before `ticks`, so that the tick before is replayed and can be shown.
    fn checkpoint_before(&self, ticks: u64) -> &Cursor {
        let later = self.checkpoints.partition_point(|point| point.position.ticks < ticks);
        &self.checkpoints[later.max(1) - 1]
    }

    /// Goes to `target`, or as near as the survey has got.
    pub fn seek(&mut self, target: Position) {
        let target = target.min(self.horizon());
        let nearest = self.checkpoint_before(target.ticks);
        let replay =
            self.ahead.events - nearest.events.max(self.cursor.events).min(self.ahead.events);
        if self.report.is_some() && target == self.horizon() && replay > SHORT_REPLAY {
            self.cursor = self.ahead.copy_at(target);
            return;
        }
        if target < self.cursor.position || nearest.events > self.cursor.events {
            self.cursor = nearest.fork();
        }
        if target.events > self.spacing {
            return self.seek_far(target);
        }
        self.cursor.go_to(target);
    }

    /// A step's events may run on through many ticks, and so past checkpoints.
    fn seek_far(&mut self, target: Position) {
        self.cursor.go_to(Position { events: 0, ..target });
        let further = target.events - self.cursor.position.events;
        let wanted = self.cursor.events.saturating_add(further).min(self.ahead.events);
        let nearest = self.checkpoints.iter().rfind(|point| point.events < wanted);
        if let Some(nearest) = nearest.filter(|point| point.events > self.cursor.events) {
            self.cursor = nearest.fork();
        }
        let Position { ticks, events } = self.cursor.position;
        self.cursor
            .go_to(Position { ticks, events: events + wanted.saturating_sub(self.cursor.events) });
    }

    /// Whether the survey is far enough for `target`, however many events it counts.
    pub fn reaches(&self, target: Position) -> bool {
        let later = self.checkpoints.iter().find(|point| point.position.ticks >= target.ticks);
        self.report.is_some()
            || target.events == 0
            || later.is_some_and(|point| self.ahead.events - point.events >= target.events)
    }

    pub fn step_forward(&mut self) {
        let Position { ticks, events } = self.cursor.position;
        self.seek(Position { ticks, events: events + 1 });
    }

    pub fn step_back(&mut self) {
        let (Some(tick), wanted) = (self.cursor.last_tick(), self.cursor.events.max(1) - 1) else {
            return self.seek(Position::START);
        };
        self.seek(Position { ticks: tick, events: 0 });
        match wanted - self.cursor.events {
            0 => self.seek(self.cursor.last_tick().map_or(Position::START, Position::after)),
            events => self.seek(Position { ticks: tick, events }),
        }
    }

    /// The next tick in which something happens, if the survey has seen one.
    pub fn next_tick(&self) -> Option<Tick> {
        let mut ahead = self.cursor.fork();
        let Position { ticks, events } = ahead.position;
        ahead.go_to(Position { ticks, events: events + 1 });
        ahead.last_tick().filter(|_| ahead.events > self.cursor.events)
    }

    /// Where the last tick before `ticks` in which something happened ends, as far as the cursor
    /// remembers.
    pub fn rest_before(&self, ticks: u64) -> u64 {
        let recent = self.cursor.recent();
        let forgotten = if self.cursor.events > recent.len() as u64 { ticks } else { 0 };
        recent.iter().rfind(|event| event.tick < ticks).map_or(forgotten, |event| event.tick + 1)
    }

    /// Messages under way at any time from tick `first`, and the tick up to which the list is
    /// whole: `last`, or sooner if there would be more than about `most`.
    pub fn flights(&self, first: Tick, last: Tick, most: usize) -> (Vec<Flight>, Tick) {
        let mut reader = self.checkpoint_before(first).fork();
        reader.go_to(Position { ticks: first, events: 0 });
        let (run, mut flights, mut tick) = (&mut reader.run, Vec::new(), first);
        run.log().clear();
        loop {
            let halt = run.advance(tick, u64::MAX);
            flights.extend(run.log().drain(..).filter_map(|event| match event.cause {
                Cause::Message(flight) => Some(flight),
                _ => None,
            }));
            let next = if let Halt::Waiting(next) = halt { next } else { NEVER };
            if next > last || (flights.len() > most && tick > first) {
                flights.extend(run.in_flight());
                return (flights, if next > last { last } else { tick });
            }
            tick = next;
        }
    }
}
