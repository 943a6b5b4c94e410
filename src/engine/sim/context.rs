//! Messages in flight, and the [`Context`] that feeds them.

use super::state::RunState;
use super::timing_wheel::TimingWheel;
use super::unit_queue::UnitQueue;
use crate::engine::network::ports::{ArrivalPort, Wiring};
use crate::engine::{Context, Event, Knowledge, NodeId, Port, Protocol, Rule, Stamp, Tick, Timer};
use std::cell::Cell;

/// Slots to free once the tray has overflowed, since more is likely to follow.
const ROOM_AFTER_OVERFLOW: usize = 64;

/// How much machinery a run needs. The rest is compiled away.
pub(in crate::engine) trait Mode: Clone + 'static {
    /// Messages may take more than a tick, or be lost.
    const TIMED: bool;
    const WATCHED: bool;
    type Stamp: Copy;

    fn pack(stamp: Stamp) -> Self::Stamp;
    fn unpack(stamp: Self::Stamp) -> Stamp;
}

#[derive(Clone)]
pub(in crate::engine) struct Unwatched<const TIMED: bool>;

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
pub(in crate::engine) struct Watched;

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

pub(in crate::engine) struct Envelope<P: Protocol, M: Mode> {
    pub to: NodeId,
    pub arrival_port: <P::Wiring as Wiring>::ArrivalPort,
    pub message: P::Message,
    pub stamp: M::Stamp,
}

impl<P: Protocol, M: Mode> Copy for Envelope<P, M> {}

impl<P: Protocol, M: Mode> Clone for Envelope<P, M> {
    fn clone(&self) -> Self {
        *self
    }
}

pub(in crate::engine) struct Transport<P: Protocol, M: Mode> {
    pub state: RunState,
    pub wiring: P::Wiring,
    /// Timed runs: everything in flight.
    pub in_flight: TimingWheel<Envelope<P, M>>,
}

impl<P: Protocol, M: Mode> Transport<P, M> {
    /// `ROUTINE` promises [`Self::is_routine`], and leaves out what only other messages need.
    #[inline(always)]
    fn send_timed<const ROUTINE: bool>(&mut self, from: NodeId, port: Port, message: P::Message) {
        let links = &mut self.state.links;
        if !ROUTINE && !links.is_routine() && !links.prepare() {
            return;
        }
        let (to, arrival_port) = self.wiring.follow(from, port);
        let (arrival, lost) = links.route::<ROUTINE>(from, to, self.wiring.channel(from, port));
        links.counts.add::<P>(&message, links.now, if lost { 0 } else { arrival });
        if !lost || M::WATCHED {
            let stamp = M::pack(Stamp { number: links.sent(), sent: links.now, from, lost });
            let envelope =
                Envelope { to, arrival_port: ArrivalPort::pack(arrival_port), message, stamp };
            self.in_flight.push::<ROUTINE>(links.now, arrival, envelope);
        }
    }

    #[inline(always)]
    fn is_routine(&self) -> bool {
        self.state.links.is_routine() && self.in_flight.has_free_slot()
    }

    #[inline(never)]
    fn send_timed_apart(&mut self, from: NodeId, port: Port, message: P::Message) {
        self.send_timed::<false>(from, port, message);
    }

    #[inline(always)]
    fn address(&self, from: NodeId, port: Port, message: P::Message) -> Envelope<P, M> {
        let (to, arrival_port) = self.wiring.follow(from, port);
        Envelope {
            to,
            arrival_port: ArrivalPort::pack(arrival_port),
            message,
            stamp: M::pack(Stamp::default()),
        }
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
        let links = &mut self.state.links;
        if (sent + overflow.len()) as u64 >= links.allowance {
            links.refuse();
        } else {
            overflow.push(self.address(from, port, message));
        }
    }
}

/// The nodes' handle on the world, for a series of inputs. It lives in registers.
pub(in crate::engine) struct SimContext<'a, P: Protocol, M: Mode> {
    pub transport: &'a mut Transport<P, M>,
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

impl<P: Protocol, M: Mode> SimContext<'_, P, M> {
    #[inline(always)]
    pub fn filled(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// In an untimed run, what the inputs send is charged to the message limit afterwards.
    #[inline(always)]
    pub fn take<T>(
        transport: &mut Transport<P, M>,
        queue: &mut UnitQueue<Envelope<P, M>>,
        inputs: impl FnOnce(&mut SimContext<P, M>) -> T,
    ) -> T {
        let UnitQueue { slots, filled, overflow, .. } = queue;
        let filled_before = *filled;
        let slots = Cell::from_mut(&mut slots[..]).as_slice_of_cells();
        let free = if M::TIMED { [].iter() } else { slots[filled_before..].iter() };
        let mut cx = SimContext {
            transport,
            node: 0,
            roomy: false,
            slow_sends: 0,
            slots,
            free,
            filled_before,
            overflow,
        };
        let result = inputs(&mut cx);
        if !M::TIMED {
            let sent = cx.filled() - filled_before;
            let links = &mut transport.state.links;
            *filled += links.charge(sent);
            if !overflow.is_empty() {
                links.charge(overflow.len());
                queue.make_room(ROOM_AFTER_OVERFLOW);
            }
        }
        result
    }
}

impl<P: Protocol, M: Mode> Context<P::Message> for SimContext<'_, P, M> {
    #[inline(always)]
    fn send(&mut self, port: Port, message: P::Message) {
        // Where a node has one port, handlers are short enough for a call to matter.
        let inline = !M::WATCHED && size_of::<<P::Wiring as Wiring>::ArrivalPort>() == 0;
        if M::TIMED && inline && self.transport.is_routine() {
            return self.transport.send_timed::<true>(self.node, port, message);
        } else if M::TIMED {
            self.slow_sends += 1;
            return self.transport.send_timed_apart(self.node, port, message);
        }
        let Some(slot) = self.free.next() else {
            assert!(!self.roomy, "a node sent more than its BURST");
            self.slow_sends += 1;
            let sent = self.slots.len() - self.filled_before;
            // A copy, or every message would be built in memory in case it came to this call.
            let message = std::hint::black_box(message);
            return self.transport.spill(self.overflow, sent, self.node, port, message);
        };
        slot.set(self.transport.address(self.node, port, message));
    }

    #[inline(always)]
    fn rule(&mut self, rule: &'static Rule) {
        if M::WATCHED {
            Event::note_rule(&mut self.transport.state.log, rule);
        }
    }

    #[inline(always)]
    fn choose(&mut self, options: u32) -> u32 {
        self.transport.state.links.toss(self.node, options)
    }

    #[inline(always)]
    fn set_timer(&mut self, after: Tick, timer: Timer) {
        self.transport.state.set_timer(self.node, after, timer);
    }

    #[inline(always)]
    fn knows(&self) -> &Knowledge {
        &self.transport.state.links.knows
    }
}
