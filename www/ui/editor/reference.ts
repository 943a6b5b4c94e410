// What a node can use, in a line each. The editor suggests these, and Write lists them.

/** A name, what follows it in a program, and what it means. */
export type Entry = readonly [name: string, rest: string, meaning: string];

export const HANDLERS: Entry[] = [
  ["__init__", "(self)", "Gives your fields their first values."],
  ["on_start", "(self)", "Runs once: on waking, or just before the first message."],
  ["on_message", "(self, port, message)", "A message arrives by this port."],
  ["on_timer", "(self, name)", "A timer expires."],
  ["on_election", "(self)", "The node is told to hold another election."],
  ["on_recover", "(self)", "The node is back from a crash."],
];

export const MEMBERS: Entry[] = [
  ["send", "(port, message)", "Sends a copy of any value. On a ring, the ports are NEXT and PREV."],
  ["win", "()", "Makes this node the leader."],
  ["lose", "(leader=None)", "Says that it is not the leader, and may name the leader's label."],
  ["label", "", "This node's label, an integer."],
  ["ports", "", "Its ports: range(number of links)."],
  ["starter", "", "True if it woke by itself."],
  ["n", "", "The number of nodes. Using it is an assumption."],
  ["neighbours", "", "Its neighbours' labels, by port. Using them is an assumption."],
  ["k", "", "How many leaders are wanted."],
  [
    "enter_phase",
    "(label=None)",
    "Says that this node, or the label that it carries, competes in the next phase.",
  ],
  ["weight", "(port)", "The weight of the link at a port."],
  ["set_timer", "(ticks, name=None)", "Calls on_timer(name) after this many ticks."],
  ["cancel_timer", "(name=None)", "Stops that timer."],
];

export const DECLARATIONS: Entry[] = [
  ["elects", ' = "max"', 'Who must win: "max", "min" or "any".'],
  ["timing", ' = "asynchronous"', 'When Break lets timers expire: also "timely" or "rounds".'],
  ["stable", ' = ["term"]', "The fields that survive a crash."],
];

/** Whether a source is a file of tests, and not a program. */
export const isTests = (source: string): boolean => /^(from|import) hustings\.testing\b/m.test(source);

export const TESTING: Entry[] = [
  ["test", "(points=1)", "Marks a function as a test. Its docstring is its title."],
  ["run", "(**keys)", "Runs the program to its end, with these keys over the question's."],
  ["start", "(**keys)", "The same network, paused at its start."],
  ["check", "(**keys)", "Asks the judge, which tries many networks, labels and delays."],
];

/** Of a network, a node or a check. */
export const TESTING_MEMBERS: Entry[] = [
  ["ok", "", "Network: the election has kept all its promises."],
  ["safe", "", "Network: nothing has gone wrong so far."],
  ["messages", "", "Network: the messages sent."],
  ["bits", "", "Network: the bits sent."],
  ["time", "", "Network: the tick of the last delivery."],
  ["now", "", "Network: the current tick."],
  ["by_kind", "", "Network: a dict with the messages of each kind."],
  ["leader", "", "Network: the leader of the latest term, or None. Node: the leader that it names."],
  ["leaders", "", "Network: every node that claims to lead."],
  ["nodes", "", "Network: all its nodes."],
  ["node", "(label)", "Network: the node with this label."],
  ["wait", "(ticks)", "Network: lets this much time pass."],
  ["crash", "(node)", "Network: crashes a node."],
  ["recover", "(node)", "Network: brings a crashed node back."],
  ["disconnect", "(*nodes)", "Network: cuts every link of each node."],
  ["connect", "(*nodes)", "Network: mends the links of each node."],
  ["cut", "(a, b)", "Network: cuts one link."],
  ["mend", "(a, b)", "Network: mends one link."],
  ["elect", "(node)", "Network: calls that node's on_election()."],
  ["label", "", "Node: its label."],
  ["role", "", "Node: asleep, candidate, defeated, follower, leader or crashed."],
  ["term", "", "Node: its term."],
  ["starter", "", "Node: True if it woke by itself."],
  ["neighbours", "", "Node: its neighbours, by port."],
  ["fields", "", "Node: a dict with a copy of its own fields."],
  ["holds", "", "Check: the judge has found no fault."],
  ["reason", "", "Check: what the judge has found."],
];

/** The usual arguments of `run`, `start` and `check`, each with an example. */
export const TESTING_KEYS: Entry[] = [
  ["topology", '="ring:8"', "The network."],
  ["labels", "=[3, 1, 2]", 'The labels in order, or "ascending" or "descending".'],
  ["seed", "=2", "Decides random labels, coins and delays."],
  ["starters", '="random:2@1-10"', "Who starts, and when."],
  ["delay", '="1-10"', "Ticks for each message."],
  ["fifo", "=False", "Whether messages on a link keep their order."],
  ["faults", '="crash:P3@5"', "Crashes and cut links."],
  ["loss", "=0.1", "The chance that a message is lost."],
  ["duplication", "=0.1", "The chance that a message arrives twice."],
  ["elections", '="P1@100"', "Further elections."],
  ["until", "=1000", "The tick at which the run stops."],
  ["algorithm", '="franklin"', "Runs a built-in algorithm, to compare with."],
  ["program", "=source", "Runs another program, to compare with."],
  ["bound", '="2n lg n + 2n"', "For check: the most messages."],
];
