//! The marks of each style of series.

use super::{Series, Style};
use crate::engine::Rigour;
use crate::view::draw::palette::{Colour, Palette};
use crate::view::draw::picture::{Pen, Picture, Point, Shape};
use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::{
    Circle, Color, DrawingArea, PathElement, Polygon, RGBColor, Rectangle, SVGBackend, ShapeStyle,
};

/// plotters has whole coordinates, so it draws this much larger for smooth curves.
pub const ZOOM: f64 = 10.0;

type Pixel = (i32, i32);

/// Half of a bar's width, or of a span's height.
pub struct Half(pub i32);

/// No bar is lower and no span shorter, so that one trial in a million can be seen.
const LEAST_BAR: i32 = 30;
const LEAST_SPAN: i32 = 8;

fn ink(colour: Colour, width: f64) -> ShapeStyle {
    let [r, g, b] = colour.rgb();
    RGBColor(r, g, b).stroke_width((width * ZOOM) as u32)
}

pub fn zoomed(at: Point) -> Pixel {
    ((at.x * ZOOM) as i32, (at.y * ZOOM) as i32)
}

/// Drawing into a string cannot fail, so results are dropped.
pub struct Painter<'a, 'b> {
    pub area: &'a DrawingArea<SVGBackend<'b>, Shift>,
    pub palette: &'a Palette,
}

impl Painter<'_, '_> {
    pub fn line(&self, points: Vec<Pixel>, colour: Colour, width: f64) {
        _ = self.area.draw(&PathElement::new(points, ink(colour, width)));
    }

    fn marker(&self, (x, y): Pixel, shape: usize, colour: Colour) {
        let r = (4.1 * ZOOM) as i32;
        let fill = ink(colour, 0.0).filled();
        let corners: &[Pixel] = match shape % 4 {
            0 => return drop(self.area.draw(&Circle::new((x, y), r * 9 / 10, fill))),
            1 => &[(-8, -8), (8, -8), (8, 8), (-8, 8)],
            2 => &[(0, -12), (11, 8), (-11, 8)],
            _ => &[(0, -12), (12, 0), (0, 12), (-12, 0)],
        };
        let corners: Vec<Pixel> =
            corners.iter().map(|(dx, dy)| (x + dx * r / 10, y + dy * r / 10)).collect();
        _ = self.area.draw(&Polygon::new(corners, fill));
    }

    /// `floor` is where areas and bars stand.
    pub fn series(&self, series: &Series, mut points: Vec<Pixel>, floor: i32, Half(half): Half) {
        let colour = series.colour;
        let pale = |strength| ink(self.palette.tint(colour, strength), 0.0).filled();
        match series.style {
            _ if points.is_empty() => {}
            Style::Theory(Rigour::Exact) => self.line(points, colour, 1.5),
            Style::Theory(rigour) => {
                let (dash, gap) = if rigour == Rigour::Bound { (80, 45) } else { (20, 40) };
                _ = self.area.draw(&DashedPathElement::new(points, dash, gap, ink(colour, 1.6)));
            }
            Style::Mean => self.line(points, self.palette.tint(colour, 0.38), 2.2),
            Style::Trace => self.line(points, colour, 2.4),
            Style::Measured => self.line(points, colour, 1.8),
            Style::Spans => {
                for &[(from, y), (to, _)] in points.as_chunks().0 {
                    let corners = [(from, y - half), (to.max(from + LEAST_SPAN), y + half)];
                    _ = self.area.draw(&Rectangle::new(corners, pale(1.0)));
                }
            }
            Style::Area => {
                let (left, _) = points[0];
                let (right, _) = points[points.len() - 1];
                points.extend([(right, floor), (left, floor)]);
                _ = self.area.draw(&Polygon::new(points, pale(0.25)));
            }
            Style::Bars(_) => {
                for (x, y) in points {
                    let corners = [(x - half, y.min(floor - LEAST_BAR)), (x + half, floor)];
                    _ = self.area.draw(&Rectangle::new(corners, pale(0.62)));
                }
            }
            Style::Dots(shape) => points.into_iter().for_each(|at| self.marker(at, shape, colour)),
            // A bar at the value, and an arrow up from it.
            Style::LowerBounds => {
                for (x, y) in points {
                    self.line(vec![(x - 55, y), (x + 55, y)], colour, 2.2);
                    self.line(vec![(x, y), (x, y - 120)], colour, 1.6);
                    self.line(vec![(x - 38, y - 75), (x, y - 120), (x + 38, y - 75)], colour, 1.6);
                }
            }
            Style::Crosses => {
                for ((x, y), slant) in points.into_iter().flat_map(|at| [(at, 55), (at, -55)]) {
                    self.line(vec![(x - 55, y - slant), (x + 55, y + slant)], colour, 2.6);
                }
            }
        }
    }
}

/// A disc, filled clockwise from the top to `share`.
pub fn pie(picture: &mut Picture, at: Point, radius: f64, share: f64, colour: Colour) {
    let rim = (0..=24).map(|step| at + Point::heading(share * f64::from(step) / 24.0) * radius);
    picture.fill(vec![Shape::Polygon(rim.chain([at]).collect())], colour);
    picture.stroke(vec![Shape::Circle(at, radius)], Pen::solid(colour, 1.2));
}
