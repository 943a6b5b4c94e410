//! Scenarios made from other scenarios: with another size, algorithm, seed or schedule.

use super::choices::{Elect, NetworkKind};
use super::{GivenFault, Keys, Network, Position, RunKeys, Scenario, Setting};
use crate::engine::*;
use crate::{Error, Result, algorithms};
use std::sync::Arc;

/// The key that fixes which way each node sends, where a coin would decide that.
const DIRECTIONS: &str = "directions";

fn by_place(wakes: &[(NodeId, Tick)]) -> Vec<(NodeName, Tick)> {
    wakes.iter().map(|&(node, tick)| (NodeName::Place(node), tick)).collect()
}

/// An empty list is not given at all.
fn unless_empty<T>(list: Vec<T>) -> Option<Vec<T>> {
    if list.is_empty() { None } else { Some(list) }
}

impl RunKeys {
    pub fn set_starters(&mut self, starters: &[(NodeId, Tick)]) {
        self.starters = unless_empty(by_place(starters)).map(Starters::Listed);
    }

    /// Exactly these faults, and none at random.
    pub fn set_faults(&mut self, faults: &[Fault]) {
        self.faults = unless_empty(faults.iter().copied().map(GivenFault::from).collect());
    }

    pub fn set_elections(&mut self, elections: &[(NodeId, Tick)]) {
        self.elections = unless_empty(by_place(elections));
    }

    pub fn set_schedule(&mut self, schedule: Schedule) {
        self.schedule = Some(schedule).filter(|schedule| !schedule.is_empty());
    }

    pub fn set_coins(&mut self, coins: &Coins) {
        self.coins = None;
        self.settings.remove(DIRECTIONS);
        match coins {
            Coins::InOrder(tosses) => self.coins = unless_empty(tosses.clone()),
            Coins::Clockwise(ways) => {
                self.settings.set(DIRECTIONS, Setting::Directions(ways.clone()))
            }
        }
    }
}

impl Scenario {
    /// Random labels would depose a lone starter in one run of n, and then nobody would start. So
    /// this deposes another node, whatever the seed.
    pub(crate) fn with_able_starter(self) -> Result<Self> {
        let setup = self.setup();
        let is_by_chance = setup.deposed == Deposed::Best && setup.labels == Labels::Random;
        if let Starters::Listed(starters) = &setup.starters
            && let [(NodeName::Place(starter), _)] = starters[..]
            && is_by_chance
            && setup.nodes() > 1
        {
            let other = NodeName::Place(if starter == 0 { 1 } else { 0 });
            return self.changed(|keys| keys.run.deposed = Some(Deposed::Node(other)));
        }
        Ok(self)
    }

    /// Whether this scenario's positions suit `other`: it has the same network, or both list the
    /// same nodes and it keeps most of the links.
    pub(super) fn positions_suit(&self, other: &Self) -> bool {
        let old = &self.setup.topology;
        let new = &other.setup.topology;
        let is_listed = |scenario: &Self| {
            matches!(scenario.network.kind(), NetworkKind::Graph | NetworkKind::Empty)
        };
        let kept = || old.edges().filter(|&(a, b)| new.linked(a, b)).count() as u64;
        old.nodes() == new.nodes()
            && (self.network == other.network
                || is_listed(self) && is_listed(other) && 2 * kept() >= old.links())
    }

    /// The `topology` in force, whether or not it was given.
    pub fn network(&self) -> String {
        self.network.name().into()
    }

    /// The same, as a value for the key.
    pub(crate) fn own_network(&self) -> &Network {
        &self.network
    }

    /// The same kind of network, with `nodes` nodes.
    pub fn resized(&self, nodes: u32) -> Result<Self> {
        if nodes == self.setup.nodes() {
            return Ok(self.clone());
        }
        if let Labels::Listed { values, .. } = &self.setup.labels {
            let cure = format!("{} labels are listed; use labels=random.", values.len());
            return Err(Error::value("sizes", &nodes.to_string(), &cure));
        }
        let network = self.network_sized(nodes)?;
        self.changed(|keys| keys.run.topology = Some(network))
    }

    /// A network of the same kind, with `nodes` nodes.
    pub(crate) fn network_sized(&self, nodes: u32) -> Result<Network> {
        let resized = self.network.resized(nodes);
        resized.map_err(|cure| Error::value("sizes", &nodes.to_string(), &format!("{cure}.")))
    }

    /// The name of that network.
    #[cfg(feature = "web")]
    pub(crate) fn network_of(&self, nodes: u32) -> Result<String> {
        Ok(self.network_sized(nodes)?.name().into())
    }

