//! Right programs that a careless judge would fail, and wrong ones that it would pass.

use super::*;
use crate::algorithms::catalogue;
use crate::drivers::judge::Demands;
use crate::drivers::judge::cases::{Case, Cases, Faults};
use crate::drivers::judge::labels::{Style, breaks_symmetry};
use crate::engine::Topology;
use crate::tests::support::scenario;

#[test]
fn every_built_in_algorithm_passes_on_its_own_network() {
    for algorithm in catalogue() {
        let found = check(&Scenario::for_algorithm(algorithm, "").unwrap()).unwrap();
        let id = algorithm.spec.id;
        assert_eq!(
            found.verdict,
            Outcome::Holds,
            "{id}: {} {:?}",
            found.summary,
            found.counterexample
        );
    }
}

#[test]
fn a_built_in_algorithm_fails_with_its_known_fault_and_only_then() {
    for (link, verdict) in [
        ("algorithm=bully&topology=complete:8&starters=P4&faults=crash:P8", Outcome::Holds),
        ("algorithm=bully&topology=complete:7&starters=0,1&faults=crash:P7", Outcome::Holds),
        (
            "algorithm=bully&topology=complete:6&starters=P2&faults=crash:P6,crash:P5@3",
            Outcome::Holds,
        ),
        ("algorithm=bully&timeout=1", Outcome::Violated),
        ("algorithm=peterson&fifo=false", Outcome::Violated),
        ("algorithm=chang-roberts&fifo=false", Outcome::Holds),
        ("algorithm=chang-roberts&failures=1", Outcome::Violated),
        ("algorithm=chang-roberts&labels=2,1,2", Outcome::Violated),
        ("algorithm=chang-roberts&bound=n lg n", Outcome::Violated),
        ("algorithm=floodmax&topology=path:4&diameter=3", Outcome::Holds),
        ("algorithm=floodmax&topology=path:5&diameter=2", Outcome::Violated),
        ("algorithm=raft&forget=true", Outcome::Holds),
        ("algorithm=raft&forget=true&restarts=1", Outcome::Violated),
        ("algorithm=raft&heartbeat=400", Outcome::Violated),
        ("algorithm=raft&timeout=150", Outcome::Violated),
        ("algorithm=raft&prevote=true&checkquorum=true&restarts=2&loss=0.2", Outcome::Holds),
    ] {
        let found = check(&scenario(link)).unwrap();
        assert_eq!(found.verdict, verdict, "{link}: {} {:?}", found.summary, found.counterexample);
    }
}

#[test]
fn the_python_bully_passes_with_its_leader_down() {
    for keys in
        ["faults=crash:P5", "faults=crash:P5&starters=P2", "faults=crash:P5,crash:P4@2&starters=P1"]
    {
        let bully =
            Scenario::from_program(example("bully"), &format!("topology=complete:5&{keys}"));
        let found = check(&bully.unwrap()).unwrap();
        assert_eq!(
            found.verdict,
            Outcome::Holds,
            "{keys}: {} {:?}",
            found.summary,
            found.counterexample
        );
    }
}

#[test]
fn a_timely_timer_is_outlasted_only_by_a_delay_that_can() {
    let waits = |ticks: u32| {
        format!(
            "class Waits(Node):
    def on_start(self):
        self.best = True
        for port in self.ports: self.send(port, self.label)
        self.set_timer({ticks})
    def on_message(self, port, label):
        self.best = self.best and label < self.label
    def on_timer(self, name):
        if self.best: self.win()"
        )
    };
    let timely = "topology=graph:0-1,1-2,0-2&timing=timely";
    assert_right(&format!("{timely}&delay=1-4"), &waits(4));
    assert_wrong(&format!("{timely}&delay=1-4"), &waits(3));
    // One delay in a hundred is too long, and the search finds it where sampled runs may not.
    assert_wrong("topology=graph:0-1&timing=timely&delay=1-100", &waits(99));
    assert_wrong("topology=graph:0-1,1-2,0-2", &waits(1000));
    assert_right("topology=complete:3&timing=rounds&delay=1-4", &waits(1));
    assert_wrong("algorithm=bully&delay=1-4", &waits(3));
}

