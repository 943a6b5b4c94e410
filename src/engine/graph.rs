//! An arbitrary simple graph. A generated one is built only once its links are followed, since a
//! scenario is read often, and on the page's thread.

use super::recipe::{Recipe, tree_depth};
use super::rows::Rows;
use super::{NodeId, Port, diameter};
use std::cell::Cell;
use std::sync::{Arc, OnceLock};

/// As many links as are built in some tens of milliseconds.
const QUICKLY_BUILT: u64 = 1 << 18;

type Diameter = Result<u32, u32>;

thread_local! {
    /// The last sizeable random graph to be measured, as a page reads one scenario many times over.
    static MEASURED: Cell<Option<((u32, Recipe), Diameter)>> = const { Cell::new(None) };
}

#[derive(Debug)]
pub struct Graph {
    nodes: u32,
    /// `None` for a listed graph, which has its rows from the start.
    recipe: Option<Recipe>,
    rows: OnceLock<Arc<Rows>>,
    diameter: OnceLock<Diameter>,
}

impl Graph {
    /// Edges may repeat and face either way, but must join two different nodes below `nodes`.
    pub fn new(nodes: u32, mut edges: impl Iterator<Item = (NodeId, NodeId)>) -> Self {
        let rows = Arc::new(Rows::new(nodes, &mut edges)).into();
        Self { nodes, recipe: None, rows, diameter: OnceLock::new() }
    }

    pub fn generated(nodes: u32, recipe: Recipe) -> Self {
        Self { nodes, recipe: Some(recipe), rows: OnceLock::new(), diameter: OnceLock::new() }
    }

    #[inline(never)]
    pub(super) fn rows(&self) -> &Arc<Rows> {
        let build = || self.recipe.expect("a listed graph has its rows").build(self.nodes).into();
        self.rows.get_or_init(build)
    }

    /// Whether following a link would not mean a wait for the graph to be built.
    pub fn is_at_hand(&self) -> bool {
        self.rows.get().is_some() || self.links() <= QUICKLY_BUILT
    }

    pub fn nodes(&self) -> u32 {
        self.nodes
    }

    pub fn links(&self) -> u64 {
        self.recipe.map_or_else(|| self.rows().links(), |recipe| recipe.links(self.nodes))
    }

    pub fn pieces(&self) -> u32 {
        if self.recipe.is_some() { 1 } else { self.rows().components().count() as u32 }
    }

    pub fn degree(&self, node: NodeId) -> u32 {
        self.rows().degree(node)
    }

    pub fn follow(&self, node: NodeId, port: Port) -> (NodeId, Port) {
        self.rows().follow(node, port)
    }

    /// Hops from `source` to each node; `u32::MAX` where there is no path.
    pub fn distances(&self, source: NodeId) -> Vec<u32> {
        self.rows().distances(source)
    }

    /// The largest diameter of any piece, or an upper bound as the error if that would take long.
    pub fn diameter(&self) -> Diameter {
        *self.diameter.get_or_init(|| match self.recipe {
            Some(Recipe::Random { seed, .. }) if self.links() > QUICKLY_BUILT => {
                self.remembered(&|| Err(2 * tree_depth(self.nodes, seed)))
            }
            recipe => match recipe.and_then(|recipe| recipe.diameter(self.nodes)) {
                Some(known) => Ok(known),
                None => self.remembered(&|| diameter::measure(self.rows())),
            },
        })
    }

    fn remembered(&self, measure: &dyn Fn() -> Diameter) -> Diameter {
        let Some(recipe) = self.recipe.filter(|_| self.nodes > 256) else { return measure() };
        let key = (self.nodes, recipe);
        let known = MEASURED.get().filter(|known| known.0 == key);
        let diameter = known.map_or_else(measure, |known| known.1);
        MEASURED.set(Some((key, diameter)));
        diameter
    }
}
