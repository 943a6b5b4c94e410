//! Formulas and terms are marked where they are written, and explained.

use crate::algorithms::catalogue;
use crate::tests::support::scenario;
use crate::text::escaped;
use crate::theory::formula::Formula;
use crate::theory::{curves, mathml};
use crate::view::glossary::{self, LETTERS, SYMBOLS, TERMS};
use crate::view::narration::{self, unmarked};
use crate::view::prose::{self, Tips};

#[test]
fn a_marked_formula_is_typeset() {
    let marked = "Bound, about $1.44 n lg n$: $7 lg N − 7 = −7$ (off the chart)";
    let [about, value] = ["1.44 n lg n", "7 lg N − 7 = −7"].map(|it| mathml::inline(it).unwrap());
    let expected = format!("Bound, about {about}: {value} (off the chart)");
    assert_eq!(prose::html(marked, Tips::Without), expected);
    assert_eq!(prose::plain(marked), marked.replace('$', ""));
}

#[test]
fn nothing_is_guessed_and_a_mark_that_holds_nothing_known_stays_as_it_is() {
    for text in [
        "A candidate sends 2n − 1 messages on FIFO links.",
        "It costs $5 and $6, or $<b>$.",
        "on_message calls _helper_ and my_candidate_list, with starters=P1.",
        "<b>Algorithm P & \"C\"</b> $ _",
    ] {
        assert_eq!(prose::html(text, Tips::With), escaped(text));
        assert_eq!(prose::plain(text), text);
    }
}

#[test]
fn every_mark_and_placeholder_of_the_catalogue_is_understood() {
    let mut texts: Vec<&str> = SYMBOLS.iter().chain(LETTERS).map(|&(_, text)| text).collect();
    for spec in catalogue().iter().map(|algorithm| &algorithm.spec) {
        texts.push(spec.summary);
        texts.extend(spec.summary_for_several);
        texts.extend(spec.carried);
        texts.extend(spec.notes.curves.iter().map(|curve| curve.name));
        texts.extend(spec.notes.presets.iter().map(|preset| preset.note));
        for rule in spec.rules.iter().chain(spec.announcement) {
            texts.push(rule.text);
            texts.extend(rule.for_one_winner);
        }
    }
    for text in texts {
        assert!(!unmarked(text).contains(['$', '_', '{']), "{text}");
    }
}

#[test]
fn no_rule_compares_labels_in_words_that_elect_min_would_make_false() {
    for algorithm in catalogue().iter().filter(|algorithm| algorithm.elects_min.is_none()) {
        let spec = &algorithm.spec;
        let rules = spec.rules.iter().flat_map(|rule| [rule.text, rule.story]);
        for text in rules.chain([spec.summary]).chain(spec.carried) {
            let mut words = text.split([' ', ',', '.', ':', ';']).map(str::to_lowercase);
            let compares =
                |word: String| ["larger", "smaller", "largest", "smallest"].contains(&&*word);
            assert!(!words.any(compares), "{text}");
        }
    }
    let idea = |link| narration::idea(scenario(link).setup());
    assert!(idea("algorithm=minmax").contains("odd stages keep the smaller"));
    assert!(idea("algorithm=minmax&elect=min").contains("odd stages keep the larger"));
    let flooding = scenario("algorithm=floodmax&elect=min");
    assert_eq!(narration::carried(flooding.setup()).unwrap(), "smallest label seen");
}

#[test]
fn every_declared_formula_has_its_symbols_explained() {
    for curve in catalogue().iter().flat_map(|algorithm| algorithm.spec.notes.curves) {
        for text in [curve.formula].into_iter().chain(curve.for_one_winner) {
            assert_eq!(mathml::read(text), Some(curves::read(text)));
            let html = prose::html(&format!("${text}$"), Tips::With);
            let names = html.split("data-terms=\"").nth(1).unwrap().split('"').next().unwrap();
            let is_unexplained = |part: &_| matches!(part, Formula::Symbol(name) if !names.split('|').any(|it| it == name));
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
fn a_term_is_explained_once() {
    let text = "_Candidates_ hope; a _candidate_ sends on _FIFO_ links to P-8 and P2.";
    let html = prose::html(text, Tips::With);
    let marked: Vec<_> =
        html.split("data-terms=").skip(1).filter_map(|rest| rest.split('<').next()).collect();
    assert_eq!(marked, ["\"candidate\">Candidates", "\"FIFO\">FIFO", "\"node name\">P-8"]);
    for form in TERMS.iter().flat_map(|term| term.forms) {
        assert!(glossary::find(form).unwrap().forms.contains(form), "{form} has two entries");
    }
}
