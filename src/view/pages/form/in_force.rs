//! The settings that differ from their defaults, in words.

use super::Field;
use crate::Scenario;
use crate::engine::{NodeName, Schedule};
use crate::text::{capitalised, counted, excerpt, joined};
use crate::view::pages::conventions;
use serde::Serialize;

/// A longer list of faults, or a longer schedule, is only counted.
const MOST_ITEMS: usize = 12;

/// The page's names for the keys that have no field in the form.
pub const TITLES: &[(&str, &str)] = &[
    ("compare", "Compared with"),
    ("cases", "Label orders"),
    ("sizes", "Values"),
    ("vary", "Also vary"),
    ("failures", "Links that may fail"),
    ("crashes", "Nodes that may crash"),
    ("restarts", "Restarts"),
    ("terms", "Highest term"),
    ("reduce", "Skip equivalent orders"),
    ("viewpoint", "Seen by"),
];

/// The fields that give the value in force as their default, so that it says nothing about them.
const OWN_DEFAULTS: [&str; 2] = ["topology", "limit"];

/// A key that is given, in the page's words.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Setting {
    pub key: String,
    pub title: String,
    /// As its field shows it.
    pub value: String,
    /// The same in words.
    pub words: String,
    /// If it is a short list, such as of faults: each of its items.
    pub items: Vec<SettingItem>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct SettingItem {
    /// A sentence, without its full stop.
    pub text: String,
    /// The field's value without this item.
    pub rest: String,
}

pub fn in_force(scenario: &Scenario, fields: &[Field]) -> Vec<Setting> {
    let mut settings = Vec::new();
    for (key, given) in scenario.keys() {
        let field = fields.iter().find(|field| field.key == key);
        if field.is_some_and(|field| field.value == field.default) && !OWN_DEFAULTS.contains(&key) {
            continue;
        }
        let named = TITLES.iter().find(|row| row.0 == key);
        let title = match field {
            Some(field) => field.title.clone(),
            None => named.map_or_else(|| capitalised(key), |row| row.1.into()),
        };
        let value = match field {
            Some(field) => field.value.clone(),
            None if key == "compare" => joined(scenario.list(key).map(name_of), ", "),
            None => given.into(),
        };
        let sentences = sentences(scenario, key);
        let option = field.and_then(|field| field.options.iter().find(|it| it.value == value));
        let words = match option {
            _ if sentences.len() > MOST_ITEMS => counted(sentences.len() as u64, "item"),
            Some(option) => option.title.clone(),
            None => in_words(scenario, key).unwrap_or_else(|| excerpt(&value)),
        };
        let items =
            if sentences.len() > MOST_ITEMS { Vec::new() } else { items(sentences, &value) };
        settings.push(Setting { key: key.into(), title, value: excerpt(&value), words, items });
    }
    settings
}

fn name_of(id: &str) -> &str {
    crate::algorithms::find(id).map_or(id, |algorithm| algorithm.spec.name)
}

/// `value` lists one item for each of the sentences.
fn items(sentences: Vec<String>, value: &str) -> Vec<SettingItem> {
    let item = |(at, sentence): (usize, String)| {
        let others = value.split(',').enumerate().filter(|&(other, _)| other != at);
        SettingItem { text: capitalised(&sentence), rest: joined(others.map(|it| it.1), ",") }
    };
    sentences.into_iter().enumerate().map(item).collect()
}

/// Words for a value whose text is a code.
fn in_words(scenario: &Scenario, key: &str) -> Option<String> {
    let setup = scenario.setup();
    let delay = setup.delay;
    match key {
        "delay" if delay.min == delay.max => Some(counted(delay.min.into(), "tick")),
        "delay" => Some(format!("{} to {} ticks, at random", delay.min, delay.max)),
        "starters" => {
            let instance = scenario.named_instance();
            let name = |node| setup.spoken(node, instance.as_ref());
            Some(excerpt(&conventions::starters(setup, None, &name)))
        }
        _ => None,
    }
}

/// A sentence for each item of `key`, in their order. There are none if it is not such a list.
fn sentences(scenario: &Scenario, key: &str) -> Vec<String> {
    let given = &scenario.given().run;
    let instance = std::cell::LazyCell::new(|| scenario.named_instance());
    let name = |node: NodeName| scenario.setup().spoken(node, instance.as_ref());
    match key {
        "faults" => given.faults.iter().flatten().map(|it| conventions::given(it, &name)).collect(),
        "slow" => {
            let links = given.slow.iter().flatten();
            let ends = |(a, b)| format!("the link between {} and {}", name(a), name(b));
            links
                .map(|it| format!("{} takes {}", ends(it.ends), counted(it.ticks.into(), "tick")))
                .collect()
        }
        "elections" => {
            let elections = given.elections.iter().flatten();
            elections
                .map(|&(node, tick)| format!("{} starts an election at tick {tick}", name(node)))
                .collect()
        }
        "schedule" => given.schedule.iter().flat_map(schedule).collect(),
        _ => Vec::new(),
    }
}

fn schedule(schedule: &Schedule) -> Vec<String> {
    let mut sentences = Vec::new();
    for (number, fate) in &schedule.messages {
        sentences.push(match fate {
            Some(tick) => format!("message {number} arrives at tick {tick}"),
            None => format!("message {number} is lost"),
        });
    }
    for (number, tick) in &schedule.copies {
        sentences.push(format!("a copy of message {number} arrives at tick {tick}"));
    }
    for (number, tick) in &schedule.timers {
        sentences.push(format!("timer {number} expires at tick {tick}"));
    }
    sentences
}
