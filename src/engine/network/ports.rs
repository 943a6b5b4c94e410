//! Where each port of each node leads. Regular networks are computed, not stored.

use crate::engine::ids::{NodeId, Port};

/// How the ports of a network are joined.
pub trait Ports: Clone + 'static {
    /// How a message remembers the port that it arrives by: not at all, if there is only one.
    type ArrivalPort: ArrivalPort;

    /// How many ports a node has.
    fn degree(&self, node: NodeId) -> u32;

    /// The node at the far end, and the port by which it receives.
    fn follow(&self, node: NodeId, port: Port) -> (NodeId, Port);

    /// A number for each link and direction, dense from 0. `channel(nodes, 0)` counts them.
    fn channel(&self, node: NodeId, port: Port) -> usize {
        (node * self.degree(node) + port) as usize
    }
}

pub trait ArrivalPort: Copy + 'static {
    fn pack(port: Port) -> Self;
    fn port(self) -> Port;
}

impl ArrivalPort for () {
    fn pack(_: Port) {}

    fn port(self) -> Port {
        0
    }
}

impl ArrivalPort for Port {
    fn pack(port: Port) -> Self {
        port
    }

    fn port(self) -> Port {
        self
    }
}

/// A ring, on which a message can be passed on in its direction of travel.
pub trait Ring: Ports {
    /// The port by which a message goes on in the same direction.
    fn onward(arrived_by: Port) -> Port;
}

/// A ring whose only port leads clockwise.
#[derive(Debug, Clone)]
pub struct OneWayRing(pub(super) u32);

/// The only port of a [`OneWayRing`].
pub const CLOCKWISE: Port = 0;

impl Ports for OneWayRing {
    type ArrivalPort = ();

    fn degree(&self, _: NodeId) -> u32 {
        1
    }

    fn follow(&self, node: NodeId, _: Port) -> (NodeId, Port) {
        (if node + 1 == self.0 { 0 } else { node + 1 }, 0)
    }
}

impl Ring for OneWayRing {
    fn onward(_: Port) -> Port {
        CLOCKWISE
    }
}

/// A ring without a common orientation: about half of the nodes have their two ports swapped,
/// so an algorithm that relied on one would fail.
#[derive(Debug, Clone)]
pub struct TwoWayRing(pub(in crate::engine) u32);

impl TwoWayRing {
    /// The port of `node` that leads clockwise.
    pub(crate) fn clockwise(node: NodeId) -> Port {
        node.count_ones() & 1
    }
}

impl Ports for TwoWayRing {
    type ArrivalPort = Port;

    fn degree(&self, _: NodeId) -> u32 {
        2
    }

    fn follow(&self, node: NodeId, port: Port) -> (NodeId, Port) {
        let backwards = port ^ Self::clockwise(node);
        let far = node + if backwards == 1 { self.0 - 1 } else { 1 };
        let far = if far >= self.0 { far - self.0 } else { far };
        (far, Self::clockwise(far) ^ backwards ^ 1)
    }
}

impl Ring for TwoWayRing {
    fn onward(arrived_by: Port) -> Port {
        arrived_by ^ 1
    }
}

/// Port d crosses dimension d.
#[derive(Debug, Clone)]
pub struct Hypercube(pub(in crate::engine) u32);

impl Ports for Hypercube {
    type ArrivalPort = Port;

    fn degree(&self, _: NodeId) -> u32 {
        self.0
    }

    fn follow(&self, node: NodeId, port: Port) -> (NodeId, Port) {
        (node ^ 1 << port, port)
    }
}

/// Port 2a leads up axis a, and port 2a + 1 down it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Torus {
    /// The third is 1 in two dimensions.
    pub sides: [u32; 3],
}

impl Torus {
    /// 2 or 3.
    pub fn axes(&self) -> u32 {
        if self.sides[2] == 1 { 2 } else { 3 }
    }

    /// A node's place along each axis.
    pub fn coordinates(&self, node: NodeId) -> [u32; 3] {
        let [x, y, _] = self.sides;
        [node % x, node / x % y, node / x / y]
    }
}

impl Ports for Torus {
    type ArrivalPort = Port;

    fn degree(&self, _: NodeId) -> u32 {
        2 * self.axes()
    }

    fn follow(&self, node: NodeId, port: Port) -> (NodeId, Port) {
        let [x, y, z] = self.sides;
        let (stride, lap) = match port / 2 {
            0 => (1, x),
            1 => (x, x * y),
            _ => (x * y, x * y * z),
        };
        let within = node % lap;
        let moved = within + if port & 1 == 0 { stride } else { lap - stride };
        (node - within + if moved >= lap { moved - lap } else { moved }, port ^ 1)
    }
}

/// Ports lead to the other nodes in order.
#[derive(Debug, Clone)]
pub struct Complete(pub(in crate::engine) u32);

impl Complete {
    /// The node that a port of `node` leads to.
    pub fn peer(node: NodeId, port: Port) -> NodeId {
        port + u32::from(port >= node)
    }

    /// The port of `node` that leads to another node.
    pub fn port_to(node: NodeId, peer: NodeId) -> Port {
        peer - u32::from(peer > node)
    }
}

impl Ports for Complete {
    type ArrivalPort = Port;

    fn degree(&self, _: NodeId) -> u32 {
        self.0 - 1
    }

    fn follow(&self, node: NodeId, port: Port) -> (NodeId, Port) {
        let far = Self::peer(node, port);
        (far, Self::port_to(far, node))
    }
}
