//! Looks for a right answer to a question whose author has given none.

use crate::algorithms::catalogue;
use crate::drivers::check::Checker;
use crate::drivers::exercise::{Kind, breaking, program};
use crate::drivers::explorer::{Explorer, Options, Outcome};
use crate::engine::rng::{Random, Stream};
use crate::engine::{Algorithm, Halt, NEVER, Timing, Values};
use crate::text::joined;
use crate::{Error, Result, Scenario};

/// Random changes that are tried before Break is.
const GUESSES: u32 = 400;
/// A guess that floods the network, or never ends, is given up after this many deliveries.
const GUESS_WORK: u64 = 20_000;
const STATES: u64 = 100_000;
const PERMUTED_NODES: u32 = 6;
/// The explorer's unit of work, in deliveries.
const TRANSITION_WORK: u64 = 20;

pub struct Witness {
    question: Scenario,
    kind: Kind,
    /// Guesses, or built-in algorithms, that have been tried.
    tried: u32,
    explorer: Option<Explorer>,
    checker: Option<Checker>,
    /// A built-in algorithm showed no fault, but its search could not finish.
    was_incomplete: bool,
}

impl Witness {
    pub fn new(question: &Scenario, kind: Kind) -> Self {
        Self {
            question: question.clone(),
            kind,
            tried: 0,
            explorer: None,
            checker: None,
            was_incomplete: false,
        }
    }

    /// Says whether an answer has been found. It refuses once there is nowhere left to look.
    pub fn advance(&mut self, budget: u64) -> Result<bool> {
        if self.kind == Kind::Break {
            self.find_failure(budget)
        } else {
            self.find_algorithm(budget)
        }
    }

    fn find_failure(&mut self, budget: u64) -> Result<bool> {
        let question = &self.question;
        let is_right = |run: Scenario| {
            let allowed = run.to_link().and_then(|link| breaking::read(question, &link));
            allowed.and_then(|run| breaking::fails(question, &run)).unwrap_or(false)
        };
        if self.tried < GUESSES {
            self.tried += 1;
            let ends = |run: &Scenario| run.simulate().advance(NEVER, GUESS_WORK) == Halt::Finished;
            return Ok(guess(question, self.tried).ok().filter(ends).is_some_and(is_right));
        }
        let Some(explorer) = &mut self.explorer else {
            self.explorer = Some(explorer(question)?);
            return Ok(false);
        };
        if !explorer.advance(budget / TRANSITION_WORK) {
            return Ok(false);
        }
        let none = "No failing run was found with the changes that this question allows. Allow more \
                    changes, or change the network.";
        let found = explorer.result().counterexample.is_some_and(is_right);
        if found { Ok(true) } else { Err(Error::new("allow", none)) }
    }

    fn find_algorithm(&mut self, budget: u64) -> Result<bool> {
        if let Some(checker) = &mut self.checker {
            if !checker.advance(budget) {
                return Ok(false);
            }
            let verdict = checker.result().verdict;
            self.was_incomplete |= verdict == Outcome::Incomplete;
            self.checker = None;
            return Ok(verdict == Outcome::Holds);
        }
        let Some(algorithm) = catalogue().get(self.tried as usize) else {
            return Err(Error::new(
                "exercise",
                match self.was_incomplete {
                    true => {
                        "Break cannot finish on this network, so no program would get the mark. Use a kind of network that comes in smaller sizes, or fewer faults."
                    }
                    false => {
                        "No built-in algorithm does all that this question demands, so it may have no answer. Loosen the bound or the faults, or give a solution of your own."
                    }
                },
            ));
        };
        self.tried += 1;
        let candidate = candidate(&self.question, algorithm);
        self.checker = candidate.and_then(|it| program::checker(&self.question, &it).ok());
        Ok(false)
    }
}

/// A built-in algorithm under the question's conditions, if it uses nothing that a program may not.
fn candidate(question: &Scenario, algorithm: &Algorithm) -> Option<Scenario> {
    let (spec, elects) = (&algorithm.spec, program::elects(question));
    let has_timing = match spec.timing {
        Timing::NoTimers | Timing::Asynchronous => true,
        Timing::Timely => program::timing(question) != "asynchronous",
        Timing::BoundedDelays | Timing::Rounds => program::timing(question) == "rounds",
    };
    let keys = [("algorithm", spec.id), ("elect", elects)];
    let run = program::under(question, &keys[..if elects == "any" { 1 } else { 2 }]).ok()?;
    let elects_rightly = elects == "any" || program::elects_the_best(run.setup());
    let is_fair = !spec.deposes && program::forbidden(question, spec).is_none();
    (has_timing && elects_rightly && is_fair).then_some(run)
}

/// The question with some of the changes that it allows, made at random.
fn guess(question: &Scenario, seed: u32) -> Result<Scenario> {
    let (setup, mut random) = (question.setup(), Random::new(seed, Stream::Trials));
    let (mut labels, nodes) = (question.values(), setup.nodes());
    let mut faults =
        Vec::from_iter(question.list("faults").filter(|&it| it != "none").map(String::from));
    let mut changes = vec![("seed", seed.to_string()), ("topology", question.network())];
    let span = crate::run(&breaking::limited(&question.bare())?).time.clamp(2, 5000) as u32;
    for change in breaking::allowed(question) {
        let (node, from) = (random.below(nodes), random.below(span));
        let period = match random.below(2) {
            0 => format!("@{from}"),
            _ => format!("@{from}-{}", from + 1 + random.below(span)),
        };
        match change {
            _ if random.below(3) == 0 => {}
            "labels" => random.shuffle(&mut labels),
            "repeats" => labels[node as usize] = labels[random.below(nodes) as usize],
            "starters" => {
                changes.push(("starters", format!("{node},{}@{from}", random.below(nodes))))
            }
            "delays" => {
                changes.push(("delay", format!("1-{}", 2 + random.below(20) * setup.delay.max)));
                let others = Vec::from_iter(setup.topology.neighbours(node));
                let far = others.get(random.below(2 * others.len().max(1) as u32) as usize);
                changes.extend(far.map(|far| ("slow", format!("{node}-{far}:{}", 10 * span))));
            }
            "fifo" => changes.push(("fifo", "false".into())),
            "losses" if random.below(2) == 0 => changes.push(("loss", "0.3".into())),
            "losses" => faults.push(format!("partition:{node}{period}")),
            "crashes" => faults.push(format!("crash:{node}{period}")),
            "duplicates" => changes.push(("duplication", "0.2".into())),
            _ => {
                changes.extend(setup.spec().parameters.iter().filter_map(|own| match own.values {
                    Values::Flag(_) => Some((own.key, (random.below(2) == 0).to_string())),
                    Values::Number { min, .. } => Some((own.key, min.to_string())),
                    _ => None,
                }))
            }
        }
    }
    changes.extend([("labels", joined(labels, ",")), ("faults", faults.join(","))]);
    question.bare().with(&Vec::from_iter(changes.iter().map(|(key, value)| (*key, &value[..]))))
}

fn explorer(question: &Scenario) -> Result<Explorer> {
    let may = |change| breaking::allowed(question).contains(&change);
    let fifo = [("fifo", "false")];
    let run = question.bare().with(if may("fifo") { &fifo } else { &[] })?;
    let options = Options {
        max_states: STATES,
        every_labelling: may("labels") && run.setup().nodes() <= PERMUTED_NODES,
        every_starter_set: may("starters"),
        failures: may("losses").into(),
        crashes: may("crashes").into(),
        restarts: may("crashes").into(),
        ..Options::default()
    };
    Explorer::new(&run, options)
}
