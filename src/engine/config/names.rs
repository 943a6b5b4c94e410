//! What nodes are called, in sentences and in keys such as `starters=P5`.

use super::instance::Instance;
use super::node_name::NodeName;
use super::options::Config;
use crate::engine::ids::NodeId;

impl Config {
    /// A node that a key names, in a sentence. Without an instance, the sentence is about runs
    /// with different labels, in which only the place stays the same.
    pub(crate) fn spoken(&self, name: NodeName, instance: Option<&Instance>) -> String {
        match (name, instance) {
            (NodeName::Label(_), _) => name.to_string(),
            (NodeName::Place(node), Some(instance)) => node_name(node, self, instance),
            (NodeName::Place(node), None) if self.anonymous => format!("node {node}"),
            (NodeName::Place(node), None) => format!("the node in place {node}"),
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
