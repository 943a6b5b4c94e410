//! Carries out one trial, and keeps the record of those that went well.

use super::WORK_PER_RUN;
use super::cases::{Case, Cases, keeps_roles_apart};
use super::demands::Demands;
use super::findings::{Objection, PartlyInformed, Refutation, Tried};
use super::labels::Style;
use super::nemesis::Nemesis;
use super::plan::{Method, Trial};
use crate::Scenario;
use crate::drivers::cost::{Budget, Effort, Goal, Scope, Search};
use crate::drivers::estimate::check_run;
use crate::drivers::explorer::{Conclusion, Conditions, Explorer, Options, TRANSITION_WORK};
use crate::drivers::run::{Played, play};
use crate::drivers::task::Fuel;
use crate::engine::verdict::{FailureKind, Property};
use crate::engine::{Belief, LAST_TICK, NEVER, Role, Tick};
use crate::scenario::{DEFAULT_LIMIT, Until};

/// No right program needs all of a run's work on so few nodes.
const FEW_NODES: u32 = 8;
/// A run that tests only safety may flood the network, so it stops after so many messages.
const SAFETY_MESSAGES: u64 = 20_000;
/// The calm that a leader gets to settle in, in longest time-outs. Split votes are a matter of
/// chance, so a run that fails in the first gets the next.
const CALM_TIMEOUTS: [Tick; 3] = [12, 100, 1000];
/// The hunt goes this far, whatever `terms` says.
const HUNTED_TERMS: u32 = 3;
/// The work for finding a short loop in a run that has met the limit on messages.
const LOOP_WORK: u64 = 4_000_000;
/// The search for the worst labels, on each size.
const WORST_LABELS: Effort = Effort {
    goals: &[Goal::Worst],
    enumeration: Budget { runs: 720, work: 1_000_000 },
    sampling: Budget::NONE,
    improvement: Budget { runs: 300, work: 500_000 },
    work_per_run: 4_000_000,
    most_work: 8_000_000,
};

pub enum Finding {
    Nothing,
    Fails(Box<Refutation>),
    /// The trial took too much work.
    GivenUp,
}

impl Finding {
    fn by(objection: Objection, played: Played) -> Self {
        Self::Fails(Box::new(Refutation::by(objection, played)))
    }
}

pub struct Trials<'a> {
    cases: &'a Cases<'a>,
    demands: &'a Demands,
    longest_timeout: Tick,
    options: Options,
    worst_labels: Search,
    pub tried: Tried,
    /// A search could not finish, so none on more nodes would.
    pub has_given_up_searching: bool,
}

impl<'a> Trials<'a> {
    pub fn new(cases: &'a Cases, demands: &'a Demands, longest_timeout: Tick) -> Self {
        let setup = cases.entry.setup();
        let mut options = Options::of(cases.entry);
        if setup.spec().has_terms && setup.has_recoveries() {
            options.restarts = options.restarts.max(1);
        }
        let tried = Tried { varied_labels: cases.varies_labels(), ..Tried::default() };
        let worst_labels = Search::new(Scope::Labels);
        Self {
            cases,
            demands,
            longest_timeout,
            options,
            worst_labels,
            tried,
            has_given_up_searching: false,
        }
    }

