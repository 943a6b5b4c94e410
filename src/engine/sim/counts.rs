//! What a run has cost so far.

use crate::engine::ids::{NEVER, Tick};
use crate::engine::node::message::Message;
use crate::engine::node::protocol::Protocol;
use crate::engine::spec::declaration::MAX_PHASES;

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
    pub by_phase: [PhaseCount; MAX_PHASES],
}

impl Counts {
    pub(super) fn reset(&mut self, kinds: usize) {
        let mut by_kind = std::mem::take(&mut self.by_kind);
        by_kind.clear();
        by_kind.resize(kinds, 0);
        *self = Self { by_kind, ..Self::default() };
    }

    /// Counts a message by kind and phase; `delivered` is 0 if it is lost. The total and the
    /// first kind are left to [`Self::complete`].
    #[inline]
    pub(super) fn add<P: Protocol>(&mut self, message: &P::Message, sent: Tick, delivered: Tick) {
        if message.kind() != 0 {
            self.by_kind[message.kind()] += 1;
        }
        if !P::SPEC.phases.is_empty() {
            let phase = &mut self.by_phase[message.phase().min(P::SPEC.phases.len() - 1)];
            phase.messages += 1;
            phase.first = phase.first.min(sent);
            phase.last = phase.last.max(delivered);
        }
    }

    pub(super) fn complete(&mut self, messages: u64) {
        self.messages = messages;
        self.by_kind[0] = messages - self.by_kind[1..].iter().sum::<u64>();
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
