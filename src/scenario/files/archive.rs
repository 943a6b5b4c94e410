//! Zip files, opened one entry at a time and within limits.

use super::{Refusal, TOO_LARGE};
use crate::scenario::MAX_FILE_BYTES;
use std::io::{Cursor, Read, Write};
use std::sync::Arc;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

const MAX_ENTRIES: usize = 10_000;
const DAMAGED: Refusal = "This zip is damaged or cut off. Download it again.";
const DAMAGED_ENTRY: Refusal = "This file in the zip is damaged, has a password, or is packed in \
                                an unusual way. Unpack it first.";

/// A copy shares the bytes and the directory.
#[derive(Clone)]
pub struct Archive(ZipArchive<Cursor<Arc<[u8]>>>);

pub struct Entry {
    pub name: String,
    /// Unpacked, as the zip claims. No more than this is ever unpacked.
    pub bytes: u64,
    index: usize,
}

pub fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

impl Archive {
    pub fn open(bytes: &[u8]) -> Result<Self, Refusal> {
        let zip = ZipArchive::new(Cursor::new(bytes.into())).map_err(|_| DAMAGED)?;
        if zip.len() > MAX_ENTRIES {
            return Err("This zip is over the limit of 10,000 files.");
        }
        Ok(Self(zip))
    }

    /// The files, without the folders.
    pub fn entries(&self) -> Result<Vec<Entry>, Refusal> {
        let mut entries = Vec::new();
        for index in 0..self.0.len() {
            let entry = self.0.by_index_data(index).map_err(|_| DAMAGED)?;
            // macOS writes names in UTF-8, but does not say so.
            let name = match str::from_utf8(entry.name_raw()) {
                Ok(name) => name.into(),
                Err(_) => entry.name().map_err(|_| DAMAGED)?,
            };
            if !entry.is_dir() {
                let bytes = entry.size().max(entry.compressed_size());
                entries.push(Entry { name: name.replace('\\', "/"), bytes, index });
            }
        }
        Ok(entries)
    }

    /// Whether several files have one name. Only one of them can be read.
    pub fn hides_files(&self) -> bool {
        self.0.has_duplicate_names()
    }

    pub fn find(&self, name: &str) -> Option<Entry> {
        self.entries().ok()?.into_iter().find(|entry| entry.name == name)
    }

    pub fn read(&mut self, entry: &Entry) -> Result<Vec<u8>, Refusal> {
        if entry.bytes > MAX_FILE_BYTES as u64 {
            return Err(TOO_LARGE);
        }
        let file = self.0.by_index(entry.index).map_err(|_| DAMAGED_ENTRY)?;
        let mut bytes = Vec::new();
        // The checksum is compared at the end of the file, so one more byte is asked for.
        file.take(entry.bytes + 1).read_to_end(&mut bytes).map_err(|_| DAMAGED_ENTRY)?;
        if bytes.len() as u64 > entry.bytes {
            return Err(DAMAGED_ENTRY);
        }
        Ok(bytes)
    }
}

/// A zip of files, each with its name.
pub fn write(files: &[(&str, &[u8])]) -> Vec<u8> {
    const IN_MEMORY: &str = "a zip in memory, with distinct names";
    // A package is mostly a page that is compressed already, so a higher level gains little.
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .compression_level(Some(2));
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, options).expect(IN_MEMORY);
        zip.write_all(bytes).expect(IN_MEMORY);
    }
    zip.finish().expect(IN_MEMORY).into_inner()
}
