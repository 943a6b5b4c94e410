//! Franklin (1982): in each round a candidate compares itself with the nearest candidate on each
//! side, and stays only if it beats both.
//!
//! It assumes distinct labels and FIFO links. Each round costs 2n messages, the last included,
//! and at least halves the candidates.

use crate::engine::Purpose::*;
use crate::engine::Quantity::*;
use crate::engine::Rigour::*;
use crate::engine::network::ports::{Ring, TwoWayRing};
use crate::engine::*;
use smallvec::SmallVec;

const SEND: Rule = Rule::new(
    "Send",
    "On waking, and at the start of each round, send your label both ways.",
    "{node} sends its label both ways",
);
const WAIT: Rule = Rule::new(
    "Wait",
    "As a candidate, wait for one label from each side.",
    "{label} reaches {node}, which waits for the other side",
);
const SURVIVE: Rule = Rule::new(
    "Survive",
    "Both are smaller: go on to the next round.",
    "{label} reaches {node}, which is larger than both its rivals",
);
const YIELD: Rule = Rule::new(
    "Yield",
    "One is larger: become passive.",
    "{label} reaches {node}, which has a larger rival and becomes passive",
);
const WIN: Rule = Rule::new(
    "Win",
    "The larger is your own: no rival is left, so you win.",
    "{label} comes home from both sides, so {node} wins",
);
pub const PASS: Rule = Rule::new(
    "Pass",
    "When passive, pass everything on.",
    "{node} is passive, and passes {label} on",
);

static SPEC: Spec = Spec {
    id: "franklin",
    name: "Franklin",
    citation: "Franklin 1982",
    summary: "In each round, only candidates that beat both their nearest rivals stay in.",
    assumptions: check::assumptions::USUAL_AND_FIFO,
    rules: &[&SEND, &WAIT, &SURVIVE, &YIELD, &WIN, &PASS],
    curves: &[
        Curve::new((Exact, Fewest), "Best case", "4n", |setup| {
            (setup.is_sound() && setup.fifo).then(|| 2.0 * setup.n() * setup.n().min(2.0))
        }),
        Curve::new((Exact, Most), "Worst case", "2n(⌊lg n⌋ + 1)", |setup| {
            let rounds = f64::from(setup.nodes().ilog2() + 1);
            (setup.is_sound() && setup.fifo).then(|| 2.0 * setup.n() * rounds)
        }),
    ],
    presets: &[
        Preset::new(
            Gallery,
            "Three rounds",
            "labels=5,0,4,2,3,1",
            "Three candidates survive the first round and one the second: 36 messages.",
        ),
        Preset::new(Extreme, "Best case", "labels=ascending", "One round leaves one candidate."),
        Preset::new(Extreme, "Worst case", "labels=bit-reversal", "Half survive each round."),
        Preset::new(
            Failure,
            "Equal labels",
            "labels=3,1,3,2",
            "Each 3 takes the other for itself.",
        ),
    ],
    ..Spec::on(Family::Ring)
};

#[derive(Clone, Hash)]
pub struct Franklin {
    label: Label,
    role: Role,
    /// Labels from one side that await their match; a rival may be a round ahead.
    waiting: SmallVec<[Label; 2]>,
    side: u8,
}

impl Franklin {
    fn compare(&mut self, port: Port, label: Label, cx: &mut impl Context<Label>) {
        if self.waiting.is_empty() || Port::from(self.side) == port {
            self.waiting.push(label);
            self.side = port as u8;
            return cx.rule(&WAIT);
        }
        let rival = label.max(self.waiting.remove(0));
        if rival < self.label {
            cx.rule(&SURVIVE);
            self.start(cx);
        } else if rival == self.label {
            cx.rule(&WIN);
            self.role = Role::Leader;
        } else {
            cx.rule(&YIELD);
            self.role = Role::Defeated;
            while !self.waiting.is_empty() {
                cx.send(port, self.waiting.remove(0));
            }
        }
        if self.waiting.is_empty() {
            self.side = 0;
        }
    }
}

impl Protocol for Franklin {
    type Message = Label;
    type Wiring = TwoWayRing;
    const SPEC: &'static Spec = &SPEC;

    fn new(init: Init, _: &Knowledge) -> Self {
        Self { label: init.label, role: Role::Asleep, waiting: SmallVec::new(), side: 0 }
    }

    fn start(&mut self, cx: &mut impl Context<Label>) {
        cx.rule(&SEND);
        self.role = Role::Candidate;
        for port in 0..2 {
            cx.send(port, self.label);
        }
    }

    #[inline]
    fn receive(&mut self, port: Port, label: Label, cx: &mut impl Context<Label>) {
        if self.role == Role::Asleep {
            self.start(cx);
        }
        match self.role {
            Role::Defeated => {
                cx.rule(&PASS);
                cx.send(TwoWayRing::onward(port), label);
            }
            Role::Leader => {}
            _ => self.compare(port, label, cx),
        }
    }

    fn role(&self) -> Role {
        self.role
    }

    fn describe(&self, fields: &mut Fields) {
        fields.labels("heard from one side", &self.waiting);
    }
}
