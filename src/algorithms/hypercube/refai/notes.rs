//! Refai's first algorithm: formulas and ready scenarios.

use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};

fn one_detector(config: &Config) -> bool {
    config.one_starts() && config.is_faultless() && config.nodes() > 1
}

pub const NOTES: Notes = Notes {
    curves: &[
        Curve::new((Exact, Mean), "One detector", "5N/2 − 3", one_detector),
        Curve::new((Bound, Most), "Bound, any detectors", "N lg N + 3N/2 − 2", |config| {
            config.is_faultless() && !config.one_starts() && config.nodes() > 1
        }),
        Curve::new((Claim, Most), "The paper", "5N/2 − 3", |config| {
            !one_detector(config) && config.nodes() > 1
        }),
        Curve::new((Claim, Most), "The paper, all detecting", "N lg N + 3N/2 − 2", |config| {
            !config.is_faultless() && !config.one_starts()
        }),
        Curve::new((Bound, Time), "Time", "3 lg N − 1", |config| {
            one_detector(config) && config.is_lockstep()
        }),
        Curve::new((Claim, Time), "The paper", "N lg N + 3N/2 − 2", Config::is_lockstep),
    ],
    presets: &[
        Preset::new(
            Gallery,
            "One detector",
            "topology=hypercube:4&starters=random:1",
            "The alarm doubles across each _dimension_; then one half funnels into a single node.",
        ),
        Preset::new(Example, "Everyone", "topology=hypercube:4", "Phase 1 now uses every link."),
        Preset::new(
            Example,
            "The paper's 64 nodes",
            "topology=hypercube:6&starters=random:1",
            "157 messages, as the paper says.",
        ),
        Preset::new(
            Failure,
            "A cut link",
            "topology=hypercube:4&starters=0&faults=link:0-1",
            "Nothing is acknowledged, so one lost message stalls the election.",
        ),
        Preset::new(
            Lesson,
            "One cut link",
            "topology=hypercube:3&starters=0&failures=1",
            "Any one link may fail, at any moment.",
        ),
    ],
    ..Notes::NONE
};
