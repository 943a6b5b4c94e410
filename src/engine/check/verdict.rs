//! Judges a run against its algorithm's guarantee. It reads only what the nodes claim to be, and
//! works out for itself who should have won.

pub use super::ending::{Ending, Mistake, RunError, Stop};
pub use super::failure::{Failure, FailureKind};

use super::reach::Reach;
use super::stability::Window;
use crate::engine::ids::{LAST_TICK, Label, NodeId, Tick};
use crate::engine::node::message::Tag;
use crate::engine::node::status::Belief;
use crate::engine::spec::properties::{Guarantee, Winner};
use std::cmp::Reverse;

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

    /// Whether a limit stopped the run: on messages, or on time-outs that send nothing.
    pub fn meets_limit(&self) -> bool {
        self.failures.first().is_some_and(|failure| failure.kind() == FailureKind::Limit)
    }

    /// The first thing that certainly went wrong. A limit only stops a run.
    pub fn first_failure(&self) -> Option<&Failure> {
        let is_certain = |kind| !matches!(kind, FailureKind::Limit | FailureKind::Undecided);
        self.failures.iter().find(|failure| is_certain(failure.kind()))
    }
}

pub fn judge(ending: &Ending) -> Verdict {
    let mut judge = Judge::new(ending);
    let all = judge.leaders();
    if judge.guarantee.is_none() {
        return unjudged(all, judge.cut_short());
    }
    // A leader of an earlier term has been replaced, even if it has not heard so.
    let term = |node: NodeId| (ending.status)(node).term;
    let is_current = |&&node: &&NodeId| term(node).is_none() || term(node) == term(all[0]);
    let leaders: Vec<NodeId> = all.iter().filter(is_current).copied().collect();
    if let Some(&leader) = leaders.first().filter(|_| judge.guarantee.majority) {
        judge.listen_to(leader);
    }

    let cut_short = judge.cut_short();
    let mut failures = Vec::from_iter(judge.too_many(&leaders));
    let window = judge.window();
    if cut_short.is_none() && leaders.len() <= judge.wanted() as usize {
        // While leaders keep changing, the state at the last tick is a matter of chance.
        match window.as_ref().and_then(Window::instability) {
            Some(unstable) => failures.push(unstable),
            None => failures.extend(judge.wrong_at_the_end(&leaders, &all)),
        }
    }

    let is_unsafe = |failure: &Failure| judge.breaks_safety(failure);
    let is_safe = !failures.iter().chain(&cut_short).any(is_unsafe);
    let too_early = judge.stopped_at.filter(|_| !window.is_some_and(|it| it.is_conclusive()));
    let liveness = if cut_short.is_some() {
        Property::Undecided
    } else if failures.iter().all(is_unsafe) {
        Property::Holds
    } else if too_early.is_some() {
        Property::Undecided
    } else {
        Property::Violated
    };
    match too_early {
        Some(tick) if is_safe => {
            failures = failures.into_iter().map(|it| Failure::Undecided(tick, it.into())).collect();
        }
        // Once safety has failed, what might still come right is of no interest.
        Some(_) => failures.retain(is_unsafe),
        None => {}
    }
    failures.splice(0..0, cut_short);
    let safety = if is_safe { Property::Holds } else { Property::Violated };
    Verdict { leaders: all, failures, safety, liveness }
}

/// The verdict where nothing is promised.
fn unjudged(leaders: Vec<NodeId>, cut_short: Option<Failure>) -> Verdict {
    let has_error = matches!(cut_short, Some(Failure::Error(_)));
    Verdict {
        leaders,
        safety: if has_error { Property::Violated } else { Property::Holds },
        liveness: if cut_short.is_some() { Property::Undecided } else { Property::Holds },
        failures: Vec::from_iter(cut_short),
    }
}

struct Judge<'a> {
    ending: &'a Ending<'a>,
    guarantee: Guarantee,
    /// The tick at which the run was stopped, if more was to come.
    stopped_at: Option<Tick>,
    /// Who woke by themselves, if only they compete.
    started: Option<Vec<bool>>,
    /// Who can hear the leader, if it needs a majority. Nothing is asked of the others.
    hearers: Option<Vec<bool>>,
}

/// The tick at which a run was stopped, if more was to come.
fn stopped_at(ending: &Ending) -> Option<Tick> {
    let spec = ending.setup.spec();
    match ending.stop? {
        Stop::Until { tick, unfinished: true } | Stop::Elected(tick) => Some(tick),
        // Heartbeats that no `until` stops go on to the limit, and that is no failure.
        Stop::Limit if ending.setup.goes_on() && spec.until.is_none() => {
            Window::new(ending, ending.now).is_long().then_some(ending.now)
        }
        _ => None,
    }
}

