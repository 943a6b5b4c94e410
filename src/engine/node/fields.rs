//! A node's state or a message's contents, written out for a person.

use crate::engine::config::options::Config;
use crate::engine::ids::{Label, NodeId};
use crate::engine::network::topology::Topology;
use crate::text::{joined, listed};

/// Rows of name and value.
pub struct Fields<'a> {
    config: &'a Config,
    pub(crate) rows: Vec<(String, String)>,
}

impl<'a> Fields<'a> {
    pub(crate) fn new(config: &'a Config) -> Self {
        Self { config, rows: Vec::new() }
    }

    /// Adds a row of text.
    pub fn text(&mut self, name: &str, value: &str) -> &mut Self {
        self.rows.push((name.into(), value.into()));
        self
    }

    /// Adds a number.
    pub fn number(&mut self, name: &str, value: u32) -> &mut Self {
        self.text(name, &value.to_string())
    }

    /// Adds "yes" or "no".
    pub fn flag(&mut self, name: &str, value: bool) -> &mut Self {
        self.text(name, if value { "yes" } else { "no" })
    }

    /// Adds a label, as the number that the user gave.
    pub fn label(&mut self, name: &str, label: Label) -> &mut Self {
        self.labels(name, &[label])
    }

    /// Adds a list of labels.
    pub fn labels(&mut self, name: &str, labels: &[Label]) -> &mut Self {
        let real = labels.iter().filter(|&&label| label != Label::NONE);
        let text = listed(real.map(|&label| self.config.value(label).to_string()));
        self.text(name, &text)
    }

    /// Adds where a node is: its address on a hypercube, or its coordinates on a torus.
    pub fn place(&mut self, name: &str, node: NodeId) -> &mut Self {
        let text = match &self.config.topology {
            Topology::Hypercube(digits) => format!("{node:00$b}", *digits as usize),
            Topology::Torus(torus) => {
                joined(&torus.coordinates(node)[..torus.axes() as usize], ", ")
            }
            _ => node.to_string(),
        };
        self.text(name, &text)
    }

    /// Adds the numbers of the bits that are set in `mask`.
    pub fn bits(&mut self, name: &str, mask: u32) -> &mut Self {
        let set = (0..u32::BITS).filter(|bit| mask >> bit & 1 == 1);
        self.text(name, &listed(set.map(|bit| bit.to_string())))
    }
}
