//! A run in progress, whatever its protocol, and what can be seen of it.

use crate::engine::check::verdict::{self, Leadership, Status, Verdict};
use crate::engine::{Counts, Fields, Instance, Message, NEVER, NodeId, Rule, Setup, Tag, Tick};
use smallvec::SmallVec;

/// Why [`Run::advance`] returned.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Halt {
    Finished,
    /// Everything up to the given tick has happened; the next thing is due at this one.
    Waiting(Tick),
    OutOfBudget,
}

/// The sizes of a run's parts, in bytes.
#[derive(Debug, Clone, Copy)]
pub struct Footprint {
    pub node: usize,
    /// The lists that all the nodes hold now.
    pub lists: usize,
    /// One message in flight.
    pub message: usize,
    /// All the timers that have been set at once.
    pub timers: usize,
}

pub trait Run {
    /// Runs through tick `until`, or for about `budget` inputs or sends. How a run is cut into calls
    /// never changes it.
    fn advance(&mut self, until: Tick, budget: u64) -> Halt;

    /// Starts afresh in the same memory, after `redraw` has changed the cast.
    fn restart(&mut self, redraw: &mut dyn FnMut(&Setup, &mut Instance));

    fn setup(&self) -> &Setup;
    fn instance(&self) -> &Instance;
    fn now(&self) -> Tick;
    fn messages(&self) -> u64;
    /// It may take time in proportion to the messages in flight.
    fn counts(&self) -> Counts;
    /// No fewer than the messages in flight now, and no more than there have been at once.
    fn backlog(&self) -> usize;
    fn footprint(&self) -> Footprint;
    /// Whether the message limit stopped the run.
    fn cut_short(&self) -> bool;
    fn leadership(&self) -> &Leadership;
    fn status(&self, node: NodeId) -> Status;
}

impl dyn Run + '_ {
    pub fn finish(&mut self) {
        self.advance(NEVER, u64::MAX);
    }

    /// Judges a finished run.
    pub fn verdict(&self) -> Verdict {
        let instance = self.instance();
        verdict::judge(&verdict::Ending {
            setup: self.setup(),
            instance,
            leadership: self.leadership(),
            status: &|node| self.status(node),
            crashed: &|node| instance.faults.down(node, NEVER - 1),
            cut_short: self.cut_short(),
        })
    }
}

/// A run that records what happens in it.
pub trait RecordedRun: Run {
    /// The events so far; the reader empties it.
    fn log(&mut self) -> &mut Vec<Event>;
    fn in_flight(&self) -> Vec<Flight>;
    fn timers_set(&self) -> u64;
    fn describe_node(&self, node: NodeId, fields: &mut Fields);
    /// Describes the message with this number, if it is in flight.
    fn describe_message(&self, number: u64, fields: &mut Fields);
    fn fork(&self) -> Box<dyn RecordedRun>;
    /// Roughly what a fork costs.
    fn bytes(&self) -> usize;
}

/// Who sent a message, and when.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Stamp {
    /// From 1, in order of sending.
    pub number: u64,
    pub sent: Tick,
    pub from: NodeId,
    pub lost: bool,
}

/// A message on its way, as an onlooker sees it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Flight {
    pub stamp: Stamp,
    pub to: NodeId,
    /// The receiver's port.
    pub arrival_port: u32,
    pub arrival: Tick,
    pub tag: Tag,
    pub kind: u8,
    pub phase: u8,
}

impl Flight {
    #[inline(always)]
    pub(in crate::engine) fn of(
        message: &impl Message,
        stamp: Stamp,
        (to, arrival_port): (NodeId, u32),
        arrival: Tick,
    ) -> Self {
        let (kind, phase) = (message.kind() as u8, message.phase() as u8);
        Self { stamp, to, arrival_port, arrival, tag: message.tag(), kind, phase }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// The link to this node goes down.
    Cut(NodeId),
    Mended(NodeId),
    Crash,
    Recovery,
    Wake,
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
}

impl Event {
    #[inline(never)]
    pub(in crate::engine) fn note_rule(log: &mut [Self], rule: &'static Rule) {
        if let Some(event) = log.last_mut()
            && event.rules.last().is_none_or(|last| last.name != rule.name)
        {
            event.rules.push(rule);
        }
    }
}
