//! What the search may change about a run, and the ways to go through those arrangements.

use super::orders::{self, Order};
use crate::drivers::labellings::{Rotation, permute};
use crate::engine::rng::Random;
use crate::engine::{Coins, Fact, Label, NodeId, Setup, Starters, Tosses, label_ranked};
use crate::{Result, Scenario};

/// How much of a scenario is the search's to choose.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The order of the labels, as in an exercise. The seed stays.
    Labels,
    /// Also all that the scenario leaves to chance: random starters, coins and delays.
    Chance,
    /// Also any set of starters, as `vary=starters` asks.
    ChanceAndStarters,
}

/// One run, as it differs from the scenario.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Arrangement {
    /// Empty if the algorithm has no labels.
    pub order: Order,
    /// In increasing order. Empty for the scenario's own.
    pub starters: Vec<NodeId>,
    pub coins: Coins,
    pub seed: u32,
}

impl Arrangement {
    pub fn labels(&self) -> impl Iterator<Item = Label> {
        self.order.iter().copied().map(label_ranked)
    }

    /// `base`, with these starters.
    pub fn started(&self, base: &Scenario) -> Result<Scenario> {
        if self.starters.is_empty() {
            return Ok(base.clone());
        }
        base.with_starters(&Vec::from_iter(self.starters.iter().map(|&node| (node, 0))))
    }

