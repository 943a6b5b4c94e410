//! The order of the explorer's work: search, analyse, trace the runs worth showing, and shrink them.

use super::automata::{Answer, AutomataSearch};
use super::counterexample::overrides::Overrides;
use super::counterexample::shrink::{Goal, Shrink};
use super::counterexample::trace::Trace;
use super::extremes::Extremes;
use super::model::moves::Model;
use super::proof::{QuorumProof, SafetyProof, calm_run_elects};
use super::search::analysis::{Analysis, Nearest};
use super::search::store::Status;
use super::search::{Finding, Limit, Search};
use super::smaller::SmallerCases;
use super::{Conclusion, Explorer, Options, SHORTCUT_AFTER, SHORTCUT_WORK, SmallerOutcomes};

/// What a run is wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Failure,
    /// With the messages of one lap.
    Endless(u64),
    Fewest,
    Most,
}

pub enum Phase {
    Prove(SafetyProof),
    Quorums(Box<QuorumProof>),
    Search,
    LookAhead(Box<Search>),
    Automata(Box<AutomataSearch>),
    Analyse(Analysis),
    /// Looks for the nearest endless state if there is an analysis, and for the nearest bad state if not.
    Seek(Nearest, Option<Analysis>),
    Trace(Vec<(Purpose, Trace)>),
    Shrink(Purpose, Box<Shrink>),
    /// The search has given up. Once the hunt has had its last turn, smaller cases are searched.
    Smaller(Limit, Box<SmallerCases>),
    /// There is nothing to search, and the hunt has the only turn.
    Hunt,
    Done,
}

impl Explorer {
    /// One piece of work, by the hunt or by the search.
    pub(super) fn take_turn(&mut self, work: &mut u64) -> Option<Phase> {
        if self.hunt.has_turn() {
            let shrink = self.hunt.step(work)?;
            record(&mut self.conclusion, Purpose::Failure, &shrink);
            return Some(Phase::Shrink(Purpose::Failure, shrink));
        }
        let before = *work;
        let next = self.step(work);
        if let Phase::Prove(_)
        | Phase::Quorums(_)
        | Phase::Search
        | Phase::LookAhead(_)
        | Phase::Automata(_) = next.as_ref().unwrap_or(&self.phase)
        {
            self.searched += *work - before;
            self.hunt.note_search(*work - before);
        }
        next
    }

