//! The program under test, and the scenario that a test's keys make of it.

use crate::drivers::judge::Demands;
use crate::engine::Labels;
use crate::scenario::choices::ExerciseKind;
use crate::scenario::{Pairs, read_labels, read_source};
use crate::{Result, Scenario};
use std::sync::Arc;

/// The keys that are demands on a program, and so change what it declares.
const DEMANDS: [&str; 4] = ["elect", "timing", "terms", "bound"];

pub struct Subject {
    question: Scenario,
    demands: Demands,
    /// The program under the question's own keys.
    entry: Scenario,
    /// `None` for a built-in algorithm.
    source: Option<String>,
}

/// One run, or one check, that a test has asked for.
pub struct Case {
    pub scenario: Scenario,
    pub demands: Demands,
    /// It is of the program under test, and not of another to compare with.
    pub is_own: bool,
}

fn value<'a>(keys: &'a Pairs, key: &str) -> Option<&'a str> {
    let found = keys.iter().find(|pair| pair.0 == key && !pair.1.trim().is_empty());
    found.map(|pair| pair.1.as_str())
}

impl Subject {
    pub fn of(question: &Scenario, answer: Option<&str>) -> Result<Self> {
        let demands = Demands::of(question)?;
        let source = answer.or(question.given().own_program()).map(String::from);
        let entry = match answer {
            Some(answer) => demands.entry(question, answer)?,
            None => demands.own_entry(question)?,
        };
        Ok(Self { question: question.clone(), demands, entry, source })
    }

    pub fn seed(&self) -> u32 {
        self.question.seed()
    }

    /// Whether the scenario runs the program as it was first loaded.
    pub fn has_algorithm_of(&self, scenario: &Scenario) -> bool {
        Arc::ptr_eq(self.entry.algorithm(), scenario.algorithm())
    }

    /// The scenario with these keys over the question's. A blank value removes its key.
    pub fn case(&self, keys: &Pairs) -> Result<Case> {
        let other_program = value(keys, "program").map(read_source);
        let other_algorithm = value(keys, "algorithm");
        let is_own = other_program.is_none() && other_algorithm.is_none();
        let mut demands = self.demands_under(keys)?;
        let mut changes = keys.clone();
        changes.retain(|(key, _)| {
            key != "program" && (key != "algorithm" || other_algorithm.is_some())
        });
        let source = other_program.as_deref().or(self.source.as_deref());
        let has_demands = keys.iter().any(|(key, _)| DEMANDS.contains(&key.as_str()));
        let base = match (other_algorithm, source) {
            (Some(id), _) => {
                self.add_changes_for_algorithm(id, &mut changes)?;
                demands = Demands { bound: demands.bound, ..Demands::default() };
                self.entry.clone()
            }
            (None, Some(source)) if has_demands || other_program.is_some() => {
                changes.retain(|(key, _)| key != "elect");
                demands.entry(&self.question, source)?
            }
            (None, _) => self.entry.clone(),
        };
        fit_size(&base, &mut changes)?;
        let changes = Vec::from_iter(changes.iter().map(|(key, value)| (&key[..], &value[..])));
        let scenario = base.with(&changes)?;
        if keys.iter().any(|(key, _)| key == "without") {
            demands.banned = scenario.given().run.without.clone().unwrap_or_default();
        }
        Ok(Case { scenario, demands, is_own })
    }

    fn demands_under(&self, keys: &Pairs) -> Result<Demands> {
        let mut demands = self.demands.clone();
        let is_demand = |pair: &&(String, String)| DEMANDS.contains(&pair.0.as_str());
        let given = Vec::from_iter(keys.iter().filter(is_demand).cloned());
        if given.is_empty() {
            return Ok(demands);
        }
        // A question that has only these keys is the way to read them.
        let mut pairs = vec![("exercise".into(), ExerciseKind::Program.word().into())];
        pairs.extend(given.iter().filter(|pair| !pair.1.trim().is_empty()).cloned());
        let read = Demands::of(&Scenario::from_pairs(pairs)?)?;
        for (key, _) in &given {
            match &key[..] {
                "elect" => demands.elect = read.elect,
                "timing" => demands.timing = read.timing,
                "terms" => demands.has_terms = read.has_terms,
                _ => demands.bound = read.bound.clone(),
            }
        }
        Ok(demands)
    }

    /// Removes the question's keys that a built-in algorithm lacks, and has it elect the same end.
    fn add_changes_for_algorithm(&self, id: &str, changes: &mut Pairs) -> Result<()> {
        let named = Scenario::from_pairs(vec![("algorithm".into(), id.into())])?;
        let algorithm = named.algorithm();
        let spec = &algorithm.spec;
        let elects_min = self.entry.setup().elect_min && algorithm.elects_min.is_none();
        let mut usual =
            vec![("ports", ""), ("without", ""), ("elect", if elects_min { "min" } else { "" })];
        for (key, has) in [
            ("k", spec.parameter("k").is_some()),
            ("announce", spec.can_announce()),
            ("elections", spec.can_elect_again),
        ] {
            if !has {
                usual.push((key, ""));
            }
        }
        for (key, value) in usual {
            if changes.iter().all(|given| given.0 != key) {
                changes.push((key.into(), value.into()));
            }
        }
        Ok(())
    }
}

/// A test that gives only the network, or only the labels, gets the other to match.
fn fit_size(base: &Scenario, changes: &mut Pairs) -> Result<()> {
    let has_labels = changes.iter().any(|(key, _)| key == "labels");
    match (value(changes, "topology"), value(changes, "labels")) {
        (Some(_), _) if !has_labels && matches!(base.setup().labels, Labels::Listed { .. }) => {
            changes.push(("labels".into(), String::new()));
        }
        (None, Some(labels)) => {
            if let Ok(Labels::Listed { values, .. }) = read_labels(labels)
                && values.len() != base.setup().nodes() as usize
            {
                let network = base.network_sized(values.len() as u32)?;
                changes.push(("topology".into(), network.name().into()));
            }
        }
        _ => {}
    }
    Ok(())
}
