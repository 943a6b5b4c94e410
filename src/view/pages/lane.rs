//! One algorithm's run in Watch.

use crate::Scenario;
use crate::drivers::estimate::Estimate;
use crate::drivers::playback::{self, Baseline, Playback, Sample, Timeline};
use crate::engine::Flight;
use crate::scenario::Position;
use crate::view::scene::network::Stage;

pub struct Lane {
    pub scenario: Scenario,
    pub estimate: Estimate,
    /// `None` for a run that is too large to animate.
    pub playback: Option<Playback>,
    /// The timeline of such a run, once a worker has counted it.
    pub counted: Timeline,
    pub baseline: Baseline,
    pub stage: Option<Stage>,
    /// The messages in flight at the cursor.
    pub flights: Vec<Flight>,
}

impl Lane {
    pub fn new(scenario: Scenario) -> Self {
        let estimate = Estimate::of(&scenario);
        Self {
            playback: playback::is_animated(scenario.setup(), &estimate)
                .then(|| Playback::new(&scenario)),
            baseline: Baseline::new(&scenario),
            scenario,
            estimate,
            counted: Timeline::default(),
            stage: None,
            flights: Vec::new(),
        }
    }

    /// Runs ahead for about `budget` events, and says whether this thread has no more to do. A run
    /// with far more messages in flight than was estimated stops being animated.
    pub fn run_ahead(&mut self, budget: u64) -> bool {
        let known = |lane: &Self| lane.playback.as_ref().map(|it| (it.seen(), it.report.is_some()));
        let before = known(self);
        let done = self.playback.as_mut().is_none_or(|playback| playback.run_ahead(budget));
        // The legend may have gained an entry.
        if known(self) != before {
            self.stage = None;
        }
        if self.playback.take_if(|playback| playback.is_too_large()).is_some() {
            self.stage = None;
            self.flights = Vec::new();
        }
        done
    }

    pub fn timeline(&self) -> &Timeline {
        self.playback.as_ref().map_or(&self.counted, |playback| &playback.timeline)
    }

    /// The counts at `position`, where the playback must be if there is one.
    pub fn sample(&self, position: Position) -> Sample {
        match (&self.playback, position.ticks.checked_sub(1)) {
            (Some(playback), tick) => Sample::of(
                &*playback.cursor.run,
                tick.unwrap_or(0).max(playback.cursor.last_tick().unwrap_or(0)),
            ),
            (None, Some(tick)) => Sample { tick, ..self.counted.at(tick) },
            (None, None) => Sample::default(),
        }
    }
}
