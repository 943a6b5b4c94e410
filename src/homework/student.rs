//! A student's id, and the hash that everything personal is drawn from.

use crate::{Error, Result};
use unicode_normalization::UnicodeNormalization;

const MAX_ID_CHARACTERS: usize = 100;

/// Text as it is compared: without spaces or letter case, and with one form of each accent.
pub fn folded(text: &str) -> String {
    let invisible =
        |c: &char| matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    // Upper case comes first, so that ß is ss and ς is σ.
    let seen = text.nfkc().filter(|c| !c.is_whitespace() && !c.is_control() && !invisible(c));
    seen.flat_map(char::to_uppercase).flat_map(char::to_lowercase).collect()
}

/// An id as it is compared, and as labels are drawn from it.
pub fn student_id(typed: &str) -> Result<String> {
    if typed.chars().count() > MAX_ID_CHARACTERS {
        return Err(Error::value("student", typed, "an id has at most 100 characters."));
    }
    let id = Some(folded(typed)).filter(|id| !id.is_empty());
    id.ok_or_else(|| Error::new("student", "The student's id is blank."))
}

/// FNV-1a over the parts, mixed as SplitMix64 does. Labels are drawn from it, so it never changes.
pub fn hash(parts: &[&str]) -> u32 {
    // No text holds the byte that ends each part.
    let bytes = parts.iter().flat_map(|part| part.bytes().chain([0xff]));
    let mut bits = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |bits, byte| {
        (bits ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    (bits >> 32) as u32
}
