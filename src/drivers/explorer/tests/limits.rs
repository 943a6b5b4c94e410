//! A search that is cut short says so, and one that is hopeless is refused.

use super::*;

const RING: &str = "topology=ring:8&labels=descending&reduce=false";

#[test]
fn one_state_too_few_is_incomplete() {
    for link in [RING, "topology=ring:4&vary=labels"] {
        let scenario = scenario(link);
        let needed = explored(link).states;
        for max_states in [1, needed / 2, needed - 1, needed] {
            let found = checked(&scenario, Options { max_states, ..Options::of(&scenario) });
            let expected = if max_states == needed { Outcome::Holds } else { Outcome::Incomplete };
            assert_eq!((found.verdict, found.states), (expected, max_states), "{link}");
        }
    }
}

#[test]
fn the_memory_limit_is_kept() {
    let scenario = scenario("topology=ring:14&labels=descending&reduce=false");
    for max_bytes in [0, 4 << 20] {
        let options = Options { max_bytes, ..Options::of(&scenario) };
        let mut explorer = Explorer::new(&scenario, options).unwrap();
        assert!(explorer.advance(u64::MAX));
        assert!(explorer.progress().bytes < (max_bytes + (1 << 20)) * 5 / 4);
        let found = explorer.result();
        assert_eq!(found.verdict, Outcome::Incomplete);
        assert!(found.summary.contains("MB of memory"), "{}", found.summary);
    }
}

#[test]
fn more_tosses_than_can_be_tried_are_incomplete() {
    let found = explored("algorithm=itai-rodeh&topology=ring:1&range=1000000000");
    assert_eq!(found.verdict, Outcome::Incomplete);
}

#[test]
fn stopping_is_incomplete_until_the_last_state_is_analysed() {
    let scenario = scenario(RING);
    let mut explorer = Explorer::new(&scenario, Options::of(&scenario)).unwrap();
    let mut slices = 0;
    let mut slices_after_search = 0;
    while explorer.result().verdict == Outcome::Incomplete {
        assert_eq!(explorer.result().min_messages, None);
        slices += 1;
        slices_after_search += u32::from(explorer.progress().states == 4_862);
        explorer.advance(500);
    }
    assert_eq!(explorer.progress().states, 4_862);
    assert!(slices > 30 && slices_after_search > 5, "{slices} {slices_after_search}");
}

#[test]
fn hopeless_requests_are_refused_with_a_cure() {
    for (link, key) in [
        ("topology=ring:1000000", "topology"),
        ("algorithm=bully&topology=complete:300", "topology"),
        ("topology=ring:12&vary=labels", "vary"),
        ("topology=ring:100&vary=labels", "vary"),
    ] {
        let scenario = scenario(link);
        let error = crate::explore(&scenario, Options::of(&scenario)).unwrap_err();
        assert!(error.key == key && error.message.contains("Use "), "{error}");
    }
}

#[test]
fn the_scenario_s_own_schedule_and_limit_are_ignored() {
    let found = explored("labels=3,2,1&schedule=1@lost&limit=2&step=end&view=break");
    assert_eq!(extremes(&found), holds_with(6, 6));
    assert_eq!(format!("{:?}", found.most.unwrap()), "#v=1&algorithm=chang-roberts&labels=3,2,1");
}

#[test]
fn a_search_that_cannot_end_says_which_smaller_cases_hold() {
    let options = Options { max_states: 400_000, runs: Some(0), ..Options::default() };
    // The Catalan numbers: 16,796 states on 9 nodes are within its share, and 58,786 on 10 are not.
    let ring =
        checked(&scenario("topology=ring:14&labels=descending&reduce=false"), options).summary;
    assert!(
        ring.contains("none goes wrong on ring:9, or on this network if only P14 starts"),
        "{ring}"
    );
}
