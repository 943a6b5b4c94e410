//! What the views show.

pub mod drawing;
pub mod pictures;
pub mod statements;
mod tables;
