//! Links: written so that they can be read and typed, and read despite what mail does to them.

use super::deflated;
use super::wrappers::{self, decoded};
use crate::scenario::parse::grammar::Grammar;
use crate::scenario::parse::refusal::Refusal;
use crate::scenario::{MAX_LINK_BYTES, Pairs, Scenario, keys};
use crate::text::{excerpt, joined};
use crate::{Error, Reading, Result};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const VALUE: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b',').remove(b':').remove(b'@').remove(b'.');

pub fn write<'a>(keys: impl Iterator<Item = (&'static str, &'a str)>) -> String {
    // Prose may end in punctuation, which would be taken for the end of the sentence around it.
    let safe = |key| if keys::grammar(key).is_prose() { NON_ALPHANUMERIC } else { VALUE };
    let pairs = keys.map(|(key, value)| {
        let packed = (keys::grammar(key) == Grammar::Source).then(|| deflated::write(value));
        format!("{key}={}", utf8_percent_encode(packed.as_deref().unwrap_or(value), safe(key)))
    });
    format!("#{}", joined(pairs, "&"))
}

pub fn too_long() -> Error {
    Error::new("", "This link is over the 1 MB limit: share the scenario as a file instead.")
}

/// Whether a file or a paste holds a link.
pub fn is_link(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    let is_key = |key: &str| {
        ["#", "?", "&", "%23"].iter().any(|sign| lower.contains(&format!("{sign}{key}=")))
    };
    !lower.contains("<graph")
        && (lower.contains("algorithm=") && !text.contains('{')
            || ["%23v%3d", "urldefense."].iter().any(|sign| lower.contains(sign))
            || ["v", "program", "labels", "topology", "seed"].into_iter().any(is_key))
}

pub fn read(text: &str) -> Result<Pairs> {
    // The limit is on the keys. The page's address and mail's encoding may add to them.
    if text.len() > 4 * MAX_LINK_BYTES {
        return Err(too_long());
    }
    if let Some(keys) = wrappers::bare(text) {
        return pairs(keys);
    }
    let mut candidates = wrappers::candidates(text);
    let shortest = candidates.pop().unwrap_or_default();
    // Words after the link belong to it if they make a valid scenario.
    let longer = candidates.iter().filter_map(|keys| pairs(keys).ok());
    let is_valid = |pairs: &Pairs| {
        let sentence = pairs.last().is_some_and(|(key, _)| keys::grammar(key).is_prose());
        // A link that Hustings wrote has no spaces in its prose.
        let written = shortest.rsplit('=').next().is_some_and(|last| last.contains('%'));
        !(sentence && written) && Scenario::from_pairs(pairs.clone()).is_ok()
    };
    let pairs = longer.into_iter().find(is_valid).map_or_else(|| pairs(&shortest), Ok)?;
    let last = || pairs.last().filter(|(key, _)| !keys::grammar(key).is_prose());
    let ending = || shortest.rsplit(['&', '=', ',', ' ']).next().unwrap_or("");
    if text.contains('.') && last().is_some() && text.contains(&format!("{}...", ending())) {
        return Err(Error::new(
            "",
            "This link ends in \"...\", so it was cut short: copy it again.",
        ));
    }
    Ok(pairs)
}

fn pairs(keys: &str) -> Result<Pairs> {
    if keys.len() >= MAX_LINK_BYTES {
        return Err(too_long());
    }
    let mut pairs = Pairs::new();
    for part in keys.split('&').filter(|part| !part.trim().is_empty()) {
        let part = without_entities(part);
        let Some((key, value)) = part.split_once('=') else {
            let part = excerpt(part);
            let cure = "the link may have been cut short; copy it again";
            return Err(Error::new(&part, format!("\"{part}\" is not key=value: {cure}.")));
        };
        let is_encoded = part.bytes().any(|byte| matches!(byte, b'%' | b'+' | b' '));
        let (mut key, mut value) = match is_encoded {
            true => (decoded(key).replace(' ', ""), decoded(&value.replace('+', " "))),
            false => (key.into(), value.into()),
        };
        key.make_ascii_lowercase();
        let grammar = keys::grammar(&key);
        if grammar == Grammar::Source {
            value = deflated::read(&key, &value)?;
        } else if !grammar.is_prose() {
            // Only prose can hold a percent sign of its own. Other values may be encoded again.
            if value.contains('%') {
                value = decoded(&decoded(&value));
            }
            refuse_split_numbers(&key, &value)?;
        }
        if !wrappers::TRACKERS.iter().any(|tracker| key.starts_with(tracker)) {
            pairs.push((key, value));
        }
    }
    Ok(pairs)
}

/// What follows an `&`, without the rest of HTML's ways to write that sign.
fn without_entities(mut part: &str) -> &str {
    let entities = ["amp;", "AMP;", "#38;", "#038;"];
    while let Some(rest) = entities.iter().find_map(|entity| part.strip_prefix(entity)) {
        part = rest;
    }
    part
}

/// Mail may break a line inside a number, and an address bar then keeps the break or makes it a
/// space. It shows as a rare gap between digits in a list that otherwise uses commas.
fn refuse_split_numbers(key: &str, value: &str) -> Result<()> {
    if !value.contains(',') {
        return Ok(());
    }
    let pieces: Vec<&str> = value.split_whitespace().collect();
    let digit = |c: char| c.is_ascii_digit();
    let splits = |pair: &[&str]| pair[0].ends_with(digit) && pair[1].starts_with(digit);
    let gaps = pieces.windows(2).filter(|pair| splits(pair)).count();
    let is_table = key == "topology" && value.contains('\n') && !value.contains('-');
    if is_table || !(1..=value.matches(',').count()).contains(&gaps) {
        return Ok(());
    }
    let reading = |gap: &str| {
        let mut value = pieces[0].to_string();
        for pair in pieces.windows(2) {
            value.extend([if splits(pair) { gap } else { "" }, pair[1]]);
        }
        Reading { description: format!("the list {}", excerpt(&value)), value }
    };
    let doubt = "a number may have been split where the link was wrapped";
    Err(Refusal::ambiguous(doubt, vec![reading(""), reading(",")]).of(key, value))
}
