//! The names that stand beside the lines: to the right of where each ends, or above an upright one.

use super::{Naming, Series};
use crate::view::draw::palette::{Colour, Palette};
use crate::view::draw::picture::{Pen, Picture, Point, Shape, TextStyle, point, text_width};
use crate::view::prose::plain;

/// The labels may take this share of the chart's width, and no more than so many ems.
const MOST_SHARE: f64 = 0.38;
const MOST_EMS: f64 = 17.0;
/// From the plot to the labels, in pixels.
pub const GAP: f64 = 12.0;
const LINE_HEIGHT: f64 = 1.2;
/// Between two labels, in ems.
const SPACING: f64 = 0.3;
const MOST_LINES: usize = 4;
/// A formula cannot be broken, so it may shrink to this share of the font.
const LEAST_SCALE: f64 = 0.8;
/// Bold letters are about so much wider.
const BOLD: f64 = 1.14;

struct Line {
    text: String,
    size: f64,
    is_title: bool,
}

/// The width of a line of a label, in ems.
fn ems(text: &str, is_title: bool) -> f64 {
    text_width(&plain(text), if is_title { BOLD } else { 1.0 })
}

/// The label at the end of one series.
pub struct EndLabel {
    /// The series' place in the chart.
    pub series: usize,
    lines: Vec<Line>,
    font: f64,
}

impl EndLabel {
    /// `None` if the text does not fit beside a chart of this width. A colon ends its title.
    pub fn new(series: usize, text: &str, chart_width: f64, font: f64) -> Option<Self> {
        let room = (MOST_SHARE * chart_width).min(MOST_EMS * font) - GAP;
        let (title, detail) = text.split_once(": ").unwrap_or((text, ""));
        let mut lines = Vec::new();
        for (part, is_title) in [(title, true), (detail, false)] {
            for text in broken(part, is_title, room / font) {
                let size = font.min(room / ems(&text, is_title));
                lines.push(Line { text, size, is_title });
            }
        }
        let is_legible = lines.iter().all(|line| line.size >= LEAST_SCALE * font);
        (is_legible && lines.len() <= MOST_LINES).then_some(Self { series, lines, font })
    }

    pub fn width(&self) -> f64 {
        self.lines.iter().map(|line| line.size * ems(&line.text, line.is_title)).fold(0.0, f64::max)
    }

    pub fn height(&self) -> f64 {
        self.font * (LINE_HEIGHT * self.lines.len() as f64 + SPACING)
    }

    /// From its top to the middle of its first line, which is the one that its line points at.
    fn anchor(&self) -> f64 {
        self.font * (LINE_HEIGHT + SPACING) / 2.0
    }
}

/// Breaks text into lines, but never inside a formula.
fn broken(text: &str, is_title: bool, most_ems: f64) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match words.last_mut() {
            Some(open) if open.matches('$').count() % 2 == 1 => *open += &format!(" {word}"),
            _ => words.push(word.into()),
        }
    }
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if ems(&format!("{line} {word}"), is_title) <= most_ems => {
                *line += &format!(" {word}");
            }
            _ => lines.push(word),
        }
    }
    lines
}

/// A label, and the place on the page where its series ends.
pub struct Pointing<'a> {
    pub label: &'a EndLabel,
    pub end: Point,
    pub colour: Colour,
}

/// The part of the page that the labels may use.
pub struct Margin {
    pub left: f64,
    pub top: f64,
    pub bottom: f64,
}

/// Labels that touch, and so move as one.
struct Stack {
    count: usize,
    height: f64,
    /// The sum of the tops that its labels would each choose for it.
    wishes: f64,
}

/// Each label's top: as near to its line as the others allow. They must be in order from the top.
fn tops(labels: &[Pointing], margin: &Margin) -> Vec<f64> {
    let top = |stack: &Stack| {
        (stack.wishes / stack.count as f64).min(margin.bottom - stack.height).max(margin.top)
    };
    let mut stacks: Vec<Stack> = Vec::new();
    for Pointing { label, end, .. } in labels {
        let mut stack = Stack { count: 1, height: label.height(), wishes: end.y - label.anchor() };
        while let Some(above) = stacks.pop_if(|above| top(above) + above.height > top(&stack)) {
            stack = Stack {
                count: above.count + stack.count,
                height: above.height + stack.height,
                wishes: above.wishes + stack.wishes - stack.count as f64 * above.height,
            };
        }
        stacks.push(stack);
    }
    let mut tops = Vec::new();
    for stack in &stacks {
        let mut next = top(stack);
        for Pointing { label, .. } in &labels[tops.len()..][..stack.count] {
            tops.push(next);
            next += label.height();
        }
    }
    tops
}

pub fn draw_ends(
    mut labels: Vec<Pointing>,
    margin: &Margin,
    palette: &Palette,
    onto: &mut Picture,
) {
    labels.sort_by(|a, b| a.end.y.total_cmp(&b.end.y).then(b.end.x.total_cmp(&a.end.x)));
    for (top, &Pointing { label, end, colour }) in tops(&labels, margin).into_iter().zip(&labels) {
        let first = point(margin.left + GAP, top + label.anchor());
        let bend = point(margin.left.max(end.x + 5.0).min(first.x - 6.0), end.y);
        let leader = vec![point(bend.x.min(end.x + 5.0), end.y), bend, first - point(3.0, 0.0)];
        onto.stroke(vec![Shape::Path(leader)], Pen::dashed(palette.tint(colour, 0.55), 0.7));
        for (row, line) in label.lines.iter().enumerate() {
            let style = TextStyle { bold: line.is_title, ..TextStyle::plain(line.size, colour) };
            let at = first + point(0.0, LINE_HEIGHT * label.font * row as f64);
            onto.prose(&line.text, at, style.left());
        }
    }
}

/// The label above an upright line.
pub struct TopLabel {
    pub series: usize,
    /// Row 0 is nearest to the plot.
    pub row: usize,
    centre: f64,
    half_width: f64,
}

pub const TOP_ROW_HEIGHT: f64 = 1.3;
const MOST_TOP_ROWS: usize = 3;

/// Centres a label over each upright line, in the lowest row that has room. `place` gives a
/// series' x on the page. A label that fits nowhere is left out.
pub fn tops_of(
    series: &[Series],
    place: impl Fn(usize) -> Option<f64>,
    chart_width: f64,
    font: f64,
) -> Vec<TopLabel> {
    let mut labels: Vec<TopLabel> = Vec::new();
    for (index, own) in series.iter().enumerate().filter(|(_, it)| it.naming == Naming::Top) {
        let half_width = text_width(&own.full_name(), font) / 2.0 + 2.0;
        let Some(x) = place(index).filter(|_| 2.0 * half_width <= chart_width) else { continue };
        let centre = x.min(chart_width - half_width).max(half_width);
        let touches =
            |other: &TopLabel| (other.centre - centre).abs() < other.half_width + half_width;
        let is_free = |row: &usize| !labels.iter().any(|it| it.row == *row && touches(it));
        if let Some(row) = (0..MOST_TOP_ROWS).find(is_free) {
            labels.push(TopLabel { series: index, row, centre, half_width });
        }
    }
    labels
}

impl TopLabel {
    pub fn draw(&self, series: &Series, plot_top: f64, font: f64, onto: &mut Picture) {
        let at = point(self.centre, plot_top - TOP_ROW_HEIGHT * font * (self.row as f64 + 0.6));
        onto.prose(&series.marked_name(), at, TextStyle::plain(font, series.colour));
    }
}
