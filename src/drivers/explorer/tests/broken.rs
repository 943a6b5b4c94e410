//! Protocols made to fail in each way, most of them only in an order that unit delays never give.

use super::*;
use crate::engine::network::ports::Complete;
use crate::engine::*;

#[derive(Clone, Copy, Hash, PartialEq)]
struct Note(u32);

impl Message for Note {
    fn tag(&self) -> Tag {
        Tag::Number(self.0)
    }

    fn describe(&self, _: &mut Fields) {}
}

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    Abstains,
    Usurps,
    UsurpsBriefly,
    Swaps,
    Forgets,
    Echoes,
    EchoesOnCoins,
    EchoesDespiteCoins,
    Ticks,
}

const FLAWS: &[&str] = &[
    "none",
    "abstains",
    "usurps",
    "usurps-briefly",
    "swaps",
    "forgets",
    "echoes",
    "echoes-on-coins",
    "echoes-despite-coins",
    "ticks",
];

static SPEC: Spec = Spec {
    id: "race",
    name: "Race",
    knows: &[Fact::Coordinates],
    guarantee: |_| Guarantee::BEST_KNOWN_TO_ALL,
    tosses: Tosses::Unbounded,
    parameters: &[Parameter { key: "flaw", title: "", help: "", values: Values::Choice(FLAWS) }],
    ..Spec::on(Family::Complete)
};

const HELLO: Note = Note(0);
const LEAD: Note = Note(1);
const YIELD: Note = Note(2);
const ECHO: Note = Note(3);
const REFEREE: NodeId = 0;
const BEST: NodeId = 2;

/// Nodes 1 and 2 greet node 0, which then tells node 2 to lead. The flaw shows only if node 2's
/// greeting comes first.
#[derive(Clone, Hash)]
struct Race {
    address: NodeId,
    role: Role,
    first: Option<Port>,
    informed: bool,
}

fn flaw(knows: &Knowledge) -> Flaw {
    use Flaw::*;
    let echoes = [Echoes, EchoesOnCoins, EchoesDespiteCoins, Ticks];
    let all = [None, Abstains, Usurps, UsurpsBriefly, Swaps, Forgets].into_iter().chain(echoes);
    all.into_iter().nth(knows.parameter(0) as usize).unwrap()
}

impl Race {
    fn decide(&mut self, flaw: Flaw, cx: &mut impl Context<Note>) {
        let (to_worse, to_best) = (0, 1);
        match flaw {
            Flaw::Abstains => return,
            Flaw::Swaps => return cx.send(to_worse, LEAD),
            Flaw::Usurps | Flaw::UsurpsBriefly => cx.send(to_worse, LEAD),
            Flaw::Forgets => self.informed = false,
            Flaw::Echoes | Flaw::EchoesOnCoins | Flaw::EchoesDespiteCoins => {
                cx.send(to_worse, ECHO);
            }
            Flaw::Ticks => cx.set_timer(1, 0),
            Flaw::None => {}
        }
        if flaw == Flaw::UsurpsBriefly {
            cx.send(to_worse, YIELD);
        }
        cx.send(to_best, LEAD);
    }
}

/// `TIMED` is a parameter because timers switch part of the reduction off.
#[derive(Clone, Hash)]
struct Racer<const TIMED: bool>(Race);

impl<const TIMED: bool> Protocol for Racer<TIMED> {
    type Message = Note;
    type Wiring = Complete;
    const SPEC: &'static Spec = &SPEC;
    const TIMERS: Timers = if TIMED { Timers::Many } else { Timers::None };

    fn new(init: Init, _: &Knowledge) -> Self {
        Self(Race { address: init.address, role: Role::Asleep, first: None, informed: true })
    }

    fn start(&mut self, cx: &mut impl Context<Note>) {
        self.0.role = Role::Defeated;
        if self.0.address != REFEREE {
            cx.send(0, HELLO);
        }
    }

    fn receive(&mut self, port: Port, note: Note, cx: &mut impl Context<Note>) {
        let (node, flaw) = (&mut self.0, flaw(cx.knows()));
        match (note, node.first) {
            (HELLO, None) => node.first = Some(port),
            (HELLO, Some(first)) => node.decide(if first > port { flaw } else { Flaw::None }, cx),
            (LEAD, _) => node.role = Role::Leader,
            (YIELD, _) => node.role = Role::Defeated,
            _ => {
                let heads = flaw != Flaw::Echoes && cx.choose(2) == 1;
                if !(heads && flaw == Flaw::EchoesOnCoins) {
                    cx.send(port, ECHO);
                }
            }
        }
    }

    fn timeout(&mut self, timer: Timer, cx: &mut impl Context<Note>) {
        cx.set_timer(1, timer);
    }

    fn awaits(&self, _: Timer) -> bool {
        true
    }

    fn role(&self) -> Role {
        self.0.role
    }

    fn belief(&self) -> Belief {
        if self.0.informed { Belief::Node(BEST) } else { Belief::Nobody }
    }
}

static RACE: Algorithm = Algorithm::of::<Racer<false>>();
static TIMED_RACE: Algorithm = Algorithm::of::<Racer<true>>();

/// The reduced search's findings, once the full one has agreed.
fn race(flaw: &str) -> Exploration {
    let scenario = Scenario::for_algorithm(&RACE, &format!("labels=1,2,3&flaw={flaw}")).unwrap();
    assert!(run(&scenario).ok, "{flaw} must not show with unit delays");
    let [full, reduced] =
        [false, true].map(|reduce| checked(&scenario, Options { reduce, ..Options::default() }));
    assert_eq!((extremes(&full), kinds(&full)), (extremes(&reduced), kinds(&reduced)), "{flaw}");
    reduced
}

#[test]
fn each_kind_of_failure_is_found() {
    assert_eq!(extremes(&race("none")), holds_with(3, 3));
    for (flaw, kind) in [
        ("abstains", "no-leader"),
        ("usurps", "several-leaders"),
        ("usurps-briefly", "several-leaders"),
        ("swaps", "wrong-leader"),
        ("forgets", "uninformed"),
    ] {
        assert_eq!(kinds(&race(flaw))[0], kind, "{flaw}");
    }
}

#[test]
fn a_loop_that_no_coin_can_leave_is_an_endless_run() {
    for flaw in ["echoes", "echoes-despite-coins"] {
        let found = race(flaw);
        assert_eq!(kinds(&found), ["limit"]);
        assert!(found.summary.contains("loop of 2 messages"), "{}", found.summary);
    }
}

#[test]
fn a_loop_that_a_coin_can_leave_is_not() {
    assert_eq!(extremes(&race("echoes-on-coins")), (Outcome::Holds, Some(3), None));
}

#[test]
fn a_loop_of_timers_is_endless_though_no_message_limit_could_replay_it() {
    let scenario = Scenario::for_algorithm(&TIMED_RACE, "labels=1,2,3&flaw=ticks").unwrap();
    let found = crate::explore(&scenario, Options::default()).unwrap();
    assert_eq!((found.verdict, kinds(&found)), (Outcome::Violated, vec!["limit"]));
    assert!(found.counterexample.is_none());
}
