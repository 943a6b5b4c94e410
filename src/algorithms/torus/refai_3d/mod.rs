//! The fourth algorithm of Refai's survey (2015): replace a failed leader on a 3D torus, despite
//! several link failures.
//!
//! Every message is acknowledged. The paper's phase 1 and its table of detours are missing, and
//! two of the three detours in its text lean on each other. Here each link has five detours that
//! share no link with it or with each other, the paper's first, so any five failures leave one
//! whole. It costs O(N + F) messages.

mod notes;

use super::laps::{self, *};
use crate::algorithms::shared::acknowledged::{self, *};
use crate::author::assumptions::{BOUNDED_DELAY, NO_CRASHES, at_most_failing_links};
use crate::author::*;

const DETECT: Rule = rule(
    "Detect",
    "Phase 1. On finding that the leader has failed, raise the alarm along X and along Y.",
    "{node} finds that the leader has failed, and raises the alarm",
);
const SPREAD: Rule = rule(
    "Spread",
    "Pass an alarm on along Y, and along X too if it came that way; once each.",
    "the alarm reaches {node}, which passes it on",
);

const SPEC: Spec = Spec {
    id: "refai-torus-3d",
    name: "Refai 3D torus",
    citation: "Refai 2015, fourth algorithm",
    summary: "An alarm spreads over a plane. The {largest} label is gathered along Z, then Y, then X, and \
     broadcast. _Detours_ go round cut links.",
    knows: &[Fact::Coordinates, Fact::DelayBound],
    deposes: true,
    timing: Timing::BoundedDelays,
    assumptions: &[
        Assumption::new("that at most five links fail", at_most_failing_links::<5>),
        NO_CRASHES,
        BOUNDED_DELAY,
    ],
    guarantee: laps::guarantee,
    kinds: KINDS,
    bits: acknowledged::bits,
    phases: &["alarm", "along Z", "along Y", "along X", "broadcast"],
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
    ..Spec::on(Family::Torus3)
};

type Node = Laps<3>;

pub struct RefaiTorus3;

impl Protocol for RefaiTorus3 {
    type Node = Node;
    type Message = Packet;
    type Wiring = TorusWiring<3>;
    const SPEC: Spec = SPEC;
    const HINTS: Hints<Self> = acknowledged::hints();

    fn init(&self, knows: Knowledge<Self>) -> Node {
        Laps::new(&knows)
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        me.known.detect();
        me.known.send(&DETECT, ALARM, up(0) | up(1), cx);
        me.call(cx);
    }

    fn receive(&self, me: &mut Node, from: Port, packet: Packet, cx: &mut impl Context<Self>) {
        if acknowledged::intercept(packet, cx) {
            return;
        }
        let step = packet.attempt.step;
        let port = Port::from(packet.attempt.port);
        me.known.hear::<Self>(packet.best);
        let acted = match step {
            ALARM => me.known.send(&SPREAD, ALARM, 1 << port | up(1), cx) | me.call(cx),
            _ => me.handle(step, port, cx),
        };
        if !acted {
            cx.rule(&KEEP);
        }
        acknowledged::acknowledge(from, packet, cx);
    }

    fn timeout(&self, me: &mut Node, timer: Timer, cx: &mut impl Context<Self>) {
        me.known.retry(timer, cx);
    }

    fn status(&self, me: &Node) -> Status {
        me.known.status()
    }

    fn describe(&self, me: &Node, fields: &mut Fields) {
        me.describe(fields);
    }
}

impl Routes for RefaiTorus3 {
    const ACKNOWLEDGED: u8 = !0;
    const TIES: Ties = Ties::HigherNumber;

    fn phase(step: Step, port: Port) -> u8 {
        laps::phase(3, step, port)
    }

    fn opposite(port: u8) -> u8 {
        port ^ 1
    }

    /// Round each of the link's four faces; then backwards, and along a diagonal neighbour's line.
    fn detour(port: u8, number: u8, _: u8) -> Option<Route> {
        let (first, second) = [(2, 4), (0, 4), (0, 2)][usize::from(port / 2)];
        let back = port ^ 1;
        Some(match number {
            1..=4 => {
                let aside = [first, first ^ 1, second, second ^ 1][usize::from(number - 1)];
                Route::from_slice(&[aside, port, aside ^ 1])
            }
            5 => [back, first, second, port, port, port, second ^ 1, first ^ 1, back].into(),
            _ => return None,
        })
    }

    fn delay_bound(knows: Knowledge<Self>) -> Tick {
        knows.delay_bound()
    }
}
