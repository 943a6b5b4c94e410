//! `match`.

use super::names::Names;
use super::{Compiled, Compiler, Jumps};
use crate::Value;
use crate::code::{Collection, Comparison, Op, Rare, Register};
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, Pattern, Singleton};

/// One `case`. Its names are assigned only once the whole pattern has matched.
struct Case<'a> {
    names: Vec<&'a str>,
    /// Where the first name's value waits.
    first: Register,
    failed: Jumps,
}

fn captures(pattern: &Pattern) -> Vec<&str> {
    let mut names = Names::of(|names| names.visit_pattern(pattern)).bound;
    names.sort();
    names.dedup();
    names
}

impl<'a> Compiler<'a> {
    pub(super) fn match_statement(&mut self, it: &'a ast::StmtMatch) -> Compiled {
        let (subject, mut done) = (self.fresh(&it.subject)?, Jumps::new());
        for (index, case) in it.cases.iter().enumerate() {
            let is_last = index + 1 == it.cases.len();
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

    fn case(&mut self, it: &'a ast::MatchCase, subject: Register, done: &mut Jumps) -> Compiled {
        let names = captures(&it.pattern);
        let mut case = Case { first: self.reserve(names.len())?, names, failed: Jumps::new() };
        self.pattern(&it.pattern, subject, &mut case)?;
        for (name, register) in case.names.iter().zip(case.first..) {
            self.write(name, register)?;
        }
        if let Some(guard) = &it.guard {
            case.failed.extend(self.jump_if(guard, false)?);
        }
        self.body(&it.body)?;
        done.push(self.jump_out());
        self.land(case.failed);
        Ok(())
    }

    fn capture(&mut self, name: Option<&ast::Identifier>, value: Register, case: &Case) {
        if let Some(at) =
            name.and_then(|name| case.names.iter().position(|it| name.as_str() == *it))
        {
            self.copy(case.first + at as Register, value);
        }
    }

    /// Fails the case unless the instruction, given a register for its answer, says yes.
    fn require(&mut self, case: &mut Case, test: impl FnOnce(Register) -> Rare) -> Compiled {
        let answer = self.temporary()?;
        self.rare(test(answer));
        case.failed.push(self.emit(Op::Branch(answer, false, 0)));
        Ok(())
    }

    fn pattern(
        &mut self,
        pattern: &'a Pattern,
        subject: Register,
        case: &mut Case<'a>,
    ) -> Compiled {
        self.part(pattern, |c| {
            match pattern {
                Pattern::MatchValue(it) => {
                    let value = c.operand(&it.value)?;
                    case.failed.push(c.emit(Op::BranchCompare(
                        subject,
                        value,
                        Comparison::Equal,
                        false,
                        0,
                    )));
                }
                Pattern::MatchSingleton(it) => {
                    let value = c.temporary()?;
                    c.constant(
                        value,
                        if it.value == Singleton::None {
                            Value::None
                        } else {
                            (it.value == Singleton::True).into()
                        },
                    );
                    case.failed.push(c.emit(Op::BranchCompare(
                        subject,
                        value,
                        Comparison::Is,
                        false,
                        0,
                    )));
                }
                Pattern::MatchAs(it) => {
                    it.pattern.iter().try_for_each(|it| c.pattern(it, subject, case))?;
                    c.capture(it.name.as_ref(), subject, case);
                }
                Pattern::MatchStar(it) => c.capture(it.name.as_ref(), subject, case),
                Pattern::MatchOr(it) => {
                    let (outer, mut matched) = (std::mem::take(&mut case.failed), Jumps::new());
                    for alternative in &it.patterns {
                        if captures(alternative) != captures(&it.patterns[0]) {
                            return c
                                .fail("SyntaxError: alternative patterns bind different names");
                        }
                        c.land(std::mem::take(&mut case.failed));
                        c.pattern(alternative, subject, case)?;
                        matched.push(c.emit(Op::Jump(0)));
                    }
                    c.land(matched);
                    case.failed.extend(outer);
                }
                Pattern::MatchSequence(it) => c.sequence_pattern(&it.patterns, subject, case)?,
                Pattern::MatchMapping(it) => c.mapping_pattern(it, subject, case)?,
                Pattern::MatchClass(it) => {
                    let ast::PatternArguments { patterns, keywords, .. } = &it.arguments;
                    let (class, first) =
                        (c.fresh(&it.cls)?, c.reserve(patterns.len() + keywords.len())?);
                    let names = keywords.iter().map(|it| c.name(&it.attr)).collect();
                    c.require(case, |answer| {
                        Rare::MatchClass(answer, subject, class, patterns.len() as u8, names)
                    })?;
                    for (inner, part) in
                        patterns.iter().chain(keywords.iter().map(|it| &it.pattern)).zip(first..)
                    {
                        c.pattern(inner, part, case)?;
                    }
                }
            }
            Ok(())
        })
    }

    fn sequence_pattern(
        &mut self,
        patterns: &'a [Pattern],
        subject: Register,
        case: &mut Case<'a>,
    ) -> Compiled {
        let (first, count) = (self.reserve(patterns.len())?, patterns.len() as u8);
        let stars: Vec<u8> =
            (0..count).filter(|at| patterns[usize::from(*at)].is_match_star()).collect();
        case.failed.push(self.emit(Op::MatchSequence(
            subject,
            count - stars.len() as u8,
            !stars.is_empty(),
            0,
        )));
        match stars[..] {
            [] => drop(self.emit(Op::Unpack(first, subject, count))),
            [at] => self.rare(Rare::UnpackStarred(first, subject, at, count - at - 1)),
            _ => return self.fail("SyntaxError: multiple starred names in sequence pattern"),
        }
        patterns.iter().zip(first..).try_for_each(|(inner, item)| self.pattern(inner, item, case))
    }

    fn mapping_pattern(
        &mut self,
        it: &'a ast::PatternMatchMapping,
        subject: Register,
        case: &mut Case<'a>,
    ) -> Compiled {
        self.require(case, |answer| Rare::MatchMapping(answer, subject))?;
        let mut keys = Vec::new();
        for (key, inner) in it.keys.iter().zip(&it.patterns) {
            let (key, value) = (self.fresh(key)?, self.temporary()?);
            self.require(case, |answer| Rare::MatchKey(answer, subject, key, value))?;
            self.pattern(inner, value, case)?;
            keys.push(key);
        }
        if it.rest.is_some() {
            let rest = self.temporary()?;
            self.rare(Rare::New(rest, Collection::Dict));
            self.rare(Rare::Extend(rest, subject));
            keys.into_iter().for_each(|key| self.rare(Rare::DeleteItem(rest, key)));
            self.capture(it.rest.as_ref(), rest, case);
        }
        Ok(())
    }
}
