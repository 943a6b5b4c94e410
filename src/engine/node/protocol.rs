//! What an algorithm is: one node's state machine.

use crate::engine::network::ports::Wiring;
use crate::engine::{Fields, Init, Knowledge, NodeId, Port, Rule, Spec, Tick};
use std::hash::Hash;

/// A label as a node sees it: comparable and nothing more. Greater is better, so `elect=min`
/// needs no code in any protocol.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct Label(pub(crate) u32);

impl Label {
    /// Worse than every real label.
    pub const NONE: Self = Self(0);
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Asleep,
    Candidate,
    Defeated,
    /// A bit of its own, so that the simulator sees cheaply when a node gains or loses it.
    Leader = 4,
}

/// Who a node thinks has won.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Belief {
    Nobody,
    Node(NodeId),
    /// The winners' labels. Their number and sum stand for the set, so k winners cost no memory.
    Labels {
        count: u32,
        sum: u64,
    },
}

impl Belief {
    pub fn label(label: Label) -> Self {
        Self::Nobody.and(label)
    }

    /// This belief with one more winner in it.
    pub fn and(self, label: Label) -> Self {
        let (count, sum) = match self {
            Self::Labels { count, sum } => (count, sum),
            _ => (0, 0),
        };
        Self::Labels { count: count + 1, sum: sum + u64::from(label.0) }
    }
}

/// The few characters that stand for a message, or beside a node, in the picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tag {
    Blank,
    Label(Label),
    Number(u32),
    Word(&'static str),
}

/// What travels over a link.
pub trait Message: Copy + Hash + 'static {
    fn tag(&self) -> Tag;

    /// An index into [`Spec::kinds`].
    fn kind(&self) -> usize {
        0
    }

    /// An index into [`Spec::phases`], if there are any.
    fn phase(&self) -> usize {
        0
    }

    fn describe(&self, fields: &mut Fields);
}

impl Message for Label {
    fn tag(&self) -> Tag {
        Tag::Label(*self)
    }

    fn describe(&self, fields: &mut Fields) {
        fields.label("label", *self);
    }
}

/// A protocol's own name for one of its timers.
pub type Timer = u32;

/// How a protocol uses timers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Timers {
    None,
    /// Several may run at once.
    Many,
    /// Setting one cancels the node's previous one.
    Latest,
}

/// Something still under way, which a timer may be set long enough to wait for.
pub enum Pending<'a, M> {
    Message { from: NodeId, to: NodeId, message: &'a M },
    Timer(Timer),
}

/// Everything a node can do.
pub trait Context<M> {
    fn send(&mut self, port: Port, message: M);
    /// Names the rule being applied. It costs nothing unless somebody is watching.
    fn rule(&mut self, rule: &'static Rule);
    /// A fair choice from `0..options`.
    fn choose(&mut self, options: u32) -> u32;
    fn set_timer(&mut self, after: Tick, timer: Timer);
    fn knows(&self) -> &Knowledge;
}

/// One node of an election algorithm. The animation, the experiments and the explorer all run
/// this code.
///
/// A node is born asleep. It is then handed one input at a time (a wake-up, a message or a
/// time-out) and acts only through its [`Context`]. To add an algorithm, implement this trait
/// in one file under `protocols/` and add a line to the registry there. The page, the charts and
/// the conformance tests are built from its [`Spec`].
///
/// ```
/// use hustings::engine::{network::ports::OneWayRing, *};
///
/// const SEND: Rule = Rule::new("Send", "On waking, send your label.", "{node} sends its label");
/// static SPEC: Spec = Spec { id: "greedy", rules: &[&SEND], ..Spec::on(Family::Ring) };
///
/// /// Crowns itself if its predecessor is smaller, which is not good enough.
/// #[derive(Clone, Hash)]
/// struct Greedy(Label, Role);
///
/// impl Protocol for Greedy {
///     type Message = Label;
///     type Wiring = OneWayRing;
///     const SPEC: &'static Spec = &SPEC;
///
///     fn new(init: Init, _: &Knowledge) -> Self {
///         Self(init.label, Role::Asleep)
///     }
///     fn start(&mut self, cx: &mut impl Context<Label>) {
///         cx.rule(&SEND);
///         self.1 = Role::Candidate;
///         cx.send(0, self.0);
///     }
///     fn receive(&mut self, _: Port, label: Label, _: &mut impl Context<Label>) {
///         self.1 = if label < self.0 { Role::Leader } else { Role::Defeated };
///     }
///     fn role(&self) -> Role {
///         self.1
///     }
/// }
///
/// static GREEDY: Algorithm = Algorithm::of::<Greedy>();
/// let scenario = hustings::Scenario::for_algorithm(&GREEDY, "labels=1,3,2,4")?;
/// assert_eq!(hustings::run(&scenario).problems[0].kind, "several-leaders");
/// # Ok::<(), hustings::Error>(())
/// ```
pub trait Protocol: Clone + Hash + 'static {
    type Message: Message;
    type Wiring: Wiring;
    const SPEC: &'static Spec;
    const TIMERS: Timers = Timers::None;
    /// Whether [`Self::precedence`] orders one tick's deliveries to a node.
    const ORDERS_DELIVERIES: bool = false;
    /// The most messages that one input makes a node send. Saying so only makes runs faster.
    const BURST: Option<usize> = None;

    fn new(init: Init, knows: &Knowledge) -> Self;

    /// The node wakes of its own accord. Called only while [`Self::can_start`].
    fn start(&mut self, cx: &mut impl Context<Self::Message>);

    fn receive(&mut self, port: Port, message: Self::Message, cx: &mut impl Context<Self::Message>);

    fn role(&self) -> Role;

    fn can_start(&self) -> bool {
        self.role() == Role::Asleep
    }

    /// Called only while the node still [`Self::awaits`] the timer.
    fn timeout(&mut self, _timer: Timer, _cx: &mut impl Context<Self::Message>) {}

    fn awaits(&self, _timer: Timer) -> bool {
        false
    }

    /// The node is back from a crash. By default it carries on where it stopped.
    fn recover(&mut self, _cx: &mut impl Context<Self::Message>) {}

    fn belief(&self) -> Belief {
        Belief::Nobody
    }

    /// What the node stands for, where that is not its own label.
    fn carries(&self) -> Tag {
        Tag::Blank
    }

    /// The state worth showing, beyond the label and the role.
    fn describe(&self, _sheet: &mut Fields) {}

    /// What the node keeps on the heap, if that can be much. Watch budgets its checkpoints by it.
    fn heap_bytes(&self) -> usize {
        0
    }

    /// Of one tick's deliveries to a node, higher goes first.
    fn precedence(_message: &Self::Message) -> Label {
        Label::NONE
    }

    /// The timing assumption, for the explorer: `owner`'s timer cannot expire before `pending`
    /// is over.
    fn outlasts(
        _timer: Timer,
        _owner: NodeId,
        _pending: Pending<Self::Message>,
        _knows: &Knowledge,
    ) -> bool {
        false
    }

    /// A promise to the explorer: handling this message has the same effect now as after any
    /// other inputs, and sends only messages of which that is true too.
    fn commutes(&self, _message: &Self::Message) -> bool {
        false
    }
}
