//! Algorithm B of Dolev, Klawe and Rodeh (1982): Peterson's phases, in which a second message is
//! sent only where it can matter, and stops as soon as it cannot.
//!
//! It assumes distinct labels and FIFO links, and costs at most 1.5 n lg n + O(n) messages. It is
//! not the same paper's algorithm of 1.356 n lg n. A relaying node can bid again, and
//! the best label's owner wins when that label comes back, whatever it is doing.

mod notes;

use crate::author::*;

const START: Rule = rule(
    "Start",
    "On waking, bid your label in phase 0, with a budget of 1 _hop_.",
    "{node} bids its label",
);
const WIN: Rule = rule(
    "Win",
    "Any message with your own label: you win.",
    "label {label} comes back to {node}, which wins",
);
const HOPE: Rule = rule(
    "Hope",
    "When bidding, a bid {larger} than your best (the {largest} label that you have kept): keep it, \
     and wait.",
    "bid {label} is {larger} than the best of {node}, which keeps it and waits",
);
const CONCEDE: Rule = rule(
    "Concede",
    "When bidding, any other bid: send a concession of your best, and start relaying.",
    "bid {label} reaches {node}, which concedes",
);
const RESUME: Rule = rule(
    "Resume",
    "When waiting, a concession: enter the next phase, $i$, and bid your best with a budget of $2^i$ \
     _hops_.",
    "concession {label} reaches {node}, which bids in the next phase",
);
const GIVE_UP: Rule = rule(
    "Give up",
    "When waiting, a bid: start relaying, and treat that bid by the next three rules.",
    "{node} gets a bid instead of a concession, and starts relaying",
);
const CARRY: Rule = rule(
    "Carry",
    "When relaying, a bid of your best or {larger}, with a budget of 2 or more: keep it, and pass \
     it on with 1 less.",
    "{node} keeps bid {label}, and passes it on",
);
const STAND_IN: Rule = rule(
    "Stand in",
    "The same, with a budget of 1: keep it and its phase, wait, and pass it on with a budget of 0.",
    "the budget of bid {label} ends at {node}, which waits in its name",
);
const SPEND: Rule = rule(
    "Spend",
    "When relaying, any other bid: pass it on with a budget of 0.",
    "{node} passes bid {label} on, with no budget",
);
const PASS: Rule = rule(
    "Pass",
    "When relaying, a concession of your best or {larger}: pass it on.",
    "{node} passes concession {label} on",
);
const FILTER: Rule = rule(
    "Filter",
    "Any other concession: discard it.",
    "{node} has seen a {larger} label, and discards concession {label}",
)
.drops();

const SPEC: Spec = Spec {
    id: "dkr-b",
    name: "Dolev-Klawe-Rodeh B",
    citation: "Dolev, Klawe and Rodeh 1982, Algorithm B",
    summary: "_Candidates_ bid in phases. Only one that loses sends a second message, which is discarded as \
     soon as it cannot matter.",
    direction: "clockwise",
    assumptions: assumptions::USUAL_AND_FIFO,
    kinds: &[Kind::new("bid", Look::Election), Kind::new("concession", Look::Reply)],
    bits: |kind, widths, _| widths.label + [2 * widths.number, 0][kind],
    rounds: Rounds::called("phase", 0),
    carried: Some("stands for"),
    rules: &[
        &START, &WIN, &HOPE, &CONCEDE, &RESUME, &GIVE_UP, &CARRY, &STAND_IN, &SPEND, &PASS, &FILTER,
    ],
    notes: notes::NOTES,
    ..Spec::on(Family::Ring)
};

#[derive(Clone, Copy, Hash)]
pub enum Word {
    Bid { value: Label, phase: u8, budget: u32 },
    Concession(Label, Round),
}

impl Word {
    fn value(self) -> Label {
        let (Self::Bid { value, .. } | Self::Concession(value, _)) = self;
        value
    }
}

impl Message for Word {
    fn tag(&self) -> Tag {
        Tag::Label(self.value())
    }

    fn kind(&self) -> usize {
        matches!(self, Self::Concession(..)).into()
    }

