//! What surrounds pasted labels: titles, comments, bullets, and a program's names and wrappers.
//! A line is dropped only if it cannot be data.

use crate::scenario::parse::text::{
    self, MISSING, integer, is_blank, is_comment, stated_count, tokens,
};
use crate::text::has_digit;

/// Calls that list their arguments, unlike `range(1, 9)` or `sample(8)`.
const WRAPPERS: &[&str] = &["", "c", "array", "tensor", "list", "tuple", "of", "aslist"];
const HEADERS: &[&str] = &[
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
/// Things that a title may give the number of.
const NUMBERED: &str = "ring lab project assignment homework exercise question problem task part \
    test case example input sheet page table figure week run set version of";
const VERBS: &[&str] = &["is", "are"];
const BULLETS: &[char] = &['-', '*', '•', '◦', '▪', '‣', '·', '●', '\u{f0b7}'];

/// Numbers in a line above the labels.
#[derive(Default)]
pub enum Above {
    #[default]
    Nothing,
    /// `n = 5`, with its line.
    Count(i64, String),
    /// Numbers that may be the first labels or part of a title, with their line.
    Numbers(Vec<i64>, String),
}

#[derive(Default)]
pub struct Paste {
    /// The last title, which may name columns.
    pub header: String,
    pub above: Above,
    pub rows: Vec<String>,
    /// For each line from the first row on, whether it is a row and not a blank.
    pub filled: Vec<bool>,
    /// The blank lines between the last title and the first row.
    pub blanks_above: usize,
    pub bullets: bool,
}

impl Paste {
    /// Whether the last title says that labels follow.
    pub fn is_headed(&self) -> bool {
        HEADERS.contains(&self.header.trim_matches(['"', ',', ';', ':']))
    }
}

pub fn read(text: &str) -> Paste {
    let content = || text.lines().filter(|line| !is_comment(line)).map(text::uncommented);
    let mut left = content().count();
    let marked = content().filter(|line| without_bullet(line).is_some()).count();
    let from_first_mark = content().skip_while(|line| without_bullet(line).is_none()).count();
    let mut paste = Paste { bullets: marked > 1 && marked == from_first_mark, ..Paste::default() };
    for line in text.lines() {
        if is_comment(line) {
            paste.filled.extend((is_blank(line) && !paste.rows.is_empty()).then_some(false));
            paste.blanks_above += usize::from(is_blank(line) && paste.rows.is_empty());
            continue;
        }
        left -= 1;
        let line = text::uncommented(line);
        let line = without_bullet(line).filter(|_| paste.bullets).unwrap_or(line);
        let line = &without_numpy_types(line);
        let after_count = matches!(&paste.rows[..], [first] if text::is_integer(first));
        let row = match () {
            _ if is_numbered(line) => Some(&line[..]),
            _ if after_count && is_list(without_name(line)) => Some(without_name(line)),
            _ if !paste.rows.is_empty() => Some(&line[..]),
            _ => first_row(&mut paste, line, left == 0),
        };
        if row.is_none() {
            paste.blanks_above = 0;
        }
        paste.filled.extend(row.map(|_| true));
        paste.rows.extend(row.map(String::from));
    }
    // A row of names, `P1 P2 P3`, above a row of labels.
    if let [names, labels] = &paste.rows[..]
        && tokens(names).all(|name| without_p(name) != name)
        && !labels.contains('p')
        && tokens(names).count() == tokens(labels).count()
        && is_list(labels)
    {
        paste.rows.remove(0);
    }
    paste
}

/// The data in a line that only titles have come before. A title is noted in `paste`.
fn first_row<'a>(paste: &mut Paste, line: &'a str, last: bool) -> Option<&'a str> {
    if let Some(count) = stated_count(line).filter(|_| matches!(paste.above, Above::Nothing)) {
        paste.above = Above::Count(count, line.into());
        return None;
    }
    let data = without_name(line);
    let names_data = data != line && has_digit(data) && !has_words(data);
    let opens_a_list = line.contains(['[', '(', '{']) || line.ends_with(',') || is_list(data);
    if last
        || (names_data && opens_a_list && !longest_list(data).is_empty())
        || (paste.is_headed() && has_digit(line))
        || !(names_data || is_title(line))
    {
        return Some(data);
    }
    let numbers = longest_list(if names_data { data } else { line });
    // `Lab 3` and `Spring 2026` are titles, but `We use 7` may not be.
    let last_words: Vec<_> = tokens(line).collect();
    let ends_in_a_label = match last_words[..] {
        [.., before, last] if is_number(last) => {
            !NUMBERED.split(' ').any(|noun| noun == before)
                && !matches!(integer(last), Ok(1990..2100))
        }
        _ => false,
    };
    if numbers.len() > 1 || (!numbers.is_empty() && (names_data || ends_in_a_label)) {
        match &mut paste.above {
            Above::Numbers(earlier, _) => earlier.extend(numbers),
            above => *above = Above::Numbers(numbers, line.into()),
        }
    }
    paste.header = line.into();
    None
}