    /// One piece of work. Returns the next phase if this one is over.
    fn step(&mut self, work: &mut u64) -> Option<Phase> {
        let graph = &self.search.graph;
        let wants_shortcut = self.searched >= self.shortcut_after;
        let is_shortcut_too_long = self.searched > SHORTCUT_AFTER + SHORTCUT_WORK;
        match &mut self.phase {
            Phase::Prove(_) if wants_shortcut => {
                self.shortcut_after = u64::MAX;
                let model = &mut self.search.model;
                // The proof by quorums cannot tell whether any run has a leader.
                let elects = model.has_seen_a_leader() || calm_run_elects(model, work);
                elects.then(|| Phase::Quorums(QuorumProof::new(model.afresh(&self.base)).into()))
            }
            Phase::Quorums(proof) => {
                let Options { max_states, max_bytes, .. } = self.search.model.options;
                let states = self.earlier_states + proof.states();
                let too_large = states > max_states || 2 * proof.bytes() > max_bytes;
                if too_large || is_shortcut_too_long || !proof.step(work)? {
                    return Some(first_phase(&self.search.model));
                }
                self.shortcut_after = 0;
                self.earlier_states = states;
                self.search.states = 0;
                Some(self.next_instance(work))
            }
            Phase::Prove(proof) => {
                let model = &mut self.search.model;
                let before = self.earlier_states;
                let Options { max_states, max_bytes, .. } = model.options;
                // Half of the limits are kept for the search for a counterexample.
                let too_large = 2 * (before + proof.states) > max_states
                    || 2 * (proof.bytes() + model.cache.bytes()) > max_bytes;
                if too_large || !proof.step(model, work)? {
                    return Some(Phase::Search);
                }
                self.earlier_states = before + proof.states;
                self.search.states = 0;
                Some(self.next_instance(work))
            }
            Phase::Search if self.search.states >= self.automata_after => {
                self.automata_after = u64::MAX;
                Some(Phase::Automata(AutomataSearch::new(&self.base, &self.search.model)?.into()))
            }
            Phase::Automata(second) => {
                // As above, half of the states are kept in case this search settles nothing.
                let search = &mut self.search;
                let states = second.states();
                let answer = match 2 * states + search.states > search.max_states
                    || second.bytes() + search.bytes() > search.model.options.usable_bytes()
                {
                    true => None,
                    false => second.step(&mut search.model, work).transpose()?.ok(),
                };
                let states = states.min(search.max_states - search.states);
                search.max_states -= states;
                self.earlier_states += states;
                Some(self.after_automata(answer, work).unwrap_or(Phase::Search))
            }
            Phase::Search if wants_shortcut => {
                self.shortcut_after = u64::MAX;
                Some(Phase::LookAhead(self.search.looking_ahead(&self.base)?.into()))
            }
            Phase::LookAhead(second) => {
                let usable = self.search.model.options.usable_bytes();
                if is_shortcut_too_long || second.bytes() + self.search.bytes() > usable {
                    return Some(Phase::Search);
                }
                let finding = second.step(work)?;
                if matches!(finding, Finding::Stopped(_)) {
                    return Some(Phase::Search);
                }
                self.shortcut_after = 0;
                self.earlier_states += self.search.states;
                std::mem::swap(&mut self.search, second);
                Some(self.after_search(finding, work))
            }
            Phase::Search => {
                let finding = self.search.step(work)?;
                Some(self.after_search(finding, work))
            }
            Phase::Analyse(analysis) => {
                if !analysis.step(graph, work) {
                    return None;
                }
                match std::mem::replace(&mut self.phase, Phase::Done) {
                    Phase::Analyse(analysis) => Some(self.after_analysis(analysis)),
                    other => Some(other),
                }
            }
            Phase::Seek(nearest, analysis) => {
                let wanted = |vertex| match &*analysis {
                    Some(analysis) => analysis.is_endless(vertex),
                    None => graph.status(vertex) == Status::Bad,
                };
                let mut path = nearest.step(graph, &wanted, work)?;
                let nodes = self.base.setup().nodes();
                let lap = analysis.as_ref().map(|it| it.add_laps(graph, &mut path, nodes));
                let purpose = lap.map_or(Purpose::Failure, Purpose::Endless);
                Some(Phase::Trace(vec![(purpose, Trace::new(&self.search, path))]))
            }
            Phase::Trace(traces) => {
                let Some((purpose, trace)) = traces.last_mut() else {
                    return Some(self.next_instance(work));
                };
                let (overrides, sent) = trace.step(&mut self.search, work)?;
                let purpose = *purpose;
                traces.pop();
                self.after_trace(purpose, overrides, sent, work)
            }
            Phase::Shrink(purpose, shrink) => {
                if !shrink.step(&self.base, work) {
                    return None;
                }
                record(&mut self.conclusion, *purpose, shrink);
                let more = *purpose == Purpose::Fewest;
                Some(if more { self.shrink_extreme(Purpose::Most, work) } else { Phase::Done })
            }
            Phase::Smaller(limit, smaller) => smaller.step(work).then(|| {
                self.conclusion = Conclusion::LimitReached(*limit, smaller.outcomes.clone());
                Phase::Done
            }),
            Phase::Hunt => Some(Phase::Done),
            Phase::Done => None,
        }
    }

    fn after_search(&mut self, finding: Finding, work: &mut u64) -> Phase {
        match finding {
            Finding::Exhausted if self.search.model.conditions.only_safety => {
                self.next_instance(work)
            }
            Finding::Exhausted => Phase::Analyse(Analysis::new(&self.search.graph)),
            Finding::Failure => Phase::Seek(Nearest::new(&self.search.graph), None),
            Finding::Stopped(limit) => {
                let states = self.progress().states;
                let smaller = SmallerCases::new(&self.given, &self.search.model, states);
                self.conclusion = Conclusion::LimitReached(limit, SmallerOutcomes::default());
                self.search.graph = Default::default();
                self.hunt.begin_last_turn();
                Phase::Smaller(limit, smaller.into())
            }
        }
    }

    fn after_automata(&mut self, answer: Option<Answer>, work: &mut u64) -> Option<Phase> {
        match answer? {
            Answer::Suspect(run) => self.shrink(Purpose::Failure, *run, Goal::Failure, work),
            Answer::Holds(extremes) => {
                self.extremes.include(*extremes);
                self.automata_after = 0;
                Some(self.next_instance(work))
            }
        }
    }

    fn after_analysis(&mut self, analysis: Analysis) -> Phase {
        let graph = &self.search.graph;
        if analysis.has_endless_state() {
            return Phase::Seek(Nearest::new(graph), Some(analysis));
        }
        let mut traces = Vec::new();
        if self.extremes.fewest.wants(analysis.fewest()) {
            traces.push((Purpose::Fewest, Trace::new(&self.search, analysis.fewest_path(graph))));
        }
        match analysis.most() {
            None => self.extremes.most.offer(Extremes::UNBOUNDED, None),
            Some(most) if self.extremes.most.wants(most) => {
                traces.push((Purpose::Most, Trace::new(&self.search, analysis.most_path(graph))));
            }
            Some(_) => {}
        }
        Phase::Trace(traces)
    }

