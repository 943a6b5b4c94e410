//! What one seed makes of a config: who holds which label, who starts and what fails.

use super::faults::{Fault, Faults, Target};
use super::node_name::NodeName;
use super::options::{Config, Deposed, Labels, Starters};
use super::places::{Places, places_by_rank};
use super::schedule::Coins;
use crate::engine::ids::{Label, NEVER, NodeId, Tick};
use crate::engine::network::weights::Weights;
use crate::engine::rng::{Random, Stream};
use std::sync::OnceLock;

/// One run's labels, starters and faults.
#[derive(Debug, Clone)]
pub struct Instance {
    /// The seed that they were drawn from.
    pub seed: u32,
    /// By node.
    pub labels: Vec<Label>,
    /// The failed leader, for the algorithms that replace one.
    pub deposed: Option<NodeId>,
    /// Those that are listed, and those that were drawn.
    pub faults: Faults,
    /// The tosses that are fixed.
    pub coins: Coins,
    /// Unused when everyone starts.
    starters: Vec<(NodeId, Tick)>,
    /// Drawn when a node first asks for one.
    weights: OnceLock<Weights>,
    elections: Vec<(NodeId, Tick)>,
}

impl Instance {
    /// Draws whatever the scenario leaves to the seed.
    pub fn new(config: &Config, seed: u32) -> Self {
        let mut instance = Self::labelled(config, seed);
        instance.draw_the_rest(config);
        instance
    }

    /// Draws only the labels, which is enough to name a node, and builds no graph.
    pub(crate) fn labelled(config: &Config, seed: u32) -> Self {
        let mut instance = Self {
            seed,
            labels: Vec::new(),
            deposed: None,
            faults: Faults::default(),
            coins: config.coins.clone(),
            starters: Vec::new(),
            weights: OnceLock::new(),
            elections: Vec::new(),
        };
        instance.draw_labels(config);
        instance
    }

    /// Draws everything again for another seed, in the same memory.
    pub fn draw(&mut self, config: &Config, seed: u32) {
        self.seed = seed;
        self.weights.take();
        self.draw_labels(config);
        self.draw_the_rest(config);
    }

    fn draw_the_rest(&mut self, config: &Config) {
        self.settle(config);
        if !config.faults.iter().any(names_a_label) {
            self.place_faults(config);
        }
    }

    pub(crate) fn weights(&self, config: &Config) -> &Weights {
        self.weights.get_or_init(|| config.topology.weights(self.seed))
    }

    /// Works out what follows from the labels.
    pub fn settle(&mut self, config: &Config) {
        if config.faults.iter().any(names_a_label) {
            self.place_faults(config);
        }
        let places = Places::new(config, &self.labels);
        self.deposed = match config.deposed {
            Deposed::Nobody => None,
            Deposed::Node(name) => Some(places.of(name)),
            Deposed::Best => {
                let ties = config.ties;
                let best = self.labels.iter().max();
                let holders = (0..config.nodes()).filter(|&node| Some(&self.label(node)) == best);
                holders.max_by_key(|&node| ties.merit(node))
            }
        };
        if !config.elections.is_empty() {
            self.elections =
                config.elections.iter().map(|&(name, at)| (places.of(name), at)).collect();
        }
        match &config.starters {
            Starters::All => {}
            Starters::Listed(starters) => {
                self.starters.clear();
                self.starters.extend(starters.iter().map(|&(name, at)| (places.of(name), at)));
                self.starters.sort();
                self.starters.dedup();
            }
            Starters::Random(count) => {
                let able = config.nodes() - u32::from(self.deposed.is_some());
                let mut random = Random::new(self.seed, Stream::Starters);
                let picks = random.sample(able.min(*count), able);
                let (first, last) = config.random_wakes;
                let mut tick = || Tick::from(first + random.below(last - first + 1));
                let skip = |pick| pick + u32::from(self.deposed.is_some_and(|node| pick >= node));
                self.starters = picks.into_iter().map(|pick| (skip(pick), tick())).collect();
            }
        }
    }

    fn place_faults(&mut self, config: &Config) {
        if config.random_faults == 0 && config.faults.is_empty() {
            return;
        }
        let places = Places::new(config, &self.labels);
        let listed = config.faults.iter().map(|fault| fault.map(|name| places.of(name)));
        self.faults =
            Faults::new(listed.chain(random_cuts(config, self.seed)).collect(), config.nodes());
    }

    fn draw_labels(&mut self, config: &Config) {
        let nodes = config.nodes();
        let labels = &mut self.labels;
        labels.clear();
        match &config.labels {
            Labels::Listed { values, sorted } => labels.extend(
                values.iter().map(|value| Label(sorted.partition_point(|v| v <= value) as u32)),
            ),
            _ => labels.extend((1..nodes + 1).map(Label)),
        }
        match config.labels {
            Labels::Random => Random::new(self.seed, Stream::Labels).shuffle(labels),
            Labels::Descending => labels.reverse(),
            Labels::BitReversal => {
                let slots = nodes.next_power_of_two();
                let reversed = |slot: u32| slot.reverse_bits().unbounded_shr(32 - slots.ilog2());
                for (node, place) in (0..slots).map(reversed).filter(|&node| node < nodes).zip(1..)
                {
                    labels[node as usize] = Label(place);
                }
            }
            Labels::Ascending | Labels::Listed { .. } => {}
        }
        if config.elect_min {
            labels.iter_mut().for_each(|label| *label = config.label_at(label.0));
        }
    }

    /// The place of each label, by its rank.
    pub(crate) fn places_by_rank(&self) -> Vec<NodeId> {
        places_by_rank(&self.labels)
    }

    /// A node's label.
    #[inline]
    pub fn label(&self, node: NodeId) -> Label {
        self.labels[node as usize]
    }

    /// Each node that is due to wake, and when.
    pub fn wakes(&self, config: &Config) -> impl Iterator<Item = (NodeId, Tick)> {
        let everyone = if config.everyone_starts() { config.nodes() } else { 0 };
        (0..everyone).map(|node| (node, 0)).chain(self.listed_wakes().iter().copied())
    }

    /// Each node that is told to hold an election whatever its state, and when.
    pub fn elections(&self) -> &[(NodeId, Tick)] {
        &self.elections
    }

    pub(in crate::engine) fn listed_wakes(&self) -> &[(NodeId, Tick)] {
        &self.starters
    }
}

fn names_a_label(fault: &Fault<NodeName>) -> bool {
    let (Target::Link(_, node) | Target::OneWay(_, node) | Target::Node(node)) = fault.target;
    node.is_label()
}

fn random_cuts(config: &Config, seed: u32) -> Vec<Fault> {
    if config.random_faults == 0 {
        return Vec::new();
    }
    let topology = &config.topology;
    let links = topology.links() as u32;
    let picks = Random::new(seed, Stream::Faults).sample(config.random_faults, links);
    let mut picks = picks.into_iter().peekable();
    let picked = topology.edges().zip(0..).filter(|(_, at)| picks.next_if_eq(at).is_some());
    picked.map(|((a, b), _)| Fault { target: Target::Link(a, b), from: 0, until: NEVER }).collect()
}
