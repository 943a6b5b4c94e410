//! Calls whose callee is known in the second compilation. Their arguments are fitted to the
//! parameters once, here, and not at each call.

use super::calls::arguments;
use super::{Compiled, Compiler};
use crate::code::{Collection, Op, Register};
use crate::root::Member;
use crate::{ClassId, Heap, Layout, Symbol, Value};
use ruff_python_ast::{self as ast, Expr};

/// Whether the call's keywords name the parameters after its positional arguments, in order.
fn keywords_follow(heap: &Heap, call: &ast::ExprCall, parameters: &[Symbol]) -> bool {
    let ast::Arguments { args, keywords, .. } = &call.arguments;
    let Some(named) = parameters.get(args.len()..args.len() + keywords.len()) else { return false };
    let names = named.iter().map(|name| Some(&**heap.text(*name)));
    keywords.iter().map(|keyword| keyword.arg.as_deref()).eq(names)
}

impl<'a> Compiler<'a> {
    /// The instruction that runs a method of the host on the root, with up to two arguments.
    pub(super) fn call_on_root(
        &mut self,
        to: Register,
        method: u8,
        arguments: impl IntoIterator<Item = &'a Expr>,
    ) -> Compiled<Op> {
        // The name `self` is a step.
        self.unit.function.cost += 1;
        let arguments = Vec::from_iter(arguments);
        let is_temporary = arguments.get(1).is_some_and(|second| !second.is_name_expr());
        let mut operands = self.operands(arguments)?;
        operands.resize(2, self.constant_operand(Value::Unset));
        Ok(Op::CallRoot { to, method, first: operands[0], second: operands[1], is_temporary })
    }

    /// Compiles the call, if the callee is known and takes the arguments in the order in which they
    /// are written. Says whether it did.
    pub(super) fn direct_call(
        &mut self,
        to: Register,
        call: &'a ast::ExprCall,
        is_read: bool,
    ) -> Compiled<bool> {
        let Some(heap) = self.frozen().map(|frozen| frozen.heap) else { return Ok(false) };
        let (callee, receiver) = match &*call.func {
            Expr::Attribute(attribute)
                if let Member::Method(method) = self.root_member(attribute) =>
            {
                (method, Some(&*attribute.value))
            }
            function => (self.known(function)?.unwrap_or(Value::Unset), None),
        };
        let taken = usize::from(receiver.is_some());
        let values = receiver.into_iter().chain(arguments(call));
        let count = values.clone().count();
        let fits = |parameters: &[Symbol]| {
            parameters.get(taken..).is_some_and(|rest| keywords_follow(heap, call, rest))
        };
        let first = self.reserve(0)?;
        let op = match callee {
            Value::Host(method)
                if self.extension.methods[method as usize].accepts(count)
                    && fits(&heap.shared.host_parameters[method as usize]) =>
            {
                if receiver.is_some() && count <= 3 {
                    self.call_on_root(to, method as u8, arguments(call))?
                } else {
                    let loads = self.side_by_side(values)?;
                    Op::CallHost { to, first, count: count as u8, method: method as u8, loads }
                }
            }
            _ if count == 0
                && let Some(collection) = callee.as_class().and_then(Collection::of) =>
            {
                Op::New { to, collection }
            }
            _ if let Some(id) = callee.as_class()
                && let class = heap.class(id)
                && class.plain
                && class.slots.len() == count
                && fits(&class.slots) =>
            {
                let no_other_fields: &[Value] =
                    if class.layout == Layout::Tuple { &[] } else { &[Value::Unset] };
                Op::Record { to, class: id, words: self.record_words(no_other_fields, values)? }
            }
            Value::Record(closure) if closure.class() == ClassId::FUNCTION => {
                let [index, ref defaults @ ..] = heap.parts(callee)[..] else { return Ok(false) };
                let function = &heap.shared.code.functions[index.index()];
                let has_cells = defaults.len() > function.defaults;
                let first_named = taken + call.arguments.args.len();
                let may_be_named = first_named == count || first_named >= function.positional_only;
                if has_cells
                    || function.direct.is_none()
                    || count < function.required
                    || !may_be_named
                    || !fits(&function.names)
                {
                    return Ok(false);
                }
                let defaults = &defaults[count - function.required..];
                if let Some(definition) = self.inlinable(function) {
                    let loads = self.side_by_side_with(arguments(call), defaults)?;
                    self.inline(
                        is_read.then_some(to),
                        definition,
                        receiver.is_some(),
                        first,
                        loads,
                    )?;
                    return Ok(true);
                }
                let loads = self.side_by_side_with(values, defaults)?;
                Op::CallFunction { to, first, index: index.index() as u16, loads }
            }
            _ => return Ok(false),
        };
        // The callee's name is a step, as in any call.
        self.unit.function.cost += 1;
        self.emit(op);
        Ok(true)
    }
}
