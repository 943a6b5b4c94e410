//! Wake-ups and deliveries on a ring whose links only delay messages. Most ticks hold one message
//! there, so the loop goes on from tick to tick. Like the unit loop, it makes no call.

use super::context::{Batch, Nodes, Outbox, Sender};
use super::event::Stamp;
use super::links::RoutineLinks;
use super::mode::{Envelope, Mode};
use super::state::RunState;
use super::timing_wheel::{Cursor, TimingWheel};
use crate::engine::ids::{NodeId, Port, Tick};
use crate::engine::network::ports::Ports;
use crate::engine::node::protocol::Protocol;
use std::ops::Range;

/// The messages that each input is sure to be able to send.
pub const ROOM: usize = 8;

/// Sends with delays that are already drawn, into slots that already exist. The last delay is a
/// spare: if it is used, there may have been too few.
///
/// Wake-ups at tick 0 have a type of their own. That leaves each handler with one caller, so it is
/// inlined.
struct RoutineOutbox<'a, P: Protocol, M: Mode, const AT_START: bool> {
    wheel: Cursor<'a, Envelope<P, M>>,
    links: RoutineLinks<'a>,
    now: Tick,
}

impl<P: Protocol, M: Mode, const AT_START: bool> RoutineOutbox<'_, P, M, AT_START> {
    fn has_room(&self) -> bool {
        self.links.left() > ROOM
    }
}

impl<P: Protocol, M: Mode, const AT_START: bool> Outbox<P> for RoutineOutbox<'_, P, M, AT_START> {
    type Mode = M;

    #[inline(always)]
    fn send(&mut self, sender: &mut Sender<P>, port: Port, message: P::Message) {
        let now = if AT_START { 0 } else { self.now };
        let channel = sender.wiring.channel(sender.node, port);
        let Some(arrival) = self.links.send(now, channel) else { return };
        sender.hold(&message);
        sender.run.counts.add_with_room::<P>(&message, now, arrival);
        let end = sender.wiring.follow(sender.node, port);
        self.wheel.push(arrival, Envelope::new(end, message, Stamp::default()));
    }
}

/// Wakes these nodes at tick 0, while there is room. The wheel must have a free slot for each delay in `links`.
/// Gives the number of delays that are left, too.
#[inline(never)]
pub fn wake_batch<P: Protocol, M: Mode>(
    (protocol, wiring): (&P, &P::Wiring),
    states: &mut [P::Node],
    run: &mut RunState,
    wheel: &mut TimingWheel<Envelope<P, M>>,
    links: RoutineLinks,
    next: Range<NodeId>,
) -> (Batch, usize) {
    let mut outbox = RoutineOutbox::<P, M, true> { wheel: wheel.cursor(), links, now: 0 };
    let mut nodes = Nodes { protocol, wiring, states, run };
    let batch = nodes.wake_batch(&mut outbox, next, RoutineOutbox::has_room);
    let left = outbox.links.left();
    wheel.position = outbox.wheel.position;
    (batch, left)
}

/// The same for up to `most` deliveries, as far as the horizon. One must be due.
#[inline(never)]
pub fn deliver_batch<P: Protocol, M: Mode>(
    (protocol, wiring): (&P, &P::Wiring),
    states: &mut [P::Node],
    run: &mut RunState,
    wheel: &mut TimingWheel<Envelope<P, M>>,
    links: RoutineLinks,
    most: usize,
) -> (Batch, usize) {
    let mut outbox = RoutineOutbox::<P, M, false> { wheel: wheel.cursor(), links, now: run.now };
    let horizon = run.horizon;
    let mut nodes = Nodes { protocol, wiring, states, run };
    let mut allowed = most;
    let last = loop {
        allowed -= 1;
        let envelope = outbox.wheel.pop().take();
        let to = envelope.to;
        let handled = nodes.deliver(&mut outbox, envelope);
        if handled.work > 0 || handled.changed_leadership {
            break Some((to, handled));
        }
        if allowed == 0 || !outbox.has_room() {
            break None;
        }
        if !outbox.wheel.has_due() {
            let Some(next) = outbox.wheel.open_next(horizon) else { break None };
            outbox.now = next;
        }
    };
    run.now = outbox.now;
    run.counts.time = outbox.now;
    let left = outbox.links.left();
    wheel.position = outbox.wheel.position;
    (Batch { inputs: most - allowed, last }, left)
}
