//! Which run each trial is, and running a batch of them in slices.

use super::tally::Tally;
use crate::drivers::labellings::{Rotation, permute};
use crate::engine::rng::{Random, Stream};
use crate::engine::*;
use crate::scenario::TrialCount;
use crate::scenario::keys::MAX_TRIALS;
use crate::text::grouped;
use crate::{Error, Result, Scenario};
use serde::{Deserialize, Serialize};

/// What starting and judging a run costs, in messages.
pub(super) const TRIAL_WORK: u64 = 60;
/// Some minutes of work, on the smallest networks that have so many cases.
const MAX_ENUMERATED: u64 = 500_000_000;
/// Ranks need a watched run, which is slow on a larger ring.
const MAX_RANKED_NODES: u32 = 4096;
/// A watched run's log is emptied after so many events, which keeps it small.
const WATCHED_SLICE: u64 = 4096;

/// How many runs an experiment makes at each size.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Trials {
    /// So many runs, each with a seed of its own.
    Sampled(u64),
    /// Every arrangement of random labels and every coin toss, once.
    All,
}

/// What to record besides messages and time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Extra {
    None,
    Bits,
    /// The hops made by each label, worst label first.
    Ranks,
    /// How often the algorithm needs fewer messages than each in `compare`, on the same labels.
    Wins,
}

/// Some consecutive trials of one point.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct TrialBatch {
    pub trials: Trials,
    pub extra: Extra,
    pub first: u64,
    pub count: u64,
}

/// What "all" runs through.
struct Enumeration {
    /// The nodes whose labels are permuted: one fewer than all, if rotations run alike.
    permuted: u32,
    tosses: u32,
}

impl Enumeration {
    fn of(setup: &Setup) -> Self {
        let symmetric = Rotation::of(setup, setup.everyone_starts()) != Rotation::Differs;
        let shuffled = setup.labels == Labels::Random;
        let tossed =
            setup.spec().tosses == Tosses::Direction && matches!(setup.coins, Coins::InOrder(_));
        Self {
            permuted: if shuffled { setup.nodes() - u32::from(symmetric) } else { 0 },
            tosses: if tossed { setup.nodes() } else { 0 },
        }
    }

    fn count(&self) -> Option<u64> {
        let tosses = 1u64.checked_shl(self.tosses)?;
        (1..=u64::from(self.permuted)).try_fold(tosses, u64::checked_mul)
    }

    fn arrange(&self, setup: &Setup, instance: &mut Instance, trial: u64) {
        if self.tosses > 0 {
            let mut clockwise =
                match std::mem::replace(&mut instance.coins, Coins::InOrder(Vec::new())) {
                    Coins::Clockwise(reused) => reused,
                    Coins::InOrder(_) => Vec::new(),
                };
            clockwise.clear();
            clockwise.extend((0..self.tosses).map(|node| trial >> node & 1 == 0));
            instance.coins = Coins::Clockwise(clockwise);
        }
        if self.permuted > 0 {
            for (label, place) in instance.labels.iter_mut().zip(1..) {
                *label = label_ranked(place);
            }
            permute(&mut instance.labels[..self.permuted as usize], (trial >> self.tosses) as u32);
            instance.settle(setup);
        }
    }
}

fn trial_seed(seed: u32, trial: u64) -> u32 {
    Random::new(seed, Stream::Trials).bits().wrapping_add(trial as u32)
}

impl Trials {
    /// The scenario's `trials` key, if it has one.
    pub fn of(scenario: &Scenario) -> Option<Self> {
        scenario.given().sweep.trials.map(|count| match count {
            TrialCount::All => Self::All,
            TrialCount::Sampled(count) => Self::Sampled(count),
        })
    }