    pub async fn carry_out(&mut self, trial: &Trial, most: u64, fuel: &Fuel) -> Finding {
        let scenario = match &trial.case {
            Some(case) => self.cases.scenario(case),
            None => self.cases.own(),
        };
        let Some(scenario) = scenario.filter(|it| check_run(it).is_ok()) else {
            return Finding::Nothing;
        };
        let nemesis = Nemesis::new(&scenario, self.longest_timeout, self.options.restarts);
        let finding = match trial.method {
            Method::Run => self.run(&scenario, trial.case.as_ref(), most, fuel).await,
            Method::Trouble(aftermath) => {
                self.tried.made_trouble = true;
                match nemesis.rounds(aftermath, most, fuel).await {
                    Some(troubled) if self.cases.allows(&troubled) => {
                        self.settle(&troubled, most, fuel).await
                    }
                    _ => Finding::Nothing,
                }
            }
            Method::Storm => match nemesis.storm(self.cases.allows_any_delay()) {
                Some(stormy) => self.safety(&stormy, most, fuel).await,
                None => Finding::Nothing,
            },
            Method::Restart => match nemesis.restart_after_election(most, fuel).await {
                Some(restarted) => self.safety(&restarted, most, fuel).await,
                None => Finding::Nothing,
            },
            Method::Search { every_labelling } => {
                self.search(&scenario, every_labelling, most, fuel).await
            }
            Method::Hunt => self.hunt(&scenario, most, fuel).await,
            Method::WorstLabels => {
                let worst = self.worst_labels.at(&scenario, WORST_LABELS, fuel).await.worst;
                match worst.filter(|it| self.cases.allows(&it.run) && keeps_roles_apart(&it.run)) {
                    Some(worst) => self.run(&worst.run, trial.case.as_ref(), most, fuel).await,
                    None => Finding::Nothing,
                }
            }
        };
        if let Finding::Fails(refutation) = &finding
            && is_overflow(trial, refutation)
        {
            return Finding::Nothing;
        }
        if matches!(finding, Finding::Nothing) && !self.tried.shapes.contains(&trial.shape) {
            self.tried.shapes.push(trial.shape);
        }
        finding
    }

    fn note_run(&mut self, played: &Played) -> Finding {
        let setup = played.run.setup();
        self.tried.varied_delays |= setup.delay != self.cases.entry.setup().delay;
        self.tried.partly_informed = self.tried.partly_informed.or_else(|| partly_informed(played));
        let size = self.tried.size(setup.nodes());
        size.runs += 1;
        size.most_messages = size.most_messages.max(played.run.messages());
        Finding::Nothing
    }

    async fn run(
        &mut self,
        scenario: &Scenario,
        case: Option<&Case>,
        most: u64,
        fuel: &Fuel,
    ) -> Finding {
        let setup = scenario.setup();
        // Timers are chosen for the question's own delays, so only those can test liveness.
        let has_other_delay = case.is_some_and(|case| case.longest_delay.is_some());
        // Random loss never stops, so no leader can be sure to keep its term.
        let is_never_calm = self.cases.go_on() && setup.loss > 0;
        if setup.spec().has_timers() && has_other_delay || is_never_calm {
            return self.safety(scenario, most, fuel).await;
        }
        if self.cases.go_on() {
            return match self.first_election(scenario, most, fuel).await {
                Finding::Nothing => self.settle(scenario, most, fuel).await,
                finding => finding,
            };
        }
        let Some(played) = play(scenario, most, fuel).await else {
            return unfinished(scenario, most);
        };
        if played.verdict.ok() {
            return self.within_bound(played.clone()).unwrap_or_else(|| self.note_run(&played));
        }
        if case.is_some() && self.is_excused(&played) {
            return Finding::Nothing;
        }
        if played.verdict.meets_limit() && played.verdict.safety == Property::Holds {
            return self.short_loop(played, fuel).await;
        }
        Finding::by(Objection::Fails, played)
    }

    /// Without heartbeats nobody can notice that a leader has crashed. The question's crash may
    /// come at a moment when its own run has no leader yet.
    fn is_excused(&self, Played { run, verdict, .. }: &Played) -> bool {
        let faults = &run.instance().faults;
        let mut crashes = faults.crashes().filter(|(_, fault)| fault.until == NEVER);
        !self.cases.go_on()
            && !run.setup().spec().has_terms
            && verdict.safety == Property::Holds
            && crashes.any(|(node, _)| run.status(node).role == Role::Leader)
    }

    fn within_bound(&self, played: Played) -> Option<Finding> {
        let bound = self.demands.bound.as_ref()?;
        let sent = played.run.messages();
        let allowed = bound.at(played.run.setup());
        let objection = || Objection::OverBound { bound: bound.text.clone(), sent, allowed };
        (sent > allowed).then(|| Finding::by(objection(), played))
    }

    /// Heartbeats never stop, so a bound is on the messages up to the first leader.
    async fn first_election(&self, scenario: &Scenario, most: u64, fuel: &Fuel) -> Finding {
        let last = scenario.setup().last_planned_tick() + CALM_TIMEOUTS[0] * self.longest_timeout;
        let stopped = scenario.changed(|keys| keys.run.until = Some(Until::Elected(Some(last))));
        if let (Some(_), Ok(stopped)) = (&self.demands.bound, stopped)
            && let Some(played) = play(&stopped, most, fuel).await
            && played.verdict.ok()
        {
            return self.within_bound(played).unwrap_or(Finding::Nothing);
        }
        Finding::Nothing
    }

