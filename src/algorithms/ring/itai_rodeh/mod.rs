//! Itai and Rodeh (1981), in its textbook form: Chang-Roberts with random ids on an anonymous
//! ring of known size, run again among the nodes that tie.
//!
//! It ends with probability 1. Round numbers make it right on any links; without them it needs
//! FIFO links.

mod notes;

use crate::author::assumptions::{NO_CRASHES, RELIABLE_LINKS};
use crate::author::*;
use std::cmp::Ordering::*;

const DRAW: Rule = rule(
    "Draw",
    "On waking, and in each new round, draw a random id and send it.",
    "{node} draws an id and sends it",
);
const YIELD: Rule = rule(
    "Yield",
    "A message of a later round, or of your round with a higher id: pass it on. You are _defeated_.",
    "id {label} beats {node}, which is defeated",
);
const DISCARD: Rule = rule(
    "Discard",
    "A message of an earlier round, or of your round with a lower id: discard it.",
    "id {label} loses to {node}, and is discarded",
)
.drops();
const CLASH: Rule = rule(
    "Clash",
    "Your round and id, after fewer than $n$ _hops_: another node drew the same. Mark it as a clash \
     and pass it on.",
    "id {label} is also that of {node}, which marks the clash",
);
const RETRY: Rule = rule(
    "Retry",
    "A message that has made $n$ _hops_, with a clash: start a new round.",
    "id {label} comes back to {node} with a clash",
);
const WIN: Rule = rule(
    "Win",
    "A message that has made $n$ _hops_, without a clash: you win.",
    "id {label} comes back without a clash, so {node} wins",
);
const PASS: Rule = rule(
    "Pass",
    "When _defeated_, pass on any message that has made fewer than $n$ _hops_.",
    "id {label} reaches {node}, which is defeated and passes it on",
);

const RANGE: Parameter = Parameter {
    key: "range",
    title: "Id range",
    help: "Ids are drawn from 1 to this; by default, the number of nodes.",
    values: Values::Number {
        min: 1,
        max: |_| 1_000_000_000,
        default: |config| Ok(config.nodes().max(2)),
    },
};
const ROUNDS: Parameter = Parameter {
    key: "rounds",
    title: "Round numbers",
    help: "Whether messages say which round they belong to.",
    values: Values::Flag(true),
};

const SPEC: Spec = Spec {
    id: "itai-rodeh",
    name: "Itai-Rodeh",
    citation: "Itai and Rodeh 1981",
    summary: "Each node draws a random number, its id. The highest wins, and those that tie for it draw \
     again.",
    direction: "clockwise",
    knows: &[Fact::Size],
    anonymous: true,
    assumptions: &[
        Assumption::new("round numbers or FIFO links", |config, _| {
            (ROUNDS.get(&config.parameters) == 0 && !config.fifo)
                .then(|| "there are neither".into())
        }),
        Assumption::new("at least two ids to draw from", |config, _| {
            (RANGE.get(&config.parameters) == 1 && config.nodes() > 1).then(|| "range is 1".into())
        }),
        RELIABLE_LINKS,
        NO_CRASHES,
    ],
    guarantee: |_| Guarantee::ANYONE,
    parameters: &[RANGE, ROUNDS],
    tosses: Tosses::Unbounded,
    bits: |_, widths, config| {
        let id = Widths::of_integer(RANGE.get(&config.parameters).into());
        id + widths.number * (1 + ROUNDS.get(&config.parameters)) + 1
    },
    rounds: Rounds::called("round", 1),
    rules: &[&DRAW, &YIELD, &DISCARD, &CLASH, &RETRY, &WIN, &PASS],
    notes: notes::NOTES,
    ..Spec::on(Family::Ring)
};

#[derive(Clone, Copy, Hash)]
pub struct Bid {
    round: u32,
    id: u32,
    hops: u32,
    clash: bool,
    /// The true round, with or without round numbers.
    shown: Round,
}

impl Message for Bid {
    fn tag(&self) -> Tag {
        Tag::Number(self.id.into())
    }

    fn phase(&self) -> usize {
        self.shown.index()
    }

    fn describe(&self, fields: &mut Fields) {
        fields.number("id", self.id).number("round", self.round);
        fields.number("hops", self.hops).flag("clash", self.clash);
    }
}

#[derive(Clone, Hash)]
pub struct Node {
    /// Stays 0 without round numbers.
    round: u32,
    id: u32,
    role: Role,
    shown: Round,
}

pub struct ItaiRodeh {
    range: u32,
    counts_rounds: bool,
}

impl ItaiRodeh {
    pub fn new(parameters: &Parameters) -> Self {
        Self { range: RANGE.get(parameters), counts_rounds: ROUNDS.get(parameters) == 1 }
    }
}

impl Protocol for ItaiRodeh {
    type Node = Node;
    type Message = Bid;
    type Wiring = OneWayRing;
    const SPEC: Spec = SPEC;

    fn init(&self, _: Knowledge<Self>) -> Node {
        Node { round: 0, id: 0, role: Role::Asleep, shown: Round::default() }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        cx.rule(&DRAW);
        me.role = Role::Candidate;
        me.round = me.round.saturating_add(self.counts_rounds.into());
        me.id = 1 + cx.choose(self.range);
        cx.compete(me.shown.index(), Tag::Number(me.id.into()));
        let Node { round, id, shown, .. } = *me;
        cx.send(CLOCKWISE, Bid { round, id, hops: 1, clash: false, shown });
    }

    fn receive(&self, me: &mut Node, _: Port, mut bid: Bid, cx: &mut impl Context<Self>) {
        if me.role == Role::Asleep {
            self.wake(me, cx);
        }
        let home = bid.hops == cx.knows().size();
        match (me.role, (bid.round, bid.id).cmp(&(me.round, me.id))) {
            (Role::Defeated, _) => cx.rule(&PASS),
            (Role::Leader, _) => return cx.rule(&DISCARD),
            _ if home && bid.clash => {
                cx.rule(&RETRY);
                me.shown = me.shown.next();
                self.wake(me, cx);
            }
            _ if home => {
                cx.rule(&WIN);
                me.role = Role::Leader;
            }
            (_, Greater) => {
                cx.rule(&YIELD);
                *me = Node { round: 0, id: 0, role: Role::Defeated, ..*me };
            }
            (_, Equal) => {
                cx.rule(&CLASH);
                bid.clash = true;
            }
            (_, Less) => return cx.rule(&DISCARD),
        }
        if !home {
            cx.send(CLOCKWISE, Bid { hops: bid.hops + 1, ..bid });
        }
    }

    fn status(&self, me: &Node) -> Status {
        let carries = if me.id == 0 { Tag::Blank } else { Tag::Number(me.id.into()) };
        Status { carries, ..Status::of(me.role) }
    }

    fn describe(&self, me: &Node, fields: &mut Fields) {
        if me.round > 0 {
            fields.number("round", me.round);
        }
    }
}
