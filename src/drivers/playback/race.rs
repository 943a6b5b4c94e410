//! The runs that Watch shows side by side.

use super::limits::MAX_NODES;
use crate::engine::Spec;
use crate::{Scenario, algorithms};

/// The most algorithms that Watch shows at once.
pub const MAX_LANES: usize = 4;

pub struct Race {
    /// The scenario itself, and then each algorithm in `compare` on the same network.
    pub scenarios: Vec<Scenario>,
    /// The algorithms in `compare` that are not shown.
    pub left_out: Vec<(&'static Spec, LeftOut)>,
}

/// Why an algorithm is not in a race.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LeftOut {
    OtherNetwork,
    OtherSettings,
    NoRoom,
}

impl Race {
    pub fn of(scenario: &Scenario) -> Self {
        let setup = scenario.setup();
        let mut race = Self { scenarios: vec![scenario.clone()], left_out: Vec::new() };
        let compared = scenario.given().sweep.compare.iter().flatten();
        for algorithm in compared.filter_map(|id| algorithms::find(id)) {
            let spec = &algorithm.spec;
            if spec.id == setup.spec().id {
                continue;
            }
            if race.scenarios.len() == MAX_LANES {
                race.left_out.push((spec, LeftOut::NoRoom));
            } else if !spec.family.admits(&setup.topology) {
                race.left_out.push((spec, LeftOut::OtherNetwork));
            } else if let Ok(rival) = scenario.rival(spec.id) {
                race.scenarios.push(rival);
            } else {
                race.left_out.push((spec, LeftOut::OtherSettings));
            }
        }
        race
    }

    /// Finds the network's diameter now, if the verdict on an animated run will need it.
    pub fn measure(&self) {
        for setup in self.scenarios.iter().map(Scenario::setup) {
            if setup.parameters.by_key("diameter").is_some() && setup.nodes() <= MAX_NODES {
                _ = setup.topology.diameter();
            }
        }
    }
}
