//! A run in progress, whatever its protocol, and what can be seen of it.

use super::contenders::Contenders;
use super::counts::Counts;
use super::event::{Event, Flight, RunningTimer};
use super::state::RunState;
use crate::engine::check::leaders::Leadership;
use crate::engine::check::verdict::{self, RunError, Stop, Verdict};
use crate::engine::config::instance::Instance;
use crate::engine::ids::{NEVER, NodeId, Tick};
use crate::engine::node::fields::Fields;
use crate::engine::node::status::Status;
use crate::engine::spec::rules::LinkMark;
use crate::engine::spec::setup::Setup;
use std::any::Any;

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
    /// Runs through tick `until`, or for about `budget` inputs or sends. How a run is cut into
    /// calls never changes it.
    fn advance(&mut self, until: Tick, budget: u64) -> Halt;

    /// Starts afresh in the same memory, after `redraw` has changed the instance.
    fn restart(&mut self, redraw: &mut dyn FnMut(&Setup, &mut Instance));

    /// It may take time in proportion to the messages in flight.
    fn counts(&self) -> Counts;

    /// Leaves phases and bits uncounted, which is quicker. Call it before the run begins.
    fn count_briefly(&mut self);

    /// No fewer than the messages in flight now, and no more than there have been at once.
    fn backlog(&self) -> usize;

    /// It takes time in proportion to the nodes.
    fn footprint(&self) -> Footprint;

    fn status(&self, node: NodeId) -> Status;

    fn describe_node(&self, node: NodeId, fields: &mut Fields);

    /// A node's memory, for a reader who knows its type.
    fn node(&self, node: NodeId) -> &dyn Any;

    /// For the methods below; its type is private to the engine.
    fn state(&self) -> &RunState;

    fn setup(&self) -> &Setup {
        &self.state().setup
    }

    fn instance(&self) -> &Instance {
        &self.state().instance
    }

    fn now(&self) -> Tick {
        self.state().now
    }

    fn messages(&self) -> u64 {
        self.state().links.sent()
    }

    /// The tick of the last delivery.
    fn time(&self) -> Tick {
        self.state().counts.time
    }

    /// Whether a limit stopped the run: on messages, or on time-outs that send nothing.
    fn cut_short(&self) -> bool {
        matches!(self.state().stop, Some(Stop::Limit | Stop::SilentTimers(_)))
    }

    /// Whether the run reached the tick of `until` while something was still going on.
    fn was_stopped_unfinished(&self) -> bool {
        matches!(self.state().stop, Some(Stop::Until { unfinished: true, .. }))
    }

    /// The error that stopped the run, if one did.
    fn error(&self) -> Option<RunError> {
        self.state().error()
    }

    /// The first lines that the nodes have printed.
    fn output(&self) -> &[String] {
        &self.state().output
    }

    /// The longest time-out that any node has set so far.
    fn longest_timeout(&self) -> Tick {
        self.state().timers.longest
    }

    fn leadership(&self) -> &Leadership {
        &self.state().leadership
    }
}

impl dyn Run + '_ {
    pub fn finish(&mut self) {
        self.advance(NEVER, u64::MAX);
    }

    /// Judges a finished run.
    pub fn verdict(&self) -> Verdict {
        let state = self.state();
        let last = match state.stop {
            Some(Stop::Until { tick, .. } | Stop::Elected(tick)) => tick,
            _ => NEVER - 1,
        };
        verdict::judge(&verdict::Ending {
            setup: &state.setup,
            instance: &state.instance,
            leadership: &state.leadership,
            status: &|node| self.status(node),
            crashed: &|node| state.instance.faults.down(node, last),
            now: state.now,
            longest_timeout: self.longest_timeout(),
            stop: state.stop,
            error: state.error(),
        })
    }
}

/// A run that records what happens in it.
#[cfg_attr(not(feature = "web"), expect(dead_code, reason = "only the page looks inside a run"))]
pub trait RecordedRun: Run {
    /// The events so far; the reader empties it.
    fn log(&mut self) -> &mut Vec<Event>;
    fn in_flight(&self) -> Vec<Flight>;
    /// Describes the message with this number, if it is in flight.
    fn describe_message(&self, number: u64, fields: &mut Fields);
    /// The node's links that it has marked, by the node at their far end.
    fn marks(&self, node: NodeId) -> Vec<(NodeId, LinkMark)>;
    fn fork(&self) -> Box<dyn RecordedRun>;
    /// Roughly what a fork costs. Finding out takes about as long as making one.
    fn bytes(&self) -> usize;

    /// Who has entered each phase so far.
    fn contenders(&self) -> &[Contenders] {
        &self.state().contenders
    }

    fn timers_set(&self) -> u64 {
        self.state().timers.count
    }

    /// In the order set.
    fn running_timers(&self) -> Vec<RunningTimer> {
        self.state().timers.running(self.now())
    }
}
