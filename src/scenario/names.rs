//! The page shows no places, so its fields name nodes by label. A link may name them either way.

use super::Scenario;
use super::parse::nodes::NO_SUCH_LABEL;
use super::parse::text;
use crate::engine::{Instance, Labels, NodeId};
use crate::text::joined;

/// The keys that name nodes.
const KEYS: [&str; 5] = ["starters", "deposed", "faults", "slow", "elections"];
/// Drawing more labels than this, only to name a node, would hold the page up.
const MOST_NAMED: u32 = 1 << 17;

/// Rewrites each node in an item such as `link:0-P5@3`.
fn renamed(item: &str, key: &str, rename: &dyn Fn(&str) -> String) -> String {
    let end = if key == "slow" { item.rfind(':') } else { item.find('@') };
    let (head, tail) = item.split_at(end.unwrap_or(item.len()));
    if head.starts_with("random") {
        return item.into();
    }
    let (mut text, mut rest) = (String::new(), head);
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
    /// The run's labels, if some key names a node and they are quick to draw.
    pub(crate) fn named_instance(&self) -> Option<Instance> {
        let names_a_node = KEYS.iter().any(|key| self.get(key).is_some());
        (names_a_node && self.setup.nodes() <= MOST_NAMED)
            .then(|| Instance::labelled(&self.setup, self.seed))
    }

    /// Whether fields name nodes by label. Where each trial has other labels, a place and a label
    /// are different things, and a field shows the one that was given.
    pub(crate) fn shows_labels(&self) -> bool {
        let are_varied = match self.get("view") {
            Some("measure") => true,
            Some("break") => self.list("vary").any(|varied| varied == "labels"),
            _ => false,
        };
        !self.setup.anonymous && !are_varied && self.setup.nodes() <= MOST_NAMED
    }

    /// A clean value of `key` as its field shows it: `crash:P8` for `crash:2`.
    pub(crate) fn by_label(&self, key: &str, value: &str) -> String {
        if !KEYS.contains(&key) || !self.shows_labels() {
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

    /// The keys that name nodes, for labels 1 to n in place of the listed ones. Each name keeps
    /// its rank, so that the largest label is still the largest.
    pub(crate) fn names_by_rank(&self) -> Vec<(&'static str, String)> {
        let Labels::Listed { sorted, .. } = &self.setup.labels else { return Vec::new() };
        let rename =
            |name: &str| match name.strip_prefix('P').and_then(|label| label.parse::<i64>().ok()) {
                Some(label) => format!("P{}", sorted.partition_point(|&other| other <= label)),
                None => name.into(),
            };
        let ranked = |key| joined(self.list(key).map(|item| renamed(item, key, &rename)), ",");
        KEYS.into_iter().map(|key| (key, ranked(key))).collect()
    }

    /// Sets `key` to what was typed in its field, where `8` means the node that shows 8. If some
    /// number is no node's label, all are read as places, as in a link, and the user is told.
    pub(super) fn with_typed(&self, key: &str, typed: &str) -> crate::Result<Self> {
        let set = |value: &str| self.with(&[("step", ""), ("schedule", ""), (key, value)]);
        if !KEYS.contains(&key) || !self.shows_labels() || self.setup.labels.repeated().is_some() {
            return set(typed);
        }
        let items = text::items(&text::tightened(&text::plain(typed), &['+']));
        let as_label = |name: &str| format!("P{}", name.trim_start_matches('p'));
        let labelled = joined(items.iter().map(|item| renamed(item, key, &as_label)), ",");
        if labelled.eq_ignore_ascii_case(&items.join(",")) {
            return set(typed);
        }
        set(&labelled).or_else(|refusal| {
            let is_no_label = refusal.message.contains(NO_SUCH_LABEL);
            let placed = set(typed).ok().filter(|_| is_no_label).ok_or(refusal)?;
            let shown = placed.by_label(key, placed.get(key).unwrap_or(""));
            let understood = format!("Read those numbers as places, counted from 0: {shown}.");
            Ok(Self { understood: Some(understood), ..placed })
        })
    }
}
