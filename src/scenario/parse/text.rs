//! Small readers of text as people type and paste it. Each error says what to change, in lower case.

use crate::text::{alternatives, excerpt, grouped};
use std::borrow::Cow;

pub type Read<T> = Result<T, String>;

/// What programs and spreadsheets write in place of a number.
pub const MISSING: &[&str] = &["nan", "null", "none", "undefined", "inf", "n/a", "na", "nil"];

/// The largest integer that JavaScript holds exactly.
const LARGEST: i64 = (1 << 53) - 1;

/// Undoes what word processors and mail do to plain text.
pub fn plain(text: &str) -> String {
    if text.bytes().all(|byte| byte.is_ascii_graphic()) {
        return text.to_ascii_lowercase();
    }
    let mend = |c: char| match c {
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}' => None,
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        '‘' | '’' => Some('\''),
        '“' | '”' => Some('"'),
        '×' => Some('x'),
        '、' => Some(','),
        // The full-width forms of East Asian keyboards.
        '！'..='～' => char::from_u32(c as u32 - 0xfee0).map(|c| c.to_ascii_lowercase()),
        '\r' => Some('\n'),
        '\n' | '\t' => Some(c),
        _ if c.is_whitespace() => Some(' '),
        _ => Some(c.to_ascii_lowercase()),
    };
    text.replace("\r\n", "\n").chars().filter_map(mend).collect::<String>().trim().into()
}

/// [`plain`], which copies only a text that it changes.
pub fn as_plain(text: &str) -> Cow<'_, str> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_graphic() && !byte.is_ascii_uppercase());
    if is_plain { text.into() } else { plain(text).into() }
}

/// A file's text without a byte-order mark, Markdown's code fence, or `//` comments at its start.
pub fn unwrapped(text: &str) -> &str {
    let mut text = text.trim_start_matches('\u{feff}').trim();
    if text.starts_with("```") {
        text = text.trim_end_matches('`');
    }
    while text.starts_with("```") || text.starts_with("//") {
        text = text.split_once('\n').map_or("", |parts| parts.1).trim();
    }
    text
}

pub fn without_brackets(text: &str) -> String {
    text.replace(['[', ']', '(', ')', '{', '}', '"', '\''], " ")
}

/// Removes the spaces on either side of `joints`.
pub fn tightened(text: &str, joints: &[char]) -> String {
    let mut tight = String::with_capacity(text.len());
    for c in text.chars() {
        if joints.contains(&c) {
            tight.truncate(tight.trim_end_matches([' ', '\t']).len());
        } else if matches!(c, ' ' | '\t') && tight.ends_with(joints) {
            continue;
        }
        tight.push(c);
    }
    tight
}

pub fn tokens(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split([',', ';', ' ', '\t', '\n', '|']).filter(|token| !token.is_empty())
}

/// The items of a list such as `link:0-1@3, crash:5`.
pub fn items(text: &str) -> Vec<String> {
    tokens(&tightened(&without_brackets(text), &[':', '@', '-'])).map(String::from).collect()
}

/// Whether `text` is one number with `separator` between its thousands.
pub fn is_grouped(text: &str, separator: char) -> bool {
    let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    text.trim_start_matches('-').split_once(separator).is_some_and(|(first, rest)| {
        (1..=3).contains(&first.len())
            && digits(first)
            && rest.split(separator).all(|group| group.len() == 3 && digits(group))
    })
}

