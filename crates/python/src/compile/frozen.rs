//! The second compilation. Once the top level has run, every global and class is frozen, so the
//! functions can be compiled again with those values as constants, and need no guards.
//!
//! The new code must do what the first did, in no more steps. `tests/handlers.rs` checks both.

use super::expressions::integer;
use super::{Compiled, Compiler};
use crate::class::Special;
use crate::code::{Name, Operand};
use crate::root::{Member, Root};
use crate::{ClassId, Heap, Layout, Symbol, Value};
use ruff_python_ast::{self as ast, Expr};

/// The built-in functions that a generator expression can be merged with, into one loop.
const REDUCERS: [&str; 5] = ["all", "any", "max", "min", "sum"];

/// What the top level has made.
pub(super) struct Frozen<'a> {
    pub(super) heap: &'a Heap,
    root: Option<&'a Root>,
    /// Those of [`REDUCERS`] that mean the built-in function everywhere in the program.
    pub(super) reducers: Vec<&'static str>,
}

impl<'a> Frozen<'a> {
    pub(super) fn new(heap: &'a Heap, root: Option<&'a Root>) -> Self {
        let code = &heap.shared.code;
        let is_built_in = |text: &&str| {
            let Some(name) = heap.symbol(text) else { return false };
            let mut variables = code.functions.iter().flat_map(|function| &function.variables);
            heap.shared.globals.get(name.at()) == heap.shared.built_ins.get(&name)
                && variables.all(|variable| usize::from(*variable) != name.at())
        };
        Self { heap, root, reducers: REDUCERS.into_iter().filter(is_built_in).collect() }
    }

    /// The root, if it derives from the class of this `class` statement.
    pub(super) fn root_of(&self, statement: usize) -> Option<&'a Root> {
        let class = self.heap.shared.defined[statement]?;
        self.root.filter(|root| self.heap.derives(root.word.class(), class))
    }

    /// An attribute of a module, a class or an enum member, if reading it runs no code.
    fn attribute(&self, object: Value, name: Symbol) -> Option<Value> {
        let class = self.heap.class(object.as_class().unwrap_or(object.class()));
        let found = match object {
            Value::Class(_) => class.attribute(name),
            Value::Record(_) if class.layout == Layout::Module => class.attribute(name),
            Value::Record(member) if class.layout == Layout::Enum => {
                self.heap.part(member, class.word(name)?)
            }
            _ => return None,
        };
        let is_wrapped = matches!(found.class(), ClassId::STATIC_METHOD | ClassId::CLASS_METHOD);
        (found.is_set() && !is_wrapped).then_some(found)
    }
}

impl<'a> Compiler<'a> {
    /// The frozen values, if the code at this point may use them. A generator may not, because
    /// its cost depends on how many registers it has.
    pub(super) fn frozen(&self) -> Option<&'a Frozen<'a>> {
        self.frozen.filter(|_| !self.outer.is_empty() && !self.unit.function.generator)
    }

    pub(super) fn is_optimising(&self) -> bool {
        self.frozen().is_some()
    }

    /// The value of the expression, if it is always the same.
    pub(super) fn known(&mut self, expr: &'a Expr) -> Compiled<Option<Value>> {
        Ok(match (expr, self.frozen()) {
            _ if let Some(int) = integer(expr) => Some(Value::Int(int)),
            (Expr::NoneLiteral(_), _) => Some(Value::None),
            (Expr::BooleanLiteral(flag), _) => Some(flag.value.into()),
            (Expr::StringLiteral(text), _) => {
                Some(Value::Str(Symbol::new(self.name(text.value.to_str()).into())))
            }
            (Expr::Name(name), Some(frozen)) if self.is_global(&name.id)? => {
                let global = frozen.heap.shared.globals.get(usize::from(self.global(&name.id)));
                global.copied().filter(|value| value.is_set())
            }
            (Expr::Attribute(attribute), _)
                if let Member::Constant(value) = self.root_member(attribute) =>
            {
                Some(value)
            }
            (Expr::Attribute(attribute), Some(frozen)) => {
                let name = Symbol::new(self.member(&attribute.attr).into());
                self.known(&attribute.value)?.and_then(|object| frozen.attribute(object, name))
            }
            _ => None,
        })
    }

