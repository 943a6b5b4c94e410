//! A run's fingerprint, for pinning the format and comparing builds.

use crate::Scenario;
use crate::drivers::playback::narration::tag_text;
use crate::engine::{Cause, Event, Halt, NEVER};

/// FNV-1a over every event: when, where, what arrived from whom, and how much was sent.
pub fn digest(scenario: &Scenario) -> String {
    let mut run = scenario.setup().observe(scenario.cast());
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    loop {
        let halt = run.advance(NEVER, 4096);
        for Event { tick, node, cause, sent, .. } in run.log().drain(..) {
            let cause = match cause {
                Cause::Cut(far) => format!("cut {far}"),
                Cause::Mended(far) => format!("mended {far}"),
                Cause::Crash => "crash".into(),
                Cause::Recovery => "recovery".into(),
                Cause::Wake => "wake".into(),
                Cause::Timeout => "timeout".into(),
                Cause::Message(flight) => {
                    let (stamp, tag) = (flight.stamp, tag_text(flight.tag, scenario.setup()));
                    format!("{} {} {} {} {tag}", stamp.number, stamp.from, stamp.lost, flight.kind)
                }
            };
            for byte in format!("{tick} {node} {cause} {}\n", sent.end).bytes() {
                hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
            }
        }
        if halt == Halt::Finished {
            return format!("{hash:016x}");
        }
    }
}
