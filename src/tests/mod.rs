//! What the tests share, and the tests that cross every layer.

pub mod fuzz;
pub mod support;
