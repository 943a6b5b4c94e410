//! One run, which can be shown at any moment. A copy of it runs ahead once, in slices, and leaves
//! checkpoints. Seeking restores the nearest checkpoint and replays from there.

mod baseline;
mod cursor;
mod faults;
mod interventions;
mod limits;
mod race;
mod seen;
mod terms;
mod timeline;

pub use baseline::Baseline;
pub use cursor::Cursor;
pub use interventions::Intervention;
pub use limits::{animation_bytes, is_animated};
pub use race::{LeftOut, MAX_LANES, Race};
pub use seen::Seen;
pub use terms::{TermChange, Terms};
pub use timeline::{Sample, Timeline, TimelineRecorder};

use crate::Report;
use crate::Scenario;
use crate::engine::{Cause, Event, Flight, Halt, NEVER, Role, Tick};
use crate::scenario::Position;
use std::ops::Range;

/// As many events as are replayed in some tens of milliseconds.
const SHORT_REPLAY: u64 = 1 << 16;
/// Events between checkpoints at first. It doubles whenever they fill their room.
const FIRST_SPACING: u64 = SHORT_REPLAY / 4;

pub struct Playback {
    pub scenario: Scenario,
    /// The moment that is shown.
    pub cursor: Cursor,
    /// Where a race stands, which is past the cursor once this run has ended.
    pub clock: Position,
    pub timeline: Timeline,
    pub terms: Terms,
    /// Set once the end is known.
    pub report: Option<Report>,
    /// The copy that runs ahead.
    ahead: Cursor,
    /// A copy on its way to a place that is far from every checkpoint.
    seeker: Option<Cursor>,
    /// In order, each between two ticks; the first is the start.
    checkpoints: Vec<Cursor>,
    /// Events between checkpoints.
    spacing: u64,
}

impl Playback {
    pub fn new(scenario: &Scenario) -> Self {
        let start = Cursor::new(scenario.observe());
        Self {
            scenario: scenario.clone(),
            cursor: start.fork(),
            clock: Position::START,
            timeline: Timeline::default(),
            terms: Terms::default(),
            report: None,
            ahead: start.fork(),
            seeker: None,
            checkpoints: vec![start],
            spacing: FIRST_SPACING,
        }
    }

    /// Runs ahead for about `budget` more events, and says whether the end is known.
    pub fn run_ahead(&mut self, budget: u64) -> bool {
        let mut spent = 0;
        while self.report.is_none() && spent < budget {
            let before = self.ahead.effort();
            let events = self.ahead.events;
            let halt = self.ahead.advance(self.timeline.next_stop(), budget - spent);
            self.ahead.look_around(self.ahead.events - events, halt);
            spent += self.ahead.effort() - before + 1;
            self.timeline.note(&*self.ahead.run, halt, self.ahead.last_tick());
            if halt != Halt::OutOfBudget {
                self.terms.note(&*self.ahead.run, self.ahead.last_tick().unwrap_or(0));
            }
            match halt {
                Halt::Finished => self.report = Some(Report::of(&*self.ahead.run)),
                Halt::Waiting(_) => self.checkpoint(),
                Halt::OutOfBudget => break,
            }
            // One event of a program can cost more than the whole budget.
            if self.scenario.setup().spec().interpreted {
                break;
            }
        }
        self.report.is_some()
    }

