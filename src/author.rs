//! Everything that is needed to write an algorithm. Start at [`Protocol`].

pub use crate::engine::assumptions::{self, Assumption};
pub use crate::engine::network::ports::{
    CLOCKWISE, Complete, Hypercube, OneWayRing, Ring, TwoWayRing,
};
pub use crate::engine::network::wiring::{AnyWiring, TorusWiring};
pub use crate::engine::{
    Algorithm, Belief, Config, Context, Curve, Fact, Family, Fields, Guarantee, Hints, Instance,
    Kind, Knowledge, Label, Look, Message, NodeId, Note, Notes, Parameter, Parameters, Pending,
    Port, Preset, Protocol, Purpose, Quantity, Rigour, Role, Rule, Spec, Status, Tag, Tick, Ties,
    Timer, TimerChange, Timing, Tosses, Values, Winner, rule,
};
