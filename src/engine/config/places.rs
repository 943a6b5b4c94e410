//! A node as a key names it: by its place, or by its label, as in `starters=P5`.
//!
//! Which node has a label may differ from trial to trial. So a `Config` holds names, and each
//! `Instance` looks up their places.

use super::options::Config;
use crate::engine::ids::{Label, NodeId};
use std::cell::OnceCell;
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

/// Finds the place of any name. It does no work until a label is named.
pub(crate) struct Places<'a> {
    config: &'a Config,
    labels: &'a [Label],
    by_rank: OnceCell<Vec<NodeId>>,
}

impl<'a> Places<'a> {
    pub(crate) fn new(config: &'a Config, labels: &'a [Label]) -> Self {
        Self { config, labels, by_rank: OnceCell::new() }
    }

    pub(crate) fn of(&self, name: NodeName) -> NodeId {
        match name {
            NodeName::Place(place) => place,
            NodeName::Label(value) => {
                let label =
                    self.config.label_of(value).expect("the scenario has checked its names");
                self.by_rank.get_or_init(|| places_by_rank(self.labels))[label.0 as usize]
            }
        }
    }
}

/// The place of each label, by its rank.
pub(super) fn places_by_rank(labels: &[Label]) -> Vec<NodeId> {
    let mut places = vec![0; labels.len() + 1];
    for (node, label) in (0..).zip(labels) {
        places[label.0 as usize] = node;
    }
    places
}
