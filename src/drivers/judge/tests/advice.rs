//! What the judge suggests, and its search for the labels that break a bound.

use super::*;
use crate::program::EXAMPLES;

fn judged(source: &str, keys: &str) -> crate::Check {
    check(&Scenario::from_program(source, keys).unwrap()).unwrap()
}

/// Chang-Roberts on another order of the labels, so that no usual arrangement is its worst.
fn scrambled() -> String {
    let rule = "(label * 389 % 1009, label) > (self.label * 389 % 1009, self.label)";
    EXAMPLES[0].source.replace("label > self.label", rule)
}

#[test]
fn it_suggests_elects_only_where_that_is_all_that_is_wrong() {
    let smallest = EXAMPLES[0].source.replace("label > self", "label < self");
    let summary = judged(&smallest, "").summary;
    assert!(summary.starts_with("It fails on a ring of 2 nodes. The wrong leader"), "{summary}");
    assert!(summary.contains("write `elects = \"min\"`"), "{summary}");
    assert!(judged(&smallest, "exercise=program").summary.contains("the question asks"));
    let declared = format!("{}\n    elects = \"min\"\n", EXAMPLES[0].source);
    assert!(judged(&declared, "").summary.contains("`elects = \"max\"`"));
    assert!(judged(&scrambled(), "").summary.contains("`elects = \"any\"`"));
    let rule = "(label > self.label if self.n != 3 else label < self.label)";
    let mistaken = judged(&EXAMPLES[0].source.replace("label > self.label", rule), "");
    assert!(mistaken.verdict == Outcome::Violated && !mistaken.summary.contains("elects"));
}

#[test]
fn it_offers_announce_where_only_some_nodes_name_the_leader() {
    let telling = EXAMPLES[0].source.replace("self.win()", "self.win(); self.send(NEXT, (label,))");
    let one_told = telling.replace(
        "if label >",
        "if isinstance(label, tuple): self.lose(label[0])\n        elif label >",
    );
    let found = judged(&one_told, "");
    assert!(found.verdict == Outcome::Holds && found.offers_announce, "{}", found.summary);
    assert!(found.summary.contains("1 of the 3 nodes never did"), "{}", found.summary);
    assert_eq!(judged(&one_told, "announce=true").problems[0].kind, "uninformed");
    assert!(!judged(EXAMPLES[0].source, "").offers_announce);
}

#[test]
fn a_bound_is_tried_on_the_worst_labels() {
    let source = scrambled() + "\n    elects = \"any\"\n";
    let over = judged(&source, "bound=n^2/4%2B4n");
    let failing = over.counterexample.unwrap();
    let n = u64::from(failing.setup().nodes());
    assert!(4 * crate::run(&failing).messages > n * n + 16 * n && n < 32, "{}", over.summary);
    assert_eq!(judged(&source, "bound=n(n%2B1)/2").verdict, Outcome::Holds);
}
