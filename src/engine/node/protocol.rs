//! What an algorithm is: one node's state machine, what that node can do, and what it knows.

use super::fields::Fields;
use super::message::{Message, Tag};
use super::status::Status;
use super::timers::{Timer, TimerChange};
use crate::engine::config::instance::Instance;
use crate::engine::config::node_name::NodeName;
use crate::engine::config::options::{Config, Without};
use crate::engine::ids::{Label, NodeId, Port, Tick};
use crate::engine::network::ports::Ports;
use crate::engine::network::topology::Topology;
use crate::engine::network::wiring::Wiring;
use crate::engine::rng::{Random, Stream};
use crate::engine::spec::declaration::{Fact, Spec};
use crate::engine::spec::rules::{LinkMark, Rule};
use std::hash::Hash;
use std::ops::RangeInclusive;

/// An election algorithm. The animation, the experiments and the explorer all run this code.
///
/// The implementing value holds the algorithm's parameters, and [`Self::Node`] is one node's
/// memory. A node begins asleep. It is then handed one input at a time (a wake-up, a message or a
/// time-out) and acts only through its [`Context`].
///
/// ```
/// use hustings::author::*;
///
/// const SEND: Rule = rule("Send", "On waking, send your label.", "{node} sends its label");
///
/// /// A node wins if the one before it is smaller, which is not good enough.
/// struct Greedy;
///
/// impl Protocol for Greedy {
///     type Node = Role;
///     type Message = Label;
///     type Wiring = OneWayRing;
///     const SPEC: Spec = Spec { id: "greedy", rules: &[&SEND], ..Spec::on(Family::Ring) };
///
///     fn init(&self, _: Knowledge<Self>) -> Role {
///         Role::Asleep
///     }
///     fn wake(&self, role: &mut Role, cx: &mut impl Context<Self>) {
///         cx.rule(&SEND);
///         *role = Role::Candidate;
///         cx.send(CLOCKWISE, cx.knows().label());
///     }
///     fn receive(&self, role: &mut Role, _: Port, label: Label, cx: &mut impl Context<Self>) {
///         *role = if label < cx.knows().label() { Role::Leader } else { Role::Defeated };
///     }
///     fn status(&self, role: &Role) -> Status {
///         Status::of(*role)
///     }
/// }
///
/// let greedy = Algorithm::of(|_| Greedy).into();
/// let scenario = hustings::Scenario::for_algorithm(&greedy, "labels=1,3,2,4")?;
/// assert_eq!(hustings::run(&scenario).problems[0].kind, "several-leaders");
/// # Ok::<(), hustings::Error>(())
/// ```
pub trait Protocol: Sized + 'static {
    /// One node's memory. Equal states must hash alike, and unequal ones must not.
    type Node: Clone + Hash;
    /// What nodes send each other.
    type Message: Message;
    /// The networks that it runs on.
    type Wiring: Wiring;
    /// Its declaration.
    const SPEC: Spec;
    /// What else the simulator and the explorer should know.
    const HINTS: Hints<Self> = Hints::NONE;

    /// A sleeping node.
    fn init(&self, knows: Knowledge<Self>) -> Self::Node;

    /// The node wakes by itself. Called only while its status says that it can start.
    fn wake(&self, node: &mut Self::Node, cx: &mut impl Context<Self>);

    /// The scenario's `elections` tells the node to hold one, whatever its state.
    fn elect(&self, node: &mut Self::Node, cx: &mut impl Context<Self>) {
        self.wake(node, cx);
    }

    /// A message arrives by the port `from`. The node may still be asleep.
    fn receive(
        &self,
        node: &mut Self::Node,
        from: Port,
        message: Self::Message,
        cx: &mut impl Context<Self>,
    );

    /// One of the node's timers expires.
    fn timeout(&self, _node: &mut Self::Node, _timer: Timer, cx: &mut impl Context<Self>) {
        cx.fail("a timer expired, but the algorithm has no handler for it", None);
    }

    /// The node is back from a crash. By default it carries on where it stopped. One that loses
    /// its memory resets it here, and cancels its timers.
    fn recover(&self, _node: &mut Self::Node, _cx: &mut impl Context<Self>) {}

    /// What the node claims to be.
    fn status(&self, node: &Self::Node) -> Status;

    /// The state worth showing, beyond the label and the status.
    fn describe(&self, _node: &Self::Node, _fields: &mut Fields) {}

    /// How the picture should draw the link at one of the node's ports.
    fn mark(&self, _node: &Self::Node, _port: Port) -> LinkMark {
        LinkMark::Plain
    }
}

