//! Watch's tables, and stepping by phase.

use crate::tests::support::scenario;
use crate::view::pages::tables;
use crate::view::pages::watch::Watch;

fn watched(link: &str) -> Watch {
    let mut watch = Watch::new(&scenario(link));
    while !watch.work(10_000) {}
    watch
}

#[test]
fn stepping_by_phase_fills_the_table_a_round_at_a_time() {
    let mut watch = watched("algorithm=franklin&labels=5,0,4,2,3,1");
    let mut step = |forward| {
        watch.seek(watch.by_phase(forward));
        let lane = &watch.lanes[0];
        let rows = tables::phases(lane.playback.as_ref().unwrap(), &lane.flights).rows;
        Vec::from_iter(rows.iter().map(|row| row.join("|")))
    };
    let first = ["Round 1|12|3|5, 4, 3", "Round 2|6 so far|0|"];
    assert_eq!(step(true), first);
    assert_eq!(step(true)[1], "Round 2|12|1|5");
    assert_eq!(step(false), first);
    step(true);
    assert_eq!(step(true)[2], "Round 3|12|1|5");
}

#[test]
fn the_table_of_nodes_has_a_column_for_every_variable() {
    let watch = watched("algorithm=peterson&labels=3,2,1,5,4&step=end");
    let table = tables::nodes(watch.lanes[0].playback.as_ref().unwrap(), 0..64);
    let carries = table.head.iter().position(|name| name == "carries").unwrap();
    let column = Vec::from_iter(table.rows.iter().map(|row| &row[carries][..]));
    assert_eq!(column, ["", "", "", "", "5"]);
}
