//! Each message's delay, drawn a few at a time so that the generator stays in registers.

use crate::engine::config::options::Delay;
use crate::engine::ids::Tick;
use crate::engine::rng::{Random, Stream};

/// Enough delays to make the cost of loading the generator small.
const AT_ONCE: usize = 64;

#[derive(Clone)]
pub struct Delays {
    range: Delay,
    random: Random,
    drawn: [u32; AT_ONCE],
    pub used: usize,
}

impl Delays {
    pub fn new(range: Delay, seed: u32) -> Self {
        let random = Random::new(seed, Stream::Delays);
        Self { range, random, drawn: [0; AT_ONCE], used: AT_ONCE }
    }

    pub fn reset(&mut self, seed: u32) {
        self.random = Random::new(seed, Stream::Delays);
        self.used = AT_ONCE;
    }

    /// The next of the delays that have been drawn.
    pub fn take(&mut self) -> Tick {
        self.used += 1;
        (self.range.min + self.drawn[(self.used - 1) % AT_ONCE]).into()
    }

    /// Draws more if none is left, and says how many are left.
    pub fn replenish(&mut self) -> usize {
        let Delay { min, max } = self.range;
        if self.used == AT_ONCE && min < max {
            self.random.fill_below(max - min + 1, &mut self.drawn);
        }
        self.used %= AT_ONCE;
        AT_ONCE - self.used
    }
}
