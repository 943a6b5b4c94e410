//! What the views show.

mod charts;
pub mod drawing;
mod form;
mod legends;
mod networks;
pub mod pictures;
pub mod prose;
mod stage;
mod statements;
mod tables;
mod viewpoint;
mod wording;
