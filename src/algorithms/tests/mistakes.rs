//! The mistakes that a new algorithm can make. Each must give a clear result, watched or not.

use super::support::{problems, watch};
use crate::author::*;
use crate::{Report, Scenario};

const MISTAKES: &[&str] = &["none", "port", "kind", "fails", "ticks", "floods", "bursts", "hoards"];
const MISTAKE: Parameter =
    Parameter { key: "mistake", title: "", help: "", values: Values::Choice(MISTAKES) };

#[derive(Clone, Hash)]
struct Numbered {
    kind: usize,
    bytes: u64,
}

impl Message for Numbered {
    fn tag(&self) -> Tag {
        Tag::Blank
    }

    fn kind(&self) -> usize {
        self.kind
    }

    fn held_bytes(&self) -> u64 {
        self.bytes
    }
}

/// Each node sends one message of the ninth kind, and makes its mistake on the first that it gets.
struct Careless(&'static str);

const KINDS: &[Kind] = &[const { Kind::ELECTION }; 9];

impl Protocol for Careless {
    type Node = (Role, bool);
    type Message = Numbered;
    type Wiring = AnyWiring;
    const SPEC: Spec = Spec {
        knows: &[Fact::Coordinates],
        timing: Timing::Asynchronous,
        guarantee: |_| Guarantee { winner: Winner::Anyone, ..Guarantee::BEST },
        parameters: &[MISTAKE],
        kinds: KINDS,
        ..Spec::on(Family::Any)
    };

    fn init(&self, _: Knowledge<Self>) -> Self::Node {
        (Role::Asleep, false)
    }

    fn wake(&self, me: &mut Self::Node, cx: &mut impl Context<Self>) {
        me.0 = if cx.knows().address() == 0 { Role::Leader } else { Role::Defeated };
        cx.send(0, Numbered { kind: 8, bytes: 0 });
    }

    fn receive(&self, me: &mut Self::Node, _: Port, _: Numbered, cx: &mut impl Context<Self>) {
        let plain = Numbered { kind: 0, bytes: 1 << 20 };
        match self.0 {
            "floods" => (0..2).for_each(|_| cx.send(0, plain.clone())),
            _ if std::mem::replace(&mut me.1, true) => {}
            "port" => cx.send(1, plain),
            "kind" => cx.send(0, Numbered { kind: 9, ..plain }),
            "fails" => {
                cx.note(Note::Print("last words"));
                cx.fail("it gave up", Some(7));
            }
            "ticks" => cx.set_timer(Timer::slot(0), 1),
            "bursts" => (0..30_000).for_each(|_| cx.send(0, Numbered { kind: 1, bytes: 0 })),
            "hoards" => cx.note(Note::Hold(1 << 30)),
            _ => {}
        }
    }

    fn timeout(&self, _: &mut Self::Node, timer: Timer, cx: &mut impl Context<Self>) {
        cx.set_timer(timer, 1);
    }

    fn status(&self, me: &Self::Node) -> Status {
        Status::of(me.0)
    }
}

fn scenario(keys: &str) -> Scenario {
    let new = |parameters: &Parameters| Careless(MISTAKES[MISTAKE.get(parameters) as usize]);
    let link = format!("topology=path:2&labels=5,6&{keys}");
    Scenario::for_algorithm(&Algorithm::of(new).into(), &link).unwrap()
}

fn run(keys: &str) -> Report {
    let report = crate::run(&scenario(keys));
    assert_eq!(watch(&scenario(keys)).0, report, "{keys}");
    report
}

#[test]
fn there_may_be_many_kinds_of_message() {
    let report = run("mistake=none");
    assert_eq!((report.ok, report.by_kind.0[8].1), (true, 2));
}

#[test]
fn a_mistake_ends_the_run_and_names_the_node_and_the_tick() {
    for delay in [1, 3] {
        for (mistake, words) in [
            ("port", ": it sent by port 1, which it does not have."),
            ("kind", ": it sent a kind of message that"),
            ("fails", ", on line 7: it gave up."),
            ("hoards", ": the nodes and the messages in flight together need over 256 MB."),
        ] {
            let report = run(&format!("mistake={mistake}&delay={delay}"));
            assert_eq!((problems(&report), report.messages), (vec!["error"], 2));
            let expected = format!("P6 failed at tick {delay}{words}");
            assert!(report.verdict.starts_with(&expected), "{}", report.verdict);
        }
    }
    let report = run("mistake=fails");
    assert_eq!((report.problems[0].line, report.output), (Some(7), vec!["last words".into()]));
}

#[test]
fn messages_that_multiply_run_out_of_memory() {
    let report = run("mistake=floods");
    assert_eq!(problems(&report), ["error"]);
    assert!(report.messages < 600, "{report:?}");
}

/// So large that few of them fill the queue.
#[derive(Clone, Hash)]
struct Bulky([u8; 1 << 14]);

impl Message for Bulky {
    fn tag(&self) -> Tag {
        Tag::Blank
    }
}

/// It sends every message back.
struct Returns;

impl Protocol for Returns {
    type Node = ();
    type Message = Bulky;
    type Wiring = AnyWiring;
    const SPEC: Spec = Spec::on(Family::Any);

    fn init(&self, _: Knowledge<Self>) {}

    fn wake(&self, _: &mut (), cx: &mut impl Context<Self>) {
        cx.send(0, Bulky([0; _]));
    }

    fn receive(&self, _: &mut (), _: Port, message: Bulky, cx: &mut impl Context<Self>) {
        cx.send(0, message);
    }

    fn status(&self, _: &()) -> Status {
        Status::of(Role::Asleep)
    }
}

#[test]
fn duplicates_that_multiply_run_out_of_memory() {
    let link = "topology=path:2&duplication=0.9&limit=200000";
    let scenario = Scenario::for_algorithm(&Algorithm::of(|_| Returns).into(), link).unwrap();
    let report = crate::run(&scenario);
    assert_eq!(problems(&report), ["error", "assumption"]);
    assert!(report.verdict.contains("need over 1000 MB"), "{}", report.verdict);
}

#[test]
fn a_loop_of_timers_stops() {
    let report = crate::run(&scenario("mistake=ticks"));
    assert!(report.verdict.contains("expired 1,000,200 times in a row"), "{}", report.verdict);
    assert_eq!(problems(&run("mistake=ticks&limit=50")), ["limit"]);
}

#[test]
fn one_input_may_send_any_number_of_messages() {
    assert_eq!(run("mistake=bursts").messages, 60_002);
    assert_eq!(run("mistake=bursts&limit=40000").messages, 40_000);
}

#[test]
fn the_explorer_finds_each_mistake() {
    for (mistake, kind) in
        [("port", "error"), ("kind", "error"), ("fails", "error"), ("ticks", "limit")]
    {
        let found = crate::explore(&scenario(&format!("mistake={mistake}")), Default::default());
        let counterexample = found.unwrap().counterexample.expect(mistake);
        assert_eq!(problems(&crate::run(&counterexample))[0], kind);
    }
}
