//! The random choices of one run: what happens next, and what is lost.
//!
//! A uniform choice at each step almost never holds one message back for long. So most runs follow
//! PCT (Burckhardt and others, 2010): each node or channel has a random priority, the highest goes
//! first, and at a few random steps it drops to the lowest. Failures of links are clustered in most
//! runs, since it takes several around one node to block every detour.

use super::strategy::{Strategy, any_scale};
use crate::drivers::explorer::model::moves::{MAX_COPIES, Model, Moves};
use crate::drivers::explorer::model::state::{Item, ItemId, ItemKind, State};
use crate::drivers::explorer::model::successors::Picker;
use crate::engine::NodeId;
use crate::engine::rng::Random;
use rustc_hash::FxHashMap;

/// The most steps at which a priority drops.
const MOST_CHANGES: u32 = 4;

/// What has a priority.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    Nodes,
    Channels,
    /// Nothing: each step is a fresh uniform choice.
    Uniform,
}

pub struct Adversary {
    random: Random,
    /// A guess at the run's steps, over which events are spread.
    length: u32,
    step: u32,
    order: Order,
    /// Drawn when first needed. Those that have dropped are negative.
    priorities: FxHashMap<u64, i64>,
    changes: Vec<u32>,
    /// The step at which each wake-up, election or listed crash comes.
    due: FxHashMap<ItemId, u32>,
    /// Whether the wake-ups all come at once, and one in how many optional ones comes at all.
    wake_together: bool,
    wake_odds: u32,
    /// The steps at which a further crash, restart or copy comes, the earliest last.
    faults: Vec<u32>,
    losses: Losses,
}

struct Losses {
    /// Nothing is lost before this step.
    onset: u32,
    /// One in how many messages is lost: on a link that has failed, on another link of the focus,
    /// and elsewhere.
    odds: [u32; 3],
    /// If none is drawn at the outset, it is an end of the first link that fails.
    focus: Option<NodeId>,
    failed: Vec<(NodeId, NodeId)>,
}

impl Losses {
    fn new(random: &mut Random, nodes: u32, length: u32) -> Self {
        let again = 1 + random.below(4) / 3;
        let elsewhere = 1 + any_scale(random, length);
        let (odds, focus) = match random.below(4) {
            0 => ([again, 1, u32::MAX], Some(random.below(nodes))),
            1 => ([again, 1 + random.below(2), elsewhere], None),
            _ => ([again, elsewhere, elsewhere], None),
        };
        Self { onset: random.below(2) * random.below(length), odds, focus, failed: Vec::new() }
    }
}

impl Adversary {
    pub fn new(mut random: Random, model: &Model, length: u32) -> Self {
        let nodes = model.setup.nodes();
        let length = length.max(1);
        let copies = if model.conditions.duplicates { MAX_COPIES as u32 } else { 0 };
        let allowed =
            model.options.crashes.min(nodes) + model.options.restarts.min(length) + copies;
        let mut steps = |least: u32, most: u32| -> Vec<u32> {
            let count = least + random.below(most - least + 1);
            // Some come after the election has ended.
            (0..count).map(|_| random.below(length + length / 8)).collect()
        };
        let changes = steps(0, MOST_CHANGES);
        let mut faults = steps(allowed / 2, allowed + 1);
        faults.sort_by(|a, b| b.cmp(a));
        Self {
            length,
            step: 0,
            order: [Order::Nodes, Order::Channels, Order::Uniform][random.below(3) as usize],
            priorities: FxHashMap::default(),
            changes,
            due: FxHashMap::default(),
            wake_together: random.below(2) == 0,
            wake_odds: any_scale(&mut random, nodes),
            faults,
            losses: Losses::new(&mut random, nodes, length),
            random,
        }
    }
}

