//! `def`, `lambda` and `class`.

use super::names::Names;
use super::{Compiled, Compiler, Unit};
use crate::Symbol;
use crate::code::{ClassOutline, Collection, Function, Op, Parameter, Register, SlowOp};
use crate::error::closest;
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, Expr};

/// The special names that a class may define, without their underscores. Each operator also has
/// its `r` and `i` forms.
const SPECIAL: &str = "init post_init repr str eq ne lt le gt ge hash bool len getitem setitem \
    delitem contains iter next call neg pos invert abs match_args doc slots";
const OPERATORS: &str = "add sub mul truediv floordiv mod pow lshift rshift and or xor";

impl<'a> Compiler<'a> {
    fn qualify(&self, name: &str) -> String {
        match self.classes.last() {
            _ if !self.outer.is_empty() => {
                format!("{}.<locals>.{name}", self.unit.function.qualified)
            }
            Some(&class) => format!("{}.{name}", self.code.classes[class].qualified),
            None => name.into(),
        }
    }

    pub(super) fn open_function(&mut self, name: &str) {
        let function =
            Function { name: name.into(), qualified: self.qualify(name), ..Function::default() };
        self.outer.push(std::mem::replace(&mut self.unit, Unit { function, ..Unit::default() }));
    }

    /// Makes the function's value. Its defaults are in the last registers.
    pub(super) fn close_function(&mut self, to: Register, defaults: usize) -> Compiled {
        // Line 0 keeps it out of the trace.
        let line = std::mem::take(&mut self.line);
        self.emit(Op::ReturnNone);
        self.line = line;
        let Unit { mut function, captured, needs_root, .. } =
            std::mem::replace(&mut self.unit, self.outer.pop().unwrap_or_default());
        let arguments = function.parameters.len()
            + usize::from(function.rest)
            + usize::from(function.rest_named);
        function.unset.retain(|register| usize::from(*register) >= arguments);
        function.direct =
            (arguments == function.positional && !function.generator).then_some(arguments);
        function.defaults = defaults;
        function.names = function.parameters.iter().map(|it| Symbol::new(it.name.into())).collect();
        let positional = &function.parameters[..function.positional];
        function.required = positional.iter().filter(|it| it.default.is_none()).count();
        for at in 0..function.ops.len() {
            if let Op::Jump(target) = function.ops[at]
                && let Some(Op::ReturnNone) = function.ops.get(usize::from(target))
                && function.lines[usize::from(target)] == 0
            {
                function.ops[at] = Op::ReturnNone;
            }
        }
        let index = if self.outer.is_empty() && captured.is_empty() {
            self.add_outermost(function, needs_root)
        } else {
            self.add_function(function)
        };
        let first = self.unit.top - defaults;
        for name in &captured {
            let register = self.temporary()?;
            self.cell(register, name)?;
        }
        self.emit_slow(SlowOp::Function {
            to,
            index,
            first: first as Register,
            count: (defaults + captured.len()) as u8,
        });
        Ok(())
    }

    fn add_function(&mut self, function: Function) -> u16 {
        self.code.functions.push(function);
        self.code.functions.len() as u16 - 1
    }

    /// The second compilation replaces each outermost function, so that its values run the new
    /// code. Inner functions are added anew, since they may capture other variables than before.
    fn add_outermost(&mut self, function: Function, needs_root: bool) -> u16 {
        if self.frozen.is_none() {
            let index = self.add_function(function);
            self.code.outermost.push(index);
            return index;
        }
        let index = self.code.outermost[self.outermost];
        self.outermost += 1;
        let first = std::mem::replace(&mut self.code.functions[usize::from(index)], function);
        if needs_root {
            self.code.functions[usize::from(index)].without_root = Some(Box::new(first));
        }
        index
    }

