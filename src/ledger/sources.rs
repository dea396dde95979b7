//! The source that pages and `review` show, kept under the hash of its submission.

use super::{names, stored};
use crate::error::Result;
use crate::language::Listing;
use crate::results::Results;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub const FOLDER: &str = "sources";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Kept<'a> {
    format: u32,
    files: Cow<'a, [Listing]>,
}

fn path(folder: &Path, sha256: &str) -> PathBuf {
    folder.join(FOLDER).join(format!("{}.json", names::stem(sha256)))
}

pub fn save(folder: &Path, sha256: &str, listings: &[Listing]) -> Result<()> {
    if sha256.is_empty() {
        return Ok(());
    }
    stored::save(&path(folder, sha256), &Kept { format: FORMAT, files: listings.into() })
}

/// Nothing where the file is gone or damaged: the next `grade` writes it again.
pub fn read(folder: &Path, sha256: &str) -> Result<Vec<Listing>> {
    let kept = stored::read_if_sound::<Kept>(&path(folder, sha256), FORMAT)?;
    Ok(kept.map(|kept| kept.files.into_owned()).unwrap_or_default())
}

pub fn keep_only(folder: &Path, results: &Results) -> Result<()> {
    let wanted: HashSet<&str> = results.submissions.iter().map(|one| one.sha256.as_str()).collect();
    let is_hash = |stem: &str| stem.len() == 64 && stem.bytes().all(|b| b.is_ascii_hexdigit());
    stored::sweep(&folder.join(FOLDER), |name| {
        name.strip_suffix(".json").is_some_and(|stem| is_hash(stem) && !wanted.contains(stem))
    })
}
