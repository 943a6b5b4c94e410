//! Zip files, opened one entry at a time and within limits.

use miniz_oxide::inflate::decompress_to_vec_with_limit;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};

pub const MAX_FILE_BYTES: usize = 16 << 20;
pub const TOO_LARGE: &str = "This file is over the limit of 16 MB.";
const MAX_ENTRIES: usize = 10_000;
const DAMAGED: &str = "This zip is damaged or cut off. Download it again.";

pub struct Archive(ZipSliceArchive<Vec<u8>>);

pub struct Entry {
    pub name: String,
    /// Unpacked, as the zip claims. No more than this is ever unpacked.
    pub bytes: u64,
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    checksum: u32,
}

pub fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

/// Bit by bit, since the library's tables would add 16 KB to the page.
pub fn crc32(bytes: &[u8]) -> u32 {
    let shift = |crc: u32, _| crc >> 1 ^ 0xedb8_8320 & (crc & 1).wrapping_neg();
    !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift))
}

impl Archive {
    /// The archive and its files, without its folders.
    pub fn open(bytes: Vec<u8>) -> Result<(Self, Vec<Entry>), &'static str> {
        let archive = ZipArchive::from_slice(bytes).map_err(|_| DAMAGED)?;
        let mut entries = Vec::new();
        for (count, record) in archive.entries().enumerate() {
            let record = record.map_err(|_| DAMAGED)?;
            if count == MAX_ENTRIES {
                return Err("This zip is over the limit of 10,000 files.");
            }
            entries.extend((!record.is_dir()).then(|| Entry {
                name: String::from_utf8_lossy(record.file_path().as_bytes()).replace('\\', "/"),
                bytes: record.uncompressed_size_hint(),
                place: record.wayfinder(),
                method: record.compression_method(),
                checksum: record.crc32(),
            }));
        }
        Ok((Self(archive), entries))
    }

    /// An entry's bytes. They are taken from `allowance`, whether or not they can be read.
    pub fn read(&self, entry: &Entry, allowance: &mut u64) -> Result<Vec<u8>, &'static str> {
        let cost = entry.bytes.max(entry.place.compressed_size_hint());
        if cost > MAX_FILE_BYTES as u64 {
            return Err(TOO_LARGE);
        }
        *allowance = allowance
            .checked_sub(cost)
            .ok_or("The zip holds too much, so this file was not unpacked.")?;
        let packed = self.0.get_entry(entry.place).map_err(|_| DAMAGED)?.data();
        let bytes = match entry.method {
            CompressionMethod::STORE => Some(packed.to_vec()),
            CompressionMethod::DEFLATE => {
                decompress_to_vec_with_limit(packed, entry.bytes as usize + 1).ok()
            }
            _ => None,
        };
        bytes.filter(|bytes| crc32(bytes) == entry.checksum).ok_or(
            "This file in the zip is damaged, has a password, or is packed in an unusual way. Unpack it first.",
        )
    }
}