    async fn safety(&mut self, scenario: &Scenario, most: u64, fuel: &Fuel) -> Finding {
        let limited = scenario.changed(|keys| keys.run.limit = Some(SAFETY_MESSAGES));
        let Ok(limited) = limited else { return Finding::Nothing };
        match play(&limited, most, fuel).await {
            Some(played) if played.verdict.safety == Property::Violated => {
                Finding::by(Objection::Fails, played)
            }
            Some(played) => self.note_run(&played),
            None => Finding::GivenUp,
        }
    }

    /// Gives an election that goes on more and more calm, until one leader has settled.
    async fn settle(&mut self, scenario: &Scenario, most: u64, fuel: &Fuel) -> Finding {
        let last_fault = scenario.setup().last_planned_tick();
        let mut failed: Vec<Played> = Vec::new();
        for timeouts in CALM_TIMEOUTS {
            let until =
                last_fault + timeouts.saturating_mul(self.longest_timeout).min(LAST_TICK / 8);
            let calm = scenario.changed(|keys| {
                keys.run.until = Some(Until::Tick(until));
                // Heartbeats may pass a program's usual limit. The work is limited all the same.
                keys.run.limit = Some(DEFAULT_LIMIT).filter(|_| !failed.is_empty());
            });
            let Ok(calm) = calm else { return Finding::Nothing };
            let Some(played) = play(&calm, most, fuel).await else {
                if failed.len() < 2 {
                    return unfinished(&calm, most);
                }
                break;
            };
            if played.verdict.ok() {
                return self.note_run(&played);
            }
            if played.verdict.safety == Property::Violated {
                return Finding::by(Objection::Fails, played);
            }
            let is_violated = |played: &Played| played.verdict.liveness == Property::Violated;
            if is_violated(&played) && !failed.is_empty() {
                let shortest = failed.into_iter().find(is_violated).unwrap_or(played);
                return Finding::by(Objection::Fails, shortest);
            }
            failed.push(played);
        }
        Finding::by(Objection::NeverSettles, failed.swap_remove(1))
    }

    /// A run that stops at a million messages is no help to anybody, so a search looks for its loop.
    async fn short_loop(&self, played: Played, fuel: &Fuel) -> Finding {
        let options = Options { runs: Some(0), follows_keys: false, ..Options::default() };
        if let Ok(mut explorer) = Explorer::new(&played.scenario, options) {
            explorer.finish(LOOP_WORK, fuel).await;
            if let Conclusion::Endless { run, lap } = explorer.conclusion() {
                return Finding::by(Objection::Endless { lap: *lap }, run.clone());
            }
        }
        Finding::by(Objection::Fails, played)
    }

    /// Safety must hold under any delays that the timing allows. Timers cannot promise liveness
    /// under all of those, nor if every message may be lost.
    fn conditions(&self, scenario: &Scenario) -> Conditions {
        let conditions = Conditions::of(scenario.setup());
        let has_timers = scenario.setup().spec().has_timers();
        let only_safety = has_timers && (self.cases.allows_any_delay() || conditions.loses);
        Conditions { only_safety: only_safety || conditions.goes_on, ..conditions }
    }

    fn explorer(&self, scenario: &Scenario, options: Options) -> Option<Explorer> {
        let explorer = Explorer::under(scenario, options, self.conditions(scenario)).ok()?;
        (!explorer.coverage().promises_only_liveness).then_some(explorer)
    }

    /// The failure that a search or a hunt has found, if the question allows that run.
    fn refuted_by(&self, explorer: &Explorer) -> Option<Finding> {
        let run = explorer.conclusion().counterexample()?;
        let is_unsafe =
            run.verdict.safety == Property::Violated && run.run.setup().spec().has_terms;
        let is_allowed = is_unsafe || self.cases.allows(&run.scenario) && !self.is_excused(run);
        let objection = match explorer.conclusion() {
            Conclusion::Endless { lap, .. } => Objection::Endless { lap: *lap },
            _ => Objection::Fails,
        };
        Some(if is_allowed { Finding::by(objection, run.clone()) } else { Finding::Nothing })
    }

