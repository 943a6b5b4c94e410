//! The shapes that a link can take.

use crate::view::draw::picture::{Point, Shape};

#[derive(Debug, Clone, Copy)]
pub enum Track {
    Straight(Point, Point),
    /// A quadratic curve, with its control point in the middle.
    Bent(Point, Point, Point),
    /// A link of a torus that would be long, as two short ends. It leaves its first node along the third
    /// vector, and comes in to its second node along the same.
    Wrap(Point, Point, Point),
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
            Self::Wrap(a, _, out) if share < 0.5 => a + out * (2.0 * share),
            Self::Wrap(_, b, out) => b - out * (2.0 - 2.0 * share),
        }
    }

    /// The direction of travel.
    pub fn tangent(&self, share: f64) -> Point {
        if let Self::Wrap(_, _, out) = *self {
            return out.unit();
        }
        (self.at((share + 0.002).min(1.0)) - self.at((share - 0.002).max(0.0))).unit()
    }

    /// Where a mark on the link goes: its middle, or each of its two short ends.
    pub fn middles(&self) -> Vec<Point> {
        match *self {
            Self::Wrap(a, b, out) => vec![a + out * 0.85, b - out * 0.85],
            _ => vec![self.at(0.5)],
        }
    }

    pub fn shape(&self) -> Shape {
        match *self {
            Self::Straight(a, b) => Shape::Line(a, b),
            Self::Wrap(..) => Shape::Lines(self.segments()),
            _ => Shape::Path(self.points()),
        }
    }

    pub fn length(&self) -> f64 {
        self.segments().iter().map(|&[a, b]| (b - a).length()).sum()
    }

    pub fn distance_to(&self, spot: Point) -> f64 {
        let to_segment = |&[a, b]: &[Point; 2]| (spot - spot.nearest_on(a, b)).length();
        self.segments().iter().map(to_segment).fold(f64::MAX, f64::min)
    }

    fn segments(&self) -> Vec<[Point; 2]> {
        match *self {
            Self::Wrap(a, b, out) => vec![[a, a + out], [b, b - out]],
            _ => self.points().windows(2).map(|ends| [ends[0], ends[1]]).collect(),
        }
    }

    fn points(&self) -> Vec<Point> {
        let steps = match *self {
            Self::Straight(..) | Self::Wrap(..) => 1,
            Self::Bent(..) => 14,
            Self::Arc { sweep, .. } => 2 + (sweep.abs() * 120.0) as u32,
        };
        (0..=steps).map(|step| self.at(f64::from(step) / f64::from(steps))).collect()
    }
}
