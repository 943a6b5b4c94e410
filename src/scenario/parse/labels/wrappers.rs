//! The names and types that programs and people write round a list of labels.

use crate::scenario::parse::text::{self, MISSING, tokens};
use crate::text::has_digit;

/// Calls that list their arguments, unlike `range(1, 9)` or `sample(8)`.
const WRAPPERS: &[&str] = &["", "c", "array", "tensor", "list", "tuple", "of", "aslist"];
/// Words that say that labels follow.
pub const HEADERS: &[&str] = &[
    "label",
    "labels",
    "id",
    "ids",
    "uid",
    "uids",
    "ring",
    "node",
    "nodes",
    "value",
    "values",
    "processes",
];
const VERBS: &[&str] = &["is", "are"];

pub fn is_number(word: &str) -> bool {
    !word.starts_with(char::is_alphabetic) && word.parse::<f64>().is_ok()
}

/// `P3, P1` as `3, 1`.
pub fn without_p(line: &str) -> String {
    let is_prefix = |at: usize| {
        !line[..at].ends_with(char::is_alphanumeric)
            && line[at + 1..].starts_with(|c: char| c.is_ascii_digit())
    };
    line.char_indices().filter(|&(at, c)| c != 'p' || !is_prefix(at)).map(|(_, c)| c).collect()
}

/// NumPy writes `np.int64(9)` for 9, and ends an array with its `dtype`.
pub fn without_numpy_types(line: &str) -> String {
    let mut parts = line.split("dtype").next().unwrap_or(line).split("np.int");
    let mut plain = String::from(parts.next().unwrap_or(""));
    for part in parts {
        plain += &part.split_once('(').map_or(part, |parts| parts.1).replacen(')', "", 1);
    }
    plain
}

/// Drops a leading `labels:`, `ring2 =`, `array(`, `Array(3) `, or header cell.
pub fn without_name(line: &str) -> &str {
    let mut rest = line;
    if let Some((name, value)) = line.split_once([':', '='])
        && name.trim_start_matches(['{', '"', '\'', ' ']).starts_with(char::is_alphabetic)
        && name.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).count() < 2
        && !["n", "count", "size"].contains(&name.trim())
        && name.matches(['[', '(']).count() == name.matches([']', ')']).count()
    {
        rest = value.trim_start_matches([' ', '\t', '=']);
    } else if let Some((_, value)) = line.split_once("<-").filter(|parts| !has_digit(parts.0)) {
        rest = value.trim_start();
    }
    // A browser's console puts the length first.
    if let Some((length, _)) = rest.split_once(") [").filter(|parts| !parts.0.contains([',', ' ']))
    {
        return &rest[length.len() + 2..];
    }
    let name_ends = rest.find(|c: char| c.is_ascii_digit() || "+-([{".contains(c));
    let (name, data) = rest.split_at(name_ends.unwrap_or(0));
    let bare = text::without_brackets(name);
    let is_name = match data.chars().next() {
        _ if tokens(&bare).any(|word| MISSING.contains(&word)) => false,
        // `Node ID (0-99)` is a header.
        Some('(' | '[')
            if !tokens(&text::without_brackets(data)).any(is_number) && has_digit(data) =>
        {
            false
        }
        Some('(') => WRAPPERS.contains(&name.rsplit(['.', ' ']).next().unwrap_or("")),
        Some('[' | '{') => true,
        _ => {
            let cell = name.trim_end_matches(['"', ' ']);
            let known = tokens(&bare).any(|word| HEADERS.contains(&word) || VERBS.contains(&word));
            cell.ends_with('\t') || (known && name.trim_end_matches('"').ends_with([' ', ',', ';']))
        }
    };
    // `Ring 2` is a title, not a label.
    let numbered = name.ends_with(' ')
        && !tokens(&bare).any(|word| VERBS.contains(&word))
        && rest == line
        && data.trim_end_matches(['"', ';']).parse::<u64>().is_ok();
    if is_name && !numbered { data } else { rest }
}
