//! Seeded random instances, on which the searches and the simulator must agree.

use super::*;
use crate::algorithms::catalogue;
use crate::drivers::explorer::model::moves::MAX_COPIES;
use crate::engine::Family;
use crate::engine::rng::{Random, Stream};
use crate::tests::support::cases;

const MAX_STATES: u64 = 20_000;

/// A small instance, often outside its algorithm's assumptions.
fn instance(seed: u32) -> (Scenario, Options) {
    let mut random = Random::new(seed, Stream::Trials);
    let small = |family| !matches!(family, Family::Torus2 | Family::Torus3);
    let algorithms: Vec<_> =
        catalogue().iter().filter(|a| small(a.spec.family) && a.spec.until.is_none()).collect();
    let algorithm = algorithms[seed as usize % algorithms.len()];
    let mut pick = |options: &[&'static str]| options[random.below(options.len() as u32) as usize];

    let topology = pick(match algorithm.spec.family {
        Family::Ring => &["ring:2", "ring:3", "ring:3", "ring:4", "ring:5"],
        Family::Hypercube => &["hypercube:1", "hypercube:2", "hypercube:2", "hypercube:3"],
        Family::Complete => &["complete:2", "complete:3", "complete:3", "complete:4"],
        _ => &["graph:0-1,1-2", "complete:3", "graph:0-1,1-2,1-3", "ring:4"],
    });
    let mut link = format!("algorithm={}&topology={topology}&seed={seed}", algorithm.spec.id);
    link += pick(&["", "", "&starters=0", "&starters=0,1", "&starters=1,0@3", "&vary=starters"]);
    link += pick(&["", "", "&fifo=false"]);
    link += pick(&["", "", "&delay=uniform:1-3"]);
    if pick(&["sound", "faulty"]) == "faulty" {
        link += pick(&[
            "&failures=1",
            "&failures=2",
            "&crashes=1",
            "&restarts=1",
            "&loss=0.1",
            "&duplication=0.1",
            "&faults=oneway:0-1@2",
            "&faults=link:0-1",
            "&faults=link:0-1@2-4",
            "&faults=crash:1",
            "&faults=crash:1@2",
            "&faults=crash:1@1-3",
            "&faults=crash:0@0-4",
        ]);
    }
    if algorithm.spec.can_announce() {
        link += pick(&["", "&announce=true"]);
    }
    for parameter in algorithm.spec.parameters {
        link += match parameter.key {
            "k" => pick(&["", "&k=2"]),
            "sleepers" => pick(&["", "&sleepers=relay"]),
            "rounds" => "&rounds=false&range=2",
            "timeout" => pick(&["", "", "&timeout=1"]),
            _ => "",
        };
    }
    let mut scenario = scenario(&link);
    if random.below(6) == 0 {
        let labels = (0..scenario.setup().nodes()).map(|_| random.below(3).to_string());
        scenario = scenario.with(&[("labels", &labels.collect::<Vec<_>>().join(","))]).unwrap();
    }
    let options = Options { max_states: MAX_STATES, ..Options::of(&scenario) };
    (scenario, options)
}

#[test]
fn reduced_and_full_searches_agree() {
    let mut held = 0;
    let mut violated = 0;
    let mut smaller = 0;
    let mut looked_ahead = 0;
    for seed in 0..1500 {
        let (scenario, options) = instance(seed);
        let reduced = checked(&scenario, options);
        let full = checked(&scenario, Options { reduce: false, ..options });
        if full.verdict == Outcome::Incomplete || reduced.verdict == Outcome::Incomplete {
            continue;
        }
        assert_eq!(extremes(&reduced), extremes(&full), "{scenario:?}");
        if let Some(found) = looking_ahead(&scenario, options) {
            assert_eq!(extremes(&found), extremes(&full), "{scenario:?}");
            looked_ahead += 1;
        }
        held += u32::from(full.verdict == Outcome::Holds);
        violated += u32::from(full.verdict == Outcome::Violated);
        smaller += u32::from(full.verdict == Outcome::Holds && reduced.states < full.states);
    }
    assert!(held > 400 && violated > 400 && smaller > 200, "{held} {violated} {smaller}");
    assert!(looked_ahead > 200, "{looked_ahead}");
}

#[test]
fn looking_ahead_agrees_with_the_other_reductions_on_larger_networks() {
    let mut varied = 0;
    for seed in cases(60) {
        let network = [
            "ghs&topology=random:5x7",
            "ghs&topology=random:5x6&starters=0,3",
            "echo-extinction&topology=random:5x6",
            "yo-yo&topology=random:5x7",
            "floodmax&topology=random:4x4&diameter=1",
            "humblet&topology=complete:4",
        ][seed as usize % 6];
        let scenario = scenario(&format!("algorithm={network}&seed={seed}"));
        let options = Options { max_states: 50_000, runs: Some(0), ..Options::default() };
        let mut usual = Explorer::new(&scenario, options).unwrap();
        usual.shortcut_after = u64::MAX;
        assert!(usual.advance(u64::MAX));
        let usual = usual.result();
        if usual.verdict != Outcome::Incomplete {
            let found = looking_ahead(&scenario, options).expect("it needs no more states");
            assert_eq!(extremes(&found), extremes(&usual), "{scenario:?}");
            varied += u32::from(usual.min_messages < usual.max_messages);
        }
    }
    assert!(varied > 10, "{varied}");
}

/// Checks runs with random delays against a search that held, and says how many it checked.
fn sample(scenario: &Scenario, options: Options, trials: u32) -> u32 {
    // Another seed would draw other weights, and random delays are not lock-step rounds.
    let spec = scenario.setup().spec();
    if spec.tells(crate::engine::Fact::Weights) || spec.timing == crate::engine::Timing::Rounds {
        return 0;
    }
    // The seed is about to vary, and the labels must not.
    let scenario = scenario.with_labels(&scenario.instance().labels).unwrap();
    let delay = scenario.get("delay").unwrap_or("uniform:1-6");
    let scenario = scenario.with(&[("delay", delay)]).unwrap();
    let found = checked(&scenario, options);
    // `vary=starters` leaves out the sets of starters that are all down.
    let unstarted = options.every_starter_set
        && run(&scenario).assumptions.iter().any(|text| text.contains("some node starts"));
    let Some(fewest) = found.min_messages.filter(|_| !unstarted) else { return 0 };
    for seed in 0..trials {
        let trial = scenario.with(&[("seed", &seed.to_string())]).unwrap();
        let report = run(&trial);
        if report.duplicated > MAX_COPIES as u64 {
            continue;
        }
        let within = (fewest..=found.max_messages.unwrap_or(u64::MAX)).contains(&report.messages);
        assert!(report.ok && within, "{trial:?}: {report:?} is outside {found:?}");
    }
    trials
}

#[test]
fn sampled_runs_fall_within_what_holds() {
    let instances = (2000..3000).map(instance);
    let sampled: u32 = instances.map(|(scenario, options)| sample(&scenario, options, 20)).sum();
    assert!(sampled > 5000, "{sampled}");
}

#[test]
fn sampled_runs_fall_within_what_holds_despite_listed_faults() {
    let mut random = Random::new(1, Stream::Trials);
    let mut held = 0;
    let mut below = |bound| random.below(bound);
    for seed in 0..900 {
        // Bully comes up most, as it alone is meant to outlive a crash.
        let algorithm = match seed % 6 {
            0 => "algorithm=chang-roberts&topology=ring",
            1 => "algorithm=echo-extinction&topology=path",
            _ => "algorithm=bully&topology=complete",
        };
        let nodes = 2 + below(2);
        let mut link = format!("{algorithm}:{nodes}&seed={seed}&faults=");
        for _ in 0..=below(2) {
            let node = below(nodes);
            let from = below(12);
            link += &if below(8) == 0 { "link:0-1".into() } else { format!("crash:{node}") };
            link += &match below(3) {
                0 => format!("@{from},"),
                _ => format!("@{from}-{},", from + 1 + below(10)),
            };
        }
        link += ["&delay=unit", "&delay=uniform:1-5", "&fifo=false"][below(3) as usize];
        if below(2) == 0 {
            link +=
                &format!("&starters={}@{},{}@{}", below(nodes), below(8), below(nodes), below(8));
        }
        held +=
            sample(&scenario(&link), Options { max_states: MAX_STATES, ..Options::default() }, 20)
                / 20;
    }
    assert!(held > 150, "{held}");
}

#[test]
fn sampled_runs_fall_within_what_only_the_reduced_search_can_settle() {
    for link in [
        "algorithm=refai-torus-2d&topology=torus:3x3&starters=0,8",
        "algorithm=refai-torus-2d&topology=torus:3x3&faults=link:0-3",
        "algorithm=refai-hypercube-resilient&topology=hypercube:3&starters=0,5&faults=link:0-1@4-9",
        "algorithm=floodmax&topology=hypercube:3",
    ] {
        assert_eq!(sample(&scenario(link), Options::default(), 500), 500, "{link}");
    }
}

#[test]
fn slicing_changes_nothing() {
    for seed in 4000..4150 {
        let (scenario, options) = instance(seed);
        let mut explorer = Explorer::new(&scenario, options).unwrap();
        while !explorer.advance(u64::from(seed % 7)) {}
        let whole = crate::explore(&scenario, options).unwrap();
        assert_eq!(format!("{:?}", explorer.result()), format!("{whole:?}"));
    }
}
