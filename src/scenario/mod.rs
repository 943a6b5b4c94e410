//! The one grammar for links, files, form fields and attributes. Whatever the source, a scenario
//! is first reduced to keys with text. `build` parses those once, into the typed [`Keys`], and
//! `resolve` checks them against each other. Text is written again only when it is asked for.

mod build;
pub mod choices;
#[cfg(feature = "web")]
mod drawing;
#[cfg(feature = "web")]
mod edit;
#[cfg(feature = "web")]
pub mod files;
mod format;
mod given;
pub mod keys;
mod misfit;
mod model;
#[cfg(feature = "web")]
mod names;
mod network;
mod nodes;
#[cfg(feature = "web")]
mod open;
mod parse;
mod parts;
mod position;
mod relabel;
mod resolve;
mod run_keys;
mod value;
mod variants;

pub use build::check_version;
#[cfg(feature = "web")]
pub use drawing::{Drawing, MAX_DRAWN_NODES, Spot, Stroke};
#[cfg(feature = "web")]
pub use format::content::{Content, replaces_field};
pub use format::json::entries;
pub use given::{GivenDelay, GivenFault, SlowLink, Until};
pub use network::Network;
#[cfg(feature = "web")]
pub use open::File;
pub use parse::lists::MAX_DELAY;
pub use parse::source::clean as read_source;
pub use parse::text::{plain, unwrapped};
#[cfg(feature = "web")]
pub use parts::Part;
pub use parts::{Keys, TrialCount, lists};
pub use position::Position;
pub use run_keys::{RunKeys, Setting};

#[cfg(feature = "web")]
use crate::engine::NodeId;
use crate::engine::{Algorithm, Config, Instance, Labels, NodeName, RecordedRun, Run, Setup};
use crate::{Error, Result};
use format::{json, link};
#[cfg(feature = "web")]
use parse::grammar::Grammar;
use parse::lists::MAX_TICK;
use parse::{labels, text};
use std::sync::{Arc, OnceLock};

/// The format that this release writes.
pub const VERSION: u64 = 1;
pub const DEFAULT_LIMIT: u64 = 1_000_000_000;
pub const MAX_NODES: u32 = 1 << 24;
pub const MAX_LINKS: u64 = 1 << 26;
pub const MAX_LINK_BYTES: usize = 1 << 20;
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// Keys and values as they were given.
pub type Pairs = Vec<(String, String)>;

/// Reads labels as the `labels` key does. The error says what to change, in lower case.
pub(crate) fn read_labels(raw: &str) -> std::result::Result<Labels, String> {
    labels::read(&text::plain(raw)).map(|(labels, _)| labels).map_err(|refusal| refusal.cure)
}

/// Reads a whole number as a numeric key does.
pub(crate) fn read_count(raw: &str) -> std::result::Result<u64, String> {
    text::number(&text::plain(raw), 0, MAX_TICK)
}

/// Whether `text` is a link or a JSON object, and not a value.
pub(crate) fn has_keys(text: &str) -> bool {
    json::is_scenario(text) || link::is_link(text)
}

/// The keys in a link or a JSON object, not yet checked.
pub(crate) fn read_keys(text: &str) -> Result<Pairs> {
    let pairs = if unwrapped(text).starts_with('{') { json::read(text) } else { link::read(text) };
    Ok(pairs?.into_iter().map(|(key, value)| (plain(&key), value)).collect())
}

/// A checked scenario. It determines its run.
#[derive(Clone)]
pub struct Scenario {
    given: Arc<Keys>,
    /// The same keys as text, in the order of [`keys::all`].
    written: Arc<OnceLock<Vec<(&'static str, String)>>>,
    /// The one in force, whether or not it was given.
    network: Network,
    setup: Arc<Setup>,
    seed: u32,
    understood: Option<String>,
}

impl Scenario {
    fn new(keys: Keys, network: Network, config: Config) -> Self {
        Self {
            written: Arc::default(),
            network,
            setup: Arc::new(keys.run.algorithm.setup(config)),
            seed: keys.run.seed.unwrap_or(1),
            given: Arc::new(keys),
            understood: None,
        }
    }

