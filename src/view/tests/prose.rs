//! Formulas and terms are found in plain text, and explained.

use crate::algorithms::catalogue;
use crate::theory::{curves, mathml};
use crate::view::glossary::{self, TERMS};
use crate::view::prose::{self, Tips};

/// `[` and `]` stand round each formula that is expected.
#[track_caller]
fn assert_found(marked: &str) {
    let part = |(at, part): (usize, &str)| match at % 2 {
        0 => crate::text::escaped(part),
        _ => mathml::inline(part).unwrap(),
    };
    let expected: String = marked.split(['[', ']']).enumerate().map(part).collect();
    assert_eq!(prose::with_tips(&marked.replace(['[', ']'], ""), Tips::None), expected, "{marked}");
}

#[test]
fn formulas_are_found_in_sentences_and_nothing_else_is() {
    for marked in [
        "Best case: [2n − 1 = 15]",
        "If [n] is 4, 8 and so on, that takes [1.5 n lg n + 1] messages.",
        "Hold another election ([n] times at most).",
        "More than [n/2], so you win (with [k = 1]).",
        "Bound, about [1.44 n lg n]: [nRₙ = 1,032] (off the chart)",
        "It takes [2^v] ticks, without its [O(n)] term.",
        "P8 is 2nd, in 5 s, over 2 links of a 3x3 torus, i.e. the k-th.",
        "<b>Algorithm P & \"C\"</b>",
    ] {
        assert_found(marked);
    }
}

#[test]
fn every_declared_formula_is_found_whole_and_has_its_symbols_explained() {
    for curve in catalogue().iter().flat_map(|algorithm| algorithm.spec.notes.curves) {
        for text in [curve.formula].into_iter().chain(curve.for_one_winner) {
            assert_found(&format!("Mean: [{text}]"));
            assert_eq!(mathml::read(text), Some(curves::read(text)));
            let html = prose::html(text);
            let names = html.split("data-terms=\"").nth(1).unwrap().split('"').next().unwrap();
            let is_unexplained = |part: &_| {
                matches!(part, crate::theory::formula::Formula::Symbol(name)
                    if !names.split('|').any(|listed| listed == name))
            };
            assert!(!curves::read(text).contains(&is_unexplained), "{text} explains {names}");
            assert_eq!(prose::explanation(names).matches("<p>").count(), names.split('|').count());
        }
    }
}

#[test]
fn a_free_letter_is_not_given_the_meaning_that_it_has_elsewhere() {
    assert!(prose::formula("n/2^r", false).unwrap().contains("data-terms=\"n\""));
}

#[test]
fn a_term_is_marked_once_and_only_as_a_whole_word() {
    let html = prose::html(
        "Candidates hope; a candidate node sets starters=P1 on FIFO links for P-8 and P2.",
    );
    let marked: Vec<_> =
        html.split("data-terms=").skip(1).filter_map(|rest| rest.split('<').next()).collect();
    assert_eq!(marked, ["\"candidate\">Candidates", "\"FIFO\">FIFO", "\"node name\">P-8"]);
    for form in TERMS.iter().flat_map(|term| term.forms) {
        assert!(glossary::find(form).unwrap().forms.contains(form), "{form} has two entries");
    }
}
