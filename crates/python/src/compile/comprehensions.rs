//! Comprehensions, which run in place, and generator expressions, which are functions unless
//! they are given straight to `sum` or its like.

use super::loops::Started;
use super::names::Names;
use super::{Compiled, Compiler, Jumps};
use crate::Value;
use crate::code::{Binary, Collection, Comparison, Op, Operand, Parameter, Register, SlowOp};
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, Comprehension, Expr};

type Innermost<'a, 'b> = &'b mut dyn FnMut(&mut Compiler<'a>) -> Compiled;

/// A call like `sum(item for ...)`.
pub(super) struct Reduction<'a> {
    function: &'a str,
    pub(super) item: &'a Expr,
    pub(super) clauses: &'a [Comprehension],
}

pub(super) fn reduction<'a>(call: &'a ast::ExprCall, reducers: &[&str]) -> Option<Reduction<'a>> {
    match (&*call.func, &*call.arguments.args, &*call.arguments.keywords) {
        (Expr::Name(name), [Expr::Generator(generator)], []) if reducers.contains(&&*name.id) => {
            Some(Reduction {
                function: &name.id,
                item: &generator.elt,
                clauses: &generator.generators,
            })
        }
        _ => None,
    }
}

impl<'a> Compiler<'a> {
    /// The functions that [`Self::reduce`] may stand in for at this point.
    pub(super) fn reducers(&self) -> &'a [&'static str] {
        self.frozen().map_or(&[], |frozen| &frozen.reducers)
    }

    /// Runs the generator and the function that consumes it as one loop.
    pub(super) fn reduce(&mut self, to: Register, reduction: Reduction<'a>) -> Compiled {
        let Reduction { function, item, clauses } = reduction;
        let iterator = self.begin_loop(&clauses[0].target, &clauses[0].iter)?;
        let result = self.temporary()?;
        let better = if function == "max" { Comparison::Greater } else { Comparison::Less };
        let decisive = function == "any";
        let initial = match function {
            "sum" => Value::Int(0),
            "any" | "all" => decisive.into(),
            _ => Value::Unset,
        };
        self.constant(result, initial);
        // Like a generator, the loop is paid for only if it is reached.
        let outer_cost = self.unit.function.cost;
        let payment = self.emit(Op::Jump(0));
        let start = self.here();
        let mut decided = Jumps::new();
        self.clauses(iterator, clauses, [item].into_iter(), &mut |c| {
            if matches!(function, "any" | "all") {
                decided = c.jump_if(item, decisive)?;
                return Ok(());
            }
            let value = c.in_register(item)?;
            c.emit(match function {
                "sum" => Op::Binary {
                    to: result,
                    left: Operand::Register(result),
                    right: Operand::Register(value),
                    op: Binary::Add,
                    in_place: false,
                },
                _ => Op::KeepExtreme { best: result, value, better },
            });
            Ok(())
        })?;
        self.unit.function.ops[payment] =
            Op::Loop { target: start, cost: self.unit.function.cost - outer_cost };
        self.unit.function.cost = outer_cost;
        let end = self.here();
        self.unit.function.inlined_generators.push(start..end);
        match function {
            "any" | "all" => self.constant(result, (!decisive).into()),
            "max" | "min" => self.emit_slow(SlowOp::CheckExtreme { best: result, better }),
            _ => {}
        }
        self.land(decided);
        self.copy(to, result);
        Ok(())
    }

    pub(super) fn comprehension(
        &mut self,
        to: Register,
        kind: Collection,
        clauses: &'a [Comprehension],
        key: Option<&'a Expr>,
        item: &'a Expr,
    ) -> Compiled {
        let iterator = self.begin_loop(&clauses[0].target, &clauses[0].iter)?;
        self.emit(Op::New { to, collection: kind });
        // Only the first iterable can see the names of a class body.
        let namespace = self.unit.namespace.take();
        self.clauses(iterator, clauses, key.into_iter().chain([item]), &mut |c| {
            let op = match key {
                Some(key) => Op::SetItem {
                    container: to,
                    key: c.in_register(key)?,
                    value: c.in_register(item)?,
                },
                None => Op::Add { to, item: c.in_register(item)? },
            };
            c.emit(op);
            Ok(())
        })?;
        self.unit.namespace = namespace;
        Ok(())
    }

    pub(super) fn generator(
        &mut self,
        to: Register,
        generator: &'a ast::ExprGenerator,
    ) -> Compiled {
        let function = self.temporary()?;
        self.open_function("<genexpr>");
        let iterator = Started { register: self.temporary()?, counter: None };
        let name = self.name(".0");
        self.unit.function.parameters.push(Parameter { name, default: None });
        self.unit.function.positional = 1;
        self.unit.function.generator = true;
        self.clauses(iterator, &generator.generators, [&*generator.elt].into_iter(), &mut |c| {
            let item = c.in_register(&generator.elt)?;
            c.emit(Op::Yield(item));
            Ok(())
        })?;
        self.close_function(function, 0)?;
        self.unit.top = usize::from(function) + 1;
        self.iterator(&generator.generators[0].iter)?;
        let loads = self.side_by_side([])?;
        self.emit(Op::Call { to, callee: function, count: 1, loads });
        Ok(())
    }

    /// Gives the clauses' variables a scope, and runs `innermost` for each of their values.
    fn clauses(
        &mut self,
        iterator: Started,
        clauses: &'a [Comprehension],
        results: impl Iterator<Item = &'a Expr>,
        innermost: Innermost<'a, '_>,
    ) -> Compiled {
        let names = Names::of(self.reducers(), |names| {
            for clause in clauses.iter() {
                names.visit_comprehension(clause);
            }
            for result in results {
                names.visit_expr(result);
            }
        });
        if names.yields {
            return self.fail("SyntaxError: 'yield' inside a comprehension");
        }
        let outer = self.unit.variables.len();
        let targets =
            Names::of(&[], |names| clauses.iter().for_each(|it| names.visit_expr(&it.target)));
        for name in targets.bound {
            if !self.unit.variables[outer..].iter().any(|it| it.name == name) {
                self.declare(name, &names, false, true)?;
            }
        }
        let outside = std::mem::replace(&mut self.unit.outside_comprehension, outer);
        self.maybe(|c| c.clause(iterator, clauses, innermost))?;
        self.unit.outside_comprehension = outside;
        self.unit.variables.truncate(outer);
        Ok(())
    }

    fn clause(
        &mut self,
        iterator: Started,
        clauses: &'a [Comprehension],
        innermost: Innermost<'a, '_>,
    ) -> Compiled {
        let clause = &clauses[0];
        let rest = &clauses[1..];
        if clause.is_async {
            return self.refuse("`async`", "");
        }
        let start = self.here();
        let cost = self.unit.function.cost;
        let done = self.next(&clause.target, iterator)?;
        let mut skipped = Vec::new();
        for condition in &clause.ifs {
            skipped.extend(self.jump_if(condition, false)?);
        }
        match rest.first() {
            Some(inner) => {
                let iterator = self.begin_loop(&inner.target, &inner.iter)?;
                self.clause(iterator, rest, innermost)?;
            }
            None => innermost(self)?,
        }
        self.land(skipped);
        self.repeat(start, cost);
        self.land([done]);
        Ok(())
    }
}
