//! Rows of words as an edge list or as neighbour lists.

use super::draft::{Draft, Numbering};
use super::rows::{Body, Row, is_link};
use super::{CURE, Network, choose, count};
use crate::scenario::parse::refusal::Parsed;
use crate::scenario::parse::text::Read;
use crate::text::excerpt;
use std::collections::HashSet;

const EDGES: &str = "an edge list";
const LISTS: &str = "neighbour lists";
const DOUBT: &str = "each line may be a link, or a list of neighbours";

pub fn read(body: &Body, rows: &[Row], numbering: &Numbering) -> Parsed<Network> {
    if let Some(row) = rows.iter().find(|row| row[0] == ":") {
        return Err(unclear(row).into());
    }
    if body.has_empty_tuple {
        return Err("one list is empty: put each node before its list, like {0: [1], 1: []}".into());
    }
    if !rows.is_empty() && rows.iter().all(|row| row.get(1) == Some(&":") && !is_link(row[0])) {
        let colons = rows.iter().any(|row| row[2..].contains(&":"));
        let rows: Vec<Row> = rows.iter().map(|row| without_colons(row)).collect();
        return finish(lists(&rows, body.weighted_lists || colons)?, LISTS, numbering);
    }
    if !rows.iter().flatten().any(|word| is_link(word)) {
        if let Some(row) =
            rows.iter().find(|row| row.contains(&":") && !matches!(row[..], [_, _, ":", _]))
        {
            return Err(unclear(row).into());
        }
        let rows: Vec<Row> = rows.iter().map(|row| without_colons(row)).collect();
        return plain(body, &rows, numbering, rows.len() > 1);
    }
    // Each row with its first word split at the dashes.
    let flattened = || -> Vec<Row> {
        rows.iter().map(|row| row[0].split('-').chain(row[1..].iter().copied()).collect()).collect()
    };
    match dashed(rows) {
        Ok(draft) => {
            let mut attempts = vec![(links(draft, numbering), "as paths")];
            // Programs print a node's neighbours as `0 -> 1 -> 2`.
            let may_be_lists = body.may_have_header && rows.iter().all(|row| row.len() == 1);
            if may_be_lists && is_symmetric(flattened().iter().map(|row| (row[0], &row[1..]))) {
                attempts.push((
                    finish(lists(&flattened(), false)?, LISTS, numbering),
                    "as neighbour lists",
                ));
            }
            choose("each line may be a path, or a list of neighbours", attempts)
        }
        Err(cure) => {
            let simple = |row: &Row| {
                row[0].matches('-').count() < 2
                    && !row[1..].iter().any(|word| is_link(word) || *word == ":")
            };
            if rows.iter().all(simple) {
                plain(body, &flattened(), numbering, true)
            } else {
                Err(cure.into())
            }
        }
    }
}

fn without_colons<'a>(row: &Row<'a>) -> Row<'a> {
    row.iter().copied().filter(|&word| word != ":").collect()
}

fn unclear(row: &[&str]) -> String {
    format!("in \"{}\" it is unclear which numbers are links: {CURE}", excerpt(&row.join(" ")))
}

/// Links such as `0-1`, `0-1:7` and `0-1-2`, and rows of one or two names.
fn dashed<'a>(rows: &[Row<'a>]) -> Read<Draft<'a>> {
    let mut draft = Draft::default();
    for row in rows {
        let mut rest = &row[..];
        if rest.len() < 3 && !rest.iter().any(|word| is_link(word)) {
            add_row(&mut draft, row);
            continue;
        }
        while let [path, after @ ..] = rest {
            let (weight, after) = match after {
                [":", weight, after @ ..] if path.matches('-').count() == 1 => {
                    (Some(*weight), after)
                }
                _ => (None, after),
            };
            if !is_link(path) {
                return Err(unclear(row));
            }
            for (a, b) in path.split('-').zip(path.split('-').skip(1)) {
                draft.link(a, b, weight);
            }
            rest = after;
        }
    }
    Ok(draft)
}

/// A node by itself, a link, or a link and its weight.
fn add_row<'a>(draft: &mut Draft<'a>, row: &Row<'a>) {
    match row.get(1) {
        Some(far) => draft.link(row[0], far, row.get(2).copied()),
        None => draft.node(row[0]),
    }
}

