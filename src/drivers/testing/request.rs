//! What `library.py` can ask of the host. Each request is a tuple that starts with its name.

use crate::scenario::Pairs;
use hustings_python::Data;

/// A value for the test, or the reason why the test must end here.
pub type Answer = Result<Data, String>;

pub enum Request {
    Run(Pairs),
    Start(Pairs),
    Check(Pairs),
    /// The test reads whether the check with this number holds.
    Holds(usize),
    /// About the network with this number.
    Network(usize, Question),
    Wait(usize, i64),
    Act(usize, Action, Vec<i64>),
}

pub enum Question {
    Ok,
    Safe,
    Messages,
    Bits,
    Time,
    Now,
    ByKind,
    Nodes,
    Leaders,
    LatestLeaders,
    /// The node with this label.
    Labelled(i64),
    /// About the node in this place.
    Node(i64, NodeQuestion),
}

pub enum NodeQuestion {
    Role,
    Term,
    Starter,
    Fields,
    Neighbours,
    NamedLeader,
}

#[derive(Clone, Copy)]
pub enum Action {
    Crash,
    Recover,
    Disconnect,
    Connect,
    Cut,
    Mend,
    Elect,
}

impl Request {
    /// `None` if a test has gone round the library, and has asked for something else.
    pub fn read(request: Data) -> Option<Self> {
        let Data::Tuple(parts) = request else { return None };
        let (Data::Text(name), arguments) = parts.split_first()? else { return None };
        if let [Data::Dict(keys)] = arguments {
            let keys = pairs(keys)?;
            return match &name[..] {
                "run" => Some(Self::Run(keys)),
                "start" => Some(Self::Start(keys)),
                "check" => Some(Self::Check(keys)),
                _ => None,
            };
        }
        let (number, rest) = arguments.split_first()?;
        let number = usize::try_from(int(number)?).ok()?;
        Some(match (&name[..], rest) {
            ("holds", []) => Self::Holds(number),
            (_, []) => Self::Network(number, question(name)?),
            ("wait", [ticks]) => Self::Wait(number, int(ticks)?),
            ("node", [label]) => Self::Network(number, Question::Labelled(int(label)?)),
            (_, [Data::List(places)]) => {
                Self::Act(number, action(name)?, places.iter().map(int).collect::<Option<_>>()?)
            }
            (_, [place]) => {
                Self::Network(number, Question::Node(int(place)?, node_question(name)?))
            }
            _ => return None,
        })
    }
}

fn int(data: &Data) -> Option<i64> {
    if let Data::Int(int) = data { Some(*int) } else { None }
}

fn pairs(keys: &[(Data, Data)]) -> Option<Pairs> {
    let pair = |pair: &(Data, Data)| match pair {
        (Data::Text(key), Data::Text(value)) => Some((key.to_lowercase(), value.clone())),
        _ => None,
    };
    keys.iter().map(pair).collect()
}

fn question(name: &str) -> Option<Question> {
    Some(match name {
        "ok" => Question::Ok,
        "safe" => Question::Safe,
        "messages" => Question::Messages,
        "bits" => Question::Bits,
        "time" => Question::Time,
        "now" => Question::Now,
        "by_kind" => Question::ByKind,
        "nodes" => Question::Nodes,
        "leaders" => Question::Leaders,
        "latest_leaders" => Question::LatestLeaders,
        _ => return None,
    })
}

fn node_question(name: &str) -> Option<NodeQuestion> {
    Some(match name {
        "role" => NodeQuestion::Role,
        "term" => NodeQuestion::Term,
        "starter" => NodeQuestion::Starter,
        "fields" => NodeQuestion::Fields,
        "neighbours" => NodeQuestion::Neighbours,
        "named_leader" => NodeQuestion::NamedLeader,
        _ => return None,
    })
}

fn action(name: &str) -> Option<Action> {
    Some(match name {
        "crash" => Action::Crash,
        "recover" => Action::Recover,
        "disconnect" => Action::Disconnect,
        "connect" => Action::Connect,
        "cut" => Action::Cut,
        "mend" => Action::Mend,
        "elect" => Action::Elect,
        _ => return None,
    })
}

pub fn misuse() -> String {
    "hustings.testing was given something that it cannot use.".into()
}
