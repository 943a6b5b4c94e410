//! FloodMax: formulas and ready scenarios.

use super::DIAMETER;
use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};

pub const NOTES: Notes = Notes {
    curves: &[
        Curve::new((Exact, Mean), "Every run", "2 · links · d", |config| {
            config.is_faultless() && (config.everyone_starts() || config.topology.pieces() == 1)
        }),
        Curve::new((Exact, Time), "Time", "d", |config| {
            config.is_textbook() && config.is_lockstep() && config.topology.links() > 0
        }),
    ],
    pace: |config| {
        let each_round = 2.0 * config.topology.links() as f64;
        let rounds = DIAMETER.get(&config.parameters) as usize;
        (config.is_textbook() && config.is_lockstep())
            .then(|| Box::new(std::iter::repeat_n(each_round, rounds)) as _)
    },
    presets: &[
        Preset::new(
            Gallery,
            "A wave of the best label",
            "topology=grid:4x3",
            "The best label gains a _hop_ each round, but every link is busy throughout.",
        ),
        Preset::new(
            Failure,
            "Too few rounds",
            "topology=path:6&labels=6,1,2,3,4,5&diameter=3",
            "The far end decides before the news can reach it.",
        ),
    ],
};
