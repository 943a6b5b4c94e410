//! The lap by which each winner tells the whole ring: n more messages for each. It wraps any ring
//! protocol, which does not know that it is there.

use crate::author::*;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

const ANNOUNCE: Rule = rule(
    "Announce",
    "On winning, send an _announcement_ round the ring.",
    "{node} sends an announcement",
);
const LEARN: Rule = rule(
    "Learn",
    "On another node's _announcement_, note the winner and pass it on.",
    "{node} learns who has won, and passes the announcement on",
);
const CLOSE: Rule = rule(
    "Close",
    "On your own _announcement_, stop: everyone knows.",
    "the announcement returns to {node}: everyone knows",
);

/// A ring algorithm that `announce=true` applies to.
pub fn announceable<P: Protocol<Wiring: Ring>>(new: fn(&Parameters) -> P) -> Algorithm {
    let announced = Algorithm::of(move |parameters| Announced(new(parameters)));
    Algorithm::of(new).with_announcement(announced)
}

/// The protocol's own message, or the announcement. `P` gives the announcement its kind.
enum Wrapped<P: Protocol> {
    Election(P::Message),
    Winner(Label),
}

impl<P: Protocol> Clone for Wrapped<P> {
    fn clone(&self) -> Self {
        match self {
            Self::Election(message) => Self::Election(message.clone()),
            Self::Winner(label) => Self::Winner(*label),
        }
    }
}

impl<P: Protocol> Hash for Wrapped<P> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Election(message) => (false, message).hash(state),
            Self::Winner(label) => (true, label).hash(state),
        }
    }
}

impl<P: Protocol> Message for Wrapped<P> {
    fn tag(&self) -> Tag {
        match self {
            Self::Election(message) => message.tag(),
            Self::Winner(Label::NONE) => Tag::Word("won"),
            Self::Winner(label) => Tag::Label(*label),
        }
    }

    fn kind(&self) -> usize {
        match self {
            Self::Election(message) => message.kind(),
            Self::Winner(_) => P::SPEC.kinds.len(),
        }
    }

    fn phase(&self) -> usize {
        if let Self::Election(message) = self { message.phase() } else { ANNOUNCING }
    }

    fn varying_bits(&self, widths: Widths) -> u64 {
        if let Self::Election(message) = self { message.varying_bits(widths) } else { 0 }
    }

    fn describe(&self, fields: &mut Fields) {
        match self {
            Self::Election(message) => message.describe(fields),
            Self::Winner(label) => _ = fields.label("winner", *label),
        }
    }
}

struct Announced<P>(P);

#[derive(Clone, Hash)]
struct Node<N> {
    inner: N,
    announced: bool,
    belief: Belief,
}

/// The wrapped protocol's view of the context.
struct Inner<'a, C, P>(&'a mut C, PhantomData<P>);

impl<P: Protocol<Wiring: Ring>, C: Context<Announced<P>>> Context<P> for Inner<'_, C, P> {
    fn is_watched(&self) -> bool {
        self.0.is_watched()
    }

    fn send(&mut self, port: Port, message: P::Message) {
        self.0.send(port, Wrapped::Election(message));
    }

    fn choose(&mut self, options: u32) -> u32 {
        self.0.choose(options)
    }

    fn knows(&self) -> Knowledge<'_, P> {
        self.0.knows().for_inner()
    }

    fn change_timer(&mut self, change: TimerChange) {
        self.0.change_timer(change);
    }

    fn note(&mut self, note: Note) {
        self.0.note(note);
    }
}

impl<P: Protocol<Wiring: Ring>> Announced<P> {
    /// The label under which this node would win.
    fn winning_label(&self, me: &Node<P::Node>, cx: &impl Context<Self>) -> Label {
        let carries = self.0.status(&me.inner).carries;
        if let Tag::Label(carried) = carries { carried } else { cx.knows().label() }
    }

    fn announce_if_elected(&self, me: &mut Node<P::Node>, cx: &mut impl Context<Self>) {
        if !me.announced && self.0.status(&me.inner).role == Role::Leader {
            cx.rule(&ANNOUNCE);
            let label = self.winning_label(me, cx);
            me.announced = true;
            me.belief = me.belief.and(label);
            cx.send(0, Wrapped::Winner(label));
        }
    }
}

impl<P: Protocol<Wiring: Ring>> Protocol for Announced<P> {
    type Node = Node<P::Node>;
    type Message = Wrapped<P>;
    type Wiring = P::Wiring;
    const SPEC: Spec = Spec { announcement: &[&ANNOUNCE, &LEARN, &CLOSE], ..P::SPEC };
    const HINTS: Hints<Self> = Hints {
        goes_before: match P::HINTS.goes_before {
            Some(_) => Some(|a, b| match (a, b, P::HINTS.goes_before) {
                (Wrapped::Election(a), Wrapped::Election(b), Some(before)) => before(a, b),
                _ => matches!(a, Wrapped::Election(_)),
            }),
            None => None,
        },
        outlasts: |config, timer, owner, pending| {
            let pending = match pending {
                Pending::Message { from, to, message: Wrapped::Election(message) } => {
                    Pending::Message { from, to, message }
                }
                Pending::Message { .. } => return false,
                Pending::Timer(other) => Pending::Timer(other),
            };
            (P::HINTS.outlasts)(config, timer, owner, pending)
        },
        ..Hints::NONE
    };

    fn init(&self, knows: Knowledge<Self>) -> Self::Node {
        Node { inner: self.0.init(knows.for_inner()), announced: false, belief: Belief::Nobody }
    }

    fn wake(&self, me: &mut Self::Node, cx: &mut impl Context<Self>) {
        self.0.wake(&mut me.inner, &mut Inner(cx, PhantomData));
        self.announce_if_elected(me, cx);
    }

    fn receive(
        &self,
        me: &mut Self::Node,
        from: Port,
        message: Wrapped<P>,
        cx: &mut impl Context<Self>,
    ) {
        match message {
            Wrapped::Election(message) => {
                self.0.receive(&mut me.inner, from, message, &mut Inner(cx, PhantomData));
                self.announce_if_elected(me, cx);
            }
            Wrapped::Winner(label) if me.announced && label == self.winning_label(me, cx) => {
                cx.rule(&CLOSE);
            }
            Wrapped::Winner(label) => {
                cx.rule(&LEARN);
                me.belief = me.belief.and(label);
                cx.send(P::Wiring::onward(from), Wrapped::Winner(label));
            }
        }
    }

    fn timeout(&self, me: &mut Self::Node, timer: Timer, cx: &mut impl Context<Self>) {
        self.0.timeout(&mut me.inner, timer, &mut Inner(cx, PhantomData));
        self.announce_if_elected(me, cx);
    }

    fn recover(&self, me: &mut Self::Node, cx: &mut impl Context<Self>) {
        self.0.recover(&mut me.inner, &mut Inner(cx, PhantomData));
        self.announce_if_elected(me, cx);
    }

    fn status(&self, me: &Self::Node) -> Status {
        Status { belief: me.belief, ..self.0.status(&me.inner) }
    }

    fn describe(&self, me: &Self::Node, fields: &mut Fields) {
        self.0.describe(&me.inner, fields);
    }
}
