//! From typed keys to the `Config` of a run. It fills in defaults, refuses keys that do not fit
//! together, and puts lists in the order that a link has them.

use super::DEFAULT_LIMIT;
use super::choices::Elect;
use super::given::{GivenDelay, GivenFault, SlowLink, Until};
use super::misfit::{Misfit, Resolved, misfit};
use super::model;
use super::network::Network;
use super::nodes::{MAX_CUT, Nodes};
use super::parse::lists::{MAX_DELAY, MAX_TICK};
use super::parse::text::Read;
use super::parts::Keys;
use super::run_keys::{RunKeys, Setting};
use crate::algorithms::catalogue;
use crate::engine::*;
use crate::program;
use crate::text::{counted, grouped, listed};

fn blame<T>(key: &'static str, read: Read<T>) -> Resolved<T> {
    read.or_else(|cure| misfit(key, cure))
}

/// The network in force, and the run on it.
pub fn resolve(keys: &mut Keys) -> Resolved<(Network, Config)> {
    let network = network(&keys.run)?;
    let elect_min = elects_min(keys)?;
    check_features(keys)?;
    let mut config = without_names(&mut keys.run, network.topology.clone(), elect_min)?;
    model::apply(keys, &mut config)?;
    let run = &mut keys.run;
    name_nodes(run, &mut config)?;
    if !run.algorithm.spec.can_elect_again {
        config.elections.clear();
    }
    settings(run, &mut config)?;
    if let Some((key, cure)) = (run.algorithm.spec.refuses)(&config) {
        return misfit(key, cure);
    }
    check_display(keys, config.nodes())?;
    Ok((network, config))
}

/// The network and its labels may each follow from the other.
fn network(run: &RunKeys) -> Resolved<Network> {
    let spec = &run.algorithm.spec;
    let count = match &run.labels {
        Some(Labels::Listed { values, .. }) => Some(values.len() as u32),
        _ => None,
    };
    let Some(network) = &run.topology else {
        return Network::usual(spec, count)
            .or_else(|cure| misfit("labels", format!("{cure}; add or remove some")));
    };
    if !spec.family.admits(&network.topology) {
        let usual = blame("topology", Network::usual(spec, None))?;
        let cure = format!(
            "{} runs on a {}, like {}; change one or the other",
            spec.id,
            spec.family.name(),
            usual.name()
        );
        return misfit("topology", cure);
    }
    let nodes = network.topology.nodes();
    if let Some(count) = count.filter(|&count| count != nodes) {
        let labels = counted(count.into(), "label");
        return misfit(
            "labels",
            format!("{labels} for a topology of {nodes} nodes: give each node one"),
        );
    }
    Ok(network.clone())
}

fn elects_min(keys: &Keys) -> Resolved<bool> {
    let algorithm = &keys.run.algorithm;
    let judged = keys.run.elect.filter(|&elect| elect != Elect::Unjudged);
    let given = judged.map(|elect| elect == Elect::Min);
    // In a question, the key says what the answer must do, whatever the starting text declares.
    if !keys.asks_for_a_program() {
        let is_any = keys.run.elect == Some(Elect::Any);
        let is_for_programs = is_any || keys.run.elect == Some(Elect::Unjudged);
        if is_for_programs && !algorithm.spec.is_program() {
            return misfit("elect", "use max or min; any and none are only for a program");
        }
        if given.zip(algorithm.elects_min).is_some_and(|(given, own)| is_any || given != own) {
            let why = match algorithm.spec.is_program() {
                true => "a program says who wins with `elects` in its class".into(),
                false => format!("{} always elects the smallest label", algorithm.spec.id),
            };
            return misfit("elect", format!("{why}; remove this key"));
        }
    }
    Ok(algorithm.elects_min.or(given).unwrap_or(false))
}