impl<'a> Judge<'a> {
    fn new(ending: &'a Ending) -> Self {
        let guarantee = ending.setup.guarantee();
        let selective = guarantee.winner == Winner::BestStarter && !ending.setup.everyone_starts();
        let started = selective.then(|| {
            let mut started = vec![false; ending.instance.labels.len()];
            ending.leadership.started.iter().for_each(|&node| started[node as usize] = true);
            started
        });
        Self { ending, guarantee, stopped_at: stopped_at(ending), started, hearers: None }
    }

    fn listen_to(&mut self, leader: NodeId) {
        let Ending { setup, instance, .. } = self.ending;
        let tick = self.stopped_at.unwrap_or(LAST_TICK);
        self.hearers = Some(Reach { config: setup, instance, tick }.hearers(leader));
    }

    fn stops_at_first_leader(&self) -> bool {
        matches!(self.ending.stop, Some(Stop::Elected(_)))
    }

    fn window(&self) -> Option<Window<'a>> {
        let is_judged = self.ending.setup.goes_on() && !self.stops_at_first_leader();
        self.stopped_at.filter(|_| is_judged).map(|end| Window::new(self.ending, end))
    }

    /// Latest term first, and then best first.
    fn leaders(&self) -> Vec<NodeId> {
        let mut all = self.ending.leadership.leaders.clone();
        all.sort_by_key(|&node| {
            Reverse(((self.ending.status)(node).term, self.merit(node), !node))
        });
        all
    }

    /// How many nodes should win.
    fn wanted(&self) -> u32 {
        match self.guarantee.leaders {
            1 => 1,
            many => self.candidates().take(many as usize).count().max(1) as u32,
        }
    }

    fn cut_short(&self) -> Option<Failure> {
        match self.ending.stop {
            Some(Stop::Limit) if self.stopped_at.is_none() => Some(Failure::Limit),
            Some(Stop::SilentTimers(count)) => Some(Failure::SilentTimers(count)),
            _ => self.ending.error.clone().map(Failure::Error),
        }
    }

    fn too_many(&self, leaders: &[NodeId]) -> Option<Failure> {
        let wanted = self.wanted();
        let at_the_end = leaders.len() > wanted as usize;
        match &self.ending.leadership.clash {
            Some(clash) if clash.term.is_some() || !at_the_end => {
                Some(Failure::SimultaneousLeaders(clash.clone()))
            }
            _ => at_the_end.then_some(Failure::TooMany { wanted }),
        }
    }

    /// `leaders` are those of the latest term, and `all` includes older ones.
    fn wrong_at_the_end(&self, leaders: &[NodeId], all: &[NodeId]) -> Vec<Failure> {
        let Some(&leader) = leaders.first() else { return vec![Failure::NoLeader] };
        let wanted = self.wanted();
        if self.stops_at_first_leader() {
            return Vec::from_iter(self.wrong_leader(leaders).filter(|_| wanted == 1));
        }
        let mut failures = Vec::new();
        if leaders.len() < wanted as usize {
            failures.push(Failure::TooFew { wanted });
        }
        failures.extend(self.wrong_leader(leaders));
        failures.extend(self.wrong_beliefs(leaders));
        if self.guarantee.majority {
            failures.extend(self.no_majority(leader));
            if let Some(&stale) = all.iter().find(|&&node| node != leader && self.present(node)) {
                failures.push(Failure::StillLeads { stale, leader });
            }
        }
        failures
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
        self.ending.instance.deposed != Some(node)
            && !(self.ending.crashed)(node)
            && self.hearers.as_ref().is_none_or(|hearers| hearers[node as usize])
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
        let leader = *leaders.last()?;
        let labels = &self.ending.instance.labels;
        let weakest = match self.guarantee.winner {
            Winner::Anyone => return None,
            _ => (self.winning_label(leader), self.merit(leader).1),
        };
        let order = |node: NodeId| Reverse((self.merit(node), !node));
        let leads = |node: NodeId| {
            self.guarantee.winner != Winner::CarriesBest
                && leaders.binary_search_by_key(&order(node), |&other| order(other)).is_ok()
        };
        // A plain scan of the labels is quick, and passes nearly every node.
        let mut rest = labels.iter();
        let mut better = None;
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
    fn breaks_safety(&self, failure: &Failure) -> bool {
        let stopped = self.stopped_at.is_some();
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
        let nodes = self.ending.setup.nodes();
        let own = (self.ending.status)(leader);
        // A program need not show its followers' terms, nor have them name the leader.
        let shows_all = !self.ending.setup.spec().is_program();
        let follows = |&node: &NodeId| {
            let status = (self.ending.status)(node);
            let agrees = match shows_all {
                true => status.term == own.term && status.belief == own.belief,
                false => status.term <= own.term,
            };
            self.present(node) && agrees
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
        if !misled.is_empty() {
            return Some(Failure::Misinformed(misled));
        }
        (informed && !unaware.is_empty()).then_some(Failure::Uninformed(unaware))
    }
}