#[test]
fn a_size_keeps_the_starter_and_the_crash_apart_or_is_left_out() {
    let keys_at = |link: &str, nodes: u32| {
        let entry = scenario(link);
        let network = entry.network_sized(nodes).unwrap();
        let case = Case {
            network,
            labels: Style::Ascending,
            faults: Faults::All,
            longest_delay: None,
            seed: 1,
        };
        let run = Cases::new(&entry, &Demands::default()).scenario(&case)?;
        Some(format!("{} {}", run.get("starters").unwrap_or("all"), run.get("faults").unwrap()))
    };
    let bully = "algorithm=bully&topology=complete:8&starters=P4&faults=crash:P8";
    assert_eq!(keys_at(bully, 2).unwrap(), "P1 crash:P2");
    assert_eq!(keys_at(bully, 4).unwrap(), "P3 crash:P4");
    assert_eq!(keys_at(bully, 20).unwrap(), "P4 crash:P20");
    assert_eq!(keys_at("algorithm=bully&starters=2&faults=crash:P6", 3), None);
    assert_eq!(keys_at("algorithm=bully&starters=P1,P2&faults=crash:P6", 2), None);
    let split = "algorithm=raft&topology=complete:5&faults=partition:0.1";
    assert_eq!([3, 4, 5].map(|nodes| keys_at(split, nodes).is_some()), [true, false, true]);
    assert_eq!(keys_at("topology=ring:8&faults=link:0-7", 12).unwrap(), "all link:0-11");
}

#[test]
fn repeated_labels_are_only_put_in_orders_that_have_a_solution() {
    // By brute force: on a ring, exactly the orders that no turn maps onto themselves.
    for bits in 0..1 << 6 {
        let labels = Vec::from_iter((0..6).map(|at| bits >> at & 1));
        let is_periodic = (1..6).any(|turn| (0..6).all(|at| labels[at] == labels[(at + turn) % 6]));
        assert_eq!(breaks_symmetry(&labels, &Topology::Ring(6)), !is_periodic, "{labels:?}");
    }
}

#[test]
fn style_never_decides_the_mark_of_a_raft() {
    let draw = "random.randint(150, 300)";
    let ticks = [
        (
            "self.set_timer(random.randint(150, 300))",
            "self.left = random.randint(15, 30); self.set_timer(10)",
        ),
        (
            "        else:\n            self.term,",
            "        elif self.left > 1:\n            self.left -= 1\n            self.set_timer(10)\n        else:\n            self.term,",
        ),
    ];
    let styles: [&[(&str, &str)]; 9] = [
        &[("self.term = 0", "self.term = 1")],
        &[("self.term = 0", "self.term = 1000")],
        &[(draw, "random.uniform(150, 300)")],
        &[(draw, "150 + int(150 * random.random())")],
        &[(draw, "150 + 10 * self.label")],
        &[(draw, "random.choice([150, 200, 250, 300])")],
        &[
            ("self.term", "self.current_term"),
            ("\"term\"", "\"current_term\""),
            ("term=self.current_term", ""),
        ],
        &[("self.win(term=self.term)", "self.win(term=self.term); self.set_timer(10**9, 'never')")],
        &ticks,
    ];
    for style in styles {
        assert_right(RAFT, &changed("raft", style));
    }
}

