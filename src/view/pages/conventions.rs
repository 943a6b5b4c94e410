//! The conventions behind the counts on screen, in one line: who wins, who starts, the delays, the
//! faults, and what is counted.

use crate::Scenario;
use crate::drivers::experiment::Sweep;
use crate::drivers::playback::Race;
use crate::engine::{
    CERTAIN, Delay, Deposed, Fault, Labels, NEVER, NodeName, Setup, Starters, Target, Winner,
};
use crate::scenario::GivenFault;
use crate::text::{capitalised, counted, joined, listed, rounded};

const MOST_FAULTS_NAMED: usize = 5;

/// Words for a node that a key names.
type Name<'a> = &'a dyn Fn(NodeName) -> String;

/// For the runs that the scenario's view shows.
pub fn of_view(scenario: &Scenario) -> String {
    match scenario.get("view").unwrap_or("watch") {
        "measure" => {
            Sweep::new(scenario).map_or_else(|_| of_runs([scenario]), |sweep| of_sweep(&sweep))
        }
        "watch" => of_runs(&Race::of(scenario).scenarios),
        "break" if scenario.list("vary").any(|varied| varied == "labels") => line(vec![(
            scenario,
            clauses(scenario, "", &|node| scenario.setup().spoken(node, None)),
        )]),
        _ => of_runs([scenario]),
    }
}

/// For runs on one network.
pub fn of_runs<'a>(scenarios: impl IntoIterator<Item = &'a Scenario>) -> String {
    let described = |scenario: &'a Scenario| {
        let instance = scenario.named_instance();
        let name = |node| scenario.setup().spoken(node, instance.as_ref());
        (scenario, clauses(scenario, "", &name))
    };
    line(scenarios.into_iter().map(described).collect())
}

pub fn of_sweep(sweep: &Sweep) -> String {
    let described = |base: &Scenario| {
        let name = |node| base.setup().spoken(node, None);
        [vec![networks(base, sweep)], clauses(base, &sweep.of, &name)].concat()
    };
    let algorithms = sweep.bases.chunk_by(|a, b| a.setup().spec().id == b.setup().spec().id);
    line(algorithms.map(|cases| (&cases[0], described(&cases[0]))).collect())
}

/// What holds for all the algorithms, and then what holds for each alone.
fn line(algorithms: Vec<(&Scenario, Vec<String>)>) -> String {
    let is_shared = |clause: &&String| algorithms.iter().all(|other| other.1.contains(clause));
    let shared = joined(algorithms[0].1.iter().filter(is_shared), "; ");
    let mut sentences = vec![capitalised(&shared)];
    for (scenario, clauses) in &algorithms {
        let own = joined(clauses.iter().filter(|clause| !is_shared(clause)), "; ");
        sentences
            .extend((!own.is_empty()).then(|| format!("{}: {own}", scenario.setup().spec().name)));
    }
    format!("{}.", joined(sentences.iter().filter(|sentence| !sentence.is_empty()), ". "))
}

fn networks(base: &Scenario, sweep: &Sweep) -> String {
    let (setup, network) = (base.setup(), base.network());
    let networks = match network.split(':').next().unwrap_or("") {
        "graph" => format!("the listed graph of {}", counted(setup.nodes().into(), "node")),
        _ if sweep.of != "n" => network.clone(),
        "torus" => format!("a {} of n nodes", setup.topology.family().name()),
        kind @ ("complete" | "random") => format!("a {kind} graph of n nodes"),
        kind => format!("a {kind} of n nodes"),
    };
    match setup.labels {
        _ if setup.spec().anonymous => format!("on {networks}"),
        _ if sweep.has_cases => format!("on {networks}, with labels in each order"),
        Labels::Random => format!("on {networks}, with random labels"),
        _ => format!("on {networks}, with {} labels", base.get("labels").unwrap_or("")),
    }
}

