//! The ring election of van Steen and Tanenbaum's textbook, which steps over nodes that are down.
//!
//! Everyone knows the order of the ring and can reach any node, so the network is a complete
//! graph. An election message goes round once and collects the labels. A second lap announces the
//! best of them. With s nodes up, one election costs 2s messages that arrive and 2(n − s) that do
//! not, and 2s acknowledgements, which the textbook leaves out.
//!
//! The textbook ends a lap at its starter. Here it ends once it has gone all the way round, so
//! that it also ends if the starter has crashed.

mod notes;

use crate::author::assumptions::{BOUNDED_DELAY, DISTINCT_LABELS, RELIABLE_LINKS};
use crate::author::*;
use std::rc::Rc;

const START: Rule = rule(
    "Start",
    "To hold an election, send the next node a list with your label in it.",
    "{node} starts an election",
);
const ADD: Rule = rule(
    "Add",
    "On a list, acknowledge it, add your label and pass it on.",
    "{node} adds its label to the list",
);
const ANNOUNCE: Rule = rule(
    "Announce",
    "On a list that has been all the way round, announce its {largest} label.",
    "the list is back at {node}, which announces the winner",
);
const LEARN: Rule = rule(
    "Learn",
    "On an _announcement_, acknowledge it, note the winner and pass it on.",
    "{node} learns that P{label} has won",
);
const CLOSE: Rule = rule(
    "Close",
    "An _announcement_ that has been all the way round goes no further.",
    "the announcement is back at {node}",
);
const SETTLE: Rule = rule(
    "Settle",
    "On an _acknowledgement_, stop waiting for it.",
    "{node} gets its acknowledgement",
);
const SKIP: Rule = rule(
    "Skip",
    "With no _acknowledgement_ after a round trip, try the node after that one.",
    "{node} has no acknowledgement, and tries the next node",
)
.when(Config::may_miss_an_answer);

const SPEC: Spec = Spec {
    id: "ring-list",
    name: "Ring with a list",
    citation: "van Steen and Tanenbaum 2017",
    summary: "A message collects the labels round the ring, and steps over nodes that are down.",
    direction: "to the next node that answers",
    knows: &[Fact::Coordinates, Fact::DelayBound],
    timing: Timing::BoundedDelays,
    can_elect_again: true,
    logical_ring: true,
    assumptions: &[
        Assumption::new(
            "that no node crashes or returns after the last election starts",
            |config, instance| {
                let late = instance.faults.crashes().find(|(_, crash)| !crash.lasts_throughout());
                late.map(|(node, _)| format!("{} may do so", node_name(node, config, instance)))
            },
        )
        .proved_by_success(),
        DISTINCT_LABELS,
        RELIABLE_LINKS,
        BOUNDED_DELAY,
    ],
    guarantee: |config| Guarantee {
        // A better node that comes back takes over, so for a moment there are two.
        exclusive: !config.has_recoveries(),
        survives_crashes: true,
        ..Guarantee::BEST_KNOWN_TO_ALL
    },
    // Each has the number that its acknowledgement repeats, and the announcement has its starter.
    bits: |kind, widths, _| widths.number + [0, widths.label + widths.number, 0][kind],
    kinds: &[
        Kind::ELECTION,
        Kind::new("coordinator", Look::Leader),
        Kind::new("acknowledgement", Look::Reply),
    ],
    rules: &[&START, &ADD, &ANNOUNCE, &LEARN, &CLOSE, &SETTLE, &SKIP],
    notes: notes::NOTES,
    ..Spec::on(Family::Complete)
};

#[derive(Clone, Hash)]
pub struct Lap {
    /// The best label so far, or the winner.
    best: Label,
    /// The labels collected; `None` on the second lap.
    list: Option<Rc<[Label]>>,
    /// The places that it has moved from its starter, those stepped over included.
    distance: u32,
}

/// Each has the slot of the timer that waits for the acknowledgement.
#[derive(Clone, Hash)]
pub enum Packet {
    Lap(u16, Lap),
    Acknowledgement(u16),
}

impl Message for Packet {
    fn tag(&self) -> Tag {
        if let Self::Lap(_, lap) = self { Tag::Label(lap.best) } else { Tag::Word("ack") }
    }

    fn kind(&self) -> usize {
        if let Self::Lap(_, lap) = self { lap.list.is_none().into() } else { 2 }
    }

    fn varying_bits(&self, widths: Widths) -> u64 {
        let Self::Lap(_, Lap { list: Some(list), .. }) = self else { return 0 };
        list.len() as u64 * u64::from(widths.label)
    }

    fn describe(&self, fields: &mut Fields) {
        match self {
            Self::Lap(_, Lap { list: Some(list), .. }) => _ = fields.labels("list", list),
            Self::Lap(_, lap) => _ = fields.label("winner", lap.best),
            Self::Acknowledgement(_) => {}
        }
    }
}

