//! What Watch holds on to when a run is heavy.

use crate::drivers::playback::{Playback, is_animated};
use crate::scenario::Position;
use crate::tests::support::scenario;

#[test]
fn a_run_that_floods_its_network_is_counted_and_not_animated() {
    let animated = |keys| is_animated(scenario(&format!("algorithm={keys}")).setup());
    assert!(!animated("echo-extinction&topology=star:4096&labels=ascending"));
    assert!(!animated("echo-extinction&topology=star:4096&labels=ascending&faults=crash:1@90"));
    assert!(!animated("echo-extinction&topology=complete:224&labels=ascending"));
    assert!(animated("echo-extinction&topology=star:4096"));
    assert!(animated("echo-extinction&topology=star:500&labels=ascending"));
    assert!(animated("bully&topology=complete:224"));
}

#[test]
fn a_checkpoint_is_charged_for_what_its_nodes_keep_on_the_heap() {
    for announce in [false, true] {
        let keys = "algorithm=korach-rotem-santoro&topology=ring:400&k=400";
        let ring = scenario(&format!("{keys}&announce={announce}"));
        let mut playback = Playback::new(&ring);
        while !playback.run_ahead(100_000) {}
        playback.seek(Position::END);
        assert!(playback.cursor.bytes() > 400 * 400 * 4 + size_of_val(playback.cursor.recent()));
        assert!(playback.checkpoint_bytes() <= 32 << 20);
    }
}

#[test]
fn the_end_is_the_same_whether_it_is_replayed_or_taken_from_the_survey() {
    // Its ticks are long, so the last checkpoint lies far from the end.
    let star = scenario("algorithm=echo-extinction&topology=star:500&labels=ascending");
    let [mut leaping, mut walking] = [(); 2].map(|()| Playback::new(&star));
    while !(leaping.run_ahead(100_000) & walking.run_ahead(100_000)) {}
    let mut near = walking.horizon();
    near.ticks -= 1;
    walking.seek(near);
    let mut seen = Vec::new();
    for playback in [&mut leaping, &mut walking] {
        playback.seek(Position::END);
        assert!(playback.is_at_end());
        let cursor = &playback.cursor;
        let end = (cursor.position, cursor.events, cursor.recent().last().cloned());
        playback.step_back();
        seen.push((end, playback.cursor.position, playback.cursor.run.in_flight()));
    }
    assert_eq!(seen[0], seen[1]);
}
