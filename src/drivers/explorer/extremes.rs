//! The fewest and the most messages, over all that has been searched so far.

use super::counterexample::overrides::Overrides;
use super::findings::Extreme;

/// No run goes beyond `count`. It is exact once there is a `run` that reaches it.
pub struct Record {
    pub count: u64,
    pub run: Option<Overrides>,
    /// Whether a count goes beyond another.
    passes: fn(&u64, &u64) -> bool,
}

impl Record {
    /// Whether a run with this count would be news.
    pub fn wants(&self, count: u64) -> bool {
        (self.passes)(&count, &self.count) || count == self.count && self.run.is_none()
    }

    pub fn offer(&mut self, count: u64, run: Option<Overrides>) {
        if self.wants(count) {
            self.count = count;
            self.run = run;
        }
    }

    /// The same, before its run has been played.
    pub fn extreme(&self) -> Extreme {
        let count = Some(self.count).filter(|&count| count != Extremes::UNBOUNDED);
        Extreme { count, is_reached: self.run.is_some(), run: None }
    }
}

pub struct Extremes {
    pub fewest: Record,
    pub most: Record,
}

impl Extremes {
    /// The most messages, where unlucky coins can make a run take any number.
    pub const UNBOUNDED: u64 = u64::MAX;

    pub fn new() -> Self {
        Self {
            fewest: Record { count: u64::MAX, run: None, passes: u64::lt },
            most: Record { count: 0, run: None, passes: u64::gt },
        }
    }

    pub fn include(&mut self, other: Self) {
        self.fewest.offer(other.fewest.count, other.fewest.run);
        self.most.offer(other.most.count, other.most.run);
    }
}
