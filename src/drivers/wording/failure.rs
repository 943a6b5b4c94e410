//! Failures, in plain sentences.

use crate::engine::verdict::{Failure, FailureKind, RunError};
use crate::engine::{Clash, Instance, Label, NodeId, Setup, node_name};
use crate::text::{capitalised, counted, grouped, listed};

impl FailureKind {
    /// Its name in a report.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Limit => "limit",
            Self::NoLeader => "no-leader",
            Self::TooFewLeaders => "too-few-leaders",
            Self::SeveralLeaders => "several-leaders",
            Self::WrongLeader => "wrong-leader",
            Self::Uninformed => "uninformed",
            Self::Unstable => "unstable",
            Self::Undecided => "undecided",
        }
    }
}

impl Failure {
    pub fn text(&self, leaders: &[NodeId], setup: &Setup, instance: &Instance) -> String {
        let name = |node: &NodeId| node_name(*node, setup, instance);
        let elected = |wanted: &u32| {
            let names = listed(leaders.iter().map(name));
            format!("{} instead of {wanted}: {names}.", counted(leaders.len() as u64, "leader"))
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
                "{} leads only {followers} of the {} nodes, and no majority has elected another.",
                capitalised(&name(leader)),
                setup.nodes(),
            ),
            Self::StillLeads { stale, leader } => format!(
                "{} can hear the leader {}, but still leads an older term.",
                capitalised(&name(stale)),
                name(leader)
            ),
            Self::Unstable { from, to, wins } => {
                let mut winners = Vec::from_iter(wins.iter().map(|win| win.node));
                winners.sort_unstable();
                winners.dedup();
                let what = match winners.len() {
                    1 => "No leader keeps its term",
                    _ => "Leaders keep deposing each other",
                };
                format!(
                    "{what}: {} won {} between ticks {} and {}.",
                    listed(winners.iter().map(name)),
                    counted(wins.len() as u64, "election"),
                    grouped(*from),
                    grouped(*to)
                )
            }
            Self::Undecided(tick, failure) => {
                let state = match **failure {
                    Self::NoLeader => "There is no leader yet.".into(),
                    Self::Unstable { .. } => "The leader has changed lately.".into(),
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
                let leader = name(leader);
                let best = setup.value(*best);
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
