//! Runs each link or scenario file given, and prints its report as JSON.
//!
//!     cargo run --release --example run -- 'algorithm=franklin&topology=ring:1000'

use hustings::Scenario;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for argument in std::env::args().skip(1) {
        let scenario = match argument.contains('=') {
            true => Scenario::from_link(&argument),
            false => Scenario::from_file(&String::from_utf8_lossy(&std::fs::read(&argument)?)),
        };
        println!("{}", serde_json::to_string(&hustings::run(&scenario?))?);
    }
    Ok(())
}