/// Optional facts about an algorithm's messages and timers.
pub struct Hints<P: Protocol> {
    /// Of two messages that reach a node in the same tick, whether the first is handled before
    /// the second. Otherwise they are handled in the order sent.
    #[expect(clippy::type_complexity, reason = "a name for it would say no more")]
    pub goes_before: Option<fn(&P::Message, &P::Message) -> bool>,
    /// The timing assumption, for the explorer: whether a timer of this node is long enough to
    /// wait for something that is still under way.
    pub outlasts: fn(&Config, Timer, NodeId, Pending<P::Message>) -> bool,
    /// Handling this message has the same effect now as after any other inputs, and sends only
    /// messages of which that is true too. The explorer checks this, and skips orders if it is so.
    pub commutes: fn(&P::Message) -> bool,
    /// A node has few states, and no handler panics, even if it is given the messages of all runs
    /// in any order and any number of times. The explorer may then list every state of each node.
    pub finite_state: bool,
}

impl<P: Protocol> Hints<P> {
    /// No hints.
    pub const NONE: Self = Self {
        goes_before: None,
        outlasts: |_, _, _, _| false,
        commutes: |_| false,
        finite_state: false,
    };
}

/// Something still under way, which a timer may be set long enough to wait for.
pub enum Pending<'a, M> {
    /// A message in flight.
    Message {
        /// Its sender.
        from: NodeId,
        /// Its receiver.
        to: NodeId,
        /// Its contents.
        message: &'a M,
    },
    /// Another running timer, of any node.
    Timer(Timer),
}

