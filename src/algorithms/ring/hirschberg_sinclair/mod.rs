//! Hirschberg and Sinclair (1980): in phase p a candidate probes 2^p hops each way, and goes on
//! only if both probes come back.
//!
//! It assumes distinct labels, and costs at most 8n + 8⌈n lg n⌉ messages. A losing probe is
//! dropped silently, and both of the winner's last probes go all the way round.

mod notes;

use crate::author::*;

const PROBE: Rule = rule(
    "Probe",
    "On waking, send a probe with your label one _hop_ each way. Whenever both replies are back, \
     probe twice as far.",
    "{node} sends a probe each way",
);
const FORWARD: Rule = rule(
    "Forward",
    "A probe {larger} than your label, with _hops_ left: pass it on.",
    "probe {label} reaches {node}, is {larger}, and is passed on",
);
const TURN: Rule = rule(
    "Turn",
    "A {larger} probe with no _hops_ left: send a reply back.",
    "probe {label} has no hops left at {node}, which replies",
);
const DISCARD: Rule = rule(
    "Discard",
    "A {smaller} probe: discard it.",
    "probe {label} reaches {node}, is {smaller}, and is discarded",
)
.drops();
const RETURN: Rule =
    rule("Return", "Another node's reply: pass it on.", "the reply to probe {label} passes {node}");
const COLLECT: Rule = rule("Collect", "Your own reply: count it.", "a reply comes back to {node}");
const WIN: Rule = rule(
    "Win",
    "Your own probe: it has been all the way round, so you win.",
    "probe {label} comes back, so {node} wins",
);

const SPEC: Spec = Spec {
    id: "hirschberg-sinclair",
    name: "Hirschberg-Sinclair",
    citation: "Hirschberg and Sinclair 1980",
    summary: "Each _candidate_ looks both ways for a {larger} label, twice as far in each phase.",
    kinds: &[Kind::new("probe", Look::Election), Kind::new("reply", Look::Reply)],
    bits: |kind, widths, _| [widths.label + widths.number, widths.label][kind],
    rounds: Rounds::called("phase", 0),
    rules: &[&PROBE, &FORWARD, &TURN, &DISCARD, &RETURN, &COLLECT, &WIN],
    notes: notes::NOTES,
    ..Spec::on(Family::Ring)
};

#[derive(Clone, Copy, Hash)]
pub struct Probe {
    label: Label,
    /// Hops still to make, this one included; 0 marks a reply.
    hops: u32,
    phase: Round,
}

impl Message for Probe {
    fn tag(&self) -> Tag {
        Tag::Label(self.label)
    }

    fn kind(&self) -> usize {
        usize::from(self.hops == 0)
    }

    fn phase(&self) -> usize {
        self.phase.index()
    }

    fn describe(&self, fields: &mut Fields) {
        fields.label("label", self.label);
        if self.hops > 0 {
            fields.number("hops left", self.hops);
        }
    }
}

#[derive(Clone, Hash)]
pub struct Node {
    label: Label,
    role: Role,
    phase: u8,
    half_answered: bool,
}

pub struct HirschbergSinclair;

impl Protocol for HirschbergSinclair {
    type Node = Node;
    type Message = Probe;
    type Wiring = TwoWayRing;
    const SPEC: Spec = SPEC;

    fn init(&self, knows: Knowledge<Self>) -> Node {
        Node { label: knows.label(), role: Role::Asleep, phase: 0, half_answered: false }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        me.role = Role::Candidate;
        me.probe(cx);
    }

    fn receive(&self, me: &mut Node, from: Port, probe: Probe, cx: &mut impl Context<Self>) {
        if me.role == Role::Asleep {
            self.wake(me, cx);
        }
        let own = probe.label == me.label;
        let (rule, port) = match probe.hops {
            0 if own => {
                cx.rule(&COLLECT);
                me.half_answered ^= true;
                if !me.half_answered {
                    me.phase = me.phase.saturating_add(1);
                    me.probe(cx);
                }
                return;
            }
            0 => (&RETURN, TwoWayRing::onward(from)),
            _ if own => {
                me.role = Role::Leader;
                return cx.rule(&WIN);
            }
            _ if probe.label < me.label => return cx.rule(&DISCARD),
            1 => (&TURN, from),
            _ => (&FORWARD, TwoWayRing::onward(from)),
        };
        // It has seen a larger label, so it cannot win; its own probes are unaffected.
        if me.role != Role::Leader {
            me.role = Role::Defeated;
        }
        cx.rule(rule);
        cx.send(port, Probe { hops: probe.hops.saturating_sub(1), ..probe });
    }

    fn status(&self, me: &Node) -> Status {
        Status::of(me.role)
    }

    fn describe(&self, me: &Node, fields: &mut Fields) {
        fields.number("phase", me.phase.into()).number("replies", me.half_answered.into());
    }
}

impl Node {
    fn probe(&mut self, cx: &mut impl Context<HirschbergSinclair>) {
        cx.rule(&PROBE);
        cx.compete(self.phase.into(), Tag::Label(self.label));
        // Only replies that arrive twice can take a node past the 31st phase.
        let hops = 1 << self.phase.min(31);
        let phase = Round::at(self.phase.into());
        for port in 0..2 {
            cx.send(port, Probe { label: self.label, hops, phase });
        }
    }
}
