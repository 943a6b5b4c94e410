//! The keys that an author may set for each kind of exercise, as a form offers them.

use serde::Serialize;

/// How a key's value is given.
#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Control {
    /// Typed. Any choices are suggestions.
    Line,
    One,
    Several,
    /// All nodes, or some at random, with a range of wake times.
    Starters,
    /// Nodes, each with a tick.
    Wakes,
    /// Source, in the editor.
    Python,
}

/// A key that only one kind of exercise has.
#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct KindOption {
    pub key: &'static str,
    pub title: &'static str,
    pub help: &'static str,
    pub default: &'static str,
    pub control: Control,
    pub choices: &'static [KindChoice],
}

#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct KindChoice {
    pub value: &'static str,
    pub title: &'static str,
}

const fn choice(value: &'static str, title: &'static str) -> KindChoice {
    KindChoice { value, title }
}

/// Each title completes "You may …".
pub const ALLOW: KindOption = KindOption {
    key: "allow",
    title: "Students may",
    help: "All else must stay as it is. Cutting a link breaks most algorithms, so allow little.",
    default: "labels,repeats,starters,delays,fifo,losses,crashes,duplicates",
    control: Control::Several,
    choices: &[
        choice("labels", "rearrange the labels"),
        choice("repeats", "give several nodes the same label"),
        choice("starters", "choose who starts and when"),
        choice("delays", "delay messages and timers"),
        choice("fifo", "let messages overtake each other"),
        choice("losses", "cut links or lose messages"),
        choice("crashes", "crash nodes"),
        choice("duplicates", "make messages arrive twice"),
        choice("settings", "change the algorithm's own settings"),
    ],
};

pub const BREAK: &[KindOption] = &[
    ALLOW,
    KindOption {
        key: "violate",
        title: "What must fail",
        help: "Safety fails if there are two leaders, or the wrong one.",
        default: "any",
        control: Control::One,
        choices: &[choice("any", "safety or liveness"), choice("safety", "safety")],
    },
];

const WITHOUT: KindOption = KindOption {
    key: "without",
    title: "It may not use",
    help: "A run in which the program uses one of these fails.",
    default: "none",
    control: Control::Several,
    choices: &[
        choice("n", "self.n"),
        choice("neighbours", "self.neighbours"),
        choice("random", "random"),
        choice("timers", "timers"),
        choice("label", "self.label (anonymous nodes)"),
        choice("prev", "PREV (a one-way ring)"),
    ],
};

pub const PROGRAM: &[KindOption] = &[
    KindOption {
        key: "elect",
        title: "Who must win",
        help: "This takes the place of the program's own elects.",
        default: "max",
        control: Control::One,
        choices: &[
            choice("max", "the largest label"),
            choice("min", "the smallest label"),
            choice("any", "any one node"),
            choice("none", "whoever the tests say"),
        ],
    },
    KindOption {
        key: "k",
        title: "Leaders",
        help: "The program reads this as self.k.",
        default: "1",
        control: Control::Line,
        choices: &[],
    },
    KindOption {
        key: "bound",
        title: "Most messages",
        help: "A formula in n and m (the links), like 2n lg n + 2n. It must hold from 2 nodes on.",
        default: "",
        control: Control::Line,
        choices: &[],
    },
    KindOption {
        key: "ports",
        title: "Ports",
        help: "Scrambled ports take the compass from a torus, and the direction from a ring.",
        default: "usual",
        control: Control::One,
        choices: &[
            choice("usual", "have a sense of direction"),
            choice("scrambled", "are numbered at random"),
        ],
    },
    KindOption {
        key: "timing",
        title: "Timers expire",
        help: "This takes the place of the program's own timing.",
        default: "asynchronous",
        control: Control::One,
        choices: &[
            choice("asynchronous", "at any moment"),
            choice("timely", "after their ticks, with the delay that is shown"),
            choice("rounds", "in lock-step rounds"),
        ],
    },
    KindOption {
        key: "terms",
        title: "Terms",
        help: "With a number here, leaders have terms and must be replaced when they fail. Every schedule is tried for so many terms.",
        default: "",
        control: Control::Line,
        choices: &[],
    },
    WITHOUT,
    KindOption {
        key: "starters",
        title: "Starters",
        help: "The other nodes wake when their first message arrives.",
        default: "all",
        control: Control::Starters,
        choices: &[],
    },
    KindOption {
        key: "elections",
        title: "Further elections",
        help: "Each calls that node's on_election().",
        default: "",
        control: Control::Wakes,
        choices: &[],
    },
    KindOption {
        key: "tests",
        title: "Tests",
        help: "Students see these, and can run them.",
        default: "",
        control: Control::Python,
        choices: &[],
    },
    KindOption {
        key: "hidden",
        title: "Hidden tests",
        help: "These are only in your sheet file, and in nothing that is handed out.",
        default: "",
        control: Control::Python,
        choices: &[],
    },
];

/// Each title is the prompt of a question that has none.
pub const ASK_VALUE: KindOption = KindOption {
    key: "ask",
    title: "The answer, in Python",
    help: "net is the student's own run, at its end. {P1} is their smallest label, {P2} the next, and so on.",
    default: "",
    control: Control::Line,
    choices: &[
        choice("net.time", "How many ticks does the election take?"),
        choice("net.messages", "How many messages are sent in all?"),
        choice("net.by_kind", "How many messages of each kind are sent?"),
        choice("net.leader", "Which node leads in the end?"),
        choice("set(net.leaders)", "Which nodes lead in the end?"),
        choice("net.ok", "Does the election succeed?"),
        choice("net.node({P3}).term", "Which term is {P3} in, in the end?"),
        choice("net.node({P3}).fields[\"vote\"]", "Whom does {P3} vote for, in its last term?"),
    ],
};

pub const VALUE: &[KindOption] = &[ASK_VALUE];

/// Each title is the prompt of a question that has none.
pub const ASK_FORMULA: KindOption = KindOption {
    key: "ask",
    title: "What the formula gives, in Python",
    help: "net is the run on n nodes, at its end.",
    default: "net.messages",
    control: Control::Line,
    choices: &[
        choice("net.messages", "How many messages are sent on n nodes? Give a formula in n."),
        choice(
            "net.time",
            "How many ticks does the election take on n nodes? Give a formula in n.",
        ),
    ],
};

pub const FORMULA: &[KindOption] = &[
    KindOption {
        key: "labels",
        title: "The labels are",
        help: "They have this order at every size.",
        default: "random",
        control: Control::One,
        choices: &[
            choice("descending", "descending"),
            choice("ascending", "ascending"),
            choice("bit-reversal", "in bit-reversal order"),
            choice("random", "in any order"),
        ],
    },
    ASK_FORMULA,
    KindOption {
        key: "sizes",
        title: "Sizes",
        help: "The numbers of nodes at which the formula must be exact. Students are told them.",
        default: "",
        control: Control::Line,
        choices: &[
            choice("", "The usual sizes"),
            choice("4,8,16,32,64", "Powers of two"),
            choice("3,5,7,9,11,21", "Odd sizes"),
            choice("4,6,8,10,12,20", "Even sizes"),
        ],
    },
];
