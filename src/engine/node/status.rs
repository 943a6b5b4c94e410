//! What a node claims to be. The verdict checks the claim.

use super::message::Tag;
use crate::engine::ids::{Label, NodeId};

/// A node's part in the election.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    /// It has not yet woken.
    Asleep,
    /// It may still win.
    Candidate,
    /// It knows that it cannot win.
    Defeated,
    /// It has won. The value is a bit of its own, so that a change is cheap to notice.
    Leader = 4,
}

/// Who a node thinks has won.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Belief {
    /// It does not know.
    Nobody,
    /// The node with this address.
    Node(NodeId),
    /// The nodes with these labels.
    Labels(LabelSet),
}

/// Some labels, held as their number and their sum, so that k winners cost no memory.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct LabelSet {
    count: u32,
    sum: u64,
}

impl LabelSet {
    pub fn count(self) -> u32 {
        self.count
    }

    /// The label, if there is just one.
    pub fn single(self) -> Option<Label> {
        (self.count == 1 && self.sum > 0).then_some(Label(self.sum as u32))
    }
}

impl Belief {
    /// The node with this label has won.
    pub fn label(label: Label) -> Self {
        Self::Nobody.and(label)
    }

    /// The node with this label has won, unless it is [`Label::NONE`].
    pub fn if_known(label: Label) -> Self {
        if label == Label::NONE { Self::Nobody } else { Self::label(label) }
    }

    /// This belief with one more winner in it.
    pub fn and(self, label: Label) -> Self {
        let LabelSet { count, sum } = match self {
            Self::Labels(labels) => labels,
            _ => LabelSet::default(),
        };
        Self::Labels(LabelSet { count: count + 1, sum: sum + u64::from(label.0) })
    }
}

/// What can be seen of a node from outside.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Status {
    /// Its part in the election.
    pub role: Role,
    /// Who it thinks has won.
    pub belief: Belief,
    /// What it stands for, where that is not its own label.
    pub carries: Tag,
    /// Its term, if the algorithm has terms.
    pub term: Option<u64>,
    /// Whether it would start an election if it were told to wake now.
    pub can_start: bool,
}

impl Status {
    /// A node with this role and nothing more to show. It can start only while asleep.
    pub fn of(role: Role) -> Self {
        let can_start = role == Role::Asleep;
        Self { role, belief: Belief::Nobody, carries: Tag::Blank, term: None, can_start }
    }
}
