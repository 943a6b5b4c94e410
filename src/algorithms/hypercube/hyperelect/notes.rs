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
            "Half of the champions are left after each stage; challenges chase them down.",
        ),
        Preset::new(
            Failure,
            "A cut link",
            "topology=hypercube:3&faults=link:0-1",
            "The first duel of nodes 0 and 1 never takes place.",
        ),
    ],
    ..Notes::NONE
};
