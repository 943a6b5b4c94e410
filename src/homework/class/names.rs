//! Ids and names, in the forms in which they are compared.

use crate::homework::student::folded;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Brightspace puts `#` before an id, and a spreadsheet drops the zeros at the start of a number.
pub fn key(id: &str) -> String {
    let id = folded(id.trim().trim_start_matches('#'));
    if !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_digit()) {
        format!("0{}", id.trim_start_matches('0'))
    } else {
        id
    }
}

/// Course systems drop the apostrophes of a name, and some drop its accents.
pub fn words(text: &str) -> Vec<String> {
    let is_kept = |c: &char| !is_combining_mark(*c) && !"'’`ʼ".contains(*c);
    let text = String::from_iter(text.nfkd().filter(is_kept));
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(key).collect()
}

pub fn has_run(words: &[String], run: &[String]) -> bool {
    !run.is_empty() && words.windows(run.len()).any(|here| here == run)
}

/// A short id may be any word, or any number in a date, so it names nobody among other words.
pub fn is_telling(id: &str) -> bool {
    id.len() > 4 || id.contains(char::is_alphabetic) && id.contains(char::is_numeric)
}

/// A name's words, and each way to join them into one, as Canvas does with the surname first.
pub fn spellings(name: &str) -> Vec<Vec<String>> {
    const MAX_WORDS: usize = 8;
    let mut words = words(name);
    words.truncate(MAX_WORDS);
    let joined = |turn: usize| vec![[&words[turn..], &words[..turn]].concat().concat()];
    let mut spellings = Vec::from_iter((0..words.len()).map(joined));
    if words.len() > 1 {
        spellings.push(words);
    }
    spellings
}
