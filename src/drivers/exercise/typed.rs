//! Answers that are numbers, as people type them. Each error says how to write the answer.

use super::kind::Kind;
use crate::Error;
use crate::engine::Labels;
use crate::scenario::{has_keys, plain, read_count, read_keys, read_labels};
use crate::text::{excerpt, has_digit};

const WHOLE: &str = "answer with whole numbers";

/// Says why an answer cannot be read.
pub fn unclear(answer: &str, cure: &str) -> Error {
    Error::new("answer", format!("The answer is “{}”: {cure}.", excerpt(answer.trim())))
}

/// A count, some winners or an order.
pub fn numbers(kind: Kind, answer: &str, anonymous: bool) -> Result<Vec<i64>, String> {
    // The page calls the node with label 8 "P8".
    let answer = answer.to_ascii_lowercase();
    let unnamed = |word: &str| match word.strip_prefix('p') {
        Some(label) if label.starts_with(|c: char| c.is_ascii_digit() || c == '-') => label.into(),
        _ => word.to_string(),
    };
    let answer: String =
        answer.split_inclusive(|c: char| " \t\n,;([>→".contains(c)).map(unnamed).collect();
    let answer = answer.trim().trim_end_matches(['.', '!']);
    let numbers = match kind {
        Kind::Count => {
            let count = answer.trim_end_matches("messages").trim_end_matches("message");
            return Ok(vec![read_count(count).map_err(|_| "give one whole number")? as i64]);
        }
        Kind::Winner if ["none", "nobody", "no one", "no leader"].contains(&answer) => {
            return Ok(Vec::new());
        }
        Kind::Winner if answer.contains("node") && !anonymous => {
            return Err("give just the label, like 8 or P8".into());
        }
        Kind::Winner => ["labels", "label", "nodes", "node", "wins", "win", "and", "&"]
            .iter()
            .fold(answer.into(), |text: String, word| text.replace(word, " ")),
        _ => ["->", "→", " and ", " then "]
            .iter()
            .fold(answer.into(), |text: String, word| text.replace(word, ",")),
    };
    // An answer has no count above it, and its commas are never within a label.
    let items = numbers.split([',', ';', ' ', '\t', '\r', '\n']).filter(|item| !item.is_empty());
    match items.map(str::parse).collect::<Result<Vec<i64>, _>>() {
        Ok(values) if !values.is_empty() => Ok(values),
        _ => match read_labels(&numbers) {
            Ok(Labels::Listed { values, .. }) => Ok(values),
            Err(cure) if has_digit(answer) => Err(cure),
            _ => Err(WHOLE.into()),
        },
    }
}

/// A list of labels for each phase, each in increasing order. The lists are on lines, in brackets,
/// or between semicolons or arrows, and may be numbered: `Phase 1: 3, 4, 5`.
pub fn lists(answer: &str) -> Result<Vec<Vec<i64>>, String> {
    const PHASES: [&str; 6] = ["phase", "round", "stage", "step", "level", "iteration"];
    let text = plain(answer).replace("->", ";").replace("=>", ";");
    let mut lists = vec![Vec::new()];
    let mut rest = &text[..];
    let mut in_brackets = false;
    while let Some(next) = rest.chars().next() {
        let before = &text[..text.len() - rest.len()];
        let is_sign = next == '-' && !before.ends_with(|c: char| c.is_ascii_digit());
        let after = rest[usize::from(is_sign)..].trim_start_matches(|c: char| c.is_ascii_digit());
        let number = &rest[..rest.len() - after.len()];
        if !has_digit(number) {
            if "\n;|/→])}".contains(next) {
                lists.push(Vec::new());
            }
            in_brackets = next == '(' || in_brackets && next != ')';
            rest = &rest[next.len_utf8()..];
            continue;
        }
        let before = before.trim_end_matches([' ', '\t', '#']);
        let numbers_a_list = (before.is_empty() || before.ends_with('\n'))
            && after.starts_with(". ")
            || after.starts_with(')') && !in_brackets;
        // "After 1 round:" and "2nd round:" number a list, but not the 7 of "3, 7 round 2: 7".
        let words = after.trim_start_matches(|c: char| c == ' ' || c.is_ascii_alphabetic());
        let heading = words.starts_with(':').then(|| &after[..after.len() - words.len()]);
        let is_heading = |it: &str| PHASES.iter().any(|word| it.contains(word));
        if numbers_a_list
            || heading.is_some_and(is_heading)
            || after.trim_start_matches([' ', '"']).starts_with(':')
            || PHASES.iter().any(|word| before.ends_with(word))
        {
            lists.push(Vec::new());
        } else if let Some(last) = lists.last_mut() {
            last.push(number.parse().map_err(|_| "one of the numbers is too long for a label")?);
        }
        rest = after;
    }
    lists.retain(|list| !list.is_empty());
    lists.iter_mut().for_each(|list| list.sort_unstable());
    if lists.is_empty() {
        Err("list the labels, with one line for each phase".into())
    } else {
        Ok(lists)
    }
}

/// The labels that any answer mentions, each once and in increasing order.
pub fn labels_in(answer: &str) -> Vec<i64> {
    let keys = has_keys(answer).then(|| read_keys(answer).unwrap_or_default());
    let listed =
        keys.map(|keys| keys.into_iter().find(|pair| pair.0 == "labels").unwrap_or_default().1);
    let mut labels = lists(listed.as_deref().unwrap_or(answer)).unwrap_or_default().concat();
    labels.sort_unstable();
    labels.dedup();
    labels
}
