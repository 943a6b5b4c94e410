//! Humblet: formulas and ready scenarios.

use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};

pub const NOTES: Notes = Notes {
    curves: &[Curve::new((Bound, Most), "Bound", "4n H(⌊n/2⌋) + n − 1", |config| {
        config.is_sound() && config.fifo
    })],
    presets: &[
        Preset::new(
            Gallery,
            "Growing kingdoms",
            "labels=5,2,7,1,9,3,6,8,4",
            "Each arrow leads to a node's owner. The first to own four others wins.",
        ),
        Preset::new(
            Example,
            "One candidate",
            "topology=complete:9&starters=0",
            "Four attacks and four acceptances make a _majority_.",
        ),
        Preset::new(
            Failure,
            "Equal labels",
            "labels=1,1,1,1",
            "No attacker is stronger than its target, so all are stuck.",
        ),
    ],
    ..Notes::NONE
};
