//! The library that tests use, and the keys that state a model. tests/node/tasks.test.mjs has whole tasks.

use super::*;
use crate::program::EXAMPLES;
use crate::run;

fn example(algorithm: &str) -> &'static str {
    EXAMPLES.iter().find(|it| it.algorithm == algorithm).unwrap().source
}

/// A scenario with one test, whose body starts on line 4.
fn with_test(program: &str, link: &str, body: &str) -> Scenario {
    let body = body.replace('\n', "\n    ");
    let tests = format!("from hustings.testing import *\n@test\ndef t():\n    {body}\n");
    Scenario::from_program(program, link).unwrap().with(&[("tests", &tests)]).unwrap()
}

fn result(program: &str, link: &str, body: &str) -> TestResult {
    test(&with_test(program, link, body)).unwrap().tests.remove(0)
}

#[track_caller]
fn assert_passes(program: &str, link: &str, body: &str) {
    let result = result(program, link, body);
    assert!(result.ok, "{}", result.message);
}

#[track_caller]
fn message(program: &str, body: &str) -> String {
    let result = result(program, "", body);
    assert!(!result.ok && result.score == 0.0, "{body}");
    result.message
}

#[test]
fn a_network_has_the_counts_of_the_theory() {
    // On a descending ring Chang-Roberts sends n(n + 1)/2 messages, in n ticks.
    let body = "net = run(topology='ring:9', labels='descending')\n\
                assert (net.ok, net.messages, net.time, net.by_kind) == (True, 45, 9, {'election': 45})\n\
                assert net.leader == 9 and net.leaders == [net.node(9)] and max(net.nodes) == 9\n\
                assert [node.role for node in net.nodes] == ['leader'] + ['defeated'] * 8\n\
                assert net.node(9).neighbours == [8, 1] and net.leader.term is None\n\
                assert run(labels=[3, 1, 2]).messages == run(algorithm='LCR', labels='3,1,2').messages == 5";
    assert_passes(example("chang-roberts"), "labels=5,6,7,8", body);
}

#[test]
fn the_module_may_be_imported_in_any_way() {
    let scenario = Scenario::from_program(example("lelann"), "").unwrap();
    for (import, module) in [
        ("import hustings.testing", "hustings.testing"),
        ("import hustings.testing as lab", "lab"),
        ("from hustings import testing", "testing"),
    ] {
        let tests = format!("{import}\n@{module}.test\ndef t(): assert {module}.run().leader == 8");
        let report = test(&scenario.with(&[("tests", &tests)]).unwrap()).unwrap();
        assert_eq!((report.ok, report.score), (true, 1.0), "{import}");
    }
}

#[test]
fn points_and_titles_come_from_the_tests_and_hidden_ones_come_last() {
    let tests = "from hustings.testing import run, test\n\
                 @test(points=2.5)\ndef a():\n  '''Elects\n  P8.\n\n  More.'''\n  assert run().leader == 8\n";
    let hidden = "from hustings.testing import run, test\n@test\ndef test_is_free(): assert run().messages == 0";
    let scenario = Scenario::from_program(example("lelann"), "").unwrap();
    let scenario = scenario.with(&[("tests", tests), ("hidden", hidden)]).unwrap();
    let report = test(&scenario).unwrap();
    assert_eq!((report.ok, report.score, report.out_of), (false, 2.5, 3.5));
    let titles = Vec::from_iter(report.tests.iter().map(|it| (&it.title[..], it.hidden)));
    assert_eq!(titles, [("Elects P8.", false), ("Is free", true)]);
    assert!(!scenario.to_link().unwrap().contains("hidden="));
    assert!(!report.tests[1].replay.as_ref().unwrap().contains("tests="));
}

#[test]
fn a_failed_assertion_shows_the_values_of_its_last_turn() {
    let body = "for n in (1, 2, 3):\n  assert n == 1 or run(topology=f'ring:{n}').messages < n + 3, 'Too many.'";
    assert_eq!(
        message(example("lelann"), body),
        "Too many.\nTest line 5: assert n == 1 or run(topology=f'ring:{n}').messages < n + 3\n  n is 3\n  \
         run(topology=f'ring:{n}').messages is 9\n  n + 3 is 6"
    );
    let said = message(example("lelann"), "assert run(faults='crash:P8').ok");
    assert!(said.contains("No leader"), "{said}");
}

#[test]
fn the_replay_is_the_last_run_of_the_program_with_its_actions() {
    let body = "net = start()\nnet.wait(1000)\nold = net.leader\nnet.disconnect(old)\nnet.wait(1000)\n\
                net.crash(net.leader)\nnet.connect(old)\nnet.wait(1000)\n\
                run(algorithm='bully')\nassert False, f'{net.messages} {net.leader}'";
    let failed = result(example("raft"), "topology=complete:5&delay=1-20&loss=0.1", body);
    let replayed = run(&failed.replay.unwrap().parse().unwrap());
    let seen = format!("{} {}\n", replayed.messages, replayed.leader_names[0]);
    assert!(failed.message.starts_with(&seen), "{seen} {}", failed.message);
}

