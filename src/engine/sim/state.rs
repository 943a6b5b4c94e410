//! The part of a run that is the same for every protocol, and so is compiled once.

use super::delivery_order::DeliveryOrder;
use super::links::Links;
use super::planned_events::PlannedEvents;
use super::timing_wheel::TimingWheel;
use crate::engine::check::verdict::Leadership;
use crate::engine::{Cause, Event, Instance, NodeId, Role, Setup, Tick, Timer, Timers};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub(in crate::engine) struct Alarm {
    pub node: NodeId,
    pub timer: Timer,
    number: u64,
}

#[derive(Clone)]
pub(in crate::engine) struct RunState {
    pub links: Links,
    pub planned: PlannedEvents,
    pub alarms: TimingWheel<Alarm>,
    pub delivery_order: DeliveryOrder,
    pub leadership: Leadership,
    pub log: Vec<Event>,
    /// With [`Timers::Latest`], the number of each node's live timer.
    live_timers: Vec<u64>,
}

impl RunState {
    #[inline(never)]
    pub fn new(
        setup: Arc<Setup>,
        instance: Arc<Instance>,
        channels: usize,
        timers: Timers,
        ordered: bool,
    ) -> Self {
        let nodes = setup.nodes();
        let mut state = Self {
            links: Links::new(setup, instance, channels),
            planned: PlannedEvents::default(),
            alarms: TimingWheel::new(),
            delivery_order: DeliveryOrder::for_nodes(if ordered { nodes } else { 0 }),
            leadership: Leadership::default(),
            log: Vec::new(),
            live_timers: vec![0; if timers == Timers::Latest { nodes as usize } else { 0 }],
        };
        state.reset();
        state
    }

    #[inline(never)]
    pub fn restart(&mut self, redraw: &mut dyn FnMut(&Setup, &mut Instance)) {
        redraw(&self.links.setup, Arc::make_mut(&mut self.links.instance));
        self.reset();
    }

    fn reset(&mut self) {
        self.links.reset();
        self.planned.reset(&self.links.setup, &self.links.instance);
        self.leadership.reset(&self.links.setup);
        self.alarms.clear();
        self.log.clear();
    }

    #[inline(never)]
    pub fn fork(&self) -> Self {
        self.clone()
    }

    #[inline(never)]
    pub fn bytes(&self) -> usize {
        const TWO_WHEELS: usize = 20_000;
        size_of_val(&self.alarms.slots[..]) + self.links.bytes() + self.planned.bytes() + TWO_WHEELS
    }

    #[inline(never)]
    pub fn look_ahead(&mut self, until: Tick) {
        let before_agenda = self.planned.next_tick.saturating_sub(1);
        self.links.horizon = if self.links.cut_short { 0 } else { until.min(before_agenda) };
    }

    /// Whether no wake-up needs [`Self::admit`].
    #[inline(never)]
    pub fn everyone_wakes(&self) -> bool {
        let instance = &self.links.instance;
        self.links.setup.everyone_starts()
            && instance.deposed.is_none()
            && instance.faults.all().is_empty()
    }

    /// Whether a node that is due to wake does.
    #[inline(never)]
    pub fn admit(&mut self, node: NodeId) -> bool {
        let Links { setup, instance, now, .. } = &self.links;
        let wakes = instance.deposed != Some(node) && !instance.faults.down(node, *now);
        if wakes && !setup.everyone_starts() {
            self.leadership.started.push(node);
        }
        wakes
    }

    /// A leader does not count as one while it is down.
    #[inline(never)]
    pub fn apply_fault(&mut self, node: NodeId, cause: Cause, role: Role) {
        if role == Role::Leader && matches!(cause, Cause::Crash | Cause::Recovery) {
            self.leadership.count(node, cause == Cause::Recovery);
        }
    }

    #[cold]
    #[inline(never)]
    pub fn change_leadership(&mut self, node: NodeId, role: Role) {
        self.leadership.change(node, role == Role::Leader, self.links.now);
    }

    pub fn count_leaders(&mut self) {
        self.leadership.check(self.links.now);
    }

    #[inline(never)]
    pub fn set_timer(&mut self, node: NodeId, after: Tick, timer: Timer) {
        let expiry = self.links.expiry(after);
        let number = self.links.timers_set;
        self.alarms.push::<false>(self.links.now, expiry, Alarm { node, timer, number });
        if let Some(live) = self.live_timers.get_mut(node as usize) {
            *live = number;
        }
    }

    #[inline(never)]
    pub fn open_alarms(&mut self) {
        self.alarms.open(self.links.now);
    }

    /// Not replaced by a later timer, nor on a node that is down.
    #[inline(never)]
    pub fn is_live(&self, alarm: Alarm) -> bool {
        self.live_timers.get(alarm.node as usize).is_none_or(|&live| live == alarm.number)
            && !self.links.instance.faults.down(alarm.node, self.links.now)
    }

    #[inline(never)]
    pub fn open_event(&mut self, node: NodeId, cause: Cause) {
        let (tick, next) = (self.links.now, self.links.sent() + 1);
        self.log.push(Event { tick, node, cause, rules: Default::default(), sent: next..next });
    }

    #[inline(never)]
    pub fn close_event(&mut self, burst: Option<usize>) {
        if let Some(Event { sent, .. }) = self.log.last_mut() {
            sent.end = self.links.sent() + 1;
            debug_assert!(burst.is_none_or(|burst| sent.end - sent.start <= burst as u64));
        }
    }
}
