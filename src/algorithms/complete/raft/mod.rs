//! The election of Raft (Ongaro and Ousterhout 2014), with Pre-Vote and CheckQuorum (Ongaro 2014).
//! It has no log.
//!
//! Time is divided into terms. A node that hears no leader starts a new term and asks for votes.
//! Each node has one vote in a term, so at most one candidate gets a majority. Random time-outs
//! make it likely that one does. Labels are only names: any node may win.
//!
//! The term and the vote survive a crash. Messages may be lost, duplicated or reordered. A leader
//! that is cut off goes on leading its old term, which does no harm.

mod assumptions;
mod notes;

use crate::author::*;
use smallvec::SmallVec;
use std::ops::RangeInclusive;

const WAIT: Rule = rule(
    "Wait",
    "On waking, and after a crash, be a _follower_ and draw a random _time-out_.",
    "{node} draws a time-out",
);
const ASK_FIRST: Rule = rule(
    "Pre-Vote",
    "On a _time-out_, first ask whether the others would vote for you.",
    "{node} has heard no leader, and asks whether it could win",
)
.when(|config| PREVOTE.get(&config.parameters) == 1);
const ADVISE: Rule = rule(
    "Advise",
    "Answer yes to a Pre-Vote for a later term, unless you have lately heard a leader.",
    "{node} answers the Pre-Vote of {from}",
)
.when(|config| PREVOTE.get(&config.parameters) == 1);
const STAND: Rule = rule(
    "Stand",
    "On a _time-out_, start the next term, vote for yourself and ask for votes.",
    "{node} starts a new term, and asks for votes",
);
const STEP_DOWN: Rule = rule(
    "Catch up",
    "On any message from a later term, enter that term as a _follower_ with no vote.",
    "{node} learns of a later term from {from}",
);
const GRANT: Rule = rule(
    "Vote",
    "Vote for the first _candidate_ that asks in your term, and draw a new _time-out_.",
    "{node} votes for {from}",
);
const REFUSE: Rule = rule(
    "Refuse",
    "Refuse any other _candidate_, and any leader of an earlier term.",
    "{node} refuses {from}",
);
const COUNT: Rule = rule(
    "Count",
    "Count each node's answer once, and only while you are asking for it.",
    "{node} gets an answer from {from}",
);
const WIN: Rule = rule(
    "Win",
    "With the votes of a _majority_ of all nodes, you lead this term.",
    "{node} has a majority, and leads",
);
const BEAT: Rule = rule(
    "Heartbeat",
    "As leader, send everyone a _heartbeat_, at once and then regularly.",
    "{node} sends heartbeats",
);
const FOLLOW: Rule = rule(
    "Follow",
    "On a _heartbeat_ of your term, follow its sender, draw a new _time-out_ and reply.",
    "{node} hears its leader, {from}",
);

const CHECK_QUORUM: Rule = rule(
    "CheckQuorum",
    "As leader, step down if no majority has replied for the longest time-out.",
    "{node} counts the nodes that have replied lately",
)
.when(|config| CHECKQUORUM.get(&config.parameters) == 1);

const TIMEOUT: Parameter = Parameter {
    key: "timeout",
    title: "Time-out",
    help: "Each time-out is drawn from this range of ticks, such as 150-300.",
    values: Values::Range { min: 1, max: 100_000_000, default: (150, 300) },
};
const TIMEOUTS: Parameter = Parameter {
    key: "timeouts",
    title: "Fixed time-outs",
    help: "P1:150,P2:180 gives those nodes these time-outs. Any other node draws its own.",
    values: Values::PerNode { min: 1, max: 100_000_000 },
};
const HEARTBEAT: Parameter = Parameter {
    key: "heartbeat",
    title: "Heartbeat",
    help: "Ticks between heartbeats; by default, a third of the shortest time-out.",
    values: Values::Number {
        min: 1,
        max: |_| 100_000_000,
        default: |config| Ok((assumptions::timeouts(config).0 / 3).max(1)),
    },
};
const PREVOTE: Parameter = Parameter {
    key: "prevote",
    title: "Pre-Vote",
    help: "A node starts a new term only if a majority says that it would vote for it.",
    values: Values::Flag(false),
};
const CHECKQUORUM: Parameter = Parameter {
    key: "checkquorum",
    title: "CheckQuorum",
    help: "A leader that has not heard a majority for a time-out steps down.",
    values: Values::Flag(false),
};
const FORGET: Parameter = Parameter {
    key: "forget",
    title: "Forget the vote",
    help: "A node that crashes forgets its vote. Raft forbids this: see why.",
    values: Values::Flag(false),
};

