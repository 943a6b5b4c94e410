//! The phases that Refai's two torus algorithms share, after their alarms.
//!
//! Each alarmed node calls the head of its column (its node at height 0). The head sends a lap
//! round the column to collect the best label; the heads then do the same along the next axis
//! down, until node 0 holds the winner and broadcasts it along each axis, both ways.
//!
//! The paper starts a column's lap wherever the alarm struck, and has candidates ignore other
//! laps, so two alarms in one column stop each other. Starting at the head makes one lap of it.

use crate::algorithms::shared::acknowledged::{LEADER, Outbox, Parcel, Plan, Step};
use crate::engine::network::ports::Torus;
use crate::engine::*;

pub const CALL: Rule = Rule::new(
    "Call",
    "Phase 2. Once alarmed or called, call up your column towards its head, once.",
    "{node} calls towards the head of its column",
);
pub const OPEN: Rule = Rule::new(
    "Open a lap",
    "As the head of a line, with the lines that cross it here done, send your best label round it.",
    "{node} starts a lap",
);
pub const CARRY: Rule = Rule::new(
    "Carry a lap",
    "On a lap, keep the larger label and send it on, once the line that you head is done.",
    "{node} sends the lap on with the larger label",
);
pub const KEEP: Rule = Rule::new(
    "Keep",
    "With nothing to send yet, just keep the larger label.",
    "{label} reaches {node}, which keeps the larger label",
);
pub const DECIDE: Rule = Rule::new(
    "Decide",
    "When the last lap returns to node 0, broadcast the winner both ways along each axis.",
    "{node} now knows the winner, and broadcasts it",
);
pub const BROADCAST: Rule = Rule::new(
    "Broadcast",
    "On first hearing the winner, send it onward, and both ways along each later axis.",
    "{node} learns that {label} has won",
);
pub const KNOWN: Rule = Rule::new(
    "Known",
    "On hearing it again, from the other side, do nothing.",
    "{node} already knows who has won",
);

pub const ALARM: Step = 0;
pub const CALLING: Step = 1;
pub const LAP: Step = 2;

pub const fn guarantee(_: &Setup) -> Guarantee {
    Guarantee { ties: Ties::HigherNumber, ..Guarantee::BEST_KNOWN_TO_ALL }
}

/// The port that leads up `axis`, as a bit.
pub const fn up(axis: u32) -> u32 {
    1 << (2 * axis)
}

#[derive(Clone, Hash)]
pub struct Sweep<const AXES: u32> {
    /// The axes along which this node's coordinate is 0, as bits.
    heads: u8,
    /// The axes whose lap has reached this node, as bits.
    lapped: u8,
    called: bool,
}

impl<const AXES: u32> Sweep<AXES> {
    const COLUMN: u32 = AXES - 1;

    pub fn new(init: Init, knows: &Knowledge) -> Self {
        let coordinates = Torus { sides: knows.sides() }.coordinates(init.address);
        let heads = (0..AXES).map(|axis| u8::from(coordinates[axis as usize] == 0) << axis).sum();
        Self { heads, lapped: 0, called: false }
    }

    pub fn phase(step: Step, heading: Port) -> u8 {
        match step {
            ALARM => 0,
            LEADER => AXES as u8 + 1,
            _ => (AXES - heading / 2) as u8,
        }
    }

    /// Starts phase 2 here. Says whether anything was sent.
    pub fn call<C: Context<Parcel>, P: Plan>(&mut self, out: &mut Outbox<C, P>) -> bool {
        self.called = true;
        match self.heads >> Self::COLUMN {
            0 => out.send(&CALL, CALLING, up(Self::COLUMN)),
            _ => self.advance(out),
        }
    }

    /// Handles anything but an alarm. Says whether a rule applied.
    #[inline]
    pub fn handle<C: Context<Parcel>, P: Plan>(
        &mut self,
        step: Step,
        heading: Port,
        out: &mut Outbox<C, P>,
    ) -> bool {
        match step {
            CALLING => return self.call(out),
            LAP => {
                self.lapped |= 1 << (heading / 2);
                return self.advance(out);
            }
            _ if out.conclude() => {
                out.rule(&BROADCAST);
                let later_axes = up(AXES) - up(heading / 2 + 1);
                out.send(&BROADCAST, LEADER, 1 << heading | later_axes);
            }
            _ => out.rule(&KNOWN),
        }
        true
    }

    fn advance<C: Context<Parcel>, P: Plan>(&mut self, out: &mut Outbox<C, P>) -> bool {
        let mut sent = false;
        for axis in (0..AXES).rev() {
            let lapped = self.lapped >> axis & 1 == 1;
            if self.heads >> axis & 1 == 0 {
                return (lapped && out.send(&CARRY, LAP, up(axis))) || sent;
            }
            sent |= self.called && out.send(&OPEN, LAP, up(axis));
            if !lapped {
                return sent;
            }
        }
        out.conclude();
        out.send(&DECIDE, LEADER, up(AXES) - 1)
    }

    pub fn describe(&self, fields: &mut Fields) {
        fields.flag("column called", self.called).bits("laps seen, by axis", self.lapped.into());
    }
}
