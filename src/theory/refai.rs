//! The eight formulas of Refai (2015), as printed, for n nodes and f link failures.

use libm::{cbrt, log2};

pub fn first_messages(n: f64) -> f64 {
    2.5 * n - 3.0
}

/// Printed as time steps; it is the message count when every node detects the failure.
pub fn first_steps(n: f64) -> f64 {
    n * log2(n) + (n / 2.0 - 1.0) + (n - 1.0)
}

pub fn second_messages(n: f64) -> f64 {
    3.0 * n * log2(n) + 3.0 * n - 5.0
}

pub fn second_steps(n: f64) -> f64 {
    7.0 * log2(n) - 7.0
}

pub fn third_messages(n: f64) -> f64 {
    7.0 * n + 4.0 * n.sqrt() + 5.0
}

pub fn third_steps(n: f64) -> f64 {
    3.0 * n.sqrt() + 7.0
}

pub fn fourth_messages(n: f64, f: f64) -> f64 {
    let side = cbrt(n);
    8.0 * n + 4.0 * side * side + 2.0 * side + 6.0 * f
}

pub fn fourth_steps(n: f64, f: f64) -> f64 {
    6.0 * cbrt(n) + 5.0 + 3.0 * f
}
