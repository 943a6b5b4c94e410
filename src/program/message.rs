//! A program's messages: their kinds, and how they are shown.

use crate::engine::{Fields, Kind, Look, Message, Tag, Widths};
use hustings_python::{
    Heap, Layout, Leaf, Module, Parcel, Spelling, Symbol, Value, Word, float_repr,
};

/// Kinds beyond this many count as "other".
const MOST_KINDS: usize = 32;
const LONGEST_NAME: usize = 40;
/// The bytes of one value that the inspector shows.
const LONGEST_ROW: usize = 300;
const MOST_ROWS: usize = 40;
/// What a unit of a program's memory takes, and what a message or node takes besides.
pub const UNIT_BYTES: u64 = 16;
const MESSAGE_BYTES: u64 = 48;

/// Words in the name of a kind that choose how it is drawn.
const LOOKS: [(Look, &str); 2] = [
    (Look::Leader, "leader elected coordinator announce winner victory halt stop done terminate"),
    (Look::Reply, "reply ok ack echo answer response alive"),
];

/// The kinds that the source could send. Anything else is of one last kind.
pub struct Kinds {
    keys: Vec<Key>,
    names: Vec<String>,
    /// The string `"type"`, or `Unset` if the program lacks it.
    type_key: Word,
}

/// What marks a message as being of one kind.
struct Key {
    /// A class, a string or an enum member.
    value: Word,
    /// An index into [`Kinds::names`].
    kind: u8,
}

/// The name of the kind that the value would mark.
fn name_of(heap: &Heap, key: Value) -> Option<&str> {
    match key {
        Value::Str(text) => Some(heap.text(text)),
        _ if heap.layout(key) == Layout::Enum => member_name(heap, key),
        _ => {
            let id = key.as_class()?;
            let class = heap.class(id);
            let is_own = !id.is_built_in() && !class.in_library;
            let holds_fields = matches!(class.layout, Layout::Instance | Layout::Tuple);
            (is_own && holds_fields).then_some(&*class.name)
        }
    }
}

/// The name of an enum member, which is in its first slot.
fn member_name(heap: &Heap, member: Value) -> Option<&str> {
    heap.as_str(heap.nth(member, 1)?)
}

impl Kinds {
    pub fn of(module: &Module) -> Self {
        let heap = module.heap();
        let outline = &module.outline;
        let type_key = heap.symbol("type").and_then(|key| heap.word_of(Value::Str(key)));
        let type_key = type_key.unwrap_or(Word::UNSET);
        let mut kinds = Self { keys: Vec::new(), names: Vec::new(), type_key };
        // A program's own methods may send what they are given.
        let may_send =
            |method: &str| method == "send" || outline.functions.iter().any(|it| it.name == method);
        let calls = outline.calls.iter().filter(|call| may_send(&call.name));
        let arguments = calls.flat_map(|call| call.arguments.iter().flatten());
        for spelling in outline.leading.iter().chain(arguments) {
            let value = match spelling {
                Spelling::Text(text) => heap.symbol(text).map(Value::Str),
                Spelling::Path(path) => module.global(path),
            };
            if let Some(word) = value.and_then(|it| heap.word_of(it))
                && let key = heap.heading(word, type_key)
                && let Some(name) = name_of(heap, heap.value(key))
            {
                kinds.add(key, name);
            }
        }
        kinds
    }

    fn add(&mut self, value: Word, name: &str) {
        let kind = self.names.iter().position(|known| known == name).unwrap_or(self.names.len());
        let is_name = (1..=LONGEST_NAME).contains(&name.len()) && name != "other";
        if is_name && kind < MOST_KINDS && self.keys.iter().all(|key| key.value != value) {
            if kind == self.names.len() {
                self.names.push(name.into());
            }
            self.keys.push(Key { value, kind: kind as u8 });
        }
    }

    /// The message's place among the [`Self::declared`] kinds. It goes by its class, its leading
    /// item or its `"type"`.
    #[inline(always)]
    pub fn number(&self, parcel: &Parcel) -> u8 {
        if self.keys.is_empty() {
            return 0;
        }
        let heading = parcel.heading(self.type_key);
        let found = self.keys.iter().find(|key| key.value == heading);
        found.map_or(self.names.len() as u8, |key| key.kind)
    }

