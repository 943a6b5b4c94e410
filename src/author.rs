//! Everything that is needed to write an algorithm. Start at [`Protocol`].

pub use crate::engine::assumptions::{self, Assumption};
pub use crate::engine::network::ports::{
    CLOCKWISE, Complete, Hypercube, OneWayRing, Ring, TwoWayRing,
};
pub use crate::engine::network::wiring::{AnyWiring, TorusWiring};
pub use crate::engine::{
    ANNOUNCING, Algorithm, Belief, Config, Context, Curve, Fact, Family, Fields, Guarantee, Hints,
    Instance, Kind, Knowledge, Label, LinkMark, Look, Message, NodeId, Note, Notes, Parameter,
    Parameters, Pending, Port, Preset, Protocol, Purpose, Quantity, Rigour, Role, Round, Rounds,
    Rule, Spec, Status, Tag, Tick, Ties, Timer, TimerChange, Timing, Tosses, Values, Widths,
    Winner, link_name, node_name, rule,
};
