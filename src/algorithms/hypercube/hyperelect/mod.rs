//! The linear tournament on an oriented hypercube (Tel 1995; Flocchini and Mans 1996; HyperElect
//! in Santoro 2007).
//!
//! In stage s the champions of two neighbouring subcubes meet. A challenge crosses dimension s
//! and then follows the trail of defeats to the champion, by shortest paths. It assumes distinct
//! labels, and costs at most 7N − lg² N − 3 lg N − 7 messages, the final broadcast included.

use crate::engine::Purpose::*;
use crate::engine::Quantity::*;
use crate::engine::Rigour::*;
use crate::engine::network::ports::Hypercube;
use crate::engine::*;
use smallvec::SmallVec;

const CHALLENGE: Rule = Rule::new(
    "Challenge",
    "On waking, and on entering stage s, send a challenge across dimension s.",
    "{node} sends a challenge",
);
const ADVANCE: Rule = Rule::new(
    "Advance",
    "A smaller challenger of your stage: enter the next stage.",
    "{node} beats its challenger",
);
const YIELD: Rule = Rule::new(
    "Yield",
    "A larger challenger of your stage: you are out; remember the way to it.",
    "{node} loses to its challenger",
);
const HOLD: Rule = Rule::new(
    "Hold",
    "A challenge of a later stage: keep it until you get there, or lose.",
    "challenge {label} reaches {node} early, and is kept",
);
const FORWARD: Rule = Rule::new(
    "Forward",
    "Once out, send challenges on to the node that beat you, by a shortest path.",
    "{node} sends a challenge on towards the champion",
);
const WIN: Rule = Rule::new(
    "Win",
    "After the last stage you are the leader: broadcast it.",
    "{node} has won every stage, and broadcasts it",
);
const BROADCAST: Rule = Rule::new(
    "Broadcast",
    "On the winner's name, note it, and send it across each lower dimension.",
    "{node} learns that {label} has won",
);

