//! Algorithm-C and C(k) of Rotem, Korach and Santoro (1984), after Chang and Roberts (1979).
//!
//! Every label travels clockwise until it has met k larger ones; the k that come home win. It
//! assumes distinct labels, and costs kn(H_n − H_k + 1) messages on average, Θ(n²) at worst.
//! The paper starts all nodes at once; `sleepers` says what the others do when only some start.

use crate::algorithms::shared::sleepers::{self, SLEEPERS};
use crate::engine::Purpose::*;
use crate::engine::Quantity::*;
use crate::engine::Rigour::*;
use crate::engine::network::ports::{CLOCKWISE, OneWayRing};
use crate::engine::*;
use crate::theory::rings;

const SEND: Rule =
    Rule::new("Send", "On waking, send your label clockwise.", "{node} wakes and sends its label");
const FORWARD: Rule = Rule::new(
    "Forward",
    "A larger label: pass it on.",
    "{label} reaches {node}, is larger, and is passed on",
);
const DISCARD: Rule = Rule::new(
    "Discard",
    "A smaller label: discard it, if yours is the k-th larger one that it meets.",
    "{label} reaches {node}, is smaller, and is discarded",
);
const COUNT: Rule = Rule::new(
    "Count",
    "Any other smaller label (k > 1): add one to its counter and pass it on.",
    "{label} reaches {node}, is smaller, and goes on with its counter raised",
);
const WIN: Rule = Rule::new(
    "Win",
    "Your own label: it has been all the way round, so you win.",
    "{label} comes home, so {node} wins",
);
pub const RELAY: Rule = Rule::new(
    "Relay",
    "With sleepers=relay, a node that did not start only passes messages on.",
    "{label} reaches {node}, which did not start, and is passed on",
);

pub const K: Parameter = Parameter {
    key: "k",
    title: "Winners, k",
    help: "Elect the k best labels.",
    values: Values::Number { min: 1, max: Setup::nodes, default: |_| Ok(1) },
};

/// `k` is the second parameter.
pub fn k(setup: &Setup) -> u32 {
    setup.parameters[1]
}

pub fn k_best(setup: &Setup) -> Guarantee {
    Guarantee { leaders: k(setup), ..sleepers::guarantee(setup) }
}

/// A formula in n and k, where the paper's conditions hold.
pub fn textbook(setup: &Setup, formula: fn(u32, u32) -> f64) -> Option<f64> {
    setup.is_textbook().then(|| formula(setup.nodes(), k(setup)))
}

pub const TIME_N: Curve = Curve::new((Exact, Time), "Time", "n", |setup| {
    (setup.is_textbook() && setup.is_lockstep()).then(|| setup.n())
});

static SPEC: Spec = Spec {
    id: "chang-roberts",
    name: "Chang-Roberts",
    citation: "Chang and Roberts 1979; Algorithms C and C(k) of Rotem, Korach and Santoro 1984",
    summary: "Every label travels clockwise until it meets a larger one.",
    direction: "clockwise",
    guarantee: k_best,
    parameters: &[SLEEPERS, K],
    rules: &[&SEND, &FORWARD, &DISCARD, &COUNT, &WIN, &RELAY],
    curves: &[
        Curve::new((Exact, Mean), "Mean", "kn(Hₙ − Hₖ + 1)", |s| textbook(s, rings::c_mean)),
        Curve::new((Exact, Variance), "Variance", "Σ V(Rᵢ)", |s| textbook(s, rings::c_variance)),
        Curve::new((Exact, Fewest), "Best case", "k(2n − k)", |s| textbook(s, rings::c_best)),
        Curve::new((Exact, Most), "Worst case", "kn + (n − k)(n + k − 1)/2", |s| {
            textbook(s, rings::c_worst)
        }),
        TIME_N,
    ],
    pace: |setup| {
        let applies = setup.is_textbook() && setup.is_lockstep();
        applies.then(|| Box::new(rings::c_pace(setup.nodes(), k(setup))) as _)
    },
    presets: &[
        Preset::new(
            Gallery,
            "Figure 1",
            "labels=1,7,8,3,5,6,4,2",
            "The paper's ring. Most labels die within a hop or two; only 8 gets home.",
        ),
        Preset::new(Extreme, "Best case", "labels=ascending", "Every loser dies at its first hop."),
        Preset::new(
            Extreme,
            "Worst case",
            "labels=descending",
            "Every label travels until it reaches the largest.",
        ),
        Preset::new(
            Example,
            "Three winners",
            "labels=1,7,8,3,5,6,4,2&k=3",
            "A label survives two larger ones, and dies at the third.",
        ),
        Preset::new(
            Example,
            "One starter",
            "labels=1,2,3,4,5&starters=0&announce=true",
            "Each sleeper replaces a smaller label with its own.",
        ),
        Preset::new(
            Example,
            "Sleepers relay",
            "labels=1,7,8,3,5,6,4,2&starters=0,4&sleepers=relay",
            "Only the two starters compete, so 5 wins.",
        ),
        Preset::new(
            Failure,
            "Equal labels",
            "labels=2,1,2,3",
            "A 2 takes the other 2 for its own.",
        ),
        Preset::new(
            Lesson,
            "Equal labels",
            "labels=2,1,2,3",
            "The largest label is unique. Is that enough?",
        ),
    ],
    ..Spec::on(Family::Ring)
};

