//! The source that pages and `review` show, kept under the hash of its submission.

use super::stored;
use crate::error::Result;
use crate::file_name::FileName;
use crate::language::Listing;
use crate::results::Results;
use crate::safe_name;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub const FOLDER: &str = "sources";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct StoredSources<'a> {
    format: u32,
    files: Cow<'a, [Listing]>,
}

fn path(folder: &Path, sha256: &str) -> PathBuf {
    folder.join(FOLDER).join(format!("{}.json", safe_name::stem(sha256)))
}

pub fn save(folder: &Path, sha256: &str, listings: &[Listing]) -> Result<()> {
    // Missing or refused work has no hash, and no source.
    if sha256.is_empty() {
        return Ok(());
    }
    stored::save(&path(folder, sha256), &StoredSources { format: FORMAT, files: listings.into() })
}

/// Nothing where the file is gone or damaged: the next `grade` writes it again.
pub fn read(folder: &Path, sha256: &str) -> Result<Vec<Listing>> {
    match stored::read_if_sound::<StoredSources>(&path(folder, sha256), FORMAT)? {
        Some(sources) => Ok(sources.files.into_owned()),
        None => Ok(Vec::new()),
    }
}

/// Removes the sources of work that has been replaced or has left the class.
pub fn keep_only(folder: &Path, results: &Results) -> Result<()> {
    let hashes = results.submissions.iter().flat_map(|one| [&one.sha256, one.graded_sha256()]);
    let wanted: HashSet<&str> = hashes.collect();
    stored::sweep(&folder.join(FOLDER), |name| {
        stored::is_named_by_hash(name) && !wanted.contains(FileName::new(name).stem())
    })
}
