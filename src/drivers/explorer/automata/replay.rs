//! Plays a run of the merged tables on the real nodes and links.
//!
//! A message that would overtake another on a FIFO link waits, while later events that commute with
//! it go ahead. If there are none, the messages in its way arrive early. So the result is always a
//! run that the scenario allows, and the caller checks that it still shows what it should.

use super::persistent::commute;
use super::search::{Move, arrivals};
use super::tables::{Automata, Event, WAKE};
use crate::drivers::explorer::counterexample::overrides::Overrides;
use crate::drivers::explorer::counterexample::trace::Log;
use crate::drivers::explorer::model::moves::{Model, Moves};
use crate::drivers::explorer::model::state::{ItemId, ItemKind, State};
use crate::drivers::explorer::model::successors::{Fate, Successors};
use crate::engine::transitions::Input;

/// The real network and the tables, in step.
struct Replay<'a> {
    model: &'a mut Model,
    automata: &'a Automata,
    state: State,
    rows: Vec<u32>,
    /// The events of the run that have yet to happen.
    plan: Vec<Event>,
    /// Oldest first.
    in_flight: Vec<(ItemId, Event)>,
    /// Each message in doubt that has yet to be sent, and whether the run loses it.
    losses: Vec<(Event, bool)>,
    moves: Moves,
    log: Log,
}

/// The run, followed to an end, and the messages sent.
pub fn replay(model: &mut Model, automata: &Automata, moves: &[Move]) -> (Overrides, u64) {
    let (state, log, rows) = (model.first_state(), Log::new(model), vec![0; automata.nodes.len()]);
    let in_flight = Vec::new();
    let losses = losses(automata, moves);
    let plan = moves.iter().map(|planned| planned.0).collect();
    let room = Moves::default();
    let mut replay =
        Replay { model, automata, state, rows, plan, in_flight, losses, moves: room, log };
    while replay.model.is_starting(&replay.state) {
        replay.take(replay.state.items[0]);
    }
    while !replay.plan.is_empty() {
        replay.follow_plan();
    }
    // Other orders may leave more to do. The bound is for a run that then never ends.
    for _ in 0..4 * moves.len() + 2 * automata.nodes.len() {
        let Some(item) = replay.possible(&|kind, _| kind != ItemKind::MayWake) else { break };
        replay.take(item);
    }
    replay.log.into_overrides(replay.model)
}

fn losses(automata: &Automata, moves: &[Move]) -> Vec<(Event, bool)> {
    let (mut rows, mut losses) = (vec![0; automata.nodes.len()], Vec::new());
    for &(event, lost) in moves {
        let row = &mut rows[event.node as usize];
        let (next, sent) = automata.step(*row, event).expect("the event can happen");
        *row = next;
        let in_doubt = sent.iter().zip(arrivals(sent, lost)).filter(|sent| sent.0.is_in_doubt());
        losses.extend(in_doubt.filter_map(|(sent, fate)| Some((sent.arrival()?, fate.is_none()))));
    }
    losses
}

impl Replay<'_> {
    /// The first move that is possible now and `wanted`, by its kind and its event.
    fn possible(&mut self, wanted: &dyn Fn(ItemKind, Option<Event>) -> bool) -> Option<ItemId> {
        self.model.list_moves(&self.state, &mut self.moves);
        let mut items = self.moves.items.iter().copied();
        items.find(|&item| wanted(self.model.cache.items[item].kind, self.event(item)))
    }

    fn event(&self, item: ItemId) -> Option<Event> {
        let node = self.model.cache.items[item].node;
        match self.model.cache.items[item].kind {
            ItemKind::Message { .. } => {
                self.in_flight.iter().find(|it| it.0 == item).map(|it| it.1)
            }
            ItemKind::Timer(timer) => (self.automata.own_events(node))
                .find(|&own| self.automata.column(own).input == Input::Timeout(timer)),
            _ => Some(Event { node, input: WAKE }),
        }
    }

    fn follow_plan(&mut self) {
        self.model.list_moves(&self.state, &mut self.moves);
        let possible = self.moves.items.iter().filter_map(|&item| Some((item, self.event(item)?)));
        let possible: Vec<_> = possible.collect();
        let ready = self.plan.iter().enumerate().find_map(|(at, &event)| {
            let item = possible.iter().find(|it| it.1 == event)?.0;
            let row = self.rows[event.node as usize];
            let passes = |&earlier: &Event| {
                let can_happen = || self.automata.step(row, earlier).is_some();
                earlier.node != event.node
                    || can_happen() && commute(self.automata, row, earlier, event)
            };
            self.plan[..at].iter().all(passes).then_some(item)
        });
        let in_the_way = || {
            let message = self.in_flight.iter().find(|it| it.1 == self.plan[0])?.0;
            let mut heads = possible.iter().map(|it| it.0);
            heads.find(|&head| self.model.cache.items.queues_behind(message, head))
        };
        match ready.or_else(in_the_way) {
            Some(item) => self.take(item),
            // After a change of order, it can no longer happen.
            None => _ = self.plan.remove(0),
        }
    }

    fn take(&mut self, item: ItemId) {
        let event = self.event(item).expect("no other timer can expire");
        if let Some(at) = self.in_flight.iter().position(|it| it.0 == item) {
            self.in_flight.remove(at);
        }
        if let Some(at) = self.plan.iter().position(|&planned| planned == event) {
            self.plan.remove(at);
        }
        let row = &mut self.rows[event.node as usize];
        // A wake-up may come to no effect.
        let (next, sent) = self.automata.step(*row, event).unwrap_or((*row, &[]));
        *row = next;
        let fates = Vec::from_iter(sent.iter().map(|sent| {
            let planned = self.losses.iter().position(|loss| Some(loss.0) == sent.arrival());
            let lost = sent.is_in_doubt() && planned.is_some_and(|at| self.losses.remove(at).1);
            sent.arrival().filter(|_| !lost)
        }));
        let Self { model, state, in_flight, log, .. } = self;
        let before = state.clone();
        Successors::default().each(model, &before, &[item], &mut |model, successor| {
            let travels = successor.fates.iter().map(|&fate| fate == Fate::Travels);
            let found = travels.eq(fates.iter().map(Option::is_some));
            if found {
                let sent = successor.effect.sent.iter().zip(&fates);
                in_flight.extend(sent.filter_map(|(&item, &event)| Some((item, event?))));
                log.note(model, &before, item, &successor);
                state.clone_from(successor.state);
            }
            !found
        });
    }
}
