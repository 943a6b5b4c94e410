//! Omega: ready scenarios.

use crate::author::{Purpose::*, *};

pub const NOTES: Notes = Notes {
    presets: &[
        Preset::new(
            Gallery,
            "The leader crashes",
            "labels=2,4,1,3&faults=crash:1@8&until=30",
            "The heartbeats of 4 stop. The others suspect it, and trust 3.",
        ),
        Preset::new(
            Example,
            "A slow link",
            "labels=2,4,1,3&slow=1-3:12&until=40",
            "3 wrongly suspects 4, so two nodes lead for a while. Then 3 learns to wait longer.",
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
