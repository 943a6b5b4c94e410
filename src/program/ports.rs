//! A node's ports as its program numbers them, where that differs from the network's numbering.

use crate::engine::{Knowledge, Port, Protocol};

pub struct PortTable {
    /// By the program's number.
    in_network: Vec<Port>,
    /// By the network's number.
    in_program: Vec<Port>,
    /// The program may send only to `NEXT`.
    pub is_one_way: bool,
}

impl PortTable {
    /// `None` for a node whose ports are as usual.
    pub fn of<P: Protocol>(knows: &Knowledge<P>) -> Option<Self> {
        let is_one_way = knows.without().prev;
        let in_network = match knows.scrambled_ports() {
            Some(ports) => ports,
            None if is_one_way => Vec::from_iter(0..knows.degree()),
            None => return None,
        };
        let mut in_program = vec![0; in_network.len()];
        for (own, &port) in (0..).zip(&in_network) {
            in_program[port as usize] = own;
        }
        Some(Self { in_network, in_program, is_one_way })
    }

    pub fn in_network(&self, port: Port) -> Port {
        self.in_network[port as usize]
    }

    pub fn in_program(&self, port: Port) -> Port {
        self.in_program[port as usize]
    }
}