    pub(crate) fn count(self, scenario: &Scenario) -> Result<u64> {
        let setup = scenario.setup();
        let refuse = |why: &str| {
            Err(Error::value("trials", "all", &format!("{why}. Give a number of trials instead.")))
        };
        match (self, Enumeration::of(setup).count()) {
            (Self::Sampled(count @ 1..=MAX_TRIALS), _) => Ok(count),
            (Self::Sampled(count), _) => {
                Err(Error::value("trials", &count.to_string(), "run from 1 to 1,000,000,000."))
            }
            _ if setup.spec().tosses == Tosses::Unbounded => {
                refuse(&format!("{} can toss coins without end", setup.spec().id))
            }
            _ if setup.delay.min != setup.delay.max => refuse("random delays are not enumerated"),
            _ if setup.parameters.by_key("timeout").is_some_and(|(least, most)| least < most) => {
                refuse("random time-outs are not enumerated")
            }
            _ if setup.loss > 0 || setup.duplication > 0 => {
                refuse("losses and duplicates are not enumerated")
            }
            _ if setup.draws_starters_or_faults() => {
                refuse("random starters and faults are not enumerated")
            }
            _ if matches!(&setup.coins, Coins::InOrder(fixed) if !fixed.is_empty()) => {
                refuse("coins fixes some tosses")
            }
            (_, Some(count @ ..=MAX_ENUMERATED)) => Ok(count),
            (_, count) => {
                let count = count.map_or("more than 10^19".into(), grouped);
                let n = setup.nodes();
                let limit = grouped(MAX_ENUMERATED);
                refuse(&format!("at n = {n} that is {count} runs, and the limit is {limit}"))
            }
        }
    }

    pub(super) fn scenario(self, scenario: &Scenario, trial: u64) -> Result<Scenario> {
        if self != Self::All {
            return Ok(scenario.reseeded(trial_seed(scenario.seed(), trial)));
        }
        let mut instance = scenario.instance();
        let enumeration = Enumeration::of(scenario.setup());
        enumeration.arrange(scenario.setup(), &mut instance, trial);
        match enumeration.permuted {
            0 => scenario.with_coins(&instance.coins),
            _ => scenario.with_labels(&instance.labels)?.with_coins(&instance.coins),
        }
    }
}

enum Entrant {
    Counted(Box<dyn Run>),
    Watched(Box<dyn RecordedRun>),
}

impl Entrant {
    fn run(&mut self) -> &mut dyn Run {
        match self {
            Self::Counted(run) => &mut **run,
            Self::Watched(run) => &mut **run,
        }
    }
}

/// Runs one batch, in as many slices as its caller likes.
pub struct Runner {
    pub tally: Tally,
    batch: TrialBatch,
    seed: u32,
    enumeration: Enumeration,
    /// The scenario's own run, and then its rivals'.
    entrants: Vec<Entrant>,
    current: usize,
    own_messages: u64,
    /// This trial's share of [`Tally::extra`], which counts only if the trial succeeds.
    extra: Vec<u64>,
}

impl Runner {
    pub fn new(scenario: &Scenario, batch: TrialBatch) -> Result<Self> {
        let setup = scenario.setup();
        let mut runner = Self {
            tally: Tally::default(),
            batch,
            seed: scenario.seed(),
            enumeration: Enumeration::of(setup),
            entrants: Vec::new(),
            current: 0,
            own_messages: 0,
            extra: Vec::new(),
        };
        let instance = |scenario: &Scenario| match batch.trials {
            Trials::Sampled(_) => {
                Instance::new(scenario.setup(), trial_seed(runner.seed, batch.first))
            }
            Trials::All => {
                let mut instance = scenario.instance();
                runner.enumeration.arrange(scenario.setup(), &mut instance, batch.first);
                instance
            }
        };
        runner.entrants.push(match batch.extra {
            Extra::Ranks => {
                Entrant::Watched(scenario.algorithm().observe(setup, instance(scenario)))
            }
            _ => Entrant::Counted(scenario.algorithm().simulate(setup, instance(scenario))),
        });
        for rival in
            scenario.given().sweep.compare.iter().flatten().filter(|_| batch.extra == Extra::Wins)
        {
            let rival = scenario.rival(rival)?;
            runner.entrants.push(Entrant::Counted(
                rival.algorithm().simulate(rival.setup(), instance(&rival)),
            ));
        }
        if batch.extra != Extra::Bits {
            for entrant in runner.entrants.iter_mut() {
                entrant.run().count_briefly();
            }
        }
        let ranks = if batch.extra == Extra::Ranks { setup.nodes() as usize } else { 0 };
        runner.extra = vec![0; ranks + runner.entrants.len() - 1];
        Ok(runner)
    }

