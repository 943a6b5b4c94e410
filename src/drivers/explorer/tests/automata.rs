//! The search of merged tables, against the search of every state with no reduction.

use super::*;
use crate::author::*;
use crate::drivers::explorer::automata::{Answer, AutomataSearch};
use crate::drivers::explorer::model::moves::{Conditions, Model};
use crate::engine::rng::{Random, Stream};
use std::hash::{BuildHasher, Hash};

/// How the instances of a test came out, so that it cannot pass by comparing nothing.
#[derive(Debug, Default)]
struct Tally {
    same_counts: u32,
    varied_counts: u32,
    failures: u32,
}

fn answer(scenario: &Scenario) -> Option<Answer> {
    let options = Options::of(scenario);
    let base = match options.every_starter_set {
        true => scenario.with_starters(&[(0, 0)]).unwrap(),
        false => scenario.clone(),
    };
    let mut model = Model::new(&base, base.instance(), options, Conditions::of(base.setup()));
    let mut search = AutomataSearch::new(&base, &model)?;
    std::iter::repeat_with(|| search.step(&mut model, &mut 0).transpose()).flatten().next()?.ok()
}

fn unreduced(max_states: u64) -> Options {
    Options { reduce: false, max_states, runs: Some(0), ..Options::default() }
}

impl Tally {
    fn compare(&mut self, scenario: &Scenario, options: Options) {
        let Some(answer) = answer(scenario) else { return };
        let mut first_only = Explorer::new(scenario, options).unwrap();
        first_only.automata_after = u64::MAX;
        while !first_only.advance(u64::MAX) {}
        let full = first_only.result();
        let reorders = !scenario.setup().fifo;
        match answer {
            _ if full.verdict == Outcome::Incomplete => {}
            Answer::Suspect(_) => {
                assert!(!reorders || full.verdict == Outcome::Violated, "{scenario:?}");
                self.failures += u32::from(full.verdict == Outcome::Violated);
            }
            Answer::Holds(found) => {
                assert_eq!(full.verdict, Outcome::Holds, "{scenario:?}");
                let fewest = full.min_messages.unwrap();
                let most = full.max_messages.unwrap();
                assert!(found.fewest.count <= fewest && most <= found.most.count, "{scenario:?}");
                for (extreme, count) in [(found.fewest, fewest), (found.most, most)] {
                    let may_be_a_bound = extreme.run.is_none() && !reorders;
                    assert!(
                        may_be_a_bound || extreme.extreme().exact() == Some(count),
                        "{scenario:?}"
                    );
                    if let Some(run) = extreme.run {
                        let report = replayed(&run.scenario(scenario).unwrap());
                        assert_eq!((report.ok, report.messages), (true, count), "{scenario:?}");
                    }
                }
                *if fewest == most { &mut self.same_counts } else { &mut self.varied_counts } += 1;
            }
        }
    }
}

const STARTERS: [&str; 5] = ["", "&starters=0", "&starters=1,2", "&starters=0,2", "&vary=starters"];
const FAULTS: [&str; 6] =
    ["", "&failures=1", "&failures=2", "&faults=link:0-1", "&faults=oneway:0-2@1", "&failures=1"];

#[test]
fn it_agrees_on_refai_s_hypercubes() {
    let mut tally = Tally::default();
    for seed in 0..120 {
        let id = ["refai-hypercube", "refai-hypercube-resilient"][seed / 2 % 2];
        let starters = STARTERS[seed % 5];
        let faults = FAULTS[seed / 20];
        let fifo = seed % 2 == 0;
        let keys = format!("topology=hypercube:2&seed={seed}&fifo={fifo}{starters}{faults}");
        tally.compare(&scenario(&format!("algorithm={id}&{keys}")), unreduced(30_000));
    }
    assert!(tally.same_counts > 5 && tally.varied_counts > 10 && tally.failures > 40, "{tally:?}");
}

/// These are too large with no reduction, but not for the first search with its own.
#[test]
fn it_agrees_on_the_survey_s_networks() {
    let mut tally = Tally::default();
    for keys in [
        "torus-2d&topology=torus:3x3&starters=0&faults=link:0-3@1",
        "torus-2d&topology=torus:3x3&starters=0&faults=link:0-1,link:0-2",
        "hypercube-resilient&topology=hypercube:3&starters=0&failures=1",
        "hypercube-resilient&topology=hypercube:3&starters=0,5",
    ] {
        let link = format!("algorithm=refai-{keys}&labels=ascending");
        tally.compare(&scenario(&link), Options::default());
    }
    assert_eq!((tally.varied_counts, tally.failures), (3, 1));
}

/// A protocol drawn at random, whose messages wait for receipts and are sent again without one.
struct Drawn(u32);

#[derive(Clone, Copy, Hash)]
enum Packet {
    /// Each message that it causes has less life, so every run ends.
    Value {
        value: u8,
        life: u8,
        slot: u16,
    },
    Receipt {
        slot: u16,
    },
}

impl Message for Packet {
    fn tag(&self) -> Tag {
        Tag::Blank
    }
}

#[derive(Clone, Hash)]
struct Node {
    address: NodeId,
    memory: u8,
    awake: bool,
    usurps: bool,
    /// Nothing reads it, so the merged tables can do without it.
    last_port: Port,
}

