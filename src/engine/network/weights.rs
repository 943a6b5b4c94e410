//! A weight for each link: the ones that the scenario lists, or distinct ones drawn from the seed.

use crate::engine::rng::{Random, Stream};
use crate::engine::{NodeId, Topology};

/// One run's weights. It holds every link, so make it only for a run that asks for a weight.
#[derive(Debug, Clone)]
pub struct Weights {
    /// Lower node first, in order.
    links: Vec<(NodeId, NodeId)>,
    weights: Vec<i64>,
}

impl Topology {
    /// Unless the network lists its own, the weights are 1 to the number of links, shuffled.
    pub fn weights(&self, seed: u32) -> Weights {
        let mut links: Vec<_> = self.edges().collect();
        links.sort_unstable();
        let weights = self.listed_weights().map(<[i64]>::to_vec).unwrap_or_else(|| {
            let mut weights: Vec<i64> = (1..=links.len() as i64).collect();
            Random::new(seed, Stream::Weights).shuffle(&mut weights);
            weights
        });
        Weights { links, weights }
    }

    /// The weights that the scenario gives, in the order of [`Topology::edges`].
    pub fn listed_weights(&self) -> Option<&[i64]> {
        match self {
            Self::Graph(graph) => graph.weights(),
            _ => None,
        }
    }
}

impl Weights {
    /// The weight of the link between two neighbours. The loop of a ring of one weighs 1.
    pub fn of(&self, a: NodeId, b: NodeId) -> i64 {
        self.links.binary_search(&(a.min(b), a.max(b))).map_or(1, |at| self.weights[at])
    }
}
