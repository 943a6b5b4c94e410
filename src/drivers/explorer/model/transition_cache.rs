//! What each node does with each input, asked of the protocol once and then remembered.

use super::state::{Item, ItemId, ItemKind, Items};
use crate::engine::transitions::{Input, StateId, Transitions};
use crate::engine::{Coins, Instance, NodeId, Pending, Role, Setup, Tick, Timing};
use rustc_hash::FxHashMap;

/// The most ways that the coins may fall in one step.
pub const MAX_TOSSES: usize = 4096;

/// A toss with more outcomes than this may be the draw of a time-out.
const FEW_OUTCOMES: u32 = 8;
/// A step of a program takes a fraction of the time of a transition.
const STEPS_PER_TRANSITION: u64 = 8;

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
    /// Where time is counted: what stands in a state for each of `sent`, and then of `timers`.
    pub later: Vec<ItemId>,
}

impl Effect {
    /// Whether the rest of the network could not tell the two apart.
    pub fn looks_like(&self, other: &Self) -> bool {
        self.sent == other.sent && self.timers == other.timers && self.coins == other.coins
    }

    /// Whether they differ only in how long a timer is set for, where that does not matter.
    fn is_equivalent(&self, other: &Self) -> bool {
        let slot = |timer: &(ItemId, Tick)| timer.0;
        self.state == other.state
            && self.sent == other.sent
            && self.later == other.later
            && self.timers.iter().map(slot).eq(other.timers.iter().map(slot))
    }
}

/// What a toss with many outcomes was seen to decide.
#[derive(PartialEq, Eq)]
enum Influence {
    Nothing,
    OnlyTimeouts,
    More,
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
    /// The most ticks that a message takes, where time is counted.
    message_ticks: Option<Tick>,
    /// Of a toss with many outcomes, only a few are tried. That proves nothing, but suits the hunt.
    pub samples_tosses: bool,
    bytes: usize,
}

fn key(state: StateId, input: ItemId) -> u64 {
    u64::from(state) << 32 | u64::from(input)
}

impl TransitionCache {
    pub fn new(transitions: Box<dyn Transitions>, setup: &Setup, instance: &Instance) -> Self {
        let mut cache = Self {
            transitions,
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
            message_ticks: match setup.spec().timing {
                Timing::Rounds => Some(1),
                Timing::Timely => Some(setup.delay.max.into()),
                _ => None,
            },
            samples_tosses: false,
            bytes: 0,
        };
        for node in 0..setup.nodes() {
            let state = cache.transitions.initial(node);
            cache.note_state(state);
            cache.initial.push(state);
        }
        cache
    }

    pub fn is_timed(&self) -> bool {
        self.message_ticks.is_some()
    }

    /// Every state of a node that has been seen.
    pub fn states(&self) -> impl Iterator<Item = StateId> {
        0..self.locals.len() as StateId
    }

    /// The term that nodes have before the first election. A program chooses that number itself.
    pub fn term_before_first(&mut self) -> u64 {
        let mut latest = 0;
        for state in self.initial.clone() {
            let term = self.local(state).term.unwrap_or_else(|| {
                // A program has no fields until it wakes, and it may hold an election at once.
                let step = self.transitions.step(state, Input::Wake, &[]);
                self.note_state(step.state);
                let woken = self.local(step.state).term.unwrap_or(0);
                woken.saturating_sub(u64::from(!step.sent.is_empty()))
            });
            latest = latest.max(term);
        }
        latest
    }

    pub fn reactions(&self) -> ReactionId {
        self.all.len() as ReactionId
    }

