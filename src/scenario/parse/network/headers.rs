//! The lines that many files put above their links: `n`, `n m`, or `n` and then the ids.

use super::draft::Numbering;
use super::rows::{Body, Row, is_link};
use super::{Network, choose, count, edges};
use crate::scenario::parse::refusal::Parsed;
use crate::text::excerpt;

pub fn read(body: &Body, rows: &[Row]) -> Parsed<Network> {
    let plain = || edges::read(body, rows, &Numbering::Sorted);
    let counts: Option<Vec<usize>> =
        rows.first().and_then(|row| row.iter().map(|word| count(word)).collect());
    let (nodes, links, rest) =
        match counts.as_deref().filter(|_| body.may_have_header && rows.len() > 1) {
            Some(&[nodes])
                if rows[1].len() == 1
                    && rows.len() > 2
                    && count(rows[1][0]) == Some(rows.len() - 2)
                    && rows[2].len() > 1 =>
            {
                (nodes, Some(rows.len() - 2), &rows[2..])
            }
            Some(&[nodes]) => (nodes, None, &rows[1..]),
            Some(&[nodes, links]) => (nodes, Some(links), &rows[1..]),
            Some(ids) if rows.len() == ids.len() + 1 => {
                let with_ids = edges::without_heads(&rows[1..], Some(&rows[0]));
                return with_ids.into_iter().find(Result::is_ok).unwrap_or_else(plain);
            }
            _ => return plain(),
        };
    let first = excerpt(&rows[0].join(" "));
    let doubt = format!("\"{first}\" may count the nodes, or be part of the network");

    let mut attempts = Vec::new();
    if let Some((ids, rest)) = ids(rest, nodes).filter(|_| rows[0].len() == 1) {
        let by_id = edges::read(body, rest, &Numbering::Listed(&ids));
        let by_place = |first| edges::read(body, rest, &Numbering::ListedByPlace(&ids, first));
        let with_ids = match by_id {
            Err(refusal) if refusal.readings.is_empty() => {
                let from = [
                    (by_place(0), "counting the ids from 0"),
                    (by_place(1), "counting the ids from 1"),
                ];
                let attempts = [(Err(refusal), "")].into_iter().chain(from).collect();
                choose("the links do not use the ids", attempts)
            }
            read => read,
        };
        // No edge list has a row this long.
        if nodes > 3
            && (with_ids.is_ok() || !ids.iter().all(|id| count(id).is_some_and(|id| id <= nodes)))
        {
            return with_ids;
        }
        attempts.push((with_ids, "with the second line as the ids"));
    }

    let exact = edges::read(body, rest, &Numbering::Exactly(nodes));
    let fits = |network: &Network| {
        links.is_none_or(|links| links == rest.len() || links as u64 == network.graph.links())
    };
    let as_count = "with the first line as a count";
    match exact {
        Ok(network) if fits(&network) => {
            attempts.push((Ok(network), as_count));
            if rows[0].len() == 2 && may_be_a_link(&rows[0], rest) {
                attempts.push((plain(), "with the first line as a link"));
            }
        }
        Err(refusal)
            if !refusal.readings.is_empty() && links.is_none_or(|links| links == rest.len()) =>
        {
            return Err(refusal);
        }
        exact => {
            if attempts.iter().any(|attempt| attempt.0.is_ok()) {
                return choose(&doubt, attempts);
            }
            attempts.insert(0, (plain(), "with the first line as part of it"));
            if links.is_none_or(|links| links == rest.len()) {
                let from = |first| edges::read(body, rest, &Numbering::Range(first, nodes));
                attempts.push((from(0), "with the first line as a count, and nodes from 0"));
                attempts.push((from(1), "with the first line as a count, and nodes from 1"));
            } else if rows[0].iter().all(|word| !rest.iter().flatten().any(|other| other == word))
                || links > Some(nodes) && !rest.iter().flatten().any(|other| *other == rows[0][1])
            {
                // The count of links is wrong, but as a link this line would hang off the rest.
                attempts.push((exact, as_count));
            }
        }
    }
    choose(&doubt, attempts)
}

/// `count` ids in one row or one column, and the rows after them.
fn ids<'a, 'b>(rows: &'b [Row<'a>], count: usize) -> Option<(Row<'a>, &'b [Row<'a>])> {
    let height = if rows.first()?.len() == count { 1 } else { count };
    let (above, rest) = rows.split_at_checked(height)?;
    let ids = above.concat();
    let plain = ids.iter().all(|id| !is_link(id) && *id != ":");
    (ids.len() == count && count > 1 && plain && !rest.is_empty()).then_some((ids, rest))
}

/// Whether `n m` would be one more link like the others, as `4 3` is above `3 2`, `2 1`, `1 4`.
fn may_be_a_link(first: &Row, rest: &[Row]) -> bool {
    let descends = |row: &Row| row.len() == 2 && count(row[0]) > count(row[1]);
    let repeats = |row: &Row| row.contains(&first[0]) && row.contains(&first[1]);
    descends(first)
        && rest.iter().all(|row| row.len() == 2)
        && rest.iter().any(descends)
        && !rest.iter().any(repeats)
}
