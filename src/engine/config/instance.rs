//! What one seed makes of a setup: who holds which label, who starts and what fails.

use super::faults::Faults;
use crate::engine::rng::{Random, Stream};
use crate::engine::{
    Coins, Deposed, Fault, Label, Labels, NEVER, NodeId, Setup, Starters, Target, Tick, Ties,
};

#[derive(Debug, Clone)]
pub struct Instance {
    pub seed: u32,
    pub labels: Vec<Label>,
    pub deposed: Option<NodeId>,
    pub faults: Faults,
    pub coins: Coins,
    /// Unused when everyone starts.
    starters: Vec<(NodeId, Tick)>,
}

impl Instance {
    pub fn new(setup: &Setup, seed: u32) -> Self {
        let mut instance = Self {
            seed,
            labels: Vec::new(),
            deposed: None,
            faults: Faults::default(),
            coins: setup.coins.clone(),
            starters: Vec::new(),
        };
        instance.draw(setup, seed);
        instance
    }

    /// Draws everything again for another seed, in the same memory.
    pub fn draw(&mut self, setup: &Setup, seed: u32) {
        self.seed = seed;
        self.deal_labels(setup);
        self.settle(setup);
        if setup.random_faults > 0 || !setup.faults.is_empty() {
            let faults = setup.faults.iter().copied().chain(random_cuts(setup, seed)).collect();
            self.faults = Faults::new(faults, setup.nodes());
        }
    }

    /// Works out what follows from the labels.
    pub fn settle(&mut self, setup: &Setup) {
        self.deposed = match setup.deposed {
            Deposed::Nobody => None,
            Deposed::Node(node) => Some(node),
            Deposed::Best => {
                let (ties, best) = (setup.guarantee().ties, self.labels.iter().max());
                let holders = (0..setup.nodes()).filter(|&node| Some(&self.label(node)) == best);
                holders.max_by_key(|&node| ties.merit(node))
            }
        };
        match &setup.starters {
            Starters::All => {}
            Starters::Listed(starters) => self.starters.clone_from(starters),
            Starters::Random(count) => {
                let able = setup.nodes() - u32::from(self.deposed.is_some());
                let picks = Random::new(self.seed, Stream::Starters).sample(able.min(*count), able);
                let skip = |pick| pick + u32::from(self.deposed.is_some_and(|node| pick >= node));
                self.starters = picks.into_iter().map(|pick| (skip(pick), 0)).collect();
            }
        }
    }

    fn deal_labels(&mut self, setup: &Setup) {
        let nodes = setup.nodes();
        let labels = &mut self.labels;
        labels.clear();
        match &setup.labels {
            Labels::Listed { values, sorted } => labels.extend(
                values.iter().map(|value| Label(sorted.partition_point(|v| v <= value) as u32)),
            ),
            _ => labels.extend((1..nodes + 1).map(Label)),
        }
        match setup.labels {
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
        if setup.elect_min {
            labels.iter_mut().for_each(|label| *label = setup.label_at(label.0));
        }
    }

    #[inline]
    pub fn label(&self, node: NodeId) -> Label {
        self.labels[node as usize]
    }

    /// Each node that is due to wake, and when.
    pub fn wakes(&self, setup: &Setup) -> impl Iterator<Item = (NodeId, Tick)> {
        let everyone = if setup.everyone_starts() { setup.nodes() } else { 0 };
        (0..everyone).map(|node| (node, 0)).chain(self.listed_wakes().iter().copied())
    }

    pub(in crate::engine) fn listed_wakes(&self) -> &[(NodeId, Tick)] {
        &self.starters
    }
}

impl Ties {
    /// Among nodes with equal labels, higher wins.
    #[inline]
    pub fn merit(self, node: NodeId) -> u32 {
        match self {
            Self::Unbroken => 0,
            Self::HigherNumber => node,
            // Node numbers take 24 bits at most.
            Self::MoreOnesThenHigherNumber => node.count_ones() << 24 | node,
        }
    }
}

fn random_cuts(setup: &Setup, seed: u32) -> Vec<Fault> {
    if setup.random_faults == 0 {
        return Vec::new();
    }
    let topology = &setup.topology;
    let links = topology.links() as u32;
    let picks = Random::new(seed, Stream::Faults).sample(setup.random_faults, links);
    let mut picks = picks.into_iter().peekable();
    let picked = topology.edges().zip(0..).filter(|(_, at)| picks.next_if_eq(at).is_some());
    picked.map(|((a, b), _)| Fault { target: Target::Link(a, b), from: 0, until: NEVER }).collect()
}
