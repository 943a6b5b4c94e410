//! A protocol with its type erased, so that one registry can hold them all.

pub mod spec;

use super::sim::context::{Unwatched, Watched};
use super::sim::simulator::Simulator;
use super::transitions::{Transitions, Typed};
use super::{Instance, Protocol, RecordedRun, Rule, Run, Setup, Spec};
use std::sync::Arc;

/// The ways to run one protocol.
#[derive(Clone, Copy)]
pub struct Backends {
    simulate: fn(Arc<Setup>, Arc<Instance>) -> Box<dyn Run>,
    observe: fn(Arc<Setup>, Arc<Instance>) -> Box<dyn RecordedRun>,
    machine: fn(&Setup, &Instance) -> Box<dyn Transitions>,
}

impl Backends {
    pub const fn of<P: Protocol>() -> Self {
        Self {
            simulate: |setup, instance| match setup.is_lockstep() && setup.is_faultless() {
                true => Box::new(Simulator::<P, Unwatched<false>>::new(setup, instance)),
                false => Box::new(Simulator::<P, Unwatched<true>>::new(setup, instance)),
            },
            observe: |setup, instance| Box::new(Simulator::<P, Watched>::new(setup, instance)),
            machine: |setup, instance| Box::new(Typed::<P>::new(setup, instance)),
        }
    }
}

pub struct Algorithm {
    pub spec: &'static Spec,
    pub drivers: Backends,
    /// The same protocol with the winners' lap added, if it has one.
    pub announced: Option<Backends>,
    pub announcement_rules: &'static [&'static Rule],
}

impl Algorithm {
    pub const fn of<P: Protocol>() -> Self {
        Self {
            spec: P::SPEC,
            drivers: Backends::of::<P>(),
            announced: None,
            announcement_rules: &[],
        }
    }
}

impl Setup {
    fn drivers(&self) -> Backends {
        self.algorithm.announced.filter(|_| self.announce).unwrap_or(self.algorithm.drivers)
    }

    /// A run that only counts.
    pub fn simulate(self: &Arc<Self>, instance: Instance) -> Box<dyn Run> {
        (self.drivers().simulate)(self.clone(), Arc::new(instance))
    }

    /// The same run, with a record of every event.
    pub fn observe(self: &Arc<Self>, instance: Instance) -> Box<dyn RecordedRun> {
        (self.drivers().observe)(self.clone(), Arc::new(instance))
    }

    /// The same nodes, to be stepped in any order.
    pub fn transitions(&self, instance: &Instance) -> Box<dyn Transitions> {
        (self.drivers().machine)(self, instance)
    }
}
