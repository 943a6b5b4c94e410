//! The two papers' claims. Each names the experiments that test it, and computes its ruling from
//! what they measure.

mod comparisons;
mod lemmas;
mod refai;
mod rings;

use crate::drivers::experiment::{Experiment, Extra, Point, Trials};
use crate::view::charts::{Figure, Table};
use crate::view::draw::palette::Palette;
use crate::view::draw::picture;
use crate::{Error, Result, Scenario};
use serde::Serialize;

pub struct Claim {
    pub id: &'static str,
    pub paper: &'static str,
    pub title: &'static str,
    /// What the paper says, in our words.
    pub says: &'static str,
    /// Where to see it in Watch or Measure.
    pub link: &'static str,
    /// Whether the reader may choose the number of nodes.
    pub sized: bool,
    /// The experiments, as links with `trials` and `sizes`.
    needs: fn(size: u32) -> Vec<String>,
    judge: fn(&[Point], &Canvas) -> Result<Finding>,
}

/// A sentence with a formula in it. The formula that is shown is the one that is evaluated.
struct Stated {
    says: &'static str,
    formula: &'static str,
}

macro_rules! stated {
    ($before:literal, $formula:literal, $after:literal) => {
        Stated { says: concat!($before, " ", $formula, " ", $after), formula: $formula }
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
    fn draw(&self, chart: &crate::view::charts::Chart) -> Option<Figure> {
        Some(chart.draw(picture::point(self.width, 360.0), self.palette))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum Ruling {
    #[serde(rename = "confirmed")]
    Confirmed,
    #[serde(rename = "holds as a bound")]
    Bound,
    #[serde(rename = "not reproduced")]
    NotReproduced,
    #[serde(rename = "misprint")]
    Misprint,
}

impl Ruling {
    /// This ruling if the measurements support it.
    fn provided(self, holds: bool) -> Self {
        if holds { self } else { Self::NotReproduced }
    }
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Finding {
    pub ruling: Ruling,
    pub measured: String,
    pub table: Table,
    pub figure: Option<Figure>,
}

impl Finding {
    fn new(ruling: Ruling, measured: impl Into<String>, table: Table) -> Result<Self> {
        Ok(Self { ruling, measured: measured.into(), table, figure: None })
    }
}

const ROTEM: &str = "Rotem, Korach and Santoro 1984";
const REFAI: &str = "Refai 2015";
const MAX_SIZE: u32 = 1 << 15;

pub fn all() -> impl Iterator<Item = &'static Claim> {
    let ring_paper = [&rings::OF_C[..], &lemmas::CLAIMS, &rings::OF_P, &[comparisons::ON_RINGS]];
    let refai_paper = [&refai::CLAIMS[..], &[comparisons::ON_LATTICES]];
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
            let extra = if scenario.get("compare").is_some() { Extra::Wins } else { Extra::None };
            for n in scenario.list("sizes").filter_map(|n| n.parse().ok()) {
                points.push(Point::new(scenario.resized(n)?, n, trials, extra)?);
            }
        }
        Experiment::new(points)
    }

    /// Rules on the finished [`Self::experiment`].
    pub fn judge(&self, experiment: &Experiment, canvas: &Canvas) -> Result<Finding> {
        if !experiment.points.iter().all(Point::is_complete) {
            return Err(Error::value("claim", self.id, "finish its experiment first."));
        }
        let mut finding = (self.judge)(&experiment.points, canvas)?;
        if let failed @ 1.. = experiment.points.iter().map(|point| point.tally.failures).sum() {
            finding.ruling = Ruling::NotReproduced;
            finding.measured += &format!(" {} failed.", crate::text::counted(failed, "election"));
        }
        Ok(finding)
    }
}

fn mean(point: &Point) -> f64 {
    point.messages().mean.unwrap_or(f64::NAN)
}

/// Whether a measured mean agrees with `expected`: exactly if everything was run, and otherwise
/// within four standard errors.
fn agrees(point: &Point, expected: f64) -> bool {
    let margin = point.messages().interval.map_or(0.0, |(low, high)| high - low);
    (mean(point) - expected).abs() <= margin + 1e-9 * expected
}

fn runs(point: &Point) -> String {
    let count = crate::text::grouped(point.tally.trials);
    if point.trials == Trials::All { format!("all {count}") } else { format!("{count} sampled") }
}

/// With a decimal where one is needed, so that 199 of 200 is not 100%.
fn percent(share: f64) -> String {
    format!("{}%", format!("{:.1}", 100.0 * share).trim_end_matches(".0"))
}

#[cfg(test)]
pub mod tests;
