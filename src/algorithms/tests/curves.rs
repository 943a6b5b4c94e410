//! Every formula that an algorithm declares, against brute force and seeded large cases.

use super::random::{Dice, cases};
use super::support::*;
use crate::Scenario;
use crate::algorithms::catalogue;
use crate::engine::Quantity::*;
use crate::engine::Rigour::*;
use crate::engine::{Algorithm, Curve, Family, Spec, Tosses};
use crate::theory::curves;
use std::collections::BTreeSet;

/// Networks small enough to try every arrangement of the labels.
pub fn small_networks(spec: &Spec) -> Vec<String> {
    let sizes = |kind: &str, sizes: std::ops::RangeInclusive<u32>| -> Vec<String> {
        sizes.map(|size| format!("{kind}:{size}")).collect()
    };
    match spec.family {
        Family::Ring if spec.tosses == Tosses::Direction => sizes("ring", 1..=6),
        Family::Ring => sizes("ring", 1..=8),
        Family::Complete => sizes("complete", 1..=6),
        Family::Hypercube => sizes("hypercube", 0..=3),
        Family::Torus2 | Family::Torus3 => Vec::new(),
        Family::Any => {
            let others = ["path:7", "star:5", "complete:5", "grid:3x2", "random:7x10"];
            sizes("ring", 1..=8).into_iter().chain(others.map(String::from)).collect::<Vec<_>>()
        }
    }
}

fn proved(scenario: &Scenario) -> Vec<(&'static Curve, f64)> {
    let declared = scenario
        .setup()
        .spec()
        .notes
        .curves
        .iter()
        .filter(|curve| matches!(curve.rigour, Exact | Bound));
    declared.filter_map(|curve| Some((curve, curves::evaluate(curve, scenario.setup())?))).collect()
}

/// Each small network under each change of keys that the algorithm takes.
fn small_scenarios(algorithm: &Algorithm) -> Vec<Scenario> {
    let spec = &algorithm.spec;
    let variants = ["", "starters=0", "starters=0,1@2", "delay=uniform:1-4", "k=2", "k=3"];
    let mut scenarios = Vec::new();
    for network in small_networks(spec) {
        for variant in variants {
            let deposed = if variant.starts_with("starters") { "deposed=none" } else { "" };
            let link = format!("algorithm={}&topology={network}&{variant}&{deposed}", spec.id);
            let Ok(scenario) = link.parse::<Scenario>() else { continue };
            let affordable = variant.is_empty() || scenario.setup().nodes() <= 6;
            if affordable && crate::run(&scenario).assumptions.is_empty() {
                scenarios.push(scenario);
            }
        }
    }
    scenarios
}

#[test]
fn exact_curves_are_attained_and_bounds_hold_on_every_small_network() {
    // Labels do not decide a run with unbounded tosses; `syllabus` enumerates its coins instead.
    for algorithm in catalogue().iter().filter(|a| a.spec.tosses != Tosses::Unbounded) {
        let mut checked = BTreeSet::new();
        for scenario in small_scenarios(algorithm) {
            let curves = proved(&scenario);
            if curves.is_empty() {
                continue;
            }
            let census = Census::of(&scenario);
            for (curve, value) in curves {
                let measured = match curve.of {
                    Mean => census.mean(),
                    SplitVotes | Benchmark => unreachable!("it has no proved formula"),
                    Variance => census.variance(),
                    Fewest => census.fewest() as f64,
                    Most => census.most() as f64,
                    Time => *census.times.keys().next_back().unwrap() as f64,
                };
                let holds = close(measured, value) || curve.rigour == Bound && measured < value;
                assert!(holds, "{}: {value}, but {measured} in {scenario:?}", curve.name);
                checked.insert(curve.name);
            }
        }
        for curve in
            algorithm.spec.notes.curves.iter().filter(|curve| matches!(curve.rigour, Exact | Bound))
        {
            assert!(checked.contains(curve.name), "{}: {}", algorithm.spec.id, curve.name);
        }
    }
}

