//! Hands a node one input, and carries out what it does.

use super::event::{Cause, Flight};
use super::mode::{Envelope, Mode};
use super::state::RunState;
use crate::engine::check::verdict::{Mistake, Stop};
use crate::engine::ids::{NodeId, Port};
use crate::engine::network::ports::Ports;
use crate::engine::node::input::Input;
use crate::engine::node::message::Message;
use crate::engine::node::protocol::{Context, Knowledge, Note, Protocol};
use crate::engine::node::status::{Role, Status};
use crate::engine::node::timers::TimerChange;
use std::ops::Range;

/// Where sent messages go.
pub trait Outbox<P: Protocol> {
    type Mode: Mode;

    fn send(&mut self, sender: &mut Sender<P>, port: Port, message: P::Message);
}

/// The node that is handling an input, and the run around it.
pub struct Sender<'a, P: Protocol> {
    pub run: &'a mut RunState,
    pub wiring: &'a P::Wiring,
    pub node: NodeId,
    /// Work to take from the budget, besides the input itself. Whatever ends the run adds to it,
    /// so that a loop has one number to look at.
    pub work: u64,
}

impl<P: Protocol> Sender<'_, P> {
    #[inline]
    pub fn end(&mut self, stop: Stop) {
        self.run.end(stop);
        self.work += 1;
    }

    /// Counts a message that is now in flight against the run's memory.
    pub fn hold(&mut self, message: &P::Message) {
        if message.held_bytes() > 0 {
            self.work += u64::from(!self.run.hold(self.node, message.held_bytes() as i64));
        }
    }
}

struct SimContext<'a, P: Protocol, O> {
    sender: Sender<'a, P>,
    outbox: &'a mut O,
}

impl<P: Protocol, O: Outbox<P>> Context<P> for SimContext<'_, P, O> {
    fn is_watched(&self) -> bool {
        O::Mode::WATCHED
    }

    // The outbox can stay in registers only if no call is given its address.
    #[inline(always)]
    fn send(&mut self, port: Port, message: P::Message) {
        let sender = &mut self.sender;
        let kind = message.kind();
        if port >= sender.wiring.degree(sender.node) {
            sender.end(Stop::Mistake(sender.node, Mistake::Port(port)));
        } else if kind != 0 && kind >= sender.run.counts.by_kind.len() {
            sender.end(Stop::Mistake(sender.node, Mistake::Kind));
        } else {
            self.outbox.send(sender, port, message);
        }
    }

    fn choose(&mut self, options: u32) -> u32 {
        self.sender.run.toss(self.sender.node, options)
    }

    fn knows(&self) -> Knowledge<'_, P> {
        let Sender { run, wiring, node, .. } = &self.sender;
        Knowledge { config: &run.setup, instance: &run.instance, wiring, node: *node }
    }

    fn change_timer(&mut self, change: TimerChange) {
        let node = self.sender.node;
        let run = &mut *self.sender.run;
        if P::SPEC.has_timers() {
            run.timers.change(node, change, run.now, &run.setup.schedule);
        } else {
            self.sender.end(Stop::Mistake(node, Mistake::Timer));
        }
    }

    fn note(&mut self, note: Note) {
        let Sender { run, node, work, .. } = &mut self.sender;
        match note {
            Note::Work(more) => {
                *work += more;
                if O::Mode::WATCHED {
                    run.note(*node, note);
                }
            }
            Note::Hold(bytes) => *work += u64::from(!run.hold(*node, bytes)),
            Note::Compete(..) | Note::Rule(_) | Note::Lines(_) | Note::Preamble(_) => {
                run.note(*node, note)
            }
            Note::Print(_) | Note::Fail(..) => {
                run.note(*node, note);
                *work += 1;
            }
        }
    }
}

/// What came of one input.
#[derive(Clone, Copy)]
pub struct Handled {
    /// See [`Sender::work`].
    pub work: u64,
    /// The node began or ceased to lead, or leads in a new term.
    pub changed_leadership: bool,
}