#[test]
fn actions_act_from_now_and_leave_the_past_alone() {
    let body = "net = start()\nnet.wait(1000)\nold, sent = net.leader, net.messages\n\
                net.crash(old)\nassert (net.messages, net.leader, old.role) == (sent, None, 'crashed')\n\
                net.wait(1000)\nassert net.leader not in (None, old) and net.ok\n\
                net.recover(old)\nnet.wait(200)\nassert old.role == 'follower' and old.leader == net.leader\n\
                first = net.leader\nfor other in first.neighbours: net.cut(first, other)\n\
                net.wait(1000)\nassert len(net.leaders) == 2 and net.leader != first and net.safe\n\
                net.mend(net.leader, first)\nnet.wait(2000)\nassert first.term > 2 and net.now == 5200";
    assert_passes(example("raft"), "topology=complete:3&delay=1-20", body);
}

#[test]
fn a_test_gives_the_same_result_however_its_work_is_cut() {
    let body = "import random\nsizes = [random.randint(100, 300) for _ in range(6)]\n\
                nets = [run(topology=f'ring:{n}') for n in sizes]\n\
                assert [net.messages for net in nets] == [n * n for n in sizes]\nassert sizes == []";
    let scenario = with_test(example("lelann"), "", body);
    let whole = test(&scenario).unwrap();
    assert!(whole.tests[0].message.starts_with("Test line 8"), "{whole:?}");
    let mut task = Task::new(|fuel| async move { tested(&scenario, None, &fuel).await });
    let slices = (1..).find(|_| task.advance(50_000)).unwrap();
    assert!(slices > 5, "{slices}");
    assert_eq!(task.finish().unwrap(), whole);
}

#[test]
fn nothing_passes_in_silence() {
    let right = example("chang-roberts");
    let raises = "class A(Node):\n  def on_start(self): 1 / 0";
    for (program, body, words) in [
        (right, "return run().messages == 0", "Use `assert`"),
        (right, "assert check(bound='n')", "the bound n allows"),
        (right, "try: run(topolgy='ring:3')\nexcept Exception: pass", "Did you mean topology?"),
        (raises, "assert run().messages == 0", "ZeroDivisionError"),
        (right, "run().wait(1)", "This run is over"),
        (right, "start().cut(1, 1)", "There is no link"),
        (right, "start().elect(1)", "on_election"),
        (right, "run().node(99)", "No node has the label 99"),
        (right, "_Host.ask(None, ('role', 7, 7))", "cannot use"),
    ] {
        let said = message(program, body);
        assert!(said.contains(words), "{body}: {said}");
    }
    let import = "from hustings.testing import test\n";
    for (tests, words) in [
        ("def test_a(): pass", "would never run"),
        ("x = 1", "No function is marked"),
        ("@test\ndef a(): yield", "has `yield`"),
        ("@test\ndef a(net): pass", "has parameters"),
        ("@test(points=-1)\ndef a(): pass", "points must be"),
        ("@test\ndef a(:", "SyntaxError"),
    ] {
        let scenario = Scenario::from_program(right, "").unwrap();
        let error =
            test(&scenario.with(&[("hidden", &format!("{import}{tests}"))]).unwrap()).unwrap_err();
        assert!(error.key == "hidden" && error.message.contains(words), "{tests}: {error}");
    }
}

#[test]
fn a_mistake_in_a_test_is_told_from_one_in_the_program() {
    for (body, is_faulty) in [
        ("assert nett.ok", true),
        ("assert run().mesages", true),
        ("run(topolgy='ring:3')", true),
        ("return run().ok", true),
        ("assert run().leader.label", false),
        ("run().node(1).fields['parent']", false),
        ("run(elections='P1@5')", false),
        ("assert run().ok", false),
    ] {
        let scenario = with_test("class A(Node): pass", "exercise=program", body);
        let marked = crate::drivers::exercise::mark(&scenario, "class A(Node): pass").unwrap();
        assert_eq!((marked.tests[0].faulty, marked.incomplete), (is_faulty, is_faulty), "{body}");
    }
}

#[test]
fn a_test_that_asks_too_much_meets_a_counted_limit() {
    for (body, words) in [
        ("while True: pass", "Step limit"),
        ("for _ in range(10**6): run(topology='ring:1')", "at most 2,000 runs"),
        ("net = start()\nwhile True: net.disconnect(*net.nodes)", "at most 1,000 actions"),
        ("run(topology='ring:1000000')", "at most 100,000 nodes"),
        ("start().wait(10**18)", "up to 1,000,000,000"),
    ] {
        let said = message(example("chang-roberts"), body);
        assert!(said.contains(words), "{body}: {said}");
    }
}

