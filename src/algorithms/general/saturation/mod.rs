//! Saturation on a tree (Santoro 2007): reports flow in from the leaves until two neighbours have
//! heard from everyone, and the result flows out from those two.
//!
//! It assumes a tree and distinct labels. If k nodes wake by themselves it costs 3n + k − 4
//! messages. On a cycle, nobody reports.

mod notes;

use crate::author::assumptions::{CONNECTED, DISTINCT_LABELS, NO_CRASHES, RELIABLE_LINKS};
use crate::author::*;
use smallvec::SmallVec;

const WAKE: Rule = rule(
    "Wake",
    "On waking, wake every neighbour but the one that woke you.",
    "{node} is awake, and wakes its other neighbours",
);
const NOTE: Rule = rule(
    "Note",
    "On a report, keep the {largest} label so far.",
    "{from} reports label {label} to {node}",
);
const REPORT: Rule = rule(
    "Report",
    "With reports from all neighbours but one, send that one, your parent, the {largest} label so \
     far. A leaf does so at once.",
    "{node} has one neighbour left, and reports to it",
);
const SATURATE: Rule = rule(
    "Saturate",
    "A report from your parent: you know the {largest} label of all. Send it to your other \
     neighbours.",
    "{node} has heard from every side, and knows the winner",
);
const SPREAD: Rule = rule(
    "Spread",
    "On the result, send it to your other neighbours.",
    "{node} learns that P{label} has won",
);
const WIN: Rule = rule("Win", "If the result is your own label, you win.", "{node} wins");

const NO_CYCLE: Assumption = Assumption::new("a tree", |config, _| {
    let topology = &config.topology;
    let in_a_forest = u64::from(topology.nodes() - topology.pieces());
    (topology.links() > in_a_forest).then(|| "this network has a cycle".into())
});

const SPEC: Spec = Spec {
    id: "saturation",
    name: "Saturation",
    citation: "Santoro 2007",
    summary: "On a tree, reports flow in from the leaves, and the result flows back out.",
    network: Some("random:12x11"),
    assumptions: &[CONNECTED, NO_CYCLE, DISTINCT_LABELS, RELIABLE_LINKS, NO_CRASHES],
    guarantee: |_| Guarantee::BEST_KNOWN_TO_ALL,
    kinds: &[Kind::new("wake-up", Look::Reply), Kind::new("report", Look::Election), Kind::LEADER],
    bits: |kind, widths, _| [0, widths.label, widths.label][kind],
    phases: &["wake-up", "saturation", "resolution"],
    marks: &[(LinkMark::Parent, "parent")],
    carried: Some("best so far"),
    rules: &[&WAKE, &NOTE, &REPORT, &SATURATE, &SPREAD, &WIN],
    notes: notes::NOTES,
    ..Spec::on(Family::Any)
};

#[derive(Clone, Copy, Hash)]
pub enum Word {
    WakeUp,
    Report(Label),
    Result(Label),
}

impl Message for Word {
    fn tag(&self) -> Tag {
        match *self {
            Self::WakeUp => Tag::Word("!"),
            Self::Report(label) | Self::Result(label) => Tag::Label(label),
        }
    }

    fn kind(&self) -> usize {
        match self {
            Self::WakeUp => 0,
            Self::Report(_) => 1,
            Self::Result(_) => 2,
        }
    }

    fn phase(&self) -> usize {
        self.kind()
    }

    fn describe(&self, fields: &mut Fields) {
        if let Self::Report(label) | Self::Result(label) = *self {
            fields.label("label", label);
        }
    }
}

#[derive(Clone, Hash)]
pub struct Node {
    best: Label,
    role: Role,
    informed: bool,
    parent: Option<Port>,
    /// By port, whether it has reported; and how many have not.
    reported: SmallVec<[bool; 16]>,
    silent: u32,
}

pub struct Saturation;

impl Protocol for Saturation {
    type Node = Node;
    type Message = Word;
    type Wiring = AnyWiring;
    const SPEC: Spec = SPEC;

    fn init(&self, knows: Knowledge<Self>) -> Node {
        let best = knows.label();
        let silent = knows.degree();
        let reported = SmallVec::from_elem(false, silent as usize);
        Node { best, role: Role::Asleep, informed: false, parent: None, reported, silent }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        me.wake(None, cx);
    }

    fn receive(&self, me: &mut Node, from: Port, word: Word, cx: &mut impl Context<Self>) {
        if me.role == Role::Asleep {
            me.wake(Some(from), cx);
        }
        match word {
            Word::Report(label) if !me.reported[from as usize] => {
                cx.rule(&NOTE);
                me.reported[from as usize] = true;
                me.silent -= 1;
                if label > me.best {
                    me.best = label;
                    me.role = Role::Defeated;
                }
                me.advance(cx);
            }
            Word::Result(winner) if !me.informed => {
                cx.rule(&SPREAD);
                me.conclude(winner, cx);
            }
            _ => {}
        }
    }

    fn status(&self, me: &Node) -> Status {
        let belief = if me.informed { Belief::label(me.best) } else { Belief::Nobody };
        let carries = if me.informed { Tag::Blank } else { Tag::Label(me.best) };
        Status { belief, carries, ..Status::of(me.role) }
    }

    fn describe(&self, me: &Node, fields: &mut Fields) {
        fields.number("neighbours yet to report", me.silent);
    }

    fn mark(&self, me: &Node, port: Port) -> LinkMark {
        if me.parent == Some(port) { LinkMark::Parent } else { LinkMark::Plain }
    }
}

impl Node {
    fn wake(&mut self, woken_by: Option<Port>, cx: &mut impl Context<Saturation>) {
        cx.rule(&WAKE);
        self.role = Role::Candidate;
        self.tell_all_but(woken_by, Word::WakeUp, cx);
        self.advance(cx);
    }

    fn advance(&mut self, cx: &mut impl Context<Saturation>) {
        if self.silent == 0 && !self.informed {
            cx.rule(&SATURATE);
            self.conclude(self.best, cx);
        } else if self.silent == 1 {
            self.parent = (0..).zip(&self.reported).find(|&(_, has)| !has).map(|(port, _)| port);
            cx.rule(&REPORT);
            if let Some(parent) = self.parent {
                cx.send(parent, Word::Report(self.best));
            }
        }
    }

    fn conclude(&mut self, winner: Label, cx: &mut impl Context<Saturation>) {
        self.tell_all_but(self.parent, Word::Result(winner), cx);
        self.best = winner;
        self.informed = true;
        self.role = Role::Defeated;
        if winner == cx.knows().label() {
            cx.rule(&WIN);
            self.role = Role::Leader;
        }
    }

    fn tell_all_but(&self, spared: Option<Port>, word: Word, cx: &mut impl Context<Saturation>) {
        for port in (0..self.reported.len() as Port).filter(|&port| Some(port) != spared) {
            cx.send(port, word);
        }
    }
}
