//! Lists zip, tar and gzip files within a budget. No name from an archive ever reaches the disk.

use super::outline::Outline;
use super::{Barred, Body, Node, unreadable};
use crate::error::Error;
use crate::intake::limits::{Budget, KEPT_BYTES, MEGABYTE, Stop};
use crate::intake::{kinds, names};
use crate::text;
use crate::text::SafeText;
use std::cell::Cell;
use std::fmt::{Debug, Display};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tempfile::SpooledTempFile;
use zip::CompressionMethod;
use zip::read::{Config, OwnedZipFileEntry, ZipReadOptions};
use zip::result::ZipError;
use zip::unstable::read::ZipIterable;

/// Beyond this, what has to be unpacked waits in a nameless temporary file.
const IN_MEMORY: usize = 8 << 20;
const TAR_BLOCK: u64 = 512;
const ZIP: &[u8] = b"PK\x03\x04";
const METHODS: [CompressionMethod; 3] =
    [CompressionMethod::Stored, CompressionMethod::Deflated, CompressionMethod::Deflate64];
const GZIP: &[u8] = b"\x1f\x8b\x08";
const UNSUPPORTED: [(&[u8], &str); 5] = [
    (b"Rar!\x1a\x07", "rar"),
    (b"7z\xbc\xaf\x27\x1c", "7z"),
    (b"BZh91AY&SY", "bzip2"),
    (b"\xfd7zXZ\0", "xz"),
    (b"\x28\xb5\x2f\xfd", "zstd"),
];

trait Storage: Read + Seek + Send + Debug {}
impl<T: Read + Seek + Send + Debug> Storage for T {}

type Shared<T> = Arc<Mutex<T>>;

fn lock<T>(shared: &Shared<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A file in an archive.
#[derive(Debug)]
pub struct Member(Place);

#[derive(Debug)]
enum Place {
    Zip(Shared<Box<dyn Storage>>, Box<OwnedZipFileEntry>),
    /// A tar file cannot be entered in the middle, so its files are copied out as it is listed.
    Spool {
        spool: Shared<SpooledTempFile>,
        start: u64,
        size: u64,
    },
    /// Too large to be kept, and so not copied.
    Skipped {
        size: u64,
    },
}

impl Place {
    fn into_body(self) -> Option<Body> {
        Some(Body::Member(Arc::new(Member(self))))
    }
}

impl Member {
    pub(super) fn size(&self) -> u64 {
        match &self.0 {
            Place::Zip(_, entry) => entry.size(),
            Place::Spool { size, .. } | Place::Skipped { size } => *size,
        }
    }

    pub(super) fn stream<T>(
        &self,
        consume: impl FnOnce(&mut dyn Read) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        match &self.0 {
            Place::Zip(_, entry) if entry.encrypted() => {
                Err(Stop::Unreadable("is encrypted with a password".to_owned()))
            }
            Place::Zip(_, entry) if !METHODS.contains(&entry.compression()) => {
                Err(Stop::Unreadable(
                    "is compressed in an unusual way: only deflate can be read".to_owned(),
                ))
            }
            Place::Zip(storage, entry) => {
                let mut storage = lock(storage);
                let entry = OwnedZipFileEntry::as_ref(entry);
                let file = entry.with_reader(&mut *storage, ZipReadOptions::new());
                consume(&mut file.map_err(bad_zip)?)
            }
            Place::Spool { spool, start, size } => {
                let mut spool = lock(spool);
                spool.seek(SeekFrom::Start(*start)).map_err(spool_fault)?;
                consume(&mut Read::by_ref(&mut *spool).take(*size))
            }
            Place::Skipped { .. } => {
                Err(Stop::Refused(format!("is over the limit of {} MB", KEPT_BYTES / MEGABYTE)))
            }
        }
    }
}

/// Whether a file begins as an archive does, whatever it is called.
pub fn is_packed(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP)
        || bytes.starts_with(GZIP)
        || is_tar(bytes)
        || unsupported(bytes).is_some()
}

fn is_tar(bytes: &[u8]) -> bool {
    matches!(bytes.get(257..263), Some(b"ustar\0" | b"ustar ")) && bytes[..257].contains(&0)
}

fn unsupported(bytes: &[u8]) -> Option<&'static str> {
    UNSUPPORTED.iter().find(|(magic, _)| bytes.starts_with(magic)).map(|(_, kind)| *kind)
}

pub(super) fn open(node: &Node, budget: &mut Budget) -> Result<Outline, Stop> {
    let head = node.stream(first_block)?;
    if let Some(kind) = unsupported(&head) {
        let why = format!("is a {kind} archive, which cannot be opened: only zip and tar.gz can");
        return Err(Stop::Unreadable(why));
    }
    if head.starts_with(GZIP) {
        node.stream(|packed| open_gzip(&node.name, packed, budget))
    } else if !head.starts_with(ZIP) && is_tar(&head) {
        node.stream(|content| open_tar(content, budget))
    } else if let Body::DiskFile(path) = &node.body {
        open_zip(Box::new(BufReader::new(File::open(path).map_err(unreadable)?)), budget)
    } else {
        let mut spool = SpooledTempFile::new(IN_MEMORY);
        budget.unpack(node.size())?;
        node.stream(|content| copy(&mut content.take(node.size()), &mut spool, |_| Ok(())))?;
        open_zip(Box::new(spool), budget)
    }
}

fn first_block(content: &mut dyn Read) -> Result<Vec<u8>, Stop> {
    let mut head = Vec::new();
    content.take(TAR_BLOCK).read_to_end(&mut head).map_err(unreadable)?;
    Ok(head)
}

