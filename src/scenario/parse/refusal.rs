//! Why a value was not read, and the readings to choose from if it was ambiguous.

use crate::text::{capitalised, joined};
use crate::{Error, Reading};

pub const TOO_MANY_NODES: &str = "that is over the limit of 16,777,216 (2^24) nodes";

#[derive(Debug)]
pub struct Refusal {
    /// What is wrong and what to change, in lower case and without a full stop.
    pub cure: String,
    pub readings: Vec<Reading>,
}

pub type Parsed<T> = Result<T, Refusal>;

impl Refusal {
    /// The message names the doubt and then every reading, for callers that show only text.
    pub fn ambiguous(doubt: &str, mut readings: Vec<Reading>) -> Self {
        let names = joined(readings.iter().map(|reading| &reading.description), "; or ");
        let cure = format!("{doubt}. It can be read as {names}. Give just the one that you mean");
        for reading in &mut readings {
            reading.description = capitalised(&reading.description);
        }
        Self { cure, readings }
    }

    pub fn of(self, key: &str, value: &str) -> Error {
        let error = Error::value(key, value.trim(), &format!("{}.", self.cure));
        Error { readings: self.readings, ..error }
    }
}

impl From<String> for Refusal {
    fn from(cure: String) -> Self {
        Self { cure, readings: Vec::new() }
    }
}

impl From<&str> for Refusal {
    fn from(cure: &str) -> Self {
        cure.to_string().into()
    }
}
