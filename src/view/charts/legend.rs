//! The key under a chart, for what is drawn and has no label beside it.

use super::painter::{Half, Painter, pie, zoomed};
use super::{Naming, Series, Style};
use crate::view::draw::picture::{Picture, Point, TextStyle, point, text_width};
use crate::view::prose;

const MARGIN: f64 = 2.0;
/// From the start of an entry to its text.
const SAMPLE: f64 = 24.0;
const FAILED: &str = "Share of elections that failed";

struct Entry<'a> {
    /// `None` stands for the marks of failures.
    series: Option<&'a Series>,
    text: String,
    at: Point,
    font: f64,
}

pub struct Legend<'a> {
    entries: Vec<Entry<'a>>,
    pub height: f64,
}

impl<'a> Legend<'a> {
    /// Fills rows.
    pub fn new(mut named: Vec<&'a Series>, has_failures: bool, width: f64, font: f64) -> Self {
        // Stacked areas are drawn from the tallest, and are named from the lowest.
        let areas = named.iter().take_while(|series| series.style == Style::Area).count();
        named[..areas].reverse();
        let mut all = Vec::from_iter(named.into_iter().map(Some));
        if has_failures {
            all.push(None);
        }
        let mut entries = Vec::new();
        let mut at = point(MARGIN, 0.6 * font);
        for series in all {
            let text = match series {
                Some(Series { naming: Naming::End(label), .. }) => label.clone(),
                Some(series) => series.marked_name(),
                None => FAILED.into(),
            };
            let ems = text_width(&prose::plain(&text), 1.0);
            let fitting = font.min((width - MARGIN - SAMPLE - 2.0) / ems);
            let wide = SAMPLE + ems * fitting;
            if !entries.is_empty() && at.x + wide > width {
                at = point(MARGIN, at.y + 1.4 * font);
            }
            entries.push(Entry { series, text, at, font: fitting });
            at.x += wide + 0.6 * font;
        }
        let height = if entries.is_empty() { 0.0 } else { at.y + 0.9 * font };
        Self { entries, height }
    }

    pub fn draw(&self, painter: &Painter, words: &mut Picture, top: f64) {
        let palette = painter.palette;
        for Entry { series, text, at, font } in &self.entries {
            let start = *at + point(0.0, top);
            let style = TextStyle::plain(*font, palette.muted).left();
            words.prose(text, start + point(SAMPLE, 0.0), style);
            let Some(series) = series else {
                pie(words, start + point(11.0, 0.0), 0.5 * font, 0.25, palette.muted);
                continue;
            };
            let sample = |x: f64, y: f64| zoomed(start + point(x, y));
            let points = match series.style {
                Style::Dots(_) | Style::Crosses => vec![sample(12.0, 0.0)],
                Style::LowerBounds => vec![sample(12.0, 6.0)],
                Style::Bars(_) => vec![sample(12.0, -5.0)],
                Style::Area => vec![sample(4.0, -5.0), sample(19.0, -5.0)],
                _ => vec![sample(1.0, 0.0), sample(19.0, 0.0)],
            };
            painter.series(series, points, sample(0.0, 5.0).1, Half(55));
        }
    }
}
