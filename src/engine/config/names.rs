//! What nodes are called, in sentences and in keys such as `starters=P5`.

use super::instance::Instance;
use super::options::Config;
use super::places::label_in;
use crate::engine::ids::NodeId;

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
