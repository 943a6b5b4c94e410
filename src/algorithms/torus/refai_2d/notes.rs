//! Refai's third algorithm: formulas and ready scenarios.

use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};

pub const NOTES: Notes = Notes {
    curves: &[
        Curve::new((Claim, Most), "The paper", "7N + 4√N + 5", |_| true),
        Curve::new((Claim, Time), "The paper", "3√N + 7", Config::is_lockstep),
    ],
    presets: &[
        Preset::new(
            Gallery,
            "Ready for a cut",
            "topology=torus:5x4&starters=0",
            "Cut any one link. A message that is lost there goes round by the next row or column.",
        ),
        Preset::new(
            Example,
            "A cut link",
            "topology=torus:5x4&starters=0&faults=link:7-12",
            "One column's lap is lost, and goes round by the next column.",
        ),
        Preset::new(
            Example,
            "One detector",
            "topology=torus:5x4&starters=random:1",
            "One row is alarmed, and that is enough to wake every column.",
        ),
        Preset::new(Example, "Everyone", "topology=torus:5x4", "Each column still makes one lap."),
        Preset::new(
            Failure,
            "A failure on a detour",
            "topology=torus:5x4&starters=0&faults=link:7-12,link:6-11",
            "Two failures are one more than it promises to survive.",
        ),
        Preset::new(
            Lesson,
            "Two cut links",
            "topology=torus:3x3&starters=0&failures=2",
            "It promises to survive one failure. Which two stop it?",
        ),
    ],
    ..Notes::NONE
};
