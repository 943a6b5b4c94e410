//! Humblet (1984): candidates capture nodes one at a time. To take a node that has an owner, a
//! candidate must be stronger than that owner, which then stops. The first to hold a majority wins.
//!
//! It assumes distinct labels and FIFO links, and costs at most 4n H(⌊n/2⌋) messages and n − 1 to
//! announce. Any node may win. The order of attacks is free: here each node begins with the next
//! one round the circle, so that they do not all queue at one.

mod notes;

use crate::author::*;
use std::collections::VecDeque;

const ATTACK: Rule = rule(
    "Attack",
    "As a _candidate_, on waking and after each success, send your strength down the next unused \
     link. Strength is the number of nodes taken; labels break ties.",
    "{node} attacks the next node",
);
const SUBMIT: Rule = rule(
    "Submit",
    "A stronger attacker, if you have no owner: you are _defeated_. Take it as your owner, and \
     accept. A node that is asleep has no strength.",
    "{node} is weaker than {from}, and submits",
);
const IGNORE: Rule = rule(
    "Ignore",
    "A weaker attacker, if you have no owner: send nothing. It never attacks again.",
    "{node} is stronger than {from}, and ignores the attack",
)
.drops();
const REFER: Rule = rule(
    "Refer",
    "Any attacker, if you have an owner: pass its strength to your owner. Keep other attacks in a \
     queue until the answer comes.",
    "{node} has an owner, which must judge the attack",
);
const JUDGE: Rule = rule(
    "Judge",
    "A referred attack: if it is stronger than you, you are _defeated_: answer yes. Otherwise \
     answer no.",
    "{node} compares itself with the attacker, P{label}",
);
const CHANGE: Rule = rule(
    "Change",
    "On yes, take the attacker as your owner, and accept. Then serve the queue.",
    "the owner of {node} is weaker, so {node} goes over to the attacker",
);
const STAY: Rule = rule(
    "Stay",
    "On no, say nothing to the attacker, and serve the queue.",
    "the owner of {node} is stronger, so the attacker is stuck",
);
const COUNT: Rule = rule(
    "Count",
    "When a node accepts, add 1 to your nodes taken, even if you are _defeated_.",
    "{node} has taken {from}",
);
const WIN: Rule = rule(
    "Win",
    "As a _candidate_, once you and the nodes taken are more than $n/2$, you win: tell all the others.",
    "{node} has a majority, and wins",
);
const LEARN: Rule = rule(
    "Learn",
    "On the winner's name, note it. You are _defeated_.",
    "{node} learns that P{label} has won",
);

