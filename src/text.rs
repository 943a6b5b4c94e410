//! Numbers and lists as they read in a sentence.

use std::fmt::{Display, Write};

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `3 messages`, `1 message`.
pub fn counted(number: u64, noun: &str) -> String {
    [&grouped(number)[..], " ", noun, if number == 1 { "" } else { "s" }].concat()
}

/// A measurement, to about four figures.
pub fn rounded(value: f64) -> String {
    let size = value.abs();
    let sign = if value <= -0.00005 { "−" } else { "" };
    if size >= 1000.0 {
        return format!("{sign}{}", grouped(size.round() as u64));
    }
    let decimals = match size {
        100.0.. => 1,
        10.0.. => 2,
        1.0.. => 3,
        _ => 4,
    };
    let text = format!("{size:.decimals$}");
    format!("{sign}{}", text.trim_end_matches('0').trim_end_matches('.'))
}

/// An estimate of memory, to two figures: `340 MB`, `2.6 GB`.
pub fn megabytes(bytes: f64) -> String {
    match bytes / f64::from(1 << 20) {
        size @ 1000.0.. => format!("{} GB", rounded((size / 102.4).round() / 10.0)),
        size @ 100.0.. => format!("{} MB", rounded((size / 10.0).round() * 10.0)),
        size => format!("{} MB", rounded(size.ceil())),
    }
}

/// `a, b or c`.
pub fn alternatives(items: &[&str]) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// `a, b and c`, cut short after a handful.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    const SHOWN: usize = 6;
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(SHOWN).collect();
    let rest = items.count();
    if rest > 0 {
        shown.push(format!("{} more", grouped(rest as u64)));
    }
    match shown.pop() {
        Some(last) if shown.is_empty() => last,
        Some(last) => format!("{} and {last}", shown.join(", ")),
        None => "none".into(),
    }
}

/// The start of a user's text, short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    let mut chars = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut start: String = chars.by_ref().take(48).collect();
    if chars.next().is_some() {
        start.push('…');
    }
    start
}

/// Safe between tags and inside a quoted attribute, in HTML and in SVG.
#[cfg(feature = "web")]
pub fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => safe += "&amp;",
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '"' => safe += "&quot;",
            '\'' => safe += "&#39;",
            '\n' => safe += "&#10;",
            '\t' | '\r' => safe.push(character),
            // XML 1.0 forbids these, even as entities.
            ..' ' | '\u{fffe}' | '\u{ffff}' => safe.push(char::REPLACEMENT_CHARACTER),
            _ => safe.push(character),
        }
    }
    safe
}

pub fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

pub fn capitalised(text: &str) -> String {
    let mut text = text.to_string();
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

pub fn joined<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    let mut text = String::new();
    let mut before = "";
    for item in items {
        _ = write!(text, "{before}{item}");
        before = separator;
    }
    text
}
