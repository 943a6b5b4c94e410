//! Runs one test's function, and says why it failed.
//!
//! The evaluator cannot pause in the middle of a call, but a run may be long. So every answer is
//! logged. When a request outlasts the slice, the function is abandoned and the request is finished
//! slice by slice. The function then starts again, and gets its earlier answers from the log.

use super::request::{Answer, Request};
use super::session::Session;
use super::subject::Subject;
use super::suite::{ASK, NOTE, Suite, Test};
use crate::Scenario;
use crate::drivers::task::{Fuel, Task};
use crate::engine::rng::{Random, Stream};
use hustings_python::{Call, Data, Failure, Host, PyResult, Scratch, Value, Vm, fatal, limits};
use std::rc::Rc;

/// The work between two pauses. It grows with the function's own steps, which are repeated.
const SLICE: u64 = 200_000;
const SLICE_PER_STEP: u64 = 4;
/// The bytes of one value in a message, and of what the test has printed.
const LONGEST_VALUE: usize = 200;
const LONGEST_OUTPUT: usize = 1000;

/// The exceptions that no program can cause: a wrong variable, or attribute of the library's classes.
const WRONG_NAMES: [&str; 2] = ["NameError", "AttributeError: '_"];

pub struct Ending {
    /// What the function returned, or why it failed.
    pub value: Result<Data, String>,
    /// It failed by a mistake in the test, and not in the program.
    pub is_faulty: bool,
    pub replay: Option<Scenario>,
    pub work: u64,
}

enum State {
    Ready(Box<Session>),
    /// The session is busy with a request.
    Waiting(Task<(Box<Session>, Answer)>),
}

struct Runner<'a> {
    suite: &'a Suite,
    /// It is `None` only while it changes.
    state: Option<State>,
    log: Vec<Answer>,
    /// How many requests the function has made since it last started.
    asked: usize,
    /// The work that is left in this slice.
    slice: u64,
    /// The values in the latest assertion, by their numbers.
    notes: Vec<(usize, Value)>,
    printed: String,
    has_wrong_name: bool,
    seed: u32,
    random: Random,
}

/// `allowed` is the most work that its requests may take.
pub async fn run_test(
    suite: &Suite,
    test: &Test,
    subject: &Rc<Subject>,
    allowed: u64,
    fuel: &Fuel,
) -> Ending {
    let mut runner = Runner {
        suite,
        state: Some(State::Ready(Box::new(Session::new(subject.clone(), allowed)))),
        log: Vec::new(),
        asked: 0,
        slice: 0,
        notes: Vec::new(),
        printed: String::new(),
        has_wrong_name: false,
        seed: subject.seed(),
        random: Random::new(subject.seed(), Stream::Trials),
    };
    // The program's handlers run while the test is in a call, so the two cannot share a stack.
    let scratch = Scratch::separate();
    let mut steps = 0;
    loop {
        let slice = SLICE.max(SLICE_PER_STEP * steps);
        runner.slice = slice;
        let value = runner.attempt(test, &scratch, &mut steps);
        fuel.spend(steps + slice - runner.slice).await;
        match runner.state.take().expect("an attempt leaves a state") {
            State::Ready(session) => {
                let work = session.work + steps;
                let is_faulty = runner.has_wrong_name || session.has_bad_keys;
                return Ending { value, is_faulty, replay: session.replay(), work };
            }
            State::Waiting(mut task) => {
                while !task.advance(SLICE) {
                    fuel.spend(SLICE).await;
                }
                let (session, answer) = task.finish();
                runner.log.push(answer);
                runner.state = Some(State::Ready(session));
            }
        }
    }
}

