mod combinations;
mod fuzz;
mod generated;
mod guards;
mod handlers;
mod state;

use super::module::NoHost;

use super::{Call, Extension, Failure, Module, Scratch, limits};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use std::io::Write;
use std::process::{Command, Stdio};

const EXTENSION: Extension = Extension {
    module: "host",
    source: None,
    constants: &[],
    class: "Root",
    fields: &[],
    defaults: &[],
    methods: &[],
};

const WRITTEN: [&str; 6] = [
    include_str!("cases/statements.txt"),
    include_str!("cases/classes.txt"),
    include_str!("cases/library.txt"),
    include_str!("cases/errors.txt"),
    include_str!("cases/modules.txt"),
    include_str!("cases/optimised.txt"),
];

fn written() -> Vec<String> {
    WRITTEN.iter().flat_map(|file| file.split("\n---\n")).map(String::from).collect()
}

fn load(source: &str) -> Result<Module, Failure> {
    Module::load(source, &EXTENSION)
}

/// What the program printed, or how it failed.
fn ours(source: &str) -> String {
    load(source).map_or_else(|it| format!("line {}: {}", it.line, it.message), |it| it.printed)
}

/// Loads the program and then calls its `handler()`, which runs as the second compilation left it.
/// Gives all that was printed.
fn call_handler(source: &str) -> Result<String, Failure> {
    let module = load(source)?;
    let handler = module.callee(module.global("handler").unwrap());
    let mut host = NoHost::default();
    let scratch = &Scratch::shared();
    let mut call = Call { scratch, units: limits::UNITS, line: 1, trace: None, steps: 0 };
    let mut heap = module.heap().clone();
    module
        .enter(&mut heap, &mut host, &mut call, |vm| vm.invoke(handler, []).map(drop))
        .map_err(|it| *it)?;
    Ok(module.printed + &host.printed)
}

/// Fails unless each program's `handler()` does the same here as on CPython, or is refused.
/// Gives the number that were compared.
fn compare_handlers(sources: impl Iterator<Item = String>) -> usize {
    let mut calls = Vec::new();
    let mut results = Vec::new();
    for source in sources {
        results.push(match call_handler(&source) {
            Ok(printed) => printed,
            Err(it)
                if ["not supported here", "cannot change once"]
                    .iter()
                    .any(|refusal| it.message.contains(refusal)) =>
            {
                continue;
            }
            Err(it) => format!("line {}: {}", it.line, it.message),
        });
        calls.push(source + "\nhandler()");
    }
    assert_same_as_cpython(&calls, &results);
    calls.len()
}

/// Runs a script on `python3`, from JSON to JSON.
fn python(script: &str, input: &serde_json::Value) -> serde_json::Value {
    let mut command = Command::new("python3");
    command.args(["-c", script]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().expect("these tests need python3");
    child.stdin.take().unwrap().write_all(input.to_string().as_bytes()).unwrap();
    serde_json::from_slice(&child.wait_with_output().unwrap().stdout).expect("python3 gave JSON")
}

/// CPython's results, and whether its messages are those of 3.11, which ours follow.
fn theirs(sources: &[String]) -> (Vec<String>, bool) {
    let answer = python(include_str!("reference.py"), &sources.into());
    (serde_json::from_value(answer["results"].clone()).unwrap(), answer["version"] == 11)
}

/// A line without the words that follow the name of an exception.
fn without_message(line: &str) -> &str {
    line.find("Error").map_or(line, |at| &line[..at])
}

/// Fails unless each program does the same here as on CPython.
fn compare(sources: &[String]) {
    let results: Vec<String> = sources.iter().map(|source| ours(source)).collect();
    assert_same_as_cpython(sources, &results);
}

/// Fails unless each program gives that result on CPython.
fn assert_same_as_cpython(sources: &[String], results: &[String]) {
    let (expected, same_words) = theirs(sources);
    let mut faults = Vec::new();
    for ((source, found), expected) in sources.iter().zip(results).zip(expected) {
        let lines =
            |text: &str| text.lines().chain(["(the end)"]).map(String::from).collect::<Vec<_>>();
        let differs = |(a, b): &(String, String)| {
            a != b && (same_words || without_message(a) != without_message(b))
        };
        if let Some((found, expected)) =
            lines(found).into_iter().zip(lines(&expected)).find(differs)
        {
            faults.push(format!("{source}\n   ours: {found}\nCPython: {expected}\n"));
        }
    }
    assert!(
        faults.is_empty(),
        "{} differ:\n{}",
        faults.len(),
        faults[..faults.len().min(3)].join("\n")
    );
}

struct Random(SplitMix64);

impl Random {
    fn new(seed: u64) -> Self {
        Self(SplitMix64::seed_from_u64(seed))
    }

    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }
}

/// `HUSTINGS_EFFORT=100` makes the seeded tests try a hundred times as many programs.
fn rounds(usual: u64) -> u64 {
    usual * std::env::var("HUSTINGS_EFFORT").map_or(1, |times| times.parse().unwrap())
}

#[test]
fn written_programs_behave_as_on_cpython() {
    let sources = written();
    assert!(sources.len() > 80);
    compare(&sources);
}

/// After each program, a handler repeats all but its classes and imports.
#[test]
fn written_programs_behave_as_on_cpython_inside_a_handler() {
    let with_handler = |source: String| {
        let mut handler = String::from("\ndef handler():\n    pass");
        let mut is_repeated = true;
        let mut is_decorated = false;
        for line in source.lines() {
            if !line.starts_with(' ') {
                let stays =
                    ["@", "class ", "import ", "from "].iter().any(|word| line.starts_with(word));
                is_repeated = !stays && !is_decorated;
                is_decorated = line.starts_with('@');
            }
            if is_repeated {
                handler += &format!("\n    {line}");
            }
        }
        source + &handler
    };
    let sound = written().into_iter().filter(|source| load(source).is_ok());
    assert!(compare_handlers(sound.map(with_handler)) > 35);
}

#[test]
fn only_the_cases_about_errors_end_in_one() {
    for (index, file) in WRITTEN.iter().enumerate() {
        for source in file.split("\n---\n") {
            assert_eq!(load(source).is_err(), index == 3, "{source}\n{}", ours(source));
        }
    }
}