    pub fn declared(&self) -> Vec<Kind> {
        let other = if self.names.is_empty() { "election" } else { "other" };
        let mut kinds: Vec<Kind> = Vec::new();
        for name in self.names.iter().map(String::as_str).chain([other]) {
            let lower = name.to_lowercase();
            let has_word = |words: &str| words.split(' ').any(|word| lower.starts_with(word));
            let by_name = LOOKS.iter().find(|(_, words)| has_word(words)).map(|&(look, _)| look);
            let uses = |look: &Look| kinds.iter().filter(|kind| kind.look == *look).count();
            let least_used =
                [Look::Election, Look::Reply, Look::Detour].into_iter().min_by_key(uses);
            let look = by_name.or(least_used).unwrap_or(Look::Election);
            kinds.push(Kind { name: name.to_string().into(), look });
        }
        kinds
    }
}

/// A message. Its parcel's mark is the number of its kind.
#[derive(Clone, Hash)]
pub struct Packet {
    pub parcel: Parcel,
}

/// Adds a row for each named value.
pub fn describe(heap: &Heap, rows: impl IntoIterator<Item = (Symbol, Value)>, fields: &mut Fields) {
    let (names, values): (Vec<Symbol>, Vec<Value>) = rows.into_iter().take(MOST_ROWS).unzip();
    for (name, text) in names.into_iter().zip(heap.show(&values, LONGEST_ROW)) {
        fields.text(heap.text(name), &text);
    }
}

impl Message for Packet {
    /// The first number in it, which is usually a label, or else its first word.
    fn tag(&self) -> Tag {
        const LOOKED_AT: usize = 8;
        let (value, heap) = match self.parcel.contents() {
            (Value::Int(int), _) => return Tag::Number(int),
            (_, None) => return Tag::Blank,
            (Value::Float(float), _) => return Tag::short(&float_repr(float.get())),
            (value @ (Value::None | Value::True | Value::False), _) => {
                return Tag::short(&format!("{value:?}"));
            }
            (value, Some(heap)) => (value, heap),
        };
        let parts: Vec<Value> = match heap.layout(value) {
            Layout::Dict | Layout::Set => heap.first_items(value, LOOKED_AT),
            Layout::Tuple | Layout::List | Layout::Instance => {
                (0..LOOKED_AT).map_while(|index| heap.nth(value, index)).collect()
            }
            _ => vec![value],
        };
        for part in &parts {
            if let Value::Int(int) = part {
                return Tag::Number(*int);
            }
        }
        if !value.class().is_built_in() && heap.layout(value) != Layout::Enum {
            return Tag::short(heap.type_name(value));
        }
        let word = |&part: &Value| match heap.layout(part) {
            Layout::Enum => member_name(heap, part),
            _ => heap.as_str(part),
        };
        parts.iter().find_map(word).map_or(Tag::Blank, Tag::short)
    }

    fn kind(&self) -> usize {
        self.parcel.mark.into()
    }

    /// docs/measure.md states the encoding. The constant that a message begins with is its kind.
    fn varying_bits(&self, widths: Widths) -> u64 {
        let mut kind_is_to_come = self.parcel.class().is_built_in() || self.parcel.units() == 0;
        let mut bits = 0;
        self.parcel.visit_leaves(|leaf| match leaf {
            Leaf::Int(int) => bits += u64::from(Widths::of_integer(int).max(widths.label)),
            Leaf::Flag => bits += 1,
            Leaf::Float => bits += 64,
            Leaf::Other { is_constant: true, .. } if kind_is_to_come => kind_is_to_come = false,
            Leaf::Other { text_bytes: Some(bytes), .. } => bits += 8 * bytes as u64,
            Leaf::Other { text_bytes: None, .. } => bits += u64::from(widths.label),
        });
        bits
    }

    fn describe(&self, fields: &mut Fields) {
        match self.parcel.contents() {
            (Value::Int(int), None) => {
                fields.text("contents", &int.to_string());
            }
            (_, None) => {}
            (value, Some(heap))
                if heap.layout(value) == Layout::Enum || value.class().is_built_in() =>
            {
                fields.text("contents", &heap.show(&[value], LONGEST_ROW).concat());
            }
            (value, Some(heap)) => describe(heap, heap.fields(value), fields),
        }
    }

    fn take(&mut self) -> Self {
        Self { parcel: self.parcel.take() }
    }

    fn held_bytes(&self) -> u64 {
        MESSAGE_BYTES + UNIT_BYTES * u64::from(self.parcel.units())
    }
}
