//! Refai's fourth algorithm: formulas and ready scenarios.

use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};

pub const NOTES: Notes = Notes {
    curves: &[
        Curve::new((Claim, Most), "The paper", "8N + 4N^⅔ + 2N^⅓ + 6F", |_| true),
        Curve::new((Claim, Time), "The paper", "6N^⅓ + 5 + 3F", Config::is_lockstep),
    ],
    presets: &[
        Preset::new(
            Gallery,
            "Ready for a cut",
            "topology=torus:3x3x3&starters=0",
            "Cut any one link. A message that is lost there goes round by a neighbouring line.",
        ),
        Preset::new(
            Example,
            "A failure on a detour",
            "topology=torus:3x3x3&starters=0&faults=link:4-13,link:5-14",
            "The first detour is cut as well, so the node at (1, 1, 0) tries the other side.",
        ),
        Preset::new(
            Example,
            "One detector",
            "topology=torus:4x4x4&starters=random:1",
            "One plane is alarmed, and that is enough to wake every column.",
        ),
        Preset::new(Example, "Everyone", "topology=torus:4x4x4", "Each line still makes one lap."),
        Preset::new(
            Example,
            "A cut link",
            "topology=torus:3x3x3&starters=0&faults=link:4-13",
            "The lap goes round by +X, +Z, −X.",
        ),
        Preset::new(
            Failure,
            "A node cut off",
            "topology=torus:3x3x3&starters=0\
             &faults=link:4-13,link:10-13,link:12-13,link:13-14,link:13-16,link:13-22",
            "Six failures can isolate a node, and no detour reaches it.",
        ),
    ],
    ..Notes::NONE
};
