//! What can go wrong in a run.

use super::ending::RunError;
use super::leaders::{Clash, Win};
use crate::engine::ids::{Label, NodeId, Tick};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Failure {
    Error(RunError),
    Limit,
    SilentTimers(u64),
    NoLeader,
    TooFew {
        wanted: u32,
    },
    TooMany {
        wanted: u32,
    },
    /// Too many for a while or in one term, though perhaps not at the end.
    SimultaneousLeaders(Clash),
    /// The leader of an older term can hear the present one, and still claims to lead.
    StillLeads {
        stale: NodeId,
        leader: NodeId,
    },
    WrongLeader {
        leader: NodeId,
        better: NodeId,
    },
    /// Any node may win, but this one does not carry the best label.
    WrongLabel {
        leader: NodeId,
        carried: Label,
        best: Label,
    },
    /// A leader that was not allowed to compete.
    NotACandidate(NodeId),
    /// These nodes name a leader that did not win.
    Misinformed(Vec<NodeId>),
    Uninformed(Vec<NodeId>),
    /// Only this many nodes follow the leader in its term.
    NoMajority {
        leader: NodeId,
        followers: u32,
    },
    /// No leader kept its term from tick `from` to tick `to`. These were elected in that time.
    Unstable {
        from: Tick,
        to: Tick,
        wins: Vec<Win>,
    },
    /// What was still wrong at the tick where the run was stopped, but could have come right.
    Undecided(Tick, Box<Failure>),
}

/// The sorts of failure that a report tells apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FailureKind {
    Error,
    Limit,
    NoLeader,
    TooFewLeaders,
    SeveralLeaders,
    WrongLeader,
    Uninformed,
    Unstable,
    Undecided,
}

impl Failure {
    pub fn kind(&self) -> FailureKind {
        match self {
            Self::Error(_) => FailureKind::Error,
            Self::Limit | Self::SilentTimers(_) => FailureKind::Limit,
            Self::NoLeader => FailureKind::NoLeader,
            Self::TooFew { .. } => FailureKind::TooFewLeaders,
            Self::TooMany { .. } | Self::SimultaneousLeaders(_) | Self::StillLeads { .. } => {
                FailureKind::SeveralLeaders
            }
            Self::WrongLeader { .. } | Self::WrongLabel { .. } | Self::NotACandidate(_) => {
                FailureKind::WrongLeader
            }
            Self::Misinformed(_) | Self::Uninformed(_) | Self::NoMajority { .. } => {
                FailureKind::Uninformed
            }
            Self::Unstable { .. } => FailureKind::Unstable,
            Self::Undecided(..) => FailureKind::Undecided,
        }
    }
}