    /// Refuses keys that do not fit together.
    pub(crate) fn from_keys(mut keys: Keys) -> Result<Self> {
        match resolve::resolve(&mut keys) {
            Ok((network, config)) => Ok(Self::new(keys, network, config)),
            Err(misfit) => {
                let value = keys.clean(misfit.key);
                Err(misfit.quoting(value.as_deref()))
            }
        }
    }

    /// The keys that were given.
    pub(crate) fn given(&self) -> &Keys {
        &self.given
    }

    /// The same scenario with some keys changed. `positions` stays only if it still suits the network.
    pub(crate) fn changed(&self, change: impl FnOnce(&mut Keys)) -> Result<Self> {
        let mut keys = Keys::clone(&self.given);
        change(&mut keys);
        if keys.display.positions != self.given.display.positions {
            return Self::from_keys(keys);
        }
        keys.display.positions = None;
        Ok(self.passing_positions_to(Self::from_keys(keys)?))
    }

    fn passing_positions_to(&self, changed: Self) -> Self {
        match &self.given.display.positions {
            Some(positions) if self.positions_suit(&changed) => {
                changed.noting(|keys| keys.display.positions = Some(positions.clone()))
            }
            _ => changed,
        }
    }

    /// Changes keys that the setup does not depend on, without checking anything again.
    pub(crate) fn noting(&self, change: impl FnOnce(&mut Keys)) -> Self {
        let mut noted = Self { written: Arc::default(), ..self.clone() };
        change(Arc::make_mut(&mut noted.given));
        noted
    }

    /// Reads a link, or just its `key=value&…` part.
    pub fn from_link(text: &str) -> Result<Self> {
        Self::from_pairs(link::read(text)?)
    }

    /// Reads a saved scenario: a JSON object, or a link.
    pub fn from_file(text: &str) -> Result<Self> {
        Self::from_pairs(json::read(text)?)
    }

    pub(crate) fn from_pairs(pairs: Pairs) -> Result<Self> {
        build::build(pairs, None)
    }

    /// Reads an element's attributes, leaving alone those that are not meant for it.
    #[cfg(feature = "web")]
    pub(crate) fn from_attributes(mut attributes: Pairs) -> Result<Self> {
        let mut pairs = Pairs::new();
        attributes.iter_mut().for_each(|pair| pair.0.make_ascii_lowercase());
        if let Some((_, text)) = attributes.iter().find(|pair| pair.0 == "link") {
            pairs = link::read(text)?;
        }
        for (key, value) in attributes.into_iter().filter(|pair| keys::is_attribute(&pair.0)) {
            let bare_flag = value.is_empty() && keys::grammar(&key) == Grammar::Flag;
            pairs.retain(|pair| pair.0 != key);
            pairs.push((key, if bare_flag { "true".into() } else { value }));
        }
        Self::from_pairs(pairs)
    }

    /// Reads a link for an algorithm that need not be in the registry.
    pub fn for_algorithm(algorithm: &Arc<Algorithm>, link: &str) -> Result<Self> {
        build::build(link::read(link)?, Some(algorithm))
    }

    /// A program in Python, with other keys as in a link.
    pub fn from_program(source: &str, link: &str) -> Result<Self> {
        Self::from_pairs([link::read(link)?, vec![("program".into(), source.into())]].concat())
    }

    /// The same scenario with some keys changed. A blank value removes its key. `positions` stays
    /// only if it still suits the network.
    pub fn with(&self, changes: &[(&str, &str)]) -> Result<Self> {
        // An algorithm and a program take each other's place.
        let is_code = |key: &str| ["algorithm", "program"].contains(&key);
        let changed = |key: &str| {
            changes.iter().any(|change| {
                change.0 == key || is_code(key) && is_code(change.0) && !change.1.trim().is_empty()
            })
        };
        let kept = self.keys().filter(|(key, _)| !changed(key) && *key != "positions");
        let kept = kept.map(|(key, value)| (key as &str, value));
        let set = changes.iter().copied().filter(|change| !change.1.trim().is_empty());
        let pairs = kept.chain(set).map(|(key, value)| (key.into(), value.into())).collect();
        let code = if self.setup.spec().is_program() { "program" } else { "algorithm" };
        let built = build::build(pairs, (!changed(code)).then_some(self.algorithm()))?;
        Ok(if changed("positions") { built } else { self.passing_positions_to(built) })
    }

