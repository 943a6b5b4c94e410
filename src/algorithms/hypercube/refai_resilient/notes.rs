//! Refai's second algorithm: formulas and ready scenarios.

use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};

pub const NOTES: Notes = Notes {
    curves: &[
        Curve::new((Claim, Most), "The paper", "3N lg N + 3N − 5", |_| true),
        Curve::new((Claim, Time), "The paper", "7 lg N − 7", Config::is_lockstep),
    ],
    presets: &[
        Preset::new(
            Gallery,
            "Ready for a cut",
            "topology=hypercube:3&starters=0",
            "Cut any one link. The sender gets no _acknowledgement_, and goes round a face of the cube.",
        ),
        Preset::new(
            Example,
            "A cut link",
            "topology=hypercube:3&starters=0&faults=link:0-1",
            "The node at 000 gets no acknowledgement, and sends its message round a face of the \
             cube.",
        ),
        Preset::new(
            Example,
            "One detector",
            "topology=hypercube:4&starters=random:1",
            "Every message is acknowledged.",
        ),
        Preset::new(Example, "Everyone", "topology=hypercube:4", "Phase 1 now uses every link."),
        Preset::new(
            Failure,
            "A failure on a detour",
            "topology=hypercube:3&starters=0&faults=link:0-1,link:2-3",
            "Two failures are one more than it promises to survive.",
        ),
    ],
    ..Notes::NONE
};
