//! Links: written so that they can be read and typed, and read despite what mail does to them.

use crate::scenario::{MAX_LINK_BYTES, Pairs, keys};
use crate::text::{excerpt, joined};
use crate::{Error, Result};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const VALUE: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b',').remove(b':').remove(b'@').remove(b'.');

pub fn write<'a>(keys: impl Iterator<Item = (&'static str, &'a str)>) -> String {
    // Prose may end in punctuation, which a reader of links takes for the sentence's own.
    let safe = |key| if keys::grammar(key).is_prose() { NON_ALPHANUMERIC } else { VALUE };
    let pairs = keys.map(|(key, value)| format!("{key}={}", utf8_percent_encode(value, safe(key))));
    format!("#{}", joined(pairs, "&"))
}

pub fn too_long() -> Error {
    Error::new("", "This link is over the 1 MB limit: share the scenario as a file instead.")
}

pub fn read(text: &str) -> Result<Pairs> {
    // The limit is on the keys. Their page's address and mail's encoding get room of their own.
    if text.len() > 4 * MAX_LINK_BYTES {
        return Err(too_long());
    }
    if text.trim_end_matches(|c: char| c != '.' && !c.is_alphanumeric()).ends_with("...")
        && !text.rsplit('&').next().is_some_and(|last| last.contains("prompt="))
    {
        return Err(Error::new(
            "",
            "This link ends in \"...\", so it was cut short: copy it again.",
        ));
    }
    let keys = fragment(&unwrapped(text));
    if keys.len() >= MAX_LINK_BYTES {
        return Err(too_long());
    }
    let mut pairs = Pairs::new();
    for part in keys.split('&').filter(|part| !part.trim().is_empty()) {
        let part = part.trim_start_matches("amp;").trim_start_matches("AMP;");
        let part = part.trim_start_matches("#38;").trim_start_matches("#038;");
        let Some((key, value)) = part.split_once('=') else {
            let (part, cure) = (excerpt(part), "the link may have been cut short; copy it again");
            return Err(Error::new(&part, format!("\"{part}\" is not key=value: {cure}.")));
        };
        let key = decoded(key).replace(' ', "").to_ascii_lowercase();
        let mut value = decoded(&value.replace('+', " "));
        let prose = keys::grammar(&key).is_prose();
        // Only prose can hold a percent sign of its own.
        for _ in 0..if prose { 0 } else { 2 } {
            value = decoded(&value);
        }
        if !prose && has_split_number(&value) {
            let cure = "a space may have split a number where the link was wrapped. Remove the \
                        space, or put a comma in its place.";
            return Err(Error::value(&key, &value, cure));
        }
        if !key.starts_with("utm_") && !["fbclid", "gclid"].contains(&key.as_str()) {
            pairs.push((key, value));
        }
    }
    Ok(pairs)
}

/// An address bar turns a line break into a space, which shows as the odd one among commas.
fn has_split_number(value: &str) -> bool {
    let is_gap = |three: &&[u8]| matches!(three, [b'0'..=b'9', b' ', b'0'..=b'9']);
    let gaps = value.as_bytes().windows(3).filter(is_gap).count();
    (1..=value.matches(',').count()).contains(&gaps)
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into()
}

/// Joins wrapped lines, and drops the quotes, brackets and full stop around a link.
fn unwrapped(text: &str) -> String {
    let quoted_printable = ["#v=3D", "algorithm=3D"].iter().any(|sign| text.contains(sign));
    let lines = text.lines().map(|line| {
        let line = line.trim_start_matches(['>', ' ', '\t', '\u{feff}']).trim_end();
        if quoted_printable { line.trim_end_matches('=') } else { line }
    });
    let text: String = lines.collect();
    let text = if quoted_printable { text.replace("=3D", "=") } else { text };
    text.trim_matches(|c| "<>\"'()[].,;:!?“”‘’«»`* ".contains(c)).into()
}

/// The part of an address that holds the keys.
fn fragment(address: &str) -> String {
    // A redirector carries the whole link, encoded, as one of its own values.
    let carried = address.to_ascii_lowercase().find("%23v%3d").filter(|_| !address.contains('#'));
    let inner = carried.and_then(|at| address[at..].split('&').next());
    let mut address = inner.unwrap_or(address).trim_end_matches('#').to_string();
    // A link that was passed through another link has had its own signs encoded, perhaps twice.
    for _ in 0..2 {
        let keys = address.split_once('#').map_or(&address[..], |parts| parts.1);
        if !keys.contains('=') {
            address = decoded(&address);
        }
    }
    let first_key = address.find('=').unwrap_or(address.len());
    let hash = address.match_indices('#').find(|(at, _)| !address[..*at].ends_with('&'));
    let is_page = address.contains("://") || address.ends_with(".html");
    let starts = match hash {
        Some((at, _)) if at < first_key || address[..at].contains(['/', '?']) => at + 1,
        _ => match (address[..first_key].find("%23"), address[..first_key].rfind('?')) {
            (Some(at), _) => at + 3,
            (_, Some(at)) => at + 1,
            _ if is_page && first_key == address.len() => address.len(),
            _ => 0,
        },
    };
    address[starts..].trim_start_matches(['#', '?', '/']).into()
}
