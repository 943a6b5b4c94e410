//! Networks that are listed link by link: typed, pasted, or saved by a graph tool.
//!
//! Each format's reader fills a `Draft` with names, and `draft.rs` numbers the nodes.

mod dot;
mod draft;
mod edges;
mod gml;
mod graphml;
mod headers;
mod json;
mod listed;
mod matrix;
mod names;
mod rows;
mod tables;
mod titles;

pub use dot::is_dot;
pub use listed::Network;

use super::refusal::{Parsed, Refusal};
use super::text;
use crate::scenario::MAX_FILE_BYTES;
use draft::Numbering;

const CURE: &str = "write links like 0-1,1-2";

/// Reads DOT, GML, GraphML or JSON, or gives `None` if `raw` is none of them. In these formats,
/// unlike in typed text, upper and lower case are different.
pub fn read_file(raw: &str) -> Option<Parsed<Network>> {
    let text = text::unwrapped(raw);
    let read = match () {
        _ if text.starts_with('<') => graphml::read,
        _ if gml::is_gml(text) => gml::read,
        _ if dot::is_dot(text) => dot::read,
        _ => return json::parsed(text).map(|value| json::read(&value?)),
    };
    Some(within_limit(text).and_then(|()| read(text)))
}

/// Reads an edge list, neighbour lists or a matrix, from plain text. `prefixed` says that the text
/// came after `graph:`.
pub fn read_text(text: &str, prefixed: bool) -> Parsed<Network> {
    let as_in_a_link = prefixed && !text.contains('\n');
    // The clean form of a network may be longer than the file that it came from.
    if !as_in_a_link || text.len() > 8 * MAX_FILE_BYTES {
        within_limit(text)?;
    }
    if let Some(network) = tables::dimacs(text).or_else(|| tables::with_header(text)) {
        return network;
    }
    let read = |lines: &[String]| {
        let body = rows::Body::new(lines, text.contains("->") || text.contains('→'));
        let rows = body.rows();
        match matrix::read(&rows) {
            Some(network) => network,
            None if as_in_a_link => edges::read(&body, &rows, &Numbering::Places),
            None => headers::read(&body, &rows),
        }
    };
    let titles::Lines { data, doubtful } = titles::read(text);
    let Some((title, _)) = doubtful.first() else { return read(&data) };
    let doubt = format!("\"{}\" may be a title or a link", crate::text::excerpt(title));
    let all: Vec<_> = doubtful.into_iter().map(|line| line.1).chain(data.iter().cloned()).collect();
    choose(&doubt, vec![(read(&data), "without that line"), (read(&all), "with it")])
}

fn within_limit(text: &str) -> Parsed<()> {
    match text.len() > MAX_FILE_BYTES {
        true => Err("that is over the 16 MB limit of a listed network".into()),
        false => Ok(()),
    }
}

/// The one network that the attempts give. If they give several, a refusal that offers each; if
/// none, the first attempt's refusal.
fn choose(doubt: &str, attempts: Vec<(Parsed<Network>, &str)>) -> Parsed<Network> {
    let (mut networks, mut refusals) = (Vec::<(Network, &str)>::new(), Vec::new());
    for (attempt, how) in attempts {
        match attempt {
            Ok(network) if networks.iter().any(|known| known.0.clean == network.clean) => {}
            Ok(network) => networks.push((network, how)),
            Err(refusal) => refusals.push(refusal),
        }
    }
    let further: Vec<_> = refusals.iter().flat_map(|refusal| refusal.readings.clone()).collect();
    match networks.len() {
        0 => {
            let at = refusals.iter().position(|refusal| !refusal.readings.is_empty());
            Err(refusals.swap_remove(at.unwrap_or(0)))
        }
        1 if further.is_empty() => Ok(networks.remove(0).0),
        _ => {
            let readings = networks.iter().map(|(network, how)| network.reading(how));
            Err(Refusal::ambiguous(doubt, readings.chain(further).collect()))
        }
    }
}

/// A number that counts nodes or links.
fn count(word: &str) -> Option<usize> {
    text::integer(word).ok()?.try_into().ok()
}
