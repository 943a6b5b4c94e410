//! The Bully algorithm (Garcia-Molina 1982): ask every better node, and take over if none answers.
//!
//! Everyone knows all the labels, and asks dead nodes too. It assumes reliable links and a
//! time-out that covers a round trip. Nodes may crash and recover, but nothing watches a
//! coordinator: if it dies, a node that starts or recovers later has to notice.
//!
//! Three details are ours. The best node, once it leads, tells only the node that asks. A
//! recovered node waits out any election that took it for dead. And a node stops after n retries,
//! which is more than crashes can explain, so that a run with a cut link ends.

mod assumptions;
mod notes;

use crate::author::*;
use std::cmp::Ordering;

const ASK: Rule = rule(
    "Ask",
    "To hold an election, send ELECTION to every node with a {larger} label.",
    "{node} holds an election",
);
const ANSWER: Rule = rule(
    "Answer",
    "On ELECTION, reply OK, and hold an election unless you are in one.",
    "{node} answers {from} with OK",
);
const STAND_DOWN: Rule = rule(
    "Stand down",
    "On OK, wait for COORDINATOR, the message that names the leader.",
    "{node} hears OK from {from}, and waits for a leader",
);
const PROCLAIM: Rule = rule(
    "Proclaim",
    "With no OK in time, or nobody to ask, you are the leader: send COORDINATOR to every node \
     with a {smaller} label.",
    "{node} hears from nobody {larger}, and becomes the leader",
);
const FOLLOW: Rule = rule(
    "Follow",
    "On COORDINATOR, accept its sender as the leader.",
    "{node} accepts {from} as the leader",
);
const RETRY: Rule = rule(
    "Retry",
    "With an OK but no COORDINATOR in time, hold another election ($n$ times at most).",
    "{node} has waited for a leader, and none came",
)
.when(|config| config.may_miss_an_answer() || assumptions::is_too_short(config));
const RECOVER: Rule = rule(
    "Recover",
    "After a crash, wait for any election under way to end, then hold your own.",
    "{node} has forgotten the leader, and waits before it asks",
)
.when(Config::has_recoveries);

const TIMEOUT: Parameter = Parameter {
    key: "timeout",
    title: "Time-out",
    help: "Ticks to wait for an OK; by default, twice the largest delay.",
    values: Values::Number {
        min: 1,
        max: |_| 100_000_000,
        default: |config| Ok(2 * config.delay.max),
    },
};

/// Long enough for an election that took the node for dead to end, and for its news to arrive.
fn recovery_pause(timeout: Tick, delay_bound: Tick) -> Tick {
    timeout + delay_bound
}

const SPEC: Spec = Spec {
    id: "bully",
    name: "Bully",
    citation: "Garcia-Molina 1982",
    summary: "A node asks every node with a {larger} label, and becomes the leader if none answers in time.",
    knows: &[Fact::Coordinates, Fact::AllLabels, Fact::DelayBound],
    timing: Timing::BoundedDelays,
    can_elect_again: true,
    assumptions: assumptions::ASSUMPTIONS,
    guarantee: assumptions::guarantee,
    parameters: &[TIMEOUT],
    kinds: &[Kind::ELECTION, Kind::new("ok", Look::Reply), Kind::new("coordinator", Look::Leader)],
    bits: |_, _, _| 0,
    rules: &[&ASK, &ANSWER, &STAND_DOWN, &PROCLAIM, &FOLLOW, &RETRY, &RECOVER],
    notes: notes::NOTES,
    ..Spec::on(Family::Complete)
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Word {
    Election,
    Ok,
    Coordinator,
}

impl Message for Word {
    fn tag(&self) -> Tag {
        Tag::Word(["E", "OK", "C"][self.kind()])
    }

    fn kind(&self) -> usize {
        *self as usize
    }
}

/// What a node is waiting for. Its one timer has this as its note.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stage {
    Idle,
    Asking,
    Deferring,
    Recovering,
}

const WAIT: u16 = 0;

#[derive(Clone, Hash)]
pub struct Node {
    address: NodeId,
    coordinator: Option<NodeId>,
    stage: Stage,
    awake: bool,
    is_best: bool,
    retries: u32,
}

pub struct Bully {
    timeout: Tick,
}

impl Protocol for Bully {
    type Node = Node;
    type Message = Word;
    type Wiring = Complete;
    const SPEC: Spec = SPEC;
    const HINTS: Hints<Self> = Hints {
        // A coordinator that came first would make each election of the same tick start another.
        goes_before: Some(|a, b| *a != Word::Coordinator && *b == Word::Coordinator),
        outlasts: Self::outlasts,
        ..Hints::NONE
    };

    fn init(&self, knows: Knowledge<Self>) -> Node {
        let address = knows.address();
        let stage = Stage::Idle;
        Node { address, coordinator: None, stage, awake: false, is_best: false, retries: 0 }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        self.hold_election(me, cx);
    }

