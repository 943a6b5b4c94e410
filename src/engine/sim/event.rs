//! What a watcher sees of a run.

use crate::engine::ids::{NodeId, Port, Tick};
use crate::engine::node::message::{Message, Tag};
use crate::engine::node::status::Role;
use crate::engine::node::timers::Timer;
use crate::engine::spec::rules::Rule;
use smallvec::SmallVec;

/// Who sent a message, and when.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Stamp {
    /// From 1, in order of sending.
    pub number: u64,
    pub sent: Tick,
    pub from: NodeId,
    pub lost: bool,
    /// A duplicate, which has the number of its original.
    pub is_copy: bool,
}

/// A message on its way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Flight {
    pub stamp: Stamp,
    pub to: NodeId,
    pub arrival_port: Port,
    pub arrival: Tick,
    pub tag: Tag,
    pub kind: u8,
    pub phase: usize,
}

impl Flight {
    pub(super) fn of(
        message: &impl Message,
        stamp: Stamp,
        (to, arrival_port): (NodeId, Port),
        arrival: Tick,
    ) -> Self {
        let kind = message.kind() as u8;
        let phase = message.phase();
        Self { stamp, to, arrival_port, arrival, tag: message.tag(), kind, phase }
    }
}

/// A timer that has been set, and has not yet expired or been cancelled.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RunningTimer {
    pub node: NodeId,
    pub timer: Timer,
    /// From 1, in the order set.
    pub number: u64,
    pub set: Tick,
    pub expiry: Tick,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// The link to this node goes down.
    Cut(NodeId),
    /// The link to this node comes back.
    Mended(NodeId),
    /// The link goes down for messages to this node only.
    CutOneWay(NodeId),
    /// It carries messages to this node again.
    MendedOneWay(NodeId),
    Crash,
    Recovery,
    Wake,
    /// The node is told to hold an election, whatever its state.
    Election,
    /// A message arrives or, if its stamp says so, fails to.
    Message(Flight),
    Timeout,
}

/// One thing that happens at one node.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Event {
    pub tick: Tick,
    pub node: NodeId,
    pub cause: Cause,
    pub rules: SmallVec<[&'static Rule; 3]>,
    /// The numbers of the messages that the node sent in response.
    pub sent: std::ops::Range<u64>,
    /// The node's role before and after. Both are `Asleep` if no handler ran.
    pub role_before: Role,
    pub role_after: Role,
    pub(super) program: Option<Box<ProgramTrace>>,
}

/// Kept apart, so that the events of a built-in algorithm stay small.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct ProgramTrace {
    pub lines: Vec<u32>,
    pub printed: Vec<String>,
    pub work: u64,
}

impl Event {
    /// The lines of a program that ran.
    pub fn lines(&self) -> &[u32] {
        self.program.as_ref().map_or(&[], |trace| &trace.lines)
    }

    /// About how many steps a program took.
    pub fn work(&self) -> u64 {
        self.program.as_ref().map_or(0, |trace| trace.work)
    }

    /// The lines that a program printed.
    pub fn printed(&self) -> &[String] {
        self.program.as_ref().map_or(&[], |trace| &trace.printed)
    }
}
