//! The graph of states of the merged tables, on links that may reorder messages.

use super::GaveUp;
use super::persistent::{MAX_INPUTS, Persistence, Situation};
use super::tables::{Automata, Event, Sending, WAKE};
use crate::drivers::explorer::model::moves::Model;
use crate::drivers::explorer::model::state::State;
use crate::drivers::explorer::model::successors::Fork;
use crate::drivers::explorer::search::store::{Edge, Graph, ROOT, Status, VertexId, hash};
use crate::engine::verdict::{Ending, judge};
use crate::engine::{Leadership, NodeId, Role};

/// The most messages of one event that may each be lost.
const MAX_IN_DOUBT: usize = 8;
/// The most events in one edge. A loop of quiet messages must not make an edge endless.
const MAX_EVENTS: usize = 256;

/// An event, and which of its messages that are in doubt are lost, as bits.
pub type Move = (Event, u32);

/// In a [`State`], the nodes are rows, and the items are the messages in flight, in order.
fn item(Event { node, input }: Event) -> u32 {
    node * MAX_INPUTS as u32 + input
}

fn event(item: u32) -> Event {
    Event { node: item / MAX_INPUTS as u32, input: item % MAX_INPUTS as u32 }
}

pub struct TableSearch {
    pub automata: Automata,
    pub graph: Graph,
    persistence: Persistence,
    oldest: VertexId,
}

/// Where a move leads, once every quiet message has arrived too.
struct Successor {
    packed: Vec<u8>,
    moves: Vec<Move>,
    messages: u16,
}

impl TableSearch {
    pub fn new(automata: Automata) -> Result<Self, GaveUp> {
        let too_wide = automata.nodes.iter().any(|table| table.columns.len() > MAX_INPUTS);
        let in_doubt = |sent: &Vec<Sending>| sent.iter().filter(|sent| sent.is_in_doubt()).count();
        if too_wide || automata.outputs.iter().any(|sent| in_doubt(sent) > MAX_IN_DOUBT) {
            return Err(GaveUp);
        }
        let packed = State { nodes: vec![0; automata.nodes.len()], items: Vec::new() }.packed();
        let mut graph = Graph::default();
        graph.add(&packed, hash(&packed));
        Ok(Self { automata, graph, persistence: Persistence::default(), oldest: ROOT })
    }

    pub fn bytes(&self) -> usize {
        self.graph.bytes() + self.persistence.bytes
    }

    /// Expands the oldest state. At the end, says whether every run that ends keeps the guarantee.
    pub fn step(&mut self, model: &Model, work: &mut u64) -> Result<Option<bool>, GaveUp> {
        let vertex = self.oldest;
        if vertex == self.graph.len() {
            return Ok(Some(true));
        }
        self.oldest += 1;
        let (status, successors) = self.expand(model, vertex)?;
        self.graph.open(vertex, status, successors.len()).ok_or(GaveUp)?;
        for Successor { packed, moves, messages } in successors {
            let known = self.graph.find(&packed, hash(&packed));
            let to = known.unwrap_or_else(|| self.graph.add(&packed, hash(&packed)));
            self.graph.add_edge(Edge { to, messages, fork: Fork::Move });
            *work += 4 + moves.len() as u64;
        }
        *work += std::mem::take(&mut self.persistence.work) / 2;
        Ok((status == Status::Bad).then_some(false))
    }

    /// The moves along a path from the first state.
    pub fn moves(&mut self, model: &Model, path: &[Edge]) -> Result<Vec<Move>, GaveUp> {
        let mut moves = Vec::new();
        let mut vertex = ROOT;
        for edge in path {
            let mut successors = self.expand(model, vertex)?.1.into_iter();
            let packed = self.graph.packed(edge.to);
            let taken = successors.find(|it| it.packed == packed && it.messages == edge.messages);
            moves.extend(taken.expect("a state has the same successors each time").moves);
            vertex = edge.to;
        }
        Ok(moves)
    }

    fn expand(
        &mut self,
        model: &Model,
        vertex: VertexId,
    ) -> Result<(Status, Vec<Successor>), GaveUp> {
        let mut state = State { nodes: vec![0; self.automata.nodes.len()], items: Vec::new() };
        state.unpack(self.graph.packed(vertex));
        let events = self.possible(model, &state);
        let optional = model.options.every_starter_set;
        let must = |event: Event| event.input != WAKE || !optional;
        // Someone must start, if anyone can.
        let may_end = !events.iter().any(|&it| must(it)) && (vertex != ROOT || events.is_empty());
        if may_end && !self.ends_well(model, &state) {
            return Ok((Status::Bad, Vec::new()));
        }
        let now = Situation { automata: &self.automata, rows: &state.nodes, events: &events };
        let chosen = if events.len() > 1 { self.persistence.choose(now, &must) } else { events };
        let mut successors = Vec::new();
        for event in chosen {
            for lost in 0..1 << self.in_doubt(&state, event) {
                successors.push(self.successor(model, state.clone(), (event, lost))?);
            }
        }
        Ok((if may_end { Status::End } else { Status::Inner }, successors))
    }