    fn phase(&self) -> usize {
        match *self {
            Self::Bid { phase, .. } => phase.into(),
            Self::Concession(_, phase) => phase.index(),
        }
    }

    fn describe(&self, fields: &mut Fields) {
        fields.label("label", self.value());
        if let Self::Bid { budget, .. } = *self {
            fields.number("budget", budget);
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum State {
    Asleep,
    Bidding,
    Waiting,
    Relaying,
    Leader,
}

#[derive(Clone, Hash)]
pub struct Node {
    label: Label,
    best: Label,
    phase: u8,
    state: State,
}

pub struct DkrB;

impl Protocol for DkrB {
    type Node = Node;
    type Message = Word;
    type Wiring = OneWayRing;
    const SPEC: Spec = SPEC;

    fn init(&self, knows: Knowledge<Self>) -> Node {
        Node { label: knows.label(), best: knows.label(), phase: 0, state: State::Asleep }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        cx.rule(&START);
        me.bid(cx);
    }

    fn receive(&self, me: &mut Node, _: Port, word: Word, cx: &mut impl Context<Self>) {
        if me.state == State::Asleep {
            self.wake(me, cx);
        }
        match (me.state, word) {
            _ if word.value() == me.label => {
                cx.rule(&WIN);
                me.state = State::Leader;
            }
            (State::Bidding, Word::Bid { value, .. }) if value > me.best => {
                cx.rule(&HOPE);
                me.best = value;
                me.state = State::Waiting;
            }
            (State::Bidding, Word::Bid { .. }) => {
                cx.rule(&CONCEDE);
                me.state = State::Relaying;
                cx.send(CLOCKWISE, Word::Concession(me.best, Round::at(me.phase.into())));
            }
            (State::Waiting, Word::Concession(..)) => {
                cx.rule(&RESUME);
                me.phase = me.phase.saturating_add(1);
                me.bid(cx);
            }
            (State::Waiting | State::Relaying, Word::Bid { value, phase, budget }) => {
                if std::mem::replace(&mut me.state, State::Relaying) == State::Waiting {
                    cx.rule(&GIVE_UP);
                }
                let budget = me.relay(value, phase, budget, cx);
                cx.send(CLOCKWISE, Word::Bid { value, phase, budget });
            }
            (State::Relaying, Word::Concession(value, _)) if value >= me.best => {
                cx.rule(&PASS);
                cx.send(CLOCKWISE, word);
            }
            _ => cx.rule(&FILTER),
        }
    }

    /// A node may win until it has kept a larger label, even while it is relaying.
    fn status(&self, me: &Node) -> Status {
        let role = match me.state {
            State::Asleep => Role::Asleep,
            State::Leader => Role::Leader,
            _ if me.best == me.label => Role::Candidate,
            _ => Role::Defeated,
        };
        let competes = !matches!(me.state, State::Relaying | State::Leader);
        Status {
            carries: if competes { Tag::Label(me.best) } else { Tag::Blank },
            ..Status::of(role)
        }
    }

    fn describe(&self, me: &Node, fields: &mut Fields) {
        fields
            .text("state", ["asleep", "bidding", "waiting", "relaying", "done"][me.state as usize]);
        fields.label("best", me.best).number("phase", me.phase.into());
    }
}

impl Node {
    fn bid(&mut self, cx: &mut impl Context<DkrB>) {
        let Self { best: value, phase, .. } = *self;
        self.state = State::Bidding;
        cx.compete(phase.into(), Tag::Label(value));
        cx.send(CLOCKWISE, Word::Bid { value, phase, budget: 1 << phase.min(31) });
    }

    /// What a relaying node makes of a bid. Gives the budget with which it goes on.
    fn relay(&mut self, value: Label, phase: u8, budget: u32, cx: &mut impl Context<DkrB>) -> u32 {
        if value < self.best || budget == 0 {
            cx.rule(&SPEND);
            return 0;
        }
        self.best = value;
        if budget == 1 {
            cx.rule(&STAND_IN);
            self.phase = phase;
            self.state = State::Waiting;
        } else {
            cx.rule(&CARRY);
        }
        budget - 1
    }
}
