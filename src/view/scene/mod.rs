//! Draws one moment of a run.

pub mod glyphs;
pub mod inspect;
pub mod legend;
mod links;
pub mod messages;
pub mod network;
pub mod space_time;
