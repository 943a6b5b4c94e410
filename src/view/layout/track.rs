//! The shapes that a link can take.

use crate::view::draw::picture::{Point, Shape};
use std::f64::consts::PI;

#[derive(Debug, Clone, Copy)]
pub enum Track {
    Straight(Point, Point),
    /// A quadratic curve, with its control point in the middle.
    Bent(Point, Point, Point),
    /// Out from one end of a row, back alongside it, and in at the other, with turns of this
    /// radius; its sign picks the side.
    Loop(Point, Point, f64),
    /// Angles are in turns.
    Arc {
        centre: Point,
        radius: f64,
        from: f64,
        sweep: f64,
    },
}

impl Track {
    /// The point at `share` of the way.
    pub fn at(&self, share: f64) -> Point {
        match *self {
            Self::Straight(a, b) => a.towards(b, share),
            Self::Bent(a, control, b) => {
                a.towards(control, share).towards(control.towards(b, share), share)
            }
            Self::Arc { centre, radius, from, sweep } => {
                centre + Point::heading(from + sweep * share) * radius
            }
            Self::Loop(a, b, turn) => {
                // The far half mirrors the near half.
                let (near, far, share, turn) =
                    if share <= 0.5 { (a, b, share, turn) } else { (b, a, 1.0 - share, -turn) };
                let (out, radius) = ((near - far).unit(), turn.abs());
                let (aside, stub) = (out.right() * -turn, 2.2 * radius);
                let gone = share * ((far - near).length() + 4.0 * stub + 2.0 * PI * radius);
                let (sin, cos) = libm::sincos(((gone - stub) / radius).clamp(0.0, PI));
                let back = (gone - stub - PI * radius).max(0.0);
                near + out * (gone.min(stub) + radius * sin - back) + aside * (1.0 - cos)
            }
        }
    }

    /// The direction of travel.
    pub fn tangent(&self, share: f64) -> Point {
        (self.at((share + 0.002).min(1.0)) - self.at((share - 0.002).max(0.0))).unit()
    }

    pub fn points(&self) -> Vec<Point> {
        let even = |steps: u32| {
            (0..=steps).map(|step| self.at(f64::from(step) / f64::from(steps))).collect()
        };
        match *self {
            Self::Straight(a, b) => vec![a, b],
            Self::Bent(..) => even(14),
            Self::Arc { sweep, .. } => even(2 + (sweep.abs() * 120.0) as u32),
            Self::Loop(a, b, turn) => {
                // Only the two ends curve.
                let end = (2.2 + PI) * turn.abs();
                let end = end / ((a - b).length() + (8.8 + 2.0 * PI) * turn.abs());
                let near = (0..=20).map(|step| end * f64::from(step) / 20.0);
                near.clone()
                    .chain(near.rev().map(|share| 1.0 - share))
                    .map(|s| self.at(s))
                    .collect()
            }
        }
    }

    pub fn shape(&self) -> Shape {
        if let Self::Straight(a, b) = *self {
            Shape::Line(a, b)
        } else {
            Shape::Path(self.points())
        }
    }

    pub fn distance_to(&self, spot: Point) -> f64 {
        let to_segment = |ends: &[Point]| (spot - spot.nearest_on(ends[0], ends[1])).length();
        self.points().windows(2).map(to_segment).fold(f64::MAX, f64::min)
    }
}
