//! However a viewer moves through a run, each moment is as one straight run has it.

use crate::algorithms::catalogue;
use crate::drivers::playback::{Playback, Timeline, TimelineRecorder};
use crate::engine::{Cause, Event, Flight};
use crate::scenario::Position;
use crate::tests::support::{Dice, events, scenario};
use crate::view::narration;
use crate::view::pages::watch::Watch;
use crate::{Scenario, run};

pub fn watched(scenario: &Scenario) -> Watch {
    let mut watch = Watch::new(scenario);
    while !watch.is_complete() {
        watch.work(997);
    }
    watch
}

fn playback(watch: &Watch) -> &Playback {
    watch.lanes[0].playback.as_ref().unwrap()
}

/// How many of a run's events have happened at `position`.
fn count_at(all: &[Event], position: Position) -> usize {
    let whole = all.partition_point(|event| event.tick < position.ticks);
    all.len().min(whole + position.events as usize)
}

/// Checks that a playback stands after just `count` of the events, by what it shows.
#[track_caller]
fn check(playback: &Playback, all: &[Event], count: usize) {
    let cursor = &playback.cursor;
    let link = playback.scenario.at(playback.cursor.position);
    assert_eq!(cursor.events as usize, count, "{link:?}");
    assert!(all[..count].ends_with(cursor.recent()), "{link:?}");
    assert_eq!(cursor.recent().is_empty(), count == 0, "{link:?}");
    let sent = count.checked_sub(1).map_or(0, |last| all[last].sent.end - 1);
    assert_eq!(cursor.run.counts().messages, sent, "{link:?}");
    let under_way = |event: &Event| match event.cause {
        Cause::Message(flight) if flight.stamp.number <= sent => Some(flight),
        _ => None,
    };
    let sorted = |mut flights: Vec<Flight>| {
        flights.sort_by_key(|flight| flight.stamp.number);
        flights
    };
    // The limit ends a run with messages that never arrive.
    if all.last().is_none_or(|last| last.sent.end <= playback.scenario.setup().limit) {
        let expected = sorted(all[count..].iter().filter_map(under_way).collect());
        let mut arriving = cursor.run.in_flight();
        arriving.retain(|flight| flight.arrival <= playback.scenario.setup().until);
        assert_eq!(sorted(arriving), expected, "{link:?}");
    }
}

fn wander(scenario: &Scenario, dice: &mut Dice, moves: usize) {
    let mut watch = watched(scenario);
    let logs: Vec<_> = watch.lanes.iter().map(|lane| events(&lane.scenario)).collect();
    let all = &logs[0];
    let alone = logs.len() == 1;
    let last_tick = logs.iter().flat_map(|log| log.last()).map(|last| last.tick).max();
    for _ in 0..moves {
        let before = playback(&watch).cursor.events as usize;
        let from = watch.position;
        let choice = dice.below(8);
        let forward = dice.below(2) == 0;
        let target = match choice {
            0..3 => watch.by_event(forward),
            3 | 4 => watch.by_tick(forward),
            5 => dice.pick(&[Position::START, Position::END, Position::after(1 << 40)]),
            _ => Position {
                ticks: dice.below(last_tick.unwrap_or(0) as usize + 3) as u64,
                events: dice.pick(&[0, 0, 1, 3, 20, 40_000]),
            },
        };
        watch.seek(target);
        let tick_of = |at: usize| all.get(at).map_or(u64::MAX - 1, |event| event.tick);
        let count = match choice {
            0..3 if alone && forward => all.len().min(before + 1),
            0..3 if alone => before.saturating_sub(1),
            3 | 4 if alone && forward => count_at(all, Position::after(tick_of(before))),
            _ => count_at(all, target),
        };
        assert_eq!(count_at(all, watch.position), count, "{:?} {choice}", scenario.at(from));
        for (at, (lane, log)) in watch.lanes.iter().zip(&logs).enumerate() {
            let whole = count_at(log, Position { events: 0, ..watch.position });
            check(lane.playback.as_ref().unwrap(), log, if at == 0 { count } else { whole });
        }
    }
    let shared = watched(&scenario.at(watch.step()));
    check(playback(&shared), all, playback(&watch).cursor.events as usize);
    watch.seek(Position::END);
    assert!(watch.is_at_end(), "{scenario:?}");
    for (at, lane) in watch.lanes.iter().enumerate() {
        let report = run(&lane.scenario);
        assert_eq!(watch.report(at), Some(&report), "{scenario:?}");
        assert_eq!(watch.status().lanes[at].messages, report.messages as f64, "{scenario:?}");
        let cut_short = report.problems.iter().any(|problem| problem.kind == "limit");
        let until = lane.scenario.setup().until;
        assert!(
            lane.flights.iter().all(|flight| flight.arrival > until) || cut_short,
            "{scenario:?}"
        );
    }
}

#[test]
fn any_moves_land_where_a_straight_run_is() {
    let mut dice = Dice::new(1);
    for _ in 0..400 {
        wander(&dice.scenario(), &mut dice, 40);
    }
}

#[test]
fn runs_side_by_side_keep_to_one_clock() {
    let mut dice = Dice::new(2);
    for _ in 0..150 {
        let own = dice.scenario().with(&[("compare", "floodmax,yo-yo")]).unwrap();
        wander(&own, &mut dice, 30);
    }
    let five = Watch::new(&scenario("compare=lelann,bully,franklin,peterson,yo-yo"));
    assert_eq!(five.lanes.len(), 4);
    assert!(five.note.contains("leaves out Bully, which cannot run on this network."));
    assert!(five.note.contains("at most 4 algorithms, so it leaves out Yo-Yo"), "{}", five.note);
}