    pub fn local(&self, state: StateId) -> &Local {
        &self.locals[state as usize]
    }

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
            ItemKind::Election => Input::Election,
            _ => Input::Wake,
        };
        let effects = match self.directions.as_ref().and_then(|ways| ways.fixed(0, node)) {
            Some(way) => vec![self.effect(node, state, input, &[way]).0],
            None => self.every_effect(node, state, input),
        };
        let id = self.all.len() as ReactionId;
        self.all.push(Reaction { state, input: item, effects });
        self.ids.insert(key(state, item), id);
        self.locals[state as usize].reactions.push(id);
        id
    }

    /// The effect of each way that the coins can fall. A random time-out is only one way.
    fn every_effect(&mut self, node: NodeId, state: StateId, input: Input) -> Vec<Effect> {
        let mut effects: Vec<Effect> = Vec::with_capacity(1);
        let mut coins = Vec::new();
        // A fraction takes two tosses, and the second is too fine to change a time-out.
        let mut skipped_a_toss = false;
        let mut drew_a_timeout = false;
        for _ in 0..MAX_TOSSES {
            let (effect, options) = self.effect(node, state, input, &coins);
            coins.clone_from(&effect.coins);
            // Counts on to the next outcomes, from the last toss back.
            while let Some(coin) = coins.pop() {
                let options = options[coins.len()];
                let has_many = options > FEW_OUTCOMES;
                if has_many && self.samples_tosses && !self.is_timed() && !effect.timers.is_empty()
                {
                    // It is most likely a time-out, and the hunt has no time to make sure.
                    continue;
                }
                if has_many && coin == 0 {
                    match self.influence((node, state, input), &effect, coins.len(), options) {
                        Influence::OnlyTimeouts => {
                            drew_a_timeout = true;
                            continue;
                        }
                        Influence::Nothing if options as usize > MAX_TOSSES => {
                            skipped_a_toss = true;
                            continue;
                        }
                        Influence::Nothing | Influence::More => {}
                    }
                }
                let stride = if has_many && self.samples_tosses { (options - 1) / 3 } else { 1 };
                if let Some(next) = coin.checked_add(stride).filter(|&next| next < options) {
                    coins.push(next);
                    break;
                }
            }
            if !effects.last().is_some_and(|last| effect.is_equivalent(last)) {
                effects.push(effect);
            }
            if coins.is_empty() {
                self.overflowed |= skipped_a_toss && !drew_a_timeout;
                return effects;
            }
        }
        self.overflowed = true;
        effects
    }

    /// Tries a toss that fell 0 in `first` at its middle and its last outcome.
    fn influence(
        &mut self,
        (node, state, input): (NodeId, StateId, Input),
        first: &Effect,
        toss: usize,
        options: u32,
    ) -> Influence {
        let mut influence = Influence::Nothing;
        for outcome in [options / 2, options - 1] {
            let mut coins = first.coins.clone();
            coins[toss] = outcome;
            let (other, _) = self.effect(node, state, input, &coins);
            if !other.is_equivalent(first) {
                return Influence::More;
            }
            if other.timers != first.timers {
                influence = Influence::OnlyTimeouts;
            }
        }
        influence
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
        self.work += step.work / STEPS_PER_TRANSITION;
        self.note_state(step.state);
        let before = &self.locals[state as usize];
        let after = &self.locals[step.state as usize];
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
        if let Some(ticks) = self.message_ticks {
            let sent = effect.sent.iter().map(|&message| (message, ticks));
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
        let before = running(before);
        let after = running(effect.state);
        let last_set = |timer| effect.timers.iter().rposition(|set| set.0 == timer);
        let stops = |&timer: &ItemId| !after.contains(&timer) || last_set(timer).is_some();
        effect.stopped = before.into_iter().filter(stops).collect();
        let in_state =
            |at: usize| effect.later.get(effect.sent.len() + at).unwrap_or(&effect.timers[at].0);
        effect.started = after.into_iter().filter_map(last_set).map(|at| *in_state(at)).collect();
    }

    fn note_state(&mut self, state: StateId) {
        if state as usize == self.locals.len() {
            let status = self.transitions.status(state);
            let failed = self.transitions.has_failed(state);
            self.failures_seen |= failed;
            self.locals.push(Local {
                leads: status.role == Role::Leader,
                can_start: status.can_start,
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

    fn index(&self, id: ReactionId) -> &Reaction {
        &self.all[id as usize]
    }
}
