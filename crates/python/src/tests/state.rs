//! A heap between calls: copying, hashing, collecting and tracing.

use super::super::module::NoHost;
use super::super::{Call, Failure, Heap, Module, Scratch, Value};
use super::load;
use std::hash::Hasher;

#[derive(Clone)]
struct Instance<'a> {
    module: &'a Module,
    heap: Heap,
}

#[derive(Default)]
struct Bytes(Vec<u8>);

impl Hasher for Bytes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend(bytes);
    }

    fn finish(&self) -> u64 {
        0
    }
}

/// A class whose methods `m0`, `m1` and so on have these bodies.
fn module(bodies: &[&str]) -> Module {
    let methods =
        bodies.iter().enumerate().map(|(at, body)| format!("  def m{at}(self):\n    {body}\n"));
    load(&format!("SHARED = [1]\nclass A(Root):\n{}", methods.collect::<String>())).unwrap()
}

impl<'a> Instance<'a> {
    fn new(module: &'a Module) -> Self {
        let mut heap = module.heap().clone();
        heap.start(module.classes().next().unwrap());
        Self { module, heap }
    }

    fn root(&self) -> Value {
        self.heap.root(self.module.classes().next().unwrap())
    }

    fn call(
        &mut self,
        method: usize,
        traced: bool,
    ) -> Result<(Option<Vec<u32>>, u32), Box<Failure>> {
        let scratch = &Scratch::shared();
        let root = self.root();
        let method = self.module.global(&format!("A.m{method}")).unwrap();
        let mut call =
            Call { scratch, units: 1000, line: 1, trace: traced.then(Vec::new), steps: 0 };
        self.module.enter(&mut self.heap, &mut NoHost::default(), &mut call, |vm| {
            vm.invoke(self.module.callee(method), [root.reference()]).map(drop)
        })?;
        Ok((call.trace, call.steps))
    }

    fn after(mut self, methods: &[usize]) -> Self {
        methods.iter().for_each(|method| drop(self.call(*method, false).unwrap()));
        self
    }

    fn shown(&self) -> String {
        self.heap.show(&[self.root()], 200).concat()
    }

    fn bytes(&self) -> Vec<u8> {
        let mut bytes = Bytes::default();
        self.heap.fingerprint(self.root(), &mut bytes);
        bytes.0
    }
}

#[test]
fn a_module_can_be_shared_between_threads() {
    let module = module(&["self.x = 1"]);
    let shown = std::thread::scope(|scope| {
        scope.spawn(|| Instance::new(&module).after(&[0]).shown()).join()
    });
    assert_eq!(shown.unwrap(), "A(x=1)");
}

#[test]
fn a_clone_is_independent_and_keeps_aliases_through_collections() {
    let module = module(&[
        "self.a = self.b = []; self.g = (str(i) for i in range(9))",
        "self.a.append(next(self.g)); self.junk = [0] * 200; self.junk = None",
    ]);
    let original = Instance::new(&module).after(&[0, 1]);
    assert!(original.clone().after(&[1, 1]).shown().contains("b=['0', '1', '2']"));
    assert!(original.after(&[1]).shown().contains("b=['0', '1']"));
}

#[test]
fn states_have_the_same_bytes_just_when_they_are_alike() {
    let alike = [
        "self.x = {1, 20, 'ab'}; self.y = {'k': [1.5]}",
        "self.y = {0: 0}; self.y['k'] = [3 / 2]; del self.y[0]; self.x = {'a' + 'b', 20, 7}; self.x ^= {7, 1}",
    ];
    let unlike = [
        "self.x = 1",
        "self.x = True",
        "self.x = 1.0",
        "self.y = 1",
        "self.x = '1'",
        "self.x = str(2)",
        "self.x = [1]",
        "self.x = (1,)",
        "self.x = {1}",
        "self.x = SHARED",
        "self.x = self.y = []",
        "self.x = []; self.y = []",
        "self.x = [[], [1]]",
        "self.x = [[1], []]",
        "self.x = {1: 0, 2: 0}",
        "self.x = {2: 0, 1: 0}",
        "self.x = [0]; self.x[0] = self.x",
        "self.x = self",
        "setattr(self, 'z', 1)",
    ];
    let module = module(&[&alike[..], &unlike].concat());
    let bytes: Vec<_> = (0..2 + unlike.len())
        .map(|method| Instance::new(&module).after(&[method]).bytes())
        .collect();
    assert_eq!(bytes[0], bytes[1]);
    assert_eq!(bytes.iter().collect::<std::collections::HashSet<_>>().len(), 1 + unlike.len());
}

#[test]
fn memory_stays_flat_with_cycles_and_temporaries() {
    let module =
        module(&["self.x = [str(5) * 9]; self.x.append(self.x)", "[(i, {i}) for i in range(9)]"]);
    let mut instance = Instance::new(&module);
    for turn in 0..5000 {
        instance.call(turn % 2, false).unwrap();
        assert!(instance.heap.words.len() + instance.heap.texts.len() < 400);
    }
}

#[test]
fn the_memory_limit_counts_only_what_is_kept() {
    let module = module(&["self.x = []", "self.x.append(0)", "self.y = [0] * 5000; self.y = None"]);
    let turns = |with_garbage: bool| {
        let mut instance = Instance::new(&module).after(&[0]);
        (1..).find(|turn| {
            with_garbage && turn % 7 == 0 && instance.call(2, false).is_err()
                || instance.call(1, false).is_err()
        })
    };
    // Three words for the instance, four for the list, and its items.
    assert_eq!([turns(false), turns(true)], [Some(994); 2]);
}

#[test]
fn what_a_list_gains_outlives_the_call_and_what_it_loses_is_not_counted() {
    let module = module(&[
        "self.x = []",
        "self.x.append([len(self.x)]); self.x.append(0); [1].pop()",
        "self.x.append(1); self.x.pop(0); [2] * 9",
    ]);
    let instance = Instance::new(&module).after(&[0, 1, 1, 2]);
    assert_eq!(instance.shown(), "A(x=[0, [2], 0, 1])");
    // The list has its room by now.
    let instance = instance.after(&[2; 50]);
    let units = instance.heap.units;
    assert_eq!(instance.after(&[2; 2000]).heap.units, units);
}

#[test]
fn the_module_is_frozen() {
    let bodies = [
        "SHARED.append(2)",
        "global SHARED; SHARED = 1",
        "A.count = 1",
        "self.x = SHARED; self.x += [1]",
    ];
    let module = module(&bodies);
    for method in 0..bodies.len() {
        let failure = Instance::new(&module).call(method, false).err().unwrap();
        assert!(
            failure.message.contains("cannot change once") && failure.line == 4 + 2 * method as u32,
            "{failure:?}"
        );
    }
}

#[test]
fn a_trace_lists_the_lines_that_ran_and_costs_no_steps() {
    let module = module(&[
        "for i in range(2):\n      if i:\n        pass\n      else:\n        self.m1()",
        "return 1",
    ]);
    let [plain, traced] =
        [false, true].map(|traced| Instance::new(&module).call(0, traced).unwrap());
    assert_eq!(traced.0.unwrap(), [4, 5, 8, 10, 4, 5, 6, 4]);
    assert_eq!(plain.1, traced.1);
}