#[derive(Clone, Copy, Hash)]
pub struct Token {
    pub label: Label,
    /// The larger labels that it has met.
    pub counter: u32,
}

impl Message for Token {
    fn tag(&self) -> Tag {
        Tag::Label(self.label)
    }

    fn describe(&self, fields: &mut Fields) {
        fields.label("label", self.label).number("larger labels met", self.counter);
    }
}

#[derive(Clone, Hash)]
pub struct ChangRoberts {
    /// [`Label::NONE`] once the node only relays.
    label: Label,
    role: Role,
    /// Larger labels that it may yet see and still win.
    slack: u16,
}

impl Protocol for ChangRoberts {
    type Message = Token;
    type Wiring = OneWayRing;
    const SPEC: &'static Spec = &SPEC;
    const BURST: Option<usize> = Some(2);

    fn new(init: Init, knows: &Knowledge) -> Self {
        let slack = (knows.parameter(1) - 1).try_into().unwrap_or(u16::MAX);
        Self { label: init.label, role: Role::Asleep, slack }
    }

    #[inline(always)]
    fn start(&mut self, cx: &mut impl Context<Token>) {
        cx.rule(&SEND);
        self.role = Role::Candidate;
        cx.send(CLOCKWISE, Token { label: self.label, counter: 0 });
    }

    #[inline(always)]
    fn receive(&mut self, _: Port, mut token: Token, cx: &mut impl Context<Token>) {
        if self.role == Role::Asleep {
            self.be_woken(token.label, cx);
        }
        // Not a `match` on `cmp`, which wasm computes in full before it branches.
        if token.label > self.label {
            cx.rule(if self.label == Label::NONE { &RELAY } else { &FORWARD });
            self.see_larger();
        } else if token.label == self.label {
            self.role = Role::Leader;
            return cx.rule(&WIN);
        } else if token.counter + 1 == cx.knows().parameter(1) {
            return cx.rule(&DISCARD);
        } else {
            cx.rule(&COUNT);
            token.counter += 1;
        }
        cx.send(CLOCKWISE, token);
    }

    fn role(&self) -> Role {
        self.role
    }
}

impl ChangRoberts {
    #[inline(always)]
    fn be_woken(&mut self, by: Label, cx: &mut impl Context<Token>) {
        if !sleepers::join(cx.knows()) {
            (self.label, self.role) = (Label::NONE, Role::Defeated);
        } else if by <= self.label || self.slack > 0 {
            self.start(cx);
        } else {
            self.role = Role::Defeated;
        }
    }

    /// A node that has seen k larger labels knows that it has lost. That changes no message.
    #[inline(always)]
    fn see_larger(&mut self) {
        match self.slack {
            0 if self.role != Role::Leader => self.role = Role::Defeated,
            0 | u16::MAX => {}
            _ => self.slack -= 1,
        }
    }
}
