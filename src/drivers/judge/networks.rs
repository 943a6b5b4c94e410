//! The networks that a program is tried on.

use crate::engine::NodeId;
use crate::scenario::Network;
use crate::scenario::choices::NetworkKind;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// The question's own kind.
    Own(NetworkKind),
    Path,
    Star,
    Cycle,
    Tree,
    Complete,
    /// Half of the nodes are all linked, and a path hangs from one of them.
    CliqueWithTail,
    Random,
}

impl Shape {
    /// A random graph stands for any connected network, and a tree for any tree.
    pub fn all_for(own: &Network) -> Vec<Self> {
        match own.kind() {
            NetworkKind::Tree | NetworkKind::Random if own.is_tree() => {
                vec![Self::Path, Self::Star, Self::Tree]
            }
            NetworkKind::Random => vec![
                Self::Path,
                Self::Star,
                Self::Cycle,
                Self::Tree,
                Self::Complete,
                Self::CliqueWithTail,
                Self::Random,
            ],
            kind => vec![Self::Own(kind)],
        }
    }

    /// Whether its links grow as n².
    pub fn is_dense(self) -> bool {
        matches!(self, Self::Complete | Self::CliqueWithTail | Self::Own(NetworkKind::Complete))
    }

    /// `None` if there is no such network, or if an earlier shape gives the same.
    pub fn network(self, own: &Network, nodes: u32) -> Option<Network> {
        let n = u64::from(nodes);
        let network = match self {
            Self::Own(_) => own.resized(nodes),
            Self::Path => Network::of_kind(NetworkKind::Path, nodes),
            Self::Star if nodes >= 4 => Network::of_kind(NetworkKind::Star, nodes),
            Self::Cycle if nodes >= 3 => Network::of_kind(NetworkKind::Ring, nodes),
            Self::Tree if nodes >= 5 => Network::random(nodes, n - 1, nodes),
            Self::Complete if nodes >= 4 => Network::of_kind(NetworkKind::Complete, nodes),
            Self::CliqueWithTail if nodes >= 4 => Network::listed(&clique_with_tail(nodes)),
            Self::Random if nodes >= 4 => {
                Network::random(nodes, (3 * n / 2).min(n * (n - 1) / 2 - 1), nodes)
            }
            _ => return None,
        };
        network.ok()
    }
}

fn clique_with_tail(nodes: u32) -> Vec<(NodeId, NodeId)> {
    let clique = (nodes / 2).max(3);
    let inside = (0..clique).flat_map(|a| (a + 1..clique).map(move |b| (a, b)));
    inside.chain((clique..nodes).map(|node| (node - 1, node))).collect()
}
