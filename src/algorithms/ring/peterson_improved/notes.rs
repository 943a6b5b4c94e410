//! Peterson's improved algorithm: formulas and ready scenarios.

use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};

pub const NOTES: Notes = Notes {
    curves: &[
        Curve::new((Exact, Fewest), "Best case", "2n", |config| {
            config.is_sound() && config.fifo && config.nodes() > 1
        }),
        Curve::new((Bound, Most), "Bound, about $1.44 n lg n$", "nRₙ", |config| {
            config.is_sound() && config.fifo
        }),
    ],
    presets: &[
        Preset::new(
            Gallery,
            "Alternate sides",
            "labels=1,7,8,3,5,6,4,2",
            "In odd steps a label faces the rival behind it, in even steps the one ahead.",
        ),
        Preset::new(Extreme, "Best case", "labels=descending", "One step leaves one _candidate_."),
        Preset::new(
            Failure,
            "Overtaking",
            "labels=3,2,1,5,4&fifo=false&delay=uniform:1-10&seed=7",
            "A label from the next step overtakes one from this step.",
        ),
    ],
    ..Notes::NONE
};
