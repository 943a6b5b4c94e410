//! The part of sending that is the same for every protocol: counting, delays, coins and losses.

use super::delays::Delays;
use super::timing_wheel::SPAN;
use crate::engine::network::ports::TwoWayRing;
use crate::engine::rng::{Random, Stream};
use crate::engine::{
    Coins, Instance, Knowledge, MAX_KINDS, MAX_PHASES, Message, NEVER, NodeId, Protocol, Setup,
    Tick,
};
use std::sync::Arc;

/// What a run has cost so far.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Counts {
    pub messages: u64,
    pub lost: u64,
    /// The tick of the last delivery.
    pub time: Tick,
    pub by_kind: [u64; MAX_KINDS],
    pub by_phase: [PhaseCount; MAX_PHASES],
}

impl Counts {
    /// Counts a message by kind and phase; `delivered` is 0 if it is lost.
    #[inline(always)]
    pub(in crate::engine) fn add<P: Protocol>(
        &mut self,
        message: &P::Message,
        sent: Tick,
        delivered: Tick,
    ) {
        if message.kind() != 0 {
            self.by_kind[message.kind()] += 1;
        }
        if !P::SPEC.phases.is_empty() {
            let phase = &mut self.by_phase[message.phase()];
            phase.messages += 1;
            phase.first = phase.first.min(sent);
            phase.last = phase.last.max(delivered);
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PhaseCount {
    pub messages: u64,
    /// When its first message was sent.
    pub first: Tick,
    /// When its last message was delivered.
    pub last: Tick,
}

impl Default for PhaseCount {
    fn default() -> Self {
        Self { messages: 0, first: NEVER, last: 0 }
    }
}

#[derive(Clone)]
pub(in crate::engine) struct Links {
    pub setup: Arc<Setup>,
    pub instance: Arc<Instance>,
    pub knows: Knowledge,
    pub now: Tick,
    /// Up to this tick, the event loop has only deliveries and timers to see to.
    pub horizon: Tick,
    /// Messages that may still be sent. The total is derived from it, and so is the first kind.
    pub allowance: u64,
    /// The limit has kept a message from being sent.
    pub cut_short: bool,
    pub counts: Counts,
    pub timers_set: u64,
    /// There are faults or a schedule, so each message needs a closer look.
    troubled: bool,
    delays: Delays,
    /// Messages are routine while fewer than this many of the drawn delays are used.
    routine: usize,
    coins: Random,
    tossed: usize,
    /// The latest arrival on each channel; empty where messages cannot overtake, or may.
    latest: Vec<Tick>,
    scheduled_messages: usize,
    scheduled_timers: usize,
}

impl Links {
    /// Call [`Self::reset`] before use.
    pub fn new(setup: Arc<Setup>, instance: Arc<Instance>, channels: usize) -> Self {
        Self {
            knows: Knowledge::default(),
            now: 0,
            horizon: 0,
            allowance: 0,
            cut_short: false,
            counts: Counts::default(),
            timers_set: 0,
            troubled: false,
            delays: Delays::new(setup.delay, 0),
            routine: 0,
            coins: Random::new(0, Stream::Coins),
            tossed: 0,
            latest: vec![0; if setup.fifo && setup.delays_vary() { channels } else { 0 }],
            scheduled_messages: 0,
            scheduled_timers: 0,
            setup,
            instance,
        }
    }

    #[inline(never)]
    pub fn reset(&mut self) {
        self.knows = Knowledge::new(&self.setup, &self.instance);
        (self.now, self.allowance, self.cut_short) = (0, self.setup.limit, false);
        self.counts = Counts::default();
        self.troubled = !self.instance.faults.all().is_empty() || !self.setup.schedule.is_empty();
        self.delays = Delays::new(self.setup.delay, self.instance.seed);
        self.coins = Random::new(self.instance.seed, Stream::Coins);
        self.latest.fill(0);
        (self.routine, self.tossed, self.timers_set) = (0, 0, 0);
        (self.scheduled_messages, self.scheduled_timers) = (0, 0);
    }

    #[inline]
    pub fn sent(&self) -> u64 {
        self.setup.limit - self.allowance
    }

    /// Fills in what is derived.
    #[inline(never)]
    pub fn complete(&self, counts: &mut Counts) {
        counts.messages = self.sent();
        counts.by_kind[0] = counts.messages - counts.by_kind[1..].iter().sum::<u64>();
    }

    /// Notes that the limit has kept a message from being sent.
    #[inline(always)]
    pub fn refuse(&mut self) {
        (self.cut_short, self.horizon) = (true, 0);
    }

    /// Charges messages to the limit, and says how many of them it allows.
    #[inline(always)]
    pub fn charge(&mut self, messages: usize) -> usize {
        let allowed = self.allowance.min(messages as u64);
        self.allowance -= allowed;
        if allowed < messages as u64 {
            self.refuse();
        }
        allowed as usize
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.latest[..]) + size_of_val(self.knows.labels())
    }

    /// Whether the next message is within the limit, has its delay drawn, arrives within the
    /// calendar's span, and cannot be lost or rescheduled.
    #[inline(always)]
    pub fn is_routine(&self) -> bool {
        self.delays.used < self.routine
    }

    /// Gets ready for a message that is not routine, and says whether it may be sent.
    #[inline(never)]
    pub fn prepare(&mut self) -> bool {
        let drawn = self.delays.replenish();
        if !self.troubled && (self.setup.delay.max as usize) < SPAN {
            self.routine = self.delays.used + self.allowance.min(drawn as u64) as usize;
        }
        if self.allowance == 0 {
            self.refuse();
        }
        self.allowance > 0
    }

    /// Charges one message, and says when it arrives and whether it is lost on the way.
    #[inline(always)]
    pub fn route<const ROUTINE: bool>(
        &mut self,
        from: NodeId,
        to: NodeId,
        channel: usize,
    ) -> (Tick, bool) {
        self.allowance -= 1;
        let arrival = self.now + self.delays.take();
        if !ROUTINE && self.troubled {
            return self.route_through_trouble(from, to, channel, arrival);
        }
        (self.in_order(channel, arrival), false)
    }

    #[inline(always)]
    fn in_order(&mut self, channel: usize, arrival: Tick) -> Tick {
        let Some(latest) = self.latest.get_mut(channel) else { return arrival };
        *latest = arrival.max(*latest);
        *latest
    }

    #[inline(never)]
    fn route_through_trouble(
        &mut self,
        from: NodeId,
        to: NodeId,
        channel: usize,
        mut arrival: Tick,
    ) -> (Tick, bool) {
        let mut lost = false;
        if let Some(&(number, fate)) = self.setup.schedule.messages.get(self.scheduled_messages)
            && number == self.sent()
        {
            self.scheduled_messages += 1;
            match fate {
                Some(tick) => arrival = tick.max(self.now + 1),
                None => lost = true,
            }
        }
        let arrival = self.in_order(channel, arrival);
        let faults = &self.instance.faults;
        lost |= faults.touch(to) && faults.lose(from, to, self.now, arrival);
        self.counts.lost += u64::from(lost);
        (arrival, lost)
    }

    /// When a timer that is set now expires.
    #[inline]
    pub fn expiry(&mut self, after: Tick) -> Tick {
        self.timers_set += 1;
        let tick = match self.setup.schedule.timers.get(self.scheduled_timers) {
            Some(&(number, tick)) if number == self.timers_set => {
                self.scheduled_timers += 1;
                tick
            }
            _ => self.now + after,
        };
        tick.max(self.now + 1)
    }

    #[inline(never)]
    pub fn toss(&mut self, node: NodeId, options: u32) -> u32 {
        // Drawn even when fixed, so that fixing one toss leaves the later ones as they were.
        let drawn = self.coins.below(options);
        self.tossed += 1;
        self.instance.coins.fixed(self.tossed - 1, node).map_or(drawn, |fixed| fixed % options)
    }
}

impl Coins {
    /// The outcome of the run's `toss`th toss, made by `node`, if the scenario fixes it.
    #[inline]
    pub fn fixed(&self, toss: usize, node: NodeId) -> Option<u32> {
        match self {
            Self::InOrder(outcomes) => outcomes.get(toss).copied(),
            Self::Clockwise(clockwise) => {
                Some(TwoWayRing::clockwise(node) ^ u32::from(!clockwise[node as usize]))
            }
        }
    }
}
