//! The keys that shape a run, and how a link writes them. `resolve.rs` makes a `Config` of them.

use super::VERSION;
use super::choices::{Elect, Feature, PortOrder};
use super::given::{GivenDelay, GivenFault, SlowLink, Until};
use super::network::Network;
use super::value::Value;
use crate::engine::{
    Algorithm, CERTAIN, Delay, Deposed, Fault, Labels, NodeName, Schedule, Starters, Target, Tick,
    period,
};
use crate::text::joined;
use std::sync::Arc;

/// Each field is the key of that name. `None` means that it was not given.
#[derive(Clone)]
pub struct RunKeys {
    pub algorithm: Arc<Algorithm>,
    /// The source of `algorithm`, if that is a program.
    pub program: Option<Arc<str>>,
    pub topology: Option<Network>,
    pub labels: Option<Labels>,
    /// The algorithm's own keys.
    pub settings: Settings,
    pub elect: Option<Elect>,
    pub ports: Option<PortOrder>,
    pub without: Option<Vec<Feature>>,
    pub starters: Option<Starters>,
    /// The part of `starters` after the `@` in `random:2@1-10`.
    pub random_wakes: Option<(u32, u32)>,
    pub deposed: Option<Deposed>,
    pub delay: Option<GivenDelay>,
    pub fifo: Option<bool>,
    pub faults: Option<Vec<GivenFault>>,
    pub slow: Option<Vec<SlowLink>>,
    /// Chances, in parts of [`CERTAIN`].
    pub loss: Option<u32>,
    pub duplication: Option<u32>,
    pub elections: Option<Vec<(NodeName, Tick)>>,
    pub announce: Option<bool>,
    pub seed: Option<u32>,
    pub limit: Option<u64>,
    pub until: Option<Until>,
    pub coins: Option<Vec<u32>>,
    pub schedule: Option<Schedule>,
}

