//! The phases that Refai's two torus algorithms share, after their alarms.
//!
//! Each alarmed node calls the head of its column (its node at height 0). The head sends a lap
//! round the column to collect the best label; the heads then do the same along the next axis
//! down, until node 0 holds the winner and broadcasts it along each axis, both ways.
//!
//! The paper starts a column's lap wherever the alarm arrived, and has candidates ignore other
//! laps, so two alarms in one column stop each other. Starting at the head makes one lap of it.

use crate::algorithms::shared::acknowledged::{LEADER, Routes, Step};
use crate::algorithms::shared::best_known::BestKnown;
use crate::author::*;

pub const CALL: Rule = rule(
    "Call",
    "Phase 2. Once alarmed or called, call up your column towards its head (the node with \
     coordinate 0), once.",
    "{node} calls towards the head of its column",
);
pub const OPEN: Rule = rule(
    "Open a lap",
    "As the head of a line, with the lines that cross it here done, send the {largest} label that \
     you know round it. That is a lap.",
    "{node} starts a lap",
);
pub const CARRY: Rule = rule(
    "Carry a lap",
    "On a lap, keep the {larger} label and pass it on, once the line that you head is done.",
    "{node} passes the lap on with the {larger} label",
);
pub const KEEP: Rule = rule(
    "Keep",
    "With nothing to send yet, just keep the {larger} label.",
    "label {label} reaches {node}, which keeps the {larger} label",
);
pub const DECIDE: Rule = rule(
    "Decide",
    "When the last lap returns to the origin, where every coordinate is 0, broadcast the winner \
     both ways along each axis.",
    "{node} now knows the winner, and broadcasts it",
);
pub const BROADCAST: Rule = rule(
    "Broadcast",
    "On first hearing the winner, send it onward, and both ways along each later axis.",
    "{node} learns that P{label} has won",
);
pub const KNOWN: Rule = rule(
    "Known",
    "On hearing it again, from the other side, do nothing.",
    "{node} already knows who has won",
);

pub const ALARM: Step = 0;
pub const CALLING: Step = 1;
pub const LAP: Step = 2;

pub const fn guarantee(_: &Config) -> Guarantee {
    Guarantee { ties: Ties::HigherNumber, ..Guarantee::BEST_KNOWN_TO_ALL }
}

/// The port that leads up `axis`, as a bit.
pub const fn up(axis: u32) -> u32 {
    1 << (2 * axis)
}

/// The phase of a step that is sent by `port`, on a torus of `axes` axes.
pub fn phase(axes: u32, step: Step, port: Port) -> u8 {
    match step {
        ALARM => 0,
        LEADER => axes as u8 + 1,
        _ => (axes - port / 2) as u8,
    }
}

/// A node of either algorithm. Each adds its own alarm.
#[derive(Clone, Hash)]
pub struct Laps<const AXES: u32> {
    pub known: BestKnown,
    /// The axes along which this node's coordinate is 0, as bits.
    heads: u8,
    /// The axes whose lap has reached this node, as bits.
    lapped: u8,
    called: bool,
}

impl<const AXES: u32> Laps<AXES> {
    const COLUMN: u32 = AXES - 1;

    pub fn new<P: Routes>(knows: &Knowledge<P>) -> Self {
        let coordinates = knows.coordinates();
        let heads = (0..AXES).map(|axis| u8::from(coordinates[axis as usize] == 0) << axis).sum();
        Self { known: BestKnown::new(knows), heads, lapped: 0, called: false }
    }

    /// Starts phase 2 here. Says whether anything was sent.
    pub fn call<P: Routes>(&mut self, cx: &mut impl Context<P>) -> bool {
        self.called = true;
        match self.heads >> Self::COLUMN {
            0 => self.known.send(&CALL, CALLING, up(Self::COLUMN), cx),
            _ => self.advance(cx),
        }
    }

    /// Handles any step but an alarm, which its sender sent by `port`. Says whether a rule applied.
    pub fn handle<P: Routes>(&mut self, step: Step, port: Port, cx: &mut impl Context<P>) -> bool {
        match step {
            CALLING => return self.call(cx),
            LAP => {
                self.lapped |= 1 << (port / 2);
                return self.advance(cx);
            }
            _ if self.known.conclude(cx) => {
                cx.rule(&BROADCAST);
                let later_axes = up(AXES) - up(port / 2 + 1);
                self.known.send(&BROADCAST, LEADER, 1 << port | later_axes, cx);
            }
            _ => cx.rule(&KNOWN),
        }
        true
    }

    fn advance<P: Routes>(&mut self, cx: &mut impl Context<P>) -> bool {
        let mut sent = false;
        for axis in (0..AXES).rev() {
            let lapped = self.lapped >> axis & 1 == 1;
            if self.heads >> axis & 1 == 0 {
                return (lapped && self.known.send(&CARRY, LAP, up(axis), cx)) || sent;
            }
            sent |= self.called && self.known.send(&OPEN, LAP, up(axis), cx);
            if !lapped {
                return sent;
            }
        }
        self.known.conclude(cx);
        self.known.send(&DECIDE, LEADER, up(AXES) - 1, cx)
    }

    pub fn describe(&self, fields: &mut Fields) {
        self.known.describe(fields);
        fields.flag("column called", self.called).bits("laps seen, by axis", self.lapped.into());
    }
}
