//! The best and the worst case in Measure's chart of messages. A formula for one of them is drawn
//! only with marks of its own, which are the runs that the search has found.

use super::results::Measure;
use super::sweep_chart::Place;
use crate::drivers::cost::Goal;
use crate::drivers::experiment::Metric;
use crate::drivers::wording::{estimate, extreme_title};
use crate::engine::{Quantity, Rigour};
use crate::scenario::choices::{Per, Swept};
use crate::text::grouped;
use crate::theory::fit::{self, Sample};
use crate::view::charts::{Naming, Series, Spot, Style};

/// The markers that point away from the mean. A chart of several series keeps each one's own.
const WORST_MARKER: usize = 2;
const BEST_MARKER: usize = 3;

/// One series' best or worst case.
pub(super) struct ExtremeMarks {
    pub marks: Series,
    pub lines: Vec<Series>,
    pub spots: Vec<Spot>,
    /// The start of a sentence about it.
    pub description: String,
}

impl Measure<'_> {
    pub(super) fn extreme_marks(
        &self,
        order: usize,
        goal: Goal,
        places: &[Place],
    ) -> Option<ExtremeMarks> {
        let base = &self.sweep.bases[order];
        let is_alone = self.sweep.bases.len() == 1;
        if self.metric() != Metric::Messages || goal == Goal::Best && !is_alone {
            return None;
        }
        let mut spots = Vec::new();
        let mut is_exact = true;
        let mut is_always_the_mean = true;
        for (at, point) in self.points_of(base) {
            let Some(extreme) = point.extreme(goal) else { continue };
            is_exact &= extreme.is_exact;
            is_always_the_mean &= point.messages().mean == Some(extreme.messages as f64);
            let title = extreme_title(goal, extreme.is_exact);
            let cost = format!("{} messages", grouped(extreme.messages));
            spots.push(Spot {
                x: point.x.into(),
                y: extreme.messages as f64 / self.divisor(point.scenario.setup()),
                text: format!("{title} for {}: {cost}. Click to watch it.", self.named(point)),
                trial: extreme.trial.map(|trial| (at, trial as f64)),
                link: extreme.link,
            });
        }
        let last = spots.last()?.x;
        let (quantity, colour, marker) = match goal {
            Goal::Best => (Quantity::Fewest, self.palette.best(), BEST_MARKER),
            Goal::Worst => (Quantity::Most, self.palette.worst(), WORST_MARKER),
        };
        let owner = self.owner(base);
        let curves = base.setup().spec().notes.curves.iter().filter(|curve| curve.of == quantity);
        let mut lines = Vec::new();
        let mut is_explained = false;
        for curve in curves.filter(|curve| is_alone || curve.rigour == Rigour::Exact) {
            let mut line = self.line(curve, base, places, colour).of(&owner);
            line.points.retain(|&(x, _)| x <= last);
            if !line.points.is_empty() {
                is_explained |= curve.rigour == Rigour::Exact;
                lines.push(line);
            }
        }
        if is_always_the_mean && lines.is_empty() {
            return None;
        }
        let points = Vec::from_iter(spots.iter().map(|spot| (spot.x, spot.y)));
        let style = Style::Dots(if is_alone { marker } else { order });
        let mut marks =
            Series::new(extreme_title(goal, is_exact), style, colour, points).of(&owner);
        let case = if goal == Goal::Best { "best" } else { "worst" };
        let description = match &owner[..] {
            "" => format!("The {case} case"),
            owner => format!("The {case} case of {owner}"),
        };
        if !is_explained {
            lines.push(Series::new("", Style::Mean, colour, marks.points.clone()));
            marks.naming = Naming::End(marks.marked_name() + &self.growth_of(&marks));
        } else if !is_alone {
            marks.naming = Naming::Nowhere;
        }
        Some(ExtremeMarks { marks, lines, spots, description })
    }

    /// Such as ": about 0.69 n lg n", to end a label with. It is empty if nothing fits.
    pub(super) fn growth_of(&self, marks: &Series) -> String {
        let is_count = self.metric() == Metric::Messages && self.per() == Per::Run;
        if !is_count || self.sweep.of != Swept::Nodes {
            return String::new();
        }
        let sample = |&(x, value): &(f64, f64)| {
            let interval = marks.whiskers.iter().find(|it| it.x == x && it.is_thick);
            // A 95% interval is about four standard errors wide.
            Sample {
                n: x as u32,
                value,
                error: interval.map_or(0.0, |it| (it.high - it.low) / 4.0),
            }
        };
        let samples = Vec::from_iter(marks.points.iter().map(sample));
        match (fit::closed_form(&samples), fit::growth(&samples)) {
            (Some(form), _) => format!(": ${}$", form.text),
            (None, Some(growth)) => format!(": about ${}$", estimate(growth)),
            (None, None) => String::new(),
        }
    }
}