impl Drawn {
    /// A node's fixed answer to `question`, from `0..options`.
    fn look_up(&self, me: &Node, question: impl Hash, options: u32) -> u32 {
        let hash = rustc_hash::FxBuildHasher.hash_one((self.0, me.address, question));
        Random::new((hash ^ hash >> 32) as u32, Stream::Trials).below(options)
    }

    fn send(&self, me: &Node, occasion: u8, life: u8, cx: &mut impl Context<Self>) {
        let port = self.look_up(me, ("port", occasion), 2);
        let value = self.look_up(me, ("value", occasion, me.memory & 1), 3) as u8;
        let waits = life > 0 && self.look_up(me, ("waits", occasion), 2) == 0;
        let slot = if waits { 1 + u16::from(occasion % 2) } else { 0 };
        cx.send(port, Packet::Value { value, life, slot });
        if waits {
            cx.set_timer(Timer::slot(slot), 2);
        }
    }
}

impl Protocol for Drawn {
    type Node = Node;
    type Message = Packet;
    type Wiring = Complete;
    const SPEC: Spec = Spec {
        id: "drawn",
        knows: &[Fact::Coordinates],
        timing: Timing::BoundedDelays,
        guarantee: |_| Guarantee { winner: Winner::Anyone, ..Guarantee::BEST },
        ..Spec::on(Family::Complete)
    };
    const HINTS: Hints<Self> = Hints {
        outlasts: |_, timer, owner, pending| match pending {
            Pending::Message { from: node, message: Packet::Value { slot, .. }, .. }
            | Pending::Message { to: node, message: Packet::Receipt { slot }, .. } => {
                (node, *slot) == (owner, timer.slot)
            }
            Pending::Timer(_) => false,
        },
        commutes: |packet| matches!(packet, Packet::Receipt { .. }),
        finite_state: true,
        ..Hints::NONE
    };

    fn init(&self, knows: Knowledge<Self>) -> Node {
        Node { address: knows.address(), memory: 0, awake: false, usurps: false, last_port: 0 }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        me.awake = true;
        let openings = 1 + u8::from(self.look_up(me, "openings", 3) == 0);
        (10..10 + openings).for_each(|occasion| self.send(me, occasion, 2, cx));
    }

    fn receive(&self, me: &mut Node, port: Port, packet: Packet, cx: &mut impl Context<Self>) {
        let (value, life, slot) = match packet {
            Packet::Value { value, life, slot } => (value, life, slot),
            Packet::Receipt { slot } if self.look_up(me, ("ignores", slot), 8) == 0 => return,
            Packet::Receipt { slot } => return cx.cancel_timer(slot),
        };
        let before = me.memory;
        me.last_port = port;
        me.awake |= me.address == 0 || self.look_up(me, ("rouses", value), 2) == 0;
        match self.look_up(me, ("update", value), 6) {
            0..2 => me.memory |= 1 << (value % 2),
            2..4 => me.memory = me.memory.max(value),
            4 => me.memory = self.look_up(me, ("next", value, before), 4) as u8,
            _ => {}
        }
        me.usurps |= before > 0 && self.look_up(me, ("usurps", value, before), 30) == 0;
        if slot > 0 && self.look_up(me, ("forgets", value, before), 16) > 0 {
            cx.send(port, Packet::Receipt { slot });
        }
        if life > 0 && self.look_up(me, ("sends", value, before), 3) == 0 {
            self.send(me, value, life - 1, cx);
        }
    }

    fn timeout(&self, me: &mut Node, timer: Timer, cx: &mut impl Context<Self>) {
        if self.look_up(me, ("retries", me.memory), 3) > 0 {
            self.send(me, 20 + timer.slot as u8, 0, cx);
        }
    }

    fn status(&self, me: &Node) -> Status {
        let leads = me.usurps || me.awake && me.address == 0;
        let role = if leads { Role::Leader } else { Role::Defeated };
        Status { can_start: !me.awake, ..Status::of(role) }
    }
}

#[test]
fn it_agrees_on_random_protocols() {
    let mut tally = Tally::default();
    let mut random = Random::new(0, Stream::Trials);
    for table in crate::tests::support::cases(600) {
        let algorithm = Algorithm::of(move |_| Drawn(table)).into();
        let mut pick =
            |options: &[&'static str]| options[random.below(options.len() as u32) as usize];
        let keys = [pick(&STARTERS), pick(&FAULTS), pick(&["", "&fifo=false"])].concat();
        let link = format!("topology=complete:3&seed={table}{keys}");
        let scenario = Scenario::for_algorithm(&algorithm, &link).unwrap();
        tally.compare(&scenario, unreduced(10_000));

        // Its receipts are declared to commute, and often do not.
        let options = unreduced(10_000);
        let [full, reduced] =
            [false, true].map(|reduce| checked(&scenario, Options { reduce, ..options }));
        assert!(
            full.verdict == Outcome::Incomplete || extremes(&full) == extremes(&reduced),
            "{link}"
        );
    }
    assert!(
        tally.same_counts > 20 && tally.varied_counts > 100 && tally.failures > 100,
        "{tally:?}"
    );
}
