//! How a node and a message look. Each look differs in shape or outline as well as in colour.

use crate::engine::Look;
use crate::view::draw::palette::{Colour, GOLD, ON_GOLD, Palette};
use crate::view::draw::picture::{Pen, Picture, Point, Shape, TextStyle, point, text_width};
use crate::view::narration::Standing;

/// The radius from which a node shows its label.
pub const LEGIBLE: f64 = 7.5;

pub fn cross(at: Point, arm: f64) -> Vec<Shape> {
    let down = point(arm, arm);
    let up = point(arm, -arm);
    vec![Shape::Line(at - down, at + down), Shape::Line(at - up, at + up)]
}

pub fn arrowhead(tip: Point, heading: Point, size: f64) -> Shape {
    let base = tip - heading * size;
    let wing = heading.right() * (0.62 * size);
    Shape::Polygon(vec![tip, base + wing, base - wing])
}

fn rosette(centre: Point, radius: f64) -> Shape {
    let spike = |at: u32| {
        centre + Point::heading(f64::from(at) / 24.0) * (radius * [1.3, 1.04][at as usize % 2])
    };
    Shape::Polygon((0..24).map(spike).collect())
}

/// Draws nodes of one role, and returns the colour for their labels.
pub fn nodes(
    picture: &mut Picture,
    role: Standing,
    at: &[Point],
    radius: f64,
    palette: &Palette,
) -> Colour {
    let small = radius < 3.5;
    let width = (radius / 9.0).clamp(1.0, 3.0);
    let disc = |at: &Point| {
        if small { Shape::Box(*at, point(radius, radius), 0.0) } else { Shape::Circle(*at, radius) }
    };
    let mut discs = |fill: Colour, pen: Pen| {
        let fill = if small { pen.colour } else { fill };
        picture.draw(at.iter().map(disc).collect(), Some(fill), Some(pen).filter(|_| !small));
    };
    let grey = palette.tint(palette.line, 0.22);
    match role {
        Standing::Asleep => discs(palette.paper, Pen::solid(palette.line, (width * 0.6).max(1.0))),
        Standing::Candidate => {
            discs(palette.tint(palette.blue, 0.13), Pen::solid(palette.blue, width))
        }
        Standing::Defeated => discs(grey, Pen::solid(palette.tint(palette.line, 0.5), 0.8)),
        Standing::NotElected => discs(grey, Pen::solid(palette.line, width * 0.5)),
        Standing::Leader => {
            let rosettes = at.iter().map(|at| rosette(*at, radius.max(5.0))).collect();
            picture.draw(rosettes, Some(GOLD), Some(Pen::solid(palette.orange, width * 0.6)));
            return ON_GOLD;
        }
        Standing::Deposed | Standing::Crashed => {
            discs(palette.paper, Pen::solid(palette.red, width * 0.7));
            let strokes = if role == Standing::Crashed { 0 } else { 1 };
            let marks =
                at.iter().flat_map(|at| cross(*at, 0.9 * radius.max(4.0)).split_off(strokes));
            picture
                .stroke(marks.collect(), Pen::solid(palette.tint(palette.red, 0.75), width * 0.7));
        }
    }
    if matches!(role, Standing::Defeated | Standing::NotElected) {
        palette.muted
    } else {
        palette.ink
    }
}

/// A tick mark: this node knows who won.
pub fn informed(picture: &mut Picture, at: &[Point], radius: f64) {
    picture.fill(at.iter().map(|at| Shape::Circle(*at, radius)).collect(), GOLD);
    let tick = |at: &Point| {
        let corners = [point(-0.5, 0.0), point(-0.12, 0.4), point(0.5, -0.38)];
        Shape::Path(corners.map(|corner| *at + corner * radius).into())
    };
    picture.stroke(at.iter().map(tick).collect(), Pen::solid(ON_GOLD, radius / 4.0));
}

/// A dashed ring: the message inside is a duplicate.
pub fn copy_mark(picture: &mut Picture, at: Point, radius: f64, palette: &Palette) {
    picture.stroke(vec![Shape::Circle(at, radius)], Pen::dashed(palette.ink, 1.4));
}

/// Shrinks text to fit `room`, and drops its middle if that is not enough.
pub fn fitted(text: String, size: f64, room: f64) -> (String, f64) {
    const SMALLEST: f64 = 8.0;
    let size = size.min(room / text_width(&text, 1.0)).max(SMALLEST);
    let fits = (room / text_width("0", size)) as usize + 1;
    if text.len() > fits.max(3) {
        (format!("…{}", &text[text.len() + 1 - fits.max(3)..]), size)
    } else {
        (text, size)
    }
}

pub fn colour(look: Look, palette: &Palette) -> Colour {
    match look {
        Look::Election => palette.blue,
        Look::Reply => palette.green,
        Look::Detour => palette.purple,
        Look::Leader => palette.orange,
    }
}

/// A message with its tag.
pub struct Chip {
    pub at: Point,
    /// Its direction of travel; none once it is lost or discarded.
    pub heading: Option<Point>,
    pub text: String,
    pub look: Look,
    pub height: f64,
}

impl Chip {
    /// `strength` fades it.
    pub fn draw(self, picture: &mut Picture, palette: &Palette, strength: f64) {
        let Self { at, heading, look, height, .. } = self;
        let size = height * if look == Look::Reply { 0.52 } else { 0.64 };
        let (text, size) = fitted(self.text, size, 3.2 * height);
        let tall = height * if look == Look::Reply { 0.38 } else { 0.5 };
        let half = point((text_width(&text, size) / 2.0 + 0.16 * height).max(tall), tall);
        let own = colour(look, palette);
        let (fill, outline, ink) = match look {
            _ if heading.is_none() => (palette.paper, palette.red, palette.ink),
            Look::Reply => (palette.paper, own, own),
            Look::Leader => (GOLD, own, ON_GOLD),
            _ => (own, palette.paper, palette.paper),
        };
        let [fill, outline, ink] =
            [fill, outline, ink].map(|colour| palette.tint(colour, strength));
        let body = match look {
            Look::Election => Shape::Box(at, half, half.y),
            Look::Reply | Look::Leader => Shape::Box(at, half, 0.1 * height),
            Look::Detour => {
                let side = half.x - 0.15 * height;
                let tip = half.x + 0.18 * height;
                let corners = [
                    (-tip, 0.0),
                    (-side, -tall),
                    (side, -tall),
                    (tip, 0.0),
                    (side, tall),
                    (-side, tall),
                ];
                Shape::Polygon(corners.map(|(x, y)| at + point(x, y)).into())
            }
        };
        if let Some(heading) = heading {
            let edge = (half.x / heading.x.abs()).min(half.y / heading.y.abs()).min(half.x * 1.1);
            let tip = at + heading * (edge + 0.4 * height);
            picture.fill(vec![arrowhead(tip, heading, 0.32 * height)], own);
        }
        picture.draw(vec![body], Some(fill), Some(Pen::solid(outline, (height / 16.0).max(1.0))));
        if heading.is_none() {
            let pen =
                Pen::solid(palette.tint(palette.red, 0.8 * strength), (height / 14.0).max(1.0));
            picture.stroke(cross(at, 0.56 * height), pen);
        }
        picture.text(text, at, TextStyle::bold(size, ink));
    }
}
