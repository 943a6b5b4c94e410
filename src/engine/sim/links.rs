//! What the links do to a message: the limit, its delay, FIFO order, losses and duplicates.

use super::delays::Delays;
use super::timing_wheel::SPAN;
use crate::engine::config::faults::Faults;
use crate::engine::config::instance::Instance;
use crate::engine::config::options::{CERTAIN, Config};
use crate::engine::ids::{NodeId, Tick};
use crate::engine::rng::{Random, Stream};
use std::ops::Range;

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

/// What a run of routine messages needs, apart from the rest so that it can stay in registers.
pub struct RoutineLinks<'a> {
    delays: std::slice::Iter<'a, u32>,
    latest: &'a mut [Tick],
}

impl RoutineLinks<'_> {
    /// Says when a message arrives, unless no delay is left for it.
    pub fn send(&mut self, now: Tick, channel: usize) -> Option<Tick> {
        Some(keep_order(self.latest, channel, now + Tick::from(*self.delays.next()?)))
    }

    pub fn left(&self) -> usize {
        self.delays.len()
    }
}

/// The lists that [`Links::lend`] has taken out.
pub struct Loan {
    drawn: Vec<u32>,
    routine: Range<usize>,
    latest: Vec<Tick>,
}

impl Loan {
    pub fn links(&mut self) -> RoutineLinks<'_> {
        RoutineLinks { delays: self.drawn[self.routine.clone()].iter(), latest: &mut self.latest }
    }
}

fn keep_order(latest: &mut [Tick], channel: usize, arrival: Tick) -> Tick {
    let Some(latest) = latest.get_mut(channel) else { return arrival };
    *latest = arrival.max(*latest);
    *latest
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
        size_of_val(&self.latest[..]) + size_of_val(&self.delays.drawn[..])
    }

    /// Whether the next message is within the limit, has its delay drawn, arrives within the
    /// timing wheel's span, and cannot be lost or rescheduled.
    pub fn is_routine(&self) -> bool {
        self.delays.used < self.routine
    }

    /// Makes sure that `wanted` delays are drawn, and says how many messages are then routine.
    pub fn prepare(&mut self, wanted: usize, config: &Config) -> usize {
        let drawn = self.delays.replenish(wanted);
        if self.disturbed || config.delay.max as usize >= SPAN {
            return 0;
        }
        let routine = self.allowance.min(drawn as u64) as usize;
        self.routine = self.delays.used + routine;
        routine
    }

    /// Nothing else may be sent until [`Self::take_back`].
    pub fn lend(&mut self) -> Loan {
        Loan {
            drawn: std::mem::take(&mut self.delays.drawn),
            routine: self.delays.used..self.routine,
            latest: std::mem::take(&mut self.latest),
        }
    }

    /// Counts the messages that were sent with a loan.
    pub fn take_back(&mut self, loan: Loan, sent: usize) {
        self.delays.drawn = loan.drawn;
        self.delays.used += sent;
        self.latest = loan.latest;
        self.allowance -= sent as u64;
    }

    /// Counts a routine message, and says when it arrives.
    pub fn send_routine(&mut self, now: Tick, channel: usize) -> Tick {
        self.allowance -= 1;
        let arrival = now + self.delays.take();
        keep_order(&mut self.latest, channel, arrival)
    }

    /// Counts any message that is within the limit. Says when it arrives, and whether it is lost.
    pub fn send(
        &mut self,
        now: Tick,
        channel: Channel,
        config: &Config,
        faults: &Faults,
    ) -> (Tick, bool) {
        self.prepare(1, config);
        if !self.disturbed {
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
        let arrival = keep_order(&mut self.latest, number, arrival);
        if config.duplicates() {
            let mut copies = self.draw_copies(now, own_delay, config);
            for copy in copies.iter_mut() {
                *copy = earliest.max(*copy);
            }
            copies.retain(|&copy| survives(copy));
            for &copy in copies.iter() {
                _ = keep_order(&mut self.latest, number, copy);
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
}
