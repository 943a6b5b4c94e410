//! Pictures as data, and the ways to paint them.

#[cfg(feature = "web")]
pub mod canvas;
pub mod export;
pub mod latex;
pub mod palette;
pub mod picture;
