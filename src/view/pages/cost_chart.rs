//! The chart of a cost search: the worst, the mean and the best against the size.

use super::own_curves::own_curves;
use crate::text::rounded;
use crate::view::charts::{Axis, Chart, Series, Spot, Style};
use crate::view::draw::palette::Palette;
use crate::{Cost, CostCase, Scenario};

/// If the worst case is over so many times the mean, only a log scale can show them both.
pub const MOST_LINEAR_RATIO: f64 = 4.0;
/// With more sizes than this, their dots would hide the line.
const MOST_DOTS: usize = 20;

/// The answer with its formula marked.
pub fn marked_answer(case: &CostCase) -> String {
    match (&case.formula, &case.estimate) {
        (Some(formula), _) => format!("${formula}$"),
        (_, Some(estimate)) => format!("about ${estimate}$"),
        _ => case.answer.clone(),
    }
}

/// `scenario` gives the `curve`.
pub fn chart(cost: &Cost, scenario: &Scenario, palette: &Palette) -> Chart {
    let cases = [
        (&cost.worst, palette.worst()),
        (&cost.mean, palette.mean()),
        (&cost.best, palette.best()),
    ];
    let last = |case: &CostCase| case.points.last().map_or(0.0, |point| point.messages);
    let log = last(&cost.worst) > MOST_LINEAR_RATIO * last(&cost.mean);
    let all = || cases.iter().flat_map(|(case, _)| &case.points);
    let mut chart = Chart {
        title: "Messages against nodes: the worst, the mean and the best".into(),
        x: Axis { whole: true, ..Axis::around("nodes, $n$", all().map(|it| it.n.into()), log) },
        y: Axis::around("messages", all().map(|point| point.messages), log),
        ..Chart::default()
    };
    // The mean is drawn last, as it lies between the others and may hide under both.
    for (case, colour) in [cases[2], cases[0], cases[1]] {
        let points = Vec::from_iter(case.points.iter().map(|it| (f64::from(it.n), it.messages)));
        if points.len() <= MOST_DOTS {
            chart.series.push(Series::new("", Style::Dots(0), colour, points.clone()));
        }
        chart.series.push(Series::new(&case.title, Style::Measured, colour, points));
        for point in &case.points {
            let how = if point.exact { "every arrangement tried" } else { "not all tried" };
            let hint = if point.link.is_some() { " Click to watch it." } else { "" };
            let messages = rounded(point.messages);
            chart.spots.push(Spot {
                x: point.n.into(),
                y: point.messages,
                text: format!(
                    "{}, n = {}: {messages} messages ({how}).{hint}",
                    case.title, point.n
                ),
                trial: None,
                link: point.link.clone(),
            });
        }
    }
    for curve in own_curves(scenario).iter().filter(|_| !cost.worst.points.is_empty()) {
        let points =
            cost.worst.points.iter().map(|it| (it.n.into(), curve.formula.at(it.n, it.links)));
        curve.add_to(&mut chart, curve.line(points.collect(), palette));
    }
    chart
}
