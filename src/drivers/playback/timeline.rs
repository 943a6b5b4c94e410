//! A run's counts against time, in bounded memory.

use crate::engine::{Halt, MAX_PHASES, Run, Tick};
use crate::scenario::Position;
use crate::{Report, Scenario};

const MAX_SAMPLES: usize = 1024;

/// The messages sent up to and including a tick.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Sample {
    pub tick: Tick,
    pub messages: u64,
    pub by_phase: [u64; MAX_PHASES],
}

impl Sample {
    const WORDS: usize = 2 + MAX_PHASES;

    pub fn of(run: &dyn Run, tick: Tick) -> Self {
        let counts = run.counts();
        Self {
            tick,
            messages: counts.messages,
            by_phase: counts.by_phase.map(|phase| phase.messages),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Course {
    /// Every tick with an event until there are too many, and then ever fewer of them.
    pub samples: Vec<Sample>,
    pub finished: bool,
    gap: Tick,
    next_stop: Tick,
}

impl Course {
    /// The tick through which to run before the next [`Self::note`].
    pub(super) fn next_stop(&self) -> Tick {
        self.next_stop
    }

    pub(super) fn note(&mut self, run: &dyn Run, halt: Halt, last_event: Option<Tick>) {
        let tick = last_event.unwrap_or(0);
        match halt {
            Halt::OutOfBudget => return,
            Halt::Finished => self.finished = true,
            Halt::Waiting(next) => self.next_stop = next.max(self.next_stop + self.gap),
        }
        if self.samples.last().is_none_or(|last| last.tick < tick) {
            self.samples.push(Sample::of(run, tick));
        }
        if self.samples.len() > MAX_SAMPLES {
            self.samples = self.samples.iter().copied().step_by(2).collect();
            self.gap = (2 * self.gap).max(2);
        }
    }

    pub fn horizon(&self) -> Position {
        self.samples.last().map_or(Position::START, |last| Position::after(last.tick))
    }

    /// The last sample at or before `tick`.
    pub fn at(&self, tick: Tick) -> Sample {
        let later = self.samples.partition_point(|sample| sample.tick <= tick);
        later.checked_sub(1).map_or_else(Sample::default, |at| self.samples[at])
    }

    /// For the trip from a worker.
    pub fn to_words(&self) -> Vec<u64> {
        let words =
            |sample: &Sample| [sample.tick, sample.messages].into_iter().chain(sample.by_phase);
        self.samples.iter().flat_map(words).collect()
    }

    pub fn from_words(words: &[u64]) -> Self {
        let sample = |words: &[u64]| Sample {
            tick: words[0],
            messages: words[1],
            by_phase: std::array::from_fn(|phase| words[2 + phase]),
        };
        Self {
            samples: words.chunks(Sample::WORDS).map(sample).collect(),
            finished: true,
            ..Self::default()
        }
    }
}

/// Takes the course of a run that nobody watches, in slices.
pub struct Surveyor {
    pub course: Course,
    run: Box<dyn Run>,
}

impl Surveyor {
    pub fn new(scenario: &Scenario) -> Self {
        Self { course: Course::default(), run: scenario.setup().simulate(scenario.instance()) }
    }

    /// Handles about `budget` more messages, and says whether the run is over.
    pub fn advance(&mut self, budget: u64) -> bool {
        let (begun, mut stops) = (self.messages(), 0);
        while !self.course.finished && self.messages() - begun + stops < budget {
            let halt = self.run.advance(self.course.next_stop(), budget);
            if halt == Halt::OutOfBudget {
                break;
            }
            let counts = self.run.counts();
            let sent_now =
                self.course.samples.last().is_none_or(|last| last.messages < counts.messages);
            // The clock may have run on to a timer that nobody awaited.
            let all_arrived = halt == Halt::Finished && counts.lost == 0 && !self.run.cut_short();
            let last_event = if sent_now && !all_arrived { self.run.now() } else { counts.time };
            self.course.note(&*self.run, halt, Some(last_event));
            stops += 8;
        }
        self.course.finished
    }

    pub fn messages(&self) -> u64 {
        self.run.messages()
    }

    pub fn report(&self) -> Report {
        Report::of(&*self.run)
    }
}
