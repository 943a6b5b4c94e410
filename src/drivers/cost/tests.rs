//! The search against brute force and the formulas of the literature.

use super::*;
use crate::algorithms::catalogue;
use crate::drivers::task::Task;
use crate::engine::{Algorithm, Tosses};
use crate::program::EXAMPLES;
use crate::tests::support::{orders, refused, relabelled, scenario};
use crate::{Cost, CostCase, cost, run};
use std::sync::Arc;

/// Far less than `cost` spends, to keep the tests quick.
const QUICK: Effort = Effort {
    enumeration: Budget { runs: 120, work: u64::MAX },
    sampling: Budget { runs: 20, work: 100_000 },
    improvement: Budget { runs: 30, work: 50_000 },
    ..GLANCE
};

fn surveyed(base: &Scenario, sizes: impl Iterator<Item = u32>, effort: Effort) -> Cost {
    let scenarios = Vec::from_iter(sizes.map(|nodes| base.unlabelled(nodes).unwrap()));
    let work = async move |fuel| {
        let mut search = Search::new(Scope::Chance);
        let mut survey = Survey::default();
        for scenario in &scenarios {
            survey.sizes.push(search.up_to(scenario, effort, &fuel).await);
        }
        Cost::of(&survey)
    };
    Task::new(work).finish()
}

fn example(class: &str) -> &'static str {
    EXAMPLES.iter().find(|it| it.source.contains(&format!("class {class}("))).unwrap().source
}

fn program(source: &str, keys: &str) -> Scenario {
    Scenario::from_program(source, keys).unwrap()
}

fn counts(case: &CostCase) -> Vec<f64> {
    case.points.iter().map(|point| point.messages).collect()
}

fn assert_links_replay(found: &Cost) {
    for point in found.best.points.iter().chain(&found.worst.points) {
        let replay = scenario(point.link.as_ref().unwrap());
        let report = run(&replay);
        assert!(report.ok && replay.setup().nodes() == point.n, "{replay:?}");
        assert_eq!(report.messages as f64, point.messages, "{replay:?}");
    }
}

fn on_rings() -> impl Iterator<Item = &'static Arc<Algorithm>> {
    catalogue().iter().filter(|it| it.spec.family == Family::Ring && !it.spec.anonymous)
}

#[test]
fn small_rings_agree_with_a_run_of_every_order() {
    for algorithm in on_rings().filter(|it| it.spec.tosses == Tosses::None) {
        let base = scenario(&format!("algorithm={}&topology=ring:6&sizes=6", algorithm.spec.id));
        let each = |order: &Vec<i64>| run(&relabelled(&base, order)).messages as f64;
        let all = Vec::from_iter(orders(&[1, 2, 3, 4, 5, 6]).iter().map(each));
        let found = cost(&base).unwrap();
        assert_eq!(counts(&found.best), [all.iter().copied().fold(f64::MAX, f64::min)], "{base:?}");
        assert_eq!(counts(&found.worst), [all.iter().copied().fold(0.0, f64::max)], "{base:?}");
        assert!((counts(&found.mean)[0] - all.iter().sum::<f64>() / 720.0).abs() < 1e-9);
        assert!(found.worst.points[0].exact && found.worst.title == "Worst");
        assert_links_replay(&found);
    }
}

#[test]
fn the_search_alone_reaches_the_true_extremes() {
    let every = Effort { enumeration: Budget { runs: 40_320, work: u64::MAX }, ..QUICK };
    let search = Effort { enumeration: Budget::NONE, ..GLANCE };
    for algorithm in on_rings().filter(|it| it.spec.tosses == Tosses::None) {
        let base = scenario(&format!("algorithm={}", algorithm.spec.id));
        let exact = surveyed(&base, 7..=8, every);
        let found = surveyed(&base, 7..=8, search);
        assert_eq!([&exact.worst.title, &found.worst.title], ["Worst", "Worst found"]);
        assert_eq!(counts(&found.worst), counts(&exact.worst), "{base:?}");
        assert_eq!(counts(&found.best), counts(&exact.best), "{base:?}");
    }
}

#[test]
fn larger_rings_are_at_least_as_hard_as_the_hardest_preset() {
    for algorithm in on_rings() {
        let found = surveyed(
            &scenario(&format!("algorithm={}", algorithm.spec.id)),
            [12, 16, 37].into_iter(),
            QUICK,
        );
        assert_links_replay(&found);
        for preset in algorithm.spec.notes.presets.iter().filter(|it| it.is_hardest) {
            let hard = Scenario::for_algorithm(algorithm, preset.keys).unwrap();
            for point in &found.worst.points {
                let known = run(&hard.resized(point.n).unwrap()).messages as f64;
                assert!(point.messages >= known && !point.exact, "{hard:?} at {}", point.n);
            }
        }
    }
}

/// Santoro (2007): the candidates of MinMax may shrink as slowly as the Fibonacci numbers.
#[test]
fn a_worst_ring_is_grown_from_smaller_ones() {
    let found = surveyed(&scenario("algorithm=minmax"), [34, 55].into_iter(), GLANCE);
    let rounds = |n: u32| f64::from(n * crate::theory::rings::fibonacci_rounds(n));
    assert_eq!(counts(&found.worst), [rounds(34), rounds(55)]);
}

