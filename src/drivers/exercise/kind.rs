//! The kinds of exercise, and the keys that an author may set for each.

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
}

impl Kind {
    pub const ALL: [Self; 7] = [
        Self::Winner,
        Self::Count,
        Self::Worst,
        Self::Best,
        Self::Survivors,
        Self::Break,
        Self::Program,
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
        matches!(self, Self::Winner | Self::Count | Self::Survivors)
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

/// A key that only one kind of exercise has. Without `choices`, its value is typed.
#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct KindOption {
    pub key: &'static str,
    pub title: &'static str,
    pub help: &'static str,
    pub default: &'static str,
    /// Whether several choices can be made at once.
    pub several: bool,
    pub choices: &'static [KindChoice],
}

#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct KindChoice {
    pub value: &'static str,
    pub title: &'static str,
}

const fn choice(value: &'static str, title: &'static str) -> KindChoice {
    KindChoice { value, title }
}

/// Each title completes "You may …".
pub const ALLOW: KindOption = KindOption {
    key: "allow",
    title: "Students may",
    help: "All else must stay as it is. Cutting a link breaks most algorithms, so allow little.",
    default: "labels,repeats,starters,delays,fifo,losses,crashes,duplicates",
    several: true,
    choices: &[
        choice("labels", "rearrange the labels"),
        choice("repeats", "give several nodes the same label"),
        choice("starters", "choose who starts and when"),
        choice("delays", "delay messages and timers"),
        choice("fifo", "let messages overtake each other"),
        choice("losses", "cut links or lose messages"),
        choice("crashes", "crash nodes"),
        choice("duplicates", "make messages arrive twice"),
        choice("settings", "change the algorithm's own settings"),
    ],
};

const BREAK: &[KindOption] = &[
    ALLOW,
    KindOption {
        key: "violate",
        title: "What must fail",
        help: "Safety fails if there are two leaders, or the wrong one.",
        default: "any",
        several: false,
        choices: &[choice("any", "safety or liveness"), choice("safety", "safety")],
    },
];

/// Each title completes "It may not use …".
const WITHOUT: KindOption = KindOption {
    key: "without",
    title: "It may not use",
    help: "A program that uses one of these gets no mark. Without self.label, all labels are the same.",
    default: "none",
    several: true,
    choices: &[
        choice("n", "self.n"),
        choice("neighbours", "self.neighbours"),
        choice("random", "random"),
        choice("timers", "timers"),
        choice("label", "self.label"),
    ],
};

const PROGRAM: &[KindOption] = &[
    KindOption {
        key: "elect",
        title: "Who must win",
        help: "This takes the place of the program's own elects.",
        default: "max",
        several: false,
        choices: &[
            choice("max", "the largest label"),
            choice("min", "the smallest label"),
            choice("any", "any one node"),
        ],
    },
    KindOption {
        key: "bound",
        title: "Most messages",
        help: "A formula in n and m (the links), like 2n lg n + 2n. It must hold from 2 nodes on.",
        default: "",
        several: false,
        choices: &[],
    },
    WITHOUT,
    KindOption {
        key: "timing",
        title: "Timers expire",
        help: "This takes the place of the program's own timing.",
        default: "asynchronous",
        several: false,
        choices: &[
            choice("asynchronous", "at any moment"),
            choice("timely", "after their ticks, with the delay that is shown"),
            choice("rounds", "in lock-step rounds"),
        ],
    },
    KindOption {
        key: "terms",
        title: "Terms",
        help: "With a number here, leaders have terms and must be replaced when they fail. Every schedule is tried for so many terms.",
        default: "",
        several: false,
        choices: &[],
    },
];
