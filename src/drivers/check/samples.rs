//! The runs that a check tries, from the smallest network to the largest.

use super::demands::Demands;
use crate::drivers::pieces::pieces;
use crate::engine::rng::{Random, Stream};
use crate::engine::{LAST_TICK, Target, Timing};
use crate::{Error, Result, Scenario};

/// Each kind of network comes in some of these sizes.
const SIZES: [u32; 12] = [2, 3, 4, 5, 6, 7, 8, 9, 12, 16, 27, 32];
/// The scenario's own size is tried too, unless it is larger than this.
const LARGEST: u32 = 256;
/// Heartbeats make each run long, so an election with terms is tried on no more.
const LARGEST_WITH_TERMS: u32 = 7;
const RUNS_PER_SIZE: usize = 30;
/// Random labels are drawn from 1 to this many times n, so a program cannot count on 1 to n.
const SPREAD: u32 = 3;
const DELAYS: [&str; 3] = ["1", "1-3", "1-20"];
/// A mark takes more runs: with labels in bit-reversal order, which is hard for many algorithms,
/// then with labels of up to a million, and lastly without the scenario's faults.
const BIT_REVERSAL: usize = RUNS_PER_SIZE;
const FAULTLESS: usize = RUNS_PER_SIZE + 5;
const MARKED_RUNS_PER_SIZE: usize = RUNS_PER_SIZE + 8;
const WIDE_SPREAD: u32 = 1_000_000;
/// On 32 nodes, n²/2 is less than many a bound in n lg n. So a bound adds a few runs on these sizes.
const SIZES_FOR_A_BOUND: [u32; 3] = [64, 128, 256];
const RUNS_FOR_A_BOUND: [usize; 4] = [1, 2, 3, BIT_REVERSAL];
const LINKS_FOR_A_BOUND: u64 = 512;

pub struct Samples {
    given: Scenario,
    networks: Vec<Scenario>,
    /// Each run that is left, as its network and its number there. The next one is last.
    left: Vec<(usize, usize)>,
}

/// Whether the faults that never end leave the live nodes connected or, with terms, a majority.
fn can_elect(network: &Scenario) -> bool {
    let (setup, faults) = (network.setup(), network.instance().faults);
    let is_down = |target| faults.during(target, LAST_TICK, LAST_TICK).is_some();
    let is_dead = |node| is_down(Target::Node(node));
    let is_cut =
        |link: Target| is_down(link) || link.ends().is_some_and(|(a, b)| is_dead(a) || is_dead(b));
    let mut alive = pieces(&setup.topology, is_cut);
    alive.retain(|piece| !is_dead(piece[0]));
    match setup.spec().has_terms {
        true => alive.iter().any(|piece| 2 * piece.len() > setup.nodes() as usize),
        false => alive.len() == 1,
    }
}

impl Samples {
    pub fn of(scenario: &Scenario, demands: Option<&Demands>) -> Result<Self> {
        let (given, own) = (scenario.bare(), scenario.setup().nodes());
        let is_usual = |size: &u32| SIZES.contains(size) || *size == own;
        let has_bound = demands.is_some_and(|demands| demands.bound.is_some());
        let has_terms = scenario.setup().spec().has_terms;
        let sizes = (1..=LARGEST)
            .filter(|size| is_usual(size) || has_bound && SIZES_FOR_A_BOUND.contains(size))
            .filter(|&size| !has_terms || size <= LARGEST_WITH_TERMS || size == own);
        // A size is left out if it lacks a node that the starters or the faults name.
        let unscheduled = given.with(&[("schedule", ""), ("coins", "")])?;
        let mut networks: Vec<Scenario> =
            sizes.filter_map(|nodes| unscheduled.unlabelled(nodes).ok()).collect();
        networks.retain(|it| {
            is_usual(&it.setup().nodes()) || it.setup().topology.links() <= LINKS_FOR_A_BOUND
        });
        // Faults that the scenario's own network can bear may be too many for one of another size.
        if own <= LARGEST && can_elect(&unscheduled) {
            networks.retain(|it| it.setup().nodes() == own || can_elect(it));
        }
        if networks.is_empty() {
            let cure = format!("Check needs a network of up to {LARGEST} nodes.");
            return Err(Error::value("topology", &scenario.network(), &cure));
        }
        let runs = if demands.is_some() { MARKED_RUNS_PER_SIZE } else { RUNS_PER_SIZE };
        let mut left = Vec::new();
        for (at, network) in networks.iter().enumerate().rev() {
            let all = is_usual(&network.setup().nodes());
            let numbers = (0..runs).rev().filter(|number| all || RUNS_FOR_A_BOUND.contains(number));
            left.extend(numbers.map(|number| (at, number)));
        }
        Ok(Self { given, networks, left })
    }

    pub fn networks(&self) -> &[Scenario] {
        &self.networks
    }

    pub fn left(&self) -> usize {
        self.left.len()
    }

    /// An algorithm that counts on its timers is tried with the scenario's own delays.
    pub fn varies_delays(&self) -> bool {
        matches!(self.given.setup().spec().timing, Timing::NoTimers | Timing::Asynchronous)
    }

    fn labels(&self, network: &Scenario, number: usize, seed: u32) -> Result<Vec<i64>> {
        let (nodes, mut random) = (network.setup().nodes(), Random::new(seed, Stream::Labels));
        let mut labels: Vec<i64> = (1..=(SPREAD * nodes).into()).collect();
        match number {
            1 => {}
            2 => labels[..nodes as usize].reverse(),
            BIT_REVERSAL => labels = network.with(&[("labels", "bit-reversal")])?.values(),
            _ => random.shuffle(&mut labels),
        }
        labels.truncate(nodes as usize);
        // Where time is counted, an algorithm may wait for as long as its label says.
        if number > BIT_REVERSAL && self.varies_delays() {
            let gap = WIDE_SPREAD / (SPREAD * nodes);
            let widened =
                |label: &mut i64| *label = *label * i64::from(gap) - i64::from(random.below(gap));
            labels.iter_mut().for_each(widened);
        }
        Ok(labels)
    }

    fn sample(&self, network: &Scenario, number: usize) -> Scenario {
        let seed = number as u32 + 1;
        if number == 0 && network.setup().nodes() == self.given.setup().nodes() {
            return self.given.clone();
        }
        let mut changes = Vec::new();
        if self.varies_delays() && number > 3 {
            changes.push(("delay", DELAYS[number % DELAYS.len()]));
        }
        if number >= FAULTLESS {
            changes.extend([("faults", ""), ("loss", ""), ("duplication", "")]);
        }
        let network = network.with(&changes).unwrap_or_else(|_| network.clone());
        // An algorithm may refuse large labels.
        let labels = self.labels(&network, number, seed);
        labels.and_then(|labels| network.relabelled(&labels)).unwrap_or(network).reseeded(seed)
    }
}

impl Iterator for Samples {
    type Item = Scenario;

    fn next(&mut self) -> Option<Scenario> {
        let (network, number) = self.left.pop()?;
        Some(self.sample(&self.networks[network], number))
    }
}
