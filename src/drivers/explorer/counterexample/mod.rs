//! Turns a path through the states into a short scenario that plays.

pub mod overrides;
pub mod shrink;
pub mod trace;
