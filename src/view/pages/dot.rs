//! The network in Graphviz's DOT, written so that Hustings reads it back as the same network.

use crate::{Error, Result, Scenario};

/// More than this would keep the page waiting.
const MAX_ITEMS: u64 = 100_000;

pub fn write(scenario: &Scenario) -> Result<String> {
    let topology = &scenario.setup().topology;
    if u64::from(topology.nodes()) + topology.links() > MAX_ITEMS {
        let limit = "A DOT file can have up to 100,000 nodes and links together.";
        return Err(Error::new("", format!("{limit} Choose a smaller network.")));
    }
    let labels = scenario.label_values();
    let positions = scenario.positions();
    // Labels that only repeat the nodes' names are read as no labels, unless the names start with P.
    let prefix = if labels.iter().copied().eq(0..labels.len() as i64) { "P" } else { "n" };
    let mut lines = vec!["node [shape=circle]".to_string()];
    if positions.is_some() {
        lines.push("layout=neato; inputscale=72".into());
    }
    lines.extend(
        scenario.given().exercise.prompt.as_ref().map(|prompt| format!("label={}", quoted(prompt))),
    );
    for (node, label) in labels.iter().enumerate() {
        // Graphviz's y axis points up.
        let pin = |[x, y]: [u32; 2]| format!(", pos=\"{x},{}!\"", -i64::from(y));
        let pin = positions.as_ref().map(|spots| pin(spots[node])).unwrap_or_default();
        lines.push(format!("{prefix}{node} [label=\"{label}\"{pin}]"));
    }
    // Graphviz's own `weight` pulls nodes together and cannot be negative, so a weight is a label.
    for (at, (a, b)) in topology.edges().enumerate() {
        let weight =
            topology.listed_weights().map(|weights| format!(" [label=\"{}\"]", weights[at]));
        lines.push(format!("{prefix}{a} -- {prefix}{b}{}", weight.unwrap_or_default()));
    }
    Ok(format!("graph network {{\n  {};\n}}\n", lines.join(";\n  ")))
}

/// Graphviz gives a meaning to backslashes and to HTML entities, even between quotes.
fn quoted(text: &str) -> String {
    let text = text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", text.replace('\n', "\\n").replace(char::is_control, " "))
}
