//! What a scenario was given, in typed parts. `None` means that a key was not given.

use super::Position;
use super::choices::*;
use super::run_keys::RunKeys;
use super::value::Value;
use crate::algorithms;
use crate::engine::NodeName;

/// Every key of a scenario. Drivers read these, and change them through `Scenario::changed`.
#[derive(Clone)]
pub struct Keys {
    pub run: RunKeys,
    pub search: SearchKeys,
    pub sweep: SweepKeys,
    pub exercise: ExerciseKeys,
    pub display: DisplayKeys,
    pub place: PlaceKeys,
}

/// The field of [`Keys`] that a key is in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg(feature = "web")]
pub enum Part {
    Run,
    Search,
    Sweep,
    Exercise,
    Display,
    Place,
}

/// Declares a part. Each field is the key of that name.
macro_rules! part {
    ($(#[$about:meta])* $part:ident { $($(#[$doc:meta])* $key:ident: $value:ty,)* }) => {
        $(#[$about])*
        #[derive(Debug, Clone, Default, PartialEq)]
        pub struct $part {
            $($(#[$doc])* pub $key: Option<$value>,)*
        }

        impl $part {
            #[cfg(feature = "web")]
            const KEYS: &[&str] = &[$(stringify!($key)),*];

            fn set(&mut self, key: &str, clean: &str) {
                match key {
                    $(stringify!($key) => self.$key = Value::from_clean(clean),)*
                    _ => {}
                }
            }

            fn clean(&self, key: &str) -> Option<String> {
                match key {
                    $(stringify!($key) => self.$key.as_ref().map(Value::clean),)*
                    _ => None,
                }
            }
        }
    };
}

part! {
    /// What Break and the judge may do to the run.
    SearchKeys {
        vary: Vec<Varied>,
        failures: u32,
        crashes: u32,
        restarts: u32,
        terms: u32,
        reduce: bool,
    }
}

part! {
    /// The other runs that are set beside this one, in a race or an experiment.
    SweepKeys {
        compare: Vec<AlgorithmId>,
        cases: bool,
        sweep: Swept,
        sizes: Vec<u32>,
        values: Vec<u32>,
        trials: TrialCount,
    }
}

part! {
    /// The question that is asked about the run.
    ExerciseKeys {
        exercise: ExerciseKind,
        allow: Vec<Change>,
        violate: Violate,
        bound: String,
        timing: ProgramTiming,
        /// A Python expression over the run `net`.
        ask: String,
        /// Python source. Students see `tests`, and never `hidden`.
        tests: String,
        hidden: String,
        /// This is the students' copy of a question that has `hidden` tests.
        withheld: bool,
        points: u32,
        variant: u32,
        prompt: String,
    }
}

part! {
    /// How the run is shown.
    DisplayKeys {
        view: View,
        lesson: String,
        markdown: String,
        /// A page of Help and, after a colon, one of its sections.
        topic: String,
        chart: ChartKind,
        at: u32,
        axes: Axes,
        per: Per,
        /// Formulas of the user's own, to draw on a chart of messages.
        curve: String,
        panels: Vec<Panel>,
        controls: Vec<Control>,
        theme: Theme,
        viewpoint: NodeName,
        /// An x and a y for each node.
        positions: Vec<u32>,
        assignment: String,
    }
}

part! {
    /// Where the user has got to in a view.
    PlaceKeys {
        step: Position,
        tab: Tab,
        camera: Vec<u32>,
        layers: bool,
        /// The trials that are done at each point of an experiment.
        done: Vec<u64>,
        draft: String,
    }
}

#[cfg(feature = "web")]
impl Part {
    pub fn of(key: &str) -> Self {
        let parts = [
            (Self::Search, SearchKeys::KEYS),
            (Self::Sweep, SweepKeys::KEYS),
            (Self::Exercise, ExerciseKeys::KEYS),
            (Self::Display, DisplayKeys::KEYS),
            (Self::Place, PlaceKeys::KEYS),
        ];
        let found = parts.into_iter().find(|(_, keys)| keys.contains(&key));
        found.map_or(Self::Run, |(part, _)| part)
    }
}

impl Keys {
    /// Only a run.
    pub fn of(run: RunKeys) -> Self {
        Self {
            run,
            search: SearchKeys::default(),
            sweep: SweepKeys::default(),
            exercise: ExerciseKeys::default(),
            display: DisplayKeys::default(),
            place: PlaceKeys::default(),
        }
    }

    /// Whether students write the algorithm, so that `elect` is a demand on their answer.
    pub fn asks_for_a_program(&self) -> bool {
        self.exercise.exercise == Some(ExerciseKind::Program)
    }

    /// The program that is judged when no answer is given: an exercise's draft, or else the run's.
    pub fn own_program(&self) -> Option<&str> {
        let draft = self.place.draft.as_deref().filter(|_| self.asks_for_a_program());
        draft.or(self.run.program.as_deref())
    }

    /// Sets a key that is not of the run.
    pub(super) fn set(&mut self, key: &str, clean: &str) {
        self.search.set(key, clean);
        self.sweep.set(key, clean);
        self.exercise.set(key, clean);
        self.display.set(key, clean);
        self.place.set(key, clean);
    }

    /// A key's clean text, if it is given.
    pub(super) fn clean(&self, key: &str) -> Option<String> {
        (self.run.clean(key))
            .or_else(|| self.search.clean(key))
            .or_else(|| self.sweep.clean(key))
            .or_else(|| self.exercise.clean(key))
            .or_else(|| self.display.clean(key))
            .or_else(|| self.place.clean(key))
    }
}

/// Whether a list that may not be given has this item.
pub fn lists<T: PartialEq>(list: &Option<Vec<T>>, item: T) -> bool {
    list.as_ref().is_some_and(|list| list.contains(&item))
}

/// The id of an algorithm of the catalogue.
pub type AlgorithmId = &'static str;

/// The trials at each point of an experiment.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TrialCount {
    /// Every arrangement.
    All,
    Sampled(u64),
}

impl Value for AlgorithmId {
    fn from_clean(clean: &str) -> Option<Self> {
        algorithms::find(clean).map(|algorithm| algorithm.spec.id)
    }

    fn clean(&self) -> String {
        self.to_string()
    }
}

impl Value for TrialCount {
    fn from_clean(clean: &str) -> Option<Self> {
        Some(clean.parse().map_or(Self::All, Self::Sampled))
    }

    fn clean(&self) -> String {
        match self {
            Self::All => "all".into(),
            Self::Sampled(count) => count.to_string(),
        }
    }
}
