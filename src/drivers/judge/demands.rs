//! What a question asks of a program, and the scenario in which an answer is then run.

use super::bound::Bound;
#[cfg(feature = "web")]
use crate::engine::Algorithm;
use crate::engine::{Delay, Fact, Setup, Spec, Timing, Tosses, Winner};
use crate::program::{Decided, redeclared};
#[cfg(feature = "web")]
use crate::scenario::choices::PortOrder;
use crate::scenario::choices::{Elect, Feature, ProgramTiming};
use crate::scenario::{Keys, RunKeys};
use crate::{Result, Scenario};
#[cfg(feature = "web")]
use std::sync::Arc;

/// `None` leaves something to the program's own declarations. A question leaves nothing to them,
/// since a student can edit those.
#[derive(Clone, Default)]
pub struct Demands {
    pub elect: Option<Elect>,
    pub timing: Option<ProgramTiming>,
    pub has_terms: Option<bool>,
    pub banned: Vec<Feature>,
    pub bound: Option<Bound>,
}

/// Whether the node with the best label always wins, and not one that only carries that label.
fn elects_the_best(setup: &Setup) -> bool {
    let winner = setup.guarantee().winner;
    winner == Winner::Best || winner == Winner::BestStarter && setup.everyone_starts()
}

impl Demands {
    /// What the scenario's keys ask. A question that names a built-in algorithm takes its defaults
    /// from that.
    pub fn of(scenario: &Scenario) -> Result<Self> {
        let keys = scenario.given();
        let mut demands = if !keys.asks_for_a_program() {
            Self::default()
        } else if scenario.setup().spec().is_program() {
            Self::usual()
        } else {
            Self::met_by(scenario.setup())
        };
        demands.elect = keys.run.elect.or(demands.elect);
        demands.timing = keys.exercise.timing.or(demands.timing);
        if keys.search.terms.is_some() {
            demands.has_terms = Some(true);
        }
        demands.banned.extend(keys.run.without.iter().flatten());
        // Nodes that cannot tell their labels cannot elect the best one.
        if demands.hides_labels() && demands.elect != Some(Elect::Unjudged) {
            demands.elect = Some(Elect::Any);
        }
        demands.bound = keys.exercise.bound.as_deref().map(Bound::read).transpose()?;
        Ok(demands)
    }

    /// Those of a question that says nothing.
    pub fn usual() -> Self {
        Self {
            elect: Some(Elect::Max),
            timing: Some(ProgramTiming::Asynchronous),
            has_terms: Some(false),
            ..Self::default()
        }
    }

    /// Those that ask for a program which does what this algorithm does.
    pub fn met_by(setup: &Setup) -> Self {
        let spec = setup.spec();
        let elect = match (elects_the_best(setup), setup.elect_min) {
            (false, _) => Elect::Any,
            (true, false) => Elect::Max,
            (true, true) => Elect::Min,
        };
        let timing = match spec.timing {
            Timing::NoTimers | Timing::Asynchronous => ProgramTiming::Asynchronous,
            Timing::Timely => ProgramTiming::Timely,
            Timing::BoundedDelays if setup.delay != Delay::UNIT => ProgramTiming::Timely,
            Timing::BoundedDelays | Timing::Rounds => ProgramTiming::Rounds,
        };
        Self {
            elect: Some(elect),
            timing: Some(timing),
            has_terms: Some(spec.has_terms),
            banned: if spec.anonymous { vec![Feature::Label] } else { Vec::new() },
            bound: None,
        }
    }

    /// Whether the nodes are anonymous.
    pub fn hides_labels(&self) -> bool {
        self.banned.contains(&Feature::Label)
    }

    /// Something that an algorithm uses, although it may not.
    pub fn banned_in(&self, spec: &Spec) -> Option<Feature> {
        let uses = |feature: &Feature| match feature {
            Feature::Size => {
                [Fact::Size, Fact::Coordinates, Fact::AllLabels].iter().any(|&it| spec.tells(it))
            }
            Feature::Neighbours => spec.tells(Fact::Neighbours) || spec.tells(Fact::AllLabels),
            Feature::Random => spec.tosses != Tosses::None,
            // Every program in rounds counts as having timers.
            Feature::Timers => spec.has_timers() && spec.timing != Timing::Rounds,
            // Only a run can show these.
            Feature::Label | Feature::Prev => false,
        };
        self.banned.iter().copied().find(uses)
    }

