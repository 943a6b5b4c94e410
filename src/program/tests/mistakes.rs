//! What a student is told about a mistake.

use super::{class, run};
use crate::Scenario;
use crate::program::EXAMPLES;

#[test]
fn a_program_that_cannot_work_is_refused_with_its_line_and_a_cure() {
    let cases: &[(&[&str], u32, &str)] = &[
        (&["def on_mesage(self, port, m): pass"], 2, "Did you mean `on_message`?"),
        (&["pass", "def onMessage(self, port, m): pass"], 3, "Did you mean `on_message`?"),
        (&["def on_receive(self, port, m): pass"], 2, "Did you mean `on_message`?"),
        (&["def receive(self, port, m): pass"], 2, "Did you mean `on_message`?"),
        (&["def start(self): pass"], 2, "Did you mean `on_start`?"),
        (&["def on_timeout(self, name): pass"], 2, "Did you mean `on_timer`?"),
        (&["def _init_(self): pass"], 2, "Did you mean `__init__`?"),
        (&["def __init(self): pass"], 2, "Did you mean `__init__`?"),
        (&["def on_probe(self, m): pass"], 2, "The handlers are"),
        (&["def on_mesage(self, port, m): getattr(self, m)()"], 2, "Did you mean `on_message`?"),
        (&["def on_message(self, m): pass"], 2, "Write `def on_message(self, port, message):`."),
        (&["def on_start(): pass"], 2, "Write `def on_start(self):`."),
        (&["def __init__(self, label): pass"], 2, "Write `def __init__(self):`."),
        (&["def on_start(self): yield"], 2, "would never run"),
        (&["pass\ndef on_start(self): pass"], 3, "Indent its `def`"),
        (
            &["def on_start(self):", "    def on_message(self, port, m): pass"],
            3,
            "Indent its `def`",
        ),
        (&["def on_start(self): self.on_message = print"], 2, "has no effect"),
        (&["pass", "elect = 'min'"], 3, "Did you mean `elects`?"),
        (&["pass", "elects = 'smallest'"], 3, "must be one of \"max\", \"min\", \"any\""),
        (&["stable = ['trem']", "def __init__(self): self.term = 0"], 2, "Did you mean `term`?"),
        (&["n = 5"], 2, "Every node already has `n`"),
        (&["def on_start(self)"], 2, "End the line with a colon."),
        (&["import socket"], 2, "The module `socket` is not supported"),
        (&["x = 1 / 0"], 2, "ZeroDivisionError"),
    ];
    for (lines, line, words) in cases {
        let error = Scenario::from_program(&class(lines), "").unwrap_err();
        assert_eq!((&*error.key, error.line), ("program", Some(*line)), "{error}");
        assert!(error.message.contains(words), "{error}");
    }
    let error = Scenario::from_program("x = 1\nclass A:\n    pass", "").unwrap_err();
    assert!(error.line == Some(2) && error.message.contains("class Election(Node)"), "{error}");
}

#[test]
fn a_node_that_is_still_abstract_is_refused() {
    let base = "from abc import *\nclass A(Node, ABC):\n    @abstractmethod\n    def on_start(self): ...\n";
    let error = Scenario::from_program(&format!("{base}class B(A): pass"), "").unwrap_err();
    assert!(error.line == Some(5) && error.message.contains("`on_start` is still abstract"));
    let whole = format!("{base}class B(A):\n    def on_start(self): self.win()");
    assert!(run(&whole, "topology=ring:1").ok);
}

#[test]
fn likely_slips_are_noted_on_their_lines_and_the_program_still_runs() {
    let slips = |source: &str| crate::program::compile(source).unwrap().slips.clone();
    let right = class(&["def on_start(self): self.win()"]);
    for (source, line, words) in [
        (format!("{right}elects = 'min'"), 3, "`elects` has no effect outside the class"),
        (class(&["def on_start(self):", "    self.win"]), 3, "Write `self.win()`."),
        (class(&["def go(self): pass", "def on_start(self): self.go"]), 3, "Write `self.go()`."),
        (class(&["def on_start(self): self.set_timer(1)"]), 2, "`def on_timer(self, name):`"),
        (format!("{right}class B(Node): pass\nclass C(B): pass"), 3, "`B` has no handlers"),
    ] {
        let [slip] = &slips(&source)[..] else { panic!("{source}") };
        assert!(slip.line == line && slip.text.contains(words), "{source}\n{slip:?}");
    }
    let others = [
        format!("{right}class B(A): pass"),
        format!("elects = 'min'\n{right}    elects = elects"),
        format!("timing = 3\n{right}print(timing)"),
        class(&["def on_start(self): self.state = self.win; self.label"]),
        class(&["pass"]),
    ];
    for source in others.iter().map(String::as_str).chain(EXAMPLES.iter().map(|it| it.source)) {
        assert_eq!(slips(source), [], "{source}");
    }
}

