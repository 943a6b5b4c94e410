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
        seen: vec![0; adjacency.nodes() as usize],
        news: vec![0; adjacency.nodes() as usize],
        longest: 0,
        work: 0,
        allowed: if small { 5 * WORK } else { WORK },
    };
    for mut piece in adjacency.components() {
        // In this order, each pass over the nodes reads memory from start to end.
        piece.sort_unstable();
        search.settle(&piece)?;
    }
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
}

struct Search<'a> {
    adjacency: &'a Adjacency,
    distance: Vec<u32>,
    nodes: Vec<Node>,
    /// For a batch, a bit for each source: those that have reached each node, and those that
    /// reached it in the last round.
    seen: Vec<u64>,
    news: Vec<u64>,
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
            let (before, reach) = (open.len(), self.search_from(piece, source));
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
    fn search_from(&mut self, piece: &[NodeId], source: NodeId) -> u32 {
        let order = self.adjacency.spread(source, &mut self.distance);
        let hops_to = |node: Option<&NodeId>| node.map_or(0, |&node| self.distance[node as usize]);
        let reach = hops_to(order.last());
        let open_reach = hops_to(order.iter().rfind(|&&node| !self.nodes[node as usize].closed));
        self.longest = self.longest.max(reach);
        self.node(source).used = true;
        for &node in piece {
            let hops = std::mem::replace(&mut self.distance[node as usize], UNREACHED);
            let node = &mut self.nodes[node as usize];
            let most = node.most.unwrap_or(UNREACHED).min(open_reach + hops);
            (node.least, node.most) = (node.least.max(hops).max(reach - hops), Some(most));
            node.closed |= most <= self.longest;
        }
        reach
    }

    /// One round of a batch: from the nodes that sources have just reached, to the next ones.
    fn next_front(&mut self, piece: &[NodeId], front: &[(NodeId, u64)]) -> Vec<(NodeId, u64)> {
        let (adjacency, mut next) = (self.adjacency, Vec::new());
        if 8 * front.len() > piece.len() {
            // With so wide a front, it is quicker for every node to look at its neighbours.
            front.iter().for_each(|&(node, news)| self.news[node as usize] = news);
            for &node in piece.iter().filter(|&&node| self.seen[node as usize] != u64::MAX) {
                let row = adjacency.row(node).iter();
                let news = row.fold(0, |news, end| news | self.news[end.0 as usize]);
                next.push((node, news & !self.seen[node as usize]));
            }
            front.iter().for_each(|&(node, _)| self.news[node as usize] = 0);
            next.retain(|&(_, news)| news != 0);
        } else {
            for &(node, news) in front {
                for &(far, _) in adjacency.row(node) {
                    let (fresh, all) =
                        (news & !self.seen[far as usize], &mut self.news[far as usize]);
                    next.extend((fresh != 0 && *all == 0).then_some((far, 0)));
                    *all |= fresh;
                }
            }
            next.iter_mut()
                .for_each(|(node, news)| *news = std::mem::take(&mut self.news[*node as usize]));
        }
        next
    }

    /// Searches from up to 64 nodes at once, and closes them and the nodes near enough to them.
    fn search_batch(&mut self, piece: &[NodeId], sources: &[NodeId]) {
        let (mut front, mut rounds) = (Vec::new(), Vec::new());
        for (bit, &source) in sources.iter().enumerate() {
            let node = self.node(source);
            (node.used, node.closed) = (true, true);
            front.push((source, 1u64 << bit));
        }
        while !front.is_empty() {
            // The sources that reach an open node in this round.
            let mut reach_open = 0;
            for &(node, news) in &front {
                self.seen[node as usize] |= news;
                reach_open |= if self.node(node).closed { 0 } else { news };
                self.work += u64::from(self.adjacency.degree(node)) + 2;
            }
            rounds.push(reach_open);
            front = self.next_front(piece, &front);
        }
        self.longest = self.longest.max(rounds.len().saturating_sub(1) as u32);
        piece.iter().for_each(|&node| self.seen[node as usize] = 0);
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
