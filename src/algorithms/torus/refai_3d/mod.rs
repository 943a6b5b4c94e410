//! The fourth algorithm of Refai's survey (2015): replace a failed leader on a 3D torus, despite
//! several link failures.
//!
//! Every message is acknowledged. The paper's phase 1 and its table of detours are missing, and
//! two of the three detours in its text lean on each other. Here each link has five detours that
//! share no link with it or with each other, the paper's first, so any five failures leave one
//! whole. It costs O(N + F) messages.

use super::laps::{self, *};
use crate::algorithms::shared::acknowledged::*;
use crate::engine::Purpose::*;
use crate::engine::Quantity::*;
use crate::engine::Rigour::*;
use crate::engine::check::assumptions::{
    Assumption, BOUNDED_DELAY, NO_CRASHES, at_most_failing_links,
};
use crate::engine::network::ports::Torus;
use crate::engine::*;
use crate::theory::refai;

const DETECT: Rule = Rule::new(
    "Detect",
    "Phase 1. On finding the leader dead, raise the alarm along X and along Y.",
    "{node} finds the leader dead, and raises the alarm",
);
const SPREAD: Rule = Rule::new(
    "Spread",
    "Pass an alarm on along Y, and along X too if it came that way; once each.",
    "the alarm reaches {node}, which passes it on",
);

fn faults(setup: &Setup) -> f64 {
    let links = setup.faults.iter().filter(|fault| matches!(fault.target, Target::Link(..)));
    links.count() as f64 + f64::from(setup.random_faults)
}

static SPEC: Spec = Spec {
    id: "refai-torus-3d",
    name: "Refai 3D torus",
    citation: "Refai 2015, fourth algorithm",
    summary: "Alarm a plane, elect along Z, then Y, then X, and broadcast; detour round any cut.",
    knows: &[Fact::Coordinates, Fact::DelayBound],
    deposes: true,
    assumptions: &[
        Assumption { text: "that at most five links fail", breach: at_most_failing_links::<5> },
        NO_CRASHES,
        BOUNDED_DELAY,
    ],
    guarantee: laps::guarantee,
    kinds: KINDS,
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
    curves: &[
        Curve::new((Claim, Most), "The paper", "8N + 4N^⅔ + 2N^⅓ + 6F", |setup| {
            Some(refai::fourth_messages(setup.n(), faults(setup)))
        }),
        Curve::new((Claim, Time), "The paper", "6N^⅓ + 5 + 3F", |setup| {
            setup.is_lockstep().then(|| refai::fourth_steps(setup.n(), faults(setup)))
        }),
    ],
    presets: &[
        Preset::new(
            Gallery,
            "A failure on a detour",
            "topology=torus:3x3x3&starters=0&faults=link:4-13,link:5-14",
            "The first detour is cut as well, so node 4 tries the other side.",
        ),
        Preset::new(
            Example,
            "One detector",
            "topology=torus:4x4x4&starters=random:1",
            "One plane is alarmed, and that is enough to wake every column.",
        ),
        Preset::new(Example, "Everyone", "topology=torus:4x4x4", "Each line still makes one lap."),
        Preset::new(
            Example,
            "A cut link",
            "topology=torus:3x3x3&starters=0&faults=link:4-13",
            "The lap goes round by +X, +Z, −X.",
        ),
        Preset::new(
            Failure,
            "A node cut off",
            "topology=torus:3x3x3&starters=0\
             &faults=link:4-13,link:10-13,link:12-13,link:13-14,link:13-16,link:13-22",
            "Six failures can isolate a node, and no detour reaches it.",
        ),
    ],
    ..Spec::on(Family::Torus3)
};

#[derive(Clone, Hash)]
pub struct Torus3(Sweep<3>);

impl Plan for Torus3 {
    type Wiring = Torus;
    const SPEC: &'static Spec = &SPEC;
    const TIES: Ties = Ties::HigherNumber;
    const ACKNOWLEDGED: u8 = !0;

    fn new(init: Init, knows: &Knowledge) -> Self {
        Self(Sweep::new(init, knows))
    }

    fn detect<C: Context<Parcel>>(&mut self, out: &mut Outbox<C, Self>) {
        out.send(&DETECT, ALARM, up(0) | up(1));
        self.0.call(out);
    }

    #[inline]
    fn handle<C: Context<Parcel>>(&mut self, step: Step, heading: Port, out: &mut Outbox<C, Self>) {
        let acted = match step {
            ALARM => out.send(&SPREAD, ALARM, 1 << heading | up(1)) | self.0.call(out),
            _ => self.0.handle(step, heading, out),
        };
        if !acted {
            out.rule(&KEEP);
        }
    }

    fn phase(step: Step, heading: Port) -> u8 {
        Sweep::<3>::phase(step, heading)
    }

    fn opposite(port: u8) -> u8 {
        port ^ 1
    }

    /// Round each of the link's four faces; then backwards, and along a diagonal neighbour's line.
    fn detour(port: u8, attempt: u8, _: u8) -> Option<Route> {
        let (first, second) = [(2, 4), (0, 4), (0, 2)][usize::from(port / 2)];
        let back = port ^ 1;
        Some(match attempt {
            1..=4 => {
                let aside = [first, first ^ 1, second, second ^ 1][usize::from(attempt - 1)];
                Route::from_slice(&[aside, port, aside ^ 1])
            }
            5 => [back, first, second, port, port, port, second ^ 1, first ^ 1, back].into(),
            _ => return None,
        })
    }

    fn describe(&self, fields: &mut Fields) {
        self.0.describe(fields);
    }
}
