//! Charts: described here as data, and drawn by plotters as SVG.

mod axis;
mod legend;
mod painter;
mod render;

pub use axis::Axis;

use super::draw::palette::Colour;
use super::prose::plain;
use crate::engine::Rigour;
use crate::text::rounded;
use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Style {
    /// Exact values are solid, bounds dashed and unproved claims dotted.
    Theory(Rigour),
    /// A pale line for what is usual.
    Mean,
    /// A run's own line.
    Trace,
    /// A wide, pale line that marks a stretch of another.
    Band,
    Area,
    /// With this width, in the axis's units.
    Bars(f64),
    /// Measurements, each with its whiskers. The number picks the marker.
    Dots(usize),
    Crosses,
    /// Values that the true ones are at least.
    LowerBounds,
}

#[derive(Debug, Clone)]
pub struct Series {
    /// It may have marks. An empty name keeps it out of the legend and the table.
    pub name: String,
    /// The algorithm that it belongs to, if a chart has several. The legend keeps each one's together.
    pub owner: String,
    /// It comes first among its owner's, and its name says who that is.
    pub is_heading: bool,
    pub style: Style,
    pub colour: Colour,
    pub points: Vec<(f64, f64)>,
    pub whiskers: Vec<Whisker>,
}

/// A range of y at one x.
#[derive(Debug, Clone, Copy)]
pub struct Whisker {
    pub x: f64,
    pub low: f64,
    pub high: f64,
    /// Thick for a confidence interval, and thin for extremes.
    pub is_thick: bool,
}

impl Series {
    pub fn new(
        name: impl Into<String>,
        style: Style,
        colour: Colour,
        points: Vec<(f64, f64)>,
    ) -> Self {
        Self {
            name: name.into(),
            owner: String::new(),
            is_heading: false,
            style,
            colour,
            points,
            whiskers: Vec::new(),
        }
    }

    pub fn of(self, owner: &str) -> Self {
        Self { owner: owner.into(), ..self }
    }

    pub fn heading_of(self, owner: &str) -> Self {
        Self { is_heading: !owner.is_empty(), ..self.of(owner) }
    }

    /// Whether the legend puts it under a heading, which names its owner.
    pub fn is_under_heading(&self) -> bool {
        !self.owner.is_empty() && !self.is_heading
    }

    /// Its name as plain text, where it does not stand beside its owner's.
    pub fn full_name(&self) -> String {
        let name = plain(&self.name);
        if self.is_under_heading() { format!("{}, {name}", self.owner) } else { name }
    }
}

/// A row above the plot, which shows what share of the elections failed.
#[derive(Debug, Clone)]
pub struct Failures {
    pub name: String,
    pub colour: Colour,
    /// Each mark's y is the share, from 0 to 1.
    pub marks: Vec<Spot>,
}

/// A share in whole per cent, though never 0% or 100% unless it is exactly that.
pub fn percentage(share: f64) -> String {
    match 100.0 * share {
        percent if percent > 0.0 && percent < 1.0 => "<1%".into(),
        percent if percent > 99.0 && percent < 100.0 => ">99%".into(),
        percent => format!("{percent:.0}%"),
    }
}

/// A place that has a tooltip, and may open a run.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Spot {
    pub x: f64,
    pub y: f64,
    pub text: String,
    /// A point of the experiment, and one of its trials.
    pub trial: Option<(u32, f64)>,
}

#[derive(Debug, Clone, Default)]
pub struct Chart {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    pub spots: Vec<Spot>,
    pub failures: Vec<Failures>,
    /// The data, where the places of the marks would not give it exactly.
    pub data: Option<Table>,
    /// Why something is not drawn.
    pub note: String,
}

/// A chart that has been drawn.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Figure {
    pub title: String,
    pub svg: String,
    /// In pixels.
    pub spots: Vec<Spot>,
}

/// Rows of text under a heading row.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Table {
    pub head: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(head: &[&str]) -> Self {
        Self { head: head.iter().map(|&name| name.into()).collect(), rows: Vec::new() }
    }
}

impl Chart {
    /// The chart's data as text: every measurement, and some points of each line.
    pub fn table(&self) -> Table {
        const MOST: usize = 40;
        if let Some(data) = &self.data {
            return data.clone();
        }
        let mut table = Table::new(&["series", &plain(&self.x.title), &plain(&self.y.title)]);
        for series in self.series.iter().filter(|series| !series.name.is_empty()) {
            let mut points = series.points.clone();
            // Of a step's two corners, the second is the value.
            points.reverse();
            points.dedup_by_key(|(x, _)| x.to_bits());
            let is_line = matches!(series.style, Style::Theory(_) | Style::Trace | Style::Area);
            let thinned =
                points.iter().step_by(if is_line { points.len() / MOST + 1 } else { 1 }).rev();
            table.rows.extend(
                thinned.map(|&(x, y)| vec![series.full_name(), self.x.text(x), rounded(y)]),
            );
        }
        for Failures { name, marks, .. } in &self.failures {
            let row = |mark: &Spot| {
                vec![format!("{name}, failed"), self.x.text(mark.x), percentage(mark.y)]
            };
            table.rows.extend(marks.iter().map(row));
        }
        table
    }
}
