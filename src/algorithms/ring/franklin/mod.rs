//! Franklin (1982): in each round a candidate compares itself with the nearest candidate on each
//! side, and stays only if it beats both.
//!
//! It assumes distinct labels and FIFO links. Each round costs 2n messages, the last included,
//! and at least halves the candidates.

mod notes;

use crate::algorithms::shared::in_round::InRound;
use crate::author::*;
use smallvec::SmallVec;

const SEND: Rule = rule(
    "Send",
    "On waking, and at the start of each round, send your label both ways.",
    "{node} sends its label both ways",
);
const WAIT: Rule = rule(
    "Wait",
    "As a _candidate_, wait for one label from each side.",
    "label {label} reaches {node}, which waits for the other side",
);
const SURVIVE: Rule = rule(
    "Survive",
    "Both are {smaller} than yours: go on to the next round.",
    "label {label} reaches {node}, which is {larger} than both its rivals",
);
const YIELD: Rule = rule(
    "Yield",
    "One is {larger} than yours: you are _defeated_.",
    "label {label} reaches {node}, which has a {larger} rival and is defeated",
);
const WIN: Rule = rule(
    "Win",
    "Your own label comes back: no other _candidate_ is left, so you win.",
    "label {label} comes back from both sides, so {node} wins",
);
pub const PASS: Rule = rule(
    "Pass",
    "When _defeated_, pass every label on.",
    "{node} is defeated, and passes label {label} on",
);

const SPEC: Spec = Spec {
    id: "franklin",
    name: "Franklin",
    citation: "Franklin 1982",
    summary: "In each round, a _candidate_ stays in only if its label is {larger} than those of the nearest \
     candidate on each side.",
    assumptions: assumptions::USUAL_AND_FIFO,
    rounds: Rounds::called("round", 1),
    rules: &[&SEND, &WAIT, &SURVIVE, &YIELD, &WIN, &PASS],
    notes: notes::NOTES,
    ..Spec::on(Family::Ring)
};

#[derive(Clone, Hash)]
pub struct Node {
    label: Label,
    role: Role,
    /// Labels from one side that await their match; a rival may be a round ahead.
    waiting: SmallVec<[Label; 2]>,
    side: u8,
    round: Round,
}

pub struct Franklin;

impl Protocol for Franklin {
    type Node = Node;
    type Message = InRound;
    type Wiring = TwoWayRing;
    const SPEC: Spec = SPEC;

    fn init(&self, knows: Knowledge<Self>) -> Node {
        let label = knows.label();
        let round = Round::default();
        Node { label, role: Role::Asleep, waiting: SmallVec::new(), side: 0, round }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        cx.rule(&SEND);
        me.role = Role::Candidate;
        let message = InRound::opening(me.label, me.round, cx);
        for port in 0..2 {
            cx.send(port, message);
        }
    }

    fn receive(&self, me: &mut Node, from: Port, message: InRound, cx: &mut impl Context<Self>) {
        if me.role == Role::Asleep {
            self.wake(me, cx);
        }
        match me.role {
            Role::Defeated => {
                cx.rule(&PASS);
                cx.send(TwoWayRing::onward(from), message);
            }
            Role::Leader => {}
            _ => me.compare(from, message.label, cx),
        }
    }

    fn status(&self, me: &Node) -> Status {
        Status::of(me.role)
    }

    fn describe(&self, me: &Node, fields: &mut Fields) {
        fields.number("round", me.round.index() as u32 + 1);
        fields.labels("heard from one side", &me.waiting);
    }
}

impl Node {
    fn compare(&mut self, port: Port, label: Label, cx: &mut impl Context<Franklin>) {
        if self.waiting.is_empty() || Port::from(self.side) == port {
            self.waiting.push(label);
            self.side = port as u8;
            return cx.rule(&WAIT);
        }
        let rival = label.max(self.waiting.remove(0));
        if rival < self.label {
            cx.rule(&SURVIVE);
            self.round = self.round.next();
            Franklin.wake(self, cx);
        } else if rival == self.label {
            cx.rule(&WIN);
            self.role = Role::Leader;
        } else {
            cx.rule(&YIELD);
            self.role = Role::Defeated;
            while !self.waiting.is_empty() {
                cx.send(port, InRound { label: self.waiting.remove(0), round: self.round.next() });
            }
        }
        if self.waiting.is_empty() {
            self.side = 0;
        }
    }
}