impl Runner<'_> {
    /// Calls the function from its start. The result means nothing if the state is then `Waiting`.
    fn attempt(&mut self, test: &Test, scratch: &Scratch, steps: &mut u64) -> Result<Data, String> {
        self.asked = 0;
        self.notes.clear();
        self.printed.clear();
        self.random = Random::new(self.seed, Stream::Trials);
        let Suite { module, root, .. } = self.suite;
        let mut heap = module.heap().clone();
        heap.start(root.class());
        let mut call = Call { scratch, units: limits::UNITS, line: 1, trace: None, steps: 0 };
        let caller = module.attribute(root.class(), "call");
        let mut returned = Data::None;
        let outcome = module.enter(&mut heap, self, &mut call, |vm| {
            let function = vm.heap.store(test.function);
            let value = vm.invoke(module.callee(caller), [root.reference(), function])?;
            returned = Data::of(vm.heap, vm.heap.value(value));
            Ok(())
        });
        *steps = call.steps.into();
        let Err(failure) = outcome else { return Ok(returned) };
        let Some(State::Ready(session)) = &self.state else { return Err(String::new()) };
        if let Some(Err(why)) = self.log.last() {
            return Err(format!("{}{why}", self.place(failure.line)));
        }
        self.has_wrong_name = WRONG_NAMES.iter().any(|start| failure.message.starts_with(start));
        // A failed call frees nothing, so the noted values are still in the heap.
        let values = Vec::from_iter(self.notes.iter().map(|&(_, value)| value));
        let mut lines = self.explain(&failure, &heap.show(&values, LONGEST_VALUE));
        lines.extend(session.reason.clone());
        if !self.printed.is_empty() {
            lines.push(format!("The test printed: {}", self.printed.trim_end()));
        }
        Err(lines.join("\n"))
    }

    fn place(&self, line: u32) -> String {
        if self.suite.has_lines { format!("Test line {line}: ") } else { String::new() }
    }

    /// `shown` has the text of each noted value.
    fn explain(&self, failure: &Failure, shown: &[String]) -> Vec<String> {
        let place = self.place(failure.line);
        let rewritten = &self.suite.rewritten;
        let failed = rewritten.assertions.iter().position(|it| it.lines.contains(&failure.line));
        let (Some(failed), Some(own_words)) =
            (failed, failure.message.strip_prefix("AssertionError"))
        else {
            return vec![format!("{place}{failure}")];
        };
        let mut lines = Vec::from_iter(own_words.strip_prefix(": ").map(String::from));
        lines.push(format!("{place}assert {}", on_one_line(&rewritten.assertions[failed].text)));
        let mut notes = Vec::from_iter(self.notes.iter().map(|&(number, _)| number).zip(shown));
        notes.sort();
        for (number, value) in notes {
            let noted = &rewritten.notes[number];
            let text = on_one_line(&noted.text);
            let line = format!("  {text} is {value}");
            // A function, a module or a network has nothing to show.
            let is_telling = text != *value && !value.starts_with('<');
            if noted.assertion == failed && is_telling && !lines.contains(&line) {
                lines.push(line);
            }
        }
        lines
    }

    fn ask(&mut self, vm: &mut Vm, request: Value) -> PyResult {
        if self.asked == self.log.len() {
            let Some(State::Ready(mut session)) = self.state.take() else {
                unreachable!("nothing can catch the failure that abandons a function")
            };
            let request = Request::read(Data::of(vm.heap, request));
            let mut task = Task::new(|fuel| async move {
                let answer = session.answer(request, &fuel).await;
                (session, answer)
            });
            let is_answered = task.advance(self.slice);
            self.slice = self.slice.saturating_sub(task.spent());
            if !is_answered {
                self.state = Some(State::Waiting(task));
                return Err(fatal("The test has to start again"));
            }
            let (session, answer) = task.finish();
            self.log.push(answer);
            self.state = Some(State::Ready(session));
        }
        self.asked += 1;
        match &self.log[self.asked - 1] {
            Ok(data) => data.to_value(vm),
            Err(why) => Err(fatal(why)),
        }
    }

    fn note(&mut self, number: Value, value: Value) {
        let all = &self.suite.rewritten.notes;
        let number = number.as_int().and_then(|number| usize::try_from(number).ok());
        let Some(number) = number.filter(|&number| number < all.len()) else { return };
        // The assertion is being evaluated again, so its earlier values are stale.
        if self.notes.iter().any(|&(earlier, _)| earlier == number) {
            self.notes.retain(|&(earlier, _)| all[earlier].assertion != all[number].assertion);
        }
        self.notes.push((number, value));
    }
}

impl Host for Runner<'_> {
    fn print(&mut self, text: &str) {
        let room = LONGEST_OUTPUT.saturating_sub(self.printed.len());
        self.printed += &text[..text.floor_char_boundary(room)];
    }

    fn choose(&mut self, options: u32) -> PyResult<u32> {
        Ok(self.random.below(options.max(1)))
    }

    fn call(&mut self, vm: &mut Vm, method: usize, arguments: &[Value]) -> PyResult {
        match method {
            ASK => self.ask(vm, arguments[1]),
            NOTE => {
                self.note(arguments[1], arguments[2]);
                Ok(arguments[2])
            }
            _ => unreachable!("the host has two methods"),
        }
    }
}

fn on_one_line(text: &str) -> String {
    Vec::from_iter(text.lines().map(str::trim)).join(" ")
}
