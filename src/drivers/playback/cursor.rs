//! A watched run with its position and its latest events.

use super::Seen;
use crate::engine::{Event, Halt, RecordedRun, Tick};
use crate::scenario::Position;

/// Events kept for the picture, and the fewer that a checkpoint keeps for the list of events.
const RECENT: usize = 4096;
const KEPT_BY_A_FORK: usize = 64;
/// A program takes this many steps in about the time that it takes to record an event.
const STEPS_PER_EVENT: u64 = 16;
/// After a busier stretch, only the nodes of so many events are looked at.
const LOOKED_AT: u64 = 64;

pub struct Cursor {
    pub run: Box<dyn RecordedRun>,
    /// Counts events only within a tick that is not over.
    pub position: Position,
    /// Events since the start.
    pub events: u64,
    /// The steps that a program has taken since the start.
    pub work: u64,
    /// What those events have had in them.
    pub(super) seen: Seen,
    recent: Vec<Event>,
}

impl Cursor {
    pub fn new(run: Box<dyn RecordedRun>) -> Self {
        Self {
            run,
            position: Position::START,
            events: 0,
            work: 0,
            seen: Seen::default(),
            recent: Vec::new(),
        }
    }

    pub fn fork(&self) -> Self {
        let recent = self.recent[self.recent.len().saturating_sub(KEPT_BY_A_FORK)..].into();
        Self { run: self.run.fork(), recent, ..*self }
    }

    /// A copy with all the latest events. Nothing must have happened since `position`.
    pub(super) fn copy_at(&self, position: Position) -> Self {
        Self { run: self.run.fork(), recent: self.recent.clone(), position, ..*self }
    }

    /// What it costs to replay the run up to here, in events of a built-in algorithm.
    pub fn effort(&self) -> u64 {
        self.events + self.work / STEPS_PER_EVENT
    }

    pub fn bytes(&self) -> usize {
        self.run.bytes() + size_of_val(&self.recent[..])
    }

    /// The latest events, oldest first.
    pub fn recent(&self) -> &[Event] {
        &self.recent
    }

    pub fn last_tick(&self) -> Option<Tick> {
        self.recent.last().map(|event| event.tick)
    }

    /// Adds to `seen` what only the nodes and links can tell, after the latest `events`.
    pub(super) fn look_around(&mut self, events: u64, halt: Halt) {
        for event in self.recent.iter().rev().take(events.min(LOOKED_AT) as usize) {
            self.seen.note_node(event.node, &*self.run);
        }
        if halt == Halt::Finished {
            for flight in self.run.in_flight() {
                self.seen.note_flight(&flight);
            }
        }
    }

    /// Runs through tick `until`, or for `budget` inputs.
    pub(super) fn advance(&mut self, until: Tick, mut budget: u64) -> Halt {
        loop {
            let slice = budget.min(RECENT as u64);
            budget -= slice;
            // The run writes straight onto the end of the list.
            let kept = self.recent.len();
            std::mem::swap(self.run.log(), &mut self.recent);
            let halt = self.run.advance(until, slice);
            std::mem::swap(self.run.log(), &mut self.recent);
            self.events += (self.recent.len() - kept) as u64;
            for event in &self.recent[kept..] {
                self.work += event.work();
                self.seen.note_event(event);
            }
            if self.recent.len() > 4 * RECENT {
                self.recent.drain(..self.recent.len() - RECENT);
            }
            if halt != Halt::OutOfBudget {
                self.position = Position::after(until);
            }
            if halt != Halt::OutOfBudget || budget == 0 {
                return halt;
            }
        }
    }

    /// Moves forward to `target`.
    pub(super) fn go_to(&mut self, target: Position) {
        if target.ticks > self.position.ticks {
            self.advance(target.ticks - 1, u64::MAX);
        }
        let Position { mut ticks, mut events } = self.position;
        if target.events <= events {
            return;
        }
        let mut wanted = target.events - events;
        while wanted > 0 {
            let before = self.events;
            let halt = self.advance(ticks, wanted);
            let happened = self.events - before;
            events += happened;
            wanted -= happened;
            match halt {
                Halt::Waiting(next) if wanted > 0 => (ticks, events) = (next, 0),
                Halt::OutOfBudget => {}
                _ if events == 0 => {
                    // Only unused timers were left.
                    self.position =
                        self.last_tick().map_or(Position::START, Position::after).max(target);
                    self.position.events = 0;
                    return;
                }
                _ => return,
            }
        }
        // Inputs that do nothing may be all that is left of the tick.
        let mut rest = self.run.fork();
        while rest.log().is_empty() && rest.advance(ticks, 1) == Halt::OutOfBudget {}
        if rest.log().is_empty() {
            self.advance(ticks, u64::MAX);
        } else {
            self.position = Position { ticks, events };
        }
    }
}
