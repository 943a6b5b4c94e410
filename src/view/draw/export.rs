//! An exported figure: panels in two columns, each with a heading and a caption.

use super::palette::Palette;
use super::picture::{self, Picture, Point, TextStyle, point, wrapped};
use crate::view::prose;

const MARGIN: f64 = 24.0;
const HEADING: f64 = 36.0;
const CAPTION_SIZE: f64 = 14.0;

pub struct Page<'a> {
    palette: &'a Palette,
    elements: String,
    panels: usize,
    /// The next panel's corner, and the far corner of all so far.
    next: Point,
    extent: Point,
}

impl<'a> Page<'a> {
    pub fn new(palette: &'a Palette) -> Self {
        let corner = point(MARGIN, MARGIN);
        Self { palette, elements: String::new(), panels: 0, next: corner, extent: corner }
    }

    /// `content` is SVG, of `size`. The heading and the caption may have marks.
    pub fn add(&mut self, heading: &str, content: &str, size: Point, caption: &str) {
        let mut words = Picture::default();
        let Point { x, y } = self.next + point(0.0, HEADING);
        let mut at = point(x + size.x / 2.0, y - HEADING / 2.0);
        words.text(prose::plain(heading), at, TextStyle::bold(17.0, self.palette.ink));
        at.y = y + size.y;
        for line in wrapped(&prose::plain(caption), CAPTION_SIZE, size.x) {
            at.y += 1.4 * CAPTION_SIZE;
            words.text(line, at, TextStyle::plain(CAPTION_SIZE, self.palette.ink));
        }
        self.elements += &format!("<g transform=\"translate({x:.0} {y:.0})\">\n{content}</g>\n");
        self.elements += &words.to_elements();
        self.extent = point(self.extent.x.max(x + size.x), self.extent.y.max(at.y));
        self.panels += 1;
        self.next = match self.panels % 2 {
            0 => point(MARGIN, self.extent.y + MARGIN),
            _ => self.next + point(size.x + MARGIN, 0.0),
        };
    }

    pub fn svg(&self) -> String {
        picture::svg(self.extent + point(MARGIN, MARGIN), self.palette.paper, &self.elements)
    }
}