    /// Refuses a fault on a link that is not there. Reading does this too, except where it would
    /// have to build a large graph. Left unchecked, such a fault loses no message.
    pub fn check_links(&self) -> Result<()> {
        for fault in &self.setup.faults {
            // Only a complete graph keeps a link by its labels, and that has every link.
            if let Some((NodeName::Place(a), NodeName::Place(b))) = fault.target.ends() {
                nodes::check_link(a, b, &self.setup.topology).map_err(|cure| {
                    Error::value("faults", &fault.to_string(), &format!("{cure}."))
                })?;
            }
        }
        Ok(())
    }

    /// `#v=1&…`. Refused if it would be too long to open again. A link is for handing out, so it
    /// never has the `hidden` tests.
    pub fn to_link(&self) -> Result<String> {
        let link = link::write(self.keys().filter(|(key, _)| *key != "hidden"));
        if link.len() > MAX_LINK_BYTES {
            return Err(link::too_long());
        }
        Ok(link)
    }

    /// The keys as JSON data: numbers, flags and lists where they are natural.
    pub fn to_json(&self) -> impl serde::Serialize + '_ {
        json::Json(self)
    }

    /// The text of a scenario file. Refused if it would be too large to open again.
    pub fn to_file(&self) -> Result<String> {
        json::write(self)
    }

    /// Each key that was given, with its value in its clean form.
    pub fn keys(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let write = || {
            let own = self.setup.spec().parameters.iter().map(|parameter| parameter.key);
            // An algorithm from outside the catalogue may have keys of its own.
            let unlisted = own.filter(|&key| keys::all().all(|listed| listed != key));
            let all = keys::all().chain(unlisted);
            all.filter_map(|key| Some((key, self.given.clean(key)?))).collect()
        };
        self.written.get_or_init(write).iter().map(|(key, value)| (*key, value.as_str()))
    }

    /// A key's clean value, if it was given.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.keys().find(|pair| pair.0 == key).map(|pair| pair.1)
    }

    /// The items of a list-valued key.
    #[cfg(feature = "web")]
    pub(crate) fn list(&self, key: &str) -> impl Iterator<Item = &str> {
        self.get(key).unwrap_or("").split(',').filter(|item| !item.is_empty())
    }

    /// The same, if it is a whole number.
    pub fn number(&self, key: &str) -> Option<u64> {
        self.get(key)?.parse().ok()
    }

    /// What was made of pasted labels or a pasted network, in a sentence or two to show the user.
    /// Only the scenario that was read from that text has it.
    pub fn understood(&self) -> Option<&str> {
        self.understood.as_deref()
    }

    pub(crate) fn setup(&self) -> &Arc<Setup> {
        &self.setup
    }

    pub(crate) fn algorithm(&self) -> &Arc<Algorithm> {
        &self.given.run.algorithm
    }

    /// A run that only counts.
    pub(crate) fn simulate(&self) -> Box<dyn Run> {
        self.algorithm().simulate(&self.setup, self.instance())
    }

    /// The same run, with a record of every event.
    pub(crate) fn observe(&self) -> Box<dyn RecordedRun> {
        self.algorithm().observe(&self.setup, self.instance())
    }

    /// The seed, from which everything random is drawn.
    pub fn seed(&self) -> u32 {
        self.seed
    }

    /// The node that `viewpoint` names. Reading does not look for it, as a sweep keeps the key on
    /// networks of every size.
    #[cfg(feature = "web")]
    pub(crate) fn viewpoint(&self) -> Result<Option<NodeId>> {
        let nodes = nodes::Nodes::new(&self.setup, self.seed);
        let find = |name: NodeName| {
            let place = nodes.place(name);
            place.map_err(|cure| Error::value("viewpoint", &name.to_string(), &format!("{cure}.")))
        };
        self.given.display.viewpoint.map(find).transpose()
    }

    #[cfg(feature = "web")]
    pub(crate) fn step(&self) -> Position {
        self.given.place.step.unwrap_or_default()
    }

    pub(crate) fn instance(&self) -> Instance {
        Instance::new(&self.setup, self.seed)
    }
}

impl std::fmt::Debug for Scenario {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&link::write(self.keys()))
    }
}

impl std::str::FromStr for Scenario {
    type Err = Error;

    fn from_str(link: &str) -> Result<Self> {
        Self::from_link(link)
    }
}

#[cfg(test)]
pub mod tests;