    fn checkpoint(&mut self) {
        let latest = self.checkpoints.last().map_or(0, Cursor::effort);
        if self.ahead.effort() - latest < self.spacing {
            return;
        }
        let bytes = self.ahead.bytes();
        let room = limits::checkpoint_room(bytes);
        if self.checkpoint_bytes() + bytes > room {
            // Every second checkpoint goes.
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

    /// Whether the run cannot be animated after all: too many messages are in flight, or a program
    /// works so long between two checkpoints that a step would block the page.
    pub fn is_too_large(&self) -> bool {
        let replayed = self.ahead.work - self.checkpoints.last().map_or(0, |last| last.work);
        self.ahead.run.backlog() > 2 * limits::MAX_IN_FLIGHT
            || replayed > limits::MAX_REPLAYED_STEPS
    }

    /// Replays about `budget` events towards `target`, and says whether seeking it is now quick.
    pub fn prepare(&mut self, target: Position, budget: u64) -> bool {
        let Some(until) = target.ticks.checked_sub(2).filter(|_| target < self.horizon()) else {
            return true;
        };
        let nearest = self.checkpoint_before(target.ticks);
        if self.spacing <= SHORT_REPLAY || nearest.position.ticks > until {
            return true;
        }
        let mut seeker = if self.seeker.as_ref().is_some_and(|seeker| seeker.run.now() <= until) {
            self.seeker.take().expect("it was just seen")
        } else {
            nearest.fork()
        };
        if seeker.advance(until, budget) == Halt::OutOfBudget {
            self.seeker = Some(seeker);
            return false;
        }
        let later = self.checkpoints.partition_point(|point| point.position <= seeker.position);
        self.checkpoints.insert(later, seeker.fork());
        true
    }

    pub fn checkpoint_bytes(&self) -> usize {
        self.checkpoints.iter().map(Cursor::bytes).sum()
    }

    /// The furthest that can be sought so far.
    pub fn horizon(&self) -> Position {
        self.timeline.horizon()
    }

    /// What the run has in it, as far as it is known.
    pub fn seen(&self) -> Seen {
        self.ahead.seen
    }

    /// Whether the election is known to succeed, and to leave some nodes as candidates.
    pub fn leaves_candidates(&self) -> bool {
        let is_candidate = |node| self.ahead.run.status(node).role == Role::Candidate;
        self.succeeds() && (0..self.scenario.setup().nodes()).any(is_candidate)
    }

    fn succeeds(&self) -> bool {
        let is_judged = !self.scenario.setup().guarantee().is_none();
        is_judged && self.report.as_ref().is_some_and(|report| report.ok)
    }

    /// Whether the cursor is at the end of an election that has succeeded.
    pub fn is_settled(&self) -> bool {
        self.is_at_end() && self.succeeds()
    }

    pub fn is_at_end(&self) -> bool {
        self.report.is_some() && self.cursor.position >= self.horizon()
    }

    /// The last checkpoint before `ticks`, so that the tick before is replayed and can be shown.
    fn checkpoint_before(&self, ticks: u64) -> &Cursor {
        let later = self.checkpoints.partition_point(|point| point.position.ticks < ticks);
        &self.checkpoints[later.max(1) - 1]
    }

    /// Goes to `target`, or as near to it as is known.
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

    /// Whether enough is known to go to `target`, however many events it counts.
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

    /// The next tick in which something happens, if there is one.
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

    /// The events with these numbers, from 0, as far as the cursor has come.
    pub fn events(&self, wanted: Range<u64>) -> Vec<Event> {
        let end = wanted.end.min(self.cursor.events);
        let start = wanted.start.min(end);
        let among_recent = |cursor: &Cursor| {
            let first = cursor.events - cursor.recent().len() as u64;
            let at = |number: u64| number.checked_sub(first).map(|at| at as usize);
            cursor.recent().get(at(start)?..at(end)?).map(<[Event]>::to_vec)
        };
        among_recent(&self.cursor).unwrap_or_else(|| {
            let later = self.checkpoints.partition_point(|point| point.events <= start);
            let mut reader = self.checkpoints[later - 1].fork();
            let Position { ticks, events } = reader.position;
            reader.go_to(Position { ticks, events: events + end - reader.events });
            among_recent(&reader).unwrap_or_default()
        })
    }

    /// Messages in flight at any time from tick `first`, and the tick up to which the list is
    /// whole: `last`, or sooner if there would be more than about `most`.
    pub fn flights(&self, first: Tick, last: Tick, most: usize) -> (Vec<Flight>, Tick) {
        let mut reader = self.checkpoint_before(first).fork();
        reader.go_to(Position { ticks: first, events: 0 });
        let run = &mut reader.run;
        let mut flights = Vec::new();
        let mut tick = first;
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
