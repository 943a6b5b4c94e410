//! The first algorithm of Refai's survey (2015): replace a failed leader on a hypercube.
//!
//! It assumes reliable links. One detector costs 5N/2 − 3 messages and at most 3 lg N − 1 ticks.
//! The paper's "time steps" formula is in fact its message count when everyone detects.

use super::phases::{self, *};
use crate::algorithms::shared::acknowledged::{KINDS, Outbox, Parcel, Plan, Route, Step};
use crate::algorithms::shared::sleepers::one_starter;
use crate::engine::Purpose::*;
use crate::engine::Quantity::*;
use crate::engine::Rigour::*;
use crate::engine::check::assumptions::{NO_CRASHES, RELIABLE_LINKS};
use crate::engine::network::ports::Hypercube;
use crate::engine::*;
use crate::theory::refai;

pub const fn guarantee(_: &Setup) -> Guarantee {
    Guarantee { ties: TIES, ..Guarantee::BEST_KNOWN_TO_ALL }
}

fn one_detector(setup: &Setup) -> bool {
    one_starter(setup) && setup.is_faultless() && setup.nodes() > 1
}

static SPEC: Spec = Spec {
    id: "refai-hypercube",
    name: "Refai hypercube",
    citation: "Refai 2015, first algorithm",
    summary: "Spread the alarm, reduce one half to a single node, and broadcast the winner.",
    knows: &[Fact::Coordinates],
    deposes: true,
    assumptions: &[RELIABLE_LINKS, NO_CRASHES],
    guarantee,
    kinds: KINDS.split_at(2).0,
    phases: PHASES,
    rules: &[&DETECT, &SPREAD, &KEEP, &REPORT, &DECIDE, &BROADCAST],
    curves: &[
        Curve::new((Exact, Mean), "One detector", "5N/2 − 3", |setup| {
            one_detector(setup).then(|| refai::first_messages(setup.n()))
        }),
        Curve::new((Bound, Most), "Any detectors", "N lg N + 3N/2 − 2", |setup| {
            (setup.is_faultless() && !one_detector(setup))
                .then(|| refai::first_steps(setup.n()).max(0.0))
        }),
        Curve::new((Claim, Most), "The paper, one detector", "5N/2 − 3", |setup| {
            (!setup.is_faultless() && one_starter(setup)).then(|| refai::first_messages(setup.n()))
        }),
        Curve::new((Claim, Most), "The paper, all detecting", "N lg N + 3N/2 − 2", |setup| {
            (!setup.is_faultless() && !one_starter(setup)).then(|| refai::first_steps(setup.n()))
        }),
        Curve::new((Bound, Time), "Time", "3 lg N − 1", |setup| {
            (one_detector(setup) && setup.is_lockstep()).then(|| 3.0 * libm::log2(setup.n()) - 1.0)
        }),
    ],
    presets: &[
        Preset::new(
            Gallery,
            "One detector",
            "topology=hypercube:4&starters=random:1",
            "The alarm doubles across each dimension; then one half funnels into a single node.",
        ),
        Preset::new(Example, "Everyone", "topology=hypercube:4", "Phase 1 now uses every link."),
        Preset::new(
            Example,
            "The paper's 64 nodes",
            "topology=hypercube:6&starters=random:1",
            "157 messages, as the paper says.",
        ),
        Preset::new(
            Failure,
            "A cut link",
            "topology=hypercube:4&starters=0&faults=link:0-1",
            "Nothing is acknowledged, so one lost message stalls the election.",
        ),
        Preset::new(
            Lesson,
            "One cut link",
            "topology=hypercube:3&starters=0&failures=1",
            "Any one link may fail, at any moment.",
        ),
    ],
    ..Spec::on(Family::Hypercube)
};

/// The hypercube's phases, with or without acknowledgements.
#[derive(Clone, Hash)]
pub struct Cube<const RESILIENT: bool>(Phases);

pub type Plain = Cube<false>;

impl<const RESILIENT: bool> Plan for Cube<RESILIENT> {
    type Wiring = Hypercube;
    const SPEC: &'static Spec = if RESILIENT { &super::refai_resilient::SPEC } else { &SPEC };
    const TIES: Ties = TIES;
    const ACKNOWLEDGED: u8 = if RESILIENT { !0 } else { 0 };

    fn new(_: Init, _: &Knowledge) -> Self {
        Self(Phases::default())
    }

    fn detect<C: Context<Parcel>>(&mut self, out: &mut Outbox<C, Self>) {
        self.0.detect(out);
    }

    #[inline]
    fn handle<C: Context<Parcel>>(&mut self, step: Step, heading: Port, out: &mut Outbox<C, Self>) {
        self.0.handle(step, heading, out);
    }

    fn phase(step: Step, _: Port) -> u8 {
        phases::phase(step)
    }

    fn opposite(port: u8) -> u8 {
        port
    }

    fn detour(port: u8, attempt: u8, degree: u8) -> Option<Route> {
        super::refai_resilient::detour(port, attempt, degree)
    }

    fn describe(&self, fields: &mut Fields) {
        self.0.describe(fields);
    }
}