/// Refuses a key that only some algorithms have.
fn check_features(keys: &Keys) -> Resolved<()> {
    let run = &keys.run;
    let check = |key, is_asked: bool, has: fn(&Spec) -> bool| match is_asked {
        true if !has(&run.algorithm.spec) => Err(not_for(key, &run.algorithm.spec, has)),
        _ => Ok(()),
    };
    let has_coins = run.coins.as_ref().is_some_and(|coins| !coins.is_empty());
    let deposes = run.deposed.is_some_and(|deposed| deposed != Deposed::Nobody);
    check("announce", run.announce == Some(true), Spec::can_announce)?;
    check("coins", has_coins, |spec| spec.tosses != Tosses::None)?;
    check("deposed", deposes, |spec| spec.deposes)?;
    // In a question, the key says what the answer is told, whatever the starting text can do.
    let elects_again = run.elections.is_some() && !keys.asks_for_a_program();
    let spec = &run.algorithm.spec;
    if elects_again && spec.is_program() && !spec.can_elect_again {
        return misfit("elections", "the program has no `def on_election(self):` to call");
    }
    check("elections", elects_again, |spec| spec.can_elect_again)
}

/// The refusal of a key that the algorithm lacks.
pub fn not_for(key: &'static str, spec: &Spec, has: impl Fn(&Spec) -> bool) -> Misfit {
    let others = catalogue().iter().filter(|other| has(&other.spec));
    let others = listed(others.map(|other| other.spec.id.into()));
    Misfit { key, cure: format!("{} has no such setting. Remove it; it is for {others}", spec.id) }
}

/// All of the run that names no node.
fn without_names(run: &mut RunKeys, topology: Topology, elect_min: bool) -> Resolved<Config> {
    let spec = &run.algorithm.spec;
    let delay = run.delay.map_or(Delay::UNIT, GivenDelay::range);
    blame("delay", within(delay.min, 1, delay.max).and(within(delay.max, 1, MAX_DELAY as u32)))?;
    blame("loss", within(run.loss.unwrap_or(0), 0, CERTAIN))?;
    if let Some(schedule) = &mut run.schedule {
        blame("schedule", put_in_order(schedule))?;
    }
    let until = match run.until {
        Some(Until::Tick(tick) | Until::Elected(Some(tick))) => tick.min(MAX_TICK),
        Some(Until::Elected(None)) | None => NEVER,
    };
    Ok(Config {
        labels: run.labels.clone().unwrap_or(Labels::Random),
        elect_min,
        is_unjudged: false,
        without: Without::default(),
        scrambles_ports: false,
        starters: Starters::All,
        random_wakes: (0, 0),
        deposed: Deposed::Nobody,
        delay,
        fifo: run.fifo.unwrap_or(true),
        faults: Vec::new(),
        random_faults: 0,
        loss: run.loss.unwrap_or(0),
        duplication: run.duplication.unwrap_or(0),
        slow: Vec::new(),
        elections: Vec::new(),
        until,
        until_elected: matches!(run.until, Some(Until::Elected(_))),
        announce: run.announce.unwrap_or(false),
        limit: run.limit.unwrap_or_else(|| default_limit(spec, &topology)),
        parameters: Parameters::default(),
        ties: Ties::default(),
        anonymous: spec.anonymous,
        coins: Coins::InOrder(run.coins.clone().unwrap_or_default()),
        schedule: run.schedule.clone().unwrap_or_default(),
        topology,
    })
}

fn within(value: u32, least: u32, most: u32) -> Read<()> {
    if (least..=most).contains(&value) {
        return Ok(());
    }
    Err(format!("\"{value}\" must be a whole number from {least} to {}", grouped(most.into())))
}

fn put_in_order(schedule: &mut Schedule) -> Read<()> {
    schedule.messages.sort();
    schedule.timers.sort();
    schedule.copies.sort();
    let message = schedule.messages.windows(2).find(|pair| pair[0].0 == pair[1].0);
    let timer = schedule.timers.windows(2).find(|pair| pair[0].0 == pair[1].0);
    match message.map(|pair| pair[0].0).or(timer.map(|pair| pair[0].0)) {
        Some(number) => Err(format!("number {number} has two entries: keep one")),
        None => Ok(()),
    }
}

/// A program often has a message that goes round for ever, and should be told so quickly.
fn default_limit(spec: &Spec, topology: &Topology) -> u64 {
    if !spec.is_program() {
        return DEFAULT_LIMIT;
    }
    let flooding = u64::from(topology.nodes()).saturating_mul(topology.links());
    flooding.saturating_mul(20).saturating_add(1_000_000).min(DEFAULT_LIMIT)
}

