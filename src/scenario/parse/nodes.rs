//! Nodes as keys name them: `3` is the node in place 3, and `P5` is the node whose label is 5.

use super::text::{self, Read};
use crate::engine::{NodeId, NodeName};
use crate::text::excerpt;

pub const NO_SUCH_LABEL: &str = "no node has the label";

/// A name that is not yet looked for in a network.
pub fn name(text: &str) -> Read<NodeName> {
    if let Some(value) = text.strip_prefix('p').filter(|value| text::is_integer(value)) {
        return Ok(NodeName::Label(text::integer(value)?));
    }
    let most = NodeId::MAX.into();
    if text::number(text, 0, most).is_err() {
        let text = excerpt(text);
        return Err(format!(
            "there is no node \"{text}\": give a label after P, like P5, or a place, counted from 0"
        ));
    }
    Ok(NodeName::Place(text::item(text, 0, most)? as NodeId))
}
