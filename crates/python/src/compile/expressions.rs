//! Expressions.

use super::{Compiled, Compiler, Jumps};
use crate::code::{Binary, Collection, Op, Operand, Register, SlowOp, Unary};
use crate::root::Member;
use crate::{ClassId, Symbol, Value};
use ruff_python_ast::{self as ast, BoolOp, Expr, Number, Operator, UnaryOp};

/// Longer tuples and argument lists are built item by item, to spare registers.
pub(super) const MOST_IN_REGISTERS: usize = 16;

/// An integer literal, with its sign.
pub(super) fn integer(expr: &Expr) -> Option<i64> {
    let digits = |expr: &Expr| expr.as_number_literal_expr()?.value.as_int()?.as_u64();
    match expr {
        Expr::UnaryOp(unary) if unary.op == UnaryOp::USub => {
            0i64.checked_sub_unsigned(digits(&unary.operand)?)
        }
        _ => digits(expr)?.try_into().ok(),
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn expression(&mut self, to: Register, expr: &'a Expr) -> Compiled {
        self.part(expr, |c| c.evaluate(to, expr))
    }

    fn evaluate(&mut self, to: Register, expr: &'a Expr) -> Compiled {
        match expr {
            _ if let Some(value) = self.known(expr)? => self.constant(to, value),
            Expr::NumberLiteral(number) => match number.value {
                Number::Float(float) => self.constant(to, float.into()),
                Number::Int(_) => {
                    return self.refuse(
                        "An integer of more than 64 bits",
                        "For infinity, write `math.inf`.",
                    );
                }
                Number::Complex { .. } => return self.refuse("A complex number", ""),
            },
            Expr::BooleanLiteral(_) | Expr::NoneLiteral(_) | Expr::StringLiteral(_) => {
                unreachable!("these are always known")
            }
            Expr::EllipsisLiteral(_) => self.constant(to, Value::Ellipsis),

            Expr::FString(string) => self.f_string(to, string)?,
            Expr::Name(name) => self.read(to, &name.id)?,
            Expr::Named(named) => self.named(to, named)?,
            Expr::Attribute(attribute)
                if let Member::Computed(method) = self.root_member(attribute) =>
            {
                let op = self.call_on_root(to, method as u8, [])?;
                self.emit(op);
            }
            Expr::Attribute(attribute) => {
                let object = self.operand(&attribute.value)?;
                self.read_attribute(to, object, attribute);
            }
            Expr::Subscript(subscript)
                if let Some(method) = self.computed(&subscript.value)
                    && self.is_steady(&subscript.slice)? =>
            {
                let key = self.operand(&subscript.slice)?;
                self.emit(Op::ComputedItem { to, method, key });
            }
            Expr::Subscript(subscript) => {
                let container = self.operand_before(&subscript.value, &[&subscript.slice])?;
                let key = self.operand(&subscript.slice)?;
                self.emit(Op::Item { to, container, key });
            }
            Expr::Slice(slice) => {
                let first = self.reserve(3)?;
                for (register, bound) in (first..).zip([&slice.lower, &slice.upper, &slice.step]) {
                    self.optional(register, bound.as_deref())?;
                }
                self.emit_slow(SlowOp::Slice { to, first });
            }
            Expr::BinOp(binary) => {
                let left = self.operand_before(&binary.left, &[&binary.right])?;
                self.binary(to, left, binary.op, &binary.right, false)?;
            }
            Expr::UnaryOp(unary) => {
                let operand = self.in_register(&unary.operand)?;
                let op = match unary.op {
                    UnaryOp::Not => Unary::Not,
                    UnaryOp::USub => Unary::Negate,
                    UnaryOp::UAdd => Unary::Plus,
                    UnaryOp::Invert => Unary::Invert,
                };
                self.emit(Op::Unary { to, operand, op });
            }
            Expr::BoolOp(chain) => {
                let mut decided = Jumps::new();
                for (index, value) in chain.values.iter().enumerate() {
                    if index > 0 {
                        decided.push(self.branch(to, chain.op == BoolOp::Or));
                    }
                    self.expression(to, value)?;
                }
                self.land(decided);
            }
            Expr::Compare(chain) => self.compare(to, chain)?,
            Expr::If(conditional) => {
                let otherwise = self.jump_if(&conditional.test, false)?;
                self.expression(to, &conditional.body)?;
                let done = self.emit(Op::Jump(0));
                self.land(otherwise);
                self.expression(to, &conditional.orelse)?;
                self.land([done]);
            }
            Expr::Tuple(tuple) => self.tuple(to, &tuple.elts)?,
            Expr::List(list) => self.collection(to, Collection::List, &list.elts)?,
            Expr::Set(set) => self.collection(to, Collection::Set, &set.elts)?,
            Expr::Dict(dict) => self.dict(to, dict)?,
            Expr::ListComp(comprehension) => self.comprehension(
                to,
                Collection::List,
                &comprehension.generators,
                None,
                &comprehension.elt,
            )?,
            Expr::SetComp(comprehension) => self.comprehension(
                to,
                Collection::Set,
                &comprehension.generators,
                None,
                &comprehension.elt,
            )?,
            Expr::DictComp(comprehension) if comprehension.key.is_some() => {
                self.comprehension(
                    to,
                    Collection::Dict,
                    &comprehension.generators,
                    comprehension.key.as_deref(),
                    &comprehension.value,
                )?;
            }
            Expr::Generator(generator) => self.generator(to, generator)?,
            Expr::Lambda(lambda) => self.lambda(to, lambda)?,
            Expr::Call(call) => self.call(to, call, true)?,
            Expr::Yield(_) | Expr::YieldFrom(_) if self.outer.is_empty() => {
                return self.fail("SyntaxError: 'yield' outside function");
            }
            Expr::Yield(yielded) => {
                self.optional(to, yielded.value.as_deref())?;
                self.emit(Op::Yield(to));
                self.constant(to, Value::None);
            }
            Expr::YieldFrom(yielded) => self.yield_from(to, &yielded.value)?,
            Expr::Await(_) => return self.refuse("`await`", ""),
            Expr::BytesLiteral(_) => return self.refuse("A `bytes` literal", "Use a string."),
            Expr::TString(_) => return self.refuse("A t-string", "Use an f-string."),
            Expr::Starred(_) | Expr::DictComp(_) | Expr::IpyEscapeCommand(_) => {
                return self.fail("SyntaxError: can't use starred expression here");
            }
        }
        Ok(())
    }

    pub(super) fn read_attribute(
        &mut self,
        to: Register,
        object: Operand,
        attribute: &ast::ExprAttribute,
    ) {
        let name = self.member(&attribute.attr);
        let op = match self.field(attribute) {
            Some(from) => Op::Move { to, from },
            None => Op::Attribute { to, object, name },
        };
        self.emit(op);
    }

    /// It is only a loop, since no generator can be sent a value or return one.
    fn yield_from(&mut self, to: Register, iterable: &'a Expr) -> Compiled {
        let iterator = self.iterator(iterable)?;
        let start = self.here();
        let done = self.emit(Op::Next { to, iterator, target: 0 });
        self.emit(Op::Yield(to));
        self.repeat(start, self.unit.function.cost);
        self.land([done]);
        self.constant(to, Value::None);
        Ok(())
    }

    /// The value, or `None`.
    pub(super) fn optional(&mut self, to: Register, expr: Option<&'a Expr>) -> Compiled {
        match expr {
            Some(expr) => self.expression(to, expr)?,
            None => self.constant(to, Value::None),
        }
        Ok(())
    }

    fn named(&mut self, to: Register, named: &'a ast::ExprNamed) -> Compiled {
        let name = named.target.as_name_expr().map_or("", |name| name.id.as_str());
        if self.unit.variables.iter().any(|it| it.inner && it.name == name) {
            return self.fail(&format!(
                "SyntaxError: assignment expression cannot rebind comprehension iteration variable '{name}'"
            ));
        }
        self.expression(to, &named.value)?;
        self.write(name, to)
    }

    pub(super) fn binary(
        &mut self,
        to: Register,
        left: Operand,
        op: Operator,
        right: &'a Expr,
        in_place: bool,
    ) -> Compiled {
        let op = match op {
            Operator::Add => Binary::Add,
            Operator::Sub => Binary::Subtract,
            Operator::Mult => Binary::Multiply,
            Operator::Div => Binary::Divide,
            Operator::FloorDiv => Binary::FloorDivide,
            Operator::Mod => Binary::Modulo,
            Operator::Pow => Binary::Power,
            Operator::LShift => Binary::ShiftLeft,
            Operator::RShift => Binary::ShiftRight,
            Operator::BitAnd => Binary::And,
            Operator::BitOr => Binary::Or,
            Operator::BitXor => Binary::Xor,
            Operator::MatMult => return self.refuse("The operator `@`", ""),
        };
        let right = self.operand(right)?;
        self.emit(Op::Binary { to, left, right, op, in_place });
        Ok(())
    }

    pub(super) fn tuple(&mut self, to: Register, items: &'a [Expr]) -> Compiled {
        if items.len() > MOST_IN_REGISTERS || items.iter().any(Expr::is_starred_expr) {
            let list = self.temporary()?;
            self.collection(list, Collection::List, items)?;
            self.emit_slow(SlowOp::ListToTuple(list));
            self.copy(to, list);
        } else {
            let words = self.record_words(&[], items)?;
            self.emit(Op::Record { to, class: ClassId::TUPLE, words });
        }
        Ok(())
    }

    pub(super) fn collection(
        &mut self,
        to: Register,
        kind: Collection,
        items: &'a [Expr],
    ) -> Compiled {
        if kind == Collection::List
            && self.is_optimising()
            && (1..=MOST_IN_REGISTERS).contains(&items.len())
            && !items.iter().any(Expr::is_starred_expr)
        {
            let top = self.unit.top;
            let words = self.record_words(&[], items)?;
            self.emit(Op::List { to, words });
            self.unit.top = top;
            return Ok(());
        }
        self.emit(Op::New { to, collection: kind });
        let top = self.unit.top;
        for item in items {
            if let Expr::Starred(starred) = item {
                let items = self.in_register(&starred.value)?;
                self.emit_slow(SlowOp::Extend { to, from: items });
            } else {
                let item = self.in_register(item)?;
                self.emit(Op::Add { to, item });
            }
            self.unit.top = top;
        }
        Ok(())
    }

    /// The keys, if they are a few different strings that are known.
    fn known_keys(&mut self, dict: &'a ast::ExprDict) -> Compiled<Option<Box<[Symbol]>>> {
        if !self.is_optimising() || !(1..=MOST_IN_REGISTERS).contains(&dict.len()) {
            return Ok(None);
        }
        let mut keys = Vec::new();
        for key in dict.iter_keys() {
            match key.map(|key| self.known(key)).transpose()?.flatten() {
                Some(Value::Str(key)) if !keys.contains(&key) => keys.push(key),
                _ => return Ok(None),
            }
        }
        Ok(Some(keys.into()))
    }

    fn dict(&mut self, to: Register, dict: &'a ast::ExprDict) -> Compiled {
        if let Some(keys) = self.known_keys(dict)? {
            let words = self.dict_words(&keys, dict.iter_values())?;
            self.emit(Op::Dict { to, words });
            return Ok(());
        }
        self.emit(Op::New { to, collection: Collection::Dict });
        let top = self.unit.top;
        for item in &dict.items {
            let key = item.key.as_ref().map(|key| self.in_register(key)).transpose()?;
            let value = self.in_register(&item.value)?;
            if let Some(key) = key {
                self.emit(Op::SetItem { container: to, key, value });
            } else {
                self.emit_slow(SlowOp::Extend { to, from: value });
            }
            self.unit.top = top;
        }
        Ok(())
    }

    fn f_string(&mut self, to: Register, string: &'a ast::ExprFString) -> Compiled {
        self.emit(Op::New { to, collection: Collection::List });
        for part in &string.value {
            match part {
                ast::FStringPart::Literal(literal) => self.add_text(to, &literal.value)?,
                ast::FStringPart::FString(string) => self.add_elements(to, &string.elements)?,
            }
        }
        self.emit_slow(SlowOp::Join(to));
        Ok(())
    }

    fn add_text(&mut self, list: Register, text: &str) -> Compiled {
        let piece = self.temporary()?;
        self.string(piece, text);
        self.emit(Op::Add { to: list, item: piece });
        self.unit.top -= 1;
        Ok(())
    }

    fn add_elements(
        &mut self,
        list: Register,
        elements: &'a ast::InterpolatedStringElements,
    ) -> Compiled {
        for element in elements {
            let field = match element {
                ast::InterpolatedStringElement::Interpolation(field) => field,
                ast::InterpolatedStringElement::Literal(literal) => {
                    self.add_text(list, &literal.value)?;
                    continue;
                }
            };
            let mut conversion = field.conversion.to_byte().unwrap_or(0);
            if let Some(debug) = &field.debug_text {
                self.add_text(list, debug.as_str())?;
                if conversion == 0 && field.format_spec.is_none() {
                    conversion = b'r';
                }
            }
            let piece = self.fresh(&field.expression)?;
            let mut format = None;
            if let Some(spec) = &field.format_spec {
                let register = *format.insert(self.temporary()?);
                self.emit(Op::New { to: register, collection: Collection::List });
                self.add_elements(register, &spec.elements)?;
                self.emit_slow(SlowOp::Join(register));
            }
            self.emit_slow(SlowOp::Format { to: piece, value: piece, conversion, format });
            self.emit(Op::Add { to: list, item: piece });
            self.unit.top = piece.into();
        }
        Ok(())
    }
}