const SPEC: Spec = Spec {
    id: "raft",
    name: "Raft",
    citation: "Ongaro and Ousterhout 2014; Ongaro 2014",
    summary: "A node that hears no leader asks for votes, and a _majority_ makes it leader for a term.",
    timing: Timing::Asynchronous,
    has_terms: true,
    tolerates_duplicates: true,
    until: Some(assumptions::until),
    assumptions: assumptions::ASSUMPTIONS,
    guarantee: |_| Guarantee { winner: Winner::Anyone, majority: true, ..Guarantee::BEST },
    parameters: &[TIMEOUT, TIMEOUTS, HEARTBEAT, PREVOTE, CHECKQUORUM, FORGET],
    bits: |_, _, _| 1,
    kinds: &[
        Kind::new("request", Look::Election),
        Kind::new("vote", Look::Reply),
        Kind::new("heartbeat", Look::Leader),
        Kind::new("reply", Look::Reply),
        Kind::new("pre-vote", Look::Detour),
        Kind::new("pre-vote answer", Look::Reply),
    ],
    rules: &[
        &WAIT,
        &ASK_FIRST,
        &ADVISE,
        &STAND,
        &STEP_DOWN,
        &GRANT,
        &REFUSE,
        &COUNT,
        &WIN,
        &BEAT,
        &FOLLOW,
        &CHECK_QUORUM,
    ],
    notes: notes::NOTES,
    ..Spec::on(Family::Complete)
};

/// In the order of the kinds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Call {
    Request,
    Vote,
    Heartbeat,
    Reply,
    PreVote,
    PreVoteAnswer,
}

#[derive(Clone, Copy, Hash)]
pub struct Rpc {
    call: Call,
    /// The sender's term. A Pre-Vote, and a yes to it, have the term that is proposed.
    term: u32,
    sender: Label,
    yes: bool,
}

impl Message for Rpc {
    fn tag(&self) -> Tag {
        match self.call {
            Call::Request | Call::PreVote | Call::Heartbeat => Tag::Number(self.term.into()),
            Call::Reply if self.yes => Tag::Word("ok"),
            _ => Tag::Word(if self.yes { "yes" } else { "no" }),
        }
    }

    fn kind(&self) -> usize {
        self.call as usize
    }

    fn varying_bits(&self, widths: Widths) -> u64 {
        Widths::of_integer(self.term.into()).max(widths.number).into()
    }

