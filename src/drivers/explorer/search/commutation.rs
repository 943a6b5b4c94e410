//! Finds out which messages commute, without taking the protocol's word for it.
//!
//! A message is quiet if handling it sets no timer and sends only messages that are declared to
//! commute. The search guesses that a quiet message may as well be delivered first. The audit then holds it
//! back, past every input that its node has been seen to get afterwards, and checks that both
//! orders send the same and meet in one state. Each state that this passes through needs the same
//! guess in turn, and its inputs count as seen. When a guess fails, whatever relied on it is
//! searched again. The search is complete only once an audit of all of it has found nothing.
//!
//! A declared message may now be sent earlier than others on its link, so it has to commute with
//! those too, and in every state in which it is seen to arrive. If it fails anywhere, the search
//! starts again and ignores the declaration.

use super::store::VertexId;
use crate::drivers::explorer::model::state::{Item, ItemKind};
use crate::drivers::explorer::model::transition_cache::{ReactionId, TransitionCache};

/// Beyond this many guesses, auditing costs more than it is likely to save.
const MAX_GUESSES: usize = 400_000;

struct Guess {
    reaction: ReactionId,
    refuted: bool,
    /// How many of the later state's reactions, and of all timers, it has been checked against.
    reactions_checked: usize,
    timers_checked: usize,
    /// The guesses and the states that stand or fall with it.
    dependants: Vec<u32>,
    users: Vec<VertexId>,
}

#[derive(Default)]
pub struct Audit {
    guesses: Vec<Guess>,
    /// For each reaction: its guess's place plus one, or 0.
    places: Vec<u32>,
    /// The reactions that have been looked through for declared messages.
    reactions_read: ReactionId,
    /// The next guess to check, and how many in a row have needed nothing.
    cursor: usize,
    clean: usize,
    /// States whose guess has failed.
    pub reopened: Vec<VertexId>,
    bytes: usize,
}

impl Audit {
    /// Whether `vertex` may deliver this message and try nothing else, for all that is known yet.
    pub fn rely_on(
        &mut self,
        cache: &TransitionCache,
        reaction: ReactionId,
        vertex: Option<VertexId>,
    ) -> bool {
        let Some(guess) = self.guess(cache, reaction) else { return false };
        self.guesses[guess].users.extend(vertex);
        self.bytes += 8;
        true
    }

    /// The standing guess that a reaction commutes, made now if need be.
    fn guess(&mut self, cache: &TransitionCache, reaction: ReactionId) -> Option<usize> {
        let at = reaction as usize;
        if self.places.len() <= at {
            self.places.resize(at + 1, 0);
        }
        if self.places[at] == 0 {
            if self.guesses.len() == MAX_GUESSES || !is_quiet(cache, reaction) {
                return None;
            }
            self.guesses.push(Guess {
                reaction,
                refuted: false,
                reactions_checked: 0,
                timers_checked: 0,
                dependants: Vec::new(),
                users: Vec::new(),
            });
            self.places[at] = self.guesses.len() as u32;
            self.bytes += 2 * size_of::<Guess>();
        }
        Some(self.places[at] as usize - 1).filter(|&guess| !self.guesses[guess].refuted)
    }

    /// The search has moved on, so every guess needs another look.
    pub fn begin(&mut self) {
        self.clean = 0;
    }

    pub fn is_done(&self, cache: &TransitionCache) -> bool {
        self.guesses.is_empty()
            || self.clean >= self.guesses.len() && self.reactions_read == cache.reactions()
    }

    /// Checks one guess, and returns the work that it took.
    pub fn step(&mut self, cache: &mut TransitionCache) -> u64 {
        if self.reactions_read < cache.reactions() {
            let reaction = self.reactions_read;
            self.reactions_read += 1;
            if cache.commutes(cache[reaction].input) {
                self.clean = 0;
                cache.behaviour.misdeclares |= self.guess(cache, reaction).is_none();
            }
            return 1;
        }
        self.cursor = (self.cursor + 1) % self.guesses.len();
        let at = self.cursor;
        let mut work = 0;
        let timers = self.guesses[at].timers_checked;
        if !self.guesses[at].refuted && !self.holds(cache, at, &mut work) {
            self.refute(cache, at);
            work += 1;
        }
        self.clean = if work == 0 { self.clean + 1 } else { 0 };
        1 + work + (self.guesses[at].timers_checked - timers) as u64 / 8
    }

