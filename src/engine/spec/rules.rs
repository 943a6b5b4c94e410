//! An algorithm's rules and kinds of message, as the page shows them.

use crate::engine::config::options::Config;
use std::borrow::Cow;

/// One line of the algorithm.
#[derive(Debug)]
pub struct Rule {
    /// A word or two.
    pub name: &'static str,
    /// The instruction. Here, in the story and in the algorithm's summary, `{larger}`, `{smaller}`,
    /// `{largest}` and `{smallest}` give those words, or their opposites under `elect=min`. Except
    /// in the story, `$n/2$` is a formula and `_majority_` is a term of the glossary.
    pub text: &'static str,
    /// The same in its simplest form, for k = 1.
    pub for_one_winner: Option<&'static str>,
    /// What happened, with `{node}`, `{from}` and `{label}` (the message's tag) filled in.
    pub story: &'static str,
    /// The rule throws its message away, which the picture shows with a cross.
    pub drops: bool,
    /// False only if it cannot fire in this scenario. The page then leaves it out.
    pub can_fire: fn(&Config) -> bool,
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        (self.name, self.text) == (other.name, other.text)
    }
}

impl Eq for Rule {}

/// Declares a rule.
pub const fn rule(name: &'static str, text: &'static str, story: &'static str) -> Rule {
    Rule { name, text, for_one_winner: None, story, drops: false, can_fire: |_| true }
}

impl Rule {
    /// Marks the rule as one that throws its message away.
    pub const fn drops(self) -> Self {
        Self { drops: true, ..self }
    }

    /// Says in which scenarios the rule can fire.
    pub const fn when(self, can_fire: fn(&Config) -> bool) -> Self {
        Self { can_fire, ..self }
    }

    /// Adds the form that the instruction takes for k = 1.
    pub const fn for_one_winner(self, text: &'static str) -> Self {
        Self { for_one_winner: Some(text), ..self }
    }
}

/// A kind of message, counted and drawn apart from the others.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Kind {
    /// Its key in a report's `byKind`.
    pub name: Cow<'static, str>,
    /// How it is drawn.
    pub look: Look,
}

impl Kind {
    /// The only kind of an algorithm that declares none.
    pub const ELECTION: Self = Self::new("election", Look::Election);
    /// A broadcast of the winner.
    pub const LEADER: Self = Self::new("leader", Look::Leader);
    /// The lap that `announce=true` adds.
    pub const ANNOUNCEMENT: Self = Self::new("announcement", Look::Leader);

    /// The name of the kind for those messages of a program that are of none of its named kinds.
    #[cfg(feature = "web")]
    pub(crate) const OTHER: &str = "other";

    /// Declares a kind.
    pub const fn new(name: &'static str, look: Look) -> Self {
        Self { name: Cow::Borrowed(name), look }
    }

    /// Whether it has a name of its own, and not one that messages get by default.
    #[cfg(feature = "web")]
    pub(crate) fn is_named(&self) -> bool {
        self.name != Self::ELECTION.name && self.name != Self::OTHER
    }
}

/// The colour and shape of a message.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Look {
    /// It competes.
    Election,
    /// It answers another.
    Reply,
    /// It goes round a failure.
    Detour,
    /// It names the winner.
    Leader,
}

/// What a node has made of one of its links. The picture draws the marks of both its ends.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum LinkMark {
    /// Nothing.
    #[default]
    Plain,
    /// It points away from this node.
    Arrow,
    /// It is no longer used.
    Dropped,
    /// It is part of a tree.
    Tree,
    /// It is part of a tree, and leads to this node's parent.
    Parent,
}
