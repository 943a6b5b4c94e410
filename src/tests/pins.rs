//! The golden links cover the whole format.

use crate::Scenario;
use crate::algorithms::catalogue;
use crate::scenario::keys;

#[test]
fn every_algorithm_and_key_is_pinned() {
    let files = [
        include_str!("../../tests/golden/v1.txt"),
        include_str!("../../tests/golden/v1-added.txt"),
    ];
    let links = files.into_iter().flat_map(str::lines).map(|line| line.rsplit(' ').next().unwrap());
    let pinned: Vec<Scenario> = links.map(|link| link.parse().unwrap()).collect();
    for id in catalogue().iter().map(|algorithm| algorithm.spec.id) {
        assert!(pinned.iter().any(|scenario| scenario.get("algorithm") == Some(id)), "{id}");
    }
    // No link has `hidden`. tests/golden/tasks.json pins it.
    for key in keys::all().filter(|&key| key != "hidden") {
        assert!(pinned.iter().any(|scenario| scenario.get(key).is_some()), "{key}");
    }
}
