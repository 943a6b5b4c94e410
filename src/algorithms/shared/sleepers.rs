//! Whether a node that a message wakes joins the contest. It is always the first parameter.

use crate::engine::{Guarantee, Knowledge, Parameter, Setup, Starters, Values, Winner};

pub const SLEEPERS: Parameter = Parameter {
    key: "sleepers",
    title: "Sleepers",
    help: "Whether a node woken by a message joins the contest, or only relays.",
    values: Values::Choice(&["join", "relay"]),
};

#[inline]
pub fn join(knows: &Knowledge) -> bool {
    knows.parameter(0) == 0
}

/// One node starts, at tick 0, and all the others sleep.
pub fn one_starter(setup: &Setup) -> bool {
    match &setup.starters {
        Starters::Listed(starters) => matches!(starters[..], [(_, 0)]),
        starters => *starters == Starters::Random(1),
    }
}

pub fn guarantee(setup: &Setup) -> Guarantee {
    let winner = if setup.parameters[0] == 0 { Winner::Best } else { Winner::BestStarter };
    Guarantee { winner, ..Guarantee::BEST }
}
