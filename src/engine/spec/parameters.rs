//! An algorithm's own scenario keys.

use crate::engine::config::options::{Config, Parameters};

/// One of an algorithm's own scenario keys.
pub struct Parameter {
    /// Its name in a link.
    pub key: &'static str,
    /// Its name in the page.
    pub title: &'static str,
    /// A sentence on what it does.
    pub help: &'static str,
    /// What it may be.
    pub values: Values,
}

/// The values that a parameter may take.
pub enum Values {
    /// A whole number.
    Number {
        /// The least that is allowed.
        min: u32,
        /// The most that is allowed.
        max: fn(&Config) -> u32,
        /// The value if none is given. The error says why one must be.
        default: fn(&Config) -> Result<u32, String>,
    },
    /// One of these words, held as its index. The first is the default.
    Choice(&'static [&'static str]),
    /// True or false, held as 1 or 0, with its default.
    Flag(bool),
    /// Fixes which way each node's one toss falls.
    Directions,
}

impl Parameter {
    /// The parameter's value in a run.
    ///
    /// # Panics
    /// If the algorithm's declaration does not list the parameter.
    pub fn get(&self, parameters: &Parameters) -> u32 {
        let found = parameters.by_key(self.key);
        found.unwrap_or_else(|| panic!("the algorithm does not declare {}", self.key))
    }
}
