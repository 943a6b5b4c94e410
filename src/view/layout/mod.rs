//! Where each node and each link is drawn.

mod graph;
mod lattice;
mod track;

pub use track::Track;

use super::draw::picture::{Point, point};
use crate::Scenario;
use crate::engine::network::ports::Torus;
use crate::engine::{NodeId, Topology};

/// The length of each end of a link that wraps round a torus, as a share of a whole link.
pub const WRAP: f64 = 0.55;

/// How a 3D torus is shown. Angles are in turns.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    pub yaw: f64,
    pub pitch: f64,
    /// Each plane laid flat, side by side.
    pub layers: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self { yaw: 0.062, pitch: 0.045, layers: false }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Plan {
    Ring {
        centre: Point,
        radius: f64,
    },
    Cube,
    /// Planes seen flat, with this distance between neighbours.
    Flat(Torus, f64),
    Solid(Torus),
    Free,
}

pub struct Layout {
    pub points: Vec<Point>,
    /// The nodes' radius.
    pub radius: f64,
    pub plan: Plan,
    /// Too many links to curve.
    crowded: bool,
}

/// Places in any units, with the distance between the closest that must stay apart.
struct Sketch {
    points: Vec<Point>,
    gap: f64,
    /// Room needed around the outermost centres, in the same units, if more than for a node.
    margin: f64,
    /// How much further one axis may be stretched than the other.
    stretch: f64,
}

/// Whether the nodes stand on a circle, which is drawn in place of their links.
pub fn is_ring(scenario: &Scenario) -> bool {
    match scenario.setup().topology {
        // The links of a ring of one or two must curve, so it stays a circle.
        Topology::Ring(..3) => true,
        _ if scenario.given().display.positions.is_some() => false,
        Topology::Complete(3..) => scenario.setup().spec().logical_ring,
        ref other => matches!(other, Topology::Ring(_)),
    }
}

impl Layout {
    pub fn new(scenario: &Scenario, size: Point, camera: Camera) -> Self {
        let topology = &scenario.setup().topology;
        let largest = (size.x.min(size.y) / 15.5).clamp(14.0, 40.0);
        let aspect = size.x / size.y;
        let drawn = scenario.positions().filter(|_| !is_ring(scenario));
        let (sketch, plan) = match topology {
            _ if let Some(spots) = &drawn => (graph::as_drawn(spots), Plan::Free),
            Topology::Ring(nodes) => return Self::ring(*nodes, size, largest),
            Topology::Complete(nodes) if is_ring(scenario) => {
                return Self::ring(*nodes, size, largest);
            }
            Topology::Hypercube(dimensions) => (lattice::cube(*dimensions, aspect), Plan::Cube),
            Topology::Torus(torus) if torus.axes() == 2 || camera.layers => {
                (lattice::planes(*torus, aspect), Plan::Flat(*torus, 0.0))
            }
            Topology::Torus(torus) => (lattice::solid(*torus, camera), Plan::Solid(*torus)),
            Topology::Complete(nodes) => (graph::circle(*nodes), Plan::Free),
            Topology::Graph(graph) => {
                (graph::sketch(graph, scenario.own_network().kind(), aspect), Plan::Free)
            }
        };
        // In a 3D view, links and messages pass between the nodes from every side.
        let largest =
            if matches!(plan, Plan::Solid(_)) { (0.7 * largest).max(14.0) } else { largest };
        let (points, scale) = fit(&sketch, size, largest);
        Self {
            points,
            radius: (0.3 * sketch.gap * scale).clamp(1.0, largest),
            plan: if let Plan::Flat(torus, _) = plan { Plan::Flat(torus, scale) } else { plan },
            crowded: topology.links() > 2500,
        }
    }

    fn ring(nodes: u32, size: Point, largest: f64) -> Self {
        let centre = size * 0.5;
        let half = size.x.min(size.y) / 2.0;
        let n = f64::from(nodes);
        let node_radius = (1.75 * half / n).min(9.0).max(1.3 * half / n).clamp(1.0, largest);
        // Messages travel outside the ring, and discarded ones drift further out.
        let outside = if node_radius < 7.5 { 28.0 } else { (1.36 * node_radius).clamp(19.0, 45.0) };
        let radius = (half - node_radius - outside).max(half / 2.0);
        // In a small box the nodes must not touch.
        let node_radius = node_radius.min((2.7 * radius / n).max(1.0));
        let points = (0..nodes).map(|node| centre + Point::heading(f64::from(node) / n) * radius);
        Self {
            points: points.collect(),
            radius: node_radius,
            plan: Plan::Ring { centre, radius },
            crowded: false,
        }
    }

    /// The layout, further right and down. It must not be a ring.
    pub fn moved(mut self, by: Point) -> Self {
        for at in &mut self.points {
            *at = *at + by;
        }
        self
    }

