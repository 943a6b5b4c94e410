//! Tries a question on some made-up students before it is set. It refuses one that cannot be
//! answered, is already solved, or hangs on a draw that students cannot see.

mod witness;

use super::instance::instance;
use crate::drivers::exercise::{Kind, Marker, breaking, order, prediction, program};
use crate::engine::rng::{Random, Stream};
use crate::engine::{Fact, Family, Labels, Tosses};
use crate::{Error, Result, Scenario};
use serde::Serialize;
use witness::Witness;

const STUDENTS: u32 = 24;
/// Other seeds that each student's run is tried with.
const SEEDS: u32 = 5;
/// A share of students that is worth a caveat.
const NOTABLE: f64 = 0.05;

/// What is wrong with a question. It may be set if there is no `refusal`.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Vetting {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "web", tsify(optional))]
    pub refusal: Option<String>,
    /// What its author should know.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "web", tsify(optional))]
    pub caveat: Option<String>,
}

fn refusal<T>(why: impl Into<String>) -> Result<T> {
    Err(Error::new("exercise", why))
}

enum Stage {
    Students,
    /// Marks the text that a program starts from.
    Start(Box<Marker>),
    Solution(Box<Marker>),
    Witness(Box<Witness>),
    Done,
}

pub struct Vetter {
    question: Scenario,
    /// The author's own answer, to the question with the labels that the author sees.
    solution: Option<String>,
    /// Each made-up student's instance, and its answer or the cost of its order.
    students: Vec<(Scenario, Vec<Vec<i64>>)>,
    stage: Stage,
    found: Vetting,
}

#[cfg(test)]
pub fn vet(question: &Scenario, solution: Option<&str>) -> Vetting {
    let mut vetter = Vetter::new(question, solution);
    while !vetter.advance(u64::MAX) {}
    vetter.result()
}

/// What decides the mark, for the kinds that have one right answer.
fn outcome(own: &Scenario, kind: Kind) -> Result<Vec<Vec<i64>>> {
    Ok(match kind.predicts() {
        true => prediction::truth(own, kind)?.0,
        false => vec![order::cost(own).map(|cost| cost as i64).into_iter().collect()],
    })
}

fn is_won_by_the_best((own, answer): &(Scenario, Vec<Vec<i64>>)) -> bool {
    let labels = own.values().into_iter();
    let best = if own.setup().elect_min { labels.min() } else { labels.max() };
    own.setup().is_faultless() && answer.concat() == best.as_slice()
}

fn falls_to_one_fault(own: &Scenario) -> bool {
    let link = own.setup().topology.edges().next().map(|(a, b)| format!("link:{a}-{b}"));
    link.into_iter().chain(["crash:0".into()]).any(|fault| {
        let faults = own.list("faults").filter(|&it| it != "none").chain([&fault[..]]);
        let run = breaking::read(own, &format!("faults={}", crate::text::joined(faults, ",")));
        run.and_then(|run| breaking::fails(own, &run)).unwrap_or(false)
    })
}

impl Vetter {
    pub fn new(question: &Scenario, solution: Option<&str>) -> Self {
        Self {
            question: question.clone(),
            solution: solution.filter(|text| !text.trim().is_empty()).map(String::from),
            students: Vec::new(),
            stage: Stage::Students,
            found: Vetting::default(),
        }
    }

    /// Does a piece of work, and says whether the result is ready.
    pub fn advance(&mut self, budget: u64) -> bool {
        match self.step(budget) {
            Ok(None) => {}
            Ok(Some(next)) => self.stage = next,
            Err(error) => {
                self.stage = Stage::Done;
                self.found = Vetting { refusal: Some(error.message), caveat: None };
            }
        }
        matches!(self.stage, Stage::Done)
    }

    pub fn result(&self) -> Vetting {
        self.found.clone()
    }

    fn step(&mut self, budget: u64) -> Result<Option<Stage>> {
        let kind = Kind::needed(&self.question)?;
        match &mut self.stage {
            Stage::Students if self.students.len() < STUDENTS as usize => {
                self.try_student(kind).map(|()| None)
            }
            Stage::Students => self.after_students(kind).map(Some),
            Stage::Start(marker) => match marker.advance(budget) {
                false => Ok(None),
                true if marker.result()?.correct => refusal(
                    "This question is already solved: the text that students start from gets the mark. Take the solution out of it.",
                ),
                true => self.find_answer(kind).map(Some),
            },
            Stage::Solution(marker) => {
                match marker.advance(budget).then(|| marker.result()).transpose()? {
                    None => Ok(None),
                    Some(mark) if mark.correct => Ok(Some(Stage::Done)),
                    Some(mark) => refusal(format!(
                        "Your own solution would not get the mark. {}",
                        mark.feedback.trim_start_matches("Not quite. ")
                    )),
                }
            }
            Stage::Witness(witness) => Ok(witness.advance(budget)?.then_some(Stage::Done)),
            Stage::Done => Ok(None),
        }
    }

    fn try_student(&mut self, kind: Kind) -> Result<()> {
        let own = instance(&self.question, self.students.len() as u32)?;
        let answer = match kind {
            Kind::Break if breaking::fails_as_it_is(&own)? => {
                return refusal(
                    "This question is already solved: the election fails as it is. Start from a run that goes well.",
                );
            }
            Kind::Break | Kind::Program => Vec::new(),
            _ => self.without_draws(&own, kind)?,
        };
        self.students.push((own, answer));
        Ok(())
    }

