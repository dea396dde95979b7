//! Saving files so that a crash never leaves half of one, and naming content by its hash.

use crate::error::{Context, Result};
use sha2::{Digest, Sha256};
use std::fmt::Write as _;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Replaces `path` in one step, making its folder if needed. An unchanged file is left alone.
pub fn save(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    replace(path, content.as_ref(), false)
}

/// Like [`save`], and waits for the disk: for files that cannot be computed again.
pub fn save_durably(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    replace(path, content.as_ref(), true)
}

fn replace(path: &Path, content: &[u8], durable: bool) -> Result<()> {
    if fs::metadata(path).is_ok_and(|old| old.len() == content.len() as u64)
        && fs::read(path).is_ok_and(|old| old == content)
    {
        return Ok(());
    }
    let attempt = || -> io::Result<()> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let folder = folder.unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // `create_new` keeps the user's umask, where a plain temporary file would be private.
        let mut draft = tempfile::Builder::new()
            .prefix(".draft-")
            .make_in(folder, |draft| fs::File::create_new(draft))?;
        draft.as_file_mut().write_all(content)?;
        if durable {
            draft.as_file().sync_all()?;
        }
        draft.persist(path)?;
        Ok(())
    };
    attempt().or_fault(format_args!("cannot write {}", path.display()))
}

/// SHA-256 in hexadecimal, as `sha256sum` prints it.
pub fn hash(content: impl AsRef<[u8]>) -> String {
    hexadecimal(&Sha256::digest(content))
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
    bytes.iter().fold(String::with_capacity(64), |mut text, byte| {
        let _ = write!(text, "{byte:02x}");
        text
    })
}

/// A file of the instructor's, such as a helper or a program's input.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct TextFile {
    pub name: String,
    pub text: String,
}
