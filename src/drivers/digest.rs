//! A run's fingerprint, for pinning the format and comparing builds.

use crate::Scenario;
use crate::engine::{Cause, Event, Halt, NEVER, RecordedRun};

/// Inputs between two emptyings of the log.
const BATCH: u64 = 4096;
const FNV_OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x100_0000_01b3;

/// FNV-1a over every event: when, where, what arrived from whom, and how much was sent.
pub fn digest(scenario: &Scenario) -> String {
    let mut digester = Digester::new(scenario);
    while !digester.advance(BATCH) {}
    digester.result()
}

/// [`digest`], a slice at a time.
pub struct Digester {
    run: Box<dyn RecordedRun>,
    hash: u64,
}

impl Digester {
    pub fn new(scenario: &Scenario) -> Self {
        Self { run: scenario.observe(), hash: FNV_OFFSET_BASIS }
    }

    /// Takes in up to about `budget` more events, and says whether the run is over.
    pub fn advance(&mut self, budget: u64) -> bool {
        let halt = self.run.advance(NEVER, budget.clamp(1, BATCH));
        for Event { tick, node, cause, sent, .. } in std::mem::take(self.run.log()) {
            let cause = match cause {
                Cause::Cut(far) => format!("cut {far}"),
                Cause::Mended(far) => format!("mended {far}"),
                Cause::CutOneWay(far) => format!("cut towards {far}"),
                Cause::MendedOneWay(far) => format!("mended towards {far}"),
                Cause::Election => "election".into(),
                Cause::Crash => "crash".into(),
                Cause::Recovery => "recovery".into(),
                Cause::Wake => "wake".into(),
                Cause::Timeout => "timeout".into(),
                Cause::Message(flight) => {
                    let stamp = flight.stamp;
                    let tag = flight.tag.text(self.run.setup());
                    format!("{} {} {} {} {tag}", stamp.number, stamp.from, stamp.lost, flight.kind)
                }
            };
            for byte in format!("{tick} {node} {cause} {}\n", sent.end).bytes() {
                self.hash = (self.hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME);
            }
        }
        halt == Halt::Finished
    }

    pub fn result(&self) -> String {
        format!("{:016x}", self.hash)
    }
}
