//! One scenario of an experiment, and the statistics that its trials support.

use super::batch::{Extra, TRIAL_WORK, Trials};
use super::tally::{Sums, Tally};
use super::work;
#[cfg(feature = "web")]
use crate::drivers::cost::Goal;
use crate::drivers::estimate::Estimate;
use crate::drivers::general::stopped_when_elected;
use crate::engine::{Quantity, Rigour};
use crate::text::grouped;
use crate::theory::{curves, statistics};
use crate::{Result, Scenario};
use serde::Serialize;

/// One scenario of an experiment.
pub struct Point {
    pub scenario: Scenario,
    /// Its place on the swept axis.
    pub x: u32,
    pub trials: Trials,
    pub extra: Extra,
    pub tally: Tally,
    /// The memory that one trial needs.
    #[cfg_attr(not(feature = "web"), expect(dead_code, reason = "only the page has workers"))]
    pub bytes: f64,
    /// Its best and its worst labels are searched for too.
    pub wants_search: bool,
    pub(super) is_search_issued: bool,
    pub(super) planned: u64,
    pub(super) issued: u64,
    /// No trial is issued from this one on.
    pub(super) stop_at: u64,
    guessed_messages: f64,
}

/// The statistics of one quantity, over the elections that succeeded. Each is null if the trials
/// cannot support it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Moments {
    /// The average.
    pub mean: Option<f64>,
    /// Of the whole population for "all", and otherwise the unbiased estimate.
    pub variance: Option<f64>,
    /// The least that was seen.
    pub min: Option<u64>,
    /// The most that was seen.
    pub max: Option<u64>,
    /// The 95% confidence interval of the mean.
    pub interval: Option<(f64, f64)>,
}

/// What a chart measures.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(feature = "web"), expect(dead_code, reason = "only the page has charts"))]
pub enum Metric {
    Messages,
    Time,
    Bits,
}

/// The share of the trials in which something happened.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Rate {
    /// From 0 to 1.
    pub share: f64,
    /// Wilson's 95% interval.
    pub interval: (f64, f64),
    /// The formula's value, where one applies.
    pub theory: Option<f64>,
}

/// Lower bounds on the means of a sample in which some runs were stopped before they had a leader.
/// Each such run counts with what it had cost by then.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct AtLeast {
    /// The mean of the messages is at least this.
    pub messages: f64,
    /// The mean time to elect is at least this.
    pub time: f64,
}

/// The mean and the variance of the messages, in lowest terms.
pub struct Fractions {
    pub mean: String,
    pub variance: String,
}

/// The trials that are worth watching.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Notable {
    pub best: Option<u64>,
    pub worst: Option<u64>,
    pub failed: Option<u64>,
}

/// The cheapest or the dearest run that is known, from the search or from the trials.
#[cfg(feature = "web")]
pub struct KnownExtreme {
    pub messages: u64,
    /// Every arrangement was tried.
    pub is_exact: bool,
    /// It has one of these two.
    pub trial: Option<u64>,
    pub link: Option<String>,
}

impl Point {
    /// Refuses a scenario whose runs cannot fit or cannot finish.
    pub fn new(scenario: Scenario, x: u32, trials: Trials, extra: Extra) -> Result<Self> {
        let scenario = stopped_when_elected(scenario)?;
        let planned = trials.count(&scenario)?;
        let estimate = Estimate::of(&scenario);
        let guessed_messages = work::messages_per_run(&scenario, &estimate)?;
        let bytes = estimate.check("sizes", &scenario)?.bytes;
        let tally = Tally::default();
        Ok(Self {
            scenario,
            x,
            trials,
            extra,
            tally,
            bytes,
            wants_search: false,
            is_search_issued: false,
            planned,
            issued: 0,
            stop_at: planned,
            guessed_messages,
        })
    }

