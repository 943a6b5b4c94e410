//! Chooses the quick form of each instruction, once the module is frozen.

use super::{Instruction, KnownMethod, Loads, Quick, RETURN, Source};
use crate::code::{
    self, Binary, BuiltInMethod, Comparison, Function, Name, Op, Operand, Register, SlowOp, Target,
    Unary,
};
use crate::library::Native;
use crate::memory::{CAPACITY, Installed, Shape, Table};
use crate::vm::FEW_ARGUMENTS;
use crate::{ClassId, Heap, Usage, Value, Word};

pub(crate) fn translate(function: &mut Function, heap: &Heap) {
    let translator = Translator { function, heap };
    let places = 0..function.ops.len() as Target;
    function.quick = places.map(|at| translator.instruction(at)).collect();
    if let Some(general) = &mut function.without_root {
        translate(general, heap);
    }
}

struct Translator<'a> {
    function: &'a Function,
    heap: &'a Heap,
}

impl Translator<'_> {
    /// A number that needs memory has none.
    fn source(&self, operand: Operand) -> Option<Source> {
        Some(match operand {
            Operand::Register(register) => Source::Register(register),
            Operand::Field(word) => Source::Field(word),
            Operand::Constant(index) => {
                Source::Constant(self.heap.word_of(self.function.constants[usize::from(index)])?)
            }
        })
    }

    fn loads(&self, loads: code::Loads) -> Option<Loads> {
        let loads = self.function.loads_of(loads).iter();
        loads.map(|load| Some((load.to, self.source(load.from)?))).collect()
    }

    fn sources(&self, loads: code::Loads) -> Option<Box<[Source]>> {
        self.function.loads_of(loads).iter().map(|load| self.source(load.from)).collect()
    }

    /// Where the values come from that the loads would leave in some registers.
    fn in_place(&self, first: Register, count: u8, loads: code::Loads) -> Option<Box<[Source]>> {
        let mut sources = Box::from_iter((first..first + count).map(Source::Register));
        for (to, from) in self.loads(loads)? {
            sources[usize::from(to - first)] = from;
        }
        Some(sources)
    }

    fn op_at(&self, at: Target) -> Op {
        self.function.ops.get(usize::from(at)).copied().unwrap_or(Op::ReturnNone)
    }

    /// The first instruction from this one on that does anything.
    fn reached(&self, mut at: Target) -> Target {
        const MOST_JUMPS: usize = 8;
        for _ in 0..MOST_JUMPS {
            match self.op_at(at) {
                Op::Jump(target) => at = target,
                Op::Slow(index)
                    if let SlowOp::Pass = self.function.slow_ops[usize::from(index)] =>
                {
                    at += 1
                }
                Op::ReturnNone => return RETURN,
                _ => break,
            }
        }
        at
    }

    fn instruction(&self, at: Target) -> Instruction {
        let mut next = at + 1;
        let op = self.op(at, &mut next).unwrap_or(Quick::General);
        Instruction { op, at, next: self.reached(next) }
    }

    /// The moves from this one on that cannot fail.
    fn moves(&self, at: Target) -> Loads {
        const MOST_MOVES: Target = 8;
        let load = |at| match self.op_at(at) {
            Op::Move { from: Operand::Field(_), .. } => None,
            Op::Move { to, from } => Some((to, self.source(from)?)),
            _ => None,
        };
        (at..at + MOST_MOVES).map_while(load).collect()
    }

    /// The same for instructions that set fields.
    fn field_changes(&self, at: Target) -> Box<[(u16, Source)]> {
        const MOST_CHANGES: Target = 8;
        let change = |at| match self.op_at(at) {
            Op::SetField { value: Operand::Field(_), .. } => None,
            Op::SetField { word, value } => Some((word, self.source(value)?)),
            _ => None,
        };
        (at..at + MOST_CHANGES).map_while(change).collect()
    }

    /// The tests of one register against simple constants that follow each other from this one
    /// on, and where they go if all fail.
    fn cases(&self, mut at: Target, register: Register) -> (Box<[(Word, Target)]>, Target) {
        const MOST_CASES: usize = 8;
        let mut cases = Vec::new();
        while cases.len() < MOST_CASES
            && let Op::BranchCompare { left, right, op: Comparison::Equal, wanted, target } =
                self.op_at(at)
            && matches!(left, Operand::Register(left) if left == register)
            && let Some(Source::Constant(constant)) = self.source(right)
            && constant.is_simple()
        {
            let (equal, unequal) = if wanted { (target, at + 1) } else { (at + 1, target) };
            cases.push((constant, self.reached(equal)));
            at = self.reached(unequal);
        }
        (cases.into(), at)
    }

    fn is_send(&self, method: u8) -> bool {
        self.heap.shared.host_methods[usize::from(method)].usage == Usage::Send
    }

    /// For a record or dict that is made only for the next instruction to send.
    fn send_new(&self, at: Target) -> Option<Quick> {
        let (made, shape, items) = match self.op_at(at) {
            Op::Record { to, class, words } => {
                let words = self.sources(words)?;
                let shape = Shape::of_record(self.heap, class, words.len())?;
                (to, shape, words[words.len() - usize::from(shape.len)..].to_vec())
            }
            Op::Dict { to, words } => {
                let entries = self.entries(words)?;
                let mut keys = entries.iter().map(|&(key, _)| key);
                let shape = keys.try_fold(Shape::EMPTY_DICT, Shape::with_key)?;
                (to, shape, entries.iter().map(|&(_, value)| value).collect())
            }
            _ => return None,
        };
        let Op::CallRoot { to, method, first, second, is_temporary } = self.op_at(at + 1) else {
            return None;
        };
        let is_only_sent =
            is_temporary && matches!(second, Operand::Register(sent) if sent == made);
        // An error is blamed on the first of the two.
        let share_a_line =
            self.function.lines[usize::from(at)] == self.function.lines[usize::from(at) + 1];
        let mut address_and_items = Box::new([Source::Constant(Word::ZERO); 1 + CAPACITY]);
        address_and_items[0] = self.source(first)?;
        address_and_items[1..=items.len()].copy_from_slice(&items);
        (self.is_send(method) && is_only_sent && share_a_line).then_some(Quick::SendNew {
            to,
            shape,
            address_and_items,
        })
    }

    /// The constant that an instruction needs a register to equal, or else it jumps to `failure`.
    fn required(&self, at: Target, register: Register, failure: Target) -> Option<Word> {
        match self.op_at(at) {
            Op::BranchCompare {
                left: Operand::Register(left),
                right,
                op: Comparison::Equal,
                wanted: false,
                target,
            } if left == register
                && target == failure
                && let Source::Constant(word) = self.source(right)? =>
            {
                word.is_simple().then_some(word)
            }
            _ => None,
        }
    }

    /// The two most usual containers that have a method of this name.
    fn known_methods(&self, name: Name) -> [Option<KnownMethod>; 2] {
        let classes =
            [ClassId::LIST, ClassId::DICT, ClassId::SET, ClassId::DEQUE, ClassId::DEFAULT_DICT];
        let mut known = classes.into_iter().filter_map(|class| {
            let Value::Native(native) = self.heap.class(class).attribute(name.into()) else {
                return None;
            };
            Some(KnownMethod { class, native: native.try_into().ok()? })
        });
        [known.next(), known.next()]
    }

    /// `next` starts as the instruction after this one.
    fn op(&self, at: Target, next: &mut Target) -> Option<Quick> {
        let source = |operand| self.source(operand);
        let mut if_true = |wanted: bool, target: Target| {
            self.reached(if wanted { target } else { std::mem::replace(next, target) })
        };
        Some(match self.op_at(at) {
            Op::Move { .. }
                if let moves = self.moves(at)
                    && moves.len() > 1 =>
            {
                *next = at + moves.len() as Target;
                Quick::Moves(moves)
            }
            Op::SetField { .. }
                if let changes = self.field_changes(at)
                    && changes.len() > 1 =>
            {
                *next = at + changes.len() as Target;
                Quick::SetFields(changes)
            }
            Op::BranchCompare { left: Operand::Register(register), .. }
                if let (cases, otherwise) = self.cases(at, register)
                    && cases.len() > 1 =>
            {
                *next = otherwise;
                Quick::Switch { value: Source::Register(register), cases }
            }
            _ if let Some(send) = self.send_new(at) => {
                *next = at + 2;
                send
            }
            Op::Move { to, from } => Quick::Move { to, from: source(from)? },
            Op::Enter { cost, loads } => Quick::Enter { cost, loads: self.loads(loads)? },
            Op::Global { to, name } => {
                let global = self.heap.word_of(self.heap.shared.globals[usize::from(name)])?;
                Quick::Move { to, from: global.is_set().then_some(Source::Constant(global))? }
            }
            Op::Check { register, .. } => Quick::Check(register),
            Op::Attribute { to, object, name } => {
                Quick::Attribute { to, object: source(object)?, name: name.into() }
            }
            Op::MatchField { to, subject, name, .. } => {
                Quick::Attribute { to, object: Source::Register(subject), name: name.into() }
            }
            Op::SetField { value, word } => Quick::SetField { word, value: source(value)? },
            Op::SetAttribute { object, value, name } => {
                Quick::SetAttribute { object, value, name: name.into() }
            }
            Op::Method { to, object, name } => {
                Quick::Method { to, object: source(object)?, name, known: self.known_methods(name) }
            }
            Op::CallMethod { to, callee, built_in: Some(BuiltInMethod::Append), .. } => {
                let [list, item] = [callee + 1, callee + 2].map(Source::Register);
                Quick::Append { to, list, item }
            }
            Op::CallMethod { to, callee, count, built_in } => {
                Quick::CallMethod { to, callee, count, built_in }
            }
            Op::Call { to, callee, count, loads } => self.call(to, callee, count, loads)?,
            Op::Invoke { to, first, count, name, loads, built_in } => {
                match (built_in, &*self.in_place(first, count + 1, loads)?) {
                    (Some(BuiltInMethod::Append), &[list, item]) => {
                        Quick::Append { to, list, item }
                    }
                    (Some(BuiltInMethod::PopZero), &[list, _]) => {
                        Quick::PopFront { to, class: ClassId::LIST, list }
                    }
                    (Some(BuiltInMethod::PopLeft), &[list]) => {
                        Quick::PopFront { to, class: ClassId::DEQUE, list }
                    }
                    _ => {
                        let loads = self.loads(loads)?;
                        Quick::Invoke { to, first, count, name: name.into(), loads, built_in }
                    }
                }
            }
            Op::CallFunction { to, first, index, loads } => {
                Quick::CallFunction { to, first, index, loads: self.loads(loads)? }
            }
            Op::CallRoot { to, method, first, second, .. } if self.is_send(method) => {
                Quick::Send { to, address: source(first)?, value: source(second)? }
            }
            Op::List { to, words } => Quick::List { to, words: self.sources(words)? },
            Op::CallRoot { to, method, first, second, .. } => {
                Quick::CallRoot { to, method, first: source(first)?, second: source(second)? }
            }
            Op::Record { to, class, words } => {
                Quick::Record { to, class, words: self.sources(words)? }
            }
            Op::Dict { to, words } => Quick::Dict { to, entries: self.entries(words)? },
            Op::Binary { to, left, right, op, .. } => {
                let left = source(left)?;
                let right = source(right)?;
                match op {
                    Binary::Add
                        if let Op::SetField { value: Operand::Register(value), word } =
                            self.op_at(at + 1)
                            && value == to =>
                    {
                        *next = at + 2;
                        Quick::SumInField { to, word, left, right }
                    }
                    Binary::Add => Quick::Sum { to, left, right },
                    Binary::Subtract => Quick::Difference { to, left, right },
                    _ => Quick::Binary { to, op, left, right },
                }
            }
            Op::Unary { to, operand, op: Unary::Not } => Quick::Not { to, operand },
            Op::Compare { to, left, right, op } => {
                Quick::Compare { to, op, left: source(left)?, right: source(right)? }
            }
            Op::Among { to, item, first, count, wanted, loads } => {
                Quick::Among { to, item, wanted, options: self.in_place(first, count, loads)? }
            }
            Op::KeepExtreme { best, value, better } => Quick::KeepExtreme { best, value, better },
            Op::Len { to, value } => Quick::Len { to, value: source(value)? },
            Op::ComputedLen { to, method } => Quick::ComputedLen { to, method },
            Op::ComputedItem { to, method, key } => {
                Quick::ComputedItem { to, method, key: source(key)? }
            }
            Op::Item { to, container, key }
                if let Op::Branch { value: Operand::Register(value), wanted, target } =
                    self.op_at(at + 1)
                    && value == to =>
            {
                let container = source(container)?;
                let key = source(key)?;
                let (if_true, if_false) = if wanted { (target, at + 2) } else { (at + 2, target) };
                *next = if_false;
                Quick::BranchItem { to, target: self.reached(if_true), container, key }
            }
            Op::Item { to, container, key } => match source(key)? {
                Source::Constant(key) if key.is_simple() && key.class() == ClassId::STR => {
                    Quick::Entry { to, dict: source(container)?, key }
                }
                key => Quick::Item { to, container: source(container)?, key },
            },
            Op::SetItem { container, key, value } => Quick::SetItem { container, key, value },
            Op::New { to, collection } => Quick::New { to, collection },
            Op::Add { to, item } => Quick::Add { to, item },
            Op::Unpack { first, from, count } => Quick::Unpack { first, from, count },
            Op::Jump(_) | Op::ReturnNone => {
                *next = at;
                Quick::Jump
            }
            Op::Branch { value, wanted, target } => {
                Quick::Branch { target: if_true(wanted, target), value: source(value)? }
            }
            Op::BranchCompare { left, right, op, wanted, target } => {
                let left = source(left)?;
                let right = source(right)?;
                let (op, wanted) = match op {
                    Comparison::NotEqual => (Comparison::Equal, !wanted),
                    Comparison::IsNot => (Comparison::Is, !wanted),
                    _ => (op, wanted),
                };
                self.branch(op, left, right, if_true(wanted, target))
            }
            Op::BranchClass { value, wanted, class, target } => {
                Quick::BranchClass { target: if_true(wanted, target), value, class }
            }
            Op::MatchItems { first, subject, count, target } => {
                let leading = self.required(at + 1, first, target).filter(|_| count > 0);
                let leading = leading.unwrap_or(Word::UNSET);
                Quick::MatchItems { first, subject, count, target: self.reached(target), leading }
            }
            Op::Begin { cursor, from } => Quick::Begin { cursor, from: source(from)? },
            Op::BeginRange { cursor, start, stop } => {
                Quick::BeginRange { cursor, start: source(start)?, stop: source(stop)? }
            }
            Op::Advance { to, cursor, body, target, cost } => {
                *next = body;
                Quick::Advance { to, cursor, target: self.reached(target), cost }
            }
            Op::Loop { target, cost } => {
                *next = target;
                Quick::Loop { cost }
            }
            Op::Return(value) => Quick::Return(value),
            Op::Slow(index) => match self.function.slow_ops[usize::from(index)] {
                SlowOp::CheckExtreme { best, .. } => Quick::CheckExtreme(best),
                SlowOp::Pass => Quick::Jump,
                _ => Quick::Slow(index),
            },
            Op::CallHost { .. }
            | Op::Unary { .. }
            | Op::Iterate { .. }
            | Op::MatchSequence { .. }
            | Op::Next { .. }
            | Op::Yield(_) => return None,
        })
    }

    fn is_built_in(&self, function: Word, name: &str) -> bool {
        let built_in = self.heap.symbol(name).and_then(|it| self.heap.shared.built_ins.get(&it));
        built_in == Some(&self.heap.value(function))
    }

    /// What a call of a built-in function or class runs, and the owner that it is given.
    fn native(&self, callee: Word) -> Option<(&'static Native, ClassId)> {
        match self.heap.value(callee) {
            Value::Native(index) => match self.heap.shared.natives[index as usize] {
                Installed { native, owner: None } => Some((native, ClassId::OBJECT)),
                _ => None,
            },
            class => {
                let class = class.as_class()?;
                Some((self.heap.class(class).constructor?, class))
            }
        }
    }

    fn call(&self, to: Register, callee: Register, count: u8, loads: code::Loads) -> Option<Quick> {
        let sources = self.in_place(callee, count + 1, loads)?;
        if let [Source::Constant(function), left, right] = *sources {
            for (name, better) in [("max", Comparison::Greater), ("min", Comparison::Less)] {
                if self.is_built_in(function, name) {
                    return Some(Quick::Extreme { to, better, left, right });
                }
            }
        }
        if let [Source::Constant(function), ref arguments @ ..] = *sources
            && let Some((native, owner)) = self.native(function)
            && native.takes(arguments.len())
            && arguments.len() <= FEW_ARGUMENTS
        {
            if let ("randint" | "randrange", &[first, last]) = (native.name, arguments) {
                let includes_last = native.name == "randint";
                return Some(Quick::Random { to, includes_last, first, last });
            }
            let argument =
                |index| arguments.get(index).copied().unwrap_or(Source::Constant(Word::ZERO));
            let arguments = Box::new(std::array::from_fn(argument));
            return Some(Quick::CallNative { to, owner, native, count, arguments });
        }
        Some(Quick::Call { to, callee, count, loads: self.loads(loads)? })
    }

    fn entries(&self, words: code::Loads) -> Option<Box<[(Word, Source)]>> {
        let entry = |&[key, value]: &[Source; 2]| match key {
            Source::Constant(key) => Some((key, value)),
            _ => None,
        };
        let entries: Box<_> =
            self.sources(words)?.as_chunks().0.iter().map(entry).collect::<Option<_>>()?;
        (entries.len() <= Table::SMALL).then_some(entries)
    }

    fn branch(&self, op: Comparison, left: Source, right: Source, target: Target) -> Quick {
        match (op, right) {
            (Comparison::Equal, Source::Constant(constant))
                if constant.is_simple() || self.equals_only_itself(constant) =>
            {
                Quick::BranchConstant { target, left, constant }
            }
            (Comparison::Equal, _) => Quick::BranchEqual { target, left, right },
            (Comparison::Is, Source::Constant(constant)) if constant.class() != ClassId::STR => {
                Quick::BranchIs { target, left, constant }
            }
            _ if op.is_by_value() => Quick::BranchOrder { target, op, left, right },
            _ => Quick::BranchCompare { target, op, left, right },
        }
    }

    fn equals_only_itself(&self, word: Word) -> bool {
        let class = self.heap.class(word.class());
        class.equal_by_identity && !class.mixed
    }
}
