//! A simple graph's links, in compressed rows.

use crate::engine::ids::{NodeId, Port};

pub const UNREACHED: u32 = u32::MAX;

/// Shows each link once, lower node first, so that every node meets its neighbours in order.
pub type Links<'a> = &'a dyn Fn(&mut dyn FnMut(NodeId, NodeId));

#[derive(Debug)]
pub struct Adjacency {
    /// Where each node's ports begin in `ends`.
    starts: Vec<u32>,
    /// For each port, the far node and its port; by increasing far node.
    ends: Vec<(NodeId, Port)>,
}

impl Adjacency {
    /// Edges may repeat and face either way, but must join two different nodes below `nodes`.
    pub fn new(nodes: u32, edges: &mut dyn Iterator<Item = (NodeId, NodeId)>) -> Self {
        let mut keys: Vec<u64> =
            edges.map(|(a, b)| u64::from(a.min(b)) << 32 | u64::from(a.max(b))).collect();
        keys.sort_unstable();
        keys.dedup();
        Self::in_order(nodes, &|link| keys.iter().for_each(|&key| link((key >> 32) as _, key as _)))
    }

    pub fn in_order(nodes: u32, links: Links) -> Self {
        let mut starts = vec![0; nodes as usize + 1];
        links(&mut |a, b| {
            starts[a as usize + 1] += 1;
            starts[b as usize + 1] += 1;
        });
        for node in 0..nodes as usize {
            starts[node + 1] += starts[node];
        }
        let mut used = vec![0; nodes as usize];
        let mut ends = vec![(0, 0); starts[nodes as usize] as usize];
        links(&mut |a, b| {
            let a = a as usize;
            let b = b as usize;
            ends[(starts[a] + used[a]) as usize] = (b as u32, used[b]);
            ends[(starts[b] + used[b]) as usize] = (a as u32, used[a]);
            used[a] += 1;
            used[b] += 1;
        });
        Self { starts, ends }
    }

    pub fn nodes(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    pub fn links(&self) -> u64 {
        self.ends.len() as u64 / 2
    }

    pub fn degree(&self, node: NodeId) -> u32 {
        self.starts[node as usize + 1] - self.starts[node as usize]
    }

    pub fn channel(&self, node: NodeId, port: Port) -> usize {
        (self.starts[node as usize] + port) as usize
    }

    pub fn follow(&self, node: NodeId, port: Port) -> (NodeId, Port) {
        self.ends[self.channel(node, port)]
    }

    pub fn row(&self, node: NodeId) -> &[(NodeId, Port)] {
        &self.ends[self.channel(node, 0)..self.channel(node + 1, 0)]
    }

    pub fn linked(&self, a: NodeId, b: NodeId) -> bool {
        self.row(a).binary_search_by_key(&b, |&(far, _)| far).is_ok()
    }

    /// Hops from `source` to each node; `u32::MAX` where there is no path.
    pub fn distances(&self, source: NodeId) -> Vec<u32> {
        let mut distance = vec![UNREACHED; self.nodes() as usize];
        self.spread(source, &mut distance);
        distance
    }

    /// Fills in the distances within `source`'s piece, and returns its nodes, nearest first.
    pub fn spread(&self, source: NodeId, distance: &mut [u32]) -> Vec<NodeId> {
        let mut order = vec![source];
        distance[source as usize] = 0;
        let mut next = 0;
        while let Some(&node) = order.get(next) {
            next += 1;
            for &(far, _) in self.row(node) {
                if distance[far as usize] == UNREACHED {
                    distance[far as usize] = distance[node as usize] + 1;
                    order.push(far);
                }
            }
        }
        order
    }

    /// The nodes of each connected component.
    #[expect(clippy::filter_map_bool_then, reason = "both halves need the distances")]
    pub fn components(&self) -> impl Iterator<Item = Vec<NodeId>> {
        let mut distance = vec![UNREACHED; self.nodes() as usize];
        (0..self.nodes()).filter_map(move |node| {
            (distance[node as usize] == UNREACHED).then(|| self.spread(node, &mut distance))
        })
    }
}
