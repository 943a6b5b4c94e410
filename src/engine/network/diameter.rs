//! Measures a graph's diameter exactly, or gives up if that would take long.
//!
//! A node is open while it may be an end of a shortest path longer than the longest found. If no
//! open node is more than r hops from some node u, then every node within `longest` − r hops of u
//! can be closed. So a search from a central node closes many nodes, and one from a remote node
//! closes that node and lowers r for the later searches.

use super::adjacency::{Adjacency, UNREACHED};
use crate::engine::ids::NodeId;
use std::cmp::Reverse;

/// Nodes and links visited before the search gives up. Lowering it would refuse links that open.
const WORK: u64 = 40_000_000;
/// Up to this many nodes and links stay in the cache, so they are allowed five times the work.
const SMALL: u64 = 1 << 16;
/// If a search from a central node closes fewer nodes than this, batches are used.
const WORTH_A_SEARCH: usize = 64;
/// Sources in a batch: one for each bit of a word.
const BATCH: usize = 64;

/// The largest diameter of any piece, or an upper bound as the error.
pub fn measure(adjacency: &Adjacency) -> Result<u32, u32> {
    let small = u64::from(adjacency.nodes()) + adjacency.links() <= SMALL;
    let mut search = Search {
        adjacency,
        distance: vec![UNREACHED; adjacency.nodes() as usize],
        nodes: vec![Node::default(); adjacency.nodes() as usize],
        longest: 0,
        work: 0,
        allowed: if small { 5 * WORK } else { WORK },
    };
    adjacency.components().try_for_each(|piece| search.settle(&piece))?;
    Ok(search.longest)
}

#[derive(Clone, Copy, Default)]
struct Node {
    closed: bool,
    /// A search has started here.
    used: bool,
    /// The least that its distance to the furthest node can be.
    least: u32,
    /// The most that its distance to the furthest open node can be, once a search has reached it.
    most: Option<u32>,
    /// For a batch: the sources that have reached it, and those that arrive in even and odd rounds.
    seen: u64,
    news: [u64; 2],
}

struct Search<'a> {
    adjacency: &'a Adjacency,
    distance: Vec<u32>,
    nodes: Vec<Node>,
    longest: u32,
    work: u64,
    allowed: u64,
}

