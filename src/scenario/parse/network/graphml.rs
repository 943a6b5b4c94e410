//! GraphML, and Gephi's GEXF, whose nodes and edges are written the same way.

use super::Network;
use super::draft::{Draft, Numbering};
use crate::scenario::parse::refusal::Parsed;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

pub fn read(text: &str) -> Parsed<Network> {
    let (mut reader, mut draft) = (Reader::from_str(text), Draft::default());
    // The names of the open elements, and the ids of the keys for labels and weights.
    let (mut path, mut labels, mut weights) = (Vec::<String>::new(), Vec::new(), Vec::new());
    let (mut data_key, mut graphs, mut default_weight) = (None, 0, None);
    loop {
        let event = reader
            .read_event()
            .map_err(|error| format!("its XML is broken ({error}): correct it"))?;
        match &event {
            Event::Start(element) | Event::Empty(element) => {
                let name = element.local_name().as_ref().to_string();
                let needed = |key| {
                    attribute(element, key)
                        .ok_or_else(|| format!("a <{name}> has no {key}: add one"))
                };
                match &name[..] {
                    "graph" => graphs += usize::from(path.len() < 2),
                    "key" => {
                        data_key = attribute(element, "id");
                        match attribute(element, "attr.name")
                            .unwrap_or_default()
                            .to_lowercase()
                            .as_str()
                        {
                            "label" | "uid" if labels.len() < 8 => labels.extend(data_key.clone()),
                            "weight" if weights.len() < 8 => weights.extend(data_key.clone()),
                            _ => {}
                        }
                    }
                    "node" => draft
                        .nodes
                        .push((needed("id")?.into(), attribute(element, "label").map(Into::into))),
                    "edge" => {
                        let weight = attribute(element, "weight").or(default_weight.clone());
                        draft.links.push((
                            needed("source")?.into(),
                            needed("target")?.into(),
                            weight.map(Into::into),
                        ));
                    }
                    "hyperedge" => {
                        return Err("a link must join two nodes: remove the hyperedges".into());
                    }
                    "data" => data_key = attribute(element, "key"),
                    _ => {}
                }
                path.extend(matches!(event, Event::Start(_)).then_some(name));
            }
            Event::End(_) => drop(path.pop()),
            Event::Text(content) => {
                let value = content.xml10_content().trim().to_string();
                let is = |keys: &[String]| data_key.as_ref().is_some_and(|key| keys.contains(key));
                let inside = |parent: &str, child: &str| matches!(&path[..], [.., a, b] if a == parent && b == child);
                // yEd keeps a node's label in an element of its own.
                let is_label = inside("node", "data") && is(&labels)
                    || path.last().is_some_and(|name| name == "NodeLabel");
                match (draft.nodes.last_mut(), draft.links.last_mut()) {
                    _ if value.is_empty() => {}
                    (Some(node), _) if is_label => node.1 = Some(value.into()),
                    (_, Some(link)) if inside("edge", "data") && is(&weights) => {
                        link.2 = Some(value.into())
                    }
                    _ if inside("key", "default") && is(&weights) => default_weight = Some(value),
                    _ => {}
                }
            }
            Event::Eof => break,
            _ => {}
        }
    }
    match graphs {
        _ if !path.is_empty() => Err("its XML is cut short: copy all of it".into()),
        0 => Err("this is XML, but not GraphML: it has no <graph>".into()),
        1 => draft.without_unit_weights().finish("a GraphML or GEXF file", &Numbering::Sorted),
        _ => Err("this file holds several graphs: keep one".into()),
    }
}

fn attribute(element: &BytesStart, key: &str) -> Option<String> {
    Some(element.try_get_attribute(key).ok()??.value.to_string())
}
