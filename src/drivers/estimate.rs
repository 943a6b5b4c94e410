//! What one run will need, estimated before it starts. The same kind of scenario is run on two
//! small networks, and the result is scaled up. No estimate ever becomes part of a result.

use crate::engine::{
    Coins, Family, Fault, Halt, Labels, NEVER, Setup, Starters, Target, Tick, Topology,
};
use crate::scenario::choices::NetworkKind;
use crate::scenario::{Keys, Network, Setting};
use crate::text::{grouped, megabytes};
use crate::{Error, Result, Scenario};

/// The page asks before it starts work that needs more memory than this.
#[cfg(feature = "web")]
pub const ASK_ABOVE_BYTES: f64 = (256 << 20) as f64;
/// Work that needs more than this is refused. WebAssembly can address twice as much, but many
/// devices fail before that.
pub const MAX_BYTES: f64 = (2u64 << 30) as f64;

/// The engine itself.
const BASE_BYTES: f64 = (4 << 20) as f64;
/// A list that doubles leaves its old copies behind, since WebAssembly never returns memory.
const GROWTH: f64 = 3.0;
/// A fault, its copies and its planned events.
const FAULT_BYTES: f64 = 200.0;
/// A leader in the verdict, in the report and as a JavaScript object.
const LEADER_BYTES: f64 = 160.0;

/// Up to this many nodes and ports, no run comes near [`MAX_BYTES`].
const ALWAYS_FITS: f64 = 16_384.0;
/// Up to this many, a run is small unless it has a hub: a node with this many links, which can
/// turn each message that it receives into many.
const SMALL: f64 = 4096.0;
const HUB_DEGREE: f64 = 32.0;
/// A pilot stops after this many steps, which take some milliseconds.
const PILOT_STEPS: u64 = 150_000;
const PILOT_RUNS: u32 = 16;
const STEPS_AT_ONCE: u64 = 16;
/// A pilot keeps up to this many starters, however small their share of the nodes is.
const FEW_STARTERS: f64 = 8.0;
/// A tick that no pilot reaches.
const TOO_LATE: Tick = 1_000_000_000;

/// What one run needs, within a factor of about two.
#[derive(Debug, Clone, Copy)]
#[cfg_attr(not(feature = "web"), expect(dead_code, reason = "only the page animates a run"))]
pub struct Estimate {
    /// `None` if no small run can stand for this one.
    pub messages: Option<f64>,
    /// The most messages that are in flight at once.
    pub in_flight: f64,
    /// The memory of the nodes and their timers.
    pub node_bytes: f64,
    /// All the memory of a run that is only counted.
    pub bytes: f64,
}

/// Refuses a scenario that cannot be run: one that would not fit in memory, or that has a fault on
/// a link that does not exist. Every way to start a run calls this first.
pub fn check_run(scenario: &Scenario) -> Result<()> {
    if size(scenario.setup()) > ALWAYS_FITS {
        Estimate::from_runs(scenario, 1).check("topology", scenario)?;
    }
    scenario.check_links()
}

/// The question to ask before starting work that needs this much memory, if it is a lot.
#[cfg(feature = "web")]
pub fn question(bytes: f64) -> Option<String> {
    (bytes > ASK_ABOVE_BYTES).then(|| {
        format!(
            "This needs about {} of memory. On a phone or an old computer, that can close the tab.",
            megabytes(bytes)
        )
    })
}

impl Estimate {
    pub fn of(scenario: &Scenario) -> Self {
        Self::from_runs(scenario, PILOT_RUNS)
    }

    /// Refuses a run that cannot fit, and blames `key`.
    pub fn check(self, key: &str, scenario: &Scenario) -> Result<Self> {
        if self.bytes <= MAX_BYTES {
            return Ok(self);
        }
        let setup = scenario.setup();
        let message = format!(
            "{key}: one run of {} on {} nodes would need about {} of memory, over the limit of {}. \
             Use a smaller network.",
            setup.spec().name,
            grouped(setup.nodes().into()),
            megabytes(self.bytes),
            megabytes(MAX_BYTES),
        );
        Err(Error::new(key, message))
    }

