//! Orders of the ranks 1 to n: those that are known to be hard or easy, those that are grown from
//! a solution on fewer nodes, and small changes to one. None of this knows any algorithm.

use crate::engine::rng::Random;

/// Each node's rank, from 1.
pub type Order = Vec<u32>;

/// Where the new ranks stand among the old ones, when an order grows.
#[derive(Clone, Copy)]
enum End {
    Low,
    High,
}

const ENDS: [End; 2] = [End::Low, End::High];

/// Ascending and bit-reversal, each both ways round and with either end as the best.
pub fn known(nodes: u32) -> Vec<Order> {
    let ascending = Vec::from_iter(1..=nodes);
    let bit_reversal = ranked(&Vec::from_iter((0..nodes).map(u32::reverse_bits)));
    let mut orders = vec![reversed(&ascending), ascending];
    for order in [complement(&bit_reversal), bit_reversal] {
        orders.push(reversed(&order));
        orders.push(order);
    }
    orders
}

/// Orders on `nodes` nodes that contain one of the `smaller` ones, which are listed by size.
pub fn grown(smaller: &[&Order], nodes: u32) -> Vec<Order> {
    let nodes = nodes as usize;
    let mut orders = Vec::new();
    // A round that removes every other candidate leaves the smaller solution to the later rounds.
    if let Some(half) = smaller.iter().rfind(|order| 2 * order.len() <= nodes) {
        let gaps = Vec::from_iter(0..half.len());
        orders.extend(ENDS.map(|end| filled(half, &gaps, nodes, end)));
    }
    // So does a round that compares each candidate with only one neighbour. It needs a new label
    // only at the ascents, or only at the descents. Such rounds may favour each end in turn.
    for is_complement in [true, false] {
        for is_ascent in [true, false] {
            let fitting = smaller.iter().rev().find_map(|&order| {
                let order = if is_complement { complement(order) } else { order.clone() };
                let gaps = steps(&order, is_ascent);
                (order.len() + gaps.len() <= nodes).then_some((order, gaps))
            });
            if let Some((order, gaps)) = fitting.filter(|(_, gaps)| !gaps.is_empty()) {
                orders.extend(ENDS.map(|end| filled(&order, &gaps, nodes, end)));
            }
        }
    }
    // The last solution, with the new labels beside its best or its worst.
    if let Some(last) = smaller.last().filter(|order| order.len() < nodes) {
        for rank in [1, last.len() as u32] {
            let at = last.iter().position(|&own| own == rank).unwrap_or(0);
            for gap in [at, (at + last.len() - 1) % last.len()] {
                orders.extend(ENDS.map(|end| filled(last, &[gap], nodes, end)));
            }
        }
    }
    orders
}

/// Makes one small change, of a kind that is drawn too. It needs two nodes.
pub fn change(order: &mut Order, random: &mut Random) {
    let nodes = order.len() as u32;
    let a = random.below(nodes) as usize;
    let b = (a + 1 + random.below(nodes - 1) as usize) % order.len();
    let stretch = a.min(b)..=a.max(b);
    match random.below(6) {
        0 => order.swap(a, b),
        1 => order.swap(a, (a + 1) % nodes as usize),
        2 => order[stretch].reverse(),
        3 => order[stretch].rotate_left(1),
        4 => order[stretch].rotate_right(1),
        // One node takes the rank of another, and all the others keep their order.
        _ => {
            let mut keys = Vec::from_iter(order.iter().map(|rank| 2 * rank));
            keys[a] = if order[b] > order[a] { keys[b] + 1 } else { keys[b] - 1 };
            *order = ranked(&keys);
        }
    }
}

/// The places after which the ring goes up, or else those after which it goes down.
fn steps(order: &Order, is_ascent: bool) -> Vec<usize> {
    let ascends = |at: usize| order[at] < order[(at + 1) % order.len()];
    (0..order.len()).filter(|&at| ascends(at) == is_ascent).collect()
}

/// Shares out new labels among the `gaps`, each of which is after that place, up to `nodes`.
fn filled(order: &Order, gaps: &[usize], nodes: usize, end: End) -> Order {
    let new = nodes - order.len();
    let mut added = vec![0; order.len()];
    for &gap in gaps.iter().cycle().take(new) {
        added[gap] += 1;
    }
    let (shift, first) = match end {
        End::Low => (new as u32, 1),
        End::High => (0, order.len() as u32 + 1),
    };
    let mut new_ranks = first..;
    let mut longer = Vec::with_capacity(nodes);
    for (rank, count) in order.iter().zip(added) {
        longer.push(rank + shift);
        longer.extend(new_ranks.by_ref().take(count));
    }
    longer
}

fn ranked(keys: &[u32]) -> Order {
    let mut places = Vec::from_iter(0..keys.len());
    places.sort_unstable_by_key(|&place| keys[place]);
    let mut order = vec![0; keys.len()];
    for (rank, place) in (1..).zip(places) {
        order[place] = rank;
    }
    order
}

fn reversed(order: &Order) -> Order {
    order.iter().rev().copied().collect()
}

fn complement(order: &Order) -> Order {
    order.iter().map(|rank| order.len() as u32 + 1 - rank).collect()
}
