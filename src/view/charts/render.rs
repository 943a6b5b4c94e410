//! Draws a [`Chart`] with plotters. The texts are placed here, because plotters measures text
//! through the DOM, which a worker and Node lack.

use super::labels::{self, Margin, Pointing};
use super::layout::{Layout, NOTE_LINE};
use super::painter::{Half, Painter, ZOOM, pie, zoomed};
use super::{Chart, Figure, Spot, Style, Whisker, percentage};
use crate::view::draw::palette::{Colour, Palette};
use crate::view::draw::picture::{self, Picture, Point, TextStyle, point, text_width};
use crate::view::prose;
use plotters::prelude::{IntoDrawingArea, SVGBackend};

/// A span fills this share of its row.
const SPAN_HEIGHT: f64 = 0.76;

impl Chart {
    pub fn draw(&self, size: Point, palette: &Palette) -> Figure {
        let layout = Layout::new(self, size);
        let mut drawn = String::new();
        let mut words = Picture::default();
        let (width, height) = zoomed(size);
        let backend =
            SVGBackend::with_string(&mut drawn, (width.max(1) as u32, height.max(1) as u32));
        let area = backend.into_drawing_area();
        let painter = Painter { area: &area, palette };
        self.draw_axes(&layout, &painter, &mut words);
        self.draw_series(&layout, &painter);
        self.draw_texts(&layout, palette, &mut words);
        layout.legend.draw(&painter, &mut words, layout.legend_top());
        let mut spots = self.draw_failures(&layout, &mut words);
        for spot in self.spots.iter().filter(|spot| self.x.contains(spot.x)) {
            let Point { x, y } = layout.on_page((spot.x, spot.y));
            spots.push(Spot { x, y, text: prose::plain(&spot.text), ..spot.clone() });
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

    fn draw_axes(&self, layout: &Layout, painter: &Painter, words: &mut Picture) {
        let &Layout { font, left, right, bottom, .. } = layout;
        let palette = painter.palette;
        let small = TextStyle::plain(font, palette.muted);
        let mut last = f64::INFINITY;
        for (value, text) in &layout.y_ticks {
            let y = layout.on_page((self.x.range.start, *value)).y;
            if (last - y).abs() < font {
                continue;
            }
            last = y;
            if self.y.names.is_empty() {
                let ends = vec![zoomed(point(left, y)), zoomed(point(right, y))];
                painter.line(ends, palette.tint(palette.line, 0.2), 1.0);
            }
            words.text(text, point(left - 6.0 - text_width(text, font) / 2.0, y), small);
        }
        for (value, text) in self.x.ticks(((right - left) / (4.6 * font)) as usize) {
            let at = point(layout.on_page((value, self.y.range.start)).x, bottom);
            painter.line(vec![zoomed(at), zoomed(at + point(0.0, 4.0))], palette.line, 1.0);
            words.text(text, at + point(0.0, font), small);
        }
        let ends = vec![zoomed(point(left, bottom)), zoomed(point(right, bottom))];
        painter.line(ends, palette.line, 1.0);
        words.prose(&self.x.title, point((left + right) / 2.0, bottom + 2.3 * font), small);
        let title = TextStyle::bold(font, palette.ink).left();
        let scale = if self.y.log { " (log scale)" } else { "" };
        words.prose(&format!("{}{scale}", self.y.title), point(2.0, 0.8 * font), title);
    }

    fn draw_series(&self, layout: &Layout, painter: &Painter) {
        let floor = zoomed(point(0.0, layout.bottom)).1;
        let across = (layout.right - layout.left) / (self.x.range.end - self.x.range.start);
        let up = (layout.bottom - layout.top) / (self.y.range.end - self.y.range.start);
        for (series, visible) in self.series.iter().zip(&layout.visible) {
            for whisker in &series.whiskers {
                self.draw_whisker(whisker, series.colour, layout, painter);
            }
            let half = match series.style {
                Style::Bars(width) => (0.45 * width * across).max(0.6),
                _ => SPAN_HEIGHT * up / 2.0,
            };
            let points = visible.iter().map(|&at| zoomed(layout.on_page(at))).collect();
            painter.series(series, points, floor, Half((half * ZOOM) as i32));
        }
    }

    /// An extreme above the chart gets an arrow in place of its cap.
    fn draw_whisker(&self, whisker: &Whisker, colour: Colour, layout: &Layout, painter: &Painter) {
        let &Whisker { x, low, high, is_thick } = whisker;
        let ends = [low, high].map(|y| zoomed(layout.on_page((x, y))));
        if is_thick {
            return painter.line(ends.into(), colour, 4.0);
        }
        let pale = painter.palette.tint(colour, 0.5);
        painter.line(ends.into(), pale, 1.0);
        for ((x, y), value) in ends.into_iter().zip([low, high]) {
            if self.y.contains(value) {
                painter.line(vec![(x - 35, y), (x + 35, y)], pale, 1.3);
            } else if value > self.y.range.end {
                painter.line(vec![(x - 35, y + 50), (x, y), (x + 35, y + 50)], pale, 1.3);
            }
        }
    }

    fn draw_texts(&self, layout: &Layout, palette: &Palette, words: &mut Picture) {
        let font = layout.font;
        for (row, text) in layout.note.iter().enumerate() {
            let at = point(2.0, (2.1 + NOTE_LINE * row as f64) * font);
            words.text(text, at, TextStyle::plain(font, palette.red).left());
        }
        for (row, text) in layout.remarks.iter().enumerate() {
            let below = layout.legend.height + NOTE_LINE * font * (row as f64 + 0.4);
            let at = point(2.0, layout.legend_top() + below);
            words.text(text, at, TextStyle::plain(font, palette.muted).left());
        }
        for caption in &self.captions {
            let start = layout.on_page((caption.from, caption.y));
            let end = layout.on_page((caption.to, caption.y));
            let row = (layout.bottom - layout.top) / (self.y.range.end - self.y.range.start);
            let size = font.min(SPAN_HEIGHT * row);
            let fits = |text: &&String| text_width(text, size) + 3.0 <= end.x - start.x;
            if let Some(text) = caption.texts.iter().find(fits).filter(|_| size >= 8.0) {
                words.text(text, start.towards(end, 0.5), TextStyle::plain(size, caption.colour));
            }
        }
        for label in &layout.top_labels {
            label.draw(&self.series[label.series], layout.top, font, words);
        }
        let mut pointing = Vec::new();
        for label in &layout.end_labels {
            if let Some(&end) = layout.visible[label.series].last() {
                let colour = self.series[label.series].colour;
                pointing.push(Pointing { label, end: layout.on_page(end), colour });
            }
        }
        let margin = Margin {
            left: layout.right,
            top: layout.top - 0.5 * font,
            bottom: layout.bottom + 1.5 * font,
        };
        labels::draw_ends(pointing, &margin, palette, words);
    }

    /// Gives the marks' places on the page.
    fn draw_failures(&self, layout: &Layout, words: &mut Picture) -> Vec<Spot> {
        let font = layout.font;
        let mut spots = Vec::new();
        for (row, failures) in self.failures.iter().enumerate() {
            let y = layout.failure_row(row);
            let mut taken = 0.0;
            for mark in &failures.marks {
                let x = layout.on_page((mark.x, self.y.range.start)).x;
                let text = percentage(mark.y);
                pie(words, point(x, y), 0.5 * font, mark.y, failures.colour);
                // The number stands to the left, if the mark before leaves room.
                let start = x - 0.8 * font - 1.2 * text_width(&text, font);
                if start >= taken {
                    words.text(
                        text,
                        point(start, y),
                        TextStyle::bold(font, failures.colour).left(),
                    );
                }
                taken = x + 0.7 * font;
                spots.push(Spot { x, y, ..mark.clone() });
            }
        }
        spots
    }
}
