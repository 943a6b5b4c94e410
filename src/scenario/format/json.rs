//! Scenarios as JSON, in files and at the API.

use super::link;
use crate::scenario::parse::grammar::Grammar;
use crate::scenario::parse::text::unwrapped;
use crate::scenario::{MAX_FILE_BYTES, Pairs, Scenario, keys};
use crate::text::joined;
use crate::{Error, Result};
use serde::de::{Deserializer, MapAccess, Visitor};
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::value::RawValue;

fn within_limit(text: &str) -> Result<()> {
    if text.len() > MAX_FILE_BYTES {
        return Err(Error::new("", "This scenario is over the 16 MB limit of a file."));
    }
    Ok(())
}

/// Whether `text` starts a JSON object whose keys are a scenario's, and not a network's.
pub fn is_scenario(text: &str) -> bool {
    let text = unwrapped(text);
    let Some(rest) = text.strip_prefix('{') else { return false };
    match serde_json::Deserializer::from_str(text).deserialize_map(Entries) {
        Ok(entries) => {
            let has = |names: &[&str]| entries.iter().any(|(key, _)| names.contains(&&key[..]));
            // A network's nodes may be called `v` or `k`.
            let known = |(key, value): &(String, &RawValue)| {
                keys::is_key(key) && (key.len() > 1 || !value.get().starts_with(['[', '{']))
            };
            !has(&["links", "edges", "adjacency"])
                && (entries.is_empty() || entries.iter().any(known))
        }
        Err(_) => rest
            .split(':')
            .next()
            .is_some_and(|first| keys::is_key(first.trim().trim_matches(['"', '\'', '“', '”']))),
    }
}

pub fn read(text: &str) -> Result<Pairs> {
    within_limit(text)?;
    let text = unwrapped(text);
    let refuse = |why: &str| Error::new("", format!("This is not a scenario file: {why}."));
    if !text.starts_with('{') {
        if link::is_link(text) {
            return link::read(text);
        }
        return Err(refuse("it should hold one JSON object, starting with {, or a link"));
    }
    let entries =
        entries(text).map_err(|error| refuse(&format!("its JSON is broken ({error})")))?;
    let mut pairs = Pairs::new();
    for (key, value) in entries.into_iter().filter(|(_, value)| value.get() != "null") {
        let text = as_text(&key, value).map_err(|cure| Error::value(&key, value.get(), cure))?;
        // A newer file may go on to hold values of new shapes.
        if key == "v" {
            crate::scenario::build::check_version(&text)?;
        }
        pairs.push((key, text));
    }
    Ok(pairs)
}

/// An object's entries as they were written. A map would hide a repeated key, and a float would
/// make step `12.10` into `12.1`.
pub fn entries(text: &str) -> serde_json::Result<Vec<(String, &RawValue)>> {
    let mut json = serde_json::Deserializer::from_str(text);
    json.deserialize_map(Entries).and_then(|entries| json.end().map(|()| entries))
}

struct Entries;

impl<'de> Visitor<'de> for Entries {
    type Value = Vec<(String, &'de RawValue)>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(
        self,
        mut map: A,
    ) -> std::result::Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

fn as_text(key: &str, value: &RawValue) -> std::result::Result<String, &'static str> {
    const CURE: &str = "use a number, a text in quotes, or a plain list of them.";
    let nests = ["labels", "topology"].iter().any(|known| key.eq_ignore_ascii_case(known));
    let scalar = |value: &RawValue| match value.get().as_bytes()[0] {
        b'"' => serde_json::from_str(value.get()).map_err(|_| CURE),
        b'[' if nests => Ok(value.get().split_whitespace().collect()),
        b'{' if key.eq_ignore_ascii_case("topology") => Ok(value.get().into()),
        b'[' | b'{' => Err(CURE),
        _ => Ok(value.get().to_string()),
    };
    if !value.get().starts_with('[') {
        return scalar(value);
    }
    let items = serde_json::from_str::<Vec<&RawValue>>(value.get()).map_err(|_| CURE)?;
    let items = items.into_iter().map(scalar).collect::<std::result::Result<Vec<_>, _>>()?;
    if items.iter().any(|item| item.trim().is_empty()) {
        return Err("an item of the list is blank: fill it in or remove it.");
    }
    Ok(items.join(","))
}

/// One key on each line.
pub fn write(scenario: &Scenario) -> Result<String> {
    let line = |(key, text)| {
        let value = serde_json::to_string(&Field(key, text)).expect("plain data");
        format!("  \"{key}\": {value}")
    };
    let text = format!("{{\n{}\n}}\n", joined(scenario.keys().map(line), ",\n"));
    within_limit(&text).map(|()| text)
}

pub struct Json<'a>(pub &'a Scenario);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.0.keys().try_for_each(|(key, text)| map.serialize_entry(key, &Field(key, text)))?;
        map.end()
    }
}

struct Field<'a>(&'a str, &'a str);

impl Serialize for Field<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let Self(key, text) = *self;
        let grammar = keys::grammar(key);
        // A word that stands for a whole list, such as `random` or `all`.
        let named = matches!(key, "labels" | "starters") && text.starts_with(char::is_lowercase);
        match grammar {
            Grammar::Flag => serializer.serialize_bool(text == "true"),
            _ if grammar.is_prose() => serializer.serialize_str(text),
            _ if matches!(key, "loss" | "duplication") && text.contains('.') => {
                serializer.serialize_f64(text.parse().map_err(serde::ser::Error::custom)?)
            }
            _ if grammar.is_list() && !named => {
                serializer.collect_seq(text.split(',').filter(|&item| item != "none").map(Item))
            }
            _ => Item(text).serialize(serializer),
        }
    }
}

/// A number if it is one, and otherwise a string.
struct Item<'a>(&'a str);

impl Serialize for Item<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        match self.0.parse() {
            Ok(number) => serializer.serialize_i64(number),
            Err(_) => serializer.serialize_str(self.0),
        }
    }
}
