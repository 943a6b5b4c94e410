//! Calling the host's methods, and reading the attributes that it works out.

use super::{Arguments, Signature, Vm, busy};
use crate::{ClassId, Host, Parcel, PyResult, Value, Word};

impl Vm<'_> {
    #[inline(always)]
    fn with_host<T>(
        &mut self,
        call: impl FnOnce(&mut Self, &mut dyn Host) -> PyResult<T>,
    ) -> PyResult<T> {
        let Some(host) = self.host.take() else { return Err(busy()) };
        let outcome = call(self, host);
        self.host = Some(host);
        outcome
    }

    pub(super) fn call_host(&mut self, method: usize, arguments: &[Value]) -> PyResult {
        self.with_host(|vm, host| host.call(vm, method, arguments))
    }

    #[inline(always)]
    pub(super) fn call_on_root(&mut self, method: u8, first: Word, second: Word) -> PyResult<Word> {
        self.with_host(|vm, host| host.call_on_root(vm, method.into(), first, second))
    }

    #[inline(always)]
    pub(super) fn send(&mut self, address: Word, mut parcel: Parcel) -> PyResult<()> {
        self.with_host(|vm, host| host.send(vm, address, &mut parcel))
    }

    /// Calls with arguments that may not fit.
    pub(super) fn fit_host(&mut self, index: usize, arguments: Arguments) -> PyResult {
        let method = &self.heap.shared.host_methods[index];
        let names = &self.heap.shared.host_parameters[index];
        let signature = Signature {
            names,
            positional_only: 0,
            positional: names.len(),
            required: method.required + 1,
            taken: 0,
            describe: &|heap| format!("{}.{}", heap.class(ClassId::HOST).name, method.name),
        };
        let fitted = signature.fit(self.heap, arguments, None);
        let values = fitted.and_then(|values| {
            signature.complete(self.heap, &values[..=method.required])?;
            Ok(values)
        });
        let usage = || format!("Write `self.{}({})`.", method.name, method.parameters.join(", "));
        let values = values.map_err(|raised| raised.cure(usage()))?;
        self.call_host(index, &values)
    }

    fn computed(&mut self, method: u8) -> PyResult {
        let whole = self.call_on_root(method, Word::UNSET, Word::UNSET)?;
        Ok(self.heap.value(whole))
    }

    /// The length of an attribute that the host works out.
    pub(super) fn computed_len(&mut self, method: u8) -> PyResult<i64> {
        if let Some(len) = self.host()?.attribute_len(method.into()) {
            return Ok(len.into());
        }
        let whole = self.computed(method)?;
        self.len(whole)
    }

    /// An item of such an attribute, if the host can tell it without making the whole value.
    pub(super) fn item_from_host(&self, method: usize, key: Word) -> Option<i64> {
        self.host.as_ref()?.attribute_item(method, key.as_int()?.try_into().ok()?)
    }

    pub(super) fn computed_item(&mut self, method: u8, key: Word) -> PyResult {
        if let Some(item) = self.item_from_host(method.into(), key) {
            return Ok(Value::Int(item));
        }
        let whole = self.computed(method)?;
        self.item(whole, self.heap.value(key))
    }
}
