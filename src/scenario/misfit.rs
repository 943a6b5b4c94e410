//! The refusal of a key that is right by itself, but does not fit the others.

use crate::Error;

/// A key that does not fit the others.
pub struct Misfit {
    pub key: &'static str,
    /// What to change, in lower case and without a full stop.
    pub cure: String,
}

impl Misfit {
    /// The error, which quotes the key's value if it has one.
    pub fn quoting(self, value: Option<&str>) -> Error {
        let Self { key, cure } = self;
        match value {
            Some(value) => Error::value(key, value.trim(), &format!("{cure}.")),
            None => Error::new(key, format!("{key}: {cure}.")),
        }
    }
}

pub type Resolved<T> = Result<T, Misfit>;

pub fn misfit<T>(key: &'static str, cure: impl Into<String>) -> Resolved<T> {
    Err(Misfit { key, cure: cure.into() })
}
