//! The simulator and its contract with algorithms. It knows no algorithm and no browser.

mod algorithm;
mod check;
mod config;
mod ids;
pub mod network;
mod node;
pub mod rng;
mod sim;
mod spec;
pub mod transitions;

pub use algorithm::{Algorithm, Slip};
pub use check::leaders::{Clash, Leadership};
pub use check::reach::Reach;
pub use check::safety::{LeaderCount, TermWon};
pub use check::verdict;
pub use config::faults::{Fault, Target, period};
pub use config::instance::Instance;
pub use config::names::{link_name, node_name};
pub use config::node_name::NodeName;
pub use config::options::{
    CERTAIN, Config, Delay, Deposed, Labels, Parameters, Starters, Ties, Without,
};
pub use config::schedule::{Coins, Schedule};
pub use ids::{LAST_TICK, Label, NEVER, NodeId, Port, Tick, label_ranked, rank_of};
pub use network::generators::Generator;
pub use network::graph::Graph;
pub use network::topology::{Family, Topology};
pub use node::fields::Fields;
pub use node::message::{Message, Tag};
pub use node::protocol::{Context, Hints, Knowledge, Note, Pending, Protocol};
pub use node::status::{Belief, Role, Status};
pub use node::timers::{Timer, TimerChange};
pub use sim::contenders::Contenders;
pub use sim::counts::PhaseCount;
#[cfg(feature = "web")]
pub use sim::event::RunningTimer;
pub use sim::event::{Cause, Event, Flight};
pub use sim::run::{Halt, RecordedRun, Run};
pub use sim::state::{MAX_OUTPUT_LINES, SILENT_TIMEOUTS_PER_NODE};
pub use spec::assumptions;
pub use spec::bits::Widths;
pub use spec::declaration::{Fact, Spec, Timing, Tosses};
pub use spec::notes::{Curve, Notes, Preset, Purpose, Quantity, Rigour};
pub use spec::parameters::{Parameter, Values};
pub use spec::phases::{ANNOUNCING, Round, Rounds};
pub use spec::properties::{Guarantee, Winner};
pub use spec::rules::{Kind, LinkMark, Look, Rule, rule};
pub use spec::setup::Setup;
