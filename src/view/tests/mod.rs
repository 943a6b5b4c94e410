//! What the views show.

pub mod pictures;
