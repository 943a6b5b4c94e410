//! Persistent sets (Godefroid 1996), worked out from the tables and so with no guess.
//!
//! Some of the possible events are held back. If nothing that can happen meanwhile conflicts with
//! any of them, then a run that takes one of them later may as well take it first. And if one of
//! them must happen, then every run that ends takes one. So only they need be tried.
//!
//! What can happen meanwhile is overestimated: a message that can be sent is taken to arrive at any
//! time, any number of times. Events of different nodes never conflict, as `closure` has checked
//! that none holds up another node's time-out.

use super::tables::{Automata, Event, Sending};
use crate::engine::NodeId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Inputs of one node, as bits by column.
type Inputs = u128;
pub const MAX_INPUTS: usize = Inputs::BITS as usize;

/// What a node can come to do from one row, if it is given only certain inputs.
struct Future {
    sends: Vec<(NodeId, Inputs)>,
    /// The inputs that conflict with one of those, in some row on the way.
    disturbed: Inputs,
}

#[derive(Default)]
pub struct Persistence {
    /// By node, row and input: the inputs that it conflicts with there.
    conflicts: FxHashMap<(NodeId, u32), Vec<Inputs>>,
    futures: FxHashMap<(NodeId, u32, Inputs), Future>,
    /// By node: its wake-up and its time-outs, which no other node has to cause.
    own: Vec<Inputs>,
    /// Room to work in.
    given: Vec<Inputs>,
    withheld: Vec<Inputs>,
    to_do: Vec<NodeId>,
    pub work: u64,
    pub bytes: usize,
}

/// The nodes' rows, and the events that can happen next.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub automata: &'a Automata,
    pub rows: &'a [u32],
    pub events: &'a [Event],
}

impl Persistence {
    /// Whether nothing that the node could ever be given conflicts with `event`.
    pub fn is_quiet(&mut self, automata: &Automata, row: u32, event: Event) -> bool {
        self.future(automata, (event.node, row, Inputs::MAX)).disturbed >> event.input & 1 == 0
    }

    /// A small persistent set that includes one of the events that `must` happen.
    pub fn choose(&mut self, now: Situation, must: &dyn Fn(Event) -> bool) -> Vec<Event> {
        let seeds = || now.events.iter().copied().filter(|&event| must(event));
        if let Some(alone) = seeds().find(|&seed| self.is_undisturbed(now, &[seed], &[seed])) {
            return vec![alone];
        }
        let mut best = now.events.to_vec();
        for seed in seeds() {
            let mut set = vec![seed];
            while set.len() < best.len() && best.len() > 2 {
                match self.first_disturber(now, &set) {
                    Some(event) => set.push(event),
                    None => best.clone_from(&set),
                }
            }
        }
        best
    }

    /// Lets the other events go one by one, until one of them can lead to a conflict with `set`.
    fn first_disturber(&mut self, now: Situation, set: &[Event]) -> Option<Event> {
        let mut held = set.to_vec();
        held.extend(now.events.iter().filter(|event| !set.contains(event)));
        // The nearest are the likeliest to be needed, and so go first.
        held[set.len()..].sort_by_key(|event| set.iter().any(|own| own.node == event.node));
        while held.len() > set.len() {
            let released = held.pop();
            if !self.is_undisturbed(now, set, &held) {
                return released;
            }
        }
        None
    }

