//! The part of a run that is the same for every protocol, and so is compiled once.

use super::agenda::Agenda;
use super::calendar::Calendar;
use super::post::Post;
use super::usher::Usher;
use super::verdict::Leadership;
use super::{Cast, Cause, Event, NodeId, Role, Setup, Tick, Timer, Timers};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub(super) struct Alarm {
    pub node: NodeId,
    pub timer: Timer,
    number: u64,
}

#[derive(Clone)]
pub(super) struct World {
    pub post: Post,
    pub agenda: Agenda,
    pub alarms: Calendar<Alarm>,
    pub usher: Usher,
    pub leadership: Leadership,
    pub log: Vec<Event>,
    /// With [`Timers::Latest`], the number of each node's live timer.
    live_timers: Vec<u64>,
}

impl World {
    #[inline(never)]
    pub fn new(
        setup: Arc<Setup>,
        cast: Arc<Cast>,
        channels: usize,
        timers: Timers,
        ordered: bool,
    ) -> Self {
        let nodes = setup.nodes();
        let mut world = Self {
            post: Post::new(setup, cast, channels),
            agenda: Agenda::default(),
            alarms: Calendar::new(),
            usher: Usher::for_nodes(if ordered { nodes } else { 0 }),
            leadership: Leadership::default(),
            log: Vec::new(),
            live_timers: vec![0; if timers == Timers::Latest { nodes as usize } else { 0 }],
        };
        world.reset();
        world
    }

    #[inline(never)]
    pub fn restart(&mut self, recast: &mut dyn FnMut(&Setup, &mut Cast)) {
        recast(&self.post.setup, Arc::make_mut(&mut self.post.cast));
        self.reset();
    }

    fn reset(&mut self) {
        self.post.reset();
        self.agenda.reset(&self.post.setup, &self.post.cast);
        self.leadership.reset(&self.post.setup);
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
        size_of_val(&self.alarms.slots[..]) + self.post.bytes() + self.agenda.bytes() + TWO_WHEELS
    }

    #[inline(never)]
    pub fn look_ahead(&mut self, until: Tick) {
        let before_agenda = self.agenda.next_tick.saturating_sub(1);
        self.post.horizon = if self.post.cut_short { 0 } else { until.min(before_agenda) };
    }

    /// Whether no wake-up needs [`Self::admit`].
    #[inline(never)]
    pub fn everyone_wakes(&self) -> bool {
        let cast = &self.post.cast;
        self.post.setup.everyone_starts() && cast.deposed.is_none() && cast.faults.all().is_empty()
    }

    /// Whether a node that is due to wake does.
    #[inline(never)]
    pub fn admit(&mut self, node: NodeId) -> bool {
        let Post { setup, cast, now, .. } = &self.post;
        let wakes = cast.deposed != Some(node) && !cast.faults.down(node, *now);
        if wakes && !setup.everyone_starts() {
            self.leadership.started.push(node);
        }
        wakes
    }

    /// A leader does not count as one while it is down.
    #[inline(never)]
    pub fn suffer(&mut self, node: NodeId, cause: Cause, role: Role) {
        if role == Role::Leader && matches!(cause, Cause::Crash | Cause::Recovery) {
            self.leadership.count(node, cause == Cause::Recovery);
        }
    }

    #[cold]
    #[inline(never)]
    pub fn change_leadership(&mut self, node: NodeId, role: Role) {
        self.leadership.change(node, role == Role::Leader, self.post.now);
    }

    pub fn count_leaders(&mut self) {
        self.leadership.check(self.post.now);
    }

    #[inline(never)]
    pub fn set_timer(&mut self, node: NodeId, after: Tick, timer: Timer) {
        let expiry = self.post.expiry(after);
        let number = self.post.timers_set;
        self.alarms.push::<false>(self.post.now, expiry, Alarm { node, timer, number });
        if let Some(live) = self.live_timers.get_mut(node as usize) {
            *live = number;
        }
    }

    #[inline(never)]
    pub fn open_alarms(&mut self) {
        self.alarms.open(self.post.now);
    }

    /// Not replaced by a later timer, nor on a node that is down.
    #[inline(never)]
    pub fn is_live(&self, alarm: Alarm) -> bool {
        self.live_timers.get(alarm.node as usize).is_none_or(|&live| live == alarm.number)
            && !self.post.cast.faults.down(alarm.node, self.post.now)
    }

    #[inline(never)]
    pub fn open_event(&mut self, node: NodeId, cause: Cause) {
        let (tick, next) = (self.post.now, self.post.sent() + 1);
        self.log.push(Event { tick, node, cause, rules: Default::default(), sent: next..next });
    }

    #[inline(never)]
    pub fn close_event(&mut self, burst: Option<usize>) {
        if let Some(Event { sent, .. }) = self.log.last_mut() {
            sent.end = self.post.sent() + 1;
            debug_assert!(burst.is_none_or(|burst| sent.end - sent.start <= burst as u64));
        }
    }
}
