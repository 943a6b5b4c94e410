//! Algorithms and nodes by the names that courses give them.

use super::pastes::read_as;
use crate::tests::support::{pairs, scenario};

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
