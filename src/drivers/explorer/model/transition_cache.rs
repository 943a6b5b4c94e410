//! What each node does with each input, asked of the protocol once and then remembered.

use super::state::{Item, ItemId, ItemKind, Items};
use crate::engine::transitions::{Input, StateId, Transitions};
use crate::engine::{Algorithm, Coins, Instance, NodeId, Pending, Role, Setup, Tick, Timing};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The most ways that the coins may fall in one step.
pub const MAX_TOSSES: usize = 4096;

pub type ReactionId = u32;

/// One input to one state of a node.
pub struct Reaction {
    pub state: StateId,
    pub input: ItemId,
    /// One for each way that the coins can fall.
    pub effects: Vec<Effect>,
}

#[derive(Default)]
pub struct Effect {
    pub state: StateId,
    pub sent: Vec<ItemId>,
    pub timers: Vec<(ItemId, Tick)>,
    /// The timers that no longer run, or are set again; and what then stands in a state for those
    /// that are set.
    pub stopped: Vec<ItemId>,
    pub started: Vec<ItemId>,
    pub coins: Vec<u32>,
    /// The record of a term that the node has just won.
    pub won: Option<ItemId>,
    /// In lock-step rounds: what stands in a state for each of `sent`, and then of `timers`.
    pub later: Vec<ItemId>,
}

impl Effect {
    /// Whether the rest of the network could not tell the two apart.
    pub fn looks_like(&self, other: &Self) -> bool {
        self.sent == other.sent && self.timers == other.timers && self.coins == other.coins
    }

    /// Whether they differ only in how long a timer is set for, where that does not matter.
    fn is_equivalent(&self, other: &Self) -> bool {
        let timers = |effect: &Self| Vec::from_iter(effect.timers.iter().map(|timer| timer.0));
        (self.state, &self.sent, &self.later) == (other.state, &other.sent, &other.later)
            && timers(self) == timers(other)
    }
}

/// What is known of one state of a node.
pub struct Local {
    pub leads: bool,
    pub can_start: bool,
    pub failed: bool,
    pub term: Option<u64>,
    pub reactions: Vec<ReactionId>,
}

/// What most protocols never do. The search counts on that until it sees otherwise.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Behaviour {
    /// A node that could not start became able to.
    pub restarts: bool,
    /// A leader stepped down.
    pub resigns: bool,
    /// A message that was declared to commute failed its audit.
    pub misdeclares: bool,
}

pub struct TransitionCache {
    pub transitions: Box<dyn Transitions>,
    pub items: Items,
    /// Each node's first state.
    pub initial: Vec<StateId>,
    pub behaviour: Behaviour,
    /// Some reaction was cut off at [`MAX_TOSSES`].
    pub overflowed: bool,
    /// Some node has been seen to end its run with an error.
    pub failures_seen: bool,
    /// Some node has been seen to win a term.
    pub terms_seen: bool,
    /// What handlers have reported, and the search has not yet counted.
    pub work: u64,
    all: Vec<Reaction>,
    ids: FxHashMap<u64, ReactionId>,
    /// By input: the state that it last met, which it mostly meets next too, and its reaction.
    latest: Vec<(StateId, ReactionId)>,
    locals: Vec<Local>,
    /// Tosses that belong to a node, and so stay fixed in any order of events.
    directions: Option<Coins>,
    in_rounds: bool,
    bytes: usize,
}

#[inline(always)]
fn key(state: StateId, input: ItemId) -> u64 {
    u64::from(state) << 32 | u64::from(input)
}

