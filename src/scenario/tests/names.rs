//! Algorithms and nodes by the names that courses give them.

use super::pastes::read_as;
use crate::drivers::digest::digest;
use crate::tests::support::{link, pairs, refused, scenario};
use crate::{Scenario, Trials, experiment};

#[test]
fn an_algorithm_by_its_initials_or_its_authors() {
    let cases: &[(&str, &[&str])] = &[
        (
            "chang-roberts",
            &["LCR", "Chang and Roberts", "Chang & Roberts (1979)", "LeLann-Chang-Roberts"],
        ),
        ("hirschberg-sinclair", &["HS", "H-S", "Hirschberg", "the Hirschberg/Sinclair algorithm"]),
        ("peterson", &["DKR", "Dolev, Klawe and Rodeh", "Peterson's algorithm"]),
        ("peterson-improved", &["Improved Peterson"]),
        ("korach-rotem-santoro", &["Rotem, Korach and Santoro", "KRS"]),
        ("lelann", &["Le Lann"]),
        ("bully", &["García-Molina", "Bully algorithm"]),
        ("floodmax", &["Flood Max", "Lynch"]),
        ("echo-extinction", &["Echo", "echo with extinction"]),
    ];
    for (id, names) in cases {
        for name in *names {
            assert_eq!(
                pairs(&[("algorithm", name)]).unwrap().get("algorithm"),
                Some(*id),
                "{name}"
            );
            assert_eq!(
                scenario("").edited("algorithm", name).unwrap().0.get("algorithm"),
                Some(*id)
            );
        }
    }
    let lists = ["LCR, HS", "lcr hs", "Chang and Roberts; Hirschberg and Sinclair", "LCR and HS"];
    read_as("compare", "chang-roberts,hirschberg-sinclair", &lists);
    let error = pairs(&[("algorithm", "Refai")]).unwrap_err();
    assert_eq!(error.readings.len(), 4, "{error}");
}

#[test]
fn a_label_after_p_names_the_node_that_has_it() {
    let cases = [
        ("algorithm=bully&labels=1,2,3,4,5,6", "starters=P5", "starters=4"),
        ("labels=30,-4,8&elect=min", "starters=p8@2,P-4,1", "starters=1,2@2"),
        ("labels=30,-4,8,5", "faults=crash:P8@1,link:P-4-P30@2-5", "faults=crash:2@1,link:0-1@2-5"),
        ("algorithm=bully&labels=7,9,8", "faults=link:P9-P8,link:0-P9", "faults=link:1-2,link:0-1"),
        ("algorithm=refai-hypercube&labels=descending", "deposed=P14", "deposed=2"),
        ("algorithm=floodmax&topology=6-19,19-8", "starters=P19", "starters=2"),
    ];
    for (rest, by_label, by_place) in cases {
        let [named, placed] = [by_label, by_place].map(|key| scenario(&format!("{rest}&{key}")));
        let reopened =
            [scenario(&link(&named)), Scenario::from_file(&named.to_file().unwrap()).unwrap()];
        assert_eq!(
            reopened.map(|read| digest(&read)),
            [digest(&placed), digest(&placed)],
            "{by_label}"
        );
    }
    for (keys, key, words) in [
        ("labels=3,1,2&starters=P5", "starters", "the labels are 1, 2 and 3"),
        ("starters=P0", "starters", "1 to 8"),
        ("labels=3,3,2&starters=P3", "starters", "several nodes"),
        ("labels=ascending&faults=link:P1-P3", "faults", "no link P1-P3"),
        ("algorithm=bully&faults=link:P1-P1", "faults", "no link P1-P1"),
    ] {
        refused(Scenario::from_link(keys), key, words, keys);
    }
}

#[test]
fn a_label_is_followed_through_every_seed_and_trial() {
    let named = scenario("algorithm=bully&starters=P5&faults=crash:P6");
    for seed in 0..20 {
        let report = crate::run(&named.reseeded(seed));
        assert_eq!((report.ok, report.leaders[0].label), (true, 5), "{seed}");
    }
    // In a complete graph only the labels matter, so every arrangement runs alike.
    for trials in [Trials::Sampled(50), Trials::All] {
        let summary = &experiment(&named, trials, &[]).unwrap()[0];
        let once = crate::run(&named).messages;
        assert_eq!((summary.failures, summary.min, summary.max), (0, Some(once), Some(once)));
    }
    // On a ring, a link keeps the places that its ends have under the scenario's own seed.
    let ring = scenario("seed=5").with_labels(&scenario("seed=5").instance().labels).unwrap();
    let ends: Vec<_> = ring.list("labels").skip(2).take(2).collect();
    let cut = scenario(&format!("seed=5&faults=link:P{}-P{}", ends[0], ends[1]));
    assert_eq!(cut.get("faults"), Some("link:2-3"));
}