/// Digits, of any number, after an optional sign.
pub fn is_integer(text: &str) -> bool {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// A whole number from `min` to `max`, such as `1000000`, `1,000,000`, `1e6` or `10^6`.
pub fn number(text: &str, min: u64, max: u64) -> Read<u64> {
    if let Some(value) = text.parse().ok().filter(|value| (min..=max).contains(value)) {
        return Ok(value);
    }
    let text = text.trim();
    let separated = [',', ' ', '_'].into_iter().any(|separator| is_grouped(text, separator));
    let digits = if separated { text.replace([',', ' ', '_'], "") } else { text.into() };
    let digits = digits.strip_suffix(".0").unwrap_or(&digits);
    let scaled = || {
        let (base, power) = digits.split_once(['e', '^'])?;
        let base: u64 = base.parse().ok()?;
        let power: u32 = power.parse().ok()?;
        if digits.contains('^') {
            return base.checked_pow(power);
        }
        base.checked_mul(10u64.checked_pow(power)?)
    };
    digits.parse().ok().or_else(scaled).filter(|value| (min..=max).contains(value)).ok_or_else(
        || format!("\"{}\" must be a whole number from {min} to {}", excerpt(text), grouped(max)),
    )
}

/// A number in a list. A leading zero is the tail of `1,024`, or a binary address.
pub fn item(text: &str, min: u64, max: u64) -> Read<u64> {
    match text.as_bytes() {
        [b'0', b'0'..=b'9', ..] => Err(format!(
            "\"{}\" starts with a zero: write it in decimal, without thousands separators",
            excerpt(text)
        )),
        _ => number(text, min, max),
    }
}

/// A label or a weight, such as `-4`, `12.0` or `1.2e+01`.
pub fn integer(token: &str) -> Read<i64> {
    let written_out = without_exponent(token);
    let number = written_out.as_deref().unwrap_or(token);
    let whole = match number.split_once('.') {
        Some((whole, zeros)) if zeros.bytes().all(|byte| byte == b'0') => {
            if zeros.len() == 3 && written_out.is_none() { number } else { whole }
        }
        _ => number,
    };
    let cure = match whole.parse::<i64>() {
        Ok(value) if (-LARGEST..=LARGEST).contains(&value) => return Ok(value),
        _ if is_integer(whole) => {
            "is out of range: it must lie within ±9,007,199,254,740,991 (2^53 − 1)"
        }
        _ if is_grouped(token, '.') => {
            "may have a thousands separator or a decimal point: write it without the dot"
        }
        _ if token.contains("e+") && written_out.is_none() => {
            "is in exponent form, which may have lost digits: write it out"
        }
        _ => "is not a whole number: remove or correct it",
    };
    Err(format!("\"{}\" {cure}", excerpt(token)))
}

/// `1.20e+01` as `12.0`, if it shows every digit, as NumPy's files do.
fn without_exponent(token: &str) -> Option<String> {
    let (mantissa, power) = token.split_once("e+")?;
    let (units, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let (moved, rest) = decimals.split_at_checked(power.parse().ok()?)?;
    Some(format!("{units}{moved}.{rest}"))
}

/// A blank row, a comment, a code fence or a command at a prompt. A spreadsheet's `#N/A` or
/// `#REF!` is not a comment.
pub fn is_comment(line: &str) -> bool {
    let line = line.trim();
    let first = tokens(line).next().unwrap_or("");
    let failed_cell = first.strip_prefix('#').is_some_and(is_failed_cell);
    let command = line.trim_start_matches(['>', ' ']).starts_with(char::is_alphabetic);
    is_blank(line)
        || (line.starts_with(['#', '%']) && !failed_cell)
        || (line.starts_with('>') && command)
        || ["```", "//", "sep="].iter().any(|start| line.starts_with(start))
}

/// Whether the first letter or digit is a letter. Only such a line can be a title.
pub fn starts_with_word(line: &str) -> bool {
    line.trim_start_matches(|c: char| !c.is_alphanumeric()).starts_with(char::is_alphabetic)
}

/// A line that is drawn under a title.
pub fn is_rule(line: &str) -> bool {
    line.len() > 2 && line.trim_end_matches([',', ';']).chars().all(|c| "-=_*".contains(c))
}

/// A row of empty cells.
pub fn is_blank(line: &str) -> bool {
    line.chars().all(|c| ",; \t|\"'".contains(c))
}

/// A line without the comment at its end.
pub fn uncommented(line: &str) -> &str {
    let line = line.split("//").next().unwrap_or(line);
    let starts_one = |&(at, _): &(usize, &str)| {
        let word = line[at..].split([',', ';', ' ', '\t', '|', '#']).nth(1).unwrap_or("");
        let is_cell = word.starts_with(|c: char| c.is_ascii_digit()) || is_failed_cell(word);
        line[..at].ends_with([' ', '\t']) && !is_cell
    };
    line[..line.match_indices('#').find(starts_one).map_or(line.len(), |found| found.0)].trim()
}

/// What follows the `#` in a spreadsheet's `#N/A` or `#REF!`.
fn is_failed_cell(word: &str) -> bool {
    word == "n/a" || (word.len() > 1 && word.ends_with(['!', '?']))
}

/// The number in `n = 5`, `Number of nodes: 5` or `5 processes`.
pub fn stated_count(line: &str) -> Option<i64> {
    const NOUNS: &[&str] =
        &["n", "count", "size", "nodes", "vertices", "processes", "processors", "length"];
    const OTHERS: &[&str] =
        &["number", "num", "no", "of", "the", "ring", "node", "total", "int", "is"];
    let words =
        line.split([',', ';', ' ', '\t', ':', '=', '_', '"']).filter(|word| !word.is_empty());
    let mut rest = words.clone().filter(|word| !NOUNS.contains(word) && !OTHERS.contains(word));
    let count = rest.next()?.parse().ok().filter(|_| rest.next().is_none())?;
    words.into_iter().any(|word| NOUNS.contains(&word)).then_some(count)
}

pub fn flag(text: &str) -> Read<bool> {
    match text {
        "true" | "yes" | "on" | "1" => Ok(true),
        "false" | "no" | "off" | "0" => Ok(false),
        _ => Err("use true or false".into()),
    }
}

/// The index of `text` among `options`, whatever stands between its words.
pub fn choice(text: &str, options: &[&str]) -> Read<usize> {
    let letters = |word: &str| word.replace([' ', '-', '_'], "");
    let wanted = letters(text);
    options.iter().position(|option| letters(option) == wanted).ok_or_else(|| {
        match nearest(text, options.iter().copied()) {
            Some(near) => format!("did you mean {near}? Use one of {}", options.join(", ")),
            None if options.len() > 6 => format!("use one of {}", options.join(", ")),
            None => format!("use {}", alternatives(options)),
        }
    })
}

/// The option that `text` most resembles, if any is close.
pub fn nearest<'a>(text: &str, options: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let text = excerpt(text);
    let distance = |option: &str| {
        let is_start = text.len() >= 3 && option.starts_with(&text);
        if is_start { 1 } else { strsim::osa_distance(&text, option) }
    };
    // A single letter is one change away from every other letter, so it matches nothing.
    let allowed =
        |option: &str| option.len().max(text.len()).div_ceil(3).min(text.len().max(1) - 1);
    let close = |option: &&str| distance(option) <= allowed(option);
    options.filter(close).min_by_key(|option| distance(option))
}
