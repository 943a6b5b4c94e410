//! The rules of Gallager, Humblet and Spira.

use crate::author::*;

pub const WAKE: Rule = rule(
    "Wake",
    "On waking, make your lightest link a tree link, and send Connect(0) on it.",
    "{node} asks to connect over its lightest link",
);
pub const ABSORB: Rule = rule(
    "Absorb",
    "Connect from a lower level: make that a tree link, and send Initiate with your level, name \
     and state.",
    "{node} absorbs the fragment of {from}, which is of a lower level",
);
pub const MERGE: Rule = rule(
    "Merge",
    "Connect from your level, on a tree link: that link is the new core. Send Initiate with the \
     next level, and its weight as the name.",
    "{node} and {from} chose the same link, which becomes the core of a new fragment",
);
pub const DEFER: Rule = rule(
    "Defer",
    "Keep for later: any other Connect, a Test from a higher level, and a Report over the core \
     while you are searching.",
    "{node} cannot answer {from} yet, and keeps the message",
);
pub const ADOPT: Rule = rule(
    "Adopt",
    "Initiate: take its level, name and state, make the sender your parent, and copy it down your \
     other tree links.",
    "{node} takes its fragment's new level and name",
);
pub const PROBE: Rule = rule(
    "Probe",
    "While searching, send Test on your lightest untried link, if there is one.",
    "{node} tests its lightest untried link",
);
pub const ACCEPT: Rule = rule(
    "Accept",
    "Test with another name: answer Accept.",
    "{node} is in another fragment, and accepts a test",
);
pub const REJECT: Rule = rule(
    "Reject",
    "Test with your own name: reject the link, and answer Reject unless you are testing it too. On \
     Reject, reject the link and probe again.",
    "{node} rejects a link within its fragment",
);
pub const NOTE: Rule = rule(
    "Note",
    "On Accept, or on a Report from a child, keep that way if it is the lightest so far.",
    "{node} hears what {from} has found",
);
pub const REPORT: Rule = rule(
    "Report",
    "With probing over and every child heard, stop searching, and Report the lightest weight to \
     your parent.",
    "{node} reports its lightest way out",
);
pub const COMPARE: Rule = rule(
    "Compare",
    "Report over the core: if your side found the lighter link, change the root.",
    "{node} compares what the two sides of the core have found",
);
pub const CHANGE_ROOT: Rule = rule(
    "Change root",
    "Pass ChangeRoot towards the lightest link. At that link, make it a tree link and send Connect \
     with your level.",
    "{node} moves the root towards the lightest way out",
);
pub const WIN: Rule = rule(
    "Win",
    "If neither side found a way out, the tree is complete. The core node with the {larger} label \
     wins.",
    "the tree is complete, and {node} wins",
);

pub const ALL: &[&Rule] = &[
    &WAKE,
    &ABSORB,
    &MERGE,
    &DEFER,
    &ADOPT,
    &PROBE,
    &ACCEPT,
    &REJECT,
    &NOTE,
    &REPORT,
    &COMPARE,
    &CHANGE_ROOT,
    &WIN,
];