    fn after_trace(
        &mut self,
        purpose: Purpose,
        overrides: Overrides,
        sent: u64,
        work: &mut u64,
    ) -> Option<Phase> {
        match purpose {
            Purpose::Fewest => self.extremes.fewest.offer(sent, Some(overrides)),
            Purpose::Most => self.extremes.most.offer(sent, Some(overrides)),
            Purpose::Failure => return Some(self.refute(purpose, overrides, work)),
            Purpose::Endless(lap) => {
                // The limit also stops a loop of timers that sends nothing.
                let limit = if lap == 0 { sent.max(1) } else { sent - 1 };
                return Some(self.refute(
                    purpose,
                    Overrides { limit: Some(limit), ..overrides },
                    work,
                ));
            }
        }
        None
    }

    fn refute(&mut self, purpose: Purpose, overrides: Overrides, work: &mut u64) -> Phase {
        let goal = match purpose {
            Purpose::Failure => Goal::under(self.search.model.conditions),
            _ => Goal::Endless { silent: purpose == Purpose::Endless(0) },
        };
        self.shrink(purpose, overrides, goal, work).unwrap_or_else(|| {
            self.conclusion = Conclusion::NotReplayed;
            Phase::Done
        })
    }

    fn shrink(
        &mut self,
        purpose: Purpose,
        overrides: Overrides,
        goal: Goal,
        work: &mut u64,
    ) -> Option<Phase> {
        let starters_given = !self.search.model.options.every_starter_set;
        let shrink = Shrink::new(&self.base, overrides, goal, starters_given, work)?;
        record(&mut self.conclusion, purpose, &shrink);
        Some(Phase::Shrink(purpose, Box::new(shrink)))
    }

    fn next_instance(&mut self, work: &mut u64) -> Phase {
        self.instances_done += 1;
        self.searched = 0;
        self.has_elected |= self.search.model.has_seen_a_leader();
        let Model { setup, instance, options, conditions, .. } = &self.search.model;
        let mut instance = instance.clone();
        if !self.labellings.advance(setup, &mut instance) {
            return self.conclude(work);
        }
        *work += 20 * u64::from(setup.nodes());
        self.earlier_states += self.search.states;
        let allowance = options.max_states.saturating_sub(self.earlier_states);
        self.search =
            Search::new(Model::new(&self.base, instance, *options, *conditions), allowance);
        first_phase(&self.search.model)
    }

    fn conclude(&mut self, work: &mut u64) -> Phase {
        if self.search.model.conditions.only_safety {
            self.conclusion =
                if self.has_elected { Conclusion::Safe } else { Conclusion::NobodyElected };
            return Phase::Done;
        }
        let Extremes { fewest, most } = &self.extremes;
        self.conclusion = Conclusion::Holds { fewest: fewest.extreme(), most: most.extreme() };
        self.shrink_extreme(Purpose::Fewest, work)
    }

    fn shrink_extreme(&mut self, purpose: Purpose, work: &mut u64) -> Phase {
        let Extremes { fewest, most } = &mut self.extremes;
        let extreme = if purpose == Purpose::Most { most } else { fewest };
        let goal = Goal::Messages(extreme.count);
        match extreme.run.take().and_then(|run| self.shrink(purpose, run, goal, work)) {
            None if purpose == Purpose::Fewest => self.shrink_extreme(Purpose::Most, work),
            phase => phase.unwrap_or(Phase::Done),
        }
    }
}

pub fn first_phase(model: &Model) -> Phase {
    let can_prove =
        model.conditions.goes_on && model.options.reduce && model.instance.elections().is_empty();
    if model.promises_only_liveness() {
        Phase::Hunt
    } else if can_prove {
        Phase::Prove(SafetyProof::new(model))
    } else {
        Phase::Search
    }
}

/// Notes the simplest run so far.
fn record(conclusion: &mut Conclusion, purpose: Purpose, shrink: &Shrink) {
    let run = shrink.played.clone();
    match (purpose, &mut *conclusion) {
        (Purpose::Failure, _) => *conclusion = Conclusion::Fails(run),
        (Purpose::Endless(lap), _) => *conclusion = Conclusion::Endless { run, lap },
        (Purpose::Fewest, Conclusion::Holds { fewest, .. }) => fewest.run = Some(run.scenario),
        (Purpose::Most, Conclusion::Holds { most, .. }) => most.run = Some(run.scenario),
        (Purpose::Fewest | Purpose::Most, _) => {}
    }
}
