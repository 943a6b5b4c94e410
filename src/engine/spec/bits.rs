//! The encoding under which bits are counted. A message is its kind and then its fields, and each
//! field is as wide as the largest value that the scenario could put in it.

use crate::engine::config::options::{Config, Labels};

/// The bits that each sort of field takes in one scenario.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Widths {
    /// Enough for every label.
    pub label: u32,
    /// Enough for n: a count of hops or nodes, a round, or an address.
    pub number: u32,
    /// Enough for every link's weight.
    pub weight: u32,
}

impl Widths {
    pub(crate) fn of(config: &Config) -> Self {
        let number = Self::of_integer(config.nodes().into());
        let label = match &config.labels {
            Labels::Listed { values, .. } => Self::of_all(values),
            _ => number,
        };
        let drawn = || Self::of_integer(config.topology.links() as i64);
        let weight = config.topology.listed_weights().map_or_else(drawn, Self::of_all);
        Self { label, number, weight }
    }

    /// The binary digits of an integer, and one more for a minus sign.
    #[inline]
    pub fn of_integer(value: i64) -> u32 {
        (value.unsigned_abs() | 1).ilog2() + 1 + u32::from(value < 0)
    }

    fn of_all(values: &[i64]) -> u32 {
        let digits = values.iter().map(|value| Self::of_integer(value.saturating_abs())).max();
        digits.unwrap_or(1) + u32::from(values.iter().any(|&value| value < 0))
    }
}
