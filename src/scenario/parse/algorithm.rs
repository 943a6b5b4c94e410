//! An algorithm by its id, its name, its authors or the initials that textbooks use.

use super::refusal::{Parsed, Refusal};
use super::text;
use crate::Reading;
use crate::algorithms::catalogue;

/// Names that an algorithm's own name and citation do not give.
const ALIASES: &[(&str, &str)] = &[
    ("lcr", "chang-roberts"),
    ("cr", "chang-roberts"),
    ("lelannchangroberts", "chang-roberts"),
    ("hs", "hirschberg-sinclair"),
    ("dkr", "peterson"),
    ("dolevklawerodeh", "peterson"),
    ("petersondkr", "peterson"),
    ("krs", "korach-rotem-santoro"),
    ("rks", "korach-rotem-santoro"),
    ("flooding", "floodmax"),
    ("lynch", "floodmax"),
    ("hp", "higham-przytycka"),
    ("tree", "saturation"),
    ("treeelection", "saturation"),
    ("mst", "ghs"),
    ("minimumspanningtree", "ghs"),
    ("timeslicing", "time-slice"),
    ("variablespeed", "variable-speeds"),
    ("speed", "variable-speeds"),
];
const FILLERS: &[&str] = &["and", "the", "algorithm", "algorithms", "with", "of", "et", "al"];

/// The id of the algorithm that `text` names.
pub fn read(text: &str) -> Parsed<&'static str> {
    let specs = || catalogue().iter().map(|algorithm| &algorithm.spec);
    if let Some(spec) = specs().find(|spec| spec.id == text) {
        return Ok(spec.id);
    }
    let wanted = words(text);
    let whole = wanted.concat();
    let exact =
        specs().find(|spec| [spec.id, spec.name].iter().any(|name| words(name).concat() == whole));
    let alias = || ALIASES.iter().find(|alias| alias.0 == whole).map(|alias| alias.1);
    if let Some(id) = exact.map(|spec| spec.id).or_else(alias) {
        return Ok(id);
    }
    let within = |names: &str| {
        let names = words(names);
        !wanted.is_empty() && wanted.iter().all(|word| names.contains(word))
    };
    let authors = |citation: &str| {
        let names = citation.split(' ').filter(|word| word.starts_with(char::is_uppercase));
        names.filter(|name| name.len() > 2 && !name.contains('(')).collect::<Vec<_>>().join(" ")
    };
    let mut found: Vec<_> = specs().filter(|spec| within(spec.name)).collect();
    if found.is_empty() {
        found.extend(
            specs().filter(|spec| within(&format!("{} {}", spec.name, authors(spec.citation)))),
        );
    }
    match found[..] {
        [] => {
            let ids: Vec<_> = specs().map(|spec| spec.id).collect();
            Ok(ids[text::choice(text, &ids)?])
        }
        [only] => Ok(only.id),
        _ => {
            let reading = |spec: &&crate::engine::Spec| Reading {
                description: spec.id.into(),
                value: spec.id.into(),
            };
            Err(Refusal::ambiguous(
                "several algorithms have that name",
                found.iter().map(reading).collect(),
            ))
        }
    }
}

/// Each id in a list such as `LCR, Hirschberg and Sinclair` or `franklin lelann`.
pub fn several(text: &str) -> Parsed<Vec<&'static str>> {
    let mut ids = Vec::new();
    for part in text::without_brackets(text).split([',', ';', '\n']) {
        let names = text::items(part);
        match read(part) {
            Ok(id) => ids.push(id),
            Err(_) => {
                for name in names.iter().filter(|name| !["none", "and"].contains(&&name[..])) {
                    ids.push(read(name)?);
                }
            }
        }
    }
    Ok(ids)
}

/// The words that tell names apart: in lower case, without years and small words.
fn words(name: &str) -> Vec<String> {
    let name = text::plain(name).replace("'s", "").replace('í', "i").replace('é', "e");
    let is_year = |word: &str| word.len() == 4 && text::is_integer(word);
    let words = name.split(|c: char| !c.is_alphanumeric());
    let words = words.filter(|word| !word.is_empty() && !FILLERS.contains(word) && !is_year(word));
    words.take(32).map(String::from).collect()
}
