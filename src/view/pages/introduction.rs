//! What a newcomer reads first: the problem in this scenario.

use crate::engine::Setup;
use crate::text::grouped;

/// One sentence, with marks.
pub fn problem(setup: &Setup) -> String {
    let spec = setup.spec();
    let nodes = grouped(setup.nodes().into());
    let leaders = match setup.guarantee().leaders {
        1 => "one _leader_".into(),
        many => format!("{} _leaders_", grouped(many.into())),
    };
    let task = format!("These {nodes} _nodes_ must elect {leaders} by sending _messages_");
    if setup.guarantee().is_none() {
        format!("These {nodes} _nodes_ run a program, and send _messages_ to their _neighbours_.")
    } else if setup.nodes() == 1 {
        "This _node_ is alone, and must find out that it is the _leader_.".into()
    } else if spec.deposes {
        format!("The _leader_ of these {nodes} _nodes_ has failed, so they must elect a new one.")
    } else if spec.anonymous || setup.without.label {
        format!("{task}, but they have no _labels_ and all begin alike.")
    } else if spec.until.is_some() || spec.can_elect_again {
        format!("{task}, even though some of them may crash.")
    } else if spec.knows.is_empty() {
        format!("{task}, and each knows only its own _label_.")
    } else {
        format!("{task} to their _neighbours_.")
    }
}
