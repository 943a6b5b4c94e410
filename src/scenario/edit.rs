//! One change made in a form, with whatever has to follow from it.

use super::keys::Scope;
use super::parse::{algorithm, topology};
use super::{Scenario, keys, read_labels};
use crate::algorithms::{self, catalogue};
use crate::engine::{Family, Labels, Purpose, Spec};
use crate::{Error, Result};

/// An election with terms is seen well only with a few nodes and a long delay. So when it is
/// chosen, those keys are as in its entry in the gallery.
fn opening(spec: &Spec, key: &str) -> Option<&'static str> {
    let mut presets = spec.notes.presets.iter().filter(|_| spec.has_terms);
    let gallery = presets.find(|preset| preset.purpose == Purpose::Gallery)?;
    gallery.keys.split('&').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='))
}

impl Scenario {
    /// Sets `key`, or removes it if `value` is blank. The network and the labels follow each
    /// other's size, and settings that no longer fit are dropped; their keys are returned too.
    /// If the algorithm cannot run on a listed network, one that can takes its place.
    pub(crate) fn edited(&self, key: &str, value: &str) -> Result<(Self, Vec<&'static str>)> {
        if key == "view" {
            let shown = self.with(&[(key, value), ("lesson", ""), ("markdown", "")])?;
            return Ok((shown.small_enough_for_break()?, Vec::new()));
        } else if !keys::shapes_run(key) {
            return Ok((self.with(&[(key, value)])?, Vec::new()));
        }
        let edited = match key {
            "algorithm" => self.switched_algorithm(value)?,
            "program" if !value.trim().is_empty() => self.switched_program(value)?,
            "program" if self.setup.spec().is_program() => {
                self.switched_algorithm(catalogue()[0].spec.id)?
            }
            "labels" | "topology" => self.on_another_network(key, value)?,
            "schedule" | "until" => self.with(&[(key, value), ("step", "")])?,
            // A schedule counts the messages of one particular run.
            _ => self.with_typed(key, value)?,
        };
        let edited = match edited.viewpoint() {
            Ok(_) => edited,
            Err(_) => edited.with(&[("viewpoint", "")])?,
        };
        let lost = |given: &&str| {
            ![key, "step", "algorithm", "program"].contains(given) && edited.get(given).is_none()
        };
        let dropped = self.keys().map(|pair| pair.0).filter(lost).collect();
        Ok((edited, dropped))
    }

    fn switched_algorithm(&self, id: &str) -> Result<Self> {
        let id = algorithm::read(id).unwrap_or(id);
        let mut switched = match self.showcase(id) {
            Some(showcase) => showcase,
            None => {
                let switched = self.switched_to(id)?;
                // Typed labels stay if the new kind of network comes in their size.
                let lost = self.get("labels").filter(|_| switched.get("labels").is_none());
                lost.and_then(|labels| switched.with(&[("labels", labels)]).ok())
                    .unwrap_or(switched)
            }
        };
        // An algorithm that can only elect the smallest label does not pass that on.
        if self.get("elect").is_none() && !self.setup.spec().is_program() {
            switched = switched.with(&[("elect", "")])?;
        }
        let same_family = switched.setup.topology.family() == self.setup.topology.family();
        // If the new algorithm was a rival, the two change places.
        let old = self.setup.spec().id;
        let rivals = self.list("compare").map(|rival| if rival == id { old } else { rival });
        let rivals = rivals.filter(|rival| *rival != Spec::PROGRAM);
        let rivals = crate::text::joined(rivals, ",");
        let mut changes = vec![("step", ""), ("compare", &rivals[..])];
        changes.extend((!same_family).then_some([("sizes", ""), ("at", "")]).into_iter().flatten());
        // The delay that came with the old algorithm goes with it.
        let had_own_delay = opening(self.setup.spec(), "delay").is_some_and(|delay| {
            self.with(&[("delay", delay)]).is_ok_and(|own| own.setup.delay == self.setup.delay)
        });
        let spec = switched.setup.spec();
        if had_own_delay || self.get("delay").is_none() {
            changes.push(("delay", opening(spec, "delay").unwrap_or("")));
        }
        switched.with(&changes)?.small_enough_for_break()
    }

