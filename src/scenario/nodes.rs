//! Looks for the nodes and links that keys name in a scenario's network.

use super::parse::nodes::NO_SUCH_LABEL;
use super::parse::text::Read;
use crate::engine::{
    Config, Instance, Labels, NodeId, NodeName, Target, Topology, node_name, rank_of,
};
use crate::text::{grouped, listed};
use std::cell::OnceCell;

/// Up to this many labels are drawn while a scenario is read, to find a link's ends.
const MAX_DRAWN: u32 = 1 << 20;
/// The most links that a scenario's partitions may cut.
pub const MAX_CUT: usize = 100_000;

pub struct Nodes<'a> {
    /// With its network, its labels and `elect`.
    config: &'a Config,
    seed: u32,
    /// The place of each label under the scenario's own seed, by its rank.
    places: OnceCell<Vec<NodeId>>,
}

impl<'a> Nodes<'a> {
    pub fn new(config: &'a Config, seed: u32) -> Self {
        Self { config, seed, places: OnceCell::new() }
    }

    /// Refuses a name that fits no node, or several.
    pub fn check(&self, name: NodeName) -> Read<()> {
        let nodes = self.config.nodes();
        match (name, &self.config.labels) {
            (NodeName::Place(place), _) if place < nodes => Ok(()),
            (NodeName::Place(place), _) => Err(format!(
                "there is no node \"{place}\": give a label after P, like P5, or a place from 0 to {}",
                nodes - 1
            )),
            (NodeName::Label(value), labels) if labels.is_shared(value) => {
                Err(format!("several nodes have the label {value}: give the place of one"))
            }
            (NodeName::Label(value), _) if self.config.label_of(value).is_some() => Ok(()),
            (NodeName::Label(value), Labels::Listed { sorted, .. }) => {
                let labels = listed(sorted.iter().map(i64::to_string));
                Err(format!("{NO_SUCH_LABEL} {value}: the labels are {labels}"))
            }
            (NodeName::Label(value), _) => {
                Err(format!("{NO_SUCH_LABEL} {value}: the labels are 1 to {nodes}"))
            }
        }
    }

    /// The order in which a link lists names: places first, and then labels from the worst.
    pub fn order(&self, name: NodeName) -> (bool, u32) {
        match name {
            NodeName::Place(place) => (false, place),
            NodeName::Label(value) => (true, self.config.label_of(value).map_or(0, rank_of)),
        }
    }

    pub fn place(&self, name: NodeName) -> Read<NodeId> {
        self.check(name)?;
        let (true, rank) = self.order(name) else { return Ok(self.order(name).1) };
        if self.config.nodes() > MAX_DRAWN && !matches!(self.config.labels, Labels::Listed { .. }) {
            let most = grouped(MAX_DRAWN.into());
            return Err(format!("with over {most} nodes, give a link's ends as places, without P"));
        }
        let draw = || Instance::labelled(self.config, self.seed).places_by_rank();
        Ok(self.places.get_or_init(draw)[rank as usize])
    }

    /// Under other labels, two labels may no longer be neighbours. So a link is kept as two
    /// places, except in a complete graph.
    pub fn link(&self, a: NodeName, b: NodeName) -> Read<Target<NodeName>> {
        let is_complete = matches!(self.config.topology, Topology::Complete(_));
        if is_complete && a.is_label() && b.is_label() && a != b {
            self.check(a)?;
            self.check(b)?;
            let is_in_order = self.order(a) < self.order(b);
            return Ok(if is_in_order { Target::Link(a, b) } else { Target::Link(b, a) });
        }
        let (a, b) = self.linked_places(a, b)?;
        Ok(Target::link(a, b).map(NodeName::Place))
    }

    /// The places of two neighbours, in the order given.
    pub fn linked_places(&self, a: NodeName, b: NodeName) -> Read<(NodeId, NodeId)> {
        let topology = &self.config.topology;
        let is_by_label = a.is_label() || b.is_label();
        let a = self.place(a)?;
        let b = self.place(b)?;
        if !topology.is_at_hand() {
            return Ok((a, b));
        }
        if is_by_label && !topology.linked(a, b) {
            let instance = Instance::labelled(self.config, self.seed);
            let name = |node| node_name(node, self.config, &instance);
            let near = listed(topology.neighbours(a).map(name));
            let (a, b) = (name(a), name(b));
            return Err(format!("there is no link {a}-{b}: {a} is linked to {near}"));
        }
        check_link(a, b, topology)?;
        Ok((a, b))
    }

    /// Up to `most` links between these nodes and the rest.
    pub fn links_out_of(&self, side: &[NodeName], most: usize) -> Read<Vec<Target>> {
        let topology = &self.config.topology;
        let mut side = side.iter().map(|&name| self.place(name)).collect::<Read<Vec<_>>>()?;
        side.sort_unstable();
        side.dedup();
        if side.len() == topology.nodes() as usize {
            return Err("a partition needs two sides: list only the nodes of one".into());
        }
        let ports = || side.iter().map(|&node| topology.degree(node) as usize).sum::<usize>();
        // Most ports may lead to the same side, but looking at very many would take too long.
        if topology.is_at_hand() && ports() <= 10 * most {
            let is_outside = |far: &NodeId| side.binary_search(far).is_err();
            let links = Vec::from_iter(side.iter().flat_map(|&node| {
                topology.neighbours(node).filter(is_outside).map(move |far| Target::link(node, far))
            }));
            if links.len() <= most {
                return Ok(links);
            }
        }
        let most = grouped(MAX_CUT as u64);
        Err(format!("partitions may cut up to {most} links; use a smaller network"))
    }
}

pub fn check_link(a: NodeId, b: NodeId, topology: &Topology) -> Read<()> {
    if topology.linked(a, b) {
        return Ok(());
    }
    let near = listed(topology.neighbours(a).map(|node| node.to_string()));
    Err(format!("there is no link {a}-{b}: place {a} is linked to {near}"))
}
