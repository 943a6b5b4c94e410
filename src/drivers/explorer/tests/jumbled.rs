//! Protocols drawn at random. Many of their messages commute in some states and not in others,
//! which is where a reduction goes wrong.

use super::*;
use crate::author::*;
use crate::engine::*;
use crate::tests::support::cases;
use std::hash::{BuildHasher, Hash};

const SPEC: Spec = Spec {
    id: "jumbled",
    name: "Jumbled",
    knows: &[Fact::Coordinates, Fact::Size],
    guarantee: |_| Guarantee { winner: Winner::Anyone, ..Guarantee::BEST },
    tosses: Tosses::Unbounded,
    parameters: &[Parameter {
        key: "table",
        title: "",
        help: "",
        values: Values::Number { min: 0, max: |_| u32::MAX, default: |_| Ok(0) },
    }],
    ..Spec::on(Family::Complete)
};

#[derive(Clone, Copy, Hash)]
enum Note {
    /// Each message that it causes has less life, so every run ends.
    Value {
        value: u8,
        life: u8,
    },
    Receipt,
}

impl Message for Note {
    fn tag(&self) -> Tag {
        Tag::Blank
    }
}

struct Jumbled<const TIMED: bool>(u32);

#[derive(Clone, Hash)]
struct Node {
    address: NodeId,
    memory: u8,
    awake: bool,
}

impl<const TIMED: bool> Jumbled<TIMED> {
    /// A node's fixed answer to `question`, from `0..options`.
    fn look_up(&self, me: &Node, question: impl Hash, options: u32) -> u32 {
        let hash = rustc_hash::FxBuildHasher.hash_one((self.0, me.address, question));
        rng::Random::new((hash ^ hash >> 32) as u32, rng::Stream::Trials).below(options)
    }

    fn send(&self, me: &Node, occasion: u8, life: u8, cx: &mut impl Context<Self>) {
        let port = self.look_up(me, ("port", occasion), cx.knows().size() - 1);
        let value = self.look_up(me, ("value", occasion, me.memory), 4) as u8;
        cx.send(port, Note::Value { value, life });
    }
}

impl<const TIMED: bool> Protocol for Jumbled<TIMED> {
    type Node = Node;
    type Message = Note;
    type Wiring = Complete;
    const SPEC: Spec =
        Spec { timing: if TIMED { Timing::BoundedDelays } else { Timing::NoTimers }, ..SPEC };
    const HINTS: Hints<Self> = Hints {
        outlasts: |config, _, owner, pending| match (
            pending,
            SPEC.parameters[0].get(&config.parameters) % 3,
        ) {
            (Pending::Message { to, message: Note::Receipt, .. }, 0) => to == owner,
            (Pending::Message { from, .. }, 1) => from == owner,
            _ => false,
        },
        commutes: |note| matches!(note, Note::Receipt),
        ..Hints::NONE
    };

    fn init(&self, knows: Knowledge<Self>) -> Node {
        Node { address: knows.address(), memory: 0, awake: false }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        me.awake = true;
        (10..11 + self.look_up(me, "openings", 2) as u8)
            .for_each(|occasion| self.send(me, occasion, 2, cx));
        if TIMED && self.look_up(me, "waits", 2) == 0 {
            cx.set_timer(Timer::slot(0), 5);
        }
    }

