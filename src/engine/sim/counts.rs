//! What a run has cost so far.

use crate::engine::Kind;
use crate::engine::ids::{NEVER, Tick};
use crate::engine::node::message::Message;
use crate::engine::node::protocol::Protocol;
use crate::engine::spec::bits::Widths;
use crate::engine::spec::phases::{ANNOUNCING, LAST_PHASE};
use crate::engine::spec::setup::Setup;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Counts {
    pub messages: u64,
    pub lost: u64,
    /// Copies that the links have made. They are not among the messages.
    pub duplicated: u64,
    /// The tick of the last delivery.
    pub time: Tick,
    /// One for each of the setup's kinds.
    pub by_kind: Vec<u64>,
    /// The announcement, and then each phase that has begun.
    by_phase: Vec<PhaseCount>,
    varying_bits: u64,
    widths: Widths,
    /// Nobody will ask for phases or bits, so they are not counted.
    pub(super) brief: bool,
}

/// A phase's place in [`Counts::by_phase`].
#[inline]
fn place(phase: usize) -> usize {
    phase.wrapping_add(1).min(LAST_PHASE + 1)
}

impl Counts {
    pub(super) fn reset(&mut self, setup: &Setup) {
        self.by_kind.clear();
        self.by_kind.resize(setup.kinds().len(), 0);
        self.by_phase.clear();
        if setup.spec().has_phases() && !self.brief {
            self.by_phase.resize(1 + setup.spec().phases.len(), PhaseCount::default());
        }
        self.messages = 0;
        self.lost = 0;
        self.time = 0;
        self.varying_bits = 0;
        self.duplicated = 0;
        self.widths = setup.widths();
    }

    /// Counts a message by kind and phase; `delivered` is 0 if it is lost. The total and the
    /// first kind are left to [`Self::complete`].
    #[inline]
    pub(super) fn add<P: Protocol>(&mut self, message: &P::Message, sent: Tick, delivered: Tick) {
        self.make_room::<P>(message);
        self.add_with_room::<P>(message, sent, delivered);
    }

    /// Whether the message's phase has begun. The quickest loops ask first, and so make no call.
    #[inline]
    pub(super) fn has_room<P: Protocol>(&self, message: &P::Message) -> bool {
        self.has_room_for_all::<P>() || place(message.phase()) < self.by_phase.len()
    }

    #[inline]
    pub(super) fn has_room_for_all<P: Protocol>(&self) -> bool {
        P::SPEC.rounds.is_none() || self.brief
    }

    #[inline]
    pub(super) fn make_room<P: Protocol>(&mut self, message: &P::Message) {
        if !self.has_room::<P>(message) {
            self.by_phase.resize(place(message.phase()) + 1, PhaseCount::default());
        }
    }

    // The compiler would not inline this, and the benchmarks show that the call matters.
    #[inline(always)]
    pub(super) fn add_with_room<P: Protocol>(
        &mut self,
        message: &P::Message,
        sent: Tick,
        delivered: Tick,
    ) {
        if message.kind() != 0 {
            self.by_kind[message.kind()] += 1;
        }
        if self.brief {
            return;
        }
        self.varying_bits += message.varying_bits(self.widths);
        if P::SPEC.has_phases()
            && let Some(phase) = self.by_phase.get_mut(place(message.phase()))
        {
            phase.messages += 1;
            phase.first = phase.first.min(sent);
            phase.last = phase.last.max(delivered);
        }
    }

    pub(super) fn complete(&mut self, messages: u64) {
        self.messages = messages;
        self.by_kind[0] = messages - self.by_kind[1..].iter().sum::<u64>();
    }

    /// Every named phase, the rounds that have begun, and the announcement if that has.
    pub fn phases(&self) -> impl Iterator<Item = (usize, PhaseCount)> {
        let announcement = self.by_phase.first().filter(|count| count.messages > 0);
        let own = self.by_phase.iter().skip(1).copied().enumerate();
        own.chain(announcement.map(|&count| (ANNOUNCING, count)))
    }

    /// The messages of each kind. A program's kinds are only those that it might send, so the
    /// unused ones are left out.
    pub fn kinds<'a>(&self, setup: &'a Setup) -> impl Iterator<Item = (&'a Kind, u64)> {
        let kinds = setup.kinds().iter().zip(self.by_kind.iter().copied());
        kinds.filter(|&(_, count)| count > 0 || !setup.spec().is_program())
    }

    pub fn bits(&self, setup: &Setup) -> u64 {
        let fixed = |(kind, &count): (usize, &u64)| count * u64::from(setup.bits_of(kind));
        self.by_kind.iter().enumerate().map(fixed).sum::<u64>() + self.varying_bits
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PhaseCount {
    pub messages: u64,
    /// When its first message was sent.
    pub first: Tick,
    /// When its last message was delivered.
    pub last: Tick,
}

impl Default for PhaseCount {
    fn default() -> Self {
        Self { messages: 0, first: NEVER, last: 0 }
    }
}
