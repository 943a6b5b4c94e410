//! Calls.

use super::comprehensions::reduction;
use super::expressions::{MOST_IN_REGISTERS, integer};
use super::{Compiled, Compiler};
use crate::code::{BuiltInMethod, Collection, Op, Register, SlowOp};
use crate::{ClassId, Value};
use ruff_python_ast::{self as ast, Expr};

/// The positional arguments, and then the named ones.
pub(super) fn arguments(call: &ast::ExprCall) -> impl Iterator<Item = &Expr> + Clone {
    call.arguments.args.iter().chain(call.arguments.keywords.iter().map(|keyword| &keyword.value))
}

fn built_in_method(name: &str, arguments: &[Expr]) -> Option<BuiltInMethod> {
    match (name, arguments) {
        ("append", [_]) => Some(BuiltInMethod::Append),
        ("pop", []) => Some(BuiltInMethod::Pop),
        ("pop", [index]) if integer(index) == Some(0) => Some(BuiltInMethod::PopZero),
        ("pop", [_] | [_, _]) => Some(BuiltInMethod::PopKey),
        ("add", [_]) => Some(BuiltInMethod::Add),
        ("get", [_] | [_, _]) => Some(BuiltInMethod::Get),
        ("keys", []) => Some(BuiltInMethod::View(ClassId::KEYS)),
        ("values", []) => Some(BuiltInMethod::View(ClassId::VALUES)),
        ("items", []) => Some(BuiltInMethod::View(ClassId::ITEMS)),
        ("popleft", []) => Some(BuiltInMethod::PopLeft),
        _ => None,
    }
}

impl<'a> Compiler<'a> {
    /// Unless the result `is_read`, it may be left out.
    pub(super) fn call(
        &mut self,
        to: Register,
        call: &'a ast::ExprCall,
        is_read: bool,
    ) -> Compiled {
        let ast::Arguments { args, keywords, .. } = &call.arguments;
        let names: Vec<&str> = keywords.iter().filter_map(|it| it.arg.as_deref()).collect();
        for (at, name) in names.iter().enumerate() {
            if names[..at].contains(name) {
                return self.fail(&format!("SyntaxError: keyword argument repeated: {name}"));
            }
        }
        let count = args.len() + keywords.len();
        let is_super = call.func.as_name_expr().is_some_and(|name| name.id == "super");
        let has_stars = names.len() < keywords.len() || args.iter().any(Expr::is_starred_expr);
        if count == 0 && is_super && self.is_built_in("super")? {
            self.bare_super(to)
        } else if count > MOST_IN_REGISTERS || has_stars {
            self.starred_call(to, call)
        } else if let Some(reduction) = reduction(call, self.reducers()) {
            self.reduce(to, reduction)
        } else if let Some([sized]) = self.built_in_call(call, "len")? {
            self.unit.function.cost += 1;
            let op = match self.computed(sized) {
                Some(method) => Op::ComputedLen { to, method },
                None => Op::Len { to, value: self.operand(sized)? },
            };
            self.emit(op);
            Ok(())
        } else if self.direct_call(to, call, is_read)? {
            Ok(())
        } else if names.is_empty() {
            self.positional_call(to, call)
        } else {
            let callee = self.callee_and_arguments(call)?;
            let names = names.iter().map(|name| self.name(name)).collect();
            self.emit_slow(SlowOp::CallNamed { to, callee, count: count as u8, names });
            Ok(())
        }
    }

    fn positional_call(&mut self, to: Register, call: &'a ast::ExprCall) -> Compiled {
        let first = self.reserve(0)?;
        let count = arguments(call).count() as u8;
        let op = match &*call.func {
            Expr::Attribute(method)
                if self.is_own_method(method) || self.looks_up_last(call)? =>
            {
                self.unit.function.cost += 1;
                let loads =
                    self.side_by_side([&*method.value].into_iter().chain(arguments(call)))?;
                let built_in = built_in_method(&method.attr, &call.arguments.args);
                Op::Invoke { to, first, count, name: self.member(&method.attr), loads, built_in }
            }
            Expr::Attribute(method) if self.known(&call.func)?.is_none() => {
                let built_in = built_in_method(&method.attr, &call.arguments.args);
                Op::CallMethod { to, callee: self.callee_and_arguments(call)?, count, built_in }
            }
            function => {
                let loads = self.side_by_side([function].into_iter().chain(arguments(call)))?;
                Op::Call { to, callee: first, count, loads }
            }
        };
        self.emit(op);
        Ok(())
    }

