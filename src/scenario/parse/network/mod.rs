//! Networks that are listed link by link: typed, pasted, or saved by a graph tool.
//!
//! Each format's reader fills a `Draft` with names, and `draft.rs` numbers the nodes.

mod dot;
mod dot_tokens;
mod draft;
mod edges;
mod gml;
mod graphml;
mod headers;
mod json;
mod lines;
mod listed;
mod matrix;
mod names;
mod pajek;
mod rows;
mod tables;
mod titles;
mod tuples;

pub use listed::Network;

use super::refusal::{Parsed, Refusal};
use super::text;
use crate::scenario::MAX_FILE_BYTES;
use crate::text::excerpt;
use draft::Numbering;
use lines::Lines;

const CURE: &str = "write links like 0-1,1-2";

/// The reader of the graph tool's format that `text` is in, if it is in one.
fn reader(text: &str) -> Option<fn(&str) -> Parsed<Network>> {
    if graphml::is_xml(text) {
        Some(graphml::read)
    } else if gml::is_gml(text) {
        Some(gml::read)
    } else if dot::is_dot(text) {
        Some(dot::read)
    } else if pajek::is_pajek(text) {
        Some(pajek::read)
    } else {
        None
    }
}

/// Whether `raw` is DOT, GML, GraphML, GEXF or Pajek, even with a mistake in it.
#[cfg(feature = "web")]
pub fn is_file(raw: &str) -> bool {
    reader(text::unwrapped(raw)).is_some()
}

/// Reads one of those, or JSON. In these formats, unlike in typed text, upper and lower case are
/// different.
pub fn read_file(raw: &str) -> Option<Parsed<Network>> {
    let text = text::unwrapped(raw);
    match reader(text) {
        Some(read) => Some(within_limit(text).and_then(|()| read(text))),
        None if tuples::has_tuple_keys(text) => None,
        None => json::parsed(text).map(|value| json::read(&value?)),
    }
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
    let has_arrows = text.contains('→') || text.contains("->") || text.contains("=>");
    let is_one_way = has_arrows
        && ["->", "=>", "→"].iter().any(|arrow| {
            let data = text.lines().filter(|line| !text::is_comment(line));
            data.flat_map(|line| line.rsplit(arrow).skip(1))
                .any(|before| !before.trim_end_matches('-').ends_with('<'))
        });
    let read = |lines: &[String]| {
        if let Some(network) = tuples::read(lines) {
            return network;
        }
        let body = rows::Body::new(lines, has_arrows);
        let rows = body.rows();
        match matrix::read(&rows) {
            Some(network) => network,
            None if as_in_a_link => edges::read(&body, &rows, &Numbering::Places),
            None => headers::read(&body, &rows),
        }
    };
    with_or_without_titles(lines::read(text), &read).map(|network| network.with_arrows(is_one_way))
}

/// A doubtful line is a title if the network cannot be read with it. If it can, the user chooses.
fn with_or_without_titles(
    lines: Lines,
    read: &dyn Fn(&[String]) -> Parsed<Network>,
) -> Parsed<Network> {
    let Lines { data, doubtful, skipped } = lines;
    // The network with the last `count` of the doubtful lines.
    let with = |count: usize| {
        let taken = &doubtful[doubtful.len() - count..];
        let all =
            Vec::from_iter(taken.iter().map(|line| line.data.clone()).chain(data.iter().cloned()));
        let mut network = if taken.iter().any(|line| line.is_mixed) {
            edges::pairs(&rows::Body::new(&all, false).rows())?
        } else {
            read(&all)?
        };
        network.skipped = skipped.clone();
        network.skipped.lines.retain(|line| taken.iter().all(|it| it.written != *line));
        Ok(network)
    };
    let Some(nearest) = doubtful.last() else { return with(0) };
    let mut with_titles = with(1);
    if with_titles.is_ok() && doubtful.len() > 1 {
        with_titles = with(doubtful.len()).or(with_titles);
    }
    match (with(0), with_titles) {
        // The line only names the nodes.
        (Ok(without), Ok(with)) if without.clean == with.clean => Ok(with),
        (without, with) => {
            let doubt = format!("\"{}\" may be a title or a link", excerpt(&nearest.written));
            choose(&doubt, vec![(without, "without that line"), (with, "with it")])
        }
    }
}

fn within_limit(text: &str) -> Parsed<()> {
    if text.len() > MAX_FILE_BYTES {
        return Err("that is over the 16 MB limit of a listed network".into());
    }
    Ok(())
}

/// The one network that the attempts give. If they give several, a refusal that offers each; if
/// none, the first attempt's refusal.
fn choose(doubt: &str, attempts: Vec<(Parsed<Network>, &str)>) -> Parsed<Network> {
    let mut networks = Vec::<(Network, &str)>::new();
    let mut refusals = Vec::new();
    for (attempt, how) in attempts {
        match attempt {
            Ok(network) if networks.iter().any(|(known, _)| known.clean == network.clean) => {}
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
