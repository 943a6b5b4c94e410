//! Algorithm-P of Rotem, Korach and Santoro (1984), and P(k).
//!
//! Each node sends its label in a random direction, and discards any label smaller than the
//! largest it has seen, so labels travelling opposite ways eliminate each other early. It needs
//! distinct labels but no common orientation, and averages about nH_n/√2 messages.
//!
//! The paper claims P(k) without writing it down. Here a message carries C(k)'s counter, and a
//! node remembers the k largest labels it has seen. For k = 1 that is P.

use super::chang_roberts::{K, RELAY, TIME_N, Token, k, k_best, textbook};
use crate::algorithms::shared::sleepers::{self, SLEEPERS};
use crate::engine::Purpose::*;
use crate::engine::Quantity::*;
use crate::engine::Rigour::*;
use crate::engine::network::ports::{Ring, TwoWayRing};
use crate::engine::*;
use crate::theory::rings;
use smallvec::SmallVec;

const SEND: Rule = Rule::new(
    "Send",
    "On waking, toss a coin and send your label that way.",
    "{node} wakes, tosses a coin and sends its label",
);
const FORWARD: Rule = Rule::new(
    "Forward",
    "Handle the larger of simultaneous labels first. One among the k largest that you have seen: \
     remember it and pass it on.",
    "{label} reaches {node}, which has not seen enough to beat it, and is passed on",
);
const DISCARD: Rule = Rule::new(
    "Discard",
    "A label that k labels you have seen beat, or that has now met k larger nodes: discard it.",
    "{label} reaches {node}, which knows of larger, and is discarded",
);
const WIN: Rule = Rule::new(
    "Win",
    "Your own label: it has been all the way round, so you win.",
    "{label} comes home, so {node} wins",
);

const DIRECTIONS: Parameter = Parameter {
    key: "directions",
    title: "Directions",
    help: "random, or a letter for each node: c for clockwise, a for anticlockwise.",
    values: Values::Directions,
};

/// The analysis is of P itself, with fair coins and equal delays.
fn analysed(setup: &Setup) -> bool {
    let fair = matches!(&setup.coins, Coins::InOrder(fixed) if fixed.is_empty());
    setup.is_textbook() && setup.is_lockstep() && k(setup) == 1 && fair
}

static SPEC: Spec = Spec {
    id: "korach-rotem-santoro",
    name: "Korach-Rotem-Santoro",
    citation: "Algorithms P and P(k) of Rotem, Korach and Santoro 1984",
    summary: "Each label goes a random way round, so labels also knock each other out head on.",
    direction: "each its own way",
    guarantee: k_best,
    parameters: &[SLEEPERS, K, DIRECTIONS],
    tosses: Tosses::Direction,
    rules: &[&SEND, &FORWARD, &DISCARD, &WIN, &RELAY],
    curves: &[
        Curve::new((Exact, Mean), "Mean", "n Σ 1/(h+1) Π (1 − 1/(2d+2))", |setup| {
            analysed(setup).then(|| rings::p_pace(setup.nodes()).sum())
        }),
        Curve::new((Bound, Mean), "Theorem 3", "¾n(Hₙ + ⅔ − 1/(3n))", |setup| {
            (analysed(setup) && setup.nodes() > 3).then(|| rings::p_bound(setup.nodes()))
        }),
        Curve::new((Exact, Fewest), "Best case", "2n − 1", |setup| {
            textbook(setup, rings::c_best).filter(|_| k(setup) == 1)
        }),
        Curve::new((Exact, Most), "Worst case", "kn + (n − k)(n + k − 1)/2", |setup| {
            textbook(setup, rings::c_worst).filter(|_| k(setup) == 1)
        }),
        TIME_N,
    ],
    pace: |setup| analysed(setup).then(|| Box::new(rings::p_pace(setup.nodes())) as _),
    presets: &[
        Preset::new(
            Gallery,
            "Figure 1",
            "labels=1,7,8,3,5,6,4,2&directions=cacacaca",
            "Labels going opposite ways knock each other out before they reach a larger node.",
        ),
        Preset::new(
            Extreme,
            "Best case",
            "labels=ascending&directions=c",
            "All go clockwise, and every loser dies at its first hop.",
        ),
        Preset::new(
            Extreme,
            "Worst case",
            "labels=descending&directions=c",
            "If every coin falls the same way, P is Chang-Roberts.",
        ),
        Preset::new(
            Example,
            "Coins tame the worst ring",
            "topology=ring:24&labels=descending",
            "Chang-Roberts needs 300 messages here.",
        ),
        Preset::new(
            Example,
            "Sleepers relay",
            "labels=1,7,8,3,5,6,4,2&starters=0,4&sleepers=relay",
            "Only the two starters compete, so 5 wins.",
        ),
        Preset::new(
            Failure,
            "Equal labels",
            "labels=3,1,3,2&directions=c",
            "Each 3 takes the other for its own.",
        ),
    ],
    ..Spec::on(Family::Ring)
};

