//! A value as people type it: `P3`, `node 3`, `12 ticks`, `Yes.`, `{3, 7 and 9}`.

use crate::scenario::{plain, read_count};

/// A number or a word. A node is the number of its label.
#[derive(Debug, Clone, PartialEq)]
pub enum Item {
    Number(f64),
    Word(String),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Token {
    Item(Item),
    Comma,
    /// The end of a line, of brackets or of a part before a semicolon.
    EndOfList,
}

pub const YES: &str = "yes";
pub const NO: &str = "no";
pub const NONE: &str = "none";

const SYNONYMS: [(&str, &[&str]); 3] = [
    (YES, &["true"]),
    (NO, &["false"]),
    (NONE, &["nobody", "noone", "nothing", "null", "nil", "empty"]),
];
const PHRASES_FOR_NONE: [&str; 6] = ["no one", "no leader", "no nodes", "no node", "set()", "∅"];
const NUMBER_WORDS: [&str; 13] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve",
];
/// Words that stand around a value, and do not change it.
const FILLERS: &str = "p t s a an the it its is are was there they and then in all at for of \
    by with answer total exactly takes took votes voted wins won leads sent node nodes process \
    processes label labels leader leaders winner tick ticks time message messages bit bits term \
    terms round rounds phase phases hop hops set list";

pub fn is_filler(word: &str) -> bool {
    FILLERS.split(' ').any(|filler| filler == word)
}

/// Whether words stand between its numbers, as in "P3 votes for P7", and may tell them apart.
pub fn is_sentence(text: &str) -> bool {
    const IN_LISTS: [&str; 7] = ["p", "and", "then", "node", "nodes", "label", "process"];
    let is_number = |token: &Token| matches!(token, Token::Item(Item::Number(_)));
    let tokens = tokens(text);
    let first = tokens.iter().position(is_number).unwrap_or(0);
    let last = tokens.iter().rposition(is_number).unwrap_or(0);
    tokens[first..last].iter().any(|token| match token {
        Token::Item(Item::Word(word)) => !IN_LISTS.contains(&&word[..]),
        _ => false,
    })
}

fn word(letters: &str) -> Item {
    let letters = letters.replace(['-', '_'], "");
    if let Some(number) = NUMBER_WORDS.iter().position(|&word| word == letters) {
        return Item::Number(number as f64);
    }
    let synonym = SYNONYMS.iter().find(|(_, others)| others.contains(&&letters[..]));
    Item::Word(synonym.map_or(letters, |&(usual, _)| usual.into()))
}

/// The length of the word that `text` starts with. A hyphen between letters is part of it.
fn word_length(text: &str) -> usize {
    let is_inside = |at: usize, sign: char| {
        sign.is_alphabetic()
            || "-_".contains(sign) && text[at + 1..].starts_with(char::is_alphabetic)
    };
    text.char_indices().find(|&(at, sign)| !is_inside(at, sign)).map_or(text.len(), |(at, _)| at)
}

/// The length of the number that `text` starts with, or 0.
fn number_length(text: &str) -> usize {
    let digits = |from: usize| text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let sign = usize::from(text.starts_with('-'));
    let whole = sign + digits(sign);
    if text[whole..].starts_with('.') && digits(whole + 1) > 0 {
        return whole + 1 + digits(whole + 1);
    }
    if whole > sign { whole } else { 0 }
}

pub fn tokens(text: &str) -> Vec<Token> {
    let mut text = plain(text).replace("->", " ");
    for phrase in PHRASES_FOR_NONE {
        text = text.replace(phrase, " none ");
    }
    let text = match text.trim_end_matches(['.', '!']) {
        "y" => YES,
        "n" => NO,
        "-" => NONE,
        _ => &text,
    };
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(sign) = text[at..].chars().next() {
        let rest = &text[at..];
        // The dash of `3-7` is no minus.
        let follows_digit = text[..at].ends_with(|before: char| before.is_ascii_digit());
        let mut length = if follows_digit { 0 } else { number_length(rest) };
        if let Ok(number) = rest[..length].parse() {
            tokens.push(Token::Item(Item::Number(number)));
        } else if sign.is_alphabetic() {
            length = word_length(rest);
            tokens.push(Token::Item(word(&rest[..length])));
        } else {
            length = sign.len_utf8();
            if sign == ',' {
                tokens.push(Token::Comma);
            } else if "\n;|])}".contains(sign) {
                tokens.push(Token::EndOfList);
            } else if "<>≤≥≠~≈?%+*^".contains(sign) {
                // These signs change what a number says, so they may not be skipped.
                tokens.push(Token::Item(Item::Word(sign.into())));
            }
        }
        at += length;
    }
    tokens
}

/// The text with its digits as one number, for an answer that can only be one: `1,024`, `10^3`, and
/// where that need not be whole, `3,5` and `7/2`.
pub fn as_one_number(text: &str, is_whole: bool) -> String {
    let text = plain(text);
    let is_digit = |sign: char| sign.is_ascii_digit();
    let (Some(first), Some(last)) = (text.find(is_digit), text.rfind(is_digit)) else {
        return text;
    };
    let digits = &text[first..=last];
    let number = if is_whole {
        read_count(digits).ok().map(|count| count.to_string())
    } else if let Some((above, below)) = digits.split_once('/') {
        let parts = above.trim().parse::<f64>().ok().zip(below.trim().parse::<f64>().ok());
        parts.map(|(above, below)| (above / below).to_string())
    } else {
        Some(digits.replace(',', "."))
    };
    format!("{}{}{}", &text[..first], number.as_deref().unwrap_or(digits), &text[last + 1..])
}
