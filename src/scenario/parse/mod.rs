//! Reads the value of each key, as people type and paste it.

pub mod edges;
pub mod grammar;
pub mod labels;
pub mod lists;
pub mod paste;
pub mod text;
pub mod topology;
