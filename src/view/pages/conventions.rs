//! The conventions behind the counts on screen, in one line: who wins, who starts, the delays, the
//! faults, and what is counted. The line has marks.

use crate::Scenario;
use crate::drivers::experiment::{Sweep, cases};
use crate::drivers::general::stopped_when_elected;
use crate::drivers::playback::Race;
use crate::engine::{
    CERTAIN, Delay, Deposed, Fault, Labels, NEVER, NodeName, Setup, Starters, Target, Tick, Winner,
};
use crate::scenario::choices::{NetworkKind, Swept, Varied, View};
use crate::scenario::{GivenFault, Until, lists};
use crate::text::{capitalised, counted, joined, listed, rounded};

const MOST_FAULTS_NAMED: usize = 5;

/// Words for a node that a key names.
pub type Name<'a> = &'a dyn Fn(NodeName) -> String;

/// For the runs that the scenario's view shows.
pub fn of_view(scenario: &Scenario) -> String {
    match scenario.given().display.view.unwrap_or(View::Watch) {
        View::Measure => {
            Sweep::new(scenario).map_or_else(|_| of_runs([scenario]), |sweep| of_sweep(&sweep))
        }
        View::Watch => of_runs(&Race::of(scenario).scenarios),
        View::Break if lists(&scenario.given().search.vary, Varied::Labels) => line(vec![(
            scenario,
            clauses(scenario, None, &|node| scenario.setup().spoken(node, None)),
        )]),
        _ => of_runs([scenario]),
    }
}

/// For runs on one network.
pub fn of_runs<'a>(scenarios: impl IntoIterator<Item = &'a Scenario>) -> String {
    let described = |scenario: &'a Scenario| {
        let instance = scenario.named_instance();
        let name = |node| scenario.setup().spoken(node, instance.as_ref());
        (scenario, clauses(scenario, None, &name))
    };
    line(scenarios.into_iter().map(described).collect())
}

pub fn of_sweep(sweep: &Sweep) -> String {
    let described = |base: &Scenario| {
        let name = |node| base.setup().spoken(node, None);
        let run = stopped_when_elected(base.clone()).unwrap_or_else(|_| base.clone());
        [vec![networks(base, sweep)], clauses(&run, Some(sweep.of), &name)].concat()
    };
    let algorithms = sweep.bases.chunk_by(|a, b| a.setup().spec().id == b.setup().spec().id);
    line(algorithms.map(|cases| (&cases[0], described(&cases[0]))).collect())
}

/// What holds for all the algorithms, and then what holds for each alone.
fn line(algorithms: Vec<(&Scenario, Vec<String>)>) -> String {
    let is_shared =
        |clause: &&String| algorithms.iter().all(|(_, clauses)| clauses.contains(clause));
    let (_, first) = &algorithms[0];
    let shared = joined(first.iter().filter(is_shared), "; ");
    let mut sentences = vec![capitalised(&shared)];
    for (scenario, clauses) in &algorithms {
        let own = joined(clauses.iter().filter(|clause| !is_shared(clause)), "; ");
        if !own.is_empty() {
            sentences.push(format!("{}: {own}", scenario.setup().spec().name));
        }
    }
    format!("{}.", joined(sentences.iter().filter(|sentence| !sentence.is_empty()), ". "))
}

fn networks(base: &Scenario, sweep: &Sweep) -> String {
    let setup = base.setup();
    let network = base.own_network();
    let networks = match network.kind() {
        NetworkKind::Graph => {
            format!("the listed graph of {}", counted(setup.nodes().into(), "node"))
        }
        _ if sweep.of != Swept::Nodes => network.name().into(),
        NetworkKind::Torus => format!("a {} of $n$ nodes", setup.topology.family().name()),
        kind @ (NetworkKind::Complete | NetworkKind::Random) => {
            format!("a {} graph of $n$ nodes", kind.word())
        }
        kind => format!("a {} of $n$ nodes", kind.word()),
    };
    match setup.labels {
        _ if setup.spec().anonymous => format!("on {networks}"),
        _ if sweep.has_cases => format!("on {networks}, with labels in each order"),
        Labels::Random => format!("on {networks}, with random labels"),
        _ => format!("on {networks}, with {} labels", cases::order(setup)),
    }
}

fn direction(setup: &Setup) -> &'static str {
    match setup.spec() {
        _ if setup.is_one_way() => "clockwise",
        // Port 0 leads clockwise only on a ring with a sense of direction.
        spec if spec.is_program() => "both ways",
        spec => spec.direction,
    }
}

