//! A hand-in as one line of text, for mail, forms and spreadsheets.
//!
//! After its opening come only letters and digits: zlib in Base64, with `Za` and `Zb` for the two
//! signs and `Zz` for Z. So nothing takes it for a formula, a link or Markdown, and whatever mail
//! puts into it can be skipped. `ZZ` ends it, and zlib's checksum shows any damage.

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD as BASE64;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

const OPENING: &str = "HUSTINGS";
const DASHES: [char; 4] = ['-', '\u{2010}', '\u{2011}', '\u{2013}'];
/// Answers shrink to a tenth at best. A file of lines that shrank much more would fill the memory.
const MAX_RATIO: usize = 50;
const ALWAYS_UNPACKED: usize = 64 << 10;

pub fn write(json: &str) -> String {
    let packed = BASE64.encode(miniz_oxide::deflate::compress_to_vec_zlib(json.as_bytes(), 9));
    format!("{OPENING}1-{}ZZ", packed.replace('Z', "Zz").replace('+', "Za").replace('/', "Zb"))
}

/// Each line in a text, with its place. It runs up to the next one.
pub fn find(text: &str) -> Vec<(usize, &str)> {
    let opens = |at: &usize| {
        let rest = &text[at + OPENING.len()..];
        let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        after.len() < rest.len() && after.starts_with(DASHES)
    };
    let starts = Vec::from_iter(text.match_indices(OPENING).map(|(at, _)| at).filter(opens));
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    starts.iter().zip(ends).map(|(&start, end)| (start, &text[start..end])).collect()
}

/// Why a line cannot be read, and what could be read of it.
pub struct Damage {
    pub why: &'static str,
    pub start: String,
}

/// The Base64 in a line, and whether its end was found.
fn letters(mut rest: &str) -> (String, bool) {
    let mut letters = String::new();
    let mut escaped = false;
    while let Some(next) = rest.chars().next() {
        // A course system may keep the line as HTML, with tags and entities where it wrapped.
        let closing = |sign: u8, within| {
            let inside = rest.bytes().skip(1).take(within);
            inside
                .take_while(|&byte| byte != next as u8)
                .position(|byte| byte == sign)
                .map(|at| at + 1)
        };
        let skipped = match next {
            '<' => closing(b'>', 400),
            '&' => closing(b';', 10),
            _ => None,
        };
        rest = &rest[skipped.map_or(next.len_utf8(), |last| last + 1)..];
        if !next.is_ascii_alphanumeric() {
            continue;
        }
        match (std::mem::take(&mut escaped), next) {
            (false, 'Z') => escaped = true,
            (false, _) => letters.push(next),
            (true, 'Z') => return (letters, true),
            (true, 'a') => letters.push('+'),
            (true, 'b') => letters.push('/'),
            (true, _) => letters.push('Z'),
        }
    }
    (letters, false)
}

/// The JSON in a line that [`find`] gave, of up to `most` bytes.
pub fn read(line: &str, most: usize) -> Result<String, Damage> {
    let damage = |why, start: &[u8]| Damage { why, start: String::from_utf8_lossy(start).into() };
    let (version, rest) = line[OPENING.len()..].split_once(DASHES).unwrap_or_default();
    if version != "1" {
        return Err(damage("it was made by a newer version of Hustings", &[]));
    }
    let (letters, is_whole) = letters(rest);
    let bytes =
        BASE64.decode(&letters).or_else(|_| BASE64.decode(&letters[..letters.len() / 4 * 4]));
    let bytes = bytes.unwrap_or_default();
    match decompress_to_vec_zlib_with_limit(
        &bytes,
        most.min(ALWAYS_UNPACKED + MAX_RATIO * bytes.len()),
    ) {
        Ok(json) => Ok(String::from_utf8_lossy(&json).into()),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => {
            Err(damage("it unpacks to more than the limit", &error.output))
        }
        Err(error) if is_whole => {
            Err(damage("its line has been changed or damaged", &error.output))
        }
        Err(error) => Err(damage("its line is cut off before the ZZ that ends it", &error.output)),
    }
}
