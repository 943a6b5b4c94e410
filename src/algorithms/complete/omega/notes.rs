//! Omega: ready scenarios.

use crate::author::{Purpose::*, *};

pub const NOTES: Notes = Notes {
    presets: &[
        Preset::new(
            Gallery,
            "The leader crashes",
            "labels=2,4,1,3&faults=crash:1@8&until=30",
            "The _heartbeats_ of P4 stop. The others suspect it, and trust P3.",
        ),
        Preset::new(
            Example,
            "A slow link",
            "labels=2,4,1,3&slow=1-3:12&until=40",
            "P3 wrongly suspects P4, so two nodes lead for a while. Then P3 learns to wait longer.",
        ),
        Preset::new(
            Failure,
            "A partition",
            "labels=2,4,1,3&faults=partition:0.1@8&until=40",
            "Each side suspects the other, and keeps a leader of its own.",
        ),
    ],
    ..Notes::NONE
};
