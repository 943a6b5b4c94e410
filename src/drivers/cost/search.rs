//! The search on one size. It tries every arrangement if that is within its budget. Otherwise it
//! starts from known orders and from solutions on fewer nodes, and improves the best of them.

use super::orders::{self, Order};
use super::runner::{Goal, Runner};
use super::space::{Scope, Space};
use crate::Scenario;
use crate::drivers::task::Fuel;
use crate::engine::Family;
use crate::engine::rng::{Random, Stream};
use std::cell::OnceCell;

/// So many random arrangements are tried whatever they cost. They tell what a run takes.
const LEAST_SAMPLES: u64 = 8;
/// After so many changes without a gain, the search jumps away from where it is.
const STALE_CHANGES: u32 = 150;
const CHANGES_IN_A_JUMP: u32 = 4;
/// A size that is solved only to help a larger one gets this share of the work.
const HELPER_SHARE: u64 = 8;
/// Every size up to this helps a larger one. All its orders are tried only if they are so few.
const SMALL_HELPERS: u32 = 8;
const HELPER_ENUMERATION: u64 = 720;

/// A step of the search ends at either limit.
#[derive(Debug, Clone, Copy)]
pub struct Budget {
    pub runs: u64,
    pub work: u64,
}

impl Budget {
    pub const NONE: Self = Self { runs: 0, work: 0 };
}

/// What a search is for, and what it may spend on each size.
#[derive(Debug, Clone, Copy)]
pub struct Effort {
    pub goals: &'static [Goal],
    pub enumeration: Budget,
    /// For the mean.
    pub sampling: Budget,
    /// For each goal.
    pub improvement: Budget,
    pub work_per_run: u64,
    /// The size is given up if its first few runs take more.
    pub most_work: u64,
}

/// An election that succeeded, and replays.
#[derive(Debug, Clone)]
pub struct Found {
    pub messages: u64,
    pub run: Scenario,
    /// A live report asks for it many times.
    link: OnceCell<Option<String>>,
}

