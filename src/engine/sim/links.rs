//! What the links do to a message: the limit, its delay, FIFO order, losses and duplicates.

use super::delays::Delays;
use super::timing_wheel::SPAN;
use crate::engine::config::faults::Faults;
use crate::engine::config::instance::Instance;
use crate::engine::config::options::{CERTAIN, Config};
use crate::engine::ids::{NodeId, Tick};
use crate::engine::rng::{Random, Stream};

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
    losses: Random,
    duplicates: Random,
    /// When each copy of the last message arrives. The sender empties it.
    pub copies: Vec<Tick>,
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
        let must_keep_order = config.fifo && (config.delays_vary() || config.duplicates());
        Self {
            allowance: 0,
            limit: config.limit,
            disturbed: false,
            delays: Delays::new(config.delay, 0),
            routine: 0,
            latest: vec![0; if must_keep_order { channels } else { 0 }],
            scheduled: 0,
            losses: Random::new(0, Stream::Loss),
            duplicates: Random::new(0, Stream::Duplication),
            copies: Vec::new(),
        }
    }

    pub fn reset(&mut self, config: &Config, instance: &Instance) {
        self.disturbed =
            !(config.is_faultless() && config.schedule.is_empty() && config.slow.is_empty());
        self.losses = Random::new(instance.seed, Stream::Loss);
        self.duplicates = Random::new(instance.seed, Stream::Duplication);
        self.delays.reset(instance.seed);
        self.latest.fill(0);
        self.allowance = self.limit;
        self.routine = 0;
        self.scheduled = 0;
    }

    pub fn sent(&self) -> u64 {
        self.limit - self.allowance
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.latest[..])
    }

    /// Whether the next message is within the limit, has its delay drawn, arrives within the
    /// timing wheel's span, and cannot be lost or rescheduled.
    pub fn is_routine(&self) -> bool {
        self.delays.used < self.routine
    }

    /// Counts a routine message, and says when it arrives.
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
        let Channel { from, to, number } = channel;
        let ends = (from.min(to), from.max(to));
        let slow = config.slow.binary_search_by_key(&ends, |&(ends, _)| ends).ok();
        let own_delay = slow.map(|at| config.slow[at]).map(|(_, ticks)| Tick::from(ticks));
        // A delay and a loss are drawn for every message, so that changing one leaves the others alone.
        let mut arrival = now + own_delay.unwrap_or(self.delays.take());
        let mut lost = config.loss > 0 && self.losses.below(CERTAIN) < config.loss;
        if let Some(&(number, fate)) = config.schedule.messages.get(self.scheduled)
            && number == self.sent()
        {
            self.scheduled += 1;
            match fate {
                Some(tick) => arrival = tick.max(now + 1),
                None => lost = true,
            }
        }
        let survives = |arrival| !(lost || faults.touch(to) && faults.lose(from, to, now, arrival));
        let earliest = self.latest.get(number).copied().unwrap_or(0).max(now + 1);
        let arrival = self.keep_order(number, arrival);
        if config.duplicates() {
            let mut copies = self.draw_copies(now, own_delay, config);
            for copy in copies.iter_mut() {
                *copy = earliest.max(*copy);
            }
            copies.retain(|&copy| survives(copy));
            for &copy in copies.iter() {
                _ = self.keep_order(number, copy);
            }
            self.copies = copies;
        }
        (arrival, !survives(arrival))
    }

    /// When the copies of the message just counted would arrive. Each has a delay of its own.
    fn draw_copies(&mut self, now: Tick, own_delay: Option<Tick>, config: &Config) -> Vec<Tick> {
        let listed = &config.schedule.copies;
        let number = self.sent();
        let own = listed[listed.partition_point(|&(of, _)| of < number)..].iter();
        let mut copies: Vec<Tick> =
            own.take_while(|&&(of, _)| of == number).map(|&(_, tick)| tick).collect();
        if config.duplication > 0 && self.duplicates.below(CERTAIN) < config.duplication {
            let drawn =
                config.delay.min + self.duplicates.below(config.delay.max - config.delay.min + 1);
            copies.push(now + own_delay.unwrap_or(drawn.into()));
        }
        copies
    }

    fn keep_order(&mut self, channel: usize, arrival: Tick) -> Tick {
        let Some(latest) = self.latest.get_mut(channel) else { return arrival };
        *latest = arrival.max(*latest);
        *latest
    }
}