impl TransitionCache {
    pub fn new(algorithm: &Algorithm, setup: &Arc<Setup>, instance: &Instance) -> Self {
        let mut cache = Self {
            transitions: algorithm.transitions(setup, instance.clone()),
            items: Items::new(setup.fifo),
            initial: Vec::new(),
            behaviour: Behaviour::default(),
            overflowed: false,
            failures_seen: false,
            terms_seen: false,
            work: 0,
            all: Vec::new(),
            ids: FxHashMap::default(),
            latest: Vec::new(),
            locals: Vec::new(),
            directions: matches!(instance.coins, Coins::Clockwise(_))
                .then(|| instance.coins.clone()),
            in_rounds: setup.spec().timing == Timing::Rounds,
            bytes: 0,
        };
        for node in 0..setup.nodes() {
            let state = cache.transitions.initial(node);
            cache.note_state(state);
            cache.initial.push(state);
        }
        cache
    }

    pub fn reactions(&self) -> ReactionId {
        self.all.len() as ReactionId
    }

    #[inline(always)]
    pub fn local(&self, state: StateId) -> &Local {
        &self.locals[state as usize]
    }

    #[inline(always)]
    pub fn to(&mut self, state: StateId, input: ItemId) -> ReactionId {
        match self.latest.get(input as usize) {
            Some(&(same, reaction)) if same == state => reaction,
            _ => self.look_up(state, input),
        }
    }

    #[inline(never)]
    fn look_up(&mut self, state: StateId, input: ItemId) -> ReactionId {
        let known = self.ids.get(&key(state, input)).copied();
        let reaction = known.unwrap_or_else(|| self.learn(state, input));
        while self.latest.len() <= input as usize {
            self.latest.push((StateId::MAX, 0));
        }
        self.latest[input as usize] = (state, reaction);
        reaction
    }

    #[inline(never)]
    fn learn(&mut self, state: StateId, item: ItemId) -> ReactionId {
        let Item { node, kind } = self.items[item];
        let input = match kind {
            ItemKind::Message { arrival_port, message, .. } => {
                Input::Message { arrival_port, message }
            }
            ItemKind::Timer(timer) => Input::Timeout(timer),
            ItemKind::Recovery(_) => Input::Recovery,
            _ => Input::Wake,
        };
        let fixed = self.directions.as_ref().and_then(|directions| directions.fixed(0, node));
        let (mut coins, mut effects) = (Vec::from_iter(fixed), Vec::with_capacity(1));
        for tried in 1.. {
            let (effect, tosses) = self.effect(node, state, input, &coins);
            coins.clone_from(&effect.coins);
            // A random time-out must not multiply the states.
            if !effects.last().is_some_and(|last| effect.is_equivalent(last)) {
                effects.push(effect);
            }
            let turnable = (0..tosses.len()).rfind(|&toss| coins[toss] + 1 < tosses[toss]);
            let Some(toss) = turnable.filter(|_| fixed.is_none()) else { break };
            if tried == MAX_TOSSES {
                self.overflowed = true;
                break;
            }
            coins.truncate(toss + 1);
            coins[toss] += 1;
        }
        let id = self.all.len() as ReactionId;
        self.all.push(Reaction { state, input: item, effects });
        self.ids.insert(key(state, item), id);
        self.locals[state as usize].reactions.push(id);
        id
    }

    /// One effect, and how many options each of its tosses had.
    fn effect(
        &mut self,
        node: NodeId,
        state: StateId,
        input: Input,
        coins: &[u32],
    ) -> (Effect, Vec<u32>) {
        let step = self.transitions.step(state, input, coins);
        self.work += step.work;
        self.note_state(step.state);
        let (before, after) = (&self.locals[state as usize], &self.locals[step.state as usize]);
        self.behaviour.restarts |= !before.can_start && after.can_start;
        self.behaviour.resigns |= before.leads && !after.leads;
        let won =
            after.term.filter(|_| after.leads && (!before.leads || before.term != after.term));
        self.terms_seen |= won.is_some();

        let mut effect = Effect { state: step.state, coins: coins.into(), ..Effect::default() };
        effect.coins.resize(step.tosses.len(), 0);
        for sent in step.sent {
            let kind = ItemKind::Message {
                from: node,
                arrival_port: sent.arrival_port,
                message: sent.message,
            };
            effect.sent.push(self.items.id(sent.to, kind));
        }
        for (timer, ticks) in step.timers {
            effect.timers.push((self.items.id(node, ItemKind::Timer(timer)), *ticks.end()));
        }
        effect.won = won.map(|term| self.items.id(node, ItemKind::Won(term)));
        if self.in_rounds {
            let sent = effect.sent.iter().map(|&message| (message, 1));
            for (due, ticks) in sent.chain(effect.timers.iter().copied()) {
                effect
                    .later
                    .push(self.items.id(self.items[due].node, ItemKind::Later(due, ticks.max(1))));
            }
        }
        self.note_timers(node, state, &mut effect);
        self.bytes += 320 + 8 * effect.sent.len() + 32 * effect.timers.len();
        (effect, step.tosses)
    }

