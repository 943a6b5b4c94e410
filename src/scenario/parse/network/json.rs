//! Networks as JSON or as Python dictionaries: networkx's node-link and adjacency data,
//! Cytoscape's elements, and a dictionary of neighbours.

use super::draft::{Draft, Link, Node, Numbering, Word};
use super::{Network, within_limit};
use crate::scenario::parse::refusal::Parsed;
use crate::scenario::parse::text::{Read, is_integer};
use crate::text::excerpt;
use serde_json::{Map, Value};

const CURE: &str =
    "this JSON is not a network: give nodes and links, or a list of neighbours for each node";
/// Keys under which a whole network may stand.
const WRAPPERS: &[&str] = &["graph", "network", "topology", "nodes", "adjacency"];
/// Keys under which a node lists its neighbours.
const NEIGHBOURS: &[&str] = &[
    "neighbours",
    "neighbors",
    "adjacent",
    "adjacency",
    "adj",
    "links",
    "edges",
    "peers",
    "connections",
    "children",
];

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
    let mut json = String::new();
    let mut rest = text.trim_start();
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

pub fn read(mut value: &Value) -> Parsed<Network> {
    let is_true = |flag: &Value| word(flag).eq_ignore_ascii_case("true");
    let mut draft =
        Draft { has_arrows: value.get("directed").is_some_and(is_true), ..Draft::default() };
    while let Some(inner) = wrapped(value) {
        value = inner;
    }
    let list = |keys: &[&str]| field(value, keys).and_then(Value::as_array);
    let mut nodes = list(&["nodes", "vertices"]);
    let mut links = list(&["links", "edges"]);
    let adjacency = list(&["adjacency"]);
    match value {
        Value::Array(items) if items.iter().any(|item| field(item, NEIGHBOURS).is_some()) => {
            nodes = Some(items)
        }
        Value::Array(items) => links = Some(items),
        Value::Object(lists) if nodes.is_none() && links.is_none() && adjacency.is_none() => {
            add_lists(lists, &mut draft)?;
            return draft.finish("neighbour lists", &Numbering::Sorted);
        }
        _ => refuse_other_numbers(value)?,
    }
    // D3 names a node without an id by its place in the list.
    let by_place =
        links.and_then(|links| field(links.first()?, &["source"])).is_some_and(Value::is_number);
    for (at, node) in nodes.into_iter().flatten().enumerate() {
        let name = field(node, if by_place { &["id"] } else { &["id", "name", "uid"] });
        let name = name.or((!node.is_object()).then_some(node)).map_or(at.to_string().into(), word);
        draft
            .nodes
            .push(Node { name: name.clone(), label: field(node, &["label", "uid"]).map(word) });
        if let Some(neighbours) = field(node, NEIGHBOURS).filter(|_| links.is_none()) {
            add_neighbours(name, neighbours, &mut draft)?;
        }
    }
    if let Some(lists) = value.get("nodes").and_then(Value::as_object) {
        let node = |(name, node)| Node {
            name: Word::from(name),
            label: field(node, &["label", "uid"]).map(word),
        };
        draft.nodes.extend(lists.iter().map(node));
    }
    for (at, neighbours) in adjacency.into_iter().flatten().enumerate() {
        let node = draft.nodes.get(at).ok_or("it has more neighbour lists than nodes")?;
        add_neighbours(node.name.clone(), neighbours, &mut draft)?;
    }
    for link in links.into_iter().flatten() {
        let end = |keys, at: usize| field(link, keys).or(link.get(at)).map(word);
        let ends = end(&["source", "from"], 0).zip(end(&["target", "to"], 1));
        let ends = ends.ok_or("each of its links needs a source and a target")?;
        draft.links.push(Link { ends: ends.into(), weight: weight(link.get(2).unwrap_or(link)) });
    }
    draft.without_unit_weights().finish("node-link data", &Numbering::Sorted)
}

