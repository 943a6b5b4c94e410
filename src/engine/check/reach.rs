//! Who can hear whom, under the faults of one moment.

use crate::engine::config::instance::Instance;
use crate::engine::config::options::Config;
use crate::engine::ids::{NodeId, Tick};
use crate::engine::network::topology::Topology;

/// A run's network at one tick.
#[derive(Clone, Copy)]
pub struct Reach<'a> {
    pub config: &'a Config,
    pub instance: &'a Instance,
    pub tick: Tick,
}

impl Reach<'_> {
    pub fn is_up(self, node: NodeId) -> bool {
        !self.instance.faults.down(node, self.tick)
    }

    /// Whether a message gets from a node to its neighbour.
    pub fn delivers(self, from: NodeId, to: NodeId) -> bool {
        !self.instance.faults.lose(from, to, self.tick, self.tick)
    }

    /// Whether messages get between two neighbours, both ways.
    pub fn connects(self, a: NodeId, b: NodeId) -> bool {
        self.delivers(a, b) && self.delivers(b, a)
    }

    /// By node: whether it can hear `speaker`, which is up.
    pub fn hearers(self, speaker: NodeId) -> Vec<bool> {
        self.spread(speaker, self.relays(), Self::delivers)
    }

    /// Whether all the nodes that are up can talk, if they pass messages on.
    pub fn is_connected(self) -> bool {
        let mut up = (0..self.config.nodes()).filter(|&node| self.is_up(node));
        let Some(first) = up.next() else { return false };
        let reached = self.spread(first, true, Self::connects);
        up.all(|node| reached[node as usize])
    }

    /// The most nodes that one node can talk with, both ways. It counts itself.
    pub fn largest_group(self) -> u32 {
        let up = || (0..self.config.nodes()).filter(|&node| self.is_up(node));
        if !self.relays() && up().any(|node| !self.instance.faults.touch(node)) {
            return up().count() as u32;
        }
        let group = |node| {
            let reached = self.spread(node, self.relays(), Self::connects);
            reached.into_iter().filter(|&is_in| is_in).count() as u32
        };
        up().map(group).max().unwrap_or(0)
    }

    pub fn has_majority(self) -> bool {
        2 * self.largest_group() > self.config.nodes()
    }

    /// On a complete graph, a leader and its followers talk directly.
    fn relays(self) -> bool {
        !matches!(self.config.topology, Topology::Complete(_))
    }

    fn spread(
        self,
        first: NodeId,
        relays: bool,
        is_open: fn(Self, NodeId, NodeId) -> bool,
    ) -> Vec<bool> {
        let mut reached = vec![false; self.config.nodes() as usize];
        reached[first as usize] = true;
        let mut to_do = vec![first];
        while let Some(node) = to_do.pop() {
            for far in self.config.topology.neighbours(node) {
                if !reached[far as usize] && is_open(self, node, far) {
                    reached[far as usize] = true;
                    if relays {
                        to_do.push(far);
                    }
                }
            }
        }
        reached
    }
}
