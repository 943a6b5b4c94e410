//! TimeSlice (Frederickson and Lynch 1987): each label has a slice of n ticks, and the first node
//! whose slice comes is the leader. Silence says that no smaller label exists.
//!
//! It needs lock-step rounds, a common start, distinct positive labels and n. It sends exactly n
//! messages, and takes n ticks for each number up to the smallest label.

mod notes;

use crate::algorithms::shared::assumptions::{SYNCHRONOUS, too_long};
use crate::author::*;

const WAIT: Rule = rule(
    "Wait",
    "On waking with label $i$, wait for $(i − 1)n$ ticks.",
    "{node} waits for its slice of time",
);
const CLAIM: Rule = rule(
    "Claim",
    "If you have heard nothing by then, you win: send your label round the ring.",
    "{node} has heard nothing by its slice, so it wins and sends its label",
);
const PASS: Rule = rule(
    "Pass",
    "Another node's label: stop waiting, and pass it on.",
    "{node} learns that P{label} has won, and passes its label on",
);
const CLOSE: Rule = rule(
    "Close",
    "A label that reaches the winner has been all the way round: stop.",
    "label {label} reaches {node}, which has won and stops it",
);

const SPEC: Spec = Spec {
    id: "time-slice",
    name: "TimeSlice",
    citation: "Frederickson and Lynch 1987",
    summary: "Each label has its own slice of time; the first node whose slice comes wins.",
    direction: "clockwise",
    knows: &[Fact::Size, Fact::LabelValues],
    timing: Timing::Rounds,
    assumptions: SYNCHRONOUS,
    refuses: |config| too_long(config, |least| least.max(1).unsigned_abs()),
    guarantee: |_| Guarantee::BEST_KNOWN_TO_ALL,
    kinds: &[Kind::new("token", Look::Leader)],
    rules: &[&WAIT, &CLAIM, &PASS, &CLOSE],
    notes: notes::NOTES,
    ..Spec::on(Family::Ring)
};

const SLICE: Timer = Timer::slot(0);

#[derive(Clone, Hash)]
pub struct Node {
    role: Role,
    winner: Label,
}

pub struct TimeSlice;

/// The ticks before the slice of the node that knows this.
fn wait(knows: Knowledge<TimeSlice>) -> Tick {
    let earlier = knows.value(knows.label()).max(1) - 1;
    earlier.unsigned_abs().saturating_mul(knows.size().into())
}

impl Protocol for TimeSlice {
    type Node = Node;
    type Message = Label;
    type Wiring = OneWayRing;
    const SPEC: Spec = SPEC;

    fn init(&self, _: Knowledge<Self>) -> Node {
        Node { role: Role::Asleep, winner: Label::NONE }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        me.role = Role::Candidate;
        match wait(cx.knows()) {
            0 => self.timeout(me, SLICE, cx),
            ticks => {
                cx.rule(&WAIT);
                cx.set_timer(SLICE, ticks);
            }
        }
    }

    fn timeout(&self, me: &mut Node, _: Timer, cx: &mut impl Context<Self>) {
        cx.rule(&CLAIM);
        *me = Node { role: Role::Leader, winner: cx.knows().label() };
        cx.send(CLOCKWISE, me.winner);
    }

    fn receive(&self, me: &mut Node, _: Port, winner: Label, cx: &mut impl Context<Self>) {
        if me.role == Role::Leader {
            return cx.rule(&CLOSE);
        }
        cx.rule(&PASS);
        cx.cancel_timer(SLICE.slot);
        *me = Node { role: Role::Defeated, winner };
        cx.send(CLOCKWISE, winner);
    }

    fn status(&self, me: &Node) -> Status {
        Status { belief: Belief::if_known(me.winner), ..Status::of(me.role) }
    }
}