/// The network inside `{"graph": {…}}`, if nothing beside it can hold links.
fn wrapped(value: &Value) -> Option<&Value> {
    // Cytoscape keeps styles and other data beside its elements.
    if let Some(elements) = value.get("elements") {
        return Some(elements);
    }
    let mut parts =
        value.as_object()?.iter().filter(|(_, part)| part.is_array() || part.is_object());
    let (key, inner) = parts.next()?;
    (WRAPPERS.contains(&&key[..]) && parts.next().is_none() && inner.is_object()).then_some(inner)
}

/// Numbers beside the nodes and links, such as a list of ids, may be meant as labels.
fn refuse_other_numbers(value: &Value) -> Read<()> {
    let is_numbers =
        |value: &Value| value.is_number() || value.get(0).is_some_and(Value::is_number);
    let mut entries = value.as_object().into_iter().flatten();
    match entries
        .find(|(key, value)| is_numbers(value) && !["nodes", "vertices"].contains(&&key[..]))
    {
        Some((key, _)) => Err(format!(
            "its \"{}\" would be ignored: remove it, and give each node an id",
            excerpt(key)
        )),
        None => Ok(()),
    }
}

/// Each key is a node. Its value lists its neighbours, or is a record with such a list in it.
fn add_lists<'a>(lists: &'a Map<String, Value>, draft: &mut Draft<'a>) -> Read<()> {
    let is_node = |name: &str| lists.contains_key(name) || is_integer(name);
    let mut keys = lists.values().filter_map(Value::as_object).flat_map(Map::keys).peekable();
    // Where no inner key names a node, the inner keys are the fields of records.
    let are_records = keys.peek().is_some() && !keys.any(|key| is_node(key));
    for (name, value) in lists {
        let Some(record) = value.as_object().filter(|_| are_records) else {
            draft.node(name);
            add_neighbours(name.into(), value, draft)?;
            continue;
        };
        let label = field(value, &["label", "uid", "id"]).map(word);
        draft.nodes.push(Node { name: name.into(), label });
        for (key, inner) in record {
            let names_nodes =
                |items: &Vec<Value>| items.iter().all(|item| lists.contains_key(&word(item)[..]));
            let is_only_list = record.values().filter(|other| other.is_array()).count() == 1
                && field(value, NEIGHBOURS).is_none()
                && !["pos", "position"].contains(&&key[..]);
            if NEIGHBOURS.contains(&&key.to_lowercase()[..])
                || is_only_list && inner.as_array().is_some_and(names_nodes)
            {
                add_neighbours(name.into(), inner, draft)?;
            } else if is_only_list && inner.is_array() {
                return Err(format!(
                    "it is unclear whether \"{}\" lists neighbours: call that list neighbours",
                    excerpt(key)
                ));
            }
        }
    }
    if are_records && draft.links.is_empty() {
        return Err(CURE.into());
    }
    Ok(())
}

/// `[1, 2]`, `[[1, 7]]`, `[{"id": 1, "weight": 7}]`, `{"1": 7}` or `{"1": {"weight": 7}}`.
fn add_neighbours<'a>(node: Word<'a>, neighbours: &'a Value, draft: &mut Draft<'a>) -> Read<()> {
    let mut link = |far, weight| draft.links.push(Link { ends: [node.clone(), far], weight });
    match neighbours {
        Value::Object(entries) if entries.values().any(Value::is_array) => return Err(CURE.into()),
        Value::Object(entries) => {
            entries.iter().for_each(|(far, data)| link(far.into(), weight(data)))
        }
        Value::Array(entries) => {
            for entry in entries {
                match entry {
                    Value::Object(_) => {
                        let far = field(entry, &["id", "to", "target", "node"]).ok_or(CURE)?;
                        link(word(far), weight(entry));
                    }
                    Value::Array(pair) if pair.len() == 2 => link(word(&pair[0]), weight(&pair[1])),
                    Value::Array(_) | Value::Null => return Err(CURE.into()),
                    _ => link(word(entry), None),
                }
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
