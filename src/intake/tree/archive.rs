//! Opens a file as the kind of archive that its first bytes show, since students rename them
//! freely. Zips are listed here, and tar and gzip files in `tarball`.

use super::listing::{ArchiveListing, ListedItem};
use super::member::{ArchiveMember, ZipStorage};
use super::node::{Barred, FileNode};
use super::spool::{copy, lock, new_spool, share};
use super::tarball::{first_block, is_tar, list_gzip, list_tar};
use crate::intake::failure::IntakeFailure;
use crate::intake::limits::UnpackBudget;
use std::fs::File;
use std::io::{BufReader, Read};
use zip::read::Config;
use zip::unstable::read::ZipIterable;

const ZIP: &[u8] = b"PK\x03\x04";
const GZIP: &[u8] = b"\x1f\x8b\x08";
const UNSUPPORTED: [(&[u8], &str); 5] = [
    (b"Rar!\x1a\x07", "rar"),
    (b"7z\xbc\xaf\x27\x1c", "7z"),
    (b"BZh91AY&SY", "bzip2"),
    (b"\xfd7zXZ\0", "xz"),
    (b"\x28\xb5\x2f\xfd", "zstd"),
];

/// The kinds of file in a Unix mode, which a zip records on any system.
mod mode {
    pub const KIND_MASK: u32 = 0o170000;
    pub const PIPE: u32 = 0o010000;
    pub const CHARACTER_DEVICE: u32 = 0o020000;
    pub const FOLDER: u32 = 0o040000;
    pub const BLOCK_DEVICE: u32 = 0o060000;
    pub const LINK: u32 = 0o120000;
    pub const SOCKET: u32 = 0o140000;
}

/// Whether a file begins as an archive does, whatever it is called.
pub fn is_packed(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP)
        || bytes.starts_with(GZIP)
        || is_tar(bytes)
        || unsupported_kind(bytes).is_some()
}

fn unsupported_kind(bytes: &[u8]) -> Option<&'static str> {
    UNSUPPORTED.iter().find(|(magic, _)| bytes.starts_with(magic)).map(|(_, kind)| *kind)
}

/// The archive as a folder of the same name.
pub fn unpack(archive: &FileNode, budget: &mut UnpackBudget) -> Result<FileNode, IntakeFailure> {
    let head = archive.stream(first_block)?;
    if let Some(kind) = unsupported_kind(&head) {
        let why = format!("is a {kind} archive, which cannot be opened: only zip and tar.gz can");
        return Err(IntakeFailure::Unreadable(why));
    }
    let listing = if head.starts_with(GZIP) {
        archive.stream(|packed| list_gzip(&archive.name, packed, budget))?
    } else if !head.starts_with(ZIP) && is_tar(&head) {
        archive.stream(|content| list_tar(content, budget))?
    } else {
        // A zip's index is at its end, so it may begin with anything.
        list_zip(seekable(archive, budget)?, budget)?
    };
    Ok(listing.into_folder(archive.name.clone()))
}

fn seekable(
    zip: &FileNode,
    budget: &mut UnpackBudget,
) -> Result<Box<dyn ZipStorage>, IntakeFailure> {
    if let Some(path) = zip.file_on_disk() {
        let file = File::open(path).map_err(IntakeFailure::from_reading)?;
        return Ok(Box::new(BufReader::new(file)));
    }
    let mut spool = new_spool();
    budget.charge_bytes(zip.size())?;
    zip.stream(|content| copy(&mut content.take(zip.size()), &mut spool, None))?;
    Ok(Box::new(spool))
}

fn list_zip(
    storage: Box<dyn ZipStorage>,
    budget: &mut UnpackBudget,
) -> Result<ArchiveListing, IntakeFailure> {
    let storage = share(storage);
    let mut reader = lock(&storage);
    // Unlike `ZipArchive`, this gives the count before it lists, and keeps entries of one name.
    let mut index =
        ZipIterable::try_new(&mut *reader, Config::default()).map_err(IntakeFailure::from_zip)?;
    budget.charge_entries(index.len())?;
    let mut listing = ArchiveListing::default();
    for entry in index.files().map_err(IntakeFailure::from_zip)? {
        let entry = entry.map_err(IntakeFailure::from_zip)?;
        let path = entry.name().map_err(IntakeFailure::from_zip)?.into_owned();
        let item = match entry.unix_mode().unwrap_or(0) & mode::KIND_MASK {
            mode::LINK => ListedItem::Barred(Barred::Link),
            mode::CHARACTER_DEVICE | mode::BLOCK_DEVICE | mode::SOCKET => {
                ListedItem::Barred(Barred::Special)
            }
            // The `zip` program records what it read from a pipe as a pipe, with content.
            mode::PIPE if entry.size() == 0 => ListedItem::Barred(Barred::Special),
            mode::FOLDER if entry.size() == 0 => ListedItem::Folder,
            _ if entry.is_dir() => ListedItem::Folder,
            _ => ListedItem::File(ArchiveMember::InZip {
                storage: storage.clone(),
                entry: Box::new(entry.into()),
            }),
        };
        listing.add(&path, item, budget)?;
    }
    Ok(listing)
}
