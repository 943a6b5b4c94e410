//! MinMax: formulas and ready scenarios.

use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};

pub const NOTES: Notes = Notes {
    curves: &[
        Curve::new((Exact, Fewest), "Best case", "2n", |config| {
            config.is_textbook() && config.fifo && config.nodes() > 1
        }),
        Curve::new((Bound, Most), "Bound, about $1.44 n lg n$", "nRₙ", |config| {
            config.is_sound() && config.fifo
        }),
    ],
    presets: &[
        Preset::new(
            Gallery,
            "Small, then large",
            "labels=1,7,8,3,5,6,4,2",
            "Four stages of 8 messages each. The winner has neither the largest label nor the smallest.",
        ),
        Preset::new(Extreme, "Best case", "labels=descending", "One stage leaves one label."),
        Preset::new(
            Failure,
            "Equal labels",
            "labels=1,2,1,2",
            "Each node with label 1 mistakes the other 1 for its own.",
        ),
    ],
    ..Notes::NONE
};
