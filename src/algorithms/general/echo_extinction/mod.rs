//! The echo algorithm with extinction (Chang 1982; Tel 2000): each starter launches a wave, and a
//! node takes part only in the best wave that it has met, so only that one returns.
//!
//! It assumes a connected network and distinct labels, and costs at most n waves of 2 · links.

mod notes;

use crate::algorithms::shared::sleepers::{self, SLEEPERS};
use crate::author::*;

const LAUNCH: Rule = rule(
    "Launch",
    "On waking, start a wave: send your label to all neighbours.",
    "{node} starts a wave",
);
const JOIN: Rule = rule(
    "Join",
    "A wave with a {larger} label than your current one: join it, take its sender as parent, and \
     send it to the other neighbours.",
    "wave {label} reaches {node}, which joins it",
);
const DISCARD: Rule = rule(
    "Discard",
    "A {smaller} wave: discard it.",
    "wave {label} reaches {node}, is {smaller}, and is discarded",
)
.drops();
const COUNT: Rule = rule(
    "Count",
    "Your current wave again: count that neighbour as heard.",
    "wave {label} reaches {node} again",
);
const ECHO: Rule = rule(
    "Echo",
    "With every neighbour heard, echo the wave to your parent.",
    "{node} has heard every neighbour, and echoes to its parent",
);
const WIN: Rule = rule(
    "Win",
    "With every neighbour heard and no parent, your own wave has covered the network: you win.",
    "the wave of {node} has returned from every side, so it wins",
);

const SPEC: Spec = Spec {
    id: "echo-extinction",
    name: "Echo with extinction",
    citation: "Chang 1982; Tel 2000",
    summary: "Each _starter_ floods the network with a wave. A node joins only the {largest} wave that it has \
     seen, so only one echoes back.",
    assumptions: assumptions::USUAL_AND_CONNECTED,
    guarantee: sleepers::guarantee,
    parameters: &[SLEEPERS],
    kinds: &[Kind::new("wave", Look::Election), Kind::new("echo", Look::Reply)],
    marks: &[(LinkMark::Parent, "parent")],
    carried: Some("wave"),
    rules: &[&LAUNCH, &JOIN, &DISCARD, &COUNT, &ECHO, &WIN],
    notes: notes::NOTES,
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
pub struct Node {
    /// Its own label until it joins another wave.
    wave: Label,
    parent: Option<Port>,
    degree: u32,
    heard: u32,
    role: Role,
}

pub struct EchoExtinction {
    sleepers_join: bool,
}

impl EchoExtinction {
    pub fn new(parameters: &Parameters) -> Self {
        Self { sleepers_join: sleepers::join(parameters) }
    }
}

impl Protocol for EchoExtinction {
    type Node = Node;
    type Message = Wave;
    type Wiring = AnyWiring;
    const SPEC: Spec = SPEC;

    fn init(&self, knows: Knowledge<Self>) -> Node {
        Node {
            wave: knows.label(),
            parent: None,
            degree: knows.degree(),
            heard: 0,
            role: Role::Asleep,
        }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        cx.rule(&LAUNCH);
        me.role = Role::Candidate;
        me.spread(cx);
    }

    fn receive(
        &self,
        me: &mut Node,
        from: Port,
        Wave { label, .. }: Wave,
        cx: &mut impl Context<Self>,
    ) {
        if me.role == Role::Asleep && !self.sleepers_join {
            me.wave = Label::NONE;
        } else if me.role == Role::Asleep && label <= me.wave {
            self.wake(me, cx);
        }
        if label < me.wave || me.role == Role::Leader {
            cx.rule(&DISCARD);
        } else if label == me.wave {
            cx.rule(&COUNT);
            me.heard += 1;
            me.answer_if_complete(cx);
        } else {
            cx.rule(&JOIN);
            *me = Node { wave: label, parent: Some(from), heard: 1, role: Role::Defeated, ..*me };
            me.spread(cx);
        }
    }

    fn status(&self, me: &Node) -> Status {
        Status { carries: Tag::Label(me.wave), ..Status::of(me.role) }
    }

    fn describe(&self, me: &Node, fields: &mut Fields) {
        fields.number("neighbours heard in this wave", me.heard);
    }

    fn mark(&self, me: &Node, port: Port) -> LinkMark {
        if me.parent == Some(port) { LinkMark::Parent } else { LinkMark::Plain }
    }
}

impl Node {
    fn spread(&mut self, cx: &mut impl Context<EchoExtinction>) {
        for port in (0..self.degree).filter(|&port| Some(port) != self.parent) {
            cx.send(port, Wave { label: self.wave, is_echo: false });
        }
        self.answer_if_complete(cx);
    }

    fn answer_if_complete(&mut self, cx: &mut impl Context<EchoExtinction>) {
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
