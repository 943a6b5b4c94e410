//! Messages in flight, and the [`Context`] that feeds them.

use super::calendar::Calendar;
use super::net::{Inlet, Net};
use super::world::World;
use super::{Context, Event, Knowledge, NodeId, Port, Protocol, Rule, Stamp, Tick, Timer};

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

/// One tick's messages in an untimed run. The slots past `filled` hold stale copies, so that
/// sending is one comparison and one store. It never has more slots than the message limit has
/// left, and is charged to the limit only when the tick ends.
pub(super) struct Tray<E> {
    pub slots: Vec<E>,
    pub filled: usize,
}

impl<E> Tray<E> {
    pub const EMPTY: Self = Self { slots: Vec::new(), filled: 0 };

    #[inline(always)]
    pub fn limit_to(&mut self, allowance: u64) {
        if self.slots.len() as u64 > allowance {
            self.slots.truncate(allowance as usize);
        }
    }
}

pub(super) struct Wire<P: Protocol, M: Mode> {
    pub world: World,
    pub net: P::Net,
    /// Timed runs: everything in flight.
    pub mail: Calendar<Envelope<P, M>>,
    /// Untimed runs: what the tray had no room for.
    pub overflow: Vec<Envelope<P, M>>,
}

impl<P: Protocol, M: Mode> Wire<P, M> {
    #[inline(always)]
    fn send_timed(&mut self, from: NodeId, port: Port, message: P::Message) {
        let post = &mut self.world.post;
        if post.allowance == 0 {
            post.cut_short = true;
            return;
        }
        post.allowance -= 1;
        let (to, inlet) = self.net.follow(from, port);
        let (arrival, lost) = post.route(from, to, self.net.channel(from, port));
        post.count::<P>(&message, if lost { 0 } else { arrival });
        if !lost || M::WATCHED {
            let stamp = M::pack(Stamp { number: post.sent(), sent: post.now, from, lost });
            let envelope = Envelope { to, inlet: Inlet::pack(inlet), message, stamp };
            self.mail.push(post.now, arrival, envelope);
        }
    }

    #[inline(never)]
    fn send_timed_apart(&mut self, from: NodeId, port: Port, message: P::Message) {
        self.send_timed(from, port, message);
    }

    #[inline(always)]
    fn address(&self, from: NodeId, port: Port, message: P::Message) -> Envelope<P, M> {
        let (to, inlet) = self.net.follow(from, port);
        Envelope { to, inlet: Inlet::pack(inlet), message, stamp: M::pack(Stamp::default()) }
    }

    /// Takes a message that found the tray full.
    #[cold]
    #[inline(never)]
    fn spill(&mut self, filled: usize, from: NodeId, port: Port, message: P::Message) {
        let envelope = self.address(from, port, message);
        let post = &mut self.world.post;
        if (filled + self.overflow.len()) as u64 == post.allowance {
            post.cut_short = true;
        } else {
            post.count::<P>(&message, post.now + 1);
            self.overflow.push(envelope);
        }
    }

    #[cold]
    #[inline(never)]
    fn enlarge(&mut self, tray: &mut Tray<Envelope<P, M>>) {
        let (post, filler) = (&self.world.post, self.overflow[0]);
        // Most runs open with a message from each node; doubling up to that would waste memory.
        if tray.filled == 0 && post.now == 0 && post.setup.everyone_starts() {
            tray.slots.reserve_exact(post.setup.nodes() as usize);
        }
        tray.filled += self.overflow.len();
        tray.slots.append(&mut self.overflow);
        tray.slots.resize(tray.slots.capacity(), filler);
        tray.limit_to(post.allowance);
    }
}

/// The nodes' handle on the world, for a series of inputs. It lives in registers.
pub(super) struct Seat<'a, P: Protocol, M: Mode> {
    pub wire: &'a mut Wire<P, M>,
    pub node: NodeId,
    slots: &'a mut [Envelope<P, M>],
    filled: usize,
}

impl<P: Protocol, M: Mode> Seat<'_, P, M> {
    #[inline(always)]
    pub fn take<T>(
        wire: &mut Wire<P, M>,
        tray: &mut Tray<Envelope<P, M>>,
        inputs: impl FnOnce(&mut Seat<P, M>) -> T,
    ) -> T {
        if M::TIMED {
            return inputs(&mut Seat { wire, node: 0, slots: &mut [], filled: 0 });
        }
        let mut seat = Seat { wire, node: 0, slots: &mut tray.slots, filled: tray.filled };
        let result = inputs(&mut seat);
        tray.filled = seat.filled;
        if !wire.overflow.is_empty() {
            wire.enlarge(tray);
        }
        result
    }
}

impl<P: Protocol, M: Mode> Context<P::Message> for Seat<'_, P, M> {
    #[inline(always)]
    fn send(&mut self, port: Port, message: P::Message) {
        // Where a node has one port, handlers are short enough for a call to matter.
        if M::TIMED && !M::WATCHED && size_of::<<P::Net as Net>::Inlet>() == 0 {
            return self.wire.send_timed(self.node, port, message);
        } else if M::TIMED {
            return self.wire.send_timed_apart(self.node, port, message);
        }
        let Some(slot) = self.slots.get_mut(self.filled) else {
            return self.wire.spill(self.filled, self.node, port, message);
        };
        *slot = self.wire.address(self.node, port, message);
        self.filled += 1;
        let post = &mut self.wire.world.post;
        post.count::<P>(&message, post.now + 1);
    }

    #[inline(always)]
    fn rule(&mut self, rule: &'static Rule) {
        if M::WATCHED {
            Event::note_rule(&mut self.wire.world.log, rule);
        }
    }

    #[inline(always)]
    fn choose(&mut self, options: u32) -> u32 {
        self.wire.world.post.toss(self.node, options)
    }

    #[inline(always)]
    fn set_timer(&mut self, after: Tick, timer: Timer) {
        self.wire.world.set_timer(self.node, after, timer);
    }

    #[inline(always)]
    fn knows(&self) -> &Knowledge {
        &self.wire.world.post.knows
    }
}
