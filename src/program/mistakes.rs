//! Slips that Python would pass over in silence, leaving a node that does nothing.

use hustings_python::{ClassId, Definition, Failure, Mention, Module, Value, closest};

struct Handler {
    name: &'static str,
    parameters: &'static [&'static str],
    /// Other names that people give it, with spaces between.
    aliases: &'static str,
}

const HANDLERS: [Handler; 5] = [
    Handler {
        name: "__init__",
        parameters: &["self"],
        aliases: "constructor initialize initialise setup",
    },
    Handler {
        name: "on_start",
        parameters: &["self"],
        aliases: "start run wake wake_up on_wake on_wake_up on_init on_begin initiate",
    },
    Handler {
        name: "on_message",
        parameters: &["self", "port", "message"],
        aliases: "receive on_receive recv on_recv on_msg message handle handle_message \
            receive_message deliver",
    },
    Handler {
        name: "on_timer",
        parameters: &["self", "name"],
        aliases: "timer timeout on_timeout on_tick on_alarm handle_timer",
    },
    Handler {
        name: "on_recover",
        parameters: &["self"],
        aliases: "recover on_recovery on_restart",
    },
];
const DECLARATIONS: [&str; 3] = ["elects", "timing", "stable"];
/// What a node is told.
const GIVEN: [&str; 5] = ["label", "ports", "starter", "n", "neighbours"];

impl Handler {
    fn named(name: &str) -> Option<&'static Self> {
        HANDLERS.iter().find(|handler| handler.name == name)
    }

    fn names(&self) -> impl Iterator<Item = &'static str> {
        self.aliases.split(' ').chain([self.name])
    }
}

fn is_handler(name: &str) -> bool {
    Handler::named(name).is_some()
}

/// Whether a method called `on_election` is that handler. Programs also give this name to a method
/// of their own that takes an election message.
pub fn is_on_election(module: &Module, method: Value) -> bool {
    module.arity(method).is_some_and(|it| it.least <= 1 && it.most >= 1 && !it.yields)
}

/// The handler that a method of this name was probably meant to be.
fn meant(name: &str) -> Option<&'static str> {
    let all = || HANDLERS.iter().flat_map(Handler::names);
    let nearest = all().find(|it| *it == name).or_else(|| closest(name, all()))?;
    let handler = HANDLERS.iter().find(|handler| handler.names().any(|it| it == nearest))?;
    Some(handler.name)
}

pub fn check(module: &Module, class: ClassId) -> Result<(), Failure> {
    let heap = module.heap();
    let outline = &module.outline;
    for Definition { name, line, is_method } in &outline.functions {
        if !is_method && is_handler(name) && !outline.mentioned.contains(name) {
            let failure = Failure::new(
                *line,
                format!("`{name}` is not a method of the class, so it would never run"),
            );
            return Err(failure.cure("Indent its `def` one level inside the class."));
        }
    }
    if let Some(Mention { name, line }) =
        outline.assigned.iter().find(|it| is_handler(&it.name) || it.name == "elects")
    {
        return Err(Failure::new(*line, format!("Assigning to `{name}` has no effect"))
            .cure("Define it in the body of the class."));
    }
    if let Some(name) = heap.class(class).abstract_methods.first() {
        let node = heap.class(class);
        let message =
            format!("`{}` is the algorithm, but its `{name}` is still abstract", node.name);
        return Err(Failure::new(node.line, message).cure("Write that method in the class."));
    }
    for &owner in heap.class(class).ancestors.iter().filter(|it| !it.is_built_in()) {
        for &(name, value) in &heap.class(owner).own {
            let text = heap.text(name);
            if heap.class(class).attribute(name) == value {
                check_member(module, class, text, value)
                    .map_err(|failure| Failure { line: module.line_of(owner, text), ..failure })?;
            }
        }
    }
    Ok(())
}

fn check_member(module: &Module, class: ClassId, name: &str, value: Value) -> Result<(), Failure> {
    let mentioned = &module.outline.mentioned;
    let arity = module.arity(value);
    let fail = |message: String| Failure::new(0, message);
    if let Some(Handler { parameters, .. }) = Handler::named(name) {
        let usage = format!("Write `def {name}({}):`.", parameters.join(", "));
        return match arity {
            Some(it) if it.yields => {
                Err(fail(format!("`{name}` has `yield`, so its body would never run")))
            }
            Some(it) if (it.least..=it.most).contains(&parameters.len()) => Ok(()),
            None if matches!(value, Value::Native(_)) => Ok(()),
            _ => Err(fail(format!("`{name}` does not have the right parameters")).cure(usage)),
        };
    } else if GIVEN.contains(&name) {
        return Err(fail(format!("Every node already has `{name}`"))
            .cure("Use that, or choose another name."));
    } else if mentioned.contains(name)
        || name == "on_election" && is_on_election(module, value)
        || DECLARATIONS.contains(&name)
        || name.starts_with("__") && name.ends_with("__")
    {
        return Ok(());
    }
    // Inside a class, Python has turned `__init` into `_Class__init`.
    let name = name.find("__").filter(|_| name.starts_with('_')).map_or(name, |at| &name[at..]);
    if arity.is_none() {
        let declaration = closest(name, DECLARATIONS);
        return declaration
            .map_or(Ok(()), |_| Err(fail(format!("Nothing reads `{name}`")).suggest(declaration)));
    }
    let is_defined = |handler: &str| module.arity(module.attribute(class, handler)).is_some();
    // `getattr(self, "on_" + kind)` calls methods that the source never names.
    let may_be_called = mentioned.contains("getattr");
    let unused = fail(format!("`{name}` is not a handler, and nothing calls it"));
    match meant(name) {
        _ if mentioned.contains(name) => Ok(()),
        Some(handler)
            if !is_defined(handler) && (!may_be_called || closest(name, [handler]).is_some()) =>
        {
            Err(unused.suggest(Some(handler)))
        }
        _ if !may_be_called
            && (name.starts_with("on_") || closest(name, HANDLERS.map(|it| it.name)).is_some()) =>
        {
            Err(unused
                .cure("The handlers are `on_start`, `on_message`, `on_timer`, `on_recover` and `on_election(self)`."))
        }
        _ => Ok(()),
    }
}
