//! Where one move can lead: the coins fall, and then the adversary picks what is lost.
//!
//! The search spends its time here. The `inline` attributes, with those in `state.rs` and the
//! store, gain it a tenth in wasm.

use super::moves::Model;
use super::state::{BY_ADVERSARY, Item, ItemId, ItemKind, State};
use super::transition_cache::{Effect, ReactionId};
use crate::engine::{Fault, NEVER, NodeId, Target};

/// What becomes of a message as it is sent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Travels,
    Dropped,
    /// Its link or its receiver is down permanently.
    Unreachable,
}

/// The first choice in which a successor differs from the one before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fork {
    Move,
    Coins,
    Losses,
}

pub struct Successor<'a> {
    pub state: &'a State,
    pub effect: &'a Effect,
    /// One for each message in `effect`.
    pub fates: &'a [Fate],
    pub fork: Fork,
}

/// Picks one of a move's successors.
pub trait Picker {
    fn toss(&mut self, outcomes: usize) -> usize;
    /// Whether a message that may be lost on this link is.
    fn loses(&mut self, link: (NodeId, NodeId)) -> bool;
}

/// Room to work in, kept from move to move.
#[derive(Default)]
pub struct Successors {
    next: State,
    fates: Vec<Fate>,
}

impl Successors {
    /// Shows `visit` each successor of each move for as long as it returns true, and says whether
    /// it did.
    pub fn each(
        &mut self,
        model: &mut Model,
        state: &State,
        moves: &[ItemId],
        visit: &mut impl FnMut(&Model, Successor) -> bool,
    ) -> bool {
        self.next.nodes.clone_from(&state.nodes);
        for &chosen in moves {
            if !self.each_of_move(model, state, chosen, visit) {
                return false;
            }
            // A move changes only its own node.
            let node = model.cache.items[chosen].node as usize;
            self.next.nodes[node] = state.nodes[node];
        }
        true
    }

    fn each_of_move(
        &mut self,
        model: &mut Model,
        state: &State,
        chosen: ItemId,
        visit: &mut impl FnMut(&Model, Successor) -> bool,
    ) -> bool {
        let Some(reaction) = model.reaction(state, chosen) else {
            return self.unheard(model, state, chosen, visit);
        };
        let mut fork = Fork::Move;
        for toss in 0..model.cache[reaction].effects.len() {
            let Effect { sent, state: after, .. } = &model.cache[reaction].effects[toss];
            if model.is_past_last_term(*after) {
                continue;
            }
            self.fates.clear();
            for &message in sent {
                self.fates.push(model.natural_fate(state, message));
            }
            loop {
                self.build(model, state, chosen, (reaction, toss));
                let effect = &model.cache[reaction].effects[toss];
                if !visit(model, Successor { state: &self.next, effect, fates: &self.fates, fork })
                {
                    return false;
                }
                if !(model.has_faults && model.next_losses(state, &effect.sent, &mut self.fates)) {
                    break;
                }
                fork = Fork::Losses;
            }
            fork = Fork::Coins;
        }
        true
    }

    /// Shows `visit` the one successor that `picker` picks, and says whether there is such a one.
    pub fn one(
        &mut self,
        model: &mut Model,
        state: &State,
        chosen: ItemId,
        picker: &mut dyn Picker,
        visit: &mut dyn FnMut(&Model, Successor) -> bool,
    ) -> bool {
        self.next.nodes.clone_from(&state.nodes);
        let Some(reaction) = model.reaction(state, chosen) else {
            return self.unheard(model, state, chosen, visit);
        };
        let toss = picker.toss(model.cache[reaction].effects.len());
        let Effect { sent, state: after, .. } = &model.cache[reaction].effects[toss];
        if model.is_past_last_term(*after) {
            return false;
        }
        self.fates.clear();
        self.fates.extend(sent.iter().map(|&message| model.natural_fate(state, message)));
        if model.has_faults {
            model.pick_losses(state, sent, &mut self.fates, picker);
        }
        self.build(model, state, chosen, (reaction, toss));
        let effect = &model.cache[reaction].effects[toss];
        visit(model, Successor { state: &self.next, effect, fates: &self.fates, fork: Fork::Move })
    }

    /// The only successor of a move that no handler hears.
    #[inline(never)]
    fn unheard(
        &mut self,
        model: &mut Model,
        state: &State,
        chosen: ItemId,
        visit: &mut dyn FnMut(&Model, Successor) -> bool,
    ) -> bool {
        let Item { node, kind } = model.cache.items[chosen];
        match kind {
            ItemKind::NextRound => model.next_round(state, &mut self.next),
            ItemKind::ArrivesEarly(message) => model.arrive_early(state, message, &mut self.next),
            _ => {
                self.take(state, chosen);
                model.record(&mut self.next, Item { node, kind }, false);
            }
        }
        let effect = &Effect::default();
        visit(model, Successor { state: &self.next, effect, fates: &[], fork: Fork::Move })
    }

