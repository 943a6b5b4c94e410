//! Adjacency matrices: alone, or with a count, a row of ids, or a name before each row.

use super::draft::is_one;
use super::names::Names;
use super::rows::Row;
use super::{Network, count};
use crate::scenario::parse::refusal::Parsed;
use crate::scenario::parse::text;

/// `None` if the rows do not end in a square of numbers that can be an adjacency matrix.
pub fn read(rows: &[Row]) -> Option<Parsed<Network>> {
    let last = rows.last()?;
    let packed =
        last.len() == 1 && last[0].len() > 2 && last[0].bytes().all(|b| b"01".contains(&b));
    let width =
        if packed { last[0].len() } else { last.iter().filter(|&&word| word != ":").count() };
    [false, true].into_iter().find_map(|named| {
        let size = width - usize::from(named).min(width);
        let (above, square) = rows.split_at(rows.len().checked_sub(size).filter(|_| size > 1)?);
        let mut square: Vec<Row> = square.iter().map(|row| cells(row, packed)).collect();
        if square.iter().any(|row| row.len() != width) {
            return None;
        }
        let heads: Option<Row> =
            named.then(|| square.iter_mut().map(|row| row.remove(0)).collect());
        let names = names(above, heads, size)?;
        // Two rows of two numbers are more likely two links.
        let certain = size > 2 || !above.is_empty() || named;
        certain.then(|| links(&square, names, !above.is_empty()))?
    })
}

fn cells<'a>(row: &Row<'a>, packed: bool) -> Row<'a> {
    match row[..] {
        [digits] if packed && digits.is_ascii() => {
            (0..digits.len()).map(|at| &digits[at..=at]).collect()
        }
        _ => row.iter().copied().filter(|&word| word != ":").collect(),
    }
}

/// The nodes' names, if what stands above the square is only a count and ids.
fn names(above: &[Row], heads: Option<Row>, size: usize) -> Option<Names> {
    if above.len() > size + 2 {
        return None;
    }
    let counts =
        |row: &Row| count(row[0]) == Some(size) && (row.len() == 1 || row.len() == 2 && size > 2);
    let counted = above.first().is_some_and(counts) && above.concat().len() != size;
    let mut ids = above[usize::from(counted)..].concat();
    match heads {
        None if ids.is_empty() => Some(Names::Places(size as u32)),
        None => {
            // Without a count, a row of 0s and 1s above a square is a row too many.
            let plausible = counted
                || above.len() == 1 && size > 2 && ids.iter().any(|id| !["0", "1"].contains(id));
            (ids.len() == size && plausible).then(|| Names::of(&ids))
        }
        Some(heads) => {
            // The corner of the table may have a word in it.
            if ids.len() == size + 1 {
                ids.remove(0);
            }
            let binary = heads.iter().all(|head| ["0", "1"].contains(head));
            let name = |&word| text::integer(word).map_err(|_| word);
            let same = ids.iter().map(name).eq(heads.iter().map(name));
            if !same && (!ids.is_empty() || size < 3 || binary) {
                return None;
            }
            let places = heads.iter().map(|head| count(head)).eq((0..size).map(Some));
            Some(if places { Names::Places(size as u32) } else { Names::of(&heads) })
        }
    }
}

/// `is_counted` says that a count or ids stand above the square.
fn links(square: &[Row], names: Names, is_counted: bool) -> Option<Parsed<Network>> {
    let size = square.len();
    let value = |cell: &str| if cell == "∞" { Some(f64::INFINITY) } else { cell.parse().ok() };
    let values: Vec<f64> =
        square.iter().flatten().map(|cell| value(cell)).collect::<Option<_>>()?;
    let off_diagonal = || values.iter().enumerate().filter(|(at, _)| at % (size + 1) != 0);
    // Some courses write -1 for "no link".
    let absent = if off_diagonal().any(|(_, &value)| value == 0.0) { 0.0 } else { -1.0 };
    let cell = |a: usize, b: usize| values[a * size + b];
    let is_symmetric = (0..size).all(|a| (0..a).all(|b| cell(a, b) == cell(b, a)));
    // Three rows of three numbers may instead be three links with their weights.
    let is_matrix = is_symmetric || is_counted || size > 3;
    // Others write a number above every weight, such as 999, and show it on the diagonal.
    let corner = cell(0, 0);
    let is_infinity = is_matrix
        && corner > 1.0
        && (0..size).all(|node| cell(node, node) == corner)
        && values.iter().all(|&value| value <= corner);
    let infinity = if is_infinity { corner } else { f64::INFINITY };
    let linked = |a: usize, b: usize| ![0.0, absent, infinity].contains(&cell(a, b));
    let binary = (0..size * size)
        .all(|at| !linked(at / size, at % size) || is_one(square[at / size][at % size]));
    // Some write 1 all along the diagonal, for "a node can reach itself".
    let loops = (0..size).filter(|&node| linked(node, node)).count();
    if loops > 0 && !(binary && loops == size) {
        let node = (0..size).find(|&node| linked(node, node))? as u32;
        let cure =
            format!("the matrix joins node {} to itself: put 0 on the diagonal", names.name(node));
        return (binary || is_symmetric && (is_counted && size > 2 || size > 3))
            .then(|| Err(cure.into()));
    }
    let mut links = Vec::new();
    let mut weights = Vec::new();
    for (a, b) in (0..size).flat_map(|a| (0..size).map(move |b| (a, b))) {
        if a != b && linked(a, b) {
            links.push((a as u32, b as u32));
            weights.push((!binary).then_some(square[a][b]));
        }
    }
    let network = Network::new("an adjacency matrix", names, &links, &weights);
    let network = network.map(|network| network.with_arrows(!is_symmetric));
    (size != 3
        || binary
        || is_infinity
        || !matches!(&network, Err(refusal) if refusal.readings.is_empty()))
    .then_some(network)
}