    fn receive(&self, me: &mut Node, port: Port, note: Note, cx: &mut impl Context<Self>) {
        let Note::Value { value, life } = note else {
            // In some tables, what is declared of a receipt is false.
            match self.look_up(me, ("lies", me.memory), 4) {
                _ if !self.0.is_multiple_of(7) => {}
                0 => me.memory = self.look_up(me, ("reset", me.memory), 4) as u8,
                1 if TIMED => cx.cancel_timer(0),
                _ => {}
            }
            return;
        };
        let before = me.memory;
        match self.look_up(me, ("update", value), 8) {
            0..3 => me.memory |= 1 << value,
            3..5 => me.memory = me.memory.max(value),
            5 => me.memory = self.look_up(me, ("next", value, before), 4) as u8,
            6 => me.awake = true,
            _ => {}
        }
        match self.look_up(me, ("timer", value), 8) {
            0 if TIMED => cx.cancel_timer(0),
            1 if TIMED && life == 2 => cx.set_timer(Timer::slot(0), 5),
            _ => {}
        }
        if self.look_up(me, ("receipt", value), 4) == 0 {
            cx.send(port, Note::Receipt);
        }
        let sends = match self.look_up(me, ("sends", value, before), 12) {
            0..3 => true,
            3 => cx.choose(2) == 0,
            _ => false,
        };
        if sends && life > 0 {
            self.send(me, value, life - 1, cx);
        }
    }

    fn timeout(&self, me: &mut Node, _: Timer, cx: &mut impl Context<Self>) {
        if self.look_up(me, ("expires", me.memory), 2) == 0 {
            self.send(me, 20, 1, cx);
        }
    }

    /// Node 0 leads, but in a few states a node takes the wrong role.
    fn status(&self, me: &Node) -> Status {
        let errs = me.memory > 0 && self.look_up(me, ("errs", me.memory), 24) == 0;
        let leads = me.awake && (me.address == 0) != errs;
        Status {
            can_start: !me.awake,
            ..Status::of(if leads { Role::Leader } else { Role::Defeated })
        }
    }
}

fn jumbled<const TIMED: bool>() -> std::sync::Arc<Algorithm> {
    Algorithm::of(|parameters| Jumbled::<TIMED>(SPEC.parameters[0].get(parameters))).into()
}

#[test]
fn reduced_and_full_searches_agree() {
    let mut varied = 0;
    let mut violated = 0;
    let mut halved = 0;
    for table in 0..3000 {
        let algorithm = &[jumbled::<false>, jumbled::<true>][table % 2]();
        let keys =
            ["", "&fifo=false", "&failures=1", "&starters=0,1", "&faults=link:0-1"][table % 5];
        let link = format!("topology=complete:3&table={table}{keys}");
        let scenario = Scenario::for_algorithm(algorithm, &link).unwrap();
        let options = Options { max_states: 20_000, ..Options::of(&scenario) };
        let full = checked(&scenario, Options { reduce: false, ..options });
        if full.verdict != Outcome::Incomplete {
            let reduced = checked(&scenario, options);
            assert_eq!(extremes(&reduced), extremes(&full), "{link}");
            varied += u32::from(full.min_messages < full.max_messages);
            violated += u32::from(full.verdict == Outcome::Violated);
            halved += u32::from(full.verdict == Outcome::Holds && 2 * reduced.states < full.states);
        }
    }
    assert!(varied > 500 && violated > 200 && halved > 500, "{varied} {violated} {halved}");
}

#[test]
fn looking_ahead_and_the_full_search_agree() {
    let algorithm = jumbled::<false>();
    let mut varied = 0;
    let mut violated = 0;
    let mut halved = 0;
    for table in cases(2000) {
        let keys = ["3", "4", "3&starters=0,1", "4&starters=0,2", "3&vary=starters"];
        let link = format!("table={table}&topology=complete:{}", keys[table as usize % 5]);
        let scenario = Scenario::for_algorithm(&algorithm, &link).unwrap();
        let options = Options { max_states: 20_000, runs: Some(0), ..Options::of(&scenario) };
        let full = checked(&scenario, Options { reduce: false, ..options });
        if full.verdict != Outcome::Incomplete
            && let Some(found) = looking_ahead(&scenario, options)
        {
            assert_eq!(extremes(&found), extremes(&full), "{link}");
            varied += u32::from(full.min_messages < full.max_messages);
            violated += u32::from(full.verdict == Outcome::Violated);
            halved += u32::from(full.verdict == Outcome::Holds && 2 * found.states < full.states);
        }
    }
    assert!(varied > 300 && violated > 100 && halved > 300, "{varied} {violated} {halved}");
}
