//! Calling anything, and fitting arguments to parameters.

use super::Vm;
use super::frame::Frame;
use crate::class::Special;
use crate::code::{BuiltInMethod, Function, Parameter, Register};
use crate::error::{Raised, closest, error, raise};
use crate::library::Native;
use crate::memory::Installed;
use crate::value::Ref;
use crate::{ClassId, Heap, Layout, PyResult, Symbol, Value, Word};
use smallvec::SmallVec;
use std::cell::Cell;

/// Up to this many arguments are passed without a vector.
pub(crate) const FEW_ARGUMENTS: usize = 3;

type Values = SmallVec<[Value; 8]>;

#[derive(Clone, Copy)]
pub(crate) struct Arguments<'v> {
    pub(crate) values: &'v [Value],
    pub(crate) named: &'v [(Symbol, Value)],
    /// The class that defines the built-in method being called.
    pub(crate) owner: ClassId,
}

impl<'v> Arguments<'v> {
    pub(crate) fn new(values: &'v [Value], named: &'v [(Symbol, Value)]) -> Self {
        Self { values, named, owner: ClassId::OBJECT }
    }

    /// A positional argument, or `Unset`.
    pub(crate) fn get(&self, index: usize) -> Value {
        self.values.get(index).copied().unwrap_or(Value::Unset)
    }

    /// A keyword argument, or `Unset`.
    pub(crate) fn keyword(&self, heap: &Heap, name: &str) -> Value {
        let found = self.named.iter().find(|(keyword, _)| &**heap.text(*keyword) == name);
        found.map_or(Value::Unset, |&(_, value)| value)
    }

    /// An argument that may come in either way, or `Unset`.
    pub(crate) fn either(&self, heap: &Heap, index: usize, name: &str) -> Value {
        self.get(index).or(self.keyword(heap, name))
    }

    /// Without the first.
    pub(crate) fn rest(self) -> Self {
        Self { values: &self.values[1..], ..self }
    }
}

impl std::ops::Index<usize> for Arguments<'_> {
    type Output = Value;

    fn index(&self, index: usize) -> &Value {
        &self.values[index]
    }
}

/// Something of the module's that the host will call.
#[derive(Clone, Copy)]
pub struct Callee {
    pub(crate) word: Word,
    /// Its number, if it is a function that is written in Python, and otherwise `usize::MAX`.
    pub(crate) function: usize,
}

/// The parameters that have names.
pub(crate) struct Signature<'s> {
    pub(crate) names: &'s [Symbol],
    pub(crate) positional_only: usize,
    pub(crate) positional: usize,
    /// Of the positional ones.
    pub(crate) required: usize,
    /// Arguments that the caller has taken off the front: `self`, for a generated `__init__`.
    pub(crate) taken: usize,
    pub(crate) describe: &'s dyn Fn(&Heap) -> String,
}

fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}

impl Signature<'_> {
    /// Puts each argument in the place of its parameter. The other places stay `Unset`. Keywords
    /// without a parameter go to `spare`, if there is one.
    pub(crate) fn fit(
        &self,
        heap: &Heap,
        arguments: Arguments,
        mut spare: Option<&mut Vec<(Symbol, Value)>>,
    ) -> PyResult<Values> {
        let mut places =
            Values::from_slice(&arguments.values[..arguments.values.len().min(self.positional)]);
        places.resize(self.names.len(), Value::Unset);
        let open = &self.names[self.positional_only..];
        for &(name, value) in arguments.named {
            match (open.iter().position(|it| *it == name), &mut spare) {
                (Some(at), _) if !places[self.positional_only + at].is_set() => {
                    places[self.positional_only + at] = value
                }
                (Some(_), _) => raise!(
                    TYPE_ERROR,
                    "{}() got multiple values for argument '{}'",
                    (self.describe)(heap),
                    heap.text(name)
                ),
                (None, Some(spare)) => spare.push((name, value)),
                (None, None) => {
                    let name = heap.text(name);
                    let error = error!(
                        TYPE_ERROR,
                        "{}() got an unexpected keyword argument '{name}'",
                        (self.describe)(heap)
                    );
                    return Err(
                        error.suggest(closest(name, open.iter().map(|it| &**heap.text(*it))))
                    );
                }
            }
        }
        if arguments.values.len() > self.positional {
            return Err(self.too_many(heap, arguments.values.len()));
        }
        Ok(places)
    }

    fn too_many(&self, heap: &Heap, given: usize) -> Box<Raised> {
        let name = (self.describe)(heap);
        let given = given + self.taken;
        let most = self.positional + self.taken;
        let takes = match self.required + self.taken {
            least if least < most => format!("from {least} to {most} positional arguments"),
            _ => format!("{most} positional argument{}", plural(most)),
        };
        let error = error!(
            TYPE_ERROR,
            "{name}() takes {takes} but {given} {} given",
            if given == 1 { "was" } else { "were" }
        );
        if name.contains('.') && self.taken == 0 && given == most + 1 {
            return error.cure("The count includes `self`. Is it the method's first parameter?");
        }
        error
    }

    /// Fails if a place is still `Unset`.
    pub(crate) fn complete(&self, heap: &Heap, places: &[Value]) -> PyResult<()> {
        let Some(first) = places.iter().position(|it| !it.is_set()) else { return Ok(()) };
        let (kind, end) = if first < self.positional {
            ("positional", self.positional.min(places.len()))
        } else {
            ("keyword-only", places.len())
        };
        let missing = (first..end).filter(|at| !places[*at].is_set());
        let names: Vec<String> =
            missing.map(|at| format!("'{}'", heap.text(self.names[at]))).collect();
        let listed = match &names[..] {
            [first, second] => format!("{first} and {second}"),
            [others @ .., last] if !others.is_empty() => {
                format!("{}, and {last}", others.join(", "))
            }
            _ => names.concat(),
        };
        let name = (self.describe)(heap);
        let count = names.len();
        raise!(
            TYPE_ERROR,
            "{name}() missing {count} required {kind} argument{}: {listed}",
            plural(count)
        )
    }
}

