//! Measures a graph's diameter exactly, or gives up if that would take long.
//!
//! A node is open while it may be an end of a shortest path longer than the longest found. If no
//! open node is more than r hops from some node u, then every node within `longest` − r hops of u
//! can be closed. So a search from a central node closes many nodes, and one from a remote node
//! closes that node and lowers r for the later searches.

use super::adjacency::{Adjacency, UNREACHED};
use crate::engine::ids::NodeId;
use std::cmp::Reverse;
use std::sync::Arc;

/// Nodes and links visited before the search gives up. Lowering it would refuse links that open.
const WORK: u64 = 40_000_000;
/// Up to this many nodes and links stay in the cache, so they are allowed five times the work.
const SMALL: u64 = 1 << 16;
/// If a search from a central node closes fewer nodes than this, batches are used.
const WORTH_A_SEARCH: usize = 64;
/// Sources in a batch: one for each bit of a word.
const BATCH: usize = 64;

/// The largest diameter of any piece, or an upper bound as the error.
pub type Diameter = Result<u32, u32>;

pub fn measure(adjacency: &Arc<Adjacency>) -> Diameter {
    Search::new(adjacency.clone())
        .advance(u64::MAX)
        .expect("the search has no budget to run out of")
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

/// One connected piece, until all its nodes are closed.
struct Piece {
    nodes: Vec<NodeId>,
    open: Vec<NodeId>,
    /// The work of one search through it.
    cost: u64,
    /// What the graph's diameter is known not to exceed.
    bound: u32,
    /// Searches start at a central node and at a remote one in turn.
    next_is_central: bool,
    /// Batches start at hubs and at remote nodes in turn, for as long as the hubs help.
    next_is_by_hubs: bool,
    hubs_help: bool,
}

pub struct Search {
    adjacency: Arc<Adjacency>,
    /// The pieces that have not been begun, the next one last.
    waiting: Vec<Vec<NodeId>>,
    current: Option<Piece>,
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

impl Search {
    pub fn new(adjacency: Arc<Adjacency>) -> Self {
        let nodes = adjacency.nodes() as usize;
        let is_small = nodes as u64 + adjacency.links() <= SMALL;
        let mut waiting: Vec<_> = adjacency.components().collect();
        waiting.reverse();
        Self {
            adjacency,
            waiting,
            current: None,
            distance: vec![UNREACHED; nodes],
            nodes: vec![Node::default(); nodes],
            seen: vec![0; nodes],
            news: vec![0; nodes],
            longest: 0,
            work: 0,
            allowed: if is_small { 5 * WORK } else { WORK },
        }
    }

    /// Visits about `budget` more nodes and links, and gives the diameter if that was enough.
    pub fn advance(&mut self, budget: u64) -> Option<Diameter> {
        let pause = self.work.saturating_add(budget);
        while self.work < pause {
            let Some(mut piece) = self.current.take().or_else(|| self.next_piece()) else {
                return Some(Ok(self.longest));
            };
            if let Err(bound) = self.close_some(&mut piece) {
                return Some(Err(bound));
            }
            self.current = Some(piece).filter(|piece| !piece.open.is_empty());
        }
        None
    }

    fn node(&mut self, node: NodeId) -> &mut Node {
        &mut self.nodes[node as usize]
    }

    fn next_piece(&mut self) -> Option<Piece> {
        let mut nodes = self.waiting.pop()?;
        // In this order, each pass over the nodes reads memory from start to end.
        nodes.sort_unstable();
        Some(Piece {
            cost: nodes.iter().map(|&node| u64::from(self.adjacency.degree(node)) + 2).sum(),
            open: nodes.clone(),
            nodes,
            bound: self.adjacency.nodes() - 1,
            next_is_central: false,
            next_is_by_hubs: false,
            hubs_help: true,
        })
    }

    fn choose_source(&self, piece: &Piece) -> Option<NodeId> {
        let marks = |node: NodeId| self.nodes[node as usize];
        if piece.next_is_central {
            let unused = piece.nodes.iter().copied().filter(|&node| !marks(node).used);
            unused.min_by_key(|&node| (marks(node).least, Reverse(self.adjacency.degree(node))))
        } else {
            piece.open.iter().copied().max_by_key(|&node| (marks(node).most, marks(node).least))
        }
    }

    /// Makes one search, and then a batch if that seems better. The error is the piece's bound, once
    /// the work that is allowed has been done.
    fn close_some(&mut self, piece: &mut Piece) -> Result<(), u32> {
        let Some(source) = self.choose_source(piece) else {
            piece.open.clear();
            return Ok(());
        };
        let reach = self.search_from(&piece.nodes, source);
        let closed = self.drop_closed(piece);
        self.work += piece.cost;
        if piece.nodes.len() == self.nodes.len() {
            piece.bound = piece.bound.min(2 * reach);
        }
        if self.work > self.allowed && !piece.open.is_empty() {
            return Err(piece.bound);
        }
        // At worst, a batch costs as much as its searches would.
        let is_batch_affordable = BATCH as u64 * piece.cost <= self.allowed;
        if piece.next_is_central && closed < WORTH_A_SEARCH && is_batch_affordable {
            let by_hubs = piece.next_is_by_hubs;
            let sources =
                self.choose_batch(if by_hubs { &piece.nodes } else { &piece.open }, by_hubs);
            self.search_batch(&piece.nodes, &sources);
            let closed = self.drop_closed(piece);
            piece.hubs_help &= !by_hubs || closed > BATCH;
            piece.next_is_by_hubs = !by_hubs && piece.hubs_help;
        }
        piece.next_is_central = !piece.next_is_central;
        Ok(())
    }

    /// Says how many nodes have been closed since it was last called.
    fn drop_closed(&self, piece: &mut Piece) -> usize {
        let before = piece.open.len();
        piece.open.retain(|&node| !self.nodes[node as usize].closed);
        before - piece.open.len()
    }

    /// The best connected of the `candidates`, or else the most remote.
    fn choose_batch(&self, candidates: &[NodeId], hubs: bool) -> Vec<NodeId> {
        let rank = |node: NodeId| {
            if hubs {
                self.adjacency.row(node).iter().map(|&(far, _)| self.adjacency.degree(far)).sum()
            } else {
                self.nodes[node as usize].most.unwrap_or(0)
            }
        };
        let unused = candidates.iter().filter(|&&node| !self.nodes[node as usize].used);
        let mut ranked: Vec<_> = unused.map(|&node| (Reverse(rank(node)), node)).collect();
        if ranked.len() > BATCH {
            ranked.select_nth_unstable(BATCH);
        }
        ranked.into_iter().take(BATCH).map(|(_, node)| node).collect()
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
            node.least = node.least.max(hops).max(reach - hops);
            node.most = Some(most);
            node.closed |= most <= self.longest;
        }
        reach
    }

    /// One round of a batch: from the nodes that sources have just reached, to the next ones.
    fn next_front(&mut self, piece: &[NodeId], front: &[(NodeId, u64)]) -> Vec<(NodeId, u64)> {
        let adjacency = &*self.adjacency;
        let mut next = Vec::new();
        if 8 * front.len() > piece.len() {
            // With so wide a front, it is quicker for every node to look at its neighbours.
            for &(node, news) in front.iter() {
                self.news[node as usize] = news;
            }
            for &node in piece.iter().filter(|&&node| self.seen[node as usize] != u64::MAX) {
                let row = adjacency.row(node).iter();
                let news = row.fold(0, |news, &(far, _)| news | self.news[far as usize]);
                next.push((node, news & !self.seen[node as usize]));
            }
            for &(node, _) in front.iter() {
                self.news[node as usize] = 0;
            }
            next.retain(|&(_, news)| news != 0);
        } else {
            for &(node, news) in front {
                for &(far, _) in adjacency.row(node) {
                    let fresh = news & !self.seen[far as usize];
                    let all = &mut self.news[far as usize];
                    if fresh != 0 && *all == 0 {
                        next.push((far, 0));
                    }
                    *all |= fresh;
                }
            }
            for (node, news) in next.iter_mut() {
                *news = std::mem::take(&mut self.news[*node as usize]);
            }
        }
        next
    }

    /// Searches from up to 64 nodes at once, and closes them and the nodes near enough to them.
    fn search_batch(&mut self, piece: &[NodeId], sources: &[NodeId]) {
        let mut front = Vec::new();
        let mut rounds = Vec::new();
        for (bit, &source) in sources.iter().enumerate() {
            let node = self.node(source);
            node.used = true;
            node.closed = true;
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
        for &node in piece.iter() {
            self.seen[node as usize] = 0;
        }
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
                    marks.most = Some(most + 1);
                    marks.closed = true;
                    near.push((far, most + 1));
                }
            }
        }
    }
}
