//! Hirschberg and Sinclair (1980): in phase p a candidate probes 2^p hops each way, and goes on
//! only if both probes come back.
//!
//! It assumes distinct labels, and costs at most 8n + 8⌈n lg n⌉ messages. A losing probe is
//! dropped silently, and both of the winner's last probes go all the way round.

use crate::engine::Purpose::*;
use crate::engine::Quantity::*;
use crate::engine::Rigour::*;
use crate::engine::network::ports::{Ring, TwoWayRing};
use crate::engine::*;

const PROBE: Rule = Rule::new(
    "Probe",
    "On waking, and whenever both replies are back, probe twice as far each way.",
    "{node} sends a probe each way",
);
const FORWARD: Rule = Rule::new(
    "Forward",
    "A larger probe with hops left: pass it on.",
    "probe {label} reaches {node}, is larger, and is passed on",
);
const TURN: Rule = Rule::new(
    "Turn",
    "A larger probe at the end of its range: send a reply back.",
    "probe {label} ends its range at {node}, which replies",
);
const DISCARD: Rule = Rule::new(
    "Discard",
    "A smaller probe: drop it.",
    "probe {label} reaches {node}, is smaller, and is dropped",
);
const RETURN: Rule =
    Rule::new("Return", "Another node's reply: pass it on.", "the reply to {label} passes {node}");
const COLLECT: Rule =
    Rule::new("Collect", "Your own reply: count it.", "a reply comes back to {node}");
const WIN: Rule = Rule::new(
    "Win",
    "Your own probe: it has been all the way round, so you win.",
    "probe {label} comes home, so {node} wins",
);

static SPEC: Spec = Spec {
    id: "hirschberg-sinclair",
    name: "Hirschberg-Sinclair",
    citation: "Hirschberg and Sinclair 1980",
    summary: "Candidates probe both ways, twice as far in each phase.",
    kinds: &[Kind::new("probe", Look::Election), Kind::new("reply", Look::Reply)],
    rules: &[&PROBE, &FORWARD, &TURN, &DISCARD, &RETURN, &COLLECT, &WIN],
    curves: &[Curve::new((Bound, Most), "Upper bound", "8n + 8⌈n lg n⌉", |setup| {
        let n = setup.n();
        setup.is_sound().then(|| 8.0 * (n + (n * libm::log2(n)).ceil()))
    })],
    presets: &[
        Preset::new(
            Gallery,
            "Doubling probes",
            "topology=ring:16&labels=bit-reversal",
            "Half of the candidates survive each phase, and probe twice as far in the next.",
        ),
        Preset::new(Extreme, "Easy ring", "labels=ascending", "Only one survives the first phase."),
        Preset::new(
            Extreme,
            "Hard ring",
            "labels=bit-reversal",
            "Candidates are evenly spread in every phase.",
        ),
        Preset::new(Failure, "Equal labels", "labels=4,1,4,2,3", "Each 4 takes the other's probe."),
    ],
    ..Spec::on(Family::Ring)
};

#[derive(Clone, Copy, Hash)]
pub struct Probe {
    label: Label,
    /// Hops still to make, this one included; 0 marks a reply.
    hops: u32,
}

impl Message for Probe {
    fn tag(&self) -> Tag {
        Tag::Label(self.label)
    }

    fn kind(&self) -> usize {
        usize::from(self.hops == 0)
    }

    fn describe(&self, fields: &mut Fields) {
        fields.label("label", self.label);
        if self.hops > 0 {
            fields.number("hops left", self.hops);
        }
    }
}

#[derive(Clone, Hash)]
pub struct HirschbergSinclair {
    label: Label,
    role: Role,
    phase: u8,
    half_answered: bool,
}

impl HirschbergSinclair {
    fn probe(&mut self, cx: &mut impl Context<Probe>) {
        cx.rule(&PROBE);
        for port in 0..2 {
            cx.send(port, Probe { label: self.label, hops: 1 << self.phase });
        }
    }
}

impl Protocol for HirschbergSinclair {
    type Message = Probe;
    type Wiring = TwoWayRing;
    const SPEC: &'static Spec = &SPEC;

    fn new(init: Init, _: &Knowledge) -> Self {
        Self { label: init.label, role: Role::Asleep, phase: 0, half_answered: false }
    }

    fn start(&mut self, cx: &mut impl Context<Probe>) {
        self.role = Role::Candidate;
        self.probe(cx);
    }

    #[inline]
    fn receive(&mut self, port: Port, probe: Probe, cx: &mut impl Context<Probe>) {
        if self.role == Role::Asleep {
            self.start(cx);
        }
        let own = probe.label == self.label;
        let (rule, port) = match probe.hops {
            0 if own => {
                cx.rule(&COLLECT);
                self.half_answered ^= true;
                if !self.half_answered {
                    self.phase += 1;
                    self.probe(cx);
                }
                return;
            }
            0 => (&RETURN, TwoWayRing::onward(port)),
            _ if own => {
                self.role = Role::Leader;
                return cx.rule(&WIN);
            }
            _ if probe.label < self.label => return cx.rule(&DISCARD),
            1 => (&TURN, port),
            _ => (&FORWARD, TwoWayRing::onward(port)),
        };
        // It has seen a larger label, so it cannot win; its own probes are unaffected.
        if self.role != Role::Leader {
            self.role = Role::Defeated;
        }
        cx.rule(rule);
        cx.send(port, Probe { hops: probe.hops.saturating_sub(1), ..probe });
    }

    fn role(&self) -> Role {
        self.role
    }

    fn describe(&self, fields: &mut Fields) {
        fields.number("phase", self.phase.into()).number("replies", self.half_answered.into());
    }
}
