//! Lists tar and gzip files. Unlike a zip they can only be read from the start, so their content
//! is copied to a spool on the way, within the budget.

use super::listing::{ArchiveListing, ListedItem};
use super::member::ArchiveMember;
use super::node::Barred;
use super::spool::{copy, lock, new_spool, share};
use crate::file_name::FileName;
use crate::intake::failure::IntakeFailure;
use crate::intake::file_kinds;
use crate::intake::limits::{KEPT_BYTES, MEGABYTE, UnpackBudget};
use crate::text;
use std::cell::Cell;
use std::io::{self, Read};

const TAR_BLOCK: u64 = 512;
/// For the headers of one entry together.
const HEADER_BYTES: u64 = MEGABYTE;

pub fn is_tar(bytes: &[u8]) -> bool {
    // The zero, which pads a name, keeps text that happens to say `ustar` there from passing.
    matches!(bytes.get(257..263), Some(b"ustar\0" | b"ustar ")) && bytes[..257].contains(&0)
}

fn is_empty_tar(first_block: &[u8]) -> bool {
    first_block == [0; TAR_BLOCK as usize]
}

/// Enough of a file to tell what kind of archive it is.
pub fn first_block(content: &mut dyn Read) -> Result<Vec<u8>, IntakeFailure> {
    let mut block = Vec::new();
    content.take(TAR_BLOCK).read_to_end(&mut block).map_err(IntakeFailure::from_reading)?;
    Ok(block)
}

/// Lists a `.tar.gz`, or else the one file in something like `Main.java.gz`.
pub fn list_gzip(
    name: &str,
    packed: &mut dyn Read,
    budget: &mut UnpackBudget,
) -> Result<ArchiveListing, IntakeFailure> {
    let mut content = flate2::read::GzDecoder::new(packed);
    let head = first_block(&mut content)?;
    let mut content = head.as_slice().chain(content);
    if is_tar(&head) || is_empty_tar(&head) {
        let listing = list_tar(&mut content, budget)?;
        // The checksum comes after the padding, and is the only sign of a damaged file.
        copy(&mut content, &mut io::sink(), Some(budget))?;
        return Ok(listing);
    }
    let mut spool = new_spool();
    let size = copy(&mut content.take(KEPT_BYTES + 1), &mut spool, Some(budget))?;
    let member = if size > KEPT_BYTES {
        ArchiveMember::TooLarge { size }
    } else {
        ArchiveMember::Spooled { spool: share(spool), start: 0, size }
    };
    let (inner_name, _) = FileName::new(name).split_extension();
    let mut listing = ArchiveListing::default();
    listing.add(inner_name, ListedItem::File(member), budget)?;
    Ok(listing)
}

pub fn list_tar(
    content: &mut dyn Read,
    budget: &mut UnpackBudget,
) -> Result<ArchiveListing, IntakeFailure> {
    let allowance = Cell::new(HEADER_BYTES);
    let mut archive = tar::Archive::new(MeteredReader { content, allowance: &allowance });
    let spool = share(new_spool());
    let mut spooled_bytes = 0;
    let mut listing = ArchiveListing::default();
    for entry in archive.entries().map_err(IntakeFailure::from_reading)? {
        let mut entry = entry.map_err(IntakeFailure::from_reading)?;
        let size = entry.size();
        let kind = entry.header().entry_type();
        // Three blocks of headers are ordinary. More is charged, or long names would be a bomb.
        let extra_headers = (HEADER_BYTES - allowance.get()).saturating_sub(3 * TAR_BLOCK);
        budget.charge_entries(1)?;
        budget.charge_bytes(size.saturating_add(extra_headers))?;
        allowance.set(size + 1);

        let path = text::decode(&entry.path_bytes()).text;
        let is_file = kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse();
        let item = if kind.is_symlink() || kind.is_hard_link() {
            ListedItem::Barred(Barred::Link)
        } else if kind.is_dir() || path.ends_with('/') {
            ListedItem::Folder
        } else if !is_file {
            ListedItem::Barred(Barred::Special)
        } else if size > KEPT_BYTES && !file_kinds::is_archive(&path) {
            ListedItem::File(ArchiveMember::TooLarge { size })
        } else {
            let start = spooled_bytes;
            spooled_bytes += copy(&mut entry, &mut *lock(&spool), None)?;
            ListedItem::File(ArchiveMember::Spooled { spool: spool.clone(), start, size })
        };
        // Content left unread would be taken out of the next entry's allowance for headers.
        copy(&mut entry, &mut io::sink(), None)?;
        // `git archive` opens with such an entry, which holds only a comment.
        if !kind.is_pax_global_extensions() {
            listing.add(&path, item, budget)?;
        }
        allowance.set(HEADER_BYTES);
    }
    Ok(listing)
}

/// Bounds each read of the tar crate, which holds a long name in memory however long it is.
struct MeteredReader<'a> {
    content: &'a mut dyn Read,
    allowance: &'a Cell<u64>,
}

impl Read for MeteredReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.allowance.get() == 0 && !buffer.is_empty() {
            return Err(io::Error::other("a header is over 1 MB long"));
        }
        let count = (&mut self.content).take(self.allowance.get()).read(buffer)?;
        self.allowance.set(self.allowance.get() - count as u64);
        Ok(count)
    }
}
