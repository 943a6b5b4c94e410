//! The class `Node`.

use super::{class, example, run, scenario, winners};
use crate::drivers::explorer::{Options, Outcome};
use crate::engine::{Fact, Fields, NEVER};
use crate::explore;

#[test]
fn a_sleeper_starts_just_before_its_first_message() {
    let source = "print('loading')\n".to_string()
        + &class(&[
            "def __init__(self): print('init', self.label, end='')",
            "def on_start(self):",
            "    print(self.label, self.starter, self.ports, self.n, self.neighbours)",
            "    if self.starter: self.send(PREV, None)",
            "def on_message(self, port, message): print(port, message)",
        ]);
    let expected = [
        "loading",
        "init -4",
        "-4 True range(0, 2) 3 [10, 7]",
        "init 7",
        "7 False range(0, 2) 3 [-4, 10]",
        "0 None",
    ];
    assert_eq!(run(&source, "labels=-4,10,7&starters=0").output, expected);
}

#[test]
fn output_is_cut_off_in_length_and_in_number_of_lines() {
    let loud = "for _ in range(700): print('é' * 700)";
    let output =
        run(&format!("{loud}\n{}", class(&[&format!("def on_start(self):\n        {loud}")])), "")
            .output;
    assert!(output.len() == 1000 && output.iter().all(|line| *line == "é".repeat(500)));
}

#[test]
fn both_ends_of_a_link_see_its_weight() {
    let source = class(&["def on_start(self): print([self.weight(port) for port in self.ports])"]);
    assert_eq!(run(&source, "topology=graph:0-1:7,1-2:3").output, ["[7]", "[7, 3]", "[3]"]);
}

#[test]
fn the_declaration_says_who_must_win() {
    let smallest = example("chang-roberts").replace("label > self", "label < self");
    let declaring =
        |elects: &str| run(&format!("{smallest}\n    elects = '{elects}'"), "labels=5,3,9");
    assert_eq!(declaring("max").problems[0].kind, "wrong-leader");
    assert!(declaring("min").ok && declaring("any").ok && winners(&declaring("min")) == [3]);
}

#[test]
fn naming_the_wrong_leader_or_leading_together_fails() {
    let problem = |body: &str| {
        let source = class(&[
            "elects = 'any'",
            &format!("def on_start(self): {body}"),
            "def on_timer(self, name): self.lose()",
        ]);
        run(&source, "labels=1,2").problems.first().map(|it| it.kind)
    };
    assert_eq!(problem("self.win() if self.label == 2 else self.lose(2)"), None);
    assert_eq!(problem("self.win() if self.label == 2 else self.lose(1)"), Some("uninformed"));
    assert_eq!(problem("self.win() if self.label == 2 else self.lose(77)"), Some("uninformed"));
    assert_eq!(
        problem("self.win(); self.label == 1 and self.set_timer(1)"),
        Some("several-leaders")
    );
    assert_eq!(problem("self.win(self.label); self.label == 1 and self.set_timer(1)"), None);
    assert_eq!(
        problem("self.win(term=4); self.label == 1 and self.set_timer(1)"),
        Some("several-leaders")
    );
}

#[test]
fn only_stable_fields_survive_a_crash() {
    let source = class(&[
        "stable = ['kept']",
        "def __init__(self): self.kept, self.lost = [], []",
        "def on_start(self): self.kept += [1]; self.lost += [1]; self.late = 1; self.set_timer(9); self.win()",
        "def on_recover(self): print(self.kept, self.lost, hasattr(self, 'late'))",
        "def on_timer(self, name): print('timer')",
    ]);
    let report = run(&source, "topology=ring:1&faults=crash:0@2-4");
    assert_eq!((report.output, report.leaders.len()), (vec!["[1] [] False".to_string()], 0));
    let bully =
        run(example("bully"), "topology=complete:4&labels=ascending&faults=crash:3@0,crash:0@0-20");
    assert!(bully.ok && winners(&bully) == [3], "{}", bully.verdict);
}

