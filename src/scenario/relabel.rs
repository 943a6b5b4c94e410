//! The same scenario with other labels. A node that a key names by its label keeps its rank:
//! `crash:P8`, with labels 1 to 8, goes on crashing the node with the largest label.

use super::Scenario;
use crate::engine::Labels;
use crate::text::joined;
use crate::{Error, Result};

const NAMING_NODES: [&str; 4] = ["starters", "deposed", "faults", "elections"];

impl Scenario {
    /// Each node's label, as the user knows it.
    pub(crate) fn values(&self) -> Vec<i64> {
        self.instance().labels.iter().map(|&label| self.setup.value(label)).collect()
    }

    /// With these labels, in node order.
    pub(crate) fn relabelled(&self, values: &[i64]) -> Result<Self> {
        let mut sorted = values.to_vec();
        sorted.sort_unstable();
        self.renamed(&self.network(), &joined(values, ","), &sorted)
    }

    /// On the same kind of network, with the labels 1 to `nodes` in a random order.
    pub(crate) fn unlabelled(&self, nodes: u32) -> Result<Self> {
        let is_same = nodes == self.setup.nodes();
        let network = if is_same { self.network() } else { self.network_of(nodes)? };
        self.renamed(&network, "", &Vec::from_iter(1..=nodes.into()))
    }

    fn renamed(&self, network: &str, labels: &str, sorted: &[i64]) -> Result<Self> {
        let own = self.setup.nodes() as usize;
        // In a network of another size, a rank counts from the nearer end.
        let successor = |value: i64| {
            let rank = match &self.setup.labels {
                Labels::Listed { sorted, .. } => sorted.partition_point(|&other| other < value),
                _ => value as usize - 1,
            };
            sorted.get(if 2 * rank < own { rank } else { sorted.len().checked_sub(own - rank)? })
        };
        let rename = |key| {
            let mut pieces = self.get(key).unwrap_or("").split('P');
            let mut text = pieces.next()?.to_string();
            for piece in pieces {
                let digits = piece[1..].find(|c: char| !c.is_ascii_digit());
                let (value, rest) = piece.split_at(digits.map_or(piece.len(), |count| count + 1));
                text += &format!("P{}{rest}", successor(value.parse().ok()?)?);
            }
            Some(text)
        };
        let too_few = || Error::value("topology", network, "it lacks a node that a key names.");
        let named = NAMING_NODES.map(rename);
        let mut changes = vec![("topology", network), ("labels", labels)];
        for (key, text) in NAMING_NODES.into_iter().zip(&named) {
            changes.push((key, text.as_deref().ok_or_else(too_few)?));
        }
        self.with(&changes)
    }
}
