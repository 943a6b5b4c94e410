//! Nodes as keys name them: `3` is the node in place 3, and `P5` is the node whose label is 5.

use super::text::{self, Read};
use crate::engine::{
    Config, Instance, Labels, NodeId, Places, Target, Topology, label_in, name_of, node_name,
};
use crate::text::{excerpt, grouped, listed};
use std::cell::OnceCell;

/// Up to this many labels are drawn while a scenario is read, to find a link's ends.
const MAX_DRAWN: u32 = 1 << 20;

pub const NO_SUCH_LABEL: &str = "no node has the label";

pub struct Nodes<'a> {
    /// With its network, its labels and `elect`.
    pub config: &'a Config,
    seed: u32,
    /// Finds labels under the scenario's own seed.
    places: OnceCell<Places>,
}

impl<'a> Nodes<'a> {
    pub fn new(config: &'a Config, seed: u32) -> Self {
        Self { config, seed, places: OnceCell::new() }
    }

    /// A place, or a name for whichever node has a label.
    pub fn read(&self, text: &str) -> Read<NodeId> {
        if let Some(value) = text.strip_prefix('p').filter(|value| text::is_integer(value)) {
            return self.labelled(text::integer(value)?);
        }
        let last = self.config.nodes() - 1;
        match text::number(text, 0, last.into()) {
            Ok(_) => text::item(text, 0, last.into()).map(|node| node as NodeId),
            Err(_) => Err(format!(
                "there is no node \"{}\": give a label after P, like P5, or a place from 0 to {last}",
                excerpt(text)
            )),
        }
    }

    fn labelled(&self, value: i64) -> Read<NodeId> {
        let label = self.config.label_of(value).ok_or_else(|| match &self.config.labels {
            Labels::Listed { sorted, .. } => {
                let labels = listed(sorted.iter().map(i64::to_string));
                format!("{NO_SUCH_LABEL} {value}: the labels are {labels}")
            }
            _ => format!("{NO_SUCH_LABEL} {value}: the labels are 1 to {}", self.config.nodes()),
        })?;
        if self.config.labels.is_shared(value) {
            return Err(format!("several nodes have the label {value}: give the place of one"));
        }
        Ok(name_of(label))
    }

    /// Under other labels, two labels may no longer be neighbours. So a link is kept as two
    /// places, except in a complete graph.
    pub fn link(&self, a: &str, b: &str) -> Read<Target> {
        let (topology, names) = (&self.config.topology, [self.read(a)?, self.read(b)?]);
        let by_label = names.map(|name| label_in(name).is_some());
        if by_label == [true; 2]
            && names[0] != names[1]
            && matches!(topology, Topology::Complete(_))
        {
            return Ok(Target::link(names[0], names[1]));
        }
        self.linked_places(a, b).map(|(a, b)| Target::link(a, b))
    }

    /// The places of two neighbours, in the order given.
    pub fn linked_places(&self, a: &str, b: &str) -> Read<(NodeId, NodeId)> {
        let (topology, names) = (&self.config.topology, [self.read(a)?, self.read(b)?]);
        let by_label = names.map(|name| label_in(name).is_some());
        let (a, b) = (self.place(names[0])?, self.place(names[1])?);
        if topology.is_at_hand() && !topology.linked(a, b) && by_label.contains(&true) {
            let instance = Instance::new(self.config, self.seed);
            let name = |node| node_name(node, self.config, &instance);
            let (a, b, near) = (name(a), name(b), listed(topology.neighbours(a).map(name)));
            return Err(format!("there is no link {a}-{b}: {a} is linked to {near}"));
        }
        if topology.is_at_hand() {
            check_link(a, b, topology)?;
        }
        Ok((a, b))
    }

    pub fn place(&self, name: NodeId) -> Read<NodeId> {
        if label_in(name).is_none() {
            return Ok(name);
        }
        if self.config.nodes() > MAX_DRAWN && !matches!(self.config.labels, Labels::Listed { .. }) {
            let most = grouped(MAX_DRAWN.into());
            return Err(format!("with over {most} nodes, give a link's ends as places, without P"));
        }
        let draw = || Places::of(&Instance::new(self.config, self.seed).labels);
        Ok(self.places.get_or_init(draw).get(name))
    }
}

/// The clean form of a node's name, which is not yet looked for in a network.
pub fn unplaced(text: &str) -> Read<String> {
    match text.strip_prefix('p').filter(|value| text::is_integer(value)) {
        Some(label) => Ok(format!("P{}", text::integer(label)?)),
        None => text::number(text, 0, u32::MAX.into())
            .map(|place| place.to_string())
            .map_err(|_| "give a label after P, like P5, or a place".into()),
    }
}

pub fn check_link(a: NodeId, b: NodeId, topology: &Topology) -> Read<()> {
    if topology.linked(a, b) {
        return Ok(());
    }
    let near = listed(topology.neighbours(a).map(|node| node.to_string()));
    Err(format!("there is no link {a}-{b}: place {a} is linked to {near}"))
}
