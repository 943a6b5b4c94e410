//! Formulas as MathML, from the same tree that gives their value.

use super::curves::SYMBOLS;
use super::formula::{Bracket, Formula, Function};
use crate::text::escaped;

/// In bytes. A lesson's formula is a stranger's text, and reading it is recursive.
const LONGEST: usize = 300;
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉ₙₖₛᵢⱼₕᵣₜₚ";
/// The ordinary character for each of the subscripts.
const FULL_SIZE: &str = "0123456789nksijhrtp";

/// Any letter is a symbol here, as a formula that is only shown needs no value.
pub fn read(text: &str) -> Option<Formula> {
    if text.len() > LONGEST {
        return None;
    }
    let mut names: Vec<&str> = SYMBOLS.iter().map(|symbol| symbol.name).collect();
    for (at, letter) in text.match_indices(|c: char| c.is_alphabetic() || "…∞".contains(c)) {
        let after = text[at + letter.len()..].trim_start_matches(|c| SUBSCRIPTS.contains(c));
        names.push(&text[at..text.len() - after.len()]);
    }
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    Formula::read(text, &names).ok()
}

/// For a line of text: a quotient keeps its slash.
pub fn inline(text: &str) -> Option<String> {
    Some(format!("<math>{}</math>", element(&read(text)?, false)))
}

/// For a line of its own: a quotient is stacked.
pub fn display(text: &str) -> Option<String> {
    Some(format!("<math display=\"block\">{}</math>", element(&read(text)?, true)))
}

/// Always one element, so that it can be the argument of another.
fn element(formula: &Formula, stacked: bool) -> String {
    let part = |inner: &Formula| element(inner, stacked);
    // A fraction's bar, a root's bar and a raised exponent do the work of round brackets.
    let bare = |inner: &Formula, stacked| match inner {
        Formula::Brackets(Bracket::Round, inner) => element(inner, stacked),
        _ => element(inner, stacked),
    };
    match formula {
        Formula::Number(_, text) => format!("<mn>{text}</mn>"),
        Formula::Symbol(name) => symbol(name),
        Formula::Brackets(bracket, inner) => {
            let (open, close) = bracket.signs();
            let tall = stacked && inner.contains(&|part| matches!(part, Formula::Binary('/', ..)));
            let fence = |sign| format!("<mo stretchy=\"{tall}\">{sign}</mo>");
            format!("<mrow>{}{}{}</mrow>", fence(open), part(inner), fence(close))
        }
        Formula::Function(Function::Root, inner) if stacked => {
            format!("<msqrt>{}</msqrt>", bare(inner, true))
        }
        // Without a font for mathematics, a browser's own root sign is too small to read.
        Formula::Function(Function::Root, inner) => {
            format!("<mrow>{}{}</mrow>", tight("√"), part(inner))
        }
        Formula::Function(function, inner) => applied(&upright(function.name()), &part(inner)),
        Formula::Power(base, exponent) => {
            let raised = |base: &str| format!("<msup>{base}{}</msup>", bare(exponent, false));
            match &**base {
                Formula::Function(function, inner) if *function != Function::Root => {
                    applied(&raised(&upright(function.name())), &part(inner))
                }
                _ => raised(&part(base)),
            }
        }
        Formula::Binary('/', above, below) if stacked => {
            format!("<mfrac>{}{}</mfrac>", bare(above, true), bare(below, true))
        }
        Formula::Binary(sign, left, right) => {
            let sign = match sign {
                '/' => tight("/"),
                ' ' if is_word(right) => "<mo lspace=\"0.2em\" rspace=\"0\">&#x2062;</mo>".into(),
                ' ' => tight("&#x2062;"),
                _ => format!("<mo>{}</mo>", escaped(&sign.to_string())),
            };
            format!("<mrow>{}{sign}{}</mrow>", part(left), part(right))
        }
    }
}

/// Whether it needs a space before it in a product, as `lg n` does in `n lg n`.
fn is_word(factor: &Formula) -> bool {
    match factor {
        Formula::Function(function, _) => *function != Function::Root,
        Formula::Power(base, _) => is_word(base),
        Formula::Symbol(name) => name.contains('('),
        _ => false,
    }
}

