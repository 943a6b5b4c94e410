//! Looks up the places of the nodes that a `Config` names.

use super::node_name::NodeName;
use super::options::Config;
use crate::engine::ids::{Label, NodeId};
use std::cell::OnceCell;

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
