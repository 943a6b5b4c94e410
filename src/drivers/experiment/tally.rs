//! What trials add up to. Everything is an exact integer, so tallies merge in any order.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::cmp::{Reverse, min_by_key};

const NO_TRIAL: u64 = u64::MAX;

/// The sums and extremes of one quantity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sums {
    pub sum: u128,
    /// Modulo 2^128, which is enough to recover the spread.
    pub squares: u128,
    pub least: Extreme,
    pub most: Extreme,
}

/// The least or the greatest value, and the first trial that had it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extreme {
    pub value: u64,
    pub trial: u64,
}

impl Default for Sums {
    fn default() -> Self {
        let least = Extreme { value: u64::MAX, trial: NO_TRIAL };
        let most = Extreme { value: 0, trial: NO_TRIAL };
        Self { sum: 0, squares: 0, least, most }
    }
}

impl Sums {
    fn one(value: u64, trial: u64) -> Self {
        let sum = u128::from(value);
        let only = Extreme { value, trial };
        Self { sum, squares: sum * sum, least: only, most: only }
    }

    fn absorb(&mut self, other: Self) {
        self.sum += other.sum;
        self.squares = self.squares.wrapping_add(other.squares);
        self.least = min_by_key(self.least, other.least, |it| (it.value, it.trial));
        self.most = min_by_key(self.most, other.most, |it| (Reverse(it.value), it.trial));
    }
}

/// A run that a search has found.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FoundRun {
    pub messages: u64,
    pub link: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extremes {
    pub best: FoundRun,
    pub worst: FoundRun,
    /// Every arrangement was tried.
    pub is_exact: bool,
}

/// Failed elections are counted, and kept out of everything else.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub trials: u64,
    pub failures: u64,
    /// The failures that reached the message limit.
    pub cut_off: u64,
    /// The failures that `until` stopped before they could be judged.
    pub undecided: u64,
    /// The undecided trials that were to stop at their first leader and were still electing, and
    /// the messages that they had sent.
    pub leaderless: u64,
    pub leaderless_messages: u64,
    /// Trials, failed ones too, that left term 1 without a winner.
    pub split_votes: u64,
    /// Trials that were stopped before term 1 was either won or left.
    pub open_first_terms: u64,
    pub first_failure: Option<u64>,
    /// Messages in all runs, failed ones too.
    pub work: u64,
    pub messages: Sums,
    pub time: Sums,
    /// Only in an experiment that asks for them.
    pub bits: Sums,
    /// Trials by their number of messages.
    pub histogram: FxHashMap<u64, u64>,
    /// Trials by the tick of their first leader, if they stop there.
    pub times: FxHashMap<u64, u64>,
    pub extra: Vec<u64>,
    /// The search for the best and the worst labels has ended, with or without `extremes`.
    pub was_searched: bool,
    pub extremes: Option<Extremes>,
}

impl Tally {
    pub fn successes(&self) -> u64 {
        self.trials - self.failures
    }

    pub(super) fn succeed(&mut self, trial: u64, messages: u64, time: u64, extra: &[u64]) {
        self.trials += 1;
        self.messages.absorb(Sums::one(messages, trial));
        self.time.absorb(Sums::one(time, trial));
        *self.histogram.entry(messages).or_default() += 1;
        self.add_extra(extra);
    }

    pub(super) fn add_bits(&mut self, trial: u64, bits: u64) {
        self.bits.absorb(Sums::one(bits, trial));
    }

    pub(super) fn fail(&mut self, trial: u64, cut_off: bool) {
        self.cut_off += u64::from(cut_off);
        self.trials += 1;
        self.failures += 1;
        self.first_failure.get_or_insert(trial);
    }

    fn add_extra(&mut self, extra: &[u64]) {
        self.extra.resize(self.extra.len().max(extra.len()), 0);
        for (sum, more) in self.extra.iter_mut().zip(extra) {
            *sum += more;
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        self.trials += other.trials;
        self.failures += other.failures;
        self.first_failure = self.first_failure.into_iter().chain(other.first_failure).min();
        self.cut_off += other.cut_off;
        self.undecided += other.undecided;
        self.leaderless += other.leaderless;
        self.leaderless_messages += other.leaderless_messages;
        self.split_votes += other.split_votes;
        self.open_first_terms += other.open_first_terms;
        self.work += other.work;
        self.messages.absorb(other.messages);
        self.time.absorb(other.time);
        self.bits.absorb(other.bits);
        for (&messages, &trials) in &other.histogram {
            *self.histogram.entry(messages).or_default() += trials;
        }
        for (&time, &trials) in &other.times {
            *self.times.entry(time).or_default() += trials;
        }
        self.add_extra(&other.extra);
        if other.was_searched {
            self.was_searched = true;
            self.extremes.clone_from(&other.extremes);
        }
    }

    /// The histogram, by increasing number of messages.
    pub fn distribution(&self) -> Vec<(u64, u64)> {
        let mut counts: Vec<_> = self.histogram.iter().map(|(&count, &of)| (count, of)).collect();
        counts.sort();
        counts
    }

    /// The share of successful trials whose number of messages passes `test`.
    #[cfg(feature = "web")]
    pub fn share(&self, test: impl Fn(f64) -> bool) -> f64 {
        let passing = self.histogram.iter().filter(|&(&messages, _)| test(messages as f64));
        passing.map(|(_, trials)| trials).sum::<u64>() as f64 / self.successes() as f64
    }
}
