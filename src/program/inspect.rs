//! What a test may read of a program's node.

use super::node::Node;
use crate::engine::Port;
use hustings_python::Data;
use std::any::Any;

/// A copy of the fields that the program has set. `None` if the node is not a program's.
pub fn fields(node: &dyn Any) -> Option<Vec<(String, Data)>> {
    let node: &Node = node.downcast_ref()?;
    let heap = &node.heap;
    let copy = |(name, value)| (heap.text(name).to_string(), Data::of(heap, value));
    Some(node.own_fields().into_iter().map(copy).collect())
}

/// The network's number for a port as the node numbers it.
pub fn port_in_network(node: &dyn Any, port: Port) -> Port {
    let table = node.downcast_ref().and_then(|node: &Node| node.ports.as_ref());
    table.map_or(port, |table| table.in_network(port))
}
