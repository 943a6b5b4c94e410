//! What a file's bytes hold: text, a zip, or the rows of a spreadsheet.

pub mod archive;
pub mod table;
pub mod workbook;

use super::MAX_FILE_BYTES;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use std::borrow::Cow;

/// Why a file cannot be read, in whole sentences.
pub type Refusal = &'static str;

pub const TOO_LARGE: Refusal = "This file is over the limit of 16 MB.";

/// How much the detector sees after the first byte that is not ASCII. It takes a second for 2 MB.
const SAMPLE_BYTES: usize = 64 << 10;

/// A file's text, without any byte-order mark. This is the one place where bytes become text.
pub fn text(bytes: &[u8]) -> Result<Cow<'_, str>, Refusal> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(TOO_LARGE);
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let sample = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
    detector.feed(&bytes[..sample], sample == bytes.len());
    let (text, _, _) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    if text.contains('\0') {
        return Err("This file is not text. Save it as text, CSV, .xlsx or .ods.");
    }
    Ok(text)
}