fn upright(name: &str) -> String {
    format!("<mi mathvariant=\"normal\">{name}</mi>")
}

fn tight(sign: &str) -> String {
    format!("<mo lspace=\"0\" rspace=\"0\" stretchy=\"false\">{sign}</mo>")
}

fn applied(function: &str, argument: &str) -> String {
    format!("<mrow>{function}<mo lspace=\"0\" rspace=\"0.2em\">&#x2061;</mo>{argument}</mrow>")
}

/// `n`, `links`, `Hₙ`, or a longer name such as `Σ V(Rᵢ)`.
fn symbol(name: &str) -> String {
    if name.len() > 1 && name.chars().all(|c| c.is_ascii_alphabetic()) {
        return upright(name);
    }
    let mut row = String::new();
    let mut rest = name;
    while let Some(first) = rest.chars().next() {
        rest = &rest[first.len_utf8()..];
        let lowered = |c| SUBSCRIPTS.chars().zip(FULL_SIZE.chars()).find(|&(small, _)| small == c);
        let index: String = rest.chars().map_while(lowered).map(|(_, full)| full).collect();
        rest = rest.trim_start_matches(|c| SUBSCRIPTS.contains(c));
        row += &match &index[..] {
            "" => token(&first.to_string()),
            _ => format!("<msub>{}{}</msub>", token(&first.to_string()), token(&index)),
        };
    }
    format!("<mrow>{row}</mrow>")
}

fn token(text: &str) -> String {
    match text {
        " " => "<mspace width=\"0.15em\"></mspace>".into(),
        _ if text.starts_with(|c: char| c.is_ascii_digit()) => format!("<mn>{text}</mn>"),
        "Σ" | "Θ" | "Ω" => upright(text),
        _ if text.starts_with(char::is_alphabetic) => format!("<mi>{text}</mi>"),
        _ => tight(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The structure alone: no attributes, rows or invisible signs.
    fn outline(html: &str) -> String {
        let piece = |piece: &str| {
            let (tag, text) = piece.split_once('>').unwrap_or_default();
            match tag {
                "msub" | "msup" | "mfrac" | "msqrt" => format!("{tag}["),
                "/msub" | "/msup" | "/mfrac" | "/msqrt" => "] ".into(),
                _ if text.is_empty() || text.starts_with("&#x") => String::new(),
                _ => format!("{text} "),
            }
        };
        html.split('<').map(piece).collect::<String>().replace(" ]", "]").trim().into()
    }

    #[test]
    fn scripts_and_fractions_are_where_a_textbook_has_them() {
        for (text, expected) in [
            ("nHₙ", "n msub[H n]"),
            ("H₁₆ ≈ 3.38", "msub[H 16] ≈ 3.38"),
            ("n(n + 1)/2", "mfrac[n ( n + 1 ) 2]"),
            ("n/(i + 1) < 1,000", "mfrac[n i + 1] &lt; 1,000"),
            ("2^(i - 1)", "msup[2 i − 1]"),
            ("7N − lg² N", "7 N − msup[lg 2] N"),
            ("3√N", "3 msqrt[N]"),
            ("O(n log n)", "O ( n log n )"),
            ("2 · links · d", "2 · links · d"),
            ("1 + 1/2 + … + 1/n", "1 + mfrac[1 2] + … + mfrac[1 n]"),
            ("Σ V(Rᵢ)", "Σ V ( msub[R i] )"),
        ] {
            assert_eq!(outline(&display(text).unwrap()), expected, "{text}");
        }
        assert_eq!(outline(&inline("n(n + 1)/2").unwrap()), "n ( n + 1 ) / 2");
    }

    #[test]
    fn what_is_not_a_formula_is_refused() {
        let deep = "(".repeat(100_000);
        let long = "n + ".repeat(100_000) + "n";
        for text in ["", "n +", "(n", "<b>n</b>", "n & k", "\"n\"", &deep, &long] {
            assert_eq!(inline(text), None);
        }
    }
}
