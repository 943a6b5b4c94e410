//! VariableSpeeds (Frederickson and Lynch 1987): Chang-Roberts for the smallest label, in which
//! the label v takes 2^v ticks for each hop. The smallest catches the others before they get far.
//!
//! It needs lock-step rounds, a common start and distinct positive labels, but not n. It sends
//! fewer than 2n messages, and takes n · 2^v ticks, where v is the smallest label.

mod notes;

use crate::algorithms::shared::assumptions::{SYNCHRONOUS, too_long};
use crate::author::*;

const START: Rule =
    rule("Start", "On waking, hold a token with your own label.", "{node} holds its own token");
const MOVE: Rule = rule(
    "Move",
    "Hold a token with label $i$ until its _hop_ has taken $2^i$ ticks, and then pass it on.",
    "{node} has held its token long enough, and passes it on",
);
const HOLD: Rule = rule(
    "Hold",
    "A token below all that you have seen: hold it, and discard any that you were holding.",
    "token {label} reaches {node}, which has seen none below it and holds it",
);
const DISCARD: Rule = rule(
    "Discard",
    "Any other node's token: discard it.",
    "token {label} reaches {node}, which has seen one below it and discards it",
)
.drops();
const WIN: Rule =
    rule("Win", "Your own token: you win.", "token {label} comes back, so {node} wins");

const SPEC: Spec = Spec {
    id: "variable-speeds",
    name: "VariableSpeeds",
    citation: "Frederickson and Lynch 1987",
    summary: "Label $i$ takes $2^i$ ticks for each _hop_, so the least label catches all the others.",
    direction: "clockwise",
    knows: &[Fact::LabelValues],
    timing: Timing::Rounds,
    assumptions: SYNCHRONOUS,
    refuses: |config| too_long(config, ticks_per_hop),
    kinds: &[Kind::new("token", Look::Election)],
    carried: Some("token held"),
    rules: &[&START, &MOVE, &HOLD, &DISCARD, &WIN],
    notes: notes::NOTES,
    ..Spec::on(Family::Ring)
};

const HOP: Timer = Timer::slot(0);

fn ticks_per_hop(value: i64) -> Tick {
    1 << value.clamp(0, 63)
}

#[derive(Clone, Hash)]
pub struct Node {
    /// The best label seen, which is the one with the least value.
    least: Label,
    holds: bool,
    role: Role,
}

pub struct VariableSpeeds;

impl Protocol for VariableSpeeds {
    type Node = Node;
    type Message = Label;
    type Wiring = OneWayRing;
    const SPEC: Spec = SPEC;

    fn init(&self, knows: Knowledge<Self>) -> Node {
        Node { least: knows.label(), holds: false, role: Role::Asleep }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        cx.rule(&START);
        me.role = Role::Candidate;
        me.hold(cx);
    }

    fn timeout(&self, me: &mut Node, _: Timer, cx: &mut impl Context<Self>) {
        cx.rule(&MOVE);
        me.holds = false;
        cx.send(CLOCKWISE, me.least);
    }

    fn receive(&self, me: &mut Node, _: Port, token: Label, cx: &mut impl Context<Self>) {
        if me.role == Role::Asleep {
            self.wake(me, cx);
        }
        if token > me.least {
            cx.rule(&HOLD);
            me.least = token;
            me.role = Role::Defeated;
            me.hold(cx);
        } else if token == cx.knows().label() && me.role != Role::Defeated {
            cx.rule(&WIN);
            me.role = Role::Leader;
        } else {
            cx.rule(&DISCARD);
        }
    }

    fn status(&self, me: &Node) -> Status {
        let shown = me.holds || me.role == Role::Asleep;
        Status {
            carries: if shown { Tag::Label(me.least) } else { Tag::Blank },
            ..Status::of(me.role)
        }
    }

    fn describe(&self, me: &Node, fields: &mut Fields) {
        fields.label("least label seen", me.least);
    }
}

impl Node {
    /// The link takes the last tick of the hop.
    fn hold(&mut self, cx: &mut impl Context<VariableSpeeds>) {
        self.holds = true;
        match ticks_per_hop(cx.knows().value(self.least)) - 1 {
            0 => {
                cx.cancel_timer(HOP.slot);
                VariableSpeeds.timeout(self, HOP, cx);
            }
            ticks => cx.set_timer(HOP, ticks),
        }
    }
}
