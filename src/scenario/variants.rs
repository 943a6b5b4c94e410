//! Scenarios made from other scenarios: with another size, algorithm, seed or schedule.

use super::keys::Scope;
use super::parse::faults::write_faults;
use super::parse::{lists, topology};
use super::{Position, Scenario, keys};
use crate::engine::*;
use crate::text::joined;
use crate::{Error, Result, algorithms};

impl Scenario {
    /// Random labels would depose a lone starter in one run of n, and then nobody would start. So
    /// this deposes another node, whatever the seed.
    pub(crate) fn with_able_starter(self) -> Result<Self> {
        let setup = self.setup();
        let by_chance = setup.deposed == Deposed::Best && setup.labels == Labels::Random;
        match &setup.starters {
            Starters::Listed(starters)
                if by_chance
                    && starters.len() == 1
                    && starters[0].0 < setup.nodes()
                    && setup.nodes() > 1 =>
            {
                self.with(&[("deposed", if starters[0].0 == 0 { "1" } else { "0" })])
            }
            _ => Ok(self),
        }
    }

    /// The `topology` in force, whether or not it was given.
    pub fn network(&self) -> String {
        let default = topology::default(self.setup.spec());
        match (self.get("topology"), &self.setup.labels) {
            (Some(given), _) => given.into(),
            (None, Labels::Listed { .. }) => {
                topology::resized(default, self.setup.nodes()).expect("it was built this way")
            }
            _ => default.into(),
        }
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
        self.with(&[("topology", &self.network_of(nodes)?)])
    }

    /// A `topology` of the same kind, with `nodes` nodes.
    pub(crate) fn network_of(&self, nodes: u32) -> Result<String> {
        topology::resized(&self.network(), nodes)
            .map_err(|cure| Error::value("sizes", &nodes.to_string(), &format!("{cure}.")))
    }

    /// Another algorithm on the same network and labels, without the keys that it lacks.
    pub(crate) fn rival(&self, id: &str) -> Result<Self> {
        // A program is not in the catalogue.
        if id == self.setup.spec().id {
            return Ok(self.clone());
        }
        let Some(algorithm) = algorithms::find(id) else { return self.with(&[("algorithm", id)]) };
        let (spec, network) = (algorithm.spec, self.network());
        let mut changes = vec![("algorithm", id), ("topology", &network)];
        // A key that two algorithms share may not mean the same in both.
        let lacks = |given: &&Parameter| {
            spec.parameters.iter().all(|own| (own.key, own.help) != (given.key, given.help))
        };
        let foreign = self.setup.spec().parameters.iter().filter(lacks).map(|own| own.key);
        let unused = [("deposed", !spec.deposes), ("announce", !algorithm.spec.can_announce())];
        let unused = unused.into_iter().filter(|entry| entry.1).map(|entry| entry.0);
        changes.extend(foreign.chain(unused).map(|key| (key, "")));
        changes.extend(keys::removing(Scope::Events));
        match algorithm.elects_min {
            Some(_) => changes.push(("elect", "")),
            None => changes.extend(self.setup.elect_min.then_some(("elect", "min"))),
        }
        self.with(&changes)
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
    pub(super) fn moved_to(&self, algorithm: &Algorithm) -> Result<Self> {
        let given = self.keys().map(|pair| (pair.0, ""));
        let kept = |key| matches!(keys::scope(key), Scope::General | Scope::Display);
        let mut changes: Vec<_> = given.filter(|change| !kept(change.0)).collect();
        let starters = self.get("starters").filter(|given| given.starts_with("random"));
        changes.extend(algorithm.elects_min.map(|_| ("elect", "")));
        changes.extend([("algorithm", algorithm.spec.id), ("starters", starters.unwrap_or(""))]);
        self.with(&changes)
    }

    /// The same scenario with another seed.
    pub fn reseeded(&self, seed: u32) -> Self {
        Self { seed, ..self.noting("seed", Some(seed.to_string())) }
    }

    pub(crate) fn at(&self, step: Position) -> Self {
        let text = (step != Position::START).then(|| step.to_string());
        Self { step, ..self.noting("step", text) }
    }

    /// Sets a key that the setup does not depend on, without reading everything again.
    pub(super) fn noting(&self, key: &'static str, value: Option<String>) -> Self {
        let mut noted = self.clone();
        noted.given.retain(|pair| pair.0 != key);
        let at = noted.given.partition_point(|pair| keys::place(pair.0) < keys::place(key));
        noted.given.splice(at..at, value.map(|value| (key, value)));
        noted
    }

    /// Just the run, with nothing about how it is shown.
    pub(crate) fn bare(&self) -> Self {
        let mut bare = self.clone();
        // In an exercise that asks for a program, `elect` may be only a demand on the answer.
        let is_demand = self.get("exercise") == Some("program")
            && (self.algorithm.elects_min.is_some() || self.get("elect") == Some("any"));
        bare.given.retain(|pair| keys::shapes_run(pair.0) && !(is_demand && pair.0 == "elect"));
        Self { step: Default::default(), ..bare }
    }

    /// One of the algorithm's ready scenarios. A best or worst case keeps this one's size.
    pub(crate) fn preset(&self, preset: &Preset) -> Result<Self> {
        let fresh = Self::for_algorithm(&self.algorithm, preset.keys)?;
        match preset.purpose {
            Purpose::Extreme => fresh.with(&[("topology", &self.network())]),
            _ => Ok(fresh),
        }
    }

    pub(crate) fn with_labels(&self, labels: &[Label]) -> Result<Self> {
        let values = joined(labels.iter().map(|&label| self.setup.value(label)), ",");
        self.with(&[("topology", &self.network()), ("labels", &values)])
    }

    pub(crate) fn with_starters(&self, starters: &[(NodeId, Tick)]) -> Result<Self> {
        self.with(&[("starters", &lists::write_starters(starters, &self.setup))])
    }

    /// With exactly these faults, and none at random.
    pub(crate) fn with_faults(&self, faults: &[Fault]) -> Result<Self> {
        self.with(&[("faults", &write_faults(faults, &self.setup))])
    }

    pub(crate) fn with_elections(&self, elections: &[(NodeId, Tick)]) -> Result<Self> {
        self.with(&[("elections", &lists::write_starters(elections, &self.setup))])
    }

    pub(crate) fn with_schedule(&self, mut schedule: Schedule) -> Result<Self> {
        let text = lists::write_schedule(&mut schedule);
        self.with(&[("schedule", if schedule.is_empty() { "" } else { &text })])
    }

    pub(crate) fn with_coins(&self, coins: &Coins) -> Result<Self> {
        let letter = |&clockwise: &bool| if clockwise { 'c' } else { 'a' };
        let (tosses, directions) = match coins {
            Coins::InOrder(tosses) => (joined(tosses, ","), String::new()),
            Coins::Clockwise(clockwise) => (String::new(), clockwise.iter().map(letter).collect()),
        };
        self.with(&[("coins", &tosses), ("directions", &directions)])
    }
}
