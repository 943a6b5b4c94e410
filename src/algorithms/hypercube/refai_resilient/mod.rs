//! The second algorithm of Refai's survey (2015): the first, made to survive one link failure.
//!
//! The paper guards each phase in a different way, and leaves gaps in each: its first two steps,
//! for one, are unguarded. Here every message of all three phases is acknowledged, and goes round
//! a face of the cube if it is not. That doubles the first algorithm's count.

mod notes;

use super::refai::*;
use crate::algorithms::shared::acknowledged::{self, *};
use crate::author::assumptions::{BOUNDED_DELAY, NO_CRASHES};
use crate::author::*;

const SPEC: Spec = Spec {
    id: "refai-hypercube-resilient",
    name: "Refai resilient hypercube",
    citation: "Refai 2015, second algorithm",
    summary: "An alarm spreads, and one node gathers and broadcasts the {largest} label. A message that is \
     not acknowledged is sent again by a _detour_.",
    knows: &[Fact::Coordinates, Fact::DelayBound],
    deposes: true,
    timing: Timing::BoundedDelays,
    assumptions: &[
        ONE_FAILING_LINK,
        Assumption::new("a second dimension to detour through", |config, _| {
            (config.nodes() == 2 && !config.is_faultless()).then(|| "there is only one".into())
        }),
        NO_CRASHES,
        BOUNDED_DELAY,
    ],
    guarantee,
    kinds: KINDS,
    bits: acknowledged::bits,
    phases: PHASES,
    rules: &[
        &DETECT,
        &SPREAD,
        &KEEP,
        &REPORT,
        &DECIDE,
        &BROADCAST,
        &ACKNOWLEDGE,
        &SETTLE,
        &DETOUR,
        &RELAY,
        &GIVE_UP,
    ],
    notes: notes::NOTES,
    ..Spec::on(Family::Hypercube)
};

pub struct RefaiResilient;

impl Protocol for RefaiResilient {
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

    fn receive(&self, me: &mut Node, from: Port, packet: Packet, cx: &mut impl Context<Self>) {
        if !acknowledged::intercept(packet, cx) {
            me.handle(packet, cx);
            acknowledged::acknowledge(from, packet, cx);
        }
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

impl Routes for RefaiResilient {
    const ACKNOWLEDGED: u8 = !0;
    const TIES: Ties = TIES;

    fn phase(step: Step, _: Port) -> u8 {
        step.min(2)
    }

    fn opposite(port: u8) -> u8 {
        port
    }

    /// Across the next dimension, across the failed one, and back.
    fn detour(port: u8, number: u8, degree: u8) -> Option<Route> {
        let aside = (port + 1) % degree;
        (number == 1 && aside != port).then(|| Route::from_slice(&[aside, port, aside]))
    }

    fn delay_bound(knows: Knowledge<Self>) -> Tick {
        knows.delay_bound()
    }
}