    /// The names of the body of a function that is about to be opened.
    fn names_of_function(&self, visit: impl Fn(&mut Names<'a>)) -> Names<'a> {
        let names = Names::of(self.frozen.map_or(&[], |frozen| &frozen.reducers), &visit);
        // A generator is not optimised.
        if names.yields { Names::of(&[], visit) } else { names }
    }

    /// Evaluates the defaults, and starts the function. Returns how many defaults there are.
    fn open_with(
        &mut self,
        name: &str,
        parameters: Option<&'a ast::Parameters>,
        names: &Names<'a>,
    ) -> Compiled<usize> {
        let mut listed = Vec::new();
        let mut all = Vec::new();
        let mut defaults = 0;
        for it in parameters.iter().flat_map(|it| it.iter_non_variadic_params()) {
            let default = it.default.as_ref().map(|default| self.fresh(default)).transpose()?;
            listed
                .push(Parameter { name: self.name(it.name()), default: default.map(|_| defaults) });
            defaults += u8::from(default.is_some());
            all.push(it.name().as_str());
        }
        let is_method = self.unit.namespace.is_some();
        self.open_function(name);
        let function = &mut self.unit.function;
        function.parameters = listed;
        function.generator = names.yields;
        if let Some(it) = parameters {
            function.positional_only = it.posonlyargs.len();
            function.positional = it.posonlyargs.len() + it.args.len();
            function.rest = it.vararg.is_some();
            function.rest_named = it.kwarg.is_some();
            all.extend(it.vararg.iter().chain(&it.kwarg).map(|it| it.name.as_str()));
        }
        self.unit.receiver = all.first().copied().filter(|_| is_method && function.positional > 0);
        if let (Some(frozen), Some(&class), Some(receiver)) =
            (self.frozen, self.classes.last(), self.unit.receiver)
            && !names.bound.contains(&receiver)
        {
            self.unit.root = frozen.root_of(class);
        }
        self.unit.declared_global.clone_from(&names.global);
        self.globals.extend(&names.global);
        if let Some(name) = names.nonlocal.iter().find(|name| !self.is_enclosed(name)) {
            return self.fail(&format!("SyntaxError: no binding for nonlocal '{name}' found"));
        }
        for (index, &name) in all.iter().chain(&names.bound).enumerate() {
            let outer = names.global.contains(&name) || names.nonlocal.contains(&name);
            if !outer && !self.unit.variables.iter().any(|it| it.name == name) {
                self.declare(name, names, index < all.len(), false)?;
            } else if index < all.len() {
                return self.fail(&format!(
                    "SyntaxError: duplicate argument '{name}' in function definition"
                ));
            }
        }
        Ok(defaults.into())
    }

    pub(super) fn lambda(&mut self, to: Register, lambda: &'a ast::ExprLambda) -> Compiled {
        let names = self.names_of_function(|names| names.visit_expr(&lambda.body));
        let defaults = self.open_with("<lambda>", lambda.parameters.as_deref(), &names)?;
        let result = self.in_register(&lambda.body)?;
        self.emit(Op::Return(result));
        self.close_function(to, defaults)
    }

    pub(super) fn function(&mut self, statement: &'a ast::StmtFunctionDef) -> Compiled {
        self.line = self.line_of(&statement.name);
        if statement.is_async {
            return self.refuse("`async`", "");
        } else if statement.type_params.is_some() {
            return self.refuse("A list of type parameters", "");
        }
        self.decorated(&statement.name, &statement.decorator_list, |c, to| {
            let names = c.names_of_function(|names| names.visit_body(&statement.body));
            let defaults = c.open_with(&statement.name, Some(&statement.parameters), &names)?;
            c.unit.function.start = c.library.is_none().then(|| statement.range.start().to_u32());
            c.body(&statement.body)?;
            c.close_function(to, defaults)
        })
    }

    fn decorated(
        &mut self,
        name: &'a str,
        decorators: &'a [ast::Decorator],
        define: impl FnOnce(&mut Self, Register) -> Compiled,
    ) -> Compiled {
        let first = self.reserve(0)?;
        decorators.iter().try_for_each(|it| self.fresh(&it.expression).map(drop))?;
        let last = self.temporary()?;
        define(self, last)?;
        for decorator in (first..last).rev() {
            let loads = self.side_by_side([])?;
            self.emit(Op::Call { to: decorator, callee: decorator, count: 1, loads });
        }
        self.write(name, first)
    }

    pub(super) fn class(&mut self, statement: &'a ast::StmtClassDef) -> Compiled {
        self.line = self.line_of(&statement.name);
        if !self.outer.is_empty() {
            return self.refuse("A class inside a function", "Move it to the top level.");
        } else if statement.type_params.is_some() || !statement.keywords().is_empty() {
            return self.refuse("A class with a metaclass, keywords or type parameters", "");
        }
        self.decorated(&statement.name, &statement.decorator_list, |c, to| {
            let bases = c.temporary()?;
            let dict = c.temporary()?;
            let index = c.code.classes.len();
            c.tuple(bases, statement.bases())?;
            c.emit(Op::New { to: dict, collection: Collection::Dict });
            let name = statement.name.to_string();
            let qualified = c.qualify(&statement.name);
            c.code.classes.push(ClassOutline {
                name,
                qualified,
                line: c.line,
                ..ClassOutline::default()
            });
            let names = Names::of(&[], |names| names.visit_body(&statement.body));
            if !names.global.is_empty() {
                return c.refuse("`global` in the body of a class", "");
            }
            let namespace = c.unit.namespace.replace((dict, names.bound));
            let blocks = std::mem::take(&mut c.unit.blocks);
            c.classes.push(index);
            c.body(&statement.body)?;
            c.classes.pop();
            c.unit.namespace = namespace;
            c.unit.blocks = blocks;
            c.emit_slow(SlowOp::Class { to, index: index as u16, bases, dict });
            Ok(())
        })
    }

    /// Notes a name of a class body. A special method that would never be called is refused.
    pub(super) fn note_definition(&mut self, name: &str) -> Compiled {
        if let (member, Some(&class)) = (self.member(name), self.classes.last()) {
            self.code.classes[class].defined.push((member, self.line));
        }
        let Some(bare) = name.strip_prefix("__").and_then(|name| name.strip_suffix("__")) else {
            return Ok(());
        };
        let is_operator = |name: &str| OPERATORS.split(' ').any(|it| it == name);
        if SPECIAL.split(' ').any(|it| it == bare)
            || is_operator(bare)
            || bare.strip_prefix(['r', 'i']).is_some_and(is_operator)
        {
            return Ok(());
        }
        let cure =
            closest(bare, SPECIAL.split(' ')).map(|meant| format!("Did you mean `__{meant}__`?"));
        self.refuse(&format!("`{name}`"), &cure.unwrap_or_default())
    }

    /// Notes a field that a method assigns through `self`, so that instances get a slot for it.
    pub(super) fn note_field(&mut self, target: &ast::ExprAttribute) {
        let receiver = self.outer.get(1).unwrap_or(&self.unit).receiver;
        if let (Some(&class), Expr::Name(object)) = (self.classes.last(), &*target.value)
            && receiver == Some(&object.id)
        {
            let name = self.member(&target.attr);
            self.code.classes[class].fields.push(name);
        }
    }

    /// Notes an annotated name of a class body, which may be a dataclass's field.
    pub(super) fn note_annotation(&mut self, statement: &ast::StmtAnnAssign) -> Compiled {
        let (Some(&class), Some(_), Expr::Name(target)) =
            (self.classes.last(), &self.unit.namespace, &*statement.target)
        else {
            return Ok(());
        };
        let head = match statement
            .annotation
            .as_subscript_expr()
            .map_or(&*statement.annotation, |it| &it.value)
        {
            Expr::Name(name) => name.id.as_str(),
            Expr::Attribute(attribute) => attribute.attr.as_str(),
            _ => "",
        };
        if matches!(head, "InitVar" | "KW_ONLY") {
            return self.refuse(&format!("`{head}`"), "");
        } else if head != "ClassVar" {
            let name = self.member(&target.id);
            self.code.classes[class].annotated.push(name);
        }
        Ok(())
    }
}
