//! Judges a run against its algorithm's guarantee. It reads only what the nodes claim to be, and
//! works out for itself who should have won.

use super::leaders::{Clash, Leadership};
use crate::engine::config::instance::Instance;
use crate::engine::ids::{Label, NodeId, Port, Tick};
use crate::engine::node::message::Tag;
use crate::engine::node::status::{Belief, Status};
use crate::engine::spec::properties::{Guarantee, Winner};
use crate::engine::spec::setup::Setup;
use smallvec::SmallVec;
use std::cmp::Reverse;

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

/// A [`Mistake`], as the user is told of it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RunError {
    pub node: NodeId,
    pub tick: Tick,
    /// In a program.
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
    /// What was still wrong at the tick where the run was stopped, but could have come right.
    Undecided(Tick, Box<Failure>),
}

/// How a run stands with one of its two properties.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Property {
    /// It held in this run.
    Holds,
    /// It failed in this run.
    Violated,
    /// The run was stopped too early to tell.
    #[default]
    Undecided,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Verdict {
    /// Latest term first, and then best first.
    pub leaders: Vec<NodeId>,
    pub failures: Vec<Failure>,
    /// Nothing happened that may never happen.
    pub safety: Property,
    /// In the end, what must happen has happened.
    pub liveness: Property,
}

impl Verdict {
    pub fn ok(&self) -> bool {
        self.failures.is_empty()
    }
}

pub fn judge(ending: &Ending) -> Verdict {
    let guarantee = ending.setup.guarantee();
    let judge = Judge::new(ending, guarantee);
    let term = |node: NodeId| (ending.status)(node).term;
    let mut all = ending.leadership.leaders.clone();
    all.sort_by_key(|&node| Reverse((term(node), judge.merit(node), !node)));
    // A leader of an earlier term has been replaced, even if it has not heard so.
    let current = |&&node: &&NodeId| term(node).is_none() || term(node) == term(all[0]);
    let leaders = &all.iter().filter(current).copied().collect::<SmallVec<[_; 4]>>()[..];

    let wanted = match guarantee.leaders {
        1 => 1,
        many => judge.candidates().take(many as usize).count().max(1) as u32,
    };
    let too_many = leaders.len() > wanted as usize;
    let cut_short = match ending.stop {
        Some(Stop::Limit) => Some(Failure::Limit),
        Some(Stop::SilentTimers(count)) => Some(Failure::SilentTimers(count)),
        _ => ending.error.clone().map(Failure::Error),
    };
    let mut faults = Vec::from_iter(match &ending.leadership.clash {
        Some(clash) if clash.term.is_some() || !too_many => {
            Some(Failure::SimultaneousLeaders(clash.clone()))
        }
        _ => too_many.then_some(Failure::TooMany { wanted }),
    });
    let only_first = matches!(ending.stop, Some(Stop::Elected(_)));
    if cut_short.is_none() && leaders.is_empty() {
        faults.push(Failure::NoLeader);
    } else if cut_short.is_none() && !too_many && only_first {
        faults.extend(judge.wrong_leader(leaders).filter(|_| wanted == 1));
    } else if cut_short.is_none() && !too_many {
        faults.extend((leaders.len() < wanted as usize).then_some(Failure::TooFew { wanted }));
        faults.extend(judge.wrong_leader(leaders));
        faults.extend(judge.wrong_beliefs(leaders));
        faults.extend(judge.no_majority(leaders[0]));
    }

    let stopped_at = match ending.stop {
        Some(Stop::Until { tick, unfinished: true } | Stop::Elected(tick)) => Some(tick),
        _ => None,
    };
    let breaks_safety = |failure: &Failure| judge.breaks_safety(failure, stopped_at.is_some());
    let safety = match faults.iter().chain(&cut_short).any(breaks_safety) {
        true => Property::Violated,
        false => Property::Holds,
    };
    let liveness = match () {
        () if cut_short.is_some() => Property::Undecided,
        () if faults.iter().all(breaks_safety) => Property::Holds,
        () if stopped_at.is_some() => Property::Undecided,
        () => Property::Violated,
    };
    let with_doubt = |failure: Failure| match stopped_at {
        Some(tick) if !breaks_safety(&failure) => Failure::Undecided(tick, failure.into()),
        _ => failure,
    };
    // Once safety has failed, what might still come right is of no interest.
    faults.retain(|failure| {
        safety == Property::Holds || stopped_at.is_none() || breaks_safety(failure)
    });
    let failures = cut_short.into_iter().chain(faults.into_iter().map(with_doubt)).collect();
    Verdict { leaders: all, failures, safety, liveness }
}

struct Judge<'a> {
    ending: &'a Ending<'a>,
    guarantee: Guarantee,
    /// Who woke by themselves, if only they compete.
    started: Option<Vec<bool>>,
}