    fn can_happen(&self, state: &State, event: Event) -> bool {
        self.automata.step(state.nodes[event.node as usize], event).is_some()
    }

    /// Where everyone starts at once: the wake-up that must come next.
    fn next_to_start(&self, model: &Model, state: &State) -> Option<Event> {
        let nodes = if model.staggered { 0 } else { state.nodes.len() as NodeId };
        (0..nodes).map(|node| Event { node, input: WAKE }).find(|&it| self.can_happen(state, it))
    }

    fn possible(&self, model: &Model, state: &State) -> Vec<Event> {
        if let Some(wake) = self.next_to_start(model, state) {
            return vec![wake];
        }
        let in_flight = || state.items.iter().map(|&item| event(item));
        let blocked = |own| in_flight().any(|it| self.automata.column(it).blocks.contains(&own));
        let own = (0..state.nodes.len() as NodeId).flat_map(|node| self.automata.own_events(node));
        let own = own.filter(|&own| self.can_happen(state, own) && !blocked(own));
        let mut events: Vec<_> = in_flight().chain(own).collect();
        events.dedup();
        events
    }

    fn in_doubt(&self, state: &State, event: Event) -> usize {
        let step = self.automata.step(state.nodes[event.node as usize], event);
        step.map_or(0, |(_, sent)| sent.iter().filter(|sent| sent.is_in_doubt()).count())
    }

    fn successor(
        &mut self,
        model: &Model,
        mut state: State,
        first: Move,
    ) -> Result<Successor, GaveUp> {
        let mut moves = vec![first];
        let mut messages = self.apply(&mut state, first);
        while moves.len() < MAX_EVENTS && self.next_to_start(model, &state).is_none() {
            let quiet = state.items.iter().map(|&item| event(item)).find(|&event| {
                let row = state.nodes[event.node as usize];
                self.persistence.is_quiet(&self.automata, row, event)
                    && self.in_doubt(&state, event) == 0
            });
            let Some(quiet) = quiet else { break };
            messages += self.apply(&mut state, (quiet, 0));
            moves.push((quiet, 0));
        }
        let packed = state.packed();
        Ok(Successor { packed, moves, messages: messages.try_into().or(Err(GaveUp))? })
    }

    /// Returns the number of messages sent.
    fn apply(&self, state: &mut State, (event, lost): Move) -> usize {
        let row = &mut state.nodes[event.node as usize];
        let (next, sent) = self.automata.step(*row, event).expect("the event can happen");
        *row = next;
        if let Ok(at) = state.items.binary_search(&item(event)) {
            state.items.remove(at);
        }
        for arrival in arrivals(sent, lost).flatten().map(item) {
            state.items.insert(state.items.partition_point(|&other| other < arrival), arrival);
        }
        sent.len()
    }

    fn ends_well(&self, model: &Model, state: &State) -> bool {
        let row = |node: NodeId| {
            &self.automata.nodes[node as usize].rows[state.nodes[node as usize] as usize]
        };
        let mut nodes = 0..state.nodes.len() as NodeId;
        let mut leadership = Leadership::default();
        leadership.leaders.extend(nodes.clone().filter(|&it| row(it).status.role == Role::Leader));
        let ending = Ending {
            setup: &model.setup,
            instance: &model.instance,
            leadership: &leadership,
            status: &|node| row(node).status,
            crashed: &|_| false,
            now: 0,
            longest_timeout: 0,
            stop: None,
            error: None,
        };
        !nodes.any(|node| row(node).failed) && judge(&ending).ok()
    }
}

/// What each message becomes, given which of those in doubt are `lost`.
pub fn arrivals(sent: &[Sending], mut lost: u32) -> impl Iterator<Item = Option<Event>> {
    sent.iter().map(move |sent| {
        let is_lost = sent.is_in_doubt() && lost & 1 == 1;
        lost >>= u32::from(sent.is_in_doubt());
        sent.arrival().filter(|_| !is_lost)
    })
}
