//! LeLann (1977): every label goes all the way round, so every node sees them all.
//!
//! It assumes distinct labels and FIFO links: a node's own label must come home last. It always
//! costs n² messages, and everyone learns the winner without an announcement.

use crate::engine::Purpose::*;
use crate::engine::Quantity::*;
use crate::engine::Rigour::*;
use crate::engine::network::ports::{CLOCKWISE, OneWayRing};
use crate::engine::*;

const SEND: Rule = Rule::new(
    "Send",
    "On waking, or before handling a first message, send your label clockwise.",
    "{node} wakes and sends its label",
);
const FORWARD: Rule = Rule::new(
    "Forward",
    "Another label: note it if it is the largest so far, and pass it on.",
    "{label} reaches {node}, is noted, and is passed on",
);
const WIN: Rule = Rule::new(
    "Win",
    "Your own label, and you have seen none larger: you win.",
    "{label} comes home with none larger seen, so {node} wins",
);
const LOSE: Rule = Rule::new(
    "Lose",
    "Your own label otherwise: the largest that you have seen has won.",
    "{label} comes home, and {node} has seen a larger label",
);

static SPEC: Spec = Spec {
    id: "lelann",
    name: "LeLann",
    citation: "LeLann 1977",
    summary: "Every label goes all the way round, so every node sees them all.",
    direction: "clockwise",
    assumptions: check::assumptions::USUAL_AND_FIFO,
    guarantee: |_| Guarantee::BEST_KNOWN_TO_ALL,
    rules: &[&SEND, &FORWARD, &WIN, &LOSE],
    curves: &[
        Curve::new((Exact, Mean), "Every ring", "n²", |s| s.is_sound().then(|| s.n() * s.n())),
        super::chang_roberts::TIME_N,
    ],
    pace: |setup| {
        let laps = std::iter::repeat_n(setup.n(), setup.nodes() as usize);
        (setup.is_textbook() && setup.is_lockstep()).then(|| Box::new(laps) as _)
    },
    presets: &[
        Preset::new(
            Gallery,
            "Everyone sees everything",
            "labels=1,7,8,3,5,6,4,2",
            "Nothing is discarded, so the order of the labels makes no difference: 64 messages.",
        ),
        Preset::new(
            Failure,
            "Overtaking",
            "labels=1,2,3&fifo=false&delay=uniform:1-10&seed=4",
            "A label comes home before a larger one has passed its owner.",
        ),
    ],
    ..Spec::on(Family::Ring)
};

#[derive(Clone, Hash)]
pub struct LeLann {
    label: Label,
    largest: Label,
    role: Role,
}

impl Protocol for LeLann {
    type Message = Label;
    type Wiring = OneWayRing;
    const SPEC: &'static Spec = &SPEC;
    const BURST: Option<usize> = Some(2);

    fn new(init: Init, _: &Knowledge) -> Self {
        Self { label: init.label, largest: init.label, role: Role::Asleep }
    }

    fn start(&mut self, cx: &mut impl Context<Label>) {
        cx.rule(&SEND);
        self.role = Role::Candidate;
        cx.send(CLOCKWISE, self.label);
    }

    #[inline]
    fn receive(&mut self, _: Port, label: Label, cx: &mut impl Context<Label>) {
        if self.role == Role::Asleep {
            self.start(cx);
        }
        if label != self.label {
            cx.rule(&FORWARD);
            self.largest = self.largest.max(label);
            cx.send(CLOCKWISE, label);
        } else if self.largest == self.label || self.role == Role::Leader {
            cx.rule(&WIN);
            self.role = Role::Leader;
        } else {
            cx.rule(&LOSE);
            self.role = Role::Defeated;
        }
    }

    fn role(&self) -> Role {
        self.role
    }

    fn belief(&self) -> Belief {
        match self.role {
            Role::Leader | Role::Defeated => Belief::label(self.largest),
            _ => Belief::Nobody,
        }
    }

    fn describe(&self, fields: &mut Fields) {
        fields.label("best label seen", self.largest);
    }
}
