//! Lists every state that each node can reach if any message that is ever sent to it may arrive at
//! any time, any number of times. Each real run stays within these tables.
//!
//! A timer is left out if it can never expire: whatever sets it sends a message that it waits for,
//! over a reliable link, and whatever receives such a message sends another or cancels the timer.
//! Every timer is first taken to be like that. The tables are made again with those that are not.

use super::tables::{Automata, Automaton, Cell, Column, Event, Row, Sending, WAKE};
use super::{GaveUp, Link};
use crate::drivers::explorer::model::moves::Model;
use crate::engine::transitions::{Input, Sent, StateId, Transitions};
use crate::engine::{NodeId, Pending, Port, Role, Status, Timer, TimerChange};
use rustc_hash::FxHashMap;

/// A timer, with its node.
type NodeTimer = (NodeId, Timer);
/// What a node remembers, and which of the timers that can expire are running, as bits by column.
type Local = (StateId, u64);

pub struct Closure {
    pub automata: Automata,
    lossy: Vec<Link>,
    /// Those that are known to be able to expire, in order.
    expiring: Vec<NodeTimer>,
    /// All that have been set.
    timers: Vec<NodeTimer>,
    /// By node and row.
    locals: Vec<Vec<Local>>,
    rows: FxHashMap<Local, u32>,
    columns: FxHashMap<(NodeId, Input), u32>,
    outputs: FxHashMap<(Vec<Sending>, Vec<TimerChange>), u32>,
    /// Who sends to each node's ports.
    senders: FxHashMap<(NodeId, Port), NodeId>,
    /// By output.
    timer_changes: Vec<Vec<TimerChange>>,
    /// By node and column: each output that the input has had.
    answers: Vec<Vec<Vec<u32>>>,
    /// The next row to fill, and whether this pass over all the rows has added a cell.
    cursor: (usize, usize),
    grew: bool,
    /// Once the tables are full: how many nodes have had their messages held against the timers.
    checked: Option<usize>,
    also_expiring: Vec<NodeTimer>,
    pub cells: usize,
}

impl Closure {
    pub fn new(transitions: &mut dyn Transitions, nodes: u32, lossy: Vec<Link>) -> Self {
        Self::with_expiring(transitions, nodes, lossy, Vec::new())
    }

    fn with_expiring(
        transitions: &mut dyn Transitions,
        nodes: u32,
        lossy: Vec<Link>,
        expiring: Vec<NodeTimer>,
    ) -> Self {
        let mut closure = Self {
            automata: Automata::default(),
            lossy,
            expiring: expiring.clone(),
            timers: Vec::new(),
            locals: vec![Vec::new(); nodes as usize],
            rows: FxHashMap::default(),
            columns: FxHashMap::default(),
            outputs: FxHashMap::default(),
            senders: FxHashMap::default(),
            timer_changes: Vec::new(),
            answers: vec![Vec::new(); nodes as usize],
            cursor: (0, 0),
            grew: false,
            checked: None,
            also_expiring: Vec::new(),
            cells: 0,
        };
        for node in 0..nodes {
            closure.automata.nodes.push(Automaton::default());
            closure.event(node, Input::Wake);
            let first = transitions.initial(node);
            closure.row(transitions, node, (first, 0));
        }
        for (node, timer) in expiring {
            closure.event(node, Input::Timeout(timer));
        }
        closure
    }

    pub fn states(&self) -> u64 {
        self.rows.len() as u64
    }

    pub fn bytes(&self) -> usize {
        2 * self.cells * size_of::<Option<Cell>>() + 256 * (self.rows.len() + self.outputs.len())
    }

