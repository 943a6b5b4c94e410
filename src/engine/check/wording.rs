//! Failures, in plain sentences.

use super::leaders::Clash;
use super::verdict::{Failure, Mistake, RunError};
use crate::engine::config::instance::Instance;
use crate::engine::config::names::node_name;
use crate::engine::ids::{Label, NodeId};
use crate::engine::spec::setup::Setup;
use crate::text::{capitalised, counted, grouped, listed};

impl Mistake {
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

impl Failure {
    /// Its name in a report.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Error(_) => "error",
            Self::Limit | Self::SilentTimers(_) => "limit",
            Self::NoLeader => "no-leader",
            Self::TooFew { .. } => "too-few-leaders",
            Self::TooMany { .. } | Self::SimultaneousLeaders(_) => "several-leaders",
            Self::WrongLeader { .. } | Self::WrongLabel { .. } | Self::NotACandidate(_) => {
                "wrong-leader"
            }
            Self::Misinformed(_) | Self::Uninformed(_) | Self::NoMajority { .. } => "uninformed",
            Self::Undecided(..) => "undecided",
        }
    }

    pub fn text(&self, leaders: &[NodeId], setup: &Setup, instance: &Instance) -> String {
        let name = |node: &NodeId| node_name(*node, setup, instance);
        let elected = |wanted: &u32| {
            let (count, names) = (leaders.len() as u64, listed(leaders.iter().map(name)));
            format!("{} instead of {wanted}: {names}.", counted(count, "leader"))
        };
        let subject = |nodes: &[NodeId], one: &str, many: &str| {
            let verb = if nodes.len() == 1 { one } else { many };
            format!("{} {verb}", capitalised(&listed(nodes.iter().map(name))))
        };
        match self {
            Self::Error(RunError { node, tick, line, text }) => {
                let line = line.map_or(String::new(), |line| format!(", on line {line}"));
                let end = if text.ends_with(['.', '?']) { "" } else { "." };
                format!("{} failed at tick {tick}{line}: {text}{end}", capitalised(&name(node)))
            }
            Self::Limit => {
                format!("Stopped unfinished at the limit of {} messages.", grouped(setup.limit))
            }
            Self::SilentTimers(count) => format!(
                "Stopped unfinished: timers expired {} times in a row, and no message was sent.",
                grouped(*count)
            ),
            Self::NoMajority { leader, followers } => format!(
                "Only {followers} of the {} nodes follow {} in its term.",
                setup.nodes(),
                name(leader)
            ),
            Self::Undecided(tick, failure) => {
                let state = match **failure {
                    Self::NoLeader => "There is no leader yet.".into(),
                    _ => failure.text(leaders, setup, instance),
                };
                format!(
                    "Stopped at tick {}, too early to tell how it ends. {state}",
                    grouped(*tick)
                )
            }
            Self::NoLeader => "No leader exists when the run ends.".into(),
            Self::TooFew { wanted } => format!("Only {}", elected(wanted)),
            Self::TooMany { wanted } => format!("There are {}", elected(wanted)),
            Self::SimultaneousLeaders(Clash { tick, term, leaders }) => {
                let names = listed(leaders.iter().map(name));
                match term {
                    Some(term) => format!("By tick {tick}, {names} have both won term {term}."),
                    None => format!("At tick {tick}, {names} lead at once."),
                }
            }
            Self::WrongLeader { leader, better } => {
                format!("The wrong leader: {} wins over {}.", name(leader), name(better))
            }
            Self::WrongLabel { leader, carried, best } => {
                let carried = match *carried {
                    Label::NONE => "no label".into(),
                    label => format!("label {}", setup.value(label)),
                };
                let (leader, best) = (name(leader), setup.value(*best));
                format!("The wrong label wins: {leader} carries {carried} instead of {best}.")
            }
            Self::NotACandidate(node) => {
                format!("The wrong leader: {} was not allowed to compete.", name(node))
            }
            Self::Misinformed(nodes) => {
                format!("{} a leader that did not win.", subject(nodes, "names", "name"))
            }
            Self::Uninformed(nodes) => {
                format!("{} not know who won.", subject(nodes, "does", "do"))
            }
        }
    }
}
