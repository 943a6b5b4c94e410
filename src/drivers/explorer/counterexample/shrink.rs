//! Checks a run in the simulator, and then makes it as simple as it can be.

use super::overrides::Overrides;
use crate::Scenario;
use crate::drivers::explorer::model::moves::Conditions;
use crate::drivers::run::Played;
use crate::engine::verdict::{FailureKind, Property};
use crate::engine::{Fault, NEVER, Schedule, Target, Tick, Timing};

/// Faults are tried at each tick below this.
const EARLY_TICKS: usize = 16;
/// Longer schedules are kept or dropped whole.
const MAX_THINNED: usize = 300;
/// A schedule with more entries than this is worth replacing by one late message.
const SHORT_SCHEDULE: usize = 12;
/// How many messages are tried as that one.
const MOST_LATE: usize = 200;
/// With ordinary delays, more may be sent before a loop of time-outs begins.
const ROOM_FOR_MESSAGES: u64 = 200;

/// What a run is meant to show.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Failure,
    /// A failure of safety.
    Unsafe,
    /// A `silent` loop is one of time-outs alone.
    Endless {
        silent: bool,
    },
    Messages(u64),
}

impl Goal {
    /// The failure that a search under these conditions looks for.
    pub fn under(conditions: Conditions) -> Self {
        if conditions.only_safety { Self::Unsafe } else { Self::Failure }
    }

    fn is_failure(self) -> bool {
        matches!(self, Self::Failure | Self::Unsafe)
    }

    fn is_met_by(self, played: &Played) -> bool {
        match self {
            Self::Failure => failure(played).is_some(),
            Self::Unsafe => played.verdict.safety == Property::Violated,
            Self::Endless { .. } => played.verdict.meets_limit(),
            Self::Messages(count) => played.verdict.ok() && played.run.messages() == count,
        }
    }
}

/// The kinds of simplification, in the order tried. Each numbers its own attempts.
#[derive(Clone, Copy)]
enum Stage {
    AsGiven,
    Unscheduled,
    /// Ordinary delays for all messages but one.
    OneLate,
    /// That message at tick 2, 4, 8 and so on.
    LessLate,
    /// Ordinary delays from some message on, which is found by bisection.
    Prefix,
    FewerFaults,
    FewerEntries,
    FewerTimers,
    NoCoins,
}

const STAGES: [Stage; 9] = [
    Stage::AsGiven,
    Stage::Unscheduled,
    Stage::OneLate,
    Stage::LessLate,
    Stage::Prefix,
    Stage::FewerFaults,
    Stage::FewerEntries,
    Stage::FewerTimers,
    Stage::NoCoins,
];

pub struct Shrink {
    goal: Goal,
    pub played: Played,
    overrides: Overrides,
    /// The scenario says who starts, so its own starters may do.
    starters_given: bool,
    /// A tick by which a run with ordinary delays has come to rest.
    late: Tick,
    stage: usize,
    /// The attempts left in this stage. They count down, so that a removal renumbers none of the rest.
    attempts: usize,
}

impl Shrink {
    /// `None` if the simulator does not confirm it.
    pub fn new(
        base: &Scenario,
        mut overrides: Overrides,
        goal: Goal,
        starters_given: bool,
        work: &mut u64,
    ) -> Option<Self> {
        let mut played = overrides.play(base, work);
        if played.is_none() && goal.is_failure() {
            // Two leaders at once can set off a run that never ends.
            overrides.limit = Some(4 * overrides.events + 100);
            played = overrides.play(base, work);
        }
        let played = played.filter(|played| goal.is_met_by(played))?;
        Some(Self { goal, played, overrides, starters_given, late: 0, stage: 0, attempts: 1 })
    }

    /// Makes one attempt, and says whether all have been made.
    pub fn step(&mut self, base: &Scenario, work: &mut u64) -> bool {
        if self.attempts == 0 {
            self.stage += 1;
            let Some(&stage) = STAGES.get(self.stage) else { return true };
            self.attempts = self.attempts_in(stage);
            if let (Stage::OneLate, 1..) = (stage, self.attempts) {
                let ordinary = unscheduled(self.overrides.clone(), Some(0), true).play(base, work);
                self.late = ordinary.map_or(0, |played| played.run.time() + 1);
            }
            return false;
        }
        self.attempts -= 1;
        let stage = STAGES[self.stage];
        let candidate = self.simplified(base, stage, self.attempts);
        if candidate != self.overrides
            && let Some(played) = candidate.play(base, work)
            && self.is_as_good(base, &candidate, &played, work)
        {
            self.overrides = candidate;
            self.played = played;
            if let Stage::Unscheduled | Stage::OneLate | Stage::LessLate = stage {
                self.attempts = 0;
            }
        }
        false
    }

