//! Taking values apart: unpacking, and the patterns of `match`.

use super::Vm;
use crate::class::Special;
use crate::code::Name;
use crate::error::raise;
use crate::{ClassId, Layout, PyResult, Symbol, Value, Word};
use std::cell::Cell;

impl Vm<'_> {
    /// Spreads an iterable over the targets. The one at `star` takes a list of what is left over.
    #[inline(never)]
    pub(crate) fn unpack(
        &mut self,
        value: Value,
        targets: &[Cell<Word>],
        star: Option<usize>,
    ) -> PyResult<()> {
        if star.is_none()
            && matches!(self.heap.layout(value), Layout::Tuple | Layout::List)
            && self.special(value, Special::Iter).is_none()
            && self.heap.len_of(value) == targets.len()
        {
            for (target, item) in targets.iter().zip(self.heap.sequence(value.reference())) {
                target.set(*item);
            }
            return Ok(());
        } else if !self.is_iterable(value) {
            raise!(TYPE_ERROR, "cannot unpack non-iterable {} object", self.heap.type_name(value));
        }
        let mut cursor = self.cursor(value)?;
        let wanted = targets.len();
        let mut items = smallvec::SmallVec::<[Value; 8]>::new();
        while let Some(item) = self.pull(&mut cursor)? {
            if star.is_none() && items.len() == wanted {
                raise!(VALUE_ERROR, "too many values to unpack (expected {wanted})");
            }
            items.push(item);
        }
        let got = items.len();
        let least = wanted - usize::from(star.is_some());
        if got < least {
            let bound = if star.is_some() { "at least " } else { "" };
            raise!(VALUE_ERROR, "not enough values to unpack (expected {bound}{least}, got {got})");
        } else if let Some(star) = star {
            let rest = self.list(&Vec::from_iter(items.drain(star..star + got - least)))?;
            items.insert(star, rest);
        }
        for (target, item) in targets.iter().zip(items) {
            target.set(self.heap.store(item));
        }
        Ok(())
    }

    /// The length of a subject that a sequence pattern can match.
    pub(super) fn sequence_len(&mut self, subject: Value) -> PyResult<Option<i64>> {
        Ok(match (subject, self.heap.layout(subject)) {
            (Value::Record(record), Layout::Tuple) => Some(record.len() as i64),
            (_, layout) if layout == Layout::List || subject.class() == ClassId::RANGE => {
                Some(self.len(subject)?)
            }
            _ => None,
        })
    }

    /// Spreads the subject over the targets, and says whether it is a sequence of that length.
    #[inline(never)]
    pub(super) fn match_items(&mut self, subject: Value, targets: &[Cell<Word>]) -> PyResult<bool> {
        let matches = self.sequence_len(subject)? == Some(targets.len() as i64);
        if matches {
            self.unpack(subject, targets, None)?;
        }
        Ok(matches)
    }

    /// If the subject is of the class, puts its positional and then its named attributes in `parts`.
    pub(super) fn matches_class(
        &mut self,
        subject: Value,
        class: Value,
        names: &[Name],
        parts: &[Cell<Word>],
    ) -> PyResult<bool> {
        let Some(id) = class.as_class() else {
            raise!(TYPE_ERROR, "called match pattern must be a type")
        };
        if !self.is_among(subject.class(), class, "")? {
            return Ok(false);
        }
        let class = self.heap.class(id);
        let positional = parts.len() - names.len();
        let whole = (ClassId::INT..=ClassId::FROZEN_SET).contains(&id);
        let listed = class.special(Special::MatchArgs).unwrap_or(Value::None);
        let most = if whole { 1 } else { self.heap.len_of(listed) };
        if positional > most {
            let plural = if most == 1 { "" } else { "s" };
            raise!(
                TYPE_ERROR,
                "{}() accepts {most} positional sub-pattern{plural} ({positional} given)",
                class.name
            );
        }
        for (index, part) in parts.iter().enumerate() {
            let name = match index.checked_sub(positional) {
                Some(index) => Some(Symbol::from(names[index])),
                None if whole => None,
                None if let Value::Str(name) = self.heap.at(listed, index) => Some(name),
                None => raise!(TYPE_ERROR, "__match_args__ elements must be strings"),
            };
            let value = name.map_or(Ok(subject), |name| self.find_attribute(subject, name))?;
            part.set(self.heap.store(value));
            if !value.is_set() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