#[test]
fn a_library_is_no_kind_of_message_and_its_errors_belong_to_the_calling_line() {
    let source = "from functools import partial\nimport heapq\n".to_string()
        + &class(&[
            "def on_start(self): partial(self.send, NEXT)(1)",
            "def on_message(self, port, m): heapq.heappop([])",
        ]);
    let report = run(&source, "topology=ring:1");
    assert_eq!(report.problems[0].line, Some(5), "{}", report.verdict);
    assert_eq!(crate::program::compile(&source).unwrap().kinds.len(), 1);
}

#[test]
fn a_time_out_may_be_drawn_in_any_usual_way() {
    for draw in [
        "randint(150, 300)",
        "randrange(150, 300, 10)",
        "choice([150, 220, 300])",
        "uniform(150, 300)",
        "150 + 150 * random()",
    ] {
        let source = "from random import *\n".to_string()
            + &class(&[
                &format!("def on_start(self): self.set_timer({draw})"),
                "def on_timer(self, name): self.send(NEXT, 0); self.win()",
            ]);
        let time = |seed: u32| run(&source, &format!("topology=ring:1&seed={seed}")).time;
        let times: Vec<u64> = (1..=12).map(time).collect();
        assert!(times.iter().all(|time| (151..=301).contains(time)), "{draw}: {times:?}");
        assert!(times.iter().any(|time| *time != times[0]), "{draw}: {times:?}");
    }
}

#[test]
fn a_helper_with_a_name_like_a_handlers_is_allowed() {
    for lines in [
        &["def on_start(self): self.start()", "def start(self): self.win()"][..],
        &["def on_start(self): getattr(self, 'on_' + 'go')()", "def on_go(self): self.win()"],
        &["def on_start(self): self.win()", "def unused(self): pass", "def run(self): pass"],
    ] {
        assert!(run(&class(lines), "topology=ring:1").ok, "{lines:?}");
    }
}

#[test]
fn an_error_in_a_handler_names_the_line_the_node_the_tick_and_a_cure() {
    for (statement, words) in [
        ("self.lable", "Did you mean `label`?"),
        ("self.sned(NEXT, 1)", "Did you mean `send`?"),
        ("send(NEXT, 1)", "Did you mean `self.send`?"),
        ("self.count += 1", "Give `self.count` one in `__init__`."),
        ("self.send(message)", "Write `self.send(port, message)`."),
        ("self.send(message, NEXT)", "This node has the ports 0 to 1."),
        ("self.send('hello', NEXT)", "The port comes first"),
        ("self.send(NEXT, [self])", "cannot be sent"),
        ("self.set_timer(0.5)", "a whole number from 1"),
        ("self.lose(leader='me')", "the leader's label"),
        ("SEEN.append(message)", "Keep the value in a field"),
        ("while True: pass", "Step limit"),
        ("[0] * 10**10", "Step limit"),
        ("self.all = [0] * 1_100_000", "Memory limit"),
        ("self.on_message(port, message)", "RecursionError"),
    ] {
        let source = class(&[
            "def on_start(self): self.send(NEXT, self.label)",
            &format!("def on_message(self, port, message):\n        {statement}"),
        ]) + "SEEN = []";
        let report = run(&source, "labels=5,9");
        let (problem, line) = (&report.problems[0], if words == "Memory limit" { 3 } else { 4 });
        assert_eq!(
            (problem.kind, problem.line, report.messages),
            ("error", Some(line), 2),
            "{}",
            problem.text
        );
        assert!(
            problem.text.starts_with("P9 failed at tick 1") && problem.text.contains(words),
            "{}",
            problem.text
        );
    }
}

#[test]
fn a_run_that_never_ends_or_only_grows_meets_a_limit() {
    let start = "def on_start(self): self.send(NEXT, 0); self.all = []";
    let endless = run(
        &class(&[start, "def on_message(self, port, m): self.send(NEXT, m)"]),
        "topology=ring:3",
    );
    assert_eq!((endless.problems[0].kind, endless.messages), ("limit", 1_000_180));
    for greedy in [
        "self.send(NEXT, [0] * 9999); self.send(NEXT, m)",
        "self.all += [0] * 9999; self.send(NEXT, m)",
    ] {
        let report = run(
            &class(&[start, &format!("def on_message(self, port, m): {greedy}")]),
            "topology=ring:30",
        );
        assert!(report.problems[0].text.contains("256 MB"), "{}", report.verdict);
    }
}
