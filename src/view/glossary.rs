//! What each term and symbol means. The page explains them on hover, tap or focus.

pub struct Term {
    /// Its heading, and then its other forms. A plural in -s needs no listing.
    pub forms: &'static [&'static str],
    pub meaning: &'static str,
}

const fn term(forms: &'static [&'static str], meaning: &'static str) -> Term {
    Term { forms, meaning }
}

/// The heading of the entry that explains a name such as `P8`.
pub const NODE_NAME: &str = "node name";

pub const TERMS: &[Term] = &[
    term(&[NODE_NAME], "P and a label: P8 is the node that shows 8."),
    term(
        &["node"],
        "One computer. It cannot see the others. Other books say process or processor.",
    ),
    term(&["label"], "The number that a node is given. P8 is the node whose label is 8."),
    term(&["link"], "A connection between two nodes. Messages travel only along links."),
    term(&["leader"], "The node that wins the election. There must be exactly one."),
    term(
        &["message"],
        "What a node sends to a neighbour. We measure an election by counting them.",
    ),
    term(&["ring"], "A network in which the nodes form a circle, each linked to the next."),
    term(&["neighbour"], "A node at the other end of one of your links."),
    term(&["tick"], "One step of the simulator's clock. A message takes one tick or more."),
    term(
        &["phase"],
        "One part of an election. Each algorithm keeps its paper's word: phase, round, stage or step.",
    ),
    term(&["asleep"], "Has not yet taken part. A node wakes by itself, or on its first message."),
    term(
        &["place"],
        "Where a node is in the network, counted from 0. On a ring it goes clockwise.",
    ),
    term(&["term"], "A numbered period that begins with an election. It has at most one leader."),
    term(&["candidate"], "A node that may still become the leader. Other books say active."),
    term(
        &["defeated"],
        "Out of the contest, though it may still pass messages on. Other books say passive.",
    ),
    term(
        &["follower"],
        "A node that is neither a candidate nor the leader, and waits to hear one.",
    ),
    term(
        &["starter"],
        "A node that wakes by itself, without a message. Other books say initiator.",
    ),
    term(&["detector"], "A node that notices by itself that the old leader has failed."),
    term(&["deposed"], "The old leader, whose failure starts the election. It cannot win again."),
    term(&["anonymous"], "Without labels, so that all the nodes begin exactly alike."),
    term(&["unit delays"], "Every message takes exactly one tick to cross a link."),
    term(&["FIFO"], "First in, first out: messages on a link arrive in the order they were sent."),
    term(&["announcement"], "Messages that tell every other node who has won."),
    term(&["hop"], "One message crossing one link."),
    term(&["time-out"], "How long a node waits for a message before it acts without it."),
    term(&["heartbeat"], "A message that is sent again and again, to show that its sender is up."),
    term(&["acknowledgement"], "A reply that says only that a message has arrived."),
    term(&["detour"], "Another route to a neighbour, round a link that is down."),
    term(&["majority"], "More than half of all the nodes. Any two majorities share a node."),
    term(&["split vote"], "A term in which no candidate gets a majority, so nobody wins it."),
    term(
        &["partition"],
        "A failure that splits the network into parts that cannot reach each other.",
    ),
    term(&["diameter"], "The number of hops between the two nodes that are farthest apart."),
    term(
        &["hypercube"],
        "A network whose nodes have binary addresses. Two are linked if they differ in one bit.",
    ),
    term(&["dimension"], "In a hypercube, the links that change one particular bit of an address."),
    term(&["torus", "tori"], "A grid in which each row and each column is closed into a ring."),
    term(&["complete graph"], "A network in which every two nodes are linked."),
    term(&["minimum spanning tree"], "The links of least total weight that connect all the nodes."),
    term(
        &["synchronous", "lock-step"],
        "All nodes share a clock, and every message takes one tick.",
    ),
    term(&["asynchronous"], "A message may take any time, so a node learns nothing from waiting."),
    term(
        &["adversary"],
        "An imagined opponent that chooses the delays and faults, to do most harm.",
    ),
    term(&["schedule"], "The times at which the messages arrive and the timers expire."),
    term(&["safety"], "Nothing bad ever happens, such as two leaders at once."),
    term(&["liveness"], "Something good happens in the end: a leader is elected."),
    term(&["counterexample"], "One run that shows a claim to be false."),
    term(&["best case"], "The fewest messages that any order of the labels can cost."),
    term(&["worst case"], "The most messages that any order of the labels can cost."),
    term(&["variance"], "How widely counts spread: the mean squared distance from their mean."),
    term(
        &["bit-reversal"],
        "An order that spreads the large labels evenly: 1, 5, 3, 7, 2, 6, 4, 8.",
    ),
    term(&["trial"], "One run of an experiment, with its own random labels, delays and coins."),
    term(
        &["confidence interval"],
        "A range, worked out from the trials, that holds the true mean in 95 experiments of 100.",
    ),
    term(&["seed"], "A number that decides every random choice. The same seed gives the same run."),
];

/// Symbols that mean the same in every formula.
pub const SYMBOLS: &[(&str, &str)] = &[
    ("n", "The number of nodes."),
    ("N", "The number of nodes."),
    ("k", "The number of leaders to elect."),
    ("links", "The number of links."),
    ("Hₙ", "The harmonic number $1 + 1/2 + … + 1/n$, which is about $ln n + 0.58$."),
    ("Hₖ", "The harmonic number $1 + 1/2 + … + 1/k$."),
    ("H(⌊n/2⌋)", "The harmonic number $1 + 1/2 + … + 1/⌊n/2⌋$."),
    ("Rₙ", "The most rounds that $n$ candidates can last, which is about $1.44 lg n$."),
    ("Pₛ", "The chance of a split vote, in which nobody wins the term."),
    ("π", "The number 3.14159…"),
    ("Σ V(Rᵢ)", "The sum, over the labels, of the variance of the distance that each travels."),
    ("Σ P(h)", "The mean number of hops of a label: the sum of its chances of making each hop."),
    ("lg", "The logarithm to base 2: how often a number can be halved before it reaches 1."),
    ("log", "A logarithm. Doubling a number adds only a constant to it."),
    ("ln", "The natural logarithm, to base 2.718…"),
    ("⌊ ⌋", "Rounded down."),
    ("⌈ ⌉", "Rounded up."),
    ("O", "Grows no faster than this, apart from a constant factor."),
    ("Θ", "Grows as fast as this, apart from a constant factor."),
    ("Ω", "Grows at least as fast as this, apart from a constant factor."),
];

/// Letters that have these meanings in the algorithms' own formulas, and are free elsewhere.
pub const LETTERS: &[(&str, &str)] = &[
    ("d", "The diameter that the nodes are told."),
    ("F", "The number of links that fail."),
    ("v", "The smallest label."),
    ("s", "The number of nodes that are up."),
    ("δ", "The delay of a message, in ticks."),
    ("t", "The shortest time-out."),
    ("r", "The longest time-out minus the shortest."),
];

pub fn find(word: &str) -> Option<&'static Term> {
    let is = |form: &&str| {
        form.eq_ignore_ascii_case(word)
            || word.strip_suffix('s').is_some_and(|one| form.eq_ignore_ascii_case(one))
    };
    TERMS.iter().find(|term| term.forms.iter().any(is))
}

pub fn symbol(name: &str) -> Option<&'static str> {
    SYMBOLS.iter().chain(LETTERS).find(|&&(symbol, _)| symbol == name).map(|&(_, meaning)| meaning)
}
