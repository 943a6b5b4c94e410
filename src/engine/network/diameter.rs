//! Measures a graph's diameter, or gives up soon.

use super::adjacency::{Adjacency, UNREACHED};
use crate::engine::NodeId;

/// Nodes and links visited before the search gives up: a few tenths of a second.
const WORK: u64 = 40_000_000;
/// Up to this many nodes and links stay in the cache, and more work is likely to settle them.
const SMALL: u64 = 1 << 16;
/// A search that settles fewer nodes than this does worse than a sweep.
const WORTH_A_SEARCH: usize = 8;

/// The largest diameter of any piece, or an upper bound as the error.
///
/// Each search bounds every node's eccentricity by the triangle inequality, so most nodes need no
/// search of their own. Where nodes are too alike for that, they are swept 64 at a time.
pub fn measure(adjacency: &Adjacency) -> Result<u32, u32> {
    let mut distance = vec![UNREACHED; adjacency.nodes() as usize];
    let (mut longest, mut work, mut marks) = (0, 0, Vec::new());
    let allowed =
        if u64::from(adjacency.nodes()) + adjacency.links() <= SMALL { 5 * WORK } else { WORK };
    for piece in adjacency.components() {
        // Each open node with the least and the most that its eccentricity can be.
        let mut open: Vec<_> = piece.iter().rev().map(|&node| (node, 0, UNREACHED)).collect();
        let cost: u64 = piece.iter().map(|&node| u64::from(adjacency.degree(node)) + 2).sum();
        let (mut central, mut bound) = (false, adjacency.nodes() - 1);
        while let Some(&(source, ..)) = match central {
            true => open.iter().min_by_key(|open| open.1),
            false => open.iter().max_by_key(|open| open.2),
        } {
            let (order, before) = (adjacency.spread(source, &mut distance), open.len());
            let reach = distance[order[order.len() - 1] as usize];
            longest = longest.max(reach);
            if piece.len() == distance.len() {
                bound = bound.min(2 * reach);
            }
            open.retain_mut(|(node, least, most)| {
                let hops = distance[*node as usize];
                *least = (*least).max(hops).max(reach - hops);
                *most = (*most).min(reach + hops);
                *most > longest
            });
            order.iter().for_each(|&node| distance[node as usize] = UNREACHED);
            work += cost;
            if work > allowed && !open.is_empty() {
                return Err(bound);
            }
            // At worst, a sweep costs as much as its searches would.
            if central && before - open.len() < WORTH_A_SEARCH && 64 * cost <= allowed {
                marks.resize(distance.len(), Marks::default());
                let sources = open.drain(..open.len().min(64)).map(|open| open.0).collect();
                longest = longest.max(sweep(adjacency, sources, &mut marks, &mut work));
                piece.iter().for_each(|&node| marks[node as usize] = Marks::default());
            }
            central = !central;
        }
    }
    Ok(longest)
}

/// A bit for each source of a sweep.
#[derive(Clone, Copy, Default)]
struct Marks {
    seen: u64,
    /// Those that arrive in even rounds, and in odd ones.
    news: [u64; 2],
}

/// Searches from up to 64 nodes at once, and gives the largest of their eccentricities.
fn sweep(
    adjacency: &Adjacency,
    mut front: Vec<NodeId>,
    marks: &mut [Marks],
    work: &mut u64,
) -> u32 {
    for (bit, &node) in front.iter().enumerate() {
        marks[node as usize] = Marks { seen: 1 << bit, news: [1 << bit, 0] };
    }
    let mut hops = 0;
    loop {
        let (mut next, now) = (Vec::new(), hops as usize % 2);
        for node in front {
            let news = std::mem::take(&mut marks[node as usize].news[now]);
            *work += u64::from(adjacency.degree(node)) + 2;
            for &(far, _) in adjacency.row(node) {
                let marks = &mut marks[far as usize];
                let fresh = news & !marks.seen;
                if fresh != 0 && marks.news[now ^ 1] == 0 {
                    next.push(far);
                }
                marks.seen |= fresh;
                marks.news[now ^ 1] |= fresh;
            }
        }
        if next.is_empty() {
            return hops;
        }
        (front, hops) = (next, hops + 1);
    }
}
