//! Yo-Yo with pruning (Santoro 2007): links point away from better labels; sources send their
//! labels down, sinks vote back up, and each link that carries a NO turns round.
//!
//! It assumes a connected network and distinct labels. Each iteration costs two messages for each
//! link left. The sources need not halve, but they shrink at least like the Fibonacci numbers.
//! Pruning drops leaves and links that repeat a label, so the winner knows that it has won when it
//! has no link left.
//!
//! A pruned link carries no vote here: its twin takes the vote to the same source, and a NO on a
//! link that then vanished would turn a loser into a new source.

mod notes;

use crate::author::*;
use smallvec::SmallVec;
use std::cmp::Ordering::*;

const GREET: Rule =
    rule("Greet", "On waking, tell all neighbours your label.", "{node} greets its neighbours");
const ORIENT: Rule = rule(
    "Orient",
    "On a greeting, point that link from the {larger} label to the {smaller}. A node with no link in \
     is a source.",
    "{node} learns the label of {from}",
);
const GATHER: Rule =
    rule("Gather", "Wait for a label on every link in.", "label {label} comes down to {node}");
const OFFER: Rule = rule(
    "Yo-",
    "Then send the {largest} (a source sends its own) down every link out.",
    "{node} sends the {largest} label down",
);
const TALLY: Rule = rule(
    "Tally",
    "Wait for a vote on every link out. NO turns the link round, and PRUNE removes it.",
    "{node} gets the vote \"{label}\" from {from}",
);
const VOTE: Rule = rule(
    "-Yo",
    "Then vote YES where the {largest} came from, unless you had a NO, and NO elsewhere. Prune \
     links that repeat a label, and a last link.",
    "{node} votes",
);
const WIN: Rule = rule(
    "Win",
    "A source with no link left wins.",
    "{node} is a source with no link left, and wins",
);

const SPEC: Spec = Spec {
    id: "yo-yo",
    name: "Yo-Yo",
    citation: "Santoro 2007",
    summary: "Labels flow down from the sources, the nodes that are {larger} than all their neighbours. \
     Votes flow back, until one source is left.",
    assumptions: assumptions::USUAL_AND_CONNECTED,
    kinds: &[
        Kind::new("label", Look::Election),
        Kind::new("greeting", Look::Election),
        Kind::new("vote", Look::Reply),
    ],
    bits: |kind, widths, _| [widths.label, widths.label, 2][kind],
    phases: &["greeting"],
    rounds: Rounds::called("iteration", 1),
    marks: &[(LinkMark::Arrow, "way down"), (LinkMark::Dropped, "pruned")],
    rules: &[&GREET, &ORIENT, &GATHER, &OFFER, &TALLY, &VOTE, &WIN],
    notes: notes::NOTES,
    ..Spec::on(Family::Any)
};

#[derive(Clone, Copy, Hash)]
pub enum Yo {
    Offer(Label, Round),
    Greeting(Label),
    Vote(Vote, Round),
}

#[derive(Clone, Copy, Hash)]
pub enum Vote {
    Yes,
    No,
    Prune,
}

impl Message for Yo {
    fn tag(&self) -> Tag {
        match *self {
            Self::Offer(label, _) | Self::Greeting(label) => Tag::Label(label),
            Self::Vote(vote, _) => Tag::Word(["yes", "no", "prune"][vote as usize]),
        }
    }

    fn kind(&self) -> usize {
        match self {
            Self::Offer(..) => 0,
            Self::Greeting(_) => 1,
            Self::Vote(..) => 2,
        }
    }

