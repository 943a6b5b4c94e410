//! Shares out a chart's room: the plot, and around it the notes, the labels and the legend.
//! Nothing that is written lies over the plot.

use super::labels::{self, EndLabel, TOP_ROW_HEIGHT, TopLabel};
use super::legend::Legend;
use super::{Chart, Naming, Series, Style};
use crate::view::draw::picture::{Point, point, text_width, wrapped};
use crate::view::prose::plain;

/// In ems: a line of a note, a row of failures, and the x axis with its title.
pub const NOTE_LINE: f64 = 1.3;
const FAILURE_ROW: f64 = 1.5;
const AXIS_HEIGHT: f64 = 3.1;
/// The plot is never squeezed below this, in pixels.
const LEAST_PLOT: f64 = 30.0;
const MOST_Y_TICKS: usize = 9;

pub struct Layout<'a> {
    chart: &'a Chart,
    pub font: f64,
    /// The sides of the plot.
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
    /// Each series' points that are in view.
    pub visible: Vec<Vec<(f64, f64)>>,
    pub y_ticks: Vec<(f64, String)>,
    pub note: Vec<String>,
    pub remarks: Vec<String>,
    pub end_labels: Vec<EndLabel>,
    pub top_labels: Vec<TopLabel>,
    pub legend: Legend<'a>,
}

impl<'a> Layout<'a> {
    pub fn new(chart: &'a Chart, size: Point) -> Self {
        let font = (size.x / 44.0).clamp(11.0, 13.5);
        let visible = Vec::from_iter(chart.series.iter().map(|series| chart.clipped(series)));
        let text_room = size.x - 4.0;
        let note = wrapped(&chart.note, font, text_room);
        let remarks = wrapped(&plain(&chart.remarks.join(" ")), font, text_room);
        let above = (2.2 + NOTE_LINE * note.len() as f64) * font
            + FAILURE_ROW * font * chart.failures.len() as f64;
        let below = (AXIS_HEIGHT + NOTE_LINE * remarks.len() as f64) * font;

        let y_ticks =
            chart.y.ticks((((size.y - above - below) / (2.6 * font)) as usize).min(MOST_Y_TICKS));
        let widest_tick =
            y_ticks.iter().map(|(_, text)| text_width(text, font)).fold(font, f64::max);
        let left = 10.0 + widest_tick;

        let drawn = || chart.series.iter().enumerate().filter(|(at, _)| !visible[*at].is_empty());
        let end_label = |(at, series): (usize, &Series)| match &series.naming {
            Naming::End(text) => EndLabel::new(at, text, size.x, font),
            _ => None,
        };
        let mut end_labels = Vec::from_iter(drawn().filter_map(end_label));
        loop {
            let widest = end_labels.iter().map(|it| it.width() + labels::GAP + 4.0);
            let right = (size.x - widest.fold(1.6 * font, f64::max)).max(left + LEAST_PLOT);
            let x_of =
                |at: usize| Some(left + (right - left) * chart.x.share(visible[at].first()?.0));
            let top_labels = labels::tops_of(&chart.series, x_of, size.x, font);
            let top_rows = top_labels.iter().map(|label| label.row + 1).max().unwrap_or(0);
            let top = above + TOP_ROW_HEIGHT * font * top_rows as f64;

            let is_labelled = |at: usize| {
                end_labels.iter().any(|label| label.series == at)
                    || top_labels.iter().any(|label| label.series == at)
            };
            let keyed =
                drawn().filter(|&(at, it)| it.naming != Naming::Nowhere && !is_labelled(at));
            let keyed = keyed.map(|(_, series)| series).collect();
            let legend = Legend::new(keyed, !chart.failures.is_empty(), size.x, font);
            let bottom = (size.y - legend.height - below).max(top + LEAST_PLOT);

            // The labels may reach down beside the x axis. If that is too little, the tallest gives way.
            let needed: f64 = end_labels.iter().map(EndLabel::height).sum();
            let tallest = (0..end_labels.len())
                .max_by(|&a, &b| end_labels[a].height().total_cmp(&end_labels[b].height()));
            match tallest {
                Some(at) if needed > bottom - top + 2.0 * font => drop(end_labels.remove(at)),
                _ => {
                    return Self {
                        chart,
                        font,
                        left,
                        right,
                        top,
                        bottom,
                        visible,
                        y_ticks,
                        note,
                        remarks,
                        end_labels,
                        top_labels,
                        legend,
                    };
                }
            }
        }
    }

    /// Where a value is drawn. One that is out of range is drawn at the top or the bottom.
    pub fn on_page(&self, (x, y): (f64, f64)) -> Point {
        let Chart { x: across, y: up, .. } = self.chart;
        let height = up.share(y.clamp(up.range.start, up.range.end));
        point(
            self.left + (self.right - self.left) * across.share(x),
            self.bottom - (self.bottom - self.top) * height,
        )
    }

    /// The height of a row of failures.
    pub fn failure_row(&self, row: usize) -> f64 {
        (2.4 + NOTE_LINE * self.note.len() as f64 + FAILURE_ROW * row as f64) * self.font
    }

    pub fn legend_top(&self) -> f64 {
        self.bottom + AXIS_HEIGHT * self.font
    }
}

impl Chart {
    /// The points in view; a line that leaves by the top ends there.
    pub(super) fn clipped(&self, series: &Series) -> Vec<(f64, f64)> {
        let mut kept = Vec::new();
        let ceiling = self.y.range.end;
        let mut previous: Option<(f64, f64)> = None;
        for &(x, y) in series.points.iter().filter(|(x, y)| self.x.contains(*x) && y.is_finite()) {
            if let Some((px, py)) = previous.filter(|&(_, py)| (py > ceiling) != (y > ceiling))
                && matches!(series.style, Style::Theory(_))
            {
                kept.push((px + (x - px) * (ceiling - py) / (y - py), ceiling));
            }
            let is_upright = series.naming == Naming::Top;
            if y <= ceiling && (y >= self.y.range.start || is_upright) {
                kept.push((x, y));
            }
            previous = Some((x, y));
        }
        kept
    }
}
