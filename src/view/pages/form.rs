//! What the page needs to know about algorithms and a scenario's settings, from the catalogue.

use crate::algorithms::catalogue;
use crate::drivers::estimate::Estimate;
use crate::drivers::experiment::Sweep;
use crate::drivers::playback::{MAX_LANES, is_animated};
use crate::engine::*;
use crate::text::{capitalised, excerpt, joined};
use crate::view::narration;
use crate::{Result, Scenario};
use serde::Serialize;

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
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
            summary: narration::unmarked(spec.summary),
            assumptions: spec.assumptions.iter().map(|assumption| assumption.text.into()).collect(),
            parameters: spec.parameters.iter().map(|parameter| parameter.key.into()).collect(),
            rules: spec
                .rules
                .iter()
                .map(|rule| (rule.name.into(), narration::unmarked(rule.text)))
                .collect(),
        }
    }
}

pub fn algorithms() -> Vec<AlgorithmInfo> {
    catalogue().iter().map(|algorithm| AlgorithmInfo::of(&algorithm.spec)).collect()
}

/// A ready scenario.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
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
    for algorithm in catalogue() {
        for preset in algorithm.spec.notes.presets.iter().filter(|preset| preset.purpose == purpose)
        {
            offers.push(Offer::of(preset, &Scenario::for_algorithm(algorithm, "")?)?);
        }
    }
    Ok(offers)
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Field {
    pub key: String,
    pub title: String,
    pub help: String,
    /// What the field shows.
    pub value: String,
    /// What holds when the key is not given.
    pub default: String,
    /// The only values allowed or, if `free`, some to suggest.
    pub options: Vec<String>,
    pub free: bool,
}

/// A key that is given, in the page's words.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Setting {
    pub key: String,
    pub title: String,
    pub value: String,
}

/// The page's names for the keys that have no field in the form.
const TITLES: &[(&str, &str)] = &[
    ("compare", "Compared with"),
    ("cases", "Label orders"),
    ("sizes", "Values"),
    ("vary", "Also vary"),
    ("failures", "Links that may fail"),
    ("crashes", "Nodes that may crash"),
    ("terms", "Highest term"),
    ("reduce", "Skip equivalent orders"),
    ("viewpoint", "Seen by"),
];

/// The fields that give the value in force as their default, so that it says nothing about them.
const OWN_DEFAULTS: [&str; 2] = ["topology", "limit"];

fn in_force(scenario: &Scenario, fields: &[Field]) -> Vec<Setting> {
    let mut settings = Vec::new();
    for (key, given) in scenario.keys() {
        let (title, value) = match fields.iter().find(|field| field.key == key) {
            Some(field) if field.value == field.default && !OWN_DEFAULTS.contains(&key) => continue,
            Some(field) => (field.title.clone(), field.value.clone()),
            None => {
                let named = TITLES.iter().find(|row| row.0 == key);
                (named.map_or_else(|| capitalised(key), |row| row.1.into()), given.into())
            }
        };
        let value = match key {
            "compare" => joined(scenario.list(key).map(name_of), ", "),
            _ => value,
        };
        settings.push(Setting { key: key.into(), title, value: excerpt(&value) });
    }
    settings
}

