//! How a run ended: all that the verdict may look at.

use super::leaders::Leadership;
use crate::engine::config::instance::Instance;
use crate::engine::ids::{NodeId, Port, Tick};
use crate::engine::node::status::Status;
use crate::engine::spec::setup::Setup;

/// Why a run ended before it fell silent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// It needed more messages than `limit`.
    Limit,
    /// This many time-outs in a row sent nothing.
    SilentTimers(u64),
    Mistake(NodeId, Mistake),
    /// It reached the scenario's `until`, perhaps with more still to happen.
    Until {
        tick: Tick,
        unfinished: bool,
    },
    /// It was to stop at its first leader, and has one.
    Elected(Tick),
}

/// Something that a node may not do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mistake {
    /// The node said so itself.
    Reported,
    Port(Port),
    Kind,
    Timer,
    /// It passed this many bytes.
    Memory(u64),
}

impl Mistake {
    /// What the node would have said itself.
    pub(in crate::engine) fn text(self) -> String {
        match self {
            Self::Reported => "it could not go on".into(),
            Self::Port(port) => format!("it sent by port {port}, which it does not have"),
            Self::Kind => "it sent a kind of message that the algorithm does not declare".into(),
            Self::Timer => "it used a timer, but the algorithm declares no timing".into(),
            Self::Memory(bytes) => format!(
                "the nodes and the messages in flight together need over {} MB. Look for a list \
                 that keeps growing, or for messages that multiply",
                bytes >> 20
            ),
        }
    }
}

/// A [`Mistake`], with its place.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RunError {
    pub node: NodeId,
    pub tick: Tick,
    /// The line of a program.
    pub line: Option<u32>,
    pub text: String,
}

/// The state in which a run ended.
pub struct Ending<'a> {
    pub setup: &'a Setup,
    pub instance: &'a Instance,
    pub leadership: &'a Leadership,
    pub status: &'a dyn Fn(NodeId) -> Status,
    pub crashed: &'a dyn Fn(NodeId) -> bool,
    /// The tick of the last event.
    pub now: Tick,
    pub longest_timeout: Tick,
    pub stop: Option<Stop>,
    pub error: Option<RunError>,
}