/// `swept` names the setting that changes along the chart's axis, if any does.
fn clauses(scenario: &Scenario, swept: Option<Swept>, name: Name) -> Vec<String> {
    let setup = scenario.setup();
    let mut clauses = vec![
        winners(setup, swept),
        format!("messages go {}", direction(setup)),
        starters(setup, swept, name),
        if swept == Some(Swept::Delay) {
            "every message takes as long as the axis shows".into()
        } else {
            delays(setup)
        },
    ];
    if setup.without.label {
        clauses.push("nodes are _anonymous_".into());
    }
    if setup.scrambles_ports {
        clauses.push("nodes have no sense of direction".into());
    }
    if swept == Some(Swept::Faults) {
        clauses.push("as many random links are down as the axis shows".into());
    } else if swept == Some(Swept::Crashed) {
        clauses.push("as many nodes are down as the axis shows".into());
    } else {
        let items = || scenario.given().run.faults.iter().flatten();
        let partitions: Vec<_> = items()
            .filter(|item| matches!(item, GivenFault::Partition { .. }))
            .map(|item| given(item, name))
            .collect();
        match setup.faults.len() {
            _ if !partitions.is_empty() => {
                let others =
                    items().filter(|item| matches!(item, GivenFault::One(_))).count() as u64;
                match partitions.len() {
                    ..=2 => clauses.extend(partitions),
                    many => clauses.push(counted(many as u64, "partition")),
                }
                if others > 0 {
                    clauses.push(counted(others, "other fault"));
                }
            }
            ..=MOST_FAULTS_NAMED => {
                clauses.extend(setup.faults.iter().map(|listed| fault(listed, name)))
            }
            many => clauses.push(counted(many as u64, "fault")),
        }
        let cuts = setup.random_faults.into();
        if cuts > 0 {
            clauses.push(counted(cuts, "random cut"));
        }
    }
    if swept == Some(Swept::Loss) {
        clauses.push("messages are lost as the axis shows".into());
    }
    let are_fixed = setup.parameters.per_node.len() == setup.nodes() as usize;
    match setup.parameters.by_key("timeout").filter(|(least, most)| least < most && !are_fixed) {
        Some((least, _)) if swept == Some(Swept::Timeout) => {
            clauses.push(format!("_time-outs_ from {least} ticks"))
        }
        Some((least, most)) => clauses.push(format!("_time-outs_ of {least}–{most} ticks")),
        None => {}
    }
    let loss = if swept == Some(Swept::Loss) { 0 } else { setup.loss };
    for (chance, fate) in [(loss, "are lost"), (setup.duplication, "arrive twice")] {
        let percent = rounded(100.0 * f64::from(chance) / f64::from(CERTAIN));
        if chance > 0 {
            clauses.push(format!("{percent}% of messages {fate}"));
        }
    }
    if !setup.slow.is_empty() {
        clauses.push(counted(setup.slow.len() as u64, "slow link"));
    }
    match setup.until {
        tick if matches!(scenario.given().run.until, Some(Until::Elected(Some(_)))) => {
            clauses.push(format!("stopped at the first leader, or else at tick {tick}"))
        }
        _ if setup.until_elected => clauses.push("stopped at the first leader".into()),
        NEVER => {}
        tick => clauses.push(format!("stopped at tick {tick}")),
    }
    if !setup.schedule.is_empty() {
        clauses.push("an _adversary_'s _schedule_".into());
    }
    let informed = setup.guarantee().informed;
    clauses.push(
        if informed { "the count includes telling everyone" } else { "no _announcement_" }.into(),
    );
    clauses
}

fn winners(setup: &Setup, swept: Option<Swept>) -> String {
    let guarantee = setup.guarantee();
    let best = if setup.elect_min { "smallest" } else { "largest" };
    let (before, among) = match guarantee.winner {
        _ if guarantee.is_none() => return "who wins is not checked".into(),
        Winner::Anyone if guarantee.leaders > 1 => {
            return format!("any {} nodes may win", guarantee.leaders);
        }
        Winner::Anyone if setup.spec().anonymous => {
            return "nodes are _anonymous_, and any one may win".into();
        }
        Winner::Anyone => return "any one node may win".into(),
        Winner::BestStarter => ("", " among the _starters_"),
        _ if setup.deposed != Deposed::Nobody => {
            ("the old leader has failed, and ", " that remains")
        }
        _ => ("", ""),
    };
    match guarantee.leaders {
        _ if swept == Some(Swept::K) => format!("the $k$ {best} labels{among} win"),
        1 if guarantee.winner == Winner::CarriesBest => {
            format!("the node that comes to carry the {best} label wins")
        }
        1 => format!("{before}the {best} label{among} wins"),
        k => format!("the {k} {best} labels{among} win"),
    }
}

pub fn starters(setup: &Setup, swept: Option<Swept>, name: Name) -> String {
    let (one, many) = if setup.spec().deposes {
        ("notices the failure", "notice the failure")
    } else {
        ("starts", "start")
    };
    let when = match setup.random_wakes {
        (0, 0) => String::new(),
        (first, last) if first == last => format!(" at tick {first}"),
        (first, last) => format!(" at a random tick from {first} to {last}"),
    };
    match &setup.starters {
        _ if swept == Some(Swept::Detectors) => {
            format!("as many random nodes {many} as the axis shows")
        }
        Starters::All => format!("everyone {one} at once"),
        Starters::Random(1) => format!("one random node {one}{when}"),
        Starters::Random(count) => format!("{count} random nodes {many}{when}"),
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
    let order = if setup.fifo { "_FIFO_" } else { "not _FIFO_" };
    match setup.delay {
        Delay::UNIT if setup.fifo => "_unit delays_".into(),
        Delay::UNIT => format!("_unit delays_, {order}"),
        Delay { min, max } if min == max => format!("delays of {min} ticks, {order}"),
        Delay { min, max } => format!("delays of {min}–{max} ticks, {order}"),
    }
}

/// An item of `faults` in words.
pub fn given(item: &GivenFault, name: Name) -> String {
    match item {
        GivenFault::One(one) => fault(one, name),
        GivenFault::Partition { side, from, until } => partition(side, *from, *until, name),
        GivenFault::Random(1) => "one random link is down".into(),
        GivenFault::Random(links) => format!("{links} random links are down"),
    }
}

fn partition(side: &[NodeName], from: Tick, until: Tick, name: Name) -> String {
    let period = match (from, until) {
        (0, NEVER) => String::new(),
        (_, NEVER) => format!(" from tick {from}"),
        _ => format!(" from tick {from} until {until}"),
    };
    let side = match side.len() {
        1 => format!("{} is", name(side[0])),
        2..=MOST_FAULTS_NAMED => format!("{} are", listed(side.iter().copied().map(name))),
        many => format!("{many} nodes are"),
    };
    format!("{side} cut off{period}")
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
