//! All that a node's handlers may use.

pub mod fields;
pub mod input;
pub mod message;
pub mod protocol;
pub mod status;
pub mod timers;