/// What a node tells the simulator, as opposed to other nodes.
#[derive(Debug, Clone, Copy)]
pub enum Note<'a> {
    /// It is applying this rule.
    Rule(&'static Rule),
    /// It enters this phase as a contender, standing for this.
    Compete(usize, Tag),
    /// A program has run these lines.
    Lines(&'a [u32]),
    /// A program has printed this line.
    Print(&'a str),
    /// A program printed these lines as it loaded. They go first in the output, once.
    Preamble(&'a str),
    /// It has done as much work as this many ordinary deliveries.
    Work(u64),
    /// Its memory has grown, or shrunk, by this many bytes. A run may hold only so much.
    Hold(i64),
    /// It cannot go on. The text completes "node 3 failed at tick 5: …"; a program gives its line.
    Fail(&'a str, Option<u32>),
}

/// Everything that a node can do.
pub trait Context<P: Protocol> {
    /// Whether events are being recorded. If not, rules and lines are ignored.
    fn is_watched(&self) -> bool;

    /// Sends a message. A port that the node does not have is an error of the run.
    fn send(&mut self, port: Port, message: P::Message);

    /// A fair choice from `0..options`.
    fn choose(&mut self, options: u32) -> u32;

    /// What the node is told about the network.
    fn knows(&self) -> Knowledge<'_, P>;

    /// Sets or cancels a timer. Without a declared timing, that is an error of the run.
    fn change_timer(&mut self, change: TimerChange);

    /// Tells the simulator something.
    fn note(&mut self, note: Note);

    /// Names the rule being applied. It costs nothing unless somebody is watching.
    fn rule(&mut self, rule: &'static Rule)
    where
        Self: Sized,
    {
        if self.is_watched() {
            self.note(Note::Rule(rule));
        }
    }

    /// Says that the node is still competing in `phase`, and what it stands for. Those who compete
    /// in one round are the survivors of the one before. It too costs nothing unless watched.
    fn compete(&mut self, phase: usize, stands_for: Tag)
    where
        Self: Sized,
    {
        if self.is_watched() {
            self.note(Note::Compete(phase, stands_for));
        }
    }

    /// Sets a timer, in place of the one in its slot. It runs for at least one tick.
    fn set_timer(&mut self, timer: Timer, ticks: Tick)
    where
        Self: Sized,
    {
        self.change_timer(TimerChange::Set(timer, ticks, ticks));
    }

    /// Sets a timer for a random number of ticks. Unlike a coin, that adds no states to a search.
    fn set_timer_within(&mut self, timer: Timer, ticks: RangeInclusive<Tick>)
    where
        Self: Sized,
    {
        self.change_timer(TimerChange::Set(timer, *ticks.start(), *ticks.end()));
    }

    /// Cancels the timer in a slot, if there is one.
    fn cancel_timer(&mut self, slot: u16)
    where
        Self: Sized,
    {
        self.change_timer(TimerChange::Cancel(slot));
    }

    /// Ends the run with an error, once this handler returns.
    fn fail(&mut self, text: &str, line: Option<u32>)
    where
        Self: Sized,
    {
        self.note(Note::Fail(text, line));
    }
}

/// What a node is told. Asking for a [`Fact`] that the algorithm does not declare does not compile.
///
/// ```compile_fail
/// # use hustings::author::*;
/// struct Cheat;
///
/// impl Protocol for Cheat {
///     const SPEC: Spec = Spec { knows: &[], ..Spec::on(Family::Ring) };
///     type Node = u32;
///     fn init(&self, knows: Knowledge<Self>) -> u32 {
///         knows.size()
///     }
/// #   type Message = Label;
/// #   type Wiring = OneWayRing;
/// #   fn wake(&self, _: &mut u32, _: &mut impl Context<Self>) {}
/// #   fn receive(&self, _: &mut u32, _: Port, _: Label, _: &mut impl Context<Self>) {}
/// #   fn status(&self, _: &u32) -> Status { Status::of(Role::Asleep) }
/// }
/// # Algorithm::of(|_| Cheat);
/// ```
pub struct Knowledge<'a, P: Protocol> {
    pub(in crate::engine) config: &'a Config,
    pub(in crate::engine) instance: &'a Instance,
    pub(in crate::engine) wiring: &'a P::Wiring,
    pub(in crate::engine) node: NodeId,
}

impl<'a, P: Protocol> Knowledge<'a, P> {
    /// The node's label: [`Label::NONE`] on an anonymous network, and for the deposed leader.
    pub fn label(&self) -> Label {
        let deposed = P::SPEC.deposes && self.instance.deposed == Some(self.node);
        if P::SPEC.anonymous || deposed { Label::NONE } else { self.instance.label(self.node) }
    }

    /// The number that the scenario gives this node, if the algorithm has a key with one for each.
    pub fn own_setting(&self) -> Option<u32> {
        let is_own = |name: NodeName| match name {
            NodeName::Place(place) => place == self.node,
            NodeName::Label(value) => value == self.config.value(self.instance.label(self.node)),
        };
        let mut settings = self.config.parameters.per_node.iter();
        settings.find(|&&(name, _)| is_own(name)).map(|&(_, number)| number)
    }

    /// How many ports the node has.
    pub fn degree(&self) -> u32 {
        self.wiring.degree(self.node)
    }

    /// The number of nodes.
    pub fn size(&self) -> u32 {
        const { assert!(P::SPEC.tells(Fact::Size), "declare Fact::Size") };
        self.instance.labels.len() as u32
    }

    /// The node's place in the network.
    pub fn address(&self) -> NodeId {
        const { assert!(P::SPEC.tells(Fact::Coordinates), "declare Fact::Coordinates") };
        self.node
    }

    /// The node's place along each axis of a torus. Elsewhere the first is its address.
    pub fn coordinates(&self) -> [u32; 3] {
        match &self.config.topology {
            Topology::Torus(torus) => torus.coordinates(self.address()),
            _ => [self.address(), 0, 0],
        }
    }

    /// The longest that a message can take.
    pub fn delay_bound(&self) -> Tick {
        const { assert!(P::SPEC.tells(Fact::DelayBound), "declare Fact::DelayBound") };
        self.config.delay.max.into()
    }

    /// Every node's label, by address.
    pub fn labels(&self) -> &'a [Label] {
        const { assert!(P::SPEC.tells(Fact::AllLabels), "declare Fact::AllLabels") };
        &self.instance.labels
    }

    /// The label of the neighbour at a port, if there is such a port.
    pub fn neighbour(&self, port: Port) -> Option<Label> {
        const { assert!(P::SPEC.tells(Fact::Neighbours), "declare Fact::Neighbours") };
        (port < self.degree()).then(|| self.instance.label(self.wiring.follow(self.node, port).0))
    }

    /// The weight of the link at one of the node's ports.
    pub fn weight(&self, port: Port) -> i64 {
        self.instance.weights(self.config).of(self.node, self.wiring.follow(self.node, port).0)
    }

    /// The number that a real label stands for.
    pub fn value(&self, label: Label) -> i64 {
        const { assert!(P::SPEC.tells(Fact::LabelValues), "declare Fact::LabelValues") };
        self.config.value(label)
    }

    /// The label that a number stands for, or [`Label::NONE`] if no node has it.
    pub fn label_of(&self, value: i64) -> Label {
        const { assert!(P::SPEC.tells(Fact::LabelValues), "declare Fact::LabelValues") };
        self.config.label_of(value).unwrap_or(Label::NONE)
    }

    /// What the scenario forbids a program to use.
    pub(crate) fn without(&self) -> Without {
        self.config.without
    }

    /// The node's ports in the order in which a program is to number them, if they are scrambled.
    pub(crate) fn scrambled_ports(&self) -> Option<Vec<Port>> {
        if !self.config.scrambles_ports {
            return None;
        }
        let mut ports = Vec::from_iter(0..self.degree());
        Random::for_node(self.instance.seed, Stream::Ports, self.node).shuffle(&mut ports);
        Some(ports)
    }

    /// The same knowledge, for an algorithm that this one wraps and shares a declaration with.
    pub(crate) fn for_inner<Q: Protocol<Wiring = P::Wiring>>(self) -> Knowledge<'a, Q> {
        let Self { config, instance, wiring, node } = self;
        Knowledge { config, instance, wiring, node }
    }
}
