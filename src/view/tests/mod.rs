//! What the views show.

pub mod drawing;
mod legends;
mod networks;
pub mod pictures;
pub mod prose;
mod statements;
mod tables;
mod viewpoint;
mod wording;
