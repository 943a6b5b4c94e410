//! Algorithm-C and C(k) of Rotem, Korach and Santoro (1984), after Chang and Roberts (1979).
//!
//! Every label travels clockwise until it has met k larger ones; the k that come back win. It
//! assumes distinct labels, and costs kn(H_n − H_k + 1) messages on average, Θ(n²) at worst.
//! The paper starts all nodes at once; `sleepers` says what the others do when only some start.

mod notes;

use crate::algorithms::shared::k_best::{self, K, Token};
use crate::algorithms::shared::sleepers::{self, RELAY, SLEEPERS};
use crate::author::*;

const SEND: Rule =
    rule("Send", "On waking, send your label clockwise.", "{node} wakes and sends its label");
const FORWARD: Rule = rule(
    "Forward",
    "A label {larger} than yours: pass it on.",
    "label {label} reaches {node}, is {larger}, and is passed on",
);
const DISCARD: Rule = rule(
    "Discard",
    "A {smaller} label: discard it, if yours is the k-th {larger} one that it meets.",
    "label {label} reaches {node}, is {smaller}, and is discarded",
)
.drops()
.for_one_winner("A label {smaller} than yours: discard it.")
.when(k_best::some_lose);
const COUNT: Rule = rule(
    "Count",
    "Any other {smaller} label: add one to its counter and pass it on.",
    "label {label} reaches {node}, is {smaller}, and goes on with its counter raised",
)
.when(|config| k_best::k(config) > 1);
const WIN: Rule = rule(
    "Win",
    "Your own label: it has been all the way round, so you win.",
    "label {label} comes back, so {node} wins",
);

const SPEC: Spec = Spec {
    id: "chang-roberts",
    name: "Chang-Roberts",
    citation: "Chang and Roberts 1979; Algorithm C of Rotem, Korach and Santoro 1984",
    summary: "Every label travels clockwise until it meets a {larger} one, so only the {largest} comes back.",
    summary_for_several: Some("Every label travels clockwise until it has met $k$ {larger} ones."),
    direction: "clockwise",
    guarantee: k_best::guarantee,
    parameters: &[SLEEPERS, K],
    bits: k_best::bits,
    rules: &[&SEND, &FORWARD, &DISCARD, &COUNT, &WIN, &RELAY],
    notes: notes::NOTES,
    ..Spec::on(Family::Ring)
};

pub struct ChangRoberts {
    k: u32,
    sleepers_join: bool,
}

impl ChangRoberts {
    pub fn new(parameters: &Parameters) -> Self {
        Self { k: K.get(parameters), sleepers_join: sleepers::join(parameters) }
    }
}

#[derive(Clone, Hash)]
pub struct Node {
    /// [`Label::NONE`] once the node only relays.
    label: Label,
    role: Role,
    /// Larger labels that it may yet see and still win. The largest value means "too many to count".
    slack: u16,
}

impl Protocol for ChangRoberts {
    type Node = Node;
    type Message = Token;
    type Wiring = OneWayRing;
    const SPEC: Spec = SPEC;

    fn init(&self, knows: Knowledge<Self>) -> Node {
        let slack = (self.k - 1).try_into().unwrap_or(u16::MAX);
        Node { label: knows.label(), role: Role::Asleep, slack }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        cx.rule(&SEND);
        me.role = Role::Candidate;
        cx.send(CLOCKWISE, Token { label: me.label, counter: 0 });
    }

    fn receive(&self, me: &mut Node, _: Port, mut token: Token, cx: &mut impl Context<Self>) {
        if me.role == Role::Asleep {
            if !self.sleepers_join {
                me.label = Label::NONE;
                me.role = Role::Defeated;
            } else if token.label <= me.label || me.slack > 0 {
                self.wake(me, cx);
            }
        }
        if token.label > me.label {
            cx.rule(if me.label == Label::NONE { &RELAY } else { &FORWARD });
            me.see_larger();
        } else if token.label == me.label {
            me.role = Role::Leader;
            return cx.rule(&WIN);
        } else if token.counter + 1 == self.k {
            return cx.rule(&DISCARD);
        } else {
            cx.rule(&COUNT);
            token.counter += 1;
        }
        cx.send(CLOCKWISE, token);
    }

    fn status(&self, me: &Node) -> Status {
        Status::of(me.role)
    }
}

impl Node {
    /// A node that has seen k larger labels knows that it has lost. That changes no message.
    fn see_larger(&mut self) {
        match self.slack {
            0 if self.role != Role::Leader => self.role = Role::Defeated,
            0 | u16::MAX => {}
            _ => self.slack -= 1,
        }
    }
}
