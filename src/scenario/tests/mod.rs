//! Reading and writing scenarios.

pub mod edits;
pub mod files;
mod graphs;
pub mod keys;
pub mod links;
pub mod names;
pub mod networks;
pub mod pastes;