    /// Each pilot averages up to `runs` runs.
    fn from_runs(scenario: &Scenario, runs: u32) -> Self {
        let setup = scenario.setup();
        let fan_out = fan_out(scenario);
        // What a hub does depends much on the labels, so one run would not be typical.
        let runs = if fan_out < HUB_DEGREE { runs } else { PILOT_RUNS };
        let is_small = size(setup) <= SMALL && fan_out < HUB_DEGREE / 2.0;
        // A program's handlers may be very slow, and the engine limits what its nodes hold.
        let is_interpreted = setup.spec().interpreted;
        let pilots =
            if is_small || is_interpreted { None } else { Pilot::pair(scenario, fan_out, runs) };
        let Some([small, large]) = pilots else {
            let in_flight = ports(setup) * if is_interpreted { 1.0 } else { fan_out };
            let node_bytes = 64.0 * size(setup);
            let bytes = BASE_BYTES + node_bytes + 32.0 * in_flight;
            return Self { messages: None, in_flight, node_bytes, bytes };
        };

        // The messages on each link grow as a power of the fan-out if hubs pass on much of what
        // they receive, and otherwise as its logarithm.
        let floods = 8.0 * large.in_flight > large.ports * large.fan_out;
        let per_port = |of: fn(&Pilot) -> f64| {
            let few = of(&small) / small.ports;
            let many = of(&large) / large.ports;
            let span = libm::log(large.fan_out / small.fan_out);
            let further = libm::log(fan_out / large.fan_out).max(0.0) / span;
            let power = libm::log(many / few) / span;
            if span < 0.4 {
                many
            } else if power < -0.7 && power.is_finite() {
                // They go by the nodes, and not by the links.
                many * large.fan_out / fan_out.max(large.fan_out)
            } else if power > 0.7 && floods {
                many * libm::exp(power.min(1.0) * further * span)
            } else {
                many + (many - few).max(0.0) * further
            }
        };
        let nodes = setup.n();
        let ports = ports(setup);
        let in_flight = (ports * per_port(|pilot| pilot.in_flight)).min(setup.limit as f64);
        let timers = ports * per_port(|pilot| pilot.timer_bytes);
        // A node may keep a list of all the winners.
        let winners = f64::from(setup.guarantee().leaders);
        let lists = ports * large.list_bytes / large.ports * (winners / large.winners);
        let node_bytes = nodes * large.node_bytes + lists + timers;

        let leaders = if large.leaders > 2.0 * large.winners {
            nodes * large.leaders / large.nodes
        } else {
            winners
        };
        let faults = setup.faults.len() as f64 + f64::from(setup.random_faults);
        let link_order = if setup.fifo && setup.delays_vary() { 8.0 * ports } else { 0.0 };
        // With unit delays, the queue starts with room for more than a message on every port.
        let unit = setup.is_lockstep() && setup.is_faultless() && setup.everyone_starts();
        let opening =
            if unit { ports.min(setup.limit as f64).min(f64::from(1 << 24)) } else { 0.0 };
        let slots = if in_flight <= 1.1 * opening && fan_out < HUB_DEGREE {
            (1.5 * opening).max(2.0 * in_flight)
        } else {
            (GROWTH * in_flight).max(1.5 * opening)
        };
        let graph = if matches!(setup.topology, Topology::Graph(_)) { 8.0 } else { 0.0 };
        let bytes = BASE_BYTES
            + node_bytes
            + 8.0 * nodes
            + graph * (nodes + 2.0 * ports)
            + link_order
            + slots * large.message_bytes
            + (GROWTH - 1.0) * timers
            + FAULT_BYTES * faults
            + LEADER_BYTES * leaders.max(setup.topology.pieces().into());

        let messages = (!is_listed(scenario)).then(|| {
            if large.nodes > small.nodes {
                let power = libm::log(large.messages / small.messages)
                    / libm::log(large.nodes / small.nodes);
                large.messages * libm::pow(nodes / large.nodes, power)
            } else {
                large.messages
            }
        });
        Self { messages, in_flight, node_bytes, bytes }
    }
}

fn ports(setup: &Setup) -> f64 {
    (2.0 * setup.topology.links() as f64).max(1.0)
}

fn size(setup: &Setup) -> f64 {
    setup.n() + ports(setup)
}

fn is_listed(scenario: &Scenario) -> bool {
    scenario.own_network().kind() == NetworkKind::Graph
}

/// The mean degree of the node at the end of a random link: how many messages one can cause.
fn fan_out(scenario: &Scenario) -> f64 {
    let setup = scenario.setup();
    let fan_out = if is_listed(scenario) && setup.n() <= 16.0 * ports(setup) {
        let squares = (0..setup.nodes()).map(|node| f64::from(setup.topology.degree(node)).powi(2));
        squares.sum::<f64>() / ports(setup)
    } else if scenario.own_network().kind() == NetworkKind::Star {
        setup.n() / 2.0
    } else {
        ports(setup) / setup.n()
    };
    fan_out.max(1.0)
}

/// What runs on one small network took, on average.
#[derive(Clone, Copy, Default)]
struct Pilot {
    nodes: f64,
    ports: f64,
    fan_out: f64,
    winners: f64,
    leaders: f64,
    messages: f64,
    in_flight: f64,
    node_bytes: f64,
    list_bytes: f64,
    timer_bytes: f64,
    message_bytes: f64,
}

