//! Messages in flight and timers that are running, and the [`Context`] that feeds them.

use super::calendar::Calendar;
use super::net::{Inlet, Net};
use super::post::Post;
use super::{
    Context, Event, Knowledge, Label, Message, NodeId, Port, Protocol, Rule, Stamp, Tick, Timer,
    Timers,
};

/// How much machinery a run needs. The rest is compiled away.
pub(super) trait Mode: Clone + 'static {
    /// Messages may take more than a tick, or be lost.
    const TIMED: bool;
    const WATCHED: bool;
    type Stamp: Copy;

    fn pack(stamp: Stamp) -> Self::Stamp;
    fn unpack(stamp: Self::Stamp) -> Stamp;
}

#[derive(Clone)]
pub(super) struct Unwatched<const TIMED: bool>;

impl<const TIMED: bool> Mode for Unwatched<TIMED> {
    const TIMED: bool = TIMED;
    const WATCHED: bool = false;
    type Stamp = ();

    fn pack(_: Stamp) {}

    fn unpack((): ()) -> Stamp {
        Stamp::default()
    }
}

#[derive(Clone)]
pub(super) struct Watched;

impl Mode for Watched {
    const TIMED: bool = true;
    const WATCHED: bool = true;
    type Stamp = Stamp;

    fn pack(stamp: Stamp) -> Stamp {
        stamp
    }

    fn unpack(stamp: Stamp) -> Stamp {
        stamp
    }
}

pub(super) struct Envelope<P: Protocol, M: Mode> {
    pub to: NodeId,
    pub inlet: <P::Net as Net>::Inlet,
    pub message: P::Message,
    pub stamp: M::Stamp,
}

impl<P: Protocol, M: Mode> Copy for Envelope<P, M> {}

impl<P: Protocol, M: Mode> Clone for Envelope<P, M> {
    fn clone(&self) -> Self {
        *self
    }
}

#[derive(Clone, Copy)]
pub(super) struct Alarm {
    pub node: NodeId,
    pub timer: Timer,
    pub number: u64,
}

#[derive(Clone)]
pub(super) struct Wire<P: Protocol, M: Mode> {
    pub net: P::Net,
    pub post: Post,
    /// Untimed runs: what arrives in the next tick.
    pub outbox: Vec<Envelope<P, M>>,
    /// Timed runs: everything in flight.
    pub mail: Calendar<Envelope<P, M>>,
    pub alarms: Calendar<Alarm>,
    /// With [`Timers::Latest`], the number of each node's live timer.
    pub live_timers: Vec<u64>,
    pub log: Vec<Event>,
}

impl<P: Protocol, M: Mode> Wire<P, M> {
    #[inline(always)]
    fn send(&mut self, from: NodeId, port: Port, message: P::Message) {
        let post = &mut self.post;
        if post.allowance == 0 {
            post.cut_short = true;
            return;
        }
        post.allowance -= 1;
        if message.kind() != 0 {
            post.counts.by_kind[message.kind()] += 1;
        }
        let (to, inlet) = self.net.follow(from, port);
        let (arrival, lost) = match M::TIMED {
            true => post.route(from, to, self.net.channel(from, port)),
            false => (post.now + 1, false),
        };
        if !P::SPEC.phases.is_empty() {
            let phase = &mut post.counts.by_phase[message.phase()];
            phase.messages += 1;
            phase.first = phase.first.min(post.now);
            phase.last = phase.last.max(if lost { 0 } else { arrival });
        }
        let stamp = M::pack(Stamp { number: post.sent(), sent: post.now, from, lost });
        let envelope = Envelope { to, inlet: Inlet::pack(inlet), message, stamp };
        if !M::TIMED {
            self.outbox.push(envelope);
        } else if !lost || M::WATCHED {
            self.mail.push(post.now, arrival, envelope);
        }
    }

    /// One copy of [`Self::send`] for the modes in which it is long.
    #[inline]
    fn send_timed(&mut self, from: NodeId, port: Port, message: P::Message) {
        self.send(from, port, message);
    }
}

/// One node's handle on the world, for the length of one input.
pub(super) struct Seat<'a, P: Protocol, M: Mode> {
    pub wire: &'a mut Wire<P, M>,
    pub node: NodeId,
}

impl<P: Protocol, M: Mode> Context<P::Message> for Seat<'_, P, M> {
    #[inline(always)]
    fn send(&mut self, port: Port, message: P::Message) {
        match M::TIMED {
            true => self.wire.send_timed(self.node, port, message),
            false => self.wire.send(self.node, port, message),
        }
    }

    #[inline(always)]
    fn rule(&mut self, rule: &'static Rule) {
        if M::WATCHED {
            Event::note_rule(&mut self.wire.log, rule);
        }
    }

    #[inline]
    fn choose(&mut self, options: u32) -> u32 {
        self.wire.post.toss(self.node, options)
    }

    #[inline]
    fn set_timer(&mut self, after: Tick, timer: Timer) {
        let Wire { post, alarms, live_timers, .. } = self.wire;
        let expiry = post.expiry(after);
        alarms.push(post.now, expiry, Alarm { node: self.node, timer, number: post.timers_set });
        if P::TIMERS == Timers::Latest {
            live_timers[self.node as usize] = post.timers_set;
        }
    }

    #[inline(always)]
    fn knows(&self) -> &Knowledge {
        &self.wire.post.knows
    }
}

/// Puts one tick's deliveries to each node in the order that the protocol declares.
#[derive(Clone, Default)]
pub(super) struct Usher {
    /// For each node, where its latest delivery lies; stale entries are found out by `earlier`.
    latest: Vec<u32>,
    /// For each delivery of this tick: its place, and the one before it to the same node.
    earlier: Vec<(u32, u32)>,
}

impl Usher {
    const NONE: u32 = u32::MAX;

    pub fn for_nodes(nodes: u32) -> Self {
        Self { latest: vec![Self::NONE; nodes as usize], earlier: Vec::new() }
    }

    pub fn enrol(&mut self, places: impl Iterator<Item = u32>) {
        self.earlier.clear();
        self.earlier.extend(places.map(|place| (place, Self::NONE)));
    }

    /// An insertion sort within each node's chain, which never reorders a FIFO link.
    pub fn order<P: Protocol, M: Mode>(&mut self, envelopes: &mut [Envelope<P, M>], fifo: bool) {
        let rank = |envelope: &Envelope<P, M>| -> Label { P::precedence(&envelope.message) };
        for at in 0..self.earlier.len() {
            let mut place = self.earlier[at].0 as usize;
            let arriving = envelopes[place];
            // Only a watched run keeps lost messages, and it must order the rest the same.
            if M::unpack(arriving.stamp).lost {
                continue;
            }
            let mut before = std::mem::replace(&mut self.latest[arriving.to as usize], at as u32);
            let stale = before as usize >= at || {
                let other = &envelopes[self.earlier[before as usize].0 as usize];
                other.to != arriving.to || M::unpack(other.stamp).lost
            };
            if stale {
                continue;
            }
            self.earlier[at].1 = before;
            while let Some(&(ahead, further)) = self.earlier.get(before as usize) {
                let other = &envelopes[ahead as usize];
                if rank(other) >= rank(&arriving)
                    || (fifo && other.inlet.port() == arriving.inlet.port())
                {
                    break;
                }
                envelopes.swap(place, ahead as usize);
                (place, before) = (ahead as usize, further);
            }
        }
    }
}
