//! A node that a key names by its label, as in `starters=P5`.
//!
//! Which node that is may differ from trial to trial. So a `Config` holds a number beyond every
//! place, and each `Instance` looks up the node that has the label.

use crate::engine::ids::{Label, NodeId};

/// Above the largest place, which is below 2^24.
const BY_LABEL: NodeId = 1 << 30;

/// What a `Config` holds for the node with this label.
pub(crate) fn name_of(label: Label) -> NodeId {
    BY_LABEL + label.0
}

/// The label in a name that [`name_of`] made, or `None` for a place.
pub(crate) fn label_in(name: NodeId) -> Option<Label> {
    name.checked_sub(BY_LABEL).map(Label)
}

/// The place of each label.
pub(crate) struct Places(Vec<NodeId>);

impl Places {
    pub(crate) fn of(labels: &[Label]) -> Self {
        let mut places = vec![0; labels.len() + 1];
        labels.iter().zip(0..).for_each(|(label, node)| places[label.0 as usize] = node);
        Self(places)
    }

    pub(crate) fn get(&self, name: NodeId) -> NodeId {
        label_in(name).map_or(name, |label| self.0[label.0 as usize])
    }
}

/// Gives the place for any name. It does no work until a label is named.
pub(super) fn places(labels: &[Label]) -> impl FnMut(NodeId) -> NodeId {
    let mut places = None;
    move |name| match label_in(name) {
        Some(_) => places.get_or_insert_with(|| Places::of(labels)).get(name),
        None => name,
    }
}
