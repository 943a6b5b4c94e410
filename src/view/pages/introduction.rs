//! What a newcomer reads first: the problem in this scenario, and the algorithm's idea.

use crate::engine::Setup;
use crate::text::grouped;
use crate::view::narration;
use crate::view::prose::{self, Tips};

/// One sentence.
pub fn problem(setup: &Setup) -> String {
    let (spec, nodes) = (setup.spec(), grouped(setup.nodes().into()));
    let leaders = match setup.guarantee().leaders {
        1 => "one leader".into(),
        many => format!("{} leaders", grouped(many.into())),
    };
    let task = format!("These {nodes} nodes must elect {leaders} by sending messages");
    match () {
        _ if setup.nodes() == 1 => {
            "This node is alone, and must find out that it is the leader.".into()
        }
        _ if spec.deposes => {
            format!("The leader of these {nodes} nodes has failed, so they must elect a new one.")
        }
        _ if spec.anonymous => format!("{task}, but they have no labels and all begin alike."),
        _ if spec.until.is_some() || spec.can_elect_again => {
            format!("{task}, even though some of them may crash.")
        }
        _ if spec.knows.is_empty() && !spec.is_program() => {
            format!("{task}, and each knows only its own label.")
        }
        _ => format!("{task} to their neighbours."),
    }
}

/// The problem and the idea, with their terms explained.
pub fn html(setup: &Setup) -> String {
    let (problem, idea) = (problem(setup), narration::idea(setup));
    let problem = format!("<b>{}</b>", prose::with_tips(&problem, Tips::All));
    match idea.is_empty() {
        true => problem,
        false => format!("{problem} {}", prose::html(&format!("{}: {idea}", setup.spec().name))),
    }
}
