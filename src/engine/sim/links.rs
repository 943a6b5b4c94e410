//! What the links do to a message: the limit, its delay, FIFO order, and losses.

use super::delays::Delays;
use super::timing_wheel::SPAN;
use crate::engine::config::faults::Faults;
use crate::engine::config::instance::Instance;
use crate::engine::config::options::Config;
use crate::engine::ids::{NodeId, Tick};

#[derive(Clone)]
pub struct Links {
    /// Messages that may still be sent. The number sent is derived from it.
    pub allowance: u64,
    limit: u64,
    /// There are faults or a schedule, so each message needs a closer look.
    disturbed: bool,
    delays: Delays,
    /// Messages are routine while fewer than this many of the drawn delays are used.
    routine: usize,
    /// The latest arrival on each channel; empty where messages cannot overtake, or may.
    latest: Vec<Tick>,
    /// How many of the schedule's messages have been sent.
    scheduled: usize,
}

/// A link in one direction.
#[derive(Clone, Copy)]
pub struct Channel {
    pub from: NodeId,
    pub to: NodeId,
    pub number: usize,
}

impl Links {
    /// Call [`Self::reset`] before use.
    pub fn new(config: &Config, channels: usize) -> Self {
        Self {
            allowance: 0,
            limit: config.limit,
            disturbed: false,
            delays: Delays::new(config.delay, 0),
            routine: 0,
            latest: vec![0; if config.fifo && config.delays_vary() { channels } else { 0 }],
            scheduled: 0,
        }
    }

    pub fn reset(&mut self, config: &Config, instance: &Instance) {
        self.disturbed = !instance.faults.all().is_empty() || !config.schedule.is_empty();
        self.delays.reset(instance.seed);
        self.latest.fill(0);
        (self.allowance, self.routine, self.scheduled) = (self.limit, 0, 0);
    }

    #[inline]
    pub fn sent(&self) -> u64 {
        self.limit - self.allowance
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.latest[..])
    }

    /// Whether the next message is within the limit, has its delay drawn, arrives within the
    /// timing wheel's span, and cannot be lost or rescheduled.
    #[inline]
    pub fn is_routine(&self) -> bool {
        self.delays.used < self.routine
    }

    /// Counts a routine message, and says when it arrives.
    #[inline]
    pub fn send_routine(&mut self, now: Tick, channel: usize) -> Tick {
        self.allowance -= 1;
        let arrival = now + self.delays.take();
        self.keep_order(channel, arrival)
    }

    /// Counts any message that is within the limit. Says when it arrives, and whether it is lost.
    pub fn send(
        &mut self,
        now: Tick,
        channel: Channel,
        config: &Config,
        faults: &Faults,
    ) -> (Tick, bool) {
        let drawn = self.delays.replenish();
        if !self.disturbed {
            if (config.delay.max as usize) < SPAN {
                self.routine = self.delays.used + self.allowance.min(drawn as u64) as usize;
            }
            return (self.send_routine(now, channel.number), false);
        }
        self.allowance -= 1;
        let (mut arrival, mut lost) = (now + self.delays.take(), false);
        if let Some(&(number, fate)) = config.schedule.messages.get(self.scheduled)
            && number == self.sent()
        {
            self.scheduled += 1;
            match fate {
                Some(tick) => arrival = tick.max(now + 1),
                None => lost = true,
            }
        }
        let Channel { from, to, number } = channel;
        let arrival = self.keep_order(number, arrival);
        (arrival, lost || faults.touch(to) && faults.lose(from, to, now, arrival))
    }

    #[inline]
    fn keep_order(&mut self, channel: usize, arrival: Tick) -> Tick {
        let Some(latest) = self.latest.get_mut(channel) else { return arrival };
        *latest = arrival.max(*latest);
        *latest
    }
}
