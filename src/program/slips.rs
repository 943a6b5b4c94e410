//! Likely slips in a program that can still run. They are mentioned only when it fails, because
//! refusing the program would stop its links from replaying.

use crate::engine::Slip;
use hustings_python::{ClassId, Module, Value};

const DECLARATIONS: [&str; 4] = ["elects", "timing", "stable", "has_terms"];

/// The slips of the algorithm `class`, by line.
pub fn find(module: &Module, class: ClassId) -> Vec<Slip> {
    let mut slips = Vec::new();
    let mut add = |line: u32, text: String| slips.push(Slip { line, text });
    let outline = &module.outline;
    for global in &outline.globals {
        let name = global.name.as_str();
        if DECLARATIONS.contains(&name)
            && !outline.mentioned.contains(name)
            && !defines(module, class, name)
        {
            add(global.line, format!("`{name}` has no effect outside the class. Move it inside."));
        }
    }
    for statement in &outline.bare_attributes {
        let path = &statement.name;
        let method = path.strip_prefix("self.").map(|name| module.attribute(class, name));
        if method.is_some_and(|it| matches!(it, Value::Host(_)) || module.arity(it).is_some()) {
            add(
                statement.line,
                format!("`{path}` does nothing without brackets. Write `{path}()`."),
            );
        }
    }
    if let Some(call) = outline.calls.iter().find(|call| call.name == "set_timer")
        && !defines(module, class, "on_timer")
    {
        let text = "Nothing handles this timer. Add `def on_timer(self, name):` to the class.";
        add(call.line, text.into());
    }
    if let Some(slip) = empty_class(module, class) {
        slips.push(slip);
    }
    slips.sort_by_key(|slip| slip.line);
    slips
}

/// Whether the class has something other than what `Node` has under the name.
fn defines(module: &Module, class: ClassId, name: &str) -> bool {
    module.attribute(class, name) != module.attribute(ClassId::HOST, name)
}

/// The last class has no handlers, and hides an earlier one that has.
fn empty_class(module: &Module, last: ClassId) -> Option<Slip> {
    let heap = module.heap();
    let is_node = |class: &ClassId| heap.class(*class).hosted;
    let has_handlers = |class: &ClassId| {
        ["on_start", "on_message"].iter().any(|handler| defines(module, *class, handler))
    };
    if has_handlers(&last) {
        return None;
    }
    let meant = heap.class(module.classes().filter(is_node).rfind(has_handlers)?);
    // A question may have added a class of its own, which derives from the empty one.
    let mut empty = module.classes().filter(is_node).map(|class| (class, heap.class(class)));
    let (_, empty) =
        empty.find(|(id, it)| it.line > meant.line && heap.class(last).derives_from(*id))?;
    let text = format!(
        "The last class is the algorithm, but `{}` has no handlers. Delete it, so that `{}` runs.",
        empty.name, meant.name
    );
    Some(Slip { line: empty.line, text })
}
