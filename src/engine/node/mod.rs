//! All that a node's handlers may use.

pub mod fields;
pub mod knowledge;
pub mod protocol;