    fn is_as_good(
        &self,
        base: &Scenario,
        overrides: &Overrides,
        played: &Played,
        work: &mut u64,
    ) -> bool {
        let same = match self.goal {
            // One late message makes another run altogether, which may fail in another way.
            Goal::Failure | Goal::Unsafe => {
                let is_another_run = matches!(STAGES[self.stage], Stage::OneLate);
                self.goal.is_met_by(played)
                    && (is_another_run || failure(played) == failure(&self.played))
            }
            // Any long run meets a low limit, so this one must also outrun a high one.
            Goal::Endless { silent } => {
                let unlimited = Overrides { limit: None, ..overrides.clone() };
                overrides.schedule.is_empty()
                    && (!silent || Some(played.run.messages()) < overrides.limit)
                    && unlimited.play(base, work).is_none()
            }
            Goal::Messages(_) => self.goal.is_met_by(played),
        };
        same && broken_assumptions(played) <= broken_assumptions(&self.played)
    }

    fn attempts_in(&self, stage: Stage) -> usize {
        let Overrides { faults, lossy, schedule, .. } = &self.overrides;
        let faults = faults.as_deref().unwrap_or_default();
        let timed = !lossy.is_empty() || faults.iter().any(|fault| fault.from > 0);
        // A changed schedule could let a timer expire sooner than the algorithm's timing allows.
        let timing = self.played.scenario.setup().spec().timing;
        let timers = !schedule.timers.is_empty() && timing != Timing::Asynchronous;
        match stage {
            Stage::Unscheduled if timed => 2 * EARLY_TICKS + 1,
            Stage::Unscheduled => 2,
            Stage::OneLate | Stage::Prefix
                if timers
                    || !self.goal.is_failure()
                    || schedule.messages.len() <= SHORT_SCHEDULE =>
            {
                0
            }
            Stage::OneLate => schedule.messages.len().min(MOST_LATE),
            Stage::LessLate if self.late > 0 && schedule.messages.len() == 1 => {
                self.late.ilog2() as usize
            }
            Stage::Prefix => schedule.messages.len().ilog2() as usize + 1,
            Stage::FewerFaults if !timers && faults.len() <= MAX_THINNED => faults.len(),
            Stage::FewerEntries if !timers && schedule.messages.len() <= MAX_THINNED => {
                schedule.messages.len()
            }
            Stage::FewerTimers if !timers && schedule.timers.len() <= MAX_THINNED => {
                schedule.timers.len()
            }
            Stage::NoCoins if !timers => 1,
            _ => 0,
        }
    }

    fn simplified(&self, base: &Scenario, stage: Stage, attempt: usize) -> Overrides {
        let mut overrides = self.overrides.clone();
        match stage {
            Stage::AsGiven => {
                overrides = unscheduled(overrides, Some(0), true);
                overrides.faults = None;
                overrides.starters = overrides.starters.filter(|_| !self.starters_given);
            }
            Stage::Unscheduled => {
                let tried = self.attempts_in(stage) - 1 - attempt;
                let tick = (tried < 2 * EARLY_TICKS).then_some(tried as Tick / 2);
                overrides = unscheduled(overrides, tick, tried.is_multiple_of(2) && tick.is_some());
            }
            Stage::OneLate => {
                let number = (self.attempts_in(stage) - attempt) as u64;
                overrides = unscheduled(overrides, Some(0), true);
                overrides.schedule.messages.push((number, Some(self.late)));
            }
            Stage::LessLate => {
                overrides.schedule.messages[0].1 = Some(1 << (self.attempts_in(stage) - attempt))
            }
            Stage::Prefix => {
                let messages = &mut overrides.schedule.messages;
                messages.sort();
                messages.truncate(messages.len().saturating_sub(1 << attempt));
            }
            Stage::FewerFaults => {
                // Only the adversary's faults can go: the scenario's are part of the question.
                let faults = overrides.faults.get_or_insert_default();
                if base.instance().faults.during(faults[attempt].target, 0, NEVER).is_none() {
                    faults.remove(attempt);
                }
            }
            Stage::FewerEntries => _ = overrides.schedule.messages.remove(attempt),
            Stage::FewerTimers => _ = overrides.schedule.timers.remove(attempt),
            Stage::NoCoins => overrides.coins = None,
        }
        if self.goal == (Goal::Endless { silent: true }) && overrides.schedule.is_empty() {
            overrides.limit = overrides.limit.max(Some(ROOM_FOR_MESSAGES));
        }
        overrides
    }
}

fn failure(played: &Played) -> Option<FailureKind> {
    played.verdict.first_failure().map(|failure| failure.kind())
}

/// Those that only a success would excuse say nothing about a failure of safety.
fn broken_assumptions(Played { run, verdict, .. }: &Played) -> usize {
    let is_excused = verdict.ok() || run.setup().goes_on();
    run.setup().broken_assumptions(run.instance(), is_excused).len()
}

/// With ordinary delays, every lasting fault that came late moved to `tick`, and perhaps every
/// starter to the outset.
fn unscheduled(mut overrides: Overrides, tick: Option<Tick>, together: bool) -> Overrides {
    overrides.schedule = Schedule::default();
    let faults = overrides.faults.get_or_insert_default();
    let cut = |target: Target| Fault { target, from: 1, until: NEVER };
    faults.extend(overrides.lossy.drain(..).map(cut));
    for fault in faults.iter_mut().filter(|fault| fault.from > 0 && fault.until == NEVER) {
        fault.from = tick.unwrap_or(fault.from);
    }
    if together {
        overrides.starters.iter_mut().flatten().for_each(|starter| starter.1 = 0);
    }
    overrides
}
