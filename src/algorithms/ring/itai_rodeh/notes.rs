//! Itai-Rodeh: formulas and ready scenarios.

use super::RANGE;
use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};

pub const NOTES: Notes = Notes {
    curves: &[Curve::new((Exact, Fewest), "Best case", "2n − 1", |config| {
        config.is_faultless() && RANGE.get(&config.parameters) >= config.nodes()
    })],
    presets: &[
        Preset::new(
            Gallery,
            "Breaking a tie",
            "topology=ring:6&range=3",
            "Several nodes draw the top id, find the clash, and draw again.",
        ),
        Preset::new(
            Failure,
            "One id",
            "topology=ring:4&range=1&limit=200",
            "Without chance, identical nodes stay identical for ever.",
        ),
        Preset::new(
            Lesson,
            "No round numbers",
            "topology=ring:3&range=3&rounds=false&fifo=false",
            "Can a message from an old round do harm?",
        ),
    ],
    ..Notes::NONE
};