impl Search<'_> {
    fn node(&mut self, node: NodeId) -> &mut Node {
        &mut self.nodes[node as usize]
    }

    /// Closes every node of one connected piece.
    fn settle(&mut self, piece: &[NodeId]) -> Result<(), u32> {
        let adjacency = self.adjacency;
        let cost: u64 = piece.iter().map(|&node| u64::from(adjacency.degree(node)) + 2).sum();
        let (mut open, mut central, mut bound) = (piece.to_vec(), false, adjacency.nodes() - 1);
        let (mut by_hubs, mut hubs_help) = (false, true);
        loop {
            let nodes = &self.nodes;
            let remoteness =
                |&node: &NodeId| (nodes[node as usize].most, nodes[node as usize].least);
            let centrality =
                |&node: &NodeId| (nodes[node as usize].least, Reverse(adjacency.degree(node)));
            let unused = piece.iter().copied().filter(|&node| !nodes[node as usize].used);
            let source = match central {
                true => unused.min_by_key(centrality),
                false => open.iter().copied().max_by_key(remoteness),
            };
            let Some(source) = source.filter(|_| !open.is_empty()) else { return Ok(()) };
            let (before, reach) = (open.len(), self.search_from(source));
            open.retain(|&node| !self.nodes[node as usize].closed);
            self.work += cost;
            if piece.len() == self.nodes.len() {
                bound = bound.min(2 * reach);
            }
            if self.work > self.allowed && !open.is_empty() {
                return Err(bound);
            }
            // At worst, a batch costs as much as its searches would.
            if central
                && before - open.len() < WORTH_A_SEARCH
                && BATCH as u64 * cost <= self.allowed
            {
                let before = open.len();
                let sources = self.choose_batch(if by_hubs { piece } else { &open }, by_hubs);
                self.search_batch(piece, &sources);
                open.retain(|&node| !self.nodes[node as usize].closed);
                hubs_help &= !by_hubs || before - open.len() > BATCH;
                by_hubs = !by_hubs && hubs_help;
            }
            central = !central;
        }
    }

    /// The best connected of the `candidates`, or else the most remote.
    fn choose_batch(&self, candidates: &[NodeId], hubs: bool) -> Vec<NodeId> {
        let rank = |node: NodeId| match hubs {
            true => self.adjacency.row(node).iter().map(|end| self.adjacency.degree(end.0)).sum(),
            false => self.nodes[node as usize].most.unwrap_or(0),
        };
        let unused = candidates.iter().filter(|&&node| !self.nodes[node as usize].used);
        let mut ranked: Vec<_> = unused.map(|&node| (Reverse(rank(node)), node)).collect();
        if ranked.len() > BATCH {
            ranked.select_nth_unstable(BATCH);
        }
        ranked.into_iter().take(BATCH).map(|entry| entry.1).collect()
    }

    /// Searches from one node, and gives its distance to the furthest.
    fn search_from(&mut self, source: NodeId) -> u32 {
        let order = self.adjacency.spread(source, &mut self.distance);
        let hops_to = |node: Option<&NodeId>| node.map_or(0, |&node| self.distance[node as usize]);
        let reach = hops_to(order.last());
        let open_reach = hops_to(order.iter().rfind(|&&node| !self.nodes[node as usize].closed));
        self.longest = self.longest.max(reach);
        self.node(source).used = true;
        for node in order {
            let hops = std::mem::replace(&mut self.distance[node as usize], UNREACHED);
            let node = &mut self.nodes[node as usize];
            let most = node.most.unwrap_or(UNREACHED).min(open_reach + hops);
            (node.least, node.most) = (node.least.max(hops).max(reach - hops), Some(most));
            node.closed |= most <= self.longest;
        }
        reach
    }

    /// Searches from up to 64 nodes at once, and closes them and the nodes near enough to them.
    fn search_batch(&mut self, piece: &[NodeId], sources: &[NodeId]) {
        for (bit, &source) in sources.iter().enumerate() {
            let node = self.node(source);
            (node.seen, node.news, node.used, node.closed) = (1 << bit, [1 << bit, 0], true, true);
        }
        // For each round, the sources that reach an open node in it.
        let (mut front, mut rounds) = (sources.to_vec(), Vec::new());
        while !front.is_empty() {
            let (mut next, mut reach_open, now) = (Vec::new(), 0, rounds.len() % 2);
            for node in front {
                let news = std::mem::take(&mut self.node(node).news[now]);
                reach_open |= if self.node(node).closed { 0 } else { news };
                self.work += u64::from(self.adjacency.degree(node)) + 2;
                for &(far, _) in self.adjacency.row(node) {
                    let marks = &mut self.nodes[far as usize];
                    let fresh = news & !marks.seen;
                    if fresh != 0 && marks.news[now ^ 1] == 0 {
                        next.push(far);
                    }
                    marks.seen |= fresh;
                    marks.news[now ^ 1] |= fresh;
                }
            }
            rounds.push(reach_open);
            front = next;
        }
        self.longest = self.longest.max(rounds.len().saturating_sub(1) as u32);
        piece.iter().for_each(|&node| self.node(node).seen = 0);
        let open_reach = |bit: usize| rounds.iter().rposition(|bits| bits >> bit & 1 == 1);
        let mut near: Vec<_> = (0..sources.len())
            .map(|bit| (sources[bit], open_reach(bit).unwrap_or(0) as u32))
            .collect();
        let mut next = 0;
        while let Some(&(node, most)) = near.get(next) {
            next += 1;
            for &(far, _) in self.adjacency.row(node).iter().filter(|_| most < self.longest) {
                let marks = &mut self.nodes[far as usize];
                if marks.most > Some(most + 1) {
                    (marks.most, marks.closed) = (Some(most + 1), true);
                    near.push((far, most + 1));
                }
            }
        }
    }
}
