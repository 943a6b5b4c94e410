//! From keys and text to a checked [`Scenario`].

use super::parse::nodes::{self, Nodes};
use super::parse::refusal::Refusal;
use super::parse::{algorithm, faults, labels, lists, text, topology};
use super::{DEFAULT_LIMIT, Pairs, Position, Scenario, VERSION, keys};
use crate::algorithms::{self, catalogue};
use crate::engine::*;
use crate::text::{counted, excerpt, joined, listed};
use crate::{Error, Result};
use std::str::FromStr;
use std::sync::Arc;

/// Hands out each raw value once, and collects the clean ones.
struct Reader {
    raw: Vec<(&'static str, String)>,
    clean: Vec<(&'static str, String)>,
    /// What was made of pasted labels or a pasted network.
    understood: Option<String>,
}

impl Reader {
    fn new(pairs: Pairs, own: &'static [Parameter]) -> Result<Self> {
        let pairs: Pairs =
            pairs.into_iter().map(|(key, value)| (text::plain(&key), value)).collect();
        // A newer link may have keys that this release has never heard of.
        pairs.iter().filter(|pair| pair.0 == "v").try_for_each(|pair| check_version(&pair.1))?;
        let mut raw: Vec<(&'static str, String)> = Vec::with_capacity(pairs.len().min(16));
        for (name, value) in pairs {
            let mut known = keys::all().chain(own.iter().map(|parameter| parameter.key));
            let key = known.find(|&key| key == name).ok_or_else(|| unknown_key(&name, &value))?;
            match raw.iter().find(|pair| pair.0 == key) {
                Some((_, first)) if *first != value => {
                    let cure = format!("it is also given as {}; keep one", excerpt(first));
                    return Err(Error::value(key, &value, &format!("{cure}.")));
                }
                Some(_) => {}
                None => raw.push((key, value)),
            }
        }
        let mut reader = Self { raw, clean: Vec::with_capacity(8), understood: None };
        for (key, raw) in &reader.raw {
            let Some(grammar) = keys::listed_grammar(key) else { continue };
            let clean = grammar.clean(raw).map_err(|refusal| refusal.of(key, raw))?;
            reader.clean.extend(clean.filter(|clean| !clean.is_empty()).map(|clean| (*key, clean)));
        }
        Ok(reader)
    }

    /// The value of a key whose row in the table is enough to read it.
    fn value<T: FromStr>(&self, key: &str) -> Option<T> {
        self.clean.iter().find(|pair| pair.0 == key)?.1.parse().ok()
    }

    fn asks_for_a_program(&self) -> bool {
        self.value::<String>("exercise").is_some_and(|kind| kind == "program")
    }

    fn raw(&self, key: &str) -> Option<&str> {
        self.raw.iter().find(|pair| pair.0 == key).map(|pair| pair.1.as_str())
    }

    fn refuse(&self, key: &str, cure: &str) -> Error {
        match self.raw(key) {
            Some(value) => Error::value(key, value.trim(), &format!("{cure}.")),
            None => Error::new(key, format!("{key}: {cure}.")),
        }
    }

    fn read<T, E: Into<Refusal>>(
        &mut self,
        key: &'static str,
        parse: impl FnOnce(&str) -> std::result::Result<(T, String), E>,
    ) -> Result<Option<T>> {
        let Some(raw) = self.raw(key) else { return Ok(None) };
        let (value, clean) =
            parse(&text::plain(raw)).map_err(|refusal| refusal.into().of(key, raw))?;
        self.clean.push((key, clean));
        Ok(Some(value))
    }

    fn number(&mut self, key: &'static str, min: u64, max: u64) -> Result<Option<u64>> {
        self.read(key, |text| text::number(text, min, max).map(|value| (value, value.to_string())))
    }

    fn flag(&mut self, key: &'static str) -> Result<Option<bool>> {
        self.read(key, |text| text::flag(text).map(|value| (value, value.to_string())))
    }

    fn choice(&mut self, key: &'static str, options: &[&str]) -> Result<Option<usize>> {
        self.read(key, |text| text::choice(text, options).map(|at| (at, options[at].into())))
    }
}

pub fn check_version(raw: &str) -> Result<()> {
    match text::number(&text::plain(raw), 1, u64::MAX) {
        Ok(VERSION) => Ok(()),
        Ok(_) => Err(Error::value(
            "v",
            raw,
            "this was made by a newer version of Hustings, and this one reads version 1. Open it \
             in an up-to-date copy.",
        )),
        Err(_) => Err(Error::value("v", raw, "the format version should be 1.")),
    }
}

fn unknown_key(name: &str, value: &str) -> Error {
    let cure = match text::nearest(name, keys::all()) {
        _ if ["n", "nodes", "size", "ring"].contains(&name) => {
            "The size is part of topology, like topology=ring:8.".into()
        }
        Some(near) => format!("Did you mean {near}?"),
        None => {
            "Remove it; the main keys are algorithm, topology, labels, starters and seed.".into()
        }
    };
    let name = excerpt(name);
    Error::value(&name, value, &format!("there is no such key. {cure}"))
}

pub fn build(pairs: Pairs, fixed: Option<&Arc<Algorithm>>) -> Result<Scenario> {
    let mut reader = Reader::new(pairs, fixed.map_or(&[], |fixed| fixed.spec.parameters))?;
    // The students write the algorithm, so the exercise may be on any network.
    let has_code = reader.raw("algorithm").is_some() || reader.value::<String>("program").is_some();
    if reader.asks_for_a_program() && !has_code && fixed.is_none() {
        reader.clean.push(("program", crate::program::TEMPLATE.into()));
    }
    let source: Option<String> = reader.value("program");
    let program;
    let algorithm = match (fixed, source) {
        (Some(algorithm), _) => algorithm,
        (None, Some(_)) if reader.raw("algorithm").is_some_and(|id| !id.trim().is_empty()) => {
            return Err(
                reader.refuse("algorithm", "a program takes the place of the algorithm; keep one")
            );
        }
        (None, Some(source)) => {
            program = crate::program::compile(&source)?;
            &program
        }
        (None, None) => {
            let id =
                reader.read("algorithm", |text| algorithm::read(text).map(|id| (id, id.into())))?;
            id.and_then(algorithms::find).unwrap_or(&catalogue()[0])
        }
    };
    // A longer draft could be written into a link, but not read from it.
    if reader.value::<String>("draft").is_some_and(|draft| draft.len() > crate::program::MAX_BYTES)
    {
        let limit = crate::text::grouped(crate::program::MAX_BYTES as u64);
        return Err(reader.refuse("draft", &format!("a program has at most {limit} bytes")));
    }
    lesson(&mut reader)?;
    reader.read("viewpoint", |text| nodes::unplaced(text).map(|clean| ((), clean)))?;
    reader.clean.retain(|pair| pair.0 != "algorithm");
    reader.clean.push(("v", VERSION.to_string()));
    if !algorithm.spec.is_program() {
        reader.clean.push(("algorithm", algorithm.spec.id.into()));
    }

    let mut config = model(&mut reader, algorithm)?;
    parameters(&mut reader, &algorithm.spec, &mut config)?;
    if let Some((key, cure)) = (algorithm.spec.refuses)(&config) {
        return Err(reader.refuse(key, &cure));
    }
    let numbers = reader.value::<String>("positions").map(|given| given.split(',').count());
    if numbers.is_some_and(|numbers| numbers != 2 * config.nodes() as usize) {
        let nodes = counted(config.nodes().into(), "node");
        let cure =
            format!("the network has {nodes}: give an x and a y for each, or remove this key");
        return Err(reader.refuse("positions", &cure));
    }
    let seed = reader.value("seed").unwrap_or(1);
    let step = reader.read("step", |text| Position::read(text).map(|at| (at, at.to_string())))?;
    reader.clean.sort_by_key(|pair| keys::place(pair.0));
    Ok(Scenario {
        given: reader.clean,
        algorithm: algorithm.clone(),
        setup: Arc::new(algorithm.setup(config)),
        seed,
        step: step.unwrap_or_default(),
        understood: reader.understood,
    })
}

/// A lesson opens Learn, unless another view is asked for. No other view keeps it.
fn lesson(reader: &mut Reader) -> Result<()> {
    reader.read("lesson", |text| {
        let words = text.trim_end_matches(".md").split([' ', '-', '_']);
        let name = joined(words.filter(|word| !word.is_empty()), "-");
        match (1..=64).contains(&name.len()) {
            true => Ok(((), name)),
            false => Err("give a lesson's name or its number".to_string()),
        }
    })?;
    if reader.value::<String>("markdown").is_some_and(|text| text.len() > crate::program::MAX_BYTES)
    {
        let limit = crate::text::grouped(crate::program::MAX_BYTES as u64);
        return Err(reader.refuse("markdown", &format!("a lesson has at most {limit} bytes")));
    }
    let is_lesson = |pair: &(&str, String)| ["lesson", "markdown"].contains(&pair.0);
    match reader.value::<String>("view").as_deref() {
        None if reader.clean.iter().any(is_lesson) => reader.clean.push(("view", "learn".into())),
        Some("learn") => {}
        _ => reader.clean.retain(|pair| !is_lesson(pair)),
    }
    Ok(())
}

fn model(reader: &mut Reader, algorithm: &Algorithm) -> Result<Config> {
    let spec = &algorithm.spec;
    let (topology, labels) = network(reader, spec)?;
    let announce = reader.value("announce").unwrap_or(false);
    if announce && !algorithm.spec.can_announce() {
        return Err(not_for(reader, "announce", spec, |algorithm| algorithm.spec.can_announce()));
    }
    let coins = reader.read("coins", |text| lists::numbers(text, 0, u32::MAX))?.unwrap_or_default();
    if !coins.is_empty() && spec.tosses == Tosses::None {
        return Err(not_for(reader, "coins", spec, |other| other.spec.tosses != Tosses::None));
    }
    let elect = reader.value::<String>("elect");
    let elect_min = elect.as_ref().map(|elect| elect == "min");
    if reader.asks_for_a_program() {
        // Here the key says what the answer must do, whatever the starting text declares.
    } else if elect.is_some_and(|elect| elect == "any") {
        return Err(reader.refuse("elect", "use max or min; any is only for exercise=program"));
    } else if elect_min.zip(algorithm.elects_min).is_some_and(|(given, own)| given != own) {
        let why = match spec.is_program() {
            true => "a program says who wins with `elects` in its class".into(),
            false => format!("{} always elects the smallest label", spec.id),
        };
        return Err(reader.refuse("elect", &format!("{why}; remove this key")));
    }
    let mut config = Config {
        labels,
        elect_min: algorithm.elects_min.or(elect_min).unwrap_or(false),
        starters: Starters::All,
        deposed: Deposed::Nobody,
        delay: reader.read("delay", lists::delay)?.unwrap_or(Delay::UNIT),
        fifo: reader.value("fifo").unwrap_or(true),
        faults: Vec::new(),
        random_faults: 0,
        loss: reader.read("loss", lists::chance)?.unwrap_or(0),
        duplication: reader.read("duplication", lists::chance)?.unwrap_or(0),
        slow: Vec::new(),
        elections: Vec::new(),
        until: reader.value("until").unwrap_or(NEVER),
        until_elected: reader.value::<String>("until").is_some_and(|until| until == "elected"),
        announce,
        limit: reader.value("limit").unwrap_or_else(|| default_limit(spec, &topology)),
        parameters: Parameters::default(),
        ties: Ties::default(),
        anonymous: spec.anonymous,
        coins: Coins::InOrder(coins),
        schedule: reader.read("schedule", lists::schedule)?.unwrap_or_default(),
        topology,
    };

    // These keys may name a node by its label, so they are read last.
    let nodes = Nodes::new(&config, reader.value("seed").unwrap_or(1));
    let starters = reader.read("starters", |text| lists::starters(text, &nodes))?;
    let faults = reader.read("faults", |text| faults::faults(text, &nodes))?;
    let deposed = reader.read("deposed", |text| lists::deposed(text, &nodes))?;
    if !spec.deposes && deposed.is_some_and(|deposed| deposed != Deposed::Nobody) {
        return Err(not_for(reader, "deposed", spec, |algorithm| algorithm.spec.deposes));
    }
    let slow = reader.read("slow", |text| faults::slow(text, &nodes))?;
    let elections = reader.read("elections", |text| lists::wakes(text, &nodes))?;
    if elections.is_some() && !spec.can_elect_again {
        return Err(not_for(reader, "elections", spec, |other| other.spec.can_elect_again));
    }
    (config.slow, config.elections) = (slow.unwrap_or_default(), elections.unwrap_or_default());
    config.starters = starters.unwrap_or(Starters::All);
    (config.faults, config.random_faults) = faults.unwrap_or_default();
    config.deposed = deposed.unwrap_or(if spec.deposes { Deposed::Best } else { Deposed::Nobody });
    Ok(config)
}

/// A program often has a message that goes round for ever, and should be told so quickly.
fn default_limit(spec: &Spec, topology: &Topology) -> u64 {
    let ample = || {
        (20 * u64::from(topology.nodes()))
            .saturating_mul(topology.links())
            .saturating_add(1_000_000)
    };
    if spec.is_program() { ample().min(DEFAULT_LIMIT) } else { DEFAULT_LIMIT }
}

fn not_for(reader: &Reader, key: &str, spec: &Spec, takes: impl Fn(&Algorithm) -> bool) -> Error {
    let others = algorithms::catalogue().iter().filter(|other| takes(other));
    let others = listed(others.map(|other| other.spec.id.into()));
    reader.refuse(key, &format!("{} has no such setting. Remove it; it is for {others}", spec.id))
}

/// The network and its labels, each of which may follow from the other.
fn network(reader: &mut Reader, spec: &Spec) -> Result<(Topology, Labels)> {
    let mut labels = reader.read("labels", labels::read)?;
    let count = match &labels {
        Some(Labels::Listed { values, .. }) => {
            let mended = reader.raw("labels").is_some_and(|raw| {
                raw.trim().contains(|c: char| !c.is_ascii_digit() && !", -".contains(c))
            });
            reader.understood = mended.then(|| format!("Read {}.", labels::described(values)));
            Some(values.len() as u32)
        }
        _ => None,
    };
    let default = topology::default(spec);
    let Some(raw) = reader.raw("topology") else {
        let name = count.map_or(Ok(default.into()), |count| topology::resized(default, count));
        let sized = name.and_then(|name| topology::read(&name).map_err(|refusal| refusal.cure));
        let sized = sized
            .map_err(|cure| reader.refuse("labels", &format!("{cure}; add or remove some")))?;
        return Ok((sized.topology, labels.unwrap_or(Labels::Random)));
    };
    let topology::Value { topology, clean, listed } =
        topology::read(raw).map_err(|refusal| refusal.of("topology", raw))?;
    if let Some(network) = listed.filter(|_| raw != clean) {
        reader.understood = Some(network.understood(labels.is_some()));
        if let (None, Some(ids)) = (&labels, network.labels()) {
            reader.clean.push(("labels", joined(ids, ",")));
            labels = Some(Labels::listed(ids.to_vec()));
        }
    }
    reader.clean.push(("topology", clean));
    if !spec.family.admits(&topology) {
        let (id, family) = (spec.id, spec.family.name());
        let cure = format!("{id} runs on a {family}, like {default}; change one or the other");
        return Err(reader.refuse("topology", &cure));
    }
    match count {
        Some(count) if count != topology.nodes() => {
            let (labels, nodes) = (counted(count.into(), "label"), topology.nodes());
            let cure = format!("{labels} for a topology of {nodes} nodes: give each node one");
            Err(reader.refuse("labels", &cure))
        }
        _ => Ok((topology, labels.unwrap_or(Labels::Random))),
    }
}

fn parameters(reader: &mut Reader, spec: &Spec, setup: &mut Config) -> Result<()> {
    for Parameter { key, values, .. } in spec.parameters {
        let value = match values {
            Values::Range { min, max, default } => {
                let read = |text: &str| {
                    let (least, most) = lists::range(text, (*min).into(), (*max).into())?;
                    text::Read::Ok(((least, most), format!("{least}-{most}")))
                };
                setup.parameters.0.push((key, reader.read(key, read)?.unwrap_or(*default)));
                continue;
            }
            Values::Number { min, max, default } => {
                match reader.number(key, (*min).into(), max(setup).into())? {
                    Some(value) => value as u32,
                    None => default(setup).map_err(|cure| reader.refuse(key, &cure))?,
                }
            }
            Values::Choice(options) => reader.choice(key, options)?.unwrap_or(0) as u32,
            Values::Flag(default) => reader.flag(key)?.unwrap_or(*default).into(),
            Values::Directions => {
                let nodes = setup.nodes();
                if let Some(Some(fixed)) =
                    reader.read(key, |text| lists::directions(text, nodes))?
                {
                    if setup.coins != Coins::InOrder(Vec::new()) {
                        return Err(reader.refuse(key, "coins fixes the same tosses; keep one"));
                    }
                    setup.coins = Coins::Clockwise(fixed);
                }
                0
            }
        };
        setup.parameters.0.push((key, (value, value)));
    }
    let has = |spec: &Spec, key| spec.parameters.iter().any(|parameter| parameter.key == key);
    for foreign in keys::parameters() {
        let given = reader.raw(foreign.key).filter(|_| !has(spec, foreign.key));
        let Some(text) = given.map(text::plain) else { continue };
        // A value that asks for nothing special does no harm.
        let neutral = match foreign.values {
            Values::Choice(options) => text == options[0],
            Values::Directions => text == "random",
            Values::Number { .. } => foreign.key == "k" && text == "1",
            Values::Flag(_) | Values::Range { .. } => false,
        };
        if !neutral {
            return Err(not_for(reader, foreign.key, spec, |other| has(&other.spec, foreign.key)));
        }
    }
    Ok(())
}
