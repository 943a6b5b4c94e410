//! The echo algorithm with extinction (Chang 1982; Tel 2000): each starter launches a wave, and a
//! node takes part only in the best wave that it has met, so only that one returns.
//!
//! It assumes a connected network and distinct labels, and costs at most n waves of 2 · links.

use crate::algorithms::shared::sleepers::{self, SLEEPERS};
use crate::engine::Purpose::*;
use crate::engine::Quantity::*;
use crate::engine::Rigour::*;
use crate::engine::*;

const LAUNCH: Rule = Rule::new(
    "Launch",
    "On waking, start a wave: send your label to all neighbours.",
    "{node} starts a wave",
);
const JOIN: Rule = Rule::new(
    "Join",
    "A larger wave: join it, take its sender as parent, and send it to the other neighbours.",
    "wave {label} reaches {node}, which joins it",
);
const DISCARD: Rule = Rule::new(
    "Discard",
    "A smaller wave: ignore it.",
    "wave {label} reaches {node}, is smaller, and dies",
);
const COUNT: Rule = Rule::new(
    "Count",
    "Your own wave: count that neighbour as heard.",
    "wave {label} reaches {node} again",
);
const ECHO: Rule = Rule::new(
    "Echo",
    "With every neighbour heard, echo the wave to your parent.",
    "{node} has heard every neighbour, and echoes to its parent",
);
const WIN: Rule = Rule::new(
    "Win",
    "If you have no parent, the wave is yours and has covered the network: you win.",
    "the wave of {node} has returned from every side, so it wins",
);

static SPEC: Spec = Spec {
    id: "echo-extinction",
    name: "Echo with extinction",
    citation: "Chang 1982; Tel 2000",
    summary: "Each starter launches a wave; larger waves swallow smaller, and one returns.",
    assumptions: check::assumptions::USUAL_AND_CONNECTED,
    guarantee: sleepers::guarantee,
    parameters: &[SLEEPERS],
    kinds: &[Kind::new("wave", Look::Election), Kind::new("echo", Look::Reply)],
    rules: &[&LAUNCH, &JOIN, &DISCARD, &COUNT, &ECHO, &WIN],
    curves: &[Curve::new((Bound, Most), "Upper bound", "2 · links · n", |setup| {
        setup.is_sound().then(|| 2.0 * setup.topology.links() as f64 * setup.n())
    })],
    presets: &[
        Preset::new(
            Gallery,
            "Competing waves",
            "topology=random:12x18",
            "The largest wave overruns the others, and its echoes return along a tree.",
        ),
        Preset::new(
            Example,
            "A single wave",
            "topology=grid:4x3&starters=0&sleepers=relay",
            "The best case: each link carries one message each way.",
        ),
        Preset::new(
            Example,
            "Wave after wave",
            "topology=path:8&labels=descending",
            "Each node joins the wave of every larger label in turn.",
        ),
        Preset::new(
            Failure,
            "Two islands",
            "topology=graph:0-1,1-2,2-0,3-4,4-5",
            "Each piece elects a leader of its own.",
        ),
    ],
    ..Spec::on(Family::Any)
};

#[derive(Clone, Copy, Hash)]
pub struct Wave {
    label: Label,
    /// It goes to the sender's parent. The receiver treats both alike.
    is_echo: bool,
}

impl Message for Wave {
    fn tag(&self) -> Tag {
        Tag::Label(self.label)
    }

    fn kind(&self) -> usize {
        self.is_echo.into()
    }

    fn describe(&self, fields: &mut Fields) {
        fields.label("wave", self.label);
    }
}

#[derive(Clone, Hash)]
pub struct EchoExtinction {
    /// Its own label until it joins another wave.
    wave: Label,
    parent: Option<Port>,
    degree: u32,
    heard: u32,
    role: Role,
}

impl EchoExtinction {
    fn spread(&mut self, cx: &mut impl Context<Wave>) {
        for port in (0..self.degree).filter(|&port| Some(port) != self.parent) {
            cx.send(port, Wave { label: self.wave, is_echo: false });
        }
        self.answer_if_complete(cx);
    }

    #[inline]
    fn answer_if_complete(&mut self, cx: &mut impl Context<Wave>) {
        match self.parent {
            _ if self.heard != self.degree => {}
            Some(parent) => {
                cx.rule(&ECHO);
                cx.send(parent, Wave { label: self.wave, is_echo: true });
            }
            None => {
                cx.rule(&WIN);
                self.role = Role::Leader;
            }
        }
    }
}

impl Protocol for EchoExtinction {
    type Message = Wave;
    type Wiring = AnyWiring;
    const SPEC: &'static Spec = &SPEC;

    fn new(init: Init, _: &Knowledge) -> Self {
        Self { wave: init.label, parent: None, degree: init.degree, heard: 0, role: Role::Asleep }
    }

    fn start(&mut self, cx: &mut impl Context<Wave>) {
        cx.rule(&LAUNCH);
        self.role = Role::Candidate;
        self.spread(cx);
    }

    #[inline]
    fn receive(&mut self, port: Port, Wave { label, .. }: Wave, cx: &mut impl Context<Wave>) {
        if self.role == Role::Asleep && !sleepers::join(cx.knows()) {
            self.wave = Label::NONE;
        } else if self.role == Role::Asleep && label <= self.wave {
            self.start(cx);
        }
        if label < self.wave || self.role == Role::Leader {
            cx.rule(&DISCARD);
        } else if label == self.wave {
            cx.rule(&COUNT);
            self.heard += 1;
            self.answer_if_complete(cx);
        } else {
            cx.rule(&JOIN);
            *self =
                Self { wave: label, parent: Some(port), heard: 1, role: Role::Defeated, ..*self };
            self.spread(cx);
        }
    }

    fn role(&self) -> Role {
        self.role
    }

    fn carries(&self) -> Tag {
        Tag::Label(self.wave)
    }

    fn describe(&self, fields: &mut Fields) {
        fields.number("neighbours heard in this wave", self.heard);
    }
}
