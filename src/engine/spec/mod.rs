//! What an algorithm declares about itself: everything except its handlers.

pub mod assumptions;
pub mod bits;
pub mod declaration;
pub mod notes;
pub mod parameters;
pub mod phases;
pub mod properties;
pub mod rules;
pub mod setup;
