//! Protocols drawn at random. Many of their messages commute in some states and not in others,
//! which is where a reduction goes wrong.

use super::*;
use crate::engine::network::ports::Complete;
use crate::engine::*;
use std::hash::{BuildHasher, Hash};

static SPEC: Spec = Spec {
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

    fn describe(&self, _: &mut Fields) {}
}

#[derive(Clone, Hash)]
struct Jumbled<const TIMED: bool> {
    address: NodeId,
    table: u32,
    memory: u8,
    awake: bool,
    waiting: bool,
}

impl<const TIMED: bool> Jumbled<TIMED> {
    /// This node's fixed answer to `question`, from `0..options`.
    fn look_up(&self, question: impl Hash, options: u32) -> u32 {
        let hash = rustc_hash::FxBuildHasher.hash_one((self.table, self.address, question));
        rng::Random::new((hash ^ hash >> 32) as u32, rng::Stream::Trials).below(options)
    }

    fn send(&self, occasion: u8, life: u8, cx: &mut impl Context<Note>) {
        let port = self.look_up(("port", occasion), cx.knows().size() - 1);
        let value = self.look_up(("value", occasion, self.memory), 4) as u8;
        cx.send(port, Note::Value { value, life });
    }
}

impl<const TIMED: bool> Protocol for Jumbled<TIMED> {
    type Message = Note;
    type Wiring = Complete;
    const SPEC: &'static Spec = &SPEC;
    const TIMERS: Timers = if TIMED { Timers::Latest } else { Timers::None };

    fn new(init: Init, knows: &Knowledge) -> Self {
        let (address, table) = (init.address, knows.parameter(0));
        Self { address, table, memory: 0, awake: false, waiting: false }
    }

    fn start(&mut self, cx: &mut impl Context<Note>) {
        self.awake = true;
        (10..11 + self.look_up("openings", 2) as u8)
            .for_each(|occasion| self.send(occasion, 2, cx));
        self.waiting = TIMED && self.look_up("waits", 2) == 0;
        if self.waiting {
            cx.set_timer(5, 0);
        }
    }

    fn receive(&mut self, port: Port, note: Note, cx: &mut impl Context<Note>) {
        let Note::Value { value, life } = note else { return };
        let before = self.memory;
        match self.look_up(("update", value), 8) {
            0..3 => self.memory |= 1 << value,
            3..5 => self.memory = self.memory.max(value),
            5 => self.memory = self.look_up(("next", value, before), 4) as u8,
            6 => (self.awake, self.waiting) = (true, false),
            _ => {}
        }
        if self.look_up(("receipt", value), 4) == 0 {
            cx.send(port, Note::Receipt);
        }
        let sends = match self.look_up(("sends", value, before), 12) {
            0..3 => true,
            3 => cx.choose(2) == 0,
            _ => false,
        };
        if sends && life > 0 {
            self.send(value, life - 1, cx);
        }
    }

    fn timeout(&mut self, _: Timer, cx: &mut impl Context<Note>) {
        self.waiting = false;
        if self.look_up(("expires", self.memory), 2) == 0 {
            self.send(20, 1, cx);
        }
    }

    fn awaits(&self, _: Timer) -> bool {
        self.waiting
    }

    fn can_start(&self) -> bool {
        !self.awake
    }

    /// Node 0 leads, but in a few states a node takes the wrong part.
    fn role(&self) -> Role {
        let errs = self.memory > 0 && self.look_up(("errs", self.memory), 24) == 0;
        if self.awake && (self.address == 0) != errs { Role::Leader } else { Role::Defeated }
    }

    fn outlasts(_: Timer, owner: NodeId, pending: Pending<Note>, knows: &Knowledge) -> bool {
        match (pending, knows.parameter(0) % 3) {
            (Pending::Message { to, message: Note::Receipt, .. }, 0) => to == owner,
            (Pending::Message { from, .. }, 1) => from == owner,
            _ => false,
        }
    }

    fn commutes(&self, note: &Note) -> bool {
        matches!(note, Note::Receipt)
    }
}

static UNTIMED: Algorithm = Algorithm::of::<Jumbled<false>>();
static TIMED: Algorithm = Algorithm::of::<Jumbled<true>>();

#[test]
fn reduced_and_full_searches_agree() {
    let (mut varied, mut violated, mut halved) = (0, 0, 0);
    for table in 0..3000 {
        let algorithm = [&UNTIMED, &TIMED][table % 2];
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
