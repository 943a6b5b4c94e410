//! Values as text.

mod format;
mod repr;
mod templates;

pub use repr::float_repr;
pub(super) use repr::quoted;
