//! A protocol with its type erased, so that one catalogue can hold them all.

use super::config::instance::Instance;
use super::config::options::{Config, Parameters};
use super::network::wiring::Wiring;
use super::node::protocol::Protocol;
use super::sim::mode::{Unwatched, Watched};
use super::sim::run::{RecordedRun, Run};
use super::sim::simulator::Simulator;
use super::sim::timed_queue::TimedQueue;
use super::sim::unit_loop::UnitQueue;
use super::spec::declaration::Spec;
use super::spec::rules::Kind;
use super::spec::setup::Setup;
use super::transitions::{Transitions, Typed};
use std::sync::Arc;

/// The ways to run one protocol.
trait Backends: Send + Sync {
    fn simulate(&self, setup: Arc<Setup>, instance: Instance) -> Box<dyn Run>;
    fn observe(&self, setup: Arc<Setup>, instance: Instance) -> Box<dyn RecordedRun>;
    fn transitions(&self, setup: Arc<Setup>, instance: Instance) -> Box<dyn Transitions>;
}

impl<P: Protocol, F: Fn(&Parameters) -> P + Send + Sync> Backends for F {
    fn simulate(&self, setup: Arc<Setup>, instance: Instance) -> Box<dyn Run> {
        let protocol = self(&setup.parameters);
        if setup.is_lockstep() && setup.is_faultless() {
            Box::new(Simulator::<P, UnitQueue<P>>::new(protocol, setup, instance))
        } else {
            Box::new(Simulator::<P, TimedQueue<P, Unwatched>>::new(protocol, setup, instance))
        }
    }

    fn observe(&self, setup: Arc<Setup>, instance: Instance) -> Box<dyn RecordedRun> {
        let protocol = self(&setup.parameters);
        Box::new(Simulator::<P, TimedQueue<P, Watched>>::new(protocol, setup, instance))
    }

    fn transitions(&self, setup: Arc<Setup>, instance: Instance) -> Box<dyn Transitions> {
        Box::new(Typed::new(self(&setup.parameters), setup, instance))
    }
}

/// An algorithm that a scenario can run.
pub struct Algorithm {
    /// Its declaration. One that is made at run time, as a program is, may narrow it.
    pub spec: Spec,
    /// Its kinds of message: at first, those of the declaration. There may be up to 255.
    pub kinds: Vec<Kind>,
    /// Whether the smallest label wins, if the algorithm settles that itself, as a program does.
    pub elects_min: Option<bool>,
    /// What is likely to be wrong with a program, by line. It is said only if the program fails.
    pub slips: Vec<Slip>,
    plain: Box<dyn Backends>,
    /// The same protocol with the winners' lap added, if it has one.
    announced: Option<Box<dyn Backends>>,
}

/// A line of a program that probably does not do what was meant.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Slip {
    /// From 1.
    pub line: u32,
    /// What is wrong and what to write, in sentences.
    pub text: String,
}

impl Algorithm {
    /// `new` makes the protocol for a run, from the values of its parameters.
    pub fn of<P: Protocol>(new: impl Fn(&Parameters) -> P + Send + Sync + 'static) -> Self {
        const {
            let family = P::Wiring::FAMILY as u8;
            assert!(P::SPEC.family as u8 == family, "the family must be that of the wiring");
            assert!(matches!(P::SPEC.kinds.len(), 1..255), "declare from 1 to 254 kinds");
        }
        Self {
            spec: P::SPEC,
            kinds: P::SPEC.kinds.into(),
            elects_min: None,
            slips: Vec::new(),
            plain: Box::new(new),
            announced: None,
        }
    }

    /// Runs `announced` in its place where a scenario says `announce=true`.
    pub(crate) fn with_announcement(mut self, announced: Self) -> Self {
        self.spec.announcement = announced.spec.announcement;
        Self { announced: Some(announced.plain), ..self }
    }

    /// For an algorithm that can only elect the smallest label.
    pub(crate) fn electing_min(self) -> Self {
        Self { elects_min: Some(true), ..self }
    }

    pub(crate) fn setup(&self, config: Config) -> Setup {
        Setup::new(self.spec, self.kinds.clone(), config)
    }

    fn backends(&self, setup: &Setup) -> &dyn Backends {
        &**self.announced.as_ref().filter(|_| setup.announce).unwrap_or(&self.plain)
    }

    /// A run that only counts.
    pub(crate) fn simulate(&self, setup: &Arc<Setup>, instance: Instance) -> Box<dyn Run> {
        self.backends(setup).simulate(setup.clone(), instance)
    }

    /// The same run, with a record of every event.
    pub(crate) fn observe(&self, setup: &Arc<Setup>, instance: Instance) -> Box<dyn RecordedRun> {
        self.backends(setup).observe(setup.clone(), instance)
    }

    /// The same nodes, to be stepped in any order.
    pub(crate) fn transitions(
        &self,
        setup: &Arc<Setup>,
        instance: Instance,
    ) -> Box<dyn Transitions> {
        self.backends(setup).transitions(setup.clone(), instance)
    }
}
