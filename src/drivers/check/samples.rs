//! The runs that a check tries, from the smallest network to the largest.

use crate::engine::Timing;
use crate::engine::rng::{Random, Stream};
use crate::text::joined;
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

pub struct Samples {
    given: Scenario,
    networks: Vec<Scenario>,
    taken: usize,
}

impl Samples {
    pub fn of(scenario: &Scenario) -> Result<Self> {
        let (given, own) = (scenario.bare(), scenario.setup().nodes());
        let mut sizes: Vec<u32> =
            SIZES.into_iter().chain((own <= LARGEST).then_some(own)).collect();
        let has_terms = scenario.setup().spec().has_terms;
        sizes.retain(|&size| !has_terms || size <= LARGEST_WITH_TERMS || size == own);
        sizes.sort_unstable();
        sizes.dedup();
        // A size is left out if it lacks a node that the starters or the faults name.
        let network = |nodes: u32| {
            let topology =
                if nodes == own { given.network() } else { given.network_of(nodes).ok()? };
            let keys = [("topology", &*topology), ("schedule", ""), ("coins", ""), ("labels", "")];
            given.with(&keys).or_else(|_| given.with(&keys[..3])).ok()
        };
        let networks: Vec<Scenario> = sizes.into_iter().filter_map(network).collect();
        if networks.is_empty() {
            let cure = format!("Check needs a network of up to {LARGEST} nodes.");
            return Err(Error::value("topology", &scenario.network(), &cure));
        }
        Ok(Self { given, networks, taken: 0 })
    }

    pub fn networks(&self) -> &[Scenario] {
        &self.networks
    }

    pub fn left(&self) -> usize {
        self.networks.len() * RUNS_PER_SIZE - self.taken
    }

    /// An algorithm that counts on its timers is tried with the scenario's own delays.
    pub fn varies_delays(&self) -> bool {
        matches!(self.given.setup().spec().timing, Timing::NoTimers | Timing::Asynchronous)
    }

    fn sample(&self, network: &Scenario, number: usize) -> Scenario {
        let (nodes, seed) = (network.setup().nodes(), number as u32 + 1);
        if number == 0 && nodes == self.given.setup().nodes() {
            return self.given.clone();
        }
        let labels = match number {
            1 => joined(1..=nodes, ","),
            2 => joined((1..=nodes).rev(), ","),
            _ => {
                let mut labels: Vec<u32> = (1..=SPREAD * nodes).collect();
                Random::new(seed, Stream::Labels).shuffle(&mut labels);
                joined(&labels[..nodes as usize], ",")
            }
        };
        let delay = match self.varies_delays() && number > 3 {
            true => DELAYS[number % DELAYS.len()],
            false => network.get("delay").unwrap_or(""),
        };
        // Labels stay as they are if a key names a node by its label.
        let keys = [("delay", delay), ("labels", &labels)];
        let varied = network.with(&keys).or_else(|_| network.with(&keys[..1]));
        varied.unwrap_or_else(|_| network.clone()).reseeded(seed)
    }
}

impl Iterator for Samples {
    type Item = Scenario;

    fn next(&mut self) -> Option<Scenario> {
        let network = self.networks.get(self.taken / RUNS_PER_SIZE)?;
        self.taken += 1;
        Some(self.sample(network, (self.taken - 1) % RUNS_PER_SIZE))
    }
}
