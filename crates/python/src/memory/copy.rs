//! Copies what a value reaches into another heap, breadth first, keeping aliases and cycles.
//! This collects garbage, and packs messages.

use super::{Heap, Object};
use crate::Layout;
use crate::limits::OBJECT_UNITS;
use crate::value::{Symbol, Value};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct Copier {
    /// From twice an old address, plus 1 for an object, to the new address.
    moved: FxHashMap<usize, usize>,
    /// Also copy the module's values, where the receiver could want to change them.
    copies_frozen: bool,
    /// An instance of the host's class was among the values.
    pub(super) met_host: bool,
}

impl Copier {
    /// `to` must be empty.
    pub(super) fn copy(
        &mut self,
        from: &Heap,
        root: Value,
        to: &mut Heap,
        copies_frozen: bool,
    ) -> Value {
        self.copies_frozen = copies_frozen;
        self.met_host = false;
        let root = self.forward(from, root, to);
        let mut words = 0;
        let mut objects = 0;
        let mut units = 0;
        while words < to.words.len() || objects < to.objects.len() {
            while let Some(&word) = to.words.get(words) {
                to.words[words] = self.forward(from, word, to);
                words += 1;
            }
            while let Some(place) = to.objects.get_mut(objects) {
                let mut object = std::mem::replace(place, Object::List(Default::default(), None));
                object.update(|value| self.forward(from, value, to));
                units += object.units();
                to.objects[objects] = object;
                objects += 1;
            }
        }
        to.units = (units + words) as u32;
        to.kept = to.units;
        self.moved.clear();
        // Clearing takes as long as the map is large.
        const USUAL_VALUES: usize = 256;
        self.moved.shrink_to(USUAL_VALUES);
        root
    }

    fn forward(&mut self, from: &Heap, value: Value, to: &mut Heap) -> Value {
        if !(from.owns(value) || self.copies_frozen && from.can_change(value)) {
            return value;
        }
        let mut copy_object = |at: usize| {
            *self.moved.entry(2 * at + 1).or_insert_with(|| to.push_object(from.object(at).clone()))
        };
        match value {
            Value::Str(text) => Value::Str(Symbol::new(copy_object(text.at()))),
            Value::Object(object) => Value::Object(object.moved_to(copy_object(object.at()))),
            Value::Record(record) if record.len() > 0 => {
                self.met_host |= from.class(record.class()).hosted;
                let at = self.moved.entry(2 * record.at()).or_insert_with(|| {
                    let at = to.next_record(record.class(), record.len()).at();
                    to.words.extend_from_slice(from.words(record));
                    at
                });
                Value::Record(record.moved_to(*at))
            }
            _ => value,
        }
    }
}

impl Heap {
    /// Whether the value, or something in it, may be one that a program can change.
    fn can_change(&self, value: Value) -> bool {
        match value {
            Value::Object(_) => true,
            Value::Record(_) => {
                matches!(self.layout(value), Layout::Instance | Layout::Exception | Layout::Tuple)
            }
            _ => false,
        }
    }

    /// Frees whatever the root does not reach.
    pub(crate) fn collect(&mut self, root: Value, copier: &mut Copier) {
        let mut kept = Self::new(self.shared.clone());
        kept.words.reserve(self.words.len().min(2 * self.kept as usize + 64));
        kept.objects.reserve(self.objects.len().min(self.kept as usize / OBJECT_UNITS + 16));
        copier.copy(self, root, &mut kept, false);
        *self = kept;
    }
}
