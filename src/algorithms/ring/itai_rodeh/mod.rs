//! Itai and Rodeh (1981), in its textbook form: Chang-Roberts with random ids on an anonymous
//! ring of known size, run again among the nodes that tie.
//!
//! It ends with probability 1. Round numbers make it right on any links; without them it needs
//! FIFO links.

use crate::engine::Purpose::*;
use crate::engine::Quantity::*;
use crate::engine::Rigour::*;
use crate::engine::check::assumptions::{Assumption, NO_CRASHES, RELIABLE_LINKS};
use crate::engine::network::ports::{CLOCKWISE, OneWayRing};
use crate::engine::*;
use std::cmp::Ordering::*;

const DRAW: Rule = Rule::new(
    "Draw",
    "On waking, and in each new round, draw a random id and send it.",
    "{node} draws an id and sends it",
);
const YIELD: Rule = Rule::new(
    "Yield",
    "A later round, or a higher id in yours: become passive and pass it on.",
    "id {label} beats {node}, which becomes passive",
);
const DISCARD: Rule = Rule::new(
    "Discard",
    "An earlier round, or a lower id in yours: discard it.",
    "id {label} loses to {node}, and is discarded",
);
const CLASH: Rule = Rule::new(
    "Clash",
    "Your round and id, after fewer than n hops: mark it as a clash and pass it on.",
    "id {label} is also that of {node}, which marks the clash",
);
const RETRY: Rule = Rule::new(
    "Retry",
    "A message that has made n hops, with a clash: start a new round.",
    "id {label} comes home to {node} with a clash",
);
const WIN: Rule = Rule::new(
    "Win",
    "A message that has made n hops, without a clash: you win.",
    "id {label} comes home without a clash, so {node} wins",
);
const PASS: Rule = Rule::new(
    "Pass",
    "When passive, pass on any message that has made fewer than n hops.",
    "id {label} reaches {node}, which is passive",
);

const RANGE: usize = 0;
const ROUNDS: usize = 1;

static SPEC: Spec = Spec {
    id: "itai-rodeh",
    name: "Itai-Rodeh",
    citation: "Itai and Rodeh 1981",
    summary: "Nodes without labels draw random ids, and those that tie draw again.",
    direction: "clockwise",
    knows: &[Fact::Size],
    anonymous: true,
    assumptions: &[
        Assumption {
            text: "round numbers or FIFO links",
            breach: |setup, _| {
                (setup.parameters[ROUNDS] == 0 && !setup.fifo).then(|| "there are neither".into())
            },
        },
        Assumption {
            text: "at least two ids to draw from",
            breach: |setup, _| {
                (setup.parameters[RANGE] == 1 && setup.nodes() > 1).then(|| "range is 1".into())
            },
        },
        RELIABLE_LINKS,
        NO_CRASHES,
    ],
    guarantee: |_| Guarantee { winner: Winner::Anyone, ..Guarantee::BEST },
    parameters: &[
        Parameter {
            key: "range",
            title: "Id range",
            help: "Ids are drawn from 1 to this; by default, the number of nodes.",
            values: Values::Number {
                min: 1,
                max: |_| 1_000_000_000,
                default: |setup| Ok(setup.nodes().max(2)),
            },
        },
        Parameter {
            key: "rounds",
            title: "Round numbers",
            help: "Whether messages say which round they belong to.",
            values: Values::Flag(true),
        },
    ],
    tosses: Tosses::Unbounded,
    rules: &[&DRAW, &YIELD, &DISCARD, &CLASH, &RETRY, &WIN, &PASS],
    curves: &[Curve::new((Exact, Fewest), "Best case", "2n − 1", |setup| {
        let enough_ids = setup.parameters[RANGE] >= setup.nodes();
        (setup.is_faultless() && enough_ids).then(|| 2.0 * setup.n() - 1.0)
    })],
    presets: &[
        Preset::new(
            Gallery,
            "Breaking a tie",
            "topology=ring:6&range=3",
            "Several nodes draw the top id, find the clash, and draw again.",
        ),
        Preset::new(
            Failure,
            "One id",
            "topology=ring:4&range=1&limit=200",
            "Without chance, identical nodes stay identical for ever.",
        ),
        Preset::new(
            Lesson,
            "No round numbers",
            "topology=ring:3&range=3&rounds=false&fifo=false",
            "Can a message from an old round do harm?",
        ),
    ],
    ..Spec::on(Family::Ring)
};

#[derive(Clone, Copy, Hash)]
pub struct Bid {
    round: u32,
    id: u32,
    hops: u32,
    clash: bool,
}

impl Message for Bid {
    fn tag(&self) -> Tag {
        Tag::Number(self.id)
    }

    fn describe(&self, fields: &mut Fields) {
        fields.number("id", self.id).number("round", self.round);
        fields.number("hops", self.hops).flag("clash", self.clash);
    }
}

#[derive(Clone, Hash)]
pub struct ItaiRodeh {
    /// Stays 0 without round numbers.
    round: u32,
    id: u32,
    role: Role,
}

impl Protocol for ItaiRodeh {
    type Message = Bid;
    type Wiring = OneWayRing;
    const SPEC: &'static Spec = &SPEC;
    const BURST: Option<usize> = Some(2);

    fn new(_: Init, _: &Knowledge) -> Self {
        Self { round: 0, id: 0, role: Role::Asleep }
    }

    fn start(&mut self, cx: &mut impl Context<Bid>) {
        cx.rule(&DRAW);
        self.role = Role::Candidate;
        self.round = self.round.saturating_add(cx.knows().parameter(ROUNDS));
        self.id = 1 + cx.choose(cx.knows().parameter(RANGE));
        cx.send(CLOCKWISE, Bid { round: self.round, id: self.id, hops: 1, clash: false });
    }

    #[inline]
    fn receive(&mut self, _: Port, mut bid: Bid, cx: &mut impl Context<Bid>) {
        if self.role == Role::Asleep {
            self.start(cx);
        }
        let home = bid.hops == cx.knows().size();
        match (self.role, (bid.round, bid.id).cmp(&(self.round, self.id))) {
            (Role::Defeated, _) => cx.rule(&PASS),
            (Role::Leader, _) => return cx.rule(&DISCARD),
            _ if home && bid.clash => {
                cx.rule(&RETRY);
                self.start(cx);
            }
            _ if home => {
                cx.rule(&WIN);
                self.role = Role::Leader;
            }
            (_, Greater) => {
                cx.rule(&YIELD);
                *self = Self { round: 0, id: 0, role: Role::Defeated };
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

    fn role(&self) -> Role {
        self.role
    }

    fn carries(&self) -> Tag {
        if self.id == 0 { Tag::Blank } else { Tag::Number(self.id) }
    }

    fn describe(&self, fields: &mut Fields) {
        if self.round > 0 {
            fields.number("round", self.round);
        }
    }
}
