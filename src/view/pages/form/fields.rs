//! The fields of the form: one for each key that applies to a scenario.

use crate::Scenario;
use crate::engine::{Parameter, Tosses, Values};
use crate::scenario::choices::Change;
use crate::text::capitalised;
use serde::Serialize;

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Field {
    pub key: String,
    pub title: String,
    /// The heading that it stands under.
    pub group: String,
    pub help: String,
    /// What the field shows.
    pub value: String,
    /// What holds when the key is not given.
    pub default: String,
    /// The only values allowed or, if `free`, some to suggest.
    pub options: Vec<FieldOption>,
    pub free: bool,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct FieldOption {
    pub value: String,
    /// The value in words.
    pub title: String,
    /// The kind of change that it is, where a field can make several kinds.
    pub change: Option<String>,
}

impl Field {
    /// A box for any text. Its group and its value are filled in later.
    fn new(key: &str, title: &str, default: &str, help: &str) -> Self {
        Self {
            key: key.into(),
            title: title.into(),
            group: String::new(),
            help: help.into(),
            value: String::new(),
            default: default.into(),
            options: Vec::new(),
            free: true,
        }
    }

    fn option(mut self, value: &str, title: &str) -> Self {
        self.options.push(FieldOption { value: value.into(), title: title.into(), change: None });
        self
    }

    /// Says which kind of change the last option makes.
    fn making(mut self, change: Change) -> Self {
        if let Some(option) = self.options.last_mut() {
            option.change = Some(change.word().into());
        }
        self
    }

    /// Allows only its options.
    fn menu(self) -> Self {
        Self { free: false, ..self }
    }

    fn flag(key: &str, title: &str, default: bool, help: &str) -> Self {
        Self::new(key, title, &default.to_string(), help)
            .option("true", "Yes")
            .option("false", "No")
            .menu()
    }
}

/// Two neighbours, for examples that name nodes and a link that are there.
struct Example {
    a: String,
    b: String,
    /// How a node is named in a field.
    naming: String,
}

impl Example {
    fn of(scenario: &Scenario) -> Self {
        let setup = scenario.setup();
        let is_at_hand = setup.topology.is_at_hand();
        let near = is_at_hand.then(|| setup.topology.neighbours(0).next()).flatten().unwrap_or(0);
        let pair = scenario.by_label("starters", &format!("0,{near}"));
        let (a, b) = pair.split_once(',').unwrap_or_default();
        let naming = match a.strip_prefix('P') {
            Some(label) => format!("{a} is the node whose label is {label}."),
            None if setup.anonymous => "Nodes are numbered from 0.".into(),
            None => "A number is a place, from 0; P5 is the node whose label is 5.".into(),
        };
        Self { a: a.into(), b: b.into(), naming }
    }

    /// A name from a field, as it reads in a sentence.
    fn spoken(name: &str) -> String {
        if name.starts_with('P') { name.into() } else { format!("node {name}") }
    }
}

pub fn fields(scenario: &Scenario) -> Vec<Field> {
    let example = Example::of(scenario);
    let groups = [
        ("Algorithm", algorithm(scenario)),
        ("Start", start(scenario, &example)),
        ("Links", links(&example)),
        ("Faults and schedule", faults(scenario, &example)),
        ("Network", network(scenario)),
        ("Run", run(scenario)),
    ];
    let mut all = Vec::new();
    for (group, fields) in groups {
        for field in fields {
            let given = scenario.get(&field.key).unwrap_or(&field.default);
            let value = scenario.by_label(&field.key, given);
            all.push(Field { group: group.into(), value, ..field });
        }
    }
    all
}

fn network(scenario: &Scenario) -> Vec<Field> {
    let network_help = "As text: ring:8, torus:4x4, or a pasted list of links such as 0-1, 1-2.";
    let labels_help =
        "Type or paste a whole number for each node (clockwise, on a ring), or choose an order.";
    let mut fields = vec![
        Field::new("topology", "Network", &scenario.network(), network_help),
        Field::new("labels", "Labels", "random", labels_help)
            .option("random", "Random")
            .option("ascending", "Ascending")
            .option("descending", "Descending")
            .option("bit-reversal", "Bit-reversal"),
    ];
    if scenario.setup().spec().is_program() {
        let help = "Scrambled ports give a node no sense of direction.";
        let ports = Field::new("ports", "Ports", "usual", help);
        fields.push(ports.option("usual", "Usual").option("scrambled", "Scrambled").menu());
    }
    fields
}

fn parameter(parameter: &Parameter, scenario: &Scenario) -> Field {
    let setup = scenario.setup();
    let Parameter { key, title, help, values } = parameter;
    let with_default = |default: &str| Field::new(key, title, default, help);
    match values {
        Values::Number { default, .. } => {
            with_default(&default(setup).unwrap_or(parameter.get(&setup.parameters)).to_string())
        }
        Values::Range { default: (least, most), .. } => with_default(&format!("{least}-{most}")),
        Values::Choice(words) => {
            let add = |field: Field, word: &&str| field.option(word, &capitalised(word));
            words.iter().fold(with_default(words[0]), add).menu()
        }
        Values::Flag(default) => Field::flag(key, title, *default, help),
        Values::PerNode { .. } => with_default("none"),
        Values::Directions => with_default("random")
            .option("random", "By a coin")
            .option("c", "All clockwise")
            .option("a", "All anticlockwise"),
    }
}

fn algorithm(scenario: &Scenario) -> Vec<Field> {
    let spec = scenario.setup().spec();
    let mut fields: Vec<_> = spec.parameters.iter().map(|own| parameter(own, scenario)).collect();
    if spec.is_program() {
        let help = "What the program may not use: n, neighbours, random, timers, label or prev.";
        fields.push(
            Field::new("without", "Without", "none", help)
                .option("n", "The number of nodes")
                .option("neighbours", "The neighbours' labels")
                .option("random", "Coins")
                .option("timers", "Timers")
                .option("label", "Labels: anonymous nodes")
                .option("prev", "Sending back: a one-way ring"),
        );
    } else if scenario.given().run.algorithm.elects_min.is_none() {
        let winner = Field::new("elect", "Winner", "max", "Which label wins.");
        fields.push(winner.option("max", "Largest").option("min", "Smallest").menu());
    }
    if spec.can_announce() {
        let help = match spec.is_program() {
            true => "Whether every other node must name the leader, with lose(leader=…).",
            false => "Each winner sends a message round the ring to tell everyone.",
        };
        fields.push(Field::flag("announce", "Announcement", false, help));
    }
    fields
}

fn start(scenario: &Scenario, Example { a, b, naming }: &Example) -> Vec<Field> {
    let spec = scenario.setup().spec();
    let title = if spec.deposes { "Detectors" } else { "Starters" };
    let first = Example::spoken(a);
    let second = Example::spoken(b);
    let help = format!("The nodes that wake by themselves. {naming}");
    let mut fields = vec![
        Field::new("starters", title, "all", &help)
            .option("all", "Every node")
            .option(a, &format!("Only {first}"))
            .option(
                &format!("{a},{b}@5"),
                &format!("{}, and {second} at tick 5", capitalised(&first)),
            )
            .option("random:1", "One random node")
            .option("random:3", "Three random nodes")
            .option("random:2@1-10", "Two random nodes, at random ticks up to 10"),
    ];
    if spec.deposes {
        fields.push(
            Field::new("deposed", "Deposed leader", "best", "The leader that has failed.")
                .option("best", "The node with the best label")
                .option(a, &capitalised(&first))
                .option("none", "None"),
        );
    }
    if spec.can_elect_again {
        let help = "Nodes that hold an election, whatever their state.";
        let elections = Field::new("elections", "Further elections", "", help);
        fields.push(elections.option(&format!("{a}@30"), &format!("By {first}, at tick 30")));
    }
    fields
}

fn links(Example { a, b, .. }: &Example) -> Vec<Field> {
    let ends = format!("{}–{}", Example::spoken(a), Example::spoken(b));
    vec![
        Field::new("delay", "Delay", "unit", "The ticks that each message takes.")
            .option("unit", "1 tick")
            .option("uniform:1-3", "1 to 3 ticks, at random")
            .option("uniform:1-10", "1 to 10 ticks, at random")
            .option("15", "15 ticks"),
        Field::flag("fifo", "FIFO links", true, "Whether messages on a link keep their order."),
        Field::new("loss", "Loss", "0", "The chance that a message is lost.")
            .option("0", "None")
            .option("0.01", "1%")
            .option("0.1", "10%")
            .option("0.3", "30%"),
        Field::new("duplication", "Duplication", "0", "The chance that a message arrives twice.")
            .option("0", "None")
            .option("0.1", "10%")
            .option("0.5", "50%"),
        Field::new("slow", "Slow links", "none", "Links with a delay of their own.")
            .option("none", "None")
            .option(&format!("{a}-{b}:50"), &format!("Link {ends} takes 50 ticks")),
    ]
}

fn faults(scenario: &Scenario, Example { a, b, .. }: &Example) -> Vec<Field> {
    let first = Example::spoken(a);
    let second = Example::spoken(b);
    let faults_help = format!(
        "As text: link:{a}-{b}@3-20 cuts that link from tick 3 until 20, and crash:{b}@4 crashes a node."
    );
    let schedule_help =
        "As text: 5@7 has message 5 arrive at tick 7, 5@lost loses it, and t2@9 ends timer 2 at 9.";
    let link = format!("link {first}–{second}");
    let mut fields = vec![
        Field::new("faults", "Faults", "none", &faults_help)
            .option("none", "None")
            .option(&format!("link:{a}-{b}"), &format!("Cut {link}"))
            .making(Change::Losses)
            .option(&format!("link:{a}-{b}@3-20"), &format!("Cut {link} from tick 3 until 20"))
            .making(Change::Losses)
            .option(&format!("oneway:{a}-{b}"), &format!("Cut one way, from {first} to {second}"))
            .making(Change::Losses)
            .option(&format!("partition:{a}.{b}"), &format!("Cut {first} and {second} off"))
            .making(Change::Losses)
            .option("random:1", "Cut one random link")
            .making(Change::Losses)
            .option(&format!("crash:{b}@2"), &format!("Crash {second} at tick 2"))
            .making(Change::Crashes),
        Field::new("schedule", "Schedule", "none", schedule_help),
    ];
    if scenario.setup().spec().tosses != Tosses::None {
        let help = "Fixes the first tosses. Each counts from 0.";
        fields.push(Field::new("coins", "Coins", "none", help));
    }
    fields
}

fn run(scenario: &Scenario) -> Vec<Field> {
    let setup = scenario.setup();
    let until = setup.spec().until.map_or_else(String::new, |usual| usual(setup).to_string());
    let limit = setup.limit.to_string();
    vec![
        Field::new("seed", "Seed", "1", "Decides random labels, coins and delays."),
        Field::new("until", "Stop at", &until, "A tick, or the first leader.")
            .option("elected", "The first leader")
            .option("100", "Tick 100")
            .option("1000", "Tick 1,000"),
        Field::new(
            "limit",
            "Message limit",
            &limit,
            "The run stops, and says so, after this many.",
        ),
    ]
}
