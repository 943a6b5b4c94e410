//! Merges the states, and the messages, that no verdict and no count can tell apart.
//!
//! This is Moore's partition refinement, over rows and columns at once. Two rows of a class have
//! the same status, and two columns of a class block the same time-outs. Cells of like rows and
//! like columns lead to like rows and send like messages. So the merged network has the same runs.

use super::tables::{Automata, Automaton, Cell, Event, Row, Sending};
use crate::engine::transitions::Input;
use rustc_hash::FxHashMap;

/// Classes are numbered in the order of their first members.
#[derive(Default)]
struct Partition {
    classes: Vec<u32>,
    firsts: Vec<usize>,
}

impl Partition {
    /// Puts `0..members` into classes by what `describe` writes for each.
    fn by(members: usize, describe: &dyn Fn(usize, &mut Vec<u64>)) -> Self {
        let mut partition = Self::default();
        let mut key = Vec::new();
        let mut known = FxHashMap::<Vec<u64>, u32>::default();
        for member in 0..members {
            key.clear();
            describe(member, &mut key);
            let class = known.get(&key).copied().unwrap_or_else(|| {
                known.insert(key.clone(), known.len() as u32);
                partition.firsts.push(member);
                known.len() as u32 - 1
            });
            partition.classes.push(class);
        }
        partition
    }

    /// Each member joins the first one that is `alike`.
    fn where_alike(members: usize, alike: &dyn Fn(usize, usize) -> bool) -> Self {
        let mut partition = Self::default();
        for member in 0..members {
            let class = partition.firsts.iter().position(|&first| alike(first, member));
            partition.classes.push(class.unwrap_or(partition.firsts.len()) as u32);
            if class.is_none() {
                partition.firsts.push(member);
            }
        }
        partition
    }
}

pub struct Minimiser {
    automata: Automata,
    /// By node.
    rows: Vec<Partition>,
    columns: Vec<Partition>,
    outputs: Partition,
    /// The next node to refine, and whether this pass over the nodes has split a class.
    node: usize,
    split: bool,
}

impl Minimiser {
    pub fn new(automata: Automata) -> Self {
        let rows = automata.nodes.iter().map(|Automaton { rows, .. }| {
            let seen = |row: usize| (rows[row].status, rows[row].failed);
            Partition::where_alike(rows.len(), &|a, b| seen(a) == seen(b))
        });
        let columns = automata.nodes.iter().map(|Automaton { columns, .. }| {
            let is_message = |at: usize| matches!(columns[at].input, Input::Message { .. });
            Partition::where_alike(columns.len(), &|a, b| {
                is_message(a) && is_message(b) && columns[a].blocks == columns[b].blocks
            })
        });
        let rows = rows.collect();
        let columns = columns.collect();
        let outputs = Partition::default();
        Self { automata, rows, columns, outputs, node: 0, split: false }
    }

    /// Refines one node. Returns the merged tables once nothing splits.
    pub fn step(&mut self, work: &mut u64) -> Option<Automata> {
        if self.node == 0 {
            self.outputs = Partition::by(self.automata.outputs.len(), &|output, key| {
                for sent in self.merged_output(output) {
                    let Event { node, input } =
                        sent.arrival().unwrap_or(Event { node: !0, input: 0 });
                    key.extend([pair(node, input), sent.is_in_doubt().into()]);
                }
            });
            *work += self.automata.outputs.len() as u64;
        }
        let table = &self.automata.nodes[self.node];
        let outputs = &self.outputs.classes;
        let rows = &mut self.rows[self.node];
        let columns = &mut self.columns[self.node];
        let merged = |cell: &Option<Cell>| {
            cell.map_or(u64::MAX, |cell| {
                pair(rows.classes[cell.next as usize], outputs[cell.output as usize])
            })
        };
        let finer_rows = Partition::by(table.rows.len(), &|row, key| {
            key.push(rows.classes[row].into());
            key.extend(table.rows[row].cells.iter().map(merged));
        });
        // Rows of one finer class agree in every column, so one of them speaks for all.
        let finer_columns = Partition::by(table.columns.len(), &|column, key| {
            key.push(columns.classes[column].into());
            key.extend(finer_rows.firsts.iter().map(|&row| merged(&table.rows[row].cells[column])));
        });
        self.split |= finer_rows.firsts != rows.firsts || finer_columns.firsts != columns.firsts;
        *rows = finer_rows;
        *columns = finer_columns;
        *work += (table.rows.len() * table.columns.len() / 16) as u64;

        self.node = (self.node + 1) % self.rows.len();
        (self.node == 0 && !std::mem::take(&mut self.split)).then(|| self.merged())
    }

    fn merged_output(&self, output: usize) -> impl Iterator<Item = Sending> {
        let merged = |Event { node, input }| Event {
            node,
            input: self.columns[node as usize].classes[input as usize],
        };
        self.automata.outputs[output].iter().map(move |&sent| match sent {
            Sending::Arrives(event) => Sending::Arrives(merged(event)),
            Sending::MayArrive(event) => Sending::MayArrive(merged(event)),
            Sending::Lost => Sending::Lost,
        })
    }

    /// Wake-ups and time-outs come first and are never merged, so they keep their numbers.
    fn merged(&self) -> Automata {
        let mut merged = Automata::default();
        for (node, table) in self.automata.nodes.iter().enumerate() {
            let rows = &self.rows[node];
            let columns = &self.columns[node].firsts;
            let cell = |Cell { next, output }| Cell {
                next: rows.classes[next as usize],
                output: self.outputs.classes[output as usize],
            };
            let row = |&first: &usize| {
                let Row { status, failed, ref cells } = table.rows[first];
                Row {
                    status,
                    failed,
                    cells: columns.iter().map(|&at| cells[at].map(cell)).collect(),
                }
            };
            merged.nodes.push(Automaton {
                rows: rows.firsts.iter().map(row).collect(),
                columns: columns.iter().map(|&at| table.columns[at].clone()).collect(),
            });
        }
        let outputs = self.outputs.firsts.iter().map(|&first| self.merged_output(first).collect());
        merged.outputs = outputs.collect();
        merged
    }
}

fn pair(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}
