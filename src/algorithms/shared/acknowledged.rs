//! What Refai's four algorithms share: a node that passes on the best candidate it knows, over
//! links that may fail.
//!
//! An acknowledged message is resent by a detour when its time-out expires, until the routes run
//! out. The sender chooses the whole route and the receiver acknowledges along it, so relays keep
//! no state and a failure on a detour is handled like any other. A link can fail between a
//! message and its acknowledgement, so a message can arrive twice; a node sends each step on each
//! port only once, which makes the second copy harmless.

use crate::engine::network::ports::Wiring;
use crate::engine::*;
use std::hash::Hash;
use std::marker::PhantomData;

pub const ACKNOWLEDGE: Rule = Rule::new(
    "Acknowledge",
    "Acknowledge a message that asks for it, along the route by which it came.",
    "{node} acknowledges it",
);
pub const SETTLE: Rule = Rule::new(
    "Settle",
    "On an acknowledgement, stop waiting for it.",
    "{node} gets its acknowledgement",
);
pub const DETOUR: Rule = Rule::new(
    "Detour",
    "On a time-out, send the message again by the next detour.",
    "{node} has no acknowledgement, and tries a detour",
);
pub const RELAY: Rule = Rule::new(
    "Relay",
    "Pass a message on a detour along its route.",
    "{node} relays a message on a detour",
);
pub const GIVE_UP: Rule = Rule::new(
    "Give up",
    "When no detour is left, give that message up.",
    "{node} has no detour left, and gives up",
);

/// In the order that [`Parcel::kind`] gives.
pub const KINDS: &[Kind] = &[
    Kind::ELECTION,
    Kind::LEADER,
    Kind::new("acknowledgement", Look::Reply),
    Kind::new("detour", Look::Detour),
];

/// What a message is for. Each plan numbers its own; the last is always the leader's broadcast.
pub type Step = u8;
pub const LEADER: Step = 3;

/// The ports that a message leaves by, hop after hop.
pub type Route = smallvec::SmallVec<[u8; 9]>;

/// One algorithm's phases, for one node.
pub trait Plan: Clone + Hash + 'static {
    type Wiring: Wiring;
    const SPEC: &'static Spec;
    const TIES: Ties;
    /// The steps that are acknowledged, as bits.
    const ACKNOWLEDGED: u8;

    fn new(init: Init, knows: &Knowledge) -> Self;
    fn detect<C: Context<Parcel>>(&mut self, out: &mut Outbox<C, Self>);
    /// Handles a message that its sender sent by port `heading`.
    fn handle<C: Context<Parcel>>(&mut self, step: Step, heading: Port, out: &mut Outbox<C, Self>);
    fn phase(step: Step, heading: Port) -> u8;
    /// The port that leads back.
    fn opposite(port: u8) -> u8;
    /// The `attempt`th way round the link at `port`, from 1.
    fn detour(port: u8, attempt: u8, degree: u8) -> Option<Route>;
    fn describe(&self, fields: &mut Fields);
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Candidate {
    label: Label,
    address: NodeId,
}

#[derive(Clone, Copy, Hash)]
pub struct Parcel {
    best: Candidate,
    /// The sender, on a message that is to be acknowledged.
    origin: NodeId,
    errand: Errand,
    phase: u8,
    /// Hops still to make after this one.
    hops_left: u8,
    is_acknowledgement: bool,
}

/// One try at sending one step through one port. It doubles as the name of its timer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Errand {
    step: Step,
    port: u8,
    attempt: u8,
}

impl Errand {
    fn timer(self) -> Timer {
        u32::from_le_bytes([self.step, self.port, self.attempt, 0])
    }

    fn of(timer: Timer) -> Self {
        let [step, port, attempt, _] = timer.to_le_bytes();
        Self { step, port, attempt }
    }
}

impl Message for Parcel {
    fn tag(&self) -> Tag {
        match self.best.label {
            _ if self.is_acknowledgement => Tag::Word("ack"),
            Label::NONE => Tag::Word("!"),
            label => Tag::Label(label),
        }
    }

    #[inline]
    fn kind(&self) -> usize {
        match self.errand {
            _ if self.is_acknowledgement => 2,
            Errand { attempt: 1.., .. } => 3,
            Errand { step, .. } => usize::from(step == LEADER),
        }
    }

    fn phase(&self) -> usize {
        self.phase.into()
    }

