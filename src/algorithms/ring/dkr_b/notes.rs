//! Dolev, Klawe and Rodeh's Algorithm B: formulas and ready scenarios.

use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};

pub const NOTES: Notes = Notes {
    curves: &[Curve::new(
        (Claim, Most),
        "Worst case, without its $O(n)$ term",
        "1.5 n lg n",
        |config| config.is_sound() && config.fifo,
    ).leading_term()],
    presets: &[
        Preset::new(
            Gallery,
            "Short concessions",
            "labels=1,7,8,3,5,6,4,2",
            "Only a node that loses sends a second message: 27 in all, where Peterson sends 40.",
        ),
        Preset::new(
            Extreme,
            "Hard ring",
            "labels=bit-reversal",
            "Half survive each phase. If $n$ is 4, 8, 16 and so on, that takes $1.5 n lg n + 1$ messages.",
        ).hardest(),
        Preset::new(
            Failure,
            "Equal labels",
            "labels=3,1,3,2",
            "Each node with label 3 mistakes the other 3 for its own.",
        ),
    ],
    ..Notes::NONE
};
