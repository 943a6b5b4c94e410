//! What a network's source calls its nodes.

use crate::engine::NodeId;
use crate::scenario::parse::text;
use crate::text::excerpt;

/// What the nodes were called, in node order.
#[derive(Clone)]
pub enum Names {
    Places(u32),
    /// Integers, which become the labels.
    Ids(Vec<i64>),
    Words(Vec<String>),
}

/// An integer for each use of a name.
pub struct Ids<'a> {
    pub ids: Vec<i64>,
    /// What stands before the digits of every name, like the `n` of `n0`. `None` if the names are
    /// not numbers; each id is then an index into `words`.
    pub prefix: Option<&'a str>,
    pub words: Vec<&'a str>,
}

impl<'a> Ids<'a> {
    pub fn of(names: impl Iterator<Item = &'a str> + Clone) -> Self {
        let first = names.clone().next().unwrap_or("");
        let prefix = &first[..first.len() - first.trim_start_matches(char::is_alphabetic).len()];
        let id = |name: &str| match name.strip_prefix(prefix)? {
            digits if matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..]) => None,
            digits => text::integer(digits).ok(),
        };
        if let Some(ids) = names.clone().map(id).collect() {
            return Self { ids, prefix: Some(prefix), words: Vec::new() };
        }
        // `a2` comes before `a10`.
        let key =
            |word: &'a str| (word.trim_end_matches(|c: char| c.is_ascii_digit()), word.len(), word);
        let mut words: Vec<_> = names.clone().collect();
        words.sort_by_key(|word| key(word));
        words.dedup();
        let ids = names.map(|name| words.partition_point(|word| key(word) < key(name)) as i64);
        Self { ids: ids.collect(), prefix: None, words }
    }
}

impl Names {
    /// Names that are listed in node order.
    pub fn of(names: &[&str]) -> Self {
        let Ids { ids, prefix, .. } = Ids::of(names.iter().copied());
        match prefix {
            Some(_) => Self::Ids(ids),
            None => Self::Words(names.iter().map(|name| excerpt(name)).collect()),
        }
    }

    pub fn count(&self) -> u32 {
        match self {
            Self::Places(count) => *count,
            Self::Ids(ids) => ids.len() as u32,
            Self::Words(words) => words.len() as u32,
        }
    }

    pub fn name(&self, node: NodeId) -> String {
        match self {
            Self::Places(_) => node.to_string(),
            Self::Ids(ids) => ids[node as usize].to_string(),
            Self::Words(words) => words[node as usize].clone(),
        }
    }
}
