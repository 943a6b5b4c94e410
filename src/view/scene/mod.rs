//! Draws one moment of a run.

pub mod faults;
pub mod glyphs;
pub mod inspect;
pub mod legend;
pub mod links;
pub mod messages;
pub mod network;
pub mod places;
pub mod space_time;
pub mod terms;
pub mod timers;
pub mod viewpoint;
