//! The controls that spare a newcomer the keys' own text.

use crate::Scenario;
use crate::algorithms::catalogue;
use crate::tests::support::scenario;
use crate::view::pages::form::{form, network, rivals::rivals};

fn edited(scenario: &Scenario, key: &str, value: &str) -> Scenario {
    scenario.edited(key, value).unwrap_or_else(|error| panic!("{key}={value}: {error}")).0
}

#[test]
fn every_kind_of_network_and_its_steps_can_be_chosen() {
    for id in ["chang-roberts", "refai-torus-3d", "floodmax"] {
        let start = Scenario::opening(id).unwrap();
        for offer in network::choice(&start).kinds {
            let base = offer.algorithm.map_or(start.clone(), |id| Scenario::opening(&id).unwrap());
            let chosen = edited(&base, "topology", &offer.network);
            let choice = network::choice(&chosen);
            assert_eq!(choice.kind, offer.title);
            let size = choice.size.unwrap();
            let nodes = |network: &str| edited(&chosen, "topology", network).setup().nodes();
            assert_eq!(nodes(&network::sized(&chosen, &size.text)), chosen.setup().nodes());
            assert!(nodes(&size.larger) > chosen.setup().nodes(), "{}", size.larger);
            assert!(size.smaller.is_none_or(|smaller| nodes(&smaller) < chosen.setup().nodes()));
        }
    }
}

#[test]
fn a_size_is_read_for_its_kind() {
    for (link, typed, network) in [
        ("", "12", "ring:12"),
        ("", "1,000", "ring:1000"),
        ("algorithm=refai-torus-2d", "5", "torus:5x5"),
        ("algorithm=refai-torus-2d", " 5 × 3", "torus:5x3"),
        ("algorithm=refai-torus-3d", "3x4X5", "torus:3x4x5"),
        ("algorithm=refai-hypercube", "3", "hypercube:3"),
        ("algorithm=floodmax&topology=grid:2x2", "star:5", "star:5"),
    ] {
        let before = scenario(link);
        assert_eq!(edited(&before, "topology", &network::sized(&before, typed)).network(), network);
    }
}

#[test]
fn every_suggestion_is_taken() {
    for algorithm in catalogue() {
        let opening = scenario(&format!("algorithm={}", algorithm.spec.id));
        // Bit-reversal needs a power of two nodes.
        for field in form(&opening).fields.iter().filter(|field| field.key != "labels") {
            for option in &field.options {
                edited(&opening, &field.key, &option.value);
            }
        }
    }
}

#[test]
fn faults_and_schedules_are_listed_in_words_and_removed_one_by_one() {
    let given = scenario("labels=3,1,2&faults=link:0-1@3-20,crash:2@4&schedule=2@lost,1@7");
    let settings = form(&given).in_force;
    let items = |key| &settings.iter().find(|setting| setting.key == key).unwrap().items;
    for (key, text, rest) in [
        ("faults", "The link between P3 and P1 is down from tick 3 until 20", "crash:P2@4"),
        ("faults", "P2 is down from tick 4", "link:P3-P1@3-20"),
        ("schedule", "Message 1 arrives at tick 7", "2@lost"),
        ("schedule", "Message 2 is lost", "1@7"),
    ] {
        let item = items(key).iter().find(|item| item.text == text).expect(text);
        let after = edited(&given, key, &item.rest);
        assert_eq!(after.by_label(key, after.get(key).unwrap()), rest);
    }
}

#[test]
fn compare_offers_what_fits() {
    let group_of = |link: &str, id: &str| {
        let groups = rivals(&scenario(link));
        let found = groups.into_iter().find(|group| group.rivals.iter().any(|it| it.id == id));
        found.map(|group| (group.title, group.fits))
    };
    assert_eq!(group_of("", "peterson"), Some(("One-way rings".into(), true)));
    assert_eq!(group_of("", "franklin"), Some(("Two-way rings".into(), true)));
    assert_eq!(group_of("", "floodmax"), Some(("Any network".into(), true)));
    assert_eq!(group_of("", "saturation"), Some(("Outside their assumptions".into(), false)));
    assert_eq!(group_of("", "raft"), None);
    assert_eq!(group_of("view=measure", "raft"), Some(("On other networks".into(), false)));
}