    /// Makes the successor with this toss, and with the fates as they stand.
    #[inline(always)]
    fn build(
        &mut self,
        model: &mut Model,
        state: &State,
        chosen: ItemId,
        (reaction, toss): (ReactionId, usize),
    ) {
        let Item { node, kind } = model.cache.items[chosen];
        self.take(state, chosen);
        let effect = &model.cache[reaction].effects[toss];
        model.apply(&mut self.next, node, effect, &self.fates);
        if model.staggered
            || model.has_faults
            || matches!(kind, ItemKind::Start | ItemKind::Copy(_))
        {
            for (at, _) in self.fates.iter().enumerate().filter(|fate| *fate.1 == Fate::Dropped) {
                model.spend_failure(&mut self.next, model.cache[reaction].effects[toss].sent[at]);
            }
            model.record(&mut self.next, Item { node, kind }, true);
        }
    }

    /// Starts from the items of `state`, without the oldest copy of `chosen`.
    #[inline(always)]
    fn take(&mut self, state: &State, chosen: ItemId) {
        let items = &mut self.next.items;
        while items.len() < state.items.len() {
            items.push(chosen);
        }
        let mut from = state.items.iter();
        let mut kept = 0;
        // Neither loop may look like a plain copy, which in wasm is a slow call for so few words.
        let slots = &mut items[..state.items.len()];
        let zero = std::hint::black_box(0);
        while let Some(&id) = from.next().filter(|&&id| id != chosen) {
            slots[kept] = id;
            kept += 1;
        }
        let after = from.as_slice();
        for (slot, &id) in slots[kept..].iter_mut().zip(after) {
            *slot = id | zero;
        }
        items.truncate(kept + after.len());
    }
}

impl Model {
    /// What the move's node does with it, if a handler hears it.
    #[inline(always)]
    fn reaction(&mut self, state: &State, chosen: ItemId) -> Option<ReactionId> {
        let item = self.cache.items[chosen];
        if !self.hears(state, item) {
            return None;
        }
        let input = if let ItemKind::Copy(message) = item.kind { message } else { chosen };
        Some(self.cache.to(state.nodes[item.node as usize], input))
    }

    /// Whether the move calls one of the node's handlers.
    fn hears(&self, state: &State, Item { node, kind }: Item) -> bool {
        match kind {
            ItemKind::Message { .. }
            | ItemKind::Timer(_)
            | ItemKind::Copy(_)
            | ItemKind::Election => !self.is_down(state, node),
            ItemKind::Restart | ItemKind::NextRound | ItemKind::ArrivesEarly(_) => false,
            ItemKind::Recovery(_) => true,
            ItemKind::Crash(_) | ItemKind::CrashedByAdversary => false,
            _ => {
                let able = self.cache.local(state.nodes[node as usize]).can_start
                    && !self.is_down(state, node);
                able && self.instance.deposed != Some(node)
            }
        }
    }

    #[inline(always)]
    fn apply(&self, next: &mut State, node: NodeId, effect: &Effect, fates: &[Fate]) {
        let items = &self.cache.items;
        next.nodes[node as usize] = effect.state;
        let sent = if self.is_timed { &effect.later } else { &effect.sent };
        for (&message, &fate) in sent.iter().zip(fates) {
            if fate == Fate::Travels {
                items.insert(next, message);
            }
        }
        if let Some(won) = effect.won.filter(|won| !next.items.contains(won)) {
            items.insert(next, won);
        }
        if !effect.stopped.is_empty() {
            next.items.retain(|&id| !effect.stopped.contains(&items.when_due(id)));
        }
        for &timer in &effect.started {
            items.insert(next, timer);
        }
    }

    /// Records starters and crashes, after a move that the node `heard` or did not.
    #[inline(never)]
    fn record(&mut self, next: &mut State, Item { node, kind }: Item, heard: bool) {
        let competes = self.only_starters_compete();
        let items = &mut self.cache.items;
        let faults = self.instance.faults.all();
        match kind {
            ItemKind::Copy(_) => items.add(next, 0, ItemKind::Copied),
            ItemKind::Restart => {
                items.add(next, 0, ItemKind::Restarted);
                items.add(next, node, ItemKind::Recovery(BY_ADVERSARY));
            }
            ItemKind::Start if node + 1 < self.setup.nodes() => {
                items.add(next, node + 1, ItemKind::Start)
            }
            ItemKind::Wake | ItemKind::MayWake if heard => {
                items.remove(next, &|item| item.kind == ItemKind::NobodyAwake);
                if competes {
                    items.add(next, node, ItemKind::Started);
                }
            }
            ItemKind::Crash(at) if faults[at as usize].until != NEVER => {
                items.add(next, node, ItemKind::Recovery(at));
            }
            ItemKind::Crash(_) | ItemKind::CrashedByAdversary => {
                let stays = |kind| {
                    matches!(
                        kind,
                        ItemKind::Start
                            | ItemKind::Failed(_)
                            | ItemKind::NobodyAwake
                            | ItemKind::Won(_)
                            | ItemKind::Restarted
                            | ItemKind::Copied
                    )
                };
                items.remove(next, &|item| item.node == node && !stays(item.kind));
                items.add(
                    next,
                    node,
                    if kind == ItemKind::CrashedByAdversary { kind } else { ItemKind::Dead },
                );
                // What it knew no longer matters, and forgetting it lets more states coincide.
                next.nodes[node as usize] = self.cache.initial[node as usize];
            }
            ItemKind::Recovery(at)
                if faults.get(at as usize + 1).is_some_and(|f| f.target == Target::Node(node)) =>
            {
                items.add(next, node, ItemKind::Crash(at + 1));
            }
            _ => {}
        }
        if self.staggered && !self.cache.local(next.nodes[node as usize]).can_start {
            self.let_wakes_lapse(next, node);
        }
    }

