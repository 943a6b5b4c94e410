//! What a card shows. Its plot, its table and its ruling all come from one list of checks.

use super::Canvas;
use super::rule::{Measurement, Relation, Ruling, ruling};
use crate::engine::Rigour;
use crate::text::{counted, grouped, rounded};
use crate::view::charts::{Axis, Chart, Figure, Naming, Series, Spot, Style, Table, Whisker};
use crate::view::draw::palette::{Colour, Palette};
use crate::view::prose::plain;
use serde::Serialize;

/// An axis, with its title.
pub enum Scale {
    Linear(&'static str),
    Log(&'static str),
    /// The checks stand at 0, 1, 2 and so on.
    Named(&'static str, Vec<String>),
    Between(&'static str, f64, f64),
}

/// Another reading of a claim.
pub struct Correction {
    pub words: &'static str,
    /// The checks, if the claim is read that way.
    pub checks: Vec<Measurement>,
}

pub struct Evidence {
    /// The claim in a few words, for the legend.
    pub claim: String,
    pub relation: Relation,
    pub checks: Vec<Measurement>,
    pub correction: Option<Correction>,
    pub x: Scale,
    pub y: Scale,
    /// Drawn behind the marks.
    pub behind: Option<Series>,
    /// What else the measurements show.
    pub remark: String,
    pub figure: Option<Figure>,
    pub table: Option<Table>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Finding {
    pub ruling: Ruling,
    /// How many marks agree, and what else the measurements show.
    pub measured: String,
    /// The claim against the measurements, and the same as numbers.
    pub plot: Figure,
    pub checks: Table,
    /// This figure and this table explain, and have no part in the ruling.
    pub figure: Option<Figure>,
    pub table: Option<Table>,
}

impl Scale {
    fn axis(&self, values: impl Iterator<Item = f64>) -> Axis {
        match self {
            Self::Linear(title) => Axis::around(title, values, false),
            Self::Log(title) => Axis::around(title, values, true),
            Self::Named(title, names) => {
                Axis { names: names.clone(), ..Axis::new(title, -0.5..names.len() as f64 - 0.5) }
            }
            Self::Between(title, low, high) => Axis::new(title, *low..*high),
        }
    }
}

impl Evidence {
    pub fn new(
        relation: Relation,
        claim: &str,
        (x, y): (Scale, Scale),
        checks: Vec<Measurement>,
        remark: String,
    ) -> Self {
        Self {
            claim: claim.into(),
            relation,
            checks,
            correction: None,
            x,
            y,
            behind: None,
            remark,
            figure: None,
            table: None,
        }
    }

    fn corrected(&self) -> &[Measurement] {
        self.correction.as_ref().map_or(&[], |correction| &correction.checks)
    }

    /// A claim that holds as it is printed is not corrected.
    fn correction_title(&self) -> &'static str {
        if self.disagreeing().next().is_some() { "Corrected" } else { "Another reading" }
    }

    fn disagreeing(&self) -> impl Iterator<Item = &Measurement> {
        self.checks.iter().filter(|check| check.is_settled() && !check.agrees(self.relation))
    }

    /// `failed` counts the elections that went wrong in the claim's experiment.
    pub fn finding(self, failed: u64, canvas: &Canvas) -> Finding {
        let mut measured = format!("{} {}", self.count(), self.remark);
        if failed > 0 {
            measured += &format!(" {} failed.", counted(failed, "election"));
        }
        Finding {
            ruling: ruling(self.relation, &self.checks, self.corrected(), failed),
            measured: measured.trim().into(),
            plot: canvas.draw(&self.chart(canvas.palette)),
            checks: self.rows(),
            figure: self.figure,
            table: self.table,
        }
    }

    fn count(&self) -> String {
        let settled = self.checks.iter().filter(|check| check.is_settled()).count() as u64;
        let wrong = self.disagreeing().count() as u64;
        let (right_side, wrong_side) = match self.relation {
            Relation::Equals => ("on", "off"),
            Relation::AtMost => ("on or below", "above"),
            Relation::AtLeast => ("on or above", "below"),
        };
        let (which, side) = match (wrong, settled) {
            (_, 0) => return String::new(),
            (0, 1) => ("The mark is".into(), right_side),
            (_, 1) => ("The mark is".into(), wrong_side),
            (0, 2) => ("Both marks are".into(), right_side),
            (0, _) => (format!("All {settled} marks are"), right_side),
            (1, _) => (format!("1 of {settled} marks is"), wrong_side),
            _ => (format!("{} of {settled} marks are", grouped(wrong)), wrong_side),
        };
        format!("{which} {side} the line.")
    }

    fn rows(&self) -> Table {
        let mut table = Table::new(&["case", "claimed", "measured", "agrees"]);
        let row = |check: &Measurement, prefix: &str, relation| {
            let agrees = if check.agrees(relation) { "yes" } else { "no" };
            let agrees = if check.is_settled() { agrees } else { "–" };
            let case = plain(&format!("{prefix}{}: {}", check.series, check.case));
            vec![case, claimed(check, relation), measured(check), agrees.into()]
        };
        table.rows.extend(self.checks.iter().map(|check| row(check, "", self.relation)));
        let prefix = format!("{}. ", self.correction_title());
        table.rows.extend(self.changed().map(|check| row(check, &prefix, Relation::Equals)));
        table
    }

    /// The checks that the correction changes.
    fn changed(&self) -> impl Iterator<Item = &Measurement> {
        self.corrected().iter().filter(|check| !self.checks.contains(check))
    }

    pub fn chart(&self, palette: &Palette) -> Chart {
        let all = || self.checks.iter().chain(self.corrected());
        let heights = all().flat_map(|check| [check.claimed, check.measured + check.error]);
        let mut x = self.x.axis(all().map(|check| check.x));
        x.whole = all().all(|check| check.x.fract() == 0.0);
        let title = format!("The claim ({}) against the measurements", self.claim);
        let mut chart = Chart { title, x, y: self.y.axis(heights), ..Chart::default() };
        chart.series.extend(self.behind.clone());

        let name = format!("The claim: {}", self.claim);
        let rigour = if self.relation == Relation::Equals { Rigour::Exact } else { Rigour::Bound };
        let mut series: Vec<Vec<&Measurement>> = Vec::new();
        for check in &self.checks {
            match series.iter_mut().find(|series| series[0].series == check.series) {
                Some(series) => series.push(check),
                None => series.push(vec![check]),
            }
        }
        // Where the series have limits of their own, a line's colour says whose it is.
        let differs =
            |a: &Measurement| self.checks.iter().any(|b| a.x == b.x && a.claimed != b.claimed);
        let is_coloured = rigour == Rigour::Bound && self.checks.iter().any(differs);
        // Lines that differ are told apart by the labels of their marks.
        let is_one_line = !self.checks.iter().any(differs);
        let mut lines = Vec::new();
        for (order, checks) in series.iter().enumerate() {
            let colour = if is_coloured { palette.rival(order) } else { palette.ink };
            lines.extend(claimed_lines(&chart, checks, rigour, colour));
        }
        add_named(&mut chart, lines, name, is_one_line);
        for (order, checks) in series.iter().enumerate() {
            let mut marks =
                Series::new(&checks[0].series, Style::Dots(order), palette.rival(order), vec![]);
            if chart.x.names.is_empty() && checks.len() > 1 && series.len() > 1 {
                marks = marks.labelled();
            }
            add_marks(&mut chart, marks, checks, self.relation);
        }
        if let Some(Correction { words, .. }) = &self.correction {
            let name = format!("{}: {words}", self.correction_title());
            let changed = Vec::from_iter(self.changed());
            let is_measured = |new: &&Measurement| {
                self.checks.iter().any(|old| (old.x, old.measured) == (new.x, new.measured))
            };
            if changed.iter().all(is_measured) {
                let lines = claimed_lines(&chart, &changed, Rigour::Exact, palette.green);
                add_named(&mut chart, lines, name, true);
            } else {
                let marks = Series::new(name, Style::Dots(3), palette.green, vec![]);
                add_marks(&mut chart, marks, &changed, Relation::Equals);
            }
        }
        let wrong: Vec<_> = self.disagreeing().map(|check| (check.x, check.measured)).collect();
        if !wrong.is_empty() {
            chart.series.push(Series::new("Disagrees", Style::Crosses, palette.red, wrong));
        }
        chart
    }
}

fn claimed(check: &Measurement, relation: Relation) -> String {
    let words = match relation {
        Relation::Equals => "",
        Relation::AtMost => "at most ",
        Relation::AtLeast => "at least ",
    };
    format!("{words}{}", rounded(check.claimed))
}

fn measured(check: &Measurement) -> String {
    match check.fraction.as_ref().filter(|fraction| fraction.contains('/')) {
        _ if !check.is_settled() => "not settled".into(),
        Some(fraction) => format!("{fraction} = {}", rounded(check.measured)),
        None if check.error > 0.0 => {
            format!("{} ± {}", rounded(check.measured), rounded(check.error))
        }
        None => rounded(check.measured),
    }
}

/// A line through the claimed values, or a dash at each where nothing lies between them.
fn claimed_lines(
    chart: &Chart,
    checks: &[&Measurement],
    style: Rigour,
    ink: Colour,
) -> Vec<Series> {
    let mut lines = Vec::new();
    let mut add = |points| lines.push(Series::new("", Style::Theory(style), ink, points));
    let start = chart.x.range.start;
    let end = chart.x.range.end;
    let mut points: Vec<_> = checks.iter().map(|check| (check.x, check.claimed)).collect();
    points.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    points.dedup();
    match points[..] {
        _ if !chart.x.names.is_empty() => {
            for (x, y) in points {
                add(vec![(x - 0.42, y), (x + 0.42, y)]);
            }
        }
        [(_, y)] => add(vec![(start, y), (end, y)]),
        _ => add(points),
    }
    lines
}

/// Adds the lines, with one name for them all. It stands at the end of the longest, if they are one.
fn add_named(chart: &mut Chart, mut lines: Vec<Series>, name: String, is_one_line: bool) {
    let end = |line: &Series| line.points.last().map_or(0.0, |&(x, _)| x);
    if let Some(longest) = lines.iter_mut().max_by(|a, b| end(a).total_cmp(&end(b))) {
        let is_labelled = is_one_line && chart.x.names.is_empty();
        longest.naming = if is_labelled { Naming::End(name.clone()) } else { Naming::Legend };
        longest.name = name;
    }
    chart.series.extend(lines);
}

fn add_marks(chart: &mut Chart, mut marks: Series, checks: &[&Measurement], relation: Relation) {
    for check in checks.iter().filter(|check| check.is_settled()) {
        let Measurement { x, measured: y, error, trial, .. } = **check;
        marks.points.push((x, y));
        if error > 0.0 {
            marks.whiskers.push(Whisker { x, low: y - error, high: y + error, is_thick: false });
        }
        let hint =
            if trial.is_some() || check.link.is_some() { " Click to watch this run." } else { "" };
        let case = &check.case;
        let measured = measured(check);
        let claimed = claimed(check, relation);
        let text = format!("{}, {case}: {measured}. Claimed: {claimed}.{hint}", check.series);
        chart.spots.push(Spot { x, y, text, trial, link: check.link.clone() });
    }
    chart.series.push(marks);
}
