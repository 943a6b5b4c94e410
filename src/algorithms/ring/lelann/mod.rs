//! LeLann (1977): every label goes all the way round, so every node sees them all.
//!
//! It assumes distinct labels and FIFO links: a node's own label must come back last. It always
//! costs n² messages, and everyone learns the winner without an announcement.

mod notes;

use crate::author::*;

const SEND: Rule = rule(
    "Send",
    "On waking, or before handling a first message, send your label clockwise.",
    "{node} wakes and sends its label",
);
const FORWARD: Rule = rule(
    "Forward",
    "Another label: note it if it is the {largest} so far, and pass it on.",
    "label {label} reaches {node}, is noted, and is passed on",
);
const WIN: Rule = rule(
    "Win",
    "Your own label, and you have seen none {larger}: you win.",
    "label {label} comes back with none {larger} seen, so {node} wins",
);
const LOSE: Rule = rule(
    "Lose",
    "Your own label otherwise: the {largest} that you have seen has won.",
    "label {label} comes back, and {node} has seen a {larger} label",
);

const SPEC: Spec = Spec {
    id: "lelann",
    name: "LeLann",
    citation: "LeLann 1977",
    summary: "Every label goes all the way round, so every node sees them all.",
    direction: "clockwise",
    assumptions: assumptions::USUAL_AND_FIFO,
    guarantee: |_| Guarantee::BEST_KNOWN_TO_ALL,
    rules: &[&SEND, &FORWARD, &WIN, &LOSE],
    notes: notes::NOTES,
    ..Spec::on(Family::Ring)
};

#[derive(Clone, Hash)]
pub struct Node {
    label: Label,
    largest: Label,
    role: Role,
}

pub struct LeLann;

impl Protocol for LeLann {
    type Node = Node;
    type Message = Label;
    type Wiring = OneWayRing;
    const SPEC: Spec = SPEC;

    fn init(&self, knows: Knowledge<Self>) -> Node {
        Node { label: knows.label(), largest: knows.label(), role: Role::Asleep }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        cx.rule(&SEND);
        me.role = Role::Candidate;
        cx.send(CLOCKWISE, me.label);
    }

    fn receive(&self, me: &mut Node, _: Port, label: Label, cx: &mut impl Context<Self>) {
        if me.role == Role::Asleep {
            self.wake(me, cx);
        }
        if label != me.label {
            cx.rule(&FORWARD);
            me.largest = me.largest.max(label);
            cx.send(CLOCKWISE, label);
        } else if me.largest == me.label || me.role == Role::Leader {
            cx.rule(&WIN);
            me.role = Role::Leader;
        } else {
            cx.rule(&LOSE);
            me.role = Role::Defeated;
        }
    }

    fn status(&self, me: &Node) -> Status {
        let decided = matches!(me.role, Role::Leader | Role::Defeated);
        let belief = if decided { Belief::label(me.largest) } else { Belief::Nobody };
        Status { belief, ..Status::of(me.role) }
    }

    fn describe(&self, me: &Node, fields: &mut Fields) {
        fields.label("best label seen", me.largest);
    }
}
