//! What nodes are called, in sentences and in keys such as `starters=P5`.
//!
//! Which node a key's `P5` is may differ from trial to trial. So a [`Config`] holds a number beyond every
//! place, and each `Instance` looks up the node that has the label.

use super::instance::Instance;
use super::options::Config;
use crate::engine::ids::{Label, NodeId};

/// Above the largest place, which is below 2^24.
const BY_LABEL: NodeId = 1 << 30;

/// What a [`Config`] holds for the node with this label.
pub(crate) fn name_of(label: Label) -> NodeId {
    BY_LABEL + label.0
}

/// The label in a name that [`name_of`] made, or `None` for a place.
pub(crate) fn label_in(name: NodeId) -> Option<Label> {
    name.checked_sub(BY_LABEL).map(Label)
}

impl Config {
    /// A node as a key has it: `P5`, or its place.
    pub(crate) fn written(&self, name: NodeId) -> String {
        match label_in(name) {
            Some(label) => format!("P{}", self.value(label)),
            None => name.to_string(),
        }
    }

    /// A node that a key names, in a sentence. Without an instance, the sentence is about runs
    /// with different labels, in which only the place stays the same.
    pub(crate) fn spoken(&self, name: NodeId, instance: Option<&Instance>) -> String {
        match (label_in(name), instance) {
            (Some(_), _) => self.written(name),
            (None, Some(instance)) => node_name(name, self, instance),
            (None, None) if self.anonymous => format!("node {name}"),
            (None, None) => format!("the node in place {name}"),
        }
    }
}

/// `P8`, the node whose label is 8. Its place is given only if its label does not identify it.
pub fn node_name(node: NodeId, config: &Config, instance: &Instance) -> String {
    match config.value(instance.label(node)) {
        _ if config.anonymous => format!("node {node}"),
        label if config.labels.is_shared(label) => format!("P{label} (place {node})"),
        label => format!("P{label}"),
    }
}

/// `P3–P8`.
pub fn link_name((a, b): (NodeId, NodeId), config: &Config, instance: &Instance) -> String {
    format!("{}–{}", node_name(a, config, instance), node_name(b, config, instance))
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
