//! Elections that go on, in Watch and in Measure.

use super::playback::watched;
use crate::drivers::experiment::{Sweep, Trials, experiment};
use crate::drivers::playback::Intervention::{self, *};
use crate::drivers::playback::Playback;
use crate::engine::Cause;
use crate::scenario::Position;
use crate::tests::support::{events, refused, scenario};
use crate::{Scenario, run};

const RAFT: &str = "algorithm=raft&topology=complete:5&delay=15";

fn playback(scenario: &Scenario) -> Playback {
    watched(scenario).lanes.remove(0).playback.unwrap()
}

fn after(scenario: &Scenario, intervention: Intervention) -> Scenario {
    playback(scenario).after(&intervention).unwrap()
}

fn crash_the_leader(scenario: &Scenario) -> Scenario {
    after(&scenario.at(Position::END), Crash(run(scenario).leaders[0].node))
}

#[test]
fn a_survivor_notices_each_crash_of_the_coordinator() {
    for id in ["bully", "ring-list"] {
        for keys in ["", "&starters=2", "&delay=2-9", "&delay=2-9&elect=min&seed=4"] {
            let mut current = scenario(&format!("algorithm={id}{keys}"));
            for _ in 0..5 {
                current = crash_the_leader(&current);
                assert!(run(&current).ok, "{current:?}: {}", run(&current).verdict);
            }
        }
    }
}

#[test]
fn a_followers_crash_starts_nothing_but_any_node_can_be_told_to_elect() {
    let bully = scenario("algorithm=bully&labels=1,2,3,4&step=end");
    assert_eq!(after(&bully, Crash(1)).get("elections"), None);
    let again = run(&after(&bully, Elect(1)));
    assert!(again.ok && again.messages > run(&bully).messages);
    let appointed = after(&bully, Crash(3));
    assert!(run(&after(&appointed, Crash(0))).ok, "the survivor that was to notice crashes too");
}

#[test]
fn a_crash_at_the_end_shows_at_once_and_moves_until_on() {
    for keys in ["until=500", "until=elected", "seed=2"] {
        let calm = scenario(&format!("{RAFT}&{keys}"));
        let crashed = crash_the_leader(&calm);
        assert!(playback(&crashed).cursor.recent().iter().any(|event| event.cause == Cause::Crash));
        let report = run(&crashed);
        assert!(report.ok && report.leaders[0].term > run(&calm).leaders[0].term, "{crashed:?}");
    }
    let early = after(&scenario(&format!("{RAFT}&until=9000&step=20")), Cut(0, 1));
    assert_eq!(early.get("until"), Some("9000"));
}

#[test]
fn a_partition_is_made_changed_and_healed() {
    let at = |scenario: &Scenario, tick| scenario.at(Position::after(tick));
    let split = after(&at(&scenario(RAFT), 399), Partition(vec![0, 1, 2]));
    assert_eq!(split.get("faults"), Some("partition:3.4@400"));
    assert_eq!(playback(&split).sides(), [vec![0, 1, 2], vec![3, 4]]);
    assert_eq!(after(&split, ChangeSides(3)).get("faults"), Some("partition:4@400"));
    assert_eq!(after(&split, Heal).get("faults"), None);
    assert_eq!(after(&at(&split, 899), Heal).get("faults"), Some("partition:3.4@400-900"));
    let moved = after(&at(&split, 499), ChangeSides(0));
    assert_eq!(playback(&moved).sides(), [vec![0, 3, 4], vec![1, 2]]);
    assert!(playback(&split).after(&Partition(vec![])).unwrap_err().message.contains("both its"));
}

#[test]
fn a_one_way_cut_is_mended_by_either_gesture() {
    let cut = after(&scenario(&format!("{RAFT}&step=9")), CutOneWay(3, 1));
    assert_eq!(cut.get("faults"), Some("oneway:3-1@10"));
    assert_eq!([CutOneWay(3, 1), Cut(1, 3)].map(|it| after(&cut, it).setup().faults.len()), [0, 0]);
}

#[test]
fn a_node_times_out_now_even_as_a_heartbeat_arrives() {
    let calm = scenario(&format!("{RAFT}&until=500"));
    let follower = (run(&calm).leaders[0].node + 1) % 5;
    for tick in 350..400 {
        let here = playback(&calm.at(Position::after(tick)));
        let timers = here.cursor.run.running_timers();
        let own = timers.iter().find(|timer| timer.node == follower).unwrap();
        let hurried = here.after(&TimeOut(own.number)).unwrap();
        assert_eq!(playback(&hurried).cursor.run.status(follower).term, Some(2), "{hurried:?}");
        assert!(hurried.step().ticks <= tick + 3);
        let past = |it| Vec::from_iter(events(it).into_iter().take_while(|e| e.tick <= tick));
        assert_eq!(past(&calm), past(&hurried));
    }
}

