//! LeLann: formulas and ready scenarios.

use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};

pub const NOTES: Notes = Notes {
    curves: &[
        Curve::new((Exact, Mean), "Every ring", "n²", Config::is_sound),
        Curve::new((Exact, Time), "Time", "n", |config| {
            config.is_textbook() && config.is_lockstep()
        }),
    ],
    pace: |config| {
        let laps = std::iter::repeat_n(config.n(), config.nodes() as usize);
        (config.is_textbook() && config.is_lockstep()).then(|| Box::new(laps) as _)
    },
    presets: &[
        Preset::new(
            Gallery,
            "Everyone sees everything",
            "labels=1,7,8,3,5,6,4,2",
            "Nothing is discarded, so the order of the labels makes no difference: 64 messages.",
        ),
        Preset::new(
            Failure,
            "Overtaking",
            "labels=1,2,3&fifo=false&delay=uniform:1-10&seed=4",
            "A label comes back to its node before a larger one has arrived there.",
        ),
    ],
};
