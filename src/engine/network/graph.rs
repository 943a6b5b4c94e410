//! Any simple graph. Its table of ports is built only when a link is first followed, because a
//! scenario is read often, and on the page's thread.

use super::adjacency::{Adjacency, Links};
use super::diameter::{self, Diameter, Search};
use super::generators::{Generator, Source, tree_depth};
use super::measured;
use crate::engine::ids::{NodeId, Port};
use std::sync::{Arc, OnceLock};

/// As many links as are built in some tens of milliseconds.
const QUICKLY_BUILT: u64 = 1 << 18;
/// A graph with so few nodes, such as an estimate runs on, does not take the place of the one whose
/// diameter is remembered.
const QUICKLY_MEASURED: u32 = 256;

#[derive(Debug)]
pub struct Graph {
    nodes: u32,
    source: Source,
    adjacency: OnceLock<Arc<Adjacency>>,
    diameter: OnceLock<Diameter>,
}

impl Graph {
    /// Edges may repeat and face either way, but must join two different nodes below `nodes`.
    pub fn new(nodes: u32, edges: impl Iterator<Item = (NodeId, NodeId)>) -> Self {
        let mut links: Vec<_> = edges.map(|(a, b)| (a.min(b), a.max(b))).collect();
        links.sort_unstable();
        links.dedup();
        Self::listed(nodes, links, None)
    }

    /// `links` has each link once, lower node first, in order.
    pub fn listed(nodes: u32, links: Vec<(NodeId, NodeId)>, weights: Option<Vec<i64>>) -> Self {
        Self::of(nodes, Source::Listed { links, weights })
    }

    pub fn generated(nodes: u32, generator: Generator) -> Self {
        Self::of(nodes, Source::Generated(generator))
    }

    fn of(nodes: u32, source: Source) -> Self {
        Self { nodes, source, adjacency: OnceLock::new(), diameter: OnceLock::new() }
    }

    #[inline(never)]
    pub(in crate::engine) fn adjacency(&self) -> &Arc<Adjacency> {
        self.adjacency.get_or_init(|| match &self.source {
            Source::Listed { links, .. } => {
                let each: Links = &|link| links.iter().for_each(|&(a, b)| link(a, b));
                Adjacency::in_order(self.nodes, each).into()
            }
            Source::Generated(generator) => generator.build(self.nodes).into(),
        })
    }

    /// Whether a link can be followed without a noticeable wait for the graph to be built.
    pub fn is_at_hand(&self) -> bool {
        let work = match &self.source {
            // Building these takes less time than reading them did, unless most nodes have no link.
            Source::Listed { links, .. } => {
                u64::from(self.nodes).saturating_sub(2 * links.len() as u64)
            }
            Source::Generated(_) => self.links(),
        };
        self.adjacency.get().is_some() || work <= QUICKLY_BUILT
    }

    pub fn nodes(&self) -> u32 {
        self.nodes
    }

    pub fn links(&self) -> u64 {
        match &self.source {
            Source::Listed { links, .. } => links.len() as u64,
            Source::Generated(generator) => generator.links(self.nodes),
        }
    }

    /// The links of a listed graph, without building it. A generated graph lists none.
    pub fn listed_links(&self) -> &[(NodeId, NodeId)] {
        match &self.source {
            Source::Listed { links, .. } => links,
            Source::Generated(_) => &[],
        }
    }

    /// The nodes in each row, if the graph was generated as a grid.
    #[cfg(feature = "web")]
    pub fn grid_width(&self) -> Option<u32> {
        match self.source {
            Source::Generated(Generator::Grid { width }) => Some(width),
            _ => None,
        }
    }

    /// The weights that were listed, in the order of the links.
    pub fn weights(&self) -> Option<&[i64]> {
        match &self.source {
            Source::Listed { weights, .. } => weights.as_deref(),
            Source::Generated(_) => None,
        }
    }

    /// The number of connected components.
    pub fn pieces(&self) -> u32 {
        match (&self.source, self.linked_part()) {
            (Source::Generated(_), _) => 1,
            (_, Some(part)) => part.pieces() + (self.nodes - part.nodes),
            (_, None) => self.adjacency().components().count() as u32,
        }
    }

    /// The graph without its isolated nodes, if they are too many to build it whole.
    fn linked_part(&self) -> Option<Self> {
        let Source::Listed { links, .. } = &self.source else { return None };
        if self.is_at_hand() {
            return None;
        }
        let mut linked: Vec<_> = links.iter().flat_map(|&(a, b)| [a, b]).collect();
        linked.sort_unstable();
        linked.dedup();
        let place = |node| linked.partition_point(|&other| other < node) as NodeId;
        let links = links.iter().map(|&(a, b)| (place(a), place(b))).collect();
        Some(Self::listed(linked.len() as u32, links, None))
    }

    pub fn degree(&self, node: NodeId) -> u32 {
        self.adjacency().degree(node)
    }

    pub fn follow(&self, node: NodeId, port: Port) -> (NodeId, Port) {
        self.adjacency().follow(node, port)
    }

    /// Hops from `source` to each node; `u32::MAX` where there is no path.
    pub fn distances(&self, source: NodeId) -> Vec<u32> {
        self.adjacency().distances(source)
    }

    /// The largest diameter of any piece, or an upper bound as the error if that would take long.
    pub fn diameter(&self) -> Diameter {
        if let Some(&known) = self.diameter.get() {
            return known;
        }
        // While a measurement is put off, the bound is the one that holds for every graph.
        self.find_diameter()
            .map_or(Err(self.nodes - 1), |found| *self.diameter.get_or_init(|| found))
    }

    fn find_diameter(&self) -> Option<Diameter> {
        match self.source {
            Source::Listed { .. } => {
                if let Some(part) = self.linked_part() {
                    return part.find_diameter();
                }
            }
            Source::Generated(Generator::Random { seed, .. }) if self.links() > QUICKLY_BUILT => {
                return Some(Err(2 * tree_depth(self.nodes, seed)));
            }
            Source::Generated(generator) => {
                if let Some(known) = generator.diameter(self.nodes) {
                    return Some(Ok(known));
                }
            }
        }
        if self.nodes <= QUICKLY_MEASURED {
            return Some(diameter::measure(self.adjacency()));
        }
        measured::diameter(self.nodes, &self.source, || Search::new(self.adjacency().clone()))
    }
}
