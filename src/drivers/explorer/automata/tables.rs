//! Each node as a table: a row for each of its states, and a column for each of its inputs.

use crate::engine::transitions::Input;
use crate::engine::{NodeId, Status};

/// The first input of every node. Its time-outs come next, and then its messages.
pub const WAKE: u32 = 0;

/// An input of one node, by its column.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Event {
    pub node: NodeId,
    pub input: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sending {
    Arrives(Event),
    MayArrive(Event),
    /// Its link is cut.
    Lost,
}

impl Sending {
    pub fn arrival(self) -> Option<Event> {
        match self {
            Self::Arrives(event) | Self::MayArrive(event) => Some(event),
            Self::Lost => None,
        }
    }

    pub fn is_in_doubt(&self) -> bool {
        matches!(self, Self::MayArrive(_))
    }
}

/// What an input does: the next row, and a place in [`Automata::outputs`].
#[derive(Clone, Copy)]
pub struct Cell {
    pub next: u32,
    pub output: u32,
}

pub struct Row {
    /// Only as much of it as a verdict reads.
    pub status: Status,
    pub failed: bool,
    /// `None` for a wake-up or a time-out that cannot come in this state.
    pub cells: Vec<Option<Cell>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Column {
    pub input: Input,
    /// The time-outs that cannot come while this message is in flight.
    pub blocks: Vec<Event>,
}

/// A node begins in its first row.
#[derive(Default)]
pub struct Automaton {
    pub rows: Vec<Row>,
    pub columns: Vec<Column>,
}

#[derive(Default)]
pub struct Automata {
    pub nodes: Vec<Automaton>,
    pub outputs: Vec<Vec<Sending>>,
}

impl Automata {
    /// The next row of a node that is in `row`, and what it sends, if `event` can happen there.
    #[inline]
    pub fn step(&self, row: u32, event: Event) -> Option<(u32, &[Sending])> {
        let cells = &self.nodes[event.node as usize].rows[row as usize].cells;
        cells[event.input as usize].map(|cell| (cell.next, &self.outputs[cell.output as usize][..]))
    }

    #[inline]
    pub fn column(&self, event: Event) -> &Column {
        &self.nodes[event.node as usize].columns[event.input as usize]
    }

    /// A node's wake-up and time-outs.
    pub fn own_events(&self, node: NodeId) -> impl Iterator<Item = Event> {
        let columns = self.nodes[node as usize].columns.iter();
        let own = columns.take_while(|column| !matches!(column.input, Input::Message { .. }));
        (0..own.count() as u32).map(move |input| Event { node, input })
    }
}
