//! The Bully algorithm (Garcia-Molina 1982): ask every better node, and take over if none answers.
//!
//! Everyone knows all the labels, and asks dead nodes too. It assumes reliable links and a
//! time-out that covers a round trip. Nodes may crash and recover, but nothing watches a
//! coordinator: if it dies, a node that starts or recovers later has to notice.
//!
//! Three details are ours. The best node, once it leads, tells only the node that asks. A
//! recovered node waits out any election that took it for dead. And a node stops retrying after n
//! silent answerers, which n crashes cannot explain, so a dead link ends the run.

use crate::algorithms::shared::sleepers::one_starter;
use crate::engine::Purpose::*;
use crate::engine::Quantity::*;
use crate::engine::Rigour::*;
use crate::engine::check::assumptions::{
    Assumption, BOUNDED_DELAY, DISTINCT_LABELS, RELIABLE_LINKS,
};
use crate::engine::network::ports::Complete;
use crate::engine::*;

const ASK: Rule = Rule::new(
    "Ask",
    "To hold an election, send ELECTION to every node with a larger label.",
    "{node} holds an election",
);
const ANSWER: Rule = Rule::new(
    "Answer",
    "On ELECTION, reply OK, and hold an election unless you are in one.",
    "{node} answers {from} with OK",
);
const STAND_DOWN: Rule = Rule::new(
    "Stand down",
    "On OK, wait for a coordinator.",
    "{node} hears OK from {from}, and leaves it to them",
);
const PROCLAIM: Rule = Rule::new(
    "Proclaim",
    "With no OK in time, or nobody to ask, send COORDINATOR to every smaller label.",
    "{node} hears from nobody larger, and proclaims itself",
);
const FOLLOW: Rule = Rule::new(
    "Follow",
    "On COORDINATOR, follow its sender.",
    "{node} accepts {from} as coordinator",
);
const RETRY: Rule = Rule::new(
    "Retry",
    "With an OK but no coordinator in time, hold another election (n times at most).",
    "{node} has waited in vain for a coordinator",
);
const RECOVER: Rule = Rule::new(
    "Recover",
    "After a crash, wait for any election under way to end, then hold your own.",
    "{node} has forgotten the coordinator, and waits before it asks",
);

fn hasty(timeout: u32, delay_bound: Tick) -> bool {
    Tick::from(timeout) < 2 * delay_bound
}

/// Nothing fails, every message takes a tick, and every answer is in time.
fn orderly(setup: &Setup) -> bool {
    setup.is_sound() && setup.is_lockstep() && !hasty(setup.parameters[0], 1)
}

/// Long enough for an election that took the node for dead to end, and for its news to arrive.
fn recovery_pause(timeout: Tick, delay_bound: Tick) -> Tick {
    timeout + delay_bound
}

fn crashes(faults: &[Fault]) -> impl Iterator<Item = (NodeId, &Fault)> {
    faults.iter().filter_map(|fault| match fault.target {
        Target::Node(node) => Some((node, fault)),
        Target::Link(..) => None,
    })
}

/// The best label among the nodes that are up in the end.
fn heir(setup: &Setup, instance: &Instance) -> Option<Label> {
    (0..setup.nodes())
        .filter(|&node| survives(instance, node))
        .map(|node| instance.label(node))
        .max()
}

fn survives(instance: &Instance, node: NodeId) -> bool {
    !instance.faults.down(node, NEVER - 1)
}

/// Each node that is due to hold an election of its own accord, and when.
fn openings(setup: &Setup, instance: &Instance) -> impl Iterator<Item = (NodeId, Tick)> {
    let pause = recovery_pause(setup.parameters[0].into(), setup.delay.max.into());
    let returns = crashes(instance.faults.all()).filter(|(_, fault)| fault.until != NEVER);
    let returns = returns.map(move |(node, fault)| (node, fault.until + pause));
    instance.wakes(setup).chain(returns).filter(|&(node, tick)| !instance.faults.down(node, tick))
}

