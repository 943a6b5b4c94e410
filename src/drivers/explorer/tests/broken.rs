//! Protocols made to fail in each way, most of them only in an order that unit delays never give.

use super::*;
use crate::author::*;
use crate::engine::*;

#[derive(Clone, Copy, Hash, PartialEq)]
struct Word(u32);

impl Message for Word {
    fn tag(&self) -> Tag {
        Tag::Number(self.0.into())
    }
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
    Polls,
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
    "polls",
];

const SPEC: Spec = Spec {
    id: "race",
    name: "Race",
    knows: &[Fact::Coordinates],
    guarantee: |_| Guarantee::BEST_KNOWN_TO_ALL,
    tosses: Tosses::Unbounded,
    parameters: &[Parameter { key: "flaw", title: "", help: "", values: Values::Choice(FLAWS) }],
    ..Spec::on(Family::Complete)
};

const HELLO: Word = Word(0);
const LEAD: Word = Word(1);
const YIELD: Word = Word(2);
const ECHO: Word = Word(3);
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

fn flaw(parameters: &Parameters) -> Flaw {
    use Flaw::*;
    let echoes = [Echoes, EchoesOnCoins, EchoesDespiteCoins, Ticks, Polls];
    let all = [None, Abstains, Usurps, UsurpsBriefly, Swaps, Forgets].into_iter().chain(echoes);
    all.into_iter().nth(SPEC.parameters[0].get(parameters) as usize).unwrap()
}

impl Race {
    fn decide<P: Protocol<Message = Word>>(&mut self, flaw: Flaw, cx: &mut impl Context<P>) {
        let to_worse = 0;
        let to_best = 1;
        match flaw {
            Flaw::Abstains => return,
            Flaw::Swaps => return cx.send(to_worse, LEAD),
            Flaw::Usurps | Flaw::UsurpsBriefly => cx.send(to_worse, LEAD),
            Flaw::Forgets => self.informed = false,
            Flaw::Echoes | Flaw::EchoesOnCoins | Flaw::EchoesDespiteCoins => {
                cx.send(to_worse, ECHO);
            }
            Flaw::Ticks => cx.set_timer(Timer::slot(0), 1),
            Flaw::None | Flaw::Polls => {}
        }
        if flaw == Flaw::UsurpsBriefly {
            cx.send(to_worse, YIELD);
        }
        cx.send(to_best, LEAD);
    }
}

/// `TIMED` is a parameter because timers switch part of the reduction off.
struct Racer<const TIMED: bool>(Flaw);

impl<const TIMED: bool> Protocol for Racer<TIMED> {
    type Node = Race;
    type Message = Word;
    type Wiring = Complete;
    const SPEC: Spec =
        Spec { timing: if TIMED { Timing::Asynchronous } else { Timing::NoTimers }, ..SPEC };

    fn init(&self, knows: Knowledge<Self>) -> Race {
        Race { address: knows.address(), role: Role::Asleep, first: None, informed: true }
    }

    fn wake(&self, me: &mut Race, cx: &mut impl Context<Self>) {
        me.role = Role::Defeated;
        if me.address != REFEREE {
            cx.send(0, HELLO);
        }
        if self.0 == Flaw::Polls && me.address == BEST {
            cx.set_timer(Timer::slot(0), 1);
        }
    }

    fn receive(&self, me: &mut Race, port: Port, word: Word, cx: &mut impl Context<Self>) {
        match (word, me.first) {
            (HELLO, None) => me.first = Some(port),
            (HELLO, Some(first)) => me.decide(if first > port { self.0 } else { Flaw::None }, cx),
            (LEAD, _) if self.0 == Flaw::Polls => {
                me.role = Role::Leader;
                cx.cancel_timer(0);
            }
            (LEAD, _) => me.role = Role::Leader,
            (YIELD, _) => me.role = Role::Defeated,
            _ => {
                let heads = self.0 != Flaw::Echoes && cx.choose(2) == 1;
                if !(heads && self.0 == Flaw::EchoesOnCoins) {
                    cx.send(port, ECHO);
                }
            }
        }
    }

    fn timeout(&self, _: &mut Race, timer: Timer, cx: &mut impl Context<Self>) {
        cx.set_timer(timer, 1);
    }

    fn status(&self, me: &Race) -> Status {
        let belief = if me.informed { Belief::Node(BEST) } else { Belief::Nobody };
        Status { belief, ..Status::of(me.role) }
    }
}

fn scenario<const TIMED: bool>(flaw_name: &str) -> Scenario {
    let algorithm = Algorithm::of(|parameters| Racer::<TIMED>(flaw(parameters))).into();
    Scenario::for_algorithm(&algorithm, &format!("labels=1,2,3&flaw={flaw_name}")).unwrap()
}

/// The reduced search's findings, once the full one has agreed.
fn race(flaw: &str) -> Exploration {
    let scenario = scenario::<false>(flaw);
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
fn a_loop_of_timers_is_endless_and_has_a_counterexample() {
    // One goes on by itself, and the other only while a message is held back.
    for flaw in ["ticks", "polls"] {
        let found = checked(&scenario::<true>(flaw), Options::default());
        assert_eq!((found.verdict, kinds(&found)), (Outcome::Violated, vec!["limit"]), "{flaw}");
        assert!(found.summary.contains("loop of time-outs"), "{}", found.summary);
        let verdict = run(&found.counterexample.unwrap()).verdict;
        assert!(verdict.contains("no message was sent"), "{flaw}: {verdict}");
    }
}
