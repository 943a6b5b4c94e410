//! One row of a class's marks.

use crate::homework::marks::QuestionMark;
use serde::Serialize;

/// A hand-in, something that should have been one, or a student who has sent none.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Row {
    /// Blank if it cannot be told.
    pub student: String,
    /// From the class list.
    pub name: String,
    /// With `check`, it is marked, but `reason` says why a person must look at it.
    #[cfg_attr(
        feature = "web",
        tsify(type = r#""marked" | "check" | "duplicate" | "unreadable" | "missing""#)
    )]
    pub status: &'static str,
    #[cfg_attr(feature = "web", tsify(type = "number | null"))]
    pub score: Option<u32>,
    pub out_of: u32,
    /// Why the status is not `marked`.
    pub reason: String,
    /// Signs of copying.
    pub flags: Vec<String>,
    /// Empty if there is no score.
    pub questions: Vec<QuestionMark>,
    /// The file, and the row in it.
    pub source: String,
}
