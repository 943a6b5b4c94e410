//! Elections that go on, restarts, loss, duplication and lock-step rounds.

use super::*;
use crate::author::*;

const RAFT: &str = "algorithm=raft&topology=complete:3&terms=2";

#[test]
fn raft_is_safe_with_any_delays_and_says_how_far_it_looked() {
    for keys in ["restarts=1", "forget=true", "prevote=true&terms=1&loss=0.5&duplication=0.5"] {
        let link = format!("{RAFT}&{keys}").replace("terms=2&prevote", "prevote");
        assert_eq!(explored(&link).verdict, Outcome::Holds, "{link}");
    }
    let found = explored(&format!("{RAFT}&restarts=1"));
    assert!(found.summary.contains("up to term 2 and 1 restart"), "{}", found.summary);
    assert_eq!(explored(&format!("{RAFT}&restarts=1&timeout=5-5000")).states, found.states);
}

#[test]
fn a_forgotten_vote_has_a_short_counterexample() {
    let found = explored(&format!("{RAFT}&restarts=1&forget=true"));
    assert_eq!(kinds(&found), ["several-leaders", "assumption"]);
    let counterexample = found.counterexample.unwrap();
    assert!(counterexample.list("schedule").count() <= 8, "{counterexample:?}");
}

#[test]
fn a_promise_of_liveness_alone_is_not_said_to_hold() {
    let summary = |keys| {
        let options = Options { runs: Some(30), ..Options::default() };
        let scenario = scenario(&format!("algorithm=omega&topology=complete:3&{keys}"));
        let found = crate::explore(&scenario, options).unwrap();
        assert!(found.verdict == Outcome::Incomplete && found.summary.contains("only liveness"));
        assert!(found.runs >= 30, "{keys}");
        found.summary
    };
    for keys in ["seed=1", "crashes=1", "restarts=1", "failures=1", "loss=0.1"] {
        assert!(summary(keys).contains("right leader in every one"), "{keys}: {}", summary(keys));
    }
    assert!(summary("labels=1,2,3&faults=link:0-2").contains("right leader in 0, and still"));
}

#[test]
fn loss_duplication_one_way_cuts_and_restarts_are_searched_for_any_algorithm() {
    assert_eq!(kinds(&explored("labels=1,2,3&loss=0.001")), ["no-leader", "assumption"]);
    assert_eq!(explored("labels=1,2,3&duplication=0.001").verdict, Outcome::Holds);
    assert_eq!(
        explored("algorithm=peterson&labels=1,2,3&duplication=0.001").verdict,
        Outcome::Violated
    );
    assert_eq!(explored("labels=1,2,3&faults=oneway:1-0@2").verdict, Outcome::Holds);
    assert_eq!(explored("labels=1,2,3&faults=oneway:0-1@2").verdict, Outcome::Violated);
    assert_eq!(explored("labels=1,2,3&restarts=1").verdict, Outcome::Violated);
    assert_eq!(explored("algorithm=bully&labels=1,2&restarts=1").verdict, Outcome::Holds);
    assert_eq!(
        explored("algorithm=bully&labels=1,2&starters=0&elections=1@9").verdict,
        Outcome::Holds
    );
}

#[test]
fn default_options_take_what_the_link_asks_for() {
    let found = crate::explore(&scenario("labels=1,2,3&failures=1"), Options::default());
    assert_eq!(found.unwrap().verdict, Outcome::Violated);
}

/// The node at address a wins after `gap` × a + 1 ticks of silence, and tells the next.
struct Patient<const ROUNDS: bool>(Tick);

impl<const ROUNDS: bool> Protocol for Patient<ROUNDS> {
    type Node = Role;
    type Message = Label;
    type Wiring = OneWayRing;
    const SPEC: Spec = Spec {
        knows: &[Fact::Coordinates],
        timing: if ROUNDS { Timing::Rounds } else { Timing::Timely },
        guarantee: |_| Guarantee { winner: Winner::Anyone, ..Guarantee::BEST },
        ..Spec::on(Family::Ring)
    };

    fn init(&self, _: Knowledge<Self>) -> Role {
        Role::Asleep
    }

    fn wake(&self, role: &mut Role, cx: &mut impl Context<Self>) {
        *role = Role::Candidate;
        cx.set_timer(Timer::slot(0), self.0 * Tick::from(cx.knows().address()) + 1);
    }

    fn timeout(&self, role: &mut Role, _: Timer, cx: &mut impl Context<Self>) {
        *role = Role::Leader;
        cx.send(CLOCKWISE, cx.knows().label());
    }

    fn receive(&self, role: &mut Role, _: Port, label: Label, cx: &mut impl Context<Self>) {
        if *role == Role::Candidate {
            *role = Role::Defeated;
            cx.cancel_timer(0);
            cx.send(CLOCKWISE, label);
        }
    }

    fn status(&self, role: &Role) -> Status {
        Status::of(*role)
    }
}

#[test]
fn in_lock_step_rounds_a_timer_takes_exactly_its_ticks() {
    let verdict = |gap: Tick, reduce| {
        let algorithm = Algorithm::of(move |_| Patient::<true>(gap)).into();
        let scenario = Scenario::for_algorithm(&algorithm, "topology=ring:4").unwrap();
        extremes(&checked(&scenario, Options { reduce, ..Options::default() }))
    };
    for reduce in [false, true] {
        // The news reaches each node in the very tick of its time-out, and comes first.
        assert_eq!(verdict(1, reduce), holds_with(4, 4));
        assert_eq!(verdict(1 << 40, reduce), holds_with(4, 4));
        assert_eq!(verdict(0, reduce).0, Outcome::Violated);
    }
}

#[test]
fn timely_timers_keep_their_order_and_a_message_outlasts_one_only_if_its_delay_can() {
    // The news takes up to `longest` ticks a hop, and each node waits `gap` longer than the last.
    for gap in 0..5 {
        let algorithm = Algorithm::of(move |_| Patient::<false>(gap)).into();
        for (shortest, longest) in [(1, 1), (1, 3), (2, 3), (2, 4), (4, 4)] {
            let link = format!("topology=ring:3&delay={shortest}-{longest}");
            let timely = Scenario::for_algorithm(&algorithm, &link).unwrap();
            let expected = if gap >= longest { Outcome::Holds } else { Outcome::Violated };
            for reduce in [false, true] {
                let found = checked(&timely, Options { reduce, ..Options::default() });
                assert_eq!(found.verdict, expected, "gap {gap}, {link}");
            }
        }
    }
}

#[test]
fn a_vote_that_no_restart_can_forget_is_not_said_to_be_safe_to_forget() {
    let found = explored(&format!("{RAFT}&forget=true"));
    assert!(found.needs_restart && found.summary.contains("no vote was ever forgotten"));
    assert!(!explored(RAFT).needs_restart);
}

#[test]
fn options_that_start_from_a_link_can_override_it() {
    let lossy = scenario("labels=1,2,3&failures=1");
    assert_eq!(
        checked(&lossy, Options { failures: 0, ..Options::of(&lossy) }).verdict,
        Outcome::Holds
    );
}