    async fn search(
        &mut self,
        scenario: &Scenario,
        every_labelling: bool,
        most: u64,
        fuel: &Fuel,
    ) -> Finding {
        // Other labels could make a starter of the node that crashes.
        let setup = scenario.setup();
        let every_labelling =
            every_labelling && (setup.everyone_starts() || setup.faults.is_empty());
        let options = Options { every_labelling, runs: Some(0), ..self.options };
        let explorer = self.explorer(scenario, options).filter(|_| !self.has_given_up_searching);
        let Some(mut explorer) = explorer else { return Finding::Nothing };
        explorer.finish(most, fuel).await;
        if let Some(finding) = self.refuted_by(&explorer) {
            return finding;
        }
        let nodes = setup.nodes();
        match explorer.conclusion() {
            Conclusion::Holds { most: dearest, .. } => {
                if let Some(run) = &dearest.run
                    && let Some(played) = play(run, most, fuel).await
                {
                    let size = self.tried.size(nodes);
                    size.most_messages = size.most_messages.max(played.run.messages());
                    if let Some(excess) = self.within_bound(played) {
                        return excess;
                    }
                }
            }
            Conclusion::Safe => self.tried.last_term = explorer.coverage().last_term,
            _ => {
                self.has_given_up_searching = true;
                self.tried.searched.retain(|&searched| searched != nodes);
                return Finding::GivenUp;
            }
        }
        if self.tried.searched.last() != Some(&nodes) {
            self.tried.searched.push(nodes);
        }
        Finding::Nothing
    }

    async fn hunt(&mut self, scenario: &Scenario, most: u64, fuel: &Fuel) -> Finding {
        let terms = self.options.terms.max(HUNTED_TERMS);
        let options = Options { every_labelling: false, terms, ..self.options };
        let Some(explorer) = self.explorer(scenario, options) else { return Finding::Nothing };
        let mut explorer = explorer.only_hunting(most / TRANSITION_WORK);
        // The hunt stops by itself, between two batches.
        explorer.finish(2 * most, fuel).await;
        if let Some(finding) = self.refuted_by(&explorer) {
            return finding;
        }
        if let runs @ 1.. = explorer.progress().runs {
            self.tried.hunted_runs += runs;
            self.tried.hunted_nodes = self.tried.hunted_nodes.max(scenario.setup().nodes());
        }
        Finding::Nothing
    }
}

/// With faults or terms, some nodes may well not hear of the leader.
fn partly_informed(Played { run, verdict, .. }: &Played) -> Option<PartlyInformed> {
    let setup = run.setup();
    if !setup.spec().is_program()
        || setup.spec().has_terms
        || !setup.is_faultless()
        || !verdict.ok()
    {
        return None;
    }
    let others = || (0..setup.nodes()).filter(|node| !verdict.leaders.contains(node));
    let unaware = others().filter(|&node| run.status(node).belief == Belief::Nobody).count();
    (1..others().count())
        .contains(&unaware)
        .then_some(PartlyInformed { nodes: setup.nodes(), unaware: unaware as u32 })
}

/// A run has taken `most` work without coming to its end.
fn unfinished(scenario: &Scenario, most: u64) -> Finding {
    if most < WORK_PER_RUN || scenario.setup().nodes() > FEW_NODES {
        return Finding::GivenUp;
    }
    let refutation = Refutation::without_a_run(Objection::DoesNotEnd);
    Finding::Fails(Box::new(Refutation { scenario: Some(scenario.clone()), ..refutation }))
}

/// Our integers have 64 bits and CPython's have any number, so arithmetic on the very largest
/// labels may fail only here. Any other error would also show with labels that are merely huge.
fn is_overflow(trial: &Trial, refutation: &Refutation) -> bool {
    let failure = refutation.played.as_ref().and_then(|played| played.verdict.first_failure());
    trial.case.as_ref().is_some_and(|case| case.labels == Style::AtTheLimits)
        && failure.is_some_and(|failure| failure.kind() == FailureKind::Error)
}
