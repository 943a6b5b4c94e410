//! Trouble for an election with terms, as Jepsen's nemesis makes it: aimed at whoever leads, and
//! followed by calm.

use crate::Scenario;
use crate::drivers::run::play;
use crate::drivers::task::Fuel;
use crate::drivers::trouble::{Period, Trouble};
use crate::engine::{CERTAIN, NEVER, NodeId, Tick};
use crate::scenario::{GivenFault, Until};

const MOST_ROUNDS: u32 = 3;
/// In longest time-outs: how long a round may last, and the time that a leader gets to appear.
const ROUND_TIMEOUTS: Tick = 3;
/// A storm lasts for so many. The first elections have the most candidates.
const STORM_TIMEOUTS: Tick = 5;
const MOST_STORM_FAULTS: u32 = 6;
/// Where the question has any copies, a storm copies this share of the messages.
const STORM_DUPLICATION: u32 = CERTAIN / 3;

/// What stays broken once the trouble is over. A majority can always talk.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Aftermath {
    LeaderCutOff,
    LeaderCrashed,
    /// Nothing does, and a leader that was cut off comes back.
    Healed,
    LeaderInMinority,
    /// As many nodes crash as a majority can spare.
    MinorityCrashed,
    /// The leader crashes, after several leaders in turn were cut off and came back.
    LastLeaderCrashed,
    /// A follower is cut off, but for one moment in which it shows the leader its later term.
    FollowerReturns,
}

impl Aftermath {
    pub const ALL: [Self; 7] = [
        Self::LeaderCutOff,
        Self::LeaderCrashed,
        Self::Healed,
        Self::LeaderInMinority,
        Self::MinorityCrashed,
        Self::LastLeaderCrashed,
        Self::FollowerReturns,
    ];
}

pub struct Nemesis<'a> {
    base: &'a Scenario,
    trouble: Trouble<'a>,
    faults: Vec<GivenFault>,
    timeout: Tick,
    /// The question allows so many more.
    restarts: u32,
}

impl<'a> Nemesis<'a> {
    pub fn new(base: &'a Scenario, longest_timeout: Tick, restarts: u32) -> Self {
        let faults = base.given().run.faults.clone().unwrap_or_default();
        Self {
            base,
            trouble: Trouble::new(&base.setup().topology, base.seed()),
            restarts: if base.setup().has_recoveries() { 0 } else { restarts },
            faults,
            timeout: longest_timeout,
        }
    }

    /// Some rounds of trouble, and then the aftermath. `None` if the program takes over `most` work.
    pub async fn rounds(
        mut self,
        aftermath: Aftermath,
        most: u64,
        fuel: &Fuel,
    ) -> Option<Scenario> {
        let round_ticks = ROUND_TIMEOUTS * self.timeout;
        // Trouble from the start meets the first election.
        let mut now = if self.trouble.one_in(2) { 0 } else { self.trouble.ticks(round_ticks) };
        let deposes_each = aftermath == Aftermath::LastLeaderCrashed;
        let rounds =
            if deposes_each { MOST_ROUNDS } else { self.trouble.random.below(MOST_ROUNDS) };
        for _ in 0..rounds {
            let mut period = self.trouble.period(now, round_ticks);
            let target = self.leader_at(now, most, fuel).await?;
            if deposes_each {
                period.until = now + round_ticks;
                self.faults.push(period.partition(&[target]));
            } else {
                self.round(period, target);
            }
            now = period.until + self.trouble.ticks(self.timeout);
        }
        now += round_ticks;
        let leader = self.leader_at(now, most, fuel).await?;
        let minority = self.trouble.side(leader, (self.base.setup().nodes() - 1) / 2);
        let for_ever = Period { from: now, until: NEVER };
        match aftermath {
            Aftermath::LeaderCutOff => self.faults.push(for_ever.partition(&[leader])),
            Aftermath::LeaderCrashed | Aftermath::LastLeaderCrashed => {
                self.faults.push(for_ever.crash(leader));
            }
            Aftermath::Healed => {
                let period = Period { from: now, until: now + round_ticks };
                self.faults.push(period.partition(&minority));
            }
            Aftermath::FollowerReturns => {
                let follower = (leader + 1) % self.base.setup().nodes();
                let period = Period { from: now, until: now + round_ticks };
                let from = period.until + 1 + self.trouble.ticks(self.timeout / 2);
                self.faults.push(period.partition(&[follower]));
                self.faults.push(Period { from, until: NEVER }.partition(&[follower]));
            }
            Aftermath::LeaderInMinority => self.faults.push(for_ever.partition(&minority)),
            Aftermath::MinorityCrashed => {
                self.faults.extend(minority.iter().map(|&node| for_ever.crash(node)));
            }
        }
        self.base.changed(|keys| keys.run.faults = Some(self.faults)).ok()
    }