#[derive(Clone, Hash)]
pub struct Node {
    role: Role,
    winner: Label,
    /// By timer slot: a lap that awaits its acknowledgement, and how many places ahead it was sent.
    unacknowledged: Vec<Option<(Lap, u32)>>,
}

pub struct RingList;

impl Protocol for RingList {
    type Node = Node;
    type Message = Packet;
    type Wiring = Complete;
    const SPEC: Spec = SPEC;
    const HINTS: Hints<Self> = Hints {
        outlasts: |_, timer, owner, pending| match pending {
            Pending::Message { from, message: Packet::Lap(slot, _), .. } => {
                (from, *slot) == (owner, timer.slot)
            }
            Pending::Message { to, message: Packet::Acknowledgement(slot), .. } => {
                (to, *slot) == (owner, timer.slot)
            }
            Pending::Timer(_) => false,
        },
        ..Hints::NONE
    };

    fn init(&self, _: Knowledge<Self>) -> Node {
        Node { role: Role::Asleep, winner: Label::NONE, unacknowledged: Vec::new() }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        cx.rule(&START);
        me.take_part();
        let label = cx.knows().label();
        me.pass_on(Lap { best: label, list: Some([label].into()), distance: 0 }, 1, cx);
    }

    fn receive(&self, me: &mut Node, from: Port, packet: Packet, cx: &mut impl Context<Self>) {
        match packet {
            Packet::Lap(slot, lap) => {
                cx.send(from, Packet::Acknowledgement(slot));
                me.handle(lap, cx);
            }
            Packet::Acknowledgement(slot) => {
                cx.rule(&SETTLE);
                cx.cancel_timer(slot);
                me.take(slot);
            }
        }
    }

    fn timeout(&self, me: &mut Node, timer: Timer, cx: &mut impl Context<Self>) {
        if let Some((lap, ahead)) = me.take(timer.slot) {
            cx.rule(&SKIP);
            me.pass_on(lap, ahead + 1, cx);
        }
    }

    fn recover(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        *me = self.init(cx.knows());
        cx.change_timer(TimerChange::CancelAll);
        self.wake(me, cx);
    }

    fn status(&self, me: &Node) -> Status {
        let belief =
            if me.winner == Label::NONE { Belief::Nobody } else { Belief::label(me.winner) };
        Status { belief, ..Status::of(me.role) }
    }
}

impl Node {
    fn take_part(&mut self) {
        if self.role == Role::Asleep {
            self.role = Role::Candidate;
        }
    }

    fn handle(&mut self, lap: Lap, cx: &mut impl Context<RingList>) {
        let label = cx.knows().label();
        let is_back = lap.distance > cx.knows().degree();
        let next = match &lap.list {
            None if is_back => return cx.rule(&CLOSE),
            None => {
                cx.rule(&LEARN);
                lap
            }
            Some(_) if is_back => {
                cx.rule(&ANNOUNCE);
                Lap { list: None, distance: 0, ..lap }
            }
            Some(list) => {
                cx.rule(&ADD);
                self.take_part();
                let list = Some(list.iter().copied().chain([label]).collect());
                Lap { best: lap.best.max(label), list, ..lap }
            }
        };
        if next.list.is_none() {
            self.winner = next.best;
            self.role = if next.best == label { Role::Leader } else { Role::Defeated };
        }
        self.pass_on(next, 1, cx);
    }

    /// Sends a lap to the node that is `ahead` places further round the ring.
    fn pass_on(&mut self, lap: Lap, ahead: u32, cx: &mut impl Context<RingList>) {
        let address = cx.knows().address();
        let nodes = cx.knows().degree() + 1;
        let sent = Lap { distance: lap.distance + ahead, ..lap.clone() };
        if ahead == nodes {
            // Nobody else is up.
            return self.handle(sent, cx);
        }
        let free = self.unacknowledged.iter().position(Option::is_none);
        let Ok(slot) = u16::try_from(free.unwrap_or(self.unacknowledged.len())) else {
            return cx.fail("it is waiting for too many acknowledgements at once", None);
        };
        match free {
            Some(free) => self.unacknowledged[free] = Some((lap, ahead)),
            None => self.unacknowledged.push(Some((lap, ahead))),
        }
        cx.send(Complete::port_to(address, (address + ahead) % nodes), Packet::Lap(slot, sent));
        cx.set_timer(Timer::slot(slot), 2 * cx.knows().delay_bound());
    }

    fn take(&mut self, slot: u16) -> Option<(Lap, u32)> {
        let taken = self.unacknowledged.get_mut(usize::from(slot))?.take();
        while self.unacknowledged.pop_if(|entry| entry.is_none()).is_some() {}
        taken
    }
}
