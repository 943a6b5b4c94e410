//! What the page needs to share an experiment among workers, to stop it and to show it on its way.

use super::{Experiment, Summary};
use crate::text::joined;
use crate::{Error, Result, Scenario};

impl Experiment {
    /// Stops each point where the scenario's `done` key says, if it has one.
    pub fn stop_as_in(&mut self, scenario: &Scenario) -> Result<()> {
        let Some(done) = &scenario.given().place.done else { return Ok(()) };
        if done.len() != self.points.len() {
            let points = self.points.len();
            let cure = format!("give one number for each of the {points} points, or leave it out.");
            return Err(Error::value("done", &joined(done, ","), &cure));
        }
        for (point, &done) in self.points.iter_mut().zip(done) {
            point.stop_at = done.min(point.planned);
        }
        Ok(())
    }

    /// Issues again the batches that were never added. The others must have been added in order.
    pub fn resume(&mut self, to_end: bool) {
        for point in &mut self.points {
            point.issued = point.tally.trials;
            point.is_search_issued = point.tally.was_searched;
            point.stop_at = if to_end { point.planned } else { point.stop_at };
        }
    }

    /// The memory that one worker needs.
    pub fn bytes(&self) -> f64 {
        self.points.iter().map(|point| point.bytes).fold(0.0, f64::max)
    }

    /// How many of the `wanted` workers can run at once in `room` bytes. One always can.
    pub fn workers(&self, wanted: u32, room: f64) -> u32 {
        wanted.min(((room / self.bytes()) as u32).max(1))
    }

    /// The share of the work that is done.
    pub fn progress(&self) -> f64 {
        self.work(|point| point.tally.trials) / self.planned_work().max(1.0)
    }

    /// Trials done, and planned.
    pub fn trials(&self) -> (u64, u64) {
        let done = self.points.iter().map(|point| point.tally.trials).sum();
        let planned = self.points.iter().map(|point| point.planned).sum();
        (done, planned)
    }

    /// The table of results, without the histograms and links that take time to make.
    pub fn rows(&self) -> Vec<Summary> {
        self.summaries_with(Summary::figures_of)
    }
}
