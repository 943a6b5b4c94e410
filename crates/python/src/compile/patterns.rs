//! `match`.

use super::names::Names;
use super::{Compiled, Compiler, Jumps};
use crate::Value;
use crate::code::{Collection, Comparison, Name, Op, Operand, Register, SlowOp};
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, Expr, Pattern, Singleton};

/// One `case`. Its names are assigned only once the whole pattern has matched.
struct Case<'a> {
    names: Vec<&'a str>,
    /// Where each name's value waits.
    values: Vec<Register>,
    /// Whether a value may wait in the register where it was found. The alternatives of `|` must
    /// agree on a register, so they copy it.
    waits_in_place: bool,
    failed: Jumps,
}

fn captures(pattern: &Pattern) -> Vec<&str> {
    let mut names = Names::of(&[], |names| names.visit_pattern(pattern)).bound;
    names.sort();
    names.dedup();
    names
}

impl<'a> Compiler<'a> {
    pub(super) fn match_statement(&mut self, statement: &'a ast::StmtMatch) -> Compiled {
        // A case whose guard fails has already assigned its names.
        let is_captured = |name: &ast::ExprName| {
            statement.cases.iter().any(|case| captures(&case.pattern).contains(&name.id.as_str()))
        };
        let subject = match &*statement.subject {
            Expr::Name(name) if self.is_optimising() && !is_captured(name) => {
                self.emit_slow(SlowOp::Pass);
                self.in_register(&statement.subject)?
            }
            subject => self.fresh(subject)?,
        };
        let mut done = Jumps::new();
        for (index, case) in statement.cases.iter().enumerate() {
            let is_last = index + 1 == statement.cases.len();
            self.part(case, |c| {
                if !is_last && case.guard.is_none() && case.pattern.is_irrefutable() {
                    let failure = c.fail("SyntaxError: this pattern matches everything, so the cases after it are unreachable");
                    return failure.map_err(|it| Box::new(it.cure("A bare name captures the value. Compare with a literal, or a dotted name such as `Kind.PROBE`.")));
                }
                c.maybe(|c| c.case(case, subject, &mut done))
            })?;
        }
        self.land(done);
        Ok(())
    }

    fn case(
        &mut self,
        clause: &'a ast::MatchCase,
        subject: Register,
        done: &mut Jumps,
    ) -> Compiled {
        let names = captures(&clause.pattern);
        let values = (self.reserve(names.len())?..).take(names.len()).collect();
        let mut case =
            Case { names, values, waits_in_place: self.is_optimising(), failed: Jumps::new() };
        self.pattern(&clause.pattern, subject, &mut case)?;
        for (name, register) in case.names.iter().zip(case.values) {
            self.write(name, register)?;
        }
        if let Some(guard) = &clause.guard {
            case.failed.extend(self.jump_if(guard, false)?);
        }
        self.body(&clause.body)?;
        done.push(self.jump_out());
        self.land(case.failed);
        Ok(())
    }

    fn capture(&mut self, name: Option<&ast::Identifier>, value: Register, case: &mut Case) {
        let Some(name) = name else { return };
        match case.names.iter().position(|other| name.as_str() == *other) {
            Some(at) if case.waits_in_place => case.values[at] = value,
            Some(at) => self.copy(case.values[at], value),
            None => {}
        }
    }

    /// Fails the case unless the instruction, given a register for its answer, says yes.
    fn require(&mut self, case: &mut Case, test: impl FnOnce(Register) -> SlowOp) -> Compiled {
        let answer = self.temporary()?;
        self.emit_slow(test(answer));
        case.failed.push(self.branch(answer, false));
        Ok(())
    }

    fn require_comparison(
        &mut self,
        case: &mut Case,
        subject: Register,
        op: Comparison,
        right: Operand,
    ) {
        let left = Operand::Register(subject);
        case.failed.push(self.emit(Op::BranchCompare {
            left,
            right,
            op,
            wanted: false,
            target: 0,
        }));
    }

    fn pattern(
        &mut self,
        pattern: &'a Pattern,
        subject: Register,
        case: &mut Case<'a>,
    ) -> Compiled {
        let top = self.part(pattern, |c| {
            match pattern {
                Pattern::MatchValue(pattern) => {
                    let value = c.operand(&pattern.value)?;
                    c.require_comparison(case, subject, Comparison::Equal, value);
                }
                Pattern::MatchSingleton(pattern) => {
                    let constant = c.constant_operand(match pattern.value {
                        Singleton::None => Value::None,
                        Singleton::True => Value::True,
                        Singleton::False => Value::False,
                    });
                    c.require_comparison(case, subject, Comparison::Is, constant);
                }
                Pattern::MatchAs(pattern) => {
                    pattern.pattern.iter().try_for_each(|it| c.pattern(it, subject, case))?;
                    c.capture(pattern.name.as_ref(), subject, case);
                }
                Pattern::MatchStar(pattern) => c.capture(pattern.name.as_ref(), subject, case),
                Pattern::MatchOr(pattern) => c.alternatives(&pattern.patterns, subject, case)?,
                Pattern::MatchSequence(pattern) => {
                    c.sequence_pattern(&pattern.patterns, subject, case)?
                }
                Pattern::MatchMapping(pattern) => c.mapping_pattern(pattern, subject, case)?,
                Pattern::MatchClass(pattern) => c.class_pattern(pattern, subject, case)?,
            }
            Ok(c.unit.top)
        })?;
        if case.waits_in_place {
            self.unit.top = top;
        }
        Ok(())
    }