fn name_of(id: &str) -> &str {
    crate::algorithms::find(id).map_or(id, |algorithm| algorithm.spec.name)
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Form {
    /// With the rules as they read in this scenario.
    pub algorithm: AlgorithmInfo,
    /// The problem and the idea, as HTML.
    pub introduction: String,
    pub fields: Vec<Field>,
    /// The `topology` in force, whether or not it was given.
    pub network: String,
    /// Each setting that differs from its default.
    pub in_force: Vec<Setting>,
    pub presets: Vec<Offer>,
    /// The conventions in force, in one line.
    pub conventions: String,
    /// The algorithms that can run on this network.
    pub rivals: Vec<String>,
    /// The most algorithms that Watch shows at once.
    pub most_lanes: usize,
    pub nodes: u32,
    pub animated: bool,
    pub rotates: bool,
    pub has_terms: bool,
    pub default_trials: u64,
    /// Whether it has a `timeout` key.
    pub has_timeout: bool,
    pub has_phases: bool,
}

pub fn form(scenario: &Scenario) -> Form {
    let setup = scenario.setup();
    let spec = setup.spec();
    let rule = |rule: &Rule| (rule.name.into(), narration::instruction(rule, setup));
    let presets = spec.notes.presets.iter().filter(|preset| preset.purpose != Purpose::Lesson);
    let rivals = catalogue()
        .iter()
        .map(|other| other.spec)
        .filter(|other| other.family.admits(&setup.topology));
    let fields = fields(scenario);
    Form {
        algorithm: AlgorithmInfo {
            rules: setup.rules().into_iter().map(rule).collect(),
            summary: narration::idea(setup),
            ..AlgorithmInfo::of(spec)
        },
        introduction: super::introduction::html(setup),
        network: scenario.network(),
        in_force: in_force(scenario, &fields),
        fields,
        presets: presets.filter_map(|preset| Offer::of(preset, scenario).ok()).collect(),
        conventions: super::conventions::of_view(scenario),
        rivals: rivals.map(|other| other.id.into()).collect(),
        most_lanes: MAX_LANES,
        nodes: setup.nodes(),
        animated: is_animated(setup, &Estimate::of(scenario)),
        has_phases: spec.has_phases(),
        has_terms: spec.has_terms,
        default_trials: Sweep::default_trials(scenario),
        has_timeout: setup.parameters.by_key("timeout").is_some(),
        rotates: setup.topology.family() == Family::Torus3 && scenario.get("positions").is_none(),
    }
}

fn fields(scenario: &Scenario) -> Vec<Field> {
    let setup = scenario.setup();
    let spec = setup.spec();
    let text = |key: &str, title: &str, default: &str, suggested: &str, help: &str| Field {
        key: key.into(),
        title: title.into(),
        help: help.into(),
        value: scenario.by_label(key, scenario.get(key).unwrap_or(default)),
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
    let patterns = "random ascending descending bit-reversal";
    let labels_help =
        "Type or paste a whole number for each node (clockwise, on a ring), or name a pattern.";
    // The examples name nodes that are there, and a link that is.
    let is_at_hand = setup.topology.is_at_hand();
    let near = is_at_hand.then(|| setup.topology.neighbours(0).next()).flatten().unwrap_or(0);
    let pair = scenario.by_label("starters", &format!("0,{near}"));
    let (a, b) = pair.split_once(',').unwrap_or_default();
    let naming = match a.starts_with('P') {
        true => format!("{a} is the node whose label is {}.", &a[1..]),
        false if spec.anonymous => "Nodes are numbered from 0.".into(),
        false => "A number is a place, from 0; P5 is the node whose label is 5.".into(),
    };
    let starters = if spec.deposes { "Detectors" } else { "Starters" };
    let mut fields = vec![
        text("topology", "Network", &scenario.network(), networks, network_help),
        text("labels", "Labels", "random", patterns, labels_help),
    ];
    for parameter @ Parameter { key, title, help, values } in spec.parameters {
        let value = parameter.get(&setup.parameters);
        fields.push(match values {
            Values::Number { default, .. } => {
                text(key, title, &default(setup).unwrap_or(value).to_string(), "", help)
            }
            Values::Range { default: (least, most), .. } => {
                text(key, title, &format!("{least}-{most}"), "", help)
            }
            Values::Choice(options) => choice(key, title, &options.join(" "), help),
            Values::Flag(default) => choice(key, title, &format!("{default} {}", !default), help),
            Values::Directions => text(key, title, "random", "random c a", help),
            Values::PerNode { .. } => text(key, title, "none", "", help),
        });
    }
    let until = spec.until.map_or_else(String::new, |usual| usual(setup).to_string());
    let optional = [
        (
            // A program says this itself.
            !spec.is_program(),
            choice("elect", "Winner", "max min", "Whether the largest or the smallest label wins."),
        ),
        (
            true,
            text(
                "starters",
                starters,
                "all",
                &format!("all {a} random:1 random:3"),
                &format!("all, random:3, or nodes with wake times, like {a},{b}@5. {naming}"),
            ),
        ),
        (
            spec.deposes,
            text(
                "deposed",
                "Deposed leader",
                "best",
                "best none",
                "The leader that has failed: a node, none, or the node with the best label.",
            ),
        ),
        (
            true,
            text(
                "delay",
                "Delay",
                "unit",
                "unit uniform:1-3 uniform:1-10 15",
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
                &format!(
                    "link:{a}-{b} link:{a}-{b}@3-20 oneway:{a}-{b} partition:{a}.{b} crash:{b}@2 random:1"
                ),
                &format!(
                    "link:{a}-{b}@3-20 cuts that link from tick 3 until 20. Also crash:{b}@4, \
                     oneway:{a}-{b}, partition:{a}.{b} or random:2."
                ),
            ),
        ),
        (
            true,
            text(
                "slow",
                "Slow links",
                "none",
                &format!("{a}-{b}:50"),
                &format!("{a}-{b}:50 makes that link take 50 ticks."),
            ),
        ),
        (
            true,
            text(
                "loss",
                "Loss",
                "0",
                "0 0.01 0.1 0.3",
                "The chance that a message is lost: 0.1 or 10%.",
            ),
        ),
        (
            true,
            text(
                "duplication",
                "Duplication",
                "0",
                "0 0.1 0.5",
                "The chance that a message arrives twice.",
            ),
        ),
        (
            spec.can_elect_again,
            text(
                "elections",
                "Further elections",
                "",
                "",
                &format!("{a}@30 has that node hold an election at tick 30."),
            ),
        ),
        (
            true,
            text(
                "until",
                "Stop at",
                &until,
                "elected 100 1000",
                "A tick, or the word elected to stop as soon as there is a leader.",
            ),
        ),
        (
            setup.spec().can_announce(),
            choice(
                "announce",
                "Announcement",
                "false true",
                match spec.is_program() {
                    true => "Whether every other node must name the leader, with lose(leader=…).",
                    false => "Each winner sends a message round the ring to tell everyone.",
                },
            ),
        ),
        (true, text("seed", "Seed", "1", "", "Decides random labels, coins and delays.")),
        (
            true,
            text(
                "limit",
                "Message limit",
                &setup.limit.to_string(),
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
                "5@7 has message 5 arrive at tick 7; 5@lost loses it; t2@9 ends timer 2 at 9.",
            ),
        ),
    ];
    fields.extend(optional.into_iter().filter(|&(applies, _)| applies).map(|(_, field)| field));
    fields
}
