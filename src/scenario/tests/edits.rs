//! Scenarios made from other scenarios.

use crate::Scenario;
use crate::algorithms::catalogue;
use crate::drivers::digest::digest;
use crate::engine::Purpose;
use crate::tests::support::{link, refused, scenario};

#[test]
fn typed_labels_follow_to_another_kind_of_network_if_they_fit() {
    let ring = scenario("labels=30,10,40,15,26");
    let (bully, dropped) = ring.edited("algorithm", "bully").unwrap();
    assert_eq!((&bully.network()[..], bully.get("labels")), ("complete:5", ring.get("labels")));
    assert!(dropped.is_empty());
    assert_eq!(ring.edited("algorithm", "hyperelect").unwrap().1, ["labels"]);
}

#[test]
fn a_bare_number_resizes_the_network() {
    let resized = |link, size| scenario(link).edited("topology", size).map(|s| s.0.network());
    assert_eq!(resized("", " 20").unwrap(), "ring:20");
    assert_eq!(resized("algorithm=hyperelect", "32").unwrap(), "hypercube:5");
    assert!(resized("algorithm=hyperelect", "5").unwrap_err().message.contains("power of two"));
}

#[test]
fn an_edit_keeps_what_fits_and_names_what_it_drops() {
    let cases: &[(&str, &str, &str, &str, &[&str])] = &[
        ("topology=ring:8&step=4", "labels", "3 1 2", "topology=ring:3&labels=3,1,2", &[]),
        ("labels=3,1,2&k=2", "topology", "ring:5", "topology=ring:5&k=2", &["labels"]),
        (
            "k=5&starters=P8&seed=3",
            "topology",
            "ring:4",
            "topology=ring:4&seed=3",
            &["k", "starters"],
        ),
        ("schedule=1@5&step=2", "seed", "9", "seed=9", &["schedule"]),
        ("schedule=1@5&step=2", "theme", "dark", "schedule=1@5&step=2&theme=dark", &[]),
        ("k=2", "k", " ", "", &[]),
        (
            "k=2&compare=franklin",
            "algorithm",
            "Franklin",
            "algorithm=franklin&topology=ring:8&compare=chang-roberts",
            &["k"],
        ),
        (
            "labels=3,1,2&seed=4",
            "algorithm",
            "hyperelect",
            "algorithm=hyperelect&topology=hypercube:4&seed=4",
            &["labels"],
        ),
        (
            "algorithm=floodmax&topology=path:3&diameter=1",
            "labels",
            "3,1,2",
            "algorithm=floodmax&topology=path:3&diameter=1&labels=3,1,2",
            &[],
        ),
        (
            "algorithm=floodmax&diameter=1",
            "topology",
            "path:9",
            "algorithm=floodmax&topology=path:9",
            &["diameter"],
        ),
    ];
    for &(before, key, value, after, lost) in cases {
        let (edited, dropped) = scenario(before).edited(key, value).unwrap();
        assert_eq!((link(&edited), &dropped[..]), (link(&scenario(after)), lost), "{before}");
    }
}

#[test]
fn a_bad_edit_blames_the_field_that_was_edited() {
    let cases = [
        ("", "labels", "1,x", "not a whole number"),
        ("", "topology", "hypercube:3", "runs on a ring"),
        ("", "algorithm", "paxos", "use one of"),
        ("algorithm=hyperelect", "labels", "1,2,3", "power of two"),
        ("algorithm=yo-yo&topology=graph:0-1", "labels", "1,2,3", "one size"),
    ];
    for (before, key, value, words) in cases {
        refused(scenario(before).edited(key, value), key, words, value);
    }
}

#[test]
fn any_algorithm_can_be_switched_to_from_any_preset() {
    for from in catalogue() {
        for preset in from.spec.notes.presets {
            let before = scenario(&format!("algorithm={}&{}", from.spec.id, preset.keys));
            for to in catalogue().iter().map(|to| to.spec.id) {
                let after = before.edited("algorithm", to).map(|edit| edit.0.setup().spec().id);
                assert_eq!(after, Ok(to), "{before:?}");
            }
        }
    }
}

#[test]
fn a_rival_gets_the_same_network_and_labels() {
    let own = scenario("k=2&announce=true&seed=7&elect=min&schedule=1@4");
    for id in ["franklin", "korach-rotem-santoro", "floodmax"] {
        let rival = own.rival(id).unwrap();
        assert_eq!(
            (rival.network(), rival.instance().labels),
            (own.network(), own.instance().labels)
        );
        assert_eq!(rival.get("k").is_some(), id == "korach-rotem-santoro");
        assert_eq!(rival.get("schedule"), None);
    }
    refused(own.rival("bully"), "topology", "complete graph", "bully");
}

#[test]
fn resizing_keeps_the_kind_of_network() {
    let on = |network: &str| scenario(&format!("algorithm=yo-yo&topology={network}"));
    let cases = [
        ("ring:8", 1, "ring:1"),
        ("hypercube:2", 64, "hypercube:6"),
        ("torus:3x3", 12, "torus:4x3"),
        ("torus:3x3x3", 64, "torus:4x4x4"),
        ("grid:2x2", 7, "grid:7x1"),
        ("random:10x20@5", 100, "random:100x200@5"),
        ("random:10x45", 3, "random:3x3"),
    ];
    for (before, nodes, after) in cases {
        assert_eq!(on(before).resized(nodes).unwrap().network(), after);
    }
    let unfit = [
        ("hypercube:2", 6, "power of two"),
        ("torus:3x3", 14, "sides of 3"),
        ("graph:0-1", 3, "one size"),
        ("ring:8", 0, "at least one"),
        ("random:10x45", u32::MAX, "2^24"),
    ];
    for (before, nodes, words) in unfit {
        refused(on(before).resized(nodes), "sizes", words, before);
    }
    refused(scenario("labels=1,2").resized(3), "sizes", "labels=random", "listed labels");
}

