//! Each message's delay, drawn many at a time so that the generator stays in registers.

use crate::engine::config::options::Delay;
use crate::engine::ids::Tick;
use crate::engine::rng::{Random, Stream};

/// The delays that are drawn at first. A short run needs no more.
const FEWEST: usize = 32;
/// The most that are drawn at once.
const MOST: usize = 512;

#[derive(Clone)]
pub struct Delays {
    range: Delay,
    random: Random,
    pub drawn: Vec<u32>,
    pub used: usize,
}

impl Delays {
    pub fn new(range: Delay, seed: u32) -> Self {
        Self { range, random: Random::new(seed, Stream::Delays), drawn: Vec::new(), used: 0 }
    }

    pub fn reset(&mut self, seed: u32) {
        self.random = Random::new(seed, Stream::Delays);
        self.drawn.clear();
        self.used = 0;
    }

    /// The next of the delays that have been drawn.
    pub fn take(&mut self) -> Tick {
        self.used += 1;
        self.drawn[self.used - 1].into()
    }

    /// Draws more if fewer than `wanted` are left, and says how many are left.
    pub fn replenish(&mut self, wanted: usize) -> usize {
        if self.drawn.len() - self.used < wanted {
            self.draw();
        }
        self.drawn.len() - self.used
    }

    fn draw(&mut self) {
        let Delay { min, max } = self.range;
        let left = self.drawn.len() - self.used;
        self.drawn.copy_within(self.used.., 0);
        self.used = 0;
        self.drawn.resize((2 * self.drawn.len()).clamp(FEWEST, MOST), min);
        if min < max {
            self.random.fill_between(min, max, &mut self.drawn[left..]);
        }
    }
}