#[test]
fn kinds_come_from_classes_leading_strings_and_types() {
    let source = "from enum import Enum\nK = Enum('K', 'UP')\nSTOP = ('stop', 0)\nclass P: pass\n"
        .to_string()
        + &class(&[
            "def on_start(self):",
            "    for m in [P(), ('a', 1), ['a'], {'type': 'b'}, (K.UP, 1), 5, (1, 2)]: self.send(0, m)",
            "    self.send(0, 'c'); self.send(0, STOP)",
        ]);
    let kinds = serde_json::to_value(run(&source, "topology=ring:1").by_kind).unwrap();
    assert_eq!(
        kinds,
        serde_json::json!({"P": 1, "a": 2, "b": 1, "UP": 1, "c": 1, "stop": 1, "other": 2})
    );
}

#[test]
fn a_message_of_any_shape_arrives_as_it_was_sent_whether_watched_or_not() {
    let source = "from enum import Enum\nfrom collections import namedtuple\nfrom dataclasses import dataclass
K, N = Enum('K', 'A B'), namedtuple('N', 'a b')
@dataclass
class D:
    a: int
def messages():
    items = [0, -1, 2**30 - 1, 2**30, -2**30, -2**30 - 1, 2**62, 1.5, None, True, False, 'a', str(7), K.B, (), [1], D]
    return items + [m for x in items for m in [(x,), (1, 2, 3, x), (x, 2, 3, 4, 5), N(x, -5), D(x)]]
".to_string() + &class(&[
        "def on_start(self):",
        "    self.expected = messages()",
        "    for m in messages(): self.send(NEXT, m)",
        "def on_message(self, port, m):",
        "    assert repr(m) == repr(self.expected[0]) and m == self.expected.pop(0), m",
        "    if not self.expected: self.win()",
    ]);
    let scenario = scenario(&source, "topology=ring:1");
    let (report, mut watched) = (crate::run(&scenario), scenario.observe());
    watched.advance(NEVER, u64::MAX);
    assert!(report.ok, "{}", report.verdict);
    assert_eq!(crate::Report::of(&*watched), report);
}

#[test]
fn one_message_may_be_answered_by_very_many() {
    let source = class(&[
        "def on_start(self): self.send(NEXT, 5000)",
        "def on_message(self, port, count):",
        "    for _ in range(count): self.send(NEXT, 0)",
        "    if count: print('once')",
    ]);
    let report = run(&source, "topology=ring:2");
    assert_eq!((report.messages, report.output.len()), (10_002, 2));
}

#[test]
fn knowing_n_or_the_neighbours_is_an_assumption() {
    let knows = |source: &str| {
        [Fact::Size, Fact::Neighbours].map(|fact| scenario(source, "").setup().spec().tells(fact))
    };
    assert_eq!(
        ["franklin", "floodmax", "bully"].map(|it| knows(example(it))),
        [[false, false], [true, false], [false, true]]
    );
    let hidden = class(&["def on_start(self): getattr(self, chr(110))"]);
    assert!(
        knows(&hidden) == [false; 2] && run(&hidden, "").verdict.contains("Write `self.n` in full")
    );
}

#[test]
fn coins_come_from_the_seed_and_break_tries_them_all() {
    let source = "import random\n".to_string()
        + &class(&[
            "def on_start(self):",
            "    print(random.random(), random.sample(range(10**15), 2))",
        ]);
    assert!(
        run(&source, "seed=1") == run(&source, "seed=1")
            && run(&source, "seed=1").output != run(&source, "seed=2").output
    );
    assert_ne!(
        explore(&scenario(&source, "topology=ring:1"), Options::default()).unwrap().verdict,
        Outcome::Holds
    );
    let unlucky = "import random\n".to_string()
        + &class(&["def on_start(self):", "    if random.randint(1, 50) != 37: self.win()"]);
    let found = explore(&scenario(&unlucky, "topology=ring:1"), Options::default()).unwrap();
    assert_eq!(found.counterexample.unwrap().get("coins"), Some("36"));
}

