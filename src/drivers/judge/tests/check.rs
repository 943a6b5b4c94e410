//! What Check answers, and how.

use super::*;
use crate::drivers::task::Task;
use crate::drivers::wording::checked;
use crate::program::EXAMPLES;

fn broken(from: &str, to: &str, keys: &str) -> Scenario {
    assert!(EXAMPLES[0].source.contains(from));
    Scenario::from_program(&EXAMPLES[0].source.replace(from, to), keys).unwrap()
}

#[test]
fn it_says_what_held() {
    let found = check(&Scenario::from_program(EXAMPLES[0].source, "").unwrap()).unwrap();
    assert_eq!(found.verdict, Outcome::Holds);
    assert!(found.held[0].ends_with("on rings of 2 to 256 nodes, with many labels and delays."));
    assert!(found.held[1].starts_with("So did every schedule on 2 to 9 nodes, and "), "{found:?}");
    assert!((2..=64).all(|nodes| found.sizes.iter().any(|size| size.nodes == nodes)));
    assert!(
        found.sizes[..31]
            .iter()
            .all(|it| it.most_messages == u64::from(it.nodes * (it.nodes + 1) / 2))
    );
}

#[test]
fn it_gives_the_smallest_failing_run() {
    for (win, nodes, kind) in [
        ("self.label == self.n and self.win()", 2, "no-leader"),
        ("self.n != 12 and self.win()", 12, "no-leader"),
        ("1 / (self.n - 5) and self.win()", 5, "error"),
        ("self.send(NEXT, label)", 2, "limit"),
    ] {
        let found = check(&broken("self.win()", win, "topology=ring:20")).unwrap();
        let failing = found.counterexample.unwrap();
        assert_eq!(
            (found.verdict, failing.setup().nodes(), found.problems[0].kind),
            (Outcome::Violated, nodes, kind),
            "{win}"
        );
        assert_eq!(crate::run(&failing).problems, found.problems);
        assert!(
            crate::run(&failing).messages < 1000
                && found.sizes.iter().all(|size| size.nodes < nodes)
        );
    }
}

#[test]
fn the_hunt_finds_a_failure_that_needs_many_nodes_and_a_very_slow_link() {
    // With delays of up to 20 ticks, one hop never takes longer than 27.
    let source = "
class Hasty(Node):
    greeted = False
    def on_start(self):
        self.send(NEXT, self.label)
        if self.n >= 27: self.send(PREV, None)
    def on_message(self, port, label):
        if label is None: self.greeted = True
        elif label > self.label: self.send(NEXT, label)
        elif label == self.label and (self.greeted or self.n < 27): self.win()
";
    let found = check(&Scenario::from_program(source, "").unwrap()).unwrap();
    let failing = found.counterexample.unwrap();
    assert!(failing.setup().nodes() >= 27 && failing.get("schedule").is_some(), "{failing:?}");
    assert_eq!(crate::run(&failing).problems[0].kind, "no-leader");
}

#[test]
fn slices_do_not_change_the_answer() {
    let scenario = broken("self.win()", "self.n != 4 and self.win()", "");
    let mut checker = Task::new(|fuel| checked(scenario.clone(), fuel));
    let mut calls = 0;
    while !checker.advance(1) {
        calls += 1;
        assert!((0.0..1.0).contains(&checker.progress()));
    }
    assert!(calls > 50);
    assert_eq!(
        format!("{:?}", checker.finish().unwrap()),
        format!("{:?}", check(&scenario).unwrap())
    );
}

#[test]
fn a_network_of_one_size_is_tried_as_it_is() {
    let path = (1..12).map(|node| format!("{}-{node}", node - 1)).collect::<Vec<_>>().join(",");
    let found = check(&format!("algorithm=echo-extinction&topology=graph:{path}").parse().unwrap())
        .unwrap();
    assert_eq!((found.verdict, found.sizes.len()), (Outcome::Holds, 1));
}

#[test]
fn a_failure_leads_to_its_moment_and_its_line() {
    let line_of = |source: &str, text: &str| source.lines().position(|it| it.contains(text));
    for (from, to, moment) in [
        ("label > self.label", "label < self.label", "self.win()"),
        ("self.lose()", "self.lose(leader=self.label)", "self.lose("),
        ("self.win()", "self.win(1 // 0)", "1 // 0"),
    ] {
        let scenario = broken(from, to, "");
        let found = check(&scenario).unwrap();
        let line = line_of(scenario.get("program").unwrap(), moment).unwrap() as u32 + 1;
        assert_eq!(found.line, Some(line), "{}", found.summary);
        assert!(found.summary.contains(&format!("line {line}")), "{}", found.summary);
        let run = found.counterexample.unwrap();
        let mut playback = crate::drivers::playback::Playback::new(&run);
        while !playback.run_ahead(u64::MAX) {}
        playback.seek(run.step());
        assert!(playback.cursor.recent().last().unwrap().lines().contains(&line), "{run:?}");
    }
}

#[test]
fn it_honours_the_keys_of_a_question() {
    let verdict = |keys: &str| {
        check(&Scenario::from_program(example("chang-roberts"), keys).unwrap()).unwrap().verdict
    };
    for keys in [
        "bound=8n lg n",
        "without=label",
        "terms=1",
        "exercise=program&elect=min",
        "exercise=program&algorithm=itai-rodeh",
    ] {
        assert_eq!(verdict(keys), Outcome::Violated, "{keys}");
    }
    for keys in
        ["bound=n^2", "without=n,random", "limit=9&until=2", "exercise=program&algorithm=peterson"]
    {
        assert_eq!(verdict(keys), Outcome::Holds, "{keys}");
    }
}
