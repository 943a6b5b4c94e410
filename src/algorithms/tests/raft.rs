//! Raft: one leader in a term whatever happens, Ongaro's formulas, and each ready scenario.

use super::random::{Dice, cases};
use super::support::*;
use crate::algorithms::find;
use crate::engine::verdict::Property::*;
use crate::engine::{Halt, Instance, NEVER, Purpose, Quantity, Rigour, Role};
use crate::{Report, Scenario};
use std::collections::BTreeMap;

fn preset(name: &str) -> Scenario {
    let raft = find("raft").unwrap();
    let presets = raft.spec.notes.presets.iter();
    let preset = presets
        .filter(|preset| preset.purpose != Purpose::Lesson)
        .find(|preset| preset.name == name);
    Scenario::for_algorithm(raft, preset.unwrap().keys).unwrap()
}

fn terms(report: &Report) -> Vec<u64> {
    report.leaders.iter().map(|leader| leader.term.unwrap()).collect()
}

/// Short time-outs, slow and unreliable links, restarts and partitions.
fn storm(seed: u32, forget: bool) -> Scenario {
    let mut dice = Dice::new(seed);
    let nodes = dice.between(2, 5);
    let mut faults = vec![format!(
        "partition:{}@{}-{}",
        dice.below(nodes),
        dice.below(20),
        dice.between(20, 40)
    )];
    for _ in 0..dice.below(8) {
        let from = dice.below(40);
        faults.push(format!("crash:{}@{from}-{}", dice.below(nodes), from + dice.between(1, 3)));
    }
    scenario(&format!(
        "algorithm=raft&topology=complete:{nodes}&timeout=8-{}&heartbeat=6&prevote={}&forget={forget}&checkquorum={}\
         &delay=1-{}&fifo={}&loss={}&duplication={}&faults={}&until=50&seed={seed}",
        dice.between(9, 20),
        dice.one_in(3),
        seed.is_multiple_of(4),
        dice.between(1, 9),
        dice.one_in(2),
        dice.pick(&["0", "0.1", "0.3"]),
        dice.pick(&["0", "0.3"]),
        faults.join(","),
    ))
}

/// Reads the nodes after every input, and so shares no code with the verdict.
fn has_two_leaders_in_a_term(scenario: &Scenario) -> bool {
    let (mut run, mut winners) = (scenario.simulate(), BTreeMap::new());
    loop {
        let halt = run.advance(NEVER, 1);
        for node in 0..scenario.setup().nodes() {
            let status = run.status(node);
            if status.role == Role::Leader && *winners.entry(status.term).or_insert(node) != node {
                return true;
            }
        }
        if halt == Halt::Finished {
            return false;
        }
    }
}

#[test]
fn no_term_has_two_leaders_in_100_000_runs_with_random_faults() {
    let mut elected = 0;
    for storm in cases(2000).map(|seed| storm(seed, false)) {
        assert!(!has_two_leaders_in_a_term(&storm), "{storm:?}");
        let mut run = storm.simulate();
        for seed in 0..50 {
            run.restart(&mut |setup, instance| instance.draw(setup, seed));
            run.finish();
            assert_eq!(run.verdict().safety, Holds, "{:?}", storm.reseeded(seed));
            elected += u32::from(run.leadership().first_elected.is_some());
        }
    }
    assert!(elected > 50_000, "only {elected} runs had any leader");
}

#[test]
fn the_same_faults_catch_a_forgotten_vote() {
    let mut caught = 0;
    for storm in (0..4000).map(|seed| storm(seed, true)) {
        let broken = crate::run(&storm).safety == Violated;
        assert_eq!(broken, has_two_leaders_in_a_term(&storm), "{storm:?}");
        caught += u32::from(broken);
    }
    assert!(caught > 0);
}

#[test]
fn split_votes_and_the_time_to_elect_meet_ongaros_formulas() {
    const TRIALS: u32 = 20_000;
    for keys in [
        "delay=15&faults=crash:0",
        "delay=30&faults=crash:0",
        "delay=20",
        "delay=8&faults=crash:0,crash:1",
    ] {
        let scenario =
            scenario(&format!("algorithm=raft&topology=complete:5&until=elected&{keys}"));
        let (mut run, mut splits, mut ticks) = (scenario.simulate(), 0.0, 0.0);
        for seed in 0..TRIALS {
            run.restart(&mut |setup, instance: &mut Instance| instance.draw(setup, seed));
            run.finish();
            splits += f64::from(u8::from(run.status(run.leadership().leaders[0]).term > Some(1)));
            ticks += run.time() as f64;
        }
        let (rate, time) = (splits / f64::from(TRIALS), ticks / f64::from(TRIALS));
        let expected = curve(&scenario, Rigour::Estimate, Quantity::SplitVotes).unwrap();
        let error = (expected * (1.0 - expected) / f64::from(TRIALS)).sqrt();
        assert!((rate - expected).abs() < 4.0 * error, "{keys}: {rate}, not {expected}");
        let expected = curve(&scenario, Rigour::Estimate, Quantity::Time).unwrap();
        assert!((time / expected - 1.0).abs() < 0.02, "{keys}: {time} ticks, not {expected}");
    }
}

