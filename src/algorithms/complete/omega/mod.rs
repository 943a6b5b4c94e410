//! Ω, an eventual leader, from heartbeats (after Chandra and Toueg 1996).
//!
//! Everyone sends heartbeats, suspects whoever is late, and trusts the best label that it does not
//! suspect. A wrong suspicion lengthens the time-out, so if delays have any bound at all, wrong
//! suspicions stop. It promises only that all live nodes agree in the end: before that, any number
//! of nodes may lead. Each round of heartbeats costs n(n − 1) messages.

mod notes;

use crate::author::assumptions::DISTINCT_LABELS;
use crate::author::*;

const BEAT: Rule = rule(
    "Heartbeat",
    "On waking, and then regularly, send everyone a _heartbeat_.",
    "{node} sends heartbeats",
);
const HEAR: Rule =
    rule("Hear", "On a _heartbeat_, start that node's timer again.", "{node} hears {from}");
const SUSPECT: Rule = rule(
    "Suspect",
    "When a node's timer expires, suspect that it has crashed.",
    "{node} suspects a node that is late",
)
.when(may_be_late);
const FORGIVE: Rule = rule(
    "Correct",
    "On a _heartbeat_ from a suspect, stop suspecting it, and double its _time-out_.",
    "{node} was wrong to suspect {from}, and will wait longer",
)
.when(may_be_late);
const TRUST: Rule = rule(
    "Trust",
    "Your leader is the node with the {largest} label that you do not suspect, your own included.",
    "{node} changes its leader",
);

const HEARTBEAT: Parameter = Parameter {
    key: "heartbeat",
    title: "Heartbeat",
    help: "Ticks between heartbeats; by default, five times the shortest delay.",
    values: Values::Number {
        min: 1,
        max: |_| 100_000_000,
        default: |config| Ok(5 * config.delay.min),
    },
};
const TIMEOUT: Parameter = Parameter {
    key: "timeout",
    title: "First time-out",
    help: "Ticks of silence before a first suspicion; by default, one and a half heartbeats.",
    values: Values::Number {
        min: 1,
        max: |_| 150_000_000,
        default: |config| Ok((3 * HEARTBEAT.get(&config.parameters)).div_ceil(2)),
    },
};

/// Whether the gap between two heartbeats can outlast a time-out.
fn may_be_late(config: &Config) -> bool {
    let [heartbeat, timeout] = [HEARTBEAT, TIMEOUT].map(|ticks| ticks.get(&config.parameters));
    config.may_miss_an_answer() || timeout < heartbeat + 2 * config.delay.max
}

const SPEC: Spec = Spec {
    id: "omega",
    name: "Omega",
    citation: "after Chandra and Toueg 1996",
    summary: "Everyone sends _heartbeats_, and trusts the {largest} label among the nodes that are not late.",
    knows: &[Fact::Neighbours],
    timing: Timing::Asynchronous,
    tolerates_duplicates: true,
    until: Some(|config| {
        let longest = [HEARTBEAT, TIMEOUT].map(|ticks| ticks.get(&config.parameters));
        config.last_planned_tick()
            + 20 * Tick::from(longest[0].max(longest[1]).max(config.delay.max))
    }),
    assumptions: &[
        Assumption::new("links that work in the end", |config, instance| {
            let mut cuts = instance.faults.all().iter().filter(|fault| fault.until > config.until);
            let cut = cuts.find_map(|fault| fault.target.ends());
            cut.map(|ends| format!("link {} is still down", link_name(ends, config, instance)))
        })
        .proved_by_success(),
        DISTINCT_LABELS,
    ],
    guarantee: |_| Guarantee { exclusive: false, ..Guarantee::BEST_KNOWN_TO_ALL },
    parameters: &[HEARTBEAT, TIMEOUT],
    kinds: &[Kind::new("heartbeat", Look::Election)],
    rules: &[&BEAT, &HEAR, &SUSPECT, &FORGIVE, &TRUST],
    notes: notes::NOTES,
    ..Spec::on(Family::Complete)
};

