//! Peterson: formulas and ready scenarios.

use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};

pub const NOTES: Notes = Notes {
    curves: &[
        Curve::new((Exact, Fewest), "Best case", "3n", |config| {
            config.is_sound() && config.fifo && config.nodes() > 1
        }),
        Curve::new((Exact, Most), "Worst case", "2n⌊lg n⌋ + n", |config| {
            config.is_sound() && config.fifo
        }),
    ],
    presets: &[
        Preset::new(
            Gallery,
            "The label moves",
            "labels=3,2,1,5,4",
            "Label 5 wins, but it is P4 that ends up carrying it.",
        ),
        Preset::new(Extreme, "Best case", "labels=ascending", "One phase leaves one _candidate_."),
        Preset::new(Extreme, "Worst case", "labels=bit-reversal", "Half survive each phase.")
            .hardest(),
        Preset::new(
            Failure,
            "Overtaking",
            "labels=3,2,1,5,4&fifo=false&delay=uniform:1-10&seed=17",
            "A phase's second label overtakes its first.",
        ),
        Preset::new(
            Lesson,
            "Links that are not FIFO",
            "labels=1,2,3&fifo=false",
            "Its messages are bare labels. What if one overtakes another?",
        ),
    ],
    ..Notes::NONE
};
