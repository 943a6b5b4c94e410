//! Peterson's improved algorithm (1982): compare with one rival at a time, on alternate sides.
//!
//! A step costs n messages. The candidates left shrink like the Fibonacci numbers, which gives
//! 1.44 n lg n + O(n). It assumes distinct labels and FIFO links, and the winner carries the best
//! label but need not own it.

mod notes;

use super::franklin::PASS;
use super::peterson::{SEND, WIN, carries_best};
use crate::algorithms::shared::in_round::InRound;
use crate::author::*;

const HOLD: Rule = rule(
    "Hold",
    "In an odd step, a label {smaller} than the one you carry: you survive.",
    "label {label} reaches {node} in an odd step, and is {smaller} than what it carries",
);
const ADOPT: Rule = rule(
    "Adopt",
    "In an even step, a {larger} label: carry it from now on.",
    "label {label} reaches {node} in an even step, is {larger}, and is adopted",
);
const YIELD: Rule = rule(
    "Yield",
    "Otherwise you are _defeated_.",
    "label {label} reaches {node}, which loses this step and is defeated",
);

const SPEC: Spec = Spec {
    id: "peterson-improved",
    name: "Peterson improved",
    citation: "Peterson 1982",
    summary: "In each step, a label faces only one rival: first the one behind it, and then the one ahead.",
    direction: "clockwise",
    assumptions: assumptions::USUAL_AND_FIFO,
    guarantee: carries_best,
    rounds: Rounds::called("step", 1),
    rules: &[&SEND, &HOLD, &ADOPT, &YIELD, &WIN, &PASS],
    notes: notes::NOTES,
    ..Spec::on(Family::Ring)
};

#[derive(Clone, Hash)]
pub struct Node {
    carried: Label,
    role: Role,
    even_step: bool,
    step: Round,
}

pub struct PetersonImproved;

impl Protocol for PetersonImproved {
    type Node = Node;
    type Message = InRound;
    type Wiring = OneWayRing;
    const SPEC: Spec = SPEC;

    fn init(&self, knows: Knowledge<Self>) -> Node {
        Node {
            carried: knows.label(),
            role: Role::Asleep,
            even_step: false,
            step: Round::default(),
        }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        cx.rule(&SEND);
        me.role = Role::Candidate;
        let message = InRound::opening(me.carried, me.step, cx);
        cx.send(CLOCKWISE, message);
    }

    fn receive(&self, me: &mut Node, _: Port, message: InRound, cx: &mut impl Context<Self>) {
        if me.role == Role::Asleep {
            self.wake(me, cx);
        }
        let label = message.label;
        match me.role {
            Role::Defeated => {
                cx.rule(&PASS);
                cx.send(CLOCKWISE, message);
            }
            Role::Leader => {}
            _ if label == me.carried => {
                cx.rule(&WIN);
                me.role = Role::Leader;
            }
            _ if (label > me.carried) == me.even_step => {
                cx.rule(if me.even_step { &ADOPT } else { &HOLD });
                me.carried = me.carried.max(label);
                me.even_step = !me.even_step;
                me.step = me.step.next();
                self.wake(me, cx);
            }
            _ => {
                cx.rule(&YIELD);
                *me = Node { carried: Label::NONE, role: Role::Defeated, even_step: false, ..*me };
            }
        }
    }

    fn status(&self, me: &Node) -> Status {
        let carries = if me.role == Role::Defeated { Tag::Blank } else { Tag::Label(me.carried) };
        Status { carries, ..Status::of(me.role) }
    }

    fn describe(&self, me: &Node, fields: &mut Fields) {
        fields.number("step", me.step.index() as u32 + 1);
    }
}
