//! Numbers of states and messages that are known from elsewhere.

use super::*;

#[test]
fn the_descending_ring_has_as_many_states_as_spin_finds() {
    // They are the Catalan numbers C(n + 1).
    for (n, states) in [(6, 429), (8, 4_862), (10, 58_786), (12, 742_900)] {
        let found = explored(&format!("topology=ring:{n}&labels=descending&reduce=false"));
        assert_eq!(found.states, states);
        assert_eq!(extremes(&found), holds_with(n * (n + 1) / 2, n * (n + 1) / 2));
    }
}

#[test]
fn reduction_leaves_the_descending_ring_one_state_for_each_message() {
    for n in [10, 200] {
        let found = explored(&format!("topology=ring:{n}&labels=descending"));
        assert_eq!((found.verdict, found.states), (Outcome::Holds, n * (n + 1) / 2 + 1));
    }
}

#[test]
fn every_labelling_spans_the_best_and_worst_cases_of_algorithm_c() {
    for (n, k) in [(1, 1), (2, 1), (6, 1), (6, 2), (5, 3)] {
        let found = explored(&format!("topology=ring:{n}&k={k}&vary=labels"));
        let best = k * (2 * n - k);
        let worst = k * n + (n - k) * (n + k - 1) / 2;
        assert_eq!(extremes(&found), holds_with(best, worst), "n={n}, k={k}");
    }
}

#[test]
fn labellings_are_counted_up_to_rotation_only_where_the_ring_is_symmetric() {
    for (link, instances) in [
        ("topology=ring:5", 24),
        ("topology=ring:5&starters=0", 120),
        ("topology=ring:5&algorithm=franklin", 120),
        ("labels=1,1,2,2&algorithm=refai-hypercube", 6),
        ("topology=ring:2&algorithm=itai-rodeh&rounds=false", 1),
    ] {
        let options = Options { every_labelling: true, ..Options::default() };
        let mut explorer = Explorer::new(&scenario(link), options).unwrap();
        assert!(explorer.advance(u64::MAX));
        let progress = explorer.progress();
        assert_eq!((progress.instances, progress.instances_done), (instances, instances), "{link}");
    }
}

#[test]
fn every_starter_set_is_the_union_of_the_single_sets() {
    for link in [
        "labels=2,4,1,3",
        "labels=2,4,1,3&sleepers=relay&announce=true",
        "labels=2,4,1,3&algorithm=korach-rotem-santoro",
        "labels=2,4,1,3&algorithm=refai-hypercube&deposed=none",
    ] {
        let sets = (1..16).map(|set: u32| {
            let nodes = (0..4).filter(|node| set >> node & 1 == 1).map(|node| node.to_string());
            explored(&format!("{link}&starters={}", nodes.collect::<Vec<_>>().join(",")))
        });
        let counts = sets.map(|found| [found.min_messages.unwrap(), found.max_messages.unwrap()]);
        let counts: Vec<u64> = counts.flatten().collect();
        let expected = holds_with(*counts.iter().min().unwrap(), *counts.iter().max().unwrap());
        assert_eq!(extremes(&explored(&format!("{link}&vary=starters"))), expected, "{link}");
    }
}

#[test]
fn every_toss_is_the_union_of_the_fixed_directions() {
    let link = "algorithm=korach-rotem-santoro&labels=4,3,2,1";
    let fixed = (0..16).map(|set: u32| {
        let letters: String = (0..4).map(|node| ['c', 'a'][set as usize >> node & 1]).collect();
        extremes(&explored(&format!("{link}&directions={letters}")))
    });
    let fixed: Vec<_> = fixed.collect();
    let fewest = fixed.iter().map(|e| e.1).min();
    let most = fixed.iter().map(|e| e.2).max();
    assert!(fixed.iter().any(|e| Some(e.2) < most), "directions must be respected");
    assert_eq!(extremes(&explored(link)), (Outcome::Holds, fewest.unwrap(), most.unwrap()));
}

#[test]
fn published_counts_hold_in_every_order() {
    for (link, messages) in [
        ("algorithm=lelann&topology=ring:5", 25),
        ("algorithm=franklin&labels=5,0,4,2,3,1", 36),
        ("algorithm=peterson&labels=3,2,1,5,4", 15),
        ("algorithm=peterson&labels=3,2,1,5,4&announce=true", 20),
        ("labels=1,2,3,4,5&announce=true&starters=0", 14),
        // 5N/2 − 3.
        ("algorithm=refai-hypercube&topology=hypercube:3&starters=0&labels=ascending", 17),
    ] {
        assert_eq!(extremes(&explored(link)), holds_with(messages, messages), "{link}");
    }
}

#[test]
fn the_shortcuts_settle_defaults_that_are_too_large_to_search() {
    // 2 · links · diameter.
    assert_eq!(extremes(&explored("algorithm=floodmax")), holds_with(120, 120));
    assert_eq!(extremes(&explored("algorithm=ghs")), holds_with(89, 91));
    for link in ["algorithm=raft", "algorithm=raft&topology=complete:9"] {
        assert_eq!(extremes(&explored(link)), (Outcome::Holds, None, None), "{link}");
    }
}
