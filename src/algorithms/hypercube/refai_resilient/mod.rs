//! The second algorithm of Refai's survey (2015): the first, made to survive one link failure.
//!
//! The paper guards each phase in a different way, and leaves gaps in each: its first two steps,
//! for one, are unguarded. Here every message of all three phases is acknowledged, and goes round
//! a face of the cube if it is not. That doubles the first algorithm's count.

use super::phases::*;
use super::refai::{Cube, guarantee};
use crate::algorithms::shared::acknowledged::*;
use crate::engine::Purpose::*;
use crate::engine::Quantity::*;
use crate::engine::Rigour::*;
use crate::engine::check::assumptions::{
    Assumption, BOUNDED_DELAY, NO_CRASHES, at_most_failing_links,
};
use crate::engine::*;
use crate::theory::refai;

pub type Resilient = Cube<true>;

pub const ONE_FAILING_LINK: Assumption =
    Assumption { text: "that at most one link fails", breach: at_most_failing_links::<1> };

pub static SPEC: Spec = Spec {
    id: "refai-hypercube-resilient",
    name: "Refai resilient hypercube",
    citation: "Refai 2015, second algorithm",
    summary: "The hypercube election with acknowledgements, and a detour round a failed link.",
    knows: &[Fact::Coordinates, Fact::DelayBound],
    deposes: true,
    assumptions: &[
        ONE_FAILING_LINK,
        Assumption {
            text: "a second dimension to detour through",
            breach: |setup, _| {
                (setup.nodes() == 2 && !setup.is_faultless()).then(|| "there is only one".into())
            },
        },
        NO_CRASHES,
        BOUNDED_DELAY,
    ],
    guarantee,
    kinds: KINDS,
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
    curves: &[
        Curve::new((Claim, Most), "The paper", "3N lg N + 3N − 5", |setup| {
            Some(refai::second_messages(setup.n()))
        }),
        Curve::new((Claim, Time), "The paper", "7 lg N − 7", |setup| {
            setup.is_lockstep().then(|| refai::second_steps(setup.n()))
        }),
    ],
    presets: &[
        Preset::new(
            Gallery,
            "A cut link",
            "topology=hypercube:3&starters=0&faults=link:0-1",
            "Node 0 gets no acknowledgement, and goes round a face of the cube.",
        ),
        Preset::new(
            Example,
            "One detector",
            "topology=hypercube:4&starters=random:1",
            "Every message is acknowledged.",
        ),
        Preset::new(Example, "Everyone", "topology=hypercube:4", "Phase 1 now uses every link."),
        Preset::new(
            Failure,
            "A failure on a detour",
            "topology=hypercube:3&starters=0&faults=link:0-1,link:2-3",
            "Two failures are one more than it promises to survive.",
        ),
    ],
    ..Spec::on(Family::Hypercube)
};

/// Across the next dimension, across the failed one, and back.
pub fn detour(port: u8, attempt: u8, degree: u8) -> Option<Route> {
    let aside = (port + 1) % degree;
    (attempt == 1 && aside != port).then(|| Route::from_slice(&[aside, port, aside]))
}
