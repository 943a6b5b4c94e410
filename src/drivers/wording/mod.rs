//! The sentences. The drivers give typed reasons, and only this module puts them into words, so
//! no logic has to read English.

mod cost;
mod exploration;
mod failure;
mod judgement;
mod report;

pub use cost::{Cost, CostCase, CostPoint, cost};
#[cfg(feature = "web")]
pub use cost::{Costing, estimate, extreme_title};
pub use exploration::{Exploration, explore};
#[cfg(feature = "web")]
pub use judgement::checked;
pub use judgement::{Check, check, feature_name};
pub use report::{Leader, Named, Phase, Problem, Report, run, try_run};
