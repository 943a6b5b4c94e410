//! The third algorithm of Refai's survey (2015): replace a failed leader on a 2D torus, despite
//! one link failure.
//!
//! The alarm and the broadcast go both ways round each line, so one cut cannot stop them. Calls
//! and laps are acknowledged, with the paper's detours. It costs O(N) messages and O(√N) ticks.

mod notes;

use super::laps::{self, *};
use crate::algorithms::shared::acknowledged::{self, *};
use crate::author::assumptions::{BOUNDED_DELAY, NO_CRASHES};
use crate::author::*;

const DETECT: Rule = rule(
    "Detect",
    "Phase 1. On finding that the leader has failed, raise the alarm both ways along your row.",
    "{node} finds that the leader has failed, and raises the alarm",
);
const SPREAD: Rule = rule(
    "Spread",
    "On a first alarm, pass it on along the row.",
    "the alarm reaches {node}, which passes it on",
);

const SPEC: Spec = Spec {
    id: "refai-torus-2d",
    name: "Refai 2D torus",
    citation: "Refai 2015, third algorithm",
    summary: "An alarm spreads along a row. Each column finds its {largest} label, the first row finds the \
     {largest} of those, and it is broadcast.",
    knows: &[Fact::Coordinates, Fact::DelayBound],
    deposes: true,
    timing: Timing::BoundedDelays,
    assumptions: &[ONE_FAILING_LINK, NO_CRASHES, BOUNDED_DELAY],
    guarantee: laps::guarantee,
    kinds: KINDS,
    bits: acknowledged::bits,
    phases: &["alarm", "columns", "first row", "broadcast"],
    rules: &[
        &DETECT,
        &SPREAD,
        &CALL,
        &OPEN,
        &CARRY,
        &KEEP,
        &DECIDE,
        &BROADCAST,
        &KNOWN,
        &ACKNOWLEDGE,
        &SETTLE,
        &DETOUR,
        &RELAY,
        &GIVE_UP,
    ],
    notes: notes::NOTES,
    ..Spec::on(Family::Torus2)
};

#[derive(Clone, Hash)]
pub struct Node {
    laps: Laps<2>,
    alarmed: bool,
}

pub struct RefaiTorus2;

impl Protocol for RefaiTorus2 {
    type Node = Node;
    type Message = Packet;
    type Wiring = TorusWiring<2>;
    const SPEC: Spec = SPEC;
    const HINTS: Hints<Self> = acknowledged::hints();

    fn init(&self, knows: Knowledge<Self>) -> Node {
        Node { laps: Laps::new(&knows), alarmed: false }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        me.alarmed = true;
        me.laps.known.detect();
        me.laps.known.send(&DETECT, ALARM, up(1) - 1, cx);
        me.laps.call(cx);
    }

    fn receive(&self, me: &mut Node, from: Port, packet: Packet, cx: &mut impl Context<Self>) {
        if acknowledged::intercept(packet, cx) {
            return;
        }
        let step = packet.attempt.step;
        let port = Port::from(packet.attempt.port);
        me.laps.known.hear::<Self>(packet.best);
        if step == ALARM && !me.alarmed {
            me.alarmed = true;
            me.laps.known.send(&SPREAD, ALARM, 1 << port, cx);
            me.laps.call(cx);
        } else if step == ALARM || !me.laps.handle(step, port, cx) {
            cx.rule(&KEEP);
        }
        acknowledged::acknowledge(from, packet, cx);
    }

    fn timeout(&self, me: &mut Node, timer: Timer, cx: &mut impl Context<Self>) {
        me.laps.known.retry(timer, cx);
    }

    fn status(&self, me: &Node) -> Status {
        me.laps.known.status()
    }

    fn describe(&self, me: &Node, fields: &mut Fields) {
        me.laps.describe(fields);
        fields.flag("alarmed", me.alarmed);
    }
}

impl Routes for RefaiTorus2 {
    const ACKNOWLEDGED: u8 = 1 << CALLING | 1 << LAP;
    const TIES: Ties = Ties::HigherNumber;

    fn phase(step: Step, port: Port) -> u8 {
        laps::phase(2, step, port)
    }

    fn opposite(port: u8) -> u8 {
        port ^ 1
    }

    /// A column link is passed on its left, and a row link above it.
    fn detour(port: u8, number: u8, _: u8) -> Option<Route> {
        let aside = if port / 2 == 1 { 1 } else { 2 };
        (number == 1).then(|| Route::from_slice(&[aside, port, aside ^ 1]))
    }

    fn delay_bound(knows: Knowledge<Self>) -> Tick {
        knows.delay_bound()
    }
}
