//! What surrounds the numbers in pasted text: titles, comments, and a program's names and wrappers.
//! A line is dropped only if it cannot be data.

use super::text::{self, Read, is_integer, tokens};
use crate::text::{excerpt, has_digit};

const MISSING: &[&str] = &["nan", "null", "none", "undefined", "inf", "n/a", "na", "nil"];
/// Calls that list their arguments, unlike `range(1, 9)` or `sample(8)`.
const WRAPPERS: &[&str] = &["", "c", "array", "tensor", "list", "tuple", "of", "edgeview"];
const HEADERS: &[&str] =
    &["label", "labels", "id", "ids", "uid", "ring", "node", "nodes", "value", "values"];

pub struct Paste {
    /// The last title, which may name columns.
    pub header: String,
    pub rows: Vec<String>,
}

pub fn read(text: &str) -> Read<Paste> {
    let mut paste = Paste { header: String::new(), rows: Vec::new() };
    let mut lines = text.lines().map(str::trim).filter(|line| !is_comment(line)).peekable();
    while let Some(line) = lines.next() {
        let line = line.split("dtype").next().unwrap_or(line).split(" #").next().unwrap_or(line);
        // NumPy wraps each of a list's numbers in its type.
        let line = &line.replace("np.int64(", "").replace("np.int32(", "");
        let (data, last) = (without_name(line), lines.peek().is_none());
        let headed = HEADERS.contains(&paste.header.trim_matches(['"', ',', ';']));
        if !paste.rows.is_empty() {
            paste.rows.push(line.into());
        } else if last || (headed && has_digit(line)) || !is_title(line, data)? {
            paste.rows.push(data.into());
        } else {
            paste.header = line.into();
        }
    }
    Ok(paste)
}

/// A blank row, a comment, a code fence or a command at a prompt, but not a spreadsheet's `#N/A` or `#REF!`.
fn is_comment(line: &str) -> bool {
    let first = tokens(line).next().unwrap_or("");
    let failed_cell = first == "#n/a" || (first.len() > 2 && first.ends_with(['!', '?']));
    let command = line.trim_start_matches(['>', ' ']).starts_with(char::is_alphabetic);
    tokens(&line.replace(['"', '\''], "")).next().is_none()
        || (line.starts_with(['#', '%']) && !failed_cell)
        || (line.starts_with('>') && command)
        || line.starts_with("```")
}

/// Parsing it as a float would add 12 KB of tables to the page.
fn is_number(word: &str) -> bool {
    let (mantissa, power) = word.split_once(['e', 'E']).unwrap_or((word, "0"));
    matches!(word, "nan" | "inf" | "-inf")
        || is_integer(&mantissa.replacen('.', "", 1)) && is_integer(power)
}

/// `data` is `line` without its name.
fn is_title(line: &str, data: &str) -> Read<bool> {
    let bare = text::without_brackets(line);
    let numbers = |text: &str| tokens(text).filter(|word| is_number(word)).count();
    if data != line && has_digit(data) && !data.contains(char::is_alphabetic) {
        let opens_a_list = line.contains(['[', '(', '{']) || line.ends_with(',');
        return match numbers(&text::without_brackets(data)) {
            _ if opens_a_list => Ok(false),
            1 => Err(format!(
                "\"{}\" may be a title or the first entry: remove the line, or its words",
                excerpt(line)
            )),
            count => Ok(count == 0 && data.matches('-').count() != 1),
        };
    }
    let first = tokens(&bare).next().unwrap_or("");
    Ok(first.starts_with(|c: char| c.is_alphabetic() || "/=*".contains(c))
        && !MISSING.contains(&first)
        && !(line.contains('[') && line.ends_with(','))
        && 2 * numbers(&bare) <= tokens(&bare).count())
}

/// Drops a leading `labels:`, `ring2 =`, `array(`, `Array(3) `, or header cell.
fn without_name(line: &str) -> &str {
    let mut rest = line;
    if let Some((name, value)) = line.split_once([':', '='])
        && name.trim_start_matches(['{', '"', '\'', ' ']).starts_with(char::is_alphabetic)
        && name.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).count() < 2
        && name.matches(['[', '(']).count() == name.matches([']', ')']).count()
    {
        rest = value.trim_start();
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
        Some('(') => WRAPPERS.contains(&name.rsplit(['.', ' ']).next().unwrap_or("")),
        Some('[' | '{') => true,
        _ => {
            let cell = name.trim_end_matches(['"', ' ']);
            let known = tokens(&bare).any(|word| HEADERS.contains(&word));
            cell.ends_with('\t') || (known && name.trim_end_matches('"').ends_with([' ', ',', ';']))
        }
    };
    // `Ring 2` is a title, if it is anything.
    let numbered = name.ends_with(' ') && rest == line && data.parse::<u64>().is_ok();
    if is_name && !numbered { data } else { rest }
}
