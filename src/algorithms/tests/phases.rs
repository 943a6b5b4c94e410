//! Rounds, their survivors, and bits, against counts made by hand.

use super::random::{Dice, cases};
use super::support::*;
use crate::algorithms::catalogue;
use crate::drivers::survivors::survivors;

fn by_phase(link: &str) -> Vec<String> {
    let phases = elect(link).by_phase.0;
    phases.iter().map(|(name, phase)| format!("{name}: {}", phase.messages)).collect()
}

#[test]
fn each_round_costs_what_the_textbook_says() {
    let franklin = by_phase("algorithm=franklin&labels=5,0,4,2,3,1&announce=true");
    assert_eq!(franklin, ["round 1: 12", "round 2: 12", "round 3: 12", "announcement: 6"]);
    assert_eq!(by_phase("algorithm=peterson&labels=3,2,1,5,4"), ["phase 1: 10", "phase 2: 5"]);
    // Eight probes and four replies; then 4 probes two hops each way; then all the way round.
    let probes = by_phase("algorithm=hirschberg-sinclair&labels=1,2,3,4");
    assert_eq!(probes, ["phase 0: 12", "phase 1: 8", "phase 2: 8"]);
    let flood = by_phase("algorithm=floodmax&topology=path:200");
    assert_eq!((flood.len(), &flood[198][..]), (199, "round 199: 398"));
}

#[test]
fn every_round_of_a_relaying_ring_costs_the_same_whatever_the_delays() {
    for seed in cases(100) {
        let mut dice = Dice::new(seed);
        let n = dice.between(1, 80);
        let delay = dice.delay().0;
        for (id, laps) in [("franklin", 2), ("peterson-improved", 1), ("minmax", 1)] {
            let link = format!("algorithm={id}&topology=ring:{n}&delay={delay}&seed={seed}");
            let rounds = elect(&link).by_phase.0;
            assert!(rounds.iter().all(|round| round.1.messages == laps * u64::from(n)), "{link}");
        }
    }
}

#[test]
fn the_phases_add_up_to_the_messages() {
    for algorithm in catalogue().iter().filter(|algorithm| algorithm.spec.has_phases()) {
        for seed in cases(60) {
            let scenario = Dice::new(seed).scenario(algorithm, 16, seed % 2 == 0);
            let report = crate::run(&scenario);
            let sum: u64 = report.by_phase.0.iter().map(|phase| phase.1.messages).sum();
            assert_eq!(sum, report.messages, "{scenario:?}");
        }
    }
}

#[test]
fn the_survivors_are_those_found_by_hand() {
    let of = |link: &str| survivors(&scenario(link));
    let peaks = Some(vec![vec![3, 4, 5], vec![5], vec![5]]);
    for id in ["franklin", "peterson"] {
        assert_eq!(of(&format!("algorithm={id}&labels=5,0,4,2,3,1")), peaks, "{id}");
    }
    let probes = of("algorithm=hirschberg-sinclair&labels=5,0,4,2,3,1").unwrap();
    assert_eq!(probes, [vec![3, 4, 5], vec![5], vec![5], vec![5]]);
    let minmax = of("algorithm=minmax&labels=1,7,8,3,5,6,4,2").unwrap();
    assert_eq!(minmax, [vec![1, 3, 5, 7], vec![5, 7], vec![5], vec![5]]);
    assert_eq!((of("algorithm=chang-roberts"), of("algorithm=itai-rodeh")), (None, None));
}

#[test]
fn bits_follow_the_stated_encoding() {
    // 9 messages of one label, which takes 3 bits for 1 to 5 and 7 for 1 to 100.
    assert_eq!(elect("labels=1,2,3,4,5").bits, 9 * 3);
    assert_eq!(elect("labels=1,2,3,4,100").bits, 9 * 7);
    assert_eq!(elect("labels=-1,2,3,4,5").bits, 9 * 4);
    // A second kind costs every message one bit.
    assert_eq!(elect("labels=1,2,3,4,5&announce=true").bits, 14 * 4);
    let report = elect("algorithm=hirschberg-sinclair&labels=10,20,30,40");
    assert_eq!(report.bits, report.by_kind["probe"] * (1 + 6 + 3) + report.by_kind["reply"] * 7);
}
