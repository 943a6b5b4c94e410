// What a node can use, in a line each. The editor suggests these, and Write lists them.

/** A name, what follows it in a program, and what it means. */
export type Entry = readonly [name: string, rest: string, meaning: string];

export const HANDLERS: Entry[] = [
  ["__init__", "(self)", "Gives your fields their first values."],
  ["on_start", "(self)", "Runs once: on waking, or just before the first message."],
  ["on_message", "(self, port, message)", "A message arrives by this port."],
  ["on_timer", "(self, name)", "A timer expires."],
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
  ["weight", "(port)", "The weight of the link at a port."],
  ["set_timer", "(ticks, name=None)", "Calls on_timer(name) after this many ticks."],
  ["cancel_timer", "(name=None)", "Stops that timer."],
];

export const DECLARATIONS: Entry[] = [
  ["elects", ' = "max"', 'Who must win: "max", "min" or "any".'],
  ["timing", ' = "asynchronous"', 'When Break lets timers expire: also "timely" or "rounds".'],
  ["stable", ' = ["term"]', "The fields that survive a crash."],
];
