//! MinMax (Santoro 2007): in odd stages a value survives if it is smaller than the next
//! candidate's, and in even stages if it is larger.
//!
//! It assumes distinct labels and FIFO links. A stage costs n messages, and the candidates shrink
//! like the Fibonacci numbers, which gives 1.44 n lg n + O(n). Any node may win.

mod notes;

use crate::author::*;

const START: Rule = rule(
    "Start",
    "On waking, hold your label, and send it marked stage 1.",
    "{node} sends its label",
);
const WIN: Rule = rule(
    "Win",
    "As a _candidate_, if you get the label that you hold, you win.",
    "label {label} comes back to {node}, which holds it and wins",
);
const SURVIVE: Rule = rule(
    "Survive",
    "A label {smaller} than the one you hold in an odd stage, or {larger} in an even stage: hold it \
     instead, and send it marked with the next stage.",
    "label {label} survives at {node}, which holds it and sends it into the next stage",
);
const FALL: Rule = rule(
    "Fall",
    "Any other label: discard it. You are _defeated_.",
    "label {label} loses at {node}, which discards it and is defeated",
)
.drops();
const PASS: Rule = rule(
    "Pass",
    "When _defeated_, or if a message wakes you, pass every label on.",
    "{node} is defeated, and passes label {label} on",
);

const SPEC: Spec = Spec {
    id: "minmax",
    name: "MinMax",
    citation: "Santoro 2007",
    summary: "The odd stages keep the {smaller} labels, and the even stages the {larger} ones.",
    direction: "clockwise",
    assumptions: assumptions::USUAL_AND_FIFO,
    guarantee: |_| Guarantee::ANYONE,
    bits: |_, widths, _| widths.label + widths.number,
    rounds: Rounds::called("stage", 1),
    carried: Some("label held"),
    rules: &[&START, &WIN, &SURVIVE, &FALL, &PASS],
    notes: notes::NOTES,
    ..Spec::on(Family::Ring)
};

#[derive(Clone, Copy, Hash)]
pub struct Envelope {
    value: Label,
    stage: u16,
}

impl Message for Envelope {
    fn tag(&self) -> Tag {
        Tag::Label(self.value)
    }

    fn phase(&self) -> usize {
        usize::from(self.stage) - 1
    }

    fn describe(&self, fields: &mut Fields) {
        fields.label("label", self.value);
    }
}

#[derive(Clone, Hash)]
pub struct Node {
    held: Label,
    role: Role,
}

pub struct MinMax;

impl Protocol for MinMax {
    type Node = Node;
    type Message = Envelope;
    type Wiring = OneWayRing;
    const SPEC: Spec = SPEC;

    fn init(&self, knows: Knowledge<Self>) -> Node {
        Node { held: knows.label(), role: Role::Asleep }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        cx.rule(&START);
        me.role = Role::Candidate;
        me.hold(Envelope { value: me.held, stage: 1 }, cx);
    }

    fn receive(&self, me: &mut Node, _: Port, message: Envelope, cx: &mut impl Context<Self>) {
        let Envelope { value, stage } = message;
        match me.role {
            Role::Asleep | Role::Defeated => {
                cx.rule(&PASS);
                *me = Node::RELAY;
                cx.send(CLOCKWISE, message);
            }
            Role::Leader => {}
            _ if value == me.held => {
                cx.rule(&WIN);
                me.role = Role::Leader;
            }
            _ if (value < me.held) == (stage % 2 == 1) => {
                cx.rule(&SURVIVE);
                me.hold(Envelope { value, stage: stage.saturating_add(1) }, cx);
            }
            _ => {
                cx.rule(&FALL);
                *me = Node::RELAY;
            }
        }
    }

    /// The winner leads under its own label, and not under the one that it held.
    fn status(&self, me: &Node) -> Status {
        let holds = matches!(me.role, Role::Asleep | Role::Candidate);
        Status {
            carries: if holds { Tag::Label(me.held) } else { Tag::Blank },
            ..Status::of(me.role)
        }
    }
}

impl Node {
    const RELAY: Self = Self { held: Label::NONE, role: Role::Defeated };

    fn hold(&mut self, message: Envelope, cx: &mut impl Context<MinMax>) {
        self.held = message.value;
        cx.compete(message.phase(), message.tag());
        cx.send(CLOCKWISE, message);
    }
}
