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

use crate::engine::Purpose::*;
use crate::engine::Quantity::*;
use crate::engine::Rigour::*;
use crate::engine::*;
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
    assumptions: check::assumptions::USUAL_AND_CONNECTED,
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

    fn describe(&self, _: &mut Fields) {}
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
    links: SmallVec<[Link; 6]>,
}

/// What a node's links come to.
#[derive(Default)]
struct Census {
    inward: u32,
    outward: u32,
    turning: u32,
    /// Links in that have yet to bring a label.
    silent: u32,
    best_offer: Label,
}

impl YoYo {
    /// Written without a branch, since the links' ways cannot be predicted.
    #[inline(always)]
    fn census(&self) -> Census {
        let mut census = Census::default();
        for link in &self.links[..] {
            let inward = u32::from(link.way == Way::In);
            census.inward += inward;
            census.outward += u32::from(link.way == Way::Out);
            census.turning += u32::from(link.way == Way::Turning);
            census.silent += inward & u32::from(link.offered == Label::NONE);
            census.best_offer = Label(census.best_offer.0.max(inward * link.offered.0));
        }
        census
    }

    /// Moves on through every stage that needs nothing more.
    fn advance(&mut self, cx: &mut impl Context<Yo>) {
        while self.awaited == 0 {
            let census = self.census();
            let best = if census.inward == 0 { self.label } else { census.best_offer };
            match self.stage {
                Stage::Offers if census.inward + census.outward == 0 => {
                    if self.role == Role::Candidate {
                        cx.rule(&WIN);
                        self.role = Role::Leader;
                    }
                    return;
                }
                Stage::Offers => {
                    for (port, _) in (0..).zip(&self.links[..]).filter(|(_, l)| l.way == Way::Out) {
                        cx.rule(&OFFER);
                        cx.send(port, Yo::Offer(best));
                    }
                    (self.stage, self.awaited) = (Stage::Votes, census.outward);
                }
                Stage::Votes => {
                    self.vote(best, &census, cx);
                    self.await_offers(&self.census());
                }
                Stage::Greetings => self.await_offers(&census),
            }
        }
    }

    #[inline(always)]
    fn await_offers(&mut self, census: &Census) {
        if census.inward > 0 {
            self.role = Role::Defeated;
        }
        (self.stage, self.awaited) = (Stage::Offers, census.silent);
    }

    #[inline(always)]
    fn vote(&mut self, best: Label, census: &Census, cx: &mut impl Context<Yo>) {
        let (links, refused) = (&mut self.links[..], census.turning > 0);
        let (mut few, mut many) = ([0; 16], Vec::new());
        let offers = if links.len() > few.len() {
            many.resize(links.len(), 0);
            &mut many[..]
        } else {
            &mut few[..]
        };
        let mut gathered = 0;
        for (port, link) in (0..).zip(links.iter_mut()) {
            offers[gathered] = u64::from(link.offered.0) << 32 | port;
            gathered += usize::from(link.way == Way::In);
            link.way = if link.way == Way::Turning { Way::In } else { link.way };
        }
        let offers = &mut offers[..gathered];
        offers.sort_unstable();
        let sink = !refused && census.outward == 0;
        let leaf = sink && offers.first().is_some_and(|worst| worst >> 32 == u64::from(best.0));
        let mut previous = Label::NONE;
        for &mut key in offers {
            let link = &mut links[key as Port as usize];
            let offered = std::mem::take(&mut link.offered);
            let vote;
            (vote, link.way) = match () {
                () if leaf || offered == previous => (Yo::Prune, Way::Pruned),
                () if offered == best && !refused => (Yo::Yes, Way::In),
                () => (Yo::No, Way::Out),
            };
            previous = offered;
            cx.rule(&VOTE);
            cx.send(key as Port, vote);
        }
    }
}

impl Protocol for YoYo {
    type Message = Yo;
    type Wiring = AnyWiring;
    const SPEC: &'static Spec = &SPEC;

    fn new(Init { label, degree, .. }: Init, _: &Knowledge) -> Self {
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

    fn heap_bytes(&self) -> usize {
        self.links.capacity() * size_of::<Link>()
    }

    fn describe(&self, fields: &mut Fields) {
        let Census { inward, outward, turning, .. } = self.census();
        fields.number("links in", inward).number("links out", outward + turning);
        let stage = ["greetings awaited", "labels awaited", "votes awaited"][self.stage as usize];
        fields.number(stage, self.awaited);
    }
}
