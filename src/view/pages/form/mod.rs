//! What the page needs to know about algorithms and a scenario's settings, from the catalogue.

mod fields;
mod in_force;
pub mod network;
pub mod rivals;

pub use fields::Field;

use crate::algorithms::catalogue;
use crate::drivers::estimate::Estimate;
use crate::drivers::experiment::Sweep;
use crate::drivers::playback::{MAX_LANES, is_animated};
use crate::engine::*;
use crate::view::narration;
use crate::{Result, Scenario};
use in_force::{Setting, TITLES, in_force};
use network::NetworkChoice;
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
#[serde(rename_all = "camelCase")]
pub struct Form {
    /// With the rules as they read in this scenario.
    pub algorithm: AlgorithmInfo,
    /// The problem in one sentence, with marks.
    pub problem: String,
    pub fields: Vec<Field>,
    /// The `topology` in force, whether or not it was given.
    pub network: String,
    /// The same as a kind and a size.
    pub network_choice: NetworkChoice,
    /// The page's name for each key that has one.
    pub titles: Vec<(String, String)>,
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
    /// Whether the verdict says anything of who wins.
    pub is_judged: bool,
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
    let fields = fields::fields(scenario);
    let of_fields = fields.iter().map(|field| (field.key.clone(), field.title.clone()));
    let titles = of_fields.chain(TITLES.iter().map(|&(key, title)| (key.into(), title.into())));
    Form {
        algorithm: AlgorithmInfo {
            rules: setup.rules().into_iter().map(rule).collect(),
            summary: narration::idea(setup),
            ..AlgorithmInfo::of(spec)
        },
        problem: super::introduction::problem(setup),
        network_choice: network::choice(scenario),
        titles: titles.collect(),
        network: scenario.network(),
        in_force: in_force(scenario, &fields),
        fields,
        presets: presets.filter_map(|preset| Offer::of(preset, scenario).ok()).collect(),
        conventions: super::conventions::of_view(scenario),
        rivals: rivals.map(|other| other.id.into()).collect(),
        most_lanes: MAX_LANES,
        nodes: setup.nodes(),
        animated: is_animated(setup, &Estimate::of(scenario)),
        has_phases: spec.has_phases() || spec.rounds.is_some(),
        is_judged: !setup.guarantee().is_none(),
        has_terms: spec.has_terms,
        default_trials: Sweep::default_trials(scenario),
        has_timeout: setup.parameters.by_key("timeout").is_some(),
        rotates: setup.topology.family() == Family::Torus3 && scenario.get("positions").is_none(),
    }
}
