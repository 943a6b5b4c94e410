//! The connected graphs that a scenario names by kind and size.

use super::adjacency::Adjacency;
use crate::engine::ids::NodeId;
use crate::engine::rng::{Random, Stream};
use rustc_hash::FxHashSet;

/// Where a graph's links come from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Source {
    /// Each link once, lower node first, in order. The weights are in the same order.
    Listed {
        links: Vec<(NodeId, NodeId)>,
        weights: Option<Vec<i64>>,
    },
    Generated(Generator),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Generator {
    Star,
    Tree,
    /// A path is a grid of width 1.
    Grid {
        width: u32,
    },
    Random {
        links: u32,
        seed: u32,
    },
}

impl Generator {
    pub(in crate::engine) fn links(self, nodes: u32) -> u64 {
        u64::from(match self {
            Self::Star | Self::Tree => nodes - 1,
            Self::Grid { width } => 2 * nodes - width - nodes / width,
            Self::Random { links, .. } => links,
        })
    }

    /// Where a formula gives it.
    pub(in crate::engine) fn diameter(self, nodes: u32) -> Option<u32> {
        match self {
            Self::Star => Some(2.min(nodes - 1)),
            Self::Tree => {
                // The last level may not reach the root's second subtree.
                let depth = nodes.ilog2();
                Some((2 * depth).saturating_sub((2 * nodes < 3 << depth).into()))
            }
            Self::Grid { width } => Some(width + nodes / width - 2),
            Self::Random { .. } => None,
        }
    }

    pub(in crate::engine) fn build(self, nodes: u32) -> Adjacency {
        if let Self::Random { links, seed } = self {
            return random_connected(nodes, links, seed);
        }
        Adjacency::in_order(nodes, &|link| {
            for node in 1..nodes {
                match self {
                    Self::Tree => link((node - 1) / 2, node),
                    Self::Grid { width } => {
                        if node >= width {
                            link(node - width, node);
                        }
                        if node % width > 0 {
                            link(node - 1, node);
                        }
                    }
                    _ => link(0, node),
                }
            }
        })
    }
}

/// A random tree, and then random further links. A dense graph draws the links that it lacks,
/// since the last few that it has would take long to hit.
fn random_connected(nodes: u32, links: u32, seed: u32) -> Adjacency {
    let mut random = Random::new(seed, Stream::Graph);
    let parents: Vec<NodeId> = (1..nodes).map(|node| random.below(node)).collect();
    let place = |a: NodeId, b: NodeId| u64::from(b) * u64::from(b - 1) / 2 + u64::from(a);
    let pairs = place(0, nodes);
    let further = u64::from(links - (nodes - 1));
    let lacking = pairs - u64::from(links);
    // `is_new` notes a pair, and says whether it had yet to.
    let mut draw = |is_new: &mut dyn FnMut(NodeId, NodeId) -> bool| {
        let mut missing = lacking.min(further);
        let mut ends = [0; 256];
        while missing > 0 {
            random.fill_between(0, nodes - 1, &mut ends);
            for pair in ends.chunks_exact(2) {
                let a = pair[0].min(pair[1]);
                let b = pair[0].max(pair[1]);
                if missing > 0 && a != b && parents[b as usize - 1] != a && is_new(a, b) {
                    missing -= 1;
                }
            }
        }
    };
    if pairs > 128 * u64::from(links) {
        let mut drawn = FxHashSet::default();
        draw(&mut |a, b| drawn.insert((a, b)));
        return Adjacency::new(nodes, &mut parents.into_iter().zip(1..).chain(drawn));
    }
    // A bit for every pair takes no more room than the rows will, and needs no sorting.
    let mut drawn = vec![0u64; pairs.div_ceil(64) as usize];
    let mut mark = |a, b| {
        let word = &mut drawn[(place(a, b) / 64) as usize];
        let bit = 1 << (place(a, b) % 64);
        std::mem::replace(word, *word | bit) & bit == 0
    };
    draw(&mut mark);
    let flip = if lacking < further { u64::MAX } else { 0 };
    if flip == 0 {
        for (&a, b) in parents.iter().zip(1..) {
            _ = mark(a, b);
        }
    }
    Adjacency::in_order(nodes, &|link| {
        let mut b = 1;
        let mut row = 0;
        for (word, first) in drawn.iter().zip((0u64..).step_by(64)) {
            let mut bits = word ^ flip;
            while bits != 0 {
                let at = first + u64::from(bits.trailing_zeros());
                if at >= pairs {
                    return;
                }
                while at - row >= u64::from(b) {
                    row += u64::from(b);
                    b += 1;
                }
                link((at - row) as NodeId, b);
                bits &= bits - 1;
            }
        }
    })
}

/// How far the tree of a random graph reaches from node 0, without drawing the other links.
pub(in crate::engine) fn tree_depth(nodes: u32, seed: u32) -> u32 {
    let mut random = Random::new(seed, Stream::Graph);
    let mut depths = vec![0u8];
    // A random tree of 2^24 nodes is about 40 deep.
    for node in 1..nodes {
        depths.push(depths[random.below(node) as usize] + 1);
    }
    depths.into_iter().max().unwrap_or(0).into()
}