/// Rows without dashes or colons.
fn plain(
    body: &Body,
    rows: &[Row],
    numbering: &Numbering,
    may_have_weights: bool,
) -> Parsed<Network> {
    let widest = rows.iter().max_by_key(|row| row.len()).map_or(&[][..], |row| row);
    let heads: HashSet<&str> = rows.iter().map(|row| row[0]).collect();
    let ragged = rows.iter().any(|row| row.len() != widest.len());
    let mut attempts = Vec::new();

    let weighted = widest.len() == 3 && may_have_weights && rows.iter().all(|row| row.len() != 2);
    if widest.len() < 3 || weighted {
        let mut draft = Draft::default();
        rows.iter().for_each(|row| add_row(&mut draft, row));
        attempts.push((
            links(draft, numbering),
            if weighted { "as links with weights" } else { "as links" },
        ));
    }
    let closed = rows.iter().flatten().all(|word| heads.contains(word));
    let like_lists = closed || (ragged && widest.len() > 3) || (body.arrows && widest.len() > 2);
    if heads.len() == rows.len() && (rows.len() > 1 || body.arrows) && like_lists && !body.in_tuples
    {
        let as_lists = finish(lists(rows, false)?, LISTS, numbering);
        attempts.push((as_lists, "with each line as a node and its neighbours"));
    }
    let headless = match *numbering {
        Numbering::Listed(ids) if ids.len() == rows.len() => without_heads(rows, Some(ids)),
        Numbering::Exactly(nodes) if nodes == rows.len() => without_heads(rows, None),
        Numbering::Sorted => without_heads(rows, None),
        _ => Vec::new(),
    };
    // With a count or ids above them, lists that all agree with each other are no accident.
    if !headless.is_empty() && !matches!(numbering, Numbering::Sorted) {
        attempts.clear();
    }
    attempts.extend(
        headless.into_iter().map(|read| (read, "with each line as the next node's neighbours")),
    );
    let binary = rows
        .iter()
        .rev()
        .take_while(|row| row.len() > 2 && row.iter().all(|cell| ["0", "1"].contains(cell)));
    let cure = match binary.count() {
        height @ 2.. => format!(
            "this may be a matrix of {height} rows and {} columns, but a matrix must be square, \
             with at most the number of nodes and their ids above it",
            rows[rows.len() - 1].len()
        ),
        _ => unclear(widest),
    };
    attempts.push((Err(cure.into()), ""));
    choose(DOUBT, attempts)
}

/// The readings in which row i lists the neighbours of node i, and every link is listed twice.
pub fn without_heads(rows: &[Row], ids: Option<&[&str]>) -> Vec<Parsed<Network>> {
    let from =
        |first: usize| (first..first + rows.len()).map(|at| at.to_string()).collect::<Vec<_>>();
    let mut readings = Vec::new();
    let mut attempt = |heads: &[&str], numbering: Numbering| {
        if is_symmetric(heads.iter().copied().zip(rows.iter().map(|row| &row[..]))) {
            let rows: Vec<Row> =
                heads.iter().zip(rows).map(|(head, row)| [&[*head], &row[..]].concat()).collect();
            readings.extend(lists(&rows, false).map(|draft| finish(draft, LISTS, &numbering)));
        }
    };
    if let Some(ids) = ids {
        attempt(ids, Numbering::Listed(ids));
    }
    if rows.iter().flatten().all(|word| count(word).is_some_and(|node| node <= rows.len())) {
        for first in [0, 1] {
            let heads = from(first);
            let numbering =
                ids.map_or(Numbering::Sorted, |ids| Numbering::ListedByPlace(ids, first as i64));
            attempt(&heads.iter().map(String::as_str).collect::<Row>(), numbering);
        }
    }
    readings
}

/// Whether each node's neighbours list it too, and no node lists itself.
fn is_symmetric<'a>(lists: impl Iterator<Item = (&'a str, &'a [&'a str])>) -> bool {
    let mut pairs: Vec<_> =
        lists.flat_map(|(node, list)| list.iter().map(move |&far| (node, far))).collect();
    pairs.sort();
    pairs.iter().all(|&(a, b)| a != b && pairs.binary_search(&(b, a)).is_ok())
}

/// Each row is a node and its neighbours; if `weighted`, each neighbour is followed by a weight.
fn lists<'a>(rows: &[Row<'a>], weighted: bool) -> Read<Draft<'a>> {
    let mut draft = Draft::default();
    for row in rows {
        draft.node(row[0]);
        if row[1..].iter().any(|word| is_link(word)) || (weighted && row.len() % 2 == 0) {
            return Err(unclear(row));
        }
        for entry in row[1..].chunks(1 + usize::from(weighted)) {
            draft.link(row[0], entry[0], entry.get(1).copied());
        }
    }
    Ok(draft)
}

/// In an edge list, a node by itself must have no link: otherwise half a link may be missing.
fn links(draft: Draft, numbering: &Numbering) -> Parsed<Network> {
    let lone: HashSet<_> = draft.nodes.iter().map(|node| &node.name).collect();
    let both = draft.links.iter().flat_map(|link| &link.ends).find(|end| lone.contains(end));
    match both {
        Some(node) => {
            Err(format!("{} stands alone, but is in a link too: {CURE}", excerpt(node)).into())
        }
        None => finish(draft, EDGES, numbering),
    }
}

/// Each row as one link, even between a word and a number.
pub fn pairs(rows: &[Row]) -> Parsed<Network> {
    let mut draft = Draft::default();
    for row in rows {
        let names: Row = row.iter().flat_map(|word| word.split('-')).collect();
        let [a, b] = names[..] else { return Err(unclear(row).into()) };
        draft.link(a, b, None);
    }
    draft.finish(EDGES, &Numbering::Sorted)
}

/// Typed names must be all numbers or all words, so that a stray word never becomes a node.
pub fn finish(draft: Draft, form: &'static str, numbering: &Numbering) -> Parsed<Network> {
    let names = draft.names();
    let is_word = |name: &str| name.starts_with(char::is_alphabetic);
    let words = 2 * names.clone().filter(|name| is_word(name)).count() > names.clone().count();
    for name in names {
        let fault = match name.as_bytes() {
            _ if words && !is_word(name) => "is not a word, as the other nodes are",
            [b'0', b'0'..=b'9', ..] => "starts with a zero",
            _ if !words && count(name).is_none() => "is not a whole number from 0 up",
            _ => continue,
        };
        return Err(format!("node \"{}\" {fault}: {CURE}", excerpt(name)).into());
    }
    draft.finish(form, numbering)
}