    fn note_timers(&mut self, node: NodeId, before: StateId, effect: &mut Effect) {
        let mut running = |state| -> Vec<ItemId> {
            let timers = self.transitions.running(state).iter();
            timers.map(|&timer| self.items.id(node, ItemKind::Timer(timer))).collect()
        };
        let (before, after) = (running(before), running(effect.state));
        let last_set = |timer| effect.timers.iter().rposition(|set| set.0 == timer);
        let stops = |&timer: &ItemId| !after.contains(&timer) || last_set(timer).is_some();
        effect.stopped = before.into_iter().filter(stops).collect();
        let in_state =
            |at: usize| effect.later.get(effect.sent.len() + at).unwrap_or(&effect.timers[at].0);
        effect.started = after.into_iter().filter_map(last_set).map(|at| *in_state(at)).collect();
    }

    fn note_state(&mut self, state: StateId) {
        if state as usize == self.locals.len() {
            let (status, failed) =
                (self.transitions.status(state), self.transitions.has_failed(state));
            let (leads, can_start) = (status.role == Role::Leader, status.can_start);
            self.failures_seen |= failed;
            self.locals.push(Local {
                leads,
                can_start,
                failed,
                term: status.term,
                reactions: Vec::new(),
            });
            self.bytes += 96;
        }
    }

    /// Whether `timer` is set long enough to wait for `other`.
    pub fn outlasts(&self, timer: ItemId, other: ItemId) -> bool {
        let Item { node: owner, kind: ItemKind::Timer(name) } = self.items[timer] else {
            return false;
        };
        let Item { node: to, kind } = &self.items[other];
        let pending = match kind {
            ItemKind::Message { from, message, .. } => {
                Pending::Message { from: *from, to: *to, message }
            }
            ItemKind::Timer(name) if other != timer => Pending::Timer(*name),
            _ => return false,
        };
        self.transitions.outlasts(name, owner, pending)
    }

    /// Whether the protocol declares that `input` commutes with all else, and is still believed.
    pub fn commutes(&self, input: ItemId) -> bool {
        !self.behaviour.misdeclares
            && matches!(self.items[input].kind, ItemKind::Message { message, .. }
                if self.transitions.commutes(message))
    }

    /// Whether it sets no timer, and sends only messages that commute wherever they arrive.
    pub fn sends_only_commuting(&self, effect: &Effect) -> bool {
        effect.timers.is_empty()
            && effect.won.is_none()
            && effect.sent.iter().all(|&sent| self.commutes(sent))
    }

    /// Whether `timer` must wait for something that `effect` sends, but not for its `cause`.
    pub fn holds_up(&self, timer: ItemId, cause: ItemId, effect: &Effect) -> bool {
        effect.sent.iter().any(|&sent| self.outlasts(timer, sent)) && !self.outlasts(timer, cause)
    }

    pub fn bytes(&self) -> usize {
        self.bytes + self.items.bytes() + self.transitions.bytes()
    }
}

impl std::ops::Index<ReactionId> for TransitionCache {
    type Output = Reaction;

    #[inline(always)]
    fn index(&self, id: ReactionId) -> &Reaction {
        &self.all[id as usize]
    }
}
