//! The hashes of numbers and strings. A program can print them, so they never change.

/// CPython hashes numbers modulo this prime.
const MODULUS: u64 = (1 << 61) - 1;

/// As in CPython, for `magnitude * 2**exponent`.
pub(crate) fn hash_number(magnitude: u64, exponent: i32, negative: bool) -> i64 {
    let hash = match exponent {
        0 if magnitude < MODULUS => magnitude,
        _ => ((u128::from(magnitude) << exponent.rem_euclid(61)) % u128::from(MODULUS)) as u64,
    } as i64;
    if negative { -hash - i64::from(hash == 1) } else { hash }
}

pub(crate) fn hash_int(int: i64) -> i64 {
    hash_number(int.unsigned_abs(), 0, int < 0)
}

/// FNV-1a, from 0.
pub(crate) fn hash_text(text: &str) -> i64 {
    const PRIME: i64 = 0x100_0000_01b3;
    text.bytes().fold(0, |hash, byte| (hash ^ i64::from(byte)).wrapping_mul(PRIME))
}
