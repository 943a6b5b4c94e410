//! The page shows no places, so its fields name nodes by label. A link may name them either way.

use super::choices::{Varied, View};
use super::parse::text;
use super::{Scenario, lists};
use crate::engine::{Instance, NodeId};
use crate::text::joined;

/// The keys that name nodes.
pub(super) const NAMING_KEYS: [&str; 6] =
    ["starters", "deposed", "faults", "slow", "elections", "timeouts"];
/// Drawing more labels than this, only to name a node, would hold the page up.
const MOST_NAMED: u32 = 1 << 17;

pub(super) fn names_nodes(key: &str, value: &str) -> bool {
    NAMING_KEYS.contains(&key) && !value.starts_with("random")
}

/// Rewrites each node in an item such as `link:0-P5@3`.
fn renamed(item: &str, key: &str, rename: &dyn Fn(&str) -> String) -> String {
    let end = if ["slow", "timeouts"].contains(&key) { item.rfind(':') } else { item.find('@') };
    let (head, tail) = item.split_at(end.unwrap_or(item.len()));
    if head.starts_with("random") {
        return item.into();
    }
    let mut text = String::new();
    let mut rest = head;
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let after = rest[start..].trim_start_matches(|c: char| c.is_ascii_digit());
        let before = &rest[..start];
        let before = before.trim_end_matches('-').strip_suffix(['p', 'P']).unwrap_or(before);
        text += before;
        text += &rename(&rest[before.len()..rest.len() - after.len()]);
        rest = after;
    }
    text + rest + tail
}

impl Scenario {
    /// The keys whose values hold only for the nodes of this network.
    pub(crate) fn keys_naming_nodes(&self) -> impl Iterator<Item = &'static str> {
        self.keys().filter(|&(key, value)| names_nodes(key, value)).map(|pair| pair.0)
    }

    /// The run's labels, if some key names a node and they are quick to draw.
    pub(crate) fn named_instance(&self) -> Option<Instance> {
        let names_a_node = NAMING_KEYS.iter().any(|key| self.get(key).is_some());
        (names_a_node && self.setup.nodes() <= MOST_NAMED)
            .then(|| Instance::labelled(&self.setup, self.seed))
    }

    /// Whether fields name nodes by label. Where each trial has other labels, a place and a label
    /// are different things, and a field shows the one that was given.
    pub(crate) fn shows_labels(&self) -> bool {
        let are_varied = match self.given().display.view {
            Some(View::Measure) => true,
            Some(View::Break) => lists(&self.given().search.vary, Varied::Labels),
            _ => false,
        };
        !self.setup.anonymous && !are_varied && self.setup.nodes() <= MOST_NAMED
    }

    /// A clean value of `key` as its field shows it: `crash:P8` for `crash:2`.
    pub(crate) fn by_label(&self, key: &str, value: &str) -> String {
        if !NAMING_KEYS.contains(&key) || !self.shows_labels() {
            return value.into();
        }
        let instance = std::cell::LazyCell::new(|| Instance::labelled(&self.setup, self.seed));
        let rename = |name: &str| {
            let place = name.parse().ok().filter(|&place: &NodeId| place < self.setup.nodes());
            let label = place.map(|place| self.setup.value(instance.label(place)));
            let label = label.filter(|&label| !self.setup.labels.is_shared(label));
            label.map_or(name.into(), |label| format!("P{label}"))
        };
        joined(value.split(',').map(|item| renamed(item, key, &rename)), ",")
    }

    /// Sets `key` to what was typed in its field, where `8` means the node that shows 8. If some
    /// number is no node's label, all are read as places, as in a link, and the user is told.
    pub(super) fn with_typed(&self, key: &str, typed: &str) -> crate::Result<Self> {
        let set = |value: &str| self.with(&[("step", ""), ("schedule", ""), (key, value)]);
        if !NAMING_KEYS.contains(&key)
            || !self.shows_labels()
            || self.setup.labels.repeated().is_some()
        {
            return set(typed);
        }
        let items = text::items(&text::tightened(&text::plain(typed), &['+']));
        let has_unknown_label = std::cell::Cell::new(false);
        let as_label = |name: &str| {
            let number = name.trim_start_matches('p');
            if number.parse().is_ok_and(|value| self.setup.label_of(value).is_none()) {
                has_unknown_label.set(true);
            }
            format!("P{number}")
        };
        let labelled = joined(items.iter().map(|item| renamed(item, key, &as_label)), ",");
        if labelled.eq_ignore_ascii_case(&items.join(",")) {
            return set(typed);
        }
        set(&labelled).or_else(|refusal| {
            let placed = set(typed).ok().filter(|_| has_unknown_label.get()).ok_or(refusal)?;
            let shown = placed.by_label(key, placed.get(key).unwrap_or(""));
            let understood = format!("Read those numbers as places, counted from 0: {shown}.");
            Ok(Self { understood: Some(understood), ..placed })
        })
    }
}
