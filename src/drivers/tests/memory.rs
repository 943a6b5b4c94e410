//! Heavy runs: what is estimated, what is refused, and what Watch keeps.

use crate::drivers::estimate::{ASK_ABOVE_BYTES, Estimate, MAX_BYTES, check_run, question};
use crate::drivers::experiment::Sweep;
use crate::drivers::playback::Playback;
use crate::scenario::Position;
use crate::tests::support::{refused, scenario};
use crate::view::pages::watch::Watch;
use crate::{Trials, experiment, run, try_run};

#[test]
fn a_run_that_floods_its_network_is_counted_and_not_animated() {
    let animated =
        |keys| Watch::new(&scenario(&format!("algorithm={keys}"))).lanes[0].playback.is_some();
    assert!(!animated("echo-extinction&topology=star:4096&labels=ascending"));
    assert!(!animated("echo-extinction&topology=star:4096&labels=ascending&faults=crash:1@90"));
    assert!(!animated("echo-extinction&topology=complete:224&labels=ascending"));
    assert!(animated("echo-extinction&topology=star:4096"));
    assert!(animated("echo-extinction&topology=star:400&labels=ascending"));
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
fn the_end_is_the_same_whether_it_is_replayed_or_taken_from_the_copy_that_ran_ahead() {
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

#[test]
fn the_estimate_of_messages_in_flight_is_near_the_truth() {
    let star = crate::text::joined((1..700).map(|leaf| format!("0-{leaf}")), ",");
    let listed = format!("echo-extinction&labels=ascending&topology=graph:{star}");
    let links = [
        "echo-extinction&topology=star:900&labels=ascending",
        "echo-extinction&topology=star:900&labels=descending",
        "echo-extinction&topology=complete:120",
        "echo-extinction&topology=complete:120&labels=ascending",
        "echo-extinction&topology=random:3000&delay=uniform:1-9",
        "floodmax&topology=hypercube:10",
        "bully&topology=complete:150",
        "hirschberg-sinclair&topology=ring:5000",
        "refai-torus-3d&topology=torus:12x12x12",
        "korach-rotem-santoro&topology=ring:3000&k=300",
        &listed,
    ];
    for link in links {
        let heavy = scenario(&format!("algorithm={link}"));
        let mut run = heavy.simulate();
        let mut most = 0;
        while run.advance(crate::engine::NEVER, 64) != crate::engine::Halt::Finished {
            most = most.max(run.backlog());
        }
        let estimate = Estimate::of(&heavy);
        let footprint = run.footprint();
        let ratio = estimate.in_flight / most as f64;
        assert!((0.5..2.0).contains(&ratio), "{link:.70}: {ratio}");
        assert!(2.0 * estimate.node_bytes >= footprint.lists as f64, "{link:.70}");
    }
}

#[test]
fn a_run_that_cannot_fit_is_refused_before_it_starts() {
    let links = [
        "algorithm=refai-hypercube&topology=hypercube:22",
        "algorithm=floodmax&topology=path:16777216&diameter=0",
        "algorithm=echo-extinction&topology=star:100000&labels=ascending",
        "algorithm=bully&topology=complete:11000",
        "algorithm=korach-rotem-santoro&topology=ring:100000&k=100000",
        "topology=ring:16777216&faults=random:16000000",
    ];
    for link in links {
        let heavy = scenario(link);
        refused(try_run(&heavy), "topology", "over the limit of 2 GB", link);
        assert!(experiment(&heavy, Trials::Sampled(1), &[]).is_err(), "{link}");
        let report = run(&heavy);
        assert_eq!((report.ok, report.problems[0].kind, report.messages), (false, "refused", 0));
        assert_eq!(question(Watch::new(&heavy).bytes()), None, "{link}");
    }
    for link in ["topology=ring:16777216", "algorithm=echo-extinction&topology=star:1000000"] {
        assert_eq!(check_run(&scenario(link)), Ok(()), "{link}");
    }
}

#[test]
fn a_fault_on_a_missing_link_is_refused_by_every_driver() {
    let faulty = scenario("algorithm=yo-yo&topology=path:300000&faults=link:0-2");
    refused(try_run(&faulty), "faults", "no link 0-2", "run");
    assert!(run(&faulty).verdict.contains("no link 0-2"));
    let once = faulty.with(&[("limit", "1000")]).unwrap();
    refused(experiment(&once, Trials::Sampled(1), &[]), "faults", "no link 0-2", "experiment");
}

#[test]
fn work_that_needs_much_memory_is_asked_about() {
    let asks = |link| question(Watch::new(&scenario(link)).bytes()).is_some();
    assert!(asks("algorithm=echo-extinction&topology=star:4096&labels=ascending"));
    assert!(asks("algorithm=floodmax&topology=star:4096&labels=ascending&compare=echo-extinction"));
    assert!(!asks("topology=ring:4096&compare=lelann,franklin,peterson"));
    assert!(!asks("topology=ring:1000000"));
    let planned = |link| Sweep::new(&scenario(link)).unwrap().experiment().unwrap();
    let small = planned("sizes=1000");
    let large = planned("algorithm=franklin&sizes=1e7&trials=9");
    assert_eq!(small.workers(16, ASK_ABOVE_BYTES), 16);
    assert!(question(large.bytes()).is_some() && large.workers(16, MAX_BYTES) < 8);
}

#[test]
fn a_run_that_outgrows_its_estimate_stops_being_animated() {
    let mut watch = Watch::new(&scenario("algorithm=echo-extinction&topology=star:1500"));
    let flood = scenario("algorithm=echo-extinction&topology=star:1500&labels=ascending");
    watch.lanes[0].playback = Some(Playback::new(&flood));
    while !watch.work(10_000) {}
    assert!(!watch.status().lanes[0].animated);
}

#[test]
fn a_far_step_is_reached_in_slices() {
    let long = scenario("algorithm=floodmax&topology=ring:4096&diameter=3000&step=2501");
    let mut watch = Watch::new(&long);
    while watch.position == Position::START {
        watch.work(10_000);
    }
    let playback = watch.lanes[0].playback.as_mut().unwrap();
    assert_eq!(playback.cursor.run.messages(), 2 * 4096 * 2502);
    assert!(!playback.prepare(Position::after(1001), 10));
}

#[test]
fn a_large_graph_is_measured_in_slices_with_the_same_result() {
    use crate::engine::network::measured::{continue_measuring, unless_slow};
    let diameter = |link: &str| {
        unless_slow(|| link.parse::<crate::Scenario>())
            .map(|read| read.unwrap().setup().parameters.by_key("diameter").unwrap().0)
    };
    let cycle =
        format!("algorithm=floodmax&topology=graph:{}-0", crate::text::joined(0..1500, "-"));
    assert_eq!(diameter(&cycle), None);
    let slices = std::iter::repeat_with(continue_measuring).take_while(|done| !done).count();
    assert!(slices > 3, "{slices}");
    assert_eq!(diameter(&cycle), Some(750));
    assert_eq!(diameter("algorithm=floodmax&topology=path:100000"), Some(99_999));
    assert_eq!(diameter(&format!("{cycle}-1500&diameter=9")), Some(9));
}