#[test]
fn play_skips_a_wait_and_slows_down_again_at_its_end() {
    let status = |step: &str| {
        let link = format!("labels=1,2,3&starters=0@1000000000000&step={step}");
        watched(&scenario(&link)).status()
    };
    let waiting = status("start");
    let busy = status("1000000000000");
    assert_eq!((waiting.pace, waiting.pace_until), (5e11, 1e12));
    assert_eq!(busy.pace, 1.0);
}

#[test]
fn raft_opens_on_five_nodes_with_a_delay_and_on_three_in_break() {
    let edited = |scenario: &Scenario, key, value| scenario.edited(key, value).unwrap().0;
    for from in ["", "algorithm=bully"] {
        let raft = edited(&scenario(from), "algorithm", "raft");
        assert_eq!((raft.setup().nodes(), raft.setup().delay.max), (5, 15));
        assert_eq!(raft.network_for_break().unwrap(), "complete:3");
        assert_eq!(edited(&raft, "algorithm", "lelann").get("delay"), None);
    }
    let own = edited(&scenario("algorithm=bully&topology=complete:7&delay=3"), "algorithm", "raft");
    assert_eq!((own.setup().nodes(), own.setup().delay.max), (7, 3));
}

#[test]
fn sweeps_meet_ongaros_formulas() {
    for keys in
        ["sweep=timeout&values=75,300", "sweep=delay&values=5,30", "sweep=crashed&values=0-2"]
    {
        let swept = scenario(&format!("{RAFT}&{keys}&trials=2000"));
        let points = experiment(&swept, Trials::Sampled(2000), &[]).unwrap();
        let mut measured = Sweep::new(&swept).unwrap().experiment().unwrap();
        measured.finish().unwrap();
        assert_eq!(measured.summaries(), points);
        for point in points {
            let rate = point.split_votes.unwrap();
            let share = rate.theory.unwrap();
            let time = point.time_theory.unwrap();
            let deviation = (share * (1.0 - share) / 2000.0).sqrt();
            assert!((rate.share - share).abs() < 4.0 * deviation + 0.001, "{keys}: {rate:?}");
            assert!((point.time.mean.unwrap() / time - 1.0).abs() < 0.05, "{keys}: {time}");
        }
    }
}

#[test]
fn loss_makes_elections_slower() {
    let swept = scenario(&format!("{RAFT}&sweep=loss&values=0,25"));
    let points = experiment(&swept, Trials::Sampled(200), &[]).unwrap();
    assert!(points[1].time.interval.unwrap().0 > points[0].time.interval.unwrap().1);
}

#[test]
fn raft_has_a_mean_at_high_loss_and_with_narrow_time_outs() {
    for keys in ["loss=0.6", "timeout=150-160"] {
        let given = scenario(&format!("{RAFT}&{keys}"));
        let point = experiment(&given, Trials::Sampled(400), &[]).unwrap().remove(0);
        assert!(point.time.mean.is_some() && point.at_least.is_none(), "{keys}: {:?}", point.bias);
        // One run would have been stopped before the slowest of them had a leader.
        assert!(point.time.max > Some(given.setup().until), "{keys}: {:?}", point.time);
    }
}

#[test]
fn leaderless_runs_leave_a_lower_bound_and_the_true_median() {
    let stopped_at = |tick: u64| {
        let given = scenario(&format!("{RAFT}&loss=0.5&until=elected@{tick}"));
        experiment(&given, Trials::Sampled(101), &[]).unwrap().remove(0)
    };
    let patient = scenario(&format!("{RAFT}&loss=0.5&until=elected@100000"));
    let trials =
        Sweep::as_given(&patient, Trials::Sampled(101), &[]).unwrap().experiment().unwrap();
    let time = |trial| run(&trials.points[0].trial(trial).unwrap()).time;
    let mut times: Vec<u64> = (0..101).map(time).collect();
    times.sort_unstable();

    let whole = stopped_at(100_000);
    assert_eq!((whole.time_median, whole.at_least), (Some(times[50]), None));
    let early = stopped_at(times[75]);
    assert_eq!((early.time_median, early.time.mean), (Some(times[50]), None));
    let capped: u64 = times.iter().map(|&time| time.min(times[75])).sum();
    let at_least = early.at_least.unwrap();
    assert_eq!(at_least.time, capped as f64 / 101.0);
    assert!(at_least.messages < whole.mean.unwrap());
    assert_eq!(stopped_at(times[25]).time_median, None);
}

#[test]
fn undecided_runs_leave_no_mean_and_say_so() {
    let point = |keys: &str| {
        let given = scenario(&format!("{RAFT}&{keys}"));
        experiment(&given, Trials::Sampled(100), &[]).unwrap().remove(0)
    };
    let early = point("until=215");
    assert!((1..100).contains(&early.undecided) && early.bias.unwrap().contains("undecided"));
    assert_eq!(
        (early.mean, early.max, early.time.mean, early.split_votes),
        (None, None, None, None)
    );
    let tied = point("timeout=150-150");
    assert_eq!((tied.undecided, tied.mean, tied.split_votes.unwrap().share), (100, None, 1.0));
    refused(experiment(&scenario(RAFT), Trials::All, &[]), "trials", "random time-outs", "all");
}
