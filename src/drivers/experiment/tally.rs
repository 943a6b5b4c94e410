//! What trials add up to. Everything is an exact integer, so tallies merge in any order.

use rustc_hash::FxHashMap;

const NO_TRIAL: u64 = u64::MAX;

/// The sums and extremes of one quantity.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sums {
    pub sum: u128,
    /// Modulo 2^128, which is enough to recover the spread.
    pub squares: u128,
    /// The value, and the first trial that had it.
    pub least: (u64, u64),
    pub most: (u64, u64),
}

impl Default for Sums {
    fn default() -> Self {
        Self { sum: 0, squares: 0, least: (u64::MAX, NO_TRIAL), most: (0, NO_TRIAL) }
    }
}

impl Sums {
    fn one(value: u64, trial: u64) -> Self {
        let sum = u128::from(value);
        Self { sum, squares: sum * sum, least: (value, trial), most: (value, trial) }
    }

    fn absorb(&mut self, other: Self) {
        self.sum += other.sum;
        self.squares = self.squares.wrapping_add(other.squares);
        self.least = self.least.min(other.least);
        if (other.most.0, !other.most.1) > (self.most.0, !self.most.1) {
            self.most = other.most;
        }
    }

    fn words(self) -> [u64; 8] {
        let Self { sum, squares, least, most } = self;
        let (high, low) = (|wide: u128| (wide >> 64) as u64, |wide: u128| wide as u64);
        [high(sum), low(sum), high(squares), low(squares), least.0, least.1, most.0, most.1]
    }

    fn from_words(words: &[u64]) -> Self {
        let wide = |at: usize| u128::from(words[at]) << 64 | u128::from(words[at + 1]);
        Self {
            sum: wide(0),
            squares: wide(2),
            least: (words[4], words[5]),
            most: (words[6], words[7]),
        }
    }
}

/// Failed elections are counted, and kept out of everything else.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Tally {
    pub trials: u64,
    pub failures: u64,
    pub first_failure: Option<u64>,
    /// Messages in all runs, failed ones too.
    pub work: u64,
    pub messages: Sums,
    pub time: Sums,
    /// Trials by their number of messages.
    pub histogram: FxHashMap<u64, u64>,
    pub extra: Vec<u64>,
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

    pub(super) fn fail(&mut self, trial: u64) {
        self.trials += 1;
        self.failures += 1;
        self.first_failure.get_or_insert(trial);
    }

    fn add_extra(&mut self, extra: &[u64]) {
        self.extra.resize(self.extra.len().max(extra.len()), 0);
        self.extra.iter_mut().zip(extra).for_each(|(sum, more)| *sum += more);
    }

    pub fn absorb(&mut self, other: &Self) {
        self.trials += other.trials;
        self.failures += other.failures;
        self.first_failure = self.first_failure.into_iter().chain(other.first_failure).min();
        self.work += other.work;
        self.messages.absorb(other.messages);
        self.time.absorb(other.time);
        for (&messages, &trials) in &other.histogram {
            *self.histogram.entry(messages).or_default() += trials;
        }
        self.add_extra(&other.extra);
    }

    /// The histogram, by increasing number of messages.
    pub fn distribution(&self) -> Vec<(u64, u64)> {
        let mut counts: Vec<_> = self.histogram.iter().map(|(&count, &of)| (count, of)).collect();
        counts.sort();
        counts
    }

    /// The share of successful trials whose number of messages passes `test`.
    pub fn share(&self, test: impl Fn(f64) -> bool) -> f64 {
        let passing = self.histogram.iter().filter(|entry| test(*entry.0 as f64));
        passing.map(|entry| entry.1).sum::<u64>() as f64 / self.successes() as f64
    }

    /// For the trip from a worker.
    pub fn to_words(&self) -> Vec<u64> {
        let first_failure = self.first_failure.unwrap_or(NO_TRIAL);
        let mut words =
            vec![self.trials, self.failures, first_failure, self.work, self.extra.len() as u64];
        words.extend(self.messages.words().into_iter().chain(self.time.words()));
        words.extend(&self.extra);
        words.extend(self.histogram.iter().flat_map(|(&messages, &trials)| [messages, trials]));
        words
    }

    pub fn from_words(words: &[u64]) -> Self {
        let (extra, histogram) = words[21..].split_at(words[4] as usize);
        Self {
            trials: words[0],
            failures: words[1],
            first_failure: Some(words[2]).filter(|&trial| trial != NO_TRIAL),
            work: words[3],
            messages: Sums::from_words(&words[5..]),
            time: Sums::from_words(&words[13..]),
            histogram: histogram.chunks(2).map(|pair| (pair[0], pair[1])).collect(),
            extra: extra.into(),
        }
    }
}
