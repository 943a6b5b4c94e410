//! The arrangements of labels: all of them in turn, and which of them run alike.

use crate::engine::{Coins, Deposed, Fact, Family, Instance, Label, Setup, Ties};

/// What happens to a run when all the labels are moved one place round the ring.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rotation {
    /// Something besides its label sets a node apart, or the network is not a ring.
    Differs,
    /// The same run, except that nodes of a two-way ring number their ports differently. That is
    /// enough for counting messages, but not for a search of every state.
    SameButForPorts,
    Same,
}

impl Rotation {
    /// `start_alike` says that the choice of starters favours no place.
    pub fn of(setup: &Setup, start_alike: bool) -> Self {
        let told = |fact| setup.spec().knows.contains(&fact);
        let alike = setup.spec().family == Family::Ring
            && start_alike
            && setup.is_faultless()
            && setup.schedule.is_empty()
            && setup.deposed == Deposed::Nobody
            && setup.guarantee().ties == Ties::Unbroken
            && !matches!(setup.coins, Coins::Clockwise(_))
            && !told(Fact::Coordinates)
            && !told(Fact::AllLabels);
        match alike {
            false => Self::Differs,
            true if setup.is_one_way() => Self::Same,
            true => Self::SameButForPorts,
        }
    }
}

/// The arrangements that the explorer searches, one instance each.
pub struct Labellings {
    /// Saturates.
    pub count: u64,
    /// Arrangements that differ by a turn of the ring are searched once.
    pub up_to_rotation: bool,
    /// The labels before this place stay where they are.
    fixed: usize,
}

impl Labellings {
    /// Puts `instance` in the first of `every` arrangement, or else keeps its own alone.
    pub fn new(setup: &Setup, instance: &mut Instance, every: bool, any_starters: bool) -> Self {
        if !every {
            return Self { count: 1, up_to_rotation: false, fixed: instance.labels.len() };
        }
        let up_to_rotation =
            Rotation::of(setup, setup.everyone_starts() || any_starters) == Rotation::Same;
        let fixed = usize::from(up_to_rotation);
        instance.labels.sort_unstable();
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

/// The `number`th of all the orders: its digits in the factorial base are the swaps of a shuffle.
pub fn permute<T>(labels: &mut [T], mut number: u32) {
    for base in 2..=labels.len() as u32 {
        labels.swap(base as usize - 1, (number % base) as usize);
        number /= base;
    }
}

/// The multinomial coefficient, built up one label at a time so that each division is exact.
fn arrangements(sorted: &[Label]) -> u64 {
    let mut count = 1u64;
    let mut placed = 0;
    for equal in sorted.chunk_by(|a, b| a == b) {
        for copies in 1..=equal.len() as u64 {
            placed += 1;
            let Some(product) = count.checked_mul(placed) else { return u64::MAX };
            count = product / copies;
        }
    }
    count
}