    /// The scenario in which a program answers the question.
    pub fn entry(&self, question: &Scenario, source: &str) -> Result<Scenario> {
        let unjudged = self.elect.filter(|&elect| elect == Elect::Unjudged);
        let decided = Decided {
            elects: self.elect.filter(|_| unjudged.is_none()).map(Elect::word),
            timing: self.timing.map(ProgramTiming::word),
            has_terms: self.has_terms,
        };
        let asked = &question.given().run;
        let code = RunKeys {
            elect: unjudged,
            ports: asked.ports,
            without: asked.without.clone(),
            ..RunKeys::of_program(&redeclared(source, decided)?)?
        };
        under(question, code)
    }

    /// The same for a built-in algorithm, if it does what is asked and uses nothing more.
    #[cfg(feature = "web")]
    pub fn built_in_entry(
        &self,
        question: &Scenario,
        algorithm: &Arc<Algorithm>,
    ) -> Option<Scenario> {
        let spec = &algorithm.spec;
        let elect = self.elect.filter(|&elect| elect != Elect::Any);
        let entry = under(question, RunKeys { elect, ..RunKeys::of(algorithm.clone()) }).ok()?;
        let has_timing = matches!(spec.timing, Timing::NoTimers | Timing::Asynchronous)
            || self.timing != Some(ProgramTiming::Asynchronous);
        let is_fit = has_timing
            && (elect.is_none() || elects_the_best(entry.setup()))
            && self.has_terms.is_none_or(|has_terms| has_terms == spec.has_terms)
            && (spec.anonymous || !self.hides_labels())
            && !spec.deposes
            && (entry.setup().is_one_way() || !self.banned.contains(&Feature::Prev))
            && question.given().run.ports != Some(PortOrder::Scrambled)
            && self.banned_in(spec).is_none();
        is_fit.then_some(entry)
    }

    /// The scenario in which the scenario's own program or algorithm is judged.
    pub fn own_entry(&self, scenario: &Scenario) -> Result<Scenario> {
        let keys = scenario.given();
        match keys.own_program() {
            Some(source) if keys.asks_for_a_program() => self.entry(scenario, source),
            Some(source) => {
                // The user's own run stays as it is, with its schedule and its coins.
                let RunKeys { algorithm, program, elect, .. } =
                    self.entry(scenario, source)?.given().run.clone();
                let run = RunKeys { algorithm, program, elect, ..keys.run.clone() };
                with_search_keys(scenario, run)
            }
            None => with_search_keys(scenario, scenario.bare().given().run.clone()),
        }
    }
}

/// The question's network and conditions, with other code. Nothing else is carried over.
fn under(question: &Scenario, code: RunKeys) -> Result<Scenario> {
    let mut asked = question.given().run.clone();
    asked.settings.retain(|key| key == "k");
    let run = RunKeys {
        topology: Some(question.own_network().clone()),
        labels: asked.labels,
        settings: asked.settings,
        starters: asked.starters,
        random_wakes: asked.random_wakes,
        elections: asked.elections,
        // In lock-step rounds every message takes one tick, whatever the question's own run shows.
        delay: asked.delay.filter(|_| code.algorithm.spec.timing != Timing::Rounds),
        fifo: asked.fifo,
        faults: asked.faults,
        slow: asked.slow,
        loss: asked.loss,
        duplication: asked.duplication,
        announce: asked.announce,
        seed: asked.seed,
        until: asked.until,
        ..code
    };
    with_search_keys(question, run)
}

fn with_search_keys(question: &Scenario, run: RunKeys) -> Result<Scenario> {
    Scenario::from_keys(Keys { search: question.given().search.clone(), ..Keys::of(run) })
}
