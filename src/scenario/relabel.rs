//! The same scenario with other labels. A node that a key names by its label keeps its rank:
//! `crash:P8`, with labels 1 to 8, goes on crashing the node with the largest label.

use super::{Network, Scenario};
use crate::engine::{Labels, NodeName};
use crate::{Error, Result};

impl Scenario {
    /// Each node's label, as the user knows it.
    pub(crate) fn values(&self) -> Vec<i64> {
        self.instance().labels.iter().map(|&label| self.setup.value(label)).collect()
    }

    /// With these labels, in node order.
    pub(crate) fn relabelled(&self, values: &[i64]) -> Result<Self> {
        let mut sorted = values.to_vec();
        sorted.sort_unstable();
        self.renamed(self.network.clone(), Some(Labels::listed(values.to_vec())), &sorted)
    }

    /// On the same kind of network, with the labels 1 to `nodes` in a random order.
    pub(crate) fn unlabelled(&self, nodes: u32) -> Result<Self> {
        self.renamed(self.network_sized(nodes)?, None, &Vec::from_iter(1..=nodes.into()))
    }

    /// Where a label stands among the scenario's, from 0 for the smallest.
    pub(crate) fn rank_of_value(&self, value: i64) -> usize {
        match &self.setup.labels {
            Labels::Listed { sorted, .. } => sorted.partition_point(|&other| other < value),
            _ => value as usize - 1,
        }
    }

    fn renamed(&self, network: Network, labels: Option<Labels>, sorted: &[i64]) -> Result<Self> {
        let own = self.setup.nodes() as usize;
        // In a network of another size, a rank counts from the nearer end.
        let successor = |value: i64| {
            let rank = self.rank_of_value(value);
            sorted.get(if 2 * rank < own { rank } else { sorted.len().checked_sub(own - rank)? })
        };
        let mut run = self.given.run.clone();
        for name in run.names_mut() {
            if let NodeName::Label(value) = name {
                *value = *successor(*value).ok_or_else(|| {
                    Error::value("topology", network.name(), "it lacks a node that a key names.")
                })?;
            }
        }
        run.topology = Some(network);
        run.labels = labels;
        self.changed(|keys| keys.run = run)
    }
}
