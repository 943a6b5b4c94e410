//! What the views show.

pub mod pictures;
pub mod statements;
mod tables;
