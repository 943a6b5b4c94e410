//! What a test can read of a network and of its nodes.

use super::request::{Answer, NodeQuestion, Question, misuse};
use crate::engine::network::ports::Ports;
use crate::engine::network::wiring::{AnyWiring, Wiring};
use crate::engine::{Belief, Fields, Kind, Label, NodeId, Role, Run, Tick};
use crate::program::inspect;
use hustings_python::Data;
use std::cmp::Reverse;

/// What one reading may cost. Some look at every node.
pub fn work(run: &dyn Run) -> u64 {
    20 + u64::from(run.setup().nodes()) / 8
}

/// `now` is the first tick that has not been run, if the network is paused.
pub fn answer(run: &dyn Run, now: Option<Tick>, question: Question) -> Answer {
    let reader = Reader { run, now };
    let setup = run.setup();
    Ok(match question {
        Question::Messages => count(run.messages()),
        Question::Bits => count(run.counts().bits(setup)),
        Question::Time => count(run.counts().time),
        Question::Now => count(now.unwrap_or(run.now())),
        Question::ByKind => {
            let entry =
                |(kind, sent): (&Kind, u64)| (Data::Text(kind.name.to_string()), count(sent));
            Data::Dict(run.counts().kinds(setup).map(entry).collect())
        }
        Question::Nodes => reader.nodes(0..setup.nodes()),
        Question::Leaders => reader.nodes(reader.leaders()),
        Question::LatestLeaders => {
            let mut leaders = reader.leaders();
            let latest = leaders.first().map(|&node| run.status(node).term);
            leaders.retain(|&node| Some(run.status(node).term) == latest);
            reader.nodes(leaders)
        }
        Question::Labelled(value) => {
            let node = setup.label_of(value).and_then(|label| reader.holder(label));
            reader.nodes([node.ok_or_else(|| format!("No node has the label {value}."))?])
        }
        Question::Node(place, question) => {
            let node = NodeId::try_from(place).ok().filter(|&node| node < setup.nodes());
            reader.about(node.ok_or_else(misuse)?, question)
        }
        Question::Ok | Question::Safe => return Err(misuse()),
    })
}

fn count(number: u64) -> Data {
    Data::Int(number as i64)
}

struct Reader<'a> {
    run: &'a dyn Run,
    now: Option<Tick>,
}

impl Reader<'_> {
    /// Each as its place and its label.
    fn nodes(&self, nodes: impl IntoIterator<Item = NodeId>) -> Data {
        let label = |node| self.run.setup().value(self.run.instance().label(node));
        let pair = |node: NodeId| Data::Tuple(vec![Data::Int(node.into()), Data::Int(label(node))]);
        Data::List(nodes.into_iter().map(pair).collect())
    }

    fn holder(&self, label: Label) -> Option<NodeId> {
        (0..self.run.setup().nodes()).find(|&node| self.run.instance().label(node) == label)
    }

    /// A node is down from the moment that a test crashes it, before that tick is run.
    fn is_down(&self, node: NodeId) -> bool {
        let faults = &self.run.instance().faults;
        match self.now {
            Some(now) => faults.down(node, now) || faults.down(node, now.saturating_sub(1)),
            None => faults.down(node, self.run.setup().until.min(crate::engine::LAST_TICK)),
        }
    }

    /// Latest term first, and then best first.
    fn leaders(&self) -> Vec<NodeId> {
        let mut leaders = self.run.leadership().leaders.clone();
        leaders.retain(|&node| !self.is_down(node));
        let label = |node| self.run.instance().label(node);
        leaders.sort_by_key(|&node| (Reverse((self.run.status(node).term, label(node))), node));
        leaders
    }

    fn about(&self, node: NodeId, question: NodeQuestion) -> Data {
        let run = self.run;
        let status = run.status(node);
        match question {
            NodeQuestion::Role => Data::Text(self.role(node).into()),
            NodeQuestion::Term => status.term.map_or(Data::None, count),
            NodeQuestion::Starter => Data::Bool(match run.setup().everyone_starts() {
                true => status.role != Role::Asleep && !run.instance().faults.down(node, 0),
                false => run.leadership().started.contains(&node),
            }),
            NodeQuestion::Fields => {
                let fields =
                    inspect::fields(run.node(node)).unwrap_or_else(|| self.described(node));
                Data::Dict(
                    fields.into_iter().map(|(name, value)| (Data::Text(name), value)).collect(),
                )
            }
            NodeQuestion::Neighbours => {
                let wiring = AnyWiring::<true>::of(&run.setup().topology);
                let far =
                    |port| wiring.follow(node, inspect::port_in_network(run.node(node), port)).0;
                self.nodes((0..wiring.degree(node)).map(far))
            }
            NodeQuestion::NamedLeader => self.nodes(match status.belief {
                Belief::Nobody => None,
                Belief::Node(leader) => Some(leader),
                Belief::Labels(labels) => labels.single().and_then(|label| self.holder(label)),
            }),
        }
    }

    fn role(&self, node: NodeId) -> &'static str {
        match self.run.status(node).role {
            _ if self.is_down(node) => "crashed",
            Role::Asleep => "asleep",
            Role::Candidate => "candidate",
            Role::Defeated if self.run.setup().spec().has_terms => "follower",
            Role::Defeated => "defeated",
            Role::Leader => "leader",
        }
    }

    /// The variables of a built-in algorithm's node, as the page lists them.
    fn described(&self, node: NodeId) -> Vec<(String, Data)> {
        let mut fields = Fields::new(self.run.setup());
        self.run.describe_node(node, &mut fields);
        let value = |text: String| match &text[..] {
            "yes" => Data::Bool(true),
            "no" => Data::Bool(false),
            "none" | "" => Data::None,
            _ => text.parse().map_or(Data::Text(text), Data::Int),
        };
        fields.rows.into_iter().map(|(name, text)| (name, value(text))).collect()
    }
}
