//! A protocol with its type erased, so that one registry can hold them all.

use super::machine::{Machine, Typed};
use super::simulator::Simulator;
use super::wire::{Unwatched, Watched};
use super::{Cast, Observation, Protocol, Rule, Setup, Simulation, Spec};
use std::sync::Arc;

/// The ways to run one protocol.
#[derive(Clone, Copy)]
pub struct Drivers {
    simulate: fn(Arc<Setup>, Arc<Cast>) -> Box<dyn Simulation>,
    observe: fn(Arc<Setup>, Arc<Cast>) -> Box<dyn Observation>,
    machine: fn(&Setup, &Cast) -> Box<dyn Machine>,
}

impl Drivers {
    pub const fn of<P: Protocol>() -> Self {
        Self {
            simulate: |setup, cast| match setup.is_lockstep() && setup.is_faultless() {
                true => Box::new(Simulator::<P, Unwatched<false>>::new(setup, cast)),
                false => Box::new(Simulator::<P, Unwatched<true>>::new(setup, cast)),
            },
            observe: |setup, cast| Box::new(Simulator::<P, Watched>::new(setup, cast)),
            machine: |setup, cast| Box::new(Typed::<P>::new(setup, cast)),
        }
    }
}

pub struct Algorithm {
    pub spec: &'static Spec,
    pub drivers: Drivers,
    /// The same protocol with the winners' lap added, if it has one.
    pub announced: Option<Drivers>,
    pub announcement_rules: &'static [&'static Rule],
}

impl Algorithm {
    pub const fn of<P: Protocol>() -> Self {
        Self {
            spec: P::SPEC,
            drivers: Drivers::of::<P>(),
            announced: None,
            announcement_rules: &[],
        }
    }
}

impl Setup {
    fn drivers(&self) -> Drivers {
        self.algorithm.announced.filter(|_| self.announce).unwrap_or(self.algorithm.drivers)
    }

    /// A run that only counts.
    pub fn simulate(self: &Arc<Self>, cast: Cast) -> Box<dyn Simulation> {
        (self.drivers().simulate)(self.clone(), Arc::new(cast))
    }

    /// The same run, with a record of every event.
    pub fn observe(self: &Arc<Self>, cast: Cast) -> Box<dyn Observation> {
        (self.drivers().observe)(self.clone(), Arc::new(cast))
    }

    /// The same nodes, to be stepped in any order.
    pub fn machine(&self, cast: &Cast) -> Box<dyn Machine> {
        (self.drivers().machine)(self, cast)
    }
}
