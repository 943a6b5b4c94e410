//! How keys are written down: as a link, or as a JSON file.

pub mod json;
pub mod link;
mod wrappers;
