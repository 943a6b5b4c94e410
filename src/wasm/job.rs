//! A job, as JavaScript holds it.

use super::values::{Js, from_typed, typed};
use crate::jobs::{self, Outcome, Progress, Request};
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Job(pub(super) jobs::Job);

#[wasm_bindgen]
impl Job {
    #[wasm_bindgen(constructor)]
    pub fn new(request: Ts<Request>) -> Js<Job> {
        Ok(Self(jobs::Job::new(from_typed(request)?)?))
    }

    /// Does about `messages` worth of work, and says whether the outcome is ready.
    pub fn advance(&mut self, messages: u32) -> bool {
        self.0.advance(messages.into())
    }

    /// Up to `most` batches of the hunt that other workers could run now.
    #[wasm_bindgen(js_name = batchesToShare)]
    pub fn batches_to_share(&self, most: u32) -> Vec<u32> {
        self.0.batches_to_share(most)
    }

    pub fn absorb(&mut self, batch: u32, tally: &str) -> Js<()> {
        Ok(self.0.absorb(batch, tally)?)
    }

    pub fn progress(&self) -> Js<Ts<Progress>> {
        typed(&self.0.progress())
    }

    pub fn outcome(self) -> Js<Ts<Outcome>> {
        typed(&self.0.outcome()?)
    }
}