    fn round(&mut self, period: Period, leader: NodeId) {
        match self.trouble.random.below(4) {
            0 if self.restarts > 0 => {
                self.restarts -= 1;
                self.faults.push(period.crash(leader));
            }
            0 | 1 => self.faults.push(period.partition(&[leader])),
            2 => self.faults.push(self.trouble.split(period)),
            _ => self.faults.extend(self.trouble.cut(period)),
        }
    }

    /// The leader of the latest term or, if there is none, any node.
    async fn leader_at(&mut self, tick: Tick, most: u64, fuel: &Fuel) -> Option<NodeId> {
        let so_far = self.base.changed(|keys| {
            keys.run.faults = Some(self.faults.clone());
            keys.run.until = Some(Until::Tick(tick));
        });
        let played = play(&so_far.ok()?, most, fuel).await?;
        Some(played.verdict.leaders.first().copied().unwrap_or_else(|| self.trouble.node()))
    }

    /// Some nodes miss the first election. One that took part restarts at once, and then all can
    /// talk. This is where it shows what a restart forgets.
    pub async fn restart_after_election(mut self, most: u64, fuel: &Fuel) -> Option<Scenario> {
        if self.restarts == 0 {
            return None;
        }
        let nodes = self.base.setup().nodes();
        let member = self.trouble.node();
        let absent = self.trouble.side(member, (nodes - 1) / 2);
        let ticks = STORM_TIMEOUTS * self.timeout;
        let first = self.base.changed(|keys| {
            keys.run.faults = Some(vec![Period { from: 0, until: NEVER }.partition(&absent)]);
            keys.run.until = Some(Until::Elected(Some(ticks)));
        });
        let played = play(&first.ok()?, most, fuel).await?;
        let leader = *played.verdict.leaders.first()?;
        let node = if self.trouble.one_in(2) { leader } else { self.trouble.node() };
        let from = played.run.now() + 1 + self.trouble.ticks(self.base.setup().delay.max.into());
        let down = self.trouble.period(from, self.timeout / 50);
        let mut faults =
            vec![Period { from: 0, until: down.until }.partition(&absent), down.crash(node)];
        // The leader's heartbeats would end the term's election, so the others do not hear them.
        if node != leader {
            faults.push(Period { from, until: NEVER }.partition(&[leader]));
        }
        let restarted = self.base.changed(|keys| {
            keys.run.faults = Some(faults);
            keys.run.until = Some(Until::Tick(down.until + 2 * self.timeout));
        });
        restarted.ok()
    }

    /// A short run in which nothing gets time to settle.
    pub fn storm(mut self, allows_any_delay: bool) -> Option<Scenario> {
        let ticks = STORM_TIMEOUTS * self.timeout;
        // Long delays are trouble enough for half of the storms.
        for _ in 0..self
            .trouble
            .random
            .below(2 * MOST_STORM_FAULTS)
            .saturating_sub(MOST_STORM_FAULTS - 1)
        {
            // Some begin with the run.
            let from = self.trouble.ticks(ticks).saturating_sub(self.timeout);
            let period = self.trouble.period(from, 2 * self.timeout);
            match self.trouble.one_in(2) {
                true => self.faults.push(self.trouble.split(period)),
                false => self.faults.extend(self.trouble.cut(period)),
            }
        }
        for _ in 0..self.restarts.min(MOST_STORM_FAULTS) {
            let from = self.trouble.ticks(ticks / 2);
            let period = self.trouble.period(from, self.timeout / 8);
            self.faults.push(period.crash(self.trouble.node()));
        }
        // Either all messages take long, or some links are slow while the others are quick.
        let has_slow_links = self.trouble.one_in(2);
        let delay =
            self.trouble.delay(if has_slow_links { self.timeout / 16 } else { self.timeout });
        let mut slow = Vec::new();
        for link in self.base.setup().topology.edges() {
            if has_slow_links && !self.trouble.one_in(3) {
                slow.push(self.trouble.slow(link, self.timeout));
            }
        }
        let stormy = self.base.changed(|keys| {
            let run = &mut keys.run;
            run.faults = Some(self.faults).filter(|faults| !faults.is_empty());
            run.until = Some(Until::Tick(ticks));
            if allows_any_delay {
                run.delay = Some(delay);
                run.slow = Some(slow).filter(|links| !links.is_empty());
            }
            if let Some(share @ 1..) = &mut run.duplication {
                *share = STORM_DUPLICATION.max(*share);
            }
        });
        stormy.ok()
    }
}
