//! Saturation: formulas and ready scenarios.

use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};

fn on_a_sound_tree(config: &Config) -> bool {
    let topology = &config.topology;
    config.is_sound() && topology.links() + 1 == u64::from(config.nodes()) && topology.pieces() == 1
}

pub const NOTES: Notes = Notes {
    curves: &[
        Curve::new((Exact, Mean), "Everyone starts", "4n − 4", |config| {
            on_a_sound_tree(config) && config.everyone_starts()
        }),
        Curve::new((Exact, Mean), "One starts", "3n − 3", |config| {
            on_a_sound_tree(config) && config.one_starts()
        }),
        Curve::new((Bound, Most), "Bound", "4n − 4", |config| {
            on_a_sound_tree(config) && !config.everyone_starts() && !config.one_starts()
        }),
    ],
    presets: &[
        Preset::new(
            Gallery,
            "In from the leaves",
            "topology=random:12x11&starters=random:1",
            "Each arrow leads to a parent. Where two arrows meet, both nodes have heard from everyone.",
        ),
        Preset::new(
            Example,
            "Everyone starts",
            "topology=tree:15",
            "Every link carries two wake-ups, which makes $4n − 4$ messages in all.",
        ),
        Preset::new(
            Failure,
            "A cycle",
            "topology=graph:0-1,1-2,2-3,3-0,0-4,2-5",
            "Each node on the cycle waits for two neighbours, so none of them reports.",
        ),
    ],
    ..Notes::NONE
};
