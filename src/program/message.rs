//! A program's messages: their kinds, and how they are shown.

use crate::engine::{Fields, Kind, Look, Message, Tag, Widths};
use hustings_python::{
    ClassId, Heap, Item, Kind as Storage, Module, Parcel, Spelling, Symbol, Value, float_repr,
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
    /// Each is a class, a string or an enum member, with the number of its name.
    keys: Vec<(Value, u8)>,
    names: Vec<String>,
    type_key: Option<Symbol>,
}

impl Kinds {
    pub fn of(module: &Module) -> Self {
        let (heap, outline) = (module.heap(), &module.outline);
        let mut kinds = Self { keys: Vec::new(), names: Vec::new(), type_key: heap.symbol("type") };
        // A program's own methods may send what they are given.
        let sends =
            |method: &str| method == "send" || outline.functions.iter().any(|it| it.name == method);
        let passed = outline
            .calls
            .iter()
            .filter(|call| sends(&call.name))
            .flat_map(|call| call.arguments.iter().flatten());
        for spelling in outline.leading.iter().chain(passed) {
            let value = match spelling {
                Spelling::Text(text) => heap.symbol(text).map(Value::Str),
                Spelling::Path(path) => module.global(path),
            };
            let Some(key) = value.map(|value| kinds.key(heap, value)) else { continue };
            let name = match (key.as_class().map(|id| (id, heap.class(id))), key) {
                (Some((id, class)), _)
                    if !id.is_built_in()
                        && !class.in_library
                        && matches!(class.kind, Storage::Instance | Storage::Tuple) =>
                {
                    &class.name
                }
                (_, Value::Str(text)) => &**heap.text(text),
                _ if heap.kind(key) == Storage::Enum => {
                    heap.nth(key, 1).and_then(|name| heap.as_str(name)).unwrap_or("")
                }
                _ => "",
            };
            let number =
                kinds.names.iter().position(|known| known == name).unwrap_or(kinds.names.len());
            let is_name = (1..=LONGEST_NAME).contains(&name.len()) && name != "other";
            if is_name && number < MOST_KINDS && kinds.keys.iter().all(|known| known.0 != key) {
                kinds.names.extend((number == kinds.names.len()).then(|| name.into()));
                kinds.keys.push((key, number as u8));
            }
        }
        kinds
    }

    /// A message's class, its leading item or its `"type"`.
    #[inline(always)]
    fn key(&self, heap: &Heap, message: Value) -> Value {
        let (Value::Record(it) | Value::Object(it)) = message else { return message };
        match it.class() {
            ClassId::TUPLE | ClassId::LIST => heap.nth(message, 0).unwrap_or(message),
            ClassId::DICT => {
                self.type_key.and_then(|key| heap.entry(message, key)).unwrap_or(message)
            }
            class if class.is_built_in() || heap.kind(message) == Storage::Enum => message,
            class => class.into(),
        }
    }

    #[inline(always)]
    pub fn number(&self, heap: &Heap, message: Value) -> u8 {
        if self.keys.is_empty() {
            return 0;
        }
        let key = self.key(heap, message).identity();
        self.keys
            .iter()
            .find(|known| known.0.identity() == key)
            .map_or(self.names.len() as u8, |known| known.1)
    }

    pub fn declared(&self) -> Vec<Kind> {
        let other = if self.names.is_empty() { "election" } else { "other" };
        let mut kinds: Vec<Kind> = Vec::new();
        for name in self.names.iter().map(String::as_str).chain([other]) {
            let lower = name.to_lowercase();
            let by_name =
                LOOKS.iter().find(|look| look.1.split(' ').any(|word| lower.starts_with(word)));
            let uses = |look: &Look| kinds.iter().filter(|kind| kind.look == *look).count();
            let least_used =
                [Look::Election, Look::Reply, Look::Detour].into_iter().min_by_key(uses);
            let look = by_name.map(|look| look.0).or(least_used).unwrap_or(Look::Election);
            kinds.push(Kind { name: name.to_string().into(), look });
        }
        kinds
    }
}

/// Its mark is the number of its kind.
#[derive(Clone, Hash)]
pub struct Packet(pub Parcel);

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
        let (value, heap) = match self.0.contents() {
            (Value::Int(int), _) => return Tag::Number(int),
            (_, None) => return Tag::Blank,
            (Value::Float(float), _) => return Tag::short(&float_repr(float.get())),
            (value @ (Value::None | Value::True | Value::False), _) => {
                return Tag::short(&format!("{value:?}"));
            }
            (value, Some(heap)) => (value, heap),
        };
        let parts: Vec<Value> = match heap.kind(value) {
            Storage::Dict | Storage::Set => heap.first_items(value, LOOKED_AT),
            Storage::Tuple | Storage::List | Storage::Instance => {
                (0..LOOKED_AT).map_while(|index| heap.nth(value, index)).collect()
            }
            _ => vec![value],
        };
        let number = parts.iter().find_map(|part| {
            if let Value::Int(int) = part { Some(Tag::Number(*int)) } else { None }
        });
        let word = |part: &Value| {
            heap.as_str(if heap.kind(*part) == Storage::Enum { heap.nth(*part, 1)? } else { *part })
        };
        let class = (!value.class().is_built_in() && heap.kind(value) != Storage::Enum)
            .then(|| heap.type_name(value));
        number
            .or_else(|| class.or_else(|| parts.iter().find_map(word)).map(Tag::short))
            .unwrap_or(Tag::Blank)
    }

    #[inline(always)]
    fn kind(&self) -> usize {
        self.0.mark.into()
    }

    /// docs/measure.md states the encoding. The constant that a message begins with is its kind.
    #[inline]
    fn varying_bits(&self, widths: Widths) -> u64 {
        let mut kind_is_to_come = self.0.class().is_built_in() || self.0.units() == 0;
        let mut bits = 0;
        self.0.visit_contents(
            #[inline(always)]
            |item| {
                bits += match item {
                    Item::Int(int) => Widths::of_integer(int).max(widths.label).into(),
                    Item::Flag => 1,
                    Item::Float => 64,
                    Item::Other { is_constant: true, .. }
                        if std::mem::take(&mut kind_is_to_come) =>
                    {
                        0
                    }
                    Item::Other { text_bytes, .. } => {
                        text_bytes.map_or(widths.label.into(), |bytes| 8 * bytes as u64)
                    }
                };
            },
        );
        bits
    }

    fn describe(&self, fields: &mut Fields) {
        match self.0.contents() {
            (value, None) => value
                .as_int()
                .into_iter()
                .for_each(|int| _ = fields.text("contents", &int.to_string())),
            (value, Some(heap))
                if heap.kind(value) == Storage::Enum || value.class().is_built_in() =>
            {
                fields.text("contents", &heap.show(&[value], LONGEST_ROW).concat());
            }
            (value, Some(heap)) => describe(heap, heap.fields(value), fields),
        }
    }

    #[inline(always)]
    fn take(&mut self) -> Self {
        Self(self.0.take())
    }

    #[inline(always)]
    fn held_bytes(&self) -> u64 {
        MESSAGE_BYTES + UNIT_BYTES * u64::from(self.0.units())
    }
}