    /// The root, if the expression is the `self` of one of its methods.
    fn root(&self, object: &Expr) -> Option<&'a Root> {
        let is_receiver = self.register_of(&object.as_name_expr()?.id) == Some(0);
        self.unit.root.filter(|_| is_receiver && self.is_optimising())
    }

    /// The word of the root that holds `self.name`.
    pub(super) fn root_word(&mut self, attribute: &ast::ExprAttribute) -> Option<u16> {
        let name = Symbol::new(self.member(&attribute.attr).into());
        let word = self.root(&attribute.value)?.word_of(name)?;
        self.unit.needs_root = true;
        Some(word)
    }

    /// `self.name` as an operand, if reading it must fail when the root's word has no value.
    pub(super) fn field(&mut self, attribute: &ast::ExprAttribute) -> Option<Operand> {
        let word = self.root_word(attribute)?;
        let name = Symbol::new(self.member(&attribute.attr).into());
        let class = self.frozen()?.heap.class(self.unit.root?.word.class());
        let has_default = class.attribute(name).is_set() || attribute.attr.ends_with("__");
        (!has_default).then_some(Operand::Field(word))
    }

    /// What `self.name` means, if the root's class has it and no field can hide it.
    pub(super) fn root_member(&mut self, attribute: &ast::ExprAttribute) -> Member {
        let Some(root) = self.root(&attribute.value) else { return Member::Other };
        let outline = &self.source.outline;
        let may_be_hidden = outline.mentioned.contains("setattr")
            || attribute.attr.contains("__")
            || outline.assigned.iter().any(|assigned| assigned.name == attribute.attr.as_str());
        if may_be_hidden {
            return Member::Other;
        }
        self.unit.needs_root = true;
        root.members[usize::from(self.member(&attribute.attr))]
    }

    /// The host's method that works out the expression, if it is such an attribute of the root.
    pub(super) fn computed(&mut self, expr: &Expr) -> Option<u8> {
        match self.root_member(expr.as_attribute_expr()?) {
            Member::Computed(method) if self.line_of(expr) == self.line => Some(method as u8),
            _ => None,
        }
    }

    pub(super) fn known_class(&mut self, expr: &'a Expr) -> Compiled<Option<ClassId>> {
        Ok(self.known(expr)?.and_then(Value::as_class))
    }

    /// The positional arguments, if this calls the named built-in function without any others.
    pub(super) fn built_in_call(
        &mut self,
        call: &'a ast::ExprCall,
        function: &str,
    ) -> Compiled<Option<&'a [Expr]>> {
        let ast::Arguments { args, keywords, .. } = &call.arguments;
        let Some(Frozen { heap, .. }) = self.frozen() else { return Ok(None) };
        let built_in = heap.symbol(function).and_then(|name| heap.shared.built_ins.get(&name));
        let is_plain = keywords.is_empty() && !args.iter().any(Expr::is_starred_expr);
        Ok((is_plain && self.known(&call.func)?.as_ref() == built_in).then_some(args))
    }

    /// The attributes that the first so many positional patterns of a program's class stand for.
    pub(super) fn match_arguments(&self, id: ClassId, count: usize) -> Option<Vec<Name>> {
        let heap = self.frozen().filter(|_| !id.is_built_in())?.heap;
        let listed = heap.class(id).special(Special::MatchArgs);
        let names = heap.parts(listed.unwrap_or(Value::None));
        let name = |value: &Value| match value {
            Value::Str(name) => name.at().try_into().ok(),
            _ => None,
        };
        names.get(..count)?.iter().map(name).collect()
    }
}