    fn describe(&self, fields: &mut Fields) {
        if self.best.label != Label::NONE {
            fields.label("best label", self.best.label).number("held by node", self.best.address);
        }
        if self.errand.attempt > 0 {
            fields.number("detour", self.errand.attempt.into()).number("of node", self.origin);
            fields.number("hops left", self.hops_left.into());
        }
    }
}

const NOBODY: Candidate = Candidate { label: Label::NONE, address: 0 };

/// What a node keeps, whatever its plan.
#[derive(Clone, Hash)]
struct Desk {
    best: Candidate,
    address: NodeId,
    degree: u8,
    role: Role,
    informed: bool,
    /// For each step, the ports that it has been sent by, and those still unacknowledged.
    sent: [u32; 4],
    unacknowledged: [u32; 4],
}

/// A plan's means of acting.
pub struct Outbox<'a, C, P> {
    desk: &'a mut Desk,
    cx: &'a mut C,
    plan: PhantomData<P>,
}

impl<C: Context<Parcel>, P: Plan> Outbox<'_, C, P> {
    pub fn rule(&mut self, rule: &'static Rule) {
        self.cx.rule(rule);
    }

    pub fn address(&self) -> NodeId {
        self.desk.address
    }

    pub fn degree(&self) -> u32 {
        self.desk.degree.into()
    }

    pub fn has_sent(&self, step: Step, port: Port) -> bool {
        self.desk.sent[usize::from(step)] >> port & 1 == 1
    }

    /// Sends the best candidate by each of `ports` (as bits) that has not had this step yet,
    /// under `rule`. Says whether there was any.
    #[inline]
    pub fn send(&mut self, rule: &'static Rule, step: Step, ports: u32) -> bool {
        let sent = &mut self.desk.sent[usize::from(step)];
        let fresh = ports & !*sent;
        *sent |= fresh;
        if fresh != 0 {
            self.rule(rule);
            self.send_all(step, fresh);
        }
        fresh != 0
    }

    #[inline(never)]
    fn send_all(&mut self, step: Step, mut ports: u32) {
        if P::ACKNOWLEDGED >> step & 1 == 1 {
            self.desk.unacknowledged[usize::from(step)] |= ports;
        }
        while ports != 0 {
            let port = ports.trailing_zeros() as u8;
            ports &= ports - 1;
            self.dispatch(Errand { step, port, attempt: 0 }, port, 1);
        }
    }

    #[inline(always)]
    fn dispatch(&mut self, errand: Errand, first_port: u8, hops: u8) {
        let acknowledged = P::ACKNOWLEDGED >> errand.step & 1 == 1;
        let parcel = Parcel {
            best: self.desk.best,
            origin: if acknowledged { self.desk.address } else { 0 },
            errand,
            phase: P::phase(errand.step, errand.port.into()),
            hops_left: hops - 1,
            is_acknowledgement: false,
        };
        self.cx.send(first_port.into(), parcel);
        if acknowledged {
            let round_trip = 2 * Tick::from(hops) * self.cx.knows().delay_bound();
            self.cx.set_timer(round_trip, errand.timer());
        }
    }

    /// Takes the best candidate known for the leader. Says whether that is news.
    pub fn conclude(&mut self) -> bool {
        let desk = &mut *self.desk;
        let won = desk.best.address == desk.address && desk.best.label != Label::NONE;
        desk.role = if won { Role::Leader } else { Role::Defeated };
        !std::mem::replace(&mut desk.informed, true)
    }
}

/// A node that follows plan `P`.
#[derive(Clone, Hash)]
pub struct Couriered<P> {
    plan: P,
    desk: Desk,
}

impl<P: Plan> Couriered<P> {
    /// Sends a parcel, or its acknowledgement, one hop further along its detour.
    #[cold]
    fn relay(&self, mut parcel: Parcel, cx: &mut impl Context<Parcel>) {
        let Errand { port, attempt, .. } = parcel.errand;
        let route = P::detour(port, attempt, self.desk.degree).expect("its sender had this route");
        if parcel.hops_left == 0 {
            parcel.hops_left = route.len() as u8;
        }
        parcel.hops_left -= 1;
        let left = usize::from(parcel.hops_left);
        let port = match parcel.is_acknowledgement {
            true => P::opposite(route[left]),
            false => route[route.len() - 1 - left],
        };
        cx.send(port.into(), parcel);
    }