    fn phase(&self) -> usize {
        match self {
            Self::Greeting(_) => 0,
            Self::Offer(_, iteration) | Self::Vote(_, iteration) => 1 + iteration.index(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Way {
    In,
    Out,
    /// Out in this iteration, and in from the next.
    Turning,
    /// Also before the greeting.
    Pruned,
}

#[derive(Clone, Copy, Hash)]
struct Link {
    way: Way,
    /// The label that came down it, which may be early for the next iteration.
    offered: Label,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stage {
    Greetings,
    Offers,
    Votes,
}

#[derive(Clone, Hash)]
pub struct Node {
    label: Label,
    role: Role,
    stage: Stage,
    iteration: Round,
    /// Messages that this stage still needs.
    awaited: u32,
    links: SmallVec<[Link; 6]>,
}

/// A node's links, counted by direction.
#[derive(Default)]
struct LinkCounts {
    inward: u32,
    outward: u32,
    turning: u32,
    /// Links in that have yet to bring a label.
    silent: u32,
    best_offer: Label,
}

pub struct YoYo;

impl Protocol for YoYo {
    type Node = Node;
    type Message = Yo;
    type Wiring = AnyWiring;
    const SPEC: Spec = SPEC;

    fn init(&self, knows: Knowledge<Self>) -> Node {
        let label = knows.label();
        let awaited = knows.degree();
        let link = Link { way: Way::Pruned, offered: Label::NONE };
        let links = SmallVec::from_elem(link, awaited as usize);
        let stage = Stage::Greetings;
        let iteration = Round::default();
        Node { label, role: Role::Asleep, stage, iteration, awaited, links }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        cx.rule(&GREET);
        me.role = Role::Candidate;
        cx.compete(0, Tag::Label(me.label));
        for port in 0..me.awaited {
            cx.send(port, Yo::Greeting(me.label));
        }
        me.advance(cx);
    }

    fn receive(&self, me: &mut Node, from: Port, message: Yo, cx: &mut impl Context<Self>) {
        if me.role == Role::Asleep {
            self.wake(me, cx);
        }
        let link = &mut me.links[from as usize];
        match message {
            Yo::Greeting(label) => {
                cx.rule(&ORIENT);
                link.way = match label.cmp(&me.label) {
                    Less => Way::Out,
                    Equal => Way::Pruned,
                    Greater => Way::In,
                };
            }
            Yo::Offer(label, _) => {
                cx.rule(&GATHER);
                link.offered = label;
                if me.stage != Stage::Offers || link.way != Way::In {
                    return;
                }
            }
            Yo::Vote(vote, _) => {
                cx.rule(&TALLY);
                link.way = match vote {
                    Vote::Yes => Way::Out,
                    Vote::No => Way::Turning,
                    Vote::Prune => Way::Pruned,
                };
            }
        }
        // Only a duplicate can arrive when nothing is awaited.
        let Some(awaited) = me.awaited.checked_sub(1) else { return };
        me.awaited = awaited;
        if awaited == 0 {
            me.advance(cx);
        }
    }

    fn status(&self, me: &Node) -> Status {
        Status::of(me.role)
    }

    fn describe(&self, me: &Node, fields: &mut Fields) {
        let LinkCounts { inward, outward, turning, .. } = me.count_links();
        fields.number("links in", inward).number("links out", outward + turning);
        let stage = ["greetings", "labels", "votes"][me.stage as usize];
        fields.number("iteration", me.iteration.index() as u32 + 1);
        fields.text("waits for", &format!("{stage}: {}", me.awaited));
    }

    fn mark(&self, me: &Node, port: Port) -> LinkMark {
        match me.links[port as usize].way {
            Way::Out => LinkMark::Arrow,
            Way::Pruned if me.stage != Stage::Greetings => LinkMark::Dropped,
            _ => LinkMark::Plain,
        }
    }
}

impl Node {
    fn count_links(&self) -> LinkCounts {
        let mut counts = LinkCounts::default();
        for link in &self.links[..] {
            let inward = link.way == Way::In;
            counts.inward += u32::from(inward);
            counts.outward += u32::from(link.way == Way::Out);
            counts.turning += u32::from(link.way == Way::Turning);
            counts.silent += u32::from(inward && link.offered == Label::NONE);
            counts.best_offer =
                counts.best_offer.max(if inward { link.offered } else { Label::NONE });
        }
        counts
    }

    /// Moves on through every stage that needs nothing more.
    fn advance(&mut self, cx: &mut impl Context<YoYo>) {
        while self.awaited == 0 {
            let counts = self.count_links();
            let best = if counts.inward == 0 { self.label } else { counts.best_offer };
            match self.stage {
                Stage::Offers if counts.inward + counts.outward == 0 => {
                    if self.role == Role::Candidate {
                        cx.rule(&WIN);
                        self.role = Role::Leader;
                    }
                    return;
                }
                Stage::Offers => {
                    if counts.inward == 0 {
                        cx.compete(1 + self.iteration.index(), Tag::Label(self.label));
                    }
                    for (port, _) in (0..).zip(&self.links[..]).filter(|(_, l)| l.way == Way::Out) {
                        cx.rule(&OFFER);
                        cx.send(port, Yo::Offer(best, self.iteration));
                    }
                    self.stage = Stage::Votes;
                    self.awaited = counts.outward;
                }
                Stage::Votes => {
                    self.vote(best, &counts, cx);
                    self.iteration = self.iteration.next();
                    self.await_offers(&self.count_links());
                }
                Stage::Greetings => self.await_offers(&counts),
            }
        }
    }

    fn await_offers(&mut self, counts: &LinkCounts) {
        if counts.inward > 0 {
            self.role = Role::Defeated;
        }
        self.stage = Stage::Offers;
        self.awaited = counts.silent;
    }

    fn vote(&mut self, best: Label, counts: &LinkCounts, cx: &mut impl Context<YoYo>) {
        let links = &mut self.links[..];
        let refused = counts.turning > 0;
        let mut offers = SmallVec::<[(Label, Port); 16]>::new();
        for (port, link) in (0..).zip(links.iter_mut()) {
            match link.way {
                Way::In => offers.push((link.offered, port)),
                Way::Turning => link.way = Way::In,
                Way::Out | Way::Pruned => {}
            }
        }
        offers.sort_unstable();
        let sink = !refused && counts.outward == 0;
        let leaf = sink && offers.first().is_some_and(|&(worst, _)| worst == best);
        let mut previous = Label::NONE;
        for &(offered, port) in &offers {
            let link = &mut links[port as usize];
            link.offered = Label::NONE;
            let (vote, way) = if leaf || offered == previous {
                (Vote::Prune, Way::Pruned)
            } else if offered == best && !refused {
                (Vote::Yes, Way::In)
            } else {
                (Vote::No, Way::Out)
            };
            link.way = way;
            previous = offered;
            cx.rule(&VOTE);
            cx.send(port, Yo::Vote(vote, self.iteration));
        }
    }
}
