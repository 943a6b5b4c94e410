//! A network as a kind and a size, so that nobody has to type its name.

use crate::Scenario;
use crate::algorithms::catalogue;
use crate::engine::Family;
use crate::scenario::choices::NetworkKind;
use crate::text::joined;
use serde::Serialize;

/// Another kind of network has about as many nodes as this one, but no more than can be read.
const MOST_NODES_KEPT: u32 = 64;

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct NetworkChoice {
    /// The title of this network's kind.
    pub kind: String,
    pub kinds: Vec<KindOffer>,
    /// A listed network has none.
    pub size: Option<NetworkSize>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct KindOffer {
    pub title: String,
    /// A `topology` of this kind.
    pub network: String,
    /// The algorithm to change to, if the scenario's own cannot run on it.
    pub algorithm: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct NetworkSize {
    /// Such as `12`, or `4 × 4`.
    pub text: String,
    /// What the numbers count.
    pub unit: String,
    /// The `topology` one step down, and one step up.
    pub smaller: Option<String>,
    pub larger: String,
}

struct Shape {
    title: &'static str,
    kind: NetworkKind,
    family: Family,
    /// How many numbers its size has, and the least that each may be.
    numbers: usize,
    least: u32,
}

const fn by_nodes(title: &'static str, kind: NetworkKind, family: Family) -> Shape {
    Shape { title, kind, family, numbers: 1, least: 1 }
}

const SHAPES: [Shape; 11] = [
    by_nodes("Ring", NetworkKind::Ring, Family::Ring),
    by_nodes("Complete graph", NetworkKind::Complete, Family::Complete),
    by_nodes("Hypercube", NetworkKind::Hypercube, Family::Hypercube),
    Shape { numbers: 2, least: 3, ..by_nodes("2D torus", NetworkKind::Torus, Family::Torus2) },
    Shape { numbers: 3, least: 3, ..by_nodes("3D torus", NetworkKind::Torus, Family::Torus3) },
    by_nodes("Random graph", NetworkKind::Random, Family::Any),
    by_nodes("Tree", NetworkKind::Tree, Family::Any),
    by_nodes("Path", NetworkKind::Path, Family::Any),
    by_nodes("Star", NetworkKind::Star, Family::Any),
    Shape { numbers: 2, ..by_nodes("Grid", NetworkKind::Grid, Family::Any) },
    by_nodes("No links", NetworkKind::Empty, Family::Any),
];

impl Shape {
    /// `None` for a listed network.
    fn of(scenario: &Scenario) -> Option<&'static Self> {
        let kind = scenario.own_network().kind();
        let family = scenario.setup().topology.family();
        SHAPES
            .iter()
            .find(|it| it.kind == kind && (kind != NetworkKind::Torus || it.family == family))
    }

    fn counts_nodes(&self) -> bool {
        self.numbers == 1 && self.kind != NetworkKind::Hypercube
    }

    fn named(&self, numbers: &[u32]) -> String {
        format!("{}:{}", self.kind.word(), joined(numbers, "x"))
    }

    /// A bare number of nodes keeps the rest of the network, such as a random graph's density.
    fn resized(&self, numbers: &[u32]) -> String {
        if self.counts_nodes() { joined(numbers, "") } else { self.named(numbers) }
    }

    fn with_about(&self, nodes: u32) -> String {
        let number = match self.kind {
            NetworkKind::Hypercube => libm::log2(nodes.into()),
            _ => libm::pow(nodes.into(), 1.0 / self.numbers as f64),
        };
        self.named(&vec![(number.round() as u32).max(self.least); self.numbers])
    }

    fn size(&self, network: &str) -> NetworkSize {
        let numbers = network.split([':', 'x', '@']).filter_map(|part| part.parse().ok());
        let numbers: Vec<u32> = numbers.take(self.numbers).collect();
        let smaller: Vec<u32> =
            numbers.iter().map(|n| n.saturating_sub(1).max(self.least)).collect();
        let larger: Vec<u32> = numbers.iter().map(|n| n + 1).collect();
        let unit = if self.kind == NetworkKind::Hypercube { "dimensions" } else { "nodes" };
        NetworkSize {
            text: joined(&numbers, " × "),
            unit: unit.into(),
            smaller: (smaller < numbers).then(|| self.resized(&smaller)),
            larger: self.resized(&larger),
        }
    }
}

pub fn choice(scenario: &Scenario) -> NetworkChoice {
    let setup = scenario.setup();
    let own = Shape::of(scenario);
    let offer = |shape: &Shape| {
        let fits = [Family::Any, shape.family].contains(&setup.spec().family);
        let other = catalogue().iter().find(|other| other.spec.family == shape.family);
        KindOffer {
            title: shape.title.into(),
            network: shape.with_about(setup.nodes().min(MOST_NODES_KEPT)),
            algorithm: other.filter(|_| !fits).map(|other| other.spec.id.into()),
        }
    };
    NetworkChoice {
        kind: own.map_or("Your own", |shape| shape.title).into(),
        kinds: SHAPES.iter().filter(|it| it.kind != NetworkKind::Empty).map(offer).collect(),
        size: own.map(|shape| shape.size(&scenario.network())),
    }
}

/// The `topology` that a size means, as typed for the scenario's kind of network. One number gives
/// every side. Anything else that is not a size is left as it is, and may be a whole network.
pub fn sized(scenario: &Scenario, typed: &str) -> String {
    let Some(shape) = Shape::of(scenario) else { return typed.into() };
    if shape.counts_nodes() {
        let is_digit_or_comma = |c: char| c.is_ascii_digit() || c == ',';
        // Without its kind, `1,000` would be read as a link.
        let is_grouped = typed.contains(',') && typed.trim().chars().all(is_digit_or_comma);
        return if is_grouped { format!("{}:{typed}", shape.kind.word()) } else { typed.into() };
    }
    let parts = typed.split(['x', 'X', '×', '*', ',', ' ']).filter(|part| !part.is_empty());
    match parts.map(|part| part.trim().parse()).collect::<Result<Vec<u32>, _>>().as_deref() {
        Ok(&[side]) => shape.named(&vec![side; shape.numbers]),
        Ok(sides @ [_, ..]) => shape.named(sides),
        _ => typed.into(),
    }
}
