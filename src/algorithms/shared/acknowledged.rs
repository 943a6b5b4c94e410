//! Messages that survive a failed link, for Refai's four algorithms.
//!
//! A message that is not acknowledged in time is sent again by a detour, until the detours run
//! out. The sender chooses the whole route and the receiver acknowledges along it, so relays keep
//! no state and a failure on a detour is handled like any other. A link can fail between a
//! message and its acknowledgement, so a message can arrive twice.

use crate::author::*;

pub const ACKNOWLEDGE: Rule = rule(
    "Acknowledge",
    "Acknowledge a message that asks for it, along the route by which it came.",
    "{node} sends an acknowledgement",
);
pub const SETTLE: Rule = rule(
    "Settle",
    "On an _acknowledgement_, stop waiting for it.",
    "{node} gets its acknowledgement",
);
pub const DETOUR: Rule = rule(
    "Detour",
    "On a _time-out_, send the message again by the next _detour_.",
    "{node} has no acknowledgement, and tries a detour",
)
.when(Config::may_miss_an_answer);
pub const RELAY: Rule = rule(
    "Relay",
    "A message that is on a _detour_: pass it on along its route.",
    "{node} passes on a message that is on a detour",
)
.when(Config::may_miss_an_answer);
pub const GIVE_UP: Rule = rule(
    "Give up",
    "When no _detour_ is left, give that message up.",
    "{node} has no detour left, and gives up",
)
.when(may_block_every_detour);

/// One failed link always leaves a detour, except between two nodes that are alone.
fn may_block_every_detour(config: &Config) -> bool {
    let cuts = config.faults.iter().filter(|fault| fault.target.ends().is_some()).count();
    let is_one_cut = cuts == config.faults.len() && cuts + config.random_faults as usize == 1;
    let is_all_else_well = config.loss == 0 && config.slow.is_empty() && config.schedule.is_empty();
    config.may_miss_an_answer() && !(is_one_cut && is_all_else_well && config.nodes() > 2)
}

/// In the order that [`Packet::kind`] gives.
pub const KINDS: &[Kind] = &[
    Kind::ELECTION,
    Kind::LEADER,
    Kind::new("acknowledgement", Look::Reply),
    Kind::new("detour", Look::Detour),
];

/// Every message has its step. One with a candidate has its label and address, and one on a detour
/// or an acknowledgement has its port, the detour's number and the hops left.
pub fn bits(kind: usize, widths: Widths, _: &Config) -> u32 {
    let candidate = widths.label + widths.number;
    let route = 3 * widths.number;
    2 + [candidate, candidate, route, candidate + route][kind]
}

/// What a message is for. Each algorithm numbers its own; the last is always the leader's broadcast.
pub type Step = u8;
pub const LEADER: Step = 3;

pub const ONE_FAILING_LINK: Assumption =
    Assumption::new("that at most one link fails", assumptions::at_most_failing_links::<1>);

/// The ports that a message leaves by, hop after hop.
pub type Route = smallvec::SmallVec<[u8; 9]>;

/// What an algorithm says about its packets.
pub trait Routes: Protocol<Message = Packet> {
    /// The steps that are acknowledged, as bits.
    const ACKNOWLEDGED: u8;
    const TIES: Ties;

    /// The phase of a step that is sent by `port`.
    fn phase(step: Step, port: Port) -> u8;
    /// The port that leads back.
    fn opposite(port: u8) -> u8;
    /// The `number`th way round the link at `port`, from 1.
    fn detour(port: u8, number: u8, degree: u8) -> Option<Route>;
    /// The longest that one hop can take. Only an algorithm that acknowledges is asked.
    fn delay_bound(knows: Knowledge<Self>) -> Tick;
}