    fn receive(&self, me: &mut Node, from: Port, word: Word, cx: &mut impl Context<Self>) {
        match word {
            Word::Election => {
                cx.rule(&ANSWER);
                cx.send(from, Word::Ok);
                match me.stage {
                    Stage::Idle if me.is_best => cx.send(from, Word::Coordinator),
                    Stage::Idle => self.hold_election(me, cx),
                    _ => {}
                }
            }
            Word::Ok => {
                cx.rule(&STAND_DOWN);
                if me.stage == Stage::Asking {
                    self.wait(me, Stage::Deferring, cx);
                }
            }
            Word::Coordinator => {
                cx.rule(&FOLLOW);
                let coordinator = Complete::peer(me.address, from);
                match me.stage {
                    // The news may be from before the crash, and its sender down by now.
                    Stage::Recovering => me.coordinator = Some(coordinator),
                    _ => me.accept(coordinator, cx),
                }
            }
        }
    }

    fn timeout(&self, me: &mut Node, _: Timer, cx: &mut impl Context<Self>) {
        match std::mem::replace(&mut me.stage, Stage::Idle) {
            Stage::Asking => me.proclaim(cx),
            Stage::Deferring => {
                cx.rule(&RETRY);
                me.retries += 1;
                if me.retries as usize <= cx.knows().labels().len() {
                    self.hold_election(me, cx);
                }
            }
            _ => self.hold_election(me, cx),
        }
    }

    fn recover(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        cx.rule(&RECOVER);
        me.coordinator = None;
        me.awake = true;
        me.retries = 0;
        self.wait(me, Stage::Recovering, cx);
    }

    fn status(&self, me: &Node) -> Status {
        let role = match me.stage {
            _ if me.coordinator == Some(me.address) => Role::Leader,
            Stage::Asking | Stage::Recovering => Role::Candidate,
            _ if me.awake => Role::Defeated,
            _ => Role::Asleep,
        };
        Status {
            belief: me.coordinator.map_or(Belief::Nobody, Belief::Node),
            // A node may come to doubt its coordinator at any time.
            can_start: me.stage == Stage::Idle && role != Role::Leader,
            ..Status::of(role)
        }
    }

    fn describe(&self, me: &Node, fields: &mut Fields) {
        let waiting = ["nothing", "an OK", "a leader", "old elections to end"];
        fields.text("waiting for", waiting[me.stage as usize]);
    }
}

impl Bully {
    pub fn new(parameters: &Parameters) -> Self {
        Self { timeout: TIMEOUT.get(parameters).into() }
    }

    fn hold_election(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        me.awake = true;
        cx.rule(&ASK);
        me.is_best = !me.tell(Ordering::Greater, Word::Election, cx);
        if me.is_best { me.proclaim(cx) } else { self.wait(me, Stage::Asking, cx) }
    }

    fn wait(&self, me: &mut Node, stage: Stage, cx: &mut impl Context<Self>) {
        let delay = cx.knows().delay_bound();
        let ticks = match stage {
            Stage::Deferring => 2 * self.timeout + 3 * delay,
            Stage::Recovering => recovery_pause(self.timeout, delay),
            _ => self.timeout,
        };
        me.stage = stage;
        cx.set_timer(Timer { slot: WAIT, note: stage as u16 }, ticks);
    }

    fn outlasts(config: &Config, timer: Timer, owner: NodeId, pending: Pending<Word>) -> bool {
        let asking = timer.note == Stage::Asking as u16;
        match pending {
            // The longer waits cover a whole election by somebody else.
            Pending::Timer(other) => {
                !asking && other.note != Stage::Deferring as u16 && other != timer
            }
            Pending::Message { .. } if !asking => true,
            _ if assumptions::is_too_short(config) => false,
            Pending::Message { from, to, message } => match message {
                Word::Election => from == owner,
                Word::Ok => to == owner,
                Word::Coordinator => true,
            },
        }
    }
}

impl Node {
    /// Sends `word` to each node whose label compares to this one's as `side` says.
    fn tell(&self, side: Ordering, word: Word, cx: &mut impl Context<Bully>) -> bool {
        let mut told = false;
        for port in 0..cx.knows().degree() {
            let labels = cx.knows().labels();
            let peer = labels[Complete::peer(self.address, port) as usize];
            if peer.cmp(&labels[self.address as usize]) == side {
                cx.send(port, word);
                told = true;
            }
        }
        told
    }

    fn proclaim(&mut self, cx: &mut impl Context<Bully>) {
        cx.rule(&PROCLAIM);
        self.accept(self.address, cx);
        self.tell(Ordering::Less, Word::Coordinator, cx);
    }

    fn accept(&mut self, coordinator: NodeId, cx: &mut impl Context<Bully>) {
        self.coordinator = Some(coordinator);
        self.stage = Stage::Idle;
        self.awake = true;
        self.retries = 0;
        cx.cancel_timer(WAIT);
    }
}
