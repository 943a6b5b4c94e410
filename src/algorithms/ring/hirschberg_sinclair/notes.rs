//! Hirschberg-Sinclair: formulas and ready scenarios.

use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};

pub const NOTES: Notes = Notes {
    curves: &[Curve::new((Bound, Most), "Upper bound", "8n + 8⌈n lg n⌉", Config::is_sound)],
    presets: &[
        Preset::new(
            Gallery,
            "Doubling probes",
            "topology=ring:16&labels=bit-reversal",
            "Half of the _candidates_ survive each phase, and probe twice as far in the next.",
        ),
        Preset::new(Extreme, "Easy ring", "labels=ascending", "Only one survives the first phase."),
        Preset::new(
            Extreme,
            "Hard ring",
            "labels=bit-reversal",
            "_Candidates_ are evenly spread in every phase.",
        )
        .hardest(),
        Preset::new(
            Failure,
            "Equal labels",
            "labels=4,1,4,2,3",
            "Each node with label 4 mistakes the other's probe for its own.",
        ),
    ],
    ..Notes::NONE
};