#[test]
fn a_chosen_algorithm_opens_on_a_network_that_shows_it_off() {
    let after = |link: &str, id: &str| scenario(link).edited("algorithm", id).unwrap().0;
    assert_eq!(after("algorithm=bully", "floodmax").network(), "grid:4x3");
    let flooding = after("labels=1,7,8,3,5,6,4,2", "floodmax");
    assert_eq!(after(&format!("{flooding:?}"), "saturation").network(), "random:12x11");
    // The user's own network stays, and so does a ring that two ring algorithms share.
    assert_eq!(after("algorithm=bully&topology=complete:7", "floodmax").network(), "complete:7");
    assert_eq!(after("labels=1,7,8,3,5,6,4,2", "franklin").get("labels"), Some("1,7,8,3,5,6,4,2"));
    assert_eq!(after("elect=max", "time-slice").get("elect"), None);
    assert!(!after("algorithm=time-slice", "franklin").setup().elect_min);
}

#[test]
fn an_algorithm_opens_alike_after_every_preset() {
    let openings = catalogue().iter().map(|to| Scenario::opening(to.spec.id).unwrap());
    let openings: Vec<_> = openings.collect();
    for from in catalogue() {
        for preset in from.spec.notes.presets {
            let before = Scenario::for_algorithm(from, preset.keys).unwrap();
            let supplied = before.keys().map(|(key, value)| (key.into(), value.into())).collect();
            for opening in &openings {
                let picked = before.picked(&supplied, opening);
                assert_eq!(link(&picked.scenario), link(opening), "after {before:?}");
                assert!(picked.dropped.is_empty());
            }
        }
    }
}

#[test]
fn a_link_to_a_ready_scenario_passes_none_of_its_story_on() {
    let cases = [
        ("algorithm=bully&labels=3,5,6,12,32,80&starters=2&faults=crash:5", "humblet"),
        (
            "algorithm=refai-hypercube-resilient&topology=hypercube:3&starters=0&faults=link:0-1",
            "hyperelect",
        ),
        ("algorithm=raft&topology=complete:5&delay=15&faults=crash:4@400&until=1000", "bully"),
    ];
    for (before, id) in cases {
        let after = scenario(before).edited("algorithm", id).unwrap().0;
        assert_eq!(digest(&after), digest(&Scenario::opening(id).unwrap()), "{after:?}");
    }
}

#[test]
fn the_users_own_settings_follow_to_another_algorithm() {
    let bully = Scenario::opening("bully").unwrap();
    let supplied = bully.keys().map(|(key, value)| (key.into(), value.into())).collect();
    let own =
        bully.with(&[("faults", "crash:5,crash:P3@9"), ("delay", "3"), ("timeout", "9")]).unwrap();
    let picked = own.picked(&supplied, &Scenario::opening("humblet").unwrap());
    assert_eq!(picked.scenario.get("faults"), Some("crash:P3@9"));
    assert_eq!(
        (picked.scenario.get("delay"), picked.scenario.get("starters")),
        (own.get("delay"), None)
    );
    assert_eq!(picked.dropped, ["timeout"]);

    // A network that takes the place of the user's own is not theirs.
    let drawn = scenario("algorithm=floodmax&topology=graph:0-1,1-2");
    let raft = drawn.picked(&Vec::new(), &Scenario::opening("raft").unwrap());
    assert_eq!(raft.dropped, ["topology"]);
    let next = raft.scenario.picked(&raft.supplied, &bully);
    assert_eq!(link(&next.scenario), link(&bully));
}

#[test]
fn a_fault_stays_with_its_nodes_through_new_labels_or_else_goes() {
    let cut = scenario("labels=1,2,3,4&faults=link:0-1&starters=3");
    let (turned, dropped) = cut.edited("labels", "4,3,1,2").unwrap();
    assert_eq!((turned.get("faults"), turned.get("starters")), (Some("link:2-3"), Some("P4")));
    assert!(dropped.is_empty());
    assert_eq!(cut.edited("labels", "1,3,2,4").unwrap().1, ["faults"]);
    assert_eq!(cut.edited("labels", "5,6,7,8").unwrap().1, ["starters", "faults"]);
}

#[test]
fn the_first_cut_is_survived_where_an_algorithm_is_made_for_that() {
    for id in ["refai-hypercube-resilient", "refai-torus-2d", "refai-torus-3d"] {
        let algorithm = crate::algorithms::find(id).unwrap();
        let mut presets = algorithm.spec.notes.presets.iter();
        let card = presets.find(|preset| preset.purpose == Purpose::Gallery).unwrap();
        let opening = Scenario::opening(id).unwrap();
        assert_eq!(link(&opening), link(&Scenario::for_algorithm(algorithm, card.keys).unwrap()));
        assert_eq!(opening.get("faults"), None);
        for tick in 0..=crate::run(&opening).time {
            for (a, b) in opening.setup().topology.edges() {
                let cut = opening.with(&[("faults", &format!("link:{a}-{b}@{tick}"))]).unwrap();
                assert!(crate::run(&cut).ok, "{cut:?}");
            }
        }
    }
}
