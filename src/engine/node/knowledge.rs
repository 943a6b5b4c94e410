//! What a node may know about the world: only what its algorithm declares.

use crate::engine::{Instance, Label, MAX_PARAMETERS, NodeId, Setup, Tick, Topology};

/// Something an algorithm assumes that every node knows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fact {
    Size,
    /// The node's own address, and the network's dimensions.
    Coordinates,
    DelayBound,
    AllLabels,
}

/// What one node is told when it is made.
#[derive(Debug, Clone, Copy)]
pub struct Init {
    /// [`Label::NONE`] on an anonymous network, and for the deposed leader.
    pub label: Label,
    pub degree: u32,
    /// 0 unless the algorithm declares [`Fact::Coordinates`].
    pub address: NodeId,
}

/// What all nodes are told. A fact that the algorithm does not declare is left out.
#[derive(Debug, Clone, Default)]
pub struct Knowledge {
    size: u32,
    sides: [u32; 3],
    delay_bound: Tick,
    labels: Vec<Label>,
    parameters: [u32; MAX_PARAMETERS],
}

impl Knowledge {
    pub(in crate::engine) fn new(setup: &Setup, instance: &Instance) -> Self {
        let mut knows = Self { parameters: setup.parameters, ..Self::default() };
        for fact in setup.spec().knows {
            match (fact, &setup.topology) {
                (Fact::Size, topology) => knows.size = topology.nodes(),
                (Fact::Coordinates, Topology::Torus(torus)) => knows.sides = torus.sides,
                (Fact::Coordinates, _) => {}
                (Fact::DelayBound, _) => knows.delay_bound = setup.delay.max.into(),
                (Fact::AllLabels, _) => knows.labels.clone_from(&instance.labels),
            }
        }
        knows
    }

    pub fn size(&self) -> u32 {
        self.size
    }

    /// A torus's sides; the third is 1 in two dimensions.
    pub fn sides(&self) -> [u32; 3] {
        self.sides
    }

    pub fn delay_bound(&self) -> Tick {
        self.delay_bound
    }

    /// Every node's label, by address.
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// The value of the algorithm's own parameter at `index` in its declaration.
    #[inline]
    pub fn parameter(&self, index: usize) -> u32 {
        self.parameters[index]
    }
}

impl Init {
    #[inline]
    pub(in crate::engine) fn of<P: crate::engine::Protocol>(
        node: NodeId,
        label: Label,
        degree: u32,
        deposed: Option<NodeId>,
    ) -> Self {
        let nameless = P::SPEC.anonymous || (P::SPEC.deposes && deposed == Some(node));
        Self {
            label: if nameless { Label::NONE } else { label },
            degree,
            address: if P::SPEC.knows.contains(&Fact::Coordinates) { node } else { 0 },
        }
    }
}
