//! What the synchronous ring algorithms assume. They compute on labels, and count ticks.

use crate::author::assumptions::{DISTINCT_LABELS, NO_CRASHES, RELIABLE_LINKS};
use crate::author::*;
use crate::engine::LAST_TICK;
use crate::theory::curves::least_label;

pub const SYNCHRONOUS: &[Assumption] = &[
    Assumption::new("lock-step rounds", |config, _| {
        (!config.is_lockstep()).then(|| "not every message takes one tick".into())
    }),
    Assumption::new("that every node starts at tick 0", |config, _| {
        (!config.everyone_starts()).then(|| "not all of them do".into())
    }),
    Assumption::new("positive labels", |config, _| {
        (least_label(config) < 1).then(|| format!("one is {}", least_label(config)))
    }),
    DISTINCT_LABELS,
    RELIABLE_LINKS,
    NO_CRASHES,
];

/// Refuses a run that cannot end in time, given the ticks for each node that a least label needs.
pub fn too_long(config: &Config, ticks: fn(i64) -> Tick) -> Option<(&'static str, String)> {
    let least = least_label(config);
    (ticks(least).saturating_mul(config.nodes().into()) >= LAST_TICK).then(|| {
        let cure = format!(
            "with {least} as the smallest label, the run would last over 2^52 ticks. Use smaller \
             labels, such as 1 to {}",
            config.nodes()
        );
        ("labels", cure)
    })
}

/// Whether the formulas apply.
pub fn in_step(config: &Config) -> bool {
    config.is_textbook() && config.is_lockstep() && least_label(config) > 0
}
