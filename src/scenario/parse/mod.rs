//! Reads the value of each key, as people type and paste it.

pub mod algorithm;
mod cells;
pub mod faults;
pub mod grammar;
pub mod labels;
pub mod lists;
pub mod network;
pub mod nodes;
pub mod refusal;
pub mod skipped;
pub mod source;
pub mod text;
pub mod topology;
