//! Reading scenarios that must be good or bad, and making up varied ones.

use crate::algorithms::catalogue;
use crate::engine::rng::{Random, Stream};
use crate::engine::{Event, Family, NEVER};
use crate::{Result, Scenario};

#[track_caller]
pub fn scenario(link: &str) -> Scenario {
    link.parse().unwrap_or_else(|error| panic!("{link}: {error}"))
}

pub fn pairs(pairs: &[(&str, &str)]) -> Result<Scenario> {
    Scenario::from_pairs(pairs.iter().map(|&(key, value)| (key.into(), value.into())).collect())
}

/// The clean link, whatever its length.
pub fn link(scenario: &Scenario) -> String {
    format!("{scenario:?}")
}

/// Checks that `result` blames `key`, in a short message that has `words` in it.
#[track_caller]
pub fn refused<T>(result: Result<T>, key: &str, words: &str, input: &str) {
    let input: String = input.chars().take(200).collect();
    let Err(error) = result else { panic!("{input:?} was accepted") };
    assert_eq!(error.key, key, "{input:?}: {error}");
    assert!(error.message.contains(key) && error.message.contains(words), "{input:?}: {error}");
    assert!(error.message.len() < 600, "{input:?}: {error}");
}

/// Every event of one straight run.
pub fn events(scenario: &Scenario) -> Vec<Event> {
    let mut run = scenario.observe();
    run.advance(NEVER, u64::MAX);
    std::mem::take(run.log())
}

pub fn orders(items: &[i64]) -> Vec<Vec<i64>> {
    let mut orders = vec![Vec::new()];
    for &item in items {
        let insertions = |order: &Vec<i64>| -> Vec<Vec<i64>> {
            (0..=order.len()).map(|at| [&order[..at], &[item], &order[at..]].concat()).collect()
        };
        orders = orders.iter().flat_map(insertions).collect();
    }
    orders
}

pub fn relabelled(scenario: &Scenario, labels: &[i64]) -> Scenario {
    scenario.with(&[("labels", &crate::text::joined(labels, ","))]).unwrap()
}

/// The seeds of a random test: `usual` of them, times `HUSTINGS_EFFORT` for a deeper search.
pub fn cases(usual: u32) -> std::ops::Range<u32> {
    0..usual * std::env::var("HUSTINGS_EFFORT").map_or(1, |effort| effort.parse().unwrap())
}

pub struct Dice(Random);

impl Dice {
    pub fn new(seed: u32) -> Self {
        Self(Random::new(seed, Stream::Trials))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.below(bound as u32) as usize
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// A small scenario, often outside its algorithm's assumptions.
    pub fn scenario(&mut self) -> Scenario {
        let algorithm = &catalogue()[self.below(catalogue().len())];
        let topology = self.pick(match algorithm.spec.family {
            Family::Ring => &["ring:2", "ring:5", "ring:8"],
            Family::Hypercube => &["hypercube:2", "hypercube:3"],
            Family::Torus2 => &["torus:3x3", "torus:4x3"],
            Family::Torus3 => &["torus:3x3x3"],
            Family::Complete => &["complete:3", "complete:5"],
            Family::Any => &["random:6x8", "star:4", "ring:5"],
        });
        let mut link = format!("algorithm={}&topology={topology}&limit=3000", algorithm.spec.id);
        let options: [&[&str]; 5] = [
            &["", "&delay=uniform:1-4", "&delay=uniform:2-9", "&delay=uniform:3-3"],
            &["", "", "&fifo=false"],
            &["", "", "&starters=0,1@7", "&starters=random:1", "&starters=1@3"],
            &["", "", "", "&faults=random:1", "&faults=crash:1@2-9", "&faults=crash:0@40"],
            &["", "", "&elect=min"],
        ];
        for options in options.iter() {
            link += self.pick(options);
        }
        if algorithm.spec.can_announce() {
            link += self.pick(&["", "&announce=true"]);
        }
        scenario(&format!("{link}&seed={}", self.below(1_000_000)))
    }
}
