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

use crate::engine::{Purpose::*, Quantity::*, Rigour::*, *};
use crate::theory::rings::fibonacci_rounds;
use smallvec::SmallVec;

const GREET: Rule = Rule::new(
    "Greet",
    "On waking, tell all neighbours your label.",
    "{node} greets its neighbours",
);
const ORIENT: Rule = Rule::new(
    "Orient",
    "On a greeting, point that link from the larger label to the smaller.",
    "{node} learns the label of {from}",
);
const GATHER: Rule =
    Rule::new("Gather", "Wait for a label on every link in.", "{label} comes down to {node}");
const OFFER: Rule = Rule::new(
    "Yo-",
    "Then send the largest (a source sends its own) down every link out.",
    "{node} sends the largest label down",
);
const TALLY: Rule = Rule::new(
    "Tally",
    "Wait for a vote on every link out. NO turns the link round, and PRUNE removes it.",
    "{node} gets {label} from {from}",
);
const VOTE: Rule = Rule::new(
    "-Yo",
    "Then vote YES where the largest came from, unless you had a NO, and NO elsewhere. Prune \
     links that repeat a label, and a last link.",
    "{node} votes",
);
const WIN: Rule = Rule::new(
    "Win",
    "A source with no link left wins.",
    "{node} is a source with no link left, and wins",
);

