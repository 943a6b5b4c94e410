//! Algorithm-P of Rotem, Korach and Santoro (1984), and P(k).
//!
//! Each node sends its label in a random direction, and discards any label smaller than the
//! largest it has seen, so labels travelling opposite ways eliminate each other early. It needs
//! distinct labels but no common orientation, and averages about nH_n/√2 messages.
//!
//! The paper claims P(k) without writing it down. Here a message carries C(k)'s counter, and a
//! node remembers the k largest labels it has seen. For k = 1 that is P.

mod notes;

use crate::algorithms::shared::k_best::{self, K, Token};
use crate::algorithms::shared::sleepers::{self, RELAY, SLEEPERS};
use crate::author::*;
use smallvec::SmallVec;

const SEND: Rule = rule(
    "Send",
    "On waking, toss a coin and send your label that way.",
    "{node} wakes, tosses a coin and sends its label",
);
const FORWARD: Rule = rule(
    "Forward",
    "A label among the $k$ {largest} that you have seen: remember it and pass it on. If two arrive \
     together, take the {larger} first.",
    "label {label} reaches {node}, which remembers it and passes it on",
)
.for_one_winner(
    "A label {larger} than all that you have seen: remember it and pass it on. If two arrive \
     together, take the {larger} first.",
);
const DISCARD: Rule = rule(
    "Discard",
    "Any other label, or one that has now reached $k$ nodes with {larger} labels: discard it.",
    "label {label} reaches {node}, which has seen a {larger} one and discards it",
)
.drops()
.for_one_winner("A label {smaller} than one that you have seen, or than yours: discard it.");
const WIN: Rule = rule(
    "Win",
    "Your own label: it has been all the way round, so you win.",
    "label {label} comes back, so {node} wins",
);

const DIRECTIONS: Parameter = Parameter {
    key: "directions",
    title: "Directions",
    help: "random, or a letter for each node: c for clockwise, a for anticlockwise.",
    values: Values::Directions,
};

const SPEC: Spec = Spec {
    id: "korach-rotem-santoro",
    name: "Korach-Rotem-Santoro",
    citation: "Algorithm P of Rotem, Korach and Santoro 1984",
    summary: "Each label goes a random way round, and a node discards it if it has already seen a {larger} \
     one.",
    summary_for_several: Some(
        "Each label goes a random way round, until it is known not to be among the $k$ {largest}.",
    ),
    direction: "either way round",
    guarantee: k_best::guarantee,
    parameters: &[SLEEPERS, K, DIRECTIONS],
    tosses: Tosses::Direction,
    bits: k_best::bits,
    rules: &[&SEND, &FORWARD, &DISCARD, &WIN, &RELAY],
    notes: notes::NOTES,
    ..Spec::on(Family::Ring)
};

pub struct KorachRotemSantoro {
    k: u32,
    sleepers_join: bool,
}

impl KorachRotemSantoro {
    pub fn new(parameters: &Parameters) -> Self {
        Self { k: K.get(parameters), sleepers_join: sleepers::join(parameters) }
    }
}

#[derive(Clone, Hash)]
pub struct Node {
    /// [`Label::NONE`] once the node only relays.
    label: Label,
    role: Role,
    /// The k largest labels seen, its own included, largest first.
    largest: SmallVec<[Label; 2]>,
}

impl Protocol for KorachRotemSantoro {
    type Node = Node;
    type Message = Token;
    type Wiring = TwoWayRing;
    const SPEC: Spec = SPEC;
    const HINTS: Hints<Self> = Hints { goes_before: Some(|a, b| a.label > b.label), ..Hints::NONE };

    fn init(&self, knows: Knowledge<Self>) -> Node {
        Node { label: knows.label(), role: Role::Asleep, largest: SmallVec::new() }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        cx.rule(&SEND);
        me.role = Role::Candidate;
        me.largest.push(me.label);
        let port = cx.choose(2);
        cx.send(port, Token { label: me.label, counter: 0 });
    }

    fn receive(&self, me: &mut Node, from: Port, mut token: Token, cx: &mut impl Context<Self>) {
        if me.role == Role::Asleep {
            if !self.sleepers_join {
                me.label = Label::NONE;
                me.role = Role::Defeated;
            } else if token.label <= me.label || self.k > 1 {
                self.wake(me, cx);
            }
        }
        if token.label == me.label {
            me.role = Role::Leader;
            return cx.rule(&WIN);
        }
        token.counter += u32::from(token.label < me.label);
        if me.remember(token.label, self.k as usize) && token.counter < self.k {
            cx.rule(if me.label == Label::NONE { &RELAY } else { &FORWARD });
            cx.send(TwoWayRing::onward(from), token);
        } else {
            cx.rule(&DISCARD);
        }
    }

    fn status(&self, me: &Node) -> Status {
        Status::of(me.role)
    }

    fn describe(&self, me: &Node, fields: &mut Fields) {
        fields.labels("best labels seen", &me.largest);
    }
}

impl Node {
    /// Notes a label, and says whether it is among the k largest seen.
    fn remember(&mut self, label: Label, k: usize) -> bool {
        let seen = &mut self.largest[..];
        let full = seen.len() == k;
        if full && seen[k - 1] > label {
            return false;
        }
        if !full {
            self.largest.push(label);
        }
        let seen = &mut self.largest[..];
        let mut at = seen.len() - 1;
        while at > 0 && seen[at - 1] < label {
            seen[at] = seen[at - 1];
            at -= 1;
        }
        seen[at] = label;
        if seen.len() == k && seen[k - 1] > self.label && self.role != Role::Leader {
            self.role = Role::Defeated;
        }
        true
    }
}
