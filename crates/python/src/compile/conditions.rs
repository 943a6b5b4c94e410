//! Comparisons, and expressions that only decide a jump.

use super::expressions::MOST_IN_REGISTERS;
use super::{Compiled, Compiler, Jumps};
use crate::code::{Comparison, Op, Operand, Register};
use ruff_python_ast::{self as ast, BoolOp, CmpOp, Expr, UnaryOp};

fn comparison(op: CmpOp) -> Comparison {
    match op {
        CmpOp::Eq => Comparison::Equal,
        CmpOp::NotEq => Comparison::NotEqual,
        CmpOp::Lt => Comparison::Less,
        CmpOp::LtE => Comparison::LessOrEqual,
        CmpOp::Gt => Comparison::Greater,
        CmpOp::GtE => Comparison::GreaterOrEqual,
        CmpOp::Is => Comparison::Is,
        CmpOp::IsNot => Comparison::IsNot,
        CmpOp::In => Comparison::In,
        CmpOp::NotIn => Comparison::NotIn,
    }
}

impl<'a> Compiler<'a> {
    /// The value of a comparison, or of a chain of them.
    pub(super) fn compare(&mut self, to: Register, chain: &'a ast::ExprCompare) -> Compiled {
        if let Some(items) = self.listed_options(chain) {
            let item = self.in_register(&chain.left)?;
            let first = self.reserve(0)?;
            let loads = self.side_by_side(items)?;
            let wanted = chain.ops[0] == CmpOp::In;
            self.emit(Op::Among { to, item, first, count: items.len() as u8, wanted, loads });
            return Ok(());
        } else if let ([op], [right]) = (&*chain.ops, &*chain.comparators) {
            let left = self.operand_before(&chain.left, &[right])?;
            let right = self.operand(right)?;
            self.emit(Op::Compare { to, left, right, op: comparison(*op) });
            return Ok(());
        }
        let mut left = Operand::Register(self.in_register(&chain.left)?);
        let mut decided = Jumps::new();
        for (index, (op, right)) in chain.ops.iter().zip(&chain.comparators).enumerate() {
            if index > 0 {
                decided.push(self.branch(to, false));
            }
            let right = Operand::Register(self.in_register(right)?);
            self.emit(Op::Compare { to, left, right, op: comparison(*op) });
            left = right;
        }
        self.land(decided);
        Ok(())
    }

    /// The items of `x in (a, b)` or `x not in [a, b]`, which need no container.
    fn listed_options(&self, chain: &'a ast::ExprCompare) -> Option<&'a [Expr]> {
        let items = match (&*chain.ops, &*chain.comparators) {
            ([CmpOp::In | CmpOp::NotIn], [Expr::Tuple(tuple)]) => &tuple.elts,
            ([CmpOp::In | CmpOp::NotIn], [Expr::List(list)]) => &list.elts,
            _ => return None,
        };
        let fit = items.len() <= MOST_IN_REGISTERS && !items.iter().any(Expr::is_starred_expr);
        (fit && self.is_optimising()).then_some(items)
    }

    /// Jumps that are taken if the expression's truth is `wanted`.
    pub(super) fn jump_if(&mut self, expr: &'a Expr, wanted: bool) -> Compiled<Jumps> {
        self.part(expr, |c| {
            let branch = match expr {
                Expr::UnaryOp(unary) if unary.op == UnaryOp::Not => {
                    return c.jump_if(&unary.operand, !wanted);
                }
                Expr::BoolOp(chain) => return c.jump_if_chain(chain, wanted),
                Expr::Compare(chain) if c.listed_options(chain).is_some() => {
                    let value = c.temporary()?;
                    c.compare(value, chain)?;
                    Op::Branch { value: Operand::Register(value), wanted, target: 0 }
                }
                Expr::Compare(chain)
                    if let ([op], [right]) = (&*chain.ops, &*chain.comparators) =>
                {
                    let left = c.operand_before(&chain.left, &[right])?;
                    let right = c.operand(right)?;
                    Op::BranchCompare { left, right, op: comparison(*op), wanted, target: 0 }
                }
                Expr::Call(call)
                    if let Some([object, class]) = c.built_in_call(call, "isinstance")?
                        && let Some(class) = c.known_class(class)? =>
                {
                    Op::BranchClass { value: c.in_register(object)?, wanted, class, target: 0 }
                }
                _ => {
                    // The expression has been paid for once already.
                    c.unit.function.cost -= 1;
                    Op::Branch { value: c.operand(expr)?, wanted, target: 0 }
                }
            };
            Ok(vec![c.emit(branch)])
        })
    }

    /// [`Self::jump_if`] for `and` and `or`.
    fn jump_if_chain(&mut self, chain: &'a ast::ExprBoolOp, wanted: bool) -> Compiled<Jumps> {
        let decisive = chain.op == BoolOp::Or;
        let mut taken = Jumps::new();
        let mut skipped = Jumps::new();
        for (index, value) in chain.values.iter().enumerate() {
            if decisive == wanted || index + 1 == chain.values.len() {
                taken.extend(self.jump_if(value, wanted)?);
            } else {
                skipped.extend(self.jump_if(value, decisive)?);
            }
        }
        self.land(skipped);
        Ok(taken)
    }

    /// A jump that is taken if the truth of the register's value is `wanted`.
    pub(super) fn branch(&mut self, register: Register, wanted: bool) -> usize {
        self.emit(Op::Branch { value: Operand::Register(register), wanted, target: 0 })
    }
}
