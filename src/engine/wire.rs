//! Messages in flight, and the [`Context`] that feeds them.

use super::calendar::Calendar;
use super::net::{Inlet, Net};
use super::tray::Tray;
use super::world::World;
use super::{Context, Event, Knowledge, NodeId, Port, Protocol, Rule, Stamp, Tick, Timer};
use std::cell::Cell;

/// Slots to free once the tray has overflowed, since more is likely to follow.
const ROOM_AFTER_OVERFLOW: usize = 64;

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

pub(super) struct Wire<P: Protocol, M: Mode> {
    pub world: World,
    pub net: P::Net,
    /// Timed runs: everything in flight.
    pub mail: Calendar<Envelope<P, M>>,
}

impl<P: Protocol, M: Mode> Wire<P, M> {
    /// `ROUTINE` promises [`Self::is_routine`], and leaves out what only other messages need.
    #[inline(always)]
    fn send_timed<const ROUTINE: bool>(&mut self, from: NodeId, port: Port, message: P::Message) {
        let post = &mut self.world.post;
        if !ROUTINE && !post.is_routine() && !post.prepare() {
            return;
        }
        let (to, inlet) = self.net.follow(from, port);
        let (arrival, lost) = post.route::<ROUTINE>(from, to, self.net.channel(from, port));
        post.counts.add::<P>(&message, post.now, if lost { 0 } else { arrival });
        if !lost || M::WATCHED {
            let stamp = M::pack(Stamp { number: post.sent(), sent: post.now, from, lost });
            let envelope = Envelope { to, inlet: Inlet::pack(inlet), message, stamp };
            self.mail.push::<ROUTINE>(post.now, arrival, envelope);
        }
    }

    #[inline(always)]
    fn is_routine(&self) -> bool {
        self.world.post.is_routine() && self.mail.has_free_slot()
    }

    #[inline(never)]
    fn send_timed_apart(&mut self, from: NodeId, port: Port, message: P::Message) {
        self.send_timed::<false>(from, port, message);
    }

    #[inline(always)]
    fn address(&self, from: NodeId, port: Port, message: P::Message) -> Envelope<P, M> {
        let (to, inlet) = self.net.follow(from, port);
        Envelope { to, inlet: Inlet::pack(inlet), message, stamp: M::pack(Stamp::default()) }
    }

    /// Takes a message that found the tray full, `sent` messages into a series of inputs.
    #[cold]
    #[inline(never)]
    fn spill(
        &mut self,
        overflow: &mut Vec<Envelope<P, M>>,
        sent: usize,
        from: NodeId,
        port: Port,
        message: P::Message,
    ) {
        let post = &mut self.world.post;
        if (sent + overflow.len()) as u64 >= post.allowance {
            post.refuse();
        } else {
            overflow.push(self.address(from, port, message));
        }
    }
}

/// The nodes' handle on the world, for a series of inputs. It lives in registers.
pub(super) struct Seat<'a, P: Protocol, M: Mode> {
    pub wire: &'a mut Wire<P, M>,
    pub node: NodeId,
    /// The tray has room for whatever these inputs can send.
    pub roomy: bool,
    /// Sends that took the slow way, which the event loop may want to look into.
    pub slow_sends: u64,
    pub slots: &'a [Cell<Envelope<P, M>>],
    free: std::slice::Iter<'a, Cell<Envelope<P, M>>>,
    filled_before: usize,
    overflow: &'a mut Vec<Envelope<P, M>>,
}

impl<P: Protocol, M: Mode> Seat<'_, P, M> {
    #[inline(always)]
    pub fn filled(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// In an untimed run, what the inputs send is charged to the message limit afterwards.
    #[inline(always)]
    pub fn take<T>(
        wire: &mut Wire<P, M>,
        tray: &mut Tray<Envelope<P, M>>,
        inputs: impl FnOnce(&mut Seat<P, M>) -> T,
    ) -> T {
        let Tray { slots, filled, overflow, .. } = tray;
        let filled_before = *filled;
        let slots = Cell::from_mut(&mut slots[..]).as_slice_of_cells();
        let free = if M::TIMED { [].iter() } else { slots[filled_before..].iter() };
        let mut seat = Seat {
            wire,
            node: 0,
            roomy: false,
            slow_sends: 0,
            slots,
            free,
            filled_before,
            overflow,
        };
        let result = inputs(&mut seat);
        if !M::TIMED {
            let sent = seat.filled() - filled_before;
            let post = &mut wire.world.post;
            *filled += post.charge(sent);
            if !overflow.is_empty() {
                post.charge(overflow.len());
                tray.make_room(ROOM_AFTER_OVERFLOW);
            }
        }
        result
    }
}

impl<P: Protocol, M: Mode> Context<P::Message> for Seat<'_, P, M> {
    #[inline(always)]
    fn send(&mut self, port: Port, message: P::Message) {
        // Where a node has one port, handlers are short enough for a call to matter.
        let inline = !M::WATCHED && size_of::<<P::Net as Net>::Inlet>() == 0;
        if M::TIMED && inline && self.wire.is_routine() {
            return self.wire.send_timed::<true>(self.node, port, message);
        } else if M::TIMED {
            self.slow_sends += 1;
            return self.wire.send_timed_apart(self.node, port, message);
        }
        let Some(slot) = self.free.next() else {
            assert!(!self.roomy, "a node sent more than its BURST");
            self.slow_sends += 1;
            let sent = self.slots.len() - self.filled_before;
            // A copy, or every message would be built in memory in case it came to this call.
            let message = std::hint::black_box(message);
            return self.wire.spill(self.overflow, sent, self.node, port, message);
        };
        slot.set(self.wire.address(self.node, port, message));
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
