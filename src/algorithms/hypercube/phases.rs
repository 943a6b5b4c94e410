//! The three phases of Refai's hypercube algorithms.
//!
//! 1. The alarm spreads dimension by dimension, and crosses the top one into the other half.
//! 2. That half reduces its candidates towards its lowest address.
//! 3. That node broadcasts the winner.
//!
//! The paper has a node drop the earlier of two steps, which can stall. Here phase 1 is always
//! finished, and an upper-half node that has itself crossed the top dimension leaves phase 2 to
//! the lower half, which its alarm is sure to reach.

use crate::algorithms::shared::acknowledged::{LEADER, Outbox, Parcel, Plan, Step};
use crate::engine::{Context, Fields, Port, Rule, Ties};

pub const DETECT: Rule = Rule::new(
    "Detect",
    "Phase 1. On finding the leader dead, send your label across every dimension.",
    "{node} finds the leader dead, and raises the alarm",
);
pub const SPREAD: Rule = Rule::new(
    "Spread",
    "On an alarm, keep the larger label, and send it across each higher dimension not yet used.",
    "{label} reaches {node}, which spreads the alarm",
);
pub const KEEP: Rule = Rule::new(
    "Keep",
    "With nothing to send yet, just keep the larger label.",
    "{label} reaches {node}, which keeps the larger label",
);
pub const REPORT: Rule = Rule::new(
    "Report",
    "Phase 2. Once the other half and all your children are heard, report to your parent.",
    "{node} has heard from everyone below it, and reports",
);
pub const DECIDE: Rule = Rule::new(
    "Decide",
    "Phase 3. The half's lowest address has no parent: it broadcasts the winner.",
    "{node} now knows the winner, and broadcasts it",
);
pub const BROADCAST: Rule = Rule::new(
    "Broadcast",
    "On the winner's name, note it, and send it across each higher dimension.",
    "{node} learns that {label} has won",
);

pub const PHASES: &[&str] = &["spread", "reduce", "broadcast"];
pub const TIES: Ties = Ties::MoreOnesThenHigherNumber;

const ALARM: Step = 0;
const REDUCE: Step = 1;

pub fn phase(step: Step) -> u8 {
    step.min(2)
}

#[derive(Clone, Hash, Default)]
pub struct Phases {
    /// The dimensions that phase 2 has been heard across: the top one, and the children's.
    heard: u32,
}

impl Phases {
    pub fn detect<C: Context<Parcel>, P: Plan>(&mut self, out: &mut Outbox<C, P>) {
        if !out.send(&DETECT, ALARM, from(0, out.degree())) {
            out.rule(&DECIDE);
            out.conclude();
        }
    }

    #[inline]
    pub fn handle<C: Context<Parcel>, P: Plan>(
        &mut self,
        step: Step,
        dimension: Port,
        out: &mut Outbox<C, P>,
    ) {
        let higher = from(dimension + 1, out.degree());
        let acted = match step {
            LEADER => {
                out.conclude();
                out.rule(&BROADCAST);
                out.send(&BROADCAST, LEADER, higher);
                true
            }
            ALARM if higher != 0 => out.send(&SPREAD, ALARM, higher),
            _ => {
                self.heard |= 1 << dimension;
                self.reduce(out)
            }
        };
        if !acted {
            out.rule(&KEEP);
        }
    }

    fn reduce<C: Context<Parcel>, P: Plan>(&mut self, out: &mut Outbox<C, P>) -> bool {
        let top = out.degree() - 1;
        let within_half = out.address() & !(1 << top);
        let children_from = u32::BITS - within_half.leading_zeros();
        let left_to_lower_half = out.address() != within_half && out.has_sent(ALARM, top);
        if self.heard != from(children_from, top + 1) || left_to_lower_half {
            return false;
        }
        if within_half != 0 {
            return out.send(&REPORT, REDUCE, 1 << within_half.ilog2());
        }
        out.conclude();
        out.send(&DECIDE, LEADER, from(0, top + 1))
    }

    pub fn describe(&self, fields: &mut Fields) {
        fields.bits("phase 2 heard across dimensions", self.heard);
    }
}

/// The dimensions `first..end`, as bits.
fn from(first: u32, end: u32) -> u32 {
    (1 << end) - (1 << first)
}
