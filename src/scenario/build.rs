//! From keys with text to typed keys. No other module reads a key's text.

use super::choices::{Elect, ExerciseKind, View};
use super::misfit::Misfit;
use super::network::Network;
use super::parse::refusal::Refusal;
use super::parse::{algorithm, faults, labels, lists, nodes, text, topology};
use super::parts::Keys;
use super::resolve::{not_for, resolve};
use super::run_keys::{RunKeys, Setting};
use super::value::Value;
use super::{Pairs, Position, Scenario, VERSION, keys};
use crate::algorithms::{self, catalogue};
use crate::engine::{Algorithm, Labels, Parameter, Spec, Values};
use crate::text::{excerpt, joined};
use crate::{Error, Result, program};
use std::sync::Arc;

/// A lesson's name is that of its file.
const MAX_LESSON_NAME: usize = 64;

/// The text of each key that was given.
struct Reader {
    raw: Vec<(&'static str, String)>,
    /// The clean text of the keys whose row in the table is enough to read them.
    clean: Vec<(&'static str, String)>,
    /// What was made of pasted labels or a pasted network.
    understood: Option<String>,
}

impl Reader {
    fn new(pairs: Pairs, own: &'static [Parameter]) -> Result<Self> {
        // A newer link may have keys that this release has never heard of.
        for (_, version) in pairs.iter().filter(|pair| text::as_plain(&pair.0) == "v") {
            check_version(version)?;
        }
        let mut raw: Vec<(&'static str, String)> = Vec::with_capacity(pairs.len().min(16));
        for (name, value) in pairs {
            let name = text::as_plain(&name);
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
    fn value<T: Value>(&self, key: &str) -> Option<T> {
        let (_, clean) = self.clean.iter().find(|(own, _)| *own == key)?;
        T::from_clean(clean)
    }

    fn raw(&self, key: &str) -> Option<&str> {
        self.raw.iter().find(|(own, _)| *own == key).map(|(_, raw)| raw.as_str())
    }

    fn refuse(&self, misfit: Misfit) -> Error {
        let raw = self.raw(misfit.key);
        misfit.quoting(raw)
    }

    /// The value of a key that has a parser of its own.
    fn read<T, E: Into<Refusal>>(
        &self,
        key: &str,
        parse: impl FnOnce(&str) -> std::result::Result<T, E>,
    ) -> Result<Option<T>> {
        let Some(raw) = self.raw(key) else { return Ok(None) };
        parse(&text::as_plain(raw)).map(Some).map_err(|refusal| refusal.into().of(key, raw))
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

/// Reads a scenario. A `fixed` algorithm takes the place of the one that the keys name.
pub fn build(pairs: Pairs, fixed: Option<&Arc<Algorithm>>) -> Result<Scenario> {
    let mut reader = Reader::new(pairs, fixed.map_or(&[], |fixed| fixed.spec.parameters))?;
    let mut keys = Keys::of(run_keys(&mut reader, fixed)?);
    for (key, clean) in &reader.clean {
        keys.set(key, clean);
    }
    keys.display.viewpoint = reader.read("viewpoint", nodes::name)?;
    keys.display.lesson = reader.read("lesson", lesson_name)?;
    keys.display.topic = reader.read("topic", topic_name)?;
    keys.place.step = reader.read("step", Position::read)?;
    // Where a question names an algorithm too, its program is only the text that is worked on.
    if keys.run.program.is_none() && keys.place.draft.is_none() {
        keys.place.draft = reader.value("program");
    }
    open_topic(&mut keys);
    open_lesson(&mut keys);
    let (network, config) = resolve(&mut keys).map_err(|misfit| reader.refuse(misfit))?;
    Ok(Scenario { understood: reader.understood, ..Scenario::new(keys, network, config) })
}

fn lesson_name(text: &str) -> text::Read<String> {
    // A link would take a percent sign for one more layer of encoding.
    let words = text.trim_end_matches(".md").split([' ', '-', '_', '%']);
    let name = joined(words.filter(|word| !word.is_empty()), "-");
    match name.len() {
        1..=MAX_LESSON_NAME => Ok(name),
        _ => Err("give a lesson's name or its number".into()),
    }
}

fn topic_name(text: &str) -> text::Read<String> {
    lesson_name(text).map_err(|_| "give the name of a page of Help, like programs".into())
}

/// A topic opens Help, unless another view is asked for. No other view keeps it.
fn open_topic(keys: &mut Keys) {
    let display = &mut keys.display;
    match display.view {
        None if display.topic.is_some() => display.view = Some(View::Help),
        None | Some(View::Help) => {}
        Some(_) => display.topic = None,
    }
}

/// A lesson opens Learn, unless another view is asked for. No other view keeps it.
fn open_lesson(keys: &mut Keys) {
    let display = &mut keys.display;
    match display.view {
        None if display.lesson.is_some() || display.markdown.is_some() => {
            display.view = Some(View::Learn);
        }
        None | Some(View::Learn) => {}
        Some(_) => {
            display.lesson = None;
            display.markdown = None;
        }
    }
}

fn run_keys(reader: &mut Reader, fixed: Option<&Arc<Algorithm>>) -> Result<RunKeys> {
    let mut run = code(reader, fixed)?;
    read_network(reader, &mut run)?;
    run.elect = reader.value::<Elect>("elect");
    run.ports = reader.value("ports");
    run.without = reader.value("without");
    run.starters = reader.read("starters", lists::starters)?;
    run.random_wakes = reader.read("starters", lists::random_wakes)?.flatten();
    run.deposed = reader.read("deposed", lists::deposed)?;
    run.delay = reader.read("delay", lists::delay)?;
    run.fifo = reader.value("fifo");
    run.faults = reader.read("faults", faults::faults)?;
    run.slow = reader.read("slow", faults::slow)?;
    run.loss = reader.read("loss", lists::chance)?;
    run.duplication = reader.read("duplication", lists::chance)?;
    run.elections = reader.read("elections", lists::wakes)?;
    run.announce = reader.value("announce");
    run.seed = reader.value("seed");
    run.limit = reader.value("limit");
    run.until = reader.read("until", lists::until)?;
    run.coins = reader.read("coins", |text| lists::numbers(text, 0, u32::MAX))?;
    run.schedule = reader.read("schedule", lists::schedule)?;
    for Parameter { key, values, .. } in run.algorithm.spec.parameters {
        if let Some(setting) = reader.read(key, |text| setting(text, values))? {
            run.settings.set(key, setting);
        }
    }
    check_foreign_settings(reader, &run.algorithm.spec)?;
    Ok(run)
}

/// The algorithm or the program.
fn code(reader: &Reader, fixed: Option<&Arc<Algorithm>>) -> Result<RunKeys> {
    let source = reader.value::<String>("program");
    if let Some(fixed) = fixed {
        return Ok(RunKeys { program: source.map(Arc::from), ..RunKeys::of(fixed.clone()) });
    }
    let id = reader.raw("algorithm");
    let names_an_algorithm = id.is_some_and(|id| !id.trim().is_empty());
    let asks_for_a_program = reader.value("exercise") == Some(ExerciseKind::Program);
    match source {
        Some(_) if names_an_algorithm && !asks_for_a_program => {
            let cure = "a program takes the place of the algorithm; keep one".into();
            Err(reader.refuse(Misfit { key: "algorithm", cure }))
        }
        Some(source) if !names_an_algorithm => RunKeys::of_program(&source),
        // The students write the algorithm, so the exercise may be on any network.
        None if asks_for_a_program && id.is_none() => RunKeys::of_program(program::TEMPLATE),
        _ => {
            let named = reader.read("algorithm", algorithm::read)?.and_then(algorithms::find);
            Ok(RunKeys::of(named.unwrap_or(&catalogue()[0]).clone()))
        }
    }
}

/// The network and its labels. A pasted network may bring labels of its own.
fn read_network(reader: &mut Reader, run: &mut RunKeys) -> Result<()> {
    if let Some((labels, skipped)) = reader.read("labels", labels::read)? {
        if let (Labels::Listed { values, .. }, Some(raw)) = (&labels, reader.raw("labels"))
            && raw.trim().contains(|c: char| !c.is_ascii_digit() && !", -".contains(c))
        {
            reader.understood = Some(labels::understood(values, skipped, raw));
        }
        run.labels = Some(labels);
    }
    let Some(raw) = reader.raw("topology") else { return Ok(()) };
    let topology::Value { topology, clean, listed } =
        topology::read(raw).map_err(|refusal| refusal.of("topology", raw))?;
    if let Some(pasted) = listed.filter(|_| raw != clean) {
        reader.understood = Some(pasted.understood(run.labels.is_some()));
        if let (None, Some(ids)) = (&run.labels, pasted.labels()) {
            run.labels = Some(Labels::listed(ids.to_vec()));
        }
    }
    run.topology = Some(Network::new(&clean, topology));
    Ok(())
}

fn setting(text: &str, values: &Values) -> text::Read<Setting> {
    Ok(match values {
        Values::Number { .. } => {
            let number = text::number(text, 0, u32::MAX.into());
            Setting::Number(number.map_err(|_| "use a whole number")? as u32)
        }
        Values::Range { min, max, .. } => {
            let (least, most) = lists::range(text, (*min).into(), (*max).into())?;
            Setting::Range(least, most)
        }
        Values::Choice(options) => Setting::Word(options[text::choice(text, options)?]),
        Values::Flag(_) => Setting::Flag(text::flag(text)?),
        Values::Directions => Setting::Directions(lists::directions(text)?),
        Values::PerNode { min, max } => Setting::PerNode(lists::numbers_by_node(text, *min, *max)?),
    })
}

/// Refuses another algorithm's key, unless its value asks for nothing special.
fn check_foreign_settings(reader: &Reader, spec: &Spec) -> Result<()> {
    if reader.raw.iter().all(|(key, _)| keys::listed_grammar(key).is_some()) {
        return Ok(());
    }
    for Parameter { key, values, .. } in keys::parameters() {
        let given = reader.raw(key).filter(|_| spec.parameter(key).is_none());
        let Some(text) = given.map(text::plain) else { continue };
        let is_neutral = match values {
            Values::Choice(options) => text == options[0],
            Values::Directions => text == "random",
            Values::PerNode { .. } => text == "none",
            Values::Number { .. } => *key == "k" && text == "1",
            Values::Flag(_) | Values::Range { .. } => false,
        };
        if !is_neutral {
            return Err(reader.refuse(not_for(key, spec, |other| other.parameter(key).is_some())));
        }
    }
    Ok(())
}
