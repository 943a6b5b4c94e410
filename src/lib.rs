//! Leader election algorithms, simulated, measured and model-checked.
//!
//! ```
//! let scenario: hustings::Scenario = "algorithm=chang-roberts&labels=1,7,8,3,5,6,4,2".parse()?;
//! let report = hustings::run(&scenario);
//! assert!(report.ok);
//! assert_eq!((report.messages, report.leaders[0].label), (21, 8));
//! # Ok::<(), hustings::Error>(())
//! ```
//!
//! A [`Scenario`] is read from a link, a file or a Python program. [`run`] runs it once,
//! [`experiment`] many times, and [`explore`] under every schedule; [`check`] tries a program on
//! many networks, and [`cost`] finds its worst case. [`questions`] and [`mark`] set and mark homework.
//! To write an algorithm in Rust, start at [`author`].

#![warn(missing_docs)]

mod algorithms;
pub mod author;
mod drivers;
mod engine;
mod error;
mod homework;
#[cfg(feature = "web")]
mod jobs;
#[cfg(feature = "web")]
mod papers;
mod program;
mod scenario;
#[cfg(test)]
mod tests;
mod text;
mod theory;
#[cfg(feature = "web")]
mod view;
#[cfg(feature = "web")]
mod wasm;

pub use crate::drivers::digest::digest;
pub use crate::drivers::experiment::{AtLeast, Moments, Rate, Summary, Trials, experiment};
pub use crate::drivers::explorer::{Explorer, Options, Outcome, Progress};
pub use crate::drivers::judge::Size;
pub use crate::drivers::survivors::survivors;
pub use crate::drivers::testing::{TestReport, TestResult, test};
pub use crate::drivers::wording::{Check, Exploration, check, explore};
pub use crate::drivers::wording::{Cost, CostCase, CostPoint, cost};
pub use crate::drivers::wording::{Leader, Named, Phase, Problem, Report, run, try_run};
pub use crate::engine::verdict::Property;
pub use crate::error::{Error, Reading, Result};
pub use crate::homework::{Assignment, HandIn, MarkStatus, Marks, QuestionMark, mark, questions};
pub use crate::scenario::Scenario;
