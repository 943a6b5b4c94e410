//! Packs standard input with xz, for the build.

use lzma_rust2::{CheckType, XzOptions, XzWriter};
use std::io::{Result, copy, stdin, stdout};

fn main() -> Result<()> {
    let mut options = XzOptions::with_preset(9);
    options.check_type = CheckType::Crc32;
    // The reader allocates the whole dictionary, and wasm code has no alignment to exploit.
    let lzma = &mut options.lzma_options;
    (lzma.dict_size, lzma.pb, lzma.nice_len) = (2 << 20, 0, 273);
    let mut packed = XzWriter::new(stdout(), options)?;
    copy(&mut stdin(), &mut packed)?;
    packed.finish().map(drop)
}
