//! Peterson's improved algorithm (1982): compare with one rival at a time, on alternate sides.
//!
//! A step costs n messages. The candidates left shrink like the Fibonacci numbers, which gives
//! 1.44 n lg n + O(n). It assumes distinct labels and FIFO links, and the winner carries the best
//! label but need not own it.

use super::franklin::PASS;
use super::peterson::{SEND, WIN, carries_best};
use crate::engine::Purpose::*;
use crate::engine::Quantity::*;
use crate::engine::Rigour::*;
use crate::engine::network::ports::{CLOCKWISE, OneWayRing};
use crate::engine::*;
use crate::theory::rings::fibonacci_rounds;

const HOLD: Rule = Rule::new(
    "Hold",
    "In an odd step, a smaller label: you survive.",
    "{label} reaches {node} in an odd step, and is smaller than what it carries",
);
const ADOPT: Rule = Rule::new(
    "Adopt",
    "In an even step, a larger label: carry it from now on.",
    "{label} reaches {node} in an even step, is larger, and is adopted",
);
const YIELD: Rule = Rule::new(
    "Yield",
    "Otherwise, become passive.",
    "{label} reaches {node}, which loses this step and becomes passive",
);

static SPEC: Spec = Spec {
    id: "peterson-improved",
    name: "Peterson improved",
    citation: "Peterson 1982",
    summary: "Candidates face one rival at a time, on alternate sides.",
    direction: "clockwise",
    assumptions: check::assumptions::USUAL_AND_FIFO,
    guarantee: carries_best,
    rules: &[&SEND, &HOLD, &ADOPT, &YIELD, &WIN, &PASS],
    curves: &[
        Curve::new((Exact, Fewest), "Best case", "2n", |setup| {
            (setup.is_sound() && setup.fifo).then(|| setup.n() * setup.n().min(2.0))
        }),
        Curve::new((Bound, Most), "Upper bound", "1.44 n lg n + O(n)", |setup| {
            (setup.is_sound() && setup.fifo)
                .then(|| setup.n() * f64::from(fibonacci_rounds(setup.nodes())))
        }),
    ],
    presets: &[
        Preset::new(
            Gallery,
            "Alternate sides",
            "labels=1,7,8,3,5,6,4,2",
            "In odd steps a label faces the rival behind it, in even steps the one ahead.",
        ),
        Preset::new(Extreme, "Best case", "labels=descending", "One step leaves one candidate."),
        Preset::new(
            Failure,
            "Overtaking",
            "labels=3,2,1,5,4&fifo=false&delay=uniform:1-10&seed=7",
            "A label from the next step overtakes one from this step.",
        ),
    ],
    ..Spec::on(Family::Ring)
};

#[derive(Clone, Hash)]
pub struct PetersonImproved {
    carried: Label,
    role: Role,
    even_step: bool,
}

impl Protocol for PetersonImproved {
    type Message = Label;
    type Wiring = OneWayRing;
    const SPEC: &'static Spec = &SPEC;
    const BURST: Option<usize> = Some(2);

    fn new(init: Init, _: &Knowledge) -> Self {
        Self { carried: init.label, role: Role::Asleep, even_step: false }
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
        match self.role {
            Role::Defeated => {
                cx.rule(&PASS);
                cx.send(CLOCKWISE, label);
            }
            Role::Leader => {}
            _ if label == self.carried => {
                cx.rule(&WIN);
                self.role = Role::Leader;
            }
            _ if (label > self.carried) == self.even_step => {
                cx.rule(if self.even_step { &ADOPT } else { &HOLD });
                self.carried = self.carried.max(label);
                self.even_step ^= true;
                self.start(cx);
            }
            _ => {
                cx.rule(&YIELD);
                *self = Self { carried: Label::NONE, role: Role::Defeated, even_step: false };
            }
        }
    }

    fn role(&self) -> Role {
        self.role
    }

    fn carries(&self) -> Tag {
        if self.role == Role::Defeated { Tag::Blank } else { Tag::Label(self.carried) }
    }

    fn describe(&self, fields: &mut Fields) {
        fields.text("step", if self.even_step { "even" } else { "odd" });
    }
}