impl<'a> Judge<'a> {
    fn new(ending: &'a Ending, guarantee: Guarantee) -> Self {
        let selective = guarantee.winner == Winner::BestStarter && !ending.setup.everyone_starts();
        let started = selective.then(|| {
            let mut started = vec![false; ending.instance.labels.len()];
            ending.leadership.started.iter().for_each(|&node| started[node as usize] = true);
            started
        });
        Self { ending, guarantee, started }
    }

    fn merit(&self, node: NodeId) -> (Label, u32) {
        (self.ending.instance.label(node), self.guarantee.ties.merit(node))
    }

    /// The label under which a node won: its own, or the one that it carries.
    fn winning_label(&self, node: NodeId) -> Label {
        match (self.ending.status)(node).carries {
            _ if self.ending.setup.spec().anonymous => Label::NONE,
            Tag::Label(carried) if self.guarantee.winner == Winner::CarriesBest => carried,
            _ => self.ending.instance.label(node),
        }
    }

    fn present(&self, node: NodeId) -> bool {
        self.ending.instance.deposed != Some(node) && !(self.ending.crashed)(node)
    }

    fn competes(&self, node: NodeId) -> bool {
        self.present(node) && self.started.as_ref().is_none_or(|started| started[node as usize])
    }

    fn candidates(&self) -> impl Iterator<Item = NodeId> {
        (0..self.ending.setup.nodes()).filter(|&node| self.competes(node))
    }

    fn wrong_leader(&self, leaders: &[NodeId]) -> Option<Failure> {
        if let Some(&outsider) = leaders.iter().find(|&&node| !self.competes(node)) {
            return Some(Failure::NotACandidate(outsider));
        }
        let (leader, labels) = (*leaders.last()?, &self.ending.instance.labels);
        let weakest = match self.guarantee.winner {
            Winner::Anyone => return None,
            _ => (self.winning_label(leader), self.merit(leader).1),
        };
        let order = |node: NodeId| Reverse((self.merit(node), !node));
        let leads = |node: NodeId| {
            self.guarantee.winner != Winner::CarriesBest
                && leaders.binary_search_by_key(&order(node), |&other| order(other)).is_ok()
        };
        let (mut better, mut rest) = (None, labels.iter());
        while rest.any(|&label| label >= weakest.0) {
            let node = (labels.len() - rest.len() - 1) as NodeId;
            if self.merit(node) > weakest && self.competes(node) && !leads(node) {
                better =
                    better.filter(|&other| self.merit(other) >= self.merit(node)).or(Some(node));
            }
        }
        better.map(|better| match self.guarantee.winner {
            Winner::CarriesBest => {
                Failure::WrongLabel { leader, carried: weakest.0, best: self.merit(better).0 }
            }
            _ => Failure::WrongLeader { leader, better },
        })
    }

    /// Whether no later event could have put this right. Where leaders may overlap, the promise
    /// about who leads is only about the end.
    fn breaks_safety(&self, failure: &Failure, stopped: bool) -> bool {
        match failure {
            Failure::Error(_) | Failure::SimultaneousLeaders(_) => true,
            Failure::TooMany { .. } => self.guarantee.exclusive,
            Failure::WrongLeader { .. }
            | Failure::WrongLabel { .. }
            | Failure::NotACandidate(_) => {
                self.guarantee.exclusive && !(stopped && self.guarantee.survives_crashes)
            }
            Failure::Misinformed(_) => !stopped,
            _ => false,
        }
    }

    fn no_majority(&self, leader: NodeId) -> Option<Failure> {
        if !self.guarantee.majority {
            return None;
        }
        let (nodes, own) = (self.ending.setup.nodes(), (self.ending.status)(leader));
        let follows = |&node: &NodeId| {
            let status = (self.ending.status)(node);
            self.present(node) && (status.term, status.belief) == (own.term, own.belief)
        };
        let followers = (0..nodes).filter(follows).count() as u32;
        (2 * followers <= nodes).then_some(Failure::NoMajority { leader, followers })
    }

    fn wrong_beliefs(&self, leaders: &[NodeId]) -> Option<Failure> {
        let Guarantee { informed, agreed, .. } = self.guarantee;
        if !informed && !agreed {
            return None;
        }
        let labels = leaders.iter().map(|&node| self.winning_label(node));
        let truth = labels.fold(Belief::Nobody, Belief::and);
        let belief = |node: NodeId| (self.ending.status)(node).belief;
        let knows = |node: NodeId| match belief(node) {
            Belief::Node(believed) => leaders == [believed],
            belief => belief == truth,
        };
        let nodes = 0..self.ending.setup.nodes();
        let wrong = nodes.filter(|&node| !knows(node) && self.present(node));
        let misled = |&node: &NodeId| agreed && belief(node) != Belief::Nobody;
        let (misled, unaware): (Vec<_>, Vec<_>) = wrong.partition(misled);
        match () {
            () if !misled.is_empty() => Some(Failure::Misinformed(misled)),
            () => (informed && !unaware.is_empty()).then_some(Failure::Uninformed(unaware)),
        }
    }
}
