//! Text with marks, as HTML or as plain text. The marks are those of a lesson: `$n lg n$` is a
//! formula, and `_candidate_` is a term of the glossary. A mark that holds neither stays as it is.
//! A node's name, such as `P8`, is a notation of its own and needs no mark.

use super::glossary::{self, LETTERS, NODE_NAME, SYMBOLS};
use crate::algorithms::catalogue;
use crate::text::{capitalised, escaped, joined};
use crate::theory::formula::{Bracket, Formula};
use crate::theory::mathml;

/// Whether formulas and terms explain themselves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tips {
    /// For text inside a control, where nothing else can take the focus.
    Without,
    With,
}

#[derive(Clone, Copy)]
enum Piece<'a> {
    Text(&'a str),
    Formula(&'a str),
    Term(&'a str),
    NodeName(&'a str),
}

fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut done = 0;
    for (at, _) in text.match_indices(['$', '_', 'P']) {
        if at < done || text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '=') {
            continue;
        }
        if let Some((piece, rest)) = first_piece(&text[at..]) {
            pieces.push(Piece::Text(&text[done..at]));
            pieces.push(piece);
            done = text.len() - rest.len();
        }
    }
    pieces.push(Piece::Text(&text[done..]));
    pieces
}

/// The formula, term or name that `text` begins with, and the text after it.
fn first_piece(text: &str) -> Option<(Piece<'_>, &str)> {
    if let Some(opened) = text.strip_prefix('$') {
        let (inner, rest) = opened.split_once('$')?;
        // As in Pandoc, so that two prices are not a formula.
        let is_tight = inner.trim() == inner;
        (is_tight && mathml::read(inner).is_some()).then_some((Piece::Formula(inner), rest))
    } else if let Some(opened) = text.strip_prefix('_') {
        let (inner, rest) = opened.split_once('_')?;
        glossary::find(inner).map(|_| (Piece::Term(inner), rest))
    } else {
        let label = text.strip_prefix("P-").or(text.strip_prefix('P'))?;
        let rest = label.trim_start_matches(|c: char| c.is_ascii_digit());
        let name = &text[..text.len() - rest.len()];
        (rest.len() < label.len()).then_some((Piece::NodeName(name), rest))
    }
}

/// The text without its marks, for a file, a table or the API.
pub fn plain(text: &str) -> String {
    let bare = |piece| match piece {
        Piece::Text(text) | Piece::Formula(text) | Piece::Term(text) | Piece::NodeName(text) => {
            text
        }
    };
    pieces(text).into_iter().map(bare).collect()
}

pub fn has_formula(text: &str) -> bool {
    pieces(text).iter().any(|piece| matches!(piece, Piece::Formula(_)))
}

pub fn html(text: &str, tips: Tips) -> String {
    let mut html = String::new();
    // Each tip is a stop for the Tab key, so a text explains each term only once.
    let mut seen = Vec::new();
    let mut once = |word: &str, shown: &str| match glossary::find(word).map(|term| term.forms[0]) {
        Some(heading) if tips == Tips::With && !seen.contains(&heading) => {
            seen.push(heading);
            explained("term", heading, &escaped(shown))
        }
        _ => escaped(shown),
    };
    for piece in pieces(text) {
        html += &match piece {
            Piece::Text(text) => escaped(text),
            Piece::Formula(text) if tips == Tips::With => formula(text, false).unwrap_or_default(),
            Piece::Formula(text) => mathml::inline(text).unwrap_or_default(),
            Piece::Term(word) => once(word, word),
            Piece::NodeName(name) => once(NODE_NAME, name),
        };
    }
    html
}

/// One formula, which explains its symbols.
pub fn formula(text: &str, display: bool) -> Option<String> {
    let math = if display { mathml::display(text) } else { mathml::inline(text) }?;
    let tree = mathml::read(text)?;
    let curves = || catalogue().iter().flat_map(|algorithm| algorithm.spec.notes.curves);
    let is_declared = |letter: &str| {
        curves().any(|curve| text.starts_with(curve.formula) && curve.formula.contains(letter))
    };
    let letters = LETTERS.iter().filter(|(letter, _)| is_declared(letter));
    let names = SYMBOLS.iter().chain(letters).map(|&(name, _)| name);
    let names = joined(names.filter(|name| mentions(&tree, name)), "|");
    Some(if names.is_empty() { math } else { explained("formula", &names, &math) })
}

/// The tip for a marked element, given its `data-terms`.
pub fn explanation(names: &str) -> String {
    let entry = |name: &str| {
        let (heading, meaning) = match glossary::symbol(name) {
            Some(meaning) => (mathml::inline(name), meaning),
            None => (Some(escaped(&capitalised(name))), glossary::find(name)?.meaning),
        };
        let heading = heading.unwrap_or_else(|| name.into());
        Some(format!("<p><b>{heading}</b> {}</p>", html(meaning, Tips::Without)))
    };
    names.split('|').filter_map(entry).collect()
}

fn explained(class: &str, names: &str, html: &str) -> String {
    format!("<span class=\"{class}\" tabindex=\"0\" data-terms=\"{names}\">{html}</span>")
}

fn mentions(formula: &Formula, name: &str) -> bool {
    formula.contains(&|part| match part {
        Formula::Symbol(own) => own == name,
        Formula::Function(function, _) => function.name() == name,
        Formula::Brackets(Bracket::Floor, _) => name == "⌊ ⌋",
        Formula::Brackets(Bracket::Ceiling, _) => name == "⌈ ⌉",
        _ => false,
    })
}
