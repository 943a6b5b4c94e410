//! Peterson (1982), and Dolev, Klawe and Rodeh (1982): Franklin's rounds on a one-way ring.
//!
//! A candidate learns the labels of the two candidates behind it, and takes over the nearer one
//! if that is the largest of the three. So the winner carries the best label but need not own it.
//! Messages are bare labels, so links must be FIFO. A phase costs 2n messages, the last n.

mod notes;

use super::franklin::PASS;
use crate::algorithms::shared::in_round::InRound;
use crate::author::*;

pub const SEND: Rule = rule(
    "Send",
    "On waking, and in each new phase, send the label that you carry (at first, your own).",
    "{node} sends the label it carries",
);
const ECHO: Rule = rule(
    "Echo",
    "The first label of a phase: remember it and pass it on.",
    "label {label} is the first of the phase at {node}, which passes it on",
);
const ADOPT: Rule = rule(
    "Adopt",
    "The second label: if the first is {larger} than both it and the one you carry, carry the first \
     into the next phase.",
    "label {label} reaches {node}; the first label was the {largest} of three, so {node} adopts it",
);
const YIELD: Rule = rule(
    "Yield",
    "Otherwise you are _defeated_.",
    "label {label} reaches {node}; the first label was not the {largest}, so {node} is defeated",
);
pub const WIN: Rule = rule(
    "Win",
    "The label that you carry comes back: you are the last _candidate_, and win.",
    "label {label} returns to {node}, which carries it and wins",
);

pub const fn carries_best(_: &Config) -> Guarantee {
    Guarantee { winner: Winner::CarriesBest, ..Guarantee::BEST }
}

const SPEC: Spec = Spec {
    id: "peterson",
    name: "Peterson",
    citation: "Peterson 1982; Dolev, Klawe and Rodeh 1982",
    summary: "In each phase, a label survives only if it is {larger} than its rival on each side, and it \
     moves to the next _candidate_.",
    direction: "clockwise",
    assumptions: assumptions::USUAL_AND_FIFO,
    guarantee: carries_best,
    rounds: Rounds::called("phase", 1),
    rules: &[&SEND, &ECHO, &ADOPT, &YIELD, &WIN, &PASS],
    notes: notes::NOTES,
    ..Spec::on(Family::Ring)
};

#[derive(Clone, Hash)]
pub struct Node {
    carried: Label,
    /// This phase's first label, once it is here.
    first: Label,
    role: Role,
    phase: Round,
}

pub struct Peterson;

impl Protocol for Peterson {
    type Node = Node;
    type Message = InRound;
    type Wiring = OneWayRing;
    const SPEC: Spec = SPEC;

    fn init(&self, knows: Knowledge<Self>) -> Node {
        Node {
            carried: knows.label(),
            first: Label::NONE,
            role: Role::Asleep,
            phase: Round::default(),
        }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        cx.rule(&SEND);
        me.role = Role::Candidate;
        let message = InRound::opening(me.carried, me.phase, cx);
        cx.send(CLOCKWISE, message);
    }

    fn receive(&self, me: &mut Node, _: Port, message: InRound, cx: &mut impl Context<Self>) {
        if me.role == Role::Asleep {
            self.wake(me, cx);
        }
        let label = message.label;
        match (me.role, std::mem::take(&mut me.first)) {
            (Role::Defeated, _) => cx.rule(&PASS),
            (Role::Leader, _) => return,
            (_, Label::NONE) if label == me.carried => {
                me.role = Role::Leader;
                return cx.rule(&WIN);
            }
            (_, Label::NONE) => {
                cx.rule(&ECHO);
                me.first = label;
            }
            (_, first) if first > label.max(me.carried) => {
                cx.rule(&ADOPT);
                me.carried = first;
                me.phase = me.phase.next();
                return self.wake(me, cx);
            }
            _ => {
                me.role = Role::Defeated;
                me.carried = Label::NONE;
                return cx.rule(&YIELD);
            }
        }
        cx.send(CLOCKWISE, message);
    }

    fn status(&self, me: &Node) -> Status {
        let carries = if me.role == Role::Defeated { Tag::Blank } else { Tag::Label(me.carried) };
        Status { carries, ..Status::of(me.role) }
    }

    fn describe(&self, me: &Node, fields: &mut Fields) {
        fields.number("phase", me.phase.index() as u32 + 1);
        fields.label("first label of the phase", me.first);
    }
}
