//! A set of small numbers, such as those of items.

use smallvec::SmallVec;

/// Bits by number. It never ends in a zero word.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct BitSet {
    bits: SmallVec<[u64; 4]>,
    count: u32,
}

impl BitSet {
    pub fn has(&self, number: u32) -> bool {
        self.bits.get(number as usize / 64).is_some_and(|word| word >> (number % 64) & 1 == 1)
    }

    /// Says whether the number is new.
    pub fn add(&mut self, number: u32) -> bool {
        let is_new = !self.has(number);
        self.bits.resize(self.bits.len().max(number as usize / 64 + 1), 0);
        self.bits[number as usize / 64] |= 1 << (number % 64);
        self.count += u32::from(is_new);
        is_new
    }

    pub fn add_all(&mut self, other: &Self) {
        self.bits.resize(self.bits.len().max(other.bits.len()), 0);
        self.bits.iter_mut().zip(&other.bits).for_each(|(word, more)| *word |= more);
        self.count = self.bits.iter().map(|word| word.count_ones()).sum();
    }

    pub fn len(&self) -> u32 {
        self.count
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.bits.iter().zip(&other.bits).any(|(a, b)| a & b != 0)
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.count <= other.count
            && self.bits.len() <= other.bits.len()
            && self.bits.iter().zip(&other.bits).all(|(a, b)| a & !b == 0)
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        let of_word = |(at, &word): (u32, &u64)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| 64 * at + rest.trailing_zeros())
        };
        (0..).zip(&self.bits).flat_map(of_word)
    }
}
