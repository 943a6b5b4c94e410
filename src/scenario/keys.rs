//! The table of keys. Links, JSON, attributes, edits and the TypeScript type all follow from it.
//!
//! To add a key, add its row to [`KEYS`], and its field to one of the parts in `parts.rs`. An
//! algorithm's own keys have no row: they come from its list of parameters.

use super::MAX_NODES;
use super::choices::*;
use super::parse::grammar::Grammar::{self, *};
use crate::algorithms::catalogue;
use crate::engine::{Parameter, Values};
use Scope::*;
use std::sync::LazyLock;

pub const MAX_TRIALS: u64 = 1_000_000_000;
const MAX_LIMIT: u64 = 1_000_000_000_000;

pub const PANELS: &[&str] = Panel::WORDS;
pub const CONTROLS: &[&str] = Control::WORDS;

/// What a key's value depends on. This decides which edits it survives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// Shapes the run, and means the same for every algorithm and network.
    General,
    /// Shapes the run. Dropped on a move to an algorithm that needs another kind of network.
    Run,
    /// Like `Run`, and also dropped when the network changes so that it no longer fits.
    Network,
    /// Like `Run`, but counts the events of one run. Any new algorithm or network drops it.
    Events,
    /// Says how the run is shown, and leaves the run as it is.
    Display,
}

/// Each key's name, grammar and scope, in the order that a link has them. The algorithms' own
/// keys come after `labels`.
const KEYS: &[(&str, Grammar, Scope)] = &[
    ("v", Custom("number"), Run),
    ("algorithm", Custom("string"), Run),
    ("program", Source, Run),
    ("topology", Custom("string"), Run),
    ("labels", CustomList, Network),
    ("elect", Choice(Elect::WORDS), General),
    ("ports", Choice(PortOrder::WORDS), Network),
    ("starters", CustomList, Network),
    ("deposed", Custom("number | string"), Network),
    ("delay", Custom("string"), General),
    ("fifo", Flag, General),
    ("faults", CustomList, Network),
    ("slow", CustomList, Network),
    ("loss", Custom("number | string"), General),
    ("duplication", Custom("number | string"), General),
    ("elections", CustomList, Events),
    ("announce", Flag, Run),
    ("seed", Number(0, u32::MAX as u64), General),
    ("limit", Number(1, MAX_LIMIT), General),
    ("until", Custom("number | \"elected\" | `elected@${number}`"), Events),
    ("coins", CustomList, Events),
    ("schedule", CustomList, Events),
    ("view", Choice(View::WORDS), Display),
    ("lesson", Custom("number | string"), Display),
    ("markdown", Source, Display),
    ("topic", Custom("string"), Display),
    ("compare", Algorithms, Display),
    ("cases", Flag, Display),
    ("sweep", Choice(Swept::WORDS), Display),
    ("sizes", Numbers(1, MAX_NODES), Display),
    ("values", Numbers(0, MAX_NODES), Display),
    ("trials", NumberOr("all", 1, MAX_TRIALS), Display),
    ("done", Counts(4096, MAX_TRIALS), Display),
    ("chart", Choice(ChartKind::WORDS), Display),
    ("at", Number(0, MAX_NODES as u64), Display),
    ("axes", Choice(Axes::WORDS), Display),
    ("per", Choice(Per::WORDS), Display),
    ("curve", Formulas, Display),
    ("vary", Choices(Varied::WORDS), Display),
    ("failures", Number(0, 16), Display),
    ("crashes", Number(0, 16), Display),
    ("restarts", Number(0, 16), Display),
    ("terms", Number(1, 1000), Display),
    ("reduce", Flag, Display),
    ("exercise", Choice(ExerciseKind::WORDS), Display),
    ("allow", Choices(Change::WORDS), Display),
    ("violate", Choice(Violate::WORDS), Display),
    ("bound", Prose(100), Display),
    ("without", Choices(Feature::WORDS), Network),
    ("timing", Choice(ProgramTiming::WORDS), Display),
    ("ask", Prose(500), Display),
    ("tests", Source, Display),
    ("hidden", Source, Display),
    ("withheld", Flag, Display),
    ("points", Number(0, 1000), Display),
    ("variant", Number(0, u32::MAX as u64), Display),
    ("prompt", Prose(2000), Display),
    ("panels", Choices(PANELS), Display),
    ("controls", Choices(CONTROLS), Display),
    ("theme", Choice(Theme::WORDS), Display),
    ("tab", Choice(Tab::WORDS), Display),
    ("viewpoint", Custom("number | string"), Display),
    ("positions", Counts(512, 9999), Display),
    ("camera", Counts(2, 359), Display),
    ("layers", Flag, Display),
    ("draft", Source, Display),
    ("assignment", Source, Display),
    ("step", Custom("number | string"), Display),
];