    pub(super) fn work_per_trial(&self) -> f64 {
        let messages = match self.tally.trials {
            0 => self.guessed_messages,
            trials => self.tally.work as f64 / trials as f64,
        };
        messages + self.scenario.setup().n() + TRIAL_WORK as f64
    }

    pub fn is_complete(&self) -> bool {
        self.tally.trials == self.planned
    }

    /// The scenario that replays one trial.
    pub fn trial(&self, trial: u64) -> Result<Scenario> {
        self.trials.scenario(&self.scenario.bare(), trial)
    }

    /// Why the successful trials so far are not a fair sample, if they are not.
    pub fn bias(&self) -> Option<String> {
        let done = grouped(self.tally.trials);
        let limit = grouped(self.scenario.setup().limit);
        if self.tally.cut_off > 0 {
            let cut_off = grouped(self.tally.cut_off);
            return Some(format!(
                "{cut_off} of {done} runs reached the limit of {limit} messages. Only the short \
                 runs are left, so there is no mean. Raise the limit."
            ));
        }
        if self.at_least().is_some() {
            let leaderless = grouped(self.tally.leaderless);
            let until = grouped(self.scenario.setup().until);
            return Some(format!(
                "{leaderless} of {done} runs still had no leader at tick {until}, so there is no \
                 mean. Counting them as if they had ended there gives a lower bound."
            ));
        }
        if self.tally.undecided > 0 {
            let undecided = grouped(self.tally.undecided);
            let until = self.scenario.setup().until;
            return Some(format!(
                "{undecided} of {done} runs were still undecided when they were stopped, by tick {}. \
                 Without them a mean would mislead, so there is none.",
                grouped(until)
            ));
        }
        (self.trials == Trials::All && !self.is_complete()).then(|| {
            format!(
                "{done} of {} cases have been run, in a fixed order. They are not a random sample, \
                 so there is no mean until all have been run.",
                grouped(self.planned)
            )
        })
    }

    /// Whether the successful and the leaderless trials together are a fair sample.
    fn is_fair_with_leaderless(&self) -> bool {
        let Tally { cut_off, undecided, leaderless, .. } = self.tally;
        cut_off == 0
            && undecided == leaderless
            && (self.trials != Trials::All || self.is_complete())
    }

    /// `None` unless leaderless trials are the only reason that there is no mean.
    pub fn at_least(&self) -> Option<AtLeast> {
        let tally = &self.tally;
        if tally.leaderless == 0 || !self.is_fair_with_leaderless() {
            return None;
        }
        let count = (tally.successes() + tally.leaderless) as f64;
        let messages = tally.messages.sum + u128::from(tally.leaderless_messages);
        let waited = u128::from(tally.leaderless) * u128::from(self.scenario.setup().until);
        let time = tally.time.sum + waited;
        Some(AtLeast { messages: messages as f64 / count, time: time as f64 / count })
    }

    /// The least tick by which half of the trials had a leader. Slower trials do not change it.
    pub fn time_median(&self) -> Option<u64> {
        let half = (self.tally.successes() + self.tally.leaderless).div_ceil(2);
        let mut times: Vec<_> = self.tally.times.iter().collect();
        times.sort_unstable();
        let mut elected = 0;
        for (&time, &trials) in times {
            elected += trials;
            if elected >= half {
                return self.is_fair_with_leaderless().then_some(time);
            }
        }
        None
    }

    /// The share of all trials in which nobody won term 1. `None` without terms, or if some trial
    /// was stopped too early to tell.
    pub fn split_votes(&self) -> Option<Rate> {
        let Tally { trials, split_votes, open_first_terms, .. } = &self.tally;
        let setup = self.scenario.setup();
        let is_fair = *open_first_terms == 0 && (self.trials != Trials::All || self.is_complete());
        (setup.spec().has_terms && *trials > 0 && is_fair).then(|| Rate {
            share: *split_votes as f64 / *trials as f64,
            interval: statistics::wilson_95(*split_votes, *trials),
            theory: curves::value(setup, Rigour::Estimate, Quantity::SplitVotes),
        })
    }