/// Adds the keys that name nodes. A name may be a label, so the labels must be known first.
fn name_nodes(run: &mut RunKeys, config: &mut Config) -> Resolved<()> {
    let nodes = Nodes::new(config, run.seed.unwrap_or(1));
    let mut random_wakes = (0, 0);
    match &mut run.starters {
        Some(Starters::Listed(starters)) => blame("starters", order_wakes(starters, &nodes))?,
        Some(Starters::Random(count)) => {
            blame("starters", within(*count, 1, config.nodes()))?;
            random_wakes = run.random_wakes.unwrap_or_default();
        }
        Some(Starters::All) | None => {}
    }
    let given_faults = run.faults.as_deref_mut().unwrap_or_default();
    let faults = blame("faults", faults(given_faults, &nodes))?;
    let random_faults = given_faults.iter().find_map(|fault| match fault {
        GivenFault::Random(count) => Some(*count),
        _ => None,
    });
    if let Some(count) = random_faults {
        blame("faults", within(count, 0, config.topology.links() as u32))?;
    }
    if let Some(Deposed::Node(name)) = run.deposed {
        nodes.check(name).or_else(|cure| misfit("deposed", format!("{cure}; or use none")))?;
    }
    let slow = match &mut run.slow {
        Some(links) => blame("slow", slow_links(links, &nodes))?,
        None => Vec::new(),
    };
    if let Some(elections) = &mut run.elections {
        blame("elections", order_wakes(elections, &nodes))?;
    }
    let usually_deposed = if run.algorithm.spec.deposes { Deposed::Best } else { Deposed::Nobody };
    config.starters = run.starters.clone().unwrap_or(Starters::All);
    config.random_wakes = random_wakes;
    config.faults = faults;
    config.random_faults = random_faults.unwrap_or(0);
    config.deposed = run.deposed.unwrap_or(usually_deposed);
    config.slow = slow;
    config.elections = run.elections.clone().unwrap_or_default();
    Ok(())
}

fn order_wakes(wakes: &mut Vec<(NodeName, Tick)>, nodes: &Nodes) -> Read<()> {
    wakes.iter().try_for_each(|&(name, _)| nodes.check(name))?;
    wakes.sort_by_key(|&(name, tick)| (nodes.order(name), tick));
    wakes.dedup();
    Ok(())
}

/// The listed faults. A partition becomes its links.
fn faults(given: &mut [GivenFault], nodes: &Nodes) -> Read<Vec<Fault<NodeName>>> {
    let mut faults = Vec::new();
    let mut cut = 0;
    for item in given {
        match item {
            GivenFault::One(fault) => {
                match fault.target {
                    Target::Node(name) => nodes.check(name)?,
                    Target::Link(a, b) => fault.target = nodes.link(a, b)?,
                    Target::OneWay(a, b) => {
                        let (a, b) = nodes.linked_places(a, b)?;
                        fault.target = Target::OneWay(a, b).map(NodeName::Place);
                    }
                }
                faults.push(*fault);
            }
            GivenFault::Partition { side, from, until } => {
                for link in nodes.links_out_of(side, MAX_CUT - cut)? {
                    faults.push(Fault {
                        target: link.map(NodeName::Place),
                        from: *from,
                        until: *until,
                    });
                    cut += 1;
                }
            }
            GivenFault::Random(_) => {}
        }
    }
    Ok(faults)
}

/// Each link by its places, lower first, and in order.
fn slow_links(given: &mut Vec<SlowLink>, nodes: &Nodes) -> Read<Vec<((NodeId, NodeId), u32)>> {
    let mut links = Vec::new();
    for &SlowLink { ends: (a, b), ticks } in given.iter() {
        let (a, b) = nodes.linked_places(a, b)?;
        links.push(((a.min(b), a.max(b)), ticks));
    }
    links.sort();
    links.dedup();
    if let Some(pair) = links.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        let (a, b) = pair[0].0;
        return Err(format!("link {a}-{b} has two delays: keep one"));
    }
    let by_places =
        |&((a, b), ticks)| SlowLink { ends: (NodeName::Place(a), NodeName::Place(b)), ticks };
    *given = links.iter().map(by_places).collect();
    Ok(links)
}

