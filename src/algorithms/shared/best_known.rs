//! What a node keeps in all four of Refai's algorithms: the best candidate that it knows of, and
//! the steps in which it has passed that on. It sends each step on each port only once, so a
//! message that arrives twice does no harm.

use super::acknowledged::{self, Attempt, Candidate, Routes, Step};
use crate::author::*;

#[derive(Clone, Hash)]
pub struct BestKnown {
    best: Candidate,
    role: Role,
    informed: bool,
    /// For each step, the ports that it has been sent by, as bits.
    sent: [u32; 4],
}

impl BestKnown {
    pub fn new<P: Routes>(knows: &Knowledge<P>) -> Self {
        let best = match knows.label() {
            Label::NONE => Candidate::NOBODY,
            label => Candidate { label, address: knows.address() },
        };
        Self { best, role: Role::Asleep, informed: false, sent: [0; 4] }
    }

    /// The node has found that the leader has failed.
    pub fn detect(&mut self) {
        self.role = Role::Candidate;
    }

    /// Keeps the better of its candidate and this one.
    pub fn hear<P: Routes>(&mut self, candidate: Candidate) {
        let merit = |candidate: Candidate| (candidate.label, P::TIES.merit(candidate.address));
        if self.role == Role::Asleep {
            let deposed = self.best == Candidate::NOBODY;
            self.role = if deposed { Role::Defeated } else { Role::Candidate };
        }
        if candidate.label >= self.best.label && merit(candidate) > merit(self.best) {
            self.best = candidate;
            self.role = Role::Defeated;
        }
    }

    pub fn has_sent(&self, step: Step, port: Port) -> bool {
        self.sent[usize::from(step)] >> port & 1 == 1
    }

    /// Sends the best candidate by each of `ports` (as bits) that has not had this step yet,
    /// under `rule`. Says whether there was any.
    pub fn send<P: Routes>(
        &mut self,
        rule: &'static Rule,
        step: Step,
        ports: u32,
        cx: &mut impl Context<P>,
    ) -> bool {
        let sent = &mut self.sent[usize::from(step)];
        let fresh = ports & !*sent;
        *sent |= fresh;
        let mut left = fresh;
        while left != 0 {
            let port = left.trailing_zeros() as u8;
            left &= left - 1;
            cx.rule(rule);
            acknowledged::send(self.best, Attempt { step, port, detour: 0 }, (port, 1), cx);
        }
        fresh != 0
    }

    /// A message was not acknowledged in time.
    pub fn retry<P: Routes>(&self, timer: Timer, cx: &mut impl Context<P>) {
        acknowledged::retry(self.best, timer, cx);
    }

    /// Takes the best candidate known as the leader. Says whether that is news.
    pub fn conclude<P: Routes>(&mut self, cx: &impl Context<P>) -> bool {
        let won = self.best.address == cx.knows().address() && self.best.label != Label::NONE;
        self.role = if won { Role::Leader } else { Role::Defeated };
        !std::mem::replace(&mut self.informed, true)
    }

    pub fn status(&self) -> Status {
        let belief = if self.informed { Belief::Node(self.best.address) } else { Belief::Nobody };
        Status { belief, ..Status::of(self.role) }
    }

    pub fn describe(&self, fields: &mut Fields) {
        fields.label("best label seen", self.best.label);
    }
}
