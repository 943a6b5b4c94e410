//! Who competed in each phase of a watched run.

use crate::engine::ids::NodeId;
use crate::engine::node::message::Tag;

/// The most contenders of one phase that are named. The others are only counted.
const NAMED: usize = 256;

/// The nodes that have entered one phase.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Contenders {
    pub count: u32,
    /// Each with what it stands for, in order of entry; none once there are too many to name.
    pub named: Vec<(NodeId, Tag)>,
}

impl Contenders {
    pub(super) fn add(&mut self, node: NodeId, stands_for: Tag) {
        self.count += 1;
        match self.count as usize {
            ..=NAMED => self.named.push((node, stands_for)),
            _ => self.named = Vec::new(),
        }
    }
}
