//! Where the bytes of a file in an archive lie, so that it can be read long after the listing.

use super::spool::{SharedStorage, lock};
use crate::intake::failure::IntakeFailure;
use crate::intake::limits::{KEPT_BYTES, MEGABYTE};
use std::fmt::Debug;
use std::io::{Read, Seek, SeekFrom};
use tempfile::SpooledTempFile;
use zip::CompressionMethod;
use zip::read::{OwnedZipFileEntry, ZipReadOptions};

const ZIP_METHODS: [CompressionMethod; 3] =
    [CompressionMethod::Stored, CompressionMethod::Deflated, CompressionMethod::Deflate64];

/// A zip on the disk, or a spooled copy of one that lay in another archive.
pub trait ZipStorage: Read + Seek + Send + Debug {}
impl<T: Read + Seek + Send + Debug> ZipStorage for T {}

#[derive(Debug)]
pub enum ArchiveMember {
    InZip {
        storage: SharedStorage<Box<dyn ZipStorage>>,
        entry: Box<OwnedZipFileEntry>,
    },
    /// A tar file cannot be entered in the middle, so its files are copied out as it is listed.
    Spooled {
        spool: SharedStorage<SpooledTempFile>,
        start: u64,
        size: u64,
    },
    /// Too large to be kept, and so not copied.
    TooLarge {
        size: u64,
    },
}

impl ArchiveMember {
    pub fn size(&self) -> u64 {
        match self {
            Self::InZip { entry, .. } => entry.size(),
            Self::Spooled { size, .. } | Self::TooLarge { size } => *size,
        }
    }

    pub fn stream<T>(
        &self,
        consume: impl FnOnce(&mut dyn Read) -> Result<T, IntakeFailure>,
    ) -> Result<T, IntakeFailure> {
        match self {
            Self::InZip { storage, entry } => {
                check_readable(entry)?;
                let mut storage = lock(storage);
                let entry = OwnedZipFileEntry::as_ref(entry);
                let file = entry.with_reader(&mut *storage, ZipReadOptions::new());
                consume(&mut file.map_err(IntakeFailure::from_zip)?)
            }
            Self::Spooled { spool, start, size } => {
                let mut spool = lock(spool);
                spool.seek(SeekFrom::Start(*start)).map_err(IntakeFailure::from_temporary_file)?;
                consume(&mut Read::by_ref(&mut *spool).take(*size))
            }
            Self::TooLarge { .. } => {
                let limit = KEPT_BYTES / MEGABYTE;
                Err(IntakeFailure::Refused(format!("is over the limit of {limit} MB")))
            }
        }
    }
}

fn check_readable(entry: &OwnedZipFileEntry) -> Result<(), IntakeFailure> {
    if entry.encrypted() {
        return Err(IntakeFailure::Unreadable("is encrypted with a password".to_owned()));
    }
    if !ZIP_METHODS.contains(&entry.compression()) {
        let why = "is compressed in an unusual way: only deflate can be read";
        return Err(IntakeFailure::Unreadable(why.to_owned()));
    }
    Ok(())
}
