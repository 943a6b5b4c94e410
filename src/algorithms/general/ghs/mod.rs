//! Gallager, Humblet and Spira (1983): every fragment of the minimum spanning tree finds its
//! lightest link out, and joins the fragment beyond it, until one is left.
//!
//! It assumes a connected network, FIFO links and distinct weights, and costs at most
//! 2 · links + 5n lg n messages. The paper ends with two core nodes; here the one with the better
//! label wins, so any node may.

mod messages;
mod notes;
mod rules;

use crate::author::assumptions::{CONNECTED, DISTINCT_LABELS, FIFO, NO_CRASHES, RELIABLE_LINKS};
use crate::author::*;
use messages::{INFINITY, Weight, Word, weight_text};
use rules::*;
use smallvec::SmallVec;

const SPEC: Spec = Spec {
    id: "ghs",
    name: "GHS",
    citation: "Gallager, Humblet and Spira 1983",
    summary: "Each node begins as a fragment. Fragments join over their lightest links until they form the \
     _minimum spanning tree_.",
    knows: &[Fact::Weights],
    assumptions: &[
        CONNECTED,
        Assumption::new("distinct weights", |config, _| {
            notes::repeated_weight(config).map(|weight| format!("weight {weight} is repeated"))
        }),
        DISTINCT_LABELS,
        FIFO,
        RELIABLE_LINKS,
        NO_CRASHES,
    ],
    guarantee: |_| Guarantee::ANYONE,
    kinds: messages::KINDS,
    bits: messages::bits,
    rounds: Rounds::called("level", 0),
    marks: &[(LinkMark::Parent, "parent"), (LinkMark::Dropped, "rejected")],
    carried: Some("fragment"),
    rules: rules::ALL,
    notes: notes::NOTES,
    ..Spec::on(Family::Any)
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Use {
    Untried,
    Tree,
    Rejected,
}

#[derive(Clone, Copy, Hash)]
struct Link {
    weight: Weight,
    state: Use,
    /// The next link in order of weight.
    heavier: Option<Port>,
}

#[derive(Clone, Hash)]
pub struct Node {
    role: Role,
    level: u8,
    /// The weight of the fragment's core, from level 1.
    name: Weight,
    searching: bool,
    /// Whether something has changed that a deferred message may be waiting for.
    changed: bool,
    parent: Option<Port>,
    testing: Option<Port>,
    /// Children yet to report.
    awaited: u32,
    /// The lightest way out of the fragment found so far.
    lightest: (Weight, Port),
    /// By port.
    links: Box<[Link]>,
    /// No lighter link than this is untried.
    untried: Option<Port>,
    deferred: SmallVec<[(Port, Word); 2]>,
}

pub struct Ghs;

impl Protocol for Ghs {
    type Node = Node;
    type Message = Word;
    type Wiring = AnyWiring;
    const SPEC: Spec = SPEC;

    fn init(&self, knows: Knowledge<Self>) -> Node {
        let link = |port| Link { weight: knows.weight(port), state: Use::Untried, heavier: None };
        let mut links: Box<[Link]> = (0..knows.degree()).map(link).collect();
        let mut ports: SmallVec<[Port; 16]> = (0..knows.degree()).collect();
        ports.sort_unstable_by_key(|&port| (links[port as usize].weight, port));
        for pair in ports.windows(2) {
            links[pair[0] as usize].heavier = Some(pair[1]);
        }
        Node {
            role: Role::Asleep,
            level: 0,
            name: INFINITY,
            searching: false,
            changed: false,
            parent: None,
            testing: None,
            awaited: 0,
            lightest: (INFINITY, 0),
            links,
            untried: ports.first().copied(),
            deferred: SmallVec::new(),
        }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        cx.compete(0, Tag::Label(cx.knows().label()));
        if let Some(port) = me.lightest_untried() {
            cx.rule(&WAKE);
            me.role = Role::Candidate;
            me.connect(port, cx);
        } else {
            cx.rule(&WIN);
            me.role = Role::Leader;
        }
    }

    fn receive(&self, me: &mut Node, from: Port, word: Word, cx: &mut impl Context<Self>) {
        if me.role == Role::Asleep {
            self.wake(me, cx);
        }
        if me.must_defer(from, word) {
            cx.rule(&DEFER);
            me.deferred.push((from, word));
        } else {
            me.handle(from, word, cx);
        }
        while std::mem::take(&mut me.changed) && !me.deferred.is_empty() {
            for (from, word) in std::mem::take(&mut me.deferred) {
                if me.must_defer(from, word) {
                    me.deferred.push((from, word))
                } else {
                    me.handle(from, word, cx)
                }
            }
        }
    }

    fn status(&self, me: &Node) -> Status {
        let carries = if me.level == 0 { Tag::Blank } else { Tag::Number(me.name) };
        Status { carries, ..Status::of(me.role) }
    }

    fn describe(&self, me: &Node, fields: &mut Fields) {
        fields.number("level", me.level.into()).flag("searching", me.searching);
        fields.text("lightest way out", &weight_text(me.lightest.0));
        fields.number("reports awaited", me.awaited).number("deferred", me.deferred.len() as u32);
    }

    fn mark(&self, me: &Node, port: Port) -> LinkMark {
        match me.links[port as usize].state {
            _ if me.parent == Some(port) => LinkMark::Parent,
            Use::Tree => LinkMark::Tree,
            Use::Rejected => LinkMark::Dropped,
            Use::Untried => LinkMark::Plain,
        }
    }
}

impl Node {
    fn must_defer(&self, from: Port, word: Word) -> bool {
        match word {
            Word::Connect { level, .. } => {
                level >= self.level && self.links[from as usize].state == Use::Untried
            }
            Word::Test { level, .. } => level > self.level,
            Word::Report { .. } => self.parent == Some(from) && self.searching,
            _ => false,
        }
    }

    fn handle(&mut self, from: Port, word: Word, cx: &mut impl Context<Ghs>) {
        match word {
            Word::Connect { level, .. } if level < self.level => {
                cx.rule(&ABSORB);
                self.links[from as usize].state = Use::Tree;
                self.initiate(from, cx);
            }
            Word::Connect { sender, .. } => {
                cx.rule(&MERGE);
                let level = self.level.saturating_add(1);
                let name = self.links[from as usize].weight;
                if cx.knows().label() > sender {
                    cx.compete(level.into(), Tag::Label(cx.knows().label()));
                }
                cx.send(from, Word::Initiate { level, name, searching: true });
            }
            Word::Initiate { level, name, searching } => {
                cx.rule(&ADOPT);
                self.level = level;
                self.name = name;
                self.searching = searching;
                self.parent = Some(from);
                self.lightest = (INFINITY, 0);
                self.changed = true;
                for port in (0..self.links.len() as Port).filter(|&port| port != from) {
                    if self.links[port as usize].state == Use::Tree {
                        self.initiate(port, cx);
                    }
                }
                if searching {
                    self.probe(cx);
                }
            }
            Word::Test { level, name } if name != self.name => {
                cx.rule(&ACCEPT);
                cx.send(from, Word::Accept(Round::at(level.into())));
            }
            Word::Test { level, .. } if self.testing != Some(from) => {
                self.reject(from, cx);
                cx.send(from, Word::Reject(Round::at(level.into())));
            }
            Word::Test { .. } | Word::Reject(_) => {
                self.reject(from, cx);
                self.probe(cx);
            }
            Word::Accept(_) => {
                self.testing = None;
                self.note(self.links[from as usize].weight, from, cx);
            }
            Word::Report { lightest, .. } if self.parent != Some(from) => {
                self.awaited = self.awaited.saturating_sub(1);
                self.note(lightest, from, cx);
            }
            Word::Report { lightest, sender, .. } => self.compare(lightest, sender, cx),
            Word::ChangeRoot(_) => self.change_root(cx),
        }
    }

    fn lightest_untried(&mut self) -> Option<Port> {
        while let Some(link) = self.untried.map(|port| self.links[port as usize])
            && link.state != Use::Untried
        {
            self.untried = link.heavier;
        }
        self.untried
    }

    fn connect(&mut self, port: Port, cx: &mut impl Context<Ghs>) {
        self.links[port as usize].state = Use::Tree;
        self.changed = !self.deferred.is_empty();
        cx.send(port, Word::Connect { level: self.level, sender: cx.knows().label() });
    }

    fn initiate(&mut self, child: Port, cx: &mut impl Context<Ghs>) {
        let Self { level, name, searching, .. } = *self;
        self.awaited += u32::from(searching);
        cx.send(child, Word::Initiate { level, name, searching });
    }

    fn probe(&mut self, cx: &mut impl Context<Ghs>) {
        self.testing = self.lightest_untried();
        let Some(port) = self.testing else { return self.report_if_done(cx) };
        cx.rule(&PROBE);
        cx.send(port, Word::Test { level: self.level, name: self.name });
    }

    fn reject(&mut self, port: Port, cx: &mut impl Context<Ghs>) {
        cx.rule(&REJECT);
        if self.links[port as usize].state == Use::Untried {
            self.links[port as usize].state = Use::Rejected;
        }
    }

    fn note(&mut self, weight: Weight, port: Port, cx: &mut impl Context<Ghs>) {
        cx.rule(&NOTE);
        if weight < self.lightest.0 {
            self.lightest = (weight, port);
        }
        self.report_if_done(cx);
    }

    fn report_if_done(&mut self, cx: &mut impl Context<Ghs>) {
        let done = self.searching && self.awaited == 0 && self.testing.is_none();
        let Some(parent) = self.parent.filter(|_| done) else { return };
        cx.rule(&REPORT);
        self.searching = false;
        self.changed = true;
        let sender = cx.knows().label();
        let level = Round::at(self.level.into());
        cx.send(parent, Word::Report { lightest: self.lightest.0, sender, level });
    }

    fn compare(&mut self, theirs: Weight, rival: Label, cx: &mut impl Context<Ghs>) {
        cx.rule(&COMPARE);
        if self.lightest.0 < theirs {
            self.change_root(cx);
        } else if theirs == INFINITY && cx.knows().label() >= rival {
            cx.rule(&WIN);
            self.role = Role::Leader;
        } else if theirs == INFINITY {
            self.role = Role::Defeated;
        }
    }

    fn change_root(&mut self, cx: &mut impl Context<Ghs>) {
        cx.rule(&CHANGE_ROOT);
        match self.lightest {
            (INFINITY, _) => {}
            (_, port) if self.links[port as usize].state == Use::Tree => {
                cx.send(port, Word::ChangeRoot(Round::at(self.level.into())));
            }
            (_, port) => self.connect(port, cx),
        }
    }
}
