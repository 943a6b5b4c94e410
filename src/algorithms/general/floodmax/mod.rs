//! FloodMax (Lynch 1996): for as many rounds as the diameter, tell every neighbour the best label
//! seen.
//!
//! It assumes a connected network, distinct labels and a known diameter d, and always costs
//! 2 · links · d messages. The textbook's rounds are synchronous; here a round ends when every
//! neighbour has been heard, so delays do no harm.

use crate::engine::Purpose::*;
use crate::engine::Quantity::*;
use crate::engine::Rigour::*;
use crate::engine::check::assumptions::*;
use crate::engine::*;

const FLOOD: Rule = Rule::new(
    "Flood",
    "On waking, and after each round but the last, send the largest label seen to all neighbours.",
    "{node} floods the largest label it has seen",
);
const NOTE: Rule = Rule::new(
    "Note",
    "Keep the largest label; a round ends when every neighbour has been heard.",
    "{label} reaches {node}",
);
const WIN: Rule = Rule::new(
    "Win",
    "After d rounds, if the largest label is yours, you win.",
    "{node} has seen nothing larger in d rounds, and wins",
);
const LOSE: Rule = Rule::new(
    "Lose",
    "Otherwise the largest label has won.",
    "{node} has finished its rounds, and knows the winner",
);

static SPEC: Spec = Spec {
    id: "floodmax",
    name: "FloodMax",
    citation: "Lynch 1996",
    summary: "Everyone floods the best label seen, for as many rounds as the diameter.",
    assumptions: &[
        CONNECTED,
        Assumption {
            text: "as many rounds as the diameter",
            breach: |setup, _| {
                let (rounds, measured) = (setup.parameters[0], setup.topology.diameter());
                let (Ok(diameter) | Err(diameter)) = measured;
                let is = if measured.is_ok() { "is" } else { "may be" };
                (rounds < diameter)
                    .then(|| format!("it has {rounds} and the diameter {is} {diameter}"))
            },
        },
        DISTINCT_LABELS,
        RELIABLE_LINKS,
        NO_CRASHES,
    ],
    guarantee: |_| Guarantee::BEST_KNOWN_TO_ALL,
    parameters: &[Parameter {
        key: "diameter",
        title: "Diameter",
        help: "The diameter that the nodes are told; by default, the true one.",
        values: Values::Number {
            min: 0,
            max: |_| 1 << 24,
            default: |setup| {
                setup.topology.diameter().map_err(|bound| {
                    format!(
                        "this graph is too large to measure; set diameter={bound}, which is enough"
                    )
                })
            },
        },
    }],
    rules: &[&FLOOD, &NOTE, &WIN, &LOSE],
    curves: &[
        Curve::new((Exact, Mean), "Every run", "2 · links · d", |setup| {
            let each_round = 2.0 * setup.topology.links() as f64;
            let all_wake = setup.everyone_starts() || setup.topology.pieces() == 1;
            (setup.is_faultless() && all_wake).then(|| each_round * f64::from(setup.parameters[0]))
        }),
        Curve::new((Exact, Time), "Time", "d", |setup| {
            let usual = setup.is_textbook() && setup.is_lockstep() && setup.topology.links() > 0;
            usual.then(|| setup.parameters[0].into())
        }),
    ],
    pace: |setup| {
        let (each_round, rounds) = (2.0 * setup.topology.links() as f64, setup.parameters[0]);
        (setup.is_textbook() && setup.is_lockstep())
            .then(|| Box::new(std::iter::repeat_n(each_round, rounds as usize)) as _)
    },
    presets: &[
        Preset::new(
            Gallery,
            "A wave of the best label",
            "topology=grid:4x3",
            "The best label gains a hop each round, but every link is busy throughout.",
        ),
        Preset::new(
            Failure,
            "Too few rounds",
            "topology=path:6&labels=6,1,2,3,4,5&diameter=3",
            "The far end decides before the news can reach it.",
        ),
    ],
    ..Spec::on(Family::Any)
};

#[derive(Clone, Copy, Hash)]
pub struct Flood {
    best: Label,
    /// A neighbour is never more than a round ahead, so this tells the rounds apart.
    odd_round: bool,
}

impl Message for Flood {
    fn tag(&self) -> Tag {
        Tag::Label(self.best)
    }

    fn describe(&self, fields: &mut Fields) {
        fields.label("label", self.best).text("round", if self.odd_round { "odd" } else { "even" });
    }
}

#[derive(Clone, Hash)]
pub struct FloodMax {
    label: Label,
    best: Label,
    degree: u32,
    round: u32,
    role: Role,
    /// For even and for odd rounds: the neighbours heard, and their best label.
    heard: [(u32, Label); 2],
}

impl FloodMax {
    fn next_round(&mut self, cx: &mut impl Context<Flood>) {
        loop {
            if self.round == cx.knows().parameter(0) || self.degree == 0 {
                let won = self.best == self.label;
                self.role = if won { Role::Leader } else { Role::Defeated };
                return cx.rule(if won { &WIN } else { &LOSE });
            }
            cx.rule(&FLOOD);
            self.round += 1;
            let flood = Flood { best: self.best, odd_round: self.round % 2 == 1 };
            (0..self.degree).for_each(|port| cx.send(port, flood));
            if !self.close_round() {
                return;
            }
        }
    }

    #[inline]
    fn close_round(&mut self) -> bool {
        let heard = &mut self.heard[self.round as usize % 2];
        let complete = heard.0 == self.degree;
        if complete {
            self.best = self.best.max(std::mem::take(heard).1);
        }
        complete
    }
}

impl Protocol for FloodMax {
    type Message = Flood;
    type Wiring = AnyWiring;
    const SPEC: &'static Spec = &SPEC;

    fn new(Init { label, degree, .. }: Init, _: &Knowledge) -> Self {
        Self { label, best: label, degree, round: 0, role: Role::Asleep, heard: Default::default() }
    }

    fn start(&mut self, cx: &mut impl Context<Flood>) {
        self.role = Role::Candidate;
        self.next_round(cx);
    }

    #[inline]
    fn receive(&mut self, _: Port, flood: Flood, cx: &mut impl Context<Flood>) {
        cx.rule(&NOTE);
        let heard = &mut self.heard[usize::from(flood.odd_round)];
        *heard = (heard.0 + 1, heard.1.max(flood.best));
        if self.role == Role::Asleep || self.close_round() {
            self.start(cx);
        }
    }

    fn role(&self) -> Role {
        self.role
    }

    fn belief(&self) -> Belief {
        match self.role {
            Role::Leader | Role::Defeated => Belief::label(self.best),
            _ => Belief::Nobody,
        }
    }

    fn carries(&self) -> Tag {
        Tag::Label(self.best)
    }

    fn describe(&self, fields: &mut Fields) {
        fields.number("round", self.round);
        fields.number("neighbours heard", self.heard[self.round as usize % 2].0);
    }
}