#[test]
fn a_formula_is_the_thing_plotted() {
    let plotted = |link: &str, name: &str| {
        let scenario = scenario(&format!("topology=ring:8&{link}"));
        let (curve, value) = proved(&scenario).into_iter().find(|one| one.0.name == name).unwrap();
        format!("{} = {value}", curves::text(curve, scenario.setup()))
    };
    assert_eq!(plotted("", "Best case"), "2n − 1 = 15");
    assert_eq!(plotted("announce=true", "Best case"), "2n − 1 + n = 23");
    assert_eq!(plotted("announce=true&k=2", "Best case"), "k(2n − k) + kn = 44");
    assert_eq!(plotted("announce=true&k=2", "Time"), "n + n = 16");
    for algorithm in catalogue() {
        let scenario = scenario(&format!("algorithm={}", algorithm.spec.id));
        for curve in algorithm.spec.notes.curves {
            let value = |text| curves::value_of(text, scenario.setup());
            let simplest = curve.for_one_winner.unwrap_or(curve.formula);
            assert!(close(value(curve.formula), value(simplest)), "{}", curve.formula);
        }
    }
}

#[test]
fn each_pace_is_the_mean_sent_in_each_tick() {
    let mut paced = BTreeSet::new();
    for scenario in catalogue().iter().flat_map(|one| small_scenarios(one)) {
        let spec = scenario.setup().spec();
        let Some(pace) = (spec.notes.pace)(scenario.setup()) else { continue };
        let census = Census::of(&scenario);
        let mut pace = pace.fuse();
        for (tick, &sent) in census.sent.iter().enumerate() {
            let expected = pace.next().unwrap_or(0.0);
            let mean = sent as f64 / census.runs as f64;
            assert!(close(expected, mean), "{expected} in tick {tick}, not {mean}: {scenario:?}");
        }
        assert_eq!(pace.next(), None, "{scenario:?}");
        paced.insert(spec.id);
    }
    assert!(paced.is_superset(&["chang-roberts", "korach-rotem-santoro"].into()), "{paced:?}");
}

#[test]
fn no_seeded_run_of_any_size_escapes_its_curves() {
    for algorithm in catalogue() {
        for seed in cases(240) {
            let mut dice = Dice::new(seed);
            let most = if seed % 6 == 0 { 700 } else { 40 };
            let scenario = dice.scenario(algorithm, most, seed % 6 == 1);
            let mut changes = vec![("announce", ""), ("limit", "")];
            if dice.one_in(2) {
                changes.push(("labels", *dice.pick(&["ascending", "descending", "bit-reversal"])));
            }
            let scenario = scenario.with(&changes).unwrap();
            let setup = scenario.setup();
            let curves = proved(&scenario);
            if curves.is_empty()
                || !setup.broken_assumptions(&scenario.instance(), false).is_empty()
            {
                continue;
            }
            let report = crate::run(&scenario);
            let messages = report.messages as f64;
            let time = report.time as f64;
            // A mean with no spread beside it is the cost of every run.
            let spread = curves.iter().any(|(curve, _)| curve.of == Fewest);
            for (curve, value) in curves {
                let holds = match (curve.rigour, curve.of) {
                    (_, Fewest) => messages >= value,
                    (_, Most) => messages <= value,
                    (Exact, Time) => time == value,
                    (_, Time) => time <= value,
                    (Exact, Mean) => spread || messages == value,
                    _ => true,
                };
                assert!(holds, "{}: {value}, but {report:?} in {scenario:?}", curve.name);
            }
        }
    }
}

#[test]
fn sampled_means_of_large_rings_agree_with_the_exact_ones() {
    const TRIALS: u32 = 1000;
    for keys in ["chang-roberts", "chang-roberts&k=5", "korach-rotem-santoro"] {
        let scenario = scenario(&format!("topology=ring:300&algorithm={keys}"));
        let mut run = scenario.simulate();
        let mut sample = Census { runs: TRIALS.into(), ..Census::default() };
        for seed in 0..TRIALS {
            run.restart(&mut |setup, instance| instance.draw(setup, seed));
            run.finish();
            *sample.messages.entry(run.counts().messages).or_default() += 1;
        }
        let error = (sample.variance() / f64::from(TRIALS)).sqrt();
        let exact = curve(&scenario, Exact, Mean).unwrap();
        assert!((sample.mean() - exact).abs() < 4.0 * error, "{} in {scenario:?}", sample.mean());
    }
}