    /// Whether some trials succeeded, and they are a fair sample.
    pub fn has_statistics(&self) -> bool {
        self.tally.successes() > 0 && self.bias().is_none()
    }

    pub fn messages(&self) -> Moments {
        self.moments(&self.tally.messages)
    }

    pub fn time(&self) -> Moments {
        // A run that was cut off may have been the quickest.
        if self.tally.cut_off > 0 { Moments::default() } else { self.moments(&self.tally.time) }
    }

    /// `None` unless they were asked for.
    pub fn bits(&self) -> Option<Moments> {
        (self.extra == Extra::Bits).then(|| self.moments(&self.tally.bits))
    }

    pub fn measured(&self, metric: Metric) -> (Moments, Sums) {
        match metric {
            Metric::Messages => (self.messages(), self.tally.messages),
            Metric::Time => (self.time(), self.tally.time),
            Metric::Bits => (self.bits().unwrap_or_default(), self.tally.bits),
        }
    }

    /// `None` unless the search has found something.
    #[cfg(feature = "web")]
    pub fn extreme(&self, goal: Goal) -> Option<KnownExtreme> {
        let extremes = self.tally.extremes.as_ref()?;
        let (found, seen) = match goal {
            Goal::Best => (&extremes.best, self.tally.messages.least),
            Goal::Worst => (&extremes.worst, self.tally.messages.most),
        };
        let is_exact = extremes.is_exact || self.trials == Trials::All && self.has_statistics();
        Some(if self.tally.successes() == 0 || goal.meets(found.messages, seen.value) {
            let link = found.link.clone();
            KnownExtreme { messages: found.messages, is_exact, trial: None, link }
        } else {
            KnownExtreme { messages: seen.value, is_exact, trial: Some(seen.trial), link: None }
        })
    }

    pub fn notable(&self, by: Metric) -> Notable {
        let (moments, sums) = self.measured(by);
        Notable {
            best: moments.min.map(|_| sums.least.trial),
            worst: moments.max.map(|_| sums.most.trial),
            failed: self.tally.first_failure,
        }
    }

    /// `None` until every case has been run.
    pub fn fractions(&self) -> Option<Fractions> {
        let sums = &self.tally.messages;
        let count = self.tally.successes();
        (self.trials == Trials::All && self.has_statistics()).then(|| {
            let variance = statistics::fraction(spread(sums, count), u128::from(count).pow(2));
            Fractions { mean: statistics::fraction(sums.sum, count.into()), variance }
        })
    }

    fn moments(&self, sums: &Sums) -> Moments {
        let count = self.tally.successes();
        let all = self.trials == Trials::All;
        let extremes = Moments {
            min: (count > 0).then_some(sums.least.value),
            max: (count > 0 && self.tally.cut_off + self.tally.undecided == 0)
                .then_some(sums.most.value),
            ..Moments::default()
        };
        if !self.has_statistics() {
            return extremes;
        }
        let mean = sums.sum as f64 / count as f64;
        let freedom = count - u64::from(!all);
        let variance =
            (freedom > 0).then(|| spread(sums, count) as f64 / count as f64 / freedom as f64);
        let margin = variance.map(|variance| {
            if all {
                0.0
            } else {
                statistics::student_95(freedom) * (variance / count as f64).sqrt()
            }
        });
        let interval = margin.map(|margin| (mean - margin, mean + margin));
        Moments { mean: Some(mean), variance, interval, ..extremes }
    }
}

/// The count squared times the population's variance, exactly.
fn spread(sums: &Sums, count: u64) -> u128 {
    // Measured from the least value, the products stay small. They may wrap on the way there.
    let count = u128::from(count);
    let least = u128::from(sums.least.value);
    let above = sums.sum - count * least;
    let squares = sums.squares.wrapping_sub(least.wrapping_mul(sums.sum + above));
    count.saturating_mul(squares).saturating_sub(above.saturating_mul(above))
}
