//! A node as a key names it: by its place, or by its label, as in `starters=P5`.
//!
//! Which node has a label may differ from trial to trial. So a `Config` holds names, and each
//! `Instance` looks up their places.

use crate::engine::ids::NodeId;
use std::fmt;

/// A node, as a scenario names it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum NodeName {
    /// The node in this place, counted from 0.
    Place(NodeId),
    /// Whichever node has this label, as the user knows it.
    Label(i64),
}

impl NodeName {
    pub(crate) fn is_label(self) -> bool {
        matches!(self, Self::Label(_))
    }
}

impl fmt::Display for NodeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(place) => write!(f, "{place}"),
            Self::Label(value) => write!(f, "P{value}"),
        }
    }
}