#[derive(Clone, Hash)]
pub struct KorachRotemSantoro {
    /// [`Label::NONE`] once the node only relays.
    label: Label,
    role: Role,
    /// The k largest labels seen, its own included, largest first.
    largest: SmallVec<[Label; 2]>,
}

impl KorachRotemSantoro {
    /// Notes a label, and says whether it is among the k largest seen.
    #[inline(always)]
    fn remember(&mut self, label: Label, k: usize) -> bool {
        let seen = &mut self.largest[..];
        let full = seen.len() == k;
        if full && seen[k - 1] > label {
            return false;
        }
        if !full {
            self.largest.push(label);
        }
        let seen = &mut self.largest[..];
        let mut at = seen.len() - 1;
        while at > 0 && seen[at - 1] < label {
            seen[at] = seen[at - 1];
            at -= 1;
        }
        seen[at] = label;
        if seen.len() == k && seen[k - 1] > self.label && self.role != Role::Leader {
            self.role = Role::Defeated;
        }
        true
    }

    #[cold]
    fn be_woken(&mut self, by: Label, cx: &mut impl Context<Token>) {
        if !sleepers::join(cx.knows()) {
            (self.label, self.role) = (Label::NONE, Role::Defeated);
        } else if by <= self.label || cx.knows().parameter(1) > 1 {
            self.start(cx);
        }
    }
}

impl Protocol for KorachRotemSantoro {
    type Message = Token;
    type Wiring = TwoWayRing;
    const SPEC: &'static Spec = &SPEC;
    const ORDERS_DELIVERIES: bool = true;

    fn new(init: Init, _: &Knowledge) -> Self {
        Self { label: init.label, role: Role::Asleep, largest: SmallVec::new() }
    }

    #[inline]
    fn start(&mut self, cx: &mut impl Context<Token>) {
        cx.rule(&SEND);
        self.role = Role::Candidate;
        self.largest.push(self.label);
        let port = cx.choose(2);
        cx.send(port, Token { label: self.label, counter: 0 });
    }

    #[inline]
    fn receive(&mut self, port: Port, mut token: Token, cx: &mut impl Context<Token>) {
        if self.role == Role::Asleep {
            self.be_woken(token.label, cx);
        }
        if token.label == self.label {
            self.role = Role::Leader;
            return cx.rule(&WIN);
        }
        let k = cx.knows().parameter(1);
        token.counter += u32::from(token.label < self.label);
        if self.remember(token.label, k as usize) && token.counter < k {
            cx.rule(if self.label == Label::NONE { &RELAY } else { &FORWARD });
            cx.send(TwoWayRing::onward(port), token);
        } else {
            cx.rule(&DISCARD);
        }
    }

    fn role(&self) -> Role {
        self.role
    }

    fn describe(&self, fields: &mut Fields) {
        fields.labels("best labels seen", &self.largest);
    }

    fn heap_bytes(&self) -> usize {
        self.largest.capacity() * size_of::<Label>()
    }

    fn precedence(token: &Token) -> Label {
        token.label
    }
}