/// What came of many inputs in one go.
#[derive(Clone, Copy)]
pub struct Batch {
    pub inputs: usize,
    /// The last one, if it needs a closer look.
    pub last: Option<(NodeId, Handled)>,
}

/// A run's nodes, borrowed for a while.
pub struct Nodes<'a, P: Protocol> {
    pub protocol: &'a P,
    pub wiring: &'a P::Wiring,
    pub states: &'a mut [P::Node],
    pub run: &'a mut RunState,
}

impl<P: Protocol> Nodes<'_, P> {
    /// Hands a node one input. The caller must pass the result to [`Self::settle`].
    pub fn handle<O: Outbox<P>>(
        &mut self,
        outbox: &mut O,
        node: NodeId,
        cause: impl FnOnce() -> Cause,
        input: Input<P::Message>,
    ) -> Handled {
        if O::Mode::WATCHED {
            self.run.open_event(node, cause());
        }
        let protocol = self.protocol;
        let state = &mut self.states[node as usize];
        let before = protocol.status(state);
        // Reading a program's term takes time, and only a leader's matters.
        let term_led =
            |status: Status| if status.role == Role::Leader { status.term } else { None };
        let term_before = term_led(before);
        let sender = Sender { run: self.run, wiring: self.wiring, node, work: 0 };
        let mut cx = SimContext { sender, outbox };
        if O::Mode::WATCHED {
            input.hand_to_shared(protocol, state, &mut cx);
        } else {
            input.hand_to(protocol, state, &mut cx);
        }
        let work = cx.sender.work;
        let after = protocol.status(state);
        if O::Mode::WATCHED {
            self.run.close_event(before.role, after.role);
        }
        let toggled = (after.role as u8 ^ before.role as u8) & Role::Leader as u8 != 0;
        let new_term = term_led(after) != term_before;
        Handled { work, changed_leadership: toggled || new_term }
    }

    /// [`Self::handle`], for a message.
    pub fn deliver<O: Outbox<P>>(
        &mut self,
        outbox: &mut O,
        envelope: Envelope<P, O::Mode>,
    ) -> Handled {
        let to = envelope.to;
        let port = envelope.port();
        let stamp = envelope.stamp();
        let flight = O::Mode::WATCHED
            .then(|| Flight::of(&envelope.message, stamp, (to, port), self.run.now));
        let cause = || flight.map_or(Cause::Wake, Cause::Message);
        if stamp.lost {
            return self.handle(outbox, to, cause, Input::Nothing);
        }
        self.run.held -= envelope.message.held_bytes();
        self.handle(outbox, to, cause, Input::Message(port, envelope.message))
    }

    /// Wakes nodes in turn, while the outbox has room and none needs a closer look.
    pub fn wake_batch<O: Outbox<P>>(
        &mut self,
        outbox: &mut O,
        nodes: Range<NodeId>,
        has_room: impl Fn(&O) -> bool,
    ) -> Batch {
        let mut inputs = 0;
        for node in nodes {
            inputs += 1;
            if self.protocol.status(&self.states[node as usize]).can_start {
                let handled = self.handle(outbox, node, || Cause::Wake, Input::Wake);
                if handled.work > 0 || handled.changed_leadership || !has_room(outbox) {
                    return Batch { inputs, last: Some((node, handled)) };
                }
            }
        }
        Batch { inputs, last: None }
    }

    /// Settles the end of a batch that sent so many messages, and takes its cost from the budget.
    pub fn settle_batch(&mut self, batch: Batch, sent: usize, budget: &mut u64) {
        let work = batch.last.map_or(0, |(node, handled)| self.settle(node, handled) - 1);
        *budget = budget.saturating_sub(sent.max(batch.inputs) as u64 + work);
    }

    /// Tells the verdict of any change of leader, and gives the input's cost.
    pub fn settle(&mut self, node: NodeId, handled: Handled) -> u64 {
        if handled.changed_leadership {
            self.run.change_leadership(node, self.protocol.status(&self.states[node as usize]));
        }
        handled.work.max(1)
    }
}
