//! An arbitrary simple graph, in compressed rows.

use super::{NodeId, Port};
use std::sync::OnceLock;

/// Links visited before the search for the exact diameter gives up: about a second's work.
const DIAMETER_WORK: u64 = 250_000_000;
const UNREACHED: u32 = u32::MAX;

#[derive(Debug)]
pub struct Graph {
    /// Where each node's ports begin in `ends`.
    starts: Vec<u32>,
    /// For each port, the far node and its port; by increasing far node.
    ends: Vec<(NodeId, Port)>,
    diameter: OnceLock<Result<u32, u32>>,
}

impl Graph {
    /// Edges may repeat and face either way, but must join two different nodes below `nodes`.
    pub fn new(nodes: u32, edges: impl Iterator<Item = (NodeId, NodeId)>) -> Self {
        let mut keys: Vec<u64> =
            edges.map(|(a, b)| u64::from(a.min(b)) << 32 | u64::from(a.max(b))).collect();
        keys.sort_unstable();
        keys.dedup();
        let edges = || keys.iter().map(|key| ((key >> 32) as usize, *key as u32 as usize));

        let mut starts = vec![0; nodes as usize + 1];
        for (a, b) in edges() {
            starts[a + 1] += 1;
            starts[b + 1] += 1;
        }
        for node in 0..nodes as usize {
            starts[node + 1] += starts[node];
        }
        let mut used = vec![0; nodes as usize];
        let mut ends = vec![(0, 0); 2 * keys.len()];
        for (a, b) in edges() {
            ends[(starts[a] + used[a]) as usize] = (b as u32, used[b]);
            ends[(starts[b] + used[b]) as usize] = (a as u32, used[a]);
            used[a] += 1;
            used[b] += 1;
        }
        Self { starts, ends, diameter: OnceLock::new() }
    }

    pub fn nodes(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    pub fn links(&self) -> u64 {
        self.ends.len() as u64 / 2
    }

    #[inline]
    pub fn degree(&self, node: NodeId) -> u32 {
        self.starts[node as usize + 1] - self.starts[node as usize]
    }

    #[inline]
    pub fn channel(&self, node: NodeId, port: Port) -> usize {
        (self.starts[node as usize] + port) as usize
    }

    #[inline]
    pub fn follow(&self, node: NodeId, port: Port) -> (NodeId, Port) {
        self.ends[self.channel(node, port)]
    }

    #[inline(always)]
    fn row(&self, node: NodeId) -> &[(NodeId, Port)] {
        &self.ends[self.channel(node, 0)..self.channel(node + 1, 0)]
    }

    pub fn linked(&self, a: NodeId, b: NodeId) -> bool {
        self.row(a).binary_search_by_key(&b, |end| end.0).is_ok()
    }

    /// Hops from `source` to each node; `u32::MAX` where there is no path.
    pub fn distances(&self, source: NodeId) -> Vec<u32> {
        let mut distance = vec![UNREACHED; self.nodes() as usize];
        self.spread(source, &mut distance);
        distance
    }

    /// Fills in the distances within `source`'s piece, and returns its nodes, nearest first.
    fn spread(&self, source: NodeId, distance: &mut [u32]) -> Vec<NodeId> {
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

    pub fn pieces(&self) -> u32 {
        self.components().count() as u32
    }

    /// The largest diameter of any piece, or an upper bound as the error.
    pub fn diameter(&self) -> Result<u32, u32> {
        *self.diameter.get_or_init(|| self.bound_eccentricities())
    }

    /// Each search bounds every node's eccentricity by the triangle inequality, so most nodes
    /// need no search of their own.
    fn bound_eccentricities(&self) -> Result<u32, u32> {
        let mut distance = vec![UNREACHED; self.nodes() as usize];
        let (mut longest, mut work) = (0, 0);
        for piece in self.components() {
            // Each open node with the least and the most that its eccentricity can be.
            let mut open: Vec<_> = piece.iter().map(|&node| (node, 0, UNREACHED)).collect();
            let cost: u64 = piece.iter().map(|&node| u64::from(self.degree(node)) + 2).sum();
            let mut central = false;
            while let Some(&(source, ..)) = match central {
                true => open.iter().min_by_key(|open| open.1),
                false => open.iter().max_by_key(|open| open.2),
            } {
                let order = self.spread(source, &mut distance);
                let reach = distance[order[order.len() - 1] as usize];
                longest = longest.max(reach);
                open.retain_mut(|(node, least, most)| {
                    let hops = distance[*node as usize];
                    *least = (*least).max(hops).max(reach - hops);
                    *most = (*most).min(reach + hops);
                    *most > longest
                });
                order.iter().for_each(|&node| distance[node as usize] = UNREACHED);
                central = !central;
                work += cost;
                if work > DIAMETER_WORK && !open.is_empty() {
                    let whole = piece.len() == distance.len();
                    return Err(if whole { 2 * reach } else { self.nodes() - 1 });
                }
            }
        }
        Ok(longest)
    }
}
