//! Scenarios as JSON, in files and at the API.

use super::{MAX_FILE_BYTES, Pairs, Scenario, keys, link};
use crate::words::joined;
use crate::{Error, Result};
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::Value;

const LISTS: &[&str] = &[
    "labels", "starters", "faults", "coins", "schedule", "compare", "sizes", "values", "vary",
    "panels", "controls",
];

fn within_limit(text: &str) -> Result<()> {
    match text.len() > MAX_FILE_BYTES {
        true => Err(Error::new("", "This scenario is over the 16 MB limit of a file.")),
        false => Ok(()),
    }
}

pub fn read(text: &str) -> Result<Pairs> {
    within_limit(text)?;
    let text = text.trim_start_matches('\u{feff}').trim();
    let refuse = |why: &str| Error::new("", format!("This is not a scenario file: {why}."));
    if text.contains('\0') {
        return Err(refuse("it is not UTF-8 text. Save it again with the UTF-8 encoding"));
    }
    if !text.starts_with('{') {
        return match text.contains("#v=") || text.contains("algorithm=") && !text.contains('{') {
            true => link::read(text),
            false => Err(refuse("it should hold one JSON object, starting with {, or a link")),
        };
    }
    let object: serde_json::Map<String, Value> = serde_json::from_str(text)
        .map_err(|error| refuse(&format!("its JSON is broken ({error})")))?;
    let given = object.into_iter().filter(|(_, value)| !value.is_null());
    Ok(given.map(|(key, value)| (key, as_text(&value))).collect())
}

fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => joined(items.iter().map(as_text), ","),
        other => other.to_string(),
    }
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
        let named = matches!(key, "labels" | "starters") && text.starts_with(char::is_alphabetic);
        if LISTS.contains(&key) && !named {
            let items = text.split(',').filter(|&item| item != "none");
            return serializer.collect_seq(items.map(|item| Field("", item)));
        }
        match text.parse() {
            _ if keys::is_flag(key) => serializer.serialize_bool(text == "true"),
            Ok(number) if key != "prompt" => serializer.serialize_i64(number),
            _ => serializer.serialize_str(text),
        }
    }
}
