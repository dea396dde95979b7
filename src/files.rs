//! Saving files so that a crash never leaves half of one, spelling their paths as text, and naming
//! content by its hash.
//!
//! Hashes are stored in results, marks and caches, so what goes into one must never change.

use crate::error::{Context, Result};
use crate::file_name::FileName;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use sha2::{Digest, Sha256};
use std::fmt::Write as _;
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Starts the name of a file that is still being saved, which a killed run can leave behind.
const DRAFT_PREFIX: &str = ".draft-";
const DRAFT_LETTERS: usize = 6;

/// A file of the instructor's, such as a helper or a program's input.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct TextFile {
    pub name: String,
    pub text: String,
}

/// Bytes that need not be text. In JSON they are Base64.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Binary(pub Vec<u8>);

impl serde::Serialize for Binary {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

impl<'de> serde::Deserialize<'de> for Binary {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        BASE64_STANDARD.decode(text).map(Self).map_err(serde::de::Error::custom)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Durability {
    LeaveToSystem,
    WaitForDisk,
}

/// Replaces `path` in one step, making its folder if needed. An unchanged file is left alone.
pub fn save(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    save_if_changed(path, content.as_ref(), folder_of(path), Durability::LeaveToSystem)
}

/// Like [`save`], and waits for the disk: for files that cannot be computed again.
pub fn save_durably(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    save_durably_through(folder_of(path), path, content)
}

/// Like [`save_durably`], with the draft in `drafts`, so that a kill leaves none beside `path`.
pub fn save_durably_through(drafts: &Path, path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    save_if_changed(path, content.as_ref(), drafts, Durability::WaitForDisk)
}

/// Whether a file of this name is one that a save was writing.
pub fn is_draft(name: &str) -> bool {
    name.strip_prefix(DRAFT_PREFIX).is_some_and(|rest| {
        rest.len() == DRAFT_LETTERS && rest.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}

fn save_if_changed(
    path: &Path,
    content: &[u8],
    drafts: &Path,
    durability: Durability,
) -> Result<()> {
    if has_content(path, content) {
        return Ok(());
    }
    let saved = match replace(path, content, drafts, durability) {
        // A file cannot be moved in one step to another disk, where a link may lead.
        Err(cause) if cause.kind() == io::ErrorKind::CrossesDevices => {
            replace(path, content, folder_of(path), durability)
        }
        saved => saved,
    };
    saved.or_fault(format_args!("cannot write {}", path.display()))
}

/// Whether `path` is a file with exactly these bytes.
pub fn has_content(path: &Path, content: &[u8]) -> bool {
    // Most changes show in the length, which costs no reading.
    let has_same_length = fs::metadata(path).is_ok_and(|old| old.len() == content.len() as u64);
    has_same_length && fs::read(path).is_ok_and(|old| old == content)
}

/// Whether `path` is a file that opens with this text.
pub fn starts_with(path: &Path, opening: &str) -> bool {
    let Ok(mut file) = fs::File::open(path) else { return false };
    let mut start = vec![0; opening.len()];
    file.read_exact(&mut start).is_ok() && start == opening.as_bytes()
}

fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        // The parent of a bare name is empty.
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

fn replace(path: &Path, content: &[u8], drafts: &Path, durability: Durability) -> io::Result<()> {
    fs::create_dir_all(drafts)?;
    // `create_new` keeps the user's umask, where a plain temporary file would be private.
    let mut draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .rand_bytes(DRAFT_LETTERS)
        .make_in(drafts, |draft| fs::File::create_new(draft))?;
    draft.as_file_mut().write_all(content)?;
    if durability == Durability::WaitForDisk {
        draft.as_file().sync_all()?;
    }
    // The new name is on disk only once its folder is, and so is each folder that is made for it.
    let mut changed_folders = 1;
    if drafts != folder_of(path) {
        changed_folders += folder_of(path).ancestors().take_while(|it| !it.exists()).count();
        fs::create_dir_all(folder_of(path))?;
    }
    draft.persist(path)?;
    if durability == Durability::WaitForDisk {
        folder_of(path).ancestors().take(changed_folders).for_each(sync_folder);
    }
    Ok(())
}

/// Windows and some network disks cannot do this, and have no need to.
fn sync_folder(folder: &Path) {
    let _ = fs::File::open(folder).and_then(|folder| folder.sync_all());
}

/// Does nothing if there is no such file.
pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed.or_fault(format_args!("cannot remove {}", path.display())),
    }
}

/// Like [`remove`], and waits for the disk.
pub fn remove_durably(path: &Path) -> Result<()> {
    remove(path).inspect(|()| sync_folder(folder_of(path)))
}

/// A file's path, size and time of change, which are far quicker to compare than its content.
pub type FileStamp = (PathBuf, u64, Option<SystemTime>);

pub fn stamp(path: &Path) -> Option<FileStamp> {
    let metadata = fs::metadata(path).ok()?;
    Some((path.to_owned(), metadata.len(), metadata.modified().ok()))
}

/// A relative path with `/` between its parts, which is the same on every system.
pub fn with_slashes(relative: &Path) -> String {
    let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}

/// The path of a `name` that has `/` between its parts, spelt as the system's own tools would.
pub fn under(folder: &Path, name: &str) -> PathBuf {
    folder.join(name).components().collect()
}

/// What follows `folder` in `path`, as [`with_slashes`] gives it.
pub fn name_within(folder: &Path, path: &Path) -> String {
    with_slashes(path.strip_prefix(folder).unwrap_or(path))
}

/// The last part of a path on this machine. Empty for one such as `/` or `..`.
pub fn last_part(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// `ending` has no dot. Letter case counts, so `notes.IN` in a folder of cases is not a case.
pub fn has_ending(path: &Path, ending: &str) -> bool {
    let name = last_part(path);
    let (_, extension) = FileName::new(&name).split_extension();
    extension.strip_prefix('.') == Some(ending)
}

/// SHA-256 in hexadecimal, as `sha256sum` prints it.
pub fn hash(content: impl AsRef<[u8]>) -> String {
    hexadecimal(&Sha256::digest(content))
}

/// As [`hash`], for content too large to hold.
pub fn hash_stream(mut content: impl Read) -> io::Result<String> {
    let mut hasher = Sha256::new();
    let mut buffer = [0; 1 << 16];
    loop {
        match content.read(&mut buffer) {
            Ok(0) => return Ok(hexadecimal(&hasher.finalize())),
            Ok(length) => hasher.update(&buffer[..length]),
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
            Err(cause) => return Err(cause),
        }
    }
}

/// One hash for several parts, which tells `["ab", "c"]` from `["a", "bc"]`.
pub fn hash_parts<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hexadecimal(&hasher.finalize())
}

fn hexadecimal(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(2 * bytes.len());
    for byte in bytes {
        let _ = write!(text, "{byte:02x}");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_ending_of_the_last_part_counts() {
        for path in ["1.in", "cases/v1.2.in", "cases/1.in/"] {
            assert!(has_ending(Path::new(path), "in"), "{path}");
        }
        for path in ["1.IN", ".in", "in", "1.in.txt", "1.in/notes", "1.bin", ".."] {
            assert!(!has_ending(Path::new(path), "in"), "{path}");
        }
    }
}
