//! A weight for each link: the ones that the scenario lists, or distinct ones drawn from the seed.

use crate::engine::rng::{Random, Stream};
use crate::engine::{NodeId, Topology};

/// One run's weights. It holds every link, so make it only for a run that asks for a weight.
#[derive(Debug, Clone)]
pub struct Weights {
    /// Lower node first, in order.
    links: Vec<(NodeId, NodeId)>,
    /// For each node, and one more: where its links to higher nodes begin.
    starts: Vec<u32>,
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
        let mut starts = vec![0; self.nodes() as usize + 1];
        for &(lower, _) in links.iter() {
            starts[lower as usize + 1] += 1;
        }
        for node in 1..starts.len() {
            starts[node] += starts[node - 1];
        }
        Weights { links, starts, weights }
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
        let [first, end] = [0, 1].map(|next| self.starts[a.min(b) as usize + next] as usize);
        let found = self.links[first..end].binary_search_by_key(&a.max(b), |&(_, higher)| higher);
        found.map_or(1, |at| self.weights[first + at])
    }
}