    fn alternatives(
        &mut self,
        patterns: &'a [Pattern],
        subject: Register,
        case: &mut Case<'a>,
    ) -> Compiled {
        let failed_before = std::mem::take(&mut case.failed);
        let waits_in_place = std::mem::replace(&mut case.waits_in_place, false);
        let mut matched = Jumps::new();
        for alternative in patterns {
            if captures(alternative) != captures(&patterns[0]) {
                return self.fail("SyntaxError: alternative patterns bind different names");
            }
            self.land(std::mem::take(&mut case.failed));
            self.pattern(alternative, subject, case)?;
            matched.push(self.emit(Op::Jump(0)));
        }
        self.land(matched);
        case.failed.extend(failed_before);
        case.waits_in_place = waits_in_place;
        Ok(())
    }

    fn class_pattern(
        &mut self,
        pattern: &'a ast::PatternMatchClass,
        subject: Register,
        case: &mut Case<'a>,
    ) -> Compiled {
        let ast::PatternArguments { patterns, keywords, .. } = &pattern.arguments;
        let names: Vec<Name> = keywords.iter().map(|keyword| self.name(&keyword.attr)).collect();
        let count = patterns.len() + keywords.len();
        let first;
        if let Some(class) = self.known_class(&pattern.cls)?
            && let Some(positional) = self.match_arguments(class, patterns.len())
        {
            first = self.reserve(count)?;
            case.failed.push(self.emit(Op::BranchClass {
                value: subject,
                wanted: false,
                class,
                target: 0,
            }));
            for (name, to) in positional.into_iter().chain(names).zip(first..) {
                case.failed.push(self.emit(Op::MatchField { to, subject, name, target: 0 }));
            }
        } else {
            let class = self.fresh(&pattern.cls)?;
            first = self.reserve(count)?;
            self.require(case, |answer| SlowOp::MatchClass {
                to: answer,
                subject,
                class,
                positional: patterns.len() as u8,
                names: names.into(),
            })?;
        }
        let inner = patterns.iter().chain(keywords.iter().map(|keyword| &keyword.pattern));
        inner.zip(first..).try_for_each(|(inner, part)| self.pattern(inner, part, case))
    }

    fn sequence_pattern(
        &mut self,
        patterns: &'a [Pattern],
        subject: Register,
        case: &mut Case<'a>,
    ) -> Compiled {
        let first = self.reserve(patterns.len())?;
        let count = patterns.len() as u8;
        let stars: Vec<u8> =
            (0..count).filter(|at| patterns[usize::from(*at)].is_match_star()).collect();
        match stars[..] {
            [] => case.failed.push(self.emit(Op::MatchItems { first, subject, count, target: 0 })),
            [at] => {
                case.failed.push(self.emit(Op::MatchSequence {
                    subject,
                    least: count - 1,
                    target: 0,
                }));
                self.emit_slow(SlowOp::UnpackStarred {
                    first,
                    from: subject,
                    before: at,
                    after: count - at - 1,
                });
            }
            _ => return self.fail("SyntaxError: multiple starred names in sequence pattern"),
        }
        patterns.iter().zip(first..).try_for_each(|(inner, item)| self.pattern(inner, item, case))
    }

    fn mapping_pattern(
        &mut self,
        pattern: &'a ast::PatternMatchMapping,
        subject: Register,
        case: &mut Case<'a>,
    ) -> Compiled {
        self.require(case, |answer| SlowOp::MatchMapping { to: answer, subject })?;
        let mut keys = Vec::new();
        for (key, inner) in pattern.keys.iter().zip(&pattern.patterns) {
            let key = self.fresh(key)?;
            let value = self.temporary()?;
            self.require(case, |answer| SlowOp::MatchKey { to: answer, subject, key, value })?;
            self.pattern(inner, value, case)?;
            keys.push(key);
        }
        if pattern.rest.is_some() {
            let rest = self.temporary()?;
            self.emit(Op::New { to: rest, collection: Collection::Dict });
            self.emit_slow(SlowOp::Extend { to: rest, from: subject });
            for key in keys {
                self.emit_slow(SlowOp::DeleteItem { container: rest, key });
            }
            self.capture(pattern.rest.as_ref(), rest, case);
        }
        Ok(())
    }
}
