//! Graphviz's DOT.

use super::Network;
use super::draft::{Draft, Numbering, Word};
use crate::scenario::parse::refusal::Parsed;
use crate::scenario::parse::text::Read;
use graphviz_rust::dot_structures::{Attribute, EdgeTy, Graph, GraphAttributes, Id, Stmt, Vertex};

/// The parser takes twice as long to find a mistake for each level of braces.
const MAX_DEPTH: usize = 5;
/// `{a b} -- {c d}` makes more links than it has words.
const MAX_LINKS: usize = 1 << 22;

/// Whether the first words, after any comments, are `graph {`, `strict digraph G {` or the like.
pub fn is_dot(text: &str) -> bool {
    let mut text = text;
    while let Some(end) = comment_end(text) {
        text = text[end..].trim_start();
    }
    let Some((head, rest)) = text.split_once('{') else { return false };
    let head = head.strip_prefix("strict").unwrap_or(head).trim_start();
    let name = head.strip_prefix("di").unwrap_or(head).strip_prefix("graph").map(str::trim);
    let is_name =
        |name: &str| name.starts_with('"') || name.chars().all(|c| c.is_alphanumeric() || c == '_');
    name.is_some_and(is_name)
        && (!rest.trim_start().starts_with(['{', '('])
            || rest.contains("--")
            || rest.contains("->"))
}

/// The length of the comment that `text` starts with.
fn comment_end(text: &str) -> Option<usize> {
    let end = |mark: &str| text[1..].find(mark).map_or(text.len(), |at| 1 + at + mark.len());
    match () {
        _ if text.starts_with("/*") => Some(end("*/")),
        _ if text.starts_with("//") || text.starts_with('#') => Some(end("\n")),
        _ => None,
    }
}

pub fn read(text: &str) -> Parsed<Network> {
    let graph = graphviz_rust::parse(&with_keywords(text)?).map_err(|error| {
        let line = error.split_once("--> ").and_then(|parts| parts.1.split(':').next());
        format!("this DOT file cannot be read at line {}: correct it", line.unwrap_or("1"))
    })?;
    let (Graph::Graph { stmts, .. } | Graph::DiGraph { stmts, .. }) = &graph;
    let mut draft = Draft::default();
    add(stmts, None, &mut draft)?;
    draft.finish("a DOT file", &Numbering::Sorted)
}

/// Writes the `subgraph` that DOT lets `a -- {b c}` leave out, but the parser needs.
fn with_keywords(text: &str) -> Read<String> {
    let (mut full, mut rest, mut depth) = (String::new(), text, 0);
    // Words since the last `subgraph`.
    let mut since = usize::MAX;
    while let Some(first) = rest.chars().next() {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let mut escaped = false;
        let mut closes = |c: char| {
            let was_escaped = escaped;
            escaped = c == '\\' && !was_escaped;
            c == '"' && !was_escaped
        };
        let comment = comment_end(rest);
        let length = match first {
            '"' => rest[1..].find(&mut closes).map_or(rest.len(), |at| at + 2),
            _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            _ => comment.unwrap_or(first.len_utf8()),
        };
        let token = &rest[..length];
        if token == "{" && depth > 0 && since > 1 {
            full += " subgraph ";
        }
        match token {
            "subgraph" => since = 0,
            "{" => (depth, since) = (depth + 1, usize::MAX),
            "}" => depth -= usize::from(depth > 0),
            _ if first.is_whitespace() || comment.is_some() => {}
            _ => since = since.saturating_add(1),
        }
        if depth > MAX_DEPTH {
            return Err(format!("its braces are nested more than {MAX_DEPTH} deep: simplify it"));
        }
        // The parser knows only English letters in a name without quotes.
        let quote = if is_word(first) && !token.is_ascii() { "\"" } else { "" };
        full.extend([quote, if token == "\r" { " " } else { token }, quote]);
        rest = &rest[length..];
    }
    Ok(full)
}

/// Adds the statements' nodes and links. `weight` is the one that `edge [weight=…]` has set.
fn add<'a>(statements: &'a [Stmt], mut weight: Option<&'a str>, draft: &mut Draft<'a>) -> Read<()> {
    for statement in statements {
        match statement {
            Stmt::Node(node) => {
                let label = attribute(&node.attributes, "label").filter(|&label| label != "\\N");
                // Graphviz's converters keep another format's labels as `name`.
                let label = label.or(attribute(&node.attributes, "name"));
                draft.nodes.push((name(&node.id.0).into(), label.map(Into::into)));
            }
            Stmt::Subgraph(subgraph) => add(&subgraph.stmts, weight, draft)?,
            Stmt::GAttribute(GraphAttributes::Edge(attributes)) => {
                weight = attribute(attributes, "weight").or(weight);
            }
            Stmt::Edge(edge) => {
                let vertices = match &edge.ty {
                    EdgeTy::Pair(a, b) => vec![a, b],
                    EdgeTy::Chain(chain) => chain.iter().collect(),
                };
                // Drawings show a weight as the link's label.
                let drawn = attribute(&edge.attributes, "label")
                    .filter(|label| label.parse::<f64>().is_ok());
                let own = attribute(&edge.attributes, "weight").or(drawn).or(weight);
                let mut before: Vec<Word> = Vec::new();
                for vertex in vertices {
                    let nodes = ends(vertex, weight, draft)?;
                    if draft.links.len().saturating_add(before.len().saturating_mul(nodes.len()))
                        > MAX_LINKS
                    {
                        return Err(
                            "that is over the limit of 4,194,304 links in a DOT file".into()
                        );
                    }
                    for a in &before {
                        draft.links.extend(
                            nodes.iter().map(|b| (a.clone(), b.clone(), own.map(Into::into))),
                        );
                    }
                    before = nodes;
                }
            }
            Stmt::Attribute(_) | Stmt::GAttribute(_) => {}
        }
    }
    Ok(())
}

/// The nodes at one end of an edge statement.
fn ends<'a>(
    vertex: &'a Vertex,
    weight: Option<&'a str>,
    draft: &mut Draft<'a>,
) -> Read<Vec<Word<'a>>> {
    let subgraph = match vertex {
        Vertex::N(node) => return Ok(vec![name(&node.0).into()]),
        Vertex::S(subgraph) => subgraph,
    };
    let (nodes, links) = (draft.nodes.len(), draft.links.len());
    add(&subgraph.stmts, weight, draft)?;
    let linked = draft.links[links..].iter().flat_map(|link| [&link.0, &link.1]);
    Ok(draft.nodes[nodes..].iter().map(|node| &node.0).chain(linked).cloned().collect())
}

fn attribute<'a>(attributes: &'a [Attribute], key: &str) -> Option<&'a str> {
    attributes
        .iter()
        .rfind(|attribute| name(&attribute.0) == key)
        .map(|attribute| name(&attribute.1))
}

fn name(id: &Id) -> &str {
    match id {
        Id::Escaped(quoted) => &quoted[1..quoted.len() - 1],
        Id::Html(text) | Id::Plain(text) | Id::Anonymous(text) => text,
    }
}
