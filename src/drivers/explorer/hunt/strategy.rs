//! What makes the random choices of one run.

use crate::drivers::explorer::model::moves::{Model, Moves};
use crate::drivers::explorer::model::state::State;
use crate::drivers::explorer::model::successors::Picker;
use crate::engine::rng::Random;

pub trait Strategy: Picker {
    /// The place in `moves` of the next move. `None` ends the run.
    fn choose(&mut self, model: &Model, state: &State, moves: &Moves) -> Option<usize>;
}

/// From 1 to `most`, with each power of two as likely as any other.
pub fn any_scale(random: &mut Random, most: u32) -> u32 {
    let least = 1 << random.below(most.max(1).ilog2() + 1);
    (least + random.below(least)).min(most.max(1))
}