    #[inline(always)]
    fn hear(&mut self, candidate: Candidate) {
        let desk = &mut self.desk;
        let merit = |candidate: Candidate| (candidate.label, P::TIES.merit(candidate.address));
        if desk.role == Role::Asleep {
            desk.role = if desk.best == NOBODY { Role::Defeated } else { Role::Candidate };
        }
        // Labels nearly always differ, and that comparison is much the cheaper.
        if candidate.label >= desk.best.label && merit(candidate) > merit(desk.best) {
            (desk.best, desk.role) = (candidate, Role::Defeated);
        }
    }
}

impl<P: Plan> Protocol for Couriered<P> {
    type Message = Parcel;
    type Wiring = P::Wiring;
    const SPEC: &'static Spec = P::SPEC;
    const TIMERS: Timers = if P::ACKNOWLEDGED == 0 { Timers::None } else { Timers::Many };

    fn new(init: Init, knows: &Knowledge) -> Self {
        let Init { label, address, degree } = init;
        let desk = Desk {
            best: if label == Label::NONE { NOBODY } else { Candidate { label, address } },
            address,
            degree: degree as u8,
            role: Role::Asleep,
            informed: false,
            sent: [0; 4],
            unacknowledged: [0; 4],
        };
        Self { plan: P::new(init, knows), desk }
    }

    fn start(&mut self, cx: &mut impl Context<Parcel>) {
        self.desk.role = Role::Candidate;
        self.plan.detect(&mut Outbox { desk: &mut self.desk, cx, plan: PhantomData });
    }

    #[inline]
    fn receive(&mut self, port: Port, parcel: Parcel, cx: &mut impl Context<Parcel>) {
        let Errand { step, port: heading, attempt } = parcel.errand;
        if P::ACKNOWLEDGED != 0 && parcel.hops_left > 0 {
            cx.rule(&RELAY);
            return self.relay(parcel, cx);
        }
        if P::ACKNOWLEDGED != 0 && parcel.is_acknowledgement {
            self.desk.unacknowledged[usize::from(step)] &= !(1 << heading);
            return cx.rule(&SETTLE);
        }
        self.hear(parcel.best);
        let mut out = Outbox { desk: &mut self.desk, cx, plan: PhantomData };
        self.plan.handle(step, heading.into(), &mut out);
        if P::ACKNOWLEDGED >> step & 1 == 1 {
            cx.rule(&ACKNOWLEDGE);
            let receipt = Parcel { best: NOBODY, is_acknowledgement: true, ..parcel };
            if attempt == 0 { cx.send(port, receipt) } else { self.relay(receipt, cx) }
        }
    }

    #[cold]
    fn timeout(&mut self, timer: Timer, cx: &mut impl Context<Parcel>) {
        let failed = Errand::of(timer);
        let errand = Errand { attempt: failed.attempt + 1, ..failed };
        let Some(route) = P::detour(errand.port, errand.attempt, self.desk.degree) else {
            self.desk.unacknowledged[usize::from(errand.step)] &= !(1 << errand.port);
            return cx.rule(&GIVE_UP);
        };
        cx.rule(&DETOUR);
        let mut out = Outbox::<_, P> { desk: &mut self.desk, cx, plan: PhantomData };
        out.dispatch(errand, route[0], route.len() as u8);
    }

    #[inline(always)]
    fn awaits(&self, timer: Timer) -> bool {
        let Errand { step, port, .. } = Errand::of(timer);
        self.desk.unacknowledged[usize::from(step)] >> port & 1 == 1
    }

    fn role(&self) -> Role {
        self.desk.role
    }

    fn belief(&self) -> Belief {
        if self.desk.informed { Belief::Node(self.desk.best.address) } else { Belief::Nobody }
    }

    fn describe(&self, fields: &mut Fields) {
        fields.label("best label seen", self.desk.best.label);
        self.plan.describe(fields);
        if P::ACKNOWLEDGED != 0 {
            let waiting = self.desk.unacknowledged.iter().map(|ports| ports.count_ones()).sum();
            fields.number("acknowledgements awaited", waiting);
        }
    }

    /// A time-out covers the round trip of its own message.
    fn outlasts(timer: Timer, owner: NodeId, pending: Pending<Parcel>, _: &Knowledge) -> bool {
        matches!(pending, Pending::Message { message, .. }
            if message.origin == owner && message.errand.timer() == timer)
    }

    fn commutes(&self, parcel: &Parcel) -> bool {
        parcel.is_acknowledgement
    }
}
