//! Edge lists that say what their columns are: CSV with a header, as Gephi saves it, and DIMACS.

use super::draft::{Draft, Numbering};
use super::{Network, count, titles};
use crate::scenario::parse::cells::Table;
use crate::scenario::parse::refusal::Parsed;
use crate::scenario::parse::text::{is_comment, tokens};
use crate::text::{excerpt, joined};
use std::collections::HashSet;

const SOURCES: &[&str] = &["source", "from", "src", "node1", "vertex1", "nodea", "start", "u"];
const TARGETS: &[&str] =
    &["target", "to", "dst", "dest", "destination", "node2", "vertex2", "nodeb", "end", "v"];
const WEIGHTS: &[&str] = &["weight", "cost", "length", "distance", "w", "value"];

pub fn with_header(text: &str) -> Option<Parsed<Network>> {
    let is_word = |cell: &str| cell.starts_with(char::is_alphabetic);
    let is_cell = |c: char| c.is_alphanumeric() || ",;\t \"_".contains(c);
    if let [a, b] = tokens(text).take(3).collect::<Vec<_>>()[..]
        && is_word(a)
        && is_word(b)
        && text.chars().all(is_cell)
    {
        let link = excerpt(&format!("{a}-{b}"));
        let cure =
            format!("it may be a header with no rows: add them, or write one link as {link}");
        return Some(Err(cure.into()));
    }
    // `u v` is a header only above numbers; above letters it is a link.
    let numeric = text
        .lines()
        .last()?
        .trim_start_matches(['"', ' '])
        .starts_with(|c: char| c.is_ascii_digit());
    let sources = &SOURCES[..SOURCES.len() - usize::from(!numeric)];
    let ends = |table: &Table| table.column(sources).zip(table.column(TARGETS));
    let is_header = |table: &Table| {
        let is_data = |cell: &String| {
            count(cell).is_some() || cell.contains(['{', '\'']) || cell.starts_with(['[', '('])
        };
        ends(table).is_some() && !table.header.iter().any(is_data)
    };
    let table = Table::find(text, is_header)?;
    let (source, target) = ends(&table)?;
    // Nodes may be called start and end, and then no line here is a header.
    let ends = table.rows.iter().flat_map(|row| [row.get(source), row.get(target)]).flatten();

    let header = [&table.header[source][..], &table.header[target][..]];
    let is_link_above = |line: &String| {
        let is_like_a_row = titles::signs(line) == titles::signs(text.lines().last().unwrap_or(""));
        !numeric && is_like_a_row && tokens(line).count() == table.header.len()
    };
    let nodes = HashSet::<&str>::from_iter(ends.filter(|name| is_word(name)));
    if header.iter().any(|name| nodes.contains(name)) || table.titles.iter().any(is_link_above) {
        return None;
    }
    if table.rows.is_empty() {
        return Some(Err("it has a header but no rows: add the links below it".into()));
    }
    // A title such as `Roads from Oslo to Rome` has more words than any row has cells.
    if table.rows.iter().all(|row| row.len() + 1 < table.header.len()) {
        return None;
    }
    // An unknown name for the only other column still names a weight, unless Gephi uses it.
    let other = (0..3).find(|at| ![source, target].contains(at)).filter(|&at| {
        table.header.len() == 3
            && at == 2
            && table.column(&["id", "type", "key", "index"]).is_none()
            && table
                .rows
                .iter()
                .all(|row| row.get(at).is_some_and(|cell| cell.parse::<f64>().is_ok()))
    });
    let weight = table.column(WEIGHTS).or(other);
    let empty = |row: &&csv::StringRecord| {
        [source, target].iter().any(|&at| row.get(at).is_none_or(str::is_empty))
    };
    if let Some(row) = table.uneven_row().or_else(|| table.rows.iter().find(empty)) {
        let row = excerpt(&joined(row, ","));
        return Some(Err(format!("the row \"{row}\" does not fit the header: correct it").into()));
    }
    let mut draft = Draft::default();
    for row in &table.rows {
        let weight = weight.and_then(|at| row.get(at)).filter(|cell| !cell.is_empty());
        draft.link(&row[source], &row[target], weight);
    }
    // Gephi has a column that says whether each link is directed.
    let kind = table.column(&["type"]);
    draft.has_arrows =
        kind.is_some_and(|at| table.rows.iter().any(|row| row.get(at) == Some("directed")));
    let read =
        super::edges::finish(draft.without_unit_weights(), "a table of links", &Numbering::Sorted);
    Some(read.map(|mut network| {
        network.skipped = table.skipped(text, &[Some(source), Some(target), weight, kind]);
        network
    }))
}

/// `p edge 4 3`, then `e 1 2` or `a 1 2 7` for each link. Lines that start with `c` are comments.
pub fn dimacs(text: &str) -> Option<Parsed<Network>> {
    let rows = text.lines().filter(|line| !is_comment(line));
    let mut rows = rows.filter(|line| tokens(line).next() != Some("c"));
    let ["p", _, nodes, links] = tokens(rows.next()?).take(5).collect::<Vec<_>>()[..] else {
        return None;
    };
    let nodes = count(nodes)?;
    let links = count(links)?;
    let read = || {
        let mut draft = Draft::default();
        for row in rows {
            draft.has_arrows |= tokens(row).next() == Some("a");
            match tokens(row).collect::<Vec<_>>()[..] {
                ["e" | "a", a, b] | [a, b] if count(a).is_some() => draft.link(a, b, None),
                ["e" | "a", a, b, weight] => draft.link(a, b, Some(weight)),
                _ => {
                    return Err(
                        format!("\"{}\" is not a DIMACS link like e 1 2", excerpt(row)).into()
                    );
                }
            }
        }
        let network = draft.finish("a DIMACS file", &Numbering::Range(1, nodes))?;
        let listed = draft.links.len();
        // Some files count each link once for each direction.
        if ![listed, 2 * listed, network.graph.links() as usize].contains(&links) {
            return Err(format!(
                "its p line counts {links} links, but it lists {listed}: it may be cut short"
            )
            .into());
        }
        Ok(network)
    };
    Some(read())
}
