//! Pictures as data, and the ways to paint them.

#[cfg(target_arch = "wasm32")]
pub mod canvas;
pub mod export;
pub mod latex;
pub mod palette;
pub mod picture;
