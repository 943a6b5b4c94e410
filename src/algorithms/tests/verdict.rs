//! Protocols that are broken on purpose, each in one way, to show that the verdict notices.

use super::support::{problems, winning_labels};
use crate::author::*;
use crate::engine::*;
use crate::{Report, Scenario};

const FLAW: Parameter = Parameter {
    key: "flaw",
    title: "",
    help: "",
    values: Values::Choice(&[
        "none",
        "modest",
        "vain",
        "hasty",
        "backwards",
        "deaf",
        "misled",
        "endless",
        "forgetful",
    ]),
};
const WANTED: Parameter = Parameter {
    key: "wanted",
    title: "",
    help: "",
    values: Values::Choice(&["best", "two", "starter", "carrier"]),
};

const SPEC: Spec = Spec {
    id: "flawed",
    name: "Flawed",
    parameters: &[FLAW, WANTED],
    guarantee: |setup| match WANTED.get(&setup.parameters) {
        0 => Guarantee::BEST_KNOWN_TO_ALL,
        1 => Guarantee { leaders: 2, ..Guarantee::BEST },
        2 => Guarantee { winner: Winner::BestStarter, ..Guarantee::BEST },
        _ => Guarantee { winner: Winner::CarriesBest, ..Guarantee::BEST },
    },
    ..Spec::on(Family::Ring)
};

/// LeLann's algorithm, with a flaw.
struct Flawed(&'static str);

#[derive(Clone, Hash)]
struct Node {
    best: Label,
    role: Role,
}

impl Protocol for Flawed {
    type Node = Node;
    type Message = Label;
    type Wiring = OneWayRing;
    const SPEC: Spec = SPEC;

    fn init(&self, knows: Knowledge<Self>) -> Node {
        Node { best: knows.label(), role: Role::Asleep }
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        me.role = if self.0 == "hasty" { Role::Leader } else { Role::Candidate };
        cx.send(CLOCKWISE, cx.knows().label());
    }

    fn receive(&self, me: &mut Node, _: Port, label: Label, cx: &mut impl Context<Self>) {
        if me.role == Role::Asleep {
            self.wake(me, cx);
        }
        if (label > me.best) != (self.0 == "backwards") {
            me.best = label;
        }
        if label != cx.knows().label() || self.0 == "endless" {
            return cx.send(CLOCKWISE, label);
        }
        let won = self.0 == "vain" || me.best == label && self.0 != "modest";
        me.role = if won { Role::Leader } else { Role::Defeated };
    }

    fn status(&self, me: &Node) -> Status {
        let belief = match self.0 {
            "deaf" if me.role != Role::Leader => Belief::Nobody,
            "misled" => Belief::Node(0),
            _ => Belief::label(me.best),
        };
        let carries = Tag::Label(if self.0 == "forgetful" { Label::NONE } else { me.best });
        Status { belief, carries, ..Status::of(me.role) }
    }
}

fn flawed(parameters: &Parameters) -> Flawed {
    let Values::Choice(flaws) = FLAW.values else { unreachable!() };
    Flawed(flaws[FLAW.get(parameters) as usize])
}

fn run(keys: &str) -> Report {
    let scenario = Scenario::for_algorithm(
        &Algorithm::of(flawed).into(),
        &format!("labels=2,9,4&limit=99&{keys}"),
    );
    let report = crate::run(&scenario.unwrap());
    assert_eq!(report.ok, report.problems.is_empty(), "{keys}");
    report
}

#[test]
fn without_a_flaw_it_passes() {
    for keys in ["flaw=none", "wanted=carrier", "wanted=starter&starters=1"] {
        let report = run(keys);
        assert_eq!((report.ok, winning_labels(&report)), (true, vec![9]), "{keys}");
    }
}

#[test]
fn each_flaw_is_caught_and_explained() {
    let flaws = [
        ("flaw=modest", "no-leader", "No leader"),
        ("flaw=vain", "several-leaders", "3 leaders instead of 1"),
        ("flaw=hasty", "several-leaders", "At tick 0"),
        ("flaw=backwards", "wrong-leader", "P2 wins over P9"),
        ("flaw=deaf", "uninformed", "P2 and P4 do not know"),
        ("flaw=misled", "uninformed", "P2, P9 and P4 do not know"),
        ("flaw=endless", "limit", "limit of 99 messages"),
        ("wanted=two", "too-few-leaders", "1 leader instead of 2"),
        ("wanted=starter&starters=0,2", "wrong-leader", "P9 was not allowed to compete"),
        ("wanted=carrier&flaw=backwards", "wrong-leader", "carries label 2 instead of 9"),
        ("wanted=carrier&flaw=forgetful", "wrong-leader", "carries no label instead of 9"),
    ];
    for (keys, kind, words) in flaws {
        let report = run(keys);
        assert_eq!(problems(&report), [kind], "{keys}");
        assert!(report.verdict.contains(words), "{keys}: {}", report.verdict);
    }
}

#[test]
fn too_many_leaders_for_a_moment_is_a_failure_even_if_it_ends_well() {
    let report = run("flaw=hasty");
    assert_eq!((report.ok, winning_labels(&report)), (false, vec![9]));
}

#[test]
fn a_leader_that_has_crashed_is_no_leader() {
    assert_eq!(problems(&run("faults=crash:1@10")), ["no-leader", "assumption"]);
}

#[test]
fn a_lucky_run_is_ok_but_still_names_the_broken_assumption() {
    let report = run("fifo=true&faults=link:0-1@10");
    assert!(report.ok);
    assert_eq!(
        report.assumptions,
        ["Flawed assumes links that lose nothing, but link P2–P9 fails."]
    );
}

#[test]
fn leaders_are_followed_through_crashes_and_recoveries_in_any_order() {
    let mut random = rng::Random::new(1, rng::Stream::Trials);
    let (mut faults, mut survivors) = (Vec::new(), Vec::new());
    for node in 0..300 {
        let (from, back) = (5 + random.below(20), 30 + random.below(20));
        match random.below(4) {
            0 => faults.push(format!("crash:{node}@{from}")),
            1 => faults.push(format!("crash:{node}@{from}-{back},crash:{node}@{}", back + 9)),
            2 => faults.push(format!("crash:{node}@{from}-{back}")),
            _ => {}
        }
        let gone = |fault: &String| {
            fault.starts_with(&format!("crash:{node}@")) && !fault.ends_with(&format!("-{back}"))
        };
        survivors.extend((!faults.last().is_some_and(gone)).then_some(node));
    }
    // With equal labels, every node leads from tick 1.
    let link = format!("labels={}&faults={}", ["1"; 300].join(","), faults.join(","));
    let leaders = crate::run(&link.parse().unwrap()).leaders;
    assert_eq!(leaders.iter().map(|leader| leader.node).collect::<Vec<_>>(), survivors);
}
