//! The two papers' claims. Each names the experiments that test it, and sets what they measure
//! beside what the paper says. One rule then gives every ruling.

mod comparisons;
mod eliminators;
mod evidence;
mod lemmas;
mod refai;
pub mod resilience;
mod rings;
mod rule;
mod worst_case;

pub use evidence::Finding;
pub use rule::RULE;

use crate::drivers::cost::Goal;
use crate::drivers::experiment::{Experiment, Extra, Point, Trials};
use crate::scenario::choices::Varied;
use crate::scenario::lists;
use crate::text::grouped;
use crate::view::charts::{Chart, Figure};
use crate::view::draw::palette::Palette;
use crate::view::draw::picture;
use crate::{Error, Result, Scenario};
use evidence::Evidence;
use rule::Measurement;
use serde::Serialize;

pub struct Claim {
    pub id: &'static str,
    pub paper: &'static str,
    pub title: &'static str,
    /// What the paper says, in our words. Like the title, the notes and the remarks, it has marks.
    pub says: &'static str,
    pub links: fn() -> Vec<Link>,
    /// Whether the reader may choose the number of nodes.
    pub sized: bool,
    /// The experiments, as links with `trials` and `sizes`. `vary=labels` adds the cost search.
    needs: fn(size: u32) -> Vec<String>,
    evidence: fn(&[Point], &Canvas) -> Result<Evidence>,
}

/// Where to see a claim in another view.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify), serde(rename = "ClaimLink"))]
pub struct Link {
    pub title: String,
    pub link: String,
    /// What to look for there.
    pub note: String,
}

fn link(title: &str, link: &str, note: &str) -> Link {
    Link { title: title.into(), link: link.into(), note: note.into() }
}

/// A sentence with a formula in it. The formula that is shown is the one that is evaluated.
struct Stated {
    says: &'static str,
    formula: &'static str,
}

macro_rules! stated {
    ($before:literal, $formula:literal, $after:literal) => {
        Stated { says: concat!($before, " $", $formula, "$ ", $after), formula: $formula }
    };
}
use stated;

impl Stated {
    fn at(&self, point: &Point) -> f64 {
        crate::theory::curves::value_of(self.formula, point.scenario.setup())
    }
}

/// Where a figure will be shown.
pub struct Canvas {
    pub width: f64,
    pub palette: &'static Palette,
}

impl Canvas {
    /// The page's style sheet leaves this much room for a plot.
    const HEIGHT: f64 = 300.0;

    fn draw(&self, chart: &Chart) -> Figure {
        chart.draw(picture::point(self.width, Self::HEIGHT), self.palette)
    }
}

const ROTEM: &str = "Rotem, Korach and Santoro 1984";
const REFAI: &str = "Refai 2015";
const MAX_SIZE: u32 = 1 << 15;

pub fn all() -> impl Iterator<Item = &'static Claim> {
    let ring_paper = [
        &rings::OF_C[..],
        &[worst_case::CLAIM],
        &lemmas::CLAIMS,
        &eliminators::CLAIMS,
        &rings::OF_P,
        &[comparisons::ON_RINGS],
    ];
    let refai_paper = [&[resilience::CLAIM][..], &refai::CLAIMS, &[comparisons::ON_LATTICES]];
    ring_paper.into_iter().chain(refai_paper).flatten()
}

pub fn find(id: &str) -> Result<&'static Claim> {
    all()
        .find(|claim| claim.id == id)
        .ok_or_else(|| Error::value("claim", id, "there is no such claim."))
}

impl Claim {
    /// `size` matters only if the claim is [`Self::sized`].
    pub fn experiment(&self, size: u32) -> Result<Experiment> {
        let in_range = !self.sized || (4..=MAX_SIZE).contains(&size);
        let links = if in_range { (self.needs)(size) } else { Vec::new() };
        if self.sized && links.is_empty() {
            let cure = "use a power of two, a square or a cube, from 4 to 32,768.";
            return Err(Error::value("N", &size.to_string(), cure));
        }
        let mut points = Vec::new();
        for link in links {
            let scenario = Scenario::from_link(&link)?;
            let trials = Trials::of(&scenario).unwrap_or(Trials::Sampled(20));
            let sweep = &scenario.given().sweep;
            let extra = if sweep.compare.is_some() { Extra::Wins } else { Extra::None };
            for &n in sweep.sizes.iter().flatten() {
                let mut point = Point::new(scenario.resized(n)?, n, trials, extra)?;
                point.wants_search = lists(&scenario.given().search.vary, Varied::Labels);
                points.push(point);
            }
        }
        Experiment::new(points)
    }

    /// The searches that it needs in place of an experiment, as links. They wait to be asked for.
    pub fn searches(&self) -> Vec<String> {
        if self.id == resilience::CLAIM.id { resilience::searches() } else { Vec::new() }
    }

    /// Rules on the finished [`Self::experiment`].
    pub fn judge(&self, experiment: &Experiment, canvas: &Canvas) -> Result<Finding> {
        if !experiment.points.iter().all(Point::is_complete) {
            return Err(Error::value("claim", self.id, "finish its experiment first."));
        }
        let failed = experiment.points.iter().map(|point| point.tally.failures).sum();
        Ok((self.evidence)(&experiment.points, canvas)?.finding(failed, canvas))
    }
}

fn mean(point: &Point) -> f64 {
    point.messages().mean.unwrap_or(f64::NAN)
}

/// About four standard errors of the mean, and 0 if every case was run.
fn error(point: &Point) -> f64 {
    point.messages().interval.map_or(0.0, |(low, high)| high - low)
}

/// A check at the point's size.
fn check_at(point: &Point, series: impl Into<String>, claimed: f64, measured: f64) -> Measurement {
    let runs = grouped(point.tally.trials);
    let runs = if point.trials == Trials::All { format!("all {runs}") } else { runs };
    let case = format!("{} nodes, {runs} runs", grouped(point.x.into()));
    Measurement {
        series: series.into(),
        x: point.x.into(),
        case,
        claimed,
        measured,
        ..Measurement::default()
    }
}

/// A check of the most messages that the trials or the search have found. `at` is the point's place.
fn check_worst(at: usize, point: &Point, series: &str, claimed: f64) -> Measurement {
    let most = point.tally.messages.most;
    let mut check = check_at(point, series, claimed, most.value as f64);
    check.trial = Some((at as u32, most.trial as f64));
    if let Some(worst) = point.extreme(Goal::Worst) {
        let how = if worst.is_exact { "every arrangement" } else { "the worst found" };
        check.case = format!("{} nodes, {how}", grouped(point.x.into()));
        check.measured = worst.messages as f64;
        check.trial = worst.trial.map(|trial| (at as u32, trial as f64));
        check.link = worst.link;
    }
    check
}

/// With a decimal where one is needed, so that 199 of 200 is not 100%.
fn percent(share: f64) -> String {
    format!("{}%", format!("{:.1}", 100.0 * share).trim_end_matches(".0"))
}

#[cfg(test)]
pub mod tests;
