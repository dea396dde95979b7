//! The three ways into an output folder: a [`Ledger`] to write a run's results, an [`Amendment`]
//! to change its marks, and plain reading, which takes no lock.

use super::lock::{FolderLock, PATIENCE};
use super::marks::{self, MarkStore};
use super::publish::{Published, RESULTS, publish};
use super::shard::{self, Shard};
use super::{pages, rulings, sources, stored};
use crate::error::{Context, Error, Result};
use crate::files;
use crate::language::Listing;
use crate::lms::Class;
use crate::results::{self, Results, SubmissionResult};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Holds what `export` needs of the download.
pub const DOWNLOAD_FOLDER: &str = "lms";
pub const CACHE_FOLDER: &str = "cache";

/// An output folder that this process alone may write to.
pub struct Ledger {
    folder: PathBuf,
    /// What the last run left, if it can be read.
    previous: Option<Results>,
    _lock: FolderLock,
}

impl Ledger {
    /// Makes and locks the folder. Whatever would stop `finish` is reported now, before the work.
    pub fn open(folder: &Path) -> Result<Self> {
        check_is_ours(folder)?;
        fs::create_dir_all(folder)
            .or_usage(format_args!("cannot make the folder {}", folder.display()))?;
        let lock = FolderLock::take(folder, Duration::ZERO)?;
        MarkStore::read(folder)?;
        Ok(Self { folder: folder.to_owned(), previous: sound_results(folder)?, _lock: lock })
    }

    /// As `open`, for grading the class at `class`, which must be left as it is.
    pub fn open_for(folder: &Path, class: &Path) -> Result<Self> {
        if is_same_folder(folder, class) {
            return Err(Error::usage(format_args!(
                "{} is both the class and --out. Give the results a folder of their own",
                folder.display()
            )));
        }
        Self::open(folder)
    }

    pub fn cache_folder(&self) -> PathBuf {
        self.folder.join(CACHE_FOLDER)
    }

    /// Keeps what `export` needs of the download.
    pub fn keep_download(&self, class: &Class) -> Result<()> {
        for file in &class.kept {
            files::save(&self.folder.join(DOWNLOAD_FOLDER).join(file.name), &file.bytes)?;
        }
        Ok(())
    }

    /// Keeps a submission's source, so that its pages can be drawn without the class at hand.
    pub fn keep_sources(&self, result: &SubmissionResult, listings: &[Listing]) -> Result<()> {
        sources::save(&self.folder, &result.sha256, listings)
    }

    /// Applies the marks, and writes `results.json` and the pages.
    pub fn finish(&self, mut results: Results, shard: Option<&Shard>) -> Result<Published> {
        results.format = results::FORMAT;
        results.submissions.sort_by(|a, b| a.id.cmp(&b.id));
        results.unassigned.sort();
        let marks = MarkStore::read(&self.folder)?;
        // A run that dies between these steps must not leave one shard's label on other results.
        shard::remove_label(&self.folder)?;
        let published = publish(&self.folder, self.previous.as_ref(), results, &marks, shard)?;
        sources::keep_only(&self.folder, &published.results)?;
        if let Some(shard) = shard {
            shard::save_label(&self.folder, shard)?;
        }
        Ok(published)
    }
}

/// A graded folder, locked while its marks are changed. Other markers wait, so keep it brief.
pub struct Amendment {
    pub marks: MarkStore,
    folder: PathBuf,
    results: Results,
    shard: Option<Shard>,
    _lock: FolderLock,
}

impl Amendment {
    pub fn begin(folder: &Path) -> Result<Self> {
        // Before the lock, which would leave its file in a folder that was named by mistake.
        check_is_graded(folder)?;
        let lock = FolderLock::take(folder, PATIENCE)?;
        Ok(Self {
            results: saved_results(folder)?,
            shard: shard::read_label(folder)?.map(|label| label.shard),
            marks: MarkStore::read(folder)?,
            folder: folder.to_owned(),
            _lock: lock,
        })
    }

    /// Brings the results and pages up to date with the marks.
    pub fn finish(self) -> Result<Published> {
        let results = self.results.clone();
        publish(&self.folder, Some(&self.results), results, &self.marks, self.shard.as_ref())
    }
}

/// A folder's results under the marks as they stand now, which git may have changed since.
pub fn read_results(folder: &Path) -> Result<Results> {
    let mut results = saved_results(folder)?;
    // A copy of `results.json` alone keeps the rulings that are in it.
    if folder.join(marks::FOLDER).is_dir() {
        rulings::apply(&MarkStore::read(folder)?, &mut results);
    }
    Ok(results)
}

/// As `read_results`, for a use in which part of a class must not pass for all of it.
pub fn read_whole_class(folder: &Path) -> Result<Results> {
    if let Some(label) = shard::read_label(folder)?
        && label.shard.count > 1
    {
        return Err(Error::usage(format_args!(
            "{} holds only shard {} of the class. Join the shards with `fairmark merge` first",
            folder.display(),
            label.shard
        )));
    }
    read_results(folder)
}

/// `results.json` as it is, whatever has become of the marks.
pub fn saved_results(folder: &Path) -> Result<Results> {
    check_is_graded(folder)?;
    stored::read(&folder.join(RESULTS), results::FORMAT)
}

fn sound_results(folder: &Path) -> Result<Option<Results>> {
    stored::read_if_sound(&folder.join(RESULTS), results::FORMAT)
}

/// False when either is absent.
pub fn is_same_folder(one: &Path, other: &Path) -> bool {
    let Ok(one) = fs::canonicalize(one) else { return false };
    fs::canonicalize(other).is_ok_and(|other| one == other)
}

fn check_is_graded(folder: &Path) -> Result<()> {
    if folder.join(RESULTS).is_file() {
        return Ok(());
    }
    Err(Error::usage(format_args!(
        "there is no {RESULTS} in {}. Name the folder that `fairmark grade --out` wrote",
        folder.display()
    )))
}

/// Somebody else's `index.html` must not be overwritten. A copy may have lost its lock file.
fn check_is_ours(folder: &Path) -> Result<()> {
    if !folder.join(pages::CLASS_PAGE).exists()
        || FolderLock::was_taken(folder)
        || sound_results(folder)?.is_some()
    {
        return Ok(());
    }
    Err(Error::usage(format_args!(
        "{} holds an index.html that fairmark did not write. Give --out another folder",
        folder.display()
    )))
}
