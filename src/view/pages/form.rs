//! What the page needs to know about algorithms and a scenario's settings, from the registry.

use crate::algorithms::ALGORITHMS;
use crate::drivers::playback::is_animated;
use crate::engine::*;
use crate::text::{counted, joined, listed};
use crate::view::narration;
use crate::{Result, Scenario};
use serde::Serialize;

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct AlgorithmInfo {
    pub id: String,
    pub name: String,
    /// The networks that it runs on.
    pub family: String,
    pub citation: String,
    pub summary: String,
    pub assumptions: Vec<String>,
    /// Its own scenario keys.
    pub parameters: Vec<String>,
    /// Each rule's name and text.
    pub rules: Vec<(String, String)>,
}

impl AlgorithmInfo {
    fn of(spec: &Spec) -> Self {
        Self {
            id: spec.id.into(),
            name: spec.name.into(),
            family: spec.family.name().into(),
            citation: spec.citation.into(),
            summary: spec.summary.into(),
            assumptions: spec.assumptions.iter().map(|assumption| assumption.text.into()).collect(),
            parameters: spec.parameters.iter().map(|parameter| parameter.key.into()).collect(),
            rules: spec.rules.iter().map(|rule| (rule.name.into(), rule.text.into())).collect(),
        }
    }
}

pub fn algorithms() -> Vec<AlgorithmInfo> {
    ALGORITHMS.iter().map(|algorithm| AlgorithmInfo::of(algorithm.spec)).collect()
}

/// A ready scenario.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Offer {
    pub algorithm: String,
    pub name: String,
    pub note: String,
    pub link: String,
}

impl Offer {
    fn of(preset: &Preset, scenario: &Scenario) -> Result<Self> {
        let algorithm = scenario.setup().spec().name.into();
        let link = scenario.preset(preset)?.to_link()?;
        Ok(Self { algorithm, name: preset.name.into(), note: preset.note.into(), link })
    }
}