    /// Puts the function, its `self` or `Unset`, and the arguments in the next registers.
    fn callee_and_arguments(&mut self, call: &'a ast::ExprCall) -> Compiled<Register> {
        let callee = self.temporary()?;
        match &*call.func {
            Expr::Attribute(method) if self.known(&call.func)?.is_none() => {
                self.temporary()?;
                self.part(method, |c| {
                    let object = c.operand(&method.value)?;
                    let name = c.member(&method.attr);
                    Ok(c.emit(Op::Method { to: callee, object, name }))
                })?;
            }
            function => {
                self.expression(callee, function)?;
                let receiver = self.temporary()?;
                self.constant(receiver, Value::Unset);
            }
        }
        for argument in arguments(call) {
            self.fresh(argument)?;
        }
        Ok(callee)
    }

    /// Whether nobody could tell if the method were looked up after the arguments are read.
    fn looks_up_last(&mut self, call: &'a ast::ExprCall) -> Compiled<bool> {
        for argument in arguments(call) {
            if !self.is_steady(argument)? {
                return Ok(false);
            }
        }
        Ok(self.is_optimising() && self.known(&call.func)?.is_none())
    }

    /// Whether this is `self.name`, for a method that nothing replaces. It can then be looked up
    /// after the arguments are worked out.
    fn is_own_method(&self, method: &ast::ExprAttribute) -> bool {
        let name = method.attr.as_str();
        let outline = &self.source.outline;
        let object = method.value.as_name_expr().map(|object| object.id.as_str());
        let is_method = self.extension.methods.iter().any(|method| method.name == name)
            || outline.functions.iter().any(|function| function.name == name && function.is_method);
        let may_be_replaced = outline.assigned.iter().any(|attribute| attribute.name == name)
            || outline.mentioned.contains("setattr")
            || outline.mentioned.contains("property");
        let is_on_self = object.is_some() && object == self.unit.receiver;
        self.library.is_none() && is_on_self && is_method && !may_be_replaced
    }

    fn starred_call(&mut self, to: Register, call: &'a ast::ExprCall) -> Compiled {
        let callee = self.fresh(&call.func)?;
        let list = self.temporary()?;
        let dict = self.temporary()?;
        self.collection(list, Collection::List, &call.arguments.args)?;
        if call.arguments.keywords.is_empty() {
            self.constant(dict, Value::None);
        } else {
            self.emit(Op::New { to: dict, collection: Collection::Dict });
        }
        let more = self.temporary()?;
        let key = self.temporary()?;
        let value = self.temporary()?;
        for keyword in &call.arguments.keywords {
            if let Some(name) = &keyword.arg {
                self.string(key, name);
                self.expression(value, &keyword.value)?;
                self.emit(Op::New { to: more, collection: Collection::Dict });
                self.emit(Op::SetItem { container: more, key, value });
            } else {
                self.expression(more, &keyword.value)?;
            }
            self.emit_slow(SlowOp::Keywords { to: dict, from: more, callee });
        }
        self.emit_slow(SlowOp::CallStarred { to, callee });
        Ok(())
    }

    fn bare_super(&mut self, to: Register) -> Compiled {
        let (Some(&class), Some(receiver)) = (self.classes.last(), self.unit.receiver) else {
            return self
                .refuse("`super()` outside a method's own body", "Does the method have `self`?");
        };
        let object = self.temporary()?;
        self.read(object, receiver)?;
        self.emit_slow(SlowOp::Super { to, index: class as u16, receiver: object });
        Ok(())
    }
}
