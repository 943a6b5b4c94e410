//! Charts: described here as data, and drawn by plotters as SVG.

mod axis;
mod labels;
mod layout;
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
    /// A thin line through measurements.
    Measured,
    /// Blocks in the rows of a named axis. The points are their starts and ends, in turn.
    Spans,
    Area,
    /// With this width, in the axis's units.
    Bars(f64),
    /// Measurements, each with its whiskers. The number picks the marker.
    Dots(usize),
    Crosses,
    /// Values that the true ones are at least.
    LowerBounds,
}

/// Where a chart names a series. A label that finds no room goes to the legend.
#[derive(Debug, Clone, PartialEq)]
pub enum Naming {
    /// With this text, where it ends.
    End(String),
    /// Above it. It is an upright line.
    Top,
    Legend,
    Nowhere,
}

#[derive(Debug, Clone)]
pub struct Series {
    /// It may have marks. An empty name keeps it out of the table.
    pub name: String,
    pub naming: Naming,
    /// The algorithm that it belongs to, if a chart has several and its name does not say.
    pub owner: String,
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
        let name = name.into();
        let naming = match style {
            _ if name.is_empty() => Naming::Nowhere,
            Style::Theory(_) | Style::Trace | Style::Measured => Naming::End(name.clone()),
            _ => Naming::Legend,
        };
        Self { name, naming, owner: String::new(), style, colour, points, whiskers: Vec::new() }
    }

    pub fn named(self, naming: Naming) -> Self {
        Self { naming, ..self }
    }

    /// Labels it with its name, where it ends.
    pub fn labelled(self) -> Self {
        let label = self.marked_name();
        self.named(Naming::End(label))
    }

    /// An empty owner goes without saying.
    pub fn of(self, owner: &str) -> Self {
        let owned = Self { owner: owner.into(), ..self };
        if matches!(owned.naming, Naming::End(_)) { owned.labelled() } else { owned }
    }

    /// Its name after its owner's.
    pub fn marked_name(&self) -> String {
        match &self.owner[..] {
            "" => self.name.clone(),
            owner => format!("{owner}, {}", uncapitalised(&self.name)),
        }
    }

    /// The same, as plain text.
    pub fn full_name(&self) -> String {
        plain(&self.marked_name())
    }
}

/// A name that goes on from another. Those of people and theorems keep their capitals.
fn uncapitalised(name: &str) -> String {
    const COMMON: [&str; 8] =
        ["Mean", "Best", "Worst", "Most", "Fewest", "Lower", "Upper", "Bound"];
    match COMMON.iter().find(|word| name.starts_with(**word)) {
        Some(word) => name.replacen(word, &word.to_lowercase(), 1),
        None => name.into(),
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
    /// A run that is no trial.
    pub link: Option<String>,
}

/// Words inside a span. The first of the texts that fits is written.
#[derive(Debug, Clone)]
pub struct Caption {
    pub from: f64,
    pub to: f64,
    pub y: f64,
    pub texts: Vec<String>,
    pub colour: Colour,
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
    pub captions: Vec<Caption>,
    /// A warning above the plot: why a measurement is missing.
    pub note: String,
    /// Sentences under the chart, on what lies outside it.
    pub remarks: Vec<String>,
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
    /// Whether any of the series is in view.
    pub fn shows(&self, series: &Series) -> bool {
        !self.clipped(series).is_empty()
    }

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