/// Every algorithm's presets for one purpose.
pub fn offers(purpose: Purpose) -> Result<Vec<Offer>> {
    let mut offers = Vec::new();
    for algorithm in ALGORITHMS {
        for preset in algorithm.spec.presets.iter().filter(|preset| preset.purpose == purpose) {
            offers.push(Offer::of(preset, &Scenario::for_algorithm(algorithm, "")?)?);
        }
    }
    Ok(offers)
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Field {
    pub key: String,
    pub title: String,
    pub help: String,
    /// What holds when the key is not given.
    pub default: String,
    /// The only values allowed or, if `free`, some to suggest.
    pub options: Vec<String>,
    pub free: bool,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Form {
    /// With the rules as they read in this scenario.
    pub algorithm: AlgorithmInfo,
    pub fields: Vec<Field>,
    pub presets: Vec<Offer>,
    /// The conventions in force, in one line.
    pub conventions: String,
    /// The algorithms that can run on this network.
    pub rivals: Vec<String>,
    pub nodes: u32,
    pub animated: bool,
    pub rotates: bool,
}

pub fn form(scenario: &Scenario) -> Form {
    let (setup, spec) = (scenario.setup(), scenario.setup().spec());
    let rule = |rule: &Rule| (rule.name.into(), narration::for_order(rule.text, setup));
    let presets = spec.presets.iter().filter(|preset| preset.purpose != Purpose::Lesson);
    let rivals = ALGORITHMS
        .iter()
        .map(|other| other.spec)
        .filter(|other| other.family.admits(&setup.topology));
    Form {
        algorithm: AlgorithmInfo {
            rules: setup.rules().into_iter().map(rule).collect(),
            ..AlgorithmInfo::of(spec)
        },
        fields: fields(scenario),
        presets: presets.filter_map(|preset| Offer::of(preset, scenario).ok()).collect(),
        conventions: conventions(scenario),
        rivals: rivals.map(|other| other.id.into()).collect(),
        nodes: setup.nodes(),
        animated: is_animated(setup),
        rotates: setup.topology.family() == Family::Torus3,
    }
}

fn fields(scenario: &Scenario) -> Vec<Field> {
    let (setup, spec) = (scenario.setup(), scenario.setup().spec());
    let text = |key: &str, title: &str, default: &str, suggested: &str, help: &str| Field {
        key: key.into(),
        title: title.into(),
        help: help.into(),
        default: default.into(),
        options: suggested.split_whitespace().map(String::from).collect(),
        free: true,
    };
    let choice = |key: &str, title: &str, options: &str, help: &str| {
        let default = options.split(' ').next().unwrap_or("");
        Field { free: false, ..text(key, title, default, options, help) }
    };
    let (networks, network_help) = match spec.family {
        Family::Ring => ("ring:8 ring:32 ring:1000", "ring:8 has eight nodes."),
        Family::Hypercube => {
            ("hypercube:3 hypercube:4 hypercube:6", "hypercube:6 has six dimensions.")
        }
        Family::Torus2 => {
            ("torus:4x4 torus:8x8 torus:12x6", "Two sides of 3 or more, like torus:8x8.")
        }
        Family::Torus3 => {
            ("torus:3x3x3 torus:4x4x4", "Three sides of 3 or more, like torus:4x4x4.")
        }
        Family::Complete => ("complete:6 complete:12", "complete:6 has six nodes."),
        Family::Any => (
            "random:12x18@2 path:8 star:8 tree:15 grid:4x3 ring:8 hypercube:4 torus:4x4 complete:6 graph:0-1,1-2,2-0,2-3",
            "A named network, random:nodes x links@seed, or a pasted list of links.",
        ),
    };
    let (patterns, labels_help) = (
        "random ascending descending bit-reversal",
        "Type or paste integers in node order, or name a pattern.",
    );
    let starters = if spec.deposes { "Detectors" } else { "Starters" };
    let mut fields = vec![
        text("topology", "Network", &scenario.network(), networks, network_help),
        text("labels", "Labels", "random", patterns, labels_help),
    ];
    for (Parameter { key, title, help, values }, value) in
        spec.parameters.iter().zip(setup.parameters)
    {
        fields.push(match values {
            Values::Number { default, .. } => {
                text(key, title, &default(setup).unwrap_or(value).to_string(), "", help)
            }
            Values::Choice(options) => choice(key, title, &options.join(" "), help),
            Values::Flag(default) => choice(key, title, &format!("{default} {}", !default), help),
            Values::Directions => text(key, title, "random", "random c a", help),
        });
    }
    let optional = [
        (
            true,
            choice("elect", "Winner", "max min", "Whether the largest or the smallest label wins."),
        ),
        (
            true,
            text(
                "starters",
                starters,
                "all",
                "all 0 random:1 random:3",
                "all, nodes with wake times like 0,3@5, or random:3.",
            ),
        ),
        (
            spec.deposes,
            text(
                "deposed",
                "Deposed leader",
                "best",
                "best none",
                "A node, none, or the node with the best label.",
            ),
        ),
        (
            true,
            text(
                "delay",
                "Delay",
                "unit",
                "unit uniform:1-3 uniform:1-10",
                "Ticks for each message: unit, or uniform:1-10.",
            ),
        ),
        (
            true,
            choice(
                "fifo",
                "FIFO links",
                "true false",
                "Whether messages on a link keep their order.",
            ),
        ),
        (
            true,
            text(
                "faults",
                "Faults",
                "none",
                "link:0-1 link:0-1@3-20 crash:1@2 random:1",
                "link:0-1, link:0-1@3-20, crash:5@4 or random:2.",
            ),
        ),
        (
            setup.algorithm.announced.is_some(),
            choice(
                "announce",
                "Announcement",
                "false true",
                "Add each winner's lap that tells everyone.",
            ),
        ),
        (true, text("seed", "Seed", "1", "", "Decides random labels, coins and delays.")),
        (
            true,
            text(
                "limit",
                "Message limit",
                "1000000000",
                "",
                "The run stops, and says so, after this many.",
            ),
        ),
        (
            spec.tosses != Tosses::None,
            text("coins", "Coins", "none", "", "Fixes the first tosses; each counts from 0."),
        ),
        (
            true,
            text(
                "schedule",
                "Schedule",
                "none",
                "",
                "5@7 has message 5 arrive at tick 7; 5@lost drops it.",
            ),
        ),
    ];
    fields.extend(optional.into_iter().filter(|field| field.0).map(|field| field.1));
    fields
}

const MOST_FAULTS_NAMED: usize = 5;

fn fault_in_words(&Fault { target: part, from, until }: &Fault) -> String {
    let what = match part {
        Target::Link(a, b) => format!("link #{a}–#{b}"),
        Target::Node(node) => format!("#{node}"),
    };
    match (from, until) {
        (0, NEVER) => format!("{what} is down"),
        (_, NEVER) => format!("{what} is down from tick {from}"),
        _ => format!("{what} is down from tick {from} until {until}"),
    }
}

pub fn conventions(scenario: &Scenario) -> String {
    let (setup, guarantee) = (scenario.setup(), scenario.setup().guarantee());
    let (spec, best) = (setup.spec(), if setup.elect_min { "smallest" } else { "largest" });
    let among = match guarantee.winner {
        Winner::BestStarter => " among the starters",
        _ if setup.deposed != Deposed::Nobody => " but the deposed leader's",
        _ => "",
    };
    let verb = if spec.deposes { "detect" } else { "start" };
    let mut parts = vec![match guarantee.leaders {
        _ if guarantee.winner == Winner::Anyone => {
            "Nodes are anonymous, and any one may win".into()
        }
        1 => format!("The {best} label{among} wins"),
        k => format!("The {k} {best} labels{among} win"),
    }];
    parts.push(format!("messages go {}", spec.direction));
    parts.push(match &setup.starters {
        Starters::All => format!("everyone {verb}s at once"),
        Starters::Random(1) => format!("one random node {verb}s"),
        Starters::Random(count) => format!("{count} random nodes {verb}"),
        Starters::Listed(starters) => {
            let name = |&(node, at): &_| {
                if at == 0 { format!("#{node}") } else { format!("#{node} (tick {at})") }
            };
            format!(
                "{} {verb}{}",
                listed(starters.iter().map(name)),
                if starters.len() == 1 { "s" } else { "" }
            )
        }
    });
    let order = if setup.fifo { "FIFO" } else { "not FIFO" };
    parts.push(match setup.delay {
        Delay::UNIT if setup.fifo => "unit delays".into(),
        Delay::UNIT => format!("unit delays, {order}"),
        Delay { min, max } => format!("delays of {min}–{max} ticks, {order}"),
    });
    let faults = setup.faults.iter().map(fault_in_words);
    let cuts = (setup.random_faults > 0).then(|| counted(setup.random_faults.into(), "random cut"));
    match setup.faults.len() {
        ..=MOST_FAULTS_NAMED => parts.extend(faults),
        many => parts.push(counted(many as u64, "fault")),
    }
    parts.extend(cuts);
    parts.extend((!setup.schedule.is_empty()).then(|| "an adversary's schedule".into()));
    parts.push(
        if guarantee.informed { "telling everyone is counted" } else { "no announcement" }.into(),
    );
    format!("{}.", joined(parts, "; "))
}
