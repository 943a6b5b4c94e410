//! The safety proofs, against the plain search, on protocols with terms that are drawn at random.
//!
//! Each is an election by votes whose rules have been changed here and there. Every node has few
//! time-outs, so the plain search ends.

use super::*;
use crate::author::*;
use crate::drivers::explorer::proof::QuorumProof;
use crate::engine::rng;
use crate::tests::support::cases;
use std::hash::{BuildHasher, Hash};

const TABLE: Parameter = Parameter {
    key: "table",
    title: "",
    help: "",
    values: Values::Number { min: 0, max: |_| u32::MAX, default: |_| Ok(0) },
};

#[derive(Clone, Copy, PartialEq, Hash)]
enum Word {
    Ask,
    Yes,
    Lead,
}

#[derive(Clone, Copy, Hash)]
struct Note(Word, u8);

impl Message for Note {
    fn tag(&self) -> Tag {
        Tag::Blank
    }
}

#[derive(Clone, Hash)]
struct Node {
    address: NodeId,
    term: u8,
    has_voted: bool,
    votes: u8,
    role: Role,
}

struct Drawn(u32);

impl Drawn {
    /// Whether this table breaks a rule at this node.
    fn breaks(&self, me: &Node, rule: impl Hash, odds: u32) -> bool {
        let hash = rustc_hash::FxBuildHasher.hash_one((self.0, me.address, rule));
        rng::Random::new((hash ^ hash >> 32) as u32, rng::Stream::Trials).below(odds) == 0
    }

    fn tell(&self, me: &Node, word: Word, cx: &mut impl Context<Self>) {
        for port in (0..2).filter(|&port| !self.breaks(me, ("silent", word, port), 3)) {
            cx.send(port, Note(word, me.term));
        }
    }
}

impl Protocol for Drawn {
    type Node = Node;
    type Message = Note;
    type Wiring = Complete;
    const SPEC: Spec = Spec {
        id: "drawn",
        knows: &[Fact::Coordinates],
        timing: Timing::Asynchronous,
        has_terms: true,
        tolerates_duplicates: true,
        until: Some(|_| 1000),
        guarantee: |_| Guarantee::ANYONE,
        parameters: &[TABLE],
        ..Spec::on(Family::Complete)
    };

    fn init(&self, knows: Knowledge<Self>) -> Node {
        Node { address: knows.address(), term: 0, has_voted: false, votes: 0, role: Role::Asleep }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        me.role = Role::Defeated;
        if !self.breaks(me, "never stands", 4) {
            cx.set_timer(Timer::slot(0), 10);
        }
    }

    fn timeout(&self, me: &mut Node, _: Timer, cx: &mut impl Context<Self>) {
        me.term += 1;
        me.role = Role::Candidate;
        me.has_voted = !self.breaks(me, "no vote for itself", 12);
        me.votes = 0;
        self.tell(me, Word::Ask, cx);
        if me.term == 1 && self.breaks(me, "stands twice", 3) {
            cx.set_timer(Timer::slot(0), 10);
        }
    }

    fn receive(
        &self,
        me: &mut Node,
        port: Port,
        Note(word, term): Note,
        cx: &mut impl Context<Self>,
    ) {
        if term > me.term {
            *me = Node { term, has_voted: false, votes: 0, role: Role::Defeated, ..*me };
        }
        if term < me.term && !self.breaks(me, ("stale", word), 8) {
            return;
        }
        match word {
            Word::Ask if !me.has_voted || self.breaks(me, ("votes again", port), 16) => {
                me.has_voted = true;
                cx.send(port, Note(Word::Yes, term));
            }
            Word::Yes if me.role == Role::Candidate => {
                me.votes += 1;
                if me.votes > u8::from(self.breaks(me, "wants two", 4)) {
                    me.role = Role::Leader;
                    self.tell(me, Word::Lead, cx);
                }
            }
            Word::Lead => me.has_voted &= !self.breaks(me, "clears its vote", 8),
            _ => {}
        }
    }

    fn recover(&self, me: &mut Node, _: &mut impl Context<Self>) {
        me.has_voted &= !self.breaks(me, "forgets", 4);
        me.role = Role::Defeated;
    }

    fn status(&self, me: &Node) -> Status {
        Status { term: Some(me.term.into()), ..Status::of(me.role) }
    }
}

fn is_proved_by_quorums(scenario: &Scenario) -> bool {
    let explorer = Explorer::new(scenario, Options::of(scenario)).unwrap();
    let mut proof = QuorumProof::new(explorer.search.model);
    std::iter::repeat_with(|| proof.step(&mut 0)).flatten().next() == Some(true)
}

#[test]
fn quorums_prove_raft_safe_unless_a_node_forgets_its_vote() {
    for nodes in 3..=6 {
        let link = format!("algorithm=raft&topology=complete:{nodes}&restarts=1");
        assert!(is_proved_by_quorums(&scenario(&link)), "{link}");
        assert!(!is_proved_by_quorums(&scenario(&format!("{link}&forget=true"))), "{link}");
    }
}

#[test]
fn the_proofs_and_the_plain_search_agree() {
    let algorithm = Algorithm::of(|parameters| Drawn(TABLE.get(parameters))).into();
    let conditions = [
        "terms=1",
        "terms=2",
        "terms=1&restarts=1",
        "terms=1&fifo=false&duplication=0.1",
        "terms=1&loss=0.1",
        "terms=1&starters=0,1",
        "terms=2&faults=crash:2",
        "terms=1&faults=crash:1@5-9",
        "terms=2&faults=oneway:0-1,link:1-2@5",
        "terms=1&crashes=1",
    ];
    let mut safe = 0;
    let mut violated = 0;
    let mut shorter = 0;
    let mut by_quorums = 0;
    for table in cases(400) {
        let link = format!("topology=complete:3&table={table}&{}", conditions[table as usize % 10]);
        let scenario = Scenario::for_algorithm(&algorithm, &link).unwrap();
        let options = Options { max_states: 30_000, runs: Some(0), ..Options::of(&scenario) };
        let plain = crate::explore(&scenario, Options { reduce: false, ..options }).unwrap();
        if plain.verdict == Outcome::Incomplete {
            continue;
        }
        let proved = checked(&scenario, Options { max_states: 100_000, ..options });
        assert_eq!(proved.verdict, plain.verdict, "{link}");
        if is_proved_by_quorums(&scenario) {
            assert_eq!(plain.verdict, Outcome::Holds, "{link}");
            by_quorums += 1;
        }
        safe += u32::from(plain.verdict == Outcome::Holds);
        violated += u32::from(plain.verdict == Outcome::Violated);
        shorter += u32::from(plain.verdict == Outcome::Holds && 2 * proved.states < plain.states);
    }
    assert!(safe > 100 && violated > 40 && shorter > 50, "{safe} {violated} {shorter}");
    assert!(by_quorums > 80, "{by_quorums}");
}
