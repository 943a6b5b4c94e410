//! What a viewer does to a run changes its future, and leaves its past alone.

use super::playback::watched;
use crate::Scenario;
use crate::drivers::playback::{Intervention, Playback};
use crate::engine::{Cause, Event, Flight, Target};
use crate::scenario::Position;
use crate::tests::support::{Dice, events, refused, scenario};

fn status(scenario: &Scenario) -> Playback {
    watched(scenario).lanes.remove(0).playback.unwrap()
}

fn flight(event: &Event) -> Option<Flight> {
    if let Cause::Message(flight) = event.cause { Some(flight) } else { None }
}

/// What the nodes have been through; a lost message reaches none of them.
fn past(playback: &Playback, before: u64) -> Vec<Event> {
    let felt = |event: &Event| flight(event).is_none_or(|flight| !flight.stamp.lost);
    events(&playback.scenario).into_iter().take_while(|e| e.tick < before).filter(felt).collect()
}

fn check_effect(before: &Playback, intervention: Intervention, after: &Scenario) {
    let Position { ticks, events: into_tick } = before.cursor.position;
    let now = ticks + u64::from(into_tick > 0);
    let future = events(after);
    let arrivals = || future.iter().filter_map(flight);
    let fate = |number| arrivals().find(|flight| flight.stamp.number == number);
    let was = |number| before.cursor.run.in_flight().into_iter().find(|f| f.stamp.number == number);
    let toggled =
        |part| after.instance().faults.during(part, now, now).is_some() != before.is_down(part);
    let cut_short = future.last().is_some_and(|last| last.sent.end > after.setup().limit);
    let happened = match intervention {
        Intervention::Crash(node) => toggled(Target::Node(node)),
        Intervention::Cut(a, b) => {
            before.cuts().iter().any(|cut| matches!(cut, Target::OneWay(..)))
                || toggled(Target::link(a, b))
        }
        Intervention::Start(node) => {
            after.instance().wakes(after.setup()).any(|wake| wake == (node, now))
        }
        _ if cut_short => true,
        Intervention::Drop(number) => fate(number).unwrap().stamp.lost,
        Intervention::Hold(number) => fate(number).unwrap().arrival > was(number).unwrap().arrival,
        Intervention::Deliver(number) => {
            let rivals = |other: &Flight| !other.stamp.lost && was(other.stamp.number).is_some();
            let arrival = fate(number).unwrap().arrival;
            arrivals().filter(rivals).all(|f| f.stamp.number == number || f.arrival > arrival)
                && after.step() == Position::after(arrival)
        }
        _ => unreachable!("it is tested apart"),
    };
    assert!(happened, "{intervention:?} on {:?} gave {after:?}", before.scenario);
}

#[test]
fn a_series_of_acts_never_changes_the_past() {
    let mut dice = Dice::new(6);
    let mut made = [0; 6];
    for _ in 0..500 {
        let mut current = dice.scenario();
        for _ in 0..6 {
            let ticks = current.step().ticks + dice.below(3) as u64;
            let here = status(&current.at(Position { ticks, events: dice.pick(&[0, 0, 1]) }));
            let setup = here.scenario.setup();
            let node = dice.below(setup.nodes() as usize) as u32;
            let flights = here.cursor.run.in_flight();
            let message = flights.get(dice.below(flights.len().clamp(1, 4)));
            let number = message.map_or(0, |flight| flight.stamp.number);
            let kind = dice.below(6);
            let intervention = [
                Intervention::Crash(node),
                Intervention::Cut(node, setup.topology.neighbours(node).next().unwrap()),
                Intervention::Start(node),
                Intervention::Drop(number),
                Intervention::Hold(number),
                Intervention::Deliver(number),
            ][kind]
                .clone();
            if kind == 2 && (setup.everyone_starts() || here.is_listed_starter(node)) {
                continue;
            }
            let Ok(after) = here.after(&intervention) else { continue };
            let ticks = here.cursor.position.ticks;
            let link = &here.scenario;
            assert!(
                past(&here, ticks) == past(&status(&after), ticks),
                "{intervention:?} on {link:?}"
            );
            check_effect(&here, intervention, &after);
            made[kind] += 1;
            current = after;
        }
    }
    assert!(made.iter().all(|&count| count > 50), "{made:?}");
}

#[test]
fn dropping_a_held_message_leaves_those_behind_it_waiting() {
    // Message 2, label 1, is held on the link that label 3 takes next.
    let here = status(&scenario("labels=3,1,2&schedule=2@9&step=5"));
    let after = here.after(&Intervention::Drop(2)).unwrap();
    assert_eq!(past(&here, 6), past(&status(&after), 6));
    assert_eq!(crate::run(&after).time, 10);
}

#[test]
fn starters_and_the_deposed_node_are_toggled() {
    let after = |link: &str, intervention| status(&scenario(link)).after(&intervention).unwrap();
    let alone = after("step=3", Intervention::Start(2));
    assert_eq!((alone.get("starters"), alone.step()), (Some("2"), Position::START));
    assert_eq!(after("starters=1,2", Intervention::Start(1)).get("starters"), Some("2"));
    let cube = "algorithm=refai-hypercube&deposed=3";
    assert_eq!(after(cube, Intervention::Depose(5)).instance().deposed, Some(5));
    assert_eq!(after(cube, Intervention::Depose(3)).instance().deposed, None);
}

#[test]
fn an_act_that_cannot_be_done_says_why() {
    let here = status(&scenario("labels=3,1,2,4&starters=0&step=0"));
    assert!(here.after(&Intervention::Start(0)).unwrap_err().message.contains("only starter"));
    assert!(here.after(&Intervention::Drop(9)).unwrap_err().message.contains("no longer"));
    refused(here.after(&Intervention::Crash(99)), "faults", "no node", "crash");
    refused(here.after(&Intervention::Cut(0, 2)), "faults", "no link", "cut");
    refused(here.after(&Intervention::Depose(1)), "deposed", "no such setting", "depose");
    let queued = status(&scenario("labels=3,1,2&schedule=2@9&step=5"));
    let last = queued.cursor.run.in_flight().iter().map(|flight| flight.stamp.number).max();
    assert!(
        queued.after(&Intervention::Deliver(last.unwrap())).unwrap_err().message.contains("FIFO")
    );
}