#[test]
fn moves_across_checkpoints_land_there_too() {
    for keys in ["", "&delay=uniform:1-20&fifo=false"] {
        let long = scenario(&format!("topology=ring:450&labels=descending{keys}"));
        wander(&long, &mut Dice::new(3), 60);
    }
}

#[test]
fn ticks_back_retrace_the_ticks_forward() {
    let mut watch = watched(&scenario("labels=3,1,2&delay=uniform:5-5&starters=0@10"));
    let mut visit = |forward, steps| -> Vec<String> {
        let step = |_| {
            watch.seek(watch.by_tick(forward));
            watch.position.to_string()
        };
        (0..steps).map(step).collect()
    };
    assert_eq!(visit(true, 5), ["10", "15", "20", "25", "25"]);
    assert_eq!(visit(false, 5), ["20", "15", "10", "start", "start"]);
}

#[test]
fn a_link_s_step_is_kept_until_it_is_reached() {
    // A descending ring of n sends n - t messages at tick t.
    for (step, events) in [("1.3", 603), ("start.30000", 30_000), ("end", 300 + 45_150)] {
        let ring = scenario(&format!("topology=ring:300&labels=descending&step={step}"));
        let mut watch = Watch::new(&ring);
        watch.work(10);
        assert_eq!(watch.status().step, step);
        while !watch.work(500) {}
        assert_eq!(playback(&watch).cursor.events, events, "{step}");
    }
}

#[test]
fn memory_stays_bounded_on_the_worst_ring_that_is_animated() {
    let mut playback = Playback::new(&scenario("topology=ring:4096&labels=descending"));
    while !playback.run_ahead(100_000) {
        assert!(playback.checkpoint_bytes() <= 33 << 20 && playback.timeline.samples.len() <= 1025);
    }
    playback.seek(Position::after(2000));
    assert_eq!(playback.cursor.run.counts().messages, (4096 - 2000..=4096).sum::<u64>());
    assert!(playback.cursor.recent().len() <= 5 * 4096);
}

#[test]
fn a_timeline_recorded_without_watching_agrees_with_the_run() {
    let mut dice = Dice::new(4);
    let long = scenario("topology=ring:3000&delay=uniform:1-3");
    for scenario in (0..300).map(|_| dice.scenario()).chain([long]) {
        let mut recorder = TimelineRecorder::new(&scenario);
        let all = events(&scenario);
        while !recorder.advance(1 + u64::from(scenario.seed() % 50)) {}
        assert_eq!(recorder.report(), run(&scenario), "{scenario:?}");
        let sent = serde_json::to_string(&recorder.timeline).unwrap();
        let timeline: Timeline = serde_json::from_str(&sent).unwrap();
        for sample in &timeline.samples {
            let past = &all[..count_at(&all, Position::after(sample.tick))];
            let sent = past.last().map_or(0, |last| last.sent.end - 1);
            assert_eq!(sample.messages, sent, "{scenario:?} at {}", sample.tick);
        }
        assert_eq!(timeline.at(u64::MAX).messages, recorder.messages(), "{scenario:?}");
    }
}

#[test]
fn the_exact_baseline_ends_at_theorem_1() {
    let watch = watched(&scenario("topology=ring:8"));
    let (tick, expected) = *watch.lanes[0].baseline.points.last().unwrap();
    assert!(
        tick == 7 && (expected - 761.0 / 35.0).abs() < 1e-9 && watch.lanes[0].baseline.runs == 0
    );
    // Franklin takes two to four rounds of 16 messages on 8 nodes.
    let mut watch = Watch::new(&scenario("algorithm=franklin"));
    while !watch.work(1000) {}
    assert!((32.0..=64.0).contains(&watch.lanes[0].baseline.points.last().unwrap().1));
    assert_eq!(watch.lanes[0].baseline.runs, 50);
}

#[test]
fn a_sampled_baseline_never_deposes_its_only_detector() {
    let lone = scenario("algorithm=refai-hypercube&topology=hypercube:3&starters=0");
    let mut watch = Watch::new(&lone);
    while !watch.work(1000) {}
    // Refai's 5N/2 − 3.
    assert_eq!(watch.lanes[0].baseline.points.last().unwrap().1, 17.0);
}

#[test]
fn every_event_is_told_in_a_whole_sentence() {
    let mut dice = Dice::new(5);
    let presets = catalogue().iter().flat_map(|algorithm| {
        let link = |keys| format!("algorithm={}&{keys}", algorithm.spec.id);
        algorithm.spec.notes.presets.iter().map(move |preset| scenario(&link(preset.keys)))
    });
    let presets = presets.map(|preset| preset.with(&[("limit", "3000")]).unwrap());
    for scenario in presets.chain((0..400).map(|_| dice.scenario())) {
        let run = scenario.simulate();
        for event in events(&scenario) {
            let told = narration::sentence(&event, &*run);
            let gaps = ["{", "}", "  ", " .", " ,", " ;", "()", " 's"];
            let whole =
                !told.starts_with([' ', '\'']) && !gaps.iter().any(|gap| told.contains(gap));
            assert!(whole, "{scenario:?}: {told}");
        }
    }
}

#[test]
fn larger_and_smaller_trade_places_when_the_smallest_wins() {
    let told = |link: &str| {
        let story = watched(&scenario(link)).status().story;
        story
            .into_iter()
            .map(|line| line.text)
            .filter(|line| line.starts_with("Label 7 reaches P3"))
            .collect()
    };
    let (max, min): (String, String) =
        (told("labels=7,3&step=end"), told("labels=7,3&elect=min&step=end"));
    assert!(max.contains("larger") && max.contains("passed on"), "{max}");
    assert!(min.contains("larger") && min.contains("discarded"), "{min}");
}
