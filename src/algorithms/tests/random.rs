//! Seeded random scenarios, for any algorithm in the registry.

use super::support::{joined, scenario};
use crate::Scenario;
use crate::engine::rng::{Random, Stream};
use crate::engine::{Algorithm, Family, Timing, Topology, Values};
pub use crate::tests::support::cases;

pub struct Dice(Random);

impl Dice {
    pub fn new(seed: u32) -> Self {
        Self(Random::new(seed, Stream::Trials))
    }

    pub fn below(&mut self, bound: u32) -> u32 {
        self.0.below(bound)
    }

    pub fn between(&mut self, least: u32, most: u32) -> u32 {
        least + self.below(most - least + 1)
    }

    pub fn one_in(&mut self, odds: u32) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len() as u32) as usize]
    }

    /// A network of the family, with up to about `most` nodes.
    pub fn network(&mut self, family: Family, most: u32) -> String {
        let nodes = if self.one_in(8) { self.between(1, 3) } else { self.between(1, most) };
        let mut sides = |axes: u32| {
            let longest = (3..).take_while(|side: &u32| side.pow(axes) <= most).last().unwrap_or(3);
            joined((0..axes).map(|_| self.between(3, longest.max(4)))).replace(',', "x")
        };
        match family {
            Family::Ring => format!("ring:{nodes}"),
            Family::Complete => format!("complete:{}", nodes.min(nodes % 40 + 1)),
            Family::Torus2 => format!("torus:{}", sides(2)),
            Family::Torus3 => format!("torus:{}", sides(3)),
            Family::Hypercube => format!("hypercube:{}", self.between(0, most.ilog2())),
            Family::Any => match self.below(10) {
                0 => format!("{}:{nodes}", self.pick(&["path", "star", "tree"])),
                1 => format!("grid:{}x{}", self.between(1, most.isqrt()), most.isqrt()),
                2 | 3 => {
                    use Family::*;
                    let family = *self.pick(&[Ring, Hypercube, Torus2, Torus3, Complete]);
                    self.network(family, most)
                }
                _ => {
                    let links = self.between(nodes - 1, (3 * nodes).min(nodes * (nodes - 1) / 2));
                    format!("random:{nodes}x{links}@{}", self.below(1000))
                }
            },
        }
    }

    pub fn tree(&mut self, most: u32) -> String {
        let nodes = self.between(1, most);
        format!("random:{nodes}x{}@{}", nodes - 1, self.below(1000))
    }

    /// Signed, with gaps, and all different unless `repeats`.
    pub fn labels(&mut self, nodes: u32, repeats: bool) -> String {
        let scale = *self.pick(&[1, 7, 1 << 40]);
        let mut ranks: Vec<u32> = (0..nodes).collect();
        self.0.shuffle(&mut ranks);
        let kinds = if repeats { self.between(1, nodes) } else { nodes };
        joined(ranks.iter().map(|rank| (i64::from(rank % kinds) - i64::from(kinds / 2)) * scale))
    }

    pub fn starters(&mut self, nodes: u32, horizon: u32) -> String {
        match self.below(4) {
            0 => "all".into(),
            1 => format!("random:{}", self.between(1, nodes)),
            _ => {
                let count = if self.one_in(3) { nodes } else { 3 };
                let starter = |dice: &mut Self| {
                    let tick = if dice.one_in(2) { 0 } else { dice.below(horizon) };
                    format!("{}@{tick}", dice.below(nodes))
                };
                joined((0..self.between(1, count)).map(|_| starter(self)))
            }
        }
    }

    /// The key's value, and the largest delay.
    pub fn delay(&mut self) -> (String, u32) {
        let most = *self.pick(&[1, 1, 2, 3, 10, 40]);
        let least = if self.one_in(4) { self.between(1, most) } else { 1 };
        (format!("uniform:{least}-{most}"), most)
    }

    /// Outages of one part: permanently, or up to three brief ones.
    pub fn outages(&mut self, part: &str, horizon: u32) -> String {
        let mut from = if self.one_in(4) { 0 } else { self.below(horizon) };
        let mut outages = Vec::new();
        for _ in 0..self.between(1, 3) {
            if self.one_in(2) {
                outages.push(format!("{part}@{from}"));
                break;
            }
            let until = from + self.between(1, horizon / 3 + 1);
            outages.push(format!("{part}@{from}-{until}"));
            from = until + self.between(1, horizon / 3 + 1);
        }
        outages.join(",")
    }

    /// Outages of up to `count` links, half of the time close together.
    pub fn cuts(&mut self, topology: &Topology, count: u32, horizon: u32) -> Vec<String> {
        let mut node = self.below(topology.nodes());
        let clustered = self.one_in(2);
        let mut cuts = Vec::new();
        for _ in 0..count {
            let neighbours: Vec<u32> = topology.neighbours(node).collect();
            if neighbours.is_empty() {
                break;
            }
            let far = *self.pick(&neighbours);
            cuts.push(self.outages(&format!("link:{node}-{far}"), horizon));
            node = if clustered { *self.pick(&[node, far]) } else { self.below(topology.nodes()) };
        }
        cuts
    }

    /// Any keys that the algorithm takes. A `rough` scenario may also have faults, crashes, equal
    /// labels, a network in pieces or unwise parameters.
    pub fn scenario(&mut self, algorithm: &Algorithm, most: u32, rough: bool) -> Scenario {
        let spec = algorithm.spec;
        let network = match spec.family == Family::Any && rough && self.one_in(8) {
            true => "graph:0-1,1-2,3-4,4-5,5-3".into(),
            false if spec.until.is_some() => self.network(spec.family, most.min(6)),
            false if spec.id == "saturation" && !self.one_in(8) => self.tree(most),
            false => self.network(spec.family, most),
        };
        let base = scenario(&format!("algorithm={}&topology={network}", spec.id));
        let setup = base.setup();
        let nodes = base.setup().nodes();
        let (delay, slowest) = self.delay();
        let horizon = slowest * *self.pick(&[4, 12, 30]);
        let repeats = rough && self.one_in(4);
        let mut keys = vec![
            ("labels", if self.one_in(4) { "random".into() } else { self.labels(nodes, repeats) }),
            ("elect", self.pick(&["max", "min"]).to_string()),
            ("starters", self.starters(nodes, horizon)),
            ("delay", delay),
            ("fifo", (!self.one_in(3)).to_string()),
            ("announce", (algorithm.spec.can_announce() && self.one_in(2)).to_string()),
            ("seed", self.below(1_000_000).to_string()),
            // Ample for any run that is going to end.
            (
                "limit",
                (if spec.until.is_some() { 20_000 } else { 5000 } + 150 * u64::from(nodes).pow(2))
                    .to_string(),
            ),
        ];
        if spec.timing == Timing::Rounds {
            // These compute on their labels, which must be small, and always elect the least.
            let least = self.below(6) + u32::from(!rough);
            let mut ranks: Vec<u32> = (0..nodes).collect();
            self.0.shuffle(&mut ranks);
            let kinds = if repeats { self.between(1, nodes) } else { nodes };
            keys[0].1 = joined(ranks.iter().map(|rank| rank % kinds * 2 + least));
            let in_step = !self.one_in(4);
            keys.retain(|key| {
                key.0 != "elect" && !(in_step && ["starters", "delay"].contains(&key.0))
            });
        }
        if spec.deposes && self.one_in(2) {
            let node = self.below(nodes).to_string();
            keys.push(("deposed", if self.one_in(2) { "none".into() } else { node }));
        }
        for parameter in spec.parameters {
            let value = match parameter.values {
                _ if self.one_in(3) => continue,
                Values::Number { min, max, .. } => {
                    let most = max(setup).min(*self.pick(&[3, nodes, 3 * slowest]));
                    self.between(min, most).to_string()
                }
                Values::Range { .. } => {
                    format!("{}-{}", self.between(1, 4 * slowest), self.between(4, 12) * slowest)
                }
                Values::Choice(options) => self.pick(options).to_string(),
                Values::Flag(_) => self.one_in(2).to_string(),
                Values::PerNode { .. } => format!("0:{}", self.between(1, 12 * slowest)),
                Values::Directions => (0..nodes).map(|_| *self.pick(&['c', 'a'])).collect(),
            };
            keys.push((parameter.key, value));
        }
        if rough {
            let (cuts, crashes) =
                *self.pick(&[(0, 0), (1, 0), (1, 0), (5, 0), (12, 0), (0, 1), (0, 3), (2, 2)]);
            let mut faults = self.cuts(&setup.topology, cuts, horizon);
            for _ in 0..crashes {
                let part = format!("crash:{}", self.below(nodes));
                faults.push(self.outages(&part, horizon));
            }
            keys.push(("faults", faults.join(",")));
            if self.one_in(12) {
                keys.push(("loss", "0.05".into()));
            }
            if self.one_in(8) {
                keys.push(("duplication", self.pick(&["0.05", "0.5"]).to_string()));
            }
        }
        let keys: Vec<_> = keys.iter().map(|(key, value)| (*key, value.as_str())).collect();
        base.with(&keys).unwrap_or_else(|error| panic!("{base:?} with {keys:?}: {error}"))
    }

    /// The scenario with some of: loss, copies, one-way cuts, slow links, a schedule and further
    /// elections.
    pub fn disturbed(&mut self, scenario: &Scenario) -> Scenario {
        const HORIZON: u32 = 40;
        let setup = scenario.setup();
        let mut links: Vec<_> = setup.topology.edges().collect();
        self.0.shuffle(&mut links);
        let mut keys = Vec::new();
        if self.one_in(3) {
            keys.push(("loss", self.pick(&["0.02", "0.3"]).to_string()));
        }
        if self.one_in(2) {
            keys.push(("duplication", self.pick(&["0.05", "0.4"]).to_string()));
        }
        if self.one_in(2) {
            let mut faults: Vec<_> = setup.faults.iter().map(ToString::to_string).collect();
            for &(a, b) in links.iter().take(3) {
                let &(from, to) = self.pick(&[(a, b), (b, a)]);
                faults.push(self.outages(&format!("oneway:{from}-{to}"), HORIZON));
            }
            keys.push(("faults", joined(faults)));
        }
        if self.one_in(2) {
            // The longest delay is beyond the timing wheel's span.
            let slow = |&(a, b): &_| format!("{b}-{a}:{}", self.pick(&[1, 2, 7, 30, 5000]));
            keys.push(("slow", joined(links.iter().rev().take(2).map(slow))));
        }
        if self.one_in(2) {
            keys.push(("schedule", self.schedule(HORIZON)));
        }
        if setup.spec().can_elect_again && self.one_in(2) {
            let election = format!("{}@{}", self.below(setup.nodes()), self.below(HORIZON));
            keys.push(("elections", election));
        }
        let keys: Vec<_> = keys.iter().map(|(key, value)| (*key, value.as_str())).collect();
        scenario.with(&keys).unwrap_or_else(|error| panic!("{scenario:?} with {keys:?}: {error}"))
    }

    /// Changes to the first messages and timers. Some of the ticks will already have passed.
    fn schedule(&mut self, horizon: u32) -> String {
        let mut entries = Vec::new();
        for number in 1..30 {
            match self.below(12) {
                0 => entries.push(format!("{number}@lost")),
                1..4 => entries.push(format!("{number}@{}", self.between(1, horizon))),
                _ => {}
            }
            for prefix in ["c", "t"] {
                if self.one_in(5) {
                    entries.push(format!("{prefix}{number}@{}", self.between(1, horizon)));
                }
            }
        }
        joined(entries)
    }
}
