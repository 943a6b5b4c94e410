//! Lists in which each label follows its own number: `1) 30`, `1. 30`, `P1: 30`, `{0: 30, 1: 10}`.

use crate::scenario::parse::text::{self, Read, integer, tokens};
use crate::text::excerpt;

const NODE_WORDS: &[&str] = &["node", "process", "processor", "p", "n"];

struct Entry<'a> {
    number: u32,
    label: i64,
    /// The number as it was written.
    marker: &'a str,
}

/// The labels in the order of their numbers, or `None` if this is not such a list.
pub fn read(rows: &[String]) -> Read<Option<Vec<i64>>> {
    if !rows.iter().take(2).any(|row| row.contains([')', ']', '.', ':', '='])) {
        return Ok(None);
    }
    let text = text::tightened(&rows.join("\n").replace(['{', '}', '"', '\''], " "), &[':', '=']);
    let text = text.replace([':', '='], ": ").replace(')', ") ");
    let mut words = tokens(&text).filter(|word| !NODE_WORDS.contains(word));
    let mut entries = Vec::new();
    let mut certain = false;
    while let Some(word) = words.next() {
        let label = words.next().filter(|label| !label.ends_with('.'));
        let label = label.and_then(|label| integer(label.trim_start_matches('p')).ok());
        let (Some(number), Some(label)) = (marker(word), label) else { return Ok(None) };
        // `(8) 7` and `[1] 7` have other meanings too.
        certain |= !word.starts_with(['(', '[']);
        entries.push(Entry { number, label, marker: word });
    }
    entries.sort_by_key(|entry| entry.number);
    let first = entries.first().map_or(0, |entry| entry.number.min(1));
    match entries.iter().zip(first..).find(|(entry, due)| entry.number != *due) {
        None if certain || entries.len() > 1 => {
            Ok(Some(entries.into_iter().map(|entry| entry.label).collect()))
        }
        Some((entry, due)) if certain => Err(format!(
            "this list is numbered, but \"{}\" stands where entry {due} should be: correct the \
             numbers, or give just the labels",
            excerpt(entry.marker)
        )),
        _ => Ok(None),
    }
}

/// The number in `3)`, `(3)`, `3.`, `p3:`, `ids[3]:` or `c)`.
fn marker(word: &str) -> Option<u32> {
    let inner = word.strip_suffix([')', ']', '.', ':'])?.trim_end_matches(']');
    match inner.trim_start_matches('(').as_bytes() {
        [letter @ b'a'..=b'z'] => Some(u32::from(letter - b'a') + 1),
        _ => {
            let is_name = |c: char| c.is_alphabetic() || "([_".contains(c);
            inner.trim_start_matches(is_name).parse().ok()
        }
    }
}
