//! Complete and arbitrary graphs.

use super::Sketch;
use crate::engine::rng::{Random, Stream};
use crate::engine::{Graph, NodeId};
use crate::scenario::Spot;
use crate::scenario::choices::NetworkKind;
use crate::view::draw::picture::{Point, point};

/// Distances to keep true: all of them in a small graph, those from some pivots in a large one.
const MAX_TERMS: u32 = 40_000;
const ROUNDS: u32 = 30;

/// Two nodes, and how far apart they should be drawn.
#[derive(Clone, Copy)]
struct Term {
    a: NodeId,
    b: NodeId,
    hops: f64,
}

pub fn circle(nodes: u32) -> Sketch {
    let points =
        (0..nodes).map(|node| Point::heading(f64::from(node) / f64::from(nodes))).collect();
    Sketch { points, gap: (6.0 / f64::from(nodes)).min(1.0), margin: 0.0, stretch: 1.15 }
}

/// Two nodes that were put very close together do not make all the others tiny.
pub fn as_drawn(spots: &[Spot]) -> Sketch {
    let points: Vec<_> = spots.iter().map(|&[x, y]| point(x.into(), y.into())).collect();
    let span = points.iter().map(|at| (*at - points[0]).length()).fold(1.0, f64::max);
    let gap = closest(&points).clamp(span / (2.5 * (points.len() as f64).sqrt()), span);
    Sketch { points, gap, margin: 0.0, stretch: 1.0 }
}

pub fn sketch(graph: &Graph, kind: NetworkKind, aspect: f64) -> Sketch {
    let nodes = graph.nodes();
    let rows = |columns: u32, snaking: bool| {
        let place = |node: u32| {
            let row = node / columns;
            let column = node % columns;
            let column = if snaking && row % 2 == 1 { columns - 1 - column } else { column };
            point(column.into(), row.into())
        };
        Sketch { points: (0..nodes).map(place).collect(), gap: 0.85, margin: 0.0, stretch: 1.3 }
    };
    match kind {
        NetworkKind::Path if nodes <= 6 => rows(nodes, true),
        NetworkKind::Path => rows((f64::from(nodes) * aspect).sqrt().ceil() as u32, true),
        NetworkKind::Grid => rows(graph.grid_width().unwrap_or(1), false),
        NetworkKind::Star if nodes > 2 => {
            let mut rim = circle(nodes - 1);
            rim.points.insert(0, Point::default());
            rim
        }
        _ => by_stress(graph, aspect),
    }
}

/// Makes distances on the page match hops in the graph, by stochastic gradient descent (Zheng,
/// Pawar and Goodman 2019).
fn by_stress(graph: &Graph, aspect: f64) -> Sketch {
    let nodes = graph.nodes();
    let mut random = Random::new(1, Stream::Graph);
    let mut terms: Vec<Term> = Vec::new();
    let pivots = random.sample((MAX_TERMS / nodes).clamp(1, nodes), nodes);
    for &pivot in &pivots {
        let hops = graph.distances(pivot);
        let furthest = hops.iter().filter(|&&hops| hops != u32::MAX).max().unwrap_or(&0);
        let others = (0..nodes).filter(|&node| node != pivot);
        // Separate pieces stand a little apart.
        terms.extend(others.map(|node| Term {
            a: pivot,
            b: node,
            hops: hops[node as usize].min(furthest.max(&1) + 1).into(),
        }));
    }
    if pivots.len() < nodes as usize {
        for node in 0..nodes {
            let far = (0..graph.degree(node)).map(|port| graph.follow(node, port).0);
            terms.extend(far.filter(|&far| far > node).map(|far| Term {
                a: node,
                b: far,
                hops: 1.0,
            }));
        }
    }
    let longest = terms.iter().map(|term| term.hops).fold(1.0, f64::max);
    let mut coordinate = || f64::from(random.below(1000)) / 1000.0;
    let mut points: Vec<Point> = (0..nodes).map(|_| point(coordinate(), coordinate())).collect();
    for round in 0..ROUNDS {
        let first_step = longest * longest;
        let step =
            first_step * libm::pow(0.05 / first_step, f64::from(round) / f64::from(ROUNDS - 1));
        if round == 0 || nodes <= 64 {
            random.shuffle(&mut terms);
        }
        for &Term { a, b, hops } in &terms {
            let apart = points[a as usize] - points[b as usize];
            let shift =
                apart.unit() * ((apart.length() - hops) / 2.0 * (step / (hops * hops)).min(1.0));
            points[a as usize] = points[a as usize] - shift;
            points[b as usize] = points[b as usize] + shift;
        }
    }
    if graph.links() <= 200 {
        clear_links(graph, &mut points);
    }
    lay_along_the_box(&mut points, aspect);
    let gap = if nodes <= 200 {
        closest(&points).clamp(0.3, 0.8)
    } else {
        longest / f64::from(nodes).sqrt() / 2.0
    };
    Sketch { points, gap, margin: 0.0, stretch: 1.5 }
}

/// Moves nodes off the links and nodes that they would hide.
fn clear_links(graph: &Graph, points: &mut [Point]) {
    const CLEARANCE: f64 = 0.42;
    let nodes = 0..graph.nodes();
    let links = nodes.clone().flat_map(|a| (0..graph.degree(a)).map(move |port| (a, port)));
    let links: Vec<_> = links.map(|(a, port)| (a, graph.follow(a, port).0)).collect();
    for _ in 0..ROUNDS {
        for &(a, b) in links.iter().filter(|(a, b)| a < b) {
            for node in nodes.clone().take(200).filter(|&node| node != a && node != b) {
                let [a, b, node] = [a, b, node].map(|index| index as usize);
                let away = points[node] - points[node].nearest_on(points[a], points[b]);
                let push = away.unit() * ((CLEARANCE - away.length()).max(0.0) * 0.15);
                points[node] = points[node] + push;
                points[a] = points[a] - push * 0.5;
                points[b] = points[b] - push * 0.5;
            }
        }
    }
}

/// Turns the drawing's principal axis along the longer side.
fn lay_along_the_box(points: &mut [Point], aspect: f64) {
    let centre =
        points.iter().fold(Point::default(), |sum, at| sum + *at) * (1.0 / points.len() as f64);
    let doubled =
        points.iter().map(|at| *at - centre).map(|d| point(d.x * d.x - d.y * d.y, 2.0 * d.x * d.y));
    // The sum points at twice the axis's angle; halfway back to the x axis is the axis itself.
    let axis =
        (doubled.fold(point(1e-9, 1e-9), |sum, at| sum + at).unit() + point(1.0, 0.0)).unit();
    for at in points {
        let turned = point(at.x * axis.x + at.y * axis.y, at.y * axis.x - at.x * axis.y);
        *at = if aspect < 1.0 { turned.right() } else { turned };
    }
}

fn closest(points: &[Point]) -> f64 {
    let pairs =
        (0..points.len()).flat_map(|a| (0..a).map(move |b| (points[a] - points[b]).length()));
    pairs.fold(f64::MAX, f64::min)
}
