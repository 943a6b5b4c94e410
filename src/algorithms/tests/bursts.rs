//! On a ring, inputs are handled in batches that have room for a few messages each. A protocol that
//! sends more must still get the run that a watcher sees.

use super::support::watch;
use crate::Scenario;
use crate::author::*;

const BURST: u64 = 700;

#[derive(Clone, Hash)]
struct Ping(Label);

impl Message for Ping {
    fn tag(&self) -> Tag {
        Tag::Label(self.0)
    }
}

/// Each node sends its label one hop. The one in place 30 adds a burst, on waking or on its first message.
struct Bursts {
    on_waking: bool,
}

impl Bursts {
    fn burst(cx: &mut impl Context<Self>) {
        if cx.knows().address() == 30 {
            (0..BURST).for_each(|_| cx.send(CLOCKWISE, Ping(Label::NONE)));
        }
    }
}

impl Protocol for Bursts {
    type Node = Role;
    type Message = Ping;
    type Wiring = OneWayRing;
    const SPEC: Spec = Spec { knows: &[Fact::Coordinates], ..Spec::on(Family::Ring) };

    fn init(&self, _: Knowledge<Self>) -> Role {
        Role::Asleep
    }

    fn wake(&self, me: &mut Role, cx: &mut impl Context<Self>) {
        *me = Role::Candidate;
        cx.send(CLOCKWISE, Ping(cx.knows().label()));
        if self.on_waking {
            Self::burst(cx);
        }
    }

    fn receive(&self, me: &mut Role, _: Port, _: Ping, cx: &mut impl Context<Self>) {
        *me = Role::Defeated;
        if !self.on_waking {
            Self::burst(cx);
        }
    }

    fn status(&self, me: &Role) -> Status {
        Status::of(*me)
    }
}

#[test]
fn a_burst_on_a_ring_loses_no_message() {
    for on_waking in [true, false] {
        let algorithm = Algorithm::of(move |_| Bursts { on_waking }).into();
        for delay in ["1", "3", "uniform:1-100"] {
            for limit in [20, 45, 300, 40 + BURST, 100_000] {
                let link = format!("topology=ring:40&delay={delay}&limit={limit}");
                let scenario = Scenario::for_algorithm(&algorithm, &link).unwrap();
                let report = crate::run(&scenario);
                assert_eq!(report.messages, limit.min(40 + BURST), "{link}");
                assert_eq!(report, watch(&scenario).0, "{link}");
            }
        }
    }
}
