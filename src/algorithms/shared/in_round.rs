//! A bare label, for the ring algorithms whose rounds follow from the order of their messages.

use crate::author::*;

#[derive(Clone, Copy, Hash)]
pub struct InRound {
    pub label: Label,
    pub round: Round,
}

impl InRound {
    /// A candidate's message at the start of a round.
    pub fn opening<P: Protocol>(label: Label, round: Round, cx: &mut impl Context<P>) -> Self {
        cx.compete(round.index(), Tag::Label(label));
        Self { label, round }
    }
}

impl Message for InRound {
    fn tag(&self) -> Tag {
        Tag::Label(self.label)
    }

    fn phase(&self) -> usize {
        self.round.index()
    }

    fn describe(&self, fields: &mut Fields) {
        fields.label("label", self.label);
    }
}
