//! Draws a [`Chart`] with plotters. Labels and the legend are placed here, because plotters
//! measures text through the DOM, which a worker and Node lack.

use super::{Chart, Figure, Series, Spot, Style};
use crate::engine::Rigour;
use crate::view::draw::palette::{Colour, Palette};
use crate::view::draw::picture::{self, Picture, Point, Type, point, text_width, wrapped};
use plotters::coord::Shift;
use plotters::coord::cartesian::Cartesian2d;
use plotters::coord::types::RangedCoordf64;
use plotters::element::DashedPathElement;
use plotters::prelude::{
    Circle, Color, DrawingArea, IntoDrawingArea, PathElement, Polygon, RGBColor, Rectangle,
    SVGBackend, ShapeStyle,
};

/// plotters has whole coordinates, so it draws this much larger for smooth curves.
const ZOOM: f64 = 10.0;

type Pixel = (i32, i32);

fn ink(colour: Colour, width: f64) -> ShapeStyle {
    let [r, g, b] = colour.rgb();
    RGBColor(r, g, b).stroke_width((width * ZOOM) as u32)
}

fn zoomed(at: Point) -> Pixel {
    ((at.x * ZOOM) as i32, (at.y * ZOOM) as i32)
}

/// Drawing into a string cannot fail, so results are dropped.
struct Painter<'a, 'b> {
    area: &'a DrawingArea<SVGBackend<'b>, Shift>,
    palette: &'a Palette,
}

impl Painter<'_, '_> {
    fn line(&self, points: Vec<Pixel>, colour: Colour, width: f64) {
        _ = self.area.draw(&PathElement::new(points, ink(colour, width)));
    }

    fn marker(&self, (x, y): Pixel, shape: usize, colour: Colour) {
        let (r, fill) = ((4.4 * ZOOM) as i32, ink(colour, 0.0).filled());
        let corners: &[Pixel] = match shape % 4 {
            0 => return drop(self.area.draw(&Circle::new((x, y), r * 9 / 10, fill))),
            1 => &[(-8, -8), (8, -8), (8, 8), (-8, 8)],
            2 => &[(0, -12), (11, 8), (-11, 8)],
            _ => &[(0, -12), (12, 0), (0, 12), (-12, 0)],
        };
        let corners: Vec<Pixel> =
            corners.iter().map(|c| (x + c.0 * r / 10, y + c.1 * r / 10)).collect();
        _ = self.area.draw(&Polygon::new(corners, fill));
    }

    /// `floor` is where areas and bars stand; `half_bar` is half of a bar's width.
    fn series(&self, series: &Series, mut points: Vec<Pixel>, floor: i32, half_bar: i32) {
        let (colour, pale) =
            (series.colour, ink(self.palette.tint(series.colour, 0.62), 0.0).filled());
        match series.style {
            _ if points.is_empty() => {}
            Style::Theory(Rigour::Exact) => self.line(points, colour, 1.5),
            Style::Theory(rigour) => {
                let (dash, gap) = if rigour == Rigour::Bound { (80, 45) } else { (20, 40) };
                _ = self.area.draw(&DashedPathElement::new(points, dash, gap, ink(colour, 1.9)));
            }
            Style::Trace => self.line(points, colour, 2.8),
            Style::Band => self.line(points, self.palette.tint(colour, 0.75), 11.0),
            Style::Area => {
                points.extend([(points[points.len() - 1].0, floor), (points[0].0, floor)]);
                _ = self.area.draw(&Polygon::new(points, pale));
            }
            Style::Bars(_) => {
                for (x, y) in points {
                    _ = self
                        .area
                        .draw(&Rectangle::new([(x - half_bar, y), (x + half_bar, floor)], pale));
                }
            }
            Style::Dots(shape) => points.into_iter().for_each(|at| self.marker(at, shape, colour)),
            Style::Crosses => {
                for ((x, y), slant) in points.into_iter().flat_map(|at| [(at, 55), (at, -55)]) {
                    self.line(vec![(x - 55, y - slant), (x + 55, y + slant)], colour, 2.6);
                }
            }
        }
    }
}

