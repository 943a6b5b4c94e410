//! The kinds of value that a key can have.

use super::refusal::Parsed;
use super::text::{self, Read};
use super::{algorithm, lists};
use crate::text::{grouped, joined};
use crate::theory::own::OwnFormula;

const MAX_NUMBERS: usize = 256;
const MAX_FORMULA_CHARACTERS: usize = 500;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Grammar {
    Flag,
    /// A whole number, with its least and greatest values.
    Number(u64, u64),
    /// This word, or a whole number.
    NumberOr(&'static str, u64, u64),
    /// A short list of whole numbers, and ranges of them.
    Numbers(u32, u32),
    /// Up to so many whole numbers from 0, with their greatest value. The page writes these, so
    /// every comma separates two of them.
    Counts(usize, u64),
    Choice(&'static [&'static str]),
    /// `none`, or some of these.
    Choices(&'static [&'static str]),
    /// `none`, or some algorithms.
    Algorithms,
    /// Text that is kept as it was typed, up to this many characters.
    Prose(usize),
    /// Formulas of the user's own, which are kept as they were typed.
    Formulas,
    /// A program.
    Source,
    /// `build.rs` calls a parser of its own. The text is the value's TypeScript type.
    Custom(&'static str),
    /// The same, for a value that is an array in JSON.
    CustomList,
}

impl Grammar {
    /// The clean form of `raw`, or `None` if the key has a parser of its own.
    pub fn clean(self, raw: &str) -> Parsed<Option<String>> {
        let text = || text::as_plain(raw);
        Ok(Some(match self {
            Self::Flag => text::flag(&text())?.to_string(),
            Self::Number(min, max) => text::number(&text(), min, max)?.to_string(),
            Self::NumberOr(word, ..) if text() == word => word.into(),
            Self::NumberOr(word, min, max) => text::number(&text(), min, max)
                .map_err(|cure| format!("{cure}, or {word}"))?
                .to_string(),
            Self::Numbers(min, max) => match lists::ranges(&text(), min, max, MAX_NUMBERS)? {
                numbers if (1..=MAX_NUMBERS).contains(&numbers.len()) => joined(numbers, ","),
                _ => return Err(format!("list from 1 to {MAX_NUMBERS} numbers").into()),
            },
            Self::Counts(most, _) if raw.split(',').count() > most => {
                return Err(format!("list at most {} numbers", grouped(most as u64)).into());
            }
            Self::Counts(_, max) => {
                let text = text();
                let counts = text.split(',').map(|count| text::number(count.trim(), 0, max));
                joined(counts.collect::<Read<Vec<_>>>()?, ",")
            }
            Self::Choice(options) => options[text::choice(&text(), options)?].into(),
            Self::Choices(options) => once_each(several(&text(), options)?),
            Self::Algorithms => once_each(algorithm::several(&text())?),
            Self::Prose(max) if raw.chars().count() > max => {
                let max = grouped(max as u64);
                return Err(format!("that is over the limit of {max} characters").into());
            }
            Self::Prose(_) => raw.trim().replace("\r\n", "\n").replace('\r', "\n"),
            Self::Formulas => {
                OwnFormula::read_all(&text())?;
                return Self::Prose(MAX_FORMULA_CHARACTERS).clean(raw);
            }
            Self::Source => super::source::clean(raw),
            Self::Custom(_) | Self::CustomList => return Ok(None),
        }))
    }

    pub fn is_list(self) -> bool {
        matches!(
            self,
            Self::Numbers(..)
                | Self::Counts(..)
                | Self::Choices(_)
                | Self::Algorithms
                | Self::CustomList
        )
    }

    pub fn is_prose(self) -> bool {
        matches!(self, Self::Prose(_) | Self::Source)
    }

    #[cfg(feature = "web")]
    pub fn typescript(self) -> String {
        match self {
            Self::Flag => "boolean".into(),
            Self::Number(..) => "number".into(),
            Self::NumberOr(word, ..) => format!("number | \"{word}\""),
            Self::Choice(options) => {
                joined(options.iter().map(|word| format!("\"{word}\"")), " | ")
            }
            Self::Choices(_) | Self::Algorithms => "List".into(),
            Self::Numbers(..) | Self::Counts(..) | Self::CustomList => "List | number".into(),
            Self::Prose(_) | Self::Formulas | Self::Source => "string".into(),
            Self::Custom(name) => name.into(),
        }
    }
}

fn several<'a>(text: &str, options: &[&'a str]) -> Read<Vec<&'a str>> {
    let items = text::items(text).into_iter().filter(|item| item != "none");
    items.map(|item| Ok(options[text::choice(&item, options)?])).collect()
}

fn once_each(items: Vec<&str>) -> String {
    let mut chosen = Vec::new();
    for item in items {
        if !chosen.contains(&item) {
            chosen.push(item);
        }
    }
    if chosen.is_empty() { "none".into() } else { joined(chosen, ",") }
}
