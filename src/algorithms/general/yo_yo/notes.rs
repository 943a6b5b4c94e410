//! Yo-Yo: formulas and ready scenarios.

use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};

pub const NOTES: Notes = Notes {
    curves: &[Curve::new(
        (Bound, Most),
        "Bound, about $2.88 · links · lg n$",
        "2 · links · Rₙ",
        Config::is_sound,
    )],
    presets: &[
        Preset::new(
            Gallery,
            "Down and up",
            "topology=random:12x18",
            "Pruning shrinks the network, so each iteration is cheaper than the last.",
        ),
        Preset::new(
            Example,
            "Many sources",
            "topology=path:16&labels=bit-reversal",
            "Half of the sources survive each iteration.",
        ),
        Preset::new(
            Failure,
            "Equal labels",
            "topology=path:5&labels=3,1,2,1,3",
            "A repeated label looks like a spare link, and pruning it splits the network.",
        ),
    ],
    ..Notes::NONE
};
