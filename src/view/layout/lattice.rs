//! Hypercubes and tori.

use super::{Camera, Sketch, WRAP};
use crate::engine::network::ports::Torus;
use crate::view::draw::picture::{Point, point};

/// Each dimension is one fixed step on the page: a cube from the first three, and copies of
/// everything so far for each of the rest, alternately across and down.
pub fn cube(dimensions: u32, aspect: f64) -> Sketch {
    let mut steps = vec![point(1.0, 0.0), point(0.0, 1.0), point(0.46, -0.4)];
    let mut extent = point(1.46, 1.4);
    for dimension in 3..dimensions {
        let gap = 0.9 + 0.3 * f64::from(dimension - 3);
        let across = extent.x / extent.y <= aspect || (dimension == 3 && aspect >= 1.0);
        let step = if across { point(extent.x + gap, 0.0) } else { point(0.0, extent.y + gap) };
        extent = extent + step;
        steps.push(step);
    }
    let place = |node: u32| {
        let taken = steps.iter().enumerate().filter(|(dimension, _)| node >> dimension & 1 == 1);
        taken.fold(Point::default(), |sum, (_, step)| sum + *step)
    };
    let gap = if dimensions > 2 { 0.62 } else { 1.0 };
    Sketch { points: (0..1 << dimensions).map(place).collect(), gap, margin: 0.12, stretch: 2.0 }
}

/// Each plane as a grid, with y upwards as in the paper.
pub fn planes(torus: Torus, aspect: f64) -> Sketch {
    let [width, height, depth] = torus.sides.map(f64::from);
    let tile = point(width + 0.6, height + 0.9);
    let scale = |columns: &u32| {
        let rows = (depth / f64::from(*columns)).ceil();
        (aspect / (tile.x * f64::from(*columns))).min(1.0 / (tile.y * rows)).to_bits()
    };
    let columns = (1..=torus.sides[2]).rev().max_by_key(scale).unwrap_or(1);
    let place = |node| {
        let [x, y, z] = torus.coordinates(node);
        let corner = point(f64::from(z % columns) * tile.x, f64::from(z / columns) * tile.y);
        corner + point(x.into(), -f64::from(y))
    };
    let nodes = torus.sides.iter().product();
    Sketch { points: (0..nodes).map(place).collect(), gap: 0.78, margin: WRAP + 0.05, stretch: 1.7 }
}

/// A parallel projection, with z upwards.
pub fn solid(torus: Torus, camera: Camera) -> Sketch {
    let yaw = Point::heading(camera.yaw);
    let pitch = Point::heading(camera.pitch);
    let place = |node| {
        let [x, y, z] = torus.coordinates(node).map(f64::from);
        let across = x * -yaw.y + y * yaw.x;
        let away = x * -yaw.x + y * -yaw.y;
        point(across, z * pitch.y - away * pitch.x)
    };
    let nodes: u32 = torus.sides.iter().product();
    // The rows of a small torus do not come between each other, so its nodes can be larger.
    let side = torus.sides[0].max(torus.sides[1]);
    let gap = if side == 3 { 1.65 } else { 1.25 } / f64::from(side);
    Sketch { points: (0..nodes).map(place).collect(), gap, margin: 0.55 * gap, stretch: 1.7 }
}
