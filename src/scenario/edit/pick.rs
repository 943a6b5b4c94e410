//! Picking an algorithm. It opens as on a fresh page, and then gets what the user has chosen.
//!
//! A key is *supplied* if it came with an algorithm, a preset or an example. All others are the
//! user's own.

use crate::Result;
use crate::algorithms::{self, catalogue};
use crate::engine::{Algorithm, Family, Labels, Purpose, Spec};
use crate::scenario::keys::{self, Scope};
use crate::scenario::names::{NAMING_KEYS, names_nodes};
use crate::scenario::parse::algorithm;
use crate::scenario::{Pairs, Scenario, read_labels};
use crate::text::joined;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The keys that an algorithm takes from its entry in the gallery. The rest tell that entry's story.
const OPENING_KEYS: [&str; 6] = ["topology", "labels", "starters", "deposed", "faults", "delay"];
/// The keys that go with the old algorithm, and that nobody would miss.
const REPLACED_KEYS: [&str; 6] = ["v", "algorithm", "program", "draft", "step", "done"];

type Values = BTreeMap<&'static str, String>;

pub(crate) struct Picked {
    pub scenario: Scenario,
    /// Its keys that are not the user's own.
    pub supplied: Pairs,
    /// The user's own keys that do not fit it.
    pub dropped: Vec<&'static str>,
}

fn gallery_entry(algorithm: &Arc<Algorithm>) -> Result<Scenario> {
    let mut presets = algorithm.spec.notes.presets.iter();
    let entry = presets.find(|preset| preset.purpose == Purpose::Gallery);
    Scenario::for_algorithm(algorithm, entry.map_or("", |entry| entry.keys))
}

impl Scenario {
    /// What an algorithm opens with. Those for rings share one ring, so that their counts compare.
    pub(crate) fn opening(name: &str) -> Result<Self> {
        let plain = Self::from_pairs(vec![("algorithm".into(), name.into())])?;
        let found = algorithm::read(name).ok().and_then(algorithms::find);
        let on_its_own = found.filter(|found| found.spec.family != Family::Ring);
        let entry = gallery_entry(on_its_own.unwrap_or(&catalogue()[0]))?;
        plain.with(&OPENING_KEYS.map(|key| (key, entry.get(key).unwrap_or(""))))
    }

    /// A link does not say who chose its keys. These look as if its algorithm had supplied them.
    pub(crate) fn seemingly_supplied(&self) -> Pairs {
        let Some(opening) = self.get("algorithm").and_then(|id| Self::opening(id).ok()) else {
            return Pairs::new();
        };
        let has_all = |other: &Self| other.keys().all(|(key, value)| self.get(key) == Some(value));
        let presets = self.setup.spec().notes.presets.iter();
        let presets: Vec<Self> = presets
            .filter_map(|preset| Self::for_algorithm(self.algorithm(), preset.keys).ok())
            .filter(has_all)
            .collect();
        let has_usual_network = self.is_on_network_of(&opening);
        let is_supplied = |&(key, value): &(&str, &str)| {
            if ["topology", "labels"].contains(&key) {
                return has_usual_network;
            }
            let is_usual = opening.get(key) == Some(value);
            is_usual && (has_usual_network || !names_nodes(key, value))
                || presets.iter().any(|preset| preset.get(key).is_some())
        };
        self.keys().filter(is_supplied).map(|(key, value)| (key.into(), value.into())).collect()
    }

    fn is_on_network_of(&self, other: &Self) -> bool {
        self.network() == other.network() && self.get("labels") == other.get("labels")
    }

    /// Without the `supplied` keys. Where the user has added to a supplied list of faults, the
    /// added ones are left.
    fn own_values(&self, supplied: &Pairs) -> Values {
        let mut own = Values::new();
        for (key, value) in self.keys() {
            let given = supplied.iter().find(|pair| pair.0 == key).map_or("", |pair| &pair.1);
            if key == "faults" {
                let is_added = |fault: &&str| !given.split(',').any(|other| other == *fault);
                own.insert(key, joined(self.list(key).filter(is_added), ","));
            } else if value != given {
                own.insert(key, value.into());
            }
        }
        own.retain(|_, value| !value.is_empty());
        own
    }

