//! Draws a [`Chart`] with plotters. Labels and the legend are placed here, because plotters
//! measures text through the DOM, which a worker and Node lack.

use super::legend::Legend;
use super::painter::{Painter, ZOOM, pie, zoomed};
use super::{Chart, Figure, Series, Spot, Style, Whisker, percentage};
use crate::view::draw::palette::Palette;
use crate::view::draw::picture::{self, Picture, Point, TextStyle, point, text_width, wrapped};
use crate::view::prose;
use plotters::coord::cartesian::Cartesian2d;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::{IntoDrawingArea, SVGBackend};

impl Chart {
    pub fn draw(&self, size: Point, palette: &Palette) -> Figure {
        let font = (size.x / 40.0).clamp(11.0, 14.0);
        let mut drawn = String::new();
        let mut words = Picture::default();
        let mut spots = Vec::new();
        let (width, height) = zoomed(size);
        let backend =
            SVGBackend::with_string(&mut drawn, (width.max(1) as u32, height.max(1) as u32));
        let area = backend.into_drawing_area();
        let painter = Painter { area: &area, palette };
        let small = TextStyle::plain(font, palette.muted);

        let legend = Legend::new(self, size.x, font);
        let failure_row = |row: usize| (2.4 + 1.5 * row as f64) * font;
        let top = failure_row(self.failures.len()) - 0.2 * font;
        let bottom = (size.y - legend.height - 3.1 * font).max(top + 30.0);
        let y_ticks = self.y.ticks(((bottom - top) / (2.0 * font)) as usize);
        let left =
            10.0 + y_ticks.iter().map(|(_, label)| text_width(label, font)).fold(font, f64::max);
        let right = (size.x - 1.6 * font).max(left + 30.0);
        let (x0, y0) = zoomed(point(left, bottom));
        let (x1, y1) = zoomed(point(right, top));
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
        words.prose(&self.x.title, point((left + right) / 2.0, bottom + 2.3 * font), small);
        words.prose(
            &self.y.title,
            point(2.0, 0.8 * font),
            TextStyle::bold(font, palette.ink).left(),
        );

        for (line, text) in (1..).zip(wrapped(&self.note, font, right - left - 2.0 * font)) {
            let at = point(left + font, top + 1.4 * font * f64::from(line));
            words.text(text, at, TextStyle::plain(font, palette.red).left());
        }

        for series in &self.series {
            for &Whisker { x, low, high, is_thick } in &series.whiskers {
                let ends = [pixel(&(x, low)), pixel(&(x, high))];
                let cap = 35;
                painter.line(ends.into(), series.colour, if is_thick { 4.0 } else { 1.0 });
                for ((x, y), value) in ends.into_iter().zip([low, high]) {
                    if !is_thick && self.y.contains(value) {
                        painter.line(vec![(x - cap, y), (x + cap, y)], series.colour, 1.5);
                    }
                }
            }
            let bar = if let Style::Bars(width) = series.style { width } else { 0.0 };
            let half_bar = (pixel(&(self.x.range.start + 0.45 * bar, 1.0)).0 - x0).max(4);
            painter.series(series, self.clipped(series).iter().map(pixel).collect(), y0, half_bar);
        }
        painter.line(vec![(x0, y1), (x0, y0), (x1, y0)], palette.line, 1.0);
        legend.draw(&painter, &mut words, size.y - legend.height);
        for (row, failures) in self.failures.iter().enumerate() {
            let place = |mark: &Spot| point(on_page(&(mark.x, 0.0)).x, failure_row(row));
            for (at, mark) in failures.marks.iter().enumerate() {
                let Point { x, y } = place(mark);
                let text = percentage(mark.y);
                pie(&mut words, point(x, y), 0.5 * font, mark.y, failures.colour);
                // The number stands to the left, if the mark before leaves room.
                let start = x - 0.8 * font - 1.2 * text_width(&text, font);
                let before = at.checked_sub(1).map(|at| place(&failures.marks[at]).x + 0.7 * font);
                if start >= before.unwrap_or(0.0) {
                    words.text(
                        text,
                        point(start, y),
                        TextStyle::bold(font, failures.colour).left(),
                    );
                }
                spots.push(Spot { x, y, ..mark.clone() });
            }
        }
        for spot in self.spots.iter().filter(|spot| self.x.contains(spot.x)) {
            let Point { x, y } = on_page(&(spot.x, spot.y));
            spots.push(Spot { x, y, text: prose::plain(&spot.text), ..*spot });
        }
        _ = area.present();
        drop(area);

        let shapes = drawn
            .split_once('>')
            .map_or("", |(_, inside)| inside)
            .trim_end()
            .trim_end_matches("</svg>");
        let elements =
            format!("<g transform=\"scale({})\">{shapes}</g>\n{}", 1.0 / ZOOM, words.to_elements());
        Figure {
            title: prose::plain(&self.title),
            svg: picture::svg(size, palette.paper, &elements),
            spots,
        }
    }

    /// The points in view; a line that leaves by the top ends there.
    fn clipped(&self, series: &Series) -> Vec<(f64, f64)> {
        let mut kept = Vec::new();
        let ceiling = self.y.range.end;
        let mut previous: Option<(f64, f64)> = None;
        for &(x, y) in series.points.iter().filter(|(x, y)| self.x.contains(*x) && y.is_finite()) {
            if let Some((px, py)) = previous.filter(|&(_, py)| (py > ceiling) != (y > ceiling))
                && matches!(series.style, Style::Theory(_))
            {
                kept.push((px + (x - px) * (ceiling - py) / (y - py), ceiling));
            }
            if y <= ceiling && (y > 0.0 || !self.y.log) {
                kept.push((x, y));
            }
            previous = Some((x, y));
        }
        kept
    }
}