#[test]
fn chang_roberts_has_its_formulas_either_way_round_and_for_either_end() {
    let largest = example("ChangRoberts");
    let smallest = largest.replace("label > self", "label < self") + "\n    elects = \"min\"\n";
    for source in [largest, &smallest] {
        for way in ["NEXT", "PREV"] {
            let found = surveyed(&program(&source.replace("NEXT", way), ""), 2..=40, QUICK);
            assert_eq!(found.worst.formula.as_deref(), Some("n(n + 1)/2"));
            assert_eq!(found.best.formula.as_deref(), Some("2n − 1"));
            let growths = [&found.best, &found.mean, &found.worst].map(|it| it.growth.as_deref());
            assert_eq!(growths, [Some("n"), Some("n log n"), Some("n^2")]);
            assert_eq!(
                (found.mean.formula, &found.worst.seen[..]),
                (None, "for every n from 2 to 40")
            );
        }
    }
}

#[test]
fn programs_in_several_styles_have_the_costs_of_the_literature() {
    let lelann = surveyed(&program(example("LeLann"), ""), 2..=16, QUICK);
    assert_eq!(lelann.summary, "Worst found: n². Mean: n². Best found: n².");
    let deque = include_str!("../../../tests/programs/right-franklin-deque.py");
    for (source, most) in [(example("Franklin"), 100), (deque, 20)] {
        let found = surveyed(&program(source, ""), 2..=most, QUICK);
        assert_eq!(found.worst.formula.as_deref(), Some("2n(⌊lg n⌋ + 1)"));
        assert_eq!(found.best.formula.as_deref(), Some("4n"));
    }
    let dataclass = include_str!("../../../tests/programs/right-hs-dataclass.py");
    for source in [example("HirschbergSinclair"), example("Peterson"), dataclass] {
        let found = surveyed(&program(source, ""), (2..=64).step_by(3), QUICK);
        assert_eq!(found.worst.growth.as_deref(), Some("n log n"), "{}", found.summary);
        assert_links_replay(&found);
    }
}

#[test]
fn an_exact_mean_has_its_closed_form() {
    let found = cost(&scenario("sizes=2-7")).unwrap();
    assert_eq!(found.summary, "Worst: n(n + 1)/2. Mean: nHₙ. Best: 2n − 1.");
    assert_eq!(found.mean.estimate.as_deref(), Some("0.69 n lg n"));
}

#[test]
fn starters_and_coins_are_searched_where_they_vary() {
    // Alone, the best label goes round once. One starter can still wake all the others in turn.
    for keys in ["vary=starters", "starters=random:1"] {
        let found = cost(&scenario(&format!("{keys}&sizes=5,14"))).unwrap();
        assert_eq!(counts(&found.best), [5.0, 14.0], "{keys}");
        assert_eq!(Vec::from_iter(found.worst.points.iter().map(|it| it.exact)), [true, false]);
        assert_links_replay(&found);
        let ring = scenario("topology=ring:5");
        let mut most = 0;
        for mask in (1..32u32).filter(|mask| keys == "vary=starters" || mask.count_ones() == 1) {
            let starters =
                Vec::from_iter((0..5).filter(|at| mask >> at & 1 == 1).map(|at| (at, 0)));
            let started = ring.with_starters(&starters).unwrap();
            for order in orders(&[1, 2, 3, 4, 5]) {
                most = most.max(run(&relabelled(&started, &order)).messages);
            }
        }
        assert_eq!(counts(&found.worst)[0], most as f64, "{keys}");
    }
    let coins = surveyed(&scenario("algorithm=korach-rotem-santoro"), 2..=9, QUICK);
    assert_eq!(coins.summary.split(". ").next(), Some("Worst found: n(n + 1)/2"));
    let anonymous = surveyed(&scenario("algorithm=itai-rodeh"), 2..=9, QUICK);
    assert_eq!(anonymous.best.formula.as_deref(), Some("2n − 1"));
    assert_links_replay(&anonymous);
}

#[test]
fn nothing_is_exact_where_the_seed_matters() {
    for keys in ["delay=1-5", "algorithm=ghs&topology=complete:4", "starters=random:2@1-9"] {
        let found = cost(&scenario(&format!("{keys}&sizes=4"))).unwrap();
        assert!(!found.worst.points[0].exact && found.notes.iter().any(|it| it.contains("chance")));
        assert_links_replay(&found);
    }
}

#[test]
fn failed_and_endless_elections_give_no_figures() {
    let broken =
        |win: &str, keys| cost(&program(&example("ChangRoberts").replace("self.win()", win), keys));
    let partly = broken("self.n != 4 and self.win()", "sizes=3-5").unwrap();
    assert_eq!(counts(&partly.worst), [6.0, 15.0]);
    assert!(!run(&scenario(&partly.failed_run.unwrap())).ok);
    let endless = broken("self.send(NEXT, label)", "limit=1000").unwrap();
    assert_eq!((endless.stopped_at, endless.worst.points.len()), (Some(2), 0));
    assert!(endless.summary.starts_with("No election succeeded"));
    // Only the short runs would be left.
    let limited = cost(&scenario("sizes=4-9&limit=20")).unwrap();
    assert_eq!((limited.stopped_at, counts(&limited.worst)), (Some(6), vec![10.0, 15.0]));
    refused(cost(&scenario("sizes=5000")), "sizes", "up to 4,096", "a large ring");
    refused(cost(&scenario("algorithm=hyperelect&sizes=6")), "sizes", "power of two", "a cube");
}
