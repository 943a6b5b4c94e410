//! Seeded randomness. Ranges and shuffles are written here because a library may change its own
//! in any release, and a link must always replay.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// Each use draws on its own stream, so that two algorithms get the same ring from one seed.
#[derive(Clone, Copy)]
pub enum Stream {
    Labels,
    Coins,
    Delays,
    Starters,
    Faults,
    Graph,
    Trials,
    Weights,
    Timeouts,
    Loss,
    Duplication,
    Ports,
}

#[derive(Debug, Clone)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u32, stream: Stream) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(u64::from(seed) << 8 | stream as u64))
    }

    /// A stream of one node's own. Node numbers take 24 bits at most.
    pub fn for_node(seed: u32, stream: Stream, node: u32) -> Self {
        let all = u64::from(node) << 40 | u64::from(seed) << 8 | stream as u64;
        Self(Xoshiro256PlusPlus::seed_from_u64(all))
    }

    pub fn bits(&mut self) -> u32 {
        (self.0.next_u64() >> 32) as u32
    }

    /// Uniform in `0..bound`, without bias (Lemire 2019); rarely, a draw has to be rejected.
    fn try_below(&mut self, bound: u32) -> Option<u32> {
        let product = u64::from(self.bits()) * u64::from(bound);
        let low = product as u32;
        (low >= bound || low >= bound.wrapping_neg() % bound).then_some((product >> 32) as u32)
    }

    pub fn below(&mut self, bound: u32) -> u32 {
        loop {
            if let Some(drawn) = self.try_below(bound) {
                return drawn;
            }
        }
    }

    /// Each is `min` plus what [`Self::below`] would give for the range.
    #[inline(never)]
    pub fn fill_between(&mut self, min: u32, max: u32, numbers: &mut [u32]) {
        // A local copy stays in registers, and one flat loop is checked for interrupts only once.
        let mut random = self.clone();
        let bound = max - min + 1;
        let rejected = bound.wrapping_neg() % bound;
        let mut at = 0;
        while let Some(number) = numbers.get_mut(at) {
            let product = u64::from(random.bits()) * u64::from(bound);
            if (product as u32) < rejected {
                std::hint::cold_path();
                continue;
            }
            *number = min + (product >> 32) as u32;
            at += 1;
        }
        *self = random;
    }

    #[inline(never)]
    pub fn shuffle<T: Copy>(&mut self, items: &mut [T]) {
        let mut random = self.clone();
        let mut last = 1;
        while last < items.len() {
            if let Some(other) = random.try_below(last as u32 + 1) {
                let other = other as usize;
                items.swap(last, other);
                last += 1;
            }
        }
        *self = random;
    }

    /// `count` different numbers from `0..bound`, in increasing order (Floyd's method).
    pub fn sample(&mut self, count: u32, bound: u32) -> Vec<u32> {
        let mut taken = vec![0u64; bound.div_ceil(64) as usize];
        let has = |taken: &[u64], at: u32| taken[at as usize / 64] >> (at % 64) & 1 == 1;
        for top in bound - count..bound {
            let pick = self.below(top + 1);
            let pick = if has(&taken, pick) { top } else { pick };
            taken[pick as usize / 64] |= 1 << (pick % 64);
        }
        (0..bound).filter(|&at| has(&taken, at)).collect()
    }
}
