//! Franklin: formulas and ready scenarios.

use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};

pub const NOTES: Notes = Notes {
    curves: &[
        Curve::new((Exact, Fewest), "Best case", "4n", |config| {
            config.is_sound() && config.fifo && config.nodes() > 1
        }),
        Curve::new((Exact, Most), "Worst case", "2n(⌊lg n⌋ + 1)", |config| {
            config.is_sound() && config.fifo
        }),
    ],
    presets: &[
        Preset::new(
            Gallery,
            "Three rounds",
            "labels=5,0,4,2,3,1",
            "Three _candidates_ survive the first round and one the second: 36 messages.",
        ),
        Preset::new(Extreme, "Best case", "labels=ascending", "One round leaves one _candidate_."),
        Preset::new(Extreme, "Worst case", "labels=bit-reversal", "Half survive each round.")
            .hardest(),
        Preset::new(
            Failure,
            "Equal labels",
            "labels=3,1,3,2",
            "Each node with label 3 mistakes the other 3 for its own.",
        ),
    ],
    ..Notes::NONE
};
