//! A run's counts against time, in bounded memory.

use crate::Report;
use crate::Scenario;
use crate::engine::{Halt, NEVER, Run, Tick};
use crate::scenario::Position;
use serde::{Deserialize, Serialize};

/// What it costs to stop and take a sample, in messages.
const SAMPLE_WORK: u64 = 8;
/// About one for each pixel of a wide chart.
const MAX_SAMPLES: usize = 1024;
/// The phases that a sample tells apart, which are as many as a chart can show.
const SAMPLED_PHASES: usize = 32;

/// The messages sent up to and including a tick.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub tick: Tick,
    pub messages: u64,
    pub by_phase: Vec<u64>,
}

impl Sample {
    pub fn of(run: &dyn Run, tick: Tick) -> Self {
        let counts = run.counts();
        Self {
            tick,
            messages: counts.messages,
            by_phase: counts
                .phases()
                .take(SAMPLED_PHASES)
                .map(|(_, count)| count.messages)
                .collect(),
        }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Timeline {
    /// Every tick with an event until there are too many, and then ever fewer of them.
    pub samples: Vec<Sample>,
    pub finished: bool,
    gap: Tick,
    next_stop: Tick,
}

impl Timeline {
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
            self.samples = self.samples.drain(..).step_by(2).collect();
            self.gap = (2 * self.gap).max(2);
        }
    }

    pub fn horizon(&self) -> Position {
        self.samples.last().map_or(Position::START, |last| Position::after(last.tick))
    }

    /// The ticks before `end`, where a stretch in which nothing happens counts as `longest` at most.
    pub fn busy_ticks(&self, end: Tick, longest: Tick) -> u64 {
        let longest = longest.saturating_mul(self.gap.max(1));
        let stretch = |pair: &[Sample]| pair[1].tick.min(end).saturating_sub(pair[0].tick);
        self.samples.windows(2).map(|pair| stretch(pair).min(longest)).sum()
    }

    /// The last sample at or before `tick`.
    pub fn at(&self, tick: Tick) -> Sample {
        let later = self.samples.partition_point(|sample| sample.tick <= tick);
        later.checked_sub(1).map_or_else(Sample::default, |at| self.samples[at].clone())
    }
}

/// Records the timeline of a run that is too large to animate, in slices.
pub struct TimelineRecorder {
    pub timeline: Timeline,
    run: Box<dyn Run>,
}

impl TimelineRecorder {
    pub fn new(scenario: &Scenario) -> Self {
        Self { timeline: Timeline::default(), run: scenario.simulate() }
    }

    /// Handles about `budget` more messages, and says whether the run is over.
    pub fn advance(&mut self, budget: u64) -> bool {
        let begun = self.messages();
        let mut stops = 0;
        while !self.timeline.finished && self.messages() - begun + stops < budget {
            let halt = self.run.advance(self.timeline.next_stop(), budget);
            if halt == Halt::OutOfBudget {
                break;
            }
            let counts = self.run.counts();
            let sent_now =
                self.timeline.samples.last().is_none_or(|last| last.messages < counts.messages);
            // The clock may have run on to a timer that was cancelled.
            let setup = self.run.setup();
            let is_stopped = self.run.cut_short() || setup.until != NEVER || setup.until_elected;
            let all_arrived = halt == Halt::Finished && counts.lost == 0 && !is_stopped;
            let last_event = if sent_now && !all_arrived { self.run.now() } else { counts.time };
            self.timeline.note(&*self.run, halt, Some(last_event));
            // One event of a program can cost more than the whole budget.
            stops +=
                if self.run.setup().spec().interpreted { budget.div_ceil(2) } else { SAMPLE_WORK };
        }
        self.timeline.finished
    }

    pub fn messages(&self) -> u64 {
        self.run.messages()
    }

    pub fn has_error(&self) -> bool {
        self.run.error().is_some()
    }

    pub fn report(&self) -> Report {
        Report::of(&*self.run)
    }
}
