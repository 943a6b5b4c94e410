//! Leader election algorithms, simulated, measured and model-checked.
//!
//! ```
//! let scenario: hustings::Scenario = "algorithm=chang-roberts&labels=1,7,8,3,5,6,4,2".parse()?;
//! let report = hustings::run(&scenario);
//! assert!(report.ok);
//! assert_eq!((report.messages, report.leaders[0].label), (21, 8));
//! # Ok::<(), hustings::Error>(())
//! ```

pub mod drivers;
pub mod engine;
mod error;
mod order;
pub mod protocols;
pub mod scenario;
pub mod theory;
pub mod view;
#[cfg(target_arch = "wasm32")]
mod wasm;
pub mod words;

pub use drivers::experiment::{Summary, Trials, experiment};
pub use drivers::explorer::{Exploration, explore};
pub use drivers::report::{Report, run};
pub use error::{Error, Result};
pub use scenario::Scenario;