/// The first tick at which `node` could proclaim itself, with the fastest links.
fn earliest_reign(setup: &Setup, instance: &Instance, node: NodeId) -> Tick {
    let label = instance.label(node);
    let askers = openings(setup, instance).filter(|&(asker, _)| instance.label(asker) <= label);
    let reached =
        askers.map(|(asker, tick)| tick + Tick::from(setup.delay.min * u32::from(asker != node)));
    let wait =
        if instance.labels.iter().any(|&other| other > label) { setup.parameters[0] } else { 0 };
    reached.min().map_or(NEVER, |tick| tick + Tick::from(wait))
}

/// Nothing watches a coordinator, so its death goes unnoticed unless a survivor asks again once
/// its last words have arrived. A node that dies before it can have won needs no such help.
fn unmourned(setup: &Setup, instance: &Instance) -> Option<String> {
    let heir = Some(heir(setup, instance)?);
    let deaths = crashes(instance.faults.all())
        .filter(|&(node, fault)| fault.until == NEVER && Some(instance.label(node)) > heir);
    let (node, died) = deaths
        .map(|(node, fault)| (node, fault.from))
        .filter(|&(node, died)| died > 0 && earliest_reign(setup, instance, node) < died)
        .max_by_key(|&(_, died)| died)?;
    let quiet = died + Tick::from(setup.delay.max);
    let noticed =
        openings(setup, instance).any(|(node, tick)| tick >= quiet && survives(instance, node));
    (!noticed).then(|| {
        format!(
            "node {node} may be leading when it crashes at tick {died}, and none starts from tick \
             {quiet} on"
        )
    })
}

/// A starter need not survive, as long as it asks a better node that does.
fn unheard(setup: &Setup, instance: &Instance) -> Option<String> {
    let Some(heir) = heir(setup, instance) else {
        return Some("every node crashes for good".into());
    };
    let unscathed = |node, tick| instance.faults.during(Target::Node(node), 0, tick).is_none();
    let heard = |(node, tick)| {
        survives(instance, node) || instance.label(node) < heir && unscathed(node, tick)
    };
    let (starter, _) = openings(setup, instance).next()?;
    (!openings(setup, instance).any(heard))
        .then(|| format!("node {starter} crashes for good, and no survivor starts or is asked"))
}