const SPEC: Spec = Spec {
    id: "humblet",
    name: "Humblet",
    citation: "Humblet 1984",
    summary: "_Candidates_ take nodes one at a time, until one of them holds a _majority_.",
    knows: &[Fact::Size, Fact::Coordinates],
    assumptions: assumptions::USUAL_AND_FIFO,
    guarantee: |_| Guarantee { informed: true, ..Guarantee::ANYONE },
    kinds: &[
        Kind::new("attack", Look::Election),
        Kind::new("referral", Look::Detour),
        Kind::new("answer", Look::Reply),
        Kind::new("acceptance", Look::Reply),
        Kind::LEADER,
    ],
    bits: |kind, widths, _| {
        let strength = widths.number + widths.label;
        [strength, strength, 1, 0, widths.label][kind]
    },
    marks: &[(LinkMark::Parent, "owner")],
    rules: &[&ATTACK, &SUBMIT, &IGNORE, &REFER, &JUDGE, &CHANGE, &STAY, &COUNT, &WIN, &LEARN],
    notes: notes::NOTES,
    ..Spec::on(Family::Complete)
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Strength {
    taken: u32,
    label: Label,
}

#[derive(Clone, Copy, Hash)]
pub enum Word {
    Attack(Strength),
    Referral(Strength),
    Answer(bool),
    Acceptance,
    Winner(Label),
}

impl Message for Word {
    fn tag(&self) -> Tag {
        match *self {
            Self::Attack(strength) | Self::Referral(strength) => Tag::Label(strength.label),
            Self::Answer(yes) => Tag::Word(if yes { "yes" } else { "no" }),
            Self::Acceptance => Tag::Word("ok"),
            Self::Winner(label) => Tag::Label(label),
        }
    }

    fn kind(&self) -> usize {
        match self {
            Self::Attack(_) => 0,
            Self::Referral(_) => 1,
            Self::Answer(_) => 2,
            Self::Acceptance => 3,
            Self::Winner(_) => 4,
        }
    }

    fn describe(&self, fields: &mut Fields) {
        if let Self::Attack(strength) | Self::Referral(strength) = self {
            fields.label("attacker", strength.label).number("nodes taken", strength.taken);
        }
    }
}

#[derive(Clone, Hash)]
pub struct Node {
    strength: Strength,
    role: Role,
    owner: Option<Port>,
    /// The attacker about which the owner has been asked.
    referred: Option<Port>,
    queue: VecDeque<(Port, Strength)>,
    winner: Label,
}

pub struct Humblet;

impl Protocol for Humblet {
    type Node = Node;
    type Message = Word;
    type Wiring = Complete;
    const SPEC: Spec = SPEC;

    fn init(&self, knows: Knowledge<Self>) -> Node {
        Node {
            strength: Strength { taken: 0, label: knows.label() },
            role: Role::Asleep,
            owner: None,
            referred: None,
            queue: VecDeque::new(),
            winner: Label::NONE,
        }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        me.role = Role::Candidate;
        me.advance(cx);
    }

    fn receive(&self, me: &mut Node, from: Port, word: Word, cx: &mut impl Context<Self>) {
        match word {
            Word::Attack(attacker) => me.defend(from, attacker, cx),
            Word::Referral(attacker) => {
                cx.rule(&JUDGE);
                let yields = me.yields_to(attacker);
                cx.send(from, Word::Answer(yields));
            }
            Word::Answer(yes) => {
                cx.rule(if yes { &CHANGE } else { &STAY });
                if let Some(attacker) = me.referred.take().filter(|_| yes) {
                    me.owner = Some(attacker);
                    cx.send(attacker, Word::Acceptance);
                }
                if let Some((port, attacker)) = me.queue.pop_front() {
                    me.defend(port, attacker, cx);
                }
            }
            Word::Acceptance => {
                cx.rule(&COUNT);
                me.strength.taken += 1;
                if me.role == Role::Candidate {
                    me.advance(cx);
                }
            }
            Word::Winner(winner) => {
                cx.rule(&LEARN);
                if me.role != Role::Leader {
                    me.role = Role::Defeated;
                    me.winner = winner;
                }
            }
        }
    }

    fn status(&self, me: &Node) -> Status {
        Status { belief: Belief::if_known(me.winner), ..Status::of(me.role) }
    }

    fn describe(&self, me: &Node, fields: &mut Fields) {
        fields.number("nodes taken", me.strength.taken).flag("owned", me.owner.is_some());
        fields.number("attacks waiting", me.queue.len() as u32 + u32::from(me.referred.is_some()));
    }

    fn mark(&self, me: &Node, port: Port) -> LinkMark {
        if me.owner == Some(port) { LinkMark::Parent } else { LinkMark::Plain }
    }
}

impl Node {
    fn advance(&mut self, cx: &mut impl Context<Humblet>) {
        let nodes = cx.knows().size();
        let Strength { taken, label } = self.strength;
        if 2 * (taken + 1) > nodes {
            cx.rule(&WIN);
            self.role = Role::Leader;
            self.winner = label;
            for port in 0..nodes - 1 {
                cx.send(port, Word::Winner(label));
            }
        } else {
            cx.rule(&ATTACK);
            cx.send((cx.knows().address() + taken) % (nodes - 1), Word::Attack(self.strength));
        }
    }

    /// Stops running if the attacker is stronger, and says whether it is.
    fn yields_to(&mut self, attacker: Strength) -> bool {
        if self.role == Role::Asleep {
            self.strength.label = Label::NONE;
        }
        let yields = attacker > self.strength && self.role != Role::Leader;
        if yields {
            self.role = Role::Defeated;
        }
        yields
    }

    fn defend(&mut self, from: Port, attacker: Strength, cx: &mut impl Context<Humblet>) {
        if self.referred.is_some() {
            cx.rule(&REFER);
            self.queue.push_back((from, attacker));
        } else if let Some(owner) = self.owner {
            cx.rule(&REFER);
            self.referred = Some(from);
            cx.send(owner, Word::Referral(attacker));
        } else if self.yields_to(attacker) {
            cx.rule(&SUBMIT);
            self.owner = Some(from);
            cx.send(from, Word::Acceptance);
        } else {
            cx.rule(&IGNORE);
        }
    }
}
