//! TimeSlice: formulas and ready scenarios.

use crate::algorithms::shared::assumptions::in_step;
use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};

pub const NOTES: Notes = Notes {
    curves: &[
        Curve::new((Exact, Mean), "Every run", "n", in_step),
        Curve::new((Exact, Time), "Time", "nv", in_step),
    ],
    presets: &[
        Preset::new(
            Gallery,
            "Silence is news",
            "labels=7,4,9,3,6,8",
            "Nothing is sent in the slices of labels 1 and 2, so P3 knows that its label is the \
             smallest.",
        ),
        Preset::new(
            Example,
            "Paying in time",
            "labels=1007,1004,1009,1003,1006,1008",
            "Still 6 messages, but the election takes 6,018 ticks.",
        ),
        Preset::new(
            Failure,
            "A slow ring",
            "labels=1,5,4,3,2&delay=uniform:2-2",
            "The token is still on its way when the slice of P2 comes.",
        ),
        Preset::new(
            Failure,
            "A late start",
            "labels=1,4,3,2&starters=0@4,1,2,3",
            "P1 wakes just as the slice of P2 comes, and both claim it.",
        ),
    ],
    ..Notes::NONE
};
