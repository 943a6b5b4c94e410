//! The kinds of exercise.

use super::options::{BREAK, FORMULA, KindOption, PROGRAM, VALUE};
use crate::scenario::choices::ExerciseKind;
use crate::{Error, Result, Scenario};
use serde::Serialize;

const EXERCISES: &[&str] = ExerciseKind::WORDS;

/// In the order of [`EXERCISES`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Winner,
    Count,
    Worst,
    Best,
    Survivors,
    Break,
    Program,
    Value,
    Formula,
    Text,
}

impl Kind {
    pub const ALL: [Self; 10] = [
        Self::Winner,
        Self::Count,
        Self::Worst,
        Self::Best,
        Self::Survivors,
        Self::Break,
        Self::Program,
        Self::Value,
        Self::Formula,
        Self::Text,
    ];

    pub fn of(scenario: &Scenario) -> Option<Self> {
        scenario.given().exercise.exercise.map(|kind| Self::ALL[kind as usize])
    }

    pub fn named(id: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|kind| kind.id() == id).ok_or_else(|| {
            Error::new("exercise", format!("exercise: set it to one of {}.", EXERCISES.join(", ")))
        })
    }

    /// Refuses a scenario that is no exercise.
    pub fn needed(scenario: &Scenario) -> Result<Self> {
        Self::of(scenario).map_or_else(|| Self::named(""), Ok)
    }

    pub fn id(self) -> &'static str {
        EXERCISES[self as usize]
    }

    pub fn arranges(self) -> bool {
        matches!(self, Self::Worst | Self::Best)
    }

    pub fn predicts(self) -> bool {
        matches!(self, Self::Winner | Self::Count | Self::Survivors | Self::Value)
    }

    pub fn info(self) -> KindInfo {
        let (title, help, options): (_, _, &[_]) = match self {
            Self::Winner => ("Predict the winner", "The answer is a label.", &[]),
            Self::Count => ("Count the messages", "The answer is a number.", &[]),
            Self::Worst => ("Build the worst case", "The answer is an order of the labels.", &[]),
            Self::Best => ("Build the best case", "The answer is an order of the labels.", &[]),
            Self::Survivors => {
                ("Trace the phases", "The answer lists the labels left after each phase.", &[])
            }
            Self::Break => ("Break the algorithm", "The answer is a run that fails.", BREAK),
            Self::Program => ("Write a program", "The answer is an algorithm in Python.", PROGRAM),
            Self::Value => (
                "Ask about the run",
                "The answer is a number, a node, yes or no, or a list.",
                VALUE,
            ),
            Self::Formula => ("Find the formula", "The answer is a formula in n.", FORMULA),
            Self::Text => ("Explain in words", "The answer is a text, which you mark.", &[]),
        };
        KindInfo { id: self.id(), title, help, options }
    }
}

/// A kind of exercise, as a form offers it.
#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct KindInfo {
    pub id: &'static str,
    pub title: &'static str,
    pub help: &'static str,
    pub options: &'static [KindOption],
}