/// A time-out covers the round trip of its own message, and an acknowledgement changes nothing else.
pub const fn hints<P: Routes>() -> Hints<P> {
    Hints {
        outlasts: |_, timer, owner, pending| {
            matches!(pending, Pending::Message { message, .. }
                if message.origin == owner && message.attempt.timer() == timer)
        },
        commutes: |packet| packet.is_acknowledgement,
        finite_state: true,
        ..Hints::NONE
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Candidate {
    pub label: Label,
    pub address: NodeId,
}

impl Candidate {
    pub const NOBODY: Self = Self { label: Label::NONE, address: 0 };
}

/// One try at sending one step through one port.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Attempt {
    pub step: Step,
    pub port: u8,
    /// 0 for the link itself.
    pub detour: u8,
}

impl Attempt {
    fn timer(self) -> Timer {
        Timer { slot: u16::from(self.port) << 2 | u16::from(self.step), note: self.detour.into() }
    }

    fn of(Timer { slot, note }: Timer) -> Self {
        Self { step: slot as u8 & 3, port: (slot >> 2) as u8, detour: note as u8 }
    }

    fn is_acknowledged<P: Routes>(self) -> bool {
        P::ACKNOWLEDGED >> self.step & 1 == 1
    }
}

#[derive(Clone, Copy, Hash)]
pub struct Packet {
    pub best: Candidate,
    pub attempt: Attempt,
    /// The sender, on a message that is to be acknowledged.
    origin: NodeId,
    phase: u8,
    /// Hops still to make after this one.
    hops_left: u8,
    is_acknowledgement: bool,
}

impl Message for Packet {
    fn tag(&self) -> Tag {
        match self.best.label {
            _ if self.is_acknowledgement => Tag::Word("ack"),
            Label::NONE => Tag::Word("!"),
            label => Tag::Label(label),
        }
    }

    fn kind(&self) -> usize {
        match self.attempt {
            _ if self.is_acknowledgement => 2,
            Attempt { detour: 1.., .. } => 3,
            Attempt { step, .. } => usize::from(step == LEADER),
        }
    }

    fn phase(&self) -> usize {
        self.phase.into()
    }

    fn describe(&self, fields: &mut Fields) {
        if self.best.label != Label::NONE {
            fields.label("best label", self.best.label).place("its node is at", self.best.address);
        }
        if self.attempt.detour > 0 {
            fields
                .number("detour", self.attempt.detour.into())
                .place("its sender is at", self.origin);
            fields.number("hops left", self.hops_left.into());
        }
    }
}

/// Sends `best` by `first_port`, on a route of `hops` links, and waits for it if need be.
pub fn send<P: Routes>(
    best: Candidate,
    attempt: Attempt,
    (first_port, hops): (u8, u8),
    cx: &mut impl Context<P>,
) {
    let acknowledged = attempt.is_acknowledged::<P>();
    let packet = Packet {
        best,
        attempt,
        origin: if acknowledged { cx.knows().address() } else { 0 },
        phase: P::phase(attempt.step, attempt.port.into()),
        hops_left: hops - 1,
        is_acknowledgement: false,
    };
    cx.send(first_port.into(), packet);
    if acknowledged {
        cx.set_timer(attempt.timer(), 2 * Tick::from(hops) * P::delay_bound(cx.knows()));
    }
}

/// Deals with a packet on a detour, or an acknowledgement. Says whether it was either.
pub fn intercept<P: Routes>(packet: Packet, cx: &mut impl Context<P>) -> bool {
    if P::ACKNOWLEDGED == 0 {
        return false;
    }
    if packet.hops_left > 0 {
        cx.rule(&RELAY);
        relay(packet, cx);
    } else if packet.is_acknowledgement {
        cx.rule(&SETTLE);
        cx.cancel_timer(packet.attempt.timer().slot);
    }
    packet.hops_left > 0 || packet.is_acknowledgement
}

/// Acknowledges a packet that has arrived by `from`, if it asks for that.
pub fn acknowledge<P: Routes>(from: Port, packet: Packet, cx: &mut impl Context<P>) {
    if packet.attempt.is_acknowledged::<P>() {
        cx.rule(&ACKNOWLEDGE);
        let reply = Packet { best: Candidate::NOBODY, is_acknowledgement: true, ..packet };
        if packet.attempt.detour == 0 { cx.send(from, reply) } else { relay(reply, cx) }
    }
}

/// Tries the next detour for the attempt whose timer has expired.
pub fn retry<P: Routes>(best: Candidate, timer: Timer, cx: &mut impl Context<P>) {
    let failed = Attempt::of(timer);
    let attempt = Attempt { detour: failed.detour + 1, ..failed };
    let Some(route) = P::detour(attempt.port, attempt.detour, cx.knows().degree() as u8) else {
        return cx.rule(&GIVE_UP);
    };
    cx.rule(&DETOUR);
    send(best, attempt, (route[0], route.len() as u8), cx);
}

/// Sends a packet, or its acknowledgement, one hop further along its detour.
fn relay<P: Routes>(mut packet: Packet, cx: &mut impl Context<P>) {
    let Attempt { port, detour, .. } = packet.attempt;
    let route = P::detour(port, detour, cx.knows().degree() as u8);
    let route = route.expect("its sender had this route");
    if packet.hops_left == 0 {
        packet.hops_left = route.len() as u8;
    }
    packet.hops_left -= 1;
    let left = usize::from(packet.hops_left);
    let port = if packet.is_acknowledgement {
        P::opposite(route[left])
    } else {
        route[route.len() - 1 - left]
    };
    cx.send(port.into(), packet);
}
