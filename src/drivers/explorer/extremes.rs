//! The fewest and the most messages, over all that has been searched so far.

use super::counterexample::overrides::Overrides;

/// No run goes beyond `count`. It is exact once there is a `run` that reaches it.
pub struct Extreme {
    pub count: u64,
    pub run: Option<Overrides>,
    /// Whether a count goes beyond another.
    passes: fn(&u64, &u64) -> bool,
}

impl Extreme {
    /// Whether a run with this count would be news.
    pub fn wants(&self, count: u64) -> bool {
        (self.passes)(&count, &self.count) || count == self.count && self.run.is_none()
    }

    pub fn offer(&mut self, count: u64, run: Option<Overrides>) {
        if self.wants(count) {
            (self.count, self.run) = (count, run);
        }
    }

    pub fn exact(&self) -> Option<u64> {
        self.run.as_ref().map(|_| self.count)
    }
}

pub struct Extremes {
    pub fewest: Extreme,
    pub most: Extreme,
}

impl Extremes {
    /// The most messages, where unlucky coins can make a run take any number.
    pub const UNBOUNDED: u64 = u64::MAX;

    pub fn new() -> Self {
        Self {
            fewest: Extreme { count: u64::MAX, run: None, passes: u64::lt },
            most: Extreme { count: 0, run: None, passes: u64::gt },
        }
    }

    pub fn include(&mut self, other: Self) {
        self.fewest.offer(other.fewest.count, other.fewest.run);
        self.most.offer(other.most.count, other.most.run);
    }
}
