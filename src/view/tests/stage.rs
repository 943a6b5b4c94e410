//! What the picture of a run says: its legend, its last frame, and its story.

use super::pictures::watched;
use crate::algorithms::catalogue;
use crate::view::narration::Standing;
use crate::view::scene::legend::Legend;
use crate::view::scene::places;

fn legend(link: &str) -> String {
    let watch = watched(link);
    Legend::new(watch.lanes[0].playback.as_ref(), 600.0).names().join("; ")
}

#[test]
fn a_legend_lists_only_what_its_run_has() {
    let usual = "asleep; candidate; defeated; leader; message; discarded";
    assert_eq!(legend("labels=3,1,2"), usual);
    assert_eq!(legend("labels=1"), "asleep; candidate; leader; message");
    // The link is cut after the run has ended.
    assert!(!legend("labels=3,1,2&faults=link:0-1@50").contains("lost"));
    for (entry, without, with) in [
        ("detour", "algorithm=refai-torus-2d", "algorithm=refai-torus-2d&schedule=3@lost"),
        ("pre-vote", "algorithm=raft", "algorithm=raft&prevote=true"),
        ("crashed", "algorithm=bully", "algorithm=bully&faults=crash:2"),
        ("deposed", "algorithm=refai-hypercube&deposed=none", "algorithm=refai-hypercube"),
        ("leader", "labels=3,1,2&faults=link:0-1", "labels=3,1,2"),
        ("lost", "labels=3,1,2&loss=0.000001", "labels=3,1,2&schedule=2@lost"),
        ("duplicate", "labels=3,1,2&duplication=0.000001", "labels=3,1,2&duplication=1&limit=99"),
        ("not elected", "algorithm=franklin", "algorithm=higham-przytycka"),
    ] {
        assert!(!legend(without).contains(entry), "{entry}: {}", legend(without));
        assert!(legend(with).contains(entry), "{entry}: {}", legend(with));
    }
}

#[test]
fn every_standing_that_is_drawn_is_in_the_legend_and_no_candidate_is_left() {
    for spec in catalogue().iter().map(|algorithm| algorithm.spec) {
        let mut watch = watched(&format!("algorithm={}", spec.id));
        let playback = watch.lanes[0].playback.as_mut().unwrap();
        let legend = Legend::new([&*playback], 600.0);
        let mut drawn = Vec::new();
        loop {
            let groups = Standing::groups(playback);
            drawn.clear();
            drawn.extend(groups.iter().filter(|it| !it.1.is_empty()).map(|it| it.0));
            for name in drawn.iter().map(|standing| standing.name(playback.scenario.setup())) {
                assert!(legend.names().contains(&name), "{}: {name}", spec.id);
            }
            if playback.is_at_end() {
                break;
            }
            playback.step_forward();
        }
        assert!(drawn.contains(&Standing::Leader), "{}", spec.id);
        assert!(!drawn.contains(&Standing::Candidate), "{}", spec.id);
    }
}

#[test]
fn a_failed_election_keeps_its_candidates() {
    let watch = watched("labels=3,1,2&faults=link:0-1&step=end");
    assert_eq!(Standing::shown(0, watch.lanes[0].playback.as_ref().unwrap()), Standing::Candidate);
}

#[test]
fn an_anonymous_winner_shows_the_number_that_the_verdict_names() {
    for seed in 1..=5 {
        let watch = watched(&format!("algorithm=itai-rodeh&seed={seed}&step=end"));
        let run = &*watch.lanes[0].playback.as_ref().unwrap().cursor.run;
        let shown = places::inside(run.leadership().leaders[0], run);
        let named = format!("Node {} is elected", shown.trim_start_matches('#'));
        assert!(watch.report(0).unwrap().verdict.starts_with(&named), "{shown}");
    }
}

#[test]
fn the_story_says_when_a_node_wins_or_steps_down() {
    let turns = |link: &str| -> Vec<String> {
        let story = watched(&format!("{link}&step=end")).story(0..u64::MAX);
        story.into_iter().filter_map(|line| line.turn).collect()
    };
    for spec in catalogue().iter().map(|algorithm| algorithm.spec) {
        let told = turns(&format!("algorithm={}", spec.id));
        assert!(told.iter().any(|turn| turn.ends_with("is now the leader.")), "{}", spec.id);
    }
    // P2 takes over while P3 is down, and gives way when P3 is back.
    let told = turns("algorithm=bully&labels=1,2,3&faults=crash:2@0-20");
    assert_eq!(told, ["P2 is now the leader.", "P3 is now the leader.", "P2 steps down."]);
    assert_eq!(watched("labels=3,1,2&step=end").status().census, "P3 leads, 2 defeated");
}
