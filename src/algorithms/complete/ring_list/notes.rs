//! The ring with a list: formulas and ready scenarios.

use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};

fn analysed(config: &Config) -> bool {
    config.is_sound() && config.nodes() > 1 && config.schedule.is_empty() && config.slow.is_empty()
}

pub const NOTES: Notes = Notes {
    curves: &[
        Curve::new((Exact, Mean), "One starter", "4n", |config| {
            analysed(config) && config.one_starts()
        }),
        Curve::new((Exact, Mean), "Everyone starts", "4n²", |config| {
            analysed(config) && config.everyone_starts()
        }),
    ],
    presets: &[
        Preset::new(
            Gallery,
            "The leader has crashed",
            "labels=0,1,2,3,4,5,6,7&starters=3&faults=crash:7",
            "P6 gets no _acknowledgement_ from P7, and steps over it. So P6 wins.",
        ),
        Preset::new(
            Example,
            "Two elections at once",
            "labels=0,1,2,3,4,5,6,7&starters=3,6&faults=crash:7",
            "Both lists go all the way round, and both name the same winner.",
        ),
        Preset::new(
            Failure,
            "The winner crashes too soon",
            "labels=0,1,2,3,4,5,6,7&starters=3&faults=crash:7@6",
            "P7 crashes after it has joined the list, so a node that is down is announced.",
        ),
    ],
    ..Notes::NONE
};