    fn describe(&self, fields: &mut Fields) {
        fields.number("term", self.term);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum State {
    Asleep,
    Follower,
    PreCandidate,
    Candidate,
    Leader,
}

/// The election's time-out or, for a leader, its next heartbeat.
const CLOCK: Timer = Timer::slot(0);
/// With Pre-Vote: runs for as long as a leader counts as lately heard.
const LEASE: Timer = Timer::slot(1);
/// With CheckQuorum: the leader's next count of its followers.
const QUORUM: Timer = Timer::slot(2);
/// In place of a port, for a node's vote for itself.
const ITSELF: Port = Port::MAX;

#[derive(Clone, Hash)]
pub struct Node {
    term: u32,
    /// The port and the label of the candidate that has this term's vote.
    vote: Option<(Port, Label)>,
    state: State,
    /// This term's leader, once it is heard.
    leader: Option<Label>,
    heard_lately: bool,
    /// The ports that have said yes, in order. For a leader, those that have replied lately.
    supporters: SmallVec<[Port; 4]>,
}

pub struct Raft {
    timeout: RangeInclusive<Tick>,
    /// Of any node.
    shortest_timeout: Tick,
    heartbeat: Tick,
    prevote: bool,
    checks_quorum: bool,
    forgets: bool,
}

impl Protocol for Raft {
    type Node = Node;
    type Message = Rpc;
    type Wiring = Complete;
    const SPEC: Spec = SPEC;

    fn init(&self, _: Knowledge<Self>) -> Node {
        Node::with(0, None, State::Asleep)
    }

    fn wake(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        cx.rule(&WAIT);
        me.state = State::Follower;
        self.draw_timeout(cx);
    }

    fn timeout(&self, me: &mut Node, timer: Timer, cx: &mut impl Context<Self>) {
        match me.state {
            _ if timer == LEASE => me.heard_lately = false,
            State::Leader if timer == QUORUM => self.check_quorum(me, cx),
            // The count is left over from a term that the node no longer leads.
            _ if timer == QUORUM => {}
            State::Leader => self.send_heartbeats(me, cx),
            _ if self.prevote => {
                cx.rule(&ASK_FIRST);
                self.ask(me, State::PreCandidate, cx);
            }
            _ => self.stand(me, cx),
        }
    }

    fn receive(&self, me: &mut Node, from: Port, rpc: Rpc, cx: &mut impl Context<Self>) {
        if me.state == State::Asleep {
            self.wake(me, cx);
        }
        let only_proposed = rpc.call == Call::PreVote || rpc.call == Call::PreVoteAnswer && rpc.yes;
        if rpc.term > me.term && !only_proposed {
            cx.rule(&STEP_DOWN);
            if me.state == State::Leader {
                self.draw_timeout(cx);
            }
            *me = Node {
                heard_lately: me.heard_lately,
                ..Node::with(rpc.term, None, State::Follower)
            };
        }
        let (call, yes) = match rpc.call {
            Call::PreVote => {
                cx.rule(&ADVISE);
                let would = rpc.term > me.term && !me.heard_lately && me.state != State::Leader;
                (Call::PreVoteAnswer, would)
            }
            Call::Request if rpc.term == me.term && me.vote.is_none_or(|vote| vote.0 == from) => {
                cx.rule(&GRANT);
                me.vote = Some((from, rpc.sender));
                self.follow(me, cx);
                (Call::Vote, true)
            }
            Call::Heartbeat if rpc.term == me.term => {
                cx.rule(&FOLLOW);
                me.leader = Some(rpc.sender);
                me.heard_lately = self.prevote;
                self.follow(me, cx);
                if self.prevote {
                    cx.set_timer(LEASE, self.shortest_timeout);
                }
                (Call::Reply, true)
            }
            Call::Request | Call::Heartbeat => {
                cx.rule(&REFUSE);
                (if rpc.call == Call::Request { Call::Vote } else { Call::Reply }, false)
            }
            Call::Vote | Call::PreVoteAnswer => return self.count(me, from, rpc, cx),
            Call::Reply => {
                if self.checks_quorum && me.state == State::Leader && rpc.term == me.term {
                    me.add_supporter(from);
                }
                return;
            }
        };
        let term = if call == Call::PreVoteAnswer && yes { rpc.term } else { me.term };
        cx.send(from, Rpc { call, term, sender: cx.knows().label(), yes });
    }

    fn recover(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        *me = Node::with(me.term, me.vote.filter(|_| !self.forgets), State::Asleep);
        cx.cancel_timer(LEASE.slot);
        self.wake(me, cx);
    }

    fn status(&self, me: &Node) -> Status {
        let role = match me.state {
            State::Asleep => Role::Asleep,
            State::Follower => Role::Defeated,
            State::PreCandidate | State::Candidate => Role::Candidate,
            State::Leader => Role::Leader,
        };
        Status {
            term: Some(me.term.into()),
            belief: me.leader.map_or(Belief::Nobody, Belief::label),
            carries: me.vote.map_or(Tag::Blank, |vote| Tag::Label(vote.1)),
            ..Status::of(role)
        }
    }

    fn describe(&self, me: &Node, fields: &mut Fields) {
        fields.label("vote", me.vote.map_or(Label::NONE, |vote| vote.1));
        let with_itself = me.supporters.len() as u32 + 1;
        match me.state {
            State::PreCandidate => _ = fields.number("would vote for it", with_itself),
            State::Candidate => _ = fields.number("votes", with_itself),
            _ => {}
        }
    }
}

impl Node {
    fn with(term: u32, vote: Option<(Port, Label)>, state: State) -> Self {
        Self { term, vote, state, leader: None, heard_lately: false, supporters: SmallVec::new() }
    }

    /// Says whether the port is new.
    fn add_supporter(&mut self, port: Port) -> bool {
        let Err(at) = self.supporters.binary_search(&port) else { return false };
        self.supporters.insert(at, port);
        true
    }

    /// A node supports itself.
    fn has_majority(&self, degree: u32) -> bool {
        2 * (self.supporters.len() as u32 + 1) > degree + 1
    }
}

impl Raft {
    pub fn new(parameters: &Parameters) -> Self {
        let (shortest, longest) = TIMEOUT.range(parameters);
        let fixed = Some(TIMEOUTS.get(parameters)).filter(|&ticks| ticks > 0);
        Self {
            timeout: shortest.into()..=longest.into(),
            shortest_timeout: fixed.unwrap_or(shortest).min(shortest).into(),
            heartbeat: HEARTBEAT.get(parameters).into(),
            prevote: PREVOTE.get(parameters) == 1,
            checks_quorum: CHECKQUORUM.get(parameters) == 1,
            forgets: FORGET.get(parameters) == 1,
        }
    }

    fn draw_timeout(&self, cx: &mut impl Context<Self>) {
        cx.set_timer_within(CLOCK, self.timeouts(cx));
    }

    /// The range that this node draws its time-outs from.
    fn timeouts(&self, cx: &impl Context<Self>) -> RangeInclusive<Tick> {
        match cx.knows().own_setting() {
            Some(fixed) => fixed.into()..=fixed.into(),
            None => self.timeout.clone(),
        }
    }

    fn follow(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        me.state = State::Follower;
        me.supporters.clear();
        self.draw_timeout(cx);
    }

    fn stand(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        cx.rule(&STAND);
        me.term = me.term.saturating_add(1);
        me.vote = Some((ITSELF, cx.knows().label()));
        self.ask(me, State::Candidate, cx);
    }

    /// Asks everyone for a vote, or for a Pre-Vote.
    fn ask(&self, me: &mut Node, state: State, cx: &mut impl Context<Self>) {
        *me = Node::with(me.term, me.vote, state);
        self.draw_timeout(cx);
        match state {
            State::Candidate => broadcast(Call::Request, me.term, cx),
            _ => broadcast(Call::PreVote, me.term.saturating_add(1), cx),
        }
        self.act_on_majority(me, cx);
    }

    fn count(&self, me: &mut Node, from: Port, answer: Rpc, cx: &mut impl Context<Self>) {
        cx.rule(&COUNT);
        let awaited = match me.state {
            State::Candidate => Some((Call::Vote, me.term)),
            State::PreCandidate => Some((Call::PreVoteAnswer, me.term.saturating_add(1))),
            _ => None,
        };
        if answer.yes && awaited == Some((answer.call, answer.term)) && me.add_supporter(from) {
            self.act_on_majority(me, cx);
        }
    }

    fn act_on_majority(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        if !me.has_majority(cx.knows().degree()) {
            return;
        } else if me.state == State::PreCandidate {
            return self.stand(me, cx);
        }
        cx.rule(&WIN);
        *me = Node {
            leader: Some(cx.knows().label()),
            ..Node::with(me.term, me.vote, State::Leader)
        };
        self.send_heartbeats(me, cx);
        if self.checks_quorum && cx.knows().degree() > 0 {
            cx.set_timer(QUORUM, *self.timeouts(cx).end());
        }
    }

    fn check_quorum(&self, me: &mut Node, cx: &mut impl Context<Self>) {
        cx.rule(&CHECK_QUORUM);
        if me.has_majority(cx.knows().degree()) {
            me.supporters.clear();
            cx.set_timer(QUORUM, *self.timeouts(cx).end());
        } else {
            me.leader = None;
            self.follow(me, cx);
        }
    }

    fn send_heartbeats(&self, me: &Node, cx: &mut impl Context<Self>) {
        if cx.knows().degree() == 0 {
            return cx.cancel_timer(CLOCK.slot);
        }
        cx.rule(&BEAT);
        broadcast(Call::Heartbeat, me.term, cx);
        cx.set_timer(CLOCK, self.heartbeat);
    }
}

fn broadcast(call: Call, term: u32, cx: &mut impl Context<Raft>) {
    let rpc = Rpc { call, term, sender: cx.knows().label(), yes: false };
    for port in 0..cx.knows().degree() {
        cx.send(port, rpc);
    }
}