static SPEC: Spec = Spec {
    id: "bully",
    name: "Bully",
    citation: "Garcia-Molina 1982",
    summary: "Ask every better node, and take over if none answers in time.",
    knows: &[Fact::Coordinates, Fact::AllLabels, Fact::DelayBound],
    assumptions: &[
        Assumption {
            text: "a time-out that covers a round trip",
            breach: |setup, _| {
                let (timeout, delay) = (setup.parameters[0], setup.delay.max);
                hasty(timeout, delay.into())
                    .then(|| format!("it is {timeout} and a round trip can take {}", 2 * delay))
            },
        },
        Assumption { text: "that a survivor starts again if a leader dies", breach: unmourned },
        Assumption { text: "that the election reaches a survivor", breach: unheard },
        DISTINCT_LABELS,
        RELIABLE_LINKS,
        BOUNDED_DELAY,
    ],
    guarantee: |setup| {
        // A better node that comes back takes over, so for a moment there are two.
        let returns = crashes(&setup.faults).any(|(_, fault)| fault.until != NEVER);
        let exclusive = !returns || hasty(setup.parameters[0], setup.delay.max.into());
        Guarantee { exclusive, survives_crashes: true, ..Guarantee::BEST_KNOWN_TO_ALL }
    },
    parameters: &[Parameter {
        key: "timeout",
        title: "Time-out",
        help: "Ticks to wait for an OK; by default, twice the largest delay.",
        values: Values::Number {
            min: 1,
            max: |_| 100_000_000,
            default: |setup| Ok(2 * setup.delay.max),
        },
    }],
    kinds: &[Kind::ELECTION, Kind::new("ok", Look::Reply), Kind::new("coordinator", Look::Leader)],
    rules: &[&ASK, &ANSWER, &STAND_DOWN, &PROCLAIM, &FOLLOW, &RETRY, &RECOVER],
    curves: &[
        Curve::new((Exact, Fewest), "The best node starts", "n − 1", |setup| {
            (setup.is_sound() && one_starter(setup)).then(|| setup.n() - 1.0)
        }),
        Curve::new((Exact, Most), "The worst node starts", "n² + n − 3", |setup| {
            (orderly(setup) && one_starter(setup) && setup.nodes() > 1)
                .then(|| setup.n() * (setup.n() + 1.0) - 3.0)
        }),
        Curve::new((Exact, Mean), "Everyone starts", "(n − 1)(n + 2)", |setup| {
            (orderly(setup) && setup.everyone_starts())
                .then(|| (setup.n() - 1.0) * (setup.n() + 2.0))
        }),
    ],
    presets: &[
        Preset::new(
            Gallery,
            "The coordinator is dead",
            "labels=3,5,6,12,32,80&starters=2&faults=crash:5",
            "6 notices. 32 gets no answer from 80, and takes over.",
        ),
        Preset::new(
            Extreme,
            "Best case",
            "labels=descending&starters=0",
            "The best node notices, and has nobody to ask.",
        ),
        Preset::new(
            Extreme,
            "Worst case",
            "labels=ascending&starters=0",
            "The worst node notices, and sets everyone asking.",
        ),
        Preset::new(
            Example,
            "A crash mid-election",
            "labels=3,5,6,12,32,80&starters=2&faults=crash:5,crash:4@3",
            "32 answers and then dies, so the others time out and ask again.",
        ),
        Preset::new(
            Example,
            "The bully returns",
            "labels=3,5,6,12,32,80&starters=2&faults=crash:5@0-10",
            "80 recovers, and takes over from 32.",
        ),
        Preset::new(
            Failure,
            "A short time-out",
            "labels=3,5,6,12,32,80&starters=2&timeout=1",
            "6 gives up before any OK can come back.",
        ),
        Preset::new(
            Lesson,
            "A short time-out",
            "labels=1,2,3&starters=0&timeout=1",
            "The time-out may expire before an answer arrives.",
        ),
    ],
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

    fn describe(&self, _: &mut Fields) {}
}

/// What a node is waiting for. Each stage but the first is also the name of its timer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stage {
    Idle,
    Asking,
    Deferring,
    Recovering,
}

#[derive(Clone, Hash)]
pub struct Bully {
    address: NodeId,
    coordinator: Option<NodeId>,
    stage: Stage,
    awake: bool,
    is_best: bool,
    retries: u32,
}

impl Bully {
    /// Sends `word` to each node whose label compares to this one's as `side` says.
    fn tell(&self, side: std::cmp::Ordering, word: Word, cx: &mut impl Context<Word>) -> bool {
        let mut told = false;
        for port in 0..cx.knows().labels().len() as Port - 1 {
            let labels = cx.knows().labels();
            let peer = labels[Complete::peer(self.address, port) as usize];
            if peer.cmp(&labels[self.address as usize]) == side {
                cx.send(port, word);
                told = true;
            }
        }
        told
    }

    fn wait(&mut self, stage: Stage, cx: &mut impl Context<Word>) {
        let (timeout, delay) = (Tick::from(cx.knows().parameter(0)), cx.knows().delay_bound());
        let ticks = match stage {
            Stage::Deferring => 2 * timeout + 3 * delay,
            Stage::Recovering => recovery_pause(timeout, delay),
            _ => timeout,
        };
        self.stage = stage;
        cx.set_timer(ticks, stage as Timer);
    }

    fn hold_election(&mut self, cx: &mut impl Context<Word>) {
        self.awake = true;
        cx.rule(&ASK);
        self.is_best = !self.tell(std::cmp::Ordering::Greater, Word::Election, cx);
        if self.is_best { self.proclaim(cx) } else { self.wait(Stage::Asking, cx) }
    }

    fn proclaim(&mut self, cx: &mut impl Context<Word>) {
        cx.rule(&PROCLAIM);
        self.settle(self.address);
        self.tell(std::cmp::Ordering::Less, Word::Coordinator, cx);
    }

