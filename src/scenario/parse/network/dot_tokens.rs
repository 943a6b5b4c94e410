//! The words and signs of Graphviz's DOT.

use super::draft::Word;

#[derive(Clone, PartialEq)]
pub enum Token<'a> {
    /// A name or a number, which may be a keyword.
    Plain(&'a str),
    /// Text in quotes or angle brackets.
    Quoted(Word<'a>),
    /// `--` or `->`.
    Edge,
    Sign(char),
    End,
}

pub struct Tokens<'a> {
    text: &'a str,
    /// What follows `next`.
    rest: &'a str,
    pub next: Token<'a>,
}

fn is_letter(c: char) -> bool {
    c.is_ascii_alphabetic() || c == '_' || !c.is_ascii() && !c.is_whitespace()
}

fn without_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let end = if text.starts_with("/*") {
            "*/"
        } else if text.starts_with("//") || text.starts_with('#') {
            "\n"
        } else {
            return text;
        };
        text = text[1..].split_once(end).map_or("", |(_, after)| after);
    }
}

/// The length of `45`, `-4.5`, `45.` or `.5`, or 0.
fn number_length(text: &str) -> usize {
    let digits =
        |text: &'_ str| text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let sign = usize::from(text.starts_with('-'));
    let whole = digits(&text[sign..]);
    let point = usize::from(text[sign + whole..].starts_with('.'));
    let fraction = digits(&text[sign + whole + point..]);
    if whole + fraction == 0 { 0 } else { sign + whole + point + fraction }
}

/// The length of what `text` opens with `"` or `<`, if that is closed.
fn quoted_length(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    let mut depth = 1;
    let closes = |byte: u8| {
        if text.starts_with('<') {
            depth += i32::from(byte == b'<') - i32::from(byte == b'>');
            return depth == 0;
        }
        let was_escaped = std::mem::replace(&mut is_escaped, false);
        is_escaped = byte == b'\\' && !was_escaped;
        byte == b'"' && !was_escaped
    };
    text.bytes().skip(1).position(closes).map(|at| at + 2)
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut tokens = Self { text, rest: text, next: Token::End };
        tokens.take();
        tokens
    }

    pub fn take(&mut self) -> Token<'a> {
        let text = without_comments(self.rest);
        let quoted = text.starts_with(['"', '<']).then(|| quoted_length(text)).flatten();
        let (token, length) = match (text.chars().next(), quoted) {
            (None, _) => (Token::End, 0),
            (_, Some(length)) => (Token::Quoted(text[1..length - 1].into()), length),
            _ if text.starts_with("--") || text.starts_with("->") => (Token::Edge, 2),
            (Some(first), _) if is_letter(first) => {
                let length =
                    text.find(|c: char| !is_letter(c) && !c.is_ascii_digit()).unwrap_or(text.len());
                (Token::Plain(&text[..length]), length)
            }
            (Some(first), _) => match number_length(text) {
                // Graphviz would split `1a` in two, with a warning.
                length if length > 0 && !text[length..].starts_with(is_letter) => {
                    (Token::Plain(&text[..length]), length)
                }
                _ => (Token::Sign(first), first.len_utf8()),
            },
        };
        self.rest = &text[length..];
        std::mem::replace(&mut self.next, token)
    }

    /// Takes the next token if it is `sign`.
    pub fn skip(&mut self, sign: char) -> bool {
        let is_next = self.next == Token::Sign(sign);
        if is_next {
            self.take();
        }
        is_next
    }

    /// Takes the next token if it is the keyword, in any letter case.
    pub fn skip_keyword(&mut self, keyword: &str) -> bool {
        let is_next = matches!(self.next, Token::Plain(word) if word.eq_ignore_ascii_case(keyword));
        if is_next {
            self.take();
        }
        is_next
    }

    /// Takes the next token if it is a name. `"a" + "b"` is one name.
    pub fn name(&mut self) -> Option<Word<'a>> {
        let mut name = match self.next.clone() {
            Token::Plain(name) => name.into(),
            Token::Quoted(name) => name,
            _ => return None,
        };
        self.take();
        while self.skip('+') {
            let Token::Quoted(more) = self.take() else { return None };
            name.to_mut().push_str(&more);
        }
        Some(name)
    }

    /// The line of the next token, from 1.
    pub fn line(&self) -> usize {
        1 + self.text[..self.text.len() - self.rest.len()].matches('\n').count()
    }
}
