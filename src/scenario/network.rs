//! The value of the `topology` key: a network, with its name in a link.

use super::choices::NetworkKind;
use super::parse::text::Read;
use super::parse::topology;
use crate::engine::{NodeId, Spec, Topology};
use crate::text::joined;
use std::sync::Arc;

#[derive(Clone)]
pub struct Network {
    name: Arc<str>,
    pub topology: Topology,
}

impl Network {
    pub(super) fn new(name: &str, topology: Topology) -> Self {
        Self { name: name.into(), topology }
    }

    fn named(name: &str) -> Read<Self> {
        let read = topology::read(name).map_err(|refusal| refusal.cure)?;
        Ok(Self::new(&read.clean, read.topology))
    }

    /// The network that an algorithm gets when none is named, or that kind with so many nodes.
    pub(super) fn usual(spec: &Spec, nodes: Option<u32>) -> Read<Self> {
        let usual = topology::default(spec);
        match nodes {
            Some(nodes) => Self::named(&topology::resized(usual, nodes)?),
            None => Self::named(usual),
        }
    }

    /// A ring, a path, a star, a tree or a complete graph.
    pub fn of_kind(kind: NetworkKind, nodes: u32) -> Read<Self> {
        Self::named(&format!("{}:{nodes}", kind.word()))
    }

    /// A connected graph that is drawn from `seed`.
    pub fn random(nodes: u32, links: u64, seed: u32) -> Read<Self> {
        Self::named(&format!("random:{nodes}x{links}@{seed}"))
    }

    pub fn listed(links: &[(NodeId, NodeId)]) -> Read<Self> {
        let links = joined(links.iter().map(|(a, b)| format!("{a}-{b}")), ",");
        Self::named(&format!("graph:{links}"))
    }

    /// The same kind of network, with `nodes` nodes.
    pub fn resized(&self, nodes: u32) -> Read<Self> {
        if nodes == self.topology.nodes() {
            return Ok(self.clone());
        }
        Self::named(&topology::resized(&self.name, nodes)?)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether a connected network has no cycle.
    pub fn is_tree(&self) -> bool {
        self.topology.links() + 1 == u64::from(self.topology.nodes())
    }

    pub fn kind(&self) -> NetworkKind {
        let word = self.name.split(':').next().unwrap_or_default();
        NetworkKind::named(word).unwrap_or(NetworkKind::Graph)
    }
}

impl PartialEq for Network {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
