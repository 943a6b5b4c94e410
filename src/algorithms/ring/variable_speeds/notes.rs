//! VariableSpeeds: formulas and ready scenarios.

use crate::algorithms::shared::assumptions::in_step;
use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};

pub const NOTES: Notes = Notes {
    curves: &[
        Curve::new((Bound, Most), "Bound", "2n − 1", in_step),
        Curve::new((Exact, Time), "Time", "n · 2^v", in_step),
    ],
    presets: &[
        Preset::new(
            Gallery,
            "The hare catches up",
            "labels=1,8,7,6,2,3,4,5",
            "Token 1 moves every 2 ticks and token 2 every 4, so 2 is caught before it gets far.",
        ),
        Preset::new(
            Example,
            "Paying in time",
            "labels=20,27,26,25,21,22,23,24",
            "The same order of labels, and the election takes over 8 million ticks.",
        ),
        Preset::new(
            Failure,
            "Equal labels",
            "labels=1,3,1,2",
            "Each node with label 1 mistakes the other 1 for its own.",
        ),
    ],
    ..Notes::NONE
};