    /// The outcome, if it is the same whatever the seed draws and without a schedule.
    fn without_draws(&self, own: &Scenario, kind: Kind) -> Result<Vec<Vec<i64>>> {
        let (setup, unscheduled) = (own.setup(), order::rearrangeable(own)?);
        let answer = outcome(if kind.arranges() { &unscheduled } else { own }, kind)?;
        let draws = [
            (setup.draws_starters_or_faults(), "random starters or faults. List them instead"),
            (setup.loss > 0 || setup.duplication > 0, "random losses or copies. Remove them"),
            (
                setup.spec().tosses != Tosses::None,
                "the algorithm's coins. Ask another kind of question",
            ),
            (setup.delay.min < setup.delay.max, "random delays. Give every message the same delay"),
        ];
        let draw = draws.iter().find(|draw| draw.0).map(|draw| draw.1);
        let hangs_on = |what: &str| {
            refusal(format!("The answer hangs on something that students cannot see: {what}."))
        };
        if outcome(&unscheduled, kind)? != answer {
            return hangs_on("the schedule or the fixed coins. Remove them");
        }
        // The picture shows the weights that the seed draws.
        let seeds = if draw.is_none() && setup.spec().tells(Fact::Weights) { 0 } else { SEEDS };
        for seed in (0..seeds).map(|step| 1000 + SEEDS * self.students.len() as u32 + step) {
            if outcome(&instance(&unscheduled.reseeded(seed), 0)?, kind)? != answer {
                return hangs_on(
                    draw.unwrap_or("what the seed draws. Ask another kind of question"),
                );
            }
        }
        Ok(answer)
    }

    fn after_students(&mut self, kind: Kind) -> Result<Stage> {
        let (setup, own) = (self.question.setup().clone(), self.students[0].0.clone());
        let is_listed = matches!(setup.labels, Labels::Listed { .. });
        let percent = |share: f64| (100.0 * share).round();
        self.found.caveat = match kind {
            Kind::Program => {
                let is_free = !self.question.list("without").any(|it| it == "neighbours");
                (is_free && setup.topology.family() == Family::Complete && setup.is_faultless())
                    .then(|| "With self.neighbours, a node here can tell who wins without a message. Consider forbidding it.".into())
            }
            Kind::Worst | Kind::Best => {
                let share = self.share_of_solutions(kind)?;
                (share >= NOTABLE).then(|| {
                    format!(
                        "About {}% of all orders are right, so a guess may get the mark.",
                        percent(share)
                    )
                })
            }
            Kind::Break => falls_to_one_fault(&own).then(|| {
                "One cut link or one crash is enough, so this is easy to guess. Allow fewer changes, or ask for safety to fail.".into()
            }),
            Kind::Winner if self.students.iter().all(is_won_by_the_best) => Some(
                "The best label wins here, as the question itself says. Crash a node, or choose another algorithm.".into(),
            ),
            _ => match self.share_alike() {
                1.0.. => Some("Every student has the same answer, so it can be copied.".into()),
                share @ NOTABLE.. => Some(format!(
                    "About {}% of copied answers would be right by chance.",
                    percent(share)
                )),
                _ => None,
            },
        };
        if is_listed && kind != Kind::Program {
            self.found.caveat = Some("The labels are listed, so every student has the same question and can copy the answer.".into());
        }
        Ok(match kind {
            Kind::Program => Stage::Start(
                Marker::new(&own, program::starting_text(&own))
                    .map(Box::new)
                    // A starting text may have gaps that keep it from loading.
                    .or_else(|_| Marker::new(&own, crate::program::TEMPLATE).map(Box::new))?,
            ),
            Kind::Break => self.find_answer(kind)?,
            _ => Stage::Done,
        })
    }

    /// The share of pairs of students who have the same answer.
    fn share_alike(&self) -> f64 {
        let others =
            |own: &(Scenario, _)| self.students.iter().filter(|it| it.1 == own.1).count() - 1;
        self.students.iter().map(others).sum::<usize>() as f64
            / f64::from(STUDENTS * (STUDENTS - 1))
    }

    /// The share of random orders that are right. It refuses if a student starts with one.
    fn share_of_solutions(&self, kind: Kind) -> Result<f64> {
        const GUESSES: u32 = 100;
        let own = order::rearrangeable(&self.students[0].0)?;
        let target = order::target(&own, kind);
        let solves = |own: &Scenario| {
            let own = order::rearrangeable(own)?;
            // The target is the same for all, unless the algorithm computes with its labels.
            Ok(order::cost(&own) == target && order::target(&own, kind) == target)
        };
        for (own, _) in &self.students {
            if solves(own)? {
                return refusal(match self.question.setup().labels {
                    Labels::Listed { .. } => {
                        "This question is already solved: shuffle the labels first."
                    }
                    _ => {
                        "This question is already solved: nearly every order takes the same number of messages. Choose another algorithm or size."
                    }
                });
            }
        }
        let (mut labels, mut random, mut right) = (own.values(), Random::new(1, Stream::Trials), 0);
        for _ in 0..GUESSES {
            random.shuffle(&mut labels);
            right += u32::from(
                order::cost(&own.with(&[("labels", &crate::text::joined(&labels, ","))])?)
                    == target,
            );
        }
        Ok(f64::from(right) / f64::from(GUESSES))
    }

    fn find_answer(&self, kind: Kind) -> Result<Stage> {
        Ok(match &self.solution {
            Some(solution) => Stage::Solution(Marker::new(&self.question, solution)?.into()),
            None => Stage::Witness(Witness::new(&self.students[0].0, kind).into()),
        })
    }
}