impl Found {
    pub fn link(&self) -> Option<&str> {
        self.link.get_or_init(|| self.run.to_link().ok()).as_deref()
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Mean {
    pub messages: f64,
    /// The standard error. It is 0 if every arrangement was tried.
    pub error: f64,
}

/// What is known of one size. Elections that fail are left out of the figures.
#[derive(Debug, Clone, Default)]
pub struct Searched {
    pub nodes: u32,
    pub links: u64,
    pub best: Option<Found>,
    pub worst: Option<Found>,
    pub mean: Option<Mean>,
    /// Every arrangement was tried.
    pub is_exact: bool,
    pub failed: Option<Scenario>,
    /// Some run met a limit, or the runs take too much work. The figures may then be far off.
    pub is_cut_off: bool,
}

impl Searched {
    pub fn found(&self, goal: Goal) -> Option<&Found> {
        match goal {
            Goal::Best => self.best.as_ref(),
            Goal::Worst => self.worst.as_ref(),
        }
    }
}

#[derive(Default)]
struct Sums {
    count: u64,
    sum: f64,
    squares: f64,
}

impl Sums {
    fn add(&mut self, messages: Option<u64>) {
        if let Some(messages) = messages {
            self.count += 1;
            self.sum += messages as f64;
            self.squares += messages as f64 * messages as f64;
        }
    }

    fn mean(&self, is_exact: bool) -> Option<Mean> {
        let count = self.count as f64;
        let messages = self.sum / count;
        let variance = (self.squares / count - messages * messages).max(0.0);
        let error = if is_exact { 0.0 } else { (variance / count).sqrt() };
        (self.count > 0).then_some(Mean { messages, error })
    }
}

/// A budget that is being spent.
struct Spending {
    last_run: u64,
    last_work: u64,
}

impl Spending {
    fn of(budget: Budget, runner: &Runner, fuel: &Fuel) -> Self {
        Self {
            last_run: runner.runs.saturating_add(budget.runs),
            last_work: fuel.spent().saturating_add(budget.work),
        }
    }

    fn has_more(&self, runner: &Runner, fuel: &Fuel) -> bool {
        runner.runs < self.last_run && fuel.spent() < self.last_work
    }
}

struct Solution {
    goal: Goal,
    order: Order,
}

/// Searches one size after another, and uses what it has found on the smaller ones.
pub struct Search {
    scope: Scope,
    /// By size, from the smallest.
    solutions: Vec<Solution>,
}

impl Search {
    pub fn new(scope: Scope) -> Self {
        Self { scope, solutions: Vec::new() }
    }

    /// Like [`Self::at`], but on a ring it first solves the smaller sizes that it lacks.
    pub async fn up_to(&mut self, scenario: &Scenario, effort: Effort, fuel: &Fuel) -> Searched {
        let setup = scenario.setup();
        let count = Space::new(scenario, self.scope).count();
        let is_small = count.is_some_and(|count| u64::from(count) <= effort.enumeration.runs);
        if setup.topology.family() == Family::Ring && !setup.anonymous && !is_small {
            let Budget { runs, work } = effort.improvement;
            let lighter = Effort {
                enumeration: Budget { runs: HELPER_ENUMERATION, work: work / HELPER_SHARE },
                sampling: Budget::NONE,
                improvement: Budget { runs: runs / HELPER_SHARE, work: work / HELPER_SHARE },
                ..effort
            };
            for nodes in helpers(setup.nodes()) {
                let is_solved = self.solutions.iter().any(|it| it.order.len() == nodes as usize);
                if !is_solved
                    && let Ok(smaller) = scenario.unlabelled(nodes)
                    && self.at(&smaller, lighter, fuel).await.is_cut_off
                {
                    break;
                }
            }
        }
        self.at(scenario, effort, fuel).await
    }

    pub async fn at(&mut self, scenario: &Scenario, effort: Effort, fuel: &Fuel) -> Searched {
        let nodes = scenario.setup().nodes();
        let space = Space::new(scenario, self.scope);
        let mut random = Random::new(nodes, Stream::Trials);
        let mut runner = Runner::new(scenario, effort.work_per_run, fuel).await;
        let whole = Spending::of(Budget { runs: u64::MAX, work: effort.most_work }, &runner, fuel);
        let mut sums = Sums::default();

        let before = fuel.spent();
        while runner.runs < LEAST_SAMPLES && whole.has_more(&runner, fuel) {
            sums.add(runner.run(&space.random(&mut random), fuel).await);
        }
        let work_per_run = (fuel.spent() - before) / LEAST_SAMPLES;
        for arrangement in orders::known(nodes).iter().flat_map(|order| space.around(order)) {
            if whole.has_more(&runner, fuel) {
                runner.run(&arrangement, fuel).await;
            }
        }
        let is_too_costly = !whole.has_more(&runner, fuel);

        // If no election has succeeded yet, the program is wrong. An exercise may still have an answer.
        let is_hopeless = runner.record(Goal::Worst).is_none() && self.scope != Scope::Labels;
        let goes_on = !is_too_costly && !is_hopeless;

        let is_affordable = |count: u32| {
            u64::from(count) <= effort.enumeration.runs
                && u64::from(count).saturating_mul(work_per_run) <= effort.enumeration.work
        };
        let mut is_exact = false;
        if goes_on
            && space.count().is_some_and(is_affordable)
            && let Some(all) = enumerate(&space, &mut runner, effort.enumeration, fuel).await
        {
            sums = all;
            is_exact = true;
        }
        if goes_on && !is_exact {
            let spending = Spending::of(effort.sampling, &runner, fuel);
            while spending.has_more(&runner, fuel) {
                sums.add(runner.run(&space.random(&mut random), fuel).await);
            }
            for &goal in effort.goals {
                let spending = Spending::of(effort.improvement, &runner, fuel);
                for arrangement in self.grown(goal, nodes).iter().flat_map(|it| space.around(it)) {
                    if spending.has_more(&runner, fuel) {
                        runner.run(&arrangement, fuel).await;
                    }
                }
                improve(goal, &space, &mut runner, &spending, &mut random, fuel).await;
            }
        }

        self.keep(&runner, effort.goals);
        let found = |goal| {
            let record = runner.record(goal)?;
            let run = record.arrangement.scenario(scenario).ok()?;
            Some(Found { messages: record.messages, run, link: OnceCell::new() })
        };
        Searched {
            nodes,
            links: scenario.setup().topology.links(),
            best: found(Goal::Best),
            worst: found(Goal::Worst),
            mean: sums.mean(is_exact),
            is_exact,
            failed: runner.failed.as_ref().and_then(|failed| failed.scenario(scenario).ok()),
            is_cut_off: is_too_costly || runner.was_cut_off,
        }
    }

    fn grown(&self, goal: Goal, nodes: u32) -> Vec<Order> {
        let helps = |it: &&Solution| it.goal == goal && it.order.len() < nodes as usize;
        let smaller = Vec::from_iter(self.solutions.iter().filter(helps).map(|it| &it.order));
        orders::grown(&smaller, nodes)
    }

    fn keep(&mut self, runner: &Runner, goals: &[Goal]) {
        for &goal in goals {
            if let Some(record) = runner.record(goal).filter(|it| !it.arrangement.order.is_empty())
            {
                self.solutions.push(Solution { goal, order: record.arrangement.order.clone() });
            }
        }
        self.solutions.sort_by_key(|solution| solution.order.len());
    }
}

/// The sizes that help with a ring of `nodes`, from the smallest: the small ones, its half and the
/// half of that, and the Fibonacci numbers. Rounds shrink the candidates in one of those two ways.
fn helpers(nodes: u32) -> Vec<u32> {
    let halves = std::iter::successors(Some(nodes / 2), |half| (*half > 1).then_some(half / 2));
    let fibonacci = std::iter::successors(Some((2, 3)), |&(a, b)| (a < nodes).then(|| (b, a + b)));
    let mut sizes = Vec::from_iter(2..=SMALL_HELPERS);
    sizes.extend(halves.chain(fibonacci.map(|(size, _)| size)));
    sizes.retain(|size| (2..nodes).contains(size));
    sizes.sort_unstable();
    sizes.dedup();
    sizes
}

/// The sums over every arrangement. `None` if they take far more work than the samples promised.
async fn enumerate(
    space: &Space,
    runner: &mut Runner,
    budget: Budget,
    fuel: &Fuel,
) -> Option<Sums> {
    let spending =
        Spending::of(Budget { runs: u64::MAX, work: budget.work.saturating_mul(2) }, runner, fuel);
    let mut sums = Sums::default();
    for arrangement in space.all() {
        if !spending.has_more(runner, fuel) {
            return None;
        }
        sums.add(runner.run(&arrangement, fuel).await);
    }
    Some(sums)
}

/// Keeps each small change that is no step back. Many orders cost the same, so it must cross those.
async fn improve(
    goal: Goal,
    space: &Space,
    runner: &mut Runner,
    spending: &Spending,
    random: &mut Random,
    fuel: &Fuel,
) {
    let Some(mut current) = runner.record(goal).cloned() else { return };
    let mut stale = 0;
    while spending.has_more(runner, fuel) {
        let jumps = stale >= STALE_CHANGES;
        let mut next = match runner.record(goal) {
            Some(record) if jumps && record.messages != current.messages => &record.arrangement,
            _ => &current.arrangement,
        }
        .clone();
        for _ in 0..if jumps { CHANGES_IN_A_JUMP } else { 1 } {
            space.change(&mut next, random);
        }
        stale += 1;
        let Some(messages) = runner.run(&next, fuel).await else { continue };
        if jumps || goal.meets(messages, current.messages) {
            if jumps || messages != current.messages {
                stale = 0;
            }
            current.messages = messages;
            current.arrangement = next;
        }
    }
}