    fn holds(&mut self, cache: &mut TransitionCache, at: usize, work: &mut u64) -> bool {
        let early = self.guesses[at].reaction;
        if !leaves_timers_alone(cache, early, self.guesses[at].timers_checked) {
            return false;
        }
        self.guesses[at].timers_checked = cache.items.timers.len();
        let message = cache[early].input;
        let after = cache[early].effects[0].state;
        while let Some(&seen) = cache.local(after).reactions.get(self.guesses[at].reactions_checked)
        {
            self.guesses[at].reactions_checked += 1;
            *work += 1;
            let input = cache[seen].input;
            // No guess is made before everyone has started, or while a node may yet recover.
            let past = matches!(cache.items[input].kind, ItemKind::Start | ItemKind::Recovery(_));
            let stays_behind =
                cache.items.queues_behind(input, message) && !cache.commutes(message);
            if !past && !stays_behind && !self.swaps(cache, at, seen) {
                return false;
            }
        }
        true
    }

    /// Whether the input of `seen`, which followed the guess's message, may as well precede it.
    fn swaps(&mut self, cache: &mut TransitionCache, at: usize, seen: ReactionId) -> bool {
        let early = self.guesses[at].reaction;
        let overtaking = cache.to(cache[early].state, cache[seen].input);
        let tosses = cache[seen].effects.len();
        if cache[overtaking].effects.len() != tosses {
            return false;
        }
        for toss in 0..tosses {
            let first = &cache[overtaking].effects[toss];
            if !first.looks_like(&cache[seen].effects[toss]) {
                return false;
            }
            let late = cache.to(first.state, cache[early].input);
            let second = &cache[late].effects[0];
            let meets = second.state == cache[seen].effects[toss].state
                && second.looks_like(&cache[early].effects[0]);
            match meets.then(|| self.guess(cache, late)).flatten() {
                Some(support) if support != at => self.guesses[support].dependants.push(at as u32),
                Some(_) => {}
                None => return false,
            }
            self.bytes += 8;
        }
        true
    }

    fn refute(&mut self, cache: &mut TransitionCache, at: usize) {
        let mut fallen = vec![at as u32];
        while let Some(at) = fallen.pop() {
            let guess = &mut self.guesses[at as usize];
            guess.refuted = true;
            cache.behaviour.misdeclares |= cache.commutes(cache[guess.reaction].input);
            fallen.extend(std::mem::take(&mut guess.dependants));
            self.reopened.extend(std::mem::take(&mut guess.users));
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes + 4 * self.places.capacity()
    }
}

fn is_quiet(cache: &TransitionCache, reaction: ReactionId) -> bool {
    let [effect] = &cache[reaction].effects[..] else { return false };
    let before = cache.local(cache[reaction].state);
    let after = cache.local(effect.state);
    (before.leads, before.can_start, false) == (after.leads, after.can_start, after.failed)
        && cache.sends_only_commuting(effect)
}

/// Early delivery cancels or holds up only the timers that were waiting for the message anyway.
fn leaves_timers_alone(cache: &TransitionCache, reaction: ReactionId, checked: usize) -> bool {
    let reaction = &cache[reaction];
    let items = &cache.items;
    let effect = &reaction.effects[0];
    items.timers[checked..].iter().all(|&timer| {
        let Item { node, kind: ItemKind::Timer(name) } = items[timer] else { return true };
        let runs = |state| cache.transitions.is_running(state, name);
        let toggled =
            node == items[reaction.input].node && runs(reaction.state) != runs(effect.state);
        (!toggled || cache.outlasts(timer, reaction.input))
            && !cache.holds_up(timer, reaction.input, effect)
    })
}
