//! The event loop. Within a tick come faults, wake-ups, deliveries in the order sent, and then
//! timers in the order set.
//!
//! A budget is spent on inputs or on what they send, whichever is more. The message limit ends a
//! run with the delivery or timer that meets it, or else with that tick's wake-ups.

use super::context::{Nodes, Outbox};
use super::counts::Counts;
use super::event::Cause;
use super::run::Halt;
use super::state::RunState;
use crate::engine::check::verdict::Stop;
use crate::engine::ids::{NEVER, NodeId, Tick};
use crate::engine::node::input::Input;
use crate::engine::node::protocol::Protocol;
use std::ops::Range;

/// The wake-ups between two tries at a batch. A batch needs a first message, to copy into its slots.
const SINGLE_WAKES: usize = 16;

/// The messages in flight.
pub trait Queue<P: Protocol>: Outbox<P> + 'static {
    /// Whether a run with this queue can have faults.
    const HAS_FAULTS: bool;
    /// Whether [`Self::wake_batch`] ever does anything.
    const BATCHES_WAKES: bool;

    fn new(run: &RunState, wiring: &P::Wiring) -> Self;
    fn clear(&mut self);

    /// Makes deliveries while the budget lasts, and says whether none is left in this tick. It
    /// may go on into later ticks, up to the run's horizon.
    fn deliver(&mut self, nodes: &mut Nodes<P>, budget: &mut u64) -> bool;

    /// Wakes the first few of these nodes in one go, if it can, and says how many. It is tick 0,
    /// and none of them is down.
    fn wake_batch(&mut self, nodes: &mut Nodes<P>, next: Range<NodeId>, budget: &mut u64) -> usize;

    /// The next tick with a delivery, or [`NEVER`].
    fn next_tick(&self, now: Tick) -> Tick;

    /// Makes `tick`'s deliveries the ones that are due.
    fn open(&mut self, tick: Tick, fifo: bool);

    /// Whether the queue had too little room for what one input sent. It has made more, and the
    /// run must begin again.
    fn must_restart(&mut self) -> bool {
        false
    }

    /// Adds to `counts` whatever the queue has not counted yet.
    fn add_uncounted(&self, _counts: &mut Counts, _now: Tick) {}

    /// No fewer than the messages in flight now, and no more than there have been at once.
    fn backlog(&self) -> usize;
}

/// [`super::run::Run::advance`]. The parts come separately, so that they are known not to overlap.
#[inline(never)]
pub fn advance<P: Protocol, Q: Queue<P>>(
    (protocol, wiring): (&P, &P::Wiring),
    states: &mut [P::Node],
    run: &mut RunState,
    queue: &mut Q,
    until: Tick,
    mut budget: u64,
) -> Halt {
    let last = run.setup.until;
    let until = until.min(run.setup.until);
    run.look_ahead(until);
    loop {
        while run.planned.next_tick == run.now && !matches!(run.stop, Some(Stop::Mistake(..))) {
            if budget == 0 {
                return Halt::OutOfBudget;
            }
            budget = follow_plan(protocol, wiring, states, run, queue, budget);
            run.look_ahead(until);
        }
        let mut nodes = Nodes { protocol, wiring, states, run };
        let next = loop {
            if nodes.run.stop.is_some() {
                return Halt::Finished;
            }
            let done = queue.deliver(&mut nodes, &mut budget)
                && (!P::SPEC.has_timers() || expire_timers(&mut nodes, queue, &mut budget));
            if done {
                let timer = if P::SPEC.has_timers() { nodes.run.timers.next_tick() } else { NEVER };
                let next = queue.next_tick(nodes.run.now).min(timer);
                if next > nodes.run.horizon {
                    break next.min(nodes.run.planned.next_tick);
                }
                open(nodes.run, queue, next);
            } else if budget == 0 {
                return Halt::OutOfBudget;
            }
        };
        if next == NEVER || run.stop.is_some() {
            return Halt::Finished;
        } else if next > last {
            run.reach_until(queue.next_tick(run.now) != NEVER);
            return Halt::Finished;
        } else if next > until {
            return Halt::Waiting(next);
        }
        open(run, queue, next);
    }
}

// The compiler would not inline this, and callgrind shows that the call matters.
#[inline(always)]
fn open<P: Protocol>(run: &mut RunState, queue: &mut impl Queue<P>, tick: Tick) {
    run.now = tick;
    if P::SPEC.has_timers() {
        run.timers.open(tick);
    }
    queue.open(tick, run.setup.fifo);
}

/// Carries out the next planned event, and returns the budget that is left.
#[inline(never)]
fn follow_plan<P: Protocol, Q: Queue<P>>(
    protocol: &P,
    wiring: &P::Wiring,
    states: &mut [P::Node],
    run: &mut RunState,
    queue: &mut Q,
    mut budget: u64,
) -> u64 {
    let (cause, affected) = run.planned.next();
    let everyone_wakes = run.everyone_wakes();
    let mut end = affected.start + 1;
    let mut nodes = Nodes { protocol, wiring, states, run };
    let batched = match cause {
        Cause::Wake if Q::BATCHES_WAKES && everyone_wakes => {
            queue.wake_batch(&mut nodes, affected.clone(), &mut budget)
        }
        _ => 0,
    };
    if batched > 0 {
        end = affected.start + batched as NodeId;
    } else if matches!(cause, Cause::Wake | Cause::Election) {
        let called = matches!(cause, Cause::Election);
        for node in affected.take(if Q::BATCHES_WAKES { SINGLE_WAKES } else { usize::MAX }) {
            let mut cost = 1;
            if (called || protocol.status(&nodes.states[node as usize]).can_start)
                && (everyone_wakes || nodes.run.admit(node))
            {
                let input = if called { Input::Election } else { Input::Wake };
                let handled = nodes.handle(queue, node, || cause, input);
                cost = nodes.settle(node, handled);
            }
            budget = budget.saturating_sub(cost);
            end = node + 1;
            if budget == 0 || matches!(nodes.run.stop, Some(Stop::Mistake(..))) {
                break;
            }
        }
    } else if Q::HAS_FAULTS {
        budget = budget.saturating_sub(apply_fault(&mut nodes, queue, affected.start, cause));
    }
    run.planned.done_up_to(end);
    budget
}

fn apply_fault<P: Protocol>(
    nodes: &mut Nodes<P>,
    queue: &mut impl Queue<P>,
    node: NodeId,
    cause: Cause,
) -> u64 {
    nodes.run.apply_fault(node, cause, nodes.protocol.status(&nodes.states[node as usize]));
    let handled = match cause {
        Cause::Recovery => nodes.handle(queue, node, || cause, Input::Recovery),
        _ => nodes.handle(queue, node, || cause, Input::Nothing),
    };
    let cost = nodes.settle(node, handled);
    nodes.run.leadership.check(nodes.run.now);
    cost
}

/// Handles this tick's timers, and says whether the budget covered them.
fn expire_timers<P: Protocol>(
    nodes: &mut Nodes<P>,
    queue: &mut impl Queue<P>,
    budget: &mut u64,
) -> bool {
    while nodes.run.timers.has_due() && nodes.run.stop.is_none() {
        if *budget == 0 {
            return false;
        }
        let mut cost = 1;
        if let Some((node, timer)) = nodes.run.timers.pop()
            && nodes.run.admit_timeout(node)
        {
            let handled = nodes.handle(queue, node, || Cause::Timeout, Input::Timeout(timer));
            cost = nodes.settle(node, handled);
        }
        *budget = budget.saturating_sub(cost);
    }
    true
}