static SPEC: Spec = Spec {
    id: "yo-yo",
    name: "Yo-Yo",
    citation: "Santoro 2007",
    summary: "Labels flow down from the sources and votes flow back, until one source is left.",
    assumptions: assumptions::USUAL_AND_CONNECTED,
    kinds: &[
        Kind::new("label", Look::Election),
        Kind::new("greeting", Look::Election),
        Kind::new("vote", Look::Reply),
    ],
    rules: &[&GREET, &ORIENT, &GATHER, &OFFER, &TALLY, &VOTE, &WIN],
    curves: &[Curve::new((Bound, Most), "Upper bound", "2 · links · (1.44 lg n + 1)", |setup| {
        let rounds = f64::from(fibonacci_rounds(setup.nodes()));
        setup.is_sound().then(|| 2.0 * setup.topology.links() as f64 * rounds)
    })],
    presets: &[
        Preset::new(
            Gallery,
            "Down and up",
            "topology=random:12x18",
            "Pruning shrinks the network, so each iteration is cheaper than the last.",
        ),
        Preset::new(
            Example,
            "Many sources",
            "topology=path:16&labels=bit-reversal",
            "Half of the sources survive each iteration.",
        ),
        Preset::new(
            Failure,
            "Equal labels",
            "topology=path:5&labels=3,1,2,1,3",
            "A repeated label looks like a spare link, and pruning it splits the network.",
        ),
    ],
    ..Spec::on(Family::Any)
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Yo {
    Offer(Label),
    Greeting(Label),
    Yes,
    No,
    Prune,
}

impl Message for Yo {
    fn tag(&self) -> Tag {
        match *self {
            Self::Offer(label) | Self::Greeting(label) => Tag::Label(label),
            Self::Yes => Tag::Word("yes"),
            Self::No => Tag::Word("no"),
            Self::Prune => Tag::Word("prune"),
        }
    }

    fn kind(&self) -> usize {
        match self {
            Self::Offer(_) => 0,
            Self::Greeting(_) => 1,
            _ => 2,
        }
    }

    fn describe(&self, _: &mut Sheet) {}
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
pub struct YoYo {
    label: Label,
    role: Role,
    stage: Stage,
    /// Messages that this stage still needs.
    awaited: u32,
    links: SmallVec<[Link; 4]>,
}

impl YoYo {
    fn ports(&self, way: Way) -> impl Iterator<Item = Port> {
        (0..).zip(&self.links).filter(move |(_, link)| link.way == way).map(|(port, _)| port)
    }

    /// Moves on through every stage that needs nothing more.
    fn advance(&mut self, cx: &mut impl Context<Yo>) {
        while self.awaited == 0 {
            if self.stage == Stage::Offers {
                self.offer(cx);
                continue;
            }
            if self.stage == Stage::Votes {
                self.vote(cx);
            }
            let inward = self.links.iter().filter(|link| link.way == Way::In);
            if inward.clone().next().is_some() {
                self.role = Role::Defeated;
            }
            self.awaited = inward.filter(|link| link.offered == Label::NONE).count() as u32;
            self.stage = Stage::Offers;
            if self.links.iter().all(|link| link.way == Way::Pruned) {
                if self.role == Role::Candidate {
                    cx.rule(&WIN);
                    self.role = Role::Leader;
                }
                return;
            }
        }
    }

    fn best_offer(&self) -> Label {
        let inward = self.links.iter().filter(|link| link.way == Way::In);
        inward.map(|link| link.offered).max().unwrap_or(self.label)
    }

    fn offer(&mut self, cx: &mut impl Context<Yo>) {
        let (best, mut offers) = (self.best_offer(), 0);
        for port in self.ports(Way::Out) {
            cx.rule(&OFFER);
            cx.send(port, Yo::Offer(best));
            offers += 1;
        }
        (self.stage, self.awaited) = (Stage::Votes, offers);
    }

    fn vote(&mut self, cx: &mut impl Context<Yo>) {
        let (best, refused) = (self.best_offer(), self.ports(Way::Turning).next().is_some());
        let sink = !refused && self.ports(Way::Out).next().is_none();
        let key =
            |port: Port| u64::from(self.links[port as usize].offered.0) << 32 | u64::from(port);
        let mut offers: SmallVec<[u64; 8]> = self.ports(Way::In).map(key).collect();
        offers.sort_unstable();
        let leaf = sink && offers.first().is_some_and(|worst| worst >> 32 == u64::from(best.0));
        let mut previous = Label::NONE;
        for port in offers.into_iter().map(|key| key as Port) {
            let link = &mut self.links[port as usize];
            let offered = std::mem::take(&mut link.offered);
            let vote;
            (vote, link.way) = match () {
                () if leaf || offered == previous => (Yo::Prune, Way::Pruned),
                () if offered == best && !refused => (Yo::Yes, Way::In),
                () => (Yo::No, Way::Out),
            };
            previous = offered;
            cx.rule(&VOTE);
            cx.send(port, vote);
        }
        for link in self.links.iter_mut().filter(|link| link.way == Way::Turning) {
            link.way = Way::In;
        }
    }
}

impl Protocol for YoYo {
    type Message = Yo;
    type Net = Topology;
    const SPEC: &'static Spec = &SPEC;

    fn new(Birth { label, degree, .. }: Birth, _: &Knowledge) -> Self {
        let link = Link { way: Way::Pruned, offered: Label::NONE };
        let links = SmallVec::from_elem(link, degree as usize);
        Self { label, role: Role::Asleep, stage: Stage::Greetings, awaited: degree, links }
    }

    fn start(&mut self, cx: &mut impl Context<Yo>) {
        cx.rule(&GREET);
        self.role = Role::Candidate;
        (0..self.awaited).for_each(|port| cx.send(port, Yo::Greeting(self.label)));
        self.advance(cx);
    }

    #[inline]
    fn receive(&mut self, port: Port, message: Yo, cx: &mut impl Context<Yo>) {
        if self.role == Role::Asleep {
            self.start(cx);
        }
        let link = &mut self.links[port as usize];
        match message {
            Yo::Greeting(label) => {
                cx.rule(&ORIENT);
                let by_order = [Way::Out, Way::Pruned, Way::In];
                link.way = by_order[(label.cmp(&self.label) as i8 + 1) as usize];
            }
            Yo::Offer(label) => {
                cx.rule(&GATHER);
                link.offered = label;
                if self.stage != Stage::Offers || link.way != Way::In {
                    return;
                }
            }
            vote => {
                cx.rule(&TALLY);
                link.way = match vote {
                    Yo::Yes => Way::Out,
                    Yo::No => Way::Turning,
                    _ => Way::Pruned,
                };
            }
        }
        self.awaited -= 1;
        if self.awaited == 0 {
            self.advance(cx);
        }
    }

    fn role(&self) -> Role {
        self.role
    }

    fn describe(&self, sheet: &mut Sheet) {
        let count = |way| self.ports(way).count() as u32;
        sheet.number("links in", count(Way::In));
        sheet.number("links out", count(Way::Out) + count(Way::Turning));
        let stage = ["greetings awaited", "labels awaited", "votes awaited"][self.stage as usize];
        sheet.number(stage, self.awaited);
    }
}