/// The algorithms' own keys, with repeats.
pub(super) fn parameters() -> impl Iterator<Item = &'static Parameter> {
    static ALL: LazyLock<Vec<&Parameter>> =
        LazyLock::new(|| catalogue().iter().flat_map(|each| each.spec.parameters).collect());
    ALL.iter().copied()
}

/// Every key, in the order that a link has them.
pub fn all() -> impl Iterator<Item = &'static str> {
    static ALL: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let names = KEYS.iter().map(|row| row.0);
        let first = names.clone().take_while(|&name| name != "labels").count() + 1;
        let mut own = Vec::new();
        for Parameter { key, .. } in parameters() {
            if !own.contains(key) {
                own.push(*key);
            }
        }
        names.clone().take(first).chain(own).chain(names.skip(first)).collect()
    });
    ALL.iter().copied()
}

/// Whether the name is a key, in any letter case.
pub(super) fn is_key(name: &str) -> bool {
    all().any(|key| key.eq_ignore_ascii_case(name))
}

/// The grammar of a key in the table.
pub(super) fn listed_grammar(key: &str) -> Option<Grammar> {
    KEYS.iter().find(|row| row.0 == key).map(|row| row.1)
}

/// The grammar of any key. For an algorithm's own, this gives the type but not the range.
pub(super) fn grammar(key: &str) -> Grammar {
    listed_grammar(key).unwrap_or_else(|| {
        match parameters().find(|own| own.key == key).map(|own| &own.values) {
            Some(Values::Flag(_)) => Flag,
            Some(Values::Choice(options)) => Choice(options),
            Some(Values::PerNode { .. }) => CustomList,
            // Two algorithms may share a key.
            _ if parameters()
                .any(|own| own.key == key && matches!(own.values, Values::Range { .. })) =>
            {
                Custom("number | string")
            }
            Some(Values::Number { .. }) => Custom("number"),
            _ => Custom("string"),
        }
    })
}

pub(super) fn scope(key: &str) -> Scope {
    // The range of an algorithm's own key may depend on the number of nodes.
    KEYS.iter().find(|row| row.0 == key).map_or(Network, |row| row.2)
}

/// Changes that remove every key of one scope.
#[cfg(feature = "web")]
pub(super) fn removing<'a>(scope: Scope) -> impl Iterator<Item = (&'a str, &'a str)> {
    KEYS.iter().filter(move |row| row.2 == scope).map(|row| (row.0, ""))
}

/// Whether a key can change the run.
pub fn shapes_run(key: &str) -> bool {
    scope(key) != Display
}

/// A key, or a likely misspelling of one. Hosts and frameworks add attributes of their own.
#[cfg(feature = "web")]
pub(super) fn is_attribute(name: &str) -> bool {
    let html = ["style", "title", "slot", "lang", "part", "name", "role", "class", "size", "link"];
    let near = |key: &str| key.len() > 3 && strsim::osa_distance(name, key) == 1;
    // `hidden` is HTML's own, and hidden tests have no place in a page.
    if name == "hidden" {
        return false;
    }
    all().any(|key| key == name) || (name.len() < 16 && !html.contains(&name) && all().any(near))
}

/// A TypeScript module that exports the types `Scenario` and `List`.
#[cfg(feature = "web")]
pub fn typescript() -> String {
    let fields = all().map(|key| format!("  {key}?: {};\n", grammar(key).typescript()));
    format!(
        "/** An array, or the same text as in a link. */\n\
         export type List = string | readonly (number | string)[];\n\n\
         /** Every key is optional. docs/scenarios.md has the grammar. */\n\
         export interface Scenario {{\n{}}}\n",
        fields.collect::<String>()
    )
}
