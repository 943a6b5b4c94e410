//! The rings that race for the fewest messages, and Humblet: against published counts and bounds.

use super::random::{Dice, cases};
use super::support::*;

const RINGS: [&str; 3] = ["3,2,1,5,4", "1,7,8,3,5,6,4,2", "1,9,5,13,3,11,7,15,2,10,6,14,4,12,8,16"];

#[test]
fn three_rings_cost_what_other_implementations_count() {
    for (id, counts) in [
        ("dkr-b", [10, 27, 97]),
        ("higham-przytycka", [10, 28, 85]),
        ("minmax", [10, 32, 80]),
        ("variable-speeds", [6, 9, 25]),
        ("time-slice", [5, 8, 16]),
    ] {
        let cost = |labels| elect(&format!("algorithm={id}&labels={labels}")).messages;
        assert_eq!(RINGS.map(cost), counts, "{id}");
    }
}

#[test]
fn delays_do_not_change_what_the_asynchronous_ones_cost() {
    for seed in cases(200) {
        let mut dice = Dice::new(seed);
        let n = dice.between(1, 120);
        let labels = dice.labels(n, false);
        let delay = dice.delay().0;
        for id in ["dkr-b", "higham-przytycka", "minmax"] {
            let link = format!("algorithm={id}&labels={labels}");
            let delayed = elect(&format!("{link}&delay={delay}&seed={seed}"));
            assert_eq!(delayed.messages, elect(&link).messages, "{link}&delay={delay}");
        }
    }
}

#[test]
fn algorithm_b_attains_its_leading_term_on_bit_reversal_rings() {
    for lg in 2..=10 {
        let link = format!("algorithm=dkr-b&topology=ring:{}&labels=bit-reversal", 1 << lg);
        assert_eq!(elect(&link).messages, (3 << lg) / 2 * lg + 1, "{link}");
    }
}

#[test]
fn higham_przytycka_takes_2n_on_a_falling_ring() {
    for (n, messages) in [(16, 32), (64, 128)] {
        let link = format!("algorithm=higham-przytycka&topology=ring:{n}&labels=descending");
        assert_eq!(elect(&link).messages, messages);
    }
}

#[test]
fn the_synchronous_rings_pay_in_time() {
    assert_eq!(elect("algorithm=time-slice&labels=1007,1004,1009,1003,1006,1008").time, 6018);
    assert_eq!(elect("algorithm=variable-speeds&labels=45,40,900000").time, 3 << 40);
    for link in ["variable-speeds&labels=60,51", "time-slice&labels=4503599627370496"] {
        let refusal = format!("algorithm={link}").parse::<crate::Scenario>().err().unwrap();
        assert!(refusal.key == "labels" && refusal.message.contains("2^52 ticks"), "{refusal}");
    }
    assert!("algorithm=time-slice&elect=max".parse::<crate::Scenario>().is_err());
}

#[test]
fn a_lone_humblet_candidate_takes_a_bare_majority() {
    for n in 1..30 {
        let report = elect(&format!("algorithm=humblet&topology=complete:{n}&starters=0"));
        assert_eq!(report.messages, 2 * (n / 2) + n - 1);
    }
}

#[test]
fn humblet_elects_when_attacks_must_queue() {
    let mut queued = 0;
    for seed in cases(100) {
        let link =
            format!("algorithm=humblet&topology=complete:60&delay=uniform:1-200&seed={seed}");
        let (report, events) = watch(&scenario(&link));
        assert!(report.ok, "{link}");
        queued += firings(&events, "Refer").iter().filter(|event| event.sent.is_empty()).count();
    }
    assert!(queued > 0);
}

#[test]
fn the_verdict_says_which_guarantee_it_checked() {
    for (keys, words) in [
        ("algorithm=dkr-b", "Checked: the largest label wins."),
        ("algorithm=time-slice", "Checked: the smallest label wins."),
        ("algorithm=minmax", "Checked: exactly one node wins, no matter which."),
        ("algorithm=refai-hypercube", "Checked: of the nodes that remain, the largest label wins."),
        ("k=2", "Checked: the 2 largest labels win."),
    ] {
        assert!(elect(keys).verdict.ends_with(words), "{}", elect(keys).verdict);
    }
}

#[test]
fn their_notes_are_true() {
    let figure = |id: &str| elect(&format!("algorithm={id}&labels={}", RINGS[1]));
    assert_eq!(figure("peterson").messages, 40);
    assert_eq!(figure("minmax").by_phase.0.len(), 4);
    assert!((2..8).contains(&figure("minmax").leaders[0].label));
}
