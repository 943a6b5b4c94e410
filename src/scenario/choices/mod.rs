//! The keys whose value is one of a few words, or a list of them.

mod exercise_kind;

pub use exercise_kind::ExerciseKind;

use super::value::Value;

/// Declares an enum, with the word that stands for each variant in a link.
macro_rules! choice {
    ($(#[$about:meta])* $name:ident { $($variant:ident = $word:literal,)* }) => {
        $(#[$about])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum $name {
            $($variant,)*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            pub const WORDS: &[&str] = &[$($word),*];

            pub const fn word(self) -> &'static str {
                Self::WORDS[self as usize]
            }

            pub fn named(word: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|choice| choice.word() == word)
            }
        }

        impl Value for $name {
            fn from_clean(clean: &str) -> Option<Self> {
                Self::named(clean)
            }

            fn clean(&self) -> String {
                self.word().into()
            }
        }
    };
}
use choice;

choice! {
    /// Who must win. The last two are only for a program.
    Elect { Max = "max", Min = "min", Any = "any", Unjudged = "none", }
}

choice! {
    /// How a program's ports are numbered.
    PortOrder { Usual = "usual", Scrambled = "scrambled", }
}

choice! {
    /// The word before the colon in a `topology`.
    NetworkKind {
        Ring = "ring", Hypercube = "hypercube", Torus = "torus", Complete = "complete",
        Graph = "graph", Path = "path", Star = "star", Tree = "tree", Grid = "grid",
        Random = "random", Empty = "empty",
    }
}

choice! {
    /// What a search tries in every way.
    Varied { Starters = "starters", Labels = "labels", }
}

choice! {
    /// What an experiment changes from point to point.
    Swept {
        Nodes = "n", K = "k", Detectors = "detectors", Faults = "faults", Timeout = "timeout",
        Delay = "delay", Loss = "loss", Crashed = "crashed",
    }
}

choice! {
    /// What the answer to a `break` exercise may be allowed to change.
    Change {
        Labels = "labels", Repeats = "repeats", Starters = "starters", Delays = "delays",
        Fifo = "fifo", Losses = "losses", Crashes = "crashes", Duplicates = "duplicates",
        Settings = "settings",
    }
}

choice! {
    /// What must fail in the answer to a `break` exercise.
    Violate { Any = "any", Safety = "safety", }
}

choice! {
    /// What a program may be forbidden to use.
    Feature {
        Size = "n", Neighbours = "neighbours", Random = "random", Timers = "timers",
        Label = "label", Prev = "prev",
    }
}

choice! {
    /// When a program's timers may expire.
    ProgramTiming { Asynchronous = "asynchronous", Timely = "timely", Rounds = "rounds", }
}

choice! {
    View {
        Learn = "learn", Watch = "watch", Write = "write", Measure = "measure", Break = "break",
        Papers = "papers", Homework = "homework", Help = "help",
    }
}

choice! {
    ChartKind {
        Messages = "messages", Time = "time", Bits = "bits", Splits = "splits",
        Distribution = "distribution", Tail = "tail", Ranks = "ranks",
    }
}

choice! {
    Axes { Linear = "linear", Log = "log", }
}

choice! {
    /// What a chart divides its counts by.
    Per { Run = "run", Node = "node", NLnN = "n-ln-n", }
}

choice! {
    Panel {
        Network = "network", Chart = "chart", Story = "story", Rules = "rules",
        Diagram = "diagram", Verdict = "verdict",
    }
}

choice! {
    Control {
        Play = "play", Timeline = "timeline", Settings = "settings", Views = "views",
        Share = "share", Adversary = "adversary",
    }
}

choice! {
    Theme { Auto = "auto", Light = "light", Dark = "dark", }
}

choice! {
    Tab {
        Rules = "rules", Events = "events", SpaceTime = "space-time", Phases = "phases",
        Nodes = "nodes",
    }
}