    /// A wake-up may come now, to no effect. It stays possible only if it could ever matter again.
    fn let_wakes_lapse(&mut self, next: &mut State, node: NodeId) {
        let items = &mut self.cache.items;
        let restarts = self.behaviour.restarts;
        let before = next.items.len();
        let wake = |item: Item| {
            item.node == node && matches!(item.kind, ItemKind::Wake | ItemKind::MayWake)
        };
        if items.remove(next, &wake) && restarts {
            (next.items.len()..before).for_each(|_| items.add(next, node, ItemKind::MayWake));
        }
    }

    /// A message's sender and receiver.
    pub fn ends(&self, message: ItemId) -> (NodeId, NodeId) {
        match self.cache.items[message] {
            Item { node, kind: ItemKind::Message { from, .. } } => (from, node),
            Item { node, .. } => (node, node),
        }
    }

    /// The same, lower first.
    pub fn link(&self, message: ItemId) -> (NodeId, NodeId) {
        let (from, to) = self.ends(message);
        (from.min(to), from.max(to))
    }

    /// Whether nothing ever gets from one node to the other.
    pub fn is_cut(&self, from: NodeId, to: NodeId) -> bool {
        let down =
            |target| self.instance.faults.during(target, 0, 0).is_some_and(Fault::lasts_throughout);
        down(Target::link(from, to)) || down(Target::OneWay(from, to))
    }

    /// Whether the scenario has a node down for the whole run.
    pub fn is_always_down(&self, node: NodeId) -> bool {
        self.instance.faults.during(Target::Node(node), 0, 0).is_some_and(Fault::lasts_throughout)
    }

    fn is_unreliable(&self, message: ItemId) -> bool {
        let (from, to) = self.ends(message);
        self.may_lose(from, to)
    }

    /// The scenario has the link fail at some time, so it may lose a message at no cost.
    pub fn may_lose(&self, from: NodeId, to: NodeId) -> bool {
        let fails = |target| self.instance.faults.during(target, 0, NEVER).is_some();
        self.conditions.loses || fails(Target::link(from, to)) || fails(Target::OneWay(from, to))
    }

    fn natural_fate(&self, state: &State, message: ItemId) -> Fate {
        let unreachable = self.has_faults && {
            let (from, to) = self.ends(message);
            self.is_cut(from, to) || self.is_gone(state, to)
        };
        if unreachable { Fate::Unreachable } else { Fate::Travels }
    }

    fn spend_failure(&mut self, next: &mut State, message: ItemId) {
        let link = self.link(message);
        let mark = self.cache.items.id(link.0, ItemKind::Failed(link.1));
        if !self.is_unreliable(message) && !next.items.contains(&mark) {
            self.cache.items.insert(next, mark);
        }
    }

    fn failed_links(&self, state: &State) -> smallvec::SmallVec<[(NodeId, NodeId); 8]> {
        let mut failed = smallvec::SmallVec::new();
        for item in self.cache.items.of(state) {
            if let ItemKind::Failed(far) = item.kind {
                failed.push((item.node, far));
            }
        }
        failed
    }

    /// Asks `picker` about each loss that is affordable.
    fn pick_losses(
        &self,
        state: &State,
        sent: &[ItemId],
        fates: &mut [Fate],
        picker: &mut dyn Picker,
    ) {
        let mut failed = self.failed_links(state);
        for (&message, fate) in sent.iter().zip(fates).filter(|entry| *entry.1 == Fate::Travels) {
            let link = self.link(message);
            let paid = self.is_unreliable(message) || failed.contains(&link);
            if (paid || failed.len() < self.options.failures as usize) && picker.loses(link) {
                *fate = Fate::Dropped;
                if !paid {
                    failed.push(link);
                }
            }
        }
    }

    /// Turns `fates` on to the next affordable set of losses, in counting order.
    fn next_losses(&self, state: &State, sent: &[ItemId], fates: &mut [Fate]) -> bool {
        let mut failed = self.failed_links(state);
        let mut last_droppable = None;
        for (at, &message) in sent.iter().enumerate() {
            let link = self.link(message);
            let paid = self.is_unreliable(message) || failed.contains(&link);
            match fates[at] {
                Fate::Travels if paid || failed.len() < self.options.failures as usize => {
                    last_droppable = Some(at);
                }
                Fate::Dropped if !paid => failed.push(link),
                _ => {}
            }
        }
        let Some(at) = last_droppable else { return false };
        fates[at] = Fate::Dropped;
        for later in fates[at + 1..].iter_mut().filter(|fate| **fate == Fate::Dropped) {
            *later = Fate::Travels;
        }
        true
    }
}
