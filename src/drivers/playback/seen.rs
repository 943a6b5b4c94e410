//! Which sorts of thing a run has in it, so that its legend can list only those.

use crate::engine::{Belief, Cause, Event, Flight, LinkMark, NodeId, RecordedRun, Role, Tag};

/// Each number is a set, with a bit for each member.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Seen {
    roles: u8,
    kinds: u64,
    marks: u8,
    pub discard: bool,
    pub loss: bool,
    pub copy: bool,
    pub crash: bool,
    /// A node has known who won.
    pub belief: bool,
    /// A node has carried something other than its own label.
    pub carried: bool,
}

/// Kinds beyond the last bit share it.
fn kind_bit(kind: usize) -> u64 {
    1 << kind.min(u64::BITS as usize - 1)
}

impl Seen {
    pub fn role(&self, role: Role) -> bool {
        self.roles & 1 << role as u8 != 0
    }

    /// `kind` is a place in the run's list of kinds of message.
    pub fn kind(&self, kind: usize) -> bool {
        self.kinds & kind_bit(kind) != 0
    }

    pub fn mark(&self, mark: LinkMark) -> bool {
        self.marks & 1 << mark as u8 != 0
    }

    pub(super) fn note_event(&mut self, event: &Event) {
        self.roles |= 1 << event.role_after as u8;
        self.discard |= event.rules.iter().any(|rule| rule.drops);
        match &event.cause {
            Cause::Message(flight) => self.note_flight(flight),
            Cause::Crash => self.crash = true,
            _ => {}
        }
    }

    pub(super) fn note_flight(&mut self, flight: &Flight) {
        self.kinds |= kind_bit(flight.kind.into());
        self.loss |= flight.stamp.lost;
        self.copy |= flight.stamp.is_copy;
    }

    pub(super) fn note_node(&mut self, node: NodeId, run: &dyn RecordedRun) {
        let status = run.status(node);
        let own = Tag::Label(run.instance().label(node));
        self.belief |= status.belief != Belief::Nobody;
        self.carried |= ![Tag::Blank, own].contains(&status.carries);
        if !run.setup().spec().marks.is_empty() {
            for (_, mark) in run.marks(node) {
                self.marks |= 1 << mark as u8;
            }
        }
    }
}