    /// Whether a scenario's labels travel in a way that [`Extra::Ranks`] can follow.
    pub fn can_rank(setup: &Setup) -> bool {
        setup.spec().family == Family::Ring
            && !setup.spec().anonymous
            && setup.nodes() <= MAX_RANKED_NODES
    }

    /// Does about `budget` messages' worth of work, and says whether the batch is done.
    pub fn advance(&mut self, budget: u64) -> bool {
        let slice =
            if self.batch.extra == Extra::Ranks { budget.min(WATCHED_SLICE) } else { budget };
        let mut spent = 0;
        while self.tally.trials < self.batch.count && spent < budget {
            let halt = self.entrants[self.current].run().advance(NEVER, slice);
            self.follow_labels();
            spent = spent.saturating_add(match halt {
                Halt::Finished => self.conclude(),
                _ => slice,
            });
        }
        self.tally.trials == self.batch.count
    }

    fn follow_labels(&mut self) {
        let Entrant::Watched(run) = &mut self.entrants[self.current] else { return };
        let own_kinds = run.setup().own_kinds();
        for event in run.log().drain(..) {
            if let Cause::Message(Flight { tag: Tag::Label(label), kind, .. }) = event.cause
                && usize::from(kind) < own_kinds
                && label != Label::NONE
            {
                self.extra[rank_of(label) as usize - 1] += 1;
            }
        }
    }

    /// Records the run that has just ended, readies the next, and returns the work done.
    fn conclude(&mut self) -> u64 {
        let run = self.entrants[self.current].run();
        let messages = run.messages();
        let nodes = run.setup().nodes();
        self.tally.work += messages;
        match self.current {
            0 => self.own_messages = messages,
            rival => self.extra[rival - 1] = (self.own_messages < messages).into(),
        }
        self.current = (self.current + 1) % self.entrants.len();
        if self.current == 0 {
            let trial = self.batch.first + self.tally.trials;
            self.record(trial);
            self.extra.fill(0);
            if self.tally.trials < self.batch.count {
                self.restart(trial + 1);
            }
        }
        messages + u64::from(nodes) + TRIAL_WORK
    }

    /// Adds the scenario's own run to the tally.
    fn record(&mut self, trial: u64) {
        let run = self.entrants[0].run();
        let tally = &mut self.tally;
        let setup = run.setup();
        if setup.spec().has_terms && !run.leadership().was_won(1) {
            if (0..setup.nodes()).any(|node| run.status(node).term > Some(1)) {
                tally.split_votes += 1;
            } else {
                tally.open_first_terms += 1;
            }
        }
        let verdict = run.verdict();
        if verdict.ok() {
            tally.succeed(trial, self.own_messages, run.time(), &self.extra);
            if setup.until_elected {
                *tally.times.entry(run.time()).or_default() += 1;
            }
            if self.batch.extra == Extra::Bits {
                tally.add_bits(trial, run.counts().bits(setup));
            }
            return;
        }
        tally.fail(trial, run.cut_short());
        if verdict.safety != verdict::Property::Holds {
            return;
        }
        // Whatever the verdict makes of a long wait, leaving it out would make the mean too low.
        if setup.until_elected && run.was_stopped_unfinished() {
            tally.undecided += 1;
            tally.leaderless += 1;
            tally.leaderless_messages += self.own_messages;
        } else if matches!(verdict.failures[..], [verdict::Failure::Undecided(..), ..]) {
            tally.undecided += 1;
        }
    }

    fn restart(&mut self, trial: u64) {
        for entrant in &mut self.entrants {
            entrant.run().restart(&mut |setup, instance| match self.batch.trials {
                Trials::Sampled(_) => instance.draw(setup, trial_seed(self.seed, trial)),
                Trials::All => self.enumeration.arrange(setup, instance, trial),
            });
        }
    }
}
