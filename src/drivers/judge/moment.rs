//! Makes a failing run as plain as it can be, and finds the moment and the line where it fails.

use super::findings::{Objection, Refutation};
use crate::drivers::run::{Played, play};
use crate::drivers::task::Fuel;
use crate::engine::verdict::{Failure, Property};
use crate::engine::{Event, Halt, NEVER, RecordedRun};
use crate::scenario::{Keys, Position, Until};

/// The work for one attempt at a plainer run, and for the look at each event.
const WORK: u64 = 5_000_000;
const EVENT_WORK: u64 = 50;
/// A longer list of faults is left as it is.
const MOST_THINNED: usize = 20;

/// Labels from 1 to this are what anybody expects.
pub const LARGEST_PLAIN_LABEL: i64 = 1000;

pub async fn locate(mut refutation: Refutation, fuel: &Fuel) -> Refutation {
    let Some(mut played) = refutation.played.take() else { return refutation };
    let mut step = Position::END;
    if matches!(refutation.objection, Objection::Fails) {
        played = with_plain_labels(played, fuel).await;
        played = with_less_trouble(played, fuel).await;
        if let Some(moment) = find(&played, fuel).await {
            step = moment.step;
            refutation.line = moment.line;
        }
    }
    refutation.scenario = Some(played.scenario.bare().at(step));
    refutation.played = Some(played);
    refutation
}

/// The labels 1 to n in the same order, unless the failure needs its own.
async fn with_plain_labels(played: Played, fuel: &Fuel) -> Played {
    let scenario = &played.scenario;
    let values = scenario.values();
    let is_plain = values.iter().all(|value| (1..=LARGEST_PLAIN_LABEL).contains(value));
    if is_plain || scenario.setup().labels.repeated().is_some() {
        return played;
    }
    let ranks =
        Vec::from_iter(values.iter().map(|&value| scenario.rank_of_value(value) as i64 + 1));
    let Ok(plain) = scenario.relabelled(&ranks) else { return played };
    if_it_still_fails(played, |keys| keys.run = plain.given().run.clone(), fuel).await
}

/// An election with terms loses the faults that it does not need, and stops once safety has failed.
async fn with_less_trouble(mut played: Played, fuel: &Fuel) -> Played {
    let given = played.scenario.given().run.clone();
    if !played.run.setup().spec().has_terms || given.schedule.is_some() {
        return played;
    }
    let count = given.faults.map_or(0, |faults| faults.len());
    for index in (0..count).rev().filter(|_| count <= MOST_THINNED) {
        let remove = |keys: &mut Keys| {
            keys.run.faults.as_mut().map(|faults| faults.remove(index));
            keys.run.faults.take_if(|faults| faults.is_empty());
        };
        played = if_it_still_fails(played, remove, fuel).await;
    }
    if let Some(clash) = played.run.leadership().clash.clone() {
        let stop = |keys: &mut Keys| keys.run.until = Some(Until::Tick(clash.tick));
        played = if_it_still_fails(played, stop, fuel).await;
    }
    if played.verdict.safety == Property::Violated {
        played = if_it_still_fails(played, |keys| keys.run.limit = None, fuel).await;
    }
    played
}

/// The changed run if it fails in the same way, or else the old one.
async fn if_it_still_fails(old: Played, change: impl FnOnce(&mut Keys), fuel: &Fuel) -> Played {
    let Ok(changed) = old.scenario.changed(change) else { return old };
    let how = |played: &Played| {
        (played.verdict.safety, played.verdict.first_failure().map(Failure::kind))
    };
    match play(&changed, WORK, fuel).await {
        Some(new) if how(&new) == how(&old) => new,
        _ => old,
    }
}

struct Moment {
    step: Position,
    line: Option<u32>,
}

/// The event that made the run fail, if one event did.
async fn find(played: &Played, fuel: &Fuel) -> Option<Moment> {
    let failure = played.verdict.first_failure()?;
    let has_happened = |run: &dyn RecordedRun| match failure {
        Failure::Error(_) => run.error().is_some(),
        Failure::SimultaneousLeaders(_) | Failure::TooMany { .. } => {
            run.leadership().clash.is_some()
        }
        Failure::WrongLeader { leader, .. }
        | Failure::WrongLabel { leader, .. }
        | Failure::NotACandidate(leader) => run.leadership().leaders.contains(leader),
        Failure::Misinformed(nodes) => {
            run.status(nodes[0]).belief == played.run.status(nodes[0]).belief
        }
        _ => false,
    };
    let mut run = played.scenario.observe();
    let mut step = Position::START;
    let start = fuel.spent();
    while fuel.spent() - start < WORK {
        let halt = run.advance(NEVER, 1);
        let events = std::mem::take(run.log());
        for event in &events {
            let earlier = if event.tick == step.ticks { step.events } else { 0 };
            step = Position { ticks: event.tick, events: earlier + 1 };
        }
        if has_happened(&*run) {
            let source = played.scenario.given().run.program.as_deref();
            let line = match failure {
                Failure::Error(error) => error.line,
                Failure::Misinformed(_) => line_that_calls(".lose(", events.last()?, source),
                _ => line_that_calls(".win(", events.last()?, source),
            };
            return Some(Moment { step, line });
        }
        if halt == Halt::Finished {
            break;
        }
        fuel.spend(EVENT_WORK + events.iter().map(Event::work).sum::<u64>()).await;
    }
    None
}

/// The last line that ran in an event and has this call.
fn line_that_calls(call: &str, event: &Event, source: Option<&str>) -> Option<u32> {
    let lines = Vec::from_iter(source?.lines());
    let has_call =
        |&line: &u32| lines.get(line as usize - 1).is_some_and(|text| text.contains(call));
    event.lines().iter().copied().rfind(has_call)
}