fn is_title(line: &str) -> bool {
    let bare = without_p(&text::without_brackets(line));
    let first = tokens(&bare).next().unwrap_or("");
    let is_rule = line.len() > 2 && line.chars().all(|c| "-=_".contains(c));
    is_rule
        || first.starts_with(|c: char| c.is_alphabetic() || "/=*".contains(c))
            && !MISSING.contains(&first)
            && !(line.contains('[') && line.ends_with(','))
            && !(first.len() == 1 && tokens(&bare).skip(1).all(is_number) && is_list(&bare))
}

/// A line such as `P1: 30`, `node 2 = 30` or `a) 30`.
fn is_numbered(line: &str) -> bool {
    let Some((name, label)) = line.split_once([':', '=', ')']) else { return false };
    let word = name.trim_end_matches(|c: char| c.is_ascii_digit() || " _[]".contains(c));
    let is_letter = name.len() == 1 && line[1..].starts_with(')');
    (is_letter || has_digit(name) && ["p", "n", "node", "process", "processor"].contains(&word))
        && has_digit(label)
}

fn is_number(word: &str) -> bool {
    !word.starts_with(char::is_alphabetic) && word.parse::<f64>().is_ok()
}

fn has_words(data: &str) -> bool {
    without_p(data).replace(" and ", " ").contains(char::is_alphabetic)
}

fn is_list(data: &str) -> bool {
    longest_list(data).len() > 1
}

/// The longest run of integers with nothing but separators between them.
fn longest_list(line: &str) -> Vec<i64> {
    let bare = without_p(&text::without_brackets(line)).replace("->", " ").replace('→', " ");
    let words = tokens(&bare).filter(|&word| word != "and");
    let numbers: Vec<Option<i64>> = words.map(|word| integer(word).ok()).collect();
    let longest = numbers.split(Option::is_none).max_by_key(|run| run.len());
    longest.unwrap_or_default().iter().flatten().copied().collect()
}

fn without_bullet(line: &str) -> Option<&str> {
    let rest = line.strip_prefix(BULLETS)?;
    (rest.starts_with([' ', '\t']) || !line.starts_with('-')).then(|| rest.trim_start())
}

/// `P3, P1` as `3, 1`.
pub fn without_p(line: &str) -> String {
    let is_prefix = |at: usize| {
        !line[..at].ends_with(char::is_alphanumeric)
            && line[at + 1..].starts_with(|c: char| c.is_ascii_digit())
    };
    line.char_indices().filter(|&(at, c)| c != 'p' || !is_prefix(at)).map(|pair| pair.1).collect()
}

/// NumPy writes `np.int64(9)` for 9, and ends an array with its `dtype`.
fn without_numpy_types(line: &str) -> String {
    let mut parts = line.split("dtype").next().unwrap_or(line).split("np.int");
    let mut plain = String::from(parts.next().unwrap_or(""));
    for part in parts {
        plain += &part.split_once('(').map_or(part, |parts| parts.1).replacen(')', "", 1);
    }
    plain
}

/// Drops a leading `labels:`, `ring2 =`, `array(`, `Array(3) `, or header cell.
fn without_name(line: &str) -> &str {
    let mut rest = line;
    if let Some((name, value)) = line.split_once([':', '='])
        && name.trim_start_matches(['{', '"', '\'', ' ']).starts_with(char::is_alphabetic)
        && name.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).count() < 2
        && !["n", "count", "size"].contains(&name.trim())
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
        && rest == line
        && data.trim_end_matches(['"', ';']).parse::<u64>().is_ok();
    if is_name && !numbered { data } else { rest }
}
