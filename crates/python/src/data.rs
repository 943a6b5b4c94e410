//! Plain data that belongs to no heap, so that it can go from one module to another.

use super::{ClassId, Heap, Layout, PyResult, Value, Vm};

/// Containers inside one another, and values in all. What lies beyond is left out, as `None`.
const DEEPEST: usize = 50;
const MOST_VALUES: usize = 200_000;

/// A Python value made only of the built-in types.
#[derive(Debug, Clone, PartialEq)]
#[expect(missing_docs, reason = "each is the Python type of that name")]
pub enum Data {
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    Tuple(Vec<Data>),
    List(Vec<Data>),
    Set(Vec<Data>),
    Dict(Vec<(Data, Data)>),
}

impl Data {
    /// A copy of the value. A deque becomes a list, an instance a dict of its fields, and an enum
    /// member its name, unless it acts as a number or a string. Anything else becomes the name of
    /// its type.
    pub fn of(heap: &Heap, value: Value) -> Self {
        Reader { heap, open: Vec::new(), left: MOST_VALUES }.read(value)
    }

    /// The nearest thing that can be a key.
    fn hashable(self) -> Self {
        match self {
            Self::Tuple(items) | Self::List(items) | Self::Set(items) => {
                Self::Tuple(items.into_iter().map(Self::hashable).collect())
            }
            Self::Dict(entries) => {
                Self::Tuple(entries.into_iter().map(|(_, value)| value.hashable()).collect())
            }
            plain => plain,
        }
    }

    /// Makes it a value in the machine's heap.
    pub fn to_value(&self, vm: &mut Vm) -> PyResult {
        match self {
            Self::None => Ok(Value::None),
            Self::Bool(flag) => Ok((*flag).into()),
            Self::Int(int) => Ok(Value::Int(*int)),
            Self::Float(float) => Ok((*float).into()),
            Self::Text(text) => vm.string(text),
            Self::Tuple(items) => {
                let items = values(items, vm)?;
                vm.tuple(&items)
            }
            Self::List(items) => {
                let items = values(items, vm)?;
                vm.list(&items)
            }
            Self::Set(members) => {
                let members = values(members, vm)?;
                let list = vm.list(&members)?;
                vm.set_of(ClassId::SET, list)
            }
            Self::Dict(entries) => {
                let dict = vm.new_table(ClassId::DICT)?;
                for (key, value) in entries {
                    let key = key.to_value(vm)?;
                    let value = value.to_value(vm)?;
                    vm.insert(dict, key, value)?;
                }
                Ok(dict)
            }
        }
    }
}

fn values(items: &[Data], vm: &mut Vm) -> PyResult<Vec<Value>> {
    items.iter().map(|item| item.to_value(vm)).collect()
}

struct Reader<'a> {
    heap: &'a Heap,
    /// The containers that are being read, so that a cycle ends.
    open: Vec<Value>,
    left: usize,
}

impl Reader<'_> {
    fn read(&mut self, value: Value) -> Data {
        let is_beyond = self.left == 0 || self.open.len() == DEEPEST;
        self.left = self.left.saturating_sub(1);
        match self.heap.plain(value) {
            Value::Unset | Value::None => Data::None,
            Value::False => Data::Bool(false),
            Value::True => Data::Bool(true),
            Value::Int(int) => Data::Int(int),
            Value::Float(float) => Data::Float(float.get()),
            _ if is_beyond || self.open.contains(&value) => Data::None,
            Value::Str(symbol) => {
                let text = self.heap.text(symbol);
                self.left = self.left.saturating_sub(text.len() / 8);
                Data::Text(text.to_string())
            }
            _ => {
                self.open.push(value);
                let data = self.container(value);
                self.open.pop();
                data
            }
        }
    }

    fn container(&mut self, value: Value) -> Data {
        let heap = self.heap;
        match heap.layout(value) {
            Layout::Tuple => Data::Tuple(self.items(value)),
            Layout::List => Data::List(self.items(value)),
            Layout::Set => {
                let members = heap.entries(value).into_iter();
                Data::Set(members.map(|(member, _)| self.read(member).hashable()).collect())
            }
            Layout::Dict => {
                let entry = |(key, value)| (self.read(key).hashable(), self.read(value));
                Data::Dict(heap.entries(value).into_iter().map(entry).collect())
            }
            Layout::Instance => {
                let field =
                    |(name, value)| (Data::Text(heap.text(name).to_string()), self.read(value));
                Data::Dict(heap.fields(value).into_iter().map(field).collect())
            }
            Layout::Enum => {
                let name = heap.fields(value).first().map_or(Value::None, |(_, name)| *name);
                self.read(name)
            }
            _ => Data::Text(heap.type_name(value).into()),
        }
    }

    fn items(&mut self, sequence: Value) -> Vec<Data> {
        let heap = self.heap;
        (0..).map_while(|index| heap.nth(sequence, index)).map(|item| self.read(item)).collect()
    }
}
