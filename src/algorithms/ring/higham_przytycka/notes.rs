//! Higham and Przytycka: formulas and ready scenarios.

use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};

pub const NOTES: Notes = Notes {
    curves: &[Curve::new(
        (Claim, Most),
        "Bound, without its $O(n)$ term",
        "1.271 n lg n",
        |config| config.is_sound() && config.fifo,
    )
    .leading_term()],
    presets: &[
        Preset::new(
            Gallery,
            "Early promotion",
            "labels=1,7,8,3,5,6,4,2",
            "Small labels win the odd rounds, and large ones the even rounds: 28 messages.",
        ),
        Preset::new(
            Example,
            "A descending ring",
            "topology=ring:16&labels=descending",
            "Only label 1 survives the first round, so this takes $2n$ messages.",
        ),
        Preset::new(
            Failure,
            "Equal labels",
            "labels=1,2,1,2",
            "Each node with label 1 mistakes the other 1 for its own.",
        ),
    ],
    ..Notes::NONE
};
