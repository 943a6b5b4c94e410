//! Bully: formulas and ready scenarios.

use super::assumptions::is_too_short;
use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};

/// Nothing fails, every message takes a tick, and every answer is in time.
fn orderly(config: &Config) -> bool {
    config.is_sound() && config.is_lockstep() && !is_too_short(config)
}

pub const NOTES: Notes = Notes {
    curves: &[
        Curve::new((Exact, Fewest), "The best node starts", "n − 1", |config| {
            config.is_sound() && config.one_starts()
        }),
        Curve::new((Exact, Most), "The worst node starts", "n² + n − 3", |config| {
            orderly(config) && config.one_starts() && config.nodes() > 1
        }),
        Curve::new((Exact, Mean), "Everyone starts", "(n − 1)(n + 2)", |config| {
            orderly(config) && config.everyone_starts()
        }),
    ],
    presets: &[
        Preset::new(
            Gallery,
            "The leader has crashed",
            "labels=3,5,6,12,32,80&starters=2&faults=crash:5",
            "P6 notices. P32 gets no answer from P80, and takes over.",
        ),
        Preset::new(
            Extreme,
            "Best case",
            "labels=descending&starters=0",
            "The best node notices, and has nobody to ask.",
        ),
        Preset::new(
            Extreme,
            "Worst case",
            "labels=ascending&starters=0",
            "The worst node notices, and sets everyone asking.",
        )
        .hardest(),
        Preset::new(
            Example,
            "A crash mid-election",
            "labels=3,5,6,12,32,80&starters=2&faults=crash:5,crash:4@3",
            "P32 answers and then crashes, so the others time out and ask again.",
        ),
        Preset::new(
            Example,
            "The bully returns",
            "labels=3,5,6,12,32,80&starters=2&faults=crash:5@0-10",
            "P80 recovers, and takes over from P32.",
        ),
        Preset::new(
            Failure,
            "A short time-out",
            "labels=3,5,6,12,32,80&starters=2&timeout=1",
            "P6 gives up before any OK can come back.",
        ),
        Preset::new(
            Lesson,
            "A short time-out",
            "labels=1,2,3&starters=0&timeout=1",
            "The _time-out_ may expire before an answer arrives.",
        ),
    ],
    ..Notes::NONE
};