#[test]
fn each_ready_scenario_does_what_its_note_says() {
    let report = |name| crate::run(&preset(name));
    assert_eq!(terms(&report("A calm election")), [1]);
    let (split, events) = watch(&preset("A split vote"));
    assert_eq!((terms(&split), firings(&events, "Win").len()), (vec![2], 1));
    let (crash, events) = watch(&preset("The leader crashes"));
    assert_eq!((terms(&crash), firings(&events, "Win").len()), (vec![2], 2));
    let minority = report("A leader in a minority");
    assert_eq!((minority.ok, terms(&minority)), (true, vec![2, 1]));
    assert!(minority.verdict.contains("still leads an older term"), "{}", minority.verdict);
    assert!(terms(&report("A node rejoins"))[0] > 3);
    assert_eq!(terms(&report("It rejoins, with Pre-Vote")), [1]);
    assert_eq!(report("Two leaders take turns").problems[0].kind, "unstable");
    assert_eq!(terms(&report("Pre-Vote ends the turns")).len(), 1);
    assert_eq!(report("Pre-Vote gets stuck").leader_names, ["P4"]);
    assert_eq!(terms(&report("CheckQuorum frees it")).len(), 1);
    assert_ne!(report("CheckQuorum frees it").leader_names, ["P4"]);
    let forgotten = preset("A forgotten vote");
    assert_eq!(crate::run(&forgotten).safety, Violated);
    assert!(crate::run(&forgotten).verdict.contains("have both won term 1"));
    assert!(crate::run(&forgotten.with(&[("forget", "false"), ("until", "900")]).unwrap()).ok);
}

#[test]
fn a_run_that_is_stopped_too_early_says_so() {
    let report = run("algorithm=raft&topology=complete:5&until=100");
    assert_eq!((report.ok, report.safety, report.liveness), (false, Holds, Undecided));
    assert!(report.verdict.contains("too early to tell"), "{}", report.verdict);
    // The old leader is in the minority, and the majority has yet to elect another.
    let stranded = preset("A leader in a minority").with(&[("until", "590")]).unwrap();
    assert_eq!(crate::run(&stranded).liveness, Undecided);
}

#[test]
fn a_run_without_a_lasting_leader_is_violated_with_its_cause() {
    let stuck =
        "labels=1,2,3,4,5&prevote=true&schedule=t4@10&faults=link:0-3@100,link:2-3@100,crash:4@100";
    for (keys, kind, cause, cure) in [
        ("labels=1,2,3&faults=link:0-2&until=100000", "unstable", "Pre-Vote", "prevote=true"),
        ("labels=1,2,3&faults=link:0-2", "unstable", "Pre-Vote", "prevote=true"),
        ("heartbeat=400", "unstable", "400 ticks apart", "timeout=500-900"),
        (&format!("{stuck}&until=1000000"), "uninformed", "CheckQuorum", "checkquorum=true"),
        (stuck, "uninformed", "CheckQuorum", "checkquorum=true"),
        ("labels=1,2,3&faults=crash:0,crash:1", "no-leader", "at most 1 of the 3", ""),
    ] {
        for seed in 1..=if keys.contains("until") { 1 } else { 20 } {
            let link = format!("algorithm=raft&{keys}&seed={seed}");
            let report = run(&link);
            // The node in the middle can lead both ends.
            if report.ok && keys.contains("link:0-2") && report.leader_names == ["P2"] {
                continue;
            }
            assert_eq!((report.safety, report.liveness), (Holds, Violated), "{link}");
            assert_eq!(report.problems[0].kind, kind, "{link}");
            assert!(report.verdict.contains(cause), "{link}: {}", report.verdict);
            assert!(cure.is_empty() || run(&format!("{link}&{cure}")).ok, "{link}");
        }
    }
}

#[test]
fn faults_that_end_never_make_a_sound_raft_unstable() {
    for seed in cases(300) {
        let calm = storm(seed, false).with(&[("loss", ""), ("until", ""), ("timeout", "150-300")]);
        let report = crate::run(&calm.unwrap());
        assert!(report.ok, "{:?}: {}", storm(seed, false), report.verdict);
    }
}

#[test]
fn a_run_may_stop_at_its_first_leader_or_else_at_a_tick() {
    let stopped = |keys: &str| run(&format!("algorithm=raft&until=elected@20000&{keys}"));
    assert_eq!(stopped("seed=3"), run("algorithm=raft&until=elected&seed=3"));
    assert!((19_000..=20_000).contains(&stopped("timeout=150").time));
}

#[test]
fn a_duplicated_vote_counts_once() {
    let report =
        run("algorithm=raft&topology=complete:5&faults=crash:0,crash:1,crash:2&duplication=1");
    assert!(report.duplicated > 0 && report.leaders.is_empty(), "{report:?}");
}

#[test]
fn fixed_time_outs_decide_the_election_whatever_the_seed() {
    for seed in 1..=5 {
        // P2 stands at tick 40, and its requests and their answers take 10 ticks each.
        let keys = "labels=3,1,2&timeouts=P1:70,P2:40,P3:55&delay=10&until=elected";
        let report = crate::run(&scenario(&format!("algorithm=raft&{keys}&seed={seed}")));
        assert_eq!((report.leaders[0].label, report.time), (2, 60));
    }
    assert!(Scenario::from_link("algorithm=raft&labels=3,1,2&timeouts=P3:70,0:40").is_err());
}
