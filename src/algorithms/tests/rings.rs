//! Rotem, Korach and Santoro (1984). `rings.json` was computed by a separate program.

use super::support::*;
use crate::theory::rings;
use serde_json::Value;
use std::collections::BTreeMap;

fn reference(section: &str) -> Vec<Value> {
    let all: Value = serde_json::from_str(include_str!("rings.json")).unwrap();
    all[section].as_array().unwrap().clone()
}

fn census(algorithm: &str, n: u32, k: u32) -> Census {
    Census::of(&scenario(&format!("algorithm={algorithm}&topology=ring:{n}&k={k}")))
}

#[test]
fn the_reference_runs_match() {
    let runs = reference("runs");
    assert_eq!(runs.len(), 15);
    for mut keys in runs {
        let messages = keys.as_object_mut().unwrap().remove("messages").unwrap();
        let report = crate::run(&crate::Scenario::from_file(&keys.to_string()).unwrap());
        assert!(report.ok, "{keys}");
        assert_eq!(report.messages, messages, "{keys}");
    }
}

#[test]
fn the_reference_distributions_match() {
    let distributions = reference("distributions");
    assert_eq!(distributions.len(), 10);
    for entry in distributions {
        let number = |key: &str| entry[key].as_u64().unwrap() as u32;
        let census = census(entry["algorithm"].as_str().unwrap(), number("n"), number("k"));
        let expected: BTreeMap<u64, u64> =
            serde_json::from_value(entry["histogram"].clone()).unwrap();
        assert_eq!(census.messages, expected, "{entry}");
    }
}

#[test]
fn theorem_1_and_the_variance_are_exact() {
    for n in 1..=8 {
        for k in 1..=n {
            let census = census("chang-roberts", n, k);
            assert!(close(census.mean(), rings::c_mean(n, k)), "n={n}, k={k}");
            assert!(close(census.variance(), rings::c_variance(n, k)), "n={n}, k={k}");
            let distances = (1..=n).map(|rank| rings::c_distance(n, k, rank));
            assert!(close(census.mean(), distances.sum()), "n={n}, k={k}");
        }
    }
}

#[test]
fn the_mean_of_p_is_exact_and_below_theorem_3() {
    for n in 1..=7 {
        let census = census("korach-rotem-santoro", n, 1);
        assert!(close(census.mean(), rings::p_pace(n).sum()), "n={n}");
        assert!(n <= 3 || census.mean() <= rings::p_bound(n), "n={n}");
        match n {
            4 => assert_eq!(census.total() * 6, census.runs * 47),
            6 => assert_eq!(census.total() * 80, census.runs * 1073),
            _ => {}
        }
    }
    for n in (4..200).chain([1000, 1_000_000]) {
        assert!(rings::p_pace(n).sum::<f64>() <= rings::p_bound(n), "n={n}");
    }
}

#[test]
fn the_running_product_for_p_equals_the_plain_formula() {
    for n in [1, 2, 9, 100, 333] {
        for (h, term) in (0..n).zip(rings::p_pace(n)) {
            let records = (h + 1..=(2 * h).min(n - 1)).map(|d| 1.0 - 0.5 / f64::from(d + 1));
            assert!(close(term, f64::from(n) / f64::from(h + 1) * records.product::<f64>()));
        }
    }
}

#[test]
fn the_mean_of_p_grows_like_n_ln_n_over_root_2() {
    let per_node = |n: u32| rings::p_pace(n).sum::<f64>() / f64::from(n);
    let slope = (per_node(1_000_000) - per_node(1000)) / 1000f64.ln();
    assert!((slope - 0.5f64.sqrt()).abs() < 1e-3, "{slope}");
}

#[test]
fn the_harmonic_series_equals_the_sum_where_it_takes_over() {
    for n in [999, 1000, 1001, 100_000] {
        let sum: f64 = (1..=n).rev().map(|i| 1.0 / f64::from(i)).sum();
        assert!((rings::harmonic(n) - sum).abs() < 1e-12, "n={n}");
    }
}

#[test]
fn c_beats_dolev_klawe_and_rodeh_on_over_98_percent_of_rings_of_10() {
    let census = census("chang-roberts", 10, 1);
    let rival = rings::dolev_klawe_rodeh(10);
    let wins: u64 = census.messages.range(..=rival as u64).map(|(_, rings)| rings).sum();
    assert_eq!((wins, census.runs), (362_476, 362_880));

    // Chebyshev's inequality alone falls short of the paper's 0.98 and 0.99.
    let chebyshev = |n| {
        let margin = rings::dolev_klawe_rodeh(n) - rings::c_mean(n, 1);
        format!("{:.3}", 1.0 - rings::c_variance(n, 1) / (margin * margin))
    };
    assert_eq!([chebyshev(10), chebyshev(500)], ["0.937", "0.988"]);
}

#[test]
fn p_never_costs_more_than_c_when_all_go_clockwise() {
    for seed in 0..50 {
        let keys = format!("topology=ring:40&delay=uniform:1-9&k={}&seed={seed}", seed % 3 + 1);
        let c = elect(&format!("algorithm=chang-roberts&{keys}"));
        let p = elect(&format!("algorithm=korach-rotem-santoro&directions=c&{keys}"));
        assert!(p.messages <= c.messages && p.leaders == c.leaders, "{keys}");
    }
}

#[test]
fn rule_2_handles_the_larger_of_two_simultaneous_labels_first() {
    // 2 and 3 reach the middle node together. Whichever was sent first, 2 goes no further.
    for labels in ["2,1,3", "3,1,2"] {
        let link = format!("algorithm=korach-rotem-santoro&labels={labels}&directions=cca");
        assert_eq!(elect(&link).messages, 3 + 1 + 1, "{link}");
    }
}

#[test]
fn sleepers_join_or_relay() {
    let ring = "algorithm=chang-roberts&labels=1,2,3,4,5&announce=true";
    assert_eq!(elect(&format!("{ring}&starters=0")).messages, 14);
    assert_eq!(elect(&format!("{ring}&starters=4")).messages, 10);
    let relayed = elect(&format!("{ring}&starters=0&sleepers=relay"));
    assert_eq!((relayed.messages, winning_labels(&relayed)), (10, vec![1]));
    assert_eq!(winning_labels(&elect(&format!("{ring}&starters=4&k=3"))), [5, 4, 3]);
}

#[test]
fn each_winner_announces_with_one_lap() {
    let report = elect("algorithm=chang-roberts&labels=1,7,8,3,5,6,4,2&k=3&announce=true");
    assert_eq!((report.by_kind["election"], report.by_kind["announcement"]), (46, 3 * 8));
}

#[test]
fn a_unique_maximum_is_not_enough() {
    let report = run("algorithm=chang-roberts&labels=2,1,2,3");
    assert_eq!(problems(&report), ["several-leaders", "assumption"]);
    assert_eq!(winning_labels(&report), [3, 2]);
}