    /// Does one piece of work, and says whether the tables are complete.
    pub fn step(
        &mut self,
        model: &Model,
        transitions: &mut dyn Transitions,
        work: &mut u64,
    ) -> Result<bool, GaveUp> {
        let nodes = self.locals.len();
        match self.checked {
            None => self.fill_next_row(model, transitions, work)?,
            Some(node) if node < nodes => {
                self.check_timers(transitions, node as NodeId)?;
                *work += (self.answers[node].len() * self.timers.len() / 8) as u64;
                self.checked = Some(node + 1);
            }
            Some(_) if self.also_expiring.is_empty() => return Ok(true),
            Some(_) => {
                let mut expiring = [&self.expiring[..], &self.also_expiring].concat();
                expiring.sort();
                if expiring.chunk_by(|a, b| a.0 == b.0).any(|own| own.len() >= u64::BITS as usize) {
                    return Err(GaveUp);
                }
                let lossy = std::mem::take(&mut self.lossy);
                *self = Self::with_expiring(transitions, nodes as u32, lossy, expiring);
            }
        }
        Ok(false)
    }

    fn fill_next_row(
        &mut self,
        model: &Model,
        transitions: &mut dyn Transitions,
        work: &mut u64,
    ) -> Result<(), GaveUp> {
        let (node, row) = self.cursor;
        let table = &self.automata.nodes[node];
        for input in table.rows[row].cells.len()..table.columns.len() {
            let event = Event { node: node as NodeId, input: input as u32 };
            let cell = self.cell(model, transitions, self.locals[node][row], event)?;
            self.automata.nodes[node].rows[row].cells.push(cell);
            self.cells += 1;
            self.grew = true;
            *work += 3;
        }
        self.cursor = match row + 1 < self.locals[node].len() {
            true => (node, row + 1),
            false => ((node + 1) % self.locals.len(), 0),
        };
        if self.cursor == (0, 0) && !std::mem::take(&mut self.grew) {
            self.checked = Some(0);
        }
        Ok(())
    }

    fn cell(
        &mut self,
        model: &Model,
        transitions: &mut dyn Transitions,
        (memory, running): Local,
        event: Event,
    ) -> Result<Option<Cell>, GaveUp> {
        let node = event.node;
        let input = self.automata.column(event).input;
        let before = transitions.status(memory);
        let running = match input {
            Input::Wake if !before.can_start || !is_starter(model, node) => return Ok(None),
            Input::Timeout(_) if running >> event.input & 1 == 0 => return Ok(None),
            Input::Timeout(_) => running ^ 1 << event.input,
            _ => running,
        };
        let step = transitions.step(memory, input, &[]);
        let after = transitions.status(step.state);
        // With none of these, a node wakes at most once, and what is wrong stays wrong to the end.
        let restarts = after.can_start && (event.input == WAKE || !before.can_start);
        let resigns = before.role == Role::Leader && after.role != Role::Leader;
        if restarts || resigns || after.term.is_some() || !step.tosses.is_empty() {
            return Err(GaveUp);
        }

        let mut still_running = 0;
        for own in self.automata.own_events(node) {
            if let Input::Timeout(timer) = self.automata.column(own).input {
                let runs = runs_after(&step.timer_changes, timer, running >> own.input & 1 == 1);
                still_running |= u64::from(runs) << own.input;
            }
        }
        let next = self.row(transitions, node, (step.state, still_running));
        let sent = step.sent.iter().map(|sent| self.sending(model, node, sent)).collect();
        let output = self.output(sent, step.timer_changes);
        let answers = &mut self.answers[node as usize][event.input as usize];
        if !answers.contains(&output) {
            answers.push(output);
            for &change in &self.timer_changes[output as usize] {
                if let TimerChange::Set(timer, ..) = change
                    && !self.timers.contains(&(node, timer))
                {
                    self.timers.push((node, timer));
                }
            }
        }
        Ok(Some(Cell { next, output }))
    }

    fn row(&mut self, transitions: &dyn Transitions, node: NodeId, local: Local) -> u32 {
        let rows = &mut self.automata.nodes[node as usize].rows;
        *self.rows.entry(local).or_insert_with(|| {
            let status = transitions.status(local.0);
            let role = if status.role == Role::Leader { Role::Leader } else { Role::Defeated };
            let status = Status { role, can_start: false, ..status };
            rows.push(Row { status, failed: transitions.has_failed(local.0), cells: Vec::new() });
            self.locals[node as usize].push(local);
            rows.len() as u32 - 1
        })
    }

