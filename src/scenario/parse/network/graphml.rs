//! GraphML, and Gephi's GEXF, whose nodes and edges are written the same way.

use super::Network;
use super::draft::{Draft, Link, Node, Numbering};
use crate::scenario::parse::refusal::Parsed;
use crate::scenario::parse::text::Read;
use quick_xml::events::{BytesStart, Event};
use std::collections::HashSet;

/// A link in angle brackets starts with `<` too.
pub fn is_xml(text: &str) -> bool {
    text.starts_with('<') && ["<?xml", "<graph", "<gexf"].iter().any(|tag| text.contains(tag))
}

#[derive(Default)]
struct Reader {
    draft: Draft<'static>,
    /// The names of the open elements.
    path: Vec<String>,
    /// The ids of the keys for labels, and for weights.
    label_keys: HashSet<String>,
    weight_keys: HashSet<String>,
    /// The id of the open `<key>`, or the key of the open `<data>`.
    key: String,
    default_weight: Option<String>,
    graphs: usize,
}

pub fn read(text: &str) -> Parsed<Network> {
    let mut xml = quick_xml::Reader::from_str(text);
    let mut reader = Reader::default();
    loop {
        match xml
            .read_event()
            .map_err(|error| format!("its XML is broken ({error}): correct it"))?
        {
            Event::Start(element) => {
                let name = reader.open(&element)?;
                reader.path.push(name);
            }
            Event::Empty(element) => drop(reader.open(&element)?),
            Event::End(_) => drop(reader.path.pop()),
            Event::Text(content) => reader.text(content.xml10_content().trim()),
            Event::Eof => break,
            _ => {}
        }
    }
    match reader.graphs {
        _ if !reader.path.is_empty() => Err("its XML is cut short: copy all of it".into()),
        0 => Err("this is XML, but not GraphML: it has no <graph>".into()),
        1 => {
            reader.draft.without_unit_weights().finish("a GraphML or GEXF file", &Numbering::Sorted)
        }
        _ => Err("this file holds several graphs: keep one".into()),
    }
}

impl Reader {
    /// Takes an element's attributes, and gives its name.
    fn open(&mut self, element: &BytesStart) -> Read<String> {
        let name = element.local_name().as_ref().to_string();
        let attribute = |key: &str| Some(element.try_get_attribute(key).ok()??.value.to_string());
        let needed =
            |key| attribute(key).ok_or_else(|| format!("a <{name}> has no {key}: add one"));
        let has = |key, value: &str| attribute(key).is_some_and(|own| own == value);
        match &name[..] {
            "graph" => {
                self.graphs += usize::from(self.path.len() < 2);
                self.draft.has_arrows |=
                    has("edgedefault", "directed") || has("defaultedgetype", "directed");
            }
            "key" => {
                self.key = attribute("id").unwrap_or_default();
                match &attribute("attr.name").unwrap_or_default().to_lowercase()[..] {
                    "label" | "uid" => drop(self.label_keys.insert(self.key.clone())),
                    "weight" => drop(self.weight_keys.insert(self.key.clone())),
                    _ => {}
                }
            }
            "node" => {
                let label = attribute("label").map(Into::into);
                self.draft.nodes.push(Node { name: needed("id")?.into(), label });
            }
            "edge" => {
                let ends = [needed("source")?.into(), needed("target")?.into()];
                let weight = attribute("weight").or(self.default_weight.clone());
                self.draft.links.push(Link { ends, weight: weight.map(Into::into) });
                self.draft.has_arrows |= has("directed", "true") || has("type", "directed");
            }
            "hyperedge" => return Err("a link must join two nodes: remove the hyperedges".into()),
            "data" => self.key = attribute("key").unwrap_or_default(),
            _ => {}
        }
        Ok(name)
    }

    fn text(&mut self, value: &str) {
        let [.., parent, child] = &self.path[..] else { return };
        let is_weight = self.weight_keys.contains(&self.key);
        let slot = match (&parent[..], &child[..]) {
            _ if value.is_empty() => None,
            ("node", "data") if !self.label_keys.contains(&self.key) => None,
            // yEd keeps a node's label in an element of its own.
            ("node", "data") | (_, "NodeLabel") => {
                self.draft.nodes.last_mut().map(|node| &mut node.label)
            }
            ("edge", "data") if is_weight => {
                self.draft.links.last_mut().map(|link| &mut link.weight)
            }
            ("key", "default") if is_weight => {
                self.default_weight = Some(value.into());
                None
            }
            _ => None,
        };
        if let Some(slot) = slot {
            *slot = Some(value.to_string().into());
        }
    }
}