fn open_zip(storage: Box<dyn Storage>, budget: &mut Budget) -> Result<Outline, Stop> {
    let storage = Arc::new(Mutex::new(storage));
    let mut reader = lock(&storage);
    // Unlike `ZipArchive`, this gives the count before it lists, and keeps entries of one name.
    let mut listing = ZipIterable::try_new(&mut *reader, Config::default()).map_err(bad_zip)?;
    budget.list(listing.len())?;
    let mut outline = Outline::default();
    for entry in listing.files().map_err(bad_zip)? {
        let entry = entry.map_err(bad_zip)?;
        let path = entry.name().map_err(bad_zip)?.into_owned();
        let body = match entry.unix_mode().map_or(0, |mode| mode & 0o170000) {
            0o120000 => Some(Body::Barred(Barred::Link)),
            0o020000 | 0o060000 | 0o140000 => Some(Body::Barred(Barred::Special)),
            // `zip` records what it read from a pipe as a pipe, with content.
            0o010000 if entry.size() == 0 => Some(Body::Barred(Barred::Special)),
            0o040000 if entry.size() == 0 => None,
            _ if entry.is_dir() => None,
            _ => Place::Zip(storage.clone(), Box::new(entry.into())).into_body(),
        };
        outline.add(&path, body, budget)?;
    }
    Ok(outline)
}

fn open_gzip(name: &str, packed: &mut dyn Read, budget: &mut Budget) -> Result<Outline, Stop> {
    let mut content = flate2::read::GzDecoder::new(packed);
    let head = first_block(&mut content)?;
    let mut content = head.as_slice().chain(content);
    if is_tar(&head) || (head.len() as u64 == TAR_BLOCK && head.iter().all(|&byte| byte == 0)) {
        let outline = open_tar(&mut content, budget)?;
        // The checksum comes after the padding, and is the only sign of a damaged file.
        copy(&mut content, &mut io::sink(), |bytes| budget.unpack(bytes))?;
        return Ok(outline);
    }
    let mut spool = SpooledTempFile::new(IN_MEMORY);
    let size = copy(&mut content.take(KEPT_BYTES + 1), &mut spool, |bytes| budget.unpack(bytes))?;
    let place = if size > KEPT_BYTES {
        Place::Skipped { size }
    } else {
        Place::Spool { spool: Arc::new(Mutex::new(spool)), start: 0, size }
    };
    let mut outline = Outline::default();
    outline.add(names::split_extension(name).0, place.into_body(), budget)?;
    Ok(outline)
}

fn open_tar(content: &mut dyn Read, budget: &mut Budget) -> Result<Outline, Stop> {
    let allowance = Cell::new(MEGABYTE);
    let mut archive = tar::Archive::new(Metered { content, allowance: &allowance });
    let spool = Arc::new(Mutex::new(SpooledTempFile::new(IN_MEMORY)));
    let (mut outline, mut end) = (Outline::default(), 0);
    for entry in archive.entries().map_err(unreadable)? {
        let mut entry = entry.map_err(unreadable)?;
        let (size, kind) = (entry.size(), entry.header().entry_type());
        let headers = (MEGABYTE - allowance.get()).saturating_sub(3 * TAR_BLOCK);
        budget.list(1)?;
        budget.unpack(size.saturating_add(headers))?;
        allowance.set(size + 1);
        let path = text::decode(&entry.path_bytes()).text;
        let is_file = kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse();
        let body = if kind.is_symlink() || kind.is_hard_link() {
            Some(Body::Barred(Barred::Link))
        } else if kind.is_dir() || path.ends_with('/') || kind.is_pax_global_extensions() {
            None
        } else if !is_file {
            Some(Body::Barred(Barred::Special))
        } else if size > KEPT_BYTES && !kinds::is_archive(&path) {
            Place::Skipped { size }.into_body()
        } else {
            let start = end;
            end += copy(&mut entry, &mut *lock(&spool), |_| Ok(()))?;
            Place::Spool { spool: spool.clone(), start, size }.into_body()
        };
        copy(&mut entry, &mut io::sink(), |_| Ok(()))?;
        if !kind.is_pax_global_extensions() {
            outline.add(&path, body, budget)?;
        }
        allowance.set(MEGABYTE);
    }
    Ok(outline)
}

/// Bounds each read of the tar crate, which holds a long name in memory however long it is.
struct Metered<'a> {
    content: &'a mut dyn Read,
    allowance: &'a Cell<u64>,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.allowance.get() == 0 && !buffer.is_empty() {
            return Err(io::Error::other("a header is over 1 MB long"));
        }
        let count = (&mut self.content).take(self.allowance.get()).read(buffer)?;
        self.allowance.set(self.allowance.get() - count as u64);
        Ok(count)
    }
}

/// Unlike `io::copy`, tells a bad archive from a full disk.
fn copy(
    from: &mut dyn Read,
    to: &mut dyn Write,
    mut charge: impl FnMut(u64) -> Result<(), Stop>,
) -> Result<u64, Stop> {
    let (mut buffer, mut total) = ([0; 1 << 14], 0);
    loop {
        let count = from.read(&mut buffer).map_err(unreadable)?;
        if count == 0 {
            return Ok(total);
        }
        charge(count as u64)?;
        to.write_all(&buffer[..count]).map_err(spool_fault)?;
        total += count as u64;
    }
}

fn spool_fault(cause: io::Error) -> Stop {
    Stop::Fault(Error::fault(format_args!("cannot unpack to a temporary file: {cause}")))
}

fn bad_zip(_: ZipError) -> Stop {
    corrupt("it is cut short or is not a zip or tar.gz archive")
}

pub(super) fn corrupt(cause: impl Display) -> Stop {
    Stop::Unreadable(format!("is corrupt: {}", SafeText::line(&cause.to_string(), 100)))
}