    /// With larger nodes, if there are so few that they stay well apart.
    pub fn enlarged(self) -> Self {
        let factor = if self.points.len() <= 7 && self.radius <= 24.0 { 1.3 } else { 1.0 };
        Self { radius: factor * self.radius, ..self }
    }

    pub fn at(&self, node: NodeId) -> Point {
        self.points[node as usize]
    }

    /// The dimension or axis that a link runs along.
    pub fn axis(&self, a: NodeId, b: NodeId) -> Option<usize> {
        match self.plan {
            Plan::Cube => Some((a ^ b).trailing_zeros() as usize),
            Plan::Solid(torus) | Plan::Flat(torus, _) if torus.axes() == 3 => {
                Some(axis_of(torus, a, b).0)
            }
            _ => None,
        }
    }

    /// The way from one node to its neighbour. On a ring of one or two, `clockwise` picks the link.
    pub fn track(&self, from: NodeId, to: NodeId, clockwise: bool) -> Track {
        let a = self.at(from);
        let b = self.at(to);
        // Each end of a link that wraps round goes on in the direction of its row.
        let outward =
            |torus: Torus, axis: usize| (a - b) * (WRAP / f64::from(torus.sides[axis] - 1));
        match self.plan {
            Plan::Ring { centre, radius } if self.draws(from, to) => {
                let n = self.points.len() as f64;
                let clockwise = if n > 2.0 { to == (from + 1) % n as NodeId } else { clockwise };
                let sweep = if clockwise { 1.0 / n } else { -1.0 / n };
                Track::Arc { centre, radius, from: f64::from(from) / n, sweep }
            }
            Plan::Cube if from ^ to >= 8 && !self.crowded => {
                let side = (b - a).right() * if from < to { -0.13 } else { 0.13 };
                Track::Bent(a, a.towards(b, 0.5) + side, b)
            }
            Plan::Flat(torus, pitch) => match axis_of(torus, from, to) {
                // Links between planes would cross everything, so they too are only short ends.
                (2, wraps) => {
                    let up = if (from < to) != wraps { pitch } else { -pitch };
                    Track::Wrap(a, b, point(0.36, -0.36) * up)
                }
                (axis, true) => Track::Wrap(a, b, outward(torus, axis)),
                _ => Track::Straight(a, b),
            },
            Plan::Solid(torus) if self.wraps(from, to) => {
                let out = outward(torus, axis_of(torus, from, to).0);
                Track::Wrap(a, b, out.unit() * out.length().min(2.5 * self.radius))
            }
            _ => Track::Straight(a, b),
        }
    }

    /// Whether a link is drawn when nothing is on it. A ring leaves out those that skip a node.
    pub fn draws(&self, a: NodeId, b: NodeId) -> bool {
        let apart = a.abs_diff(b) as usize;
        !matches!(self.plan, Plan::Ring { .. }) || apart <= 1 || apart == self.points.len() - 1
    }

    /// Whether a link wraps round a torus.
    pub fn wraps(&self, a: NodeId, b: NodeId) -> bool {
        matches!(self.plan, Plan::Flat(torus, _) | Plan::Solid(torus) if axis_of(torus, a, b).1)
    }
}

/// A torus link's axis, and whether it wraps.
fn axis_of(torus: Torus, a: NodeId, b: NodeId) -> (usize, bool) {
    let [x, y, _] = torus.sides;
    let apart = a.abs_diff(b);
    let axis = usize::from(apart >= x) + usize::from(apart >= x * y);
    (axis, apart != [1, x, x * y][axis])
}

/// Scales a sketch to fill the box, and returns the smaller scale.
fn fit(sketch: &Sketch, size: Point, largest_radius: f64) -> (Vec<Point>, f64) {
    let extent = |of: fn(&Point) -> f64| {
        let values = sketch.points.iter().map(of);
        (values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max))
    };
    let (left, right) = extent(|at| at.x);
    let (top, bottom) = extent(|at| at.y);
    let scale = |room: f64, span: f64| {
        let room = room - (0.05 * room).clamp(8.0, 24.0);
        let with_small_nodes = room / (span + (2.0 * sketch.margin).max(0.85 * sketch.gap));
        let with_largest = ((room - 3.0 * largest_radius) / (span + 1e-9))
            .min(room / (span + 2.0 * sketch.margin + 1e-9));
        with_small_nodes.max(with_largest).max(0.01)
    };
    let across = scale(size.x, right - left);
    let down = scale(size.y, bottom - top);
    let least = across.min(down).min(size.x.min(size.y) / sketch.gap / 1.6);
    let across = across.min(least * sketch.stretch);
    let down = down.min(least * sketch.stretch);
    let place = |at: &Point| {
        size * 0.5
            + point((at.x - (left + right) / 2.0) * across, (at.y - (top + bottom) / 2.0) * down)
    };
    (sketch.points.iter().map(place).collect(), least)
}
