//! `match`.

use super::names::Names;
use super::{Compiled, Compiler, Jumps};
use crate::Value;
use crate::code::{Collection, Comparison, Name, Op, Rare, Register};
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, Pattern, Singleton};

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
        let values = (self.reserve(names.len())?..).take(names.len()).collect();
        let mut case =
            Case { names, values, waits_in_place: self.is_optimising(), failed: Jumps::new() };
        self.pattern(&it.pattern, subject, &mut case)?;
        for (name, register) in case.names.iter().zip(case.values) {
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

    fn capture(&mut self, name: Option<&ast::Identifier>, value: Register, case: &mut Case) {
        let Some(name) = name else { return };
        match case.names.iter().position(|other| name.as_str() == *other) {
            Some(at) if case.waits_in_place => case.values[at] = value,
            Some(at) => self.copy(case.values[at], value),
            None => {}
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
        let top = self.part(pattern, |c| {
            match pattern {
                Pattern::MatchValue(it) => {
                    let branch =
                        c.branch_on_comparison(subject, Comparison::Equal, &it.value, false)?;
                    case.failed.push(c.emit(branch));
                }
                Pattern::MatchSingleton(it) => {
                    let constant = c.add_constant(match it.value {
                        Singleton::None => Value::None,
                        Singleton::True => Value::True,
                        Singleton::False => Value::False,
                    });
                    case.failed.push(c.emit(Op::BranchConstant(
                        subject,
                        Comparison::Is,
                        false,
                        constant,
                        0,
                    )));
                }
                Pattern::MatchAs(it) => {
                    it.pattern.iter().try_for_each(|it| c.pattern(it, subject, case))?;
                    c.capture(it.name.as_ref(), subject, case);
                }
                Pattern::MatchStar(it) => c.capture(it.name.as_ref(), subject, case),
                Pattern::MatchOr(it) => c.alternatives(&it.patterns, subject, case)?,
                Pattern::MatchSequence(it) => c.sequence_pattern(&it.patterns, subject, case)?,
                Pattern::MatchMapping(it) => c.mapping_pattern(it, subject, case)?,
                Pattern::MatchClass(it) => c.class_pattern(it, subject, case)?,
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
            case.failed.push(self.emit(Op::BranchClass(subject, false, class, 0)));
            for (name, to) in positional.into_iter().chain(names).zip(first..) {
                case.failed.push(self.emit(Op::MatchField(to, subject, name, 0)));
            }
        } else {
            let class = self.fresh(&pattern.cls)?;
            first = self.reserve(count)?;
            self.require(case, |answer| {
                Rare::MatchClass(answer, subject, class, patterns.len() as u8, names.into())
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
            self.emit(Op::New(rest, Collection::Dict));
            self.rare(Rare::Extend(rest, subject));
            keys.into_iter().for_each(|key| self.rare(Rare::DeleteItem(rest, key)));
            self.capture(it.rest.as_ref(), rest, case);
        }
        Ok(())
    }
}
