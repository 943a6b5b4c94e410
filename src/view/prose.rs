//! Plain text as HTML, with its formulas typeset and its terms marked for the glossary.
//!
//! The text has no markup, so the command line and an exported picture can show it as it is.

use super::glossary::{self, LETTERS, NODE_NAME, SYMBOLS, TERMS};
use crate::algorithms::catalogue;
use crate::text::{capitalised, escaped, joined};
use crate::theory::formula::{Bracket, Formula};
use crate::theory::mathml;

/// The runs of letters that a formula may hold, if it is to be found in a sentence.
const LETTER_RUNS: &str = "n N k d f m v F i j h p r s t kn nv nH nR lg ln log links";
/// Capitals that count only before a bracket or a subscript. `P8` is a node.
const FUNCTIONS: &str = "H O P R V";
/// A formula in a sentence has one of these, so that `5 s` and `2 links` are not formulas.
const ANCHORS: &str = "n N k d i Hₙ Hₖ Rₙ Pₛ δ Σ V(Rᵢ) P(h)";

/// Which words are explained.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
pub enum Tips {
    /// For text inside a control, where nothing else can take the focus.
    None,
    Terms,
    /// Even "node" and "label".
    All,
}

pub fn html(text: &str) -> String {
    with_tips(text, Tips::Terms)
}

pub fn with_tips(text: &str, tips: Tips) -> String {
    let (mut html, mut marked, mut at) = (String::new(), Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let (before, rest) = text.split_at(at);
        let is_start = before.is_empty() || before.ends_with([' ', '(', '\n']);
        let (piece, length) = if is_start && let Some(found) = formula_at(rest) {
            let typeset =
                if tips > Tips::None { formula(found, false) } else { mathml::inline(found) };
            (typeset, found.len())
        } else if is_start
            && let Some((name, found)) = term_at(rest, tips)
            && !marked.contains(&name)
        {
            marked.push(name);
            (term(name, found), found.len())
        } else {
            (None, first.len_utf8())
        };
        html += &piece.unwrap_or_else(|| escaped(&rest[..length]));
        at += length;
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
    let letters = LETTERS.iter().filter(|entry| is_declared(entry.0));
    let names = SYMBOLS.iter().chain(letters).map(|entry| entry.0);
    let names = joined(names.filter(|name| mentions(&tree, name)), "|");
    Some(if names.is_empty() { math } else { explained("formula", &names, &math) })
}

/// `shown`, which explains the glossary's `word`.
pub fn term(word: &str, shown: &str) -> Option<String> {
    Some(explained("term", glossary::find(word)?.forms[0], &escaped(shown)))
}

/// The tip for a marked element, given its `data-terms`.
pub fn explanation(names: &str) -> String {
    let entry = |name: &str| {
        let (heading, meaning) = match glossary::symbol(name) {
            Some(meaning) => (mathml::inline(name).filter(|_| !name.starts_with('l')), meaning),
            None => (Some(escaped(&capitalised(name))), glossary::find(name)?.meaning),
        };
        let heading = heading.unwrap_or_else(|| name.into());
        Some(format!("<p><b>{heading}</b> {}</p>", with_tips(meaning, Tips::None)))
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

/// The term that `text` begins with: its heading, and its form here.
fn term_at(text: &str, tips: Tips) -> Option<(&'static str, &str)> {
    if let Some(label) = text.strip_prefix("P-").or(text.strip_prefix('P')) {
        let after = label.trim_start_matches(|c: char| c.is_ascii_digit());
        if tips > Tips::None && after.len() < label.len() {
            return Some((NODE_NAME, &text[..text.len() - after.len()]));
        }
    }
    let wanted =
        TERMS.iter().filter(|term| tips >= if term.is_basic { Tips::All } else { Tips::Terms });
    let forms = wanted.flat_map(|term| term.forms.iter().map(|form| (term.forms[0], form)));
    forms.into_iter().find_map(|(name, form)| {
        text.get(..form.len()).filter(|start| start.eq_ignore_ascii_case(form))?;
        let end = form.len() + usize::from(text[form.len()..].starts_with('s'));
        let goes_on = text[end..].starts_with(|c: char| c.is_alphanumeric() || "=:-".contains(c));
        (!goes_on || text[end..].starts_with(": ")).then(|| (name, &text[..end]))
    })
}

/// The longest formula that `text` begins with.
fn formula_at(text: &str) -> Option<&str> {
    const MOST_WORDS: usize = 40;
    let (mut ends, mut start) = (Vec::new(), 0);
    for word in text.split([' ', '\n']).take(MOST_WORDS) {
        let bare = word.trim_end_matches(['.', ',', ';', ':', '?', '!']);
        let is_factor = text[..start].ends_with("· ");
        if bare.is_empty() || !may_be_in_formula(bare) || bare == "links" && !is_factor {
            break;
        }
        // A last bracket may close a remark, and not belong to the formula.
        ends.extend(bare.strip_suffix(')').map(|inner| start + inner.len()));
        ends.push(start + bare.len());
        if bare != word {
            break;
        }
        start = (start + word.len() + 1).min(text.len());
    }
    let is_formula = |found: &&str| {
        let is_anchor = |part: &Formula| match part {
            Formula::Symbol(name) => name.split(' ').all(|word| is_listed(word, ANCHORS)),
            part => matches!(part, Formula::Power(..)),
        };
        mathml::read(found).is_some_and(|tree| {
            // In "8 (n = 8)" and "8 (5 of n)" the brackets hold a remark.
            let is_product = |(at, _)| !found[..at].ends_with(|c| "+−·/=≈≤≥<>gn²".contains(c));
            tree.contains(&is_anchor) && !found.match_indices(" (").any(is_product)
        })
    };
    ends.into_iter().rev().map(|end| &text[..end]).find(is_formula)
}

fn is_listed(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn may_be_in_formula(word: &str) -> bool {
    let mut rest = word;
    while let Some(start) = rest.find(|c: char| c.is_ascii_alphabetic()) {
        let after = rest[start..].trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let run = &rest[start..rest.len() - after.len()];
        let is_applied = after.starts_with(|c: char| c == '(' || !c.is_ascii());
        if !(is_listed(run, LETTER_RUNS) || is_applied && is_listed(run, FUNCTIONS)) {
            return false;
        }
        rest = after;
    }
    true
}
