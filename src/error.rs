//! The one error type: what was wrong with an input, and how to cure it.

use std::fmt;

/// Bad input. The message names the key, the value and the cure.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    /// The scenario key or option at fault; empty when the input as a whole is.
    pub key: String,
    /// What is wrong, and what to do about it.
    pub message: String,
    /// Where the value could mean several things, each of them. Otherwise empty.
    pub readings: Vec<Reading>,
    /// The line of the program that is at fault, from 1.
    pub line: Option<u32>,
}

/// One way to read an ambiguous value.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Reading {
    /// Such as "3 labels (7, 8 and 9), after a count".
    pub description: String,
    /// A value for the same key that can only be read this way.
    pub value: String,
}

/// A value, or the reason why the input was refused.
pub type Result<T> = std::result::Result<T, Error>;

const MAX_MESSAGE_BYTES: usize = 1500;

impl Error {
    pub(crate) fn new(key: &str, message: impl Into<String>) -> Self {
        let mut message: String = message.into();
        // It may quote a name of any length.
        if message.len() > MAX_MESSAGE_BYTES {
            message.replace_range(message.floor_char_boundary(MAX_MESSAGE_BYTES).., "…");
        }
        Self { key: key.into(), message, readings: Vec::new(), line: None }
    }

    pub(crate) fn value(key: &str, value: &str, cure: &str) -> Self {
        Self::new(key, format!("{key}={}: {cure}", crate::text::excerpt(value)))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
