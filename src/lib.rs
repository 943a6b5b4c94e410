//! Leader election algorithms, simulated, measured and model-checked.
//!
//! ```
//! let scenario: hustings::Scenario = "algorithm=chang-roberts&labels=1,7,8,3,5,6,4,2".parse()?;
//! let report = hustings::run(&scenario);
//! assert!(report.ok);
//! assert_eq!((report.messages, report.leaders[0].label), (21, 8));
//! # Ok::<(), hustings::Error>(())
//! ```

pub mod algorithms;
pub mod author;
pub mod drivers;
pub mod engine;
mod error;
pub mod papers;
pub mod program;
pub mod scenario;
#[cfg(test)]
mod tests;
pub mod text;
pub mod theory;
pub mod view;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use crate::drivers::check::{Check, check};
pub use crate::drivers::experiment::{Summary, Trials, experiment};
pub use crate::drivers::explorer::{Exploration, explore};
pub use crate::drivers::run::{Report, run, try_run};
pub use crate::error::{Error, Reading, Result};
pub use crate::scenario::Scenario;
