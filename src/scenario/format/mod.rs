//! How keys are written down: as a link, or as a JSON file.

#[cfg(feature = "web")]
pub mod content;
mod deflated;
pub mod json;
pub mod link;
mod wrappers;
