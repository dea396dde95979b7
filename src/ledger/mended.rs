//! What mended copies earned. The mend itself is a mark, and `grade` works these out again.

use super::marks::{EditedFile, Mark, MarkStore};
use super::{rulings, stored};
use crate::error::Result;
use crate::files;
use crate::results::{FileDiff, ProblemResult, Results, SubmissionResult};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub const FOLDER: &str = "mended";
const FORMAT: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct MendedCopy {
    pub sha256: String,
    pub diffs: Vec<FileDiff>,
    pub problems: Vec<ProblemResult>,
}

#[derive(Serialize, Deserialize)]
struct StoredCopy {
    format: u32,
    copy: MendedCopy,
}

/// Names the result of these edits to this work under this rubric.
pub fn key(rubric_sha256: &str, work_sha256: &str, edits: &[EditedFile]) -> String {
    let edits = edits.iter().flat_map(|file| [file.path.as_str(), &file.text]);
    files::hash_parts([rubric_sha256, work_sha256].into_iter().chain(edits))
}

fn path(folder: &Path, key: &str) -> PathBuf {
    folder.join(FOLDER).join(format!("{key}.json"))
}

pub fn save(folder: &Path, key: &str, copy: &MendedCopy) -> Result<()> {
    stored::save(&path(folder, key), &StoredCopy { format: FORMAT, copy: copy.clone() })
}

/// With `None`, the mend is flagged as not graded.
pub fn read(folder: &Path, key: &str) -> Option<MendedCopy> {
    let stored: Option<StoredCopy> = stored::read_if_sound(&path(folder, key), FORMAT).ok()?;
    stored.map(|stored| stored.copy)
}

pub fn remove(folder: &Path, key: &str) -> Result<()> {
    files::remove(&path(folder, key))
}

/// The edits of the mend that was adopted for these very files.
pub fn adopted_edits<'a>(
    marks: &'a MarkStore,
    result: &SubmissionResult,
) -> Option<&'a [EditedFile]> {
    let on_whole = marks.on(&rulings::team(result), None);
    let (mark, mend) = rulings::counting(&on_whole, result, Mark::mend)?;
    mark.is_on(result).then_some(&mend.files[..])
}

/// Removes what trial runs, other rubrics and removed mends have left.
pub fn keep_only(marks: &MarkStore, results: &Results) -> Result<()> {
    let mut wanted = HashSet::new();
    for result in results.submissions.iter().filter(|result| result.mend.is_some()) {
        let edits = adopted_edits(marks, result).unwrap_or_default();
        wanted.insert(format!("{}.json", key(&results.rubric_sha256, &result.sha256, edits)));
    }
    let folder = marks.output_folder().join(FOLDER);
    stored::sweep(&folder, |name| stored::is_named_by_hash(name) && !wanted.contains(name))
}
