//! The interventions that break the network or mend it.

use super::Playback;
use crate::drivers::pieces::pieces;
use crate::engine::*;
use crate::scenario::GivenFault;
use crate::{Error, Result, Scenario};

/// The smaller side, if these links, which are in order, are exactly those between two sides.
fn side_behind(topology: &Topology, links: &[Target]) -> Option<Vec<NodeId>> {
    let sides = pieces(topology, |link| links.binary_search(&link).is_ok());
    let [first, second] = <[_; 2]>::try_from(sides).ok()?;
    let is_first = |node| first.binary_search(&node).is_ok();
    let crosses = |link: &Target| matches!(*link, Target::Link(a, b) if is_first(a) != is_first(b));
    links.iter().all(crosses).then_some(if first.len() < second.len() { first } else { second })
}

/// With exactly these faults. Links that fail together and leave two sides are written as a
/// partition.
fn with_partitions(scenario: &Scenario, faults: &[Fault]) -> Result<Scenario> {
    let mut faults = faults.to_vec();
    let group = |fault: &Fault| (fault.from, fault.until, matches!(fault.target, Target::Link(..)));
    faults.sort_by_key(|fault| (group(fault), fault.target));
    let mut given = Vec::new();
    for together in faults.chunk_by(|a, b| group(a) == group(b)) {
        let Fault { from, until, .. } = together[0];
        let links: Vec<_> = together.iter().map(|fault| fault.target).collect();
        if links.len() > 1
            && let Some(side) = side_behind(&scenario.setup().topology, &links)
        {
            let side = side.into_iter().map(NodeName::Place).collect();
            given.push(GivenFault::Partition { side, from, until });
        } else {
            given.extend(together.iter().copied().map(GivenFault::from));
        }
    }
    scenario.changed(|keys| keys.run.faults = Some(given).filter(|given| !given.is_empty()))
}

impl Playback {
    /// The links that will be down in the next tick, in one direction or in both. In order.
    pub fn cuts(&self) -> Vec<Target> {
        let now = self.first_open_tick();
        let faults = self.cursor.run.instance().faults.all().iter();
        let down = faults.filter(|fault| (fault.from..fault.until).contains(&now));
        down.map(|fault| fault.target).filter(|target| target.ends().is_some()).collect()
    }

    /// The pieces that the cuts leave, if they leave more than the network has anyway.
    pub fn sides(&self) -> Vec<Vec<NodeId>> {
        let topology = &self.scenario.setup().topology;
        let cuts = self.cuts();
        if cuts.is_empty() {
            return Vec::new();
        }
        let sides = pieces(topology, |link| cuts.binary_search(&link).is_ok());
        if sides.len() > topology.pieces() as usize { sides } else { Vec::new() }
    }

    /// From now on, the parts in `up` work and those in `down` do not.
    pub(super) fn with_outages(
        &self,
        here: &Scenario,
        up: &[Target],
        down: &[Target],
        until: Tick,
    ) -> Result<Scenario> {
        let now = self.first_open_tick();
        let mut faults = self.cursor.run.instance().faults.all().to_vec();
        for fault in &mut faults {
            if (fault.from..fault.until).contains(&now) && up.binary_search(&fault.target).is_ok() {
                fault.until = now;
            }
        }
        faults.retain(|fault| fault.from < fault.until);
        faults.extend(down.iter().map(|&target| Fault { target, from: now, until }));
        // Reading the list checks the targets, and the instance then merges outages that overlap.
        let changed = here.with_schedule(self.past_schedule())?.with_faults(&faults)?;
        let mut given = here.given().run.faults.iter().flatten();
        let had_partition = given.any(|fault| matches!(fault, GivenFault::Partition { .. }));
        if had_partition || down.len() > 1 {
            with_partitions(&changed, changed.instance().faults.all())
        } else {
            changed.with_faults(changed.instance().faults.all())
        }
    }

    pub(super) fn toggle_fault(&self, here: &Scenario, part: Target) -> Result<Scenario> {
        if self.is_down(part) {
            self.with_outages(here, &[part], &[], NEVER)
        } else {
            self.with_outages(here, &[], &[part], NEVER)
        }
    }

    /// A click mends whatever is wrong with a link, or else cuts it.
    pub(super) fn toggle_link(&self, here: &Scenario, a: NodeId, b: NodeId) -> Result<Scenario> {
        let mut down = self.cuts();
        down.retain(|cut| [Some((a, b)), Some((b, a))].contains(&cut.ends()));
        if down.is_empty() {
            self.toggle_fault(here, Target::link(a, b))
        } else {
            self.with_outages(here, &down, &[], NEVER)
        }
    }

    fn links_out_of(&self, side: &[NodeId]) -> Vec<Target> {
        let topology = &self.scenario.setup().topology;
        let inside: Vec<bool> = (0..topology.nodes()).map(|node| side.contains(&node)).collect();
        let crossing = topology.edges().filter(|&(a, b)| inside[a as usize] != inside[b as usize]);
        crossing.map(|(a, b)| Target::link(a, b)).collect()
    }

    pub(super) fn partition(&self, here: &Scenario, side: &[NodeId]) -> Result<Scenario> {
        match &self.links_out_of(side)[..] {
            [] => Err(Error::new("faults", "A partition needs linked nodes on both its sides.")),
            links => self.with_outages(here, &[], links, NEVER),
        }
    }

    pub(super) fn change_sides(&self, here: &Scenario, node: NodeId) -> Result<Scenario> {
        let Ok([mut side, _]) = <[_; 2]>::try_from(self.sides()) else {
            return Err(Error::new("faults", "The network is not in two parts."));
        };
        let mut old = self.links_out_of(&side);
        old.sort();
        match side.binary_search(&node) {
            Ok(at) => _ = side.remove(at),
            Err(_) => side.push(node),
        }
        self.with_outages(here, &old, &self.links_out_of(&side), NEVER)
    }

    /// Crashes a node, or brings it back. Where nothing watches the leader, a survivor is made to
    /// notice that it is gone.
    pub(super) fn toggle_crash(&self, here: &Scenario, node: NodeId) -> Result<Scenario> {
        let crashed = self.toggle_fault(here, Target::Node(node))?;
        let run = &self.cursor.run;
        let now = self.first_open_tick();
        let setup = run.setup();
        let instance = run.instance();
        if !setup.spec().can_elect_again || self.is_down(Target::Node(node)) {
            return Ok(crashed);
        }
        let stays_up = |&other: &NodeId| {
            other != node && instance.faults.during(Target::Node(other), now, NEVER - 1).is_none()
        };
        let survivors = (0..setup.nodes()).filter(stays_up);
        let may_win =
            now > 0 && survivors.clone().all(|it| instance.label(it) < instance.label(node));
        let was_to_notice =
            instance.elections().iter().any(|&(it, tick)| it == node && tick >= now);
        let is_missed = run.status(node).role == Role::Leader || may_win || was_to_notice;
        // The worst label has the most to do, so its election shows the whole algorithm.
        match survivors.min_by_key(|&it| instance.label(it)).filter(|_| is_missed) {
            Some(survivor) => {
                self.with_election(&crashed, survivor, now + 2 * Tick::from(setup.delay.max))
            }
            None => Ok(crashed),
        }
    }
}