/// The algorithm's own keys, in its order: a default may depend on an earlier one.
fn settings(run: &RunKeys, config: &mut Config) -> Resolved<()> {
    let spec = &run.algorithm.spec;
    if let Some(foreign) = run.settings.keys().find(|key| spec.parameter(key).is_none()) {
        return Err(not_for(foreign, spec, |other| other.parameter(foreign).is_some()));
    }
    for Parameter { key, values, .. } in spec.parameters {
        let range = blame(key, setting(values, run, key, config))?;
        config.parameters.ranges.push((key, range));
    }
    Ok(())
}

/// The least and the greatest value of one setting, as `Parameters` holds them.
fn setting(values: &Values, run: &RunKeys, key: &str, config: &mut Config) -> Read<(u32, u32)> {
    let value = match (values, run.settings.get(key)) {
        (Values::Range { default, .. }, None) => return Ok(*default),
        (Values::Range { min, max, .. }, Some(&Setting::Range(least, most))) => {
            within(least, *min, *max)?;
            within(most, least, *max)?;
            return Ok((least, most));
        }
        (Values::Number { default, .. }, None) => default(config)?,
        (Values::Number { min, max, .. }, Some(&Setting::Number(number))) => {
            within(number, *min, max(config))?;
            number
        }
        (Values::Choice(_) | Values::Directions | Values::PerNode { .. }, None) => 0,
        (Values::Choice(options), Some(Setting::Word(word))) => {
            options.iter().position(|option| option == word).ok_or("there is no such choice")?
                as u32
        }
        (Values::Flag(flag), None) | (Values::Flag(_), Some(Setting::Flag(flag))) => (*flag).into(),
        (Values::Directions, Some(Setting::Directions(ways))) => {
            fix_directions(ways, config)?;
            0
        }
        (Values::PerNode { .. }, Some(Setting::PerNode(numbers))) => {
            check_one_each(numbers, &Nodes::new(config, run.seed.unwrap_or(1)))?;
            config.parameters.per_node = numbers.clone();
            let numbers = numbers.iter().map(|&(_, number)| number);
            return Ok((numbers.clone().min().unwrap_or(0), numbers.max().unwrap_or(0)));
        }
        (_, Some(_)) => return Err("this algorithm takes another kind of value".into()),
    };
    Ok((value, value))
}

fn check_one_each(numbers: &[(NodeName, u32)], nodes: &Nodes) -> Read<()> {
    let mut seen = std::collections::BTreeSet::new();
    for &(name, _) in numbers {
        if !seen.insert(nodes.place(name)?) {
            return Err(format!("{name} has two numbers: keep one"));
        }
    }
    Ok(())
}

fn fix_directions(ways: &[bool], config: &mut Config) -> Read<()> {
    let nodes = config.nodes() as usize;
    match ways.len() {
        0 => Ok(()),
        count if count != 1 && count != nodes => {
            Err(format!("there are {count} letters for {nodes} nodes: give each node one"))
        }
        _ if config.coins != Coins::InOrder(Vec::new()) => {
            Err("coins fixes the same tosses; keep one".into())
        }
        _ => {
            config.coins = Coins::Clockwise(ways.iter().copied().cycle().take(nodes).collect());
            Ok(())
        }
    }
}

fn check_display(keys: &Keys, nodes: u32) -> Resolved<()> {
    // A longer text could be written into a link, but not read from it.
    let is_too_long =
        |text: &Option<String>| text.as_ref().is_some_and(|text| text.len() > program::MAX_BYTES);
    let limit = || grouped(program::MAX_BYTES as u64);
    if is_too_long(&keys.place.draft) {
        return misfit("draft", format!("a program has at most {} bytes", limit()));
    }
    for (key, source) in [("tests", &keys.exercise.tests), ("hidden", &keys.exercise.hidden)] {
        if is_too_long(source) {
            return misfit(key, format!("tests have at most {} bytes", limit()));
        }
    }
    if is_too_long(&keys.display.markdown) {
        return misfit("markdown", format!("a lesson has at most {} bytes", limit()));
    }
    if keys.display.positions.as_ref().is_some_and(|all| all.len() != 2 * nodes as usize) {
        let nodes = counted(nodes.into(), "node");
        let cure =
            format!("the network has {nodes}: give an x and a y for each, or remove this key");
        return misfit("positions", cure);
    }
    Ok(())
}
