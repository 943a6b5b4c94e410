//! Networks as JSON or as Python dictionaries: networkx's node-link and adjacency data,
//! Cytoscape's elements, and a dictionary of neighbours.

use super::draft::{Draft, Numbering, Word};
use super::{Network, within_limit};
use crate::scenario::parse::refusal::Parsed;
use crate::scenario::parse::text::Read;
use crate::text::excerpt;
use serde_json::Value;

/// `None` unless `text` holds an object or a list of objects.
pub fn parsed(text: &str) -> Option<Parsed<Value>> {
    // What a program puts first: `graph = {`, or `AdjacencyView({`.
    let start = text.find(['{', '['])?;
    let (name, data) = text.split_at(start);
    let is_name = name.is_empty()
        || name.trim_end().ends_with(['=', '(', ':'])
            && !name.contains(['\n', '-'])
            && name.len() > 2;
    let is_object = data.trim_start_matches(['[', ' ', '\t', '\r', '\n']).starts_with('{');
    if !(is_name && is_object && data.contains(':')) {
        return None;
    }
    if let Err(refusal) = within_limit(text) {
        return Some(Err(refusal));
    }
    let data = data.trim_end_matches([')', ';']);
    match serde_json::from_str(data)
        .or_else(|error| serde_json::from_str(&from_python(data)).map_err(|_| error))
    {
        Ok(value) => Some(Ok(value)),
        Err(error) if data.contains("\":") => {
            Some(Err(format!("its JSON is broken ({error})").into()))
        }
        Err(_) => None,
    }
}

/// A Python or JavaScript literal as JSON, with every number and bare word in quotes.
fn from_python(text: &str) -> String {
    let (mut json, mut rest) = (String::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let ends_word = |c: char| c.is_whitespace() || "{}[]():,".contains(c);
        let length = match first {
            '"' | '\'' => rest[1..].find(first).map_or(rest.len(), |at| at + 2),
            '#' => rest.find('\n').unwrap_or(rest.len()),
            _ if ends_word(first) => 1,
            _ => rest.find(ends_word).unwrap_or(rest.len()),
        };
        if "}])".contains(first) && json.ends_with(',') {
            json.pop();
        }
        match first {
            '#' => {}
            '(' => json.push('['),
            ')' => json.push(']'),
            _ if ends_word(first) => json.push(first),
            _ => json += &Value::from(rest[..length].trim_matches(['"', '\''])).to_string(),
        }
        rest = rest[length..].trim_start();
    }
    json
}

pub fn read(value: &Value) -> Parsed<Network> {
    let value = value.get("elements").unwrap_or(value);
    let list = |keys: &[&str]| field(value, keys).and_then(Value::as_array);
    let (links, adjacency) = (list(&["links", "edges"]).or(value.as_array()), list(&["adjacency"]));
    let mut draft = Draft::default();
    if links.is_none() && adjacency.is_none() {
        for (node, neighbours) in value.as_object().into_iter().flatten() {
            draft.node(node);
            add_neighbours(node.into(), neighbours, &mut draft)?;
        }
        return draft.finish("neighbour lists", &Numbering::Sorted);
    }
    let is_numbers =
        |value: &Value| value.is_number() || value.get(0).is_some_and(Value::is_number);
    let mut entries = value.as_object().into_iter().flatten();
    if let Some((key, _)) =
        entries.find(|(key, value)| is_numbers(value) && !["nodes", "vertices"].contains(&&key[..]))
    {
        return Err(format!(
            "its \"{}\" would be ignored: remove it, and give each node an id",
            excerpt(key)
        )
        .into());
    }
    // D3 names a node without an id by its place in the list.
    let by_place =
        links.and_then(|links| field(links.first()?, &["source"])).is_some_and(Value::is_number);
    for (at, node) in list(&["nodes", "vertices"]).into_iter().flatten().enumerate() {
        let name = field(node, if by_place { &["id"] } else { &["id", "name"] });
        let name = name.or((!node.is_object()).then_some(node)).map_or(at.to_string().into(), word);
        draft.nodes.push((name, field(node, &["label", "uid"]).map(word)));
    }
    for (at, neighbours) in adjacency.into_iter().flatten().enumerate() {
        let node = draft.nodes.get(at).ok_or("it has more neighbour lists than nodes")?.0.clone();
        add_neighbours(node, neighbours, &mut draft)?;
    }
    for link in links.into_iter().flatten() {
        let end = |keys, at: usize| field(link, keys).or(link.get(at)).map(word);
        let ends = end(&["source", "from"], 0).zip(end(&["target", "to"], 1));
        let (a, b) = ends.ok_or("each of its links needs a source and a target")?;
        draft.links.push((a, b, weight(link.get(2).unwrap_or(link))));
    }
    draft.without_unit_weights().finish("node-link data", &Numbering::Sorted)
}

/// `[1, 2]`, `[[1, 7]]`, `[{"id": 1, "weight": 7}]`, `{"1": 7}` or `{"1": {"weight": 7}}`.
fn add_neighbours<'a>(node: Word<'a>, neighbours: &'a Value, draft: &mut Draft<'a>) -> Read<()> {
    const CURE: &str =
        "this JSON is not a network: give nodes and links, or a list of neighbours for each node";
    match neighbours {
        Value::Object(entries) => {
            draft
                .links
                .extend(entries.iter().map(|(far, data)| (node.clone(), far.into(), weight(data))));
        }
        Value::Array(entries) => {
            for entry in entries {
                let (far, weight) = match entry {
                    Value::Object(_) => {
                        (field(entry, &["id", "to", "target"]).ok_or(CURE)?, weight(entry))
                    }
                    Value::Array(pair) if pair.len() == 2 => (&pair[0], weight(&pair[1])),
                    Value::Array(_) | Value::Null => return Err(CURE.into()),
                    _ => (entry, None),
                };
                draft.links.push((node.clone(), word(far), weight));
            }
        }
        _ => return Err(CURE.into()),
    }
    Ok(())
}

/// The first of `keys` that an object has. Cytoscape keeps them under `data`.
fn field<'a>(object: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    let object = object.get("data").filter(|data| data.is_object()).unwrap_or(object);
    keys.iter().find_map(|key| object.get(key))
}

fn weight(data: &Value) -> Option<Word<'_>> {
    match data {
        Value::Number(_) | Value::String(_) => Some(word(data)),
        _ => field(data, &["weight", "value"]).map(word),
    }
}

fn word(value: &Value) -> Word<'_> {
    value.as_str().map_or_else(|| value.to_string().into(), Word::from)
}