impl Pilot {
    fn pair(scenario: &Scenario, fan_out: f64, runs: u32) -> Option<[Self; 2]> {
        let setup = scenario.setup();
        let dense = ports(setup) / setup.n() > HUB_DEGREE;
        let sizes = match setup.topology.family() {
            Family::Torus3 => [64, 216],
            Family::Hypercube => [16, 256],
            _ if dense => [12, 36],
            _ => [64, 256],
        };
        if setup.nodes() <= sizes[1] {
            return Some([Self::of(scenario, runs); 2]);
        }
        // A listed graph has no smaller version, so a network with a like fan-out stands in.
        let network = |nodes: u32| {
            if dense {
                Network::of_kind(NetworkKind::Complete, nodes).ok()
            } else if !is_listed(scenario) {
                scenario.network_sized(nodes).ok()
            } else if fan_out >= HUB_DEGREE {
                Network::of_kind(NetworkKind::Star, nodes).ok()
            } else {
                Network::of_kind(NetworkKind::Random, nodes).ok()
            }
        };
        let pilot = |nodes| Some(Self::of(&shrunk(scenario, network(nodes)?)?, runs));
        Some([pilot(sizes[0])?, pilot(sizes[1])?])
    }

    fn of(scenario: &Scenario, most_runs: u32) -> Self {
        let setup = scenario.setup();
        let mut sums = Self::default();
        let mut steps = 0;
        let mut runs = 0;
        while runs < most_runs && (runs == 0 || steps < PILOT_STEPS / 4) {
            let mut run = scenario.reseeded(runs).simulate();
            let mut in_flight = 0;
            let mut halt = Halt::OutOfBudget;
            while halt != Halt::Finished && steps < PILOT_STEPS {
                halt = run.advance(NEVER, STEPS_AT_ONCE);
                in_flight = in_flight.max(run.backlog());
                steps += STEPS_AT_ONCE;
            }
            let footprint = run.footprint();
            sums.messages += run.messages().max(1) as f64;
            sums.in_flight += in_flight as f64;
            sums.leaders = run.verdict().leaders.len() as f64;
            sums.node_bytes = footprint.node as f64;
            sums.list_bytes = footprint.lists as f64;
            sums.message_bytes = footprint.message as f64;
            sums.timer_bytes = footprint.timers as f64;
            runs += 1;
        }
        Self {
            nodes: setup.n(),
            ports: ports(setup),
            fan_out: fan_out(scenario),
            winners: setup.guarantee().leaders.into(),
            messages: sums.messages / f64::from(runs),
            in_flight: sums.in_flight / f64::from(runs),
            ..sums
        }
    }
}

/// The same kind of scenario on another `network`, which has few nodes.
pub(super) fn shrunk(scenario: &Scenario, network: Network) -> Option<Scenario> {
    let setup = scenario.setup();
    let nodes = network.topology.nodes();
    let mut run = scenario.bare().given().run.clone();
    run.topology = Some(network);
    if let Labels::Listed { values, .. } = &setup.labels {
        let some = values.iter().step_by(values.len() / nodes as usize).take(nodes as usize);
        run.labels = Some(Labels::listed(some.copied().collect()));
    }
    // A few starters stay a few, and many keep their share.
    let some = |count: f64| {
        let count = (count * f64::from(nodes) / setup.n()).max(count.min(FEW_STARTERS)) as u32;
        Starters::Random(count.min(nodes - 1).max(1))
    };
    run.starters = match &setup.starters {
        Starters::All => None,
        Starters::Listed(starters) => Some(some(starters.len() as f64)),
        Starters::Random(count) => Some(some((*count).into())),
    };
    // A fault could end the pilot early. One that comes too late to matter keeps the same queue.
    run.faults = None;
    if !setup.is_faultless() || !setup.schedule.is_empty() {
        run.set_faults(&[Fault { target: Target::Node(0), from: TOO_LATE, until: NEVER }]);
    }
    run.deposed = None;
    run.schedule = None;
    run.limit = None;
    run.set_coins(&Coins::InOrder(Vec::new()));
    if let Ok(small) = Scenario::from_keys(Keys::of(run.clone())) {
        return Some(small);
    }
    // A parameter such as `k` can be no larger than the network.
    for parameter in setup.spec().parameters {
        if matches!(run.settings.get(parameter.key), Some(&Setting::Number(value)) if value > nodes)
        {
            run.settings.set(parameter.key, Setting::Number((nodes / 4).max(1)));
        }
    }
    Scenario::from_keys(Keys::of(run)).ok()
}