impl Strategy for Adversary {
    fn choose(&mut self, model: &Model, _: &State, moves: &Moves) -> Option<usize> {
        let mut best = None;
        let mut ties = 0;
        for (at, &id) in moves.items.iter().enumerate() {
            let urgency = Some(self.urgency(model, id));
            let leader = best.map(|(urgency, _)| urgency);
            ties = if urgency > leader { 1 } else { ties + u32::from(urgency == leader) };
            if urgency > leader || urgency == leader && self.random.below(ties) == 0 {
                best = urgency.map(|urgency| (urgency, at));
            }
        }
        let ((class, _), at) = best?;
        let id = moves.items[at];
        let item = model.cache.items[id];
        if class == Class::Unwanted && moves.may_end {
            return None;
        }
        if is_further_fault(item.kind) {
            self.faults.pop();
        }
        // A timer that is set again and again must not shut out everything else.
        if self.changes.contains(&self.step) || matches!(item.kind, ItemKind::Timer(_)) {
            self.priorities.insert(self.owner(model, id), -1 - i64::from(self.step));
        }
        self.due.remove(&id);
        self.step += 1;
        Some(at)
    }
}

impl Adversary {
    fn owner(&self, model: &Model, id: ItemId) -> u64 {
        match model.cache.items[id] {
            Item { node, kind: ItemKind::Message { .. } } if self.order == Order::Nodes => {
                node.into()
            }
            _ => 1 << 63 | model.cache.items.rank(id),
        }
    }

    fn urgency(&mut self, model: &Model, id: ItemId) -> (Class, i64) {
        let kind = model.cache.items[id].kind;
        let due = match kind {
            _ if is_further_fault(kind) => self.faults.last().copied().unwrap_or(u32::MAX),
            ItemKind::Wake
            | ItemKind::MayWake
            | ItemKind::Election
            | ItemKind::Crash(_)
            | ItemKind::Recovery(_) => self.due(id, kind),
            _ if self.order == Order::Uniform => return (Class::Ordinary, 0),
            _ => {
                let drawn = self.priorities.entry(self.owner(model, id));
                return (Class::Ordinary, *drawn.or_insert_with(|| self.random.bits().into()));
            }
        };
        let class = match due {
            u32::MAX => Class::Unwanted,
            _ if due <= self.step => Class::Due,
            _ => Class::Early,
        };
        // If a run that may not end has only unwanted moves left, a wake-up is what it needs.
        (class, -i64::from(due) - i64::from(is_further_fault(kind)))
    }

    fn due(&mut self, id: ItemId, kind: ItemKind) -> u32 {
        let random = &mut self.random;
        *self.due.entry(id).or_insert_with(|| match kind {
            ItemKind::MayWake if random.below(self.wake_odds) > 0 => u32::MAX,
            ItemKind::Wake | ItemKind::MayWake if self.wake_together => 0,
            ItemKind::Crash(_) | ItemKind::Election => self.step + random.below(self.length),
            _ => self.step + any_scale(random, self.length) - 1,
        })
    }
}

impl Picker for Adversary {
    fn toss(&mut self, outcomes: usize) -> usize {
        if outcomes == 1 { 0 } else { self.random.below(outcomes as u32) as usize }
    }

    fn loses(&mut self, link: (NodeId, NodeId)) -> bool {
        let Losses { onset, odds, focus, failed } = &mut self.losses;
        let has_failed = failed.contains(&link);
        let ends = [link.0, link.1];
        let is_near = focus.is_some_and(|focus| ends.contains(&focus));
        let odds = odds[if has_failed { 0 } else { 2 - usize::from(is_near) }];
        let is_lost = self.step > *onset && self.random.below(odds) == 0;
        if is_lost && !has_failed {
            failed.push(link);
            focus.get_or_insert(ends[self.random.below(2) as usize]);
        }
        is_lost
    }
}

/// The moves of a later class go first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Unwanted,
    /// Its step has not come, but it need not wait once all is quiet.
    Early,
    Ordinary,
    Due,
}

fn is_further_fault(kind: ItemKind) -> bool {
    matches!(kind, ItemKind::CrashedByAdversary | ItemKind::Restart | ItemKind::Copy(_))
}
