//! The one rule that turns a claim's measurements into a ruling.

use serde::Serialize;

/// Room for rounding in a formula's value.
const ROUNDING: f64 = 1e-9;

/// What a claim says of a measurement.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Equals,
    AtMost,
    AtLeast,
}

/// One measurement beside its claim: a mark in the card's plot, and a row of its table.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Measurement {
    /// The marks that share a colour.
    pub series: String,
    pub x: f64,
    /// Which measurement it is, such as `n = 8, all 5,040 runs`.
    pub case: String,
    pub claimed: f64,
    /// NaN where a search did not finish.
    pub measured: f64,
    /// How far a sample's mean may lie from the true one.
    pub error: f64,
    /// The measurement as a fraction, where every case was run.
    pub fraction: Option<String>,
    /// The point and the trial that were measured, if it is one run.
    pub trial: Option<(u32, f64)>,
    /// The run that was measured, if the search found it.
    pub link: Option<String>,
}

impl Measurement {
    pub fn is_settled(&self) -> bool {
        !self.measured.is_nan()
    }

    pub fn agrees(&self, relation: Relation) -> bool {
        let over = self.measured - self.claimed;
        let room = self.error + ROUNDING * self.claimed.abs();
        match relation {
            Relation::Equals => over.abs() <= room,
            Relation::AtMost => over <= room,
            Relation::AtLeast => -over <= room,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub enum Ruling {
    #[serde(rename = "confirmed")]
    Confirmed,
    #[serde(rename = "misprint")]
    Misprint,
    #[serde(rename = "holds as a bound")]
    Bound,
    #[serde(rename = "not reproduced")]
    NotReproduced,
    #[serde(rename = "not settled")]
    NotSettled,
}

/// [`ruling`] in words. A card gets the first that fits.
pub const RULE: [(Ruling, &str); 5] = [
    (Ruling::Confirmed, "Every mark is on the line, or its error bar reaches it."),
    (Ruling::Misprint, "The claim holds only after one correction, which the card names."),
    (Ruling::Bound, "The claim is a limit, and no mark is on the wrong side of it."),
    (Ruling::NotReproduced, "Some mark disagrees, and has a red cross. Or an election failed."),
    (Ruling::NotSettled, "No mark disagrees, but a search has not finished."),
];

/// `corrected` are the same checks after the card's correction, if it has one.
pub fn ruling(
    relation: Relation,
    checks: &[Measurement],
    corrected: &[Measurement],
    failed: u64,
) -> Ruling {
    let all = |checks: &[Measurement], relation| {
        failed == 0 && !checks.is_empty() && checks.iter().all(|check| check.agrees(relation))
    };
    let disagrees = |check: &Measurement| check.is_settled() && !check.agrees(relation);
    let fails_as_printed = checks.iter().any(disagrees);
    if all(checks, Relation::Equals) {
        Ruling::Confirmed
    } else if fails_as_printed && all(corrected, Relation::Equals) {
        Ruling::Misprint
    } else if all(checks, relation) {
        Ruling::Bound
    } else if failed > 0 || fails_as_printed {
        Ruling::NotReproduced
    } else {
        Ruling::NotSettled
    }
}
