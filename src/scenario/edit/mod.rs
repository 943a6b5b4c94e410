//! One change made in a form, with whatever has to follow from it.

mod pick;

use super::keys::Scope;
use super::names::NAMING_KEYS;
use super::parse::topology;
use super::{Scenario, keys, read_labels};
use crate::algorithms::catalogue;
use crate::engine::{Family, Labels};
use crate::scenario::choices::Elect;
use crate::{Error, Result};

/// Break can try every schedule of an election with terms on this many nodes.
const NODES_IN_BREAK: u32 = 3;

impl Scenario {
    /// Sets `key`, or removes it if `value` is blank. The network and the labels follow each
    /// other's size, and settings that no longer fit are dropped; their keys are returned too.
    /// If the algorithm cannot run on a listed network, one that can takes its place.
    pub(crate) fn edited(&self, key: &str, value: &str) -> Result<(Self, Vec<&'static str>)> {
        if key == "view" {
            let shown =
                self.with(&[(key, value), ("lesson", ""), ("markdown", ""), ("topic", "")])?;
            return Ok((shown, Vec::new()));
        } else if !keys::shapes_run(key) {
            return Ok((self.with(&[(key, value)])?, Vec::new()));
        }
        let edited = match key {
            "algorithm" if !value.trim().is_empty() => self.switched_algorithm(value)?,
            "program" if !value.trim().is_empty() => self.switched_program(value)?,
            "algorithm" | "program" if key == "algorithm" || self.setup.spec().is_program() => {
                self.switched_algorithm(catalogue()[0].spec.id)?
            }
            "labels" | "topology" => self.on_another_network(key, value)?.naming_nodes_of(self)?,
            "schedule" | "until" => self.with(&[(key, value), ("step", "")])?,
            // A schedule counts the messages of one particular run.
            _ => self.with_typed(key, value)?,
        };
        let edited = edited.with_known_viewpoint();
        let lost = |given: &&str| {
            ![key, "step", "algorithm", "program"].contains(given) && edited.get(given).is_none()
        };
        let dropped = self.keys().map(|pair| pair.0).filter(lost).collect();
        Ok((edited, dropped))
    }

    fn switched_algorithm(&self, name: &str) -> Result<Self> {
        Ok(self.picked(&self.seemingly_supplied(), &Self::opening(name)?).scenario)
    }

    /// Without `viewpoint`, if that names no node.
    fn with_known_viewpoint(self) -> Self {
        if self.viewpoint().is_ok() {
            self
        } else {
            self.noting(|keys| keys.display.viewpoint = None)
        }
    }

    /// A key that named P7 in `old` names P7 here too, wherever that is now. If it cannot, it goes.
    fn naming_nodes_of(mut self, old: &Self) -> Result<Self> {
        if !old.shows_labels() || !self.shows_labels() {
            return Ok(self);
        }
        for key in NAMING_KEYS.into_iter().filter(|&key| keys::scope(key) != Scope::Events) {
            let Some(named) = old.get(key).map(|value| old.by_label(key, value)) else { continue };
            if self.by_label(key, self.get(key).unwrap_or("")) != named {
                self = self.with(&[(key, &named)]).or_else(|_| self.with(&[(key, "")]))?;
            }
        }
        Ok(self)
    }

    /// What Break searches in place of a network that nobody chose, if that is too large to finish.
    pub(crate) fn network_for_break(&self) -> Option<String> {
        let mut tied = NAMING_KEYS.into_iter().chain(["labels", "schedule"]);
        let is_large = self.setup.spec().has_terms && self.setup.nodes() > NODES_IN_BREAK;
        if is_large && tied.all(|key| self.get(key).is_none()) {
            self.network_of(NODES_IN_BREAK).ok()
        } else {
            None
        }
    }

    /// The network stays. A built-in algorithm's own settings go, and a program's model stays.
    fn switched_program(&self, source: &str) -> Result<Self> {
        let spec = self.setup.spec();
        let network = self.network();
        let keeps_model = spec.is_program() || self.given.asks_for_a_program();
        let own = spec.parameters.iter().map(|own| own.key);
        let mut removed: Vec<&str> = own.clone().chain(["step", "elect", "deposed"]).collect();
        if !spec.is_program() {
            removed.push("announce");
        }
        if self.get("exercise") == Some("program") {
            removed.retain(|key| !["elect", "announce"].contains(key));
        }
        if own.clone().any(|key| self.get("sweep") == Some(key)) {
            removed.extend(["sweep", "values"]);
        }
        let mut changes: Vec<_> =
            removed.into_iter().map(|key| (key, "")).chain(keys::removing(Scope::Events)).collect();
        changes.push(("program", source));
        if spec.usual_family() != Family::Ring {
            changes.push(("topology", &network));
        }
        let mut switched = self.with(&changes)?;
        let elect = self.get("elect").filter(|&elect| elect == Elect::Unjudged.word());
        for (key, value) in
            [("k", self.get("k")), ("elect", elect), ("elections", self.get("elections"))]
        {
            // The new program may not fit it.
            if let Some(value) = value.filter(|_| keeps_model)
                && let Ok(with_it) = switched.with(&[(key, value)])
            {
                switched = with_it;
            }
        }
        Ok(switched)
    }

    fn on_another_network(&self, key: &str, value: &str) -> Result<Self> {
        let mut topology = self.network();
        let mut labels = self.get("labels").unwrap_or("");
        if key == "labels" {
            labels = value;
            if let Ok(Labels::Listed { values, .. }) = read_labels(value)
                && values.len() != self.setup.nodes() as usize
            {
                topology = topology::resized(&topology, values.len() as u32).map_err(|cure| {
                    Error::value(key, value, &format!("{} labels, but {cure}.", values.len()))
                })?;
            }
        } else if let Ok(nodes) = value.trim().parse() {
            let refusal = |cure| Error::value(key, value, &format!("{cure}."));
            topology = topology::resized(&topology, nodes).map_err(refusal)?;
        } else {
            topology = value.into();
            if let Some(network) = topology::read(value).ok().and_then(|read| read.listed) {
                if self.setup.spec().family != Family::Any {
                    let general = catalogue().iter().find(|other| other.spec.family == Family::Any);
                    let id = general.expect("some algorithm runs on any network").spec.id;
                    let switched = self.switched_algorithm(id)?.with(&[
                        ("compare", ""),
                        ("sizes", ""),
                        ("at", ""),
                    ])?;
                    return switched.on_another_network(key, value);
                }
                // The network's own ids replace the old labels.
                labels = if network.labels().is_some() { "" } else { labels };
            }
        }
        let mut changes = vec![("step", "")];
        changes.extend(keys::removing(Scope::Events));
        if topology != self.network() {
            changes.push(("diameter", ""));
        }
        changes.extend([("topology", &topology[..]), ("labels", labels)]);
        loop {
            let error = match self.with(&changes) {
                Ok(scenario) => return Ok(scenario),
                Err(error) => error,
            };
            let droppable = |&other: &&str| {
                other != key
                    && keys::scope(other) == Scope::Network
                    && !changes.contains(&(other, ""))
            };
            let unfit = self.keys().map(|pair| pair.0).find(|&other| other == error.key);
            let Some(unfit) = unfit.filter(droppable) else { return Err(error) };
            changes.retain(|change| change.0 != unfit);
            changes.push((unfit, ""));
        }
    }
}
