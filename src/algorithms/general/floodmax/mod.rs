//! FloodMax (Lynch 1996): for as many rounds as the diameter, tell every neighbour the best label
//! seen.
//!
//! It assumes a connected network, distinct labels and a known diameter d, and always costs
//! 2 · links · d messages. The textbook's rounds are synchronous; here a round ends when every
//! neighbour has been heard, so delays do no harm.

mod notes;

use crate::author::assumptions::{CONNECTED, DISTINCT_LABELS, NO_CRASHES, RELIABLE_LINKS};
use crate::author::*;

const FLOOD: Rule = rule(
    "Flood",
    "On waking, and after each round but the last, send the {largest} label seen to all neighbours.",
    "{node} floods the {largest} label it has seen",
);
const NOTE: Rule = rule(
    "Note",
    "Keep the {largest} label; a round ends when every neighbour has been heard.",
    "label {label} reaches {node}",
);
const WIN: Rule = rule(
    "Win",
    "After $d$ rounds, the _diameter_, if the {largest} label is yours, you win.",
    "{node} has seen nothing {larger} in all its rounds, and wins",
);
const LOSE: Rule = rule(
    "Lose",
    "Otherwise the {largest} label has won.",
    "{node} has finished its rounds, and knows the winner",
);

const DIAMETER: Parameter = Parameter {
    key: "diameter",
    title: "Diameter",
    help: "The diameter that the nodes are told; by default, the true one.",
    values: Values::Number {
        min: 0,
        max: |_| 1 << 24,
        default: |config| {
            config.topology.diameter().map_err(|bound| {
                format!("this graph is too large to measure; set diameter={bound}, which is enough")
            })
        },
    },
};

const SPEC: Spec = Spec {
    id: "floodmax",
    name: "FloodMax",
    citation: "Lynch 1996",
    summary: "Everyone floods the {largest} label seen, for as many rounds as the _diameter_.",
    assumptions: &[
        CONNECTED,
        Assumption::new("as many rounds as the diameter", |config, _| {
            let rounds = DIAMETER.get(&config.parameters);
            let measured = config.topology.diameter();
            let (Ok(diameter) | Err(diameter)) = measured;
            let is = if measured.is_ok() { "is" } else { "may be" };
            (rounds < diameter).then(|| format!("it has {rounds} and the diameter {is} {diameter}"))
        }),
        DISTINCT_LABELS,
        RELIABLE_LINKS,
        NO_CRASHES,
    ],
    guarantee: |_| Guarantee::BEST_KNOWN_TO_ALL,
    parameters: &[DIAMETER],
    bits: |_, widths, _| widths.label + 1,
    rounds: Rounds::called("round", 1),
    carried: Some("{largest} label seen"),
    rules: &[&FLOOD, &NOTE, &WIN, &LOSE],
    notes: notes::NOTES,
    ..Spec::on(Family::Any)
};

#[derive(Clone, Copy, Hash)]
pub struct Flood {
    best: Label,
    /// A neighbour is never more than a round ahead, so this tells the rounds apart.
    odd_round: bool,
    round: Round,
}

impl Message for Flood {
    fn tag(&self) -> Tag {
        Tag::Label(self.best)
    }

    fn phase(&self) -> usize {
        self.round.index()
    }

    fn describe(&self, fields: &mut Fields) {
        fields.label("label", self.best).text("round", if self.odd_round { "odd" } else { "even" });
    }
}

#[derive(Clone, Hash)]
pub struct Node {
    label: Label,
    best: Label,
    degree: u32,
    round: u32,
    role: Role,
    /// For even and for odd rounds.
    heard: [Heard; 2],
}

#[derive(Clone, Copy, Default, Hash)]
struct Heard {
    neighbours: u32,
    best: Label,
}

pub struct FloodMax {
    diameter: u32,
}

impl FloodMax {
    pub fn new(parameters: &Parameters) -> Self {
        Self { diameter: DIAMETER.get(parameters) }
    }
}

impl Protocol for FloodMax {
    type Node = Node;
    type Message = Flood;
    type Wiring = AnyWiring;
    const SPEC: Spec = SPEC;

    fn init(&self, knows: Knowledge<Self>) -> Node {
        let label = knows.label();
        let degree = knows.degree();
        Node { label, best: label, degree, round: 0, role: Role::Asleep, heard: Default::default() }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        me.role = Role::Candidate;
        me.next_round(self.diameter, cx);
    }

    fn receive(&self, me: &mut Node, _: Port, flood: Flood, cx: &mut impl Context<Self>) {
        cx.rule(&NOTE);
        let heard = &mut me.heard[usize::from(flood.odd_round)];
        heard.neighbours += 1;
        heard.best = heard.best.max(flood.best);
        if me.role == Role::Asleep || me.close_round() {
            self.wake(me, cx);
        }
    }

    fn status(&self, me: &Node) -> Status {
        let decided = matches!(me.role, Role::Leader | Role::Defeated);
        let belief = if decided { Belief::label(me.best) } else { Belief::Nobody };
        Status { belief, carries: Tag::Label(me.best), ..Status::of(me.role) }
    }

    fn describe(&self, me: &Node, fields: &mut Fields) {
        fields.number("round", me.round);
        fields.number("neighbours heard", me.heard[me.round as usize % 2].neighbours);
    }
}

impl Node {
    fn next_round(&mut self, rounds: u32, cx: &mut impl Context<FloodMax>) {
        loop {
            if self.round == rounds || self.degree == 0 {
                let won = self.best == self.label;
                self.role = if won { Role::Leader } else { Role::Defeated };
                return cx.rule(if won { &WIN } else { &LOSE });
            }
            cx.rule(&FLOOD);
            if self.best == self.label {
                cx.compete(self.round as usize, Tag::Label(self.label));
            }
            let round = Round::at(self.round);
            self.round += 1;
            let flood = Flood { best: self.best, odd_round: self.round % 2 == 1, round };
            for port in 0..self.degree {
                cx.send(port, flood);
            }
            if !self.close_round() {
                return;
            }
        }
    }

    fn close_round(&mut self) -> bool {
        let heard = &mut self.heard[self.round as usize % 2];
        let complete = heard.neighbours == self.degree;
        if complete {
            self.best = self.best.max(std::mem::take(heard).best);
        }
        complete
    }
}
