//! Calls.

use super::expressions::MOST_IN_REGISTERS;
use super::{Compiled, Compiler};
use crate::code::{Collection, Op, Rare, Register};
use ruff_python_ast::{self as ast, Expr};

impl<'a> Compiler<'a> {
    pub(super) fn call(&mut self, to: Register, call: &'a ast::ExprCall) -> Compiled {
        let ast::Arguments { args, keywords, .. } = &call.arguments;
        let names: Vec<&str> = keywords.iter().filter_map(|it| it.arg.as_deref()).collect();
        if let Some((_, name)) = names.iter().enumerate().find(|(at, it)| names[..*at].contains(it))
        {
            return self.fail(&format!("SyntaxError: keyword argument repeated: {name}"));
        }
        let count = args.len() + keywords.len();
        if count == 0
            && call.func.as_name_expr().is_some_and(|it| it.id == "super")
            && self.is_built_in("super")?
        {
            return self.bare_super(to);
        }
        if count > MOST_IN_REGISTERS
            || names.len() < keywords.len()
            || args.iter().any(Expr::is_starred_expr)
        {
            return self.starred_call(to, call);
        }
        let first = self.reserve(0)?;
        match &*call.func {
            _ if !names.is_empty() => {}
            Expr::Attribute(method) if self.is_own_method(method) => {
                self.unit.function.cost += 1;
                let loads = self.side_by_side([&*method.value].into_iter().chain(args))?;
                let name = self.member(&method.attr);
                self.emit(Op::Invoke(to, first, count as u8, name, loads));
                return Ok(());
            }
            Expr::Attribute(_) => {}
            function => {
                let loads = self.side_by_side([function].into_iter().chain(args))?;
                self.emit(Op::Call(to, first, count as u8, loads));
                return Ok(());
            }
        }
        let function = self.temporary()?;
        if let Expr::Attribute(method) = &*call.func {
            self.temporary()?;
            self.part(method, |c| {
                let (object, name) = (c.operand(&method.value)?, c.member(&method.attr));
                Ok(c.emit(Op::Method(function, object, name)))
            })?;
        } else {
            self.expression(function, &call.func)?;
            let receiver = self.temporary()?;
            self.rare(Rare::Clear(receiver));
        }
        for argument in args.iter().chain(keywords.iter().map(|it| &it.value)) {
            self.fresh(argument)?;
        }
        if names.is_empty() {
            self.emit(Op::CallMethod(to, function, count as u8));
        } else {
            let names = names.iter().map(|name| self.name(name)).collect();
            self.rare(Rare::CallNamed(to, function, count as u8, names));
        }
        Ok(())
    }

    /// Whether this is `self.name`, for a method that nothing replaces. It can then be looked up
    /// after the arguments are worked out.
    fn is_own_method(&self, method: &ast::ExprAttribute) -> bool {
        let (name, outline) = (method.attr.as_str(), self.outline);
        self.library.is_none()
            && method
                .value
                .as_name_expr()
                .is_some_and(|it| Some(it.id.as_str()) == self.unit.receiver)
            && (self.extension.methods.iter().any(|it| it.name == name)
                || outline.functions.iter().any(|it| it.name == name && it.is_method))
            && !outline.assigned.iter().any(|it| it.name == name)
            && !["setattr", "property"].iter().any(|it| outline.mentioned.contains(*it))
    }

    fn starred_call(&mut self, to: Register, call: &'a ast::ExprCall) -> Compiled {
        let (function, list, dict) =
            (self.fresh(&call.func)?, self.temporary()?, self.temporary()?);
        self.collection(list, Collection::List, &call.arguments.args)?;
        self.rare(Rare::New(dict, Collection::Dict));
        let (more, key, value) = (self.temporary()?, self.temporary()?, self.temporary()?);
        for keyword in &call.arguments.keywords {
            if let Some(name) = &keyword.arg {
                self.string(key, name);
                self.expression(value, &keyword.value)?;
                self.rare(Rare::New(more, Collection::Dict));
                self.rare(Rare::SetItem(more, key, value));
            } else {
                self.expression(more, &keyword.value)?;
            }
            self.rare(Rare::Keywords(dict, more, function));
        }
        self.rare(Rare::CallStarred(to, function));
        Ok(())
    }

    fn bare_super(&mut self, to: Register) -> Compiled {
        let (Some(&class), Some(receiver)) = (self.classes.last(), self.unit.receiver) else {
            return self
                .refuse("`super()` outside a method's own body", "Does the method have `self`?");
        };
        let object = self.temporary()?;
        self.read(object, receiver)?;
        self.rare(Rare::Super(to, class as u16, object));
        Ok(())
    }
}