impl Chart {
    pub fn draw(&self, size: Point, palette: &Palette) -> Figure {
        let font = (size.x / 40.0).clamp(11.0, 14.0);
        let (mut drawn, mut words, mut spots) = (String::new(), Picture::default(), Vec::new());
        let (width, height) = zoomed(size);
        let backend =
            SVGBackend::with_string(&mut drawn, (width.max(1) as u32, height.max(1) as u32));
        let area = backend.into_drawing_area();
        let painter = Painter { area: &area, palette };
        let small = Type::plain(font, palette.muted);

        let (top, legend_height) = (2.2 * font, self.legend(None, size, font));
        let bottom = (size.y - legend_height - 3.1 * font).max(top + 30.0);
        let y_ticks = self.y.ticks(((bottom - top) / (2.6 * font)) as usize);
        let left = 10.0 + y_ticks.iter().map(|tick| text_width(&tick.1, font)).fold(font, f64::max);
        let right = (size.x - 1.6 * font).max(left + 30.0);
        let ((x0, y0), (x1, y1)) = (zoomed(point(left, bottom)), zoomed(point(right, top)));
        let plane = Cartesian2d::<RangedCoordf64, RangedCoordf64>::new(
            self.x.placed_range(),
            self.y.placed_range(),
            (x0..x1, y0..y1),
        );
        let pixel = |&(x, y): &(f64, f64)| {
            let y = y.clamp(self.y.range.start, self.y.range.end);
            plotters::coord::CoordTranslate::translate(&plane, &(self.x.place(x), self.y.place(y)))
        };
        let on_page =
            |at: &(f64, f64)| point(pixel(at).0.into(), pixel(at).1.into()) * (1.0 / ZOOM);

        for (value, label) in y_ticks {
            let at = (self.x.range.start, value);
            painter.line(
                vec![pixel(&at), (x1, pixel(&at).1)],
                palette.tint(palette.line, 0.22),
                1.0,
            );
            let start = point(left - 6.0 - text_width(&label, font) / 2.0, on_page(&at).y);
            words.text(label, start, small);
        }
        for (value, label) in self.x.ticks(((right - left) / (4.6 * font)) as usize) {
            let at = (value, self.y.range.start);
            painter.line(vec![pixel(&at), (pixel(&at).0, y0 + 40)], palette.line, 1.0);
            words.text(label, point(on_page(&at).x, bottom + font), small);
        }
        words.text(&self.x.title, point((left + right) / 2.0, bottom + 2.3 * font), small);
        words.text(&self.y.title, point(2.0, 0.8 * font), Type::bold(font, palette.ink).left());

        for (line, text) in (1..).zip(wrapped(&self.note, font, right - left - 2.0 * font)) {
            let at = point(left + font, top + 1.4 * font * f64::from(line));
            words.text(text, at, Type::plain(font, palette.red).left());
        }

        for series in &self.series {
            for &(x, (low, high), thick) in &series.whiskers {
                let (ends, cap) = ([pixel(&(x, low)), pixel(&(x, high))], 35);
                painter.line(ends.into(), series.colour, if thick { 4.0 } else { 1.0 });
                let caps = ends
                    .into_iter()
                    .zip([low, high])
                    .filter(|end| !thick && self.y.contains(end.1));
                caps.for_each(|((x, y), _)| {
                    painter.line(vec![(x - cap, y), (x + cap, y)], series.colour, 1.5)
                });
            }
            let bar = if let Style::Bars(width) = series.style { width } else { 0.0 };
            let half_bar = (pixel(&(self.x.range.start + 0.45 * bar, 1.0)).0 - x0).max(4);
            painter.series(series, self.clipped(series).iter().map(pixel).collect(), y0, half_bar);
        }
        painter.line(vec![(x0, y1), (x0, y0), (x1, y0)], palette.line, 1.0);
        self.legend(Some((&painter, &mut words, size.y - legend_height)), size, font);
        for spot in self.spots.iter().filter(|spot| self.x.contains(spot.x)) {
            let Point { x, y } = on_page(&(spot.x, spot.y));
            spots.push(Spot { x, y, ..spot.clone() });
        }
        _ = area.present();
        drop(area);

        let shapes =
            drawn.split_once('>').map_or("", |parts| parts.1).trim_end().trim_end_matches("</svg>");
        let elements =
            format!("<g transform=\"scale({})\">{shapes}</g>\n{}", 1.0 / ZOOM, words.to_elements());
        Figure {
            title: self.title.clone(),
            svg: picture::svg(size, palette.paper, &elements),
            spots,
        }
    }

    /// The points in view; a line that leaves by the top ends there.
    fn clipped(&self, series: &Series) -> Vec<(f64, f64)> {
        let (mut kept, ceiling) = (Vec::new(), self.y.range.end);
        let mut previous: Option<(f64, f64)> = None;
        for &(x, y) in series.points.iter().filter(|at| self.x.contains(at.0) && at.1.is_finite()) {
            if let Some((px, py)) = previous.filter(|p| (p.1 > ceiling) != (y > ceiling))
                && matches!(series.style, Style::Theory(_))
            {
                kept.push((px + (x - px) * (ceiling - py) / (y - py), ceiling));
            }
            kept.extend((y <= ceiling && (y > 0.0 || !self.y.log)).then_some((x, y)));
            previous = Some((x, y));
        }
        kept
    }

    /// Lays the legend out in rows, draws it if asked, and returns its height.
    fn legend(
        &self,
        mut onto: Option<(&Painter, &mut Picture, f64)>,
        size: Point,
        font: f64,
    ) -> f64 {
        let mut at = point(4.0, 0.8 * font);
        for series in self.series.iter().filter(|series| !series.name.is_empty()) {
            let font_that_fits = font.min((size.x - 36.0) / text_width(&series.name, 1.0));
            let wide = 30.0 + text_width(&series.name, font_that_fits) + font;
            if at.x > 4.0 && at.x + wide > size.x + font {
                at = point(4.0, at.y + 1.45 * font);
            }
            if let Some((painter, words, top)) = &mut onto {
                let start = at + point(0.0, *top);
                let sample = |x: f64, y: f64| zoomed(start + point(x, y));
                let points = match series.style {
                    Style::Dots(_) | Style::Crosses => vec![sample(12.0, 0.0)],
                    Style::Bars(_) => vec![sample(12.0, -5.0)],
                    Style::Area => vec![sample(4.0, -5.0), sample(20.0, -5.0)],
                    _ => vec![sample(0.0, 0.0), sample(24.0, 0.0)],
                };
                painter.series(series, points, sample(0.0, 5.0).1, 80);
                let style = Type::plain(font_that_fits, painter.palette.ink).left();
                words.text(&series.name, start + point(30.0, 0.0), style);
            }
            at.x += wide;
        }
        at.y + 0.9 * font
    }
}
