//! Each student's own instance of a question. tests/golden pins these draws: a change would give
//! the wrong marks to hand-ins that are already made.

use super::assignment::{Assignment, in_question};
use super::student::{hash, student_id};
use crate::drivers::exercise::{self, Kind, breaking, names, order, tested};
use crate::drivers::labellings::Rotation;
use crate::engine::rng::{Random, Stream};
use crate::engine::{Fact, Halt, Labels, NEVER, Starters};
use crate::{Error, Result, Scenario};

const MAX_NODES: u32 = 256;
/// A prediction is about a run of no more messages than this.
const MAX_MESSAGES: u64 = 1_000_000;
/// Draws that are tried, to find an order that is no solution, or starters that are up.
const SHUFFLES: usize = 64;

/// One student's questions, each with its labels listed, unless it is the same for everybody.
///
/// ```
/// use hustings::{Assignment, HandIn, mark, questions, run};
///
/// let sheet = r#"{ "title": "Week 3", "questions": [{ "exercise": "count", "points": 2 }] }"#;
/// let sheet = Assignment::from_file(sheet)?;
/// let own = questions(&sheet, "s1001")?;
/// let hand_in = HandIn::new(&sheet, "S1001", vec![run(&own[0]).messages.to_string()])?;
/// assert_eq!(mark(&sheet, &hand_in)?.score, 2.0);
/// # Ok::<(), hustings::Error>(())
/// ```
pub fn questions(assignment: &Assignment, student: &str) -> Result<Vec<Scenario>> {
    let id = student_id(student)?;
    if assignment.questions.is_empty() {
        return Err(Error::new("questions", "This assignment has no questions."));
    }
    let drawn = assignment.questions.iter().zip(assignment.fingerprints()).enumerate();
    let drawn = drawn.map(|(at, (question, fingerprint))| {
        instance(question, hash(&[&fingerprint, &id])).map_err(|error| in_question(at, error))
    });
    drawn.collect()
}

/// The question with its labels drawn from `seed`. It refuses one that cannot be asked.
pub fn instance(question: &Scenario, seed: u32) -> Result<Scenario> {
    let kind = Kind::needed(question)?;
    let setup = question.setup();
    if setup.nodes() > MAX_NODES {
        let cure = "a question on a sheet has 256 nodes or fewer.";
        return Err(Error::value("topology", &question.network(), cure));
    }
    let mut own = match setup.labels {
        Labels::Listed { .. } => question.clone(),
        // A formula holds for all labels, and tests choose their own.
        _ if kind == Kind::Formula || kind == Kind::Program && tested::has_tests(question) => {
            question.clone()
        }
        _ => drawn(question, kind, &mut Random::new(seed, Stream::Labels))?,
    };
    if matches!(kind, Kind::Value | Kind::Text) && matches!(setup.starters, Starters::Random(_)) {
        own = with_listed_starters(&own, seed)?;
    }
    own = names::filled_in(question, &own);
    if kind.predicts() && own.simulate().advance(NEVER, MAX_MESSAGES) != Halt::Finished {
        return Err(Error::value(
            "exercise",
            kind.id(),
            "this run is too long to predict, or never ends.",
        ));
    }
    exercise::askable(&own).map(|_| own)
}

/// Draws a student's own starters and wake times, and lists them so that they can be seen.
fn with_listed_starters(own: &Scenario, seed: u32) -> Result<Scenario> {
    let mut wakes = Vec::new();
    for attempt in 0..SHUFFLES as u32 {
        let drawn = own.reseeded(seed.wrapping_add(attempt)).instance();
        wakes = Vec::from_iter(drawn.wakes(own.setup()));
        if wakes.iter().all(|&(node, tick)| !drawn.faults.down(node, tick)) {
            break;
        }
    }
    own.with_starters(&wakes)
}

/// Whether a key singles out some link. A scenario keeps most links by their places.
fn names_a_link(question: &Scenario) -> bool {
    let setup = question.setup();
    !setup.slow.is_empty() || setup.faults.iter().any(|fault| fault.target.ends().is_some())
}

/// Distinct labels, in increasing order. Each student has a range of their own, so that the
/// largest and the smallest differ too.
fn values(question: &Scenario, random: &mut Random) -> Vec<i64> {
    let nodes = question.setup().nodes();
    let spec = question.setup().spec();
    let (least, width) = match spec.tells(Fact::LabelValues) && !spec.is_program() {
        // Such an algorithm may wait for 2 to the power of a label.
        true => (2 + random.below(4), 2 * nodes),
        false => (10 + random.below(390), (100 + random.below(500)).max(3 * nodes)),
    };
    random.sample(nodes, width).into_iter().map(|offset| (least + offset).into()).collect()
}

fn drawn(question: &Scenario, kind: Kind, random: &mut Random) -> Result<Scenario> {
    let setup = question.setup();
    let sorted = values(question, random);
    let mut labels =
        Vec::from_iter(question.values().iter().map(|&rank| sorted[rank as usize - 1]));
    match kind {
        Kind::Worst | Kind::Best => return unsolved_order(question, kind, labels, random),
        // Another order might have no failing run. A turn of the ring has the same runs, but
        // numbers their messages differently, so a copied schedule means something else.
        Kind::Break if Rotation::of(setup, setup.everyone_starts()) != Rotation::Differs => {
            let mut turned = labels.clone();
            turned.rotate_left(random.below(setup.nodes()) as usize);
            let turned = question.relabelled(&turned)?;
            if !breaking::fails_as_it_is(&turned)? {
                return Ok(turned);
            }
        }
        Kind::Break => {}
        // The link must stay between the nodes that the prompt names.
        Kind::Value | Kind::Text if names_a_link(question) => {}
        _ if setup.labels == Labels::Random => random.shuffle(&mut labels),
        _ => {}
    }
    question.relabelled(&labels)
}

/// Of two orders with different costs, the one that is further from the target is no solution.
fn unsolved_order(
    question: &Scenario,
    kind: Kind,
    mut labels: Vec<i64>,
    random: &mut Random,
) -> Result<Scenario> {
    let mut first: Option<(Scenario, u64)> = None;
    for _ in 0..SHUFFLES {
        random.shuffle(&mut labels);
        let next = question.relabelled(&labels)?;
        let Some(cost) = order::cost(&order::rearrangeable(&next)?) else { continue };
        match first {
            None => first = Some((next, cost)),
            Some((_, known)) if known == cost => {}
            Some((first, known)) => {
                return Ok(if (known < cost) == (kind == Kind::Worst) { first } else { next });
            }
        }
    }
    first.map_or_else(|| question.relabelled(&labels), |first| Ok(first.0))
}
