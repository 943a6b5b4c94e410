use super::{Checker, check};
use crate::Scenario;
use crate::drivers::explorer::Outcome;
use crate::program::EXAMPLES;

fn broken(from: &str, to: &str, keys: &str) -> Scenario {
    assert!(EXAMPLES[0].source.contains(from));
    Scenario::from_program(&EXAMPLES[0].source.replace(from, to), keys).unwrap()
}

#[test]
fn it_says_what_held() {
    let found = check(&Scenario::from_program(EXAMPLES[0].source, "").unwrap()).unwrap();
    assert_eq!(found.verdict, Outcome::Holds);
    assert_eq!(
        found.held[0],
        "360 runs on 2 to 32 nodes, with different labels and delays, went well."
    );
    assert_eq!(
        found.held[1],
        "Every schedule on 2, 3, 4 and 5 nodes, with every order of the labels, went well."
    );
    assert!(
        found.sizes.iter().all(|it| it.most_messages == u64::from(it.nodes * (it.nodes + 1) / 2))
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
        if self.n >= 27: self.send(PREV, 0)
    def on_message(self, port, label):
        if label == 0: self.greeted = True
        elif label > self.label: self.send(NEXT, label)
        elif label == self.label and (self.greeted or self.n < 27): self.win()
";
    let found = check(&Scenario::from_program(source, "").unwrap()).unwrap();
    let failing = found.counterexample.unwrap();
    assert!(failing.setup().nodes() >= 27 && failing.get("schedule").is_some(), "{failing:?}");
    assert_eq!(crate::run(&failing).problems[0].kind, "no-leader");
    assert!(found.held.last().unwrap().contains("random adversary, on 12 to"));
}

#[test]
fn slices_do_not_change_the_answer() {
    let scenario = broken("self.win()", "self.n != 4 and self.win()", "");
    let (mut checker, mut calls) = (Checker::new(&scenario).unwrap(), 0);
    assert_eq!(checker.result().verdict, Outcome::Incomplete);
    while !checker.advance(1) {
        calls += 1;
        assert!((0.0..1.0).contains(&checker.progress()));
    }
    assert!(calls > 50);
    assert_eq!(format!("{:?}", checker.result()), format!("{:?}", check(&scenario).unwrap()));
}

#[test]
fn a_network_of_one_size_is_tried_as_it_is() {
    let path = (1..12).map(|node| format!("{}-{node}", node - 1)).collect::<Vec<_>>().join(",");
    let found = check(&format!("algorithm=echo-extinction&topology=graph:{path}").parse().unwrap())
        .unwrap();
    assert_eq!((found.verdict, found.sizes.len()), (Outcome::Incomplete, 1));
}

#[test]
fn it_skips_a_size_on_which_the_faults_leave_no_election_possible() {
    for (link, sizes) in [
        ("algorithm=raft&topology=complete:5&faults=crash:P5", vec![3, 4, 5, 6, 7]),
        ("algorithm=raft&topology=complete:5&faults=partition:0.1", vec![3, 5, 6, 7]),
        ("algorithm=floodmax&topology=complete:4&faults=link:0-1", vec![3, 4, 5, 6, 7]),
        ("algorithm=floodmax&topology=path:4&faults=link:0-1", vec![2, 3, 4, 5, 6]),
    ] {
        let samples = super::samples::Samples::of(&link.parse().unwrap(), None).unwrap();
        let tried = samples.networks().iter().take(5).map(|it| it.setup().nodes());
        assert_eq!(Vec::from_iter(tried), sizes, "{link}");
    }
}
