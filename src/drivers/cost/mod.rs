//! The cost of any algorithm: its best case, its mean and its worst case, on each of many sizes.
//!
//! `space` says what may change about a run, `orders` suggests orders of the labels, `runner` runs
//! them, and `search` directs all that on one size. This file goes through the sizes. All limits
//! count runs and work, never time, so the answer is the same everywhere. docs/cost.md is its manual.

mod orders;
mod runner;
mod search;
mod space;
#[cfg(test)]
mod tests;

pub use runner::Goal;
pub use search::{Budget, Effort, Search, Searched};
pub use space::Scope;

use super::estimate::check_run;
use super::general::{generalised, stopped_when_elected};
use super::task::Fuel;
use crate::engine::Family;
use crate::scenario::choices::{NetworkKind, Varied};
use crate::scenario::lists;
use crate::text::grouped;
use crate::{Error, Result, Scenario};
use std::cell::RefCell;

/// A link must list the labels of each point.
pub const MAX_NODES: u32 = 4096;
pub const BOTH: &[Goal] = &[Goal::Best, Goal::Worst];

// A core does about 100 million units of work in a second.
/// The sizes share this, for their samples and for improving their two extremes.
const SHARED_WORK: u64 = 210_000_000;
const MOST_SHARE: u64 = 8_000_000;
/// Enough for every order of nine labels, for each built-in algorithm on a ring.
const ENUMERATION: Budget = Budget { runs: 400_000, work: 100_000_000 };
const PROGRAM_ENUMERATION: Budget = Budget { runs: 400_000, work: 40_000_000 };
const SAMPLED_RUNS: u64 = 1000;
const IMPROVING_RUNS: u64 = 6000;
const WORK_PER_RUN: u64 = 60_000_000;
const WORK_PER_SIZE: u64 = 400_000_000;
/// No further size is begun after so much work.
const MOST_WORK: u64 = 1_000_000_000;

/// For the marks in a chart, which nobody has asked to wait for.
pub const GLANCE: Effort = Effort {
    goals: BOTH,
    enumeration: Budget { runs: 5040, work: 4_000_000 },
    sampling: Budget::NONE,
    improvement: Budget { runs: 1000, work: 500_000 },
    work_per_run: 30_000_000,
    most_work: 60_000_000,
};

/// The sizes that have been searched so far.
#[derive(Default)]
pub struct Survey {
    /// From the smallest.
    pub sizes: Vec<Searched>,
    /// The size on which the search gave up, if it did.
    pub stopped_at: Option<u32>,
    /// The seed draws coins, delays or faults, which no search can cover.
    pub is_by_chance: bool,
    /// The scenario repeats a label, which the search does not.
    pub drops_repeats: bool,
}

/// A scenario on each size that is to be searched.
pub struct Plan {
    scenarios: Vec<Scenario>,
    scope: Scope,
    drops_repeats: bool,
}

impl Plan {
    pub fn new(scenario: &Scenario) -> Result<Self> {
        let base = stopped_when_elected(generalised(scenario)?)?;
        let scenarios = match scenario.given().sweep.sizes.clone().filter(|it| !it.is_empty()) {
            Some(mut sizes) => {
                sizes.sort_unstable();
                sizes.dedup();
                sizes.into_iter().map(|nodes| resized(&base, nodes)).collect::<Result<_>>()?
            }
            None => {
                // A usual size may be too small for the scenario's `k`, or lack a node that it names.
                let usual = usual_sizes(&base).into_iter().flat_map(|nodes| resized(&base, nodes));
                match Vec::from_iter(usual) {
                    none if none.is_empty() => vec![resized(&base, base.setup().nodes())?],
                    scenarios => scenarios,
                }
            }
        };
        let varies_starters = lists(&scenario.given().search.vary, Varied::Starters);
        let scope = if varies_starters { Scope::ChanceAndStarters } else { Scope::Chance };
        let drops_repeats = scenario.setup().labels.repeated().is_some();
        Ok(Self { scenarios, scope, drops_repeats })
    }

    /// Searches each size in turn. `survey` can be read whenever the work pauses.
    pub async fn survey(self, survey: &RefCell<Survey>, fuel: &Fuel) -> Result<()> {
        let share = (SHARED_WORK / (3 * self.scenarios.len() as u64)).min(MOST_SHARE);
        let mut search = Search::new(self.scope);
        survey.borrow_mut().is_by_chance = space::draws_more(self.scenarios[0].setup());
        survey.borrow_mut().drops_repeats = self.drops_repeats;
        let start = fuel.spent();
        for (index, scenario) in self.scenarios.iter().enumerate() {
            let fuel = fuel.part(index, self.scenarios.len());
            let setup = scenario.setup();
            check_run(scenario)?;
            let is_program = setup.spec().is_program();
            let effort = Effort {
                goals: BOTH,
                enumeration: if is_program { PROGRAM_ENUMERATION } else { ENUMERATION },
                sampling: Budget { runs: SAMPLED_RUNS, work: share },
                improvement: Budget { runs: IMPROVING_RUNS, work: share },
                work_per_run: WORK_PER_RUN,
                most_work: WORK_PER_SIZE,
            };
            if fuel.spent() - start > MOST_WORK {
                survey.borrow_mut().stopped_at = Some(setup.nodes());
                break;
            }
            let searched = search.up_to(scenario, effort, &fuel).await;
            let mut survey = survey.borrow_mut();
            if searched.is_cut_off {
                // Only the short runs are left, so their figures would mislead.
                let Searched { nodes, failed, .. } = searched;
                survey.sizes.push(Searched { nodes, failed, ..Searched::default() });
                survey.stopped_at = Some(nodes);
                break;
            }
            survey.sizes.push(searched);
        }
        Ok(())
    }
}

fn resized(base: &Scenario, nodes: u32) -> Result<Scenario> {
    if nodes > MAX_NODES {
        let cure = format!("the search takes up to {} nodes.", grouped(MAX_NODES.into()));
        return Err(Error::value("sizes", &nodes.to_string(), &cure));
    }
    base.unlabelled(nodes)
}

fn usual_sizes(base: &Scenario) -> Vec<u32> {
    let setup = base.setup();
    match (base.own_network().kind(), setup.topology.family()) {
        (NetworkKind::Graph | NetworkKind::Empty, _) => Vec::new(),
        (NetworkKind::Grid, _) => (2..=10).map(|side| side * side).collect(),
        (_, Family::Hypercube) => (1..=9).map(|dimensions| 1 << dimensions).collect(),
        (_, Family::Torus2) => (3..=14).map(|side| side * side).collect(),
        (_, Family::Torus3) => (3..=9).map(|side| side * side * side).collect(),
        _ if setup.spec().has_terms => (3..=21).collect(),
        (_, Family::Ring) => (2..=100).collect(),
        (_, Family::Complete) => (2..=32).collect(),
        (_, Family::Any) => (2..=48).collect(),
    }
}
