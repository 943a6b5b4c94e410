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
    /// Two whole numbers, such as `150-300`, or one that stands for both.
    Range {
        /// The least that is allowed.
        min: u32,
        /// The most that is allowed.
        max: u32,
        /// The range if none is given.
        default: (u32, u32),
    },
    /// One of these words, held as its index. The first is the default.
    Choice(&'static [&'static str]),
    /// True or false, held as 1 or 0, with its default.
    Flag(bool),
    /// Fixes which way each node's one toss falls.
    Directions,
    /// A whole number for some of the nodes, such as `P1:150,P2:180`. Its range is that of the
    /// numbers, or (0, 0) without any. A node asks for its own with `Knowledge::own_setting`.
    PerNode {
        /// The least that is allowed.
        min: u32,
        /// The most that is allowed.
        max: u32,
    },
}

impl Parameter {
    /// The parameter's value in a run.
    ///
    /// # Panics
    /// If the algorithm's declaration does not list the parameter.
    pub fn get(&self, parameters: &Parameters) -> u32 {
        self.range(parameters).0
    }

    /// Both ends of a [`Values::Range`]. It panics as [`Self::get`] does.
    pub fn range(&self, parameters: &Parameters) -> (u32, u32) {
        let found = parameters.by_key(self.key);
        found.unwrap_or_else(|| panic!("the algorithm does not declare {}", self.key))
    }
}
