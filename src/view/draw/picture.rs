//! A list of marks, which the canvas paints and which can be written as SVG.

use super::palette::Colour;
use crate::text::escaped;
use crate::view::prose;
use std::fmt::Write;
use std::ops::{Add, Mul, Sub};

/// The first is the page's own font. An exported picture falls back on the others.
pub const FONT: &str =
    "'Hustings Sans', Inter, system-ui, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif";

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

pub const fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

impl Point {
    /// The unit vector `turns` of the way round, clockwise from the top.
    pub fn heading(turns: f64) -> Self {
        let (sin, cos) = libm::sincos(turns * std::f64::consts::TAU);
        point(sin, -cos)
    }

    pub fn length(self) -> f64 {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    pub fn unit(self) -> Self {
        self * (1.0 / self.length().max(1e-9))
    }

    /// Turned a quarter to the right.
    pub fn right(self) -> Self {
        point(-self.y, self.x)
    }

    /// The nearest point on the segment from `a` to `b`.
    pub fn nearest_on(self, a: Self, b: Self) -> Self {
        let along = b - a;
        let to = self - a;
        let share = (along.x * to.x + along.y * to.y) / (along.length() * along.length() + 1e-9);
        a.towards(b, share.clamp(0.0, 1.0))
    }

    pub fn towards(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Shape {
    Line(Point, Point),
    /// Lines that are not joined.
    Lines(Vec<[Point; 2]>),
    Path(Vec<Point>),
    Polygon(Vec<Point>),
    Circle(Point, f64),
    /// A centre, half of each side, and the radius of the corners.
    Box(Point, Point, f64),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pen {
    pub colour: Colour,
    pub width: f64,
    pub dashed: bool,
}

impl Pen {
    pub fn solid(colour: Colour, width: f64) -> Self {
        Self { colour, width, dashed: false }
    }

    pub fn dashed(colour: Colour, width: f64) -> Self {
        Self { colour, width, dashed: true }
    }

    pub fn dash(self) -> f64 {
        1.5 + 1.8 * self.width
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TextStyle {
    pub size: f64,
    pub colour: Colour,
    pub bold: bool,
    /// Otherwise the text starts at its point.
    pub centred: bool,
}

impl TextStyle {
    pub fn plain(size: f64, colour: Colour) -> Self {
        Self { size, colour, bold: false, centred: true }
    }

    pub fn bold(size: f64, colour: Colour) -> Self {
        Self { bold: true, ..Self::plain(size, colour) }
    }

    pub fn left(self) -> Self {
        Self { centred: false, ..self }
    }
}

/// About how wide text is, since there may be no font to ask.
pub fn text_width(text: &str, size: f64) -> f64 {
    let em = |c: char| match c {
        ' ' | 'i' | 'l' | 'j' | 't' | 'f' | 'r' | '.' | ',' | ':' | '(' | ')' | '/' | '-' => 0.38,
        'm' | 'w' | 'M' | 'W' | '⅓' | '⅔' | '¾' => 0.97,
        '+' | '−' | '=' | '^' | '±' => 0.84,
        _ if c.is_ascii_lowercase() => 0.6,
        _ => 0.68,
    };
    size * text.chars().map(em).sum::<f64>()
}

/// Breaks text of this `size` into lines.
pub fn wrapped(text: &str, size: f64, width: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if text_width(&format!("{line} {word}"), size) <= width => {
                *line += &format!(" {word}");
            }
            _ => lines.push(word.into()),
        }
    }
    lines
}

#[derive(Debug, Clone, PartialEq)]
pub enum Mark {
    /// Shapes that look alike are painted in one go.
    Shapes { shapes: Vec<Shape>, fill: Option<Colour>, pen: Option<Pen> },
    /// The point is on the text's middle line. `marked` is the text with its marks, if it has a
    /// formula for the page to typeset.
    Text { text: String, at: Point, style: TextStyle, marked: Option<String> },
}

#[derive(Debug, Clone, Default)]
pub struct Picture {
    pub marks: Vec<Mark>,
}

impl Picture {
    pub fn draw(&mut self, shapes: Vec<Shape>, fill: Option<Colour>, pen: Option<Pen>) {
        if !shapes.is_empty() {
            self.marks.push(Mark::Shapes { shapes, fill, pen });
        }
    }

    pub fn fill(&mut self, shapes: Vec<Shape>, colour: Colour) {
        self.draw(shapes, Some(colour), None);
    }

    pub fn stroke(&mut self, shapes: Vec<Shape>, pen: Pen) {
        self.draw(shapes, None, Some(pen));
    }

    pub fn text(&mut self, text: impl Into<String>, at: Point, style: TextStyle) {
        self.marks.push(Mark::Text { text: text.into(), at, style, marked: None });
    }

    /// Text of our own, which may have marks.
    pub fn prose(&mut self, text: &str, at: Point, style: TextStyle) {
        let marked = prose::has_formula(text).then(|| text.into());
        self.marks.push(Mark::Text { text: prose::plain(text), at, style, marked });
    }

    /// SVG elements, to go inside [`svg`].
    pub fn to_elements(&self) -> String {
        let mut out = String::new();
        for mark in &self.marks {
            write_mark(&mut out, mark).expect("a String takes anything");
        }
        out
    }
}

pub fn svg(size: Point, paper: Colour, elements: &str) -> String {
    let Point { x, y } = size;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{x:.0}\" height=\"{y:.0}\" \
         viewBox=\"0 0 {x:.0} {y:.0}\" font-family=\"{FONT}\" stroke-linejoin=\"round\">\
         <rect width=\"100%\" height=\"100%\" fill=\"{paper}\"/>\n{elements}</svg>\n"
    )
}

fn write_mark(out: &mut String, mark: &Mark) -> std::fmt::Result {
    match mark {
        Mark::Text { text, at, style: TextStyle { size, colour, bold, centred }, marked } => {
            writeln!(
                out,
                "<text x=\"{:.1}\" y=\"{:.1}\" font-size=\"{size:.1}\" fill=\"{colour}\"{}{}{}>{}</text>",
                at.x,
                at.y + BASELINE * size,
                if *bold { " font-weight=\"600\"" } else { "" },
                if *centred { " text-anchor=\"middle\"" } else { "" },
                marked
                    .as_ref()
                    .map_or(String::new(), |it| format!(" data-marked=\"{}\"", escaped(it))),
                escaped(text),
            )
        }
        Mark::Shapes { shapes, fill, pen } => {
            write!(out, "<path fill=\"{}\"", fill.map_or("none".into(), |fill| fill.to_string()))?;
            if let Some(pen) = pen {
                write!(out, " stroke=\"{}\" stroke-width=\"{:.1}\"", pen.colour, pen.width)?;
                if pen.dashed {
                    write!(out, " stroke-dasharray=\"{:.1}\"", pen.dash())?;
                }
            }
            out.push_str(" d=\"");
            shapes.iter().try_for_each(|shape| write_shape(out, shape))?;
            out.write_str("\"/>\n")
        }
    }
}

/// From the middle of a digit down to its baseline, in ems.
pub const BASELINE: f64 = 0.36;

fn write_shape(out: &mut String, shape: &Shape) -> std::fmt::Result {
    let mut path = |points: &[Point]| {
        out.push('M');
        points.iter().try_for_each(|at| write!(out, "{:.1} {:.1} ", at.x, at.y))
    };
    match *shape {
        Shape::Line(a, b) => path(&[a, b]),
        Shape::Lines(ref lines) => lines.iter().try_for_each(|ends| path(ends)),
        Shape::Path(ref points) => path(points),
        Shape::Polygon(ref points) => path(points).and_then(|()| out.write_str("z")),
        Shape::Circle(centre, radius) => {
            write_shape(out, &Shape::Box(centre, point(radius, radius), radius))
        }
        Shape::Box(centre, half, r) => {
            let w = 2.0 * (half.x - r);
            let h = 2.0 * (half.y - r);
            path(&[point(centre.x - w / 2.0, centre.y - half.y)])?;
            let sides = [('h', w, r, r), ('v', h, -r, r), ('h', -w, -r, -r), ('v', -h, r, -r)];
            for (along, length, x, y) in sides {
                write!(out, "{along}{length:.1}a{r:.1} {r:.1} 0 0 1 {x:.1} {y:.1}")?;
            }
            out.write_str("z")
        }
    }
}
