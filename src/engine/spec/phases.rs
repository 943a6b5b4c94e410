//! The phases of an election. They are counted from 0: first those that the algorithm names, and
//! then its rounds.

use std::hash::{Hash, Hasher};

/// The phase of the messages that tell everyone who has won, after the last round.
pub const ANNOUNCING: usize = usize::MAX;
/// The last phase that is counted apart. Later ones are counted with it.
pub const LAST_PHASE: usize = 9_999;

/// How an algorithm numbers the phases that it repeats.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rounds {
    /// Its word for one: "round", "phase" or "stage".
    pub name: &'static str,
    /// The number of the first.
    pub first: u32,
}

impl Rounds {
    /// Declares rounds that are called `name`, and numbered from `first`.
    pub const fn called(name: &'static str, first: u32) -> Option<Self> {
        Some(Self { name, first })
    }
}

/// A count of rounds that is kept only to be shown, by an algorithm that needs none. It adds no
/// bits to a message and no states to a search, so no handler may act on it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Round(u16);

impl Round {
    /// The round with this index.
    #[inline]
    pub fn at(index: u32) -> Self {
        Self(index.min(u16::MAX.into()) as u16)
    }

    /// The round after this one.
    #[inline]
    #[must_use]
    pub fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    /// From 0.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl Hash for Round {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
