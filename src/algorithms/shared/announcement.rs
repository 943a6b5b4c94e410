//! The lap by which each winner tells the whole ring: n more messages for each. It wraps any ring
//! protocol, which does not know that it is there.

use crate::engine::network::ports::Ring;
use crate::engine::*;

const ANNOUNCE: Rule = Rule::new(
    "Announce",
    "On winning, send an announcement round the ring.",
    "{node} announces it",
);
const LEARN: Rule = Rule::new(
    "Learn",
    "On another node's announcement, note the winner and pass it on.",
    "{node} learns who has won, and passes the news on",
);
const CLOSE: Rule = Rule::new(
    "Close",
    "On your own announcement, stop: everyone knows.",
    "the announcement returns to {node}: everyone knows",
);

/// A ring protocol that `announce=true` applies to.
pub const fn announceable<P: Protocol<Wiring: Ring>>() -> Algorithm {
    Algorithm {
        announced: Some(Backends::of::<Announced<P>>()),
        announcement_rules: &[&ANNOUNCE, &LEARN, &CLOSE],
        ..Algorithm::of::<P>()
    }
}

/// The protocol's own message, or the news; `P` gives the news its kind.
enum Post<P: Protocol> {
    Election(P::Message),
    Winner(Label),
}

impl<P: Protocol> Copy for Post<P> {}

impl<P: Protocol> Clone for Post<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: Protocol> std::hash::Hash for Post<P> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        match self {
            Self::Election(message) => (false, message).hash(state),
            Self::Winner(label) => (true, label).hash(state),
        }
    }
}

impl<P: Protocol> Message for Post<P> {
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

    fn describe(&self, fields: &mut Fields) {
        match self {
            Self::Election(message) => message.describe(fields),
            Self::Winner(label) => _ = fields.label("winner", *label),
        }
    }
}

#[derive(Clone, Hash)]
struct Announced<P> {
    inner: P,
    label: Label,
    announced: bool,
    belief: Belief,
}

/// The wrapped protocol's view of the context.
struct Inner<'a, C, P>(&'a mut C, std::marker::PhantomData<P>);

impl<P: Protocol, C: Context<Post<P>>> Context<P::Message> for Inner<'_, C, P> {
    #[inline(always)]
    fn send(&mut self, port: Port, message: P::Message) {
        self.0.send(port, Post::Election(message));
    }

    #[inline(always)]
    fn rule(&mut self, rule: &'static Rule) {
        self.0.rule(rule);
    }

    fn choose(&mut self, options: u32) -> u32 {
        self.0.choose(options)
    }

    fn set_timer(&mut self, _: Tick, _: Timer) {
        unreachable!("the announcement wraps only protocols without timers")
    }

    #[inline(always)]
    fn knows(&self) -> &Knowledge {
        self.0.knows()
    }
}

impl<P: Protocol> Announced<P> {
    /// The label under which this node would win.
    fn banner(&self) -> Label {
        if let Tag::Label(carried) = self.inner.carries() { carried } else { self.label }
    }
}

impl<P: Protocol<Wiring: Ring>> Protocol for Announced<P> {
    type Message = Post<P>;
    type Wiring = P::Wiring;
    const SPEC: &'static Spec = P::SPEC;
    const ORDERS_DELIVERIES: bool = P::ORDERS_DELIVERIES;

    fn new(init: Init, knows: &Knowledge) -> Self {
        let inner = P::new(init, knows);
        Self { inner, label: init.label, announced: false, belief: Belief::Nobody }
    }

    fn start(&mut self, cx: &mut impl Context<Post<P>>) {
        self.inner.start(&mut Inner(cx, Default::default()));
    }

    #[inline]
    fn receive(&mut self, port: Port, post: Post<P>, cx: &mut impl Context<Post<P>>) {
        let (port, winner) = match post {
            Post::Election(message) => {
                self.inner.receive(port, message, &mut Inner(cx, Default::default()));
                if self.announced || self.inner.role() != Role::Leader {
                    return;
                }
                cx.rule(&ANNOUNCE);
                self.announced = true;
                (0, self.banner())
            }
            Post::Winner(label) if self.announced && label == self.banner() => {
                return cx.rule(&CLOSE);
            }
            Post::Winner(label) => {
                cx.rule(&LEARN);
                (P::Wiring::onward(port), label)
            }
        };
        self.belief = self.belief.and(winner);
        cx.send(port, Post::Winner(winner));
    }

    fn role(&self) -> Role {
        self.inner.role()
    }

    fn belief(&self) -> Belief {
        self.belief
    }

    fn carries(&self) -> Tag {
        self.inner.carries()
    }

    fn describe(&self, fields: &mut Fields) {
        self.inner.describe(fields);
    }

    fn heap_bytes(&self) -> usize {
        self.inner.heap_bytes()
    }

    fn precedence(post: &Post<P>) -> Label {
        if let Post::Election(message) = post { P::precedence(message) } else { Label::NONE }
    }
}
