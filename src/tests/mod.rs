//! What the tests share, and the tests that cross every layer.

pub mod fuzz;
mod pins;
pub mod support;
mod words;
