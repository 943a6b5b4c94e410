//! Pictures, charts and forms. They read a run and never change it. Only `canvas` needs a browser.

#[cfg(target_arch = "wasm32")]
pub mod canvas;
pub mod charts;
pub mod diagram;
pub mod form;
mod glyphs;
pub mod inspect;
pub mod layout;
mod legend;
pub mod network;
mod page;
pub mod palette;
pub mod picture;
pub mod share;
mod traffic;
pub mod watch;
