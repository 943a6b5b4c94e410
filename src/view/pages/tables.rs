//! Watch's tables: what each phase has cost and who survived it, and every node's variables.

use crate::drivers::playback::Playback;
use crate::drivers::survivors::survivors_of;
use crate::engine::{Contenders, Flight, NodeId, Setup, Tag};
use crate::text::{capitalised, counted, grouped, joined};
use crate::view::charts::Table;
use crate::view::narration;
use std::ops::Range;

/// Of a longer list of phases, the earlier ones share a row.
const MOST_PHASES: usize = 200;
const MOST_LABELS: usize = 16;

/// The phases that have begun by the cursor. `flights` are the messages in flight there.
pub fn phases(playback: &Playback, flights: &[Flight]) -> Table {
    let run = &*playback.cursor.run;
    let setup = playback.scenario.setup();
    if !setup.spec().has_phases() {
        return survivors(playback);
    }
    let mut table = match setup.spec().rounds {
        Some(_) => Table::new(&["phase", "messages", "survivors", "their labels"]),
        None => Table::new(&["phase", "messages"]),
    };
    // A phase can still send while a message of it, or of an earlier one, is in flight.
    let earliest =
        flights.iter().map(|flight| flight.phase).min().filter(|_| !playback.is_at_end());
    let begun: Vec<_> = run.counts().phases().filter(|(_, count)| count.messages > 0).collect();
    let (earlier, latest) = begun.split_at(begun.len().saturating_sub(MOST_PHASES));
    if !earlier.is_empty() {
        let messages = grouped(earlier.iter().map(|(_, count)| count.messages).sum());
        let mut row = vec![counted(earlier.len() as u64, "earlier phase"), messages];
        row.resize(table.head.len(), String::new());
        table.rows.push(row);
    }
    for &(phase, count) in latest {
        let so_far =
            if earliest.is_some_and(|earliest| earliest <= phase) { " so far" } else { "" };
        let mut row = vec![
            capitalised(&setup.spec().phase_name(phase)),
            format!("{}{so_far}", grouped(count.messages)),
        ];
        if let Some(survivors) = survivors_of(phase, run) {
            row.extend([grouped(survivors.count.into()), labels(&survivors, setup)]);
        }
        row.resize(table.head.len(), String::new());
        table.rows.push(row);
    }
    table
}

/// The phases of a program, whose messages are not counted by phase.
fn survivors(playback: &Playback) -> Table {
    let run = &*playback.cursor.run;
    let setup = playback.scenario.setup();
    let mut table = Table::new(&["phase", "survivors", "their labels"]);
    let begun = run.contenders().len();
    for phase in begun.saturating_sub(MOST_PHASES)..begun {
        if let Some(survivors) = survivors_of(phase, run) {
            let name = capitalised(&setup.spec().phase_name(phase));
            table.rows.push(vec![name, grouped(survivors.count.into()), labels(&survivors, setup)]);
        }
    }
    table
}

/// In the order of their nodes, which on a ring is the order in which they meet.
fn labels(survivors: &Contenders, setup: &Setup) -> String {
    let mut named = survivors.named.clone();
    named.sort_by_key(|&(node, _)| node);
    let text = |(_, tag): &(_, Tag)| tag.text(setup);
    let more = if named.len() > MOST_LABELS { ", …" } else { "" };
    joined(named.iter().take(MOST_LABELS).map(text), ", ") + more
}

/// A row for each of these nodes, and a column for each variable that any of them has.
pub fn nodes(playback: &Playback, nodes: Range<NodeId>) -> Table {
    let mut table = Table::new(&["node"]);
    let cursor = &playback.cursor;
    for node in nodes.take_while(|&node| node < playback.scenario.setup().nodes()) {
        let mut row = vec![narration::name(node, &*cursor.run)];
        for (name, value) in narration::node_fields(node, &*cursor.run, cursor.last_tick()) {
            // A program may give a variable the name of a column that is already filled.
            let is_free = |at: &usize| row.get(*at).is_none_or(String::is_empty);
            let column = (0..table.head.len()).filter(is_free).find(|&at| table.head[at] == name);
            let column = column.unwrap_or(table.head.len());
            if column == table.head.len() {
                table.head.push(name);
            }
            row.resize(row.len().max(column + 1), String::new());
            row[column] = value;
        }
        table.rows.push(row);
    }
    for row in table.rows.iter_mut() {
        row.resize(table.head.len(), String::new());
    }
    table
}
