//! The third algorithm of Refai's survey (2015): replace a failed leader on a 2D torus, despite
//! one link failure.
//!
//! The alarm and the broadcast go both ways round each line, so one cut cannot stop them. Calls
//! and laps are acknowledged, with the paper's detours. It costs O(N) messages and O(√N) ticks.

use super::laps::{self, *};
use crate::algorithms::hypercube::refai_resilient::ONE_FAILING_LINK;
use crate::algorithms::shared::acknowledged::*;
use crate::engine::Purpose::*;
use crate::engine::Quantity::*;
use crate::engine::Rigour::*;
use crate::engine::check::assumptions::{BOUNDED_DELAY, NO_CRASHES};
use crate::engine::network::ports::Torus;
use crate::engine::*;
use crate::theory::refai;

const DETECT: Rule = Rule::new(
    "Detect",
    "Phase 1. On finding the leader dead, raise the alarm both ways along your row.",
    "{node} finds the leader dead, and raises the alarm",
);
const SPREAD: Rule = Rule::new(
    "Spread",
    "On a first alarm, pass it on along the row.",
    "the alarm reaches {node}, which passes it on",
);

static SPEC: Spec = Spec {
    id: "refai-torus-2d",
    name: "Refai 2D torus",
    citation: "Refai 2015, third algorithm",
    summary: "Alarm a row, elect in each column, then in the first row, and broadcast.",
    knows: &[Fact::Coordinates, Fact::DelayBound],
    deposes: true,
    assumptions: &[ONE_FAILING_LINK, NO_CRASHES, BOUNDED_DELAY],
    guarantee: laps::guarantee,
    kinds: KINDS,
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
    curves: &[
        Curve::new((Claim, Most), "The paper", "7N + 4√N + 5", |setup| {
            Some(refai::third_messages(setup.n()))
        }),
        Curve::new((Claim, Time), "The paper", "3√N + 7", |setup| {
            setup.is_lockstep().then(|| refai::third_steps(setup.n()))
        }),
    ],
    presets: &[
        Preset::new(
            Gallery,
            "A cut link",
            "topology=torus:5x4&starters=0&faults=link:7-12",
            "One column's lap is lost, and goes round by the next column.",
        ),
        Preset::new(
            Example,
            "One detector",
            "topology=torus:5x4&starters=random:1",
            "One row is alarmed, and that is enough to wake every column.",
        ),
        Preset::new(Example, "Everyone", "topology=torus:5x4", "Each column still makes one lap."),
        Preset::new(
            Failure,
            "A failure on a detour",
            "topology=torus:5x4&starters=0&faults=link:7-12,link:6-11",
            "Two failures are one more than it promises to survive.",
        ),
        Preset::new(
            Lesson,
            "Two cut links",
            "topology=torus:3x3&starters=0&failures=2",
            "It promises to survive one failure. Which two stop it?",
        ),
    ],
    ..Spec::on(Family::Torus2)
};

#[derive(Clone, Hash)]
pub struct Torus2 {
    sweep: Sweep<2>,
    alarmed: bool,
}

impl Plan for Torus2 {
    type Wiring = Torus;
    const SPEC: &'static Spec = &SPEC;
    const TIES: Ties = Ties::HigherNumber;
    const ACKNOWLEDGED: u8 = 1 << CALLING | 1 << LAP;

    fn new(init: Init, knows: &Knowledge) -> Self {
        Self { sweep: Sweep::new(init, knows), alarmed: false }
    }

    fn detect<C: Context<Parcel>>(&mut self, out: &mut Outbox<C, Self>) {
        self.alarmed = true;
        out.send(&DETECT, ALARM, up(1) - 1);
        self.sweep.call(out);
    }

    #[inline]
    fn handle<C: Context<Parcel>>(&mut self, step: Step, heading: Port, out: &mut Outbox<C, Self>) {
        if step == ALARM && !self.alarmed {
            self.alarmed = true;
            out.send(&SPREAD, ALARM, 1 << heading);
            self.sweep.call(out);
        } else if step == ALARM || !self.sweep.handle(step, heading, out) {
            out.rule(&KEEP);
        }
    }

    fn phase(step: Step, heading: Port) -> u8 {
        Sweep::<2>::phase(step, heading)
    }

    fn opposite(port: u8) -> u8 {
        port ^ 1
    }

    /// A column link is passed on its left, and a row link above it.
    fn detour(port: u8, attempt: u8, _: u8) -> Option<Route> {
        let aside = if port / 2 == 1 { 1 } else { 2 };
        (attempt == 1).then(|| Route::from_slice(&[aside, port, aside ^ 1]))
    }

    fn describe(&self, fields: &mut Fields) {
        self.sweep.describe(fields.flag("alarmed", self.alarmed));
    }
}
