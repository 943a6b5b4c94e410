//! The algorithms and the engine's model, checked against papers, derivations and brute force.

mod bully;
mod bursts;
mod conformance;
mod curves;
mod failures;
mod mistakes;
mod model;
mod naive;
mod phases;
mod presets;
mod raft;
mod random;
mod refai;
mod reference;
mod rings;
mod rivals;
mod support;
mod syllabus;
mod transcripts;
mod trees;
mod verdict;
