//! What an algorithm promises.

use crate::engine::config::options::Ties;

/// What the verdict holds a run to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Guarantee {
    /// How many nodes win. It is 0 only in [`Self::NONE`].
    pub leaders: u32,
    /// Which nodes win.
    pub winner: Winner,
    /// Which of two nodes with equal labels is better.
    pub ties: Ties,
    /// Every node ends up knowing who won.
    pub informed: bool,
    /// No node ends up naming a leader that did not win.
    pub agreed: bool,
    /// In the end, a majority of all nodes follows the leader in its term.
    pub majority: bool,
    /// There are never too many leaders, even for a moment.
    pub exclusive: bool,
    /// Nodes may crash, as long as one that has become leader does not.
    pub survives_crashes: bool,
}

impl Guarantee {
    /// The node with the best label wins, and no other ever leads.
    pub const BEST: Self = Self {
        leaders: 1,
        winner: Winner::Best,
        ties: Ties::Unbroken,
        informed: false,
        agreed: false,
        majority: false,
        exclusive: true,
        survives_crashes: false,
    };
    /// One node wins, whatever its label, and no other ever leads.
    pub const ANYONE: Self = Self { winner: Winner::Anyone, ..Self::BEST };
    /// [`Self::BEST`], and every node learns who won.
    pub const BEST_KNOWN_TO_ALL: Self = Self { informed: true, ..Self::BEST };
    /// Nothing is promised, so a run fails only by an error or at a limit.
    pub const NONE: Self =
        Self { leaders: 0, exclusive: false, survives_crashes: true, ..Self::ANYONE };

    /// Whether nothing is promised.
    pub fn is_none(self) -> bool {
        self.leaders == 0
    }
}

/// Who must win.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Winner {
    /// The node with the best label.
    Best,
    /// The best of the nodes that woke by themselves.
    BestStarter,
    /// Any node, as long as it carries the best label.
    CarriesBest,
    /// Any one node.
    Anyone,
}