/// The timer for the next heartbeat. Port p has the slot after p.
const NEXT_BEAT: Timer = Timer::slot(0);

fn timer_of(port: Port) -> Timer {
    Timer::slot(port as u16 + 1)
}

#[derive(Clone, Copy, Hash)]
struct Peer {
    label: Label,
    timeout: u32,
    suspected: bool,
}

#[derive(Clone, Hash)]
pub struct Node {
    label: Label,
    /// [`Label::NONE`] while the node is asleep.
    trusted: Label,
    /// By port.
    peers: Vec<Peer>,
}

pub struct Omega {
    heartbeat: Tick,
    timeout: u32,
}

impl Protocol for Omega {
    type Node = Node;
    type Message = Label;
    type Wiring = Complete;
    const SPEC: Spec = SPEC;

    fn init(&self, knows: Knowledge<Self>) -> Node {
        let labels = (0..).map_while(|port| knows.neighbour(port));
        let peers = labels.map(|label| Peer { label, timeout: self.timeout, suspected: false });
        Node { label: knows.label(), trusted: Label::NONE, peers: peers.collect() }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        self.send_heartbeats(me, cx);
        (0..cx.knows().degree()).for_each(|port| cx.set_timer(timer_of(port), self.timeout.into()));
        me.choose_leader(cx);
    }

    fn receive(&self, me: &mut Node, from: Port, _: Label, cx: &mut impl Context<Self>) {
        if me.trusted == Label::NONE {
            self.wake(me, cx);
        }
        let peer = &mut me.peers[from as usize];
        let was_suspected = std::mem::take(&mut peer.suspected);
        if was_suspected {
            peer.timeout = peer.timeout.saturating_mul(2);
        }
        cx.rule(if was_suspected { &FORGIVE } else { &HEAR });
        cx.set_timer(timer_of(from), peer.timeout.into());
        if peer.label > me.trusted {
            me.choose_leader(cx);
        }
    }

    fn timeout(&self, me: &mut Node, timer: Timer, cx: &mut impl Context<Self>) {
        if timer == NEXT_BEAT {
            return self.send_heartbeats(me, cx);
        }
        cx.rule(&SUSPECT);
        let peer = &mut me.peers[usize::from(timer.slot) - 1];
        peer.suspected = true;
        if peer.label == me.trusted {
            me.choose_leader(cx);
        }
    }

    fn recover(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        *me = self.init(cx.knows());
        self.wake(me, cx);
    }

    fn status(&self, me: &Node) -> Status {
        if me.trusted == Label::NONE {
            return Status::of(Role::Asleep);
        }
        let role = if me.trusted == me.label { Role::Leader } else { Role::Defeated };
        Status {
            belief: Belief::label(me.trusted),
            carries: Tag::Label(me.trusted),
            ..Status::of(role)
        }
    }

    fn describe(&self, me: &Node, fields: &mut Fields) {
        let suspects = me.peers.iter().filter(|peer| peer.suspected).map(|peer| peer.label);
        fields.labels("suspects", &suspects.collect::<Vec<_>>());
        let longest = me.peers.iter().map(|peer| peer.timeout).max();
        fields.number("longest time-out", longest.unwrap_or(self.timeout));
    }
}

impl Omega {
    pub fn new(parameters: &Parameters) -> Self {
        Self { heartbeat: HEARTBEAT.get(parameters).into(), timeout: TIMEOUT.get(parameters) }
    }

    fn send_heartbeats(&self, me: &Node, cx: &mut impl Context<Self>) {
        if !me.peers.is_empty() {
            cx.rule(&BEAT);
            for port in 0..cx.knows().degree() {
                cx.send(port, me.label);
            }
            cx.set_timer(NEXT_BEAT, self.heartbeat);
        }
    }
}

impl Node {
    fn choose_leader(&mut self, cx: &mut impl Context<Omega>) {
        let unsuspected = self.peers.iter().filter(|peer| !peer.suspected);
        let best = unsuspected.map(|peer| peer.label).fold(self.label, Label::max);
        if std::mem::replace(&mut self.trusted, best) != best {
            cx.rule(&TRUST);
        }
    }
}
