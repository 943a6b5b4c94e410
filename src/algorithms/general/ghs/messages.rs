//! The messages of Gallager, Humblet and Spira.

use crate::author::*;

pub type Weight = i64;
/// Heavier than any link: no way out has been found.
pub const INFINITY: Weight = Weight::MAX;

pub const KINDS: &[Kind] = &[
    Kind::new("test", Look::Election),
    Kind::new("accept", Look::Reply),
    Kind::new("reject", Look::Reply),
    Kind::new("report", Look::Reply),
    Kind::new("change root", Look::Detour),
    Kind::new("connect", Look::Detour),
    Kind::new("initiate", Look::Leader),
];

pub fn bits(kind: usize, widths: Widths, _: &Config) -> u32 {
    let Widths { label, number: level, weight } = widths;
    [level + weight, 0, 0, weight + 1 + label, 0, level, level + weight + 1][kind]
}

/// A fragment is named by the weight of its core.
#[derive(Clone, Copy, Hash)]
pub enum Word {
    Test {
        level: u8,
        name: Weight,
    },
    Accept(Round),
    Reject(Round),
    /// The sender's label settles which core node wins.
    Report {
        lightest: Weight,
        sender: Label,
        level: Round,
    },
    ChangeRoot(Round),
    /// The sender's label only settles which core node stands for the fragment in the table of
    /// levels, so it is not counted in the bits.
    Connect {
        level: u8,
        sender: Label,
    },
    Initiate {
        level: u8,
        name: Weight,
        searching: bool,
    },
}

pub fn weight_text(weight: Weight) -> String {
    if weight == INFINITY { "∞".into() } else { weight.to_string() }
}

impl Message for Word {
    fn tag(&self) -> Tag {
        match *self {
            Self::Test { .. } => Tag::Word("?"),
            Self::Accept(_) => Tag::Word("yes"),
            Self::Reject(_) => Tag::Word("no"),
            Self::Report { lightest: INFINITY, .. } => Tag::Word("∞"),
            Self::Report { lightest: weight, .. } | Self::Initiate { name: weight, .. } => {
                Tag::Number(weight)
            }
            Self::ChangeRoot(_) => Tag::Word("root"),
            Self::Connect { .. } => Tag::Word("join"),
        }
    }

    fn kind(&self) -> usize {
        match self {
            Self::Test { .. } => 0,
            Self::Accept(_) => 1,
            Self::Reject(_) => 2,
            Self::Report { .. } => 3,
            Self::ChangeRoot(_) => 4,
            Self::Connect { .. } => 5,
            Self::Initiate { .. } => 6,
        }
    }

    fn phase(&self) -> usize {
        match *self {
            Self::Test { level, .. }
            | Self::Connect { level, .. }
            | Self::Initiate { level, .. } => level.into(),
            Self::Accept(level)
            | Self::Reject(level)
            | Self::ChangeRoot(level)
            | Self::Report { level, .. } => level.index(),
        }
    }

    fn describe(&self, fields: &mut Fields) {
        match *self {
            Self::Test { name, .. } => fields.text("fragment", &weight_text(name)),
            Self::Initiate { name, searching, .. } => {
                fields.text("fragment", &weight_text(name)).flag("searching", searching)
            }
            Self::Report { lightest, .. } => {
                fields.text("lightest way out", &weight_text(lightest))
            }
            _ => fields,
        };
    }
}
