//! Liveness of an election that goes on. Heartbeats never stop, so it is judged by whether one
//! leader keeps its term through a window: the second half of the time since the last fault.

use super::ending::Ending;
use super::failure::Failure;
use super::leaders::Win;
use crate::engine::ids::Tick;

/// A run is long enough to tell once it has gone on for so many of its longest time-outs since the
/// last fault. That leaves room for several split votes.
const TIMEOUTS_TO_TELL: Tick = 10;
/// It must also have had the time for two round trips.
const DELAYS_TO_TELL: Tick = 4;
/// A fault can cost a few elections. So many in a row are a pattern, however short the run.
const RESTLESS_WINS: usize = 4;

pub struct Window<'a> {
    ending: &'a Ending<'a>,
    /// The tick of the last fault, repair or other planned event.
    calm: Tick,
    start: Tick,
    end: Tick,
}

impl<'a> Window<'a> {
    pub fn new(ending: &'a Ending, end: Tick) -> Self {
        let calm = ending.setup.planned_ticks().filter(|&tick| tick <= end).max().unwrap_or(0);
        Self { ending, calm, start: calm + (end - calm) / 2, end }
    }

    /// Whether the run went on for long enough after its last fault.
    pub fn is_long(&self) -> bool {
        let setup = self.ending.setup;
        let longest_delay = setup.slow.iter().map(|link| link.1).fold(setup.delay.max, u32::max);
        let calm_ticks = self.end - self.calm;
        calm_ticks >= TIMEOUTS_TO_TELL.saturating_mul(self.ending.longest_timeout)
            && calm_ticks >= DELAYS_TO_TELL * Tick::from(longest_delay)
    }

    fn wins_after(&self, tick: Tick) -> &[Win] {
        let wins = &self.ending.leadership.wins;
        &wins[wins.partition_point(|win| win.tick <= tick)..]
    }

    fn holds(&self, tick: Option<Tick>) -> bool {
        tick.is_some_and(|tick| tick > self.start)
    }

    /// Random losses never stop, and any of them may rightly cost a leader its term.
    fn is_lossy(&self) -> bool {
        self.ending.setup.loss > 0
    }

    /// The failure, if a leader was replaced in the window. The first election after a fault may
    /// come late, since split votes are a matter of chance.
    pub fn instability(&self) -> Option<Failure> {
        let wins = self.wins_after(self.start);
        let is_unstable = match self.is_lossy() {
            true => wins.len() >= RESTLESS_WINS,
            false => {
                let was_deposed = self.is_long() && self.holds(self.ending.leadership.last_deposed);
                !wins.is_empty() && (self.wins_after(self.calm).len() > 1 || was_deposed)
            }
        };
        is_unstable.then(|| Failure::Unstable { from: self.start, to: self.end, wins: wins.into() })
    }

    /// Whether what is wrong at the end counts as final, and not as too early to tell.
    pub fn is_conclusive(&self) -> bool {
        let Ending { setup, leadership, .. } = self.ending;
        let is_stuck = self.is_long()
            && !self.holds(leadership.last_elected)
            && !self.holds(leadership.last_deposed);
        if !setup.spec().has_terms {
            // Without terms, chance can mislead a node for a moment, and that leaves no trace here.
            return is_stuck && !self.is_lossy() && !setup.delays_vary();
        }
        let is_restless =
            self.wins_after(self.calm).len() >= RESTLESS_WINS && self.instability().is_some();
        is_restless || if self.is_lossy() { is_stuck } else { self.is_long() }
    }
}
