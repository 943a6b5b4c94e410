//! Each family of networks, as an algorithm for it sees them.

use super::adjacency::Adjacency;
use super::ports::{Complete, Hypercube, OneWayRing, Ports, Torus, TwoWayRing};
use super::topology::{Family, Topology};
use crate::engine::ids::{NodeId, Port};
use std::sync::Arc;

/// The networks that an algorithm runs on, and how it numbers their ports.
pub trait Wiring: Ports {
    /// An algorithm's declaration must name the same family.
    const FAMILY: Family;

    /// `topology` must be of this family.
    fn of(topology: &Topology) -> Self;
}

impl Wiring for OneWayRing {
    const FAMILY: Family = Family::Ring;

    fn of(topology: &Topology) -> Self {
        Self(topology.nodes())
    }
}

impl Wiring for TwoWayRing {
    const FAMILY: Family = Family::Ring;

    fn of(topology: &Topology) -> Self {
        Self(topology.nodes())
    }
}

impl Wiring for Hypercube {
    const FAMILY: Family = Family::Hypercube;

    fn of(topology: &Topology) -> Self {
        Self(topology.nodes().ilog2())
    }
}

impl Wiring for Complete {
    const FAMILY: Family = Family::Complete;

    fn of(topology: &Topology) -> Self {
        Self(topology.nodes())
    }
}

/// A torus with 2 or 3 axes. Port 2a leads up axis a, and port 2a + 1 down it.
#[derive(Debug, Clone)]
pub struct TorusWiring<const AXES: u32>(Torus);

impl<const AXES: u32> Ports for TorusWiring<AXES> {
    type ArrivalPort = Port;

    fn degree(&self, _: NodeId) -> u32 {
        2 * AXES
    }

    fn follow(&self, node: NodeId, port: Port) -> (NodeId, Port) {
        self.0.follow(node, port)
    }
}

impl<const AXES: u32> Wiring for TorusWiring<AXES> {
    const FAMILY: Family = if AXES == 2 { Family::Torus2 } else { Family::Torus3 };

    fn of(topology: &Topology) -> Self {
        match topology {
            Topology::Torus(torus) => Self(*torus),
            _ => unreachable!("a scenario gives a torus algorithm nothing else"),
        }
    }
}

/// Any network. With `ORIENTED`, port 0 of a ring leads clockwise and port 1 the other way, even
/// on a ring of one or two. Without it, a ring is a simple graph like any other.
///
/// Making it builds a generated graph, so that no message has to ask whether it is built.
#[derive(Debug, Clone)]
pub struct AnyWiring<const ORIENTED: bool = false> {
    adjacency: Option<Arc<Adjacency>>,
    /// Every node's degree, where there is no adjacency list.
    degree: u32,
    topology: Topology,
}

impl<const ORIENTED: bool> Ports for AnyWiring<ORIENTED> {
    type ArrivalPort = Port;

    fn degree(&self, node: NodeId) -> u32 {
        self.adjacency.as_ref().map_or(self.degree, |adjacency| adjacency.degree(node))
    }

    #[inline(always)]
    fn follow(&self, node: NodeId, port: Port) -> (NodeId, Port) {
        match (&self.adjacency, &self.topology) {
            (Some(adjacency), _) => adjacency.follow(node, port),
            (None, &Topology::Ring(nodes)) if ORIENTED => {
                let far = node + if port == 0 { 1 } else { nodes - 1 };
                (if far >= nodes { far - nodes } else { far }, port ^ 1)
            }
            (None, topology) => topology.follow(node, port),
        }
    }

    fn channel(&self, node: NodeId, port: Port) -> usize {
        match &self.adjacency {
            Some(adjacency) => adjacency.channel(node, port),
            None => (node * self.degree + port) as usize,
        }
    }
}

impl<const ORIENTED: bool> Wiring for AnyWiring<ORIENTED> {
    const FAMILY: Family = Family::Any;

    fn of(topology: &Topology) -> Self {
        let (adjacency, degree) = match topology {
            Topology::Graph(graph) => (Some(graph.adjacency().clone()), 0),
            Topology::Ring(_) if ORIENTED => (None, 2),
            _ => (None, topology.degree(0)),
        };
        Self { adjacency, degree, topology: topology.clone() }
    }
}