    /// The same scenario without the `supplied` keys.
    pub(crate) fn without(&self, supplied: &Pairs) -> Result<Self> {
        let own = self.own_values(supplied);
        let is_supplied = |key: &&str| supplied.iter().any(|pair| pair.0 == *key);
        let changed = self.keys().map(|pair| pair.0).filter(is_supplied);
        let changes = changed.map(|key| (key, own.get(key).map_or("", String::as_str)));
        self.with(&Vec::from_iter(changes))
    }

    /// `opening`, with those of this scenario's keys that are the user's own and fit it.
    pub(crate) fn picked(&self, supplied: &Pairs, opening: &Self) -> Picked {
        let mut own = self.own_values(supplied);
        own.retain(|key, _| !REPLACED_KEYS.contains(key));
        let mut scenario = self.network_for(opening, &own);

        let mut taken = Vec::new();
        if own.contains_key("topology") && scenario.network() == self.network() {
            taken.push("topology");
        }
        if scenario.get("labels") == own.get("labels").map(String::as_str) {
            taken.push("labels");
        }
        for (&key, value) in &own {
            let Some(value) = self.carried_over(key, value, &scenario) else { continue };
            if let Ok(with_it) = scenario.with(&[(key, &value)]) {
                scenario = with_it;
                taken.push(key);
            }
        }
        let scenario = scenario.with_known_viewpoint();

        let supplied = scenario.keys().filter(|(key, _)| !taken.contains(key));
        let supplied = supplied.map(|(key, value)| (key.into(), value.into())).collect();
        let is_dropped = |key: &&str| {
            own.contains_key(key) && (!taken.contains(key) || scenario.get(key).is_none())
        };
        let dropped = self.keys().map(|(key, _)| key).filter(is_dropped).collect();
        Picked { scenario, supplied, dropped }
    }

    /// `opening` on as much of the user's own network as it can run on.
    fn network_for(&self, opening: &Self, own: &Values) -> Self {
        let own_labels = own.get("labels").map(String::as_str);
        let are_listed = own_labels
            .is_some_and(|labels| matches!(read_labels(labels), Ok(Labels::Listed { .. })));
        let has_rivals = self.list("compare").any(|rival| rival != "none");
        let is_in_use = has_rivals || own.contains_key("positions");
        let network = self.network();

        let on = |topology: &str, labels: &str| {
            let mut changes = vec![("topology", topology), ("labels", labels)];
            changes.extend(opening.keys_naming_nodes().map(|key| (key, "")));
            let moved = opening.with(&changes).ok()?;
            Some(if moved.is_on_network_of(opening) { opening.clone() } else { moved })
        };
        let whole = || match is_in_use {
            true => on(&network, self.get("labels").unwrap_or("")),
            false if are_listed || own.contains_key("topology") => {
                on(&network, own_labels.unwrap_or(""))
            }
            false => None,
        };
        // Listed labels say how large the new kind of network is.
        let labels_alone =
            || on(&if are_listed { String::new() } else { opening.network() }, own_labels?);
        let network_alone = || on(own.get("topology")?, "");
        whole().or_else(labels_alone).or_else(network_alone).unwrap_or_else(|| opening.clone())
    }

    /// What the user's own `value` of `key` becomes in `new`, unless it would mean something else there.
    fn carried_over(&self, key: &str, value: &str, new: &Self) -> Option<String> {
        let old_spec = self.setup.spec();
        let new_id = new.setup.spec().id;
        let is_same_family = self.setup.topology.family() == new.setup.topology.family();
        let is_same_network = self.network() == new.network();
        let has_same_nodes = || is_same_network && self.values() == new.values();
        match key {
            "topology" | "labels" => None,
            _ if keys::scope(key) == Scope::Events => None,
            "positions" | "diameter" if !is_same_network => None,
            "sizes" | "at" if !is_same_family => None,
            // If the new algorithm was a rival, the two change places.
            "compare" => {
                let rivals = self.list(key).map(|id| if id == new_id { old_spec.id } else { id });
                Some(joined(rivals.filter(|id| *id != Spec::PROGRAM), ","))
            }
            _ if old_spec.parameters.iter().any(|parameter| parameter.key == key) => {
                self.switched_to(new_id).ok()?.get(key).map(String::from)
            }
            _ if NAMING_KEYS.contains(&key) && !has_same_nodes() => Some(self.by_label(key, value)),
            _ => Some(value.into()),
        }
    }
}