/// `swept` names the setting that changes along the chart's axis, if any does.
fn clauses(scenario: &Scenario, swept: &str, name: Name) -> Vec<String> {
    let setup = scenario.setup();
    let mut clauses = vec![
        winners(setup, swept),
        format!("messages go {}", setup.spec().direction),
        starters(setup, swept, name),
        if swept == "delay" {
            "every message takes as long as the axis shows".into()
        } else {
            delays(setup)
        },
    ];
    if swept == "faults" {
        clauses.push("as many random links are down as the axis shows".into());
    } else if swept == "crashed" {
        clauses.push("as many nodes are down as the axis shows".into());
    } else {
        let items = || scenario.given().run.faults.iter().flatten();
        let partitions: Vec<_> = items().filter_map(|item| partition(item, name)).collect();
        match setup.faults.len() {
            _ if !partitions.is_empty() => {
                let others =
                    items().filter(|item| matches!(item, GivenFault::One(_))).count() as u64;
                match partitions.len() {
                    ..=2 => clauses.extend(partitions),
                    many => clauses.push(counted(many as u64, "partition")),
                }
                clauses.extend((others > 0).then(|| counted(others, "other fault")));
            }
            ..=MOST_FAULTS_NAMED => {
                clauses.extend(setup.faults.iter().map(|listed| fault(listed, name)))
            }
            many => clauses.push(counted(many as u64, "fault")),
        }
        let cuts = setup.random_faults.into();
        clauses.extend((cuts > 0).then(|| counted(cuts, "random cut")));
    }
    clauses.extend((swept == "loss").then(|| "messages are lost as the axis shows".into()));
    match setup.parameters.by_key("timeout").filter(|(least, most)| least < most) {
        Some((least, _)) if swept == "timeout" => {
            clauses.push(format!("time-outs from {least} ticks"))
        }
        Some((least, most)) => clauses.push(format!("time-outs of {least}–{most} ticks")),
        None => {}
    }
    let loss = if swept == "loss" { 0 } else { setup.loss };
    for (chance, fate) in [(loss, "are lost"), (setup.duplication, "arrive twice")] {
        let percent = rounded(100.0 * f64::from(chance) / f64::from(CERTAIN));
        clauses.extend((chance > 0).then(|| format!("{percent}% of messages {fate}")));
    }
    clauses.extend((!setup.slow.is_empty()).then(|| counted(setup.slow.len() as u64, "slow link")));
    match setup.until {
        _ if setup.until_elected => clauses.push("stopped at the first leader".into()),
        NEVER => {}
        tick => clauses.push(format!("stopped at tick {tick}")),
    }
    clauses.extend((!setup.schedule.is_empty()).then(|| "an adversary's schedule".into()));
    let informed = setup.guarantee().informed;
    clauses.push(
        if informed { "the count includes telling everyone" } else { "no announcement" }.into(),
    );
    clauses
}

fn winners(setup: &Setup, swept: &str) -> String {
    let (guarantee, best) =
        (setup.guarantee(), if setup.elect_min { "smallest" } else { "largest" });
    let (before, among) = match guarantee.winner {
        Winner::Anyone if setup.spec().anonymous => {
            return "nodes are anonymous, and any one may win".into();
        }
        Winner::Anyone => return "any one node may win".into(),
        Winner::BestStarter => ("", " among the starters"),
        _ if setup.deposed != Deposed::Nobody => {
            ("the old leader has failed, and ", " that remains")
        }
        _ => ("", ""),
    };
    match guarantee.leaders {
        _ if swept == "k" => format!("the k {best} labels{among} win"),
        1 if guarantee.winner == Winner::CarriesBest => {
            format!("the node that comes to carry the {best} label wins")
        }
        1 => format!("{before}the {best} label{among} wins"),
        k => format!("the {k} {best} labels{among} win"),
    }
}

fn starters(setup: &Setup, swept: &str, name: Name) -> String {
    let (one, many) = match setup.spec().deposes {
        true => ("notices the failure", "notice the failure"),
        false => ("starts", "start"),
    };
    match &setup.starters {
        _ if swept == "detectors" => format!("as many random nodes {many} as the axis shows"),
        Starters::All => format!("everyone {one} at once"),
        Starters::Random(1) => format!("one random node {one}"),
        Starters::Random(count) => format!("{count} random nodes {many}"),
        Starters::Listed(starters) => {
            let timed = |&(node, at): &_| match at {
                0 => name(node),
                _ => format!("{} (tick {at})", name(node)),
            };
            let verb = if starters.len() == 1 { one } else { many };
            format!("{} {verb}", listed(starters.iter().map(timed)))
        }
    }
}

fn delays(setup: &Setup) -> String {
    let order = if setup.fifo { "FIFO" } else { "not FIFO" };
    match setup.delay {
        Delay::UNIT if setup.fifo => "unit delays".into(),
        Delay::UNIT => format!("unit delays, {order}"),
        Delay { min, max } if min == max => format!("delays of {min} ticks, {order}"),
        Delay { min, max } => format!("delays of {min}–{max} ticks, {order}"),
    }
}

/// An item of `faults` in words, if it is a partition.
fn partition(item: &GivenFault, name: Name) -> Option<String> {
    let GivenFault::Partition { side, from, until } = item else { return None };
    let period = match (*from, *until) {
        (0, NEVER) => String::new(),
        (_, NEVER) => format!(" from tick {from}"),
        _ => format!(" from tick {from} until {until}"),
    };
    let side = match side.len() {
        1 => format!("{} is", name(side[0])),
        2..=MOST_FAULTS_NAMED => format!("{} are", listed(side.iter().copied().map(name))),
        many => format!("{many} nodes are"),
    };
    Some(format!("{side} cut off{period}"))
}

fn fault(&Fault { target, from, until }: &Fault<NodeName>, name: Name) -> String {
    let what = match target {
        Target::Link(a, b) => format!("the link between {} and {}", name(a), name(b)),
        Target::OneWay(a, b) => format!("the link from {} to {}", name(a), name(b)),
        Target::Node(node) => name(node),
    };
    match (from, until) {
        (0, NEVER) => format!("{what} is down"),
        (_, NEVER) => format!("{what} is down from tick {from}"),
        _ => format!("{what} is down from tick {from} until {until}"),
    }
}