    fn event(&mut self, node: NodeId, input: Input) -> Event {
        let columns = &mut self.automata.nodes[node as usize].columns;
        let input = *self.columns.entry((node, input)).or_insert_with(|| {
            columns.push(Column { input, blocks: Vec::new() });
            self.answers[node as usize].push(Vec::new());
            columns.len() as u32 - 1
        });
        Event { node, input }
    }

    fn sending(&mut self, model: &Model, from: NodeId, sent: &Sent) -> Sending {
        let &Sent { to, arrival_port, message } = sent;
        if model.is_cut(from, to) {
            return Sending::Lost;
        }
        self.senders.insert((to, arrival_port), from);
        let event = self.event(to, Input::Message { arrival_port, message });
        match model.may_lose(from, to) || self.lossy.contains(&(from.min(to), from.max(to))) {
            true => Sending::MayArrive(event),
            false => Sending::Arrives(event),
        }
    }

    fn output(&mut self, sent: Vec<Sending>, changes: Vec<TimerChange>) -> u32 {
        *self.outputs.entry((sent, changes)).or_insert_with_key(|(sent, changes)| {
            self.automata.outputs.push(sent.clone());
            self.timer_changes.push(changes.clone());
            self.timer_changes.len() as u32 - 1
        })
    }

    /// Finds the timers that a node's inputs leave free to expire, and notes which messages block
    /// those that are in the tables.
    fn check_timers(&mut self, transitions: &dyn Transitions, node: NodeId) -> Result<(), GaveUp> {
        for &(owner, timer) in &self.timers {
            let timeout = self.columns.get(&(owner, Input::Timeout(timer)));
            let outlasts = |pending| transitions.outlasts(timer, owner, pending);
            let is_other = |other: &&NodeTimer| other.0 == node && **other != (owner, timer);
            let mut others = self.timers.iter().filter(is_other);
            if timeout.is_some() && others.any(|other| outlasts(Pending::Timer(other.1))) {
                return Err(GaveUp);
            }
            for (input, answers) in (0..).zip(&self.answers[node as usize]) {
                let waits_for = |event: Event| match self.automata.column(event).input {
                    Input::Message { arrival_port, message } => {
                        let to = event.node;
                        let from = self.senders[&(event.node, arrival_port)];
                        transitions.outlasts(
                            timer,
                            owner,
                            Pending::Message { from, to, message: &message },
                        )
                    }
                    _ => false,
                };
                let waited = waits_for(Event { node, input });
                for &output in answers {
                    let mut sent = self.automata.outputs[output as usize].iter();
                    let changes = &self.timer_changes[output as usize];
                    if timeout.is_some() {
                        // A move must not hold up a time-out of another node that was free to come.
                        let blocks = |sent: &Sending| sent.arrival().is_some_and(waits_for);
                        if owner != node && !waited && sent.any(blocks) {
                            return Err(GaveUp);
                        }
                    } else if (if owner == node {
                        runs_after(changes, timer, waited)
                    } else {
                        waited
                    }) && !sent
                        .any(|&sent| matches!(sent, Sending::Arrives(it) if waits_for(it)))
                        && !self.also_expiring.contains(&(owner, timer))
                    {
                        self.also_expiring.push((owner, timer));
                    }
                }
                if let Some(&timeout) = timeout.filter(|_| waited) {
                    let column = &mut self.automata.nodes[node as usize].columns[input as usize];
                    column.blocks.push(Event { node: owner, input: timeout });
                }
            }
        }
        Ok(())
    }
}

fn is_starter(model: &Model, node: NodeId) -> bool {
    let listed = || model.instance.wakes(&model.setup).any(|wake| wake.0 == node);
    model.instance.deposed != Some(node) && (model.options.every_starter_set || listed())
}

/// Whether a timer is running after these changes, given whether it was before.
fn runs_after(changes: &[TimerChange], timer: Timer, before: bool) -> bool {
    changes.iter().fold(before, |runs, &change| match change {
        TimerChange::Set(set, ..) if set.slot == timer.slot => set == timer,
        TimerChange::Set(..) => runs,
        TimerChange::Cancel(slot) => runs && slot != timer.slot,
        TimerChange::CancelAll => false,
    })
}
