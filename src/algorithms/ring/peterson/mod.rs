//! Peterson (1982), and Dolev, Klawe and Rodeh (1982): Franklin's rounds on a one-way ring.
//!
//! A candidate learns the labels of the two candidates behind it, and takes over the nearer one
//! if that is the largest of the three. So the winner carries the best label but need not own it.
//! Messages are bare labels, so links must be FIFO. A phase costs 2n messages, the last n.

use super::franklin::PASS;
use crate::engine::Purpose::*;
use crate::engine::Quantity::*;
use crate::engine::Rigour::*;
use crate::engine::network::ports::{CLOCKWISE, OneWayRing};
use crate::engine::*;

pub const SEND: Rule = Rule::new(
    "Send",
    "On waking, and after surviving, send the label that you carry.",
    "{node} sends the label it carries",
);
const ECHO: Rule = Rule::new(
    "Echo",
    "The first label of a phase: remember it and send it on.",
    "{label} is the first of the phase at {node}, which sends it on",
);
const ADOPT: Rule = Rule::new(
    "Adopt",
    "The second: if the first is larger than it and than yours, carry the first from now on.",
    "{label} reaches {node}; the first label was the largest of three, so {node} adopts it",
);
const YIELD: Rule = Rule::new(
    "Yield",
    "Otherwise, become passive.",
    "{label} reaches {node}; the first label was not the largest, so {node} becomes passive",
);
pub const WIN: Rule = Rule::new(
    "Win",
    "The label that you carry comes back: you are the last candidate, and win.",
    "{label} returns to {node}, which carries it and wins",
);

pub const fn carries_best(_: &Setup) -> Guarantee {
    Guarantee { winner: Winner::CarriesBest, ..Guarantee::BEST }
}

static SPEC: Spec = Spec {
    id: "peterson",
    name: "Peterson",
    citation: "Peterson 1982; Dolev, Klawe and Rodeh 1982",
    summary: "Franklin's rounds on a one-way ring: surviving labels move to the next candidate.",
    direction: "clockwise",
    assumptions: check::assumptions::USUAL_AND_FIFO,
    guarantee: carries_best,
    rules: &[&SEND, &ECHO, &ADOPT, &YIELD, &WIN, &PASS],
    curves: &[
        Curve::new((Exact, Fewest), "Best case", "3n", |setup| {
            let laps = if setup.nodes() == 1 { 1.0 } else { 3.0 };
            (setup.is_sound() && setup.fifo).then(|| laps * setup.n())
        }),
        Curve::new((Exact, Most), "Worst case", "2n⌊lg n⌋ + n", |setup| {
            let laps = f64::from(2 * setup.nodes().ilog2() + 1);
            (setup.is_sound() && setup.fifo).then(|| laps * setup.n())
        }),
    ],
    presets: &[
        Preset::new(
            Gallery,
            "The label moves",
            "labels=3,2,1,5,4",
            "Label 5 wins, but it is the node with label 4 that ends up carrying it.",
        ),
        Preset::new(Extreme, "Best case", "labels=ascending", "One phase leaves one candidate."),
        Preset::new(Extreme, "Worst case", "labels=bit-reversal", "Half survive each phase."),
        Preset::new(
            Failure,
            "Overtaking",
            "labels=3,2,1,5,4&fifo=false&delay=uniform:1-10&seed=17",
            "A phase's second label overtakes its first.",
        ),
        Preset::new(
            Lesson,
            "Links that are not FIFO",
            "labels=1,2,3&fifo=false",
            "Its messages are bare labels. What if one overtakes another?",
        ),
    ],
    ..Spec::on(Family::Ring)
};

#[derive(Clone, Hash)]
pub struct Peterson {
    carried: Label,
    /// This phase's first label, once it is here.
    first: Label,
    role: Role,
}

impl Protocol for Peterson {
    type Message = Label;
    type Wiring = OneWayRing;
    const SPEC: &'static Spec = &SPEC;
    const BURST: Option<usize> = Some(2);

    fn new(init: Init, _: &Knowledge) -> Self {
        Self { carried: init.label, first: Label::NONE, role: Role::Asleep }
    }

    fn start(&mut self, cx: &mut impl Context<Label>) {
        cx.rule(&SEND);
        self.role = Role::Candidate;
        cx.send(CLOCKWISE, self.carried);
    }

    #[inline]
    fn receive(&mut self, _: Port, label: Label, cx: &mut impl Context<Label>) {
        if self.role == Role::Asleep {
            self.start(cx);
        }
        match (self.role, std::mem::take(&mut self.first)) {
            (Role::Defeated, _) => cx.rule(&PASS),
            (Role::Leader, _) => return,
            (_, Label::NONE) if label == self.carried => {
                self.role = Role::Leader;
                return cx.rule(&WIN);
            }
            (_, Label::NONE) => {
                cx.rule(&ECHO);
                self.first = label;
            }
            (_, first) if first > label.max(self.carried) => {
                cx.rule(&ADOPT);
                self.carried = first;
                return self.start(cx);
            }
            _ => {
                (self.role, self.carried) = (Role::Defeated, Label::NONE);
                return cx.rule(&YIELD);
            }
        }
        cx.send(CLOCKWISE, label);
    }

    fn role(&self) -> Role {
        self.role
    }

    fn carries(&self) -> Tag {
        if self.role == Role::Defeated { Tag::Blank } else { Tag::Label(self.carried) }
    }

    fn describe(&self, fields: &mut Fields) {
        fields.label("first label of the phase", self.first);
    }
}