impl<'a> Vm<'a> {
    #[inline(always)]
    pub(super) fn function_of(&self, closure: Word) -> &'a Function {
        &self.code.functions[self.heap.word_at(closure.at()).as_int().unwrap_or(0) as usize]
    }

    // A list that is collected, or returned by a call, is copied whole.
    #[inline(always)]
    pub(super) fn values_of(&self, registers: &[Cell<Word>]) -> Values {
        let mut values = Values::new();
        for register in registers {
            values.push(self.heap.value(register.get()));
        }
        values
    }

    /// Calls with positional arguments that are on the stack, from `base`, with nothing after.
    #[inline(always)]
    pub(super) fn call_in_place(
        &mut self,
        callee: Word,
        base: usize,
        arguments: &[Cell<Word>],
    ) -> PyResult<Word> {
        if callee.is_record_of(ClassId::FUNCTION)
            && let function = self.function_of(callee)
            && function.direct == Some(arguments.len())
        {
            self.run(function, callee, base, 0)
        } else if callee.kind() == Word::constant(ClassId::NATIVE, 0).kind()
            && arguments.len() <= FEW_ARGUMENTS
        {
            self.call_native_from_stack(callee.len(), arguments)
        } else {
            self.call_from_stack(callee, base, arguments)
        }
    }

    /// [`Op::CallMethod`](crate::code::Op::CallMethod).
    #[inline(always)]
    pub(super) fn call_method(
        &mut self,
        frame: Frame,
        callee: Register,
        count: u8,
        built_in: Option<BuiltInMethod>,
    ) -> PyResult<Word> {
        let has_receiver = frame.get(callee + 1).is_set();
        let first = callee + 1 + u8::from(!has_receiver);
        let arguments = frame.span(first, usize::from(count) + usize::from(has_receiver));
        if let Some(method) = built_in.filter(|_| has_receiver)
            && let result = self.call_built_in_method(method, arguments)?
            && result.is_set()
        {
            return Ok(result);
        }
        self.call_any(frame.get(callee), frame.base + usize::from(first), arguments)
    }

    /// [`Self::call_in_place`], compiled once.
    #[inline(never)]
    fn call_any(&mut self, callee: Word, base: usize, arguments: &[Cell<Word>]) -> PyResult<Word> {
        self.call_in_place(callee, base, arguments)
    }

    /// [`Op::Invoke`](crate::code::Op::Invoke).
    #[inline(always)]
    pub(super) fn invoke_method(
        &mut self,
        frame: Frame,
        first: Register,
        count: u8,
        name: Symbol,
        built_in: Option<BuiltInMethod>,
    ) -> PyResult<Word> {
        let arguments = frame.span(first, usize::from(count) + 1);
        if let Some(method) = built_in
            && let result = self.call_built_in_method(method, arguments)?
            && result.is_set()
        {
            return Ok(result);
        }
        self.call_attribute(name, frame.base + usize::from(first), arguments)
    }

    /// Calls an attribute of the first argument with the others.
    #[inline(never)]
    fn call_attribute(
        &mut self,
        name: Symbol,
        base: usize,
        arguments: &[Cell<Word>],
    ) -> PyResult<Word> {
        let object = arguments[0].get();
        let method = self.method(object, name);
        if method.is_set() {
            return self.call_in_place(method, base, arguments);
        }
        let mut callee = self.slot(object, name);
        if !callee.is_set() {
            let attribute = self.attribute(self.heap.value(object), name)?;
            callee = self.heap.store(attribute);
        }
        self.call_any(callee, base + 1, &arguments[1..])
    }

    /// The rest of [`Self::call_in_place`].
    #[inline(never)]
    fn call_from_stack(
        &mut self,
        callee: Word,
        base: usize,
        arguments: &[Cell<Word>],
    ) -> PyResult<Word> {
        if callee.is_record_of(ClassId::METHOD)
            && let [closure, receiver] = *self.heap.words(callee)
            && closure.is_record_of(ClassId::FUNCTION)
            && let function = self.function_of(closure)
            && function.direct == Some(arguments.len() + 1)
        {
            let mut word = receiver;
            for register in &self.registers(base)[..=arguments.len()] {
                word = register.replace(word);
            }
            return self.run(function, closure, base, 0);
        } else if callee.is_record_of(ClassId::FUNCTION)
            && let function = self.function_of(callee)
            && function
                .direct
                .is_some_and(|all| (function.required..all).contains(&arguments.len()))
        {
            let missing =
                function.parameters.iter().zip(self.registers(base)).skip(arguments.len());
            for (parameter, register) in missing {
                register.set(self.default_of(callee, parameter));
            }
            return self.run(function, callee, base, 0);
        }
        let callee = self.heap.value(callee);
        if let Some(id) = callee.as_class()
            && let class = self.heap.class(id)
            && class.plain
            && class.slots.len() == arguments.len()
        {
            let no_other_fields = (class.layout != Layout::Tuple).then_some(Word::UNSET);
            return self.record_from(id, no_other_fields, arguments);
        }
        let values = self.values_of(arguments);
        let result = match callee {
            Value::Host(method)
                if self.heap.shared.host_methods[method as usize].accepts(values.len()) =>
            {
                self.call_host(method as usize, &values)
            }
            _ => self.call(callee, &values),
        }?;
        Ok(self.heap.store(result))
    }

    #[inline(never)]
    fn call_native_from_stack(&mut self, index: usize, arguments: &[Cell<Word>]) -> PyResult<Word> {
        let mut values = [Value::Unset; FEW_ARGUMENTS];
        for (value, argument) in values.iter_mut().zip(arguments) {
            *value = self.heap.value(argument.get());
        }
        let result = self.call_native(index, Arguments::new(&values[..arguments.len()], &[]))?;
        Ok(self.heap.store(result))
    }

    /// A built-in function, or the constructor of the class `owner`, on a few arguments, which are known to fit it.
    #[inline(never)]
    pub(super) fn call_fitted_native(
        &mut self,
        native: &Native,
        owner: ClassId,
        [first, second, third]: &[Word; FEW_ARGUMENTS],
        count: u8,
    ) -> PyResult<Word> {
        let values = [self.heap.value(*first), self.heap.value(*second), self.heap.value(*third)];
        let values = &values[..count.into()];
        let result = self.run_native(native, Arguments { values, named: &[], owner })?;
        Ok(self.heap.store(result))
    }

    /// The parameter's default, or `Unset`.
    fn default_of(&self, closure: Word, parameter: &Parameter) -> Word {
        parameter.default.map_or(Word::UNSET, |at| self.heap.words(closure)[1 + usize::from(at)])
    }

    /// [`Self::call`], for the few arguments with which the host enters a program.
    #[inline(always)]
    pub fn invoke<const N: usize>(
        &mut self,
        callee: Callee,
        arguments: [Word; N],
    ) -> PyResult<Word> {
        let registers = &self.registers(self.top)[..N];
        for (register, argument) in registers.iter().zip(arguments) {
            register.set(argument);
        }
        match self.code.functions.get(callee.function) {
            Some(function) if function.direct == Some(N) => {
                self.run(function, callee.word, self.top, 0)
            }
            _ => self.call_any(callee.word, self.top, registers),
        }
    }

    pub(crate) fn call(&mut self, callee: Value, values: &[Value]) -> PyResult {
        self.call_with(callee, Arguments::new(values, &[]))
    }

    pub(crate) fn call_on(
        &mut self,
        callee: Value,
        receiver: Value,
        arguments: Arguments,
    ) -> PyResult {
        let mut values = Values::new();
        values.push(receiver);
        values.extend(arguments.values.iter().copied());
        self.spend(values.len())?;
        self.call_with(callee, Arguments { values: &values, ..arguments })
    }

    pub(crate) fn call_with(&mut self, callee: Value, arguments: Arguments) -> PyResult {
        match callee {
            Value::Record(record) if record.class() == ClassId::FUNCTION => {
                self.call_function(record.0, arguments).map(|word| self.heap.value(word))
            }
            Value::Native(index) => self.call_native(index as usize, arguments),
            Value::Host(method) => self.fit_host(method as usize, arguments),
            _ if let Some(owner) = callee.as_class()
                && let Some(native) = self.heap.class(owner).constructor =>
            {
                native.check(self.heap, arguments, None)?;
                self.run_native(native, Arguments { owner, ..arguments })
            }
            _ => self.deeper(|vm| vm.call_other(callee, arguments)),
        }
    }

    fn call_other(&mut self, callee: Value, arguments: Arguments) -> PyResult {
        if let Some(class) = callee.as_class() {
            self.construct(class, arguments)
        } else if let Some(method) = callee.record_of(ClassId::METHOD) {
            self.call_on(self.heap.part(method, 0), self.heap.part(method, 1), arguments)
        } else if let Some(method) = self.special(callee, Special::Call) {
            self.call_on(method, callee, arguments)
        } else {
            let error =
                error!(TYPE_ERROR, "'{}' object is not callable", self.heap.type_name(callee));
            Err(error.cure(
                "Leave out the brackets, or check whether a variable has taken a function's name.",
            ))
        }
    }

    pub(crate) fn is_callable(&self, value: Value) -> bool {
        matches!(
            value.class(),
            ClassId::FUNCTION | ClassId::METHOD | ClassId::NATIVE | ClassId::TYPE
        ) || self.special(value, Special::Call).is_some()
    }

    fn call_function(&mut self, closure: Word, mut arguments: Arguments) -> PyResult<Word> {
        let function = self.function_of(closure);
        let registers = self.registers(self.top);
        if function.direct == Some(arguments.values.len()) && arguments.named.is_empty() {
            for (register, value) in registers.iter().zip(arguments.values) {
                register.set(self.heap.store(*value));
            }
            return self.run(function, closure, self.top, 0);
        }
        let mut rest = &[][..];
        let mut spare = Vec::new();
        if function.rest && arguments.values.len() > function.positional {
            (arguments.values, rest) = arguments.values.split_at(function.positional);
        }
        let signature = Signature {
            names: &function.names,
            positional_only: function.positional_only,
            positional: function.positional,
            required: function.required,
            taken: 0,
            describe: &|_| function.qualified.clone(),
        };
        self.spend(function.names.len() * (1 + arguments.named.len() / 8))?;
        let mut values =
            signature.fit(self.heap, arguments, function.rest_named.then_some(&mut spare))?;
        for (value, parameter) in values.iter_mut().zip(&function.parameters) {
            *value = value.or(self.heap.value(self.default_of(closure, parameter)));
        }
        signature.complete(self.heap, &values)?;
        if function.rest {
            values.push(self.tuple(rest)?);
        }
        if function.rest_named {
            let dict = self.new_table(ClassId::DICT)?;
            spare
                .into_iter()
                .try_for_each(|(name, value)| self.insert(dict, Value::Str(name), value))?;
            values.push(dict);
        }
        if function.generator {
            values.resize(function.registers, Value::Unset);
            values.insert_from_slice(0, &[Value::Record(Ref(closure)), Value::Int(0)]);
            return self.record(ClassId::GENERATOR, &values).map(Value::reference);
        }
        for (register, value) in registers.iter().zip(values) {
            register.set(self.heap.store(value));
        }
        self.run(function, closure, self.top, 0)
    }

    #[inline(always)]
    fn call_native(&mut self, index: usize, mut arguments: Arguments) -> PyResult {
        let Installed { native, owner } = self.heap.shared.natives[index];
        if let Some(owner) = owner {
            let receiver = arguments.get(0);
            if !self.heap.derives(receiver.class(), owner) || !receiver.is_set() {
                return Err(self.wrong_receiver(native.name, owner, receiver));
            }
            arguments.owner = owner;
        }
        native.check(self.heap, arguments, owner)?;
        self.run_native(native, arguments)
    }

    /// With arguments that are known to fit.
    #[inline(always)]
    fn run_native(&mut self, native: &Native, arguments: Arguments) -> PyResult {
        self.descend()?;
        let outcome = (native.run)(self, arguments);
        self.ascend();
        outcome
    }

    #[cold]
    fn wrong_receiver(&self, method: &str, owner: ClassId, receiver: Value) -> Box<Raised> {
        let owner = &self.heap.class(owner).name;
        let found = self.heap.type_name(receiver);
        error!(
            TYPE_ERROR,
            "descriptor '{method}' for '{owner}' objects doesn't apply to a '{found}' object"
        )
    }

    pub(crate) fn callee_name(&self, callee: Value) -> String {
        match callee {
            Value::Record(record) if record.class() == ClassId::FUNCTION => {
                format!("__main__.{}", self.function_of(record.0).qualified)
            }
            Value::Native(index) => self.heap.shared.natives[index as usize].native.name.into(),
            _ => self.heap.class(callee.as_class().unwrap_or(callee.class())).name.clone(),
        }
    }
}