static SPEC: Spec = Spec {
    id: "hyperelect",
    name: "HyperElect",
    citation: "Tel 1995; Flocchini and Mans 1996; Santoro 2007",
    summary: "A knock-out tournament between the champions of ever larger subcubes.",
    guarantee: |_| Guarantee::BEST_KNOWN_TO_ALL,
    kinds: &[Kind::new("challenge", Look::Election), Kind::LEADER],
    rules: &[&CHALLENGE, &ADVANCE, &YIELD, &HOLD, &FORWARD, &WIN, &BROADCAST],
    curves: &[Curve::new((Bound, Most), "Upper bound", "7N − lg² N − 3 lg N − 7", |setup| {
        let lg = libm::log2(setup.n());
        setup.is_sound().then(|| 7.0 * setup.n() - lg * lg - 3.0 * lg - 7.0)
    })],
    presets: &[
        Preset::new(
            Gallery,
            "A tournament",
            "topology=hypercube:4",
            "Half of the champions are left after each stage; challenges chase them down.",
        ),
        Preset::new(
            Failure,
            "A cut link",
            "topology=hypercube:3&faults=link:0-1",
            "The first duel of nodes 0 and 1 never takes place.",
        ),
    ],
    ..Spec::on(Family::Hypercube)
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Challenge {
    label: Label,
    stage: u8,
    /// The dimensions that lead back to its sender, and on to its next stop, as bits.
    back: u32,
    onward: u32,
}

#[derive(Clone, Copy, Hash)]
pub enum Duel {
    Challenge(Challenge),
    Winner(Label),
}

impl Message for Duel {
    fn tag(&self) -> Tag {
        let (Self::Challenge(Challenge { label, .. }) | Self::Winner(label)) = self;
        Tag::Label(*label)
    }

    fn kind(&self) -> usize {
        usize::from(matches!(self, Self::Winner(_)))
    }

    fn describe(&self, fields: &mut Fields) {
        match self {
            Self::Challenge(challenge) => fields
                .label("label", challenge.label)
                .number("stage", challenge.stage.into())
                .bits("dimensions back to its sender", challenge.back),
            Self::Winner(label) => fields.label("winner", *label),
        };
    }
}

#[derive(Clone, Hash)]
pub struct Hyperelect {
    label: Label,
    winner: Label,
    role: Role,
    stage: u8,
    dimensions: u8,
    /// The dimensions that lead to the node that beat this one, as bits.
    conqueror: u32,
    /// Early challenges, latest stage first.
    held: SmallVec<[Challenge; 1]>,
}

impl Hyperelect {
    fn enter_stage(&mut self, cx: &mut impl Context<Duel>) {
        if self.stage == self.dimensions {
            cx.rule(&WIN);
            self.role = Role::Leader;
            return self.broadcast(self.label, self.dimensions.into(), cx);
        }
        cx.rule(&CHALLENGE);
        let (label, stage) = (self.label, self.stage);
        Self::forward(Challenge { label, stage, back: 0, onward: 1 << stage }, cx);
    }

    #[inline(always)]
    fn forward(mut challenge: Challenge, cx: &mut impl Context<Duel>) {
        let dimension = challenge.onward.trailing_zeros();
        challenge.onward ^= 1 << dimension;
        challenge.back ^= 1 << dimension;
        cx.send(dimension, Duel::Challenge(challenge));
    }

    fn broadcast(&mut self, winner: Label, below: Port, cx: &mut impl Context<Duel>) {
        if std::mem::replace(&mut self.winner, winner) == Label::NONE {
            (0..below).for_each(|dimension| cx.send(dimension, Duel::Winner(winner)));
        }
    }

    fn duel(&mut self, mut challenge: Challenge, cx: &mut impl Context<Duel>) {
        while challenge.label <= self.label {
            cx.rule(&ADVANCE);
            self.stage += 1;
            self.enter_stage(cx);
            match self.held.last() {
                Some(&next) if next.stage == self.stage => challenge = next,
                _ => return,
            }
            self.held.pop();
        }
        cx.rule(&YIELD);
        (self.role, self.conqueror) = (Role::Defeated, challenge.back);
        while let Some(held) = self.held.pop() {
            cx.rule(&FORWARD);
            Self::forward(Challenge { onward: self.conqueror, ..held }, cx);
        }
    }
}

impl Protocol for Hyperelect {
    type Message = Duel;
    type Wiring = Hypercube;
    const SPEC: &'static Spec = &SPEC;

    fn new(init: Init, _: &Knowledge) -> Self {
        Self {
            label: init.label,
            winner: Label::NONE,
            role: Role::Asleep,
            stage: 0,
            dimensions: init.degree as u8,
            conqueror: 0,
            held: SmallVec::new(),
        }
    }

    fn start(&mut self, cx: &mut impl Context<Duel>) {
        self.role = Role::Candidate;
        self.enter_stage(cx);
    }

    #[inline]
    fn receive(&mut self, port: Port, duel: Duel, cx: &mut impl Context<Duel>) {
        if self.role == Role::Asleep {
            self.start(cx);
        }
        match duel {
            Duel::Winner(winner) => {
                cx.rule(&BROADCAST);
                self.broadcast(winner, port, cx);
            }
            Duel::Challenge(challenge) if challenge.onward != 0 || self.role == Role::Defeated => {
                cx.rule(&FORWARD);
                let onward = if challenge.onward == 0 { self.conqueror } else { challenge.onward };
                Self::forward(Challenge { onward, ..challenge }, cx);
            }
            Duel::Challenge(challenge) if challenge.stage == self.stage => self.duel(challenge, cx),
            Duel::Challenge(challenge) => {
                cx.rule(&HOLD);
                let at = self.held.partition_point(|held| held.stage > challenge.stage);
                self.held.insert(at, challenge);
            }
        }
    }

    fn role(&self) -> Role {
        self.role
    }

    fn belief(&self) -> Belief {
        if self.winner == Label::NONE { Belief::Nobody } else { Belief::label(self.winner) }
    }

    fn describe(&self, fields: &mut Fields) {
        fields.number("stage", self.stage.into()).number("challenges kept", self.held.len() as u32);
        fields.bits("dimensions to its conqueror", self.conqueror);
    }
}
