//! Values as text.

mod format;
mod repr;
mod templates;

pub(crate) use repr::float_repr;
pub(super) use repr::quoted;
