//! Measure's chart of the share of split votes against the swept value, beside the formula.

use super::results::{Measure, spot};
use crate::engine::Quantity;
use crate::text::{counted, rounded};
use crate::theory::curves;
use crate::view::charts::{Axis, Chart, Series, Style, Whisker};

impl Measure<'_> {
    pub(super) fn split_votes(&self) -> Chart {
        let title = format!("Split votes against {}", self.swept_title());
        let mut chart = Chart { title, ..Chart::default() };
        let mut heights = Vec::new();
        for (order, base) in self.sweep.bases.iter().enumerate() {
            let spec = base.setup().spec();
            let colour = self.palette.rival(order);
            if !spec.has_terms {
                chart.note = format!("{} has no terms, so it has no split votes.", spec.name);
                continue;
            }
            let owner = self.owner(base);
            for curve in spec.notes.curves.iter().filter(|it| it.of == Quantity::SplitVotes) {
                let points = self.points_of(base).filter_map(|(_, point)| {
                    let share = curves::evaluate(curve, point.scenario.setup())?;
                    Some((f64::from(point.x), 100.0 * share))
                });
                let name = format!("{} ({}): ${}$", curve.name, curve.rigour.name(), curve.formula);
                let line = Series::new(name, Style::Theory(curve.rigour), colour, points.collect());
                heights.extend(line.points.iter().map(|&(_, y)| y));
                if !line.points.is_empty() {
                    chart.series.push(line.of(&owner));
                }
            }
            let name = format!("{}, measured", self.series_name(base));
            let mut dots = Series::new(name, Style::Dots(order), colour, Vec::new());
            for (_, point) in self.points_of(base) {
                let Some(rate) = point.split_votes() else {
                    if point.tally.trials > 0 {
                        let why =
                            "some runs were stopped during their first term, so there is no share";
                        chart.note = format!("{}: {why}.", self.named(point));
                    }
                    continue;
                };
                let x = f64::from(point.x);
                let y = 100.0 * rate.share;
                dots.points.push((x, y));
                let (low, high) = rate.interval;
                dots.whiskers.push(Whisker {
                    x,
                    low: 100.0 * low,
                    high: 100.0 * high,
                    is_thick: true,
                });
                heights.push(100.0 * high);
                let place = self.named(point);
                let of = counted(point.tally.trials, "election");
                let text = format!("{place}: nobody won term 1 in {}% of {of}", rounded(y));
                chart.spots.push(spot(x, y, text));
            }
            chart.series.push(dots.labelled());
        }
        chart.x = self.swept_axis(self.log());
        chart.y = Axis::around("split votes, %", heights.into_iter(), self.log());
        chart
    }
}
