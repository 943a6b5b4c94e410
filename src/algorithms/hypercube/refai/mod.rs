//! The first algorithm of Refai's survey (2015): replace a failed leader on a hypercube.
//!
//! It assumes reliable links. One detector costs 5N/2 − 3 messages and at most 3 lg N − 1 ticks.
//! The paper's "time steps" formula is in fact its message count when everyone detects.
//!
//! 1. The alarm spreads dimension by dimension, and crosses the top one into the other half.
//! 2. That half reduces its candidates towards its lowest address.
//! 3. That node broadcasts the winner.
//!
//! The paper has a node drop the earlier of two steps, which can stall. Here phase 1 is always
//! finished, and an upper-half node that has itself crossed the top dimension leaves phase 2 to
//! the lower half, which its alarm is sure to reach.

mod notes;

use crate::algorithms::shared::acknowledged::{self, KINDS, LEADER, Packet, Route, Routes, Step};
use crate::algorithms::shared::best_known::BestKnown;
use crate::author::assumptions::{NO_CRASHES, RELIABLE_LINKS};
use crate::author::*;

pub const DETECT: Rule = rule(
    "Detect",
    "Phase 1. On finding that the leader has failed, send your label across every _dimension_.",
    "{node} finds that the leader has failed, and raises the alarm",
);
pub const SPREAD: Rule = rule(
    "Spread",
    "On an alarm, keep the {larger} label, and send it across each higher _dimension_ not yet used.",
    "label {label} reaches {node}, which spreads the alarm",
);
pub const KEEP: Rule = rule(
    "Keep",
    "With nothing to send yet, just keep the {larger} label.",
    "label {label} reaches {node}, which keeps the {larger} label",
);
pub const REPORT: Rule = rule(
    "Report",
    "Phase 2. Once the other half and all your children are heard, report to your parent.",
    "{node} has heard from everyone below it, and reports",
);
pub const DECIDE: Rule = rule(
    "Decide",
    "Phase 3. The half's lowest address has no parent: it broadcasts the winner.",
    "{node} now knows the winner, and broadcasts it",
);
pub const BROADCAST: Rule = rule(
    "Broadcast",
    "On the winner's name, note it, and send it across each higher _dimension_.",
    "{node} learns that P{label} has won",
);

pub const PHASES: &[&str] = &["spread", "reduce", "broadcast"];
pub const TIES: Ties = Ties::MoreOnesThenHigherNumber;

pub const fn guarantee(_: &Config) -> Guarantee {
    Guarantee { ties: TIES, ..Guarantee::BEST_KNOWN_TO_ALL }
}

const SPEC: Spec = Spec {
    id: "refai-hypercube",
    name: "Refai hypercube",
    citation: "Refai 2015, first algorithm",
    summary: "An alarm spreads through the cube. Then one half of it gathers the {largest} label at one \
     node, which broadcasts it.",
    knows: &[Fact::Coordinates],
    deposes: true,
    assumptions: &[RELIABLE_LINKS, NO_CRASHES],
    guarantee,
    kinds: KINDS.split_at(2).0,
    bits: acknowledged::bits,
    phases: PHASES,
    rules: &[&DETECT, &SPREAD, &KEEP, &REPORT, &DECIDE, &BROADCAST],
    notes: notes::NOTES,
    ..Spec::on(Family::Hypercube)
};

const ALARM: Step = 0;
const REDUCE: Step = 1;

#[derive(Clone, Hash)]
pub struct Node {
    pub known: BestKnown,
    /// The dimensions that phase 2 has been heard across: the top one, and the children's.
    heard: u32,
}

/// The handlers are on the node, since the resilient algorithm has the same ones.
impl Node {
    pub fn new<P: Routes>(knows: &Knowledge<P>) -> Self {
        Self { known: BestKnown::new(knows), heard: 0 }
    }

    pub fn detect<P: Routes>(&mut self, cx: &mut impl Context<P>) {
        self.known.detect();
        if !self.known.send(&DETECT, ALARM, dimensions(0, cx.knows().degree()), cx) {
            cx.rule(&DECIDE);
            self.known.conclude(cx);
        }
    }

    pub fn handle<P: Routes>(&mut self, packet: Packet, cx: &mut impl Context<P>) {
        self.known.hear::<P>(packet.best);
        let dimension = u32::from(packet.attempt.port);
        let higher = dimensions(dimension + 1, cx.knows().degree());
        let acted = match packet.attempt.step {
            LEADER => {
                cx.rule(&BROADCAST);
                self.known.conclude(cx);
                self.known.send(&BROADCAST, LEADER, higher, cx);
                true
            }
            ALARM if higher != 0 => self.known.send(&SPREAD, ALARM, higher, cx),
            _ => {
                self.heard |= 1 << dimension;
                self.reduce(cx)
            }
        };
        if !acted {
            cx.rule(&KEEP);
        }
    }

    fn reduce<P: Routes>(&mut self, cx: &mut impl Context<P>) -> bool {
        let address = cx.knows().address();
        let top = cx.knows().degree() - 1;
        let within_half = address & !(1 << top);
        let children_from = u32::BITS - within_half.leading_zeros();
        let left_to_lower_half = address != within_half && self.known.has_sent(ALARM, top);
        if self.heard != dimensions(children_from, top + 1) || left_to_lower_half {
            return false;
        }
        if within_half != 0 {
            return self.known.send(&REPORT, REDUCE, 1 << within_half.ilog2(), cx);
        }
        self.known.conclude(cx);
        self.known.send(&DECIDE, LEADER, dimensions(0, top + 1), cx)
    }

    pub fn describe(&self, fields: &mut Fields) {
        self.known.describe(fields);
        fields.bits("phase 2 heard across dimensions", self.heard);
    }
}

/// The dimensions `first..end`, as bits.
fn dimensions(first: u32, end: u32) -> u32 {
    (1 << end) - (1 << first)
}

pub struct RefaiHypercube;

impl Protocol for RefaiHypercube {
    type Node = Node;
    type Message = Packet;
    type Wiring = Hypercube;
    const SPEC: Spec = SPEC;
    const HINTS: Hints<Self> = acknowledged::hints();

    fn init(&self, knows: Knowledge<Self>) -> Node {
        Node::new(&knows)
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        me.detect(cx);
    }

    fn receive(&self, me: &mut Node, _: Port, packet: Packet, cx: &mut impl Context<Self>) {
        me.handle(packet, cx);
    }

    fn status(&self, me: &Node) -> Status {
        me.known.status()
    }

    fn describe(&self, me: &Node, fields: &mut Fields) {
        me.describe(fields);
    }
}

impl Routes for RefaiHypercube {
    const ACKNOWLEDGED: u8 = 0;
    const TIES: Ties = TIES;

    fn phase(step: Step, _: Port) -> u8 {
        step.min(2)
    }

    fn opposite(port: u8) -> u8 {
        port
    }

    fn detour(_: u8, _: u8, _: u8) -> Option<Route> {
        None
    }

    fn delay_bound(_: Knowledge<Self>) -> Tick {
        unreachable!("nothing is acknowledged")
    }
}