#[test]
fn timing_says_when_break_lets_a_timer_expire() {
    let verdict = |source: &str| {
        explore(&scenario(source, "topology=complete:3"), Options::default()).unwrap().verdict
    };
    assert_eq!(verdict(example("bully")), Outcome::Holds);
    assert_eq!(verdict(&example("bully").replace("timely", "asynchronous")), Outcome::Violated);
}

#[test]
fn a_watched_run_shows_lines_fields_and_contents_and_can_be_forked() {
    let scenario = scenario(include_str!("programs/everyone_halts.py"), "labels=5,9");
    let mut run = scenario.observe();
    run.advance(1, u64::MAX);
    let lines: Vec<_> = run.log().iter().map(|event| event.lines().to_vec()).collect();
    assert_eq!(lines, [vec![18, 21], vec![18, 21], vec![24, 25, 26, 28, 31], vec![24, 25, 26, 27]]);
    let rows = |run: &dyn crate::engine::RecordedRun| {
        let mut fields = Fields::new(run.setup());
        run.describe_node(0, &mut fields);
        run.describe_message(3, &mut fields);
        fields.rows.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>()
    };
    let fork = run.fork();
    run.advance(NEVER, u64::MAX);
    assert_eq!(
        (rows(&*fork), rows(&*run)),
        (vec!["halted=False".to_string(), "label=9".into()], vec!["halted=True".to_string()])
    );
    assert_eq!(crate::Report::of(&*run), crate::run(&scenario));
}

#[test]
fn bits_are_counted_by_what_each_message_holds() {
    let bits = |message: &str| {
        let start = format!("def on_start(self): self.send(NEXT, {message})");
        run(&class(&[&start, "def on_message(self, port, message): pass"]), "labels=100").bits
    };
    // A number takes a label's 7 bits, or more if it must. With a named kind there are two.
    assert_eq!(["self.label", "1", "1024", "True"].map(bits), [7, 7, 11, 1]);
    assert_eq!(bits("('probe', self.label, False)"), 1 + 7 + 1);
    assert_eq!(bits("{'type': 'probe', 'seen': [1, 2, self.label]}"), 1 + 3 * 7);
    assert_eq!(bits("{'type': 'probe', 'label': self.label, 'first': True}"), 1 + 7 + 1);
    assert_eq!(bits("[self.label, str(self.label)]"), 7 + 3 * 8);
    let keys = "topology=ring:50";
    let built_in = crate::run(&keys.parse().unwrap());
    assert_eq!(run(super::example("chang-roberts"), keys).bits, built_in.bits);
}

#[test]
fn one_neighbour_is_what_the_whole_list_holds() {
    let source = class(&[
        "def on_start(self):",
        "    whole = self.neighbours",
        "    assert [self.neighbours[port] for port in self.ports] == whole",
        "    assert (self.neighbours[-1], len(self.ports)) == (whole[-1], len(whole))",
        "    try: self.neighbours[4]",
        "    except IndexError: print('only four')",
        "def on_message(self, port, message): pass",
    ]);
    for keys in ["topology=complete:5", "topology=complete:5&ports=scrambled"] {
        assert_eq!(run(&source, keys).output, ["only four"; 5], "{keys}");
    }
    assert!(run(&source, "without=neighbours").verdict.contains("may not use"));
}

#[test]
fn a_program_marks_its_links() {
    let mut echo = scenario(super::example("echo-extinction"), "topology=random:12").observe();
    echo.advance(u64::MAX, u64::MAX);
    assert_eq!((0..12).flat_map(|node| echo.marks(node)).count(), 11);
    let wrong =
        ["def on_start(self): self.mark_link(0, 'red')", "def on_message(self, p, m): pass"];
    assert!(run(&class(&wrong), "").verdict.contains("There is no mark 'red'"));
}
