//! Higham and Przytycka (1993): messages compete, in rounds that favour small and large labels in
//! turn, and a message is promoted early when it has come far enough or has a witness.
//!
//! It assumes distinct labels and FIFO links, and costs under 1.271 n lg n + O(n) messages. No
//! node is ever out, and any may win.

mod notes;

use crate::author::*;

const START: Rule = rule(
    "Start",
    "On waking, send your label in round 1, with a budget of 1 _hop_. Always remember the label and \
     round that you last sent.",
    "{node} sends its label",
);
const WIN: Rule = rule(
    "Win",
    "A message with the label and round that you remember: you win.",
    "label {label} comes back to {node} in the same round, so {node} wins",
);
const DISCARD: Rule = rule(
    "Discard",
    "A message of the round that you remember, with a {larger} label (in an odd round) or a {smaller} \
     one (in an even round): discard it.",
    "label {label} loses to the label that {node} remembers, and is discarded",
)
.drops();
const BEAT: Rule = rule(
    "Beat",
    "A message of the odd round that you remember, with a {smaller} label: promote it to the next \
     round, $i$. Its budget of _hops_ becomes Fibonacci number $i + 2$.",
    "label {label} beats the label that {node} remembers, and is promoted",
);
const DISTANCE: Rule = rule(
    "Distance",
    "A message of an odd round, with no budget left: promote it.",
    "label {label} has come far enough, and {node} promotes it",
);
const WITNESS: Rule = rule(
    "Witness",
    "A message of an even round, when you remember a {smaller} label from the round before: promote \
     it.",
    "{node} remembers a {smaller} label from the round before, and promotes label {label}",
);
const PASS: Rule = rule(
    "Pass",
    "Anything else: pass it on. Every _hop_ takes 1 from its budget.",
    "{node} remembers label {label}, and passes it on",
);

const SPEC: Spec = Spec {
    id: "higham-przytycka",
    name: "Higham-Przytycka",
    citation: "Higham and Przytycka 1993",
    summary: "Labels compete in rounds, and one that cannot lose its round is promoted to the next at once.",
    direction: "clockwise",
    assumptions: assumptions::USUAL_AND_FIFO,
    guarantee: |_| Guarantee::ANYONE,
    bits: |_, widths, _| widths.label + 2 * widths.number,
    rounds: Rounds::called("round", 1),
    carried: Some("last sent"),
    rules: &[&START, &WIN, &DISCARD, &BEAT, &DISTANCE, &WITNESS, &PASS],
    notes: notes::NOTES,
    ..Spec::on(Family::Ring)
};

#[derive(Clone, Copy, Hash)]
pub struct Envelope {
    label: Label,
    round: u16,
    budget: u32,
}

impl Message for Envelope {
    fn tag(&self) -> Tag {
        Tag::Label(self.label)
    }

    fn phase(&self) -> usize {
        usize::from(self.round) - 1
    }

    fn describe(&self, fields: &mut Fields) {
        fields.label("label", self.label).number("budget", self.budget);
    }
}

/// F(1) = F(2) = 1.
fn fibonacci(index: u16) -> u32 {
    (0..index.min(64)).fold((0, 1), |(a, b): (u32, u32), _| (b, a.saturating_add(b))).0
}

/// It remembers the label and the round that it last sent.
#[derive(Clone, Hash)]
pub struct Node {
    label: Label,
    round: u16,
    role: Role,
}

pub struct HighamPrzytycka;

impl Protocol for HighamPrzytycka {
    type Node = Node;
    type Message = Envelope;
    type Wiring = OneWayRing;
    const SPEC: Spec = SPEC;

    fn init(&self, knows: Knowledge<Self>) -> Node {
        Node { label: knows.label(), round: 1, role: Role::Asleep }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        cx.rule(&START);
        me.role = Role::Candidate;
        cx.compete(0, Tag::Label(me.label));
        cx.send(CLOCKWISE, Envelope { label: me.label, round: 1, budget: 1 });
    }

    fn receive(&self, me: &mut Node, _: Port, message: Envelope, cx: &mut impl Context<Self>) {
        if me.role == Role::Asleep {
            self.wake(me, cx);
        }
        let Envelope { label, mut round, mut budget } = message;
        let same = round == me.round;
        let odd = round % 2 == 1;
        let promotion = match () {
            () if same && label == me.label => {
                me.role = Role::Leader;
                return cx.rule(&WIN);
            }
            () if same && (label > me.label) == odd => return cx.rule(&DISCARD),
            () if odd && same => Some(&BEAT),
            () if odd && budget == 0 => Some(&DISTANCE),
            () if !odd && round - 1 == me.round && label > me.label => Some(&WITNESS),
            () => None,
        };
        cx.rule(promotion.unwrap_or(&PASS));
        if promotion.is_some() {
            cx.compete(round.into(), Tag::Label(label));
            round = round.saturating_add(1);
            budget = fibonacci(round.saturating_add(2));
        }
        me.label = label;
        me.round = round;
        cx.send(CLOCKWISE, Envelope { label, round, budget: budget.saturating_sub(1) });
    }

    fn status(&self, me: &Node) -> Status {
        let carries = if me.role == Role::Leader { Tag::Blank } else { Tag::Label(me.label) };
        Status { carries, ..Status::of(me.role) }
    }

    fn describe(&self, me: &Node, fields: &mut Fields) {
        fields.number("round last sent", me.round.into());
    }
}
