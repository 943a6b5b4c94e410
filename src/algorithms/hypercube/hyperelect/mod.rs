//! The linear tournament on an oriented hypercube (Tel 1995; Flocchini and Mans 1996; HyperElect
//! in Santoro 2007).
//!
//! In stage s the champions of two neighbouring subcubes meet. A challenge crosses dimension s
//! and then follows the trail of defeats to the champion, by shortest paths. It assumes distinct
//! labels, and costs at most 7N − lg² N − 3 lg N − 7 messages, the final broadcast included.

mod notes;

use crate::author::*;
use smallvec::SmallVec;

const CHALLENGE: Rule = rule(
    "Challenge",
    "On waking, and on entering stage $i$, send a challenge across _dimension_ $i$.",
    "{node} sends a challenge",
);
const ADVANCE: Rule = rule(
    "Advance",
    "A {smaller} challenger of your stage: enter the next stage.",
    "{node} beats its challenger",
);
const YIELD: Rule = rule(
    "Yield",
    "A {larger} challenger of your stage: you are _defeated_; remember the way to it.",
    "{node} loses to its challenger",
);
const HOLD: Rule = rule(
    "Hold",
    "A challenge of a later stage: keep it until you get there, or lose.",
    "challenge {label} reaches {node} early, and is kept",
);
const FORWARD: Rule = rule(
    "Forward",
    "When _defeated_, send challenges on to the node that beat you, by a shortest path.",
    "{node} sends a challenge on towards the node that beat it",
);
const WIN: Rule = rule(
    "Win",
    "After the last stage you are the leader: broadcast it.",
    "{node} has won every stage, and broadcasts its label",
);
const BROADCAST: Rule = rule(
    "Broadcast",
    "On the winner's name, note it, and send it across each lower _dimension_.",
    "{node} learns that P{label} has won",
);

const SPEC: Spec = Spec {
    id: "hyperelect",
    name: "HyperElect",
    citation: "Tel 1995; Flocchini and Mans 1996; Santoro 2007",
    summary: "A knock-out tournament between the winners of subcubes that double in size.",
    guarantee: |_| Guarantee::BEST_KNOWN_TO_ALL,
    kinds: &[Kind::new("challenge", Look::Election), Kind::LEADER],
    // A challenge has its stage, and two sets of dimensions.
    bits: |kind, widths, config| {
        let dimensions = config.nodes().ilog2();
        widths.label + [Widths::of_integer(dimensions.into()) + 2 * dimensions, 0][kind]
    },
    rounds: Rounds::called("stage", 0),
    rules: &[&CHALLENGE, &ADVANCE, &YIELD, &HOLD, &FORWARD, &WIN, &BROADCAST],
    notes: notes::NOTES,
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

    fn phase(&self) -> usize {
        if let Self::Challenge(challenge) = self { challenge.stage.into() } else { ANNOUNCING }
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
pub struct Node {
    label: Label,
    winner: Label,
    role: Role,
    stage: u8,
    dimensions: u8,
    /// The dimensions that lead to the node that beat this one, as bits.
    to_victor: u32,
    /// Early challenges, latest stage first.
    held: SmallVec<[Challenge; 1]>,
}

pub struct Hyperelect;

impl Protocol for Hyperelect {
    type Node = Node;
    type Message = Duel;
    type Wiring = Hypercube;
    const SPEC: Spec = SPEC;

    fn init(&self, knows: Knowledge<Self>) -> Node {
        Node {
            label: knows.label(),
            winner: Label::NONE,
            role: Role::Asleep,
            stage: 0,
            dimensions: knows.degree() as u8,
            to_victor: 0,
            held: SmallVec::new(),
        }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        me.role = Role::Candidate;
        me.enter_stage(cx);
    }

    fn receive(&self, me: &mut Node, from: Port, duel: Duel, cx: &mut impl Context<Self>) {
        if me.role == Role::Asleep {
            self.wake(me, cx);
        }
        match duel {
            Duel::Winner(winner) => {
                cx.rule(&BROADCAST);
                me.broadcast(winner, from, cx);
            }
            Duel::Challenge(challenge) if challenge.onward != 0 || me.role == Role::Defeated => {
                cx.rule(&FORWARD);
                let onward = if challenge.onward == 0 { me.to_victor } else { challenge.onward };
                Node::forward(Challenge { onward, ..challenge }, cx);
            }
            Duel::Challenge(challenge) if challenge.stage == me.stage => me.duel(challenge, cx),
            Duel::Challenge(challenge) => {
                cx.rule(&HOLD);
                let at = me.held.partition_point(|held| held.stage > challenge.stage);
                me.held.insert(at, challenge);
            }
        }
    }

    fn status(&self, me: &Node) -> Status {
        Status { belief: Belief::if_known(me.winner), ..Status::of(me.role) }
    }

    fn describe(&self, me: &Node, fields: &mut Fields) {
        fields.number("stage", me.stage.into()).number("challenges kept", me.held.len() as u32);
        fields.bits("dimensions to the node that beat it", me.to_victor);
    }
}

impl Node {
    fn enter_stage(&mut self, cx: &mut impl Context<Hyperelect>) {
        if self.stage >= self.dimensions {
            cx.rule(&WIN);
            self.role = Role::Leader;
            return self.broadcast(self.label, self.dimensions.into(), cx);
        }
        cx.rule(&CHALLENGE);
        let label = self.label;
        let stage = self.stage;
        cx.compete(stage.into(), Tag::Label(label));
        Self::forward(Challenge { label, stage, back: 0, onward: 1 << stage }, cx);
    }

    fn forward(mut challenge: Challenge, cx: &mut impl Context<Hyperelect>) {
        let dimension = challenge.onward.trailing_zeros();
        challenge.onward ^= 1 << dimension;
        challenge.back ^= 1 << dimension;
        cx.send(dimension, Duel::Challenge(challenge));
    }

    fn broadcast(&mut self, winner: Label, below: Port, cx: &mut impl Context<Hyperelect>) {
        if std::mem::replace(&mut self.winner, winner) == Label::NONE {
            for dimension in 0..below {
                cx.send(dimension, Duel::Winner(winner));
            }
        }
    }

    fn duel(&mut self, mut challenge: Challenge, cx: &mut impl Context<Hyperelect>) {
        while challenge.label <= self.label {
            cx.rule(&ADVANCE);
            self.stage = self.dimensions.min(self.stage + 1);
            self.enter_stage(cx);
            match self.held.last() {
                Some(&next) if next.stage == self.stage => challenge = next,
                _ => return,
            }
            self.held.pop();
        }
        cx.rule(&YIELD);
        self.role = Role::Defeated;
        self.to_victor = challenge.back;
        while let Some(held) = self.held.pop() {
            cx.rule(&FORWARD);
            Self::forward(Challenge { onward: self.to_victor, ..held }, cx);
        }
    }
}
