//! Running links, watching them, and enumerating rings.

use crate::engine::{Cause, Coins, Event, Flight, Quantity, Rigour, Tosses};
use crate::{Report, Scenario};
use std::collections::BTreeMap;
use std::fmt::Display;

#[track_caller]
pub fn scenario(link: &str) -> Scenario {
    link.parse().unwrap_or_else(|error| panic!("{link}: {error}"))
}

#[track_caller]
pub fn run(link: &str) -> Report {
    crate::run(&scenario(link))
}

/// Runs a link that must lie within its algorithm's assumptions, and succeed.
#[track_caller]
pub fn elect(link: &str) -> Report {
    let report = run(link);
    assert_eq!(report.assumptions, [""; 0], "{link}");
    assert!(report.ok, "{link}: {}", report.verdict);
    report
}

pub fn problems(report: &Report) -> Vec<&'static str> {
    report.problems.iter().map(|problem| problem.kind).collect()
}

pub fn winning_labels(report: &Report) -> Vec<i64> {
    report.leaders.iter().map(|leader| leader.label).collect()
}

pub fn joined(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(",")
}

/// The watched run of a scenario.
pub fn watch(scenario: &Scenario) -> (Report, Vec<Event>) {
    let mut run = scenario.observe();
    run.advance(u64::MAX, u64::MAX);
    (Report::of(&*run), std::mem::take(run.log()))
}

/// Every message of a run, lost ones too, in order of arrival.
pub fn flights(events: &[Event]) -> Vec<Flight> {
    let flight = |event: &Event| match event.cause {
        Cause::Message(flight) => Some(flight),
        _ => None,
    };
    events.iter().filter_map(flight).collect()
}

/// The events in which a rule was applied.
pub fn firings<'a>(events: &'a [Event], rule: &str) -> Vec<&'a Event> {
    events.iter().filter(|event| event.rules.iter().any(|fired| fired.name == rule)).collect()
}

/// The value of the first such curve that applies to the scenario.
pub fn curve(scenario: &Scenario, rigour: Rigour, of: Quantity) -> Option<f64> {
    crate::theory::curves::value(scenario.setup(), rigour, of)
}

pub fn close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 * (1.0 + a.abs())
}

/// Visits every order of `items[from..]`.
pub fn permute<T>(items: &mut [T], from: usize, visit: &mut impl FnMut(&[T])) {
    if from + 1 >= items.len() {
        return visit(items);
    }
    for at in from..items.len() {
        items.swap(from, at);
        permute(items, from + 1, visit);
        items.swap(from, at);
    }
}

/// What a scenario costs over every arrangement of its labels, and every choice of directions.
#[derive(Default)]
pub struct Census {
    pub runs: u64,
    /// How many runs need each number of messages, and each number of ticks.
    pub messages: BTreeMap<u64, u64>,
    pub times: BTreeMap<u64, u64>,
    /// The messages sent in each tick, summed over the runs.
    pub sent: Vec<u64>,
}

impl Census {
    /// Every run must succeed. Where everyone starts on a ring or a complete graph, rotations
    /// are alike, so node 0 keeps its label.
    pub fn of(scenario: &Scenario) -> Self {
        let setup = scenario.setup();
        let network = scenario.network();
        let round = network.starts_with("ring") || network.starts_with("complete");
        let fixed = usize::from(round && setup.everyone_starts());
        let tosses = setup.spec().tosses == Tosses::Direction;
        let choices = if tosses { 1u32 << setup.nodes() } else { 1 };

        let mut census = Self::default();
        let mut run = scenario.simulate();
        permute(&mut scenario.instance().labels, fixed, &mut |labels| {
            for choice in 0..choices {
                run.restart(&mut |setup, instance| {
                    instance.labels.copy_from_slice(labels);
                    instance.settle(setup);
                    if tosses {
                        let bits = (0..setup.nodes()).map(|node| choice >> node & 1 == 1);
                        instance.coins = Coins::Clockwise(bits.collect());
                    }
                });
                let mut before = 0;
                for tick in 0.. {
                    let halt = run.advance(tick as u64, u64::MAX);
                    census.sent.resize(census.sent.len().max(tick + 1), 0);
                    let so_far = run.counts().messages;
                    census.sent[tick] += so_far - std::mem::replace(&mut before, so_far);
                    if halt == crate::engine::Halt::Finished {
                        break;
                    }
                }
                assert!(run.verdict().ok(), "{:?}", scenario.with_labels(labels));
                census.runs += 1;
                *census.messages.entry(before).or_default() += 1;
                *census.times.entry(run.counts().time).or_default() += 1;
            }
        });
        census
    }

    pub fn total(&self) -> u64 {
        self.messages.iter().map(|(messages, runs)| messages * runs).sum()
    }

    pub fn mean(&self) -> f64 {
        self.total() as f64 / self.runs as f64
    }

    pub fn variance(&self) -> f64 {
        let mean = self.mean();
        let square = |(&messages, &runs)| (messages as f64 - mean).powi(2) * runs as f64;
        self.messages.iter().map(square).sum::<f64>() / self.runs as f64
    }

    pub fn fewest(&self) -> u64 {
        *self.messages.keys().next().unwrap()
    }

    pub fn most(&self) -> u64 {
        *self.messages.keys().next_back().unwrap()
    }
}
