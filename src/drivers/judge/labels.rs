//! The labels that a program is tried with.

use crate::engine::rng::Random;
use crate::engine::{NodeId, Topology};

/// The largest label that a scenario may have.
const LARGEST: i64 = (1 << 53) - 1;
/// Above any number that is likely to stand for infinity, and still safe to multiply.
const HUGE: i64 = 1_000_000_000_000;
/// Random labels are drawn from so many times n values, so a program cannot count on 1 to n.
const SPREAD: u32 = 3;
/// A node that waits for 2 to the power of its label can wait for no larger one.
const LARGEST_EXPONENT: u32 = 48;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Ascending,
    Descending,
    Shuffled,
    /// It is hard for many algorithms.
    BitReversal,
    /// The smallest label is 0.
    FromZero,
    /// The largest label is 0.
    UpToZero,
    AroundZero,
    Negative,
    Huge,
    HugeAndNegative,
    /// Some at each end of what a label can be.
    AtTheLimits,
}

impl Style {
    /// The plainest first, so that a failure is shown with the plainest labels that bring it out.
    pub const ALL: [Self; 11] = [
        Self::Ascending,
        Self::Descending,
        Self::Shuffled,
        Self::BitReversal,
        Self::FromZero,
        Self::UpToZero,
        Self::AroundZero,
        Self::Negative,
        Self::Huge,
        Self::HugeAndNegative,
        Self::AtTheLimits,
    ];

    /// Distinct labels, in node order.
    pub fn labels(self, nodes: u32, random: &mut Random) -> Vec<i64> {
        let n = i64::from(nodes);
        let mut spread = |first: i64, sign: i64| -> Vec<i64> {
            let offsets = random.sample(nodes, SPREAD * nodes).into_iter();
            offsets.map(|offset| sign * (first + i64::from(offset))).collect()
        };
        let labels = match self {
            Self::Ascending => return (1..=n).collect(),
            Self::Descending => return (1..=n).rev().collect(),
            Self::BitReversal => return bit_reversal(nodes),
            Self::Shuffled => spread(1, 1),
            Self::FromZero => (0..n).collect(),
            Self::UpToZero => (1 - n..=0).collect(),
            Self::AroundZero => (-n / 2..n - n / 2).collect(),
            Self::Negative => spread(1, -1),
            Self::Huge => spread(HUGE, 1),
            Self::HugeAndNegative => spread(HUGE, -1),
            Self::AtTheLimits => {
                (0..n).map(|at| if at % 2 == 0 { LARGEST - at } else { at - 1 - LARGEST }).collect()
            }
        };
        shuffled(labels, random)
    }

    /// The same for a program that waits as long as its label says, which needs small positive ones.
    pub fn small_labels(self, nodes: u32, random: &mut Random) -> Vec<i64> {
        match self {
            Self::Ascending | Self::Descending | Self::BitReversal => self.labels(nodes, random),
            _ => {
                let most = (SPREAD * nodes).min(LARGEST_EXPONENT).max(nodes);
                let offsets = random.sample(nodes, most).into_iter();
                shuffled(offsets.map(|offset| i64::from(offset) + 1).collect(), random)
            }
        }
    }
}

pub fn shuffled(mut labels: Vec<i64>, random: &mut Random) -> Vec<i64> {
    random.shuffle(&mut labels);
    labels
}

fn bit_reversal(nodes: u32) -> Vec<i64> {
    let mut places = Vec::from_iter(0..nodes);
    places.sort_by_key(|place| place.reverse_bits());
    let mut labels = vec![0; nodes as usize];
    for (label, place) in (1..).zip(places) {
        labels[place as usize] = label;
    }
    labels
}

/// Whether repeated labels set some node apart from all the others. If not, no program without
/// coins can elect one. Nodes are told apart by their labels, then by their neighbours', and so on.
pub fn breaks_symmetry(labels: &[i64], topology: &Topology) -> bool {
    let nodes = labels.len() as NodeId;
    let mut classes = numbered(labels);
    for _ in 0..nodes {
        let view = |node: NodeId| {
            let mut around = match topology {
                // Ports give a ring a direction.
                Topology::Ring(_) => vec![classes[((node + 1) % nodes) as usize]],
                _ => topology.neighbours(node).map(|far| classes[far as usize]).collect(),
            };
            around.sort_unstable();
            (classes[node as usize], around)
        };
        let finer = numbered(&Vec::from_iter((0..nodes).map(view)));
        if finer == classes {
            break;
        }
        classes = finer;
    }
    classes.iter().any(|class| classes.iter().filter(|&other| other == class).count() == 1)
}

/// Gives equal values equal numbers, in their order.
fn numbered<T: Ord>(values: &[T]) -> Vec<usize> {
    let mut distinct = Vec::from_iter(values);
    distinct.sort();
    distinct.dedup();
    values.iter().map(|value| distinct.partition_point(|&other| other < value)).collect()
}
