//! Judges a run against its algorithm's guarantee. It reads only what the nodes claim to be, and
//! works out for itself who should have won.

use crate::engine::{
    Belief, Guarantee, Instance, Label, NodeId, Protocol, Role, Setup, Tag, Tick, Winner,
};
use crate::text::{counted, grouped, listed};

/// What a node claims.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Status {
    pub role: Role,
    pub belief: Belief,
    pub carries: Tag,
}

impl Status {
    pub(in crate::engine) fn of(node: &impl Protocol) -> Self {
        Self { role: node.role(), belief: node.belief(), carries: node.carries() }
    }
}

/// Who leads, followed from outside the nodes as the run goes.
#[derive(Debug, Clone, Default)]
pub struct Leadership {
    /// In no particular order. Crashed nodes are left out.
    pub leaders: Vec<NodeId>,
    /// The first time that there were too many leaders, and who they were.
    pub simultaneous: Option<(Tick, Vec<NodeId>)>,
    /// The nodes that woke of their own accord; empty if everyone starts.
    pub started: Vec<NodeId>,
    allowed: usize,
    /// By node, where the first `placed` leaders lie. It is filled in only when one steps down.
    places: Vec<u32>,
    placed: usize,
}

impl Leadership {
    #[inline(never)]
    pub fn reset(&mut self, setup: &Setup) {
        let guarantee = setup.guarantee();
        self.leaders.clear();
        self.started.clear();
        (self.simultaneous, self.placed) = (None, 0);
        self.allowed = if guarantee.exclusive { guarantee.leaders as usize } else { usize::MAX };
    }

    #[cold]
    #[inline(never)]
    pub fn change(&mut self, node: NodeId, leads: bool, now: Tick) {
        self.count(node, leads);
        self.check(now);
    }

    #[cold]
    #[inline(never)]
    pub(in crate::engine) fn count(&mut self, node: NodeId, leads: bool) {
        match leads {
            true => self.leaders.push(node),
            false => self.remove(node),
        }
    }

    fn remove(&mut self, node: NodeId) {
        for (at, &leader) in self.leaders.iter().enumerate().skip(self.placed) {
            self.places.resize(self.places.len().max(leader as usize + 1), 0);
            self.places[leader as usize] = at as u32;
        }
        let at = self.places.get(node as usize).map_or(usize::MAX, |&at| at as usize);
        if self.leaders.get(at) == Some(&node) {
            self.places[self.leaders[self.leaders.len() - 1] as usize] = at as u32;
            self.leaders.swap_remove(at);
        }
        self.placed = self.leaders.len();
    }

    #[cold]
    #[inline(never)]
    pub(in crate::engine) fn check(&mut self, now: Tick) {
        if self.leaders.len() > self.allowed && self.simultaneous.is_none() {
            self.simultaneous = Some((now, self.leaders.clone()));
        }
    }
}

