//! Whether a node that is woken by a message joins the contest.

use crate::author::*;

pub const SLEEPERS: Parameter = Parameter {
    key: "sleepers",
    title: "Sleepers",
    help: "Whether a node woken by a message joins the contest, or only relays.",
    values: Values::Choice(&["join", "relay"]),
};

pub const RELAY: Rule = rule(
    "Relay",
    "If a message woke you, do not compete: only pass messages on.",
    "label {label} reaches {node}, which did not start, and is passed on",
)
.when(|config| !join(&config.parameters) && (!config.everyone_starts() || config.has_recoveries()));

pub fn join(parameters: &Parameters) -> bool {
    SLEEPERS.get(parameters) == 0
}

pub fn guarantee(config: &Config) -> Guarantee {
    let winner = if join(&config.parameters) { Winner::Best } else { Winner::BestStarter };
    Guarantee { winner, ..Guarantee::BEST }
}
