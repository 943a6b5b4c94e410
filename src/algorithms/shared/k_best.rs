//! What the two algorithms of Rotem, Korach and Santoro (1984) share: electing the k best labels.

use super::sleepers;
use crate::author::*;

pub const K: Parameter = Parameter {
    key: "k",
    title: "Leaders, k",
    help: "Elect the k best labels.",
    values: Values::Number { min: 1, max: Config::nodes, default: |_| Ok(1) },
};

pub fn k(config: &Config) -> u32 {
    K.get(&config.parameters)
}

pub fn some_lose(config: &Config) -> bool {
    k(config) < config.nodes()
}

pub fn guarantee(config: &Config) -> Guarantee {
    Guarantee { leaders: k(config), ..sleepers::guarantee(config) }
}

#[derive(Clone, Copy, Hash)]
pub struct Token {
    pub label: Label,
    /// The larger labels that it has met.
    pub counter: u32,
}

impl Message for Token {
    fn tag(&self) -> Tag {
        Tag::Label(self.label)
    }

    fn describe(&self, fields: &mut Fields) {
        fields.label("label", self.label);
        if self.counter > 0 {
            fields.number("better labels met", self.counter);
        }
    }
}

/// A label, and a count from 0 to k − 1.
pub fn bits(_: usize, widths: Widths, config: &Config) -> u32 {
    widths.label + K.get(&config.parameters).next_power_of_two().ilog2()
}
