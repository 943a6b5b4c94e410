//! The key under a chart.

use super::painter::{Painter, pie, zoomed};
use super::{Chart, Series, Style};
use crate::view::draw::picture::{Picture, Point, TextStyle, point, text_width};
use crate::view::prose;

const MARGIN: f64 = 4.0;
/// From the start of an entry to its text.
const SAMPLE: f64 = 30.0;
const FAILED: &str = "Share of elections that failed";

struct Entry<'a> {
    /// `None` stands for the marks of failures.
    series: Option<&'a Series>,
    at: Point,
    font: f64,
}

pub struct Legend<'a> {
    entries: Vec<Entry<'a>>,
    pub height: f64,
}

impl<'a> Legend<'a> {
    /// Fills rows. Each owner starts a row, and the rest of its entries follow, or stand under it.
    pub fn new(chart: &'a Chart, width: f64, font: f64) -> Self {
        let mut named: Vec<_> = chart.series.iter().filter(|it| !it.name.is_empty()).collect();
        let first_of = |owner: &str| {
            chart.series.iter().position(|it| it.owner == owner && !it.name.is_empty())
        };
        named.sort_by_key(|it| (first_of(&it.owner), it.is_under_heading()));
        let has_groups = named.iter().any(|it| it.is_under_heading());
        let mut entries = Vec::new();
        let mut owner = "";
        let mut at = point(MARGIN, 0.8 * font);
        for series in named.into_iter().map(Some).chain(chart.failures.first().map(|_| None)) {
            let (name, own) = series.map_or((FAILED, ""), |it| (&it.name[..], &it.owner[..]));
            let is_another = std::mem::replace(&mut owner, own) != own && has_groups;
            let name = &prose::plain(name);
            let indent = if series.is_some_and(Series::is_under_heading) { font } else { 0.0 };
            let start = MARGIN + indent;
            let fitting = font.min((width - start - SAMPLE - 2.0) / text_width(name, 1.0));
            let wide = SAMPLE + text_width(name, fitting);
            if !entries.is_empty() && (is_another || at.x + wide > width) {
                at = point(start, at.y + 1.4 * font);
            }
            entries.push(Entry { series, at, font: fitting });
            at.x += wide + font;
        }
        Self { entries, height: at.y + 0.9 * font }
    }

    pub fn draw(&self, painter: &Painter, words: &mut Picture, top: f64) {
        let palette = painter.palette;
        for &Entry { series, at, font } in &self.entries {
            let start = at + point(0.0, top);
            let plain = TextStyle::plain(font, palette.ink).left();
            let Some(series) = series else {
                pie(words, start + point(12.0, 0.0), 0.5 * font, 0.25, palette.muted);
                words.text(FAILED, start + point(SAMPLE, 0.0), plain);
                continue;
            };
            let sample = |x: f64, y: f64| zoomed(start + point(x, y));
            let points = match series.style {
                Style::Dots(_) | Style::Crosses => vec![sample(12.0, 0.0)],
                Style::LowerBounds => vec![sample(12.0, 6.0)],
                Style::Bars(_) => vec![sample(12.0, -5.0)],
                Style::Area => vec![sample(4.0, -5.0), sample(20.0, -5.0)],
                _ => vec![sample(0.0, 0.0), sample(24.0, 0.0)],
            };
            painter.series(series, points, sample(0.0, 5.0).1, 80);
            let style = if series.is_heading {
                TextStyle { colour: series.colour, ..plain }
            } else {
                plain
            };
            words.prose(&series.name, start + point(SAMPLE, 0.0), style);
        }
    }
}