    /// Whether nothing that can happen without the events of `held` conflicts with one of `set`.
    fn is_undisturbed(&mut self, now: Situation, set: &[Event], held: &[Event]) -> bool {
        let automata = now.automata;
        let nodes = now.rows.len();
        let mut given = std::mem::take(&mut self.given);
        let mut withheld = std::mem::take(&mut self.withheld);
        let mut to_do = std::mem::take(&mut self.to_do);
        for node in self.own.len()..nodes {
            let own = automata.own_events(node as NodeId);
            self.own.push(own.fold(0, |all, event| all | 1 << event.input));
        }
        given.clone_from(&self.own);
        withheld.clear();
        withheld.resize(nodes, 0);
        to_do.clear();
        to_do.extend(0..nodes as NodeId);
        // Most conflicts show at the node itself, so it goes first.
        to_do.swap(set[set.len() - 1].node as usize, nodes - 1);
        for event in now.events {
            given[event.node as usize] |= 1 << event.input;
        }
        for event in held.iter().flat_map(|&event| &automata.column(event).blocks).chain(held) {
            withheld[event.node as usize] |= 1 << event.input;
        }
        let mut undisturbed = true;
        while undisturbed && let Some(node) = to_do.pop() {
            let at = node as usize;
            let future = self.future(automata, (node, now.rows[at], given[at] & !withheld[at]));
            let disturbs = |event: &Event| future.disturbed >> event.input & 1 == 1;
            undisturbed = !set.iter().any(|event| event.node == node && disturbs(event));
            for &(to, inputs) in &future.sends {
                if inputs & !given[to as usize] != 0 && !to_do.contains(&to) {
                    to_do.push(to);
                }
                given[to as usize] |= inputs;
            }
        }
        self.given = given;
        self.withheld = withheld;
        self.to_do = to_do;
        undisturbed
    }

    fn future(&mut self, automata: &Automata, key: (NodeId, u32, Inputs)) -> &Future {
        let Self { futures, conflicts, work, bytes, .. } = self;
        let (node, first, given) = key;
        *work += 1;
        futures.entry(key).or_insert_with(|| {
            let table = &automata.nodes[node as usize];
            let events = || (0..table.columns.len() as u32).map(|input| Event { node, input });
            let mut future = Future { sends: Vec::new(), disturbed: 0 };
            let (mut to_do, mut seen) = (vec![first], vec![false; table.rows.len()]);
            while let Some(row) = to_do.pop() {
                if std::mem::replace(&mut seen[row as usize], true) {
                    continue;
                }
                let conflicts = conflicts.entry((node, row)).or_insert_with(|| {
                    *work += table.columns.len().pow(2) as u64 / 4;
                    *bytes += 64 + size_of::<Inputs>() * table.columns.len();
                    let conflict =
                        |a, b: Event| Inputs::from(!commute(automata, row, a, b)) << b.input;
                    events().map(|a| events().map(|b| conflict(a, b)).sum()).collect()
                });
                *work += table.columns.len() as u64 / 8;
                for event in events().filter(|event| given >> event.input & 1 == 1) {
                    let Some((next, sent)) = automata.step(row, event) else { continue };
                    future.disturbed |= conflicts[event.input as usize];
                    to_do.push(next);
                    sent.iter().filter_map(|sent| sent.arrival()).for_each(|it| future.add(it));
                }
            }
            *bytes += 192 + size_of_val(&future.sends[..]);
            future
        })
    }
}

impl Future {
    fn add(&mut self, Event { node, input }: Event) {
        match self.sends.iter_mut().find(|sends| sends.0 == node) {
            Some(sends) => sends.1 |= 1 << input,
            None => self.sends.push((node, 1 << input)),
        }
    }
}

/// Whether two events of one node, if both can happen in `row`, can do so in either order, end in
/// the same row and send the same messages between them.
pub fn commute(automata: &Automata, row: u32, a: Event, b: Event) -> bool {
    let blocks = |message, timeout| automata.column(message).blocks.contains(&timeout);
    let in_order = |first, second| {
        let (between, early) = automata.step(row, first)?;
        let (end, late) = automata.step(between, second)?;
        let holds_up = |sent: &Sending| sent.arrival().is_some_and(|sent| blocks(sent, second));
        let mut sent = SmallVec::<[Sending; 16]>::from_iter(early.iter().chain(late).copied());
        sent.sort();
        (!early.iter().any(holds_up)).then_some((end, sent))
    };
    let never_meet = automata.step(row, a).and(automata.step(row, b)).is_none();
    a == b
        || never_meet
        || blocks(a, b)
        || blocks(b, a)
        || in_order(a, b).is_some_and(|one| Some(one) == in_order(b, a))
}