#[test]
fn a_raft_that_cannot_keep_a_leader_fails_with_the_cause() {
    for (from, to, cause) in [
        ("self.set_timer(50)", "self.set_timer(400)", "keep deposing"),
        ("random.randint(150, 300)", "200", "No leader"),
        (
            "2 * len(self.voters) > len(self.ports) + 1",
            "len(self.voters) > len(self.ports)",
            "No leader",
        ),
        (
            "        self.lose(leader)",
            "        if not getattr(self, 'led', 0): self.lose(leader)",
            "older term",
        ),
    ] {
        let remembers = ("self.on_timer(None)", "self.led = 1; self.on_timer(None)");
        let summary = assert_wrong(RAFT, &changed("raft", &[(from, to), remembers]));
        assert!(summary.contains(cause), "{to}: {summary}");
    }
}

#[test]
fn a_field_called_term_means_nothing_in_a_question_without_terms() {
    assert_right("", &changed("chang-roberts", &[("self.win()", "self.term = 1; self.win()")]));
    let all_win = "class A(Node):\n    def on_start(self): self.win(term=self.label)";
    assert!(assert_wrong("elect=any", all_win).contains("2 leaders"));
    assert_wrong("elect=any&terms=2&topology=complete:3", all_win);
}

#[test]
fn anonymous_nodes_need_coins() {
    let itai_rodeh = "
import random
class A(Node):
    def on_start(self):
        self.round, self.active = 0, True
        self.draw()
    def draw(self):
        self.round, self.id = self.round + 1, random.randint(1, self.n)
        self.send(NEXT, (self.round, self.id, 1, True))
    def on_message(self, port, message):
        round, id, hops, unique = message
        if not self.active or (round, id) > (self.round, self.id):
            self.active = False
            self.send(NEXT, (round, id, hops + 1, unique))
        elif hops == self.n and unique: print(self.label); self.win()
        elif hops == self.n: self.draw()
        elif (round, id) == (self.round, self.id): self.send(NEXT, (round, id, hops + 1, False))
";
    // A question on an anonymous algorithm only makes the labels useless.
    assert_right("algorithm=itai-rodeh", itai_rodeh);
    assert!(assert_wrong("algorithm=itai-rodeh", example("chang-roberts")).contains("same label"));
    assert_right("without=label", &itai_rodeh.replace("print(self.label); ", ""));
    assert!(assert_wrong("without=label", itai_rodeh).contains("may not use `self.label`"));
}

#[test]
fn a_program_that_waits_as_long_as_its_label_gets_small_labels() {
    let time_slice = "
class A(Node):
    def on_start(self): self.set_timer(self.label * self.n)
    def on_timer(self, name):
        self.win()
        self.send(NEXT, self.label)
    def on_message(self, port, label):
        if label != self.label:
            self.cancel_timer()
            self.send(NEXT, label)
";
    assert_right("elect=min&timing=rounds", time_slice);
    assert_wrong("elect=min&timing=rounds", &time_slice.replace(" * self.n", ""));
}

#[test]
fn timers_that_resend_need_only_be_live_under_the_question_s_own_delays() {
    let resends = changed(
        "chang-roberts",
        &[
            (
                "        self.send(NEXT, self.label)",
                "        self.on_timer(None)\n\n    def on_timer(self, name):\n        self.send(NEXT, self.label)\n        self.set_timer(3 * self.n)",
            ),
            ("self.lose()", "self.lose(); self.cancel_timer()"),
            ("self.win()", "self.win(); self.cancel_timer()"),
        ],
    );
    assert_right("topology=ring:4", &resends);
    assert_right("topology=ring:4&loss=0.01", &resends);
    assert_wrong("topology=ring:4&loss=0.01", example("chang-roberts"));
}

#[test]
fn arithmetic_that_only_our_integers_cannot_hold_is_no_fault() {
    let packs = "
class A(Node):
    def on_start(self): self.send(NEXT, self.label * 10000)
    def on_message(self, port, packed):
        if packed // 10000 > self.label: self.send(NEXT, packed + 1)
        elif packed // 10000 == self.label: self.win()
";
    assert_right("", packs);
    assert_wrong(
        "",
        &changed("chang-roberts", &[("label > self.label", "self.label < label < 10**15")]),
    );
}
