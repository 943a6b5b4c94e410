//! Whether a run is watched. What only a watcher needs is compiled out of the others.

use super::event::Stamp;
use crate::engine::ids::{NodeId, Port};
use crate::engine::network::ports::{ArrivalPort, Ports};
use crate::engine::node::message::Message;
use crate::engine::node::protocol::Protocol;

pub trait Mode: 'static {
    const WATCHED: bool;
    type Stamp: Copy;

    fn pack(stamp: Stamp) -> Self::Stamp;
    fn unpack(stamp: Self::Stamp) -> Stamp;
}

pub struct Unwatched;

impl Mode for Unwatched {
    const WATCHED: bool = false;
    type Stamp = ();

    fn pack(_: Stamp) {}

    fn unpack((): ()) -> Stamp {
        Stamp::default()
    }
}

pub struct Watched;

impl Mode for Watched {
    const WATCHED: bool = true;
    type Stamp = Stamp;

    fn pack(stamp: Stamp) -> Stamp {
        stamp
    }

    fn unpack(stamp: Stamp) -> Stamp {
        stamp
    }
}

/// A message in flight.
pub struct Envelope<P: Protocol, M: Mode> {
    pub to: NodeId,
    port: <P::Wiring as Ports>::ArrivalPort,
    pub message: P::Message,
    stamp: M::Stamp,
}

impl<P: Protocol, M: Mode> Envelope<P, M> {
    pub fn new((to, port): (NodeId, Port), message: P::Message, stamp: Stamp) -> Self {
        Self { to, port: ArrivalPort::pack(port), message, stamp: M::pack(stamp) }
    }

    /// The port by which it arrives.
    pub fn port(&self) -> Port {
        self.port.port()
    }

    pub fn stamp(&self) -> Stamp {
        M::unpack(self.stamp)
    }
}

impl<P: Protocol, M: Mode> Envelope<P, M> {
    /// See [`Message::take`].
    pub fn take(&mut self) -> Self {
        Self { message: self.message.take(), ..*self }
    }
}

impl<P: Protocol, M: Mode> Clone for Envelope<P, M> {
    fn clone(&self) -> Self {
        Self { message: self.message.clone(), ..*self }
    }
}
