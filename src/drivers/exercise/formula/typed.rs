//! A formula in n as people type it: from a textbook, a calculator, Python or LaTeX.

use crate::scenario::plain;
use crate::text::excerpt;
use crate::theory::formula::{Formula, groups_thousands, states_growth};

/// Reading is recursive, and no formula of a course is longer.
const MAX_BYTES: usize = 300;

/// Each spelling, and the one that [`Formula`] reads. A longer one comes before its own start.
const SPELLINGS: [(&str, &str); 33] = [
    ("$", ""),
    ("`", ""),
    ("\\(", ""),
    ("\\)", ""),
    ("\\[", ""),
    ("\\]", ""),
    ("\\left", ""),
    ("\\right", ""),
    ("\\,", " "),
    ("\\cdot", "*"),
    ("\\times", "*"),
    ("\\lfloor", "⌊"),
    ("\\rfloor", "⌋"),
    ("\\lceil", "⌈"),
    ("\\rceil", "⌉"),
    ("\\dfrac", "frac"),
    ("\\tfrac", "frac"),
    ("\\", " "),
    ("math.", ""),
    ("_{2}", "_2"),
    ("{", "("),
    ("[", "("),
    ("}", ")"),
    ("]", ")"),
    ("⋅", "*"),
    ("∙", "*"),
    ("∗", "*"),
    ("•", "*"),
    ("÷", "/"),
    ("⁄", "/"),
    ("³", "^3"),
    ("⁴", "^4"),
    ("¼", "(1/4)"),
];
const UNITS: [&str; 6] = ["messages", "message", "msgs", "ticks", "bits", "rounds"];
/// What may stand before an equals sign, as the name of the result.
const NAMES: [&str; 4] = ["(n)", "_n", "number of", "total"];
const BINOMIALS: [&str; 4] = ["binomial", "binom", "comb", "c"];

/// The text inside the brackets that `text` starts with, and the text after them.
fn bracketed(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start().strip_prefix('(')?;
    let mut depth = 0;
    let end = text.find(|sign| {
        depth += i32::from(sign == '(') - i32::from(sign == ')');
        depth < 0
    })?;
    Some((&text[..end], &text[end + 1..]))
}

/// The two arguments in `(a)(b)` or `(a, b)`, and the text after them.
fn two_arguments(text: &str) -> Option<([&str; 2], &str)> {
    let (first, rest) = bracketed(text)?;
    if let Some((first, second)) = first.rsplit_once(',') {
        return Some(([first, second], rest));
    }
    bracketed(rest).map(|(second, rest)| ([first, second], rest))
}

/// Rewrites each call of a function that has two arguments, from the last.
fn with_calls(mut text: String, name: &str, write: fn(&str, &str) -> Option<String>) -> String {
    let mut end = text.len();
    while let Some(at) = text[..end].rfind(name).filter(|_| text.len() <= MAX_BYTES) {
        if let Some(([first, second], rest)) = two_arguments(&text[at + name.len()..])
            && let Some(written) = write(first.trim(), second.trim())
        {
            text = format!("{}{written}{rest}", &text[..at]);
        }
        end = at;
    }
    text
}

fn binomial(above: &str, below: &str) -> Option<String> {
    match below {
        "2" => Some(format!("(({above})({above} - 1)/2)")),
        "3" => Some(format!("(({above})({above} - 1)({above} - 2)/6)")),
        _ => None,
    }
}

/// `n choose 2` and `(n + 1) choose 2` as calls. LaTeX has `{n + 1 \choose 2}`.
fn with_choose_as_call(text: &str) -> Option<String> {
    let (before, after) = text.split_once("choose")?;
    let before = before.trim_end();
    let (below, rest) = after.trim_start().split_at_checked(1)?;
    let is_enclosed = rest.trim_start().starts_with(')');
    let mut depth = 0;
    let start = before.rfind(|sign| {
        depth += i32::from(sign == ')') - i32::from(sign == '(');
        if is_enclosed { depth < 0 } else { depth == 0 }
    })? + usize::from(is_enclosed);
    Some(format!("{}binom({},{below}){rest}", &before[..start], &before[start..]))
}

fn with_decimal_points(text: &str) -> String {
    let is_decimal = |at, sign| sign == ',' && !groups_thousands(text, at);
    text.char_indices().map(|(at, sign)| if is_decimal(at, sign) { '.' } else { sign }).collect()
}

fn is_name(side: &str) -> bool {
    let bare = NAMES.iter().fold(side.to_string(), |side, name| side.replace(name, ""));
    let bare = bare.trim();
    bare.chars().all(|sign| sign.is_alphabetic() || sign == ' ')
        && (bare.is_empty() || Formula::read(bare, &["n"]).is_err())
}

/// Of `Total: 1 + … + n = n(n + 1)/2, for n > 1`, the last side of the equation.
fn without_words(text: &str) -> String {
    let text = [" for ", " where "]
        .iter()
        .fold(text, |text, word| text.split_once(word).map_or(text, |(before, _)| before));
    let text = match text.split_once(':') {
        Some((name, rest)) if is_name(name) => rest,
        _ => text,
    };
    let last = text.rsplit('=').find(|side| !is_name(side)).unwrap_or(text);
    // Many schools write a division with a colon.
    last.trim().trim_end_matches(['.', ',', '!']).replace(':', "/")
}

fn check_length(text: &str) -> Result<(), String> {
    if text.len() > MAX_BYTES { Err("this is too long for a formula".into()) } else { Ok(()) }
}

/// The formula in the spelling that [`Formula`] reads. The error says what to change, in lower case.
pub fn clean(answer: &str) -> Result<String, String> {
    let mut text = plain(answer);
    for (spelling, usual) in SPELLINGS {
        text = text.replace(spelling, usual);
    }
    for unit in UNITS {
        text = text.replace(unit, "");
    }
    check_length(&text)?;
    text = without_words(&text);
    text = with_choose_as_call(&text).unwrap_or(text);
    text = with_calls(text, "frac", |above, below| Some(format!("(({above})/({below}))")));
    text = with_calls(text, "pow", |base, power| Some(format!("(({base})^({power}))")));
    text = with_calls(text, "log", |of, base| (base == "2").then(|| format!("lg({of})")));
    for name in BINOMIALS {
        text = with_calls(text, name, binomial);
    }
    check_length(&text)?;
    let bare = bracketed(&text).filter(|(_, rest)| rest.is_empty());
    let text = with_decimal_points(bare.map_or(&text, |(inner, _)| inner));
    read(&text).map(|_| text)
}

/// Reads what [`clean`] gives.
pub fn read(text: &str) -> Result<Formula, String> {
    const EXAMPLE: &str = "write a formula in n, like 3n + n(n - 1)/2";
    if states_growth(text) {
        return Err("give the exact number, and not how it grows".into());
    } else if text.contains("..") || text.contains(['…', 'Σ', '∑']) || text.contains("sum") {
        return Err("work the sum out, so that the formula has no dots and no Σ".into());
    }
    match Formula::read(text, &["n"]) {
        Ok(formula) if !text.contains(['<', '>', '≤', '≥', '≈', '≠']) => Ok(formula),
        Ok(_) => Err("give the exact number, and not a bound".into()),
        Err(rest) if rest.trim().is_empty() => Err(format!("it ends too soon; {EXAMPLE}")),
        Err(rest) => Err(format!("“{}” cannot be read; {EXAMPLE}", excerpt(rest.trim()))),
    }
}
