//! Echo with extinction: formulas and ready scenarios.

use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};

pub const NOTES: Notes = Notes {
    curves: &[Curve::new((Bound, Most), "Upper bound", "2 · links · n", Config::is_sound)],
    presets: &[
        Preset::new(
            Gallery,
            "Competing waves",
            "topology=random:12x18",
            "The largest wave overruns the others, and its echoes return along a tree.",
        ),
        Preset::new(
            Example,
            "A single wave",
            "topology=grid:4x3&starters=0&sleepers=relay",
            "The _best case_: each link carries one message each way.",
        ),
        Preset::new(
            Example,
            "Wave after wave",
            "topology=path:8&labels=descending",
            "Each node joins the wave of every larger label in turn.",
        ),
        Preset::new(
            Failure,
            "Two islands",
            "topology=graph:0-1,1-2,2-0,3-4,4-5",
            "Each piece elects a leader of its own.",
        ),
    ],
    ..Notes::NONE
};
