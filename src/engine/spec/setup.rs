//! An algorithm's declaration together with a scenario's keys: a run, apart from its seed.

use super::assumptions::{Assumption, NO_DUPLICATES, SOMEBODY_STARTS};
use super::bits::Widths;
use super::declaration::Spec;
use super::properties::Guarantee;
use super::rules::{Kind, Rule};
use crate::engine::config::instance::Instance;
use crate::engine::config::options::Config;
use crate::engine::ids::NEVER;
use crate::engine::network::topology::Family;

/// It reads as its [`Config`], with the algorithm's declaration added.
#[derive(Clone)]
pub struct Setup {
    spec: Spec,
    kinds: Vec<Kind>,
    guarantee: Guarantee,
    widths: Widths,
    config: Config,
}

impl Setup {
    pub(in crate::engine) fn new(spec: Spec, mut kinds: Vec<Kind>, mut config: Config) -> Self {
        let mut guarantee = (spec.guarantee)(&config);
        guarantee.informed |= config.announce;
        if config.is_unjudged {
            guarantee = Guarantee::NONE;
        }
        config.ties = guarantee.ties;
        config.anonymous = spec.anonymous;
        kinds.extend(
            (config.announce && !spec.announcement.is_empty()).then_some(Kind::ANNOUNCEMENT),
        );
        if let Some(until) = spec.until.filter(|_| config.until == NEVER) {
            config.until = until(&config);
        }
        Self { spec, kinds, guarantee, widths: Widths::of(&config), config }
    }

    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// Whether messages go only clockwise round a ring.
    pub fn is_one_way(&self) -> bool {
        let is_clockwise = self.spec.direction == "clockwise" || self.without.prev;
        is_clockwise && !self.scrambles_ports && self.topology.family() == Family::Ring
    }

    /// Whether the election has heartbeats, and so never falls silent.
    pub fn goes_on(&self) -> bool {
        self.spec.until.is_some() || self.spec.has_terms && self.spec.has_timers()
    }

    pub fn guarantee(&self) -> Guarantee {
        self.guarantee
    }

    /// With the announcement last, if there is one.
    pub fn kinds(&self) -> &[Kind] {
        &self.kinds
    }

    /// How many of them are not the announcement.
    pub fn own_kinds(&self) -> usize {
        self.kinds.len() - usize::from(self.announce && self.spec.can_announce())
    }

    pub fn widths(&self) -> Widths {
        self.widths
    }

    /// The bits that say which kind a message is.
    pub fn kind_bits(&self) -> u32 {
        self.kinds.len().next_power_of_two().ilog2()
    }

    /// The bits of a message of this kind, apart from anything that has no fixed size.
    pub fn bits_of(&self, kind: usize) -> u32 {
        self.kind_bits()
            + match kind < self.own_kinds() {
                true => (self.spec.bits)(kind, self.widths, self),
                false if self.spec.anonymous => 0,
                false => self.widths.label,
            }
    }

    /// Those that can fire in this scenario.
    pub fn rules(&self) -> Vec<&'static Rule> {
        let extra = if self.announce { self.spec.announcement } else { &[] };
        self.spec.rules.iter().chain(extra).copied().filter(|rule| (rule.can_fire)(self)).collect()
    }

    /// A sentence for each assumption that the scenario breaks, given how its run ended.
    pub fn broken_assumptions(&self, instance: &Instance, succeeded: bool) -> Vec<String> {
        let sentence = |assumption: &Assumption| {
            let breach = (assumption.breach)(self, instance)?;
            Some(format!("{} assumes {}, but {breach}.", self.spec.name, assumption.text))
        };
        let judged = self.assumptions().filter(|it| !(succeeded && it.proved_by_success));
        judged.filter_map(sentence).collect()
    }

    /// For each of the algorithm's assumptions, whether the scenario breaks it.
    pub fn breaches(&self, instance: &Instance) -> Vec<bool> {
        self.assumptions().map(|it| (it.breach)(self, instance).is_some()).collect()
    }

    pub fn assumptions(&self) -> impl Iterator<Item = &Assumption> {
        let about_copies = if self.spec.tolerates_duplicates { None } else { Some(&NO_DUPLICATES) };
        [&SOMEBODY_STARTS].into_iter().chain(self.spec.assumptions).chain(about_copies)
    }
}

impl std::ops::Deref for Setup {
    type Target = Config;

    fn deref(&self) -> &Config {
        &self.config
    }
}
