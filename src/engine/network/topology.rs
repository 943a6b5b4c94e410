//! The networks that a scenario can name.

use super::graph::Graph;
use super::ports::{Complete, Hypercube, Ports, Torus, TwoWayRing};
use crate::engine::ids::{NodeId, Port};
use std::sync::Arc;

#[derive(Debug, Clone)]
pub enum Topology {
    Ring(u32),
    /// By its number of dimensions.
    Hypercube(u32),
    Torus(Torus),
    Complete(u32),
    Graph(Arc<Graph>),
}

/// The networks that an algorithm runs on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is the network of that name")]
pub enum Family {
    Ring,
    Hypercube,
    Torus2,
    Torus3,
    Complete,
    Any,
}

impl Family {
    /// As it reads in a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ring => "ring",
            Self::Hypercube => "hypercube",
            Self::Torus2 => "2D torus",
            Self::Torus3 => "3D torus",
            Self::Complete => "complete graph",
            Self::Any => "graph",
        }
    }

    /// Whether the network is one of these.
    pub fn admits(self, topology: &Topology) -> bool {
        self == Self::Any || self == topology.family()
    }
}

impl Topology {
    pub fn family(&self) -> Family {
        match self {
            Self::Ring(_) => Family::Ring,
            Self::Hypercube(_) => Family::Hypercube,
            Self::Torus(torus) if torus.axes() == 2 => Family::Torus2,
            Self::Torus(_) => Family::Torus3,
            Self::Complete(_) => Family::Complete,
            Self::Graph(_) => Family::Any,
        }
    }

    pub fn nodes(&self) -> u32 {
        match self {
            Self::Ring(nodes) | Self::Complete(nodes) => *nodes,
            Self::Hypercube(dimensions) => 1 << dimensions,
            Self::Torus(torus) => torus.sides.iter().product(),
            Self::Graph(graph) => graph.nodes(),
        }
    }

    /// Pairs of different neighbours.
    pub fn links(&self) -> u64 {
        match self {
            Self::Graph(graph) => graph.links(),
            _ => u64::from(self.nodes()) * u64::from(self.degree(0)) / 2,
        }
    }

    /// Each link once, lower node first.
    pub fn edges(&self) -> impl Iterator<Item = (NodeId, NodeId)> {
        (0..self.nodes()).flat_map(move |node| {
            self.neighbours(node).filter(move |&far| far > node).map(move |far| (node, far))
        })
    }

    pub fn neighbours(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        (0..self.degree(node)).map(move |port| self.follow(node, port).0)
    }

    pub fn linked(&self, a: NodeId, b: NodeId) -> bool {
        match self {
            Self::Ring(1) => true,
            Self::Complete(_) => a != b,
            Self::Graph(graph) => graph.adjacency().linked(a, b),
            _ => self.neighbours(a).any(|far| far == b),
        }
    }

    /// Whether following a link would not mean a wait for the graph to be built.
    pub fn is_at_hand(&self) -> bool {
        !matches!(self, Self::Graph(graph) if !graph.is_at_hand())
    }

    /// The number of connected components.
    pub fn pieces(&self) -> u32 {
        match self {
            Self::Graph(graph) => graph.pieces(),
            _ => 1,
        }
    }

    /// The longest shortest path, or an upper bound as the error if finding it takes too long.
    pub fn diameter(&self) -> Result<u32, u32> {
        Ok(match self {
            Self::Ring(nodes) => nodes / 2,
            Self::Hypercube(dimensions) => *dimensions,
            Self::Torus(torus) => torus.sides.iter().map(|side| side / 2).sum(),
            Self::Complete(nodes) => u32::from(*nodes > 1),
            Self::Graph(graph) => return graph.diameter(),
        })
    }
}

/// Any network, as a simple graph: a ring of one has no link, and a ring of two has one.
impl Topology {
    pub fn degree(&self, node: NodeId) -> u32 {
        match self {
            Self::Ring(nodes @ ..3) | Self::Complete(nodes) => nodes - 1,
            Self::Ring(_) => 2,
            Self::Hypercube(dimensions) => *dimensions,
            Self::Torus(torus) => 2 * torus.axes(),
            Self::Graph(graph) => graph.degree(node),
        }
    }

    /// The node at the far end of a port, and the port by which it receives.
    pub fn follow(&self, node: NodeId, port: Port) -> (NodeId, Port) {
        match self {
            Self::Ring(nodes @ ..3) | Self::Complete(nodes) => Complete(*nodes).follow(node, port),
            Self::Ring(nodes) => TwoWayRing(*nodes).follow(node, port),
            Self::Hypercube(dimensions) => Hypercube(*dimensions).follow(node, port),
            Self::Torus(torus) => torus.follow(node, port),
            Self::Graph(graph) => graph.follow(node, port),
        }
    }
}
