//! The arrangements of labels to search, one instance each.

use super::explorer::Options;
use crate::engine::{Coins, Deposed, Fact, Family, Instance, Label, Setup, Ties};

pub struct Labellings {
    /// Saturates.
    pub count: u64,
    /// Arrangements that differ by a turn of the ring are searched once.
    pub up_to_rotation: bool,
    /// The labels before this place stay where they are.
    fixed: usize,
}

impl Labellings {
    /// Puts `instance` in the first arrangement.
    pub fn new(setup: &Setup, instance: &mut Instance, options: &Options) -> Self {
        if !options.every_labelling {
            return Self { count: 1, up_to_rotation: false, fixed: instance.labels.len() };
        }
        let up_to_rotation = looks_alike_all_round(setup, instance, options);
        let fixed = usize::from(up_to_rotation);
        instance.labels.sort();
        instance.settle(setup);
        Self { count: arrangements(&instance.labels[fixed..]), up_to_rotation, fixed }
    }

    /// Moves `instance` on in lexicographic order, unless it was the last.
    pub fn advance(&self, setup: &Setup, instance: &mut Instance) -> bool {
        let labels = &mut instance.labels[self.fixed..];
        let Some(pivot) = labels.windows(2).rposition(|pair| pair[0] < pair[1]) else {
            return false;
        };
        let larger = labels.iter().rposition(|&label| label > labels[pivot]).unwrap_or(pivot);
        labels.swap(pivot, larger);
        labels[pivot + 1..].reverse();
        instance.settle(setup);
        true
    }
}

/// Nothing but its label sets a node apart. Two-way rings do not qualify, as their nodes number
/// their ports differently.
fn looks_alike_all_round(setup: &Setup, instance: &Instance, options: &Options) -> bool {
    let told = |fact| setup.spec().knows.contains(&fact);
    setup.spec().family == Family::Ring
        && setup.transitions(instance).degree(0) == 1
        && (setup.everyone_starts() || options.every_starter_set)
        && instance.faults.all().is_empty()
        && setup.deposed == Deposed::Nobody
        && setup.guarantee().ties == Ties::Unbroken
        && !matches!(setup.coins, Coins::Clockwise(_))
        && !told(Fact::Coordinates)
        && !told(Fact::AllLabels)
}

/// The multinomial coefficient, built up one label at a time so that each division is exact.
fn arrangements(sorted: &[Label]) -> u64 {
    let (mut count, mut placed) = (1u64, 0);
    for equal in sorted.chunk_by(|a, b| a == b) {
        for copies in 1..=equal.len() as u64 {
            placed += 1;
            let Some(product) = count.checked_mul(placed) else { return u64::MAX };
            count = product / copies;
        }
    }
    count
}