    /// Break can finish with terms on three nodes, so it takes those in place of the usual network.
    fn small_enough_for_break(self) -> Result<Self> {
        let Some(usual) = opening(self.setup.spec(), "topology") else { return Ok(self) };
        let is_usual = self.get("topology").is_none_or(|network| network == usual);
        let names_nodes = ["labels", "starters", "faults", "slow", "schedule"];
        let is_free = names_nodes.iter().all(|key| self.get(key).is_none());
        match self.get("view") == Some("break") && is_usual && is_free {
            true => self.with(&[("topology", &self.network_of(3)?), ("step", "")]),
            false => Ok(self),
        }
    }

    /// Another algorithm on the network of its gallery entry, unless this one should stay: because
    /// the user chose it, because rivals share it, or because both algorithms are made for it.
    fn showcase(&self, id: &str) -> Option<Self> {
        let (new, old) = (algorithms::find(id)?, self.setup.spec());
        let made_for_it =
            new.spec.family == old.family && old.family != Family::Any && !new.spec.has_terms;
        let is_raced = self.list("compare").any(|rival| rival != "none");
        let stays = made_for_it || is_raced || old.is_program() || !self.has_ready_made_network();
        let is_refused = || self.switched_to(id).is_err_and(|error| error.key == "labels");
        if new.spec.id == old.id || stays && !is_refused() {
            return None;
        }
        let entry =
            new.spec.notes.presets.iter().find(|preset| preset.purpose == Purpose::Gallery)?;
        let entry = Self::for_algorithm(new, entry.keys).ok()?;
        let network = entry.network();
        let mut changes = vec![("topology", &network[..])];
        changes.extend(
            ["labels", "starters", "deposed", "faults"]
                .map(|key| (key, entry.get(key).unwrap_or(""))),
        );
        self.moved_to(new).ok()?.with(&changes).ok()
    }

    /// Whether the network, labels, starters and faults are a default's or a ready scenario's.
    fn has_ready_made_network(&self) -> bool {
        let is_like = |other: Self| {
            let keys = ["labels", "starters", "faults", "positions"];
            other.network() == self.network()
                && keys.iter().all(|key| other.get(key) == self.get(key))
        };
        let mut related =
            catalogue().iter().filter(|other| other.spec.family == self.setup.spec().family);
        related.any(|algorithm| {
            let presets = algorithm.spec.notes.presets.iter().map(|preset| preset.keys);
            presets.chain([""]).any(|keys| Self::for_algorithm(algorithm, keys).is_ok_and(is_like))
        })
    }

    /// The network stays. The old algorithm's own settings go.
    fn switched_program(&self, source: &str) -> Result<Self> {
        let (spec, network) = (self.setup.spec(), self.network());
        let own = spec.parameters.iter().map(|own| own.key);
        let mut removed: Vec<&str> = own.clone().chain(["step", "elect", "deposed"]).collect();
        removed.extend((!spec.is_program()).then_some("announce"));
        if self.get("exercise") == Some("program") {
            removed.retain(|key| !["elect", "announce"].contains(key));
        }
        if own.clone().any(|key| self.get("sweep") == Some(key)) {
            removed.extend(["sweep", "values"]);
        }
        let mut changes: Vec<_> =
            removed.into_iter().map(|key| (key, "")).chain(keys::removing(Scope::Events)).collect();
        changes.push(("program", source));
        changes.extend((spec.usual_family() != Family::Ring).then_some(("topology", &network[..])));
        self.with(&changes)
    }

    fn on_another_network(&self, key: &str, value: &str) -> Result<Self> {
        let (mut topology, mut labels) = (self.network(), self.get("labels").unwrap_or(""));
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
        changes.extend((topology != self.network()).then_some(("diameter", "")));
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
