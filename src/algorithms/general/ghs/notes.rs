//! Gallager, Humblet and Spira: formulas and ready scenarios.

use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};

pub fn repeated_weight(config: &Config) -> Option<i64> {
    let mut weights = config.topology.listed_weights()?.to_vec();
    weights.sort();
    weights.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0])
}

pub const NOTES: Notes = Notes {
    curves: &[Curve::new((Bound, Most), "Bound", "2 · links + 5n lg n", |config| {
        config.is_sound() && config.fifo && repeated_weight(config).is_none()
    })],
    presets: &[
        Preset::new(
            Gallery,
            "Fragments merge",
            "topology=grid:4x3&seed=2",
            "Each fragment takes its lightest link out, until one tree is left.",
        ),
        Preset::new(
            Example,
            "A triangle",
            "topology=graph:0-1:1,1-2:2,0-2:3",
            "Two nodes merge, the third is absorbed, and the heaviest link is rejected: 13 messages.",
        ),
        Preset::new(
            Example,
            "Two levels",
            "topology=graph:0-1:1,1-2:3,2-3:2,0-3:4",
            "Two pairs form, and then merge over the link of weight 3: 32 messages.",
        ),
        Preset::new(
            Failure,
            "Equal weights",
            "topology=graph:0-1:1,1-2:5,2-3:1",
            "Two fragments get the same name, so each mistakes the other for itself.",
        ),
    ],
    ..Notes::NONE
};
