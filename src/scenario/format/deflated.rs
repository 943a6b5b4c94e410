//! A program in a link: zlib, whose checksum shows any damage, in URL-safe Base64.

use crate::program::MAX_BYTES;
use crate::scenario::MAX_LINK_BYTES;
use crate::text::grouped;
use crate::{Error, Result};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

pub fn write(source: &str) -> String {
    BASE64.encode(miniz_oxide::deflate::compress_to_vec_zlib(source.as_bytes(), 9))
}

/// A link that was written by hand may hold plain source, which always has a colon.
pub fn read(key: &str, value: &str) -> Result<String> {
    if value.contains(':') || value.trim().is_empty() {
        return Ok(value.into());
    }
    let (key, what, most) = match key {
        "markdown" => (key, "lesson", MAX_BYTES),
        "assignment" => (key, key, MAX_LINK_BYTES),
        _ => ("program", "program", MAX_BYTES),
    };
    let refusal = |why: &str| Error::new(key, format!("The {what} in this link {why}."));
    let damaged = || refusal("is damaged. The link may have been cut short: copy it again");
    let bytes =
        BASE64.decode(value.split_whitespace().collect::<String>()).map_err(|_| damaged())?;
    match decompress_to_vec_zlib_with_limit(&bytes, most) {
        Ok(source) => String::from_utf8(source).map_err(|_| damaged()),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => {
            Err(refusal(&format!("is over the limit of {} bytes", grouped(most as u64))))
        }
        Err(_) => Err(damaged()),
    }
}