/// The state in which a run came to rest.
pub struct Ending<'a> {
    pub setup: &'a Setup,
    pub instance: &'a Instance,
    pub leadership: &'a Leadership,
    pub status: &'a dyn Fn(NodeId) -> Status,
    pub crashed: &'a dyn Fn(NodeId) -> bool,
    pub cut_short: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Failure {
    Limit,
    NoLeader,
    TooFew {
        wanted: u32,
    },
    TooMany {
        wanted: u32,
    },
    /// Too many for a while, though not at the end.
    SimultaneousLeaders(Tick, Vec<NodeId>),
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
    /// A leader that was never entitled to stand.
    Impostor(NodeId),
    Uninformed(Vec<NodeId>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Verdict {
    /// Best first.
    pub leaders: Vec<NodeId>,
    pub failures: Vec<Failure>,
}

impl Verdict {
    pub fn ok(&self) -> bool {
        self.failures.is_empty()
    }
}

pub fn judge(ending: &Ending) -> Verdict {
    let guarantee = ending.setup.guarantee();
    let judge = Judge::new(ending, guarantee);
    let mut leaders = ending.leadership.leaders.clone();
    if leaders.len() > 1 {
        leaders.sort_by_key(|&node| std::cmp::Reverse((judge.merit(node), !node)));
    }

    let wanted = match guarantee.leaders {
        1 => 1,
        many => judge.contenders().take(many as usize).count().max(1) as u32,
    };
    let too_many = leaders.len() > wanted as usize;
    let mut failures = Vec::new();
    if too_many {
        failures.push(Failure::TooMany { wanted });
    } else if let Some((tick, simultaneous)) = &ending.leadership.simultaneous {
        failures.push(Failure::SimultaneousLeaders(*tick, simultaneous.clone()));
    }
    if ending.cut_short {
        failures.insert(0, Failure::Limit);
    } else if leaders.is_empty() {
        failures.push(Failure::NoLeader);
    } else if !too_many {
        failures.extend((leaders.len() < wanted as usize).then_some(Failure::TooFew { wanted }));
        failures.extend(judge.wrong_leader(&leaders));
        failures.extend(guarantee.informed.then(|| judge.uninformed(&leaders)).flatten());
    }
    Verdict { leaders, failures }
}

struct Judge<'a> {
    ending: &'a Ending<'a>,
    guarantee: Guarantee,
    /// Who woke of their own accord, if only they compete.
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

    /// The label under which a node won.
    fn banner(&self, node: NodeId) -> Label {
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

    fn contenders(&self) -> impl Iterator<Item = NodeId> {
        (0..self.ending.setup.nodes()).filter(|&node| self.competes(node))
    }

    fn wrong_leader(&self, leaders: &[NodeId]) -> Option<Failure> {
        if let Some(&impostor) = leaders.iter().find(|&&node| !self.competes(node)) {
            return Some(Failure::Impostor(impostor));
        }
        let (leader, labels) = (*leaders.last()?, &self.ending.instance.labels);
        let bar = match self.guarantee.winner {
            Winner::Anyone => return None,
            _ => (self.banner(leader), self.merit(leader).1),
        };
        let order = |node: NodeId| std::cmp::Reverse((self.merit(node), !node));
        let leads = |node: NodeId| {
            self.guarantee.winner != Winner::CarriesBest
                && leaders.binary_search_by_key(&order(node), |&other| order(other)).is_ok()
        };
        let (mut better, mut rest) = (None, labels.iter());
        while rest.any(|&label| label >= bar.0) {
            let node = (labels.len() - rest.len() - 1) as NodeId;
            if self.merit(node) > bar && self.competes(node) && !leads(node) {
                better =
                    better.filter(|&other| self.merit(other) >= self.merit(node)).or(Some(node));
            }
        }
        better.map(|better| match self.guarantee.winner {
            Winner::CarriesBest => {
                Failure::WrongLabel { leader, carried: bar.0, best: self.merit(better).0 }
            }
            _ => Failure::WrongLeader { leader, better },
        })
    }

    fn uninformed(&self, leaders: &[NodeId]) -> Option<Failure> {
        let labels = leaders.iter().fold(Belief::Nobody, |all, &node| all.and(self.banner(node)));
        let knows = |node: NodeId| match (self.ending.status)(node).belief {
            Belief::Node(believed) => leaders == [believed],
            belief => belief == labels,
        };
        let nodes = 0..self.ending.setup.nodes();
        let ignorant: Vec<_> = nodes.filter(|&node| !knows(node) && self.present(node)).collect();
        (!ignorant.is_empty()).then_some(Failure::Uninformed(ignorant))
    }
}

/// `node 3 (label 8)`.
pub fn node_name(node: NodeId, setup: &Setup, instance: &Instance) -> String {
    match setup.spec().anonymous {
        true => format!("node {node}"),
        false => format!("node {node} (label {})", setup.value(instance.label(node))),
    }
}

impl Failure {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Limit => "limit",
            Self::NoLeader => "no-leader",
            Self::TooFew { .. } => "too-few-leaders",
            Self::TooMany { .. } | Self::SimultaneousLeaders(..) => "several-leaders",
            Self::WrongLeader { .. } | Self::WrongLabel { .. } | Self::Impostor(_) => {
                "wrong-leader"
            }
            Self::Uninformed(_) => "uninformed",
        }
    }

    pub fn text(&self, leaders: &[NodeId], setup: &Setup, instance: &Instance) -> String {
        let name = |node: &NodeId| node_name(*node, setup, instance);
        let elected = |wanted: &u32| {
            let (count, names) = (leaders.len() as u64, listed(leaders.iter().map(name)));
            format!("{} instead of {wanted}: {names}.", counted(count, "leader"))
        };
        match self {
            Self::Limit => {
                format!("Stopped unfinished at the limit of {} messages.", grouped(setup.limit))
            }
            Self::NoLeader => "No leader is left when the run ends.".into(),
            Self::TooFew { wanted } => format!("Only {}", elected(wanted)),
            Self::TooMany { wanted } => format!("There are {}", elected(wanted)),
            Self::SimultaneousLeaders(tick, simultaneous) => {
                format!("At tick {tick}, {} lead at once.", listed(simultaneous.iter().map(name)))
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
            Self::Impostor(node) => format!("The wrong leader: {} may not stand.", name(node)),
            Self::Uninformed(nodes) => {
                let (noun, verb) =
                    if nodes.len() == 1 { ("Node", "does") } else { ("Nodes", "do") };
                let nodes = listed(nodes.iter().map(NodeId::to_string));
                format!("{noun} {nodes} {verb} not know who won.")
            }
        }
    }
}
