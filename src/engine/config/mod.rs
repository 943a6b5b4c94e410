//! What a run is given.

pub mod faults;
pub mod instance;
pub mod setup;
