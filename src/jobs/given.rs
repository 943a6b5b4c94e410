//! Scenarios and options as the page gives them.

use crate::scenario::Pairs;
use crate::{Result, Scenario};
use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::collections::BTreeMap;
use tsify::Tsify;

/// Keys or options as text, not yet checked. One that is `undefined` is left out.
#[derive(Serialize, Deserialize, Tsify)]
pub struct Texts(
    #[tsify(type = "Record<string, string | undefined>")] BTreeMap<String, Option<String>>,
);

impl Texts {
    pub fn pairs(self) -> Pairs {
        self.0.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
    }
}

/// A scenario that has not been checked: a link, or keys.
#[derive(Serialize, Deserialize, Tsify)]
#[serde(untagged)]
pub enum Given {
    Link(String),
    Keys(Texts),
}

impl Given {
    pub fn read(self) -> Result<Scenario> {
        match self {
            Self::Link(link) => Scenario::from_link(&link),
            Self::Keys(keys) => read_pairs(keys.pairs()),
        }
    }
}

thread_local! {
    /// The last scenario that was read or given to the page. The page passes the same keys to many
    /// calls in a row, and reading a long list or a program again for each would block it.
    static LAST: Cell<Option<Scenario>> = const { Cell::new(None) };
}

fn read_pairs(pairs: Pairs) -> Result<Scenario> {
    let same = |last: &Scenario| {
        last.keys().count() == pairs.len()
            && pairs.iter().all(|(key, value)| last.get(key) == Some(value))
    };
    // Taken first, so that two large networks are never held at once.
    let last = LAST.take().filter(same);
    let scenario = last.map_or_else(|| Scenario::from_pairs(pairs), Ok)?;
    remember(&scenario);
    Ok(scenario)
}

/// Spares the reading of these keys, if they are the next to be given.
pub fn remember(scenario: &Scenario) {
    LAST.set(Some(scenario.clone()));
}

impl From<&Scenario> for Given {
    fn from(scenario: &Scenario) -> Self {
        Self::Keys(Texts(BTreeMap::from_iter(
            scenario.keys().map(|(key, value)| (key.into(), Some(value.into()))),
        )))
    }
}

/// The scenario with an API call's options in place of its own keys.
pub fn with_options(scenario: Scenario, options: &Pairs) -> Result<Scenario> {
    let changes: Vec<_> = options.iter().map(|(key, value)| (&key[..], &value[..])).collect();
    if changes.is_empty() { Ok(scenario) } else { scenario.with(&changes) }
}
