//! Every key there is, and the grammar of those that say how a scenario is shown, not how it runs.

use super::MAX_NODES;
use super::parse::lists;
use super::parse::text::{self, Read};
use crate::algorithms::ALGORITHMS;
use crate::engine::{Parameter, Values};
use crate::text::joined;

pub const MAX_TRIALS: u64 = 1_000_000_000;
const MAX_POINTS: usize = 64;
const MAX_PROMPT: usize = 2000;

const NETWORK: &[&str] = &["v", "algorithm", "topology", "labels"];
const MODEL: &[&str] = &[
    "elect", "starters", "deposed", "delay", "fifo", "faults", "announce", "seed", "limit",
    "coins", "schedule",
];

pub const PANELS: &[&str] = &["network", "chart", "story", "rules", "diagram", "verdict"];
pub const CONTROLS: &[&str] = &["play", "timeline", "settings", "views", "share", "adversary"];

pub(super) enum Grammar {
    Choice(&'static [&'static str]),
    Choices(&'static [&'static str]),
    Algorithms,
    Count(u64),
    Trials,
    Points(u32),
    Flag,
    Prose,
}

/// Keys that leave the run as it is.
pub(super) const DISPLAY: &[(&str, Grammar)] = &[
    ("view", Grammar::Choice(&["watch", "measure", "break", "papers"])),
    ("compare", Grammar::Algorithms),
    ("sweep", Grammar::Choice(&["n", "k", "detectors", "faults"])),
    ("sizes", Grammar::Points(1)),
    ("values", Grammar::Points(0)),
    ("trials", Grammar::Trials),
    ("chart", Grammar::Choice(&["messages", "time", "distribution", "tail", "ranks"])),
    ("at", Grammar::Count(MAX_NODES as u64)),
    ("axes", Grammar::Choice(&["linear", "log"])),
    ("per", Grammar::Choice(&["run", "node", "n-ln-n"])),
    ("vary", Grammar::Choices(&["starters", "labels"])),
    ("failures", Grammar::Count(16)),
    ("crashes", Grammar::Count(16)),
    ("reduce", Grammar::Flag),
    ("exercise", Grammar::Choice(&["winner", "count", "worst", "best"])),
    ("prompt", Grammar::Prose),
    ("panels", Grammar::Choices(PANELS)),
    ("controls", Grammar::Choices(CONTROLS)),
    ("theme", Grammar::Choice(&["auto", "light", "dark"])),
];

/// The algorithms' own keys, with repeats.
pub(super) fn parameters() -> impl Iterator<Item = &'static Parameter> {
    ALGORITHMS.iter().flat_map(|algorithm| algorithm.spec.parameters)
}

/// Every key, in the order that a link has them; an algorithm's own may repeat.
pub fn all() -> impl Iterator<Item = &'static str> {
    let own = parameters().map(|parameter| parameter.key);
    NETWORK.iter().copied().chain(own).chain(MODEL.iter().copied()).chain(display()).chain(["step"])
}

pub(super) fn place(key: &str) -> usize {
    all().position(|known| known == key).unwrap_or(usize::MAX)
}

pub fn display() -> impl Iterator<Item = &'static str> {
    DISPLAY.iter().map(|entry| entry.0)
}

/// Whether a key has a say in the run.
pub fn shapes_run(key: &str) -> bool {
    key != "step" && !display().any(|known| known == key)
}

pub(super) fn is_flag(key: &str) -> bool {
    ["fifo", "announce", "reduce"].contains(&key)
        || parameters().any(|own| own.key == key && matches!(own.values, Values::Flag(_)))
}

/// A key, or a likely slip for one. Hosts and frameworks add attributes of their own.
pub(super) fn is_attribute(name: &str) -> bool {
    let html = ["style", "title", "slot", "lang", "part", "name", "role", "class", "size", "link"];
    let slip = |key: &str| key.len() > 3 && strsim::osa_distance(name, key) == 1;
    all().any(|key| key == name) || (name.len() < 16 && !html.contains(&name) && all().any(slip))
}

impl Grammar {
    /// The clean form of `raw`.
    pub(super) fn read(&self, raw: &str) -> Read<String> {
        let text = text::plain(raw);
        match self {
            Self::Choice(options) => Ok(options[text::choice(&text, options)?].into()),
            Self::Choices(options) => several(&text, options),
            Self::Algorithms => several(&text, &algorithm_ids()),
            Self::Count(max) => Ok(text::number(&text, 0, *max)?.to_string()),
            Self::Trials if text == "all" => Ok(text),
            Self::Trials => match text::number(&text, 1, MAX_TRIALS) {
                Ok(trials) => Ok(trials.to_string()),
                Err(cure) => Err(format!("{cure}, or all")),
            },
            Self::Points(min) => match lists::numbers(&text, *min, MAX_NODES)? {
                (points, clean) if (1..=MAX_POINTS).contains(&points.len()) => Ok(clean),
                _ => Err(format!("list from 1 to {MAX_POINTS} numbers")),
            },
            Self::Flag => Ok(text::flag(&text)?.to_string()),
            Self::Prose if raw.chars().count() > MAX_PROMPT => {
                Err("that is over the limit of 2,000 characters".into())
            }
            Self::Prose => Ok(raw.trim().replace("\r\n", "\n").replace('\r', "\n")),
        }
    }
}

pub(super) fn algorithm_ids() -> Vec<&'static str> {
    ALGORITHMS.iter().map(|algorithm| algorithm.spec.id).collect()
}

fn several(text: &str, options: &[&str]) -> Read<String> {
    let mut chosen = Vec::new();
    for item in text::items(text).iter().filter(|&item| item != "none") {
        let option = options[text::choice(item, options)?];
        if !chosen.contains(&option) {
            chosen.push(option);
        }
    }
    Ok(if chosen.is_empty() { "none".into() } else { joined(chosen, ",") })
}