    fn settle(&mut self, coordinator: NodeId) {
        (self.coordinator, self.stage) = (Some(coordinator), Stage::Idle);
        (self.awake, self.retries) = (true, 0);
    }
}

impl Protocol for Bully {
    type Message = Word;
    type Wiring = Complete;
    const SPEC: &'static Spec = &SPEC;
    const TIMERS: Timers = Timers::Latest;
    const ORDERS_DELIVERIES: bool = true;

    fn new(init: Init, _: &Knowledge) -> Self {
        let (address, stage) = (init.address, Stage::Idle);
        Self { address, coordinator: None, stage, awake: false, is_best: false, retries: 0 }
    }

    fn start(&mut self, cx: &mut impl Context<Word>) {
        self.hold_election(cx);
    }

    /// A node may come to doubt its coordinator at any time.
    fn can_start(&self) -> bool {
        self.stage == Stage::Idle && self.role() != Role::Leader
    }

    #[inline]
    fn receive(&mut self, port: Port, word: Word, cx: &mut impl Context<Word>) {
        match word {
            Word::Election => {
                cx.rule(&ANSWER);
                cx.send(port, Word::Ok);
                match self.stage {
                    Stage::Idle if self.is_best => cx.send(port, Word::Coordinator),
                    Stage::Idle => self.hold_election(cx),
                    _ => {}
                }
            }
            Word::Ok => {
                cx.rule(&STAND_DOWN);
                if self.stage == Stage::Asking {
                    self.wait(Stage::Deferring, cx);
                }
            }
            Word::Coordinator => {
                cx.rule(&FOLLOW);
                let coordinator = Complete::peer(self.address, port);
                match self.stage {
                    // The news may be from before the crash, and its sender dead by now.
                    Stage::Recovering => self.coordinator = Some(coordinator),
                    _ => self.settle(coordinator),
                }
            }
        }
    }

    fn timeout(&mut self, _: Timer, cx: &mut impl Context<Word>) {
        match std::mem::replace(&mut self.stage, Stage::Idle) {
            Stage::Asking => self.proclaim(cx),
            Stage::Deferring => {
                cx.rule(&RETRY);
                self.retries += 1;
                if self.retries as usize <= cx.knows().labels().len() {
                    self.hold_election(cx);
                }
            }
            _ => self.hold_election(cx),
        }
    }

    fn awaits(&self, timer: Timer) -> bool {
        timer == self.stage as Timer
    }

    fn recover(&mut self, cx: &mut impl Context<Word>) {
        cx.rule(&RECOVER);
        (self.coordinator, self.awake, self.retries) = (None, true, 0);
        self.wait(Stage::Recovering, cx);
    }

    fn role(&self) -> Role {
        match self.stage {
            _ if self.coordinator == Some(self.address) => Role::Leader,
            Stage::Asking | Stage::Recovering => Role::Candidate,
            _ if self.awake => Role::Defeated,
            _ => Role::Asleep,
        }
    }

    fn belief(&self) -> Belief {
        self.coordinator.map_or(Belief::Nobody, Belief::Node)
    }

    fn describe(&self, fields: &mut Fields) {
        let waiting = ["nothing", "an OK", "a coordinator", "old elections to end"];
        fields.text("waiting for", waiting[self.stage as usize]);
    }

    /// A coordinator that came first would make each election of the same tick start another.
    fn precedence(word: &Word) -> Label {
        Label(u32::from(*word != Word::Coordinator))
    }

    fn outlasts(timer: Timer, owner: NodeId, pending: Pending<Word>, knows: &Knowledge) -> bool {
        match pending {
            // The longer waits cover a whole election by somebody else.
            Pending::Timer(other) => {
                timer != Stage::Asking as Timer
                    && other != Stage::Deferring as Timer
                    && other != timer
            }
            Pending::Message { .. } if timer != Stage::Asking as Timer => true,
            _ if hasty(knows.parameter(0), knows.delay_bound()) => false,
            Pending::Message { from, to, message } => match message {
                Word::Election => from == owner,
                Word::Ok => to == owner,
                Word::Coordinator => true,
            },
        }
    }
}
