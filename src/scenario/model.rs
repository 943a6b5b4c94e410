//! The keys that state a program's model: what it may use, its ports, and whether it is judged.

use super::choices::{Elect, Feature, PortOrder};
use super::misfit::{Resolved, misfit};
use super::parts::{Keys, lists};
use super::run_keys::RunKeys;
use crate::engine::{Config, Family, Without};
use crate::text::grouped;

/// Each node keeps a table of its scrambled ports.
const MOST_SCRAMBLED_LINKS: u64 = 1_000_000;

/// In a question these keys are demands on the answer, and leave the question's own run alone.
pub(super) fn apply(keys: &Keys, config: &mut Config) -> Resolved<()> {
    let run = &keys.run;
    let is_scrambled = run.ports == Some(PortOrder::Scrambled);
    let has = |feature| lists(&run.without, feature);
    let is_for_a_program = run.algorithm.spec.is_program() || keys.asks_for_a_program();
    if is_scrambled && !is_for_a_program {
        return misfit("ports", "only a program's ports can be scrambled; remove this key");
    }
    if is_scrambled && config.topology.links() > MOST_SCRAMBLED_LINKS {
        let most = grouped(MOST_SCRAMBLED_LINKS);
        return misfit("ports", format!("use a network of at most {most} links"));
    }
    if has(Feature::Prev) && config.topology.family() != Family::Ring {
        return misfit("without", "prev makes a ring one-way, but this network is not a ring");
    }
    if has(Feature::Prev) && is_scrambled {
        return misfit("ports", "a one-way ring has a direction; remove this key, or without=prev");
    }
    if has(Feature::Label) && run.announce == Some(true) && is_for_a_program {
        return misfit("announce", "nodes without labels cannot name the leader; remove this key");
    }
    if run.algorithm.spec.is_program() && !keys.asks_for_a_program() {
        config.is_unjudged = run.elect == Some(Elect::Unjudged);
        config.scrambles_ports = is_scrambled;
        config.without = Without {
            size: has(Feature::Size),
            neighbours: has(Feature::Neighbours),
            random: has(Feature::Random),
            timers: has(Feature::Timers),
            label: has(Feature::Label),
            prev: has(Feature::Prev),
        };
    }
    Ok(())
}

impl RunKeys {
    /// Removes the keys that only a program can follow.
    pub fn forget_model(&mut self) {
        self.ports = None;
        self.without = None;
        self.elect.take_if(|elect| matches!(elect, Elect::Any | Elect::Unjudged));
    }
}
