//! Hands one input to the handler that it is for.

use super::protocol::{Context, Knowledge, Note, Protocol};
use super::timers::{Timer, TimerChange};
use crate::engine::ids::Port;

/// What a node is handed.
pub enum Input<M> {
    Wake,
    Election,
    Message(Port, M),
    Timeout(Timer),
    Recovery,
    /// Something that a watcher sees, but the node does not.
    Nothing,
}

impl<M> Input<M> {
    // The compiler would not inline this, and callgrind shows that the call matters.
    #[inline(always)]
    pub fn hand_to<P: Protocol<Message = M>>(
        self,
        protocol: &P,
        node: &mut P::Node,
        cx: &mut impl Context<P>,
    ) {
        match self {
            Self::Wake => protocol.wake(node, cx),
            Self::Election => protocol.elect(node, cx),
            Self::Message(port, message) => protocol.receive(node, port, message, cx),
            Self::Timeout(timer) => protocol.timeout(node, timer, cx),
            Self::Recovery => protocol.recover(node, cx),
            Self::Nothing => {}
        }
    }

    /// Hands the input over through one compiled copy of the handlers, which playback and the explorer share.
    #[inline(never)]
    pub fn hand_to_shared<P: Protocol<Message = M>>(
        self,
        protocol: &P,
        node: &mut P::Node,
        mut cx: &mut dyn Context<P>,
    ) {
        self.hand_to(protocol, node, &mut cx);
    }
}

impl<P: Protocol> Context<P> for &mut dyn Context<P> {
    fn is_watched(&self) -> bool {
        (**self).is_watched()
    }

    fn send(&mut self, port: Port, message: P::Message) {
        (**self).send(port, message);
    }

    fn choose(&mut self, options: u32) -> u32 {
        (**self).choose(options)
    }

    fn knows(&self) -> Knowledge<'_, P> {
        (**self).knows()
    }

    fn change_timer(&mut self, change: TimerChange) {
        (**self).change_timer(change);
    }

    fn note(&mut self, note: Note) {
        (**self).note(note);
    }
}
