//! Reading and writing scenarios.

pub mod edits;
pub mod graphs;
pub mod keys;
pub mod links;
pub mod names;
pub mod networks;
pub mod pastes;
