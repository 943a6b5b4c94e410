//! The random choices of one run of an election with terms.
//!
//! Some timer can always expire there, so priorities never hold a message back for long. Two
//! leaders in a term take a network that stays split for a while, and a restart at the worst
//! moment. So links are blocked for many steps at a time, as Jepsen's nemesis blocks them.

use super::strategy::{Strategy, any_scale};
use crate::drivers::explorer::model::moves::{Model, Moves};
use crate::drivers::explorer::model::state::{Item, ItemId, ItemKind, State};
use crate::drivers::explorer::model::successors::Picker;
use crate::engine::NodeId;
use crate::engine::rng::Random;

/// How likely a delivery is to come next. The other weights stand beside this one.
const DELIVERY: u32 = 64;
/// A heartbeat seldom changes anything.
const HEARTBEAT: u32 = 2;
const FAULT: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Link {
    Open,
    /// Its messages wait.
    Held,
    /// It loses what is sent, if the search allows that.
    Lossy,
}

pub struct Nemesis {
    random: Random,
    nodes: u32,
    /// Each node's side of the split.
    sides: Vec<u32>,
    /// What links between the sides do.
    blocked: Link,
    /// One in so many steps makes a new split.
    split_odds: u32,
    /// The weights of a time-out, a copy, and a restart of the node that has just moved.
    timeout: u32,
    copy: u32,
    restart: u32,
    /// Only a node that leads restarts.
    restarts_leaders: bool,
    last_moved: NodeId,
}

impl Nemesis {
    pub fn new(mut random: Random, model: &Model) -> Self {
        let nodes = model.setup.nodes();
        let mut nemesis = Self {
            nodes,
            sides: Vec::new(),
            blocked: Link::Open,
            split_odds: nodes + random.below(4 * nodes),
            timeout: any_scale(&mut random, DELIVERY / 2),
            copy: any_scale(&mut random, DELIVERY),
            restart: any_scale(&mut random, DELIVERY),
            restarts_leaders: random.below(2) == 0,
            last_moved: 0,
            random,
        };
        nemesis.split();
        nemesis
    }

    fn split(&mut self) {
        self.sides = (0..self.nodes).map(|_| self.random.below(2)).collect();
        self.blocked = if self.random.below(2) == 0 { Link::Held } else { Link::Lossy };
    }

    fn link(&self, (a, b): (NodeId, NodeId)) -> Link {
        if self.sides[a as usize] == self.sides[b as usize] { Link::Open } else { self.blocked }
    }

    fn weight(&self, model: &Model, state: &State, id: ItemId) -> u32 {
        let Item { node, kind } = model.cache.items[id];
        let leads = model.cache.local(state.nodes[node as usize]).leads;
        let is_held = |message| {
            let link = self.link(model.ends(message));
            link == Link::Held || link == Link::Lossy && !model.conditions.loses
        };
        match kind {
            ItemKind::Message { .. } if is_held(id) => 0,
            ItemKind::Copy(message) if is_held(message) => 0,
            ItemKind::Copy(_) => self.copy,
            ItemKind::Timer(_) if leads => HEARTBEAT,
            ItemKind::Timer(_) => self.timeout,
            ItemKind::Restart if self.restarts_leaders => DELIVERY * u32::from(leads),
            ItemKind::Restart if node == self.last_moved => self.restart,
            ItemKind::Restart => 0,
            ItemKind::Crash(_) | ItemKind::CrashedByAdversary => FAULT,
            _ => DELIVERY,
        }
    }
}

impl Strategy for Nemesis {
    fn choose(&mut self, model: &Model, state: &State, moves: &Moves) -> Option<usize> {
        if moves.items.is_empty() {
            return None;
        }
        if self.random.below(self.split_odds) == 0 {
            self.split();
        }
        let total: u32 = moves.items.iter().map(|&id| self.weight(model, state, id)).sum();
        let mut left = self.random.below(total.max(1));
        let is_drawn = |&id: &ItemId| match left.checked_sub(self.weight(model, state, id)) {
            Some(rest) => {
                left = rest;
                false
            }
            None => true,
        };
        let at = moves.items.iter().position(is_drawn).unwrap_or(0);
        let Item { node, kind } = model.cache.items[moves.items[at]];
        self.last_moved = node;
        // What a node has forgotten shows when it meets other nodes than before.
        if kind == ItemKind::Restart {
            self.split();
        }
        Some(at)
    }
}

impl Picker for Nemesis {
    fn toss(&mut self, outcomes: usize) -> usize {
        self.random.below(outcomes as u32) as usize
    }

    fn loses(&mut self, link: (NodeId, NodeId)) -> bool {
        self.link(link) == Link::Lossy
    }
}
