//! The formulas of the key `curve`, as lines on a chart of messages.

use crate::Scenario;
use crate::engine::Rigour;
use crate::scenario::plain;
use crate::theory::own::OwnFormula;
use crate::view::charts::{Chart, Series, Style};
use crate::view::draw::palette::Palette;
use crate::view::prose;

pub struct OwnCurve {
    pub formula: OwnFormula,
    /// Such as "Your curve: n²", with marks.
    pub name: String,
}

/// The scenario has checked them already.
pub fn own_curves(scenario: &Scenario) -> Vec<OwnCurve> {
    let text = plain(scenario.given().display.curve.as_deref().unwrap_or_default());
    let named = |formula: OwnFormula| {
        let marked = format!("${}$", formula.text);
        let shown = if prose::has_formula(&marked) { &marked } else { &formula.text };
        OwnCurve { name: format!("Your curve: {shown}"), formula }
    };
    OwnFormula::read_all(&text).unwrap_or_default().into_iter().map(named).collect()
}

impl OwnCurve {
    pub fn line(&self, points: Vec<(f64, f64)>, palette: &Palette) -> Series {
        Series::new(&self.name, Style::Theory(Rigour::Estimate), palette.ink, points)
    }

    /// Adds the line to a chart whose axes are set, or says that it is out of view.
    pub fn add_to(&self, chart: &mut Chart, line: Series) {
        if chart.shows(&line) {
            chart.series.push(line);
        } else {
            chart.remarks.push(format!("Your curve {} is off the chart.", self.formula.text));
        }
    }
}
