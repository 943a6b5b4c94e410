//! What a run is given. It knows no algorithm.

pub mod faults;
pub mod instance;
pub mod names;
pub mod node_name;
pub mod options;
pub mod places;
pub mod schedule;