    /// The scenario that replays it.
    pub fn scenario(&self, base: &Scenario) -> Result<Scenario> {
        let mut run = self.started(base)?;
        if !self.order.is_empty() {
            run = run.with_labels(&Vec::from_iter(self.labels()))?;
        }
        if self.coins != base.setup().coins {
            run = run.with_coins(&self.coins)?;
        }
        Ok(if self.seed == base.seed() { run } else { run.reseeded(self.seed) })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum StarterSets {
    Own,
    OfSize(u32),
    Any,
}

/// All the arrangements of one scenario.
pub struct Space {
    nodes: u32,
    own: Arrangement,
    has_labels: bool,
    /// A turn of the ring gives the same run, so one label can stay where it is.
    is_symmetric: bool,
    starters: StarterSets,
    varies_directions: bool,
    /// The first toss of each node may decide as much as a label does.
    varies_first_tosses: bool,
    varies_seed: bool,
}

fn has_random_wakes(setup: &Setup) -> bool {
    setup.random_wakes != (0, 0)
}

/// Whether the seed draws anything besides the labels, the starters and the directions.
pub fn draws_more(setup: &Setup) -> bool {
    let timeout = setup.parameters.by_key("timeout");
    setup.spec().tosses == Tosses::Unbounded
        || setup.spec().tells(Fact::Weights)
        || setup.delay.min != setup.delay.max
        || timeout.is_some_and(|(least, most)| least < most)
        || setup.loss > 0
        || setup.duplication > 0
        || setup.random_faults > 0
        || setup.scrambles_ports
        || has_random_wakes(setup)
}

impl Space {
    pub fn new(scenario: &Scenario, scope: Scope) -> Self {
        let setup = scenario.setup();
        let spec = setup.spec();
        let is_free = scope != Scope::Labels;
        let starters = match (scope, &setup.starters) {
            (Scope::ChanceAndStarters, _) => StarterSets::Any,
            (Scope::Chance, &Starters::Random(count))
                if count < setup.nodes() && !has_random_wakes(setup) =>
            {
                StarterSets::OfSize(count)
            }
            _ => StarterSets::Own,
        };
        let start_alike = setup.everyone_starts() || starters != StarterSets::Own;
        let has_open_coins = is_free && matches!(setup.coins, Coins::InOrder(_));
        let coins = setup.coins.clone();
        Self {
            nodes: setup.nodes(),
            own: Arrangement { order: vec![], starters: vec![], coins, seed: scenario.seed() },
            has_labels: !setup.anonymous,
            is_symmetric: Rotation::of(setup, start_alike) == Rotation::Same
                && !draws_more(setup)
                && setup.slow.is_empty()
                && setup.elections.is_empty(),
            starters,
            varies_directions: has_open_coins && spec.tosses == Tosses::Direction,
            varies_first_tosses: has_open_coins
                && spec.tosses == Tosses::Unbounded
                && !spec.has_terms,
            varies_seed: is_free && draws_more(setup),
        }
    }

    fn permuted(&self) -> u32 {
        if self.has_labels { self.nodes - u32::from(self.is_symmetric) } else { 0 }
    }

    fn direction_bits(&self) -> u32 {
        if self.varies_directions { self.nodes } else { 0 }
    }

    /// How many arrangements [`Self::all`] gives. `None` if they are too many, or if seeds matter.
    pub fn count(&self) -> Option<u32> {
        if self.varies_seed {
            return None;
        }
        let orders = (1..=self.permuted()).try_fold(1, u32::checked_mul)?;
        let directions = 1u32.checked_shl(self.direction_bits())?;
        let sets = match self.starters {
            StarterSets::Own => 1,
            StarterSets::Any => 1u32.checked_shl(self.nodes)? - 1,
            StarterSets::OfSize(_) if self.nodes >= u16::BITS => return None,
            StarterSets::OfSize(_) => self.starter_sets().count() as u32,
        };
        orders.checked_mul(directions)?.checked_mul(sets)
    }

    fn starter_sets(&self) -> impl Iterator<Item = Vec<NodeId>> {
        let masks = if self.starters == StarterSets::Own { 0..1u32 } else { 1..1 << self.nodes };
        let fits = |mask: &u32| match self.starters {
            StarterSets::OfSize(size) => mask.count_ones() == size,
            _ => true,
        };
        let members = |mask: u32| (0..u32::BITS).filter(|node| mask >> node & 1 == 1).collect();
        masks.filter(fits).map(members)
    }

    /// Every arrangement, if [`Self::count`] has a number for them.
    pub fn all(&self) -> impl Iterator<Item = Arrangement> {
        let orders: u32 = (1..=self.permuted()).product();
        let numbered = move |starters: &Vec<NodeId>, number: u32| {
            let mut next = Arrangement { starters: starters.clone(), ..self.own.clone() };
            if self.has_labels {
                next.order = (1..=self.nodes).collect();
                permute(&mut next.order[..self.permuted() as usize], number % orders);
            }
            if self.varies_directions {
                let ways = (0..self.nodes).map(|node| (number / orders) >> node & 1 == 0);
                next.coins = Coins::Clockwise(ways.collect());
            }
            next
        };
        self.starter_sets().flat_map(move |starters| {
            (0..orders << self.direction_bits()).map(move |number| numbered(&starters, number))
        })
    }

    /// Each arrangement is as likely as it is in an experiment.
    pub fn random(&self, random: &mut Random) -> Arrangement {
        let mut drawn = self.own.clone();
        if self.has_labels {
            drawn.order = (1..=self.nodes).collect();
            random.shuffle(&mut drawn.order);
        }
        match self.starters {
            StarterSets::Own => {}
            StarterSets::OfSize(size) => drawn.starters = random.sample(size, self.nodes),
            StarterSets::Any => {
                while drawn.starters.is_empty() {
                    drawn.starters = (0..self.nodes).filter(|_| random.below(2) == 0).collect();
                }
            }
        }
        if self.varies_directions {
            drawn.coins = Coins::Clockwise((0..self.nodes).map(|_| random.below(2) == 0).collect());
        }
        if self.varies_seed {
            drawn.seed = random.bits();
        }
        drawn
    }

    /// The order with the most extreme starters and coins.
    pub fn around(&self, order: &Order) -> Vec<Arrangement> {
        let nodes = self.nodes;
        let holders = |first: u32, last: u32| -> Vec<NodeId> {
            (0..nodes).filter(|&node| (first..=last).contains(&order[node as usize])).collect()
        };
        let starter_sets = match self.starters {
            StarterSets::Own => vec![Vec::new()],
            StarterSets::OfSize(size) => vec![holders(nodes - size + 1, nodes), holders(1, size)],
            StarterSets::Any => vec![holders(1, nodes), holders(nodes, nodes), holders(1, 1)],
        };
        let mut all_coins = vec![self.own.coins.clone()];
        if self.varies_directions {
            all_coins = vec![Coins::Clockwise(vec![true; nodes as usize])];
        } else if self.varies_first_tosses {
            all_coins.push(Coins::InOrder(order.iter().map(|rank| rank - 1).collect()));
        }
        let mut arrangements = Vec::new();
        for starters in starter_sets {
            for coins in &all_coins {
                arrangements.push(Arrangement {
                    order: if self.has_labels { order.clone() } else { Vec::new() },
                    starters: starters.clone(),
                    coins: coins.clone(),
                    seed: self.own.seed,
                });
            }
        }
        arrangements
    }

    /// Makes one small change. Most are to the labels.
    pub fn change(&self, arrangement: &mut Arrangement, random: &mut Random) {
        let can_reorder = self.has_labels && self.nodes > 1;
        let node = random.below(self.nodes);
        match (random.below(if can_reorder { 8 } else { 3 }), &mut arrangement.coins) {
            (0, _) if self.starters != StarterSets::Own => {
                self.change_starters(&mut arrangement.starters, node, random);
            }
            (1, Coins::Clockwise(ways)) if self.varies_directions => ways[node as usize] ^= true,
            (2, _) if self.varies_seed => arrangement.seed = random.bits(),
            _ if can_reorder => orders::change(&mut arrangement.order, random),
            _ if self.varies_seed => arrangement.seed = random.bits(),
            _ => {}
        }
    }

    fn change_starters(&self, starters: &mut Vec<NodeId>, node: NodeId, random: &mut Random) {
        match starters.binary_search(&node) {
            Ok(at) if self.starters == StarterSets::Any && starters.len() > 1 => {
                starters.remove(at);
            }
            Ok(_) => {}
            Err(at) => {
                starters.insert(at, node);
                if self.starters != StarterSets::Any {
                    starters.remove(random.below(starters.len() as u32) as usize);
                }
            }
        }
    }
}
