//! HyperElect: formulas and ready scenarios.

use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};

pub const NOTES: Notes = Notes {
    curves: &[Curve::new(
        (Bound, Most),
        "Upper bound",
        "7N − lg² N − 3 lg N − 7",
        Config::is_sound,
    )],
    presets: &[
        Preset::new(
            Gallery,
            "A tournament",
            "topology=hypercube:4",
            "Half of the _candidates_ are left after each stage; challenges chase them down.",
        ),
        Preset::new(
            Failure,
            "A cut link",
            "topology=hypercube:3&faults=link:0-1",
            "The nodes at addresses 000 and 001 never get each other's first challenge.",
        ),
    ],
    ..Notes::NONE
};
