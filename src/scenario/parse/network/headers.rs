//! The lines that many files put above their links: `n`, `n m`, or `n` and then the ids.

use super::draft::Numbering;
use super::rows::{Body, Row, is_link};
use super::{Network, choose, count, edges};
use crate::scenario::parse::refusal::Parsed;
use crate::text::excerpt;

const AS_A_COUNT: &str = "with the first line as a count";

pub fn read(body: &Body, rows: &[Row]) -> Parsed<Network> {
    let whole = || edges::read(body, rows, &Numbering::Sorted);
    let [first, below @ ..] = rows else { return whole() };
    if !body.may_have_header || below.is_empty() {
        return whole();
    }
    let Some((nodes, links, rest)) = counts(first, below) else {
        // The ids without a count, and then each node's neighbours.
        let lists = (below.len() == first.len()).then(|| edges::without_heads(below, Some(first)));
        return lists.into_iter().flatten().find(Result::is_ok).unwrap_or_else(whole);
    };
    let doubt =
        format!("\"{}\" may count the nodes, or be part of the network", excerpt(&first.join(" ")));

    let mut attempts = Vec::new();
    if let Some((ids, rest)) = ids(rest, nodes).filter(|_| first.len() == 1) {
        let network = with_ids(body, &ids, rest);
        // A row this long is not a link, and with such ids it is not a list of neighbours.
        let large_ids = !ids.iter().all(|id| count(id).is_some_and(|id| id <= nodes));
        if nodes > 3 && (network.is_ok() || large_ids) {
            return network;
        }
        attempts.push((network, "with the second line as the ids"));
    }

    let counts_rows = links.is_none_or(|links| links == rest.len());
    match edges::read(body, rest, &Numbering::Exactly(nodes)) {
        Ok(network) if counts_rows || links == Some(network.graph.links() as usize) => {
            attempts.push((Ok(network), AS_A_COUNT));
            attempts.extend(
                may_be_a_link(first, rest).then(|| (whole(), "with the first line as a link")),
            );
        }
        Err(refusal) if counts_rows && !refusal.readings.is_empty() => return Err(refusal),
        _ if attempts.iter().any(|attempt| attempt.0.is_ok()) => {}
        _ => {
            // The counts do not fit: they may be wrong, or include nodes without links.
            let from = |start| edges::read(body, rest, &Numbering::Range(start, nodes));
            let mut fitting = vec![
                (from(0), "with the first line as a count, and nodes from 0"),
                (from(1), "with the first line as a count, and nodes from 1"),
            ];
            fitting.retain(|attempt| counts_rows && attempt.0.is_ok());
            let is_apart =
                first.iter().all(|word| !rest.iter().flatten().any(|other| other == word));
            if fitting.is_empty() && is_apart && nodes > 1 && rest.len() > 1 {
                let without = edges::read(body, rest, &Numbering::Sorted).ok();
                fitting.extend(without.map(|network| (Ok(network), "without the first line")));
            }
            attempts.splice(
                0..0,
                fitting.into_iter().chain([(whole(), "with the first line as part of it")]),
            );
        }
    }
    choose(&doubt, attempts)
}

/// What would be the numbers of nodes and links, and the rows after them.
fn counts<'a, 'b>(
    first: &Row,
    below: &'b [Row<'a>],
) -> Option<(usize, Option<usize>, &'b [Row<'a>])> {
    let numbers: Vec<usize> = first.iter().map(|word| count(word)).collect::<Option<_>>()?;
    match (&numbers[..], below) {
        (&[nodes], [second, rest @ ..])
            if matches!(second[..], [links] if count(links) == Some(rest.len()))
                && rest.first().is_some_and(|row| row.len() > 1 || is_link(row[0])) =>
        {
            Some((nodes, Some(rest.len()), rest))
        }
        (&[nodes], _) => Some((nodes, None, below)),
        (&[nodes, links], _) => Some((nodes, Some(links), below)),
        // Matrix Market: rows, columns and entries.
        (&[nodes, columns, links], _) if nodes == columns => Some((nodes, Some(links), below)),
        _ => None,
    }
}

/// `count` ids in one row or one column, and the rows after them.
fn ids<'a, 'b>(rows: &'b [Row<'a>], count: usize) -> Option<(Row<'a>, &'b [Row<'a>])> {
    let height = if rows.first()?.len() == count { 1 } else { count };
    let (above, rest) = rows.split_at_checked(height)?;
    let ids = above.concat();
    let plain = ids.iter().all(|id| !is_link(id) && *id != ":");
    (ids.len() == count && count > 1 && plain && !rest.is_empty()).then_some((ids, rest))
}

/// Links between the listed ids. They may name a node by its id, or by its place in the list.
fn with_ids(body: &Body, ids: &[&str], rows: &[Row]) -> Parsed<Network> {
    match edges::read(body, rows, &Numbering::Listed(ids)) {
        // With three nodes, rows of three would pass for weighted links too easily.
        Err(refusal)
            if refusal.readings.is_empty()
                && (ids.len() > 3 || rows.iter().all(|row| row.len() != 3)) =>
        {
            let from = |start| edges::read(body, rows, &Numbering::ListedByPlace(ids, start));
            let attempts = vec![
                (Err(refusal), ""),
                (from(0), "counting the ids from 0"),
                (from(1), "counting the ids from 1"),
            ];
            choose("the links do not use the ids", attempts)
        }
        read => read,
    }
}

/// Whether `n m` would be one more link like the others, as `4 3` is above `3 2`, `2 1`, `1 4`.
fn may_be_a_link(first: &Row, rest: &[Row]) -> bool {
    let descends = |row: &Row| row.len() == 2 && count(row[0]) > count(row[1]);
    let repeats = |row: &Row| first.iter().all(|end| row.contains(end));
    descends(first)
        && rest.iter().all(|row| row.len() == 2)
        && rest.iter().any(descends)
        && !rest.iter().any(repeats)
}
