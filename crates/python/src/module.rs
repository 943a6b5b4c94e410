//! A program that has been compiled, run once from the top, and frozen.

use super::code::Code;
use super::compile::{Outline, Source};
use super::error::unsupported;
use super::memory::{Heap, Shared};
use super::root::{NO_ROOT, Root};
use super::{
    Call, Callee, ClassId, Extension, Failure, Host, PyResult, Scratch, Symbol, Value, Vm, Word,
    library, limits, quick,
};
use std::sync::Arc;

/// Immutable, and shared by any number of heaps and threads.
pub struct Module {
    pub(super) code: Arc<Code>,
    empty: Heap,
    root: Option<Root>,
    /// What its source says.
    pub outline: Outline,
    /// What the top level printed.
    pub printed: String,
}

/// How a function can be called.
pub struct Arity {
    /// The fewest arguments.
    pub least: usize,
    /// The most positional arguments.
    pub most: usize,
    /// Whether it is a generator.
    pub yields: bool,
}

/// The host while no other is there. It has no methods and no coins.
#[derive(Default)]
pub(super) struct NoHost {
    pub(super) printed: String,
}

impl Host for NoHost {
    fn print(&mut self, text: &str) {
        self.printed.push_str(text);
    }

    fn choose(&mut self, _: u32) -> PyResult<u32> {
        Err(unsupported("Using `random` while the program loads").cure("Move it into a method."))
    }

    fn call(&mut self, _: &mut Vm, _: usize, _: &[Value]) -> PyResult {
        Err(unsupported("Calling this method while the program loads"))
    }
}

impl Module {
    /// Compiles the source and runs its top level.
    pub fn load(source: &str, extension: &Extension) -> Result<Self, Failure> {
        Self::load_with(source, extension, true)
    }

    /// Without `optimise`, the functions stay as they were first compiled, with no quick forms. Tests compare the two.
    pub(super) fn load_with(
        text: &str,
        extension: &Extension,
        optimise: bool,
    ) -> Result<Self, Failure> {
        let source = Source::parse(text, extension)?;
        let code = Arc::new(source.compile(extension)?);
        let shared = Shared {
            code: code.clone(),
            host_methods: extension.methods,
            defined: vec![None; code.classes.len()],
            ..Shared::default()
        };
        let mut heap = Heap::new(Arc::new(shared));
        let mut host = NoHost::default();
        let scratch = Scratch::shared();
        let mut vm = Vm::new(&code, &scratch, &mut heap, &mut host, None);
        let mut load = || {
            // The code names its strings by these addresses.
            code.strings.iter().try_for_each(|text| vm.symbol(text).map(drop))?;
            library::install(&mut vm, extension)?;
            vm.steps = limits::STEPS;
            vm.run_top_level()
        };
        load().map_err(|raised| vm.failure(*raised, 1))?;
        for table in heap.shared.tables.clone() {
            heap.tidy(table);
        }
        let root = Root::of(&heap);
        let second = optimise.then(|| source.recompile(extension, &heap, root.as_ref()));
        let mut code = second.flatten().unwrap_or_else(|| Code::clone(&code));
        let at = heap.take_words(code.tuple_words.len());
        heap.words[at..heap.used].copy_from_slice(&code.tuple_words);
        let root = Root::of(&heap);
        if optimise {
            code.functions[1..].iter_mut().for_each(|function| quick::translate(function, &heap));
        }
        let code = Arc::new(code);
        heap.freeze(code.clone());
        Ok(Self { code, empty: heap, root, outline: source.outline, printed: host.printed })
    }

    /// For reading the module's own values.
    pub fn heap(&self) -> &Heap {
        &self.empty
    }

    /// The instance that each heap is made for, of the last class that derives from the host's.
    pub fn root(&self) -> Option<Value> {
        self.root.as_ref().map(|root| self.empty.value(root.word))
    }

    /// The classes that `class` statements made, in the order of the source.
    pub fn classes(&self) -> impl DoubleEndedIterator<Item = ClassId> {
        let defined = self.empty.shared.defined.iter().flatten().copied();
        defined.filter(|class| !self.empty.class(*class).in_library)
    }

    /// The value of `a` or `a.b.c`, where each part but the last is a class.
    pub fn global(&self, path: &str) -> Option<Value> {
        let mut names = path.split('.').map(|name| self.empty.symbol(name));
        let first = *self.empty.shared.globals.get(names.next()??.at())?;
        let step = |value: Value, name: Option<Symbol>| {
            Some(self.empty.class(value.as_class()?).attribute(name?))
        };
        names.try_fold(first, step).filter(|value| value.is_set())
    }

    /// What the class or an ancestor has under the name, or `Unset`.
    pub fn attribute(&self, class: ClassId, name: &str) -> Value {
        self.empty.attribute(class, name)
    }

    /// Prepares one of the module's values for [`Vm::invoke`].
    pub fn callee(&self, value: Value) -> Callee {
        let function = value.record_of(ClassId::FUNCTION).map(|it| self.empty.part(it, 0).index());
        // A number that has no word cannot be called, any more than 0 can.
        let word = self.empty.word_of(value).unwrap_or(Word::ZERO);
        Callee { word, function: function.unwrap_or(usize::MAX) }
    }

    /// How a function that is written in Python can be called.
    pub fn arity(&self, function: Value) -> Option<Arity> {
        let function = &self.code.functions
            [self.empty.part(function.record_of(ClassId::FUNCTION)?, 0).index()];
        let least = function.parameters.iter().filter(|it| it.default.is_none()).count();
        let most = if function.rest { usize::MAX } else { function.positional };
        Some(Arity { least, most, yields: function.generator })
    }

    /// The line on which a class or an ancestor defines the name, or else that of the class.
    pub fn line_of(&self, class: ClassId, name: &str) -> u32 {
        let class = self.empty.class(class);
        let symbol = self.empty.symbol(name).map(Symbol::at);
        let outline = |id: &ClassId| {
            Some(
                &self.code.classes
                    [self.empty.shared.defined.iter().position(|it| *it == Some(*id))?],
            )
        };
        let mut defined =
            class.ancestors.iter().filter_map(outline).flat_map(|it| it.defined.iter().rev());
        let found = defined.find(|(name, _)| Some(usize::from(*name)) == symbol);
        found.map_or(class.line, |&(_, line)| line)
    }

    /// Runs `body` under the limits. Afterwards the heap keeps what its root reaches.
    #[inline(always)]
    pub fn enter(
        &self,
        heap: &mut Heap,
        host: &mut dyn Host,
        call: &mut Call,
        body: impl FnOnce(&mut Vm) -> PyResult<()>,
    ) -> Result<(), Box<Failure>> {
        let units = heap.units;
        let mut vm = Vm::new(&self.code, call.scratch, heap, host, call.trace.as_mut());
        vm.root = self.root.as_ref().unwrap_or(&NO_ROOT);
        let mut outcome = body(&mut vm);
        call.steps = (limits::STEPS - vm.steps.max(0)) as u32;
        if let Ok(()) = outcome {
            outcome = vm.finish(units, call.units);
        }
        match outcome {
            Ok(()) => Ok(()),
            Err(raised) => Err(Box::new(vm.failure(*raised, call.line))),
        }
    }
}
