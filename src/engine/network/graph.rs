//! An arbitrary simple graph. A generated one is built only once its links are followed, since a
//! scenario is read often, and on the page's thread.

use super::adjacency::Adjacency;
use super::diameter;
use super::generators::{Generator, tree_depth};
use crate::engine::{NodeId, Port};
use std::cell::Cell;
use std::sync::{Arc, OnceLock};

/// As many links as are built in some tens of milliseconds.
const QUICKLY_BUILT: u64 = 1 << 18;

type Diameter = Result<u32, u32>;

thread_local! {
    /// The last sizeable random graph to be measured, as a page reads one scenario many times over.
    static MEASURED: Cell<Option<((u32, Generator), Diameter)>> = const { Cell::new(None) };
}

#[derive(Debug)]
pub struct Graph {
    nodes: u32,
    /// `None` for a listed graph, which has its rows from the start.
    generator: Option<Generator>,
    adjacency: OnceLock<Arc<Adjacency>>,
    diameter: OnceLock<Diameter>,
}

impl Graph {
    /// Edges may repeat and face either way, but must join two different nodes below `nodes`.
    pub fn new(nodes: u32, mut edges: impl Iterator<Item = (NodeId, NodeId)>) -> Self {
        let adjacency = Arc::new(Adjacency::new(nodes, &mut edges)).into();
        Self { nodes, generator: None, adjacency, diameter: OnceLock::new() }
    }

    pub fn generated(nodes: u32, generator: Generator) -> Self {
        Self {
            nodes,
            generator: Some(generator),
            adjacency: OnceLock::new(),
            diameter: OnceLock::new(),
        }
    }

    #[inline(never)]
    pub(in crate::engine) fn adjacency(&self) -> &Arc<Adjacency> {
        let build =
            || self.generator.expect("a listed graph has its rows").build(self.nodes).into();
        self.adjacency.get_or_init(build)
    }

    /// Whether following a link would not mean a wait for the graph to be built.
    pub fn is_at_hand(&self) -> bool {
        self.adjacency.get().is_some() || self.links() <= QUICKLY_BUILT
    }

    pub fn nodes(&self) -> u32 {
        self.nodes
    }

    pub fn links(&self) -> u64 {
        self.generator
            .map_or_else(|| self.adjacency().links(), |generator| generator.links(self.nodes))
    }

    pub fn pieces(&self) -> u32 {
        if self.generator.is_some() { 1 } else { self.adjacency().components().count() as u32 }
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
        *self.diameter.get_or_init(|| match self.generator {
            Some(Generator::Random { seed, .. }) if self.links() > QUICKLY_BUILT => {
                self.remembered(&|| Err(2 * tree_depth(self.nodes, seed)))
            }
            generator => match generator.and_then(|generator| generator.diameter(self.nodes)) {
                Some(known) => Ok(known),
                None => self.remembered(&|| diameter::measure(self.adjacency())),
            },
        })
    }

    fn remembered(&self, measure: &dyn Fn() -> Diameter) -> Diameter {
        let Some(generator) = self.generator.filter(|_| self.nodes > 256) else { return measure() };
        let key = (self.nodes, generator);
        let known = MEASURED.get().filter(|known| known.0 == key);
        let diameter = known.map_or_else(measure, |known| known.1);
        MEASURED.set(Some((key, diameter)));
        diameter
    }
}