#[test]
fn fields_are_a_plain_copy_of_whatever_a_node_keeps() {
    let program = "from collections import deque\nfrom dataclasses import dataclass\nfrom enum import Enum\n\
                   class S(Enum):\n  IDLE = 1\n@dataclass(frozen=True)\nclass Key:\n  a: int\n\
                   class A(Node):\n  def on_start(self):\n    self.state = S.IDLE\n    \
                   self.held = {Key(1): deque([2.5])}\n    self.loop = []\n    self.loop.append(self.loop)";
    let body = "node = run().node(1)\nnode.fields['loop'].clear()\n\
                assert node.fields == {'state': 'IDLE', 'held': {(1,): [2.5]}, 'loop': [None]}";
    assert_passes(program, "", body);
}

#[test]
fn an_expression_is_about_the_scenario_s_own_run() {
    let value = |expression: &'static str| {
        let scenario: Scenario = "algorithm=chang-roberts&labels=3,2,1".parse().unwrap();
        Task::new(|fuel| async move { ask(&scenario, expression, &fuel).await }).finish()
    };
    assert_eq!(value("net.messages / n"), Ok(Data::Float(2.0)));
    let defeated = Data::List(vec![Data::Int(2), Data::Int(1)]);
    assert_eq!(value("(node for node in net.nodes if node != net.leader)"), Ok(defeated));
    assert_eq!(value("net.tiem").unwrap_err().key, "ask");
}

const GREETER: &str = "class A(Node):\n  def on_start(self):\n    self.heard = {}\n    \
                       self.told = self.neighbours\n    for port in self.ports: self.send(port, self.label)\n  \
                       def on_message(self, port, label): self.heard[port] = label";

#[test]
fn scrambled_ports_are_consistent_and_take_every_order() {
    let body = "orders = set()\nfor seed in range(12):\n  net = run(seed=seed)\n  \
                usual = run(seed=seed, ports=None)\n  for node in net.nodes:\n    \
                heard = [node.fields['heard'][port] for port in range(4)]\n    \
                assert heard == node.fields['told'] == node.neighbours\n    \
                orders.add(tuple(usual.node(node.label).neighbours.index(label) for label in heard))\n\
                assert len(orders) == 24";
    assert_passes(GREETER, "topology=torus:4x4&ports=scrambled", body);
}

#[test]
fn using_what_the_model_lacks_is_an_error_on_its_line() {
    for (without, line) in [
        ("n", "self.n"),
        ("neighbours", "self.neighbours"),
        ("label", "self.neighbours"),
        ("label", "self.label"),
        ("random", "random.random()"),
        ("timers", "self.set_timer(1)"),
        ("prev", "self.send(PREV, 0)"),
    ] {
        let source = format!("import random\nclass A(Node):\n  def on_start(self):\n    {line}");
        let problems = |link: &str| run(&Scenario::from_program(&source, link).unwrap()).problems;
        assert_eq!(problems("elect=none"), [], "{line}");
        let problem = problems(&format!("elect=none&without={without}")).remove(0);
        assert_eq!((problem.kind, problem.line), ("error", Some(4)), "{line}");
        assert!(problem.text.contains("may "), "{}", problem.text);
    }
}

#[test]
fn random_starters_wake_at_every_tick_of_their_range_and_at_no_other() {
    let program = "class A(Node):\n  def on_start(self): pass";
    let body = "ticks = set()\nfor seed in range(30):\n  net, awake = start(seed=seed), 0\n  \
                for tick in range(9):\n    net.wait(1)\n    now = sum(node.starter for node in net.nodes)\n    \
                if now > awake: ticks.add(tick)\n    awake = now\n  assert awake == 2\n\
                assert ticks == {3, 4, 5, 6}";
    assert_passes(program, "starters=random:2@3-6", body);
}

#[test]
fn a_program_has_k_elections_and_phases_unless_it_uses_those_names_itself() {
    let program = "class A(Node):\n  def on_start(self): self.calls = ['start']\n  \
                   def on_election(self): self.calls.append(self.k)";
    let body = "assert [node.fields.get('calls') for node in run().nodes] == [['start', 2], ['start', 2, 2], None]";
    assert_passes(program, "labels=1,2,3&k=2&starters=P1&elections=P1@1,P2@1,P2@5", body);
    let own = "class A(Node):\n  def on_start(self):\n    self.k = 7\n    self.on_election(0, 1)\n    \
               self.enter_phase(1, 2)\n  def on_election(self, port, message): self.seen = self.k\n  \
               def enter_phase(self, a, b): pass";
    assert_passes(own, "", "assert run().node(1).fields == {'k': 7, 'seen': 7}");

    let hs = example("hirschberg-sinclair");
    let with_phases =
        hs.replace("def probe(self):", "def probe(self):\n        self.enter_phase()");
    let survivors = |source: &str| {
        crate::survivors(&Scenario::from_program(source, "labels=3,1,4,2,7,5,8,6").unwrap())
    };
    // Those that beat both neighbours, then all within 2, then within 4, and then the winner.
    assert_eq!(survivors(&with_phases).unwrap(), [vec![4, 7, 8], vec![8], vec![8], vec![8]]);
    assert_eq!(survivors(hs), None);
}