/// The value of one of an algorithm's own keys.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Setting {
    Number(u32),
    Range(u32, u32),
    Word(&'static str),
    Flag(bool),
    /// Whether each node sends clockwise, or one value for all. None at all leaves it to the coins.
    Directions(Vec<bool>),
    PerNode(Vec<(NodeName, u32)>),
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Settings(Vec<(&'static str, Setting)>);

impl Settings {
    pub fn get(&self, key: &str) -> Option<&Setting> {
        self.0.iter().find(|(own, _)| *own == key).map(|(_, setting)| setting)
    }

    pub fn set(&mut self, key: &'static str, setting: Setting) {
        self.remove(key);
        self.0.push((key, setting));
    }

    pub fn remove(&mut self, key: &str) {
        self.retain(|own| own != key);
    }

    pub fn retain(&mut self, is_kept: impl Fn(&str) -> bool) {
        self.0.retain(|(key, _)| is_kept(key));
    }

    pub fn keys(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|(key, _)| *key)
    }
}

impl From<Fault> for GivenFault {
    fn from(fault: Fault) -> Self {
        Self::One(fault.map(NodeName::Place))
    }
}

impl GivenDelay {
    pub fn between(min: u32, max: u32) -> Self {
        Self::Uniform(Delay { min, max })
    }

    pub fn range(self) -> Delay {
        match self {
            Self::Unit => Delay::UNIT,
            Self::Uniform(range) => range,
        }
    }
}

impl RunKeys {
    /// An algorithm, with every other key left to its default.
    pub fn of(algorithm: Arc<Algorithm>) -> Self {
        Self {
            algorithm,
            program: None,
            topology: None,
            labels: None,
            settings: Settings::default(),
            elect: None,
            ports: None,
            without: None,
            starters: None,
            random_wakes: None,
            deposed: None,
            delay: None,
            fifo: None,
            faults: None,
            slow: None,
            loss: None,
            duplication: None,
            elections: None,
            announce: None,
            seed: None,
            limit: None,
            until: None,
            coins: None,
            schedule: None,
        }
    }

    /// Loads a program, whose source is in clean form.
    pub fn of_program(source: &str) -> crate::Result<Self> {
        Ok(Self { program: Some(source.into()), ..Self::of(crate::program::compile(source)?) })
    }

    /// Removes the keys that count the events of one run, and so mean nothing in another.
    pub fn forget_events(&mut self) {
        self.elections = None;
        self.until = None;
        self.coins = None;
        self.schedule = None;
    }

    /// Every node that a key names.
    pub fn names_mut(&mut self) -> Vec<&mut NodeName> {
        let mut names = Vec::new();
        if let Some(Starters::Listed(starters)) = &mut self.starters {
            names.extend(starters.iter_mut().map(|(name, _)| name));
        }
        if let Some(Deposed::Node(name)) = &mut self.deposed {
            names.push(name);
        }
        for fault in self.faults.iter_mut().flatten() {
            match fault {
                GivenFault::One(fault) => match &mut fault.target {
                    Target::Node(name) => names.push(name),
                    Target::Link(a, b) | Target::OneWay(a, b) => names.extend([a, b]),
                },
                GivenFault::Partition { side, .. } => names.extend(side),
                GivenFault::Random(_) => {}
            }
        }
        for SlowLink { ends: (a, b), .. } in self.slow.iter_mut().flatten() {
            names.extend([a, b]);
        }
        names.extend(self.elections.iter_mut().flatten().map(|(name, _)| name));
        for (_, setting) in &mut self.settings.0 {
            if let Setting::PerNode(numbers) = setting {
                names.extend(numbers.iter_mut().map(|(name, _)| name));
            }
        }
        names
    }

    /// A key's clean text, if it is given.
    pub(super) fn clean(&self, key: &str) -> Option<String> {
        let spec = &self.algorithm.spec;
        match key {
            "v" => Some(VERSION.to_string()),
            "algorithm" => (!spec.is_program()).then(|| spec.id.into()),
            "program" => self.program.as_deref().map(String::from),
            "topology" => self.topology.as_ref().map(|network| network.name().into()),
            "labels" => self.labels.as_ref().map(labels),
            "elect" => self.elect.as_ref().map(Value::clean),
            "ports" => self.ports.as_ref().map(Value::clean),
            "without" => self.without.as_ref().map(Value::clean),
            "starters" => self.starters.as_ref().map(|given| starters(given, self.random_wakes)),
            "deposed" => self.deposed.map(deposed),
            "delay" => self.delay.map(delay),
            "fifo" => self.fifo.as_ref().map(Value::clean),
            "faults" => self.faults.as_ref().map(|faults| list(faults.iter().map(fault))),
            "slow" => self.slow.as_ref().map(|links| list(links.iter().map(slow_link))),
            "loss" => self.loss.map(chance),
            "duplication" => self.duplication.map(chance),
            "elections" => self.elections.as_deref().map(wakes),
            "announce" => self.announce.as_ref().map(Value::clean),
            "seed" => self.seed.as_ref().map(Value::clean),
            "limit" => self.limit.as_ref().map(Value::clean),
            "until" => self.until.map(until),
            "coins" => self.coins.as_ref().map(Value::clean),
            "schedule" => self.schedule.as_ref().map(schedule),
            own => self.settings.get(own).map(setting),
        }
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    Vec::from_iter(items).clean()
}

fn labels(labels: &Labels) -> String {
    match labels {
        Labels::Random => "random".into(),
        Labels::Ascending => "ascending".into(),
        Labels::Descending => "descending".into(),
        Labels::BitReversal => "bit-reversal".into(),
        Labels::Listed { values, .. } => joined(values, ","),
    }
}

fn starters(starters: &Starters, random_wakes: Option<(u32, u32)>) -> String {
    match (starters, random_wakes) {
        (Starters::All, _) => "all".into(),
        (Starters::Random(count), None) => format!("random:{count}"),
        (Starters::Random(count), Some((first, last))) => format!("random:{count}@{first}-{last}"),
        (Starters::Listed(listed), _) => wakes(listed),
    }
}

fn wakes(wakes: &[(NodeName, Tick)]) -> String {
    let wake = |&(name, tick): &(NodeName, Tick)| match tick {
        0 => name.to_string(),
        _ => format!("{name}@{tick}"),
    };
    joined(wakes.iter().map(wake), ",")
}

fn deposed(deposed: Deposed) -> String {
    match deposed {
        Deposed::Nobody => "none".into(),
        Deposed::Best => "best".into(),
        Deposed::Node(name) => name.to_string(),
    }
}

fn delay(delay: GivenDelay) -> String {
    match delay {
        GivenDelay::Unit => "unit".into(),
        GivenDelay::Uniform(Delay { min, max }) => format!("uniform:{min}-{max}"),
    }
}

fn fault(fault: &GivenFault) -> String {
    match fault {
        GivenFault::One(fault) => fault.to_string(),
        GivenFault::Partition { side, from, until } => {
            format!("partition:{}{}", joined(side, "."), period(*from, *until))
        }
        GivenFault::Random(count) => format!("random:{count}"),
    }
}

fn slow_link(SlowLink { ends: (a, b), ticks }: &SlowLink) -> String {
    format!("{a}-{b}:{ticks}")
}

fn chance(parts: u32) -> String {
    (f64::from(parts) / f64::from(CERTAIN)).to_string()
}

fn until(until: Until) -> String {
    match until {
        Until::Tick(tick) => tick.to_string(),
        Until::Elected(None) => "elected".into(),
        Until::Elected(Some(tick)) => format!("elected@{tick}"),
    }
}

fn schedule(schedule: &Schedule) -> String {
    let messages = schedule.messages.iter().map(|(number, fate)| match fate {
        Some(tick) => format!("{number}@{tick}"),
        None => format!("{number}@lost"),
    });
    let copies = schedule.copies.iter().map(|(number, tick)| format!("c{number}@{tick}"));
    let timers = schedule.timers.iter().map(|(number, tick)| format!("t{number}@{tick}"));
    list(messages.chain(copies).chain(timers))
}

fn setting(setting: &Setting) -> String {
    match setting {
        Setting::Number(number) => number.to_string(),
        Setting::Range(least, most) => format!("{least}-{most}"),
        Setting::Word(word) => word.to_string(),
        Setting::Flag(flag) => flag.to_string(),
        Setting::PerNode(numbers) => {
            list(numbers.iter().map(|(name, number)| format!("{name}:{number}")))
        }
        Setting::Directions(ways) if ways.is_empty() => "random".into(),
        Setting::Directions(ways) => {
            ways.iter().map(|&clockwise| if clockwise { 'c' } else { 'a' }).collect()
        }
    }
}