    /// Another algorithm on the same network and labels, without the keys that it lacks.
    pub(crate) fn rival(&self, id: &str) -> Result<Self> {
        // A program is not in the catalogue.
        if id == self.setup.spec().id {
            return Ok(self.clone());
        }
        let Some(algorithm) = algorithms::find(id) else { return self.with(&[("algorithm", id)]) };
        let new = &algorithm.spec;
        self.changed(|Keys { run, .. }| {
            run.algorithm = algorithm.clone();
            run.program = None;
            run.topology = Some(self.network.clone());
            run.settings.retain(|key| algorithms::is_shared(key) && new.parameter(key).is_some());
            run.deposed = run.deposed.filter(|_| new.deposes);
            run.announce = run.announce.filter(|_| new.can_announce());
            run.forget_events();
            run.forget_model();
            if algorithm.elects_min.is_some() {
                run.elect = None;
            } else if self.setup.elect_min {
                run.elect = Some(Elect::Min);
            }
        })
    }

    /// Like [`Self::rival`], but on the algorithm's own default network if it cannot use this one.
    pub(crate) fn switched_to(&self, id: &str) -> Result<Self> {
        match algorithms::find(id) {
            Some(algorithm) if !algorithm.spec.family.admits(&self.setup.topology) => {
                self.moved_to(algorithm)
            }
            _ => self.rival(id),
        }
    }

    /// Another algorithm on its default network, with the keys that mean the same there.
    pub(super) fn moved_to(&self, algorithm: &Arc<Algorithm>) -> Result<Self> {
        let old = &self.given.run;
        let mut run = RunKeys {
            elect: old.elect.filter(|_| algorithm.elects_min.is_none()),
            starters: old.starters.clone().filter(|given| matches!(given, Starters::Random(_))),
            random_wakes: old.random_wakes,
            delay: old.delay,
            fifo: old.fifo,
            loss: old.loss,
            duplication: old.duplication,
            seed: old.seed,
            limit: old.limit,
            ..RunKeys::of(algorithm.clone())
        };
        run.forget_model();
        self.changed(|keys| keys.run = run)
    }

    /// The same scenario with another seed.
    pub fn reseeded(&self, seed: u32) -> Self {
        Self { seed, ..self.noting(|keys| keys.run.seed = Some(seed)) }
    }

    pub(crate) fn at(&self, step: Position) -> Self {
        self.noting(|keys| keys.place.step = Some(step).filter(|&step| step != Position::START))
    }

    /// Just the run, with nothing about how it is shown.
    pub(crate) fn bare(&self) -> Self {
        self.noting(|keys| {
            let mut run = keys.run.clone();
            // In an exercise that asks for a program, some keys are only demands on the answer.
            if keys.asks_for_a_program() {
                run.forget_model();
                run.elect.take_if(|_| run.algorithm.elects_min.is_some());
                run.elections.take_if(|_| !run.algorithm.spec.can_elect_again);
            }
            *keys = Keys::of(run);
        })
    }

    /// One of the algorithm's ready scenarios. A best or worst case keeps this one's size.
    #[cfg(feature = "web")]
    pub(crate) fn preset(&self, preset: &Preset) -> Result<Self> {
        let fresh = Self::for_algorithm(self.algorithm(), preset.keys)?;
        match preset.purpose {
            Purpose::Extreme => {
                fresh.changed(|keys| keys.run.topology = Some(self.network.clone()))
            }
            _ => Ok(fresh),
        }
    }

    /// These labels of the scenario's own, listed as the user knows them.
    pub(crate) fn listed_labels(&self, labels: &[Label]) -> Labels {
        Labels::listed(labels.iter().map(|&label| self.setup.value(label)).collect())
    }

    pub(crate) fn with_labels(&self, labels: &[Label]) -> Result<Self> {
        self.changed(|keys| {
            keys.run.topology = Some(self.network.clone());
            keys.run.labels = Some(self.listed_labels(labels));
        })
    }

    pub(crate) fn with_starters(&self, starters: &[(NodeId, Tick)]) -> Result<Self> {
        self.changed(|keys| keys.run.set_starters(starters))
    }

    #[cfg(feature = "web")]
    pub(crate) fn with_faults(&self, faults: &[Fault]) -> Result<Self> {
        self.changed(|keys| keys.run.set_faults(faults))
    }

    #[cfg(feature = "web")]
    pub(crate) fn with_elections(&self, elections: &[(NodeId, Tick)]) -> Result<Self> {
        self.changed(|keys| keys.run.set_elections(elections))
    }

    #[cfg(feature = "web")]
    pub(crate) fn with_schedule(&self, schedule: Schedule) -> Result<Self> {
        self.changed(|keys| keys.run.set_schedule(schedule))
    }

    pub(crate) fn with_coins(&self, coins: &Coins) -> Result<Self> {
        self.changed(|keys| keys.run.set_coins(coins))
    }
}
